//! The state that the grammar's actions build on. The actions themselves are in the other files, by topic.
//!
//! An action cannot fail. It records the first fault and carries on with a placeholder, and the result is thrown away.

mod attributes;
mod calls;
mod constants;
mod globals;
mod instructions;
mod lines;
mod locals;
mod metadata;
mod templates;
mod types;
mod upgrades;

use std::borrow::Cow;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

pub use attributes::{RawAttribute, RawValue};
pub use calls::Argument;
pub use constants::{Form, Raw};
pub use globals::Parameter;
pub use instructions::{Modifiers, Orderings};
pub use metadata::Operand;
pub use types::Written;

use super::grammar::StartParser;
use super::lexer::{Kind, Token};
use super::tokens::Tokens;
use super::{advice, spelling, syntax_error};
use crate::ir::{AttributeSet, Context, Fault, Function, Global, GlobalData, Instruction, Item, ItemKind};
use crate::ir::{Metadata, Node, Opcode, Span, Type, Value};

/// What parsing one part of a module shows about the whole.
#[derive(Default)]
pub struct Findings {
    /// Something was upgraded, so the output is for LLVM 22.
    pub is_old: bool,
    /// There is debug information in a form that LLVM 22 rejects.
    pub has_old_debug_info: bool,
    pub calls_debug_intrinsics: bool,
    /// The first constant expression of a kind that LLVM 22 lacks.
    pub removed_expression: Option<Span>,
    pub block_addresses: Vec<(Global, Span)>,
    pub comdats: Vec<Span>,
    /// Functions whose landing pads named their personality, and that personality.
    pub personalities: Vec<(Global, Global)>,
}

impl Findings {
    pub fn merge(&mut self, later: Self) {
        self.is_old |= later.is_old;
        self.has_old_debug_info |= later.has_old_debug_info;
        self.calls_debug_intrinsics |= later.calls_debug_intrinsics;
        self.removed_expression = self.removed_expression.or(later.removed_expression);
        self.block_addresses.extend(later.block_addresses);
        self.comdats.extend(later.comdats);
        self.personalities.extend(later.personalities);
    }
}

pub struct Parser<'a> {
    context: &'a Context,
    pub findings: Findings,
    pub drops_debug_info: bool,
    fault: Option<Fault>,
    batch: Vec<Token>,
    /// The item or instruction at hand is in old syntax.
    upgraded: bool,
    /// Renumbering the text of the item or instruction at hand is not just a matter of changing each `%N`.
    fragile: bool,
    attribute_sets: FxHashMap<&'a [u8], attributes::KnownSet>,
    /// Whether such texts are passed over. A fault is then found all the same, but may be worded otherwise.
    abridges: bool,

    // The item at hand, and what it yields.
    item: ItemKind,
    pub global: GlobalData,
    pub parameters: Vec<Parameter>,
    pub groups: Vec<(u32, AttributeSet)>,
    pub data_layout: Option<Span>,
    pub triple: Option<Span>,

    /// The body at hand. Outside bodies it only holds constants.
    pub function: Function,
    locals: locals::Locals<'a>,
    is_in_body: bool,
    last_instruction: Option<Value>,
    line: lines::Line,
    templates: templates::Templates,
    pub operation: Instruction,
    call: calls::PendingCall,

    /// Nodes are only checked, not built.
    skips_nodes: bool,
    fields: Vec<(Span, Operand)>,
    pub node: Metadata,
    decoded: Node,
}

