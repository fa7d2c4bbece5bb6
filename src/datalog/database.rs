//! The facts about one subject, derived a stratum at a time as they are read.

use std::cell::{self, OnceCell, RefCell};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;

use super::evaluate::{Trace, evaluate};
use super::solve::Row;
use super::*;

/// What the rules are about: it answers for the input relations and the builtins.
pub trait Host {
    /// Emits the columns after `key` of each row of an input. The id is the host's own.
    fn input(&self, relation: RelationId, key: &[Cell], emit: &mut dyn FnMut(&[Cell]) -> Flow) -> Flow;

    fn builtin(&self, builtin: BuiltinId, arguments: &[Cell]) -> Option<Cell>;

    /// Runs the compiled code that derives a relation and the rest of its stratum, if there is any.
    fn run_compiled(&self, _database: &Database, _relation: RelationId) -> bool {
        false
    }

    /// Emits the columns after `key` of each row of a relation that is derived on demand, if that is compiled.
    #[cfg(feature = "compiled")]
    fn ask_compiled(
        &self,
        database: &Database,
        relation: RelationId,
        key: &[Cell],
        emit: &mut dyn FnMut(&[Cell]) -> Flow,
    ) -> Option<Flow>;

    /// The rows of a relation that the host keeps, if it has any.
    fn shared(&self, relation: RelationId) -> Option<&Derived>;

    /// More rows than any stratum that settles will have.
    fn row_limit(&self) -> usize;
}

/// A program, and how to run it.
#[derive(Clone, Default)]
pub struct Engine {
    pub program: Program,
    pub enabled: SecondaryMap<RuleId, bool>,
    /// The host's ids for the program's inputs and builtins.
    pub inputs: SecondaryMap<RelationId, Option<RelationId>>,
    pub builtins: SecondaryMap<BuiltinId, Option<BuiltinId>>,
    /// The program's ids for the host's rules and plans, and the host's ids for the program's rewrites.
    pub rules: SecondaryMap<RuleId, Option<RuleId>>,
    pub plans: SecondaryMap<RelationId, Option<RelationId>>,
    pub rewrites: SecondaryMap<RewriteId, Option<RewriteId>>,
    /// The relations that the host's compiled code may derive. Only their optional rules can be off.
    pub compiled: SecondaryMap<RelationId, bool>,
    /// Whether that is all of them, so that the code of one may presume what another's rules start from.
    pub is_as_built: bool,
    /// Whether the exhaustive rules run, which the built-in passes do without. They are never compiled.
    pub exhaustive: bool,
    /// Whether to note the keys that relations derived on demand are asked about, when they are traced.
    pub watched: bool,
    /// How many more conditions may be tried when it is traced. At zero the rule at hand is stopped.
    pub steps_left: Option<Arc<AtomicU64>>,
}

impl Engine {
    /// Traces `program`, without its optional rules. No input or builtin is bound yet.
    pub fn new(program: Program) -> Engine {
        let enabled = program.rules.iter().map(|(id, rule)| (id, !rule.is_optional())).collect();
        Engine { program, enabled, exhaustive: true, ..Engine::default() }
    }
}

/// The rows of a relation, and how they came to be.
#[derive(Default)]
pub struct Derived {
    pub(super) table: Table,
    pub(super) trace: Option<Box<Trace>>,
}

impl From<Table> for Derived {
    fn from(table: Table) -> Derived {
        Derived { table, trace: None }
    }
}

/// More than a round usually fills.
const MOST_SPARE: usize = 256;

/// What has been derived so far. It borrows nothing, so it can outlast a change to the subject.
#[derive(Default)]
pub struct Tables {
    /// The tables that have rows.
    derived: Vec<OnceCell<Box<Derived>>>,
    /// Most relations are empty for most subjects, and those have only a bit here. Each word is there once for each
    /// [`Keeping`], with the relations that stay empty at least as long.
    known_empty: Vec<[cell::Cell<u64>; 3]>,
    empty: Derived,
    /// Small tables that have been forgotten. They are still in the cache, as new ones would not be.
    #[expect(clippy::vec_box, reason = "the boxes are what is used again")]
    spare: RefCell<Vec<Box<Derived>>>,
    /// The relations that have been derived, by their [`Keeping`]. Those that are kept always need no list.
    filled: RefCell<[Vec<RelationId>; 2]>,
    /// The relations that ran compiled, and have been traced since.
    pub(super) traced: RefCell<FxHashMap<RelationId, Derived>>,
    fired: RefCell<Vec<RuleId>>,
    /// One of those gave a row that would be kept always, and the next subject would not see it fire.
    hides_firing: cell::Cell<bool>,
    runaway: OnceCell<RuleId>,
    clock: Option<RefCell<Clock>>,
    pub(super) asked: RefCell<Vec<(RelationId, Row)>>,
}

