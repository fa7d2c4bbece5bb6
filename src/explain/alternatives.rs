//! Finds the rules that are switched off, and would have promoted a refused candidate, wholly or in part.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::grounds::Memo;
use super::model::{Extent, Key};
use super::verdicts::Effort;
use super::{Setting, Verdict};
use crate::datalog::{RuleId, Step};
use crate::ir::Function;
use crate::pipeline::{CallGraph, Pass, RuleSet};

type Extents = FxHashMap<Key, Extent>;

/// The first steps of `pass`, as far as no rule that is off bears on them. While those apply, every run is the same.
pub(super) fn common_steps<'a>(rules: &'a RuleSet, pass: Option<&Pass>) -> &'a [Step] {
    // Edited rules may have switched off a policy, which bears on every step.
    let (program, pass) = (rules.program(), pass.filter(|_| !rules.is_edited()));
    let steps = pass.and_then(|pass| program.pass(pass.name())).map_or(&[][..], |pass| &pass.steps);
    let runs = |rule| rules.engine().exhaustive || !program.rules[rule].is_exhaustive;
    let is_common = |step: &&Step| {
        let plans = step.rewrites.iter().flat_map(|&rewrite| &program.rewrites[rewrite].plans);
        let read = program.reached_from(plans.chain(&step.edits).copied(), runs);
        program.rules.iter().all(|(id, rule)| rules.engine().enabled[id] || !read[rule.head.relation])
    };
    &steps[..steps.iter().take_while(is_common).count()]
}

/// A rule set with some more rules on, and the callees as it leaves them.
type Alternative<'a> = Arc<OnceLock<(RuleSet, CallGraph<'a>)>>;

/// The rule set with some of its switched-off rules on.
pub struct Alternatives<'a> {
    rules: &'a RuleSet,
    functions: &'a [Function],
    off: Vec<RuleId>,
    /// By the rules that are switched on.
    made: Memo<Vec<RuleId>, Alternative<'a>>,
}

impl<'a> Alternatives<'a> {
    pub fn new(rules: &'a RuleSet, functions: &'a [Function]) -> Self {
        let off = rules.program().rules.keys().filter(|&rule| !rules.engine().enabled[rule]).collect();
        Alternatives { rules, functions, off, made: Memo::new() }
    }

    /// Frees the callees in parallel, since they are as many as the module's functions.
    pub fn free(self) {
        let made = self.made.into_map().into_par_iter();
        made.filter_map(|(_, made)| Arc::into_inner(made)?.into_inner()).for_each(|(_, graph)| graph.bodies.free());
    }

    /// Only a run can tell, since a rule may act through a rewrite that opens the way for another.
    pub(super) fn try_on(&self, setting: &Setting, function: &Function, effort: Effort, verdicts: &mut [Verdict]) {
        if self.off.is_empty() || verdicts.iter().all(|verdict| verdict.promoted) {
            return;
        }
        let extents_with = |on: &[RuleId], wanted: &FxHashSet<Key>| {
            let made = self.made.get(on.to_vec(), Arc::default);
            let (rules, graph) = made.get_or_init(|| {
                let mut rules = self.rules.clone();
                on.iter().for_each(|&rule| rules.switch(rule, true));
                (rules, CallGraph::new(self.functions))
            });
            let judged = setting.judge(rules, graph, Effort::Outcome, Some(wanted), function).unwrap_or_default();
            (judged.verdicts.iter().map(|it| (it.key.clone(), it.extent())).collect::<Extents>(), judged.fired)
        };
        let gains = |verdict: &Verdict, extents: &Extents| extents.get(&verdict.key) > Some(&verdict.extent());
        let refused = verdicts.iter().filter(|verdict| !verdict.promoted).map(|verdict| verdict.key.clone());
        let (boldest, fired) = extents_with(&self.off, &refused.collect());
        let mut missed: Vec<_> = verdicts.iter_mut().filter(|it| gains(it, &boldest)).collect();
        let keys = |missed: &[&mut Verdict]| missed.iter().map(|verdict| verdict.key.clone()).collect();
        let name = |rule: RuleId| self.rules.program().rules[rule].name().to_owned();
        // Each run costs as much as optimising the function, so a listing makes do with the first rule, of those that fired.
        let is_idle = |rule: &RuleId| self.rules.program().rules[*rule].is_optional() && !fired.contains(rule);
        let mut idle: Vec<_> = self.off.iter().copied().filter(is_idle).collect();
        // The others may have left such a rule nothing to do. One run of them all mostly shows that they have not.
        if effort == Effort::Proof && !missed.is_empty() && !idle.is_empty() {
            let (extents, fired) = extents_with(&idle, &keys(&missed));
            if !fired.is_empty() || missed.iter().any(|it| gains(it, &extents)) {
                idle.clear();
            }
        }
        for &rule in self.off.iter().filter(|rule| self.off.len() > 1 && !idle.contains(rule)) {
            missed.retain(|verdict| effort == Effort::Proof || verdict.would_fire.is_empty());
            if missed.is_empty() {
                break;
            }
            let (extents, _) = extents_with(&[rule], &keys(&missed));
            missed.iter_mut().filter(|it| gains(it, &extents)).for_each(|it| it.would_fire.push(name(rule)));
        }
        for verdict in missed.into_iter().filter(|verdict| verdict.would_fire.is_empty()) {
            verdict.would_fire = vec![self.off.iter().map(|&rule| name(rule)).collect::<Vec<_>>().join(",")];
        }
    }
}
