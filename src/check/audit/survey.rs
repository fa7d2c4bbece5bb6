//! Optimises generated functions and checks each, noting which rules fire.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use cranelift_entity::EntityRef;
use rayon::prelude::*;

use super::probe::Probe;
use super::{BATCH, Fault, Scope, Trial};
use crate::check::Verdict;
use crate::datalog::{Polarities, Polarity, Rule, RuleId};
use crate::pipeline::{Round, RuleSet};

/// Rules are traced on this many functions. The rest run at full speed.
const TRACED: usize = 10_000;

pub struct Survey {
    pub fault: Option<Box<Fault>>,
    /// The functions that were changed and passed, that were left alone, and that had no defined run.
    pub passed: usize,
    pub unchanged: usize,
    pub skipped: usize,
    /// The rules that plans rest on, and that gave nothing in the first `traced` functions.
    pub unfired: Vec<RuleId>,
    pub traced: usize,
}

/// Stops at the first fault. `progress` is told of each function.
pub fn survey(rules: &RuleSet, scope: &Scope, progress: &(dyn Fn() + Sync)) -> Survey {
    let (program, watched) = (rules.program(), rules.clone().watched());
    // Invariants, and the rules that only `why` and `memssa` read, cannot change the output.
    let polarities = Polarities::along(program, |_| true);
    let matters =
        |(id, rule): (RuleId, &Rule)| rules.engine().enabled[id] && polarities[rule.head.relation] != Polarity::Neutral;
    let fired: Vec<_> = program.rules.iter().map(|rule| AtomicBool::new(!matters(rule))).collect();
    let unfired = || program.rules.iter().filter(|(id, _)| !fired[id.index()].load(Relaxed));
    let [passed, unchanged, skipped] = <[AtomicUsize; 3]>::default();
    let fault = (0..scope.batches()).into_par_iter().by_exponential_blocks().find_map_first(|batch| {
        let (module, is_traced) = (scope.batch(batch), batch * BATCH < TRACED);
        module.functions[..scope.size(batch)].iter().enumerate().find_map(|(index, function)| {
            // An earlier pass can take away all that a later one would get wrong, so some functions skip them.
            let first = if index % 4 == 3 { scope.passes.len().saturating_sub(1) } else { 0 };
            let rules = if is_traced { &watched } else { rules };
            let trial = Trial { rules, passes: &scope.passes[first..] };
            let mut is_changed = false;
            let outcome = trial.run(&module, function, &mut |round: &Round| {
                is_changed |= round.rewrite.is_some();
                if is_traced {
                    let probe = Probe::new(round);
                    let firing = unfired().filter(|(_, rule)| probe.fires(rule));
                    firing.for_each(|(id, _)| fired[id.index()].store(true, Relaxed));
                }
            });
            progress();
            let count =
                match (is_changed || outcome.is_err()).then(|| trial.judge(&module, function, outcome, scope.inputs)) {
                    None => &unchanged,
                    Some(Err(fault)) => return Some(fault),
                    Some(Ok(Verdict::Skipped(_))) => &skipped,
                    Some(Ok(_)) => &passed,
                };
            count.fetch_add(1, Relaxed);
            None
        })
    });
    let [passed, unchanged, skipped] = [passed, unchanged, skipped].map(AtomicUsize::into_inner);
    let unfired = unfired().map(|(id, _)| id).collect();
    Survey { fault, passed, unchanged, skipped, unfired, traced: scope.count.min(TRACED) }
}
