//! The names of values and blocks, whose texts share one string for each function.

use super::Values;

/// The name of a value or a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name<'a> {
    None,
    /// The number that it had in the input.
    Number(u32),
    /// Without `%` and quotes, but with escapes.
    Text(&'a str),
}

/// A [`Name`] whose text is in [`Values::names`]. Without a length, `start` is 0 or the number plus 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PackedName {
    start: u32,
    length: u32,
}

impl Values {
    #[inline(always)]
    pub(crate) fn pack_name(&mut self, name: Name) -> PackedName {
        match name {
            Name::None | Name::Text("") => PackedName::default(),
            Name::Number(number) => PackedName { start: number + 1, length: 0 },
            Name::Text(text) => {
                self.names.push_str(text);
                PackedName { start: (self.names.len() - text.len()) as u32, length: text.len() as u32 }
            }
        }
    }

    /// `stem` is a text.
    pub(super) fn extend_name(&mut self, stem: PackedName, suffix: &[&str]) -> PackedName {
        let start = self.names.len();
        self.names.extend_from_within(stem.start as usize..(stem.start + stem.length) as usize);
        self.names.extend(suffix.iter().copied());
        PackedName { start: start as u32, length: (self.names.len() - start) as u32 }
    }

    #[inline]
    pub(super) fn unpack_name(&self, name: PackedName) -> Name<'_> {
        match name.length {
            0 => name.start.checked_sub(1).map_or(Name::None, Name::Number),
            length => Name::Text(&self.names[name.start as usize..][..length as usize]),
        }
    }
}
