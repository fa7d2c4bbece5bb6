//! Looks for a counterexample to each mutant.
//!
//! A mutant runs only on a function where its rule gives something else, and its output is interpreted only if that
//! is new. Each function is tried without the optional rules and then with them, since either may hide a fault.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::meanings::Runs;
use super::probe::{ModuleProbe, Probe};
use super::{ENDLESS, Fault, Mutant, Scope, Trial, printed};
use crate::datalog::Database;
use crate::ir::{Function, Module};
use crate::pipeline::{Pass, Round, RuleSet};

/// A run of a mutant is stopped after trying this many conditions for each value of the function. Steps are
/// counted, and not seconds, so that the outcome is the same everywhere.
const STEPS_PER_VALUE: u64 = 200_000;

/// A mutant is given up once it has been stopped this often.
const MOST_STOPS: usize = 3;

pub struct Hunt<'a> {
    pub rules: &'a RuleSet,
    pub scope: &'a Scope,
    /// These are tried first.
    pub files: &'a [Module],
    /// A mutant is given up once it has run on this many generated functions.
    pub tries: usize,
}

#[derive(Default)]
pub struct Outcome {
    pub fault: Option<Box<Fault>>,
    /// It stands for the fault if no pass goes wrong.
    false_fact: Option<Box<Fault>>,
    /// How often the edit changed what its rule derives, and how often the output.
    pub reached: usize,
    pub changed: usize,
    /// How often it took too many steps. That is no counterexample.
    pub stopped: usize,
    /// How much of `reached` the files account for.
    reached_in_files: usize,
    /// Whether it changes what is derived for the module at hand, without the optional rules and with them.
    changes_module: [bool; 2],
}

/// One thread's mutants.
struct Share<'a> {
    inputs: u32,
    hunted: Vec<(&'a Mutant, &'a mut Outcome)>,
}

/// One thread's own rules, with the optional ones on or off.
struct Variant {
    has_optional_rules: bool,
    watched: RuleSet,
    editable: RuleSet,
    /// Both again, answering everywhere, for the meanings.
    observed: RuleSet,
    observed_editable: RuleSet,
    steps_left: Arc<AtomicU64>,
    module_probe: ModuleProbe,
}

impl Variant {
    fn new(rules: &RuleSet, has_optional_rules: bool) -> Variant {
        let (rules, steps_left) = (rules.clone().with_optional(has_optional_rules), Arc::default());
        let editable = rules.clone().limited(Arc::clone(&steps_left));
        let module_probe = ModuleProbe::new(rules.program());
        let (watched, observed_editable) = (rules.watched(|_| true), editable.clone().exhaustive());
        Variant {
            has_optional_rules,
            observed: watched.clone().exhaustive(),
            watched,
            editable,
            observed_editable,
            steps_left,
            module_probe,
        }
    }
}

fn shares_for(mutants: &[Mutant]) -> usize {
    rayon::current_num_threads().min(mutants.len())
}

impl Hunt<'_> {
    /// How often `run` reports progress: each share of the mutants does so after each module.
    pub fn steps(&self, mutants: &[Mutant]) -> usize {
        shares_for(mutants) * (self.files.len() + self.scope.batches())
    }

    /// One outcome for each mutant. Each is hunted by itself, so the number of threads does not show.
    pub fn run(&self, mutants: &[Mutant], progress: &(dyn Fn() + Sync)) -> Vec<Outcome> {
        let mut outcomes: Vec<_> = mutants.iter().map(|_| Outcome::default()).collect();
        let threads = shares_for(mutants);
        let mut shares: Vec<_> =
            (0..threads).map(|_| Share { inputs: self.scope.inputs, hunted: Vec::new() }).collect();
        for (index, pair) in mutants.iter().zip(&mut outcomes).enumerate() {
            shares[index % threads].hunted.push(pair);
        }
        shares.into_par_iter().for_each(|mut share| {
            let mut variants = [false, true].map(|on| Variant::new(self.rules, on));
            let mut try_module = |share: &mut Share, module: &Module| {
                variants.iter_mut().for_each(|variant| share.note_module(variant, module));
                let others = self.scope.other_passes.chunks(1).filter(|pass| *pass != [Pass::Mem2reg]);
                for passes in [&self.scope.passes[..]].into_iter().chain(others) {
                    variants.iter_mut().for_each(|variant| share.try_module(variant, module, passes));
                }
                module.functions.iter().for_each(|function| share.try_meanings(&mut variants, module, function));
            };
            for module in self.files {
                try_module(&mut share, module);
                progress();
            }
            share.hunted.iter_mut().for_each(|(_, outcome)| outcome.reached_in_files = outcome.reached);
            for batch in 0..self.scope.batches() {
                share.hunted.retain(|(_, outcome)| outcome.reached - outcome.reached_in_files < self.tries);
                if !share.hunted.is_empty() {
                    try_module(&mut share, &self.scope.batch(batch));
                }
                progress();
            }
        });
        outcomes.iter_mut().for_each(|outcome| outcome.fault = outcome.fault.take().or(outcome.false_fact.take()));
        outcomes
    }
}

