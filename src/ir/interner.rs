//! A table that gives equal items one index, and that threads can share.

use std::borrow::Borrow;
use std::collections::BTreeSet;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError, RwLock};

use rustc_hash::FxHashMap;

/// Items of type `T`, found by keys of type `K`. Reading an item by its index takes no lock.
pub struct Interner<K, T = K> {
    items: boxcar::Vec<T>,
    indices: RwLock<FxHashMap<K, u32>>,
}

impl<K, T> Default for Interner<K, T> {
    fn default() -> Self {
        Self { items: boxcar::Vec::new(), indices: RwLock::default() }
    }
}

impl<K: Hash + Eq, T> Interner<K, T> {
    pub fn get(&self, index: u32) -> &T {
        &self.items[index as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.items.iter().map(|(_, item)| item)
    }

    pub fn find<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Option<u32>
    where
        K: Borrow<Q>,
    {
        self.indices.read().unwrap_or_else(PoisonError::into_inner).get(key).copied()
    }

    /// The index of the item under `key`, which `make` supplies the first time.
    pub fn intern<Q: Hash + Eq + ToOwned<Owned = K> + ?Sized>(&self, key: &Q, make: impl FnOnce() -> T) -> u32
    where
        K: Borrow<Q>,
    {
        self.find(key).unwrap_or_else(|| {
            let mut indices = self.indices.write().unwrap_or_else(PoisonError::into_inner);
            *indices.entry(key.to_owned()).or_insert_with(|| self.push(make()))
        })
    }

    /// Adds an item that no key finds.
    pub fn push(&self, item: T) -> u32 {
        self.items.push(item) as u32
    }
}

/// A copy of `text` that lasts as long as the process. Each text is copied once.
pub fn interned(text: &str) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut texts = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    texts.get(text).copied().unwrap_or_else(|| {
        let copy = &*String::from(text).leak();
        texts.insert(copy);
        copy
    })
}
