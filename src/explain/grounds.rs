//! Finds how many calls lie between a refuted claim and a body that refutes it unaided.
//!
//! A refusal is explained by nearer refutations only. So its reasons never go round a cycle of calls, and they do not
//! depend on the order in which the claims were settled.

use std::cell::RefCell;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::Setting;
use crate::facts::{Claim, Summary, Upheld};
use crate::pipeline::{Round, answer};

/// The values of a function, kept for every thread. None waits for another, so one may be worked out twice.
pub struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn new() -> Self {
        Memo(Mutex::default())
    }

    pub fn get(&self, key: K, find: impl FnOnce() -> V) -> V {
        let values = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = values().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = find();
            values().entry(key).or_insert(value).clone()
        })
    }

    pub fn into_map(self) -> FxHashMap<K, V> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Setting<'_> {
    /// There is no answer if the rules fail on some body.
    pub(super) fn holds(&self, claim: Claim) -> Option<bool> {
        self.graph.settle(&self.runner(self.rules), claim).ok().map(|summary| summary.is_some())
    }

    /// How many calls down a refuted claim has its nearest reason, if that is at most `most`.
    pub(super) fn distance(&self, claim: Claim, most: usize) -> Option<usize> {
        (0..=most).find(|&distance| self.rows_within(claim, distance).is_none())
    }

    /// The rows that a refuted claim still has, if only what lies so many calls down counts.
    fn rows_within(&self, claim: Claim, distance: usize) -> Option<Summary> {
        self.summaries_within.get((claim, distance), || {
            if distance > 0 {
                self.rows_within(claim, distance - 1)?;
            }
            self.examine(claim, Some(distance), |round, _| answer(round, claim, 0))?.ok()?
        })
    }

    /// Looks at the body of `claim`. With a `distance`, the claims whose reasons are no nearer are taken to hold.
    pub(super) fn examine<T>(
        &self,
        claim: Claim,
        distance: Option<usize>,
        look: impl FnOnce(&Round, &RefCell<Vec<Claim>>) -> T,
    ) -> Option<T> {
        let (runner, bodies) = (&self.runner(self.rules), &self.graph.bodies);
        let view = View { setting: self, distance, seen: RefCell::default(), summaries: boxcar::Vec::new() };
        bodies.with_tables(runner, |tables| bodies.examine(runner, claim, &view, tables, look)).ok()?
    }
}

struct View<'a> {
    setting: &'a Setting<'a>,
    distance: Option<usize>,
    seen: RefCell<FxHashMap<Claim, usize>>,
    summaries: boxcar::Vec<Option<Summary>>,
}

impl View<'_> {
    fn summary(&self, claim: Claim) -> Option<Summary> {
        let View { setting, distance, .. } = *self;
        // Most claims are refuted by their own bodies, whose callees then need not be settled.
        if distance == Some(0) {
            return Some(Summary::default());
        }
        // Round a cycle, the rows that a callee had before it was refuted may be what refutes its caller.
        setting
            .graph
            .settle(&setting.runner(setting.rules), claim)
            .ok()?
            .or_else(|| setting.rows_within(claim, distance? - 1))
    }
}

impl Upheld for View<'_> {
    fn rows(&self, claim: Claim) -> Option<&Summary> {
        let index = *self.seen.borrow_mut().entry(claim).or_insert_with(|| self.summaries.push(self.summary(claim)));
        self.summaries[index].as_ref()
    }
}
