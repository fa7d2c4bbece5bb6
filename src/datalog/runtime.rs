//! What the generated code calls.

use ascent::Dual;
use ascent::lattice::constant_propagation::ConstPropagation;

use super::aggregate::Gathered;
pub use super::gathering::{Gathering, Joining};
pub use super::turns::Turns;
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
    others: Option<Box<Gathering<WIDTH>>>,
}

impl<const WIDTH: usize> Rows<WIDTH> {
    #[inline(always)]
    pub fn of(ask: impl FnOnce(&mut dyn FnMut([Cell; WIDTH]) -> bool) -> bool) -> Self {
        let (mut first, mut others) = (None, None::<Box<Gathering<WIDTH>>>);
        ask(&mut |row| {
            if *first.get_or_insert(row) != row {
                others.get_or_insert_with(Gathering::boxed).insert(&row);
            }
            false
        });
        Rows { first, others }
    }
}

impl<const WIDTH: usize> Iterator for Rows<WIDTH> {
    type Item = [Cell; WIDTH];

    #[inline(always)]
    fn next(&mut self) -> Option<[Cell; WIDTH]> {
        self.first.take().or_else(|| self.others.as_mut()?.pending())
    }
}

/// Stores the rows that were gathered for `relation`.
#[inline(always)]
pub fn store<const WIDTH: usize, const KEY: usize>(
    database: &Database,
    relation: u32,
    gathering: &mut Gathering<WIDTH, KEY>,
) {
    match gathering.few_rows() {
        Some(rows) => store_few(database, relation, WIDTH, rows.len(), rows.as_flattened()),
        None => store_many(database, relation, gathering),
    }
}

#[inline(never)]
fn store_few(database: &Database, relation: u32, arity: usize, len: usize, cells: &[Cell]) {
    let relation = RelationId::from_u32(relation);
    if len == 0 { database.store_empty(relation) } else { database.store_copy(relation, arity, len, cells) }
}

#[cold]
#[inline(never)]
fn store_many<const WIDTH: usize, const KEY: usize>(
    database: &Database,
    relation: u32,
    gathering: &mut Gathering<WIDTH, KEY>,
) {
    database.store(RelationId::from_u32(relation), Table::from_rows(gathering.take_many()));
}

/// The code that derives a relation, and when it need not run. Most strata have nothing to start from.
pub struct Compiled<F: 'static> {
    pub derive: F,
    /// The tables that the rules start from, if those that are always on and do not read their stratum each have one.
    pub starts: Option<&'static [u32]>,
    /// The same for each optional rule.
    pub optional_starts: &'static [(u32, Option<u32>)],
    /// The relations that have nothing to start from if this one is empty, as words of a set of bits.
    pub followers: &'static [(usize, u64)],
}

impl<F> Compiled<F> {
    /// It stores no table if there is nothing to start from.
    #[inline]
    pub fn run(&self, database: &Database, relation: RelationId, call: impl FnOnce(&F)) {
        let has_rows = |&table: &u32| !database.is_empty(RelationId::from_u32(table));
        let can_start =
            |(rule, start): &(u32, Option<u32>)| enabled(database, *rule) && start.as_ref().is_none_or(has_rows);
        if self.starts.is_none_or(|starts| starts.iter().any(has_rows)) || self.optional_starts.iter().any(can_start) {
            call(&self.derive)
        }
        database.rule_out(self.followers, relation);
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
