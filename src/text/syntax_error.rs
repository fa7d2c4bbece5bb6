//! Words for what the grammar rejects.

use bstr::ByteSlice;
use lalrpop_util::ParseError;

use super::MAX_NESTING;
use super::advice::NEWER;
use super::lexer::{Kind, Scanner, Token};
use super::spelling::text;
use super::tokens::Gap;
use crate::ir::{Fault, Source, Span};

/// A terminal that, where it is allowed, stands for many others.
const SUMMARIES: [(&str, &str); 4] =
    [("ret", "an instruction"), ("splat", "a value"), ("primitive type", "a type"), ("metadata number", "metadata")];

#[cold]
#[inline(never)]
pub fn owned(terminals: &[&str]) -> Vec<String> {
    terminals.iter().map(|&terminal| terminal.to_owned()).collect()
}

/// `before` is the line so far. The parser shares its states between contexts, so it offers closers that fit nothing.
fn expectation(expected: &[String], before: &[u8]) -> String {
    let is_open = |opener, closer| before.find_iter(opener).count() > before.find_iter(closer).count();
    let names: Vec<_> = expected.iter().map(|terminal| terminal.trim_matches('"')).collect();
    let mut choices: Vec<_> =
        SUMMARIES.iter().filter(|row| names.contains(&row.0)).map(|row| row.1.to_owned()).collect();
    let summarized = !choices.is_empty();
    for &name in &names {
        match name {
            ")" if names.len() > 2 && !is_open("(", ")") => {}
            "]" if names.len() > 2 && !is_open("[", "]") => {}
            "," | ")" | "]" | "=" => choices.push(format!("`{name}`")),
            _ if summarized => {}
            "*" | "addrspace" | "known attributes" => {}
            "integer" | "attachment" | "attribute group" => choices.push(format!("an {name}")),
            _ if name.contains(' ') || matches!(name, "word" | "string" | "literal") => {
                choices.push(format!("a {name}"))
            }
            _ => choices.push(format!("`{name}`")),
        }
    }
    match choices.split_last() {
        None => "expected nothing more".to_owned(),
        Some((last, [])) => format!("expected {last}"),
        Some((last, others)) => format!("expected {} or {last}", others.join(", ")),
    }
}

pub fn describe(source: &Source, error: ParseError<Gap, Token, Token>) -> Fault {
    let line_until = |end: u32| Span::new(source.line_start(end as usize) as u32, end);
    let (token, before, expected) = match error {
        ParseError::UnrecognizedToken { token: (gap, token, _), expected } => {
            (token, line_until(gap.previous_end), expected)
        }
        ParseError::ExtraToken { token: (_, token, _) } | ParseError::User { error: token } => {
            (token, Span::default(), Vec::new())
        }
        ParseError::InvalidToken { location } => return Fault::at(location.to(location), "syntax error"),
        ParseError::UnrecognizedEof { location: Gap { previous_end, .. }, expected } => {
            let last = Span::new(previous_end.saturating_sub(1), previous_end);
            let label = expectation(&expected, source.slice(line_until(previous_end))) + " next";
            return Fault::new("syntax error: this item ends too soon").label(last, label).help(NEWER);
        }
    };
    // Any word may be a flag or an attribute, so an unknown type shows only at the token after it.
    let wants_type = expected.iter().any(|terminal| terminal.contains("primitive type"));
    if let Some(word) = Scanner::new(&source.text, before).last().filter(|last| wants_type && last.kind == Kind::Word) {
        let message = format!("syntax error: expected a type, and `{}` is none", text(source.slice(word.span)));
        return Fault::at(word.span, message).help(NEWER);
    }
    let found = source.slice(token.span);
    match token.kind {
        Kind::TooDeep => Fault::at(token.span, format!("brackets are nested more than {MAX_NESTING} deep")),
        Kind::Invalid if found.ends_with(b"\"") => Fault::at(token.span, "syntax error: this string never ends"),
        _ => {
            let shown: String = text(found).chars().take(40).collect();
            let label = expectation(&expected, source.slice(before));
            Fault::new(format!("syntax error: unexpected `{shown}`")).label(token.span, label).help(NEWER)
        }
    }
}

/// Blames a fault in a body on an unknown opcode, if its line starts with one. The grammar takes such a word for an
/// attribute of the instruction before, and only fails later.
pub fn blame_opcode(source: &Source, body: Span, fault: Fault) -> Fault {
    let Some((place, _)) = fault.labels.first() else { return fault };
    let start = (source.line_start(place.start as usize) as u32).max(body.start);
    let line: Vec<_> = Scanner::new(&source.text, Span::new(start, body.end)).take(3).collect();
    let opcode = match line[..] {
        [Token { kind: Kind::Local, .. }, Token { kind: Kind::Equals, .. }, opcode] | [opcode, ..] => opcode,
        [] => return fault,
    };
    if opcode.kind != Kind::Word {
        return fault;
    }
    Fault::at(opcode.span, format!("unknown instruction `{}`", text(source.slice(opcode.span)))).help(NEWER)
}
