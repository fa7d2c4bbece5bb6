//! Follows the candidates of one function through the rounds, and gives each its final verdict.
//!
//! An alloca is promoted if none of its pieces is left. Any other candidate is promoted if it goes after its verdict
//! has held. What is still there in the last round of its pass is refused, and explained from that round.

use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::callees::Asked;
use super::model::{Key, Step, StepKind, Verdict};
use super::places::{self, Variables};
use super::search::{Goal, Recall};
use super::target::Matches;
use super::topics::Topic;
use super::tree::Tree;
use super::verdicts::{Candidate, Effort, MOST_TREES, summary};
use super::wording::{Pieces, Speaker};
use super::{Setting, bytes, callees};
use crate::datalog::Cell;
use crate::facts::Encode;
use crate::ir::{Block, Function, Opcode, Span, Value};
use crate::pipeline::{OPTNONE_ADVICE, Pass, Round};
use crate::rewrite::TypedRow;
use crate::rewrite::rows::{Chosen, LocationAt, PromoteLocationsPlan, PromoteNewPlan, Promoted, SplitPlan};
use crate::text::{block_text, value_text};

/// The step that lends allocas to calls.
const LENDING: &str = "stand_in";

pub struct Follower<'a> {
    setting: &'a Setting<'a>,
    effort: Effort,
    /// If given, no other candidate is followed.
    only: Option<&'a FxHashSet<Key>>,
    /// Those that have a candidate to follow.
    topics: Vec<Topic<'a>>,
    matches: Matches,
    candidates: IndexMap<Key, Box<Candidate>, FxBuildHasher>,
    pieces: Pieces,
    asked: Asked,
    /// What the allocas that the last round's split made hold, in the order that they were made.
    expected: Vec<(Value, Option<Range<i64>>)>,
    values_before: usize,
    /// The stores that a promotion leaves in its loop may have a new address, and are still no new candidate.
    promoted_places: FxHashSet<(Block, Value, i64)>,
}

fn allocas(function: &Function) -> impl Iterator<Item = Value> {
    function.all_instructions().filter(|&value| function.opcode(value) == Opcode::Alloca)
}

fn alloca_key(function: &Function, alloca: Value) -> Key {
    Key { relation: None, columns: vec![(function.origin(alloca), None)] }
}