#[derive(Default)]
struct Clock {
    own: SecondaryMap<StratumId, Duration>,
    total: Duration,
}

impl Tables {
    pub fn new(program: &Program, timed: bool) -> Tables {
        let derived = std::iter::repeat_with(OnceCell::new).take(program.relations.len()).collect();
        let known_empty = vec![Default::default(); program.relations.len().div_ceil(64)];
        Tables { derived, known_empty, clock: timed.then(RefCell::default), ..Tables::default() }
    }

    /// Forgets what was derived, apart from the lasting relations if their inputs still stand.
    pub fn forget(&mut self, keep_lasting: bool) {
        self.traced.get_mut().clear();
        for relations in self.filled.get_mut().iter_mut().take(if keep_lasting { 1 } else { 2 }) {
            for mut derived in relations.drain(..).rev().filter_map(|relation| self.derived[relation.index()].take()) {
                if derived.trace.is_none() && derived.table.clear() && self.spare.get_mut().len() < MOST_SPARE {
                    self.spare.get_mut().push(derived);
                }
            }
        }
        for [until_change, lasting, always] in &self.known_empty {
            lasting.set(if keep_lasting { lasting.get() } else { always.get() });
            until_change.set(lasting.get());
        }
    }

    #[inline(always)]
    fn is_known_empty(&self, relation: RelationId) -> bool {
        self.known_empty[relation.index() / 64][0].get() >> (relation.index() % 64) & 1 == 1
    }

    #[inline(always)]
    fn note_empty(&self, word: usize, bits: u64, keeping: Keeping) {
        for (place, known) in self.known_empty[word].iter().enumerate() {
            known.set(known.get() | if place <= keeping as usize { bits } else { 0 });
        }
    }

    /// Prepares them for another subject in the same module. Only the relations of [`Scope::Anywhere`] stay.
    pub fn clear(&mut self) {
        self.forget(false);
        // A rule that was stopped may have left part of such a relation.
        if self.hides_firing.take() | self.runaway.take().is_some() {
            self.derived.fill_with(OnceCell::new);
            self.known_empty.fill_with(Default::default);
        }
        self.asked.get_mut().clear();
        self.fired.get_mut().clear();
        self.clock.iter().for_each(|clock| drop(clock.take()));
    }

    /// Whether a relation has been derived, or has turned out to be empty.
    pub fn has(&self, relation: RelationId) -> bool {
        self.derived[relation.index()].get().is_some() || self.is_known_empty(relation)
    }

    /// The optional rules that have given a row.
    pub fn fired(&self) -> Vec<RuleId> {
        self.fired.borrow().clone()
    }

    /// What a watched engine has asked of relations derived on demand, since the last call.
    pub fn take_asked(&self) -> Vec<(RelationId, Row)> {
        self.asked.take()
    }

    /// The time that each stratum took, without the strata that it read.
    pub fn times(&self) -> Vec<(StratumId, Duration)> {
        let own = self.clock.as_ref().map(|clock| clock.borrow().own.clone()).unwrap_or_default();
        own.iter().filter(|(_, time)| !time.is_zero()).map(|(stratum, time)| (stratum, *time)).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Database<'a> {
    pub engine: &'a Engine,
    pub host: &'a dyn Host,
    pub tables: &'a Tables,
}

impl<'a> Database<'a> {
    pub fn program(&self) -> &'a Program {
        &self.engine.program
    }

    /// Whether the tracing evaluator runs a rule.
    pub fn runs(&self, rule: RuleId) -> bool {
        self.engine.enabled[rule] && (self.engine.exhaustive || !self.program().rules[rule].is_exhaustive)
    }

