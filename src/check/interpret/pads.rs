//! Where an exception goes: landing pads and funclets.

use super::Result;
use super::data::{Byte, Word, bytes_for};
use super::machine::{Frame, Machine};
use crate::ir::{Block, Flags, Opcode, Value};

impl<'a> Machine<'a> {
    /// An exception passes by a landing pad that is no cleanup, unless a clause matches it.
    pub fn enters_handler(&self, frame: &Frame<'a>, handler: Block) -> Result<bool> {
        let function = frame.body.function;
        let pad = function.instructions(handler).find(|&each| function.opcode(each) == Opcode::LandingPad);
        let Some(pad) = pad.filter(|&pad| !function.flags(pad).contains(Flags::CLEANUP)) else { return Ok(true) };
        let has_type = |pointer: &[Byte]| {
            let described = Word::read(pointer).provenance.object();
            described.is_none_or(|object| self.input.random((self.exception, object)).bool())
        };
        for &clause in function.operands(pad) {
            let types = frame.get(clause)?;
            let is_filter = !function.ty(clause).is_pointer();
            let mut listed = types.chunks(bytes_for(self.program.shapes.pointer_bits));
            let matches = if is_filter { !listed.any(has_type) } else { has_type(types) };
            if matches {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The successor of a `catchswitch`: a handler that matches, or else the block that it unwinds to, which is its first.
    pub fn dispatch(&self, frame: &Frame<'a>, switch: Value) -> Option<usize> {
        let function = frame.body.function;
        let has_label = function.flags(switch).contains(Flags::UNWIND_LABEL);
        let handlers = function.blocks(switch).len() - usize::from(has_label);
        let choice = self.input.random((self.exception, "handler")).usize(..=handlers);
        if has_label { Some(choice) } else { choice.checked_sub(1) }
    }
}
