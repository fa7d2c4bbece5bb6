//! Keeps or drops the metadata and attributes of an instruction, as `rules/memory/promises.dl` says.

use super::plans::Planned;
use super::{Editor, Malformed};
use crate::datalog::{Database, Program};
use crate::ir::{Details, Value};

pub struct Promises<'a> {
    true_of_parts: Vec<&'a str>,
    true_of_pieces: Vec<&'a str>,
    harmless_if_broken: Vec<&'a str>,
    undefined_if_broken: Vec<&'a str>,
}

impl<'a> Promises<'a> {
    /// The words are those that `program` spells, so they outlast the round.
    pub fn read(program: &'a Program, database: Database) -> Result<Self, Malformed> {
        let words = |name: &str| -> Result<Vec<_>, Malformed> {
            let rows = database.table(*program.relation_ids.get(name).or_lacks(name)?).rows();
            rows.map(|row| program.names.get_index(row[0] as usize).map(String::as_str).or_lacks("a word")).collect()
        };
        Ok(Promises {
            true_of_parts: words("true_of_parts")?,
            true_of_pieces: words("true_of_pieces")?,
            harmless_if_broken: words("harmless_if_broken")?,
            undefined_if_broken: words("undefined_if_broken")?,
        })
    }
}

impl Editor<'_> {
    /// Gives `part` the metadata of the access `whole` that still holds for it.
    pub(super) fn inherit(&mut self, part: Value, whole: Value) {
        let mut attachments = self.function.attachments(whole).to_vec();
        attachments.retain(|it| self.promises.true_of_parts.contains(&self.context.symbol_text(it.kind)));
        self.function.set_attachments(part, &attachments);
    }

    /// Gives the alloca `piece` the metadata that the bytes of the alloca `whole` must keep.
    pub(super) fn take_over(&mut self, piece: Value, whole: Value) {
        let mut attachments = self.function.attachments(whole).to_vec();
        attachments.retain(|it| self.promises.true_of_pieces.contains(&self.context.symbol_text(it.kind)));
        self.function.set_attachments(piece, &attachments);
    }

    /// Prepares an instruction to run where it might not have.
    pub(super) fn drop_promises(&mut self, instruction: Value) {
        let Editor { context, function, promises, .. } = self;
        function
            .retain_attachments(instruction, |kind| promises.harmless_if_broken.contains(&context.symbol_text(kind)));
        if function.call(instruction).is_some()
            && let Details::Call(call) = function.details_mut(instruction)
        {
            for set in call.signature.parameters.iter_mut().chain([&mut call.signature.result]) {
                let mut attributes = context.attributes(*set).written().to_vec();
                attributes.retain(|attribute| !promises.undefined_if_broken.contains(&attribute.name.as_str()));
                *set = context.attribute_set(&attributes);
            }
        }
    }
}
