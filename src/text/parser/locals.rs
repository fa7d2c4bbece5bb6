//! Actions for the names in a function body, and for putting its instructions into blocks.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::templates::Meaning;
use super::{Parameter, Parser};
use crate::ir::{Attachment, Block, Entry, Fault, Function, Global, Instruction, Metadata, Name, Opcode, Span, Symbol};
use crate::ir::{Details, History, PackedName, Type, Value, ValueKind};
use crate::text::lexer::Token;
use crate::text::spelling::{canonical, decimal, text, unquoted};
use crate::text::verify::result_type;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key<'a> {
    Number(u32),
    /// The canonical spelling.
    Text(Cow<'a, [u8]>),
}

#[derive(Clone, Copy)]
enum Local {
    Value(Value),
    Block(Block),
}

#[derive(Default)]
struct Table<'a> {
    /// The numbers that a body of this length would use if it skipped none.
    numbered: Vec<Option<Local>>,
    others: FxHashMap<Key<'a>, Local>,
}

impl<'a> Table<'a> {
    #[inline]
    fn get(&self, key: &Key<'a>) -> Option<Local> {
        match *key {
            Key::Number(number) if (number as usize) < self.numbered.len() => self.numbered[number as usize],
            _ => self.others.get(key).copied(),
        }
    }

    #[inline]
    fn insert(&mut self, key: &Key<'a>, local: Local) -> Option<Local> {
        match *key {
            Key::Number(number) if (number as usize) < self.numbered.len() => {
                self.numbered[number as usize].replace(local)
            }
            _ => self.others.insert(key.clone(), local),
        }
    }
}

#[derive(Default)]
pub struct Locals<'a> {
    /// A name that is used before it is defined gets its id at once, with the use as its origin.
    table: Table<'a>,
    undefined: usize,
    next_number: u32,
    /// The block that still lacks its terminator.
    open: Option<Block>,
    /// How many of the function's attachments belong to earlier instructions.
    attached: u32,
    was_upgraded: bool,
}

/// A body has about a value for each line. A little more room usually holds what rewrites add, and spares a copy.
const LINES_PER_SPARE_VALUE: usize = 16;

/// About how many lines of a body go to one block.
const LINES_PER_BLOCK: usize = 6;

/// About how many bytes of a body go to one name.
const BYTES_PER_NAME: usize = 60;

#[cold]
fn quoted(name: &[u8]) -> Vec<u8> {
    [b"\"", name, b"\""].concat()
}

impl<'a> Parser<'a> {
    pub(super) fn start_body(&mut self, global: Global, parameters: &[Parameter], body: Span) {
        self.function = Function::default();
        (self.function.global, self.function.body) = (global, body);
        let lines = memchr::memchr_iter(b'\n', self.bytes(body)).count().min(1 << 16);
        self.function.entries.reserve_exact(parameters.len() + lines + lines / LINES_PER_SPARE_VALUE + 4);
        (self.is_in_body, self.fault, self.last_instruction) = (true, None, None);
        (self.upgraded, self.fragile) = (false, false);
        let names = (body.range().len() / BYTES_PER_NAME).min(1 << 16);
        let others = FxHashMap::with_capacity_and_hasher(names, Default::default());
        self.locals = Locals { table: Table { numbered: vec![None; 2 * names], others }, ..Locals::default() };
        self.function.reserve(names);
        self.function.arguments.reserve_exact(parameters.len());
        self.function.block_entries.reserve_exact(lines / LINES_PER_BLOCK + 1);
        for parameter in parameters {
            let argument = self.function.push_leaf(ValueKind::Argument, parameter.ty, Details::None);
            let name = parameter.name.map(|name| Span::new(name.start + 1, name.end));
            let key = self.defining_key(name, parameter.span);
            if let Some(earlier) = self.locals.table.insert(&key, Local::Value(argument)) {
                self.defined_twice(parameter.name.unwrap_or(parameter.span), earlier);
            }
            let name = self.packed(&key);
            let entry = &mut self.function.entries[argument];
            (entry.name, entry.origin, entry.history.read) = (name, parameter.span, true);
            self.function.arguments.push(argument);
        }
    }

