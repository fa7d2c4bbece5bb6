//! Bytes, of which both memory and values are made.

use std::fmt::Write;

use smallvec::{SmallVec, smallvec};

/// An allocation. No pointer has the provenance of object 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(pub u32);

/// The object that a pointer may access, and the `noalias` or `readonly` parameter that it is based on, if any.
/// In memory it also tells whether the pointer is non-integral.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Provenance(u32);

impl Provenance {
    pub const NONE: Self = Self(0);
    pub const OBJECTS: u32 = 1 << 20;
    pub const LOANS: usize = 1 << 11;
    const NON_INTEGRAL: u32 = 1 << 31;

    pub fn of(object: ObjectId) -> Self {
        Self(object.0)
    }

    pub fn object(self) -> Option<ObjectId> {
        (self != Self::NONE).then_some(ObjectId(self.0 % Self::OBJECTS))
    }

    pub fn loan(self) -> usize {
        (self.0 / Self::OBJECTS) as usize % Self::LOANS
    }

    pub fn with_loan(self, loan: usize) -> Self {
        Self(self.0 % Self::OBJECTS + loan as u32 * Self::OBJECTS)
    }

    pub fn is_non_integral(self) -> bool {
        self.0 & Self::NON_INTEGRAL != 0
    }

    pub fn with_non_integral(self, is_non_integral: bool) -> Self {
        Self(if is_non_integral && self != Self::NONE {
            self.0 | Self::NON_INTEGRAL
        } else {
            self.0 & !Self::NON_INTEGRAL
        })
    }

    pub fn or(self, other: Self) -> Self {
        if self == Self::NONE { other } else { self }
    }
}

