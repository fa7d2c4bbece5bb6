//! Settles claims about callees: runs `rules/calls/claims.dl` on one body after another until no answer changes.
//!
//! An answer only ever gains rows or is refuted, so the order of the work does not show in the result. The order is
//! there for speed: callees go first, and a refuted claim leaves the rest of its callees unvisited.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{Error, Pass, Round, Runner};
use crate::datalog::{Database, Tables};
use crate::facts::{Callees, Claim, Facts, Summary, Upheld};
use crate::ir::Function;
use crate::rewrite::rows::{BodyArgument, BodyEffect, BodyGlobal, BodyPromise, BodyReturns, ClaimHolds};
use crate::rewrite::{Malformed, Plans};

/// The built-in rules give a few rows for each parameter, and a bounded number besides.
const MOST_CHANGES: usize = 1000;

/// The bodies that claims are tested on: each as the passes leave it before any callee is asked.
pub struct Bodies<'a> {
    functions: &'a [Function],
    /// For functions that the passes have not run on, the copies that they have.
    copies: Vec<OnceLock<Box<Function>>>,
    idle_tables: Mutex<Vec<Tables>>,
}

impl<'a> Bodies<'a> {
    pub(super) fn optimized(functions: &'a [Function]) -> Self {
        Bodies { functions, copies: Vec::new(), idle_tables: Mutex::default() }
    }

    pub fn of_input(functions: &'a [Function]) -> Self {
        Bodies { copies: functions.iter().map(|_| OnceLock::new()).collect(), ..Bodies::optimized(functions) }
    }

    pub fn free(self) {
        self.copies.into_par_iter().for_each(drop);
    }

    /// Lends tables that have been used before, since those are quicker than new ones.
    pub fn with_tables<T>(&self, runner: &Runner, work: impl FnOnce(&mut Tables) -> T) -> T {
        let idle = || self.idle_tables.lock().unwrap_or_else(PoisonError::into_inner);
        let used = idle().pop();
        let mut tables = used.unwrap_or_else(|| runner.tables());
        let outcome = work(&mut tables);
        idle().push(tables);
        outcome
    }

    fn get(&self, runner: &Runner, claim: Claim) -> Result<Option<&Function>, Error> {
        let Some(index) = runner.context.global(claim.callee).body else { return Ok(None) };
        let Some(copy) = self.copies.get(index) else { return Ok(self.functions.get(index)) };
        if copy.get().is_none() {
            let mut function = self.functions[index].clone();
            let passes = &runner.options.passes;
            self.with_tables(runner, |tables| runner.run_passes(passes, None, &mut function, tables, &mut |_| {}))?;
            copy.get_or_init(|| Box::new(function));
        }
        Ok(copy.get().map(|function| &**function))
    }

    /// Shows `look` the rules' view of the body that `claim` is about, and a log of the claims that they read.
    pub fn examine<T>(
        &self,
        runner: &Runner,
        claim: Claim,
        upheld: &dyn Upheld,
        tables: &mut Tables,
        look: impl FnOnce(&Round, &RefCell<Vec<Claim>>) -> T,
    ) -> Result<Option<T>, Error> {
        let Some(function) = self.get(runner, claim)? else { return Ok(None) };
        let log = Log { upheld, read: RefCell::default() };
        let callees = Callees { tested: Some(claim), upheld: &log };
        let facts = &Facts::new(runner.context, function, runner.module, "claims").with_callees(Some(callees));
        tables.forget(false);
        let database = Database { engine: runner.rules.engine(), host: facts, tables };
        Ok(Some(look(&Round { pass: Pass::Mem2reg, number: 0, step: None, database, facts }, &log.read)))
    }
}

#[derive(Default)]
struct Entry {
    summary: Summary,
    is_refuted: bool,
    readers: Vec<usize>,
    changes: usize,
    is_visited: bool,
    /// Something that it read has changed since.
    is_stale: bool,
    /// Its place among the finished claims. Callees come before their callers, except round a cycle.
    rank: Option<usize>,
}

/// A claim whose callees are being visited.
struct Visit {
    entry: usize,
    callees: Vec<usize>,
    /// Whether it has been tested again because one of them was refuted. Once is enough to stop early.
    was_retried: bool,
}

#[derive(Default)]
pub struct Claims {
    entries: IndexMap<Claim, Entry, FxBuildHasher>,
    reads: FxHashSet<(usize, usize)>,
    finished: usize,
    /// The ranks and indices of finished claims that are stale.
    waiting: BTreeSet<(usize, usize)>,
}