    pub fn end_body(&mut self, brace: Span) {
        self.close_block(brace);
        if self.function.block_count() == 0 {
            self.fail_at(brace, "a function body needs at least one block");
        }
        if self.locals.undefined > 0 {
            let Table { numbered, others } = &self.locals.table;
            let locals = numbered.iter().flatten().chain(others.values()).map(|&local| self.place(local));
            let first = locals.filter(|place| !place.1).min().unwrap_or_default();
            self.undefined(first.0);
        }
        self.function.changed = self.locals.was_upgraded;
    }

    /// `name` is without its sigil or colon.
    #[inline(always)]
    fn key(&self, name: Span) -> Key<'a> {
        let spelled = self.bytes(name);
        if !spelled[0].is_ascii_digit() {
            return Key::Text(canonical(spelled));
        }
        match decimal(spelled) {
            Some(number) if number < 1 << 31 => Key::Number(number as u32),
            // A label such as `1a:` is referred to in quotes.
            _ => Key::Text(quoted(spelled).into()),
        }
    }

    /// The key of a definition. One without a name takes the next number.
    #[inline(always)]
    fn defining_key(&mut self, name: Option<Span>, place: Span) -> Key<'a> {
        let next = self.locals.next_number;
        let key = match name {
            Some(name) if self.bytes(name) != b"\"\"" => self.key(name),
            _ => Key::Number(next),
        };
        if let Key::Number(number) = key {
            if number < next && self.locals.table.get(&key).is_none() {
                self.numbered_too_low(place, next);
            }
            self.locals.next_number = number + 1;
        }
        key
    }

    #[cold]
    fn numbered_too_low(&mut self, place: Span, least: u32) {
        self.fail_at(place, format!("numbered values must rise, so this must be at least `%{least}`"));
    }

    /// Where a local is defined or first used, and whether it is defined.
    fn place(&self, local: Local) -> (Span, bool) {
        match local {
            Local::Value(value) => (self.function.origin(value), self.function.is_from_input(value)),
            Local::Block(block) => (self.function.block_origin(block), self.function.block_entries[block].history.read),
        }
    }

    #[cold]
    fn defined_twice(&mut self, name: Span, earlier: Local) {
        let shown = self.text(name);
        let shown = shown.strip_suffix(':').map_or(shown.to_string(), |label| format!("%{label}"));
        let fault = match self.place(earlier) {
            (place, true) => Fault::new(format!("`{shown}` is defined twice"))
                .label(name, "defined again")
                .label(place, "first defined"),
            (place, false) => {
                Fault::at(name, format!("`{shown}` names both a block and a value")).label(place, "and here")
            }
        };
        self.fail(fault);
    }

    #[cold]
    fn wrong_type(&mut self, name: Span, used: (Span, Type), defined: (Span, Type)) {
        let (wanted, actual) = (self.type_text(used.1), self.type_text(defined.1));
        let message = format!("type mismatch: `{}` has type `{actual}`, not `{wanted}`", self.text(name));
        self.fail(
            Fault::new(message)
                .label(used.0, format!("used as `{wanted}`"))
                .label(defined.0, format!("`{actual}` here")),
        );
    }

    #[inline(always)]
    fn packed(&mut self, key: &Key) -> PackedName {
        match key {
            Key::Number(number) => self.function.pack_name(Name::Number(*number)),
            Key::Text(name) => {
                self.function.pack_name(Name::Text(&text(if name.starts_with(b"\"") { unquoted(name) } else { name })))
            }
        }
    }

    /// What a token such as `%7` stands for, if that is known. Most operands are like this.
    #[inline(always)]
    fn numbered(&self, token: Span) -> Option<Local> {
        let number = decimal(self.bytes(Span::new(token.start + 1, token.end)))?;
        *self.locals.table.numbered.get(usize::try_from(number).ok()?).filter(|_| self.is_in_body)?
    }

    #[inline(always)]
    pub(super) fn local(&mut self, ty: Type, token: Span) -> Value {
        match self.numbered(token) {
            Some(Local::Value(value)) if self.function.ty(value) == ty => value,
            _ => self.any_local(ty, token),
        }
    }

    #[inline(never)]
    fn any_local(&mut self, ty: Type, token: Span) -> Value {
        if !self.is_in_body {
            self.fail_at(token, "a local value cannot be used outside a function");
            return self.function.const_poison(ty);
        }
        let key = self.key(Span::new(token.start + 1, token.end));
        match self.locals.table.get(&key) {
            Some(Local::Value(value)) if self.function.ty(value) == ty => return value,
            Some(Local::Value(value)) => {
                self.wrong_type(token, (token, ty), (self.function.origin(value), self.function.ty(value)));
            }
            Some(Local::Block(_)) => self.fail_at(token, format!("`{}` is a block, not a value", self.text(token))),
            None => {
                let value = self.function.push_leaf(ValueKind::Instruction, ty, Details::None);
                self.function.entries[value].origin = token;
                self.locals.undefined += 1;
                self.locals.table.insert(&key, Local::Value(value));
                return value;
            }
        }
        self.function.const_poison(ty)
    }

    pub(super) fn local_meaning(&self, token: Span) -> Option<Meaning> {
        Some(match self.locals.table.get(&self.key(Span::new(token.start + 1, token.end)))? {
            Local::Value(value) => Meaning::Value(value),
            Local::Block(block) => Meaning::Block(block),
        })
    }

    pub fn block(&mut self, token: Span) -> Block {
        if !self.is_in_body {
            self.fail_at(token, "a block cannot be named outside a function");
            return Block::default();
        }
        let key = self.key(Span::new(token.start + 1, token.end));
        let known = self.locals.table.get(&key);
        if let Some(Local::Block(block)) = known {
            return block;
        } else if known.is_some() {
            self.fail_at(token, format!("`{}` is a value, not a block", self.text(token)));
        }
        self.new_block(key, token)
    }

    fn new_block(&mut self, key: Key<'a>, origin: Span) -> Block {
        let block = self.function.block_entries.push(Default::default());
        self.function.block_entries[block].name = self.packed(&key);
        self.function.block_entries[block].origin = origin;
        self.locals.undefined += 1;
        self.locals.table.insert(&key, Local::Block(block));
        block
    }

    fn close_block(&mut self, next: Span) {
        if self.locals.open.take().is_some() {
            let fault = Fault::new("a block does not end in a terminator, such as `br` or `ret`");
            self.fail(fault.label(next, "expected one before this"));
        }
    }

    pub fn start_block(&mut self, label: Span) {
        self.close_block(label);
        self.open_block(label);
    }

    /// `label` is empty for a block that has none.
    fn open_block(&mut self, label: Span) -> Block {
        let key = self.defining_key((!label.is_empty()).then(|| Span::new(label.start, label.end - 1)), label);
        let block = match self.locals.table.get(&key) {
            Some(local @ Local::Block(block)) if !self.place(local).1 => block,
            known => {
                known.into_iter().for_each(|earlier| self.defined_twice(label, earlier));
                self.new_block(key, label)
            }
        };
        let entry = &mut self.function.block_entries[block];
        (entry.origin, entry.history.read) = (label, true);
        self.function.link_block(block, None);
        self.locals.undefined -= 1;
        *self.locals.open.insert(block)
    }

    /// Gives the instruction at hand an attachment.
    pub fn attach(&mut self, kind: Span, node: Metadata) {
        match self.attachment(kind, node) {
            Attachment { kind: Symbol::DBG, .. } if self.drops_debug_info => self.upgrade(),
            attachment => self.function.attachments.push(attachment),
        }
    }

    /// Adds [`Self::operation`] to the function.
    pub fn end_instruction(&mut self, result: Option<Token>, span: Span) {
        let mut operation = std::mem::replace(&mut self.operation, Instruction::new(Opcode::None, Type::VOID, &[]));
        // One that an upgrade has dropped has no opcode.
        if operation.opcode != Opcode::None {
            match result_type(self.context, &self.function, (&operation).into()) {
                Ok(ty) => operation.ty = ty,
                Err(problem) => self.fail_at(span, format!("type mismatch: {problem}")),
            }
        }
        let (opcode, ty) = (operation.opcode, operation.ty);
        let make = |function: &mut Function| function.make_entry(ValueKind::Instruction, operation);
        self.append(result.map(|token| token.span), (opcode, ty), make, span);
    }

    /// Puts an instruction at the end of the open block, with the attachments that were read since the last.
    ///
    /// An entry is large, so it is made only once its place is known.
    #[inline(always)]
    pub(super) fn append(
        &mut self,
        result: Option<Span>,
        (opcode, ty): (Opcode, Type),
        make: impl FnOnce(&mut Function) -> Entry,
        origin: Span,
    ) {
        let block = self.locals.open.unwrap_or_else(|| self.open_block(Span::new(origin.start, origin.start)));
        let attached = self.function.attachments.len() as u32;
        let attachments = Span::new(std::mem::replace(&mut self.locals.attached, attached), attached);
        let upgraded = std::mem::take(&mut self.upgraded);
        self.locals.was_upgraded |= upgraded;
        if opcode == Opcode::None {
            return;
        }
        if opcode.is_terminator() {
            self.locals.open = None;
        }
        let (value, name) = self.define(result, ty, origin);
        let entry = make(&mut self.function);
        let entry = match self.function.entries.get_mut(value) {
            Some(used_already) => {
                *used_already = entry;
                used_already
            }
            None => {
                self.function.entries.push(entry);
                &mut self.function.entries[value]
            }
        };
        let history = History { read: true, edited: std::mem::take(&mut self.fragile) || upgraded, ..entry.history };
        (entry.name, entry.origin, entry.attachments, entry.history) = (name, origin, attachments, history);
        self.function.link_last(value, block);
        self.last_instruction = Some(value);
    }

    /// The id and the name of the next instruction. If it has been used already, it has an entry that waits for it.
    #[inline(always)]
    fn define(&mut self, result: Option<Span>, ty: Type, span: Span) -> (Value, PackedName) {
        let fresh = self.function.entries.next_key();
        if ty == Type::VOID {
            result.into_iter().for_each(|name| self.fail_at(name, "this instruction yields no value to name"));
            return (fresh, PackedName::default());
        }
        let key = self.defining_key(result.map(|name| Span::new(name.start + 1, name.end)), span);
        let earlier = self.locals.table.insert(&key, Local::Value(fresh));
        let used = earlier.and_then(|earlier| self.meet_use(&key, earlier, result.unwrap_or(span), (span, ty)));
        (used.unwrap_or(fresh), self.packed(&key))
    }

    /// The value that `key` stood for before its definition, unless that is not its first.
    #[inline(never)]
    fn meet_use(&mut self, key: &Key<'a>, earlier: Local, name: Span, defined: (Span, Type)) -> Option<Value> {
        let (Local::Value(value), (used, false)) = (earlier, self.place(earlier)) else {
            self.defined_twice(name, earlier);
            return None;
        };
        if self.function.ty(value) != defined.1 {
            self.wrong_type(name, (used, self.function.ty(value)), defined);
        }
        self.locals.table.insert(key, earlier);
        self.locals.undefined -= 1;
        Some(value)
    }
}