    /// Every row of a stored relation, or of an input whose keys can be listed.
    #[inline]
    pub fn table(&self, relation: RelationId) -> &'a Table {
        &self.derived(relation).table
    }

    /// Whether that table is empty, which may be known without deriving it.
    #[inline]
    pub fn is_empty(&self, relation: RelationId) -> bool {
        self.tables.is_known_empty(relation) || self.table(relation).is_empty()
    }

    /// If `cause` has been derived and has no rows, notes that its `followers` have none for as long.
    #[cfg(feature = "compiled")]
    #[inline(always)]
    pub(super) fn rule_out(&self, followers: &[(usize, u64)], cause: RelationId) {
        if self.engine.is_as_built && self.tables.derived[cause.index()].get().is_none() {
            let keeping = self.program().keeping[cause];
            followers.iter().for_each(|&(word, bits)| self.tables.note_empty(word, bits, keeping));
        }
    }

    /// The rule that was stopped because it kept deriving. If there is one, no table can be trusted.
    pub fn runaway(&self) -> Option<RuleId> {
        self.tables.runaway.get().copied()
    }

    /// Notes that an optional rule has given a row.
    #[cold]
    pub fn note_firing(&self, rule: RuleId) {
        let mut fired = self.tables.fired.borrow_mut();
        if !fired.contains(&rule) {
            fired.push(rule);
            let keeping = self.program().keeping[self.program().rules[rule].head.relation];
            self.tables.hides_firing.update(|hides| hides || keeping == Keeping::Always);
        }
    }

    pub fn stop(&self, rule: RuleId) {
        self.tables.runaway.get_or_init(|| rule);
    }

    #[inline]
    pub(super) fn derived(&self, relation: RelationId) -> &'a Derived {
        self.tables.derived[relation.index()].get().map_or_else(|| self.derive(relation), Box::as_ref)
    }

    /// Stores the rows of a relation whose stratum has settled.
    pub fn store(&self, relation: RelationId, table: Table) {
        self.store_derived(relation, table.into());
    }

    /// The same, for a few rows that are borrowed.
    #[cfg(feature = "compiled")]
    #[inline(never)]
    pub(super) fn store_copy(&self, relation: RelationId, arity: usize, len: usize, cells: &[Cell]) {
        let mut derived = self.tables.spare.borrow_mut().pop().unwrap_or_default();
        derived.table.refill(arity, len, cells);
        self.fill(relation, derived);
    }

    #[inline]
    pub(super) fn store_empty(&self, relation: RelationId) {
        self.tables.note_empty(relation.index() / 64, 1 << (relation.index() % 64), self.program().keeping[relation]);
    }

    #[inline]
    fn store_derived(&self, relation: RelationId, derived: Derived) {
        if derived.table.is_empty() { self.store_empty(relation) } else { self.fill(relation, Box::new(derived)) }
    }

    #[inline(always)]
    fn fill(&self, relation: RelationId, derived: Box<Derived>) {
        if self.tables.derived[relation.index()].set(derived).is_ok()
            && let Some(list) = self.tables.filled.borrow_mut().get_mut(self.program().keeping[relation] as usize)
        {
            list.push(relation);
        }
    }

    #[cold]
    #[inline(never)]
    fn derive(&self, id: RelationId) -> &'a Derived {
        if self.tables.is_known_empty(id) { &self.tables.empty } else { self.derive_anew(id) }
    }

    #[inline(never)]
    fn derive_anew(&self, id: RelationId) -> &'a Derived {
        if self.program().keeping[id] == Keeping::ByHost {
            return self.shared(id);
        }
        match &self.tables.clock {
            Some(clock) => self.run_timed(id, clock),
            None => self.run(id),
        }
        self.tables.derived[id.index()].get().map(Box::as_ref).unwrap_or_else(|| {
            self.store_empty(id);
            &self.tables.empty
        })
    }

    #[inline(never)]
    fn shared(&self, id: RelationId) -> &'a Derived {
        self.host.shared(id).filter(|shared| !shared.table.is_empty()).unwrap_or_else(|| {
            self.tables.note_empty(id.index() / 64, 1 << (id.index() % 64), Keeping::UntilChange);
            &self.tables.empty
        })
    }

    #[inline(always)]
    fn run(&self, id: RelationId) {
        if !(self.engine.compiled[id] && self.host.run_compiled(self, id)) {
            self.interpret(id, &self.program().relations[id]);
        }
    }

    #[inline(never)]
    fn interpret(&self, id: RelationId, relation: &Relation) {
        match relation.kind {
            Kind::Input | Kind::OnDemand => self.store(id, self.list(id)),
            _ => evaluate(self, relation.stratum, &[]).for_each(|(id, derived)| self.store_derived(id, derived)),
        }
    }

    #[inline(never)]
    fn run_timed(&self, id: RelationId, clock: &RefCell<Clock>) {
        let (relation, before, start) = (&self.program().relations[id], clock.borrow().total, Instant::now());
        self.run(id);
        let (mut clock, elapsed) = (clock.borrow_mut(), start.elapsed());
        let nested = clock.total - before;
        clock.own[relation.stratum] += elapsed.saturating_sub(nested);
        clock.total = before + elapsed;
    }

    /// Asks about every key of a relation that is not stored.
    fn list(&self, relation: RelationId) -> Table {
        let arity = self.program().relations[relation].columns.len();
        let mut table = Table::new(arity);
        let mut ask = |known, pattern: &[Cell]| {
            let _ = self.each_row(relation, known, pattern, &mut |row| {
                table.push(row);
                Flow::Continue(())
            });
        };
        let mut pattern = vec![0; arity];
        if let Some(keys) = self.program().key_list(relation) {
            for key in self.table(keys).rows() {
                pattern[0] = key[0];
                ask(1, &pattern);
            }
        } else if self.program().relations[relation].given == 0 {
            ask(0, &pattern);
        }
        table
    }
}
