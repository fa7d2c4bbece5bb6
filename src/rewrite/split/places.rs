//! Where one piece of an access goes, and how to read and write it there.

use super::bits::Bits;
use crate::ir::{Type, Value};
use crate::rewrite::Editor;
use crate::rewrite::addresses::{alignment_at, offset_address};

/// `size` bytes at `offset` from `base`, which is aligned to `alignment`.
#[derive(Clone, Copy)]
pub struct Place {
    pub base: Value,
    pub alignment: u64,
    pub offset: u64,
    pub size: u64,
    /// If the base is an alloca on its way to a register, its type. It is then only loaded and stored whole.
    pub register: Option<Type>,
}

impl Place {
    pub fn own_alignment(self) -> u64 {
        alignment_at(self.alignment, self.offset)
    }

    pub fn address(self, editor: &mut Editor, user: Value, ty: Type) -> Value {
        let flags = editor.policies.flags_of_part();
        offset_address(&mut editor.before(user), self.base, self.offset as i64, flags, ty)
    }

    /// Reads the bytes as a `ty`, ahead of `user`.
    pub fn read(self, editor: &mut Editor, user: Value, ty: Type) -> Value {
        let Some(register) = self.register else {
            let pointer = self.address(editor, user, editor.function.ty(self.base));
            let load = editor.before(user).load(ty, pointer, self.own_alignment());
            editor.inherit(load, user);
            return load;
        };
        let mut bits = Bits::before(editor, user);
        let whole = bits.0.load(register, self.base, self.alignment);
        let part = bits.extract(whole, self.offset, self.size);
        bits.convert(part, ty)
    }

    /// Writes `value` to the bytes, ahead of `user`.
    pub fn write(self, editor: &mut Editor, user: Value, value: Value) {
        let Some(register) = self.register else {
            let pointer = self.address(editor, user, editor.function.ty(self.base));
            let store = editor.before(user).store(value, pointer, self.own_alignment());
            return editor.inherit(store, user);
        };
        let whole = editor.context.store_size(register) == Some(self.size);
        let mut bits = Bits::before(editor, user);
        let new = if whole {
            bits.convert_by_lanes(value, register)
        } else {
            let old = bits.0.load(register, self.base, self.alignment);
            bits.insert(old, self.offset, self.size, value)
        };
        bits.0.store(new, self.base, self.alignment);
    }

    /// The type that a register holds these bytes in.
    pub fn natural_type(self, editor: &mut Editor, user: Value) -> Option<Type> {
        self.register.map(|register| Bits::before(editor, user).part_type(register, self.size))
    }
}
