//! Actions for attributes.

use super::Parser;
use crate::ir::{Attribute, AttributeSet, AttributeValue, ItemKind, Span, Type, is_alignment};
use crate::text::lexer::{Kind, Scanner, Token};
use crate::text::spelling::decimal;
use crate::text::tokens::Gap;

#[derive(Clone, Copy)]
pub enum RawValue {
    None,
    Int(u64),
    Type(Type),
    Arguments(Span),
    String(Span),
    Group(u32),
}

/// An attribute whose text has not been copied, since most lists of them have been seen before.
#[derive(Clone, Copy)]
pub struct RawAttribute {
    name: Span,
    value: RawValue,
}

/// What a text has been parsed as.
pub struct KnownSet {
    set: AttributeSet,
    /// It may follow a pointer type, and parsing it again would have no other effect.
    pub is_plain: bool,
}

impl RawAttribute {
    pub fn new(name: Token, value: RawValue) -> Self {
        Self { name: name.span, value }
    }

    pub fn address_space(start: Gap, space: u32) -> Self {
        let name = Span::new(start.next_start, start.next_start + "addrspace".len() as u32);
        Self { name, value: RawValue::Int(space.into()) }
    }
}

impl Parser<'_> {
    /// `None` for `align 0`, the old way to give none.
    pub fn alignment(&mut self, token: Span) -> Option<u64> {
        match self.number(token) {
            0 => self.upgrade(),
            bytes if is_alignment(bytes) => return Some(bytes),
            _ => self.fail_at(token, "an alignment is a power of two, at most 2^32"),
        }
        None
    }

    pub fn alignment_attribute(&mut self, name: Token, number: Span) -> RawAttribute {
        RawAttribute::new(name, self.alignment(number).map_or(RawValue::None, RawValue::Int))
    }

    /// Like LLVM, this takes an undefined group for an empty one.
    pub fn group_reference(&mut self, token: Token) -> RawAttribute {
        let number = self.number(Span::new(token.span.start + 1, token.span.end));
        RawAttribute { name: Span::default(), value: RawValue::Group(number as u32) }
    }

    pub fn define_group(&mut self, set: AttributeSet) {
        if let ItemKind::Group(number) = self.item {
            self.groups.push((number, set));
        }
    }

    pub fn attribute_set(&mut self, list: &[RawAttribute], span: Span) -> AttributeSet {
        if let Some(known) = self.attribute_sets.get(self.bytes(span)) {
            return known.set;
        }
        let attributes: Vec<_> = list.iter().filter_map(|&raw| self.attribute(raw)).collect();
        let set = self.context.attribute_set(&attributes);
        let is_placed = attributes.iter().any(|attribute| attribute.name == "addrspace");
        let is_plain = !is_placed && !self.upgraded && self.fault.is_none();
        self.attribute_sets.insert(self.bytes(span), KnownSet { set, is_plain });
        set
    }

    fn attribute(&mut self, raw: RawAttribute) -> Option<Attribute> {
        let name = self.word_or_string(raw.name);
        let value = match raw.value {
            RawValue::None if name == "align" => return None,
            RawValue::None => AttributeValue::None,
            RawValue::Int(number) => AttributeValue::Int(number),
            RawValue::Type(ty) => AttributeValue::Type(ty),
            RawValue::Group(number) => AttributeValue::Group(number),
            RawValue::String(span) => AttributeValue::String(self.word_or_string(span)),
            RawValue::Arguments(span) => {
                let comdats = Scanner::new(&self.context.source.text, span).filter(|token| token.kind == Kind::Comdat);
                self.findings.comdats.extend(comdats.map(|token| token.span));
                let number = decimal(self.bytes(span).trim_ascii()).map(AttributeValue::Int);
                number.unwrap_or_else(|| AttributeValue::Arguments(self.text(span).into_owned()))
            }
        };
        Some(Attribute { name, value })
    }
}
