//! Floats whose registers do not keep every bit, or have more.
//!
//! Back ends widen `half` and `bfloat`, and the x87 widens `float` and `double`, which quiets a signalling NaN. So the
//! quiet bit of one is undef once it has been loaded, stored or cast as such a type.

use super::data::{Byte, Word, mask};
use super::machine::Frame;
use super::shape::Shapes;
use super::{Result, floats};
use crate::ir::{AttributeValue, FloatKind, Function, Opcode, Predicate, Type, Value};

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
    /// A result is rounded only on its way to memory.
    rounds_late: bool,
}

impl Carriers {
    pub fn of(shapes: Shapes, function: &Function) -> Self {
        let rounds_late = uses_x87(shapes, function) && !has_feature(shapes, function, "+sse2");
        let mut carriers = Self { rounds_late, ..Self::default() };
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

    /// Whether a test for equality has operands that are equal once rounded, of which one still has its extra bits.
    pub fn parts_equals(&self, frame: &Frame, test: Value) -> bool {
        use Predicate::{Oeq, One, Ueq, Une};
        let function = frame.body.function;
        let word = |value: Value| frame.get(value).map_or(Word::POISON, Word::read);
        let is_extended = |value: Value| match (function.opcode(value), function.operands(value)) {
            (opcode @ (Opcode::FAdd | Opcode::FSub | Opcode::FMul | Opcode::FDiv), &[left, right]) => {
                floats::is_inexact(opcode, function.ty(value), word(left), word(right))
            }
            _ => false,
        };
        let &[left, right] = function.operands(test) else { return false };
        self.rounds_late
            && matches!(function.predicate(test), Some(Oeq | One | Ueq | Une))
            && is_extended(left) != is_extended(right)
            && word(left).defined().is_some_and(|bits| word(right).defined() == Some(bits))
    }

    /// A signalling NaN of each format, with its width in bits.
    pub fn signalling_patterns(&self) -> impl Iterator<Item = (u128, u32)> {
        self.formats.iter().map(|(_, format)| (format.exponent_mask() | 1, 1 + format.exponent + format.fraction))
    }
}

fn has_feature(shapes: Shapes, function: &Function, feature: &str) -> bool {
    let attributes = shapes.context.attributes(shapes.context.global(function.global).signature.function);
    match attributes.get("\"target-features\"") {
        Some(AttributeValue::String(list)) => list.split(['"', ',']).any(|each| each == feature),
        _ => false,
    }
}

fn uses_x87(shapes: Shapes, function: &Function) -> bool {
    X87_ARCHITECTURES.iter().any(|name| shapes.context.triple.starts_with(name))
        || has_feature(shapes, function, "-sse")
}

fn changing_format(shapes: Shapes, function: &Function, kind: FloatKind) -> Option<Format> {
    let uses_x87 = || uses_x87(shapes, function);
    match kind {
        FloatKind::Half => Some(Format { exponent: 5, fraction: 10 }),
        FloatKind::BFloat => Some(Format { exponent: 8, fraction: 7 }),
        FloatKind::Float if uses_x87() => Some(Format { exponent: 8, fraction: 23 }),
        FloatKind::Double if uses_x87() || has_feature(shapes, function, "-sse2") => {
            Some(Format { exponent: 11, fraction: 52 })
        }
        _ => None,
    }
}
