//! The loop over one function: derive a plan, apply it, and derive again from the result.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Instant;

use super::memory::Asker;
use super::patience::Patience;
use super::{Error, Options, Pass, Report, RuleSet};
use crate::datalog::{Database, RuleId, Step, Tables};
use crate::facts::{Callees, Facts, Index, ModuleFacts};
use crate::ir::{Context, Function, MemoryForm, interned};
use crate::rewrite::{Editor, Malformed, MemoryUpdate, Plans, Policies, SourceRules, Work, read_edits, rows};

/// What an observer sees of a round, before its plan is applied.
pub struct Round<'a> {
    pub pass: Pass,
    /// Rounds count from 1 in each pass. Round 0 is of no pass: it tests a claim on the body of a callee.
    pub number: usize,
    /// The step that is about to be applied. The last round of a pass has none.
    pub step: Option<&'a Step>,
    pub database: Database<'a>,
    pub facts: &'a Facts<'a>,
}

impl<'a> Round<'a> {
    /// The name of the step that is about to be applied.
    pub fn rewrite(&self) -> Option<&'a str> {
        self.step.map(|step| step.name.as_str())
    }

    /// Whether that step lists the rewrite called `name`.
    pub fn applies(&self, name: &str) -> bool {
        let mut rewrites = self.step.into_iter().flat_map(|step| &step.rewrites);
        rewrites.any(|&rewrite| self.database.program().rewrites[rewrite].header.name.text == name)
    }
}

/// What is the same for every function of a module.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub context: &'a Context,
    pub rules: &'a RuleSet,
    pub module: &'a ModuleFacts<'a>,
    pub options: &'a Options,
}

/// What the passes over one function hand on to each other.
struct Progress<'a> {
    tables: &'a mut Tables,
    index: Rc<Index>,
    report: Report,
}

/// A step that has work, with what is needed to blame it.
struct Chosen<'a> {
    step: &'a Step,
    work: Vec<Work>,
    policies: Policies<'a>,
    sources: SourceRules,
}

impl<'a> Runner<'a> {
    /// Room for the facts of one function after another.
    pub(super) fn tables(&self) -> Tables {
        Tables::new(self.rules.program(), self.options.time)
    }

