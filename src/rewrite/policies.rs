//! What the rewrites keep, freeze and promise, as `rules/memory/promises.dl` says.

use smallvec::SmallVec;

use super::plans::Planned;
use super::{Editor, Malformed, Plans, TypedRow, rows};
use crate::datalog::{Program, RelationId};
use crate::ir::{Details, Flags, Value};

/// Some of the words that a program spells, which outlast the round.
pub(super) struct Words<'a> {
    program: &'a Program,
    names: SmallVec<[u32; 16]>,
}

impl Words<'_> {
    fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|&name| self.program.names[name as usize].as_str())
    }

    pub(super) fn contains(&self, word: &str) -> bool {
        self.iter().any(|own| own == word)
    }
}

/// Each is the words of the plan of its name.
pub struct Policies<'a> {
    true_of_parts: Words<'a>,
    true_of_pieces: Words<'a>,
    true_of_other_arm: Words<'a>,
    harmless_if_broken: Words<'a>,
    undefined_if_broken: Words<'a>,
    flag_of_part: Words<'a>,
    pub(super) frozen_when: Words<'a>,
    pub(super) never_poison: Words<'a>,
}

fn words<'a>(program: &'a Program, plans: &Plans, builtin: RelationId) -> Result<Words<'a>, Malformed> {
    let table = plans.database.table(plans.database.engine.plans[builtin].or_lacks("a policy")?);
    let are_spelled =
        plans.database.engine.is_as_built || table.rows().all(|row| (row[0] as usize) < program.names.len());
    are_spelled.then(|| Words { program, names: table.rows().map(|row| row[0] as u32).collect() }).or_lacks("a word")
}

impl<'a> Policies<'a> {
    pub fn read(program: &'a Program, plans: &Plans) -> Result<Self, Malformed> {
        Ok(Policies {
            true_of_parts: words(program, plans, rows::TrueOfParts::relation())?,
            true_of_pieces: words(program, plans, rows::TrueOfPieces::relation())?,
            true_of_other_arm: words(program, plans, rows::TrueOfOtherArm::relation())?,
            harmless_if_broken: words(program, plans, rows::HarmlessIfBroken::relation())?,
            undefined_if_broken: words(program, plans, rows::UndefinedIfBroken::relation())?,
            flag_of_part: words(program, plans, rows::FlagOfPart::relation())?,
            frozen_when: words(program, plans, rows::FrozenWhen::relation())?,
            never_poison: words(program, plans, rows::NeverPoison::relation())?,
        })
    }

    pub(super) fn flags_of_part(&self) -> Flags {
        self.flag_of_part.iter().filter_map(Flags::from_keyword).collect()
    }
}

impl<'a> Editor<'a> {
    /// Gives `to` the metadata of `from` whose kinds are listed, and no other.
    fn keep_listed(&mut self, to: Value, from: Value, kinds: impl for<'b> Fn(&'b Policies<'a>) -> &'b Words<'a>) {
        let mut attachments = self.function.attachments(from).to_vec();
        attachments.retain(|it| kinds(self.policies).contains(self.context.symbol_text(it.kind)));
        self.function.set_attachments(to, &attachments);
    }

    /// Gives `part` the metadata of the access `whole` that still holds for it.
    pub(super) fn inherit(&mut self, part: Value, whole: Value) {
        self.keep_listed(part, whole, |policies| &policies.true_of_parts);
    }

    /// Gives the alloca `piece` the metadata that the bytes of the alloca `whole` must keep.
    pub(super) fn take_over(&mut self, piece: Value, whole: Value) {
        self.keep_listed(piece, whole, |policies| &policies.true_of_pieces);
    }

    /// Prepares the copy of an instruction to run on an address that the program might not have chosen.
    pub(super) fn fit_to_other_arm(&mut self, copy: Value) {
        self.keep_listed(copy, copy, |policies| &policies.true_of_other_arm);
    }

    /// Prepares an instruction to run where it might not have.
    pub(super) fn drop_promises(&mut self, instruction: Value) {
        self.keep_listed(instruction, instruction, |policies| &policies.harmless_if_broken);
        let binding = &self.policies.undefined_if_broken;
        self.drop_attributes(instruction, |name| binding.contains(name));
    }

    /// Takes some attributes from the arguments and the result of a call.
    pub(super) fn drop_attributes(&mut self, instruction: Value, goes: impl Fn(&str) -> bool) {
        if self.function.call(instruction).is_some()
            && let Details::Call(call) = self.function.details_mut(instruction)
        {
            let call = std::sync::Arc::make_mut(call);
            for set in call.signature.parameters.iter_mut().chain([&mut call.signature.result]) {
                let mut attributes = self.context.attributes(*set).written().to_vec();
                attributes.retain(|attribute| !goes(&attribute.name));
                *set = self.context.attribute_set(&attributes);
            }
        }
    }
}
