//! Reads and writes some of the bytes of a value, as memory would, in either byte order.
//!
//! `rules/memory/promises.dl` says what is frozen on the way.

use num_bigint::BigInt;

use crate::ir::{Builder, Opcode, Type, TypeKind, Value, ValueKind};
use crate::rewrite::{Editor, Policies};

pub fn integer_of(size: u64) -> Type {
    Type::int(8 * size as u32)
}

/// A builder, with operations on the bytes of values.
pub struct Bits<'a>(pub Builder<'a>, &'a Policies<'a>);

impl<'a> Bits<'a> {
    pub fn before(editor: &'a mut Editor, instruction: Value) -> Self {
        let policies = editor.policies;
        Bits(editor.before(instruction), policies)
    }

    fn ty(&self, value: Value) -> Type {
        self.0.function.ty(value)
    }

    fn width(&self, ty: Type) -> u64 {
        // A wide integer has no layout where versions of LLVM disagree on its alignment.
        ty.int_bits().map(u64::from).or_else(|| self.0.context.bit_size(ty)).unwrap_or(0)
    }

    fn size(&self, ty: Type) -> u64 {
        self.width(ty).div_ceil(8)
    }

    fn lanes(&self, ty: Type) -> u64 {
        if let TypeKind::Vector { length, .. } = self.0.context.type_kind(ty) { length.into() } else { 1 }
    }

    /// The bits of an integer constant, as a number that is not negative.
    fn constant(&self, value: Value) -> Option<BigInt> {
        Some(self.0.function.as_big_int(value)? & ones(self.width(self.ty(value))))
    }

    fn number(&mut self, ty: Type, number: BigInt) -> Value {
        self.0.function.const_big_int(ty, &number)
    }

    fn freeze(&mut self, value: Value, occasion: &str) -> Value {
        let kind = match self.0.function.kind(value) {
            ValueKind::Int => "integer",
            ValueKind::Float => "float",
            ValueKind::Zero => "zero",
            ValueKind::Undef => "undef",
            ValueKind::Instruction => self.0.function.opcode(value).keyword(),
            _ => "other",
        };
        let is_frozen = self.1.frozen_when.contains(occasion) && !self.1.never_poison.contains(kind);
        if is_frozen { self.0.freeze(value) } else { value }
    }

    fn resize(&mut self, value: Value, to: Type) -> Value {
        match (self.width(self.ty(value)).cmp(&self.width(to)), self.constant(value)) {
            (std::cmp::Ordering::Equal, _) => value,
            (_, Some(number)) => self.number(to, number),
            (std::cmp::Ordering::Less, _) => self.0.cast(Opcode::ZExt, value, to),
            (std::cmp::Ordering::Greater, _) => self.0.cast(Opcode::Trunc, value, to),
        }
    }

    fn shift(&mut self, opcode: Opcode, value: Value, bits: u64) -> Value {
        let ty = self.ty(value);
        match self.constant(value) {
            _ if bits == 0 => value,
            Some(number) => self.number(ty, if opcode == Opcode::Shl { number << bits } else { number >> bits }),
            None => {
                let amount = self.number(ty, bits.into());
                self.0.binary(opcode, value, amount)
            }
        }
    }

    /// `ty`, with integers in place of its pointers.
    fn without_pointers(&self, ty: Type) -> Type {
        let scalar = self.0.context.scalar_type(ty);
        if scalar.is_pointer() { self.0.context.with_lanes_of(ty, Type::int(self.width(scalar) as u32)) } else { ty }
    }

    fn cast(&mut self, opcode: Opcode, value: Value, to: Type) -> Value {
        if self.ty(value) == to { value } else { self.0.cast(opcode, value, to) }
    }

    /// What a load of type `to` gives after a store of `value`.
    pub fn convert(&mut self, value: Value, to: Type) -> Value {
        let from = self.ty(value);
        match self.0.function.kind(value) {
            _ if from == to => return value,
            ValueKind::Undef => return self.0.function.const_undef(to),
            ValueKind::Poison => return self.0.function.const_poison(to),
            ValueKind::Int if self.0.function.as_int(value) == Some(0) => return self.0.function.const_zero(to),
            _ => {}
        }
        let mut value = self.cast(Opcode::PtrToInt, value, self.without_pointers(from));
        if self.width(from) != self.width(to) {
            let integer = self.cast(Opcode::BitCast, value, Type::int(self.width(from) as u32));
            value = self.resize(integer, Type::int(self.width(to) as u32));
        }
        let value = self.cast(Opcode::BitCast, value, self.without_pointers(to));
        self.cast(Opcode::IntToPtr, value, to)
    }

    /// The same, for a value that may be read in parts again, so that a poison lane must not spoil its neighbour.
    pub fn convert_by_lanes(&mut self, value: Value, to: Type) -> Value {
        let merges_lanes = !self.lanes(to).is_multiple_of(self.lanes(self.ty(value)));
        let value = if merges_lanes { self.freeze(value, "lanes merge") } else { value };
        self.convert(value, to)
    }

