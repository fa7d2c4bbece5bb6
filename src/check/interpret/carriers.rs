//! Floats whose registers do not keep every bit.
//!
//! Back ends widen `half` and `bfloat`, and the x87 widens `float` and `double`, which quiets a signalling NaN. So the
//! quiet bit of one is undef once it has been loaded, stored or cast as such a type.

use super::Result;
use super::data::{Byte, mask};
use super::shape::Shapes;
use crate::ir::{AttributeValue, FloatKind, Function, Type};

const X87_ARCHITECTURES: [&str; 4] = ["i386", "i486", "i586", "i686"];

/// The fields of a float, after its sign.
#[derive(Clone, Copy, PartialEq)]
struct Format {
    exponent: u32,
    fraction: u32,
}

impl Format {
    fn exponent_mask(self) -> u128 {
        mask(self.exponent) << self.fraction
    }

    /// Makes the quiet bit undef, if the bytes could spell a signalling NaN.
    fn blur(self, bytes: &mut [Byte]) {
        let maybe_ones = |byte: &Byte| if byte.poison { u8::MAX } else { byte.maybe_ones() };
        let ones = bytes.iter().rev().fold(0, |ones, byte| ones << 8 | u128::from(maybe_ones(byte)));
        let quiet = self.fraction - 1;
        if ones & self.exponent_mask() == self.exponent_mask() && ones & mask(quiet) != 0 && ones >> quiet & 1 == 0 {
            bytes[quiet as usize / 8].undef |= 1 << (quiet % 8);
        }
    }
}

/// The floats of one function that may change their bits.
#[derive(Default)]
pub struct Carriers {
    /// The types of its values that have such a float in them.
    types: Vec<Type>,
    formats: Vec<(Type, Format)>,
}

impl Carriers {
    pub fn of(shapes: Shapes, function: &Function) -> Self {
        let mut carriers = Self::default();
        for ty in function.all_values().map(|value| function.ty(value)) {
            if ty.is_int() || ty.is_pointer() || carriers.types.contains(&ty) {
                continue;
            }
            // A type that has no layout is never run.
            let _ = shapes.leaves(ty, 0, &mut |leaf, _, _| {
                let scalar = shapes.context.scalar_type(leaf);
                if let Some(format) = scalar.float_kind().and_then(|kind| changing_format(shapes, function, kind)) {
                    carriers.types.extend((carriers.types.last() != Some(&ty)).then_some(ty));
                    carriers.formats.extend(Some((scalar, format)).filter(|new| !carriers.formats.contains(new)));
                }
            });
        }
        carriers
    }

    /// Does to a value what passing through a register of its type may do.
    pub fn blur(&self, shapes: Shapes, ty: Type, data: &mut [Byte]) -> Result<()> {
        if !self.types.contains(&ty) {
            return Ok(());
        }
        shapes.each_scalar(ty, data, |scalar, lane| {
            self.formats.iter().filter(|known| known.0 == scalar).for_each(|known| known.1.blur(lane));
        })
    }

    /// A signalling NaN of each format, with its width in bits.
    pub fn signalling_patterns(&self) -> impl Iterator<Item = (u128, u32)> {
        self.formats.iter().map(|(_, format)| (format.exponent_mask() | 1, 1 + format.exponent + format.fraction))
    }
}

fn changing_format(shapes: Shapes, function: &Function, kind: FloatKind) -> Option<Format> {
    let context = shapes.context;
    let attributes = context.attributes(context.global(function.global).signature.function);
    let lacks = |feature: &str| match attributes.get("\"target-features\"") {
        Some(AttributeValue::String(list)) => {
            list.split(['"', ',']).any(|each| each.strip_prefix('-') == Some(feature))
        }
        _ => false,
    };
    let uses_x87 = || X87_ARCHITECTURES.iter().any(|name| context.triple.starts_with(name)) || lacks("sse");
    match kind {
        FloatKind::Half => Some(Format { exponent: 5, fraction: 10 }),
        FloatKind::BFloat => Some(Format { exponent: 8, fraction: 7 }),
        FloatKind::Float if uses_x87() => Some(Format { exponent: 8, fraction: 23 }),
        FloatKind::Double if uses_x87() || lacks("sse2") => Some(Format { exponent: 11, fraction: 52 }),
        _ => None,
    }
}