    /// Without `callees`, they are known only by their attributes.
    pub(super) fn run_passes(
        &self,
        passes: &[Pass],
        callees: Option<Callees>,
        function: &mut Function,
        tables: &mut Tables,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<Report, Error> {
        tables.clear();
        function.warm();
        let mut progress = Progress { tables, index: Rc::default(), report: Report::default() };
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            if self.is_left_alone(function, progress.tables) {
                progress.report.unoptimizable = 1;
                return Ok(());
            }
            passes.iter().try_for_each(|&pass| self.pass(pass, callees, function, &mut progress, observe))
        }));
        outcome.unwrap_or_else(|_| Err(self.error(function, "an internal check failed".to_owned(), &[])))?;
        progress.report.timings.strata.extend(progress.tables.times());
        Ok(progress.report)
    }

    fn is_left_alone(&self, function: &Function, tables: &mut Tables) -> bool {
        let facts = Facts::new(self.context, function, self.module, "none");
        let plans = Plans::new(Database { engine: self.rules.engine(), host: &facts, tables });
        let is_left_alone = !plans.is_empty::<rows::LeftForOptnone>();
        tables.forget(true);
        is_left_alone
    }

    fn pass(
        &self,
        pass: Pass,
        callees: Option<Callees>,
        function: &mut Function,
        Progress { tables, index, report }: &mut Progress,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<(), Error> {
        let mut patience = Patience::new(function);
        let declared = self.rules.program().pass(pass.name());
        let steps =
            &declared.ok_or_else(|| self.error(function, format!("there is no pass called `{pass}`"), &[]))?.steps;
        let mut memory = MemoryForm::default();
        for number in 1.. {
            let facts = Facts::with_index(self.context, function, self.module, pass.name(), index.clone());
            let facts = facts.with_memory(&memory).with_callees(callees);
            let database = Database { engine: self.rules.engine(), host: &facts, tables };
            let chosen = self.choose(pass, steps, database, &facts, report)?;
            observe(&Round { pass, number, step: chosen.as_ref().map(|chosen| chosen.step), database, facts: &facts });
            let blocks = function.block_count();
            let done = chosen.is_none();
            if let Some(chosen) = chosen {
                if let Some(complaint) = patience.complaint(number, function, self.rules.is_edited()) {
                    let message = format!("the `{}` plan {complaint}", chosen.step.name);
                    return Err(self.error(function, message, &chosen.sources));
                }
                // MemorySSA is kept from the first round in which a rule asks about it.
                let checks_memory = self.options.verify && !matches!(pass, Pass::Mem2reg | Pass::Sroa);
                if checks_memory || MemoryUpdate::is_wanted(database) {
                    let update = MemoryUpdate::read(&Plans::new(database));
                    update
                        .and_then(|update| update.apply(function, &mut memory))
                        .map_err(|fault| self.bad_memory(function, fault))?;
                }
                self.apply(pass, chosen, function, &mut memory, report)?;
                memory.notice_changes(function);
                *index = Rc::default();
                if checks_memory {
                    let asker = Asker { context: self.context, rules: self.rules, module: self.module, callees };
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

    /// The first of the pass's steps for which the rules derive work.
    fn choose(
        &self,
        pass: Pass,
        steps: &'a [Step],
        database: Database,
        facts: &Facts,
        report: &mut Report,
    ) -> Result<Option<Chosen<'a>>, Error> {
        let function = facts.function;
        if self.options.verify {
            self.check_invariants(database, function)?;
        }
        for step in steps {
            let started = self.options.time.then(Instant::now);
            let plans = Plans::new(database);
            let work = read_step(&plans, facts, step);
            if let Some(started) = started {
                report.timings.stages.entry((pass.name(), interned(&step.name))).or_default()[0] += started.elapsed();
            }
            if let Some(rule) = database.runaway() {
                let message = format!("the rule `{}` never stops deriving", database.program().rules[rule].name());
                return Err(self.error(function, message, &[rule]));
            }
            let malformed = |fault| self.malformed(function, &step.name, fault, &plans.sources.borrow());
            let work = work.map_err(malformed)?;
            if !work.is_empty() {
                let policies = Policies::read(self.rules.program(), &plans).map_err(malformed)?;
                return Ok(Some(Chosen { step, work, policies, sources: plans.sources.take() }));
            }
        }
        Ok(None)
    }

    fn apply(
        &self,
        pass: Pass,
        Chosen { step, work, policies, sources }: Chosen,
        function: &mut Function,
        memory: &mut MemoryForm,
        report: &mut Report,
    ) -> Result<(), Error> {
        let started = self.options.time.then(Instant::now);
        let mut editor = Editor::new(self.context, function, &policies, memory, &mut report.statistics.0);
        let mut outcome = work.into_iter().try_for_each(|work| work(&mut editor)).and_then(|()| editor.finish());
        if let Some(started) = started {
            report.timings.stages.entry((pass.name(), interned(&step.name))).or_default()[1] += started.elapsed();
        }
        if outcome.is_ok() && (self.options.verify || self.rules.is_edited()) {
            outcome = crate::text::verify_function(self.context, function)
                .map_err(|fault| Malformed::new(format!("it leaves invalid IR: {fault}")));
        }
        outcome.map_err(|fault| self.malformed(function, &step.name, fault, &sources))
    }

    fn check_invariants(&self, database: Database, function: &Function) -> Result<(), Error> {
        let mut invariants =
            database.program().relations.iter().filter(|(_, relation)| relation.header.marks.has("invariant"));
        invariants.find(|&(id, _)| !database.table(id).is_empty()).map_or(Ok(()), |(_, relation)| {
            Err(self.error(function, format!("the invariant `{}` is broken", relation.name()), &relation.rules))
        })
    }

    fn malformed(&self, function: &Function, step: &str, fault: Malformed, sources: &[RuleId]) -> Error {
        let rules = if fault.rules.is_empty() { sources } else { &fault.rules };
        self.error(function, format!("the `{step}` plan is malformed: {}", fault.message), rules)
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

/// The work of a step's edits, and then that of each of its rewrites.
fn read_step(plans: &Plans, facts: &Facts, step: &Step) -> Result<Vec<Work>, Malformed> {
    let mut work = Vec::from_iter(read_edits(plans, facts, step)?);
    for rewrite in step.rewrites.iter().filter_map(|&rewrite| plans.database.engine.rewrites[rewrite]) {
        work.extend(rows::read_rewrite(rewrite.as_u32() as usize, plans)?);
    }
    Ok(work)
}
