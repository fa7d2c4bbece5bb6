//! The inputs of `rules/inputs/callees.dl`.

use super::names::Word;
use super::{Facts, Name};
use crate::ir::{Global, Type, Value};

/// Something that a caller wants to know about a function, which `rules/calls/claims.dl` tests on its body.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Claim {
    pub callee: Global,
    pub name: Name,
    pub index: usize,
}

/// The rows that come with a claim that holds, each list sorted.
#[derive(Clone, Default, PartialEq)]
pub struct Summary {
    pub effects: Vec<(Name, Name)>,
    pub arguments: Vec<(Name, usize)>,
    pub globals: Vec<(Name, Global)>,
    pub promises: Vec<Name>,
    pub returned: Vec<usize>,
}

impl Summary {
    pub const EMPTY: &Summary = &Summary {
        effects: Vec::new(),
        arguments: Vec::new(),
        globals: Vec::new(),
        promises: Vec::new(),
        returned: Vec::new(),
    };
}

/// What the rules of one function can see of others.
#[derive(Clone, Copy)]
pub struct Callees<'a> {
    /// The claim that is being tested on this function. Only the same claim about others is visible then.
    pub tested: Option<Claim>,
    pub upheld: &'a dyn Upheld,
}

pub trait Upheld {
    /// The rows of a claim that is taken to hold.
    fn rows(&self, claim: Claim) -> Option<&Summary>;
}

impl<'a> Facts<'a> {
    pub(super) fn parameter(&self) -> impl Iterator<Item = (usize, Value)> {
        self.function.arguments().iter().copied().enumerate()
    }

    pub(super) fn named_callee(&self, call: Value) -> Option<(Global, Type)> {
        Some((self.function.called_global(call)?, self.function.call(call)?.function_type))
    }

    pub(super) fn definition(&self, callee: Global) -> Option<(Type, Name)> {
        let linkage = self.names.header(self.context, callee)?.linkage;
        Some((self.context.global(callee).value_type, linkage))
    }

    #[inline]
    pub(super) fn definition_has(&self, callee: Global) -> impl Iterator<Item = Name> {
        self.names.header(self.context, callee).map_or(&[][..], |header| &header.marks).iter().copied()
    }

    pub(super) fn module_flag(&self, name: Name) -> Option<i64> {
        let name = self.names.text(name);
        let number = |flag| match &self.context.node(flag).operands[..] {
            [_, key, value] if key.string() == Some(&name) => value.int()?.try_into().ok(),
            _ => None,
        };
        self.module_metadata(self.names.word(Word::ModuleFlags)).find_map(number)
    }

    pub(super) fn tested_claim(&self) -> Option<(Name, usize)> {
        self.callees?.tested.map(|claim| (claim.name, claim.index))
    }

    #[inline]
    pub(super) fn answers_known(&self, claim: Name) -> bool {
        self.callees.is_some_and(|callees| callees.tested.is_none_or(|tested| tested.name == claim))
    }

    pub(super) fn upheld(&self, callee: Global, name: Name, index: usize) -> bool {
        self.summary(Claim { callee, name, index }).is_some()
    }

    pub fn summary(&self, claim: Claim) -> Option<&'a Summary> {
        self.callees?.upheld.rows(claim)
    }

    fn of_body(&self, callee: Global, claim: Word) -> Option<&'a Summary> {
        self.summary(Claim { callee, name: self.names.word(claim), index: 0 })
    }

    pub(super) fn callee_effect(&self, callee: Global) -> impl Iterator<Item = (Name, Name)> {
        self.of_body(callee, Word::Effects).into_iter().flat_map(|summary| &summary.effects).copied()
    }

    pub(super) fn callee_argument(&self, callee: Global, access: Name, index: usize) -> bool {
        let summary = self.of_body(callee, Word::Effects);
        summary.is_some_and(|summary| summary.arguments.binary_search(&(access, index)).is_ok())
    }

    pub(super) fn callee_global(&self, callee: Global) -> impl Iterator<Item = (Name, Global)> {
        self.of_body(callee, Word::Effects).into_iter().flat_map(|summary| &summary.globals).copied()
    }

    pub(super) fn callee_returns(&self, callee: Global, index: usize) -> bool {
        let summary = self.summary(Claim { callee, name: self.names.word(Word::Captures), index });
        summary.is_some_and(|summary| summary.returned.contains(&index))
    }

    pub(super) fn callee_promise(&self, callee: Global, promise: Name) -> bool {
        self.of_body(callee, Word::Exits).is_some_and(|summary| summary.promises.contains(&promise))
    }
}
