//! Reads plan relations as typed rows, in an order that depends only on the input.

use std::cell::RefCell;

use crate::datalog::{Cell, Database, RelationId, RuleId};

/// A plan that cannot be carried out. Only edited rules give one.
#[derive(Debug)]
pub struct Malformed {
    pub message: String,
    /// The rules that are known to be at fault. If there are none, any rule of the plan may be.
    pub rules: Vec<RuleId>,
}

impl Malformed {
    pub fn new(message: impl Into<String>) -> Malformed {
        Malformed { message: message.into(), rules: Vec::new() }
    }
}

/// Turns a missing part of a plan into an error.
pub trait Planned<T> {
    fn or_lacks(self, what: &str) -> Result<T, Malformed>;
}

impl<T> Planned<T> for Option<T> {
    fn or_lacks(self, what: &str) -> Result<T, Malformed> {
        self.ok_or_else(|| Malformed::new(format!("it lacks {what}")))
    }
}

/// A row of a relation that Rust reads.
pub trait TypedRow: Sized {
    /// Its id among the built-in rules.
    fn relation() -> RelationId;

    fn from_cells(row: &[Cell]) -> Option<Self>;

    /// Its id among the rules of `database`, which may do without a relation that is only shown.
    fn relation_in(database: Database) -> Option<RelationId> {
        database.engine.plans[Self::relation()]
    }
}

pub struct Plans<'a> {
    pub database: Database<'a>,
    /// The rules that may have given the rows that were read.
    pub sources: RefCell<Vec<RuleId>>,
}

impl<'a> Plans<'a> {
    pub fn new(database: Database<'a>) -> Self {
        Plans { database, sources: RefCell::default() }
    }

    pub fn is_empty<T: TypedRow>(&self) -> bool {
        T::relation_in(self.database).is_none_or(|id| self.database.is_empty(id))
    }

    /// The rows of a plan, sorted by its key.
    pub fn rows<T: TypedRow>(&self) -> Result<Vec<T>, Malformed> {
        let sorted = self.sorted(T::relation())?;
        let mut rows = Vec::with_capacity(sorted.len());
        for row in sorted {
            rows.push(T::from_cells(row).ok_or_else(|| self.fault(T::relation(), &[row], "has a value out of range"))?);
        }
        Ok(rows)
    }

    /// This is apart from `rows`, so that the sort is compiled once.
    fn sorted(&self, builtin: RelationId) -> Result<Vec<&'a [Cell]>, Malformed> {
        let id = self.database.engine.plans[builtin];
        let Some(id) = id.filter(|&id| !self.database.is_empty(id)) else { return Ok(Vec::new()) };
        let relation = &self.database.program().relations[id];
        self.sources.borrow_mut().extend(&relation.rules);
        let key = relation.plan_key.or_lacks("a key")?;
        let mut rows: Vec<_> = self.database.table(id).rows().collect();
        if rows.is_sorted_by(|one, other| one[..key].iter().lt(&other[..key])) {
            return Ok(rows);
        }
        rows.sort_by_key(|row| &row[..key]);
        match rows.windows(2).find(|pair| pair[0][..key] == pair[1][..key]) {
            Some(pair) => Err(self.fault(builtin, pair, "has two rows with one key")),
            None => Ok(rows),
        }
    }

    #[cold]
    fn fault(&self, builtin: RelationId, rows: &[&[Cell]], words: &str) -> Malformed {
        let id = self.database.engine.plans[builtin].unwrap_or(builtin);
        let rules = rows.iter().filter_map(|row| Some(self.database.derivation(id, row)?.0)).collect();
        Malformed { message: format!("`{}` {words}", self.database.program().relations[id].name()), rules }
    }
}