impl Share<'_> {
    /// Tries each pass alone, and after those before it.
    fn try_module(&mut self, variant: &mut Variant, module: &Module, passes: &[Pass]) {
        for original in &module.functions {
            let mut earlier: Option<Function> = None;
            for last in 0..passes.len() {
                let alone = self.try_pass(variant, module, original, &passes[last..=last]);
                earlier = match earlier.filter(|earlier| earlier.changed) {
                    Some(earlier) => self.try_pass(variant, module, &earlier, &passes[..=last]),
                    None => alone,
                };
            }
        }
    }

    /// Marks the mutants whose rule would give something else, by a probe of the unmutated `rules`.
    fn note_reached(&self, rules: &RuleSet, probe: &Probe, reached: &mut [bool]) {
        for ((mutant, _), reached) in self.hunted.iter().zip(reached).filter(|(_, reached)| !**reached) {
            let rest = mutant.remainder.as_ref();
            *reached = rules.engine().enabled[mutant.rule]
                && rest.map_or_else(|| probe.is_needed(mutant.rule), |rest| probe.adds_a_row(rest));
        }
    }

    /// Notes which mutants change the relations of the module, since no probe of a round shows that.
    fn note_module(&mut self, variant: &mut Variant, module: &Module) {
        let Variant { watched, editable, module_probe: probe, steps_left, .. } = variant;
        let mut usual = None;
        for (mutant, outcome) in &mut self.hunted {
            let is_watched = probe.watches(watched.program(), mutant.rule);
            let usual = is_watched.then(|| &*usual.get_or_insert_with(|| probe.rows(watched, module)));
            // Nothing is derived while no rule that is on needs it.
            let usual = usual.filter(|rows| rows.as_ref().is_some_and(|rows| !rows.is_empty()));
            outcome.changes_module[usize::from(variant.has_optional_rules)] = usual.is_some_and(|usual| {
                let values: usize = module.functions.iter().map(|function| function.value_count()).sum();
                steps_left.store(STEPS_PER_VALUE * values as u64, Relaxed);
                mutant.applied(editable, |rules| probe.rows(rules, module)) != *usual
            });
        }
    }

    /// For each mutant, whether it is reached in every function of the module.
    fn reached_by_module(&self, variant: &Variant) -> Vec<bool> {
        self.hunted.iter().map(|(_, outcome)| outcome.changes_module[usize::from(variant.has_optional_rules)]).collect()
    }

    /// A condition that no rewrite shows to be needed may still keep a fact true.
    fn try_meanings(&mut self, variants: &mut [Variant], module: &Module, function: &Function) {
        let Some(runs) = (!self.hunted.is_empty()).then(|| Runs::of(module, function, self.inputs)).flatten() else {
            return;
        };
        for variant in variants {
            let mut reached = self.reached_by_module(variant);
            let mut look = |database: Database| {
                self.note_reached(&variant.observed, &Probe::of_database(database, |_| true), &mut reached);
            };
            if runs.refute(&variant.observed, &mut look).is_some() {
                continue;
            }
            for ((mutant, outcome), _) in
                self.hunted.iter_mut().zip(reached).filter(|((_, it), reached)| *reached && it.false_fact.is_none())
            {
                variant.steps_left.store(STEPS_PER_VALUE * function.value_count() as u64, Relaxed);
                let fault = mutant.applied(&mut variant.observed_editable, |rules| runs.fault(rules, &mut |_| {}));
                let has_optional_rules = variant.has_optional_rules;
                outcome.false_fact = fault.map(|fault| Box::new(Fault { has_optional_rules, ..*fault }));
            }
        }
    }

    /// Tries the last of `passes` on `input`, which the others have made, and returns its unmutated output.
    fn try_pass(
        &mut self,
        variant: &mut Variant,
        module: &Module,
        input: &Function,
        passes: &[Pass],
    ) -> Option<Function> {
        let last = passes.get(passes.len() - 1..).filter(|_| !self.hunted.is_empty())?;
        let mut reached = self.reached_by_module(variant);
        let mut observe =
            |round: &Round| self.note_reached(&variant.watched, &Probe::of(round, |_| true), &mut reached);
        let unmutated = Trial { rules: &variant.watched, passes: last };
        let expected = unmutated.run_briefly(module, input, &mut observe).ok()?;
        let text = |function: &Function| printed(module, function);
        let (mut usual, mut harmless, mut is_usual_sound) = (None, FxHashSet::default(), None);
        let inputs = self.inputs;
        for ((mutant, outcome), _) in self.hunted.iter_mut().zip(reached).filter(|(_, reached)| *reached) {
            outcome.reached += 1;
            variant.steps_left.store(STEPS_PER_VALUE * input.value_count() as u64, Relaxed);
            mutant.applied(&mut variant.editable, |rules| {
                let output = Trial { rules, passes: last }.run_briefly(module, input, &mut |_| {});
                // Rounds that never end are the limit of being slow, and a mark allows that.
                let is_endless = output.as_ref().is_err_and(|message| message == ENDLESS);
                if variant.steps_left.load(Relaxed) == 0 || (is_endless && mutant.role.is_harmless()) {
                    return outcome.stopped += 1;
                }
                let printed = output.as_ref().ok().map(text);
                if printed.as_ref() == Some(usual.get_or_insert_with(|| text(&expected))) {
                    return;
                }
                outcome.changed += 1;
                if harmless.contains(&printed) {
                    return;
                }
                let whole = Trial { rules, passes };
                let is_sound = || whole.judge(module, input, Ok(expected.clone()), inputs).is_ok();
                match whole.judge(module, input, output, inputs) {
                    Err(fault) if *is_usual_sound.get_or_insert_with(is_sound) => {
                        outcome.fault =
                            Some(Box::new(Fault { has_optional_rules: variant.has_optional_rules, ..*fault }));
                    }
                    _ => _ = harmless.insert(printed),
                }
            });
        }
        self.hunted.retain(|(_, outcome)| outcome.fault.is_none() && outcome.stopped < MOST_STOPS);
        Some(expected)
    }
}
