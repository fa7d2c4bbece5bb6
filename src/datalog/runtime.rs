//! What the generated code calls.

use std::hash::{Hash, Hasher};

use ascent::Dual;
use ascent::lattice::constant_propagation::ConstPropagation;
use rustc_hash::{FxBuildHasher, FxHashSet};

pub use super::indexes::append;
pub use super::table::hash;
use super::{Cell, Database, MANY, RelationId, RuleId, Table};

#[inline(always)]
pub fn enabled(database: &Database, rule: u32) -> bool {
    database.engine.enabled[RuleId::from_u32(rule)]
}

/// The answers of a relation that is derived on demand. There is seldom more than one, and that stays in registers.
#[derive(Default)]
pub struct Rows<const WIDTH: usize> {
    first: Option<[Cell; WIDTH]>,
    others: Vec<[Cell; WIDTH]>,
}

impl<const WIDTH: usize> Rows<WIDTH> {
    #[inline(always)]
    pub fn push(&mut self, row: [Cell; WIDTH]) {
        match self.first {
            None => self.first = Some(row),
            Some(first) if first == row => {}
            Some(_) => append(&mut self.others, row),
        }
    }

    #[inline(always)]
    pub fn distinct(mut self) -> Self {
        if self.others.len() > 1 {
            self.others = without_repeats(self.others);
        }
        self
    }
}

impl<const WIDTH: usize> Iterator for Rows<WIDTH> {
    type Item = [Cell; WIDTH];

    #[inline(always)]
    fn next(&mut self) -> Option<[Cell; WIDTH]> {
        self.first.take().or_else(|| self.others.pop())
    }
}

/// What most relations of most functions stay within. Sorting so few is quicker than hashing them.
const FEW_ROWS: usize = 20;

#[inline(never)]
fn without_repeats<const WIDTH: usize>(mut rows: Vec<[Cell; WIDTH]>) -> Vec<[Cell; WIDTH]> {
    if rows.len() <= FEW_ROWS {
        rows.sort_unstable();
        rows.dedup();
    } else if !rows.is_sorted_by(|one, other| one < other) {
        let mut seen = FxHashSet::with_capacity_and_hasher(rows.len(), FxBuildHasher);
        rows.retain(|&row| seen.insert(Hashed(row)));
    }
    rows
}

/// A row that is hashed a cell at a time, and not as bytes.
#[derive(PartialEq, Eq)]
struct Hashed<const WIDTH: usize>([Cell; WIDTH]);

impl<const WIDTH: usize> Hash for Hashed<WIDTH> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&cell| state.write_i64(cell));
    }
}

/// Stores the rows that were gathered for `relation`.
#[inline(never)]
pub fn store_gathered<const WIDTH: usize>(database: &Database, relation: RelationId, rows: Vec<[Cell; WIDTH]>) {
    if !rows.is_empty() {
        database.store(relation, Table::from_rows(without_repeats(rows)));
    }
}

/// A cell in the type that makes ascent join it as a lattice. A plain cell joins to the maximum.
pub trait LatticeCell {
    fn of(cell: Cell) -> Self;
    fn cell(&self) -> Cell;
}

impl LatticeCell for Cell {
    fn of(cell: Cell) -> Self {
        cell
    }

    fn cell(&self) -> Cell {
        *self
    }
}

impl LatticeCell for Dual<Cell> {
    fn of(cell: Cell) -> Self {
        Dual(cell)
    }

    fn cell(&self) -> Cell {
        self.0
    }
}

impl LatticeCell for ConstPropagation<Cell> {
    fn of(cell: Cell) -> Self {
        if cell == MANY { ConstPropagation::Top } else { ConstPropagation::Constant(cell) }
    }

    fn cell(&self) -> Cell {
        if let ConstPropagation::Constant(cell) = self { *cell } else { MANY }
    }
}
