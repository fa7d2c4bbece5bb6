//! The distinct rows of a relation while compiled code derives them, in the order in which they first came.

use std::collections::VecDeque;

use arrayvec::ArrayVec;

use super::table::hash;
use super::{Cell, Lattice};

/// Scanning this many rows is quicker than hashing them.
const FEW_ROWS: usize = 32;

/// Rows of `WIDTH` cells, no two of which have the same first `KEY` cells.
#[derive(Default)]
pub struct Gathering<const WIDTH: usize, const KEY: usize = WIDTH> {
    /// The first rows. Once there are more, `many` has them all.
    few: ArrayVec<[Cell; WIDTH], FEW_ROWS>,
    many: Vec<[Cell; WIDTH]>,
    /// Open addressing: each slot has one more than the place of a row. It is empty until it is needed.
    slots: Vec<u32>,
    /// A bit for the hash of each of the first few rows, which mostly spares the scan.
    hashes: [u64; 4],
    /// How many rows have been handed out.
    handed: usize,
}

impl<const WIDTH: usize, const KEY: usize> Gathering<WIDTH, KEY> {
    #[inline(never)]
    pub fn boxed() -> Box<Self> {
        Box::default()
    }

    #[inline(always)]
    pub fn rows(&self) -> &[[Cell; WIDTH]] {
        if self.many.is_empty() { &self.few } else { &self.many }
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [[Cell; WIDTH]] {
        if self.many.is_empty() { &mut self.few } else { &mut self.many }
    }

    /// The rows, unless they have outgrown the stack.
    #[inline(always)]
    pub fn few_rows(&self) -> Option<&[[Cell; WIDTH]]> {
        self.many.is_empty().then_some(&self.few)
    }

    pub fn take_many(&mut self) -> Vec<[Cell; WIDTH]> {
        std::mem::take(&mut self.many)
    }

    /// Adds `row`, or else returns the place of the one with its key.
    #[inline(never)]
    pub fn insert(&mut self, row: &[Cell; WIDTH]) -> Option<usize> {
        if self.few.len() >= FEW_ROWS {
            return self.insert_among_many(row);
        }
        let byte = hash(row[..KEY].iter().copied()).to_be_bytes()[0];
        let (word, bit) = (&mut self.hashes[usize::from(byte / 64)], 1 << (byte % 64));
        if std::mem::replace(word, *word | bit) & bit != 0 {
            return self.insert_among_few(row);
        }
        self.few.push(*row);
        None
    }

    #[inline(never)]
    fn insert_among_few(&mut self, row: &[Cell; WIDTH]) -> Option<usize> {
        let earlier = self.few.iter().rposition(|other| Self::agree(other, row));
        self.few.extend(earlier.is_none().then_some(*row));
        earlier
    }

    #[inline(never)]
    fn insert_among_many(&mut self, row: &[Cell; WIDTH]) -> Option<usize> {
        if self.many.is_empty() || self.many.len() == self.many.capacity() {
            self.make_room();
        }
        // Most rules give their rows in ascending order, and then none can be a repeat.
        if self.slots.is_empty() {
            let last = self.many.len() - 1;
            if Self::precedes(&self.many[last], row) {
                self.many.push(*row);
                return None;
            } else if Self::agree(&self.many[last], row) {
                return Some(last);
            }
            self.file_all();
        }
        let slot = self.slot(row);
        let earlier = self.slots[slot].checked_sub(1).map(|place| place as usize);
        if earlier.is_none() {
            self.many.push(*row);
            self.slots[slot] = self.many.len() as u32;
        }
        earlier
    }

    #[cold]
    #[inline(never)]
    fn make_room(&mut self) {
        let count = self.many.len().max(FEW_ROWS);
        self.many.reserve((3 * count).min(count.max(4096)).max(4 * FEW_ROWS));
        let mut needs_slots = !self.slots.is_empty();
        if self.many.is_empty() {
            self.many.extend_from_slice(&self.few);
            needs_slots = !self.many.is_sorted_by(Self::precedes);
        }
        if needs_slots {
            self.file_all();
        }
    }

    #[inline(always)]
    fn agree(one: &[Cell; WIDTH], other: &[Cell; WIDTH]) -> bool {
        (0..KEY).all(|column| one[column] == other[column])
    }

    #[inline(always)]
    fn precedes(one: &[Cell; WIDTH], other: &[Cell; WIDTH]) -> bool {
        (0..KEY).rfold(false, |rest, column| (one[column] < other[column]) | (one[column] == other[column]) & rest)
    }

    #[inline(always)]
    fn slot(&self, row: &[Cell; WIDTH]) -> usize {
        let mut slot = (hash(row[..KEY].iter().copied()) >> (u64::BITS - self.slots.len().trailing_zeros())) as usize;
        while self.slots[slot] != 0 && !Self::agree(&self.many[self.slots[slot] as usize - 1], row) {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        slot
    }

    /// Makes slots for as many rows as there is room for.
    #[inline(never)]
    fn file_all(&mut self) {
        self.slots = vec![0; (2 * self.many.capacity()).next_power_of_two()];
        for place in 0..self.many.len() {
            let slot = self.slot(&self.many[place]);
            self.slots[slot] = place as u32 + 1;
        }
    }

    /// A row that has not been handed out yet.
    #[inline]
    pub fn pending(&mut self) -> Option<[Cell; WIDTH]> {
        self.rows().get(self.handed).copied().inspect(|_| self.handed += 1)
    }
}

/// The rows of a lattice, whose last cell follows its `KEY` cells.
#[derive(Default)]
pub struct Joining<const WIDTH: usize, const KEY: usize> {
    pub gathering: Gathering<WIDTH, KEY>,
    /// The places of rows that were handed out, and have changed since.
    changed: VecDeque<usize>,
    is_changed: Vec<bool>,
}

impl<const WIDTH: usize, const KEY: usize> Joining<WIDTH, KEY> {
    #[inline(never)]
    pub fn join(&mut self, row: &[Cell; WIDTH], lattice: Lattice) {
        let Some(place) = self.gathering.insert(row) else { return };
        let (handed, cell) = (self.gathering.handed, &mut self.gathering.rows_mut()[place][KEY]);
        let joined = lattice.join(*cell, row[KEY]);
        if std::mem::replace(cell, joined) != joined && place < handed {
            self.is_changed.resize(handed, false);
            self.changed.extend((!std::mem::replace(&mut self.is_changed[place], true)).then_some(place));
        }
    }

    /// A row that is new, or has changed since it was handed out.
    #[inline]
    pub fn pending(&mut self) -> Option<[Cell; WIDTH]> {
        self.gathering.pending().or_else(|| {
            let place = self.changed.pop_front()?;
            self.is_changed[place] = false;
            Some(self.gathering.rows()[place])
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn the_first_of_each_row_is_kept() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let ascending = (0..length / 2).map(|cell| [cell / 3, cell]);
            let rows: Vec<_> = ascending.chain((0..length).map(|_| [random.i64(0..9), random.i64(0..30)])).collect();
            let mut gathering = Gathering::<2>::default();
            rows.iter().for_each(|row| _ = gathering.insert(row));
            assert_eq!(gathering.rows(), Vec::from_iter(indexmap::IndexSet::<_>::from_iter(rows)));
        }
    }

    #[test]
    fn a_row_may_have_no_cells() {
        let mut gathering = Gathering::<0>::default();
        assert_eq!([gathering.insert(&[]), gathering.insert(&[])], [None, Some(0)]);
    }

    #[test]
    fn the_last_value_of_each_key_is_handed_out() {
        let (mut random, mut gathering) = (fastrand::Rng::with_seed(2), Joining::<2, 1>::default());
        let (mut least, mut handed) = (BTreeMap::new(), BTreeMap::new());
        for _ in 0..2000 {
            let [key, value] = [random.i64(0..50), random.i64(0..1000)];
            gathering.join(&[key, value], Lattice::Min);
            least.entry(key).and_modify(|old: &mut Cell| *old = value.min(*old)).or_insert(value);
            handed.extend(random.bool().then(|| gathering.pending()).flatten().map(|[key, value]| (key, value)));
        }
        handed.extend(std::iter::from_fn(|| gathering.pending()).map(|[key, value]| (key, value)));
        assert_eq!(handed, least);
    }
}
