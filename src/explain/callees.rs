//! Follows a proof or a refusal into the bodies of the callees that it rests on.

use rustc_hash::FxHashSet;

use super::Setting;
use super::diagnosis::Diagnosis;
use super::model::{Culprit, Step, StepKind};
use super::search::{Goal, Search};
use super::tree::Tree;
use super::wording::{Pieces, Speaker, function_name};
use crate::datalog::{Cell, Tables};
use crate::facts::{Claim, Encode};
use crate::ir::Value;
use crate::pipeline::{Claims, questions};
use crate::rewrite::rows::{BodyArgument, BodyEffect, BodyGlobal, BodyIgnored, BodyPromise, BodyReturns, ClaimHolds};
use crate::rewrite::{Plans, TypedRow};

/// How many claims are followed from one function, and through how many calls.
const MOST_CLAIMS: usize = 4;
const DEEPEST_CALL: usize = 12;
/// How many claims are looked at to find those that fail.
const MOST_SETTLED: usize = 32;
/// How many rows of a claim get a proof.
const MOST_ROWS: usize = 6;

/// Adds to `proof` the claims about callees that `goal` has been given, and those about the calls among `culprits`.
/// Returns what refutes the first that fails.
pub fn extend(speaker: Speaker, goal: &Goal, culprits: &[Culprit], proof: &mut Step) -> Option<Culprit> {
    let (function, setting) = (speaker.facts.function, speaker.setting);
    let (sort, cell) = (speaker.search.relation(goal).columns.first()?.sort, *goal.cells.first()?);
    let scope = speaker.block(sort, cell).map_or(speaker.value(sort, cell), |header| function.terminator(header))?;
    proof.steps.extend(ignored_bodies(speaker, culprits));
    let is_given = |claim| speaker.facts.summary(claim).is_some();
    let mut asked = questions(&Plans::new(speaker.search.0)).ok()?;
    asked.retain(|&(own, call, claim)| own == scope && (is_given(claim) || is_among(speaker, call, culprits)));
    // Claims are settled afresh, since the order of their refutations picks the reasons that are shown.
    let mut walk = Walk { setting, claims: Claims::default(), seen: FxHashSet::default(), culprit: None };
    let settled = asked.into_iter().take(MOST_SETTLED).filter_map(|(_, _, claim)| Some((walk.settle(claim)?, claim)));
    let mut settled: Vec<_> = settled.collect();
    settled.sort_by_key(|&(holds, _)| holds);
    let steps = settled.into_iter().filter_map(|(holds, claim)| {
        if !holds || is_given(claim) {
            return walk.step(claim, holds, DEEPEST_CALL);
        }
        let step = walk.step(claim, holds, 0)?;
        Some(Step { sentence: step.sentence.clone() + ", but that went unused, since other obstacles remain", ..step })
    });
    proof.steps.extend(steps.take(MOST_CLAIMS));
    walk.culprit
}

fn is_among(speaker: Speaker, instruction: Value, culprits: &[Culprit]) -> bool {
    culprits.iter().any(|culprit| culprit.span == speaker.facts.function.origin(instruction))
}

/// Why the calls among `culprits` are not judged by their callees' bodies.
fn ignored(speaker: Speaker, culprits: &[Culprit]) -> impl Iterator<Item = Goal> {
    let function = speaker.facts.function;
    // A culprit in a callee has a value of that function.
    let is_own = |it: &&Culprit| function.body.range().contains(&it.span.range().start);
    let calls = culprits.iter().filter(is_own).filter_map(|culprit| culprit.instruction);
    calls.filter_map(move |call| rows::<BodyIgnored>(speaker, &[call.encode()]).into_iter().next())
}

fn ignored_bodies(speaker: Speaker, culprits: &[Culprit]) -> Vec<Step> {
    let step = |fact| Step { kind: StepKind::Blocks, ..Tree::below(speaker, &fact, 0) };
    ignored(speaker, culprits).take(MOST_CLAIMS).map(step).collect()
}

