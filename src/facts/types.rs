//! The inputs and builtins of `rules/inputs/types.dl`.

use super::names::Word;
use super::{Facts, Name};
use crate::datalog::MANY;
use crate::ir::{Type, TypeKind};

impl Facts<'_> {
    #[inline]
    pub(super) fn type_kind(&self, ty: Type) -> Option<Name> {
        Some(self.names.word(match ty {
            _ if ty.is_int() => Word::Integer,
            _ if ty.is_pointer() => Word::Pointer,
            _ => self.rarer_kind(ty),
        }))
    }

    #[inline(never)]
    fn rarer_kind(&self, ty: Type) -> Word {
        match self.context.type_kind(ty) {
            TypeKind::Int(_) => Word::Integer,
            TypeKind::Float(_) => Word::Float,
            TypeKind::Pointer(_) => Word::Pointer,
            TypeKind::Vector { scalable: false, .. } => Word::Vector,
            TypeKind::Vector { scalable: true, .. } => Word::ScalableVector,
            TypeKind::Struct { .. } => Word::Struct,
            TypeKind::Array { .. } => Word::Array,
            TypeKind::Void => Word::Void,
            _ => Word::Other,
        }
    }

    pub(super) fn bit_size(&self, ty: Type) -> Option<u64> {
        ty.int_bits().map(u64::from).or_else(|| self.context.bit_size(ty))
    }

    pub(super) fn store_size(&self, ty: Type) -> Option<u64> {
        self.context.store_size(ty)
    }

    pub(super) fn alloc_size(&self, ty: Type) -> Option<u64> {
        self.context.alloc_size(ty)
    }

    pub(super) fn vector(&self, ty: Type) -> Option<(u32, Type)> {
        match self.context.type_kind(ty) {
            TypeKind::Vector { length, element, scalable: false } => Some((length, element)),
            _ => None,
        }
    }

    pub(super) fn float_format(&self, ty: Type) -> Option<Name> {
        ty.float_kind().map(|kind| self.names.name(kind.keyword()))
    }

    pub(super) fn leaf_count(&self, ty: Type) -> Option<u64> {
        Some(self.context.sum_over_leaves(ty, &|_| 1))
    }

    pub(super) fn leaf(&self, ty: Type, number: u64) -> Option<(u64, Type)> {
        self.context.leaf(ty, number).map(|leaf| (leaf.offset, leaf.ty))
    }

    pub(super) fn holds_non_integral(&self, ty: Type) -> bool {
        self.context.sum_over_leaves(ty, &|leaf| u64::from(self.non_integral(self.context.scalar_type(leaf)))) > 0
    }

    pub(super) fn index_type(&self, pointer: Type) -> Option<Type> {
        self.context.index_type(pointer)
    }

    pub(super) fn part_at(&self, mut ty: Type, mut offset: u64, size: u64) -> Option<Type> {
        let mut found = None;
        loop {
            let layout = self.context.layout(ty)?;
            if offset.saturating_add(size) > layout.alloc_size || size == 0 {
                return found;
            }
            if offset == 0 && (size == layout.store_size || size == layout.alloc_size) {
                found = Some(ty);
            }
            match self.context.type_kind(ty) {
                TypeKind::Array { element, .. } => (ty, offset) = (element, offset % self.context.alloc_size(element)?),
                TypeKind::Struct { fields, .. } => {
                    let offsets = self.context.field_offsets(ty)?;
                    let field = offsets.partition_point(|&start| start <= offset).checked_sub(1)?;
                    (ty, offset) = (fields[field], offset - offsets[field]);
                }
                _ => return found,
            }
        }
    }

    pub(super) fn address_space(&self, ty: Type) -> Option<u32> {
        ty.address_space()
    }

    pub(super) fn non_integral(&self, ty: Type) -> bool {
        let layout = self.context.data_layout.as_ref();
        ty.address_space().zip(layout).is_some_and(|(space, layout)| layout.is_non_integral(space))
    }

    pub(super) fn integer_type(&self, bits: u32) -> Option<Type> {
        (1..=Type::MAX_INT_BITS).contains(&bits).then(|| Type::int(bits))
    }

    pub(super) fn vector_type(&self, lanes: u32, element: Type) -> Option<Type> {
        let scalar = element.is_int() || element.is_float() || element.is_pointer();
        (lanes > 0 && scalar).then(|| self.context.vector_type(lanes, element))
    }

    pub(super) fn byte_array(&self, size: u64) -> Option<Type> {
        Some(self.context.array_type(size, Type::I8))
    }

    pub(super) fn advance(&self, offset: i64, step: i64, pointer: Type) -> Option<i64> {
        let unused = 64 - self.context.index_type(pointer)?.int_bits()?.clamp(1, 64);
        Some(offset.wrapping_add(step) << unused >> unused).filter(|&sum| sum != MANY)
    }

    pub(super) fn alignment_at(&self, alignment: i64, offset: i64) -> Option<u64> {
        1u64.checked_shl((alignment | offset).trailing_zeros())
    }
}
