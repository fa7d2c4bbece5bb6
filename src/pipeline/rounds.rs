//! The loop over one function: derive a plan, apply it, and derive again from the result.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use super::memory::Asker;
use super::{Error, Options, Pass, Report, RuleSet};
use crate::datalog::{Database, RelationId, RuleId, Tables};
use crate::facts::{Callees, Facts, Names};
use crate::ir::{Context, Function, MemoryForm};
use crate::rewrite::{Edit, Editor, Malformed, MemoryUpdate, Plans, Promises, Rewrite};

/// What an observer sees of a round, before its plan is applied.
pub struct Round<'a> {
    pub pass: Pass,
    /// Rounds count from 1 in each pass. Round 0 is of no pass: it tests a claim on the body of a callee.
    pub number: usize,
    /// The rewrite that is about to be applied. The last round of a pass has none.
    pub rewrite: Option<&'static str>,
    pub database: Database<'a>,
    pub facts: &'a Facts<'a>,
}

/// What is the same for every function of a module.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub context: &'a Context,
    pub rules: &'a RuleSet,
    pub names: &'a Names<'a>,
    pub options: &'a Options,
}

/// A plan, with what is needed to blame it.
struct Chosen<'a> {
    rewrite: &'static str,
    edit: Edit,
    promises: Promises<'a>,
    relations: Vec<RelationId>,
}

impl<'a> Runner<'a> {
    /// Runs the passes, knowing callees only by their attributes.
    pub fn run(&self, function: &mut Function, observe: &mut dyn FnMut(&Round)) -> Result<Report, Error> {
        self.run_passes(&self.options.passes, None, function, &mut self.tables(), observe)
    }

    /// Room for the facts of one function after another.
    pub(super) fn tables(&self) -> Tables {
        Tables::new(self.rules.program(), self.options.time)
    }

