//! Turns the conditions of a rule into steps that read the same as ascent clauses and as nested Rust.

use std::collections::BTreeSet;

use cranelift_entity::EntityRef;

use super::join;
use crate::front::program::*;

#[derive(PartialEq)]
pub enum Step {
    /// An atom of the rule's own stratum, which ascent joins.
    Clause(String),
    /// A `for` or an `if`.
    Block(String),
    Let(String),
    /// A call of a relation that is derived on demand, up to the closure that takes each row.
    Stream(String),
}

/// Whether an action may end the search. If so, it belongs in a function that returns `true` for that.
#[derive(Clone, Copy)]
pub enum Search {
    MayEnd,
    RunsThrough,
}

impl Step {
    fn around(&self, inner: &str, search: Search) -> String {
        match (self, search) {
            (Step::Let(text), _) => format!("{text};\n{inner}"),
            (Step::Block(text) | Step::Clause(text), _) => format!("{text} {{\n{inner} }}"),
            (Step::Stream(text), Search::MayEnd) => format!("if {text} {{\n{inner} false }}) {{ return true; }}"),
            (Step::Stream(text), Search::RunsThrough) => format!("{text} {{\n{inner} false }});"),
        }
    }

    /// The steps as Rust statements around `action`.
    pub fn nest(steps: &[Step], action: &str, search: Search) -> String {
        steps.iter().rev().fold(action.to_owned(), |inner, step| step.around(&inner, search))
    }

    /// The same for several rules, from step `depth` on. Neighbours that begin alike take those steps together.
    pub fn nest_all(rules: &[(Vec<Step>, String)], depth: usize, search: Search) -> String {
        let groups = rules.chunk_by(|one, other| one.0.get(depth).is_some_and(|step| other.0.get(depth) == Some(step)));
        let code = groups.map(|group| match group {
            [(steps, action)] => Step::nest(&steps[depth..], action, search),
            _ => group[0].0[depth].around(&Step::nest_all(group, depth + 1, search), search),
        });
        code.map(|code| format!("{{ {code} }}\n")).collect()
    }
}

pub fn relation_id(relation: RelationId) -> String {
    format!("RelationId::from_u32({})", relation.index())
}

fn table(relation: RelationId) -> String {
    format!("database.table({})", relation_id(relation))
}

/// The test that an optional rule is on. Compiled code runs only while all the others are.
fn switch(program: &Program, rule: RuleId) -> Option<String> {
    program.rules[rule].is_optional().then(|| format!("enabled(database, {})", rule.index()))
}

/// The relations of the module that a rule cannot do without. They cost nothing to look at, and are mostly empty.
fn module_premises(program: &Program, rule: RuleId) -> BTreeSet<RelationId> {
    let mut premises = BTreeSet::new();
    for condition in &program.rules[rule].body {
        let ConditionKind::Holds(atom) = &condition.kind else { continue };
        let relation = &program.relations[atom.relation];
        match relation.kind {
            Kind::OnDemand => {
                let of_each = relation.rules.iter().map(|&rule| module_premises(program, rule));
                premises.extend(of_each.reduce(|one, other| &one & &other).unwrap_or_default());
            }
            Kind::Stored if relation.is_shared() => _ = premises.insert(atom.relation),
            _ => {}
        }
    }
    premises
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
    /// Whether the rows of a relation that is derived on demand are used as they are found. ascent needs them gathered.
    pub streams: bool,
}

impl<'a> Body<'a> {
    pub fn new(program: &'a Program, rule: RuleId) -> Self {
        let has_rows = |relation| format!("!database.is_empty({})", relation_id(relation));
        let tests = switch(program, rule).into_iter().chain(module_premises(program, rule).into_iter().map(has_rows));
        let steps = tests.map(|test| Step::Block(format!("if {test}"))).collect();
        Body { program, steps, bound: 0, borrowed: 0, temporaries: 0, streams: true }
    }

    /// Ends the steps of a rule, after its last condition.
    pub fn finish(&mut self, rule: RuleId) {
        let note = format!("let _ = note_firing(database, {})", rule.index());
        self.steps.extend(self.program.rules[rule].is_optional().then_some(Step::Let(note)));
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

    /// Once the row of `head` is known, the other conditions only have to hold in one way, so their search stops there.
    pub fn conditions<'b>(&mut self, conditions: impl IntoIterator<Item = &'b Condition>, head: &Atom) {
        let mut search_start = None;
        for condition in conditions {
            let (bound, steps) = (self.bound, self.steps.len());
            self.condition(condition);
            if head.variables() & !bound == 0 && self.bound != bound {
                search_start.get_or_insert(steps);
            }
        }
        if let Some(start) = search_start {
            let search = Step::nest(&self.steps.split_off(start), "return true;", Search::MayEnd);
            self.block(format!("if (|| {{ {search} false }})()"));
        }
    }

