//! What an explanation consists of. Its serialised form is the JSON that `hornopt why` prints.

use std::ops::Range;

use serde::Serialize;

use crate::ir::{Span, Value};

/// The final word on one alloca, location or load.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The name of the input.
    pub file: String,
    /// The function's symbol, without `@`, quotes or escapes.
    pub function: String,
    /// The function as the IR spells it.
    #[serde(skip)]
    pub(crate) function_text: String,
    pub(crate) demangled: Option<String>,
    /// The pass that judged it.
    pub pass: String,
    /// The verdict relation.
    pub(crate) relation: String,
    /// What was judged, as the IR spells it.
    pub subject: String,
    pub(crate) variable: Option<String>,
    /// The variable or global that its address comes from.
    #[serde(skip)]
    pub(crate) via: Option<String>,
    #[serde(rename = "loop")]
    pub(crate) header: Option<String>,
    /// Where the subject or its loop stands in the input, counted from 1.
    pub line: usize,
    pub(crate) source: Option<SourcePlace>,
    /// Where its function is defined, for a remark on something that has no place of its own.
    #[serde(skip)]
    pub(crate) function_source: Option<SourcePlace>,
    /// Whether the pass did it.
    pub promoted: bool,
    /// The verdict as a sentence.
    pub summary: String,
    /// What was done short of promoting it.
    pub(crate) fallback: Option<String>,
    /// For a refusal, the name of the obligation that failed.
    pub reason: Option<String>,
    /// The reason as a sentence.
    pub because: Option<String>,
    /// Every obligation that failed, with the reason first.
    pub(crate) obligations: Vec<Obligation>,
    /// The instructions that stand in the way.
    pub culprits: Vec<Culprit>,
    pub(crate) hints: Vec<String>,
    /// Rules that are switched off, and would have promoted it.
    pub(crate) would_fire: Vec<String>,
    /// Optional rules that are switched on, and what refused each.
    pub(crate) refused_rules: Vec<Obligation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) proof: Option<Step>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bytes: Option<ByteMap>,
    #[serde(skip)]
    pub(crate) span: Span,
    #[serde(skip)]
    pub(crate) key: Key,
}

/// Something that was not met, by its name and as a sentence.
#[derive(Clone, Debug, Serialize)]
pub struct Obligation {
    pub reason: String,
    pub because: String,
}

/// What a candidate is known by in every round, and under any rules.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    /// The verdict relation. An alloca has one verdict among all the passes, so it has none.
    pub relation: Option<String>,
    /// For each column: where it came from in the input, and its text unless it is an alloca.
    pub columns: Vec<(Span, Option<String>)>,
}

/// An instruction that stands in the way of a promotion.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Culprit {
    /// Its line in the input, counted from 1.
    pub line: usize,
    /// Its text in the input.
    pub text: String,
    /// What is wrong with it.
    pub label: String,
    pub(crate) source: Option<SourcePlace>,
    #[serde(skip)]
    pub(crate) span: Span,
    /// What it is in the round that was explained.
    #[serde(skip)]
    pub(crate) instruction: Option<Value>,
}

/// A place in the program that the IR was compiled from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct SourcePlace {
    pub file: String,
    pub directory: String,
    pub line: usize,
    pub column: usize,
}

/// One line of a proof, or of the account of why there is none.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Step {
    pub kind: StepKind,
    pub sentence: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relation: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<String>,
    /// A greater depth would show more below it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub folded: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
    /// What a brief proof has folded away below it.
    #[serde(skip)]
    pub dead_ends: Vec<Step>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StepKind {
    /// A fact, or a test that holds.
    #[default]
    Holds,
    /// A negation that holds.
    Absent,
    /// A fact or a test that was needed, and does not hold.
    Missing,
    /// A fact that a negation forbids.
    Blocks,
    /// A rule that was tried.
    Route,
}

/// How SROA sees an alloca.
#[derive(Clone, Debug, Default, Serialize)]
pub struct ByteMap {
    pub size: i64,
    pub slices: Vec<Slice>,
    pub partitions: Vec<Partition>,
}

/// Some bytes, and the instructions that touch exactly those.
#[derive(Clone, Debug, Serialize)]
pub struct Slice {
    #[serde(flatten)]
    pub bytes: Range<i64>,
    pub users: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Partition {
    #[serde(flatten)]
    pub bytes: Range<i64>,
    pub promoted: bool,
    pub reason: Option<String>,
    pub fate: String,
}

/// How far a candidate got.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Refused,
    Fallback,
    Promoted,
}

impl Verdict {
    pub(super) fn extent(&self) -> Extent {
        match (self.promoted, &self.fallback) {
            (true, _) => Extent::Promoted,
            (false, Some(_)) => Extent::Fallback,
            (false, None) => Extent::Refused,
        }
    }

    /// The function as its programmer knows it.
    pub(crate) fn function_name(&self) -> String {
        self.demangled.as_deref().map_or_else(|| self.function_text.clone(), super::symbols::without_templates)
    }
}
