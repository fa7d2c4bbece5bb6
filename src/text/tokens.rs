//! The tokens as the grammar sees them: some pairs joined, and each with the gaps around it.

use super::MAX_NESTING;
use super::lexer::{Kind, Lexemes, Token};
use crate::ir::Span;

/// So many are lexed at a time. The lexer and the parser do not fit in the instruction cache together.
const BATCH: usize = 1024;

/// The space between two tokens. Knowing both its ends keeps spans tight around rules that may match nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gap {
    pub previous_end: u32,
    pub next_start: u32,
}

impl Gap {
    /// The span of the tokens between two gaps.
    pub fn to(self, end: Gap) -> Span {
        Span::new(self.next_start, end.previous_end.max(self.next_start))
    }
}

pub struct Tokens<'a> {
    lexemes: Lexemes<'a>,
    batch: &'a mut Vec<Token>,
    next: usize,
    /// How many of the batch are final. The last may yet be joined with the one after it.
    ready: usize,
    previous_end: u32,
    depth: usize,
}

type TextTest<'a> = dyn Fn(&[u8]) -> bool + 'a;

impl<'a> Tokens<'a> {
    /// `start` comes first, and tells the grammar what to parse. `batch` is only room to work in.
    pub fn new(text: &'a [u8], span: Span, start: Kind, batch: &'a mut Vec<Token>) -> Self {
        batch.clear();
        batch.push(Token { kind: start, span: Span::new(span.start, span.start) });
        Self { lexemes: Lexemes::new(text, span), batch, next: 0, ready: 0, previous_end: span.start, depth: 0 }
    }

    /// Makes one token of the attributes of a pointer in brackets, where `is_known` accepts them. It reads one batch.
    pub fn abridge(&mut self, is_known: &TextTest<'_>) {
        self.refill(Some(is_known));
    }

    #[inline(never)]
    fn refill(&mut self, is_known: Option<&TextTest<'_>>) {
        self.batch.drain(..std::mem::take(&mut self.next));
        while let Some(mut token) = self.lexemes.next() {
            match (token.kind, self.batch.last_mut()) {
                (Kind::Equals, Some(last @ Token { kind: Kind::Local, .. })) => {
                    last.kind = Kind::Result;
                    continue;
                }
                (Kind::NodeName, Some(last @ Token { kind: Kind::Comma, .. })) => {
                    *last = Token { kind: Kind::Attachment, ..token };
                    continue;
                }
                (Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace | Kind::OpenAngle | Kind::NodeOpen, _) => {
                    self.depth += 1;
                    token.kind = if self.depth > MAX_NESTING { Kind::TooDeep } else { token.kind };
                }
                (Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::CloseAngle, _) => {
                    self.depth = self.depth.saturating_sub(1);
                }
                (Kind::Ptr, _) if self.depth > 0 => {
                    if let Some(span) = is_known.and_then(|is_known| self.lexemes.words_before_name(is_known)) {
                        self.batch.push(std::mem::replace(&mut token, Token { kind: Kind::KnownAttributes, span }));
                    }
                }
                _ => {}
            }
            self.batch.push(token);
            if self.batch.len() >= BATCH {
                self.ready = self.batch.len() - 1;
                return;
            }
        }
        self.ready = self.batch.len();
    }
}

impl Iterator for Tokens<'_> {
    type Item = (Gap, Token, Gap);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.next == self.ready {
            self.refill(None);
        }
        let token = *self.batch.get(self.next)?;
        self.next += 1;
        let (previous_end, end) = (std::mem::replace(&mut self.previous_end, token.span.end), token.span.end);
        Some((Gap { previous_end, next_start: token.span.start }, token, Gap { previous_end: end, next_start: end }))
    }
}