    pub(super) fn run_passes(
        &self,
        passes: &[Pass],
        callees: Option<Callees>,
        function: &mut Function,
        tables: &mut Tables,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<Report, Error> {
        let mut report = Report::default();
        tables.clear();
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            if self.is_left_alone(function, tables)? {
                report.unoptimizable = 1;
                return Ok(());
            }
            passes.iter().try_for_each(|&pass| self.pass(pass, callees, function, tables, &mut report, observe))
        }));
        outcome.unwrap_or_else(|_| Err(self.error(function, "an internal check failed".to_owned(), &[])))?;
        report.timings.strata.extend(tables.times());
        Ok(report)
    }

    fn is_left_alone(&self, function: &Function, tables: &mut Tables) -> Result<bool, Error> {
        let facts = Facts::new(self.context, function, self.names, "none");
        let plan =
            Plans::new(Database { engine: self.rules.engine(), host: &facts, tables }).any::<()>("left_for_optnone");
        tables.forget(true);
        plan.map(|rows| rows.is_some()).map_err(|fault| self.malformed(function, "leave alone", fault, &[]))
    }

    fn pass(
        &self,
        pass: Pass,
        callees: Option<Callees>,
        function: &mut Function,
        tables: &mut Tables,
        report: &mut Report,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<(), Error> {
        // Each round of sound rules takes something away, so they end long before this.
        let most_rounds = 300 + function.value_count();
        let mut memory = MemoryForm::default();
        for number in 1.. {
            let facts = Facts::new(self.context, function, self.names, pass.name()).with_memory(&memory);
            let facts = facts.with_callees(callees);
            let database = Database { engine: self.rules.engine(), host: &facts, tables };
            let chosen = self.choose(pass, database, function, report)?;
            observe(&Round {
                pass,
                number,
                rewrite: chosen.as_ref().map(|chosen| chosen.rewrite),
                database,
                facts: &facts,
            });
            let blocks = function.block_count();
            let done = chosen.is_none();
            if let Some(chosen) = chosen {
                if number > most_rounds {
                    let message =
                        format!("the `{}` plan keeps coming back, after {most_rounds} rounds", chosen.rewrite);
                    return Err(self.error(function, message, &self.rules_of(&chosen.relations)));
                }
                // MemorySSA is kept from the first round in which a rule asks about it.
                let checks_memory = self.options.verify && pass == Pass::Licm;
                if checks_memory || database.has_derived(MemoryUpdate::ASKED) {
                    let update = MemoryUpdate::read(&Plans::new(database));
                    update
                        .and_then(|update| update.apply(function, &mut memory))
                        .map_err(|fault| self.bad_memory(function, fault))?;
                }
                self.apply(pass, chosen, function, report)?;
                memory.notice_changes(function);
                if checks_memory {
                    let asker = Asker { context: self.context, rules: self.rules, names: self.names, callees };
                    asker.verify(function, &memory).map_err(|fault| self.bad_memory(function, fault))?;
                }
            }
            // No rewrite changes an edge without adding a block.
            tables.forget(function.block_count() == blocks);
            if done {
                break;
            }
        }
        Ok(())
    }

    /// The first of the pass's rewrites for which the rules derive a plan.
    fn choose(
        &self,
        pass: Pass,
        database: Database,
        function: &Function,
        report: &mut Report,
    ) -> Result<Option<Chosen<'a>>, Error> {
        if self.options.verify {
            self.check_invariants(database, function)?;
        }
        for &Rewrite { name, plan } in pass.rewrites() {
            let started = self.options.time.then(Instant::now);
            let plans = Plans::new(database);
            let edit = plan(&plans);
            if let Some(started) = started {
                report.timings.stages.entry((pass.name(), name)).or_default()[0] += started.elapsed();
            }
            if let Some(rule) = database.runaway() {
                let message = format!("the rule `{}` never stops deriving", database.program().rules[rule].name());
                return Err(self.error(function, message, &[rule]));
            }
            let relations = plans.read.into_inner();
            if let Some(edit) = edit.map_err(|fault| self.malformed(function, name, fault, &relations))? {
                let promises = Promises::read(self.rules.program(), database)
                    .map_err(|fault| self.malformed(function, name, fault, &[]))?;
                return Ok(Some(Chosen { rewrite: name, edit, promises, relations }));
            }
        }
        Ok(None)
    }

    fn apply(&self, pass: Pass, chosen: Chosen, function: &mut Function, report: &mut Report) -> Result<(), Error> {
        let started = self.options.time.then(Instant::now);
        let mut counts = Vec::new();
        let mut editor = Editor::new(self.context, function, chosen.promises, &mut counts);
        let mut outcome = (chosen.edit)(&mut editor).and_then(|()| editor.finish());
        if let Some(started) = started {
            report.timings.stages.entry((pass.name(), chosen.rewrite)).or_default()[1] += started.elapsed();
        }
        if outcome.is_ok() && (self.options.verify || self.rules.is_edited()) {
            outcome = crate::text::verify_function(self.context, function)
                .map_err(|fault| Malformed::new(format!("it leaves invalid IR: {fault}")));
        }
        counts.into_iter().for_each(|(what, count)| *report.statistics.0.entry(what).or_default() += count);
        outcome.map_err(|fault| self.malformed(function, chosen.rewrite, fault, &chosen.relations))
    }

    fn check_invariants(&self, database: Database, function: &Function) -> Result<(), Error> {
        let mut invariants =
            database.program().relations.iter().filter(|(_, relation)| relation.header.marks.has("invariant"));
        invariants.find(|&(id, _)| !database.table(id).is_empty()).map_or(Ok(()), |(_, relation)| {
            Err(self.error(function, format!("the invariant `{}` is broken", relation.name()), &relation.rules))
        })
    }

    fn rules_of(&self, relations: &[RelationId]) -> Vec<RuleId> {
        relations.iter().flat_map(|&relation| &self.rules.program().relations[relation].rules).copied().collect()
    }

    fn malformed(&self, function: &Function, rewrite: &str, fault: Malformed, relations: &[RelationId]) -> Error {
        let rules = if fault.rules.is_empty() { self.rules_of(relations) } else { fault.rules };
        self.error(function, format!("the `{rewrite}` plan is malformed: {}", fault.message), &rules)
    }

    fn bad_memory(&self, function: &Function, fault: Malformed) -> Error {
        self.malformed(function, "update MemorySSA", fault, &[])
    }

    pub(super) fn bad_claim(&self, function: &Function, fault: Malformed) -> Error {
        self.malformed(function, "ask callees", fault, &[])
    }

    fn error(&self, function: &Function, message: String, rules: &[RuleId]) -> Error {
        Error::new(self.context, function, self.rules, message, rules)
    }
}
