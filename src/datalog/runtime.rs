//! What the generated ascent programs call.

use ascent::Dual;
use ascent::lattice::constant_propagation::ConstPropagation;
use smallvec::SmallVec;

pub use super::table::hash;
use super::{Cell, Database, MANY, RuleId, Table};

#[inline(always)]
pub fn enabled(database: &Database, rule: u32) -> bool {
    database.engine.enabled[RuleId::from_u32(rule)]
}

/// The answers of a relation that is derived on demand.
pub type Rows<const WIDTH: usize> = SmallVec<[[Cell; WIDTH]; 2]>;

#[inline(always)]
pub fn distinct<const WIDTH: usize>(mut rows: Rows<WIDTH>) -> Rows<WIDTH> {
    if rows.len() > 1 {
        rows.sort_unstable();
        rows.dedup();
    }
    rows
}

/// Room for the rows that a small function has.
#[inline(never)]
pub fn gather<const WIDTH: usize>() -> Vec<[Cell; WIDTH]> {
    Vec::with_capacity(32)
}

#[inline(never)]
pub fn distinct_table<const WIDTH: usize>(mut rows: Vec<[Cell; WIDTH]>) -> Table {
    // Rows mostly come in a few sorted runs, which this sort merges.
    rows.sort();
    rows.dedup();
    Table::from_rows(rows)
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
