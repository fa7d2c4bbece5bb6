//! The instructions and constant expressions that only compute a value.

use std::ops::Range;

use super::data::{Byte, Data, Provenance, Word, filled, has_poison, mask, signed, window};
use super::memory::Extent;
use super::shape::Shapes;
use super::{Result, arithmetic, floats, unsupported};
use crate::ir::{Flags, Opcode, Predicate, Type, TypeKind, Value, Values};

/// What an operation needs from the run.
pub trait Surroundings {
    /// An arbitrary byte, where the IR allows any.
    fn choose(&mut self) -> u8;
    fn extent(&mut self, provenance: Provenance) -> Option<Extent>;
    /// How far a collector has moved the objects of non-integral pointers. It runs whenever the outside has a turn.
    fn drift(&self) -> u128 {
        0
    }
}

/// An instruction or a constant expression, with its operands' values.
pub struct Operation<'a> {
    pub shapes: Shapes<'a>,
    pub values: &'a Values,
    pub value: Value,
    pub operands: &'a [&'a [Byte]],
}

impl Operation<'_> {
    pub fn evaluate(&self, run: &mut impl Surroundings) -> Result<Data> {
        let Self { shapes, values, value, operands } = *self;
        match values.opcode(value) {
            Opcode::GetElementPtr => self.element_addresses(run),
            Opcode::Select => self.select(run),
            Opcode::Freeze => {
                let all_bits = shapes.filled(values.ty(value), Byte::UNDEF)?;
                let frozen = operands[0].iter().zip(all_bits).map(|(byte, all)| match (byte.poison, byte.undef) {
                    (false, 0) => *byte,
                    (true, _) => Byte::of(run.choose() & all.undef),
                    (false, undef) => Byte { value: byte.value | (run.choose() & undef), undef: 0, ..*byte },
                });
                Ok(frozen.collect())
            }
            Opcode::BitCast => {
                let packed = shapes.pack(shapes.lanes(self.operand_type(0))?, operands[0]);
                Ok(shapes.unpack(shapes.lanes(values.ty(value))?, packed))
            }
            Opcode::ExtractValue => Ok(Data::from_slice(&operands[0][self.member()?])),
            Opcode::InsertValue => Ok(self.with_part(self.member()?)),
            Opcode::ExtractElement | Opcode::InsertElement => match self.indexed_lane()? {
                None => shapes.filled(values.ty(value), Byte::POISON),
                Some(lane) if operands.len() == 2 => Ok(Data::from_slice(&operands[0][lane])),
                Some(lane) => Ok(self.with_part(lane)),
            },
            Opcode::ShuffleVector => {
                let lanes = shapes.lanes(self.operand_type(0))?;
                let both: Vec<_> = operands[..2].iter().flat_map(|operand| operand.chunks(lanes.stride())).collect();
                let pick = |index: &[Byte]| match Word::read(index).defined().and_then(|index| both.get(index as usize))
                {
                    Some(lane) => Data::from_slice(lane),
                    None => filled(Byte::POISON, lanes.bits),
                };
                Ok(operands[2].chunks(4).flat_map(pick).collect())
            }
            opcode if opcode.is_binary() || opcode.is_cast() => self.lane_by_lane(run),
            Opcode::FNeg | Opcode::ICmp | Opcode::FCmp => self.lane_by_lane(run),
            opcode => unsupported(opcode.keyword()),
        }
    }

    fn operand_type(&self, index: usize) -> Type {
        self.values.ty(self.values.operands(self.value)[index])
    }

    fn lane_by_lane(&self, run: &mut impl Surroundings) -> Result<Data> {
        let (lanes, operands) = (self.shapes.lanes(self.operand_type(0))?, self.operands);
        let (left, right) = (operands[0], operands[operands.len() - 1]);
        if lanes.count == 1 {
            return self.lane(lanes.bits, left, right, run);
        }
        let mut result = Data::new();
        for (left, right) in left.chunks(lanes.stride()).zip(right.chunks(lanes.stride())) {
            result.extend_from_slice(&self.lane(lanes.bits, left, right, run)?);
        }
        Ok(result)
    }

    fn lane(&self, bits: u32, left: &[Byte], right: &[Byte], run: &mut impl Surroundings) -> Result<Data> {
        let Self { shapes, values, value, .. } = *self;
        let (opcode, flags) = (values.opcode(value), values.flags(value));
        let predicate = || values.predicate(value).unwrap_or(Predicate::False);
        let from = || shapes.context.scalar_type(self.operand_type(0));
        let to_bits = || shapes.lanes(values.ty(value)).map(|lanes| lanes.bits);
        Ok(match opcode {
            Opcode::ICmp => arithmetic::compare(predicate(), flags, bits, left, right).data(1),
            Opcode::FCmp => floats::compare(predicate(), from(), Word::read(left), Word::read(right))?.data(1),
            Opcode::FNeg => arithmetic::binary(Opcode::Xor, flags, bits, left, &Word::of(1 << (bits - 1)).data(bits))?,
            Opcode::FAdd | Opcode::FSub | Opcode::FMul | Opcode::FDiv | Opcode::FRem => {
                floats::binary(opcode, from(), Word::read(left), Word::read(right))?.data(bits)
            }
            Opcode::Trunc | Opcode::ZExt | Opcode::SExt => arithmetic::cast(opcode, flags, bits, to_bits()?, left),
            Opcode::PtrToInt | Opcode::PtrToAddr | Opcode::IntToPtr | Opcode::AddrSpaceCast => {
                let mut result = window(left, 0, to_bits()?);
                let to = shapes.context.scalar_type(values.ty(value));
                let has_no_number = shapes.is_non_integral(from()) || shapes.is_non_integral(to);
                if opcode == Opcode::PtrToAddr || (opcode != Opcode::AddrSpaceCast && has_no_number) {
                    result.iter_mut().for_each(|byte| byte.provenance = Provenance::NONE);
                }
                let address = Word::read(&result).defined().filter(|&address| address != 0 && result.len() <= 16);
                if let Some(address) = address.filter(|_| opcode != Opcode::AddrSpaceCast && has_no_number) {
                    let drift = if opcode == Opcode::IntToPtr { run.drift().wrapping_neg() } else { run.drift() };
                    result = Word::of(address.wrapping_add(drift)).data(to_bits()?);
                }
                if opcode == Opcode::AddrSpaceCast && result.len() > left.len() {
                    result = widened(Word::read(left), bits, run).data(to_bits()?);
                }
                if result.len() != left.len() && has_poison(left) { filled(Byte::POISON, to_bits()?) } else { result }
            }
            _ if opcode.is_cast() => {
                let to = shapes.context.scalar_type(values.ty(value));
                floats::cast(opcode, from(), to, Word::read(left))?.data(to_bits()?)
            }
            _ => arithmetic::binary(opcode, flags, bits, left, right)?,
        })
    }

    fn select(&self, run: &mut impl Surroundings) -> Result<Data> {
        let [conditions, if_true, if_false] = [0, 1, 2].map(|index| self.operands[index]);
        let stride = if_true.len() / conditions.len();
        let mut result = Data::new();
        for (lane, condition) in conditions.iter().enumerate() {
            let holds = if condition.undef == 0 { condition.value } else { run.choose() & 1 };
            let chosen = &(if holds == 1 { if_true } else { if_false })[lane * stride..][..stride];
            result.extend(chosen.iter().map(|byte| if condition.poison { Byte::POISON } else { *byte }));
        }
        Ok(result)
    }

    /// The first operand, with the second in place of `part`.
    fn with_part(&self, part: Range<usize>) -> Data {
        let mut result = Data::from_slice(self.operands[0]);
        result[part].copy_from_slice(self.operands[1]);
        result
    }

    fn indexed_lane(&self) -> Result<Option<Range<usize>>> {
        let lanes = self.shapes.lanes(self.operand_type(0))?;
        let index = Word::read(self.operands[self.operands.len() - 1]).defined();
        let index = index.filter(|&index| index < lanes.count as u128).map(|index| index as usize);
        Ok(index.map(|index| index * lanes.stride()..(index + 1) * lanes.stride()))
    }

    /// Where the member that an `extractvalue` or `insertvalue` names lies in its aggregate.
    fn member(&self) -> Result<Range<usize>> {
        let (mut ty, mut start) = (self.operand_type(0), 0);
        for &index in self.values.indices(self.value) {
            let index = index as usize;
            ty = match self.shapes.context.type_kind(ty) {
                TypeKind::Struct { fields, .. } => {
                    start += fields[..index].iter().map(|&field| self.shapes.length(field)).sum::<Result<usize>>()?;
                    fields[index]
                }
                TypeKind::Array { element, .. } => {
                    start += index * self.shapes.length(element)?;
                    element
                }
                _ => ty,
            };
        }
        Ok(start..start + self.shapes.length(ty)?)
    }

    fn element_addresses(&self, run: &mut impl Surroundings) -> Result<Data> {
        let count = self.shapes.lanes(self.values.ty(self.value))?.count;
        if count == 1 {
            return self.element_address(self.operands, run);
        }
        let mut result = Data::new();
        for lane in 0..count {
            let mut operands = Vec::new();
            for (position, operand) in self.operands.iter().enumerate() {
                // A scalar stands for itself in every lane.
                let lanes = self.shapes.lanes(self.operand_type(position))?;
                operands.push(&operand[lane % lanes.count * lanes.stride()..][..lanes.stride()]);
            }
            result.extend(self.element_address(&operands, run)?);
        }
        Ok(result)
    }

    fn element_address(&self, operands: &[&[Byte]], run: &mut impl Surroundings) -> Result<Data> {
        let Self { shapes, values, value, .. } = *self;
        let index_type = shapes.context.index_type(shapes.context.scalar_type(values.ty(value)));
        let Some(index_bits) = index_type.and_then(Type::int_bits) else { return unsupported("an unusual address") };
        let (flags, bits) = (values.flags(value), shapes.lanes(values.ty(value))?.bits);
        let mut address = Word::read(operands[0]);
        let extent = if flags.contains(Flags::INBOUNDS) { run.extent(address.provenance) } else { None };
        let is_outside = |at: u128| extent.is_some_and(|extent| extent.offset(at, bits) > extent.size);
        let mut ty = values.element_type(value);
        for (position, operand) in operands.iter().enumerate().skip(1) {
            let index = Word::read(operand);
            let number = signed(index.value, shapes.lanes(self.operand_type(position))?.bits.min(index_bits));
            let distance = match shapes.context.type_kind(ty) {
                TypeKind::Struct { fields, .. } if position > 1 => {
                    let Some(offsets) = shapes.context.field_offsets(ty) else {
                        return unsupported("a scalable struct");
                    };
                    ty = fields[index.value as usize];
                    offsets[index.value as usize].into()
                }
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } if position > 1 => {
                    ty = element;
                    number.wrapping_mul(shapes.stride(ty)?.into())
                }
                _ => number.wrapping_mul(shapes.stride(ty)?.into()),
            };
            let low = mask(index_bits);
            let moved = (address.value & !low) | (address.value.wrapping_add(distance as u128) & low);
            let wraps = signed(distance as u128, index_bits) != distance;
            let broken = (flags.contains(Flags::NUW) && (distance < 0 || moved < address.value))
                || (flags.intersects(Flags::INBOUNDS | Flags::NUSW) && wraps)
                || (flags.contains(Flags::INBOUNDS) && address.value == 0)
                || is_outside(address.value)
                || is_outside(moved);
            if index.undef != 0 || (address.undef != 0 && distance != 0) {
                address = Word { poison: address.poison || !flags.is_empty(), ..Word::UNDEF };
            }
            address =
                Word { value: moved, poison: address.poison || index.poison || (distance != 0 && broken), ..address };
        }
        Ok(address.data(bits))
    }
}

/// A pointer of `bits` bits, in a wider address space. Every space sees every object, at the low bits of its address.
fn widened(pointer: Word, bits: u32, run: &mut impl Surroundings) -> Word {
    let Some(extent) = run.extent(pointer.provenance).filter(|_| pointer.is_defined()) else { return pointer };
    let offset = signed(extent.offset(pointer.value, bits).into(), bits);
    Word { value: u128::from(extent.base).wrapping_add_signed(offset), ..pointer }
}
