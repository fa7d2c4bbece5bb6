//! Turns the conditions of a rule into steps that read the same as ascent clauses and as nested Rust.

use cranelift_entity::EntityRef;

use super::join;
use crate::front::program::*;

pub enum Step {
    /// An atom of the rule's own stratum, which ascent joins.
    Clause(String),
    /// A `for` or an `if`.
    Block(String),
    Let(String),
}

impl Step {
    /// The steps as Rust statements around `action`.
    pub fn nest(steps: &[Step], action: &str) -> String {
        steps.iter().rev().fold(action.to_owned(), |inner, step| match step {
            Step::Let(text) => format!("{text};\n{inner}"),
            Step::Block(text) | Step::Clause(text) => format!("{text} {{\n{inner} }}"),
        })
    }
}

pub fn relation_id(relation: RelationId) -> String {
    format!("RelationId::from_u32({})", relation.index())
}

pub fn table(relation: RelationId) -> String {
    format!("database.table({})", relation_id(relation))
}

/// The test that an optional rule is on. Compiled code runs only while all the others are.
pub fn switch(program: &Program, rule: RuleId) -> Option<String> {
    program.rules[rule].is_optional().then(|| format!("enabled(database, {})", rule.index()))
}

fn literal(cell: Cell) -> String {
    format!("({cell}i64)")
}

impl Atom {
    /// The columns that have a value once the variables in `bound` do.
    pub fn known(&self, bound: Mask) -> Mask {
        self.terms.iter().enumerate().map(|(column, term)| Mask::from(term.is_known(bound)) << column).sum()
    }
}

impl Term {
    pub fn is_known(self, bound: Mask) -> bool {
        match self {
            Term::Variable(index) => bound >> index & 1 == 1,
            Term::Constant(_) => true,
            Term::Anything => false,
        }
    }
}

pub struct Body<'a> {
    program: &'a Program,
    pub steps: Vec<Step>,
    bound: Mask,
    /// The variables that ascent bound, as references.
    borrowed: Mask,
    temporaries: usize,
}

impl<'a> Body<'a> {
    pub fn new(program: &'a Program, rule: RuleId) -> Self {
        let steps = switch(program, rule).map(|test| Step::Block(format!("if {test}"))).into_iter().collect();
        Body { program, steps, bound: 0, borrowed: 0, temporaries: 0 }
    }

    fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("t{}", self.temporaries)
    }

    fn block(&mut self, text: String) {
        self.steps.push(Step::Block(text));
    }

    pub fn term(&self, term: Term) -> String {
        match term {
            Term::Variable(index) if self.borrowed >> index & 1 == 1 => format!("(*v{index})"),
            Term::Variable(index) => format!("v{index}"),
            Term::Constant(cell) => literal(cell),
            Term::Anything => "_".to_owned(),
        }
    }

    /// Binds each new variable of `terms` to its cell, and tests the other terms.
    pub fn unify(&mut self, terms: &[Term], cell: impl Fn(usize) -> String) {
        for (column, &term) in terms.iter().enumerate() {
            if term.is_known(self.bound) {
                self.block(format!("if {} == {}", cell(column), self.term(term)));
            } else if let Term::Variable(index) = term {
                self.steps.push(Step::Let(format!("let v{index} = {}", cell(column))));
                self.bound |= 1 << index;
            }
        }
    }

    /// Atoms of the rule's own stratum. They stand side by side, so that ascent may swap the first two.
    pub fn clauses<'b>(&mut self, atoms: impl IntoIterator<Item = &'b Atom>) {
        let mut afterwards = Vec::new();
        for atom in atoms {
            let relation = &self.program.relations[atom.relation];
            let keys = atom.terms.len() - usize::from(matches!(relation.kind, Kind::Lattice(_)));
            let (before, mut arguments) = (self.bound, Vec::new());
            for (column, &term) in atom.terms.iter().enumerate() {
                let repeated = term.is_known(self.bound) && !term.is_known(before);
                let argument = match term {
                    Term::Anything => "_".to_owned(),
                    Term::Variable(index) if column < keys && !repeated => {
                        self.borrowed |= !self.bound & 1 << index;
                        self.bound |= 1 << index;
                        format!("v{index}")
                    }
                    _ => {
                        let name = self.temporary();
                        afterwards.push((term, format!("{name}.cell()")));
                        name
                    }
                };
                arguments.push(argument);
            }
            self.steps.push(Step::Clause(format!("{}({})", relation.name(), arguments.join(", "))));
        }
        for (term, cell) in afterwards {
            self.unify(&[term], |_| cell.clone());
        }
    }

    pub fn condition(&mut self, condition: &Condition) {
        match &condition.kind {
            ConditionKind::Holds(atom) if atom.variables() & !self.bound != 0 => drop(self.scan(atom, "false")),
            ConditionKind::Holds(atom) => self.test("", atom),
            ConditionKind::Absent(atom) => self.test("!", atom),
            ConditionKind::If(test) => {
                let value = self.value(test);
                self.block(format!("if {value} == 1"));
            }
            ConditionKind::Let(variable, expression) => {
                let value = self.value(expression);
                self.unify(&[Term::Variable(*variable)], |_| value.clone());
            }
            ConditionKind::Range(variable, low, high) => {
                let (term, range) = (Term::Variable(*variable), format!("({}..{})", self.value(low), self.value(high)));
                if term.is_known(self.bound) {
                    self.block(format!("if {range}.contains(&{})", self.term(term)));
                } else {
                    self.block(format!("for v{variable} in {range}"));
                    self.bound |= 1 << variable;
                }
            }
            ConditionKind::List(terms, rows) => {
                let rows = join(rows, |row| format!("[{}]", join(row, |&cell| literal(cell))));
                self.iterate(&format!("&[{rows}]"), terms);
            }
            ConditionKind::Aggregate(aggregate) => self.aggregate(aggregate),
        }
    }

    /// The last condition of a rule, of which one solution is enough if `any` is true.
    pub fn last_condition(&mut self, condition: &Condition, any: &str) {
        match &condition.kind {
            ConditionKind::Holds(atom) if atom.variables() & !self.bound != 0 => drop(self.scan(atom, any)),
            _ => self.condition(condition),
        }
    }

    fn iterate(&mut self, rows: &str, terms: &[Term]) -> String {
        let row = self.temporary();
        self.block(format!("for {row} in {rows}"));
        self.unify(terms, |column| format!("{row}[{column}]"));
        row
    }

    fn key(&self, terms: &[Term]) -> String {
        join(terms.iter().filter(|term| term.is_known(self.bound)), |&term| self.term(term))
    }

    /// Steps through the rows that match `atom`. Returns the name of the row, and the column that it starts at.
    /// `any` is a Rust expression that says whether one row is enough.
    fn scan(&mut self, atom: &Atom, any: &str) -> (String, usize) {
        let relation = &self.program.relations[atom.relation];
        let (name, known, arity) = (relation.name(), atom.known(self.bound), atom.terms.len());
        if !relation.is_direct(known) {
            let table = table(atom.relation);
            if arity == 0 {
                self.block(format!("if !{table}.is_empty()"));
                return (String::new(), 0);
            }
            let rows = match known {
                0 => format!("{table}.all::<{arity}>()"),
                _ => format!("{table}.near::<{arity}>({known}, hash([{}]))", self.key(&atom.terms)),
            };
            return (self.iterate(&rows, &atom.terms), 0);
        }
        let (given, rest) = atom.terms.split_at(relation.given);
        let mut rows = match relation.kind {
            Kind::Input => format!("host::{name}(facts, {})", self.key(given)),
            _ if rest.is_empty() => format!("ask_{name}(database, facts, {})", self.key(given)),
            _ => {
                let unfiltered = known >> given.len() == 0
                    && variables(rest).count_ones() as usize
                        == rest.iter().filter(|&&term| term != Term::Anything).count();
                format!("ask_{name}(database, facts, {any} && {unfiltered}, {})", self.key(given))
            }
        };
        if rest.is_empty() {
            self.block(format!("if {rows}"));
            return (String::new(), arity);
        }
        if relation.kind == Kind::Input {
            let found = self.temporary();
            self.block(format!("if let Some({found}) = {rows}"));
            rows = found;
        }
        (self.iterate(&rows, rest), relation.given)
    }

    /// Rust statements that run `action` on each row that matches `atom`.
    fn each_match(&mut self, atom: &Atom, any: &str, action: impl Fn(&str, usize) -> String) -> String {
        let outer = std::mem::take(&mut self.steps);
        let (row, first) = self.scan(atom, any);
        Step::nest(&std::mem::replace(&mut self.steps, outer), &action(&row, first))
    }

    fn test(&mut self, sign: &str, atom: &Atom) {
        let search = self.each_match(atom, "true", |_, _| "break 'found true;".to_owned());
        self.block(format!("if {sign}('found: {{ {search} false }})"));
    }

    fn aggregate(&mut self, Aggregate { aggregator, results, columns, limits, over }: &Aggregate) {
        if !limits.is_empty() {
            let (limits, found) = (join(limits, |limit| self.value(limit)), self.temporary());
            let key = format!("({}, &[{}])", over.known(self.bound), self.key(&over.terms));
            let arguments = format!("{key}, {}, Aggregator::{aggregator:?}, &[{limits}]", columns[0]);
            self.block(format!("for {found} in {}.search({arguments})", table(over.relation)));
            return self.unify(results, |_| found.clone());
        }
        let gather = self.each_match(over, "false", |row, first| match columns[..] {
            [] => "cells.push(0);".to_owned(),
            _ => columns.iter().map(|column| format!("cells.push({row}[{}]);", column - first)).collect(),
        });
        let apply = format!("aggregate::apply(Aggregator::{aggregator:?}, {}, &cells)", columns.len());
        self.iterate(&format!("({{ let mut cells = aggregate::Gathered::new(); {gather} {apply} }})"), results);
    }

    /// Names the value of `expression`. The steps that follow run only if it has one.
    fn value(&mut self, expression: &Expression) -> String {
        let (name, code) = (self.temporary(), self.expression(expression));
        self.block(format!("if let Some({name}) = (|| Some::<Cell>({code}))()"));
        name
    }

    fn expression(&self, expression: &Expression) -> String {
        match expression {
            Expression::Variable(index) => self.term(Term::Variable(*index)),
            Expression::Constant(cell) => literal(*cell),
            Expression::Binary(operator, operands) => {
                let (left, right) = (self.expression(&operands[0]), self.expression(&operands[1]));
                match operator {
                    Operator::Or => format!("Cell::from({left} == 1 || {right} == 1)"),
                    Operator::And => format!("Cell::from({left} == 1 && {right} == 1)"),
                    _ => format!("Operator::{operator:?}.apply({left}, {right})?"),
                }
            }
            Expression::Call(builtin, arguments) => {
                let name = &self.program.builtins[*builtin].header.name.text;
                format!("host::{name}(facts, {})?", join(arguments, |argument| self.expression(argument)))
            }
        }
    }
}
