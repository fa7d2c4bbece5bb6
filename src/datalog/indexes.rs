//! The indexes that the ascent programs keep their rows in.
//!
//! Most relations of most functions have a handful of rows. ascent's own indexes allocate for every key and read the
//! clock at every merge, which then costs more than the joins. These keep all their entries in one vector.

use std::hash::{BuildHasher, Hash};

use ascent::internal::{RelFullIndexRead, RelFullIndexWrite, RelIndexMerge, RelIndexRead, RelIndexReadAll};
use ascent::internal::{RelIndexWrite, ToRelIndex};
use rustc_hash::FxBuildHasher;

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

pub struct Index<K, V> {
    /// Each with the entry before it in its chain.
    entries: Vec<(K, V, u32)>,
    last: Vec<u32>,
}

impl<K, V> Default for Index<K, V> {
    fn default() -> Self {
        Index { entries: Vec::new(), last: Vec::new() }
    }
}

impl<K: Hash + Eq + Copy, V> Index<K, V> {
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
        other.entries.drain(..).for_each(|(key, value, _)| self.push(key, value));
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

impl<'a, K: Eq, V> Iterator for Matches<'a, K, V> {
    type Item = &'a V;

    #[inline]
    fn next(&mut self) -> Option<&'a V> {
        loop {
            let (key, value, earlier) = self.entries.get(self.at as usize)?;
            self.at = *earlier;
            if *key == self.key {
                return Some(value);
            }
        }
    }
}

impl<K, V, Common> ToRelIndex<Common> for Index<K, V> {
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

impl<'a, K: Hash + Eq + Copy + 'a, V: 'a> RelIndexRead<'a> for Index<K, V> {
    type Key = K;
    type Value = &'a V;
    type IteratorType = Matches<'a, K, V>;

    #[inline]
    fn index_get(&'a self, key: &K) -> Option<Self::IteratorType> {
        Some(self.matches(key))
    }

    fn len_estimate(&self) -> usize {
        self.entries.len()
    }

    fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

type Group<'a, K, V> = (&'a K, std::iter::Once<&'a V>);

impl<'a, K: 'a, V: 'a> RelIndexReadAll<'a> for Index<K, V> {
    type Key = &'a K;
    type Value = &'a V;
    type ValueIteratorType = std::iter::Once<&'a V>;
    type AllIteratorType = std::iter::Map<std::slice::Iter<'a, (K, V, u32)>, fn(&'a (K, V, u32)) -> Group<'a, K, V>>;

    fn iter_all(&'a self) -> Self::AllIteratorType {
        self.entries.iter().map(|(key, value, _)| (key, std::iter::once(value)))
    }
}

impl<K: Hash + Eq + Copy, V> RelIndexWrite for Index<K, V> {
    type Key = K;
    type Value = V;

    fn index_insert(&mut self, key: K, value: V) {
        self.push(key, value);
    }
}

impl<K: Hash + Eq + Copy, V> RelIndexMerge for Index<K, V> {
    #[inline]
    fn move_index_contents(from: &mut Self, to: &mut Self) {
        if !from.entries.is_empty() {
            to.take_in(from);
        }
    }
}

impl<K: Hash + Eq + Copy, V> RelFullIndexRead<'_> for Index<K, V> {
    type Key = K;

    #[inline]
    fn contains_key(&self, key: &K) -> bool {
        self.matches(key).next().is_some()
    }
}

impl<K: Hash + Eq + Copy, V> RelFullIndexWrite for Index<K, V> {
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
