//! The cause and the cure, for text that does not read because of how it was copied or what it came from.

use bstr::ByteSlice;

use super::lexer::{Kind, Lexemes};
use super::spelling::decimal;
use crate::ir::{Fault, Source, Span};

const NEWEST_LLVM: u64 = 22;
/// The last Rust 1.x that is known to use it.
const NEWEST_RUST: u64 = 95;

pub const NEWER: &str = "hornopt reads the IR of LLVM 3.5 to 22; is this from a newer version?";

pub const LACKS_METADATA: &str = "metadata is defined at the end of a module, so copy the module whole\n\
    in Compiler Explorer, turn off the filters that hide debug info, metadata and directives, or compile with `-g0`";

pub const LACKS_DEFINITION: &str = "a function cannot be read without the types, globals and declarations that it uses\n\
    copy the module whole, with Compiler Explorer's filters off, or cut it down with `llvm-extract -S --func=NAME`";

pub const DEMANGLED: &str = "in Compiler Explorer, turn off \"Demangle identifiers\"; elsewhere, copy the IR before \
    `c++filt` or `rustfilt` sees it";

/// What web pages and word processors put in place of plain characters: the characters, their name and the cure.
const LOOKALIKES: [(&str, &str, &str); 6] = [
    ("\u{a0}\u{202f}\u{2007}", "a non-breaking space", "replace each with a plain space"),
    (
        "\u{2000}\u{2001}\u{2002}\u{2003}\u{2004}\u{2005}\u{2006}\u{2008}\u{2009}\u{200a}\u{205f}\u{3000}",
        "a typographic space",
        "replace each with a plain space",
    ),
    ("\u{200b}\u{200c}\u{200d}\u{200e}\u{200f}\u{2060}\u{feff}\u{ad}", "an invisible character", "delete each"),
    ("“”„‟‘’«»″", "a curly quote", "replace each with a straight `\"`"),
    ("‐‑‒–—−", "a typographic dash", "replace each with a plain `-`"),
    ("…", "a typographic ellipsis", "replace each with three dots"),
];

/// Improves on the first fault of a file, which may be only a symptom.
pub fn advise(source: &Source, fault: Fault) -> Fault {
    let line = fault.labels.first().map_or(Span::default(), |(place, _)| line_at(source, place.start as usize));
    let cause =
        fence(source).or_else(|| lookalike(source, line)).or_else(|| dump(source)).or_else(|| demangled(source, line));
    cause.unwrap_or_else(|| with_version(source, fault))
}

fn line_at(source: &Source, offset: usize) -> Span {
    let offset = offset.min(source.text.len());
    Span::new(source.line_start(offset) as u32, source.line_end(offset) as u32)
}

/// The lines that hold `text`, each with what comes before its first `text`, trimmed.
fn lines_with<'a>(source: &'a Source, text: &'a str) -> impl Iterator<Item = (Span, &'a [u8])> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let found = next + source.text[next..].find(text)?;
        let line = line_at(source, found);
        next = line.end as usize;
        Some((line, source.text[line.start as usize..found].trim_ascii()))
    })
}

fn fence(source: &Source) -> Option<Fault> {
    let (line, _) = lines_with(source, "```").chain(lines_with(source, "~~~")).find(|found| found.1.is_empty())?;
    let fault = Fault::new("this is a Markdown code fence, which is no part of the IR").label(line, "a fence");
    Some(fault.help("remove the fences, and keep only the lines between them"))
}

fn lookalike(source: &Source, line: Span) -> Option<Fault> {
    let at = |offset: usize| {
        let (letter, length) = bstr::decode_utf8(&source.text[offset..]);
        let (letter, place) = (letter?, Span::new(offset as u32, (offset + length) as u32));
        let (_, name, cure) = LOOKALIKES.iter().find(|row| row.0.contains(letter))?;
        let fault = Fault::at(place, format!("syntax error: this is {name} (U+{:04X})", u32::from(letter)));
        Some(fault.help(format!("web pages and word processors put these in; {cure}, or copy the IR as plain text")))
    };
    // In strings and comments they are data, unless a curly quote was meant to end a string.
    let is_unclosed = source.slice(line).find_iter("\"").count() % 2 == 1;
    let in_string = || line.range().filter(|_| is_unclosed).find_map(at);
    let tokens = Lexemes::new(&source.text, Span::new(0, source.text.len() as u32));
    tokens
        .filter(|token| token.kind == Kind::Invalid)
        .find_map(|token| at(token.span.start as usize))
        .or_else(in_string)
}