impl Claims {
    /// The rows of `claim`, if it holds. `observe` sees each test of a body.
    pub fn settle(
        &mut self,
        runner: &Runner,
        bodies: &Bodies,
        claim: Claim,
        tables: &mut Tables,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<Option<&Summary>, Error> {
        let root = self.entry(claim);
        if !self.entries[root].is_visited {
            let mut test = |claims: &mut Claims, entry| claims.test(runner, bodies, entry, tables, observe);
            // What is half settled must not be believed later.
            self.explore(root, &mut test).inspect_err(|_| *self = Claims::default())?;
        }
        Ok(self.rows(claim))
    }

    fn entry(&mut self, claim: Claim) -> usize {
        let entry = self.entries.entry(claim);
        let index = entry.index();
        entry.or_default();
        index
    }

    /// A depth-first search, and then sweeps over the cycles that it has met.
    fn explore(
        &mut self,
        root: usize,
        test: &mut impl FnMut(&mut Claims, usize) -> Result<Vec<usize>, Error>,
    ) -> Result<(), Error> {
        let (mut path, mut sweep) = (vec![Visit { entry: root, callees: Vec::new(), was_retried: false }], (0, 0));
        while let Some(visit) = path.last_mut() {
            let entry = &self.entries[visit.entry];
            match visit.callees.last().map(|&callee| (callee, &self.entries[callee])) {
                Some((entry, callee)) if !callee.is_visited => {
                    path.push(Visit { entry, callees: Vec::new(), was_retried: false });
                }
                Some((_, callee)) if callee.is_refuted && !visit.was_retried => {
                    (visit.was_retried, visit.callees) = (true, test(self, visit.entry)?);
                }
                Some(_) => _ = visit.callees.pop(),
                None if entry.is_stale || !entry.is_visited => visit.callees = test(self, visit.entry)?,
                None => {
                    self.entries[visit.entry].rank.get_or_insert(self.finished);
                    self.finished += 1;
                    path.pop();
                    let next = self.waiting.range(sweep..).next().or(self.waiting.first());
                    if let Some(&next) = next.filter(|_| path.is_empty()) {
                        self.waiting.remove(&next);
                        sweep = next;
                        path.push(Visit { entry: next.1, callees: Vec::new(), was_retried: true });
                    }
                }
            }
        }
        Ok(())
    }

    /// Tests one claim on what is known so far, and returns the untested ones that it rests on, the first one last.
    fn test(
        &mut self,
        runner: &Runner,
        bodies: &Bodies,
        index: usize,
        tables: &mut Tables,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<Vec<usize>, Error> {
        let (claim, changes) = self.entries.get_index(index).map(|it| (*it.0, it.1.changes)).expect("it is entered");
        let tested = bodies.examine(runner, claim, self, tables, |round, read| {
            let answer = answer(round, claim, changes).map_err(|fault| runner.bad_claim(round.facts.function, fault));
            let read = read.take();
            observe(round);
            answer.map(|answer| answer.map(|summary| (summary, read)))
        })?;
        let entry = &mut self.entries[index];
        (entry.is_visited, entry.is_stale) = (true, false);
        let (has_changed, read) = match tested.transpose()?.flatten() {
            Some((summary, read)) => (std::mem::replace(&mut entry.summary, summary) != entry.summary, read),
            None => {
                entry.is_refuted = true;
                (true, Vec::new())
            }
        };
        entry.changes += usize::from(has_changed);
        let mut callees: Vec<_> = read.into_iter().rev().map(|claim| self.entry(claim)).collect();
        for &callee in callees.iter().filter(|&&callee| self.reads.insert((index, callee))) {
            self.entries[callee].readers.push(index);
        }
        for reader in if has_changed { self.entries[index].readers.clone() } else { Vec::new() } {
            let entry = &mut self.entries[reader];
            entry.is_stale = !entry.is_refuted;
            self.waiting.extend(entry.rank.filter(|_| entry.is_stale).map(|rank| (rank, reader)));
        }
        callees.retain(|&callee| !self.entries[callee].is_visited);
        Ok(callees)
    }
}

/// One that has not been tested holds, with no rows.
impl Upheld for Claims {
    fn rows(&self, claim: Claim) -> Option<&Summary> {
        let Some(entry) = self.entries.get(&claim) else { return Some(Summary::EMPTY) };
        (!entry.is_refuted).then_some(&entry.summary)
    }
}

/// Notes the claims that are read.
struct Log<'a> {
    upheld: &'a dyn Upheld,
    read: RefCell<Vec<Claim>>,
}

impl Upheld for Log<'_> {
    fn rows(&self, claim: Claim) -> Option<&Summary> {
        if self.read.borrow().last() != Some(&claim) {
            self.read.borrow_mut().push(claim);
        }
        self.upheld.rows(claim)
    }
}

/// What the rules derive of `claim`, whose rows have changed `changes` times.
pub fn answer(round: &Round, claim: Claim, changes: usize) -> Result<Option<Summary>, Malformed> {
    let plans = Plans::new(round.database);
    let holds = plans.rows::<ClaimHolds>()?.iter().any(|row| (row.claim, row.index) == (claim.name, claim.index));
    let mut summary = Summary::default();
    match &*round.facts.names.text(claim.name) {
        "effects" if holds => {
            summary.effects = plans.rows::<BodyEffect>()?.iter().map(|row| (row.access, row.memory)).collect();
            summary.globals = plans.rows::<BodyGlobal>()?.iter().map(|row| (row.access, row.global)).collect();
            summary.arguments = plans.rows::<BodyArgument>()?.iter().map(|row| (row.access, row.index)).collect();
        }
        "exits" if holds => summary.promises = plans.rows::<BodyPromise>()?.iter().map(|row| row.promise).collect(),
        "captures" if holds => summary.returned = plans.rows::<BodyReturns>()?.iter().map(|row| row.index).collect(),
        _ => {}
    }
    if round.database.runaway().is_some() || changes > MOST_CHANGES + 2 * round.facts.function.arguments().len() {
        let rules = round.database.runaway().into_iter().collect();
        return Err(Malformed { message: "its rows never settle".to_owned(), rules });
    }
    Ok(holds.then_some(summary))
}
