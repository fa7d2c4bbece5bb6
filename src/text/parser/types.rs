//! Actions for types.

use super::{Parser, RawValue};
use crate::ir::{Fault, FloatKind, ItemKind, Shape, Span, Type, TypeKind};
use crate::text::advice::LACKS_DEFINITION;
use crate::text::spelling::decimal;
use crate::text::tokens::Gap;
use crate::text::type_text;

/// A type, and what it pointed to if it was written as a typed pointer or a vector of them; else `void`.
#[derive(Clone, Copy)]
pub struct Written {
    pub ty: Type,
    pub pointee: Type,
}

impl From<Type> for Written {
    fn from(ty: Type) -> Self {
        Self { ty, pointee: Type::VOID }
    }
}

impl Parser<'_> {
    pub(super) fn type_text(&self, ty: Type) -> String {
        type_text(self.context, ty)
    }

    pub fn primitive_type(&mut self, token: Span) -> Type {
        match self.bytes(token) {
            [b'i', digits @ ..] => {
                match decimal(digits).filter(|bits| (1..=Type::MAX_INT_BITS.into()).contains(bits)) {
                    Some(bits) => Type::int(bits as u32),
                    None => {
                        self.fail_at(token, format!("an integer has 1 to {} bits", Type::MAX_INT_BITS));
                        Type::I8
                    }
                }
            }
            b"x86_amx" => Type::X86_AMX,
            b"x86_mmx" => Type::X86_MMX,
            keyword => FloatKind::from_keyword(keyword).map_or(Type::TOKEN, Type::float),
        }
    }

    pub fn named_type(&mut self, token: Span) -> Type {
        self.fragile |= self.bytes(token)[1].is_ascii_digit();
        self.context.types.names.get(&*self.name(token)).copied().filter(|&ty| ty != Type::VOID).unwrap_or_else(|| {
            self.fail(
                Fault::at(token, format!("the type `{}` is not defined", self.text(token))).help(LACKS_DEFINITION),
            );
            Type::I8
        })
    }

    pub fn define_type(&mut self, body: Type) {
        self.item = ItemKind::Type(body);
    }

    pub fn typed_pointer(&mut self, pointee: Type, address_space: u32) -> Written {
        self.upgrade();
        Written { ty: Type::pointer(address_space), pointee }
    }

    pub fn address_space(&mut self, token: Span) -> u32 {
        let space = match self.bytes(token) {
            [b'"', ..] => (self.context.data_layout.as_ref())
                .and_then(|layout| layout.named_address_space(&self.string(token)))
                .ok_or("the data layout has no address space of this name"),
            digits => (decimal(digits).filter(|&space| space < 1 << 24).map(|space| space as u32))
                .ok_or("this is not an address space"),
        };
        space.unwrap_or_else(|problem| {
            self.fail_at(token, problem);
            0
        })
    }

    /// Refuses a function type, which no value has. `end` is where the enclosing construct ends.
    fn data_type(&mut self, ty: Type, end: u32) -> Type {
        if !matches!(self.context.type_kind(ty), TypeKind::Function { .. }) {
            return ty;
        }
        self.fail_at(Span::new(end - 1, end), "a function type cannot be part of another type");
        Type::I8
    }

    pub fn array_type(&mut self, length: u64, element: Type, end: Span) -> Type {
        let element = self.data_type(element, end.end);
        self.context.array_type(length, element)
    }

    pub fn vector_type(&mut self, length: u64, element: Written, scalable: bool, end: Span) -> Written {
        let Written { ty, pointee } = element;
        if !(ty.is_int()
            || ty.is_float()
            || ty.is_pointer()
            || matches!(self.context.type_kind(ty), TypeKind::Target { .. }))
        {
            self.fail_at(end, format!("a vector cannot hold `{}`", self.type_text(ty)));
        }
        let length = u32::try_from(length).ok().filter(|&length| length > 0).unwrap_or_else(|| {
            self.fail_at(end, "a vector has 1 to 2^32 - 1 lanes");
            1
        });
        Written { ty: self.context.types.intern(&Shape::Vector { length, element: ty, scalable }), pointee }
    }

    pub fn struct_type(&mut self, fields: &[Written], packed: bool, end: Gap) -> Type {
        let fields = fields.iter().map(|field| self.data_type(field.ty, end.previous_end)).collect();
        self.context.types.intern(&Shape::Struct { fields, packed })
    }

    pub fn function_type(&mut self, result: Type, (parameters, variadic): (Vec<Written>, bool), end: Gap) -> Type {
        let result = self.data_type(result, end.previous_end);
        let parameters = parameters.iter().map(|parameter| self.data_type(parameter.ty, end.previous_end)).collect();
        self.context.function_type(result, parameters, variadic)
    }

    pub fn target_type(&mut self, name: Span, parameters: &[RawValue]) -> Type {
        let (mut types, mut integers) = (Vec::new(), Vec::new());
        for &parameter in parameters {
            match parameter {
                RawValue::Type(ty) if integers.is_empty() => types.push(ty),
                RawValue::Int(number) => integers.push(number),
                _ => self.fail_at(name, "the types of a target type come before its integers"),
            }
        }
        self.context.types.intern(&Shape::Target { name: self.word_or_string(name), types, integers })
    }
}