impl<'a> Parser<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self {
            context,
            findings: Findings::default(),
            drops_debug_info: false,
            fault: None,
            batch: Vec::new(),
            upgraded: false,
            fragile: false,
            attribute_sets: FxHashMap::default(),
            abridges: false,
            item: ItemKind::Verbatim,
            global: GlobalData::default(),
            parameters: Vec::new(),
            groups: Vec::new(),
            data_layout: None,
            triple: None,
            function: Function::default(),
            locals: locals::Locals::default(),
            is_in_body: false,
            last_instruction: None,
            line: lines::Line::default(),
            templates: templates::Templates::default(),
            operation: Instruction::new(Opcode::None, Type::VOID, &[]),
            call: calls::PendingCall::default(),
            skips_nodes: false,
            fields: Vec::new(),
            node: Metadata::new(0),
            decoded: Node::default(),
        }
    }

    fn run(&mut self, start: Kind, span: Span) -> Result<(), Fault> {
        (self.upgraded, self.fragile) = (false, false);
        let source = &self.context.source;
        let mut batch = std::mem::take(&mut self.batch);
        let mut tokens = Tokens::new(&source.text, span, start, &mut batch);
        if self.abridges {
            tokens.abridge(&|text| self.attribute_sets.get(text).is_some_and(|known| known.is_plain));
        }
        let outcome = StartParser::new().parse(self, tokens);
        self.batch = batch;
        self.fault.take().or(outcome.err().map(|error| syntax_error::describe(source, error))).map_or(Ok(()), Err)
    }

    /// Parses a top-level item, and returns it with what was learnt.
    pub fn item(&mut self, item: Item) -> Result<Item, Fault> {
        self.try_item(item, true).or_else(|_| self.try_item(item, false))
    }

    fn try_item(&mut self, item: Item, abridges: bool) -> Result<Item, Fault> {
        (self.item, self.abridges) = (item.kind, abridges);
        if let ItemKind::Global(global) = item.kind {
            self.global = self.context.global(global).clone();
        }
        self.run(Kind::StartItem, item.span)?;
        let refers_to_others = std::mem::take(&mut self.function.refers_to_others);
        Ok(Item { kind: self.item, upgraded: self.upgraded, refers_to_others, ..item })
    }

    /// Checks the definition of a node, and returns whether it is in old syntax.
    pub fn check_node(&mut self, definition: Span) -> Result<bool, Fault> {
        if self.is_plain_location(definition) {
            return Ok(false);
        }
        self.skips_nodes = true;
        self.run(Kind::StartNode, definition).map(|()| self.upgraded)
    }

    pub fn decode_node(mut self, definition: Span) -> Node {
        self.run(Kind::StartNode, definition).map(|()| self.decoded).unwrap_or_default()
    }

    pub fn body(&mut self, global: Global, parameters: &[Parameter], body: Span) -> Result<Function, Fault> {
        self.start_body(global, parameters, body);
        let (mut line, mut templates) = (std::mem::take(&mut self.line), std::mem::take(&mut self.templates));
        self.abridges = true;
        let is_read = self.read_lines(body, &mut line, &mut templates).is_some();
        (self.line, self.templates) = (line, templates);
        if is_read { Ok(std::mem::take(&mut self.function)) } else { self.whole_body(global, parameters, body) }
    }

    /// The same by the grammar alone, which takes any layout and finds the first fault.
    fn whole_body(&mut self, global: Global, parameters: &[Parameter], body: Span) -> Result<Function, Fault> {
        self.start_body(global, parameters, body);
        self.abridges = false;
        self.run(Kind::StartBody, body)
            .map_err(|fault| syntax_error::blame_opcode(&self.context.source, body, fault))?;
        Ok(std::mem::take(&mut self.function))
    }

    #[cold]
    fn fail(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
    }

    #[cold]
    fn fail_at(&mut self, span: Span, message: impl Into<String>) {
        self.fail(Fault::at(span, message));
    }

    #[cold]
    fn undefined(&mut self, name: Span) {
        let fault = Fault::at(name, format!("`{}` is not defined", self.text(name)));
        self.fail(match self.bytes(name) {
            [b'!', ..] => fault.help(advice::LACKS_METADATA),
            [b'@', ..] => fault.help(advice::LACKS_DEFINITION),
            _ => fault,
        });
    }

    /// Fails at something that a later version of LLVM may have added.
    #[cold]
    fn unknown(&mut self, span: Span, message: impl Into<String>) {
        self.fail(Fault::at(span, message).help(advice::NEWER));
    }

    fn bytes(&self, span: Span) -> &'a [u8] {
        self.context.source.slice(span)
    }

    fn text(&self, span: Span) -> Cow<'a, str> {
        spelling::text(self.bytes(span))
    }

    /// The canonical spelling of a name, without its sigil.
    fn name(&self, token: Span) -> Cow<'a, [u8]> {
        spelling::canonical(&self.bytes(token)[1..])
    }

    /// The canonical spelling of the inside of a string.
    fn string(&self, token: Span) -> Cow<'a, str> {
        spelling::canonical_string(spelling::unquoted(self.bytes(token)))
    }

    /// The canonical spelling of a word, or of a string with its quotes.
    fn word_or_string(&self, token: Span) -> String {
        match self.bytes(token) {
            string @ [b'"', ..] => spelling::canonical_quoted(string),
            word => spelling::text(word).into_owned(),
        }
    }

    /// The canonical string of a name that follows `!`.
    fn metadata_name(&self, token: Span) -> Cow<'a, str> {
        spelling::canonical_string(&self.bytes(token)[1..])
    }

    pub fn number(&mut self, token: Span) -> u64 {
        let hex = || u64::from_str_radix(self.text(token).strip_prefix("u0x")?, 16).ok();
        spelling::decimal(self.bytes(token)).or_else(hex).unwrap_or_else(|| {
            self.fail_at(token, "expected a number from 0 to 2^64 - 1");
            1
        })
    }

    /// Notes that the item or instruction at hand is in old syntax.
    pub fn upgrade(&mut self) {
        self.upgraded = true;
        self.findings.is_old = true;
    }
}