/// The same as advice, if it is so of the first culprit.
pub fn hint(speaker: Speaker, culprits: &[Culprit]) -> Option<String> {
    let fact = ignored(speaker, culprits.get(..1)?).next()?;
    Some(format!("{}; {}", speaker.sentence(&fact), speaker.search.relation(&fact).header.marks.text("hint")?))
}

/// Some rows of a relation that start with `key`. Edited rules may have no such relation.
fn rows<T: TypedRow>(speaker: Speaker, key: &[Cell]) -> Vec<Goal> {
    speaker.search.goal::<T>(key).map_or_else(Vec::new, |goal| speaker.search.examples(&goal))
}

struct Walk<'a> {
    setting: &'a Setting<'a>,
    claims: Claims,
    seen: FxHashSet<Claim>,
    culprit: Option<Culprit>,
}

impl Walk<'_> {
    fn settle(&mut self, claim: Claim) -> Option<bool> {
        let (runner, bodies) = (self.setting.runner(self.setting.rules), &self.setting.graph.bodies);
        let tables = &mut Tables::new(runner.rules.program(), false);
        self.claims.settle(&runner, bodies, claim, tables, &mut |_| {}).ok().map(|summary| summary.is_some())
    }

    /// The proof or the refutation of a settled claim, unless it has been shown.
    fn step(&mut self, claim: Claim, holds: bool, depth: usize) -> Option<Step> {
        let setting = self.setting;
        self.seen.insert(claim).then_some(())?;
        let (runner, tables) = (setting.runner(setting.rules), &mut Tables::new(setting.rules.program(), false));
        let examined = self.claims.examine(&runner, &setting.graph.bodies, claim, tables, |round, read| {
            let speaker =
                Speaker { setting, search: Search(round.database), facts: round.facts, pieces: &Pieces::default() };
            let goal =
                Goal::fact(ClaimHolds::relation_in(round.database)?, &[claim.name.encode(), claim.index.encode()]);
            let step = if holds { upheld(speaker, &goal, claim) } else { refuted(speaker, &goal) };
            let mut read = read.take();
            read.retain(|&other| round.facts.summary(other).is_some() == holds);
            Some((step, read))
        });
        let ((mut step, culprit), read) = examined.ok()???;
        step.sentence = format!("in {}, {}", function_name(setting.context, claim.callee), step.sentence);
        step.folded |= depth == 0 && !read.is_empty();
        let below = read.into_iter().filter(|_| depth > 0).filter_map(|other| self.step(other, holds, depth - 1));
        step.steps.extend(below.take(if holds { MOST_CLAIMS.min(depth / 4) } else { 1 }));
        // The innermost refutation has come first.
        self.culprit = self.culprit.take().or(culprit);
        Some(step)
    }
}

fn upheld(speaker: Speaker, goal: &Goal, claim: Claim) -> (Step, Option<Culprit>) {
    let mut step = Tree::below(speaker, goal, 1);
    let rows = match &*speaker.facts.names.text(claim.name) {
        "effects" => [rows::<BodyGlobal>, rows::<BodyArgument>, rows::<BodyEffect>].map(|of| of(speaker, &[])).concat(),
        "exits" => rows::<BodyPromise>(speaker, &[]),
        "captures" => rows::<BodyReturns>(speaker, &[]),
        _ => Vec::new(),
    };
    step.steps.extend(rows.iter().take(MOST_ROWS).map(|row| Tree::below(speaker, row, 0)));
    (step, None)
}

fn refuted(speaker: Speaker, goal: &Goal) -> (Step, Option<Culprit>) {
    let (mut step, mut culprits) = (Tree::below(speaker, goal, 1), Diagnosis::of(speaker, goal).culprits);
    culprits.truncate(1);
    step.steps.extend(ignored_bodies(speaker, &culprits));
    (step, culprits.pop())
}