bitflags::bitflags! {
    /// The history of a byte of memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        const WRITTEN = 1;
        const WRITTEN_OUTSIDE = 2;
        /// Promised not to change.
        const INVARIANT = 4;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Byte {
    /// Zero wherever `undef` is set.
    pub value: u8,
    /// The bits that may be anything, at each use anew.
    pub undef: u8,
    pub poison: bool,
    pub marks: Marks,
    pub provenance: Provenance,
}

impl Byte {
    pub const ZERO: Self = Self::of(0);
    pub const UNDEF: Self = Self { undef: u8::MAX, ..Self::ZERO };
    pub const POISON: Self = Self { poison: true, ..Self::ZERO };

    pub const fn of(value: u8) -> Self {
        Self { value, undef: 0, poison: false, marks: Marks::empty(), provenance: Provenance::NONE }
    }

    pub fn is_defined(&self) -> bool {
        self.undef == 0 && !self.poison
    }

    pub fn maybe_ones(&self) -> u8 {
        self.value | self.undef
    }

    /// Whether this may stand where `before` stood.
    pub fn refines(&self, before: &Self) -> bool {
        let has_bits = !self.poison && (self.undef | (self.value ^ before.value)) & !before.undef == 0;
        before.poison || (has_bits && !self.loses_pointer(before))
    }

    /// Whether `before` is part of a non-integral pointer, and this is only a number.
    pub fn loses_pointer(&self, before: &Self) -> bool {
        before.provenance.is_non_integral() && !self.provenance.is_non_integral()
    }
}

/// A value: its scalars one after another, each in whole bytes with the least significant first. Spare bits are zero.
pub type Data = SmallVec<[Byte; 8]>;

pub fn bytes_for(bits: u32) -> usize {
    bits.div_ceil(8) as usize
}

pub fn filled(byte: Byte, bits: u32) -> Data {
    trimmed(smallvec![byte; bytes_for(bits)], bits)
}

/// Clears the spare bits.
pub fn trimmed(mut data: Data, bits: u32) -> Data {
    if let Some(last) = data.last_mut() {
        let mask = u8::MAX >> (bits.wrapping_neg() % 8);
        (last.value, last.undef) = (last.value & mask, last.undef & mask);
    }
    data
}

pub fn has_poison(bytes: &[Byte]) -> bool {
    bytes.iter().any(|byte| byte.poison)
}

pub fn is_defined(bytes: &[Byte]) -> bool {
    bytes.iter().all(Byte::is_defined)
}

/// `bits` bits from bit `start` on, with zeros from beyond either end. Each byte keeps its poison and provenance.
pub fn window(bytes: &[Byte], start: i64, bits: u32) -> Data {
    let at = |index: i64| usize::try_from(index).ok().and_then(|index| bytes.get(index)).unwrap_or(&Byte::ZERO);
    let (first, shift) = (start.div_euclid(8), start.rem_euclid(8));
    let joined = (first..first + bytes_for(bits) as i64).map(|index| {
        let (low, high) = (at(index), at(index + 1));
        let join = |low: u8, high: u8| (u16::from_le_bytes([low, high]) >> shift) as u8;
        let poison = low.poison || (shift > 0 && high.poison);
        Byte { value: join(low.value, high.value), undef: join(low.undef, high.undef), poison, ..*low }
    });
    trimmed(joined.collect(), bits)
}

/// A scalar of at most 128 bits, in the form that arithmetic needs.
#[derive(Clone, Copy, Default)]
pub struct Word {
    pub value: u128,
    pub undef: u128,
    pub poison: bool,
    /// What all of its bytes that have one agree on.
    pub provenance: Provenance,
}

impl Word {
    pub const UNDEF: Self = Self { undef: u128::MAX, ..Self::of(0) };
    pub const POISON: Self = Self { poison: true, ..Self::of(0) };

    pub const fn of(value: u128) -> Self {
        Self { value, undef: 0, poison: false, provenance: Provenance::NONE }
    }

    pub fn pointer(object: ObjectId, address: u64) -> Self {
        Self { provenance: Provenance::of(object), ..Self::of(address.into()) }
    }

    pub fn read(bytes: &[Byte]) -> Self {
        let mut word = Self { provenance: bytes.first().map_or(Provenance::NONE, |low| low.provenance), ..Self::of(0) };
        for byte in bytes.iter().rev() {
            word.value = word.value << 8 | u128::from(byte.value);
            word.undef = word.undef << 8 | u128::from(byte.undef);
            word.poison |= byte.poison;
            if byte.provenance.or(word.provenance) != word.provenance {
                word.provenance = Provenance::NONE;
            }
        }
        word
    }

    pub fn data(self, bits: u32) -> Data {
        if self.poison {
            return filled(Byte::POISON, bits);
        }
        let (values, undefs) = ((self.value & !self.undef).to_le_bytes(), self.undef.to_le_bytes());
        let byte = |index| match (values.get(index), undefs.get(index)) {
            (Some(&value), Some(&undef)) => Byte { value, undef, provenance: self.provenance, ..Byte::ZERO },
            _ => Byte { undef: undefs[15], ..Byte::ZERO },
        };
        trimmed((0..bytes_for(bits)).map(byte).collect(), bits)
    }

    pub fn is_defined(self) -> bool {
        self.undef == 0 && !self.poison
    }

    pub fn defined(self) -> Option<u128> {
        self.is_defined().then_some(self.value)
    }
}

pub fn mask(bits: u32) -> u128 {
    u128::MAX >> (128 - bits.clamp(1, 128))
}

pub fn signed(value: u128, bits: u32) -> i128 {
    let spare = 128 - bits.clamp(1, 128);
    (value << spare) as i128 >> spare
}

/// Two hexadecimal digits a byte, with `?` for one that has undef bits, and `!!` for poison.
pub fn hexadecimal<'a>(bytes: impl IntoIterator<Item = &'a Byte>, separator: &str) -> String {
    let mut text = String::new();
    for byte in bytes {
        text += if text.is_empty() { "" } else { separator };
        for shift in [4, 0] {
            let _ = match (byte.poison, byte.undef >> shift & 15) {
                (true, _) => write!(text, "!"),
                (_, 0) => write!(text, "{:x}", byte.value >> shift & 15),
                _ => write!(text, "?"),
            };
        }
    }
    text
}

/// A value as a person would write it, where that is possible.
pub fn describe(data: &[Byte]) -> String {
    match Word::read(data).defined() {
        _ if data.iter().all(|byte| byte.poison) => "poison".to_owned(),
        _ if data.iter().all(|byte| byte.undef == u8::MAX) => "undef".to_owned(),
        Some(value) if data.len() <= 8 => signed(value, data.len() as u32 * 8).to_string(),
        _ => format!("0x{}", hexadecimal(data.iter().rev(), "")),
    }
}
