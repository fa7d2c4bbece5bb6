//! What one run did, step by step, in terms of the instructions of the function that it started in.
//!
//! Whatever a callee or another thread does is put down to the instruction that let it.

use std::ops::Range;

use super::Result;
use super::data::{Byte, ObjectId, Word, signed};
use super::input::Input;
use super::machine::{Frame, Machine};
use super::promises::Touch;
use crate::ir::{Access, Block, Value};

pub enum Entry {
    /// It comes first, if a `noalias` argument shares its object with other pointers. It does so only for reading.
    SharesNoalias,
    Enters(Block),
    /// The entries up to the next of this kind are about this instruction.
    Begins(Value),
    /// It has handed over to the next instruction, or to a successor.
    Continues,
    /// An argument, a constant or an instruction has this value now.
    Defines(Value, Known),
    /// It reads or writes memory that was there before it began, and is not read-only.
    Touches(ObjectId, Range<usize>, Access),
    Frees(ObjectId),
    /// `setjmp` returns again, and values are as they were at its first return.
    Lands,
}

/// What can be told of a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Known {
    /// An integer, read as signed.
    Number(i64),
    Null,
    /// A pointer into an object or to its end, with so many bytes after it.
    Address {
        object: ObjectId,
        offset: u64,
        room: u64,
        alignment: u64,
        /// The object was there before the call.
        is_given: bool,
    },
    /// A pointer that has left the bounds of its object.
    Outside,
    Nothing,
}

pub struct Journal {
    pub entries: Vec<Entry>,
    /// Objects from here on were made by the instruction that is running.
    first_own: u32,
}

impl Journal {
    pub fn new(input: &Input) -> Self {
        Self { entries: input.shares_noalias.then_some(Entry::SharesNoalias).into_iter().collect(), first_own: 0 }
    }
}

impl Machine<'_> {
    /// Adds to the journal, if there is one and the function itself is running.
    pub fn note(&mut self, entry: Entry) {
        if let Some(journal) = self.journal.as_mut().filter(|_| self.depth == 1) {
            if matches!(entry, Entry::Begins(_)) {
                journal.first_own = self.next_object;
            }
            journal.entries.push(entry);
        }
    }

    /// Notes what is done to an object, unless the instruction that is running has made it.
    pub fn note_use(&mut self, object: Option<ObjectId>, entry: impl FnOnce(ObjectId) -> Entry) {
        if let Some(journal) = self.journal.as_mut().filter(|_| self.depth > 0) {
            journal.entries.extend(object.filter(|object| object.0 < journal.first_own).map(entry));
        }
    }

    /// Notes an access, and holds it to the attributes of the calls that are under way.
    pub fn touch(&mut self, touch: &Touch) -> Result<()> {
        self.note_use(touch.provenance.object(), |object| Entry::Touches(object, touch.range.clone(), touch.access));
        self.promises.check_attributes(touch)
    }

    /// Notes the values of the arguments and the constants.
    pub fn note_start(&mut self, frame: &Frame) {
        let function = frame.body.function;
        if self.journal.is_some() && self.depth == 1 {
            let given = function.all_values().filter(|&value| !function.is_instruction(value));
            given.for_each(|value| self.note_value(frame, value));
            self.note(Entry::Enters(function.entry_block()));
        }
    }

    pub fn note_value(&mut self, frame: &Frame, value: Value) {
        if self.journal.is_some() && self.depth == 1 {
            let known = frame.get(value).ok().and_then(|data| self.known(frame, value, data));
            self.note(Entry::Defines(value, known.unwrap_or(Known::Nothing)));
        }
    }

    fn known(&mut self, frame: &Frame, value: Value, data: &[Byte]) -> Option<Known> {
        let ty = frame.body.function.ty(value);
        let word = (ty.is_pointer() || ty.int_bits()? <= 64).then(|| Word::read(data))?;
        let bits = word.defined().filter(|_| !data.is_empty())?;
        if let Some(width) = ty.int_bits() {
            return Some(Known::Number(signed(bits, width) as i64));
        }
        let Some(id) = word.provenance.object() else { return (bits == 0).then_some(Known::Null) };
        let is_given = id.0 < self.input.first_local;
        let object = self.object(id).ok()?;
        let offset = object.extent().offset(bits, data.len() as u32 * 8);
        let Some(room) = object.extent().size.checked_sub(offset) else { return Some(Known::Outside) };
        let alignment = 1 << (offset | object.alignment).trailing_zeros();
        Some(Known::Address { object: id, offset, room, alignment, is_given })
    }
}
