//! Actions for global variables, aliases and the headers of functions. They fill in [`Parser::global`].

use super::{Parser, Raw, Written};
use crate::ir::{
    Attachment, AttributeSet, GlobalKind, ItemKind, Linkage, Signature, Span, Symbol, Type, UnnamedAddress, Value,
};
use crate::text::lexer::{Kind, Token};

#[derive(Clone, Copy)]
pub struct Parameter {
    pub ty: Type,
    pub attributes: AttributeSet,
    pub name: Option<Span>,
    pub span: Span,
}

impl Parser<'_> {
    pub fn target(&mut self, key: Span, text: Span) {
        match self.bytes(key) {
            b"datalayout" => self.data_layout = Some(text),
            b"triple" => self.triple = Some(text),
            _ => self.fail_at(key, "syntax error: expected `datalayout` or `triple`"),
        }
    }

    pub fn remove_item(&mut self) {
        self.upgrade();
        self.item = ItemKind::Removed;
    }

    /// Decodes the words that say how a global is linked and placed.
    fn describe_global(&mut self, words: AttributeSet) {
        let (global, words) = (&mut self.global, self.context.attributes(words));
        for word in words.written() {
            match word.name.as_str() {
                "dso_local" | "hidden" | "protected" => global.dso_local = true,
                "thread_local" => global.thread_local = true,
                "externally_initialized" => global.externally_initialized = true,
                "unnamed_addr" => global.unnamed_address = UnnamedAddress::Global,
                "local_unnamed_addr" => global.unnamed_address = UnnamedAddress::Local,
                "addrspace" => global.address_space = words.int("addrspace").unwrap_or(0) as u32,
                "align" => global.alignment = words.int("align"),
                other => global.linkage = Linkage::from_keyword(other).unwrap_or(global.linkage),
            }
        }
        global.dso_local |= matches!(global.linkage, Linkage::Private | Linkage::Internal);
    }

    pub fn add_clause(&mut self, clause: AttributeSet) {
        self.describe_global(clause);
        self.global.clauses.extend((clause != AttributeSet::EMPTY).then_some(clause));
    }

    pub fn add_global_attachment(&mut self, attachment: Attachment) {
        if self.drops_debug_info && attachment.kind == Symbol::DBG {
            return self.upgrade();
        }
        self.global.attachments.push(attachment);
    }

    pub fn define_variable(&mut self, head: AttributeSet, keyword: Span, ty: Type, initializer: Option<Raw>) {
        self.describe_global(head);
        let is_declaration = ["external", "extern_weak"].iter().any(|word| self.context.attributes(head).has(word));
        match &initializer {
            Some(value) if is_declaration => self.fail_at(value.span, "an external variable has no initializer"),
            None if !is_declaration => self.fail_at(keyword, "this variable needs an initializer, or to be `external`"),
            _ => {}
        }
        self.global.initializer = initializer.map(|value| self.value(ty, value));
        self.global.constant = self.bytes(keyword) == b"constant";
        (self.global.kind, self.global.head, self.global.value_type) = (GlobalKind::Variable, head, ty);
    }

    pub fn define_alias(&mut self, head: AttributeSet, keyword: Token, ty: Type, target: Value) {
        let kind = if keyword.kind == Kind::Alias { GlobalKind::Alias } else { GlobalKind::IFunc };
        self.describe_global(head);
        self.global.address_space = self.function.ty(target).address_space().unwrap_or(0);
        self.global.initializer = Some(target);
        (self.global.kind, self.global.head, self.global.value_type) = (kind, head, ty);
    }

    pub fn parameter(
        &mut self,
        written: Written,
        attributes: AttributeSet,
        name: Option<Token>,
        span: Span,
    ) -> Parameter {
        let attributes = self.type_attributes(attributes, written.pointee);
        Parameter { ty: written.ty, attributes, name: name.map(|name| name.span), span }
    }

    pub fn define_function(
        &mut self,
        head: AttributeSet,
        result: Type,
        parameters: (Vec<Parameter>, bool),
        tail: AttributeSet,
    ) {
        let (mut parameters, variadic) = parameters;
        self.upgrade_intrinsic(&mut parameters);
        self.describe_global(head);
        self.describe_global(tail);
        self.global.address_space = self.code_address_space(tail);
        let types = parameters.iter().map(|parameter| parameter.ty).collect();
        self.global.value_type = self.context.function_type(result, types, variadic);
        let sets = parameters.iter().map(|parameter| parameter.attributes).collect();
        self.global.signature = Signature { function: tail, result: head, parameters: sets };
        self.parameters = parameters;
    }

    pub fn add_function_data(&mut self, keyword: Span, value: Value) {
        self.global.function_data.push((self.context.symbol(&self.text(keyword)), value));
    }
}
