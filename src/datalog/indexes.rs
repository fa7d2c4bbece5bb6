//! The indexes that the ascent programs keep their rows in.
//!
//! Most relations of most functions have a handful of rows. ascent's own indexes allocate for every key and read the
//! clock at every merge, which then costs more than the joins. These keep all their entries in one vector.

use std::hash::{BuildHasher, Hash};

use ascent::internal::{RelFullIndexRead, RelFullIndexWrite, RelIndexMerge, RelIndexRead, RelIndexReadAll};
use ascent::internal::{RelIndexWrite, ToRelIndex};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

/// Up to this many entries share one chain, and nothing is hashed.
const FEW_ENTRIES: usize = 8;
const NO_ENTRY: u32 = u32::MAX;

/// Adds a row. A list that gets none, as most do, allocates nothing, and a short one is seldom moved.
#[inline(always)]
fn append<T>(rows: &mut Vec<T>, row: T) {
    if rows.len() == rows.capacity() {
        make_room(rows);
    }
    rows.push(row);
}

#[cold]
#[inline(never)]
fn make_room<T>(rows: &mut Vec<T>) {
    match rows.len() {
        0 => *rows = Vec::with_capacity(2 * FEW_ENTRIES),
        length => rows.reserve((3 * length).min(length.max(4096))),
    }
}

/// Keeps repeats out of an index.
pub trait Guard<V>: Default {
    fn admit(&mut self, _: &V) -> bool {
        true
    }

    fn release(&mut self, _: &V) {}
}

/// ascent enters each row of a plain relation once.
impl<V> Guard<V> for () {}

/// ascent enters the number of a lattice's row whenever the row changes. This says which numbers are in.
#[derive(Default)]
pub struct RowNumbers(SmallVec<[u64; 2]>);

impl Guard<usize> for RowNumbers {
    #[inline]
    fn admit(&mut self, &row: &usize) -> bool {
        if row / 64 >= self.0.len() {
            self.0.resize(row / 64 + 1, 0);
        }
        let (word, bit) = (&mut self.0[row / 64], 1 << (row % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }

    #[inline]
    fn release(&mut self, &row: &usize) {
        self.0[row / 64] &= !(1 << (row % 64));
    }
}

pub struct Index<K, V, G = ()> {
    /// Each with the entry before it in its chain.
    entries: Vec<(K, V, u32)>,
    last: Vec<u32>,
    guard: G,
}

impl<K, V, G: Default> Default for Index<K, V, G> {
    fn default() -> Self {
        Index { entries: Vec::new(), last: Vec::new(), guard: G::default() }
    }
}

impl<K: Hash + Eq + Copy, V, G: Guard<V>> Index<K, V, G> {
    #[inline]
    fn bucket(&self, key: &K) -> usize {
        FxBuildHasher.hash_one(key) as usize & (self.last.len() - 1)
    }

    #[inline]
    fn matches(&self, key: &K) -> Matches<'_, K, V> {
        let at = if self.last.is_empty() {
            (self.entries.len() as u32).wrapping_sub(1)
        } else {
            self.last[self.bucket(key)]
        };
        Matches { entries: &self.entries, key: *key, at }
    }

    fn push(&mut self, key: K, value: V) {
        if !self.guard.admit(&value) {
            return;
        }
        let index = self.entries.len();
        append(&mut self.entries, (key, value, (index as u32).wrapping_sub(1)));
        if index >= self.last.len().max(FEW_ENTRIES) {
            self.last = vec![NO_ENTRY; (4 * index).next_power_of_two().max(64)];
            (0..index).for_each(|earlier| self.link(earlier));
        }
        if !self.last.is_empty() {
            self.link(index);
        }
    }

    #[inline(never)]
    fn take_in(&mut self, other: &mut Self) {
        if other.entries.len() > self.entries.len() {
            std::mem::swap(other, self);
        }
        other.last.clear();
        for (key, value, _) in other.entries.drain(..) {
            other.guard.release(&value);
            self.push(key, value);
        }
    }

    #[inline]
    fn link(&mut self, index: usize) {
        let bucket = self.bucket(&self.entries[index].0);
        self.entries[index].2 = std::mem::replace(&mut self.last[bucket], index as u32);
    }
}

pub struct Matches<'a, K, V> {
    entries: &'a [(K, V, u32)],
    key: K,
    at: u32,
}

impl<K: Copy, V> Clone for Matches<'_, K, V> {
    fn clone(&self) -> Self {
        Matches { ..*self }
    }
}

impl<'a, K: Eq, V> Matches<'a, K, V> {
    /// Goes on to the first entry that has the key.
    #[inline]
    fn seek(&mut self) -> Option<&'a (K, V, u32)> {
        loop {
            let entry = self.entries.get(self.at as usize)?;
            if entry.0 == self.key {
                return Some(entry);
            }
            self.at = entry.2;
        }
    }
}

impl<'a, K: Eq, V> Iterator for Matches<'a, K, V> {
    type Item = &'a V;

    #[inline]
    fn next(&mut self) -> Option<&'a V> {
        let (_, value, earlier) = self.seek()?;
        self.at = *earlier;
        Some(value)
    }
}