    pub fn condition(&mut self, condition: &Condition) {
        match &condition.kind {
            ConditionKind::Holds(atom) if atom.variables() & !self.bound != 0 => drop(self.scan(atom)),
            ConditionKind::Holds(atom) => self.test("", atom),
            ConditionKind::Absent(atom) => self.test("!", atom),
            ConditionKind::If(test) => {
                let test = self.comparison(test).unwrap_or_else(|| format!("{} == 1", self.value(test)));
                self.block(format!("if {test}"));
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
            ConditionKind::List(terms, rows) => self.list(terms, rows),
            ConditionKind::Aggregate(aggregate) => self.aggregate(aggregate),
        }
    }

    /// A list is not searched for a cell that is known, since a `match` finds it at once.
    fn list(&mut self, terms: &[Term], rows: &[Vec<Cell>]) {
        let written = |rows: Vec<&Vec<Cell>>| join(rows, |row| format!("[{}]", join(row, |&cell| literal(cell))));
        if !terms[0].is_known(self.bound) {
            return drop(self.iterate(&format!("&[{}]", written(rows.iter().collect())), terms));
        }
        let (known, firsts) = (self.term(terms[0]), rows.iter().map(|row| row[0]).collect::<BTreeSet<_>>());
        if terms.len() == 1 {
            let cells: Vec<_> = firsts.into_iter().map(literal).collect();
            return self.block(format!("if matches!({known}, {})", cells.join(" | ")));
        }
        let arm = |first| format!("{first} => &[{}][..]", written(rows.iter().filter(|row| row[0] == first).collect()));
        self.iterate(&format!("(match {known} {{ {}, _ => &[] }})", join(firsts, arm)), terms);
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
    fn scan(&mut self, atom: &Atom) -> (String, usize) {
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
                _ => format!("{table}.near::<{arity}, _>({known}, [{}])", self.key(&atom.terms)),
            };
            return (self.iterate(&rows, &atom.terms), 0);
        }
        let (given, rest) = atom.terms.split_at(relation.given);
        let call = match relation.kind {
            Kind::Input => format!("host::{name}(facts, {}", self.key(given)),
            _ => format!(
                "ask_{name}(database, facts, {}",
                given.iter().map(|&it| self.term(it) + ", ").collect::<String>()
            ),
        };
        let (row, width) = (self.temporary(), rest.len());
        match relation.kind {
            _ if rest.is_empty() => self.block(format!("if {call})")),
            Kind::Input => {
                self.block(format!("if let Some({row}s) = {call})"));
                self.block(format!("for {row} in {row}s"));
            }
            _ if self.streams => self.steps.push(Step::Stream(format!("{call}&mut |{row}: [Cell; {width}]|"))),
            _ => self.block(format!("for {row} in Rows::<{width}>::of(|mut emit| {call}&mut emit))")),
        }
        self.unify(rest, |column| format!("{row}[{column}]"));
        (row, relation.given)
    }

    /// The steps through the rows that match `atom`, with the name of the row and the column that it starts at.
    fn matches(&mut self, atom: &Atom, streams: bool) -> (Vec<Step>, String, usize) {
        let outer = (std::mem::take(&mut self.steps), std::mem::replace(&mut self.streams, streams));
        let (row, first) = self.scan(atom);
        self.streams = outer.1;
        (std::mem::replace(&mut self.steps, outer.0), row, first)
    }

    fn test(&mut self, sign: &str, atom: &Atom) {
        let search = match &self.matches(atom, true).0[..] {
            [Step::Block(only)] if only.starts_with("if ") => only["if ".len()..].to_owned(),
            [Step::Stream(call), filters @ ..] => {
                format!("{call} {{ {} false }})", Step::nest(filters, "return true;", Search::MayEnd))
            }
            steps => format!("'found: {{ {} false }}", Step::nest(steps, "break 'found true;", Search::MayEnd)),
        };
        self.block(format!("if {sign}({search})"));
    }

    fn aggregate(&mut self, Aggregate { aggregator, results, columns, limits, over }: &Aggregate) {
        if !limits.is_empty() {
            let (limits, found) = (join(limits, |limit| self.value(limit)), self.temporary());
            let key = format!("({}, [{}] as [Cell; _])", over.known(self.bound), self.key(&over.terms));
            let arguments = format!("{key}, {}, Aggregator::{aggregator:?}, &[{limits}]", columns[0]);
            self.block(format!("for {found} in {}.search({arguments})", table(over.relation)));
            return self.unify(results, |_| found.clone());
        }
        // Only a total would notice a row that is derived twice.
        let (steps, row, first) = self.matches(over, !matches!(aggregator, Aggregator::Count | Aggregator::Sum));
        let cells: Vec<_> = columns.iter().map(|column| format!("{row}[{}]", column - first)).collect();
        let aggregator =
            if *aggregator == Aggregator::First && cells.len() == 1 { Aggregator::Min } else { *aggregator };
        let (start, action, end) = match aggregator {
            Aggregator::Count => ("0", "found += 1;".to_owned(), "[[found]]".to_owned()),
            Aggregator::Min | Aggregator::Max => {
                let best = format!("Lattice::{aggregator:?}.join(best, {})", cells[0]);
                (
                    "None",
                    format!("found = Some([found.map_or({}, |[best]: [Cell; 1]| {best})]);", cells[0]),
                    "found.into_iter()".to_owned(),
                )
            }
            _ => (
                "aggregate::Gathered::new()",
                format!("push_cells(&mut found, [{}]);", cells.join(", ")),
                format!("aggregate::apply(Aggregator::{aggregator:?}, {}, &found)", cells.len()),
            ),
        };
        let gathering = Step::nest(&steps, &action, Search::RunsThrough);
        self.iterate(&format!("({{ let mut found = {start}; {gathering} {end} }})"), results);
    }

    /// A test that cannot fail to have a value, as a Rust condition.
    fn comparison(&self, test: &Expression) -> Option<String> {
        let Expression::Binary(operator, operands) = test else { return None };
        let operand = |expression: &Expression| match expression {
            Expression::Variable(_) | Expression::Constant(_) => Some(self.expression(expression)),
            _ => self.comparison(expression).filter(|_| matches!(operator, Operator::And | Operator::Or)),
        };
        let sign = match operator {
            Operator::Or => "||",
            Operator::And => "&&",
            Operator::Equal => "==",
            Operator::Unequal => "!=",
            Operator::Less => "<",
            Operator::AtMost => "<=",
            Operator::Greater => ">",
            Operator::AtLeast => ">=",
            _ => return None,
        };
        Some(format!("({} {sign} {})", operand(&operands[0])?, operand(&operands[1])?))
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
