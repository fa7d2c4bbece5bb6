//! What the rewrites keep, freeze and promise, as `rules/memory/promises.dl` says.

use super::plans::Planned;
use super::{Editor, Malformed, Plans, TypedRow, rows};
use crate::datalog::Program;
use crate::ir::{Details, Flags, Value};

/// Each is the words of the plan of its name.
pub struct Policies<'a> {
    true_of_parts: Vec<&'a str>,
    true_of_pieces: Vec<&'a str>,
    true_of_other_arm: Vec<&'a str>,
    harmless_if_broken: Vec<&'a str>,
    undefined_if_broken: Vec<&'a str>,
    flag_of_part: Vec<&'a str>,
    pub(super) frozen_when: Vec<&'a str>,
    pub(super) never_poison: Vec<&'a str>,
}

/// The words are those that `program` spells, so they outlast the round.
fn words<'a, T: TypedRow>(program: &'a Program, plans: &Plans) -> Result<Vec<&'a str>, Malformed> {
    let rows = plans.database.table(T::relation_in(plans.database).or_lacks("a policy")?).rows();
    rows.map(|row| program.names.get_index(row[0] as usize).map(String::as_str).or_lacks("a word")).collect()
}

impl<'a> Policies<'a> {
    pub fn read(program: &'a Program, plans: &Plans) -> Result<Self, Malformed> {
        Ok(Policies {
            true_of_parts: words::<rows::TrueOfParts>(program, plans)?,
            true_of_pieces: words::<rows::TrueOfPieces>(program, plans)?,
            true_of_other_arm: words::<rows::TrueOfOtherArm>(program, plans)?,
            harmless_if_broken: words::<rows::HarmlessIfBroken>(program, plans)?,
            undefined_if_broken: words::<rows::UndefinedIfBroken>(program, plans)?,
            flag_of_part: words::<rows::FlagOfPart>(program, plans)?,
            frozen_when: words::<rows::FrozenWhen>(program, plans)?,
            never_poison: words::<rows::NeverPoison>(program, plans)?,
        })
    }

    pub(super) fn flags_of_part(&self) -> Flags {
        self.flag_of_part.iter().filter_map(|word| Flags::from_keyword(word)).collect()
    }
}

impl<'a> Editor<'a> {
    /// Gives `to` the metadata of `from` whose kinds are listed, and no other.
    fn keep_listed(&mut self, to: Value, from: Value, kinds: impl for<'b> Fn(&'b Policies<'a>) -> &'b [&'a str]) {
        let mut attachments = self.function.attachments(from).to_vec();
        attachments.retain(|it| kinds(self.policies).contains(&self.context.symbol_text(it.kind)));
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
        self.drop_attributes(instruction, |name| binding.contains(&name));
    }

    /// Takes some attributes from the arguments and the result of a call.
    pub(super) fn drop_attributes(&mut self, instruction: Value, goes: impl Fn(&str) -> bool) {
        if self.function.call(instruction).is_some()
            && let Details::Call(call) = self.function.details_mut(instruction)
        {
            for set in call.signature.parameters.iter_mut().chain([&mut call.signature.result]) {
                let mut attributes = self.context.attributes(*set).written().to_vec();
                attributes.retain(|attribute| !goes(&attribute.name));
                *set = self.context.attribute_set(&attributes);
            }
        }
    }
}
