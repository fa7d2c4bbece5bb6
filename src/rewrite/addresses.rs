//! What several rewrites need when they move an access: its new address and alignment.

use super::plans::Planned;
use super::{Editor, Malformed};
use crate::ir::{Builder, Flags, Opcode, Position, Type, Value};

/// The alignment that is left at an offset from an aligned address.
pub fn alignment_at(alignment: u64, offset: u64) -> u64 {
    1 << (alignment | offset).trailing_zeros()
}

/// A pointer of type `ty` at an offset from `base`.
pub fn offset_address(builder: &mut Builder, base: Value, offset: i64, flags: Flags, ty: Type) -> Value {
    let moved = if offset == 0 { base } else { builder.byte_offset(base, offset, flags) };
    if builder.function.ty(moved) == ty { moved } else { builder.cast(Opcode::AddrSpaceCast, moved, ty) }
}

impl Editor<'_> {
    /// An address in an entry-block alloca, made next to it, so that it is at hand everywhere.
    pub(super) fn address_in(&mut self, alloca: Value, offset: i64, ty: Type) -> Value {
        offset_address(&mut self.at(Position::After(alloca), alloca), alloca, offset, Flags::empty(), ty)
    }

    pub(super) fn alignment(&self, instruction: Value) -> Result<u64, Malformed> {
        self.function.effective_alignment(self.context, instruction).or_lacks("an alloca or an access")
    }

    pub(super) fn operand(&self, instruction: Value, index: usize) -> Result<Value, Malformed> {
        self.function.operands(instruction).get(index).copied().or_lacks("an operand")
    }

    pub(super) fn size_of(&self, ty: Type) -> Result<u64, Malformed> {
        self.context.store_size(ty).or_lacks("a type with a size")
    }
}
