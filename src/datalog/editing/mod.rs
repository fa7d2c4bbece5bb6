//! What a formatter and an editor need of a rule file. It all works on tokens, so it keeps comments and places.

mod layout;
mod outline;
#[cfg(test)]
mod tests;

use std::ops::Range;

use logos::Logos;

use super::front::lexer::Token as Kind;
pub use layout::formatted;
pub use outline::{KEYWORDS, Mention, Outline, Role};

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: Kind,
    text: &'a str,
    start: usize,
}

impl Token<'_> {
    fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    fn is_doc(&self) -> bool {
        self.text.starts_with("///")
    }

    /// How it changes the depth of brackets.
    fn nesting(&self) -> i32 {
        i32::from(matches!(self.text, "(" | "[")) - i32::from(matches!(self.text, ")" | "]"))
    }
}

/// The tokens of `text`, comments included. What is not part of the language is left out.
fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let lexed = Kind::lexer(text).spanned();
    lexed.filter_map(|(kind, range)| Some(Token { kind: kind.ok()?, start: range.start, text: text.get(range)? }))
}

/// Whether `text` can name something.
pub fn is_name(text: &str) -> bool {
    let is_word = tokens(text).next().is_some_and(|token| token.kind == Kind::Word && token.text == text);
    is_word && text != "_" && !KEYWORDS.contains(&text)
}
