//! Floating-point literals, to and from their bits.

use crate::ir::FloatKind;

const DOUBLE_FRACTION: u32 = 52;

/// The bits of a double in a format with this many bits of exponent and fraction, if it loses nothing there.
fn narrow(double: u64, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let (sign, exponent) = (double >> 63, (double >> DOUBLE_FRACTION & 0x7ff) as i32);
    let fraction = double & ((1 << DOUBLE_FRACTION) - 1);
    let (highest, dropped) = ((1 << exponent_bits) - 1, DOUBLE_FRACTION - fraction_bits);
    let (exponent, fraction, dropped) = match exponent - 1023 + highest / 2 {
        _ if exponent == 0x7ff => (highest, fraction, dropped),
        _ if exponent == 0 && fraction == 0 => (0, 0, 0),
        biased if biased >= highest => return None,
        biased @ 1.. => (biased, fraction, dropped),
        subnormal => (0, fraction | 1 << DOUBLE_FRACTION, dropped + subnormal.unsigned_abs() + 1),
    };
    let exact = dropped < 64 && fraction.trailing_zeros() >= dropped;
    exact.then(|| (sign << exponent_bits | exponent as u64) << fraction_bits | fraction >> dropped)
}

/// A float as a double. A cast would make a signalling NaN quiet.
fn widen(float: u32) -> u64 {
    match f32::from_bits(float) {
        number if number.is_nan() => u64::from(float >> 31) << 63 | 0x7ff << 52 | u64::from(float & 0x7f_ffff) << 29,
        number => f64::from(number).to_bits(),
    }
}

/// The bits of a literal, if it is exactly a value of this kind.
pub fn parse(kind: FloatKind, literal: &str) -> Option<u128> {
    let hex = |digits: &str| if digits.is_empty() { Some(0) } else { u64::from_str_radix(digits, 16).ok() };
    let pair = |high, low| Some(u128::from(hex(high)?) << 64 | u128::from(hex(low)?));
    let double = match literal.strip_prefix("0x").map(|digits| (kind, digits.split_at(1))) {
        Some((FloatKind::Half, ("H", digits)) | (FloatKind::BFloat, ("R", digits))) => {
            return u16::from_str_radix(digits, 16).ok().map(u128::from);
        }
        Some((FloatKind::X86Fp80, ("K", digits))) => {
            let (high, low) = digits.split_at(digits.len().min(4));
            return pair(high, low);
        }
        Some((FloatKind::Fp128, ("L", digits)) | (FloatKind::PpcFp128, ("M", digits))) => {
            let (low, high) = digits.split_at_checked(16).unwrap_or(("", digits));
            return pair(high, low);
        }
        Some(_) => hex(&literal[2..])?,
        None => literal.parse::<f64>().ok()?.to_bits(),
    };
    let bits = match kind {
        FloatKind::Half => narrow(double, 5, 10),
        FloatKind::BFloat => narrow(double, 8, 7),
        FloatKind::Float => narrow(double, 8, 23),
        FloatKind::Double => Some(double),
        _ => None,
    };
    bits.map(u128::from)
}

pub fn print(kind: FloatKind, bits: u128) -> String {
    let (high, low) = ((bits >> 64) as u64, bits as u64);
    let double = match kind {
        FloatKind::Half => return format!("0xH{low:04X}"),
        FloatKind::BFloat => return format!("0xR{low:04X}"),
        FloatKind::X86Fp80 => return format!("0xK{high:04X}{low:016X}"),
        FloatKind::Fp128 => return format!("0xL{low:016X}{high:016X}"),
        FloatKind::PpcFp128 => return format!("0xM{low:016X}{high:016X}"),
        FloatKind::Float => widen(low as u32),
        FloatKind::Double => low,
    };
    let short = format!("{:.6e}", f64::from_bits(double));
    match short.split_once('e').and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) if short.parse().map(f64::to_bits) == Ok(double) => format!("{digits}e{exponent:+03}"),
        _ => format!("0x{double:016X}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_float_survives_printing() {
        let mut random = fastrand::Rng::with_seed(1);
        let edges = [0, 1, 0x8000_0000, 0x007f_ffff, 0x3f80_0000, 0x7f80_0000, 0x7f80_0001, 0xffc0_0000];
        for bits in edges.into_iter().chain((0..10_000).map(|_| random.u32(..))).map(u128::from) {
            assert_eq!(parse(FloatKind::Float, &print(FloatKind::Float, bits)), Some(bits));
        }
    }

    #[test]
    fn decimals_must_be_exact() {
        assert_eq!(parse(FloatKind::Half, "-2.5"), Some(0xC100));
        assert_eq!(parse(FloatKind::Half, "65536.0"), None);
        assert_eq!(parse(FloatKind::Float, "0.1"), None);
    }
}
