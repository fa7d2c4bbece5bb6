//! The inputs of `rules/inputs/instructions.dl`.

use smallvec::SmallVec;

use super::names::Word;
use super::{Definition, Facts, Name};
use crate::ir::{Block, Flags, Opcode, Ordering, Type, TypeKind, Value, ValueKind};

/// A `getelementptr` as arithmetic: a constant, and the stride of each operand that is not a constant.
pub struct Indices {
    pub constant: i64,
    pub variable: SmallVec<[(usize, u64); 2]>,
}

impl Facts<'_> {
    pub(super) fn running(&self) -> Option<Name> {
        Some(*self.pass_name.get_or_init(|| self.names.name(self.pass)))
    }

    pub(super) fn value(&self) -> impl Iterator<Item = Value> {
        let others = self.function.all_values().filter(|&value| !self.function.is_instruction(value));
        others.chain(self.order().instructions())
    }

    pub(super) fn value_kind(&self, value: Value) -> Option<Name> {
        Some(self.names.word(match self.function.kind(value) {
            ValueKind::Argument => Word::Argument,
            ValueKind::Instruction => Word::Instruction,
            ValueKind::Int => Word::Integer,
            ValueKind::Float => Word::Float,
            ValueKind::Zero => Word::Zero,
            ValueKind::Undef => Word::Undef,
            ValueKind::Poison => Word::Poison,
            ValueKind::Global => Word::Global,
            ValueKind::Expression => Word::Expression,
            _ => Word::Other,
        }))
    }

    pub(super) fn any_instruction(&self) -> impl Iterator<Item = Value> {
        self.order().instructions()
    }

    #[inline]
    pub(super) fn type_of(&self, value: Definition) -> Option<Type> {
        match value {
            Definition::Existing(value) => Some(self.function.ty(value)),
            Definition::Planned(recipe) => self.planned_type(recipe),
            Definition::Undefined(_) | Definition::Phi(..) => None,
        }
    }

    pub(super) fn scratch_slot(&self, alloca: Value) -> bool {
        self.function.is_scratch(alloca)
    }

    pub(super) fn integer(&self, value: Value) -> Option<i64> {
        self.function.as_int(value).filter(|&number| number != crate::datalog::MANY)
    }

    #[expect(clippy::wrong_self_convention, reason = "a method has the name of its relation")]
    pub(super) fn from_input(&self, value: Value) -> bool {
        self.function.is_from_input(value)
    }

    pub(super) fn instruction(&self, opcode: Name) -> impl Iterator<Item = Value> + use<'_> {
        self.order().with_opcode(self.names.as_opcode(opcode))
    }

    pub(super) fn opcode(&self, value: Value) -> Option<Name> {
        let opcode = self.function.opcode(value);
        (opcode != Opcode::None).then(|| self.names.opcode(opcode))
    }

    pub(super) fn operand(&self, user: Value, index: usize) -> Option<Value> {
        self.function.operands(user).get(index).copied()
    }

    pub(super) fn uses(&self, user: Value) -> impl Iterator<Item = (usize, Value)> {
        self.function.operands(user).iter().copied().enumerate()
    }

    #[inline]
    pub(super) fn used_by(&self, value: Value) -> impl Iterator<Item = (Value, u32)> {
        self.users().of(self.function, value)
    }

    pub(super) fn has_flag(&self, inst: Value, flag: Name) -> bool {
        let flags = self.function.flags(inst);
        let named = |word: &str| match word {
            "musttail" => Some(Flags::MUSTTAIL),
            "cleanup" => Some(Flags::CLEANUP),
            _ => Flags::from_keyword(word),
        };
        !flags.is_empty() && named(&self.names.text(flag)).is_some_and(|flag| flags.contains(flag))
    }

    #[inline]
    pub(super) fn operands_if(&self, opcode: Opcode, value: Value) -> Option<&[Value]> {
        (self.function.opcode(value) == opcode).then(|| self.function.operands(value))
    }

    pub(super) fn incoming(&self, phi: Value) -> SmallVec<[(Block, Value); 4]> {
        let values = self.operands_if(Opcode::Phi, phi).unwrap_or_default().iter().copied();
        let mut edges: SmallVec<_> = self.function.blocks(phi).iter().copied().zip(values).collect();
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    pub(super) fn allocates(&self, alloca: Value) -> Option<(Type, Value)> {
        Some((self.function.element_type(alloca), self.operands_if(Opcode::Alloca, alloca)?[0]))
    }

    pub(super) fn load(&self, inst: Value) -> Option<(Value, Type)> {
        Some((self.operands_if(Opcode::Load, inst)?[0], self.function.ty(inst)))
    }

    pub(super) fn store(&self, inst: Value) -> Option<(Value, Value)> {
        self.operands_if(Opcode::Store, inst).map(|operands| (operands[1], operands[0]))
    }

    pub(super) fn marked_volatile(&self, inst: Value) -> bool {
        self.function.flags(inst).contains(Flags::VOLATILE)
    }

    pub(super) fn atomic(&self, inst: Value) -> Option<Name> {
        let ordering = self.function.ordering(inst);
        (ordering != Ordering::NotAtomic).then(|| self.names.name(ordering.keyword()))
    }

    pub(super) fn compares(&self, inst: Value) -> Option<Name> {
        self.function.predicate(inst).map(|predicate| self.names.name(predicate.keyword()))
    }

    pub(super) fn alignment(&self, inst: Value) -> Option<u64> {
        self.function.effective_alignment(self.context, inst)
    }

    #[inline(always)]
    pub(super) fn constant_indices(&self, gep: Value) -> Option<i64> {
        self.operands_if(Opcode::GetElementPtr, gep).and_then(|_| self.constant_part(gep))
    }

    #[inline(never)]
    fn constant_part(&self, gep: Value) -> Option<i64> {
        self.advance(0, self.indices(gep)?.constant, self.function.ty(gep))
    }

    #[inline(always)]
    pub(super) fn variable_index(&self, gep: Value) -> impl Iterator<Item = (usize, u64)> {
        // Most have none, which shows without a look at their types.
        let indices = self.operands_if(Opcode::GetElementPtr, gep).map_or(&[][..], |operands| &operands[1..]);
        let is_constant = indices.iter().all(|&index| self.function.as_int(index).is_some());
        let variable = if is_constant { None } else { self.indices(gep) };
        variable.map_or_else(SmallVec::new, |indices| indices.variable).into_iter()
    }

    /// `None` for a vector of addresses, and where a type on the way has no fixed size.
    pub fn indices(&self, gep: Value) -> Option<Indices> {
        let operands = self.operands_if(Opcode::GetElementPtr, gep).filter(|_| self.function.ty(gep).is_pointer())?;
        let mut indices = Indices { constant: 0, variable: SmallVec::new() };
        let mut ty = self.function.element_type(gep);
        for (place, &index) in operands.iter().enumerate().skip(1) {
            let number = self.function.as_int(index);
            match (place > 1).then(|| self.context.type_kind(ty)) {
                None => {}
                Some(TypeKind::Struct { fields, .. }) => {
                    let field = usize::try_from(number?).ok()?;
                    let offset = *self.context.field_offsets(ty)?.get(field)?;
                    indices.constant = indices.constant.wrapping_add_unsigned(offset);
                    ty = fields[field];
                    continue;
                }
                Some(TypeKind::Array { element, .. }) => ty = element,
                // Lanes are packed, so stepping by the size of one is right only without padding.
                Some(TypeKind::Vector { element, .. }) => {
                    ty = self
                        .context
                        .layout(element)
                        .filter(|lane| lane.bits == 8 * lane.alloc_size)
                        .and(Some(element))?;
                }
                _ => return None,
            }
            match number {
                Some(0) => {}
                Some(number) => {
                    let bytes = number.wrapping_mul(self.context.alloc_size(ty)? as i64);
                    indices.constant = indices.constant.wrapping_add(bytes);
                }
                None => indices.variable.push((place, self.context.alloc_size(ty)?)),
            }
        }
        Some(indices)
    }
}