impl<'a> Follower<'a> {
    pub fn new(
        setting: &'a Setting<'a>,
        effort: Effort,
        only: Option<&'a FxHashSet<Key>>,
        function: &Function,
    ) -> Option<Follower<'a>> {
        let mut matches = Matches::default();
        setting.target.as_ref().inspect(|target| matches.extend(setting, function, target));
        let (candidates, pieces, expected, promoted_places) = Default::default();
        let is_wanted = |topic: &Topic| {
            let relation = (!topic.judges_allocas).then(|| topic.relation.name());
            only.is_none_or(|only| only.iter().any(|key| key.relation.as_deref() == relation))
        };
        (setting.target.is_none() || !matches.is_empty()).then(|| Follower {
            setting,
            effort,
            only,
            topics: setting.topics.iter().copied().filter(is_wanted).collect(),
            matches,
            candidates,
            pieces,
            asked: Asked::default(),
            expected,
            values_before: 0,
            promoted_places,
        })
    }

    pub fn observe(&mut self, round: &Round) {
        let function = round.facts.function;
        self.name_pieces(function);
        self.asked = Asked::default();
        if let Some(target) = self.setting.target.as_ref().filter(|_| round.number == 1) {
            self.matches.extend(self.setting, function, target);
        }
        let pieces = std::mem::take(&mut self.pieces);
        let speaker = Speaker {
            setting: self.setting,
            search: &Recall::new(round.database),
            facts: round.facts,
            pieces: &pieces,
        };
        let first = self.setting.options.passes.first().map(|pass| pass.name());
        for &topic in self.topics.clone().iter().filter(|topic| topic.pass.or(first) == Some(round.pass.name())) {
            if topic.judges_allocas {
                self.follow_allocas(speaker, round, topic);
            } else if !round.applies(PromoteNewPlan::NAME) || topic.pass.is_none() {
                // Before that step, the function holds slots that a rewrite only passes values through.
                self.follow_others(speaker, round, topic);
            }
        }
        if round.applies(SplitPlan::NAME) {
            self.expect_pieces(speaker);
        }
        self.pieces = pieces;
    }

    fn expect_pieces(&mut self, speaker: Speaker) {
        let function = speaker.facts.function;
        let mut split: Vec<_> = allocas(function).filter(|&alloca| bytes::is_split(speaker, alloca)).collect();
        split.sort();
        for alloca in split {
            let known = speaker.pieces.get(&alloca);
            let (whole, from) = known.map_or((alloca, 0), |(whole, bytes)| (*whole, bytes.start));
            let is_all =
                |part: &Range<i64>| known.is_none() && Some(part.end - part.start) == bytes::size(speaker, alloca);
            let parts = bytes::partitions(speaker, alloca).into_iter();
            self.expected
                .extend(parts.map(|part| (whole, (!is_all(&part)).then(|| from + part.start..from + part.end))));
        }
        self.values_before = function.value_count();
    }

    fn name_pieces(&mut self, function: &Function) {
        let new = function.all_values().skip(self.values_before);
        let made = new.filter(|&value| function.is_instruction(value) && function.opcode(value) == Opcode::Alloca);
        let named = self.expected.drain(..).zip(made);
        self.pieces.extend(named.filter_map(|((whole, bytes), piece)| Some((piece, (whole, bytes?)))));
    }

    fn follow_allocas(&mut self, speaker: Speaker, round: &Round, topic: Topic) {
        let (function, is_last) = (speaker.facts.function, round.step.is_none());
        if !(round.number == 1 || is_last || round.rewrite() == Some(LENDING) || self.effort == Effort::Proof) {
            return;
        }
        let mut variables = None;
        let mut left = FxHashMap::<_, Vec<_>>::default();
        for alloca in allocas(function) {
            let (key, goal) = (alloca_key(function, alloca), Goal::fact(topic.id, &[alloca.encode()]));
            if round.number == 1 && (function.is_from_input(alloca) || self.candidates.contains_key(&key)) {
                self.candidates.swap_remove(&key);
                self.enter(speaker, topic, key.clone(), &goal, &mut variables);
            }
            let Some(candidate) = self.candidates.get_mut(&key) else { continue };
            // A loan is the last resort, and an earlier rewrite may take away the need for it.
            if round.rewrite() == Some(LENDING) {
                candidate.note_fallback(speaker, &goal);
            }
            if self.effort == Effort::Proof {
                let had_proof = candidate.proved.iter().any(|(proved, _)| *proved == Some(alloca)) || candidate.held;
                let holds = !had_proof && speaker.search.holds(&goal);
                let is_whole = !speaker.pieces.contains_key(&alloca) && candidate.verdict.bytes.is_none();
                let is_cut = round.applies(SplitPlan::NAME) && bytes::is_split(speaker, alloca);
                if is_whole && round.pass == Pass::Sroa && (holds || is_cut || is_last) {
                    candidate.verdict.bytes = bytes::map(speaker, alloca);
                }
                if holds && candidate.proved.len() < MOST_TREES {
                    candidate.held = function.is_from_input(alloca);
                    candidate.proved.push((Some(alloca), Tree::of(speaker, &goal, self.setting.depth)));
                }
            }
            if is_last {
                left.entry(key).or_default().push(goal);
            }
        }
        let name = topic.relation.name();
        for (key, candidate) in
            self.candidates.iter_mut().filter(|(_, it)| is_last && !it.judged && it.verdict.relation == name)
        {
            candidate.conclude(speaker, &self.asked, self.effort, left.get(key).map_or(&[], |goals| goals));
        }
    }

    fn follow_others(&mut self, speaker: Speaker, round: &Round, topic: Topic) {
        let (declared, is_last) = (topic.relation, round.step.is_none());
        // A step inside a pass is judged whenever it is seen, since later steps take its candidates away regardless.
        let is_step = topic.pass != Some(topic.label);
        let mut variables = None;
        let mut left = FxHashMap::<_, Vec<_>>::default();
        for row in self.candidates_of(round, topic) {
            let goal = Goal::starting(speaker.program(), topic.id, &row);
            let (key, place) = (other_key(speaker, &goal), place_of(speaker, &goal));
            if place.is_some_and(|place| self.promoted_places.contains(&place)) {
                continue;
            }
            if self.candidates.get(&key).is_none_or(|known| known.judged && !known.is_done) {
                self.enter(speaker, topic, key.clone(), &goal, &mut variables);
            }
            let Some(candidate) = self.candidates.get_mut(&key).filter(|known| !known.is_done) else { continue };
            // What is still there at the end is refused, whether or not its verdict holds.
            let is_settled = self.effort == Effort::Outcome && is_last && !is_step;
            let fact = if is_settled { None } else { speaker.search.matches(&goal, 1).pop() };
            candidate.held = fact.is_some();
            candidate.is_done = candidate.held && is_carried_out(speaker, round, &goal);
            self.promoted_places.extend(place.filter(|_| candidate.is_done));
            if let Some(fact) = fact.as_ref().filter(|_| self.effort > Effort::Outcome && !goal.is_fact()) {
                candidate.verdict.summary = summary(speaker, &candidate.verdict, declared.sentence(), fact, row.last());
            }
            if let Some(fact) = fact.filter(|_| self.effort == Effort::Proof) {
                let mut proof = Tree::of(speaker, &fact, self.setting.depth);
                callees::extend(speaker, &self.asked, &fact, &[], &mut proof);
                candidate.proved = vec![(None, proof)];
            }
            candidate.note_fallback(speaker, &goal);
            if if is_step { !candidate.held } else { is_last } {
                left.entry(key).or_default().push(goal);
            }
        }
        let open = self
            .candidates
            .iter_mut()
            .filter(|(key, candidate)| !candidate.judged && key.relation.as_deref() == Some(declared.name()));
        for (key, candidate) in open.filter(|(key, it)| left.contains_key(key) || it.held && (is_last || is_step)) {
            candidate.conclude(speaker, &self.asked, self.effort, left.get(key).map_or(&[], |goals| goals));
        }
    }

    /// Where the rules list no candidates, they are what the edit changes, and the instructions that were asked about.
    fn candidates_of(&self, round: &Round, topic: Topic) -> Vec<Vec<Cell>> {
        if topic.pass.is_none() && round.number > 1 {
            return Vec::new();
        }
        let rows = round.database.table(topic.relation.candidates.unwrap_or(topic.id)).rows();
        let mut keys: Vec<_> = rows.map(|row| row[..topic.key].to_vec()).collect();
        if topic.relation.candidates.is_none() {
            let asked = round.facts.function.all_instructions().filter(|&it| topic.key == 1 && self.matches.names(it));
            keys.extend(asked.map(|instruction| vec![instruction.encode()]));
            keys.sort();
            keys.dedup();
        }
        keys
    }

    /// Starts to follow a candidate, if it is wanted.
    fn enter(&mut self, speaker: Speaker, topic: Topic, key: Key, goal: &Goal, variables: &mut Option<Variables>) {
        let (function, relation) = (speaker.facts.function, speaker.search.relation(goal));
        let columns = || relation.columns.iter().map(|column| column.sort).zip(goal.key().iter().copied());
        let header = columns().find_map(|(sort, cell)| speaker.block(sort, cell));
        let subject = columns().next_back().and_then(|(sort, cell)| speaker.value(sort, cell));
        let is_wanted = self.setting.target.is_none()
            || header.is_some_and(|header| self.matches.has_block(header))
            || subject.is_some_and(|subject| self.matches.has_value(function, subject));
        if !is_wanted || self.only.is_some_and(|only| !only.contains(&key)) {
            return;
        }
        // A pass that runs again does not undo what it did short of promoting.
        let fallback = self.candidates.get(&key).and_then(|earlier| earlier.verdict.fallback.clone());
        let mut verdict = Verdict { key: key.clone(), fallback, ..self.setting.blank(function, topic) };
        if self.effort > Effort::Outcome {
            let variables = variables.get_or_insert_with(|| Variables::new(function));
            subject.inspect(|&subject| self.setting.describe(&mut verdict, function, subject, variables));
            let is_instruction =
                columns().next_back().is_some_and(|(sort, cell)| speaker.instruction(sort, cell).is_some());
            if let Some(header) = header.filter(|_| !is_instruction) {
                verdict.span = function.block_origin(header);
                verdict.source = function
                    .terminator(header)
                    .and_then(|last| places::own_place(self.setting.context, function, last));
            }
            verdict.line = self.setting.context.source.line(verdict.span);
            verdict.header = header.map(|header| block_text(function, header));
            verdict.subject = match subject {
                Some(subject) if key.relation.is_some() => speaker.value_name(subject),
                Some(subject) => speaker.value_name(speaker.pieces.get(&subject).map_or(subject, |piece| piece.0)),
                None => columns().next_back().map_or_else(String::new, |(sort, cell)| speaker.cell(sort, cell)),
            };
            verdict.summary = summary(speaker, &verdict, relation.sentence(), goal, goal.key().last());
        }
        self.candidates.insert(
            key,
            Box::new(Candidate { verdict, held: false, judged: false, is_done: false, proved: Vec::new() }),
        );
    }

    /// The verdicts, in the order of the input.
    pub fn finish(self) -> Vec<Verdict> {
        let mut judged: Vec<_> = self.candidates.into_values().filter(|candidate| candidate.judged).collect();
        judged.sort_by(|one, other| {
            (one.verdict.span.start, &one.verdict.key).cmp(&(other.verdict.span.start, &other.verdict.key))
        });
        judged.into_iter().map(|candidate| candidate.verdict).collect()
    }

    /// The verdicts of a function that no pass may touch.
    pub fn untouched(self, function: &Function) -> Vec<Verdict> {
        let setting = self.setting;
        let of_pass = |pass: &Pass| setting.topics.iter().find(|it| it.judges_allocas && it.pass == Some(pass.name()));
        let Some(&topic) = setting.options.passes.iter().rev().find_map(of_pass) else { return Vec::new() };
        let (variables, because) = (Variables::new(function), "the function is marked `optnone`");
        let verdict = |alloca| {
            let mut verdict = Verdict { key: alloca_key(function, alloca), ..setting.blank(function, topic) };
            setting.describe(&mut verdict, function, alloca, &variables);
            (verdict.subject, verdict.line) =
                (value_text(setting.context, function, alloca), setting.context.source.line(verdict.span));
            verdict.summary = format!("{} stays in memory", verdict.subject);
            (verdict.reason, verdict.because) = (Some("optnone".to_owned()), Some(because.to_owned()));
            let header = Span::new(setting.context.global(function.global).origin.start, function.body.start);
            verdict.culprits.push(setting.culprit(header, because.to_owned()));
            verdict.hints.push(OPTNONE_ADVICE.to_owned());
            let proof = Step { kind: StepKind::Blocks, sentence: because.to_owned(), ..Step::default() };
            verdict.proof = (self.effort == Effort::Proof).then_some(proof);
            verdict
        };
        allocas(function)
            .filter(|&alloca| setting.target.is_none() || self.matches.has_value(function, alloca))
            .map(verdict)
            .collect()
    }
}

