//! Integer operations on one lane. Undef is followed bit by bit; whatever might be poison is poison.

use std::cmp::Ordering;

use super::data::{Byte, Data, Provenance, Word, filled, has_poison, is_defined, mask, signed, window};
use super::{Result, undefined_if, unsupported};
use crate::ir::{Flags, Opcode, Predicate};

pub fn binary(opcode: Opcode, flags: Flags, bits: u32, left: &[Byte], right: &[Byte]) -> Result<Data> {
    let result = match opcode {
        // Like `trunc`, this only cuts bytes out of a copy, and each keeps its own poison.
        Opcode::LShr if flags.is_empty() && right[0].value.is_multiple_of(8) => {
            return Ok(shift(opcode, flags, bits, left, right).unwrap_or_else(|| filled(Byte::POISON, bits)));
        }
        Opcode::And | Opcode::Or | Opcode::Xor => bitwise(opcode, flags, left, right),
        Opcode::Shl | Opcode::LShr | Opcode::AShr => shift(opcode, flags, bits, left, right),
        _ if bits > 128 => return unsupported("arithmetic on over 128 bits"),
        Opcode::Add | Opcode::Sub | Opcode::Mul => {
            return Ok(wrapping(opcode, flags, bits, Word::read(left), Word::read(right)).data(bits));
        }
        _ => return Ok(divide(opcode, flags, bits, Word::read(left), Word::read(right))?.data(bits)),
    };
    Ok(result.filter(|_| !has_poison(left) && !has_poison(right)).unwrap_or_else(|| filled(Byte::POISON, bits)))
}

/// None is poison, here and below.
fn bitwise(opcode: Opcode, flags: Flags, left: &[Byte], right: &[Byte]) -> Option<Data> {
    let combine = |(left, right): (&Byte, &Byte)| {
        let (value, maybe_ones) = match opcode {
            Opcode::And => (left.value & right.value, left.maybe_ones() & right.maybe_ones()),
            Opcode::Or => (left.value | right.value, left.maybe_ones() | right.maybe_ones()),
            _ => {
                let (known, undef) = (left.value ^ right.value, left.undef | right.undef);
                (known & !undef, known | undef)
            }
        };
        let masked_out = opcode == Opcode::And && [left, right].iter().any(|byte| is_plain_zero(byte));
        let provenance = if masked_out { Provenance::NONE } else { left.provenance.or(right.provenance) };
        let overlaps = flags.contains(Flags::DISJOINT) && left.maybe_ones() & right.maybe_ones() != 0;
        (!overlaps).then_some(Byte { value, undef: maybe_ones & !value, provenance, ..Byte::ZERO })
    };
    left.iter().zip(right).map(combine).collect()
}

fn is_plain_zero(byte: &Byte) -> bool {
    byte.maybe_ones() == 0 && byte.provenance == Provenance::NONE
}

fn are_zero(bytes: &[Byte], start: u32, count: u32) -> bool {
    window(bytes, start.into(), count).iter().all(|byte| byte.maybe_ones() == 0)
}

fn are_all_alike(bytes: &[Byte], start: u32, count: u32) -> bool {
    let ones = || window(bytes, start.into(), count).iter().map(|byte| byte.value.count_ones()).sum::<u32>();
    count == 1 || are_zero(bytes, start, count) || ones() == count
}

/// Widens or narrows. Each byte keeps its poison.
pub fn resize(bytes: &[Byte], from: u32, to: u32, extends_sign: bool) -> Data {
    let mut result = window(bytes, 0, to);
    if extends_sign && to > from {
        let sign = window(bytes, i64::from(from) - 1, 1)[0];
        let fill = Byte { value: sign.value.wrapping_neg(), undef: sign.undef.wrapping_neg(), ..Byte::ZERO };
        for (byte, upper) in result.iter_mut().zip(window(&filled(fill, to - from), -i64::from(from), to)) {
            (byte.value, byte.undef) = (byte.value | upper.value, byte.undef | upper.undef);
        }
    }
    result
}

