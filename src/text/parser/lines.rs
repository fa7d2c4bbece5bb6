//! Reads a body a line at a time, so that the grammar sees each form of instruction only once.
//!
//! Most instructions differ from an earlier one only in their names. Lines are a guess at where statements end, since
//! the language has none. The grammar is unambiguous, so the guess was right if every piece parses.

use super::Parser;
use super::templates::Templates;
use crate::ir::Span;
use crate::text::lexer::Kind;
use crate::text::scanning::{copy_start, digits_length, length_until};
use crate::text::spelling::{canonical, name_length};

/// It stands for a name in [`Line::form`]. No statement has one outside its strings.
const HOLE: u8 = 0;

/// Something other than plain text may start at these.
const MARKERS: &[u8; 7] = &[b'%', b'@', b'!', b'"', b';', b'\n', HOLE];

/// What is taken to be one statement.
#[derive(Default)]
pub struct Line {
    pub span: Span,
    /// Its text, without the names of values, blocks, globals and nodes. Those of types and intrinsics stay.
    pub form: Vec<u8>,
    /// The names that were left out, with their sigils.
    pub holes: Vec<Span>,
}

/// Whether the text after a newline goes on with the statement before it, as LLVM lays those out.
fn continues(next: &[u8]) -> bool {
    matches!(next, [b' ', b' ', b' ' | b']', ..]) && !next.starts_with(b"    #")
}

/// The length of a string or a quoted name that starts `text`.
fn quoted_length(text: &[u8]) -> Option<usize> {
    Some(length_until(&text[1..], |bytes| bytes.among(b"\"")) + 2).filter(|&length| length <= text.len())
}

impl Parser<'_> {
    /// Reads what is between the braces of `body`, unless it has a fault or an unusual layout.
    pub(super) fn read_lines(&mut self, body: Span, line: &mut Line, templates: &mut Templates) -> Option<()> {
        let text = &self.context.source.text[..body.end as usize - 1];
        let mut at = body.start as usize + 1;
        while self.fault.is_none() {
            at += match text[at..] {
                [b'\n', b' ', b' ', b'!'..=b'~', ..] => 3,
                _ => length_until(&text[at..], |bytes| !bytes.among(b" \t\n")),
            };
            let rest = &text[at..];
            let word = if rest.starts_with(b"%") { 0 } else { name_length(rest) };
            if rest.is_empty() {
                self.end_body(Span::new(body.end - 1, body.end));
                return self.fault.is_none().then_some(());
            } else if rest[0] == b';' {
                at += memchr::memchr(b'\n', rest)?;
            } else if word > 0 && rest.get(word) == Some(&b':') {
                self.start_block(Span::new(at as u32, (at + word + 1) as u32));
                at += word + 1;
            } else {
                at = self.scan(text, at, line)?;
                if let Some(template) = templates.get(&line.form[..]) {
                    self.instantiate(template, line);
                } else {
                    self.run(Kind::StartStatements, line.span).ok()?;
                    self.remember(line, templates);
                }
            }
        }
        None
    }

    /// Fills in `line` from the statement at `start`, and returns where that ends.
    #[inline(never)]
    fn scan(&self, text: &[u8], start: usize, line: &mut Line) -> Option<usize> {
        line.form.clear();
        line.holes.clear();
        let (mut at, mut copied) = (start, start);
        loop {
            at += length_until(&text[at..], |bytes| bytes.among(MARKERS));
            let length = match &text[at..] {
                [b'\n', next @ ..] if continues(next) => 1,
                [] | [b'\n' | b';', ..] => break,
                [HOLE, ..] => return None,
                string @ [b'"', ..] => quoted_length(string)?,
                [sigil, rest @ ..] => {
                    let (length, is_hole) = self.scan_name(*sigil, rest)?;
                    if is_hole {
                        copy_start(&mut line.form, &text[copied..], at + 1 - copied);
                        line.form.push(HOLE);
                        copied = at + 1 + length;
                        line.holes.push(Span::new(at as u32, copied as u32));
                    }
                    1 + length
                }
            };
            at += length;
        }
        let end = copied + text[copied..at].trim_ascii_end().len();
        copy_start(&mut line.form, &text[copied..], end - copied);
        line.span = Span::new(start as u32, end as u32);
        Some(at)
    }

    /// The length of the name that follows a sigil, and whether any other could stand in its place.
    #[inline(always)]
    fn scan_name(&self, sigil: u8, text: &[u8]) -> Option<(usize, bool)> {
        if sigil == b'!' || text.first().is_some_and(u8::is_ascii_digit) {
            let digits = digits_length(text);
            return Some((digits, digits > 0));
        }
        let length = if text.starts_with(b"\"") { quoted_length(text)? } else { name_length(text) };
        let name = canonical(&text[..length]);
        let has_meaning = match sigil {
            b'%' => self.context.types.is_name(&name),
            _ => super::calls::is_intrinsic(&name),
        };
        Some((length, length > 0 && !has_meaning))
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::ir::{Function, ItemKind, Module};

    /// Everything that is known of each value and block, by id. Each reading of an inline node gives it a new one.
    fn contents(module: &Module, function: &Function) -> Vec<String> {
        let numbered = module.context.metadata.numbered.len();
        let nodes = regex::Regex::new(r"metadata(\d+)").unwrap();
        let stable = |found: &regex::Captures| found[1].parse().map_or(0, |id: usize| id.min(numbered)).to_string();
        let values = function.all_values().map(|it| {
            let parts = (function.kind(it), function.instruction(it), function.attachments(it), function.name(it));
            let place = (function.origin(it), function.block_of(it), function.next_instruction(it));
            format!("{parts:?} {place:?} {:?}", function.entries[it].history)
        });
        let blocks =
            function.block_order().map(|it| format!("{:?}", (it, function.block_name(it), function.block_origin(it))));
        let whole = format!("{} {}", function.changed, function.refers_to_others);
        values.chain(blocks).chain([whole]).map(|line| nodes.replace_all(&line, &stable).into_owned()).collect()
    }

    #[test]
    fn lines_give_what_the_grammar_does_whichever_have_been_seen() {
        let tests = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")).into_iter().flatten();
        let paths = tests.map(|entry| entry.into_path()).filter(|path| path.extension().is_some_and(|it| it == "ll"));
        let mut templates = 0;
        for path in paths {
            let Ok(module) = crate::text::read("test", std::fs::read(&path).unwrap()) else { continue };
            let mut parser = Parser::new(&module.context);
            for item in module.context.items.iter().chain(&module.context.items) {
                let ItemKind::Global(global) = item.kind else { continue };
                let Some(index) = module.context.global(global).body else { continue };
                let mut plain = Parser::new(&module.context);
                plain.item(*item).unwrap();
                let (parameters, body) = (std::mem::take(&mut plain.parameters), module.functions[index].body);
                let expected = plain.whole_body(global, &parameters, body).ok().map(|it| contents(&module, &it));
                let actual = parser.body(global, &parameters, body).ok().map(|it| contents(&module, &it));
                assert_eq!(actual, expected, "{}", path.display());
            }
            templates += parser.templates.len();
        }
        assert!(templates > 1000, "only {templates} lines became templates");
    }
}
