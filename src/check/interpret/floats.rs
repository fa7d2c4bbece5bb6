//! Floating-point operations on one lane of `float` or `double`. Fast-math flags are not used.

use std::cmp::Ordering::{Equal, Greater, Less};

use super::data::{Word, mask, signed};
use super::{Result, unsupported};
use crate::ir::{FloatKind, Opcode, Predicate, Type};

fn to_f64(ty: Type, bits: u128) -> Result<f64> {
    match ty.float_kind() {
        Some(FloatKind::Float) => Ok(f32::from_bits(bits as u32).into()),
        Some(FloatKind::Double) => Ok(f64::from_bits(bits as u64)),
        _ => unsupported("arithmetic on a floating-point type other than float and double"),
    }
}

/// A double is wide enough that rounding a float's sum, product or quotient twice does no harm.
pub fn from_f64(ty: Type, number: f64) -> Result<Word> {
    to_f64(ty, 0)?;
    let is_single = ty.float_kind() == Some(FloatKind::Float);
    Ok(Word::of(if is_single { (number as f32).to_bits().into() } else { number.to_bits().into() }))
}

/// The result that operands give unless all are defined.
fn taint(operands: &[Word]) -> Option<Word> {
    let poison = operands.iter().any(|operand| operand.poison);
    operands.iter().any(|operand| !operand.is_defined()).then_some(Word { poison, ..Word::UNDEF })
}

pub fn binary(opcode: Opcode, ty: Type, left: Word, right: Word) -> Result<Word> {
    let number = wide_result(opcode, ty, left, right)?;
    taint(&[left, right]).map_or_else(|| from_f64(ty, number), Ok)
}

/// Whether an operation on `float` gives more digits than that has.
pub fn is_inexact(opcode: Opcode, ty: Type, left: Word, right: Word) -> bool {
    let is_inexact = |number: f64| number.is_finite() && f64::from(number as f32) != number;
    ty.float_kind() == Some(FloatKind::Float) && wide_result(opcode, ty, left, right).is_ok_and(is_inexact)
}

fn wide_result(opcode: Opcode, ty: Type, left: Word, right: Word) -> Result<f64> {
    let (first, second) = (to_f64(ty, left.value)?, to_f64(ty, right.value)?);
    Ok(match opcode {
        Opcode::FAdd => first + second,
        Opcode::FSub => first - second,
        Opcode::FMul => first * second,
        Opcode::FDiv => first / second,
        _ => first % second,
    })
}

pub fn compare(predicate: Predicate, ty: Type, left: Word, right: Word) -> Result<Word> {
    use Predicate::{Oeq, Oge, Ogt, Ole, Olt, One, Ord, True, Ueq, Uge, Ugt, Ule, Ult, Une, Uno};
    let holds = match to_f64(ty, left.value)?.partial_cmp(&to_f64(ty, right.value)?) {
        None => matches!(predicate, True | Uno | Ueq | Une | Ugt | Uge | Ult | Ule),
        Some(Less) => matches!(predicate, True | Ord | One | Une | Olt | Ult | Ole | Ule),
        Some(Equal) => matches!(predicate, True | Ord | Oeq | Ueq | Ole | Ule | Oge | Uge),
        Some(Greater) => matches!(predicate, True | Ord | One | Une | Ogt | Ugt | Oge | Uge),
    };
    Ok(taint(&[left, right]).unwrap_or(Word::of(holds.into())))
}

/// A cast to or from a floating-point type.
pub fn cast(opcode: Opcode, from: Type, to: Type, operand: Word) -> Result<Word> {
    let bits = from.int_bits().or(to.int_bits()).unwrap_or(1);
    if bits > 128 {
        return unsupported("arithmetic on over 128 bits");
    }
    let is_single = to.float_kind() == Some(FloatKind::Float);
    let (unsigned, signed) = (operand.value, signed(operand.value, bits));
    let result = match opcode {
        Opcode::UiToFp => from_f64(to, if is_single { (unsigned as f32).into() } else { unsigned as f64 })?,
        Opcode::SiToFp => from_f64(to, if is_single { (signed as f32).into() } else { signed as f64 })?,
        Opcode::FpToUi | Opcode::FpToSi => {
            let (whole, span) = (to_f64(from, operand.value)?.trunc(), 2f64.powi(bits as i32));
            let least = if opcode == Opcode::FpToSi { -span / 2.0 } else { 0.0 };
            let value = if whole < 0.0 { whole as i128 as u128 } else { whole as u128 };
            let fits = operand.is_defined() && (least..least + span).contains(&whole);
            return Ok(Word { poison: !fits, ..Word::of(value & mask(bits)) });
        }
        _ => from_f64(to, to_f64(from, operand.value)?)?,
    };
    Ok(taint(&[operand]).unwrap_or(result))
}
