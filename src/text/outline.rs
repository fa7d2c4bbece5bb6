//! Finds the top-level items of a file and the names that they define, without parsing them.
//!
//! With every name known beforehand, the items can be parsed in any order, and in parallel.

use std::collections::hash_map::Entry;

use cranelift_entity::EntityRef;
use memchr::memmem::Finder;
use rustc_hash::FxHashSet;

use super::advice::DEMANGLED;
use super::lexer::{Kind, Scanner, Token};
use super::scanning::length_until;
use super::spelling::{canonical, decimal, name_length, text};
use crate::ir::{
    AttributeSet, Context, Fault, Global, GlobalData, Item, ItemKind, Metadata, NumberedNode, Shape, Span, Type,
};

/// What the reader needs to know besides [`Context::items`].
#[derive(Default)]
pub struct Outline {
    /// The body of each definition.
    pub bodies: Vec<(Global, Span)>,
    /// The names of comdats.
    pub comdats: FxHashSet<Vec<u8>>,
}

/// How the end of a body is found.
#[derive(Clone, Copy, PartialEq)]
pub enum BodyEnds {
    /// After a header as LLVM lays it out, it is taken to be the first brace that starts a line. If the body parses, it was.
    Guessed,
    Matched,
}

pub fn scan(context: &mut Context, ends: BodyEnds) -> Result<Outline, Fault> {
    let source = std::mem::take(&mut context.source.text);
    let closer = (ends == BodyEnds::Guessed).then(|| Finder::new(b"\n}"));
    let (text, scanner) = (&source[..], rest(&source, 0));
    let mut outliner = Outliner { text, scanner, closer, context, outline: Outline::default() };
    let outcome = outliner.items().map(|()| outliner.outline);
    context.source.text = source;
    outcome
}

fn rest(text: &[u8], start: usize) -> Scanner<'_> {
    Scanner::new(text, Span::new(start as u32, text.len() as u32))
}

/// The rest of a line, unless it is long. Each item of a file that is all one line would otherwise search to its end.
fn short_line(text: &[u8], start: usize) -> Option<&[u8]> {
    const LONGEST: usize = 4096;
    let near = &text[start..text.len().min(start + LONGEST)];
    Some(&near[..memchr::memchr(b'\n', near)?])
}

struct Outliner<'a> {
    text: &'a [u8],
    scanner: Scanner<'a>,
    /// What ends a body, if that is guessed.
    closer: Option<Finder<'a>>,
    context: &'a mut Context,
    outline: Outline,
}

