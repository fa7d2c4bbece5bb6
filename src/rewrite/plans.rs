//! Reads plan relations as typed rows, in an order that depends only on the input.

use std::cell::RefCell;

use crate::datalog::{Cell, Database, RelationId, RuleId};
use crate::facts::Decode;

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

pub struct Plans<'a> {
    database: Database<'a>,
    /// The plan relations that had rows.
    pub read: RefCell<Vec<RelationId>>,
}

impl<'a> Plans<'a> {
    pub fn new(database: Database<'a>) -> Self {
        Plans { database, read: RefCell::default() }
    }

    /// The rows of a relation without which a plan has nothing to do, if there are any.
    pub fn any<T: PlanRow>(&self, name: &str) -> Result<Option<Vec<T>>, Malformed> {
        Ok(Some(self.rows(name)?).filter(|rows| !rows.is_empty()))
    }

    /// The rows of the plan relation `name`, sorted by its key.
    pub fn rows<T: PlanRow>(&self, name: &str) -> Result<Vec<T>, Malformed> {
        let program = self.database.program();
        let id = *program.relation_ids.get(name).or_lacks(name)?;
        let table = self.database.table(id);
        if table.is_empty() {
            return Ok(Vec::new());
        }
        self.read.borrow_mut().push(id);
        let key = program.relations[id].plan_key.or_lacks("a key")?;
        let mut rows: Vec<_> = table.rows().collect();
        rows.sort_by_key(|row| &row[..key]);
        let at_fault = |rows: &[&[Cell]], message: String| {
            let rules = rows.iter().filter_map(|row| Some(self.database.derivation(id, row)?.0)).collect();
            Malformed { message, rules }
        };
        if let Some(pair) = rows.windows(2).find(|pair| pair[0][..key] == pair[1][..key]) {
            return Err(at_fault(pair, format!("`{name}` has two rows with one key")));
        }
        let decode = |row: &[Cell]| {
            T::from_row(row).ok_or_else(|| at_fault(&[row], format!("`{name}` has a value out of range")))
        };
        rows.into_iter().map(decode).collect()
    }
}

pub trait PlanRow: Sized {
    fn from_row(row: &[Cell]) -> Option<Self>;
}

impl PlanRow for () {
    fn from_row(_: &[Cell]) -> Option<Self> {
        Some(())
    }
}

impl<A: Decode> PlanRow for A {
    fn from_row(row: &[Cell]) -> Option<Self> {
        A::decode(*row.first()?)
    }
}

macro_rules! tuples {
    ($(($($column:ident),*))*) => {$(
        impl<$($column: Decode),*> PlanRow for ($($column,)*) {
            fn from_row(row: &[Cell]) -> Option<Self> {
                let mut cells = row.iter().copied();
                Some(($($column::decode(cells.next()?)?,)*))
            }
        }
    )*};
}
tuples!((A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F)(A, B, C, D, E, F, G));
