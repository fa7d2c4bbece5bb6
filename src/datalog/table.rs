//! The rows of one relation, with indexes that are built when a lookup first needs them.

use std::sync::OnceLock;

use super::{Aggregator, Cell, Mask};

/// Scanning this many rows is quicker than building an index.
const FEW_ROWS: usize = 8;
/// A table of up to this many rows needs no index for a key that has its first column.
const TAGGED_ROWS: usize = 32;
/// The room of a table that is used again. It holds the few rows that most relations have.
const SPARE_CELLS: usize = 8 * TAGGED_ROWS;
const NO_ROW: u32 = u32::MAX;

#[derive(Default)]
pub struct Table {
    arity: usize,
    len: usize,
    cells: Vec<Cell>,
    tags: Tags,
    hashed: Cache<Mask, Chains>,
    /// For a set of key columns and one more: those cells of every row, sorted.
    sorted: Cache<(Mask, usize), Vec<Cell>>,
}

/// Finds the first few rows by the low byte of their first cell. Ids are dense, so that tells most apart.
///
/// For each half of that byte, and each value of it, there is a bit for every row that has the value.
#[derive(Default)]
struct Tags([[u32; 16]; 2]);

impl Tags {
    #[inline(always)]
    fn add(&mut self, row: usize, first: Cell) {
        self.0[0][first as usize & 15] |= 1 << row;
        self.0[1][first as usize >> 4 & 15] |= 1 << row;
    }

    #[inline(always)]
    fn rows(&self, first: Cell) -> u32 {
        self.0[0][first as usize & 15] & self.0[1][first as usize >> 4 & 15]
    }
}

/// A list that grows through a shared reference. A table has one or two indexes, so it is short.
struct Cache<K, V>(OnceLock<Box<Link<K, V>>>);

type Link<K, V> = (K, V, Cache<K, V>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache(OnceLock::new())
    }
}

impl<K: PartialEq + Copy, V> Cache<K, V> {
    /// The first entry is the one that is nearly always wanted, and its lookup saves no registers.
    #[inline(always)]
    fn first(&self, key: K) -> Option<&V> {
        self.0.get().filter(|link| link.0 == key).map(|link| &link.1)
    }

    #[inline]
    fn get(&self, key: K, build: impl Fn() -> V) -> &V {
        let mut cache = self;
        loop {
            let (found, value, rest) = &**cache.0.get_or_init(|| Box::new((key, build(), Cache::default())));
            if *found == key {
                return value;
            }
            cache = rest;
        }
    }
}

/// A hash index: the first row of each bucket, and the row after each row.
struct Chains {
    /// Both lists, in one allocation.
    links: Vec<u32>,
    buckets: usize,
    shift: u32,
}

#[inline(always)]
pub fn hash(key: impl IntoIterator<Item = Cell>) -> u64 {
    key.into_iter().fold(0, |hash: u64, cell| (hash.rotate_left(23) ^ cell as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

#[inline]
fn project(row: &[Cell], mut columns: Mask) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let cell = row.get(columns.trailing_zeros() as usize).copied();
        columns &= columns.wrapping_sub(1);
        cell
    })
}

impl Chains {
    fn new(cells: &[Cell], arity: usize, len: usize, columns: Mask) -> Chains {
        let buckets = (2 * len + len / 2).next_power_of_two();
        let shift = u64::BITS - buckets.trailing_zeros();
        let mut chains = Chains { links: vec![NO_ROW; buckets + len], buckets, shift };
        let (rows, column) = (cells.chunks_exact(arity).enumerate().rev(), columns.trailing_zeros() as usize);
        if columns.is_power_of_two() {
            rows.for_each(|(index, row)| chains.link(index, hash([row[column]])));
        } else {
            rows.for_each(|(index, row)| chains.link(index, hash(project(row, columns))));
        }
        chains
    }

    #[inline(always)]
    fn bucket(&self, hash: u64) -> Bucket<'_> {
        Bucket { few: 0, next: &self.links[self.buckets..], at: self.links[(hash >> self.shift) as usize] }
    }

    #[inline]
    fn link(&mut self, index: usize, hash: u64) {
        self.links[self.buckets + index] =
            std::mem::replace(&mut self.links[(hash >> self.shift) as usize], index as u32);
    }
}

/// The numbers of the rows that may have a key. The caller compares them.
pub struct Bucket<'a> {
    /// A bit for each, if the table is small.
    few: u32,
    next: &'a [u32],
    at: u32,
}

impl Iterator for Bucket<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.few != 0 {
            let index = self.few.trailing_zeros() as usize;
            self.few &= self.few - 1;
            return Some(index);
        }
        let index = self.at as usize;
        self.at = *self.next.get(index)?;
        Some(index)
    }
}

impl Table {
    pub fn new(arity: usize) -> Table {
        Table { arity, ..Table::default() }
    }

