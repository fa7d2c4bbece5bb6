//! How a value of each type lies in its [`Data`], and in memory under either byte order.

use smallvec::smallvec;

use super::data::{Byte, Data, Provenance, bytes_for, filled, has_poison, trimmed, window};
use super::{Result, unsupported};
use crate::ir::{Context, Type, TypeKind};

/// The most bytes in a value or an object.
pub const LARGEST: u64 = 1 << 20;

/// A scalar or a vector.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub count: usize,
    pub bits: u32,
}

impl Lanes {
    pub fn stride(self) -> usize {
        bytes_for(self.bits)
    }

    pub fn total_bits(self) -> u32 {
        self.count as u32 * self.bits
    }
}

/// A module's types. Scalable vectors are given a `vscale` of 1.
#[derive(Clone, Copy)]
pub struct Shapes<'a> {
    pub context: &'a Context,
    pub big_endian: bool,
    pub pointer_bits: u32,
    pub has_non_integral_space: bool,
}

impl Shapes<'_> {
    pub fn lanes(self, ty: Type) -> Result<Lanes> {
        let lanes = match self.context.type_kind(ty) {
            TypeKind::Int(bits) => Lanes { count: 1, bits },
            TypeKind::Pointer(0) => Lanes { count: 1, bits: self.pointer_bits },
            TypeKind::Pointer(_) | TypeKind::Float(_) => {
                Lanes { count: 1, bits: self.context.bit_size(ty).unwrap_or_default() as u32 }
            }
            TypeKind::Vector { length, element, .. } => Lanes { count: length as usize, ..self.lanes(element)? },
            _ => return unsupported("a target-specific or unsized type"),
        };
        if !(1..=LARGEST).contains(&(lanes.count as u64 * lanes.stride() as u64)) {
            return unsupported("a value of over a megabyte");
        }
        Ok(lanes)
    }

    pub fn stride(self, ty: Type) -> Result<u64> {
        self.context.minimum_layout(ty).map_or_else(|| unsupported("an unsized type"), |layout| Ok(layout.alloc_size))
    }

    pub fn store_size(self, ty: Type) -> Result<usize> {
        match self.context.minimum_layout(ty) {
            Some(layout) if layout.store_size <= LARGEST => Ok(layout.store_size as usize),
            Some(_) => unsupported("a value of over a megabyte"),
            None => unsupported("an unsized type"),
        }
    }

    /// Visits the scalars and vectors in a type, each with its type and its offset in memory.
    pub fn leaves(self, ty: Type, offset: usize, visit: &mut impl FnMut(Type, Lanes, usize)) -> Result<()> {
        match self.context.type_kind(ty) {
            TypeKind::Void | TypeKind::Special("token" | "metadata") => {}
            TypeKind::Array { .. } | TypeKind::Struct { .. } if self.store_size(ty)? == 0 => {}
            TypeKind::Array { length, element } => {
                let stride = self.stride(element)? as usize;
                (0..length as usize).try_for_each(|index| self.leaves(element, offset + index * stride, visit))?;
            }
            TypeKind::Struct { fields, .. } => {
                let Some(offsets) = self.context.field_offsets(ty) else { return unsupported("a scalable struct") };
                for (&field, &within) in fields.iter().zip(offsets) {
                    self.leaves(field, offset + within as usize, visit)?;
                }
            }
            _ => visit(ty, self.lanes(ty)?, offset),
        }
        Ok(())
    }

    /// A value that is made scalar by scalar, from each one's type and width.
    pub fn build(self, ty: Type, mut scalar: impl FnMut(Type, u32) -> Data) -> Result<Data> {
        let mut data = Data::new();
        self.leaves(ty, 0, &mut |leaf, lanes, _| {
            (0..lanes.count).for_each(|_| data.extend_from_slice(&scalar(self.context.scalar_type(leaf), lanes.bits)));
        })?;
        Ok(data)
    }

    pub fn filled(self, ty: Type, byte: Byte) -> Result<Data> {
        self.build(ty, |_, bits| filled(byte, bits))
    }

    pub fn length(self, ty: Type) -> Result<usize> {
        let mut length = 0;
        self.leaves(ty, 0, &mut |_, lanes, _| length += lanes.count * lanes.stride())?;
        Ok(length)
    }

    /// Visits the scalars of a value, each with its type.
    pub fn each_scalar(self, ty: Type, mut data: &mut [Byte], mut visit: impl FnMut(Type, &mut [Byte])) -> Result<()> {
        self.leaves(ty, 0, &mut |leaf, lanes, _| {
            let bytes = data.split_off_mut(..lanes.count * lanes.stride()).unwrap_or_default();
            bytes.chunks_mut(lanes.stride()).for_each(|lane| visit(self.context.scalar_type(leaf), lane));
        })
    }

    /// A value as the outside gets it. Only a copy keeps each byte's poison apart, so one such byte spoils its scalar.
    pub fn handed_out(self, ty: Type, mut data: Data) -> Result<Data> {
        if has_poison(&data) {
            self.each_scalar(ty, &mut data, |_, lane| {
                if has_poison(lane) {
                    lane.fill(Byte::POISON);
                }
            })?;
        }
        self.mark_non_integral(ty, &mut data)?;
        Ok(data)
    }

    pub fn is_non_integral(self, ty: Type) -> bool {
        ty.address_space().zip(self.context.data_layout.as_ref()).is_some_and(|(space, at)| at.is_non_integral(space))
    }

    /// Marks the non-integral pointers in a value that is about to leave its register.
    pub fn mark_non_integral(self, ty: Type, data: &mut [Byte]) -> Result<()> {
        if !self.has_non_integral_space {
            return Ok(());
        }
        self.each_scalar(ty, data, |scalar, lane| {
            let is_non_integral = self.is_non_integral(scalar);
            lane.iter_mut().for_each(|byte| byte.provenance = byte.provenance.with_non_integral(is_non_integral));
        })
    }

    /// A non-integral pointer that is loaded as anything else is only a number from then on.
    fn unmark_non_integral(self, ty: Type, data: &mut [Byte]) -> Result<()> {
        self.each_scalar(ty, data, |scalar, lane| {
            for byte in lane.iter_mut().filter(|byte| byte.provenance.is_non_integral()) {
                let is_kept = self.is_non_integral(scalar);
                byte.provenance = if is_kept { byte.provenance.with_non_integral(false) } else { Provenance::NONE };
            }
        })
    }

    /// The first bit of a lane in the integer that a vector casts to.
    fn lane_position(self, lanes: Lanes, lane: usize) -> i64 {
        (if self.big_endian { lanes.count - 1 - lane } else { lane }) as i64 * i64::from(lanes.bits)
    }

    /// A vector as one integer.
    pub fn pack(self, lanes: Lanes, data: &[Byte]) -> Data {
        if lanes.count == 1 {
            return Data::from_slice(data);
        }
        let mut packed = filled(Byte::ZERO, lanes.total_bits());
        for (lane, bytes) in data.chunks(lanes.stride()).enumerate() {
            let position = self.lane_position(lanes, lane);
            let shifted = window(bytes, -(position % 8), lanes.bits + position as u32 % 8);
            for (into, from) in packed[position as usize / 8..].iter_mut().zip(shifted) {
                let (value, undef) = (into.value | from.value, into.undef | from.undef);
                *into = Byte { value, undef, poison: into.poison || from.poison, ..from };
            }
        }
        packed
    }

    pub fn unpack(self, lanes: Lanes, packed: Data) -> Data {
        if lanes.count == 1 {
            return trimmed(packed, lanes.bits);
        }
        (0..lanes.count).flat_map(|lane| window(&packed, self.lane_position(lanes, lane), lanes.bits)).collect()
    }

    /// Turns the bytes of an integer from least significant first to the order of memory, or back.
    pub fn reorder(self, mut bytes: Data) -> Data {
        if self.big_endian {
            bytes.reverse();
        }
        bytes
    }

    /// What a store writes. Padding and spare bits become undef.
    pub fn encode(self, ty: Type, mut data: Data) -> Result<Data> {
        self.mark_non_integral(ty, &mut data)?;
        let mut data = data.as_slice();
        let mut image: Data = smallvec![Byte::UNDEF; self.store_size(ty)?];
        self.leaves(ty, 0, &mut |_, lanes, offset| {
            let mut packed = self.pack(lanes, data.split_off(..lanes.count * lanes.stride()).unwrap_or_default());
            if let Some(last) = packed.last_mut() {
                last.undef |= !(u8::MAX >> (lanes.total_bits().wrapping_neg() % 8));
            }
            image[offset..][..packed.len()].copy_from_slice(&self.reorder(packed));
        })?;
        Ok(image)
    }

    /// What a load of `image` gives.
    pub fn decode(self, ty: Type, image: &[Byte]) -> Result<Data> {
        let mut data = Data::new();
        self.leaves(ty, 0, &mut |_, lanes, offset| {
            let packed = self.reorder(Data::from_slice(&image[offset..][..bytes_for(lanes.total_bits())]));
            let mut leaf = self.unpack(lanes, packed);
            // A scalar that does not fill its bytes carries no copy.
            let spoiled = leaf.chunks_mut(lanes.stride()).filter(|lane| lanes.bits % 8 != 0 && has_poison(lane));
            spoiled.for_each(|lane| lane.fill(Byte::POISON));
            data.extend_from_slice(&leaf);
        })?;
        if self.has_non_integral_space {
            self.unmark_non_integral(ty, &mut data)?;
        }
        Ok(data)
    }
}
