//! The text of the input, and places in it.

use std::ops::Range;

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// An input file: no byte-order mark, and every line ends in `\n` alone. It need not be UTF-8.
#[derive(Debug, Default)]
pub struct Source {
    pub name: String,
    pub text: Vec<u8>,
}

impl Source {
    pub fn slice(&self, span: Span) -> &[u8] {
        &self.text[span.range()]
    }

    /// The offset at which the line that holds `offset` starts.
    pub fn line_start(&self, offset: usize) -> usize {
        memchr::memrchr(b'\n', &self.text[..offset]).map_or(0, |newline| newline + 1)
    }

    /// The offset of the newline that ends the line that holds `offset`.
    pub fn line_end(&self, offset: usize) -> usize {
        memchr::memchr(b'\n', &self.text[offset..]).map_or(self.text.len(), |length| offset + length)
    }

    /// The line and column of `offset`, both counted from 1. This takes time in proportion to `offset`.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        let offset = offset as usize;
        (memchr::memchr_iter(b'\n', &self.text[..offset]).count() + 1, offset - self.line_start(offset) + 1)
    }
}