    /// Empties it, and says whether its room is little enough to keep.
    #[inline]
    pub fn clear(&mut self) -> bool {
        (self.len, self.tags) = Default::default();
        if self.hashed.0.get().is_some() || self.sorted.0.get().is_some() {
            (self.hashed, self.sorted) = Default::default();
        }
        self.cells.clear();
        self.cells.capacity() <= SPARE_CELLS
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[Cell] {
        &self.cells[index * self.arity..][..self.arity]
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        (0..self.len).map(|index| self.row(index))
    }

    pub fn push(&mut self, row: &[Cell]) {
        self.cells.extend_from_slice(row);
        if let Some(&first) = row.first().filter(|_| self.len < TAGGED_ROWS) {
            self.tags.add(self.len, first);
        }
        self.len += 1;
        let mut cache = &mut self.hashed;
        while let Some(entry) = cache.0.get_mut() {
            let (columns, chains, rest) = &mut **entry;
            if self.len > chains.buckets {
                *chains = Chains::new(&self.cells, self.arity, self.len, *columns);
            } else {
                chains.links.push(NO_ROW);
                chains.link(self.len - 1, hash(project(row, *columns)));
            }
            cache = rest;
        }
    }

    /// `key` has the wanted cells of `columns`, in order.
    #[inline(always)]
    fn bucket(&self, columns: Mask, key: impl IntoIterator<Item = Cell>) -> Bucket<'_> {
        let is_tagged = columns & 1 == 1;
        if self.len > if is_tagged { TAGGED_ROWS } else { FEW_ROWS } {
            return self.chain(columns, hash(key));
        }
        let first = key.into_iter().next().filter(|_| is_tagged);
        let few = first.map_or_else(|| ((1u64 << self.len) - 1) as u32, |first| self.tags.rows(first));
        Bucket { few, next: &[], at: 0 }
    }

    #[inline(never)]
    fn chain(&self, columns: Mask, hash: u64) -> Bucket<'_> {
        self.hashed.first(columns).map_or_else(|| self.other_chain(columns, hash), |chains| chains.bucket(hash))
    }

    #[inline(never)]
    fn other_chain(&self, columns: Mask, hash: u64) -> Bucket<'_> {
        self.hashed.get(columns, || Chains::new(&self.cells, self.arity, self.len, columns)).bucket(hash)
    }

    /// The rows that agree with `pattern` in `columns`.
    pub fn matching(&self, columns: Mask, pattern: &[Cell]) -> impl Iterator<Item = usize> {
        self.bucket(columns, project(pattern, columns))
            .filter(move |&index| project(self.row(index), columns).eq(project(pattern, columns)))
    }

    /// The cells of `columns` and then `column`, for each distinct row of those, in order.
    #[inline(never)]
    fn sorted(&self, columns: Mask, column: usize) -> &[Cell] {
        let width = columns.count_ones() as usize + 1;
        let sort = || {
            let mut cells = Vec::with_capacity(self.len * width);
            for row in self.rows() {
                cells.extend(project(row, columns));
                cells.push(row[column]);
            }
            if cells.chunks_exact(width).is_sorted_by(|one, other| one < other) {
                return cells;
            }
            let mut rows: Vec<_> = cells.chunks_exact(width).collect();
            rows.sort();
            rows.dedup();
            rows.concat()
        };
        if self.is_empty() { &[] } else { self.sorted.get((columns, column), sort) }
    }

    /// The distinct cells of `column` among the rows that have `key` in `columns`, which a search picks by `limits`.
    ///
    /// Compiled code passes the key as an array, and gets a search for that length.
    #[inline]
    pub fn search<Key: AsRef<[Cell]>>(
        &self,
        key: (Mask, Key),
        column: usize,
        search: Aggregator,
        limits: &[Cell],
    ) -> impl Iterator<Item = Cell> + use<'_, Key> {
        let width = key.1.as_ref().len() + 1;
        let (nearest, rows) = match search {
            Aggregator::Within => (None, self.sorted_rows(key, column, search, limits)),
            _ => (self.nearest(key, column, search, limits[0]), &[][..]),
        };
        nearest.into_iter().chain(rows.chunks_exact(width).map(move |row| row[width - 1]))
    }

    /// A floor or a ceiling.
    #[inline(never)]
    fn nearest(
        &self,
        (columns, key): (Mask, impl AsRef<[Cell]>),
        column: usize,
        search: Aggregator,
        limit: Cell,
    ) -> Option<Cell> {
        if self.len > TAGGED_ROWS || columns & 1 == 0 {
            return self.sorted_rows((columns, key), column, search, &[limit]).last().copied();
        }
        // The complement turns the order round, and so a ceiling into a floor.
        let (key, turn) = (key.as_ref(), if search == Aggregator::Floor { 0 } else { !0 });
        let (mut best, mut is_found) = (Cell::MIN, false);
        for row in self.bucket(columns, key.iter().copied()).map(|index| self.row(index)) {
            let (cell, has_key) = (row[column] ^ turn, key.iter().zip(project(row, columns)).all(|it| *it.0 == it.1));
            let fits = has_key & (cell <= limit ^ turn);
            (best, is_found) = (best.max(if fits { cell } else { Cell::MIN }), is_found | fits);
        }
        is_found.then_some(best ^ turn)
    }

    /// The rows of [`Self::sorted`] that a search picks.
    #[inline(never)]
    fn sorted_rows(
        &self,
        (columns, key): (Mask, impl AsRef<[Cell]>),
        column: usize,
        search: Aggregator,
        limits: &[Cell],
    ) -> &[Cell] {
        let key = key.as_ref();
        let width = key.len() + 1;
        let sorted = self.sorted(columns, column);
        let count = sorted.len() / width;
        let row = |index: usize| &sorted[index * width..][..width];
        // The first row with a later key, or with this key and a cell that is not `below` the limit.
        let first_from = |limit: Cell, below: fn(&Cell, &Cell) -> bool| {
            let (mut low, mut high) = (0, count);
            while low < high {
                let (middle, row) = ((low + high) / 2, row((low + high) / 2));
                let cells = key.iter().zip(row).rev();
                let is_before =
                    cells.fold(below(&row[key.len()], &limit), |rest, (key, cell)| (cell < key) | (cell == key) & rest);
                (low, high) = if is_before { (middle + 1, high) } else { (low, middle) };
            }
            low
        };
        let has_key = |index: usize| index < count && key.iter().zip(row(index)).all(|(key, cell)| key == cell);
        let only = |index: usize| if has_key(index) { index..index + 1 } else { 0..0 };
        let found = match search {
            Aggregator::Floor => only(first_from(limits[0], Cell::le).wrapping_sub(1)),
            Aggregator::Ceiling => only(first_from(limits[0], Cell::lt)),
            _ => first_from(limits[0], Cell::lt)..first_from(limits[1], Cell::lt),
        };
        sorted.get(found.start * width..found.end * width).unwrap_or_default()
    }
}