/// The loop, anchor and offset of a verdict on a location. They stay the same when its address is made anew.
fn place_of(speaker: Speaker, verdict: &Goal) -> Option<(Block, Value, i64)> {
    let cells = (Promoted::relation_in(speaker.search.0) == Some(verdict.relation)).then_some(&verdict.cells)?;
    speaker.search.rows::<LocationAt>(cells).pop().map(|row| (row.lp, row.anchor, row.offset))
}

/// Whether this round applies the edit that `verdict` is, or promotes its location with the stores.
fn is_carried_out(speaker: Speaker, round: &Round, verdict: &Goal) -> bool {
    let is_whole = || speaker.search.rows::<Chosen>(verdict.key()).iter().any(|row| row.full);
    round.step.is_some_and(|step| step.edits.contains(&verdict.relation))
        || round.applies(PromoteLocationsPlan::NAME) && verdict.key().len() == 2 && is_whole()
}

fn other_key(speaker: Speaker, goal: &Goal) -> Key {
    let (function, relation) = (speaker.facts.function, speaker.search.relation(goal));
    let column = |(column, &cell): (&crate::datalog::Column, _)| match speaker.value(column.sort, cell) {
        Some(value) if function.is_instruction(value) => (function.origin(value), Some(speaker.value_name(value))),
        _ => (Span::default(), Some(speaker.cell(column.sort, cell))),
    };
    Key {
        relation: Some(relation.name().to_owned()),
        columns: relation.columns.iter().zip(goal.key()).map(column).collect(),
    }
}
