//! Actions for metadata.

use super::Parser;
use crate::ir::{Attachment, Details, Instruction, ItemKind, Metadata, MetadataOperand, Node, Opcode, Span, Type};
use crate::ir::{Symbol, Value, ValueKind};
use crate::text::spelling::decimal;
use crate::text::writer::constant_text;

/// An operand of a node, not yet decoded.
#[derive(Clone, Copy)]
pub enum Operand {
    Null,
    Node(Metadata),
    /// A typed value, or a `!DIArgList` as a value of kind `Metadata`.
    Value(Value),
    /// As in `!"text"`.
    String(Span),
    /// As in `name: "text"`.
    BareString(Span),
    Words(Span),
}

impl Parser<'_> {
    pub(super) fn find_node(&self, token: Span) -> Option<Metadata> {
        self.context.metadata.find(decimal(&self.bytes(token)[1..])?.try_into().ok()?)
    }

    pub fn numbered_node(&mut self, token: Span) -> Metadata {
        self.find_node(token).unwrap_or_else(|| {
            self.undefined(token);
            self.context.add_expression(&[])
        })
    }

    pub fn attachment(&mut self, kind: Span, node: Metadata) -> Attachment {
        let kind = match self.bytes(kind) {
            b"!dbg" => Symbol::DBG,
            b"!tbaa" => Symbol::TBAA,
            _ => self.context.symbol(&self.metadata_name(kind)),
        };
        Attachment { kind, node }
    }

    /// Whether a definition is a valid `DILocation` in LLVM's own layout. Most of the nodes of a module are, and this
    /// is much quicker than the grammar, which judges the others.
    pub(super) fn is_plain_location(&self, definition: Span) -> bool {
        let number = |rest: &mut &[u8], before: &[u8]| {
            let digits = rest.strip_prefix(before)?;
            let length = digits.iter().take_while(|byte| byte.is_ascii_digit()).count();
            let number = decimal(&digits[..length]).and_then(|number| u32::try_from(number).ok())?;
            *rest = &digits[length..];
            Some(number)
        };
        let mut rest = self.bytes(definition);
        number(&mut rest, b" !DILocation(line: ").is_some()
            && number(&mut rest, b", column: ").is_some()
            && number(&mut rest, b", scope: !").is_some_and(|scope| self.context.metadata.find(scope).is_some())
            && number(&mut rest, b", inlinedAt: !").is_none_or(|call| self.context.metadata.find(call).is_some())
            && rest == b")"
    }

    pub fn literal_operand(&mut self, token: Span) -> Operand {
        if self.bytes(token) == b"null" { Operand::Null } else { Operand::Words(token) }
    }

    pub fn tuple(&mut self, start: Span, operands: Vec<(Span, Operand)>) -> Span {
        self.notice_debug_version(&operands);
        self.fields = operands;
        Span::new(start.end, start.end)
    }

    pub fn specialized(&mut self, token: Span, fields: Vec<(Span, Operand)>) -> Span {
        let length = self.bytes(token)[1..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let kind = Span::new(token.start + 1, token.start + 1 + length as u32);
        self.notice_debug_fields(kind, &fields);
        self.fields = fields;
        kind
    }

    fn decode(&self, operand: Operand, in_tuple: bool) -> MetadataOperand {
        match operand {
            Operand::Null => MetadataOperand::Null,
            Operand::Node(node) => MetadataOperand::Node(node),
            Operand::String(span) if !in_tuple => MetadataOperand::Text(format!("!{}", self.text(span))),
            Operand::String(span) | Operand::BareString(span) => {
                MetadataOperand::String(self.string(span).into_owned())
            }
            Operand::Words(span) => {
                let words = self.text(span);
                words.parse().map_or_else(|_| MetadataOperand::Text(words.into_owned()), MetadataOperand::Number)
            }
            Operand::Value(value) => match self.function.as_int(value) {
                Some(number) => MetadataOperand::Int(self.function.ty(value), number),
                None => MetadataOperand::Text(constant_text(self.context, &self.function, value)),
            },
        }
    }

    /// Builds the node whose fields were just parsed.
    fn build_node(&self, kind: Span) -> Node {
        let name = |name: Span| self.text(name).trim_end_matches(':').trim_matches('"').to_owned();
        let has_names = self.fields.iter().any(|field| !field.0.is_empty());
        Node {
            kind: self.text(kind).into_owned(),
            distinct: false,
            operands: self.fields.iter().map(|field| self.decode(field.1, kind.is_empty())).collect(),
            fields: self.fields.iter().filter(|_| has_names).map(|field| name(field.0)).collect(),
        }
    }

    pub fn defined_node(&mut self, distinct: bool, kind: Span) -> Metadata {
        if !self.skips_nodes {
            self.decoded = Node { distinct, ..self.build_node(kind) };
        }
        self.node
    }

    fn is_local(&self, operand: Operand) -> bool {
        matches!(operand, Operand::Value(value) if !self.function.is_constant(value))
    }

    pub fn inline_node(&mut self, kind: Span) -> Metadata {
        if self.fields.iter().any(|field| self.is_local(field.1)) {
            self.fail_at(Span::new(kind.start - 1, kind.end), "a metadata node cannot hold a local value");
        }
        if self.skips_nodes || self.fields.is_empty() && self.bytes(kind) == b"DIExpression" {
            return self.context.add_expression(&[]);
        }
        self.context.add_node(self.build_node(kind))
    }

    pub fn inline_operand(&mut self, kind: Span) -> Operand {
        // Before 3.6 a local value was passed in a tuple of one.
        if let [(_, only)] = self.fields[..]
            && kind.is_empty()
            && self.is_local(only)
        {
            self.upgrade();
            return only;
        }
        if self.bytes(kind) != b"DIArgList" {
            return Operand::Node(self.inline_node(kind));
        }
        let mut list = Instruction::new(Opcode::None, Type::METADATA, &[]);
        for (_, operand) in std::mem::take(&mut self.fields) {
            match operand {
                Operand::Value(value) if self.function.kind(value) != ValueKind::Metadata => list.operands.push(value),
                _ => self.fail_at(kind, "a `DIArgList` holds only values"),
            }
        }
        list.details = Details::Text(self.context.symbol("DIArgList"));
        Operand::Value(self.function.compound_constant(ValueKind::Metadata, list))
    }

    /// A `metadata` argument of an ordinary call.
    pub(super) fn metadata_value(&mut self, operand: Operand) -> Value {
        let Operand::Value(value) = operand else {
            let details = Details::Metadata(Box::new(self.decode(operand, true)));
            return self.function.leaf_constant(ValueKind::Metadata, Type::METADATA, details);
        };
        // The value within may be replaced without the call being edited.
        self.fragile = true;
        if self.function.kind(value) == ValueKind::Metadata {
            return value;
        }
        self.function.compound_constant(ValueKind::Metadata, Instruction::new(Opcode::None, Type::METADATA, &[value]))
    }

    pub fn define_named_node(&mut self, name: Span, node: Metadata) {
        let is_dropped = self.drops_debug_info && self.metadata_name(name).starts_with("llvm.dbg.");
        self.item = if is_dropped { ItemKind::Removed } else { ItemKind::NamedNode(node) };
    }
}