fn shift(opcode: Opcode, flags: Flags, bits: u32, bytes: &[Byte], amount: &[Byte]) -> Option<Data> {
    let is_small = is_defined(amount) && amount.iter().skip(4).all(|byte| byte.value == 0);
    let amount = Some(Word::read(amount).value as u32).filter(|&amount| is_small && amount < bits)?;
    let broken = (flags.contains(Flags::EXACT) && !are_zero(bytes, 0, amount))
        || (flags.contains(Flags::NUW) && !are_zero(bytes, bits - amount, amount))
        || (flags.contains(Flags::NSW) && !are_all_alike(bytes, bits - amount - 1, amount + 1));
    (!broken).then(|| match opcode {
        Opcode::Shl => window(bytes, -i64::from(amount), bits),
        _ if bytes.iter().all(|byte| byte.poison) => filled(Byte::POISON, bits),
        _ => resize(&window(bytes, amount.into(), bits - amount), bits - amount, bits, opcode == Opcode::AShr),
    })
}

/// `trunc`, `zext` or `sext`.
pub fn cast(opcode: Opcode, flags: Flags, from: u32, to: u32, bytes: &[Byte]) -> Data {
    let lost = from.saturating_sub(to);
    let broken = (flags.contains(Flags::NUW) && !are_zero(bytes, to, lost))
        || (flags.contains(Flags::NSW) && !are_all_alike(bytes, to - 1, lost + 1))
        || (flags.contains(Flags::NNEG) && !are_zero(bytes, from - 1, 1));
    let only_cuts = opcode == Opcode::Trunc && flags.is_empty();
    if broken || (has_poison(bytes) && !only_cuts) {
        filled(Byte::POISON, to)
    } else {
        resize(bytes, from, to, opcode == Opcode::SExt)
    }
}

/// A bit of the sum is undef if it differs between the least and the greatest sum, or is undef in an operand.
fn add(left: Word, right: Word) -> Word {
    let least = left.value.wrapping_add(right.value);
    let undef = (least ^ least.wrapping_add(left.undef).wrapping_add(right.undef)) | left.undef | right.undef;
    Word { value: least & !undef, undef, ..Word::of(0) }
}

fn multiply(left: Word, right: Word, bits: u32) -> Word {
    if left.undef == 0 && right.undef == 0 {
        return Word::of(left.value.wrapping_mul(right.value));
    }
    let (left, right) = if left.undef == 0 { (right, left) } else { (left, right) };
    let partial = |bit: u32| match (right.value >> bit & 1, right.undef >> bit & 1) {
        (1, _) => Word { value: left.value << bit, undef: left.undef << bit, ..left },
        (_, 1) => Word { undef: (left.value | left.undef) << bit, ..Word::of(0) },
        _ => Word::of(0),
    };
    (0..bits).map(partial).fold(Word::of(0), add)
}

/// Whether `add`, `sub` or `mul` wraps, for some choice of the undef bits.
pub fn overflows(opcode: Opcode, is_signed: bool, bits: u32, left: Word, right: Word) -> bool {
    let sign = if is_signed { 1 << (bits - 1) } else { 0 };
    let extremes = |word: Word| [word.value | (word.undef & sign), word.value | (word.undef & !sign)];
    let fits = |left: u128, right: u128| {
        if is_signed {
            let (left, right) = (signed(left, bits), signed(right, bits));
            let exact = match opcode {
                Opcode::Add => left.checked_add(right),
                Opcode::Sub => left.checked_sub(right),
                _ => left.checked_mul(right),
            };
            return exact.is_some_and(|exact| signed(exact as u128, bits) == exact);
        }
        let exact = match opcode {
            Opcode::Add => left.checked_add(right),
            Opcode::Sub => left.checked_sub(right),
            _ => left.checked_mul(right),
        };
        exact.is_some_and(|exact| exact <= mask(bits))
    };
    !extremes(left).into_iter().all(|left| extremes(right).into_iter().all(|right| fits(left, right)))
}

