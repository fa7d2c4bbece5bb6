//! Fills in the verdict on one candidate: its names and place, and at the end its reason and proof.

use super::bytes::Leftover;
use super::callees::Asked;
use super::diagnosis::{Diagnosis, NOT_SHOWN};
use super::model::{Obligation, Step, StepKind, Verdict};
use super::places::{self, Variables};
use super::search::Goal;
use super::target::aliases;
use super::topics::Topic;
use super::tree::Tree;
use super::wording::{Speaker, shortened};
use super::{Setting, asides, callees, symbols};
use crate::datalog::Cell;
use crate::facts::Encode;
use crate::ir::{Function, Opcode, Value};
use crate::text::{global_text, value_text};

/// How many pieces of one alloca get a tree of their own.
pub const MOST_TREES: usize = 8;

/// How much is found out about each candidate.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Effort {
    Outcome,
    Reason,
    Proof,
}

/// What is known so far of one subject.
pub struct Candidate {
    pub verdict: Verdict,
    /// Whether its verdict relation held when it was last seen.
    pub held: bool,
    /// Whether its pass has ended, and left it with a verdict.
    pub judged: bool,
    /// Whether its rewrite has been applied. What is found there later is what the rewrite has left.
    pub is_done: bool,
    /// What has had its proof: the subject, or some pieces of it.
    pub proved: Vec<(Option<Value>, Step)>,
}

/// A sentence about the verdict, which calls the subject by its name in the input.
pub fn summary(speaker: Speaker, verdict: &Verdict, template: &str, goal: &Goal, subject: Option<&Cell>) -> String {
    let name = match &verdict.variable {
        Some(variable) if verdict.subject.get(1..) != Some(variable) => format!("{} (`{variable}`)", verdict.subject),
        _ => verdict.subject.clone() + &verdict.via.as_ref().map_or_else(String::new, |via| format!(" (via {via})")),
    };
    speaker.fill(template, goal, &|value| (Some(&value.encode()) == subject).then(|| name.clone()))
}

impl Setting<'_> {
    pub(super) fn blank(&self, function: &Function, topic: Topic) -> Verdict {
        Verdict {
            file: self.context.source.name.clone(),
            function: symbols::symbol(self.context, function.global),
            function_text: global_text(self.context, function.global),
            pass: topic.label.to_owned(),
            relation: topic.relation.name().to_owned(),
            span: self.context.global(function.global).origin,
            ..Verdict::default()
        }
    }

    /// Fills in where a subject is, and what the source calls it.
    pub(super) fn describe(&self, verdict: &mut Verdict, function: &Function, subject: Value, variables: &Variables) {
        let is_object = !function.is_instruction(subject) || function.opcode(subject) == Opcode::Alloca;
        let variable = variables.of(self.context, function, subject).first().copied().filter(|_| is_object);
        verdict.variable = variable.and_then(|variable| places::variable_name(self.context, variable));
        verdict.source = variable.and_then(|variable| places::place(self.context, variable));
        let known_name = |alias| {
            let variable = variables.of(self.context, function, alias).first().copied();
            let in_source = variable.and_then(|variable| places::variable_name(self.context, variable));
            let global = function.as_global(alias).filter(|_| alias != subject);
            in_source
                .map(|name| format!("`{name}`"))
                .or_else(|| global.map(|_| value_text(self.context, function, alias)))
        };
        let addresses = aliases(function, subject).skip(usize::from(function.opcode(subject) == Opcode::Load));
        verdict.via = addresses.filter(|_| !is_object).find_map(known_name);
        if function.is_instruction(subject) && !function.origin(subject).is_empty() {
            verdict.span = function.origin(subject);
            verdict.source = verdict.source.take().or_else(|| places::own_place(self.context, function, subject));
        }
    }
}

impl Candidate {
    /// Records the lesser outcome of `verdict`, if that holds.
    pub(super) fn note_fallback(&mut self, speaker: Speaker, verdict: &Goal) {
        let mark = speaker.search.relation(verdict).header.marks.get("fallback");
        if let Some([name, words, ..]) = mark.map(|mark| &mark.arguments[..])
            && let Some(fallback) = speaker.program().find_relation(&name.text)
            && speaker.search.holds(&Goal::fact(fallback, verdict.key()))
        {
            self.verdict.fallback = Some(words.text.clone());
        }
    }