    /// The type in which `size` bytes come out of a register of type `whole`.
    pub fn part_type(&self, whole: Type, size: u64) -> Type {
        let lane = self.0.context.scalar_type(whole);
        match size {
            _ if size == self.size(whole) => whole,
            _ if whole.is_int() => integer_of(size),
            _ if size == self.size(lane) => lane,
            _ => self.0.context.vector_type((size / self.size(lane)) as u32, lane),
        }
    }

    /// How far `size` bytes at `offset` are from the low end of an integer of type `whole`.
    fn distance(&self, whole: Type, offset: u64, size: u64) -> u64 {
        let big_endian = self.0.context.data_layout.as_ref().is_some_and(|layout| layout.big_endian);
        8 * if big_endian { self.size(whole) - offset - size } else { offset }
    }

    /// The lanes of a vector of type `whole` that `size` bytes at `offset` make up, in either byte order.
    fn lane_range(&self, whole: Type, offset: u64, size: u64) -> std::ops::Range<u32> {
        let lane = self.size(self.0.context.scalar_type(whole));
        (offset / lane) as u32..((offset + size) / lane) as u32
    }

    /// `size` bytes of an integer or a vector, in their [`Self::part_type`].
    pub fn extract(&mut self, whole: Value, offset: u64, size: u64) -> Value {
        let ty = self.ty(whole);
        if size == self.size(ty) {
            return whole;
        }
        if ty.is_int() {
            let low = self.shift(Opcode::LShr, whole, self.distance(ty, offset, size));
            return self.resize(low, integer_of(size));
        }
        let lanes = self.lane_range(ty, offset, size);
        if lanes.len() == 1 {
            return self.0.extract_element(whole, lanes.start);
        }
        let nothing = self.0.function.const_poison(ty);
        self.0.shuffle_vector(whole, nothing, &lanes.map(Some).collect::<Vec<_>>())
    }

    /// An integer or a vector, with the `size` bytes at `offset` replaced by `part`.
    pub fn insert(&mut self, whole: Value, offset: u64, size: u64, part: Value) -> Value {
        let ty = self.ty(whole);
        if ty.is_int() {
            let mask = self.number(ty, !(ones(8 * size) << self.distance(ty, offset, size)));
            let old = self.freeze(whole, "bytes are kept");
            let kept = self.0.binary(Opcode::And, old, mask);
            let placed = self.place(ty, offset, size, part);
            return self.0.binary(Opcode::Or, kept, placed);
        }
        let part = self.convert_by_lanes(part, self.part_type(ty, size));
        let (lanes, all) = (self.lane_range(ty, offset, size), self.lanes(ty) as u32);
        if lanes.len() == 1 {
            return self.0.insert_element(whole, part, lanes.start);
        }
        let nothing = self.ty(part);
        let nothing = self.0.function.const_poison(nothing);
        let spread: Vec<_> = (0..all).map(|lane| lanes.contains(&lane).then(|| lane - lanes.start)).collect();
        let widened = self.0.shuffle_vector(part, nothing, &spread);
        let blend: Vec<_> = (0..all).map(|lane| Some(if lanes.contains(&lane) { all + lane } else { lane })).collect();
        self.0.shuffle_vector(whole, widened, &blend)
    }

    /// An integer of type `whole` that has `part` as its `size` bytes at `offset`, and is zero elsewhere.
    fn place(&mut self, whole: Type, offset: u64, size: u64, part: Value) -> Value {
        let part = self.freeze(part, "bytes are inserted");
        let part = self.convert(part, integer_of(size));
        let widened = self.resize(part, whole);
        self.shift(Opcode::Shl, widened, self.distance(whole, offset, size))
    }

    /// A value of type `ty` made of `parts`, each with its offset and size. Bytes that none gives are zero.
    pub fn assemble(&mut self, ty: Type, parts: &[(u64, u64, Value)]) -> Value {
        let (integer, mut whole) = (integer_of(self.size(ty)), None);
        for &(offset, size, part) in parts {
            let placed = self.place(integer, offset, size, part);
            whole = Some(whole.map_or(placed, |whole| self.0.binary(Opcode::Or, whole, placed)));
        }
        let whole = whole.unwrap_or_else(|| self.0.function.const_zero(integer));
        self.convert(whole, ty)
    }

    /// An integer of `size` bytes, each of which is `byte`.
    pub fn repeat(&mut self, byte: Value, size: u64) -> Value {
        let (ty, every_byte) = (integer_of(size), ones(8 * size) / 0xff);
        match self.constant(byte) {
            _ if size == 1 => byte,
            Some(number) => self.number(ty, number * every_byte),
            None => {
                let (widened, factor) = (self.resize(byte, ty), self.number(ty, every_byte));
                self.0.binary(Opcode::Mul, widened, factor)
            }
        }
    }
}

fn ones(bits: u64) -> BigInt {
    (BigInt::from(1) << bits) - 1
}
