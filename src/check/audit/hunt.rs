//! Looks for a counterexample to each mutant.
//!
//! A mutant runs only on a function where its rule gives something else, and its output is interpreted only if that
//! is new.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::probe::Probe;
use super::{Fault, Mutant, Scope, Trial};
use crate::ir::{Function, Module};
use crate::pipeline::{Pass, Round, RuleSet};

pub struct Hunt<'a> {
    pub rules: &'a RuleSet,
    pub scope: &'a Scope,
    /// These are tried first.
    pub files: &'a [Module],
    /// A mutant is given up once it has run on this many generated functions.
    pub tries: usize,
    /// Told of each generated module that one share of the mutants is done with, as a part of the whole work.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

#[derive(Default)]
pub struct Outcome {
    pub fault: Option<Box<Fault>>,
    /// How often the edit changed what its rule derives, and how often the output.
    pub reached: usize,
    pub changed: usize,
}

/// One thread's mutants, with its own rules to edit.
struct Share<'a> {
    watched: &'a RuleSet,
    editable: RuleSet,
    inputs: u32,
    hunted: Vec<(&'a Mutant, &'a mut Outcome)>,
}

impl Hunt<'_> {
    /// One outcome for each mutant. Each is hunted by itself, so the number of threads does not show.
    pub fn run(&self, mutants: &[Mutant]) -> Vec<Outcome> {
        let mut outcomes: Vec<_> = mutants.iter().map(|_| Outcome::default()).collect();
        let (watched, threads) = (&self.rules.clone().watched(), rayon::current_num_threads().min(mutants.len()));
        let editable = || self.rules.clone().traced();
        let share = |_| Share { watched, editable: editable(), inputs: self.scope.inputs, hunted: Vec::new() };
        let mut shares: Vec<_> = (0..threads).map(share).collect();
        for (index, pair) in mutants.iter().zip(&mut outcomes).enumerate() {
            shares[index % threads].hunted.push(pair);
        }
        shares.into_par_iter().for_each(|mut share| {
            self.files.iter().for_each(|module| share.try_module(module, &self.scope.passes));
            let from_files: Vec<_> = share.hunted.iter().map(|(mutant, outcome)| (*mutant, outcome.reached)).collect();
            for batch in 0..self.scope.batches() {
                share.hunted.retain(|(mutant, outcome)| {
                    let earlier = from_files.iter().find(|(other, _)| std::ptr::eq(*other, *mutant));
                    outcome.reached - earlier.map_or(0, |earlier| earlier.1) < self.tries
                });
                if !share.hunted.is_empty() {
                    share.try_module(&self.scope.batch(batch), &self.scope.passes);
                }
                (self.progress)(1.0 / (threads * self.scope.batches()) as f64);
            }
        });
        outcomes
    }
}

impl Share<'_> {
    /// Tries each pass alone, and after those before it.
    fn try_module(&mut self, module: &Module, passes: &[Pass]) {
        for original in &module.functions {
            let mut earlier: Option<Function> = None;
            for last in 0..passes.len() {
                let alone = self.try_pass(module, original, &passes[last..=last]);
                earlier = match earlier.filter(|earlier| earlier.changed) {
                    Some(earlier) => self.try_pass(module, &earlier, &passes[..=last]),
                    None => alone,
                };
            }
        }
    }

    /// Tries the last of `passes` on `input`, which the others have made, and returns its unmutated output.
    fn try_pass(&mut self, module: &Module, input: &Function, passes: &[Pass]) -> Option<Function> {
        let last = passes.get(passes.len() - 1..).filter(|_| !self.hunted.is_empty())?;
        let mut reached = vec![false; self.hunted.len()];
        let mut observe = |round: &Round| {
            let probe = Probe::new(round);
            for ((mutant, _), reached) in self.hunted.iter().zip(&mut reached).filter(|(_, reached)| !**reached) {
                let rest = mutant.remainder.as_ref();
                *reached = rest.map_or_else(|| probe.is_needed(mutant.rule), |rest| probe.adds_a_row(rest));
            }
        };
        let unmutated = Trial { rules: self.watched, passes: last };
        let expected = unmutated.run(module, input, &mut observe).ok()?;
        let text = |function: &Function| crate::text::annotated_function(&module.context, function, |_| None);
        let (mut usual, mut harmless, mut is_usual_sound) = (None, FxHashSet::default(), None);
        let inputs = self.inputs;
        for ((mutant, outcome), _) in self.hunted.iter_mut().zip(reached).filter(|(_, reached)| *reached) {
            outcome.reached += 1;
            mutant.applied(&mut self.editable, |rules| {
                let output = Trial { rules, passes: last }.run(module, input, &mut |_| {});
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
                    Err(fault) if *is_usual_sound.get_or_insert_with(is_sound) => outcome.fault = Some(fault),
                    _ => _ = harmless.insert(printed),
                }
            });
        }
        self.hunted.retain(|(_, outcome)| outcome.fault.is_none());
        Some(expected)
    }
}
