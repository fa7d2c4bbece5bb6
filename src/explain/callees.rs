//! Follows a proof or a refusal into the bodies of the callees that it rests on.

use rustc_hash::FxHashSet;

use super::Setting;
use super::diagnosis::Diagnosis;
use super::model::{Culprit, Step, Verdict};
use super::search::{Goal, Search};
use super::tree::Tree;
use super::wording::{Pieces, Speaker, function_name};
use crate::datalog::Tables;
use crate::facts::{Claim, Encode};
use crate::pipeline::{Claims, questions};
use crate::rewrite::Plans;

/// How many claims are followed from one function, and through how many calls.
const MOST_CLAIMS: usize = 4;
const DEEPEST_CALL: usize = 12;
/// How many rows of a claim get a proof.
const MOST_ROWS: usize = 6;

/// The relations whose rows come with each claim.
const ROWS: [(&str, &[&str]); 2] =
    [("effects", &["body_global", "body_argument", "body_effect"]), ("exits", &["body_promise"])];

/// Adds to `proof` the claims about callees that `goal` has been given. For a refusal it adds those that the calls
/// among the culprits have failed, and returns what refutes the first.
pub fn extend(speaker: Speaker, goal: &Goal, refusal: Option<&Verdict>, proof: &mut Step) -> Option<Culprit> {
    let function = speaker.facts.function;
    let (sort, cell) = (speaker.search.relation(goal).columns.first()?.sort, *goal.cells.first()?);
    let scope = speaker.block(sort, cell).map_or(speaker.value(sort, cell), |header| function.terminator(header))?;
    let is_culprit = |call| refusal.is_some_and(|it| it.culprits.iter().any(|it| it.span == function.origin(call)));
    // Claims are settled afresh, since the order of their refutations picks the reasons that are shown.
    let mut walk =
        Walk { setting: speaker.setting, claims: Claims::default(), seen: FxHashSet::default(), culprit: None };
    let mut asked = questions(&Plans::new(speaker.search.0)).ok()?;
    asked.retain(|&(own, call, claim)| own == scope && (is_culprit(call) || speaker.facts.summary(claim).is_some()));
    let steps = asked.into_iter().filter_map(|(_, _, claim)| {
        let holds = walk.settle(claim)?;
        (!holds || speaker.facts.summary(claim).is_some()).then(|| walk.step(claim, holds, DEEPEST_CALL))?
    });
    proof.steps.extend(steps.take(MOST_CLAIMS));
    walk.culprit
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
        self.claims.settle(&runner, bodies, claim, &mut |_| {}).ok().map(|summary| summary.is_some())
    }

    /// The proof or the refutation of a settled claim, unless it has been shown.
    fn step(&mut self, claim: Claim, holds: bool, depth: usize) -> Option<Step> {
        let setting = self.setting;
        self.seen.insert(claim).then_some(())?;
        let (runner, tables) = (setting.runner(setting.rules), &mut Tables::new(setting.rules.program(), false));
        let examined = self.claims.examine(&runner, &setting.graph.bodies, claim, tables, |round, read| {
            let speaker =
                Speaker { setting, search: Search(round.database), facts: round.facts, pieces: &Pieces::default() };
            let goal = Goal::fact(
                *speaker.program().relation_ids.get("claim_holds")?,
                &[claim.name.encode(), claim.index.encode()],
            );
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
    let name = speaker.facts.names.text(claim.name);
    let relations = ROWS.iter().filter(|rows| rows.0 == name).flat_map(|rows| rows.1);
    let relations = relations.filter_map(|&relation| speaker.program().relation_ids.get(relation));
    let rows = relations.flat_map(|&relation| {
        let any = Goal { relation, known: 0, cells: vec![0; speaker.program().relations[relation].columns.len()] };
        speaker.search.examples(&any)
    });
    step.steps.extend(rows.take(MOST_ROWS).map(|row| Tree::below(speaker, &row, 0)));
    (step, None)
}

fn refuted(speaker: Speaker, goal: &Goal) -> (Step, Option<Culprit>) {
    let culprit = Diagnosis::of(speaker, goal).culprits.into_iter().next();
    (Tree::below(speaker, goal, 1), culprit)
}