impl Outliner<'_> {
    fn items(&mut self) -> Result<(), Fault> {
        let mut next = self.scanner.next();
        while let Some(first) = next {
            if !self.starts_item(first) {
                return Err(self.stray(first));
            }
            next = self.item(first)?;
        }
        Ok(())
    }

    fn stray(&self, token: Token) -> Fault {
        if self.context.items.is_empty() {
            let help = "to get IR from C or C++, run `clang -S -emit-llvm -O2 -Xclang -disable-llvm-passes FILE`\n\
                        and from Rust, `rustc -O -C no-prepopulate-passes --emit=llvm-ir FILE`";
            return Fault::new("this is not LLVM IR").label(token.span, "no IR starts like this").help(help);
        }
        Fault::at(token.span, "expected a top-level item, such as a function, a global or metadata")
    }

    /// No item holds any of these, so they also end the item before.
    fn starts_item(&self, token: Token) -> bool {
        match token.kind {
            Kind::Define | Kind::Declare | Kind::Attributes | Kind::SourceFilename | Kind::Module => true,
            Kind::Deplibs | Kind::Uselistorder | Kind::UselistorderBb => true,
            Kind::Target => !self.scanner.is_at(Kind::OpenParen),
            Kind::Global | Kind::Local | Kind::Comdat | Kind::NodeNumber | Kind::NodeName | Kind::Summary => {
                self.scanner.is_at(Kind::Equals)
            }
            _ => false,
        }
    }

    /// Records the item that starts with `first`, and returns the token after it.
    fn item(&mut self, first: Token) -> Result<Option<Token>, Fault> {
        let mut span = first.span;
        let equals = self.scanner.upcoming.filter(|token| token.kind == Kind::Equals);
        let definition = equals.map_or(span.start, |equals| equals.span.end);
        if first.kind == Kind::NodeNumber {
            span.end = self.skip_plain_line(definition).unwrap_or(span.end);
        }
        let (mut name, mut body, mut header) = (first, None, Header::default());
        if first.kind == Kind::Define
            && let Some((found, brace)) = plain_header(self.text, span.end as usize)
        {
            (name, span.end, body) = (found, brace.start - 1, Some(self.skip_body(brace, true)?));
        }
        let mut next = self.scanner.next();
        while let Some(token) = next.filter(|&token| body.is_none() && !self.starts_item(token)) {
            if token.kind == Kind::Invalid && first.kind == Kind::Summary {
                return Err(Fault::at(token.span, "this is not part of a summary"));
            }
            if matches!(first.kind, Kind::Define | Kind::Declare) && name.kind != Kind::Global {
                name = if token.kind == Kind::Global { token } else { name };
            } else if first.kind == Kind::Attributes && token.kind == Kind::Group && name.kind != Kind::Group {
                name = token;
            } else if first.kind == Kind::Define && header.opens_body(token, self.text) {
                body = Some(self.skip_body(token.span, false)?);
                next = self.scanner.next();
                break;
            }
            span.end = token.span.end;
            next = self.scanner.next();
        }
        let kind = self.declare(name, Span::new(definition, span.end))?;
        if let ItemKind::Global(global) = kind {
            if first.kind == Kind::Define && body.is_none() {
                return Err(Fault::at(span, "this definition has no body").help("are its brackets balanced?"));
            }
            let data = &mut self.context.globals.declared[global.index()];
            (data.origin, data.body) = (span, body.map(|_| self.outline.bodies.len()));
            self.outline.bodies.extend(body.map(|body| (global, body)));
        }
        self.context.items.push(Item { kind, span, definition, upgraded: false, refers_to_others: false });
        Ok(next)
    }

    /// Skips the rest of a line if it cannot hold a comment, a string or another item. Most metadata is like that.
    fn skip_plain_line(&mut self, start: u32) -> Option<u32> {
        let line = short_line(self.text, start as usize)?.trim_ascii_end();
        let plain = memchr::memchr3(b';', b'"', b'=', line).is_none() && memchr::memchr(b'/', line).is_none();
        plain.then(|| {
            self.scanner = rest(self.text, start as usize + line.len());
            start + line.len() as u32
        })
    }

    fn skip_body(&mut self, open: Span, is_plain: bool) -> Result<Span, Fault> {
        let start = open.end as usize;
        let end = match self.closer.as_ref().filter(|_| is_plain) {
            Some(closer) => closer.find(&self.text[start..]).map(|length| start + length + closer.needle().len()),
            None => matching_brace(self.text, start),
        };
        let end = end.ok_or_else(|| {
            let help = "the file may be cut short, or a brace or a quote in the function may lack its partner";
            Fault::new("this function's body never ends").label(open, "it starts here").help(help)
        })?;
        self.scanner = rest(self.text, end);
        Ok(Span::new(open.start, end as u32))
    }

    /// Enters the name that an item defines. `definition` is the text after its `=`.
    fn declare(&mut self, name: Token, definition: Span) -> Result<ItemKind, Fault> {
        let spelled = &self.text[name.span.range()];
        let twice = || Fault::new(format!("`{}` is defined twice", text(spelled))).label(name.span, "defined again");
        let number = || {
            let number = decimal(&spelled[1..]).and_then(|number| u32::try_from(number).ok());
            number.ok_or_else(|| Fault::at(name.span, "this number is too large"))
        };
        let context = &mut *self.context;
        Ok(match name.kind {
            Kind::Global => {
                let (key, globals) = (canonical(&spelled[1..]), &mut context.globals);
                let global = Global::new(globals.declared.len());
                if let Some(earlier) = globals.names.insert(key.as_ref().into(), global).filter(|_| *key != *b"\"\"") {
                    let fault = twice().label(globals.declared[earlier.index()].origin, "first defined");
                    // The variants of a constructor, and the instances of a generic function, demangle alike.
                    let is_demangled = key.contains(&b'(') || key.contains(&b':');
                    return Err(if is_demangled {
                        fault.help(format!("its name looks demangled; {DEMANGLED}"))
                    } else {
                        fault
                    });
                }
                globals.declared.push(GlobalData { name: text(&key).into_owned(), ..GlobalData::default() });
                ItemKind::Global(global)
            }
            Kind::Local => {
                let key = canonical(&spelled[1..]);
                let named = context.types.intern(&Shape::Named(text(&key).into_owned()));
                let Entry::Vacant(entry) = context.types.names.entry(key.as_ref().into()) else { return Err(twice()) };
                // Any other type only gets a second name, which stands for nothing until its item is parsed.
                let mut body = Scanner::new(self.text, definition).skip(1).map(|token| token.kind);
                let is_struct = matches!(
                    (body.next(), body.next()),
                    (Some(Kind::Opaque | Kind::OpenBrace), _) | (Some(Kind::OpenAngle), Some(Kind::OpenBrace))
                );
                ItemKind::Type(*entry.insert(if is_struct { named } else { Type::VOID }))
            }
            Kind::NodeNumber => {
                let (number, table) = (number()?, &mut context.metadata);
                if let Some(earlier) = table.find(number) {
                    return Err(twice().label(table.numbered[earlier.index()].span, "first defined"));
                }
                let node = Metadata::new(table.numbered.len());
                table.displaced.extend((node.as_u32() != number).then_some((number, node)));
                table.numbered.push(NumberedNode { number, span: definition, decoded: Default::default() });
                ItemKind::Node(node)
            }
            Kind::Group => {
                context.attribute_groups.insert(number()?, AttributeSet::EMPTY);
                ItemKind::Group(number()?)
            }
            Kind::Comdat if !self.outline.comdats.insert(canonical(&spelled[1..]).into_owned()) => return Err(twice()),
            Kind::Target | Kind::SourceFilename => ItemKind::Target,
            Kind::Uselistorder | Kind::UselistorderBb => ItemKind::UseListOrder,
            Kind::Summary => ItemKind::Summary,
            _ => ItemKind::Verbatim,
        })
    }
}

