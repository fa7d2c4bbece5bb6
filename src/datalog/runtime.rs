//! What the generated code calls.

use ascent::Dual;
use ascent::lattice::constant_propagation::ConstPropagation;
use smallvec::{SmallVec, smallvec};

use super::aggregate::Gathered;
pub use super::indexes::append;
pub use super::table::hash;
use super::{Cell, Database, MANY, RelationId, RuleId, Table};

#[inline(always)]
pub fn enabled(database: &Database, rule: u32) -> bool {
    database.engine.rules[RuleId::from_u32(rule)].is_some_and(|rule| database.engine.enabled[rule])
}

#[cold]
pub fn note_firing(database: &Database, rule: u32) {
    database.engine.rules[RuleId::from_u32(rule)].inspect(|&rule| database.note_firing(rule));
}

/// Takes a row, and says whether to end the search.
pub type Emit<'a> = &'a mut dyn FnMut(&[Cell]) -> bool;

#[inline(always)]
pub fn push_cells<const WIDTH: usize>(cells: &mut Gathered, row: [Cell; WIDTH]) {
    row.into_iter().for_each(|cell| cells.push(cell));
}

/// The distinct answers of a relation that is derived on demand. There is seldom more than one, and that stays in registers.
pub struct Rows<const WIDTH: usize> {
    first: Option<[Cell; WIDTH]>,
    others: Vec<[Cell; WIDTH]>,
}

impl<const WIDTH: usize> Rows<WIDTH> {
    #[inline(always)]
    pub fn of(ask: impl FnOnce(&mut dyn FnMut([Cell; WIDTH]) -> bool) -> bool) -> Self {
        let (mut first, mut others) = (None, Vec::new());
        ask(&mut |row| {
            if *first.get_or_insert(row) != row {
                append(&mut others, row);
            }
            false
        });
        if others.len() > 1 {
            drop_repeats(&mut others);
        }
        Rows { first, others }
    }
}

impl<const WIDTH: usize> Iterator for Rows<WIDTH> {
    type Item = [Cell; WIDTH];

    #[inline(always)]
    fn next(&mut self) -> Option<[Cell; WIDTH]> {
        self.first.take().or_else(|| self.others.pop())
    }
}

/// Keeps the first of each row, as the tracing evaluator does, so that both list the rows in one order.
#[inline(never)]
fn drop_repeats<const WIDTH: usize>(rows: &mut Vec<[Cell; WIDTH]>) {
    let size = (2 * rows.len()).next_power_of_two();
    // Open addressing: each slot has one more than the place of a row that is kept.
    let (mut slots, mut kept): (SmallVec<[u32; 64]>, _) = (smallvec![0; size], 0);
    let (slots, shift) = (&mut slots[..], u64::BITS - size.trailing_zeros());
    for index in 0..rows.len() {
        let row = rows[index];
        let mut at = (hash(row) >> shift) as usize;
        while slots[at] != 0 && rows[slots[at] as usize - 1] != row {
            at = (at + 1) & (size - 1);
        }
        if slots[at] == 0 {
            rows[kept] = row;
            kept += 1;
            slots[at] = kept as u32;
        }
    }
    rows.truncate(kept);
}

/// Stores the rows that were gathered for `relation`.
#[inline(never)]
pub fn store_gathered<const WIDTH: usize>(database: &Database, relation: RelationId, mut rows: Vec<[Cell; WIDTH]>) {
    if rows.len() > 1 {
        drop_repeats(&mut rows);
    }
    if !rows.is_empty() {
        database.store(relation, Table::from_rows(rows));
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
