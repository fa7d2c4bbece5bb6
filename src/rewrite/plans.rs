//! Reads plan relations as typed rows, in an order that depends only on the input.

use std::cell::RefCell;

use smallvec::SmallVec;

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

/// The rules that may have given some rows.
pub type SourceRules = SmallVec<[RuleId; 32]>;

pub struct Plans<'a> {
    pub database: Database<'a>,
    /// The rules that may have given the rows that were read.
    pub sources: RefCell<SourceRules>,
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
        let Some(id) = T::relation_in(self.database).filter(|&id| !self.database.is_empty(id)) else {
            return Ok(Vec::new());
        };
        let (table, order) = (self.database.table(id), self.order(id)?);
        let mut rows = Vec::with_capacity(table.len());
        for row in (0..table.len()).map(|place| table.row(order.get(place).map_or(place, |entry| entry.1))) {
            rows.push(T::from_cells(row).ok_or_else(|| self.fault(id, &[row], "has a value out of range"))?);
        }
        Ok(rows)
    }

    /// The first cell of each row's key and the row's number, or nothing if the rows are in order as they stand.
    /// This is apart from `rows`, so that it is compiled once.
    #[inline(never)]
    fn order(&self, id: RelationId) -> Result<Vec<(Cell, usize)>, Malformed> {
        let (relation, table) = (&self.database.program().relations[id], self.database.table(id));
        self.sources.borrow_mut().extend_from_slice(&relation.rules);
        let width = relation.plan_key.or_lacks("a key")?;
        let key = |index: usize| &table.row(index)[..width];
        if (0..table.len()).map(key).is_sorted_by(|one, other| one.iter().lt(*other)) {
            return Ok(Vec::new());
        }
        let mut order: Vec<_> = (0..table.len()).map(|at| (key(at).first().copied().unwrap_or(0), at)).collect();
        order.sort_unstable_by_key(|entry| entry.0);
        for run in order.chunk_by_mut(|one, other| one.0 == other.0).filter(|run| run.len() > 1) {
            run.sort_unstable_by_key(|entry| (key(entry.1), entry.1));
            if let Some(pair) = run.windows(2).find(|pair| key(pair[0].1).iter().eq(key(pair[1].1))) {
                return Err(self.fault(id, &[table.row(pair[0].1), table.row(pair[1].1)], "has two rows with one key"));
            }
        }
        Ok(order)
    }

    #[cold]
    fn fault(&self, id: RelationId, rows: &[&[Cell]], words: &str) -> Malformed {
        let rules = rows.iter().filter_map(|row| Some(self.database.derivation(id, row)?.0)).collect();
        Malformed { message: format!("`{}` {words}", self.database.program().relations[id].name()), rules }
    }
}