pub fn wrapping(opcode: Opcode, flags: Flags, bits: u32, left: Word, right: Word) -> Word {
    let broken = (flags.contains(Flags::NUW) && overflows(opcode, false, bits, left, right))
        || (flags.contains(Flags::NSW) && overflows(opcode, true, bits, left, right));
    let result = match opcode {
        Opcode::Add => add(left, right),
        Opcode::Sub => add(add(left, Word { value: !(right.value | right.undef), ..right }), Word::of(1)),
        _ => multiply(left, right, bits),
    };
    // An address moved by a number still points into its object. The distance between two addresses does not.
    let is_distance = opcode == Opcode::Sub && right.provenance != Provenance::NONE;
    let provenance = if is_distance { Provenance::NONE } else { left.provenance.or(right.provenance) };
    Word { poison: broken || left.poison || right.poison, provenance, ..result }
}

fn divide(opcode: Opcode, flags: Flags, bits: u32, left: Word, right: Word) -> Result<Word> {
    undefined_if(right.poison || right.value == 0, "a division by zero")?;
    let is_signed = matches!(opcode, Opcode::SDiv | Opcode::SRem);
    let may_be_least = left.poison || (left.value ^ (1 << (bits - 1))) & !left.undef == 0;
    undefined_if(is_signed && may_be_least && right.value | right.undef == mask(bits), "a division that overflows")?;
    let (Some(dividend), Some(divisor)) = (left.defined(), right.defined()) else {
        return Ok(if left.poison || flags.contains(Flags::EXACT) { Word::POISON } else { Word::UNDEF });
    };
    let (quotient, remainder) = if is_signed {
        let (dividend, divisor) = (signed(dividend, bits), signed(divisor, bits));
        ((dividend / divisor) as u128, (dividend % divisor) as u128)
    } else {
        (dividend / divisor, dividend % divisor)
    };
    let value = if matches!(opcode, Opcode::UDiv | Opcode::SDiv) { quotient } else { remainder };
    Ok(Word { poison: flags.contains(Flags::EXACT) && remainder != 0, ..Word::of(value) })
}

pub fn compare(predicate: Predicate, flags: Flags, bits: u32, left: &[Byte], right: &[Byte]) -> Word {
    use Predicate::{Eq, Ne, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult};
    let pairs = || left.iter().zip(right).rev();
    let is_negative = |bytes| !are_zero(bytes, bits - 1, 1);
    let is_known = is_defined(left) && is_defined(right);
    let signs_differ = || is_negative(left) != is_negative(right);
    if has_poison(left) || has_poison(right) || (flags.contains(Flags::SAMESIGN) && (!is_known || signs_differ())) {
        return Word::POISON;
    }
    if !is_known {
        let differ = pairs().any(|(left, right)| (left.value ^ right.value) & !(left.undef | right.undef) != 0);
        return if differ && matches!(predicate, Eq | Ne) { Word::of((predicate == Ne).into()) } else { Word::UNDEF };
    }
    let order = pairs().map(|(left, right)| left.value.cmp(&right.value)).find(|order| order.is_ne());
    let order = order.unwrap_or(Ordering::Equal);
    let order = if matches!(predicate, Sgt | Sge | Slt | Sle) && signs_differ() { order.reverse() } else { order };
    let holds = match predicate {
        Ugt | Sgt => order.is_gt(),
        Uge | Sge => order.is_ge(),
        Ult | Slt => order.is_lt(),
        Ule | Sle => order.is_le(),
        Eq => order.is_eq(),
        _ => order.is_ne(),
    };
    Word::of(holds.into())
}

/// `umin`, `umax`, `smin` or `smax`, of at most 128 bits. It is None for any other name.
pub fn extremum(name: &str, bits: u32, left: &[Byte], right: &[Byte]) -> Option<Data> {
    let predicate = match name {
        "umin" => Predicate::Ult,
        "umax" => Predicate::Ugt,
        "smin" | "min" => Predicate::Slt,
        "smax" | "max" => Predicate::Sgt,
        _ => return None,
    };
    let answer = compare(predicate, Flags::empty(), bits, left, right);
    Some(match answer.defined() {
        Some(takes_left) => Data::from_slice(if takes_left == 1 { left } else { right }),
        None => answer.data(bits),
    })
}
