//! Seeded scalars and bytes.

use fastrand::Rng;

use super::data::{Byte, Data, Word, trimmed};
use super::floats;
use super::shape::Shapes;
use crate::ir::Type;

/// Small numbers are the likeliest, since they make loops short and indices valid.
pub fn arbitrary_scalar(random: &mut Rng, ty: Type, bits: u32, landmarks: &[u128]) -> Data {
    let number = match random.u32(..20) {
        _ if bits == 1 => random.u128(..2),
        0..4 => return trimmed((0..bits.div_ceil(8)).map(|_| Byte::of(random.u8(..))).collect(), bits),
        4 => u128::MAX,
        5 => (1u128 << (bits.min(128) - 1)) - random.u128(..2),
        6..9 if !landmarks.is_empty() => landmarks[random.usize(..landmarks.len())].wrapping_add(random.u128(..2)),
        6..11 => random.u128(..16),
        _ => random.u128(..4),
    };
    let float = || floats::from_f64(ty, number as i8 as f64 * 0.75).ok();
    ty.is_float().then(float).flatten().unwrap_or(Word::of(number)).data(bits)
}

/// Memory that holds random bytes, or small words.
pub fn arbitrary_bytes(random: &mut Rng, shapes: Shapes, size: usize) -> Vec<Byte> {
    let word = [1, 1, 1, 4, 4, 8][random.usize(..6)];
    let least_significant = if shapes.big_endian { word - 1 } else { 0 };
    let byte = |offset: usize| match word {
        1 => random.u8(..),
        _ if offset % word == least_significant => random.u8(..5),
        _ => 0,
    };
    (0..size).map(byte).map(Byte::of).collect()
}
