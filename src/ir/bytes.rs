//! The bytes that a constant has in memory.

use super::{Context, Details, TypeKind, Value, ValueKind, Values};

impl Context {
    /// Writes `constant` at the start of `bytes`. It fails for what has no fixed bytes, such as an address or undef.
    pub fn write_constant(&self, values: &Values, constant: Value, bytes: &mut [u8]) -> Option<()> {
        let ty = values.ty(constant);
        let bytes = bytes.get_mut(..usize::try_from(self.store_size(ty)?).ok()?)?;
        let number = match (values.kind(constant), values.details(constant)) {
            (ValueKind::Int, _) => values.as_big_int(constant)?,
            // The halves of a `ppc_fp128` have an order of their own.
            (ValueKind::Float, _) if ty.float_kind()?.keyword() != "ppc_fp128" => {
                values.as_float_bits(constant)?.into()
            }
            (ValueKind::Zero, _) if self.scalar_type(ty).address_space().is_none_or(|space| space == 0) => 0.into(),
            (_, Details::Bytes(text)) if text.len() == bytes.len() => {
                bytes.copy_from_slice(text);
                return Some(());
            }
            (ValueKind::Aggregate, _) => {
                return values.operands(constant).iter().enumerate().try_for_each(|(index, &member)| {
                    let offset = match self.type_kind(ty) {
                        TypeKind::Struct { .. } => *self.field_offsets(ty)?.get(index)?,
                        TypeKind::Vector { element, .. } => index as u64 * self.store_size(element)?,
                        _ => index as u64 * self.alloc_size(values.ty(member))?,
                    };
                    self.write_constant(values, member, bytes.get_mut(offset as usize..)?)
                });
            }
            _ => return None,
        };
        let (digits, is_negative) = (number.to_signed_bytes_le(), number < 0.into());
        (number == 0.into() && !ty.is_int() || self.bit_size(ty)? % 8 == 0).then_some(())?;
        let extended = digits.into_iter().chain(std::iter::repeat(if is_negative { 0xff } else { 0 }));
        bytes.iter_mut().zip(extended).for_each(|(byte, digit)| *byte = digit);
        if self.data_layout.as_ref()?.big_endian {
            bytes.reverse();
        }
        Some(())
    }
}