fn dump(source: &Source) -> Option<Fault> {
    let mut banners = lines_with(source, "*** IR Dump ").filter(|found| matches!(found.1, b"" | b";"));
    let (line, before) = banners.next()?;
    let is_one_module = before == b";" && banners.next().is_none() && source.text.contains_str("; ModuleID");
    let fault = Fault::new("this is a dump of LLVM's passes, as from `-print-after-all`, and not one module");
    let help =
        "add `-print-module-scope` (for clang, after `-mllvm`), and keep only the lines between two such banners";
    (!is_one_module).then(|| fault.label(line, "a banner of the dump").help(help))
}

/// A name of C++ or Rust that has been put in place of a symbol, without quotes.
fn demangled(source: &Source, line: Span) -> Option<Fault> {
    let is_symbol = |text: &[u8]| matches!(text, [b'@' | b'$', rest @ ..] if !rest.starts_with(b"\""));
    let name = Lexemes::new(&source.text, line).find(|token| {
        is_symbol(source.slice(token.span))
            && continues_as_source_name(source.slice(Span::new(token.span.start, line.end)))
    })?;
    let fault = Fault::new("this name has been demangled, and is no symbol of the IR").label(name.span, "here");
    Some(fault.help(DEMANGLED))
}

fn continues_as_source_name(text: &[u8]) -> bool {
    let length = 1 + text[1..].iter().take_while(|&&byte| super::spelling::is_name_byte(byte)).count();
    let (name, rest) = (&text[1..length], &text[length..]);
    let starts = |text: &[u8], starts: &[&str]| starts.iter().any(|start| text.starts_with(start.as_bytes()));
    // As in `@f(int)(i32 %0)` and `$f(int) = comdat any`.
    let has_two_lists =
        after_brackets(rest).is_some_and(|after| name.is_empty() || text[0] == b'$' || starts(after, &["(", "::"]));
    // A template's name has its result first, as in `@int max<int>(int, int)`.
    let mut words = rest.split(|&byte| byte == b'(' || byte == b',' || byte == b'"' || byte == b'=').take(1);
    let is_template = rest.first().is_some_and(|byte| b" *&".contains(byte))
        && words.any(|words| {
            words.contains_str("::") || words.windows(2).any(|it| it[0].is_ascii_alphanumeric() && it[1] == b'<')
        });
    starts(rest, &["::", "<", "[abi:", " for ", " variable for ", " name for ", " thunk to "])
        || name.starts_with(b"operator")
            && name.len() <= "operator--".len()
            && !starts(rest, &["(", ",", ")", " = "])
            && !rest.is_empty()
        || has_two_lists
        || is_template
}

/// What follows the parentheses that `text` starts with.
fn after_brackets(text: &[u8]) -> Option<&[u8]> {
    let mut depth = 0;
    let closes = |&byte: &u8| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    };
    Some(&text[text.iter().position(closes).filter(|_| text.starts_with(b"("))? + 1..])
}

/// Compilers give their versions in `!llvm.ident` and in debug information.
fn with_version(source: &Source, fault: Fault) -> Fault {
    let version = |words: &str| {
        let number = |found: usize| {
            let digits = source.text[found + words.len()..].split(|byte| !byte.is_ascii_digit()).next()?;
            // Apple numbers its compilers in its own way.
            decimal(digits).filter(|_| !source.text[..found].ends_with(b"Apple "))
        };
        source.text.find_iter(words).filter_map(number).max()
    };
    let llvm = ["clang version ", "flang version ", "LLVM version "].into_iter().filter_map(version).max();
    let origin = match (llvm, version("rustc version 1.")) {
        (Some(llvm), _) if llvm > NEWEST_LLVM => format!("LLVM {llvm}, which is newer than {NEWEST_LLVM}"),
        (_, Some(rust)) if rust > NEWEST_RUST => format!("Rust 1.{rust}, whose LLVM may be newer than {NEWEST_LLVM}"),
        _ => return fault,
    };
    let earlier = fault.help.iter().filter(|&help| help != NEWER).map(|help| format!("{help}\n")).collect::<String>();
    fault.help(format!(
        "{earlier}this file comes from {origin}, and that may be why it does not parse; \
         make it with a compiler of LLVM {NEWEST_LLVM} or older"
    ))
}