    /// Gives the verdict, when `left` is what remains of the candidate.
    pub(super) fn conclude(&mut self, speaker: Speaker, asked: &Asked, effort: Effort, left: &[Goal]) {
        let verdict = &mut self.verdict;
        (self.judged, verdict.promoted) = (true, left.is_empty());
        verdict.fallback.take_if(|_| left.is_empty());
        let mut leftovers = Vec::new();
        for goal in left.iter().filter(|_| effort > Effort::Outcome) {
            let Diagnosis { reason, mut because, culprits, mut hints, others } = match speaker.search.holds(goal) {
                true => Diagnosis {
                    reason: "no_plan".to_owned(),
                    because: "no rule gives a plan to carry out the verdict".to_owned(),
                    ..Diagnosis::default()
                },
                false => Diagnosis::of(speaker, goal),
            };
            because.extend(asides::marked(speaker, goal, "detail", 1).iter().map(|detail| format!("; {detail}")));
            for failed in [Obligation { reason: reason.clone(), because: because.clone() }].into_iter().chain(others) {
                if verdict.obligations.iter().all(|known| known.reason != failed.reason) {
                    verdict.obligations.push(failed);
                }
            }
            // A hint speaks of one obligation, and cures nothing while another fails too.
            hints.retain(|_| verdict.obligations.len() == 1);
            if speaker.setting.helps {
                hints.extend(asides::marked(speaker, goal, "help", usize::MAX));
                verdict.refused_rules.extend(asides::refused_rules(speaker, goal));
            }
            verdict.reason.get_or_insert_with(|| reason.clone());
            verdict.because.get_or_insert_with(|| because.clone());
            verdict.culprits.extend(culprits);
            let new: Vec<_> = hints.into_iter().filter(|hint| !verdict.hints.contains(hint)).collect();
            verdict.hints.extend(new);
            let piece = goal.key().last().and_then(|&cell| speaker.pieces.get(&crate::facts::Decode::decode(cell)?));
            leftovers.push(Leftover { bytes: piece.map_or(0..i64::MAX, |piece| piece.1.clone()), reason, because });
        }
        if let (Some(goal), Some(because)) = (left.first(), &verdict.because) {
            let relation = speaker.search.relation(goal);
            verdict.summary = match relation.header.marks.text("refusal") {
                Some(refusal) => summary(speaker, verdict, refusal, goal, goal.key().last()),
                None => NOT_SHOWN.to_owned() + &summary(speaker, verdict, relation.sentence(), goal, goal.key().last()),
            };
            if leftovers.iter().all(|left| left.bytes.end != i64::MAX) {
                leftovers.sort_by_key(|left| left.bytes.start);
                let ranges: Vec<_> = leftovers.iter().map(|left| format!("{:?}", left.bytes)).collect();
                verdict.summary += &format!(" (only bytes {})", shortened(&ranges.join(", "), 60));
            }
            if verdict.culprits.is_empty() && speaker.setting.culprits {
                verdict.culprits.push(speaker.setting.culprit(verdict.span, because.clone()));
            }
        }
        if effort < Effort::Proof {
            return;
        }
        verdict.hints.splice(..0, callees::hint(speaker, &verdict.culprits));
        verdict.bytes.iter_mut().for_each(|map| map.settle(&leftovers));
        let promoted = verdict.promoted;
        let refuted = left.iter().take(MOST_TREES).map(|goal| {
            let mut refutation = Tree::of(speaker, goal, speaker.setting.depth);
            let in_callee = callees::extend(speaker, asked, goal, &verdict.culprits, &mut refutation);
            verdict.culprits.extend(in_callee);
            refutation
        });
        let (kind, mut steps): (_, Vec<_>) = match promoted {
            true => (StepKind::Holds, self.proved.drain(..).map(|(_, proof)| proof).collect()),
            false => (StepKind::Missing, refuted.collect()),
        };
        let only = (steps.len() == 1).then(|| steps.remove(0));
        verdict.proof =
            only.or_else(|| Some(Step { kind, sentence: verdict.summary.clone(), steps, ..Step::default() }));
    }
}
