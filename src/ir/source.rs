//! The text of the input, and places in it.

use std::ops::Range;
use std::sync::OnceLock;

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
    /// The offset of each newline, once a line has been asked for.
    newlines: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(name: &str, text: Vec<u8>) -> Source {
        Source { name: name.to_owned(), text, newlines: OnceLock::new() }
    }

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

    /// The line that `span` starts on, counted from 1.
    pub fn line(&self, span: Span) -> usize {
        let newlines =
            self.newlines.get_or_init(|| memchr::memchr_iter(b'\n', &self.text).map(|at| at as u32).collect());
        newlines.partition_point(|&newline| newline < span.start) + 1
    }

    /// The line and column of `offset`, both counted from 1.
    pub fn position(&self, offset: u32) -> (usize, usize) {
        (self.line(Span::new(offset, offset)), offset as usize - self.line_start(offset as usize) + 1)
    }
}