/// Follows the header of a definition from its name on, to tell the brace of its body from those of its types.
#[derive(Default)]
struct Header {
    depth: usize,
    has_data: bool,
    after_bang: bool,
}

impl Header {
    fn opens_body(&mut self, token: Token, text: &[u8]) -> bool {
        let may_open = self.depth == 0 && !self.after_bang;
        self.after_bang = token.kind == Kind::Bang;
        match token.kind {
            Kind::OpenBrace if may_open && !(self.has_data && holds_data(text, token)) => return true,
            Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace | Kind::OpenAngle | Kind::NodeOpen => self.depth += 1,
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::CloseAngle => {
                self.depth = self.depth.saturating_sub(1);
            }
            Kind::FunctionData => self.has_data = true,
            _ => {}
        }
        false
    }
}

/// The name of a definition and the brace of its body, if the line from `start` on is laid out as LLVM does it, and has
/// no other brace and no comment after the name.
fn plain_header(text: &[u8], start: usize) -> Option<(Token, Span)> {
    let line = short_line(text, start)?.strip_suffix(b" {")?;
    let at = length_until(line, |bytes| bytes.among(b"@\";/="));
    let spelled = line[at..].strip_prefix(b"@")?;
    let length = match spelled {
        [b'"', inside @ ..] => memchr::memchr(b'"', inside)? + 2,
        [b'0'..=b'9', ..] => return None,
        _ => name_length(spelled),
    };
    let after = &spelled[length..];
    let count = |bracket| memchr::memchr_iter(bracket, after).count();
    let is_plain = length > 0
        && after.starts_with(b"(")
        && length_until(after, |bytes| bytes.among(b"{}\";/=")) == after.len()
        && count(b'(') == count(b')')
        && after.last().is_some_and(|last| last.is_ascii_alphanumeric() || *last == b')');
    let span = |from: usize, length: usize| Span::new((start + from) as u32, (start + from + length) as u32);
    let brace = Token { kind: Kind::OpenBrace, span: span(line.len() + 1, 1) };
    (is_plain && !holds_data(text, brace))
        .then(|| (Token { kind: Kind::Global, span: span(at, 1 + length) }, brace.span))
}

/// Whether a brace opens a struct type or constant, not a body.
fn holds_data(text: &[u8], brace: Token) -> bool {
    let mut inside = rest(text, brace.span.end as usize);
    match inside.next().map(|token| token.kind) {
        Some(Kind::Local) => !inside.is_at(Kind::Equals),
        Some(Kind::Primitive | Kind::Ptr | Kind::Void | Kind::Target) => true,
        Some(Kind::OpenBrace | Kind::OpenBracket | Kind::OpenAngle | Kind::CloseBrace) => true,
        _ => false,
    }
}

/// The offset after the `}` that closes a brace which is open at `offset`.
fn matching_brace(text: &[u8], mut offset: usize) -> Option<usize> {
    // The next brace or quote is kept, since many comments with a slash may come before it.
    let (mut depth, mut marker) = (1usize, 0);
    while depth > 0 {
        let rest = &text[offset..];
        if marker < offset {
            marker = offset + memchr::memchr3(b'{', b'}', b'"', rest)?;
        }
        let found = memchr::memchr(b'/', &text[offset..marker]).unwrap_or(marker - offset);
        let is_in_comment = memchr::memrchr2(b';', b'\n', &rest[..found]).is_some_and(|before| rest[before] == b';');
        offset += found + 1;
        let rest = &text[offset..];
        match text[offset - 1] {
            _ if is_in_comment => offset += memchr::memchr(b'\n', rest)?,
            b'{' => depth += 1,
            b'}' => depth -= 1,
            b'"' => offset += memchr::memchr(b'"', rest)? + 1,
            _ if rest.starts_with(b"*") => offset += memchr::memmem::find(&rest[1..], b"*/")? + 3,
            _ => {}
        }
    }
    Some(offset)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_header_is_skipped() {
        let name = |text: &'static str| plain_header(text.as_bytes(), 0).map(|(name, _)| &text[name.span.range()]);
        assert_eq!(name(" { i8, i8 } @f(i8 %x) #0 {\nret"), Some("@f"));
        assert_eq!(name(" void @\"a{;\"() personality ptr @g {\nb:"), Some("@\"a{;\""));
        let unusual = [
            " void @f() prefix {\ni8 } zeroinitializer {\nret",
            " void @f() { ret void } define void @g() {\nret",
            " void @f() ; not yet {\n{ ret",
            " void @f() !kind ! {\n!0 } {\nret",
            " void @f(i8 %x, {\n%pair }) {\nret",
            " %\"a@b\" @f() {\nret",
        ];
        unusual.into_iter().for_each(|text| assert_eq!(name(text), None, "{text}"));
        let long = format!(" void @{}() {{\nret", "f".repeat(5000));
        assert!(plain_header(long.as_bytes(), 0).is_none());
    }
}