/// What the compiled code uses, since it knows each relation's arity.
#[cfg(feature = "compiled")]
impl Table {
    pub fn from_rows<const ARITY: usize>(rows: Vec<[Cell; ARITY]>) -> Table {
        let (len, mut table) = (rows.len(), Table { cells: rows.into_flattened(), ..Table::default() });
        table.take_shape(ARITY, len);
        table
    }

    /// Fills a table that has been cleared, with a few rows.
    #[inline]
    pub fn refill(&mut self, arity: usize, len: usize, cells: &[Cell]) {
        self.cells.reserve(SPARE_CELLS / 4);
        self.cells.extend_from_slice(cells);
        self.take_shape(arity, len);
    }

    #[inline(always)]
    fn take_shape(&mut self, arity: usize, len: usize) {
        (self.arity, self.len) = (arity, len);
        if arity > 0 && len <= TAGGED_ROWS {
            (0..len).for_each(|index| self.tags.add(index, self.cells[index * arity]));
        }
    }

    #[inline(always)]
    pub fn all<const ARITY: usize>(&self) -> &[[Cell; ARITY]] {
        self.cells.as_chunks().0
    }

    #[inline(always)]
    pub fn near<const ARITY: usize, const KEY: usize>(
        &self,
        columns: Mask,
        key: [Cell; KEY],
    ) -> impl Iterator<Item = &[Cell; ARITY]> {
        self.bucket(columns, key).map(|index| &self.all()[index])
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn lookups_find_what_a_scan_does_at_every_size() {
        let mut random = fastrand::Rng::with_seed(1);
        // Some of these share a tag.
        let mut cell = || random.choice([Cell::MIN, -256, -1, 0, 1, 2, 256, 257, Cell::MAX]).unwrap();
        for (len, columns) in (0..80).flat_map(|len| (0..4).map(move |columns| (len, columns))) {
            let mut table = Table::new(3);
            (0..len).for_each(|_| table.push(&[cell(), cell(), cell()]));
            for _ in 0..20 {
                let (pattern, limits) = ([cell(), cell(), 0], [cell(), cell()]);
                let key: Vec<_> = project(&pattern, columns).collect();
                let scanned = || (0..len).filter(|&at| project(table.row(at), columns).eq(key.iter().copied()));
                assert_eq!(BTreeSet::from_iter(table.matching(columns, &pattern)), scanned().collect());
                let cells: BTreeSet<_> = scanned().map(|at| table.row(at)[2]).collect();
                let search = |search| Vec::from_iter(table.search((columns, &key), 2, search, &limits));
                assert_eq!(search(Aggregator::Floor), Vec::from_iter(cells.range(..=limits[0]).last().copied()));
                assert_eq!(search(Aggregator::Ceiling), Vec::from_iter(cells.range(limits[0]..).next().copied()));
                let within = cells.iter().copied().filter(|cell| (limits[0]..limits[1]).contains(cell));
                assert_eq!(search(Aggregator::Within), Vec::from_iter(within));
            }
        }
    }

    #[test]
    fn a_floor_may_be_the_greatest_cell() {
        let mut table = Table::new(1);
        [1, Cell::MAX].into_iter().for_each(|cell| table.push(&[cell]));
        let floor = |limit| table.search((0, []), 0, Aggregator::Floor, &[limit]).next();
        assert_eq!([0, Cell::MAX - 1, Cell::MAX].map(floor), [None, Some(1), Some(Cell::MAX)]);
    }
}