impl<K, V, Common, G: Guard<V>> ToRelIndex<Common> for Index<K, V, G> {
    type RelIndex<'a>
        = &'a Self
    where
        Self: 'a,
        Common: 'a;
    type RelIndexWrite<'a>
        = &'a mut Self
    where
        Self: 'a,
        Common: 'a;

    fn to_rel_index<'a>(&'a self, _: &'a Common) -> &'a Self {
        self
    }

    fn to_rel_index_write<'a>(&'a mut self, _: &'a mut Common) -> &'a mut Self {
        self
    }
}

impl<'a, K: Hash + Eq + Copy + 'a, V: 'a, G: Guard<V>> RelIndexRead<'a> for Index<K, V, G> {
    type Key = K;
    type Value = &'a V;
    type IteratorType = Matches<'a, K, V>;

    #[inline]
    fn index_get(&'a self, key: &K) -> Option<Self::IteratorType> {
        let mut matches = self.matches(key);
        matches.seek().map(|_| matches)
    }

    fn len_estimate(&self) -> usize {
        self.entries.len()
    }

    fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

type Group<'a, K, V> = (&'a K, std::iter::Once<&'a V>);

impl<'a, K: 'a, V: 'a, G: Guard<V>> RelIndexReadAll<'a> for Index<K, V, G> {
    type Key = &'a K;
    type Value = &'a V;
    type ValueIteratorType = std::iter::Once<&'a V>;
    type AllIteratorType = std::iter::Map<std::slice::Iter<'a, (K, V, u32)>, fn(&'a (K, V, u32)) -> Group<'a, K, V>>;

    fn iter_all(&'a self) -> Self::AllIteratorType {
        self.entries.iter().map(|(key, value, _)| (key, std::iter::once(value)))
    }
}

impl<K: Hash + Eq + Copy, V, G: Guard<V>> RelIndexWrite for Index<K, V, G> {
    type Key = K;
    type Value = V;

    fn index_insert(&mut self, key: K, value: V) {
        self.push(key, value);
    }
}

impl<K: Hash + Eq + Copy, V, G: Guard<V>> RelIndexMerge for Index<K, V, G> {
    #[inline]
    fn move_index_contents(from: &mut Self, to: &mut Self) {
        if !from.entries.is_empty() {
            to.take_in(from);
        }
    }
}

impl<K: Hash + Eq + Copy, V, G: Guard<V>> RelFullIndexRead<'_> for Index<K, V, G> {
    type Key = K;

    #[inline]
    fn contains_key(&self, key: &K) -> bool {
        self.matches(key).next().is_some()
    }
}

impl<K: Hash + Eq + Copy, V, G: Guard<V>> RelFullIndexWrite for Index<K, V, G> {
    type Key = K;
    type Value = V;

    #[inline(never)]
    fn insert_if_not_present(&mut self, key: &K, value: V) -> bool {
        let absent = !self.contains_key(key);
        if absent {
            self.push(*key, value);
        }
        absent
    }
}

/// A lattice can have no provider, but ascent's code finds its indexes by this path, which an import can lead here.
pub mod lattices {
    pub mod internal {
        pub use ascent::internal::*;

        pub type LatticeIndexType<K, V> = super::super::Index<K, V, super::super::RowNumbers>;
        pub type RelFullIndexType<K, V> = LatticeIndexType<K, V>;
    }
}

// ascent finds a provider's types through macros of these names.
macro_rules! rel_ind {
    ($name:ident, $row:ty, $indexes:expr, ser, (), $columns:expr, $key:ty, $value:ty) => {
        $crate::datalog::indexes::Index<$key, $value>
    };
}
macro_rules! rel_full_ind {
    ($name:ident, $row:ty, $indexes:expr, ser, (), $key:ty, $value:ty) => {
        $crate::datalog::indexes::Index<$key, $value>
    };
}
pub(crate) use ascent::rel::{rel, rel_codegen, rel_ind_common};
pub(crate) use {rel_full_ind, rel_ind};

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_lattice_has_each_row_once_however_often_it_changes() {
        let mut random = fastrand::Rng::with_seed(1);
        let [mut new, mut total]: [Index<usize, usize, RowNumbers>; 2] = Default::default();
        let mut entered = BTreeSet::new();
        for _ in 0..50 {
            let changed: Vec<_> = (0..random.usize(..40)).map(|_| random.usize(..300)).collect();
            changed.iter().for_each(|&row| new.index_insert(row / 3, row));
            assert_eq!(new.len_estimate(), BTreeSet::from_iter(&changed).len());
            RelIndexMerge::move_index_contents(&mut new, &mut total);
            entered.extend(changed);
            for key in 0..100 {
                let mut found: Option<Vec<_>> = total.index_get(&key).map(Iterator::collect);
                found.iter_mut().for_each(|rows| rows.sort());
                assert_eq!(
                    found,
                    Some(Vec::from_iter(entered.range(3 * key..3 * key + 3))).filter(|it| !it.is_empty())
                );
            }
        }
    }
}
