//! Finds the names in quotes that can never match, since their column only ever holds others.

use std::collections::BTreeSet;

use miette::Severity;
use rustc_hash::FxHashMap;

use super::front::problem::{Problem, closest};
use super::*;

/// A longer list of names is not printed.
const MOST_LISTED: usize = 12;

/// The names that a column or a variable can hold, or `None` if it can hold any.
type Names<'a> = Option<BTreeSet<&'a str>>;

pub struct Vocabulary<'a> {
    program: &'a Program,
    columns: FxHashMap<(RelationId, usize), Names<'a>>,
}

impl<'a> Vocabulary<'a> {
    /// `of_input` has the names of an input's column, if they are a closed set. Rules pass those on.
    pub fn new(program: &'a Program, of_input: impl Fn(&str, &str) -> Option<Vec<&'static str>>) -> Self {
        let mut known = Vocabulary { program, columns: FxHashMap::default() };
        for (id, relation) in &program.relations {
            for (place, column) in relation.columns.iter().enumerate() {
                let names = match relation.kind {
                    _ if program.base(column.sort) != SortId::NAME => continue,
                    Kind::Input => of_input(relation.name(), &column.name).map(BTreeSet::from_iter),
                    _ => (!relation.rules.is_empty()).then(BTreeSet::new),
                };
                known.columns.insert((id, place), names);
            }
        }
        while program.rules.values().fold(false, |grew, rule| known.add_head(rule) | grew) {}
        known
    }

    /// Returns whether a column has gained a name.
    fn add_head(&mut self, rule: &Rule) -> bool {
        let mut grew = false;
        for (place, &term) in rule.head.terms.iter().enumerate() {
            let key = (rule.head.relation, place);
            let Some(Some(old)) = self.columns.get(&key) else { continue };
            let all = self.of_term(rule, term).map(|new| &new | old);
            grew |= all.as_ref() != Some(old);
            self.columns.insert(key, all);
        }
        grew
    }

    fn name(&self, cell: Cell) -> Option<&'a str> {
        Some(self.program.names.get_index(usize::try_from(cell).ok()?)?)
    }

    fn of_term(&self, rule: &Rule, term: Term) -> Names<'a> {
        if let Term::Constant(cell) = term {
            return self.name(cell).map(|name| [name].into());
        }
        let in_columns = binding_columns(rule, term).filter_map(|key| self.columns.get(&key)?.clone());
        let in_lists = rule.body.iter().filter_map(|condition| match &condition.kind {
            ConditionKind::List(terms, rows) => {
                let place = terms.iter().position(|&other| other == term)?;
                rows.iter().map(|row| self.name(row[place])).collect()
            }
            _ => None,
        });
        in_columns.chain(in_lists).reduce(|one, other| &one & &other)
    }

    /// A name that an input never gives is an error. One that rules never derive is a warning, since they may change.
    pub fn mistakes(&self, rule: &Rule) -> Vec<Problem> {
        let mut found = Vec::new();
        for condition in &rule.body {
            let mut tested = Vec::new();
            match &condition.kind {
                ConditionKind::If(test) => comparisons(test, &mut tested),
                ConditionKind::List(terms, rows) => {
                    tested.extend(rows.iter().flat_map(|row| terms.iter().copied().zip(row.iter().copied())));
                }
                _ => {}
            }
            let by_variable =
                tested.into_iter().flat_map(|(term, cell)| binding_columns(rule, term).map(move |key| (key, cell)));
            let terms = condition
                .atom()
                .into_iter()
                .flat_map(|atom| atom.terms.iter().enumerate().map(|it| (atom.relation, it)));
            let written = terms.filter_map(|(relation, (place, term))| match term {
                Term::Constant(cell) => Some(((relation, place), *cell)),
                _ => None,
            });
            found.extend(written.chain(by_variable).find_map(|(key, cell)| self.mistake(condition, key, cell)));
        }
        found
    }

    fn mistake(&self, condition: &Condition, key: (RelationId, usize), cell: Cell) -> Option<Problem> {
        let names = self.columns.get(&key)?.as_ref()?;
        let (name, relation) = (self.name(cell).filter(|name| !names.contains(name))?, &self.program.relations[key.0]);
        let listed: Vec<_> = names.iter().take(MOST_LISTED).map(|name| format!("{name:?}")).collect();
        let help = match closest(name, names.iter().copied()) {
            Some(near) => format!("did you mean {near:?}?"),
            None if names.is_empty() => "no rule gives it any name".to_owned(),
            None => format!("it is one of {}{}", listed.join(", "), if names.len() > MOST_LISTED { ", …" } else { "" }),
        };
        let message = format!("the `{}` of `{}` is never {name:?}", relation.columns[key.1].name, relation.name());
        let severity = if relation.kind == Kind::Input { Severity::Error } else { Severity::Warning };
        Some(Problem { severity, ..Problem::new(condition.span, message).help(help) })
    }
}

/// The columns of positive atoms that a variable stands in.
fn binding_columns(rule: &Rule, term: Term) -> impl Iterator<Item = (RelationId, usize)> {
    let atoms = rule.body.iter().filter_map(move |condition| match (&condition.kind, term) {
        (ConditionKind::Holds(atom), Term::Variable(_)) => Some(atom),
        _ => None,
    });
    atoms.flat_map(move |atom| {
        (0..atom.terms.len()).filter(move |&it| atom.terms[it] == term).map(|it| (atom.relation, it))
    })
}

/// Adds each variable that `test` compares with a constant, and that constant.
fn comparisons(test: &Expression, found: &mut Vec<(Term, Cell)>) {
    let Expression::Binary(_, operands) = test else { return };
    match &**operands {
        [Expression::Variable(index), Expression::Constant(cell)]
        | [Expression::Constant(cell), Expression::Variable(index)] => found.push((Term::Variable(*index), *cell)),
        _ => operands.iter().for_each(|operand| comparisons(operand, found)),
    }
}
