//! Actions for values. A value is parsed before its type is at hand, so it is built in two steps.

use num_bigint::BigInt;

use super::{Modifiers, Parser};
use crate::ir::{Details, Global, Instruction, Opcode, Span, Type, TypeKind, Value, ValueKind};
use crate::text::floats;
use crate::text::spelling::{decimal, text, unescape, unquoted};
use crate::text::verify::result_type;

/// A value without its type.
pub struct Raw {
    pub form: Form,
    pub span: Span,
}

pub enum Form {
    Local,
    Global,
    Int,
    Float,
    Literal,
    Bytes,
    Asm,
    Compound(ValueKind, Box<Instruction>),
}

impl Form {
    pub fn list(kind: ValueKind, members: &[Value]) -> Self {
        Self::Compound(kind, Box::new(Instruction::new(Opcode::None, Type::VOID, members)))
    }

    fn detailed(kind: ValueKind, members: &[Value], details: Details) -> Self {
        Self::Compound(kind, Box::new(Instruction { details, ..Instruction::new(Opcode::None, Type::VOID, members) }))
    }
}

/// Longer integer literals are refused, since converting one takes quadratic time.
const MAX_DIGITS: usize = 100_000;

impl Parser<'_> {
    pub fn value(&mut self, ty: Type, Raw { form, span }: Raw) -> Value {
        let value = match form {
            Form::Local => return self.local(ty, span),
            Form::Global => self.global_address(ty, span),
            Form::Int => self.integer(ty, span),
            Form::Float => {
                let bits = ty.float_kind().and_then(|kind| floats::parse(kind, &self.text(span)));
                bits.map(|bits| self.function.const_float(ty, bits))
            }
            Form::Literal => self.literal(ty, span),
            Form::Bytes => {
                let bytes = unescape(unquoted(&self.bytes(span)[1..]));
                let fits =
                    self.context.type_kind(ty) == TypeKind::Array { length: bytes.len() as u64, element: Type::I8 };
                fits.then(|| self.function.leaf_constant(ValueKind::Bytes, ty, Details::Bytes(Box::new(bytes.into()))))
            }
            Form::Asm => {
                let details = Details::Text(self.context.symbol(&self.text(span)));
                ty.is_pointer().then(|| self.function.leaf_constant(ValueKind::InlineAsm, ty, details))
            }
            Form::Compound(kind, parts) => self.compound(ty, kind, *parts, span),
        };
        value.unwrap_or_else(|| {
            let message = format!("type mismatch: this is not a constant of type `{}`", self.type_text(ty));
            // LLVM 22 takes only those decimals that are exact.
            if self.context.scalar_type(ty).is_float() {
                self.unknown(span, message)
            } else {
                self.fail_at(span, message)
            }
            self.function.const_poison(ty)
        })
    }

    pub(super) fn find_global(&mut self, token: Span) -> Option<Global> {
        let global = self.context.globals.names.get(&*self.name(token)).copied();
        if global.is_none() {
            self.undefined(token);
        }
        global
    }

    pub(super) fn global_value(&mut self, ty: Type, token: Span) -> Value {
        self.global_address(ty, token).unwrap_or_else(|| self.value(ty, Raw { form: Form::Global, span: token }))
    }

    fn global_address(&mut self, ty: Type, token: Span) -> Option<Value> {
        let (global, space) = (self.find_global(token)?, ty.address_space()?);
        // Outside bodies the global may not have been parsed yet.
        let fits = !self.is_in_body || self.context.global(global).address_space == space;
        fits.then(|| self.function.leaf_constant(ValueKind::Global, ty, Details::Global(global)))
    }

    fn integer(&mut self, ty: Type, token: Span) -> Option<Value> {
        ty.int_bits()?;
        let literal = self.bytes(token);
        if let Some(number) = decimal(literal).and_then(|number| i64::try_from(number).ok()) {
            return Some(self.function.const_int(ty, number));
        }
        let number = match literal {
            _ if literal.len() > MAX_DIGITS => {
                self.fail_at(token, format!("this number has more than {MAX_DIGITS} digits"));
                return None;
            }
            [b'u', _, _, digits @ ..] => BigInt::parse_bytes(digits, 16)?,
            // LLVM takes the highest bit that is set for the sign.
            [b's', _, _, digits @ ..] => BigInt::parse_bytes(digits, 16)
                .map(|n| if n.bits() == 0 { n } else { &n - (BigInt::from(1) << n.bits()) })?,
            _ => BigInt::parse_bytes(literal, 10)?,
        };
        Some(self.function.const_big_int(ty, &number))
    }

    fn literal(&mut self, ty: Type, token: Span) -> Option<Value> {
        match self.bytes(token) {
            _ if matches!(self.context.type_kind(ty), TypeKind::Function { .. }) => None,
            b"undef" => Some(self.function.const_undef(ty)),
            b"poison" => Some(self.function.const_poison(ty)),
            word @ (b"true" | b"false") => {
                (ty == Type::I1).then(|| self.function.const_int(ty, (word == b"true").into()))
            }
            b"null" if !ty.is_pointer() => None,
            b"none" if ty != Type::TOKEN => None,
            _ => Some(self.function.const_zero(ty)),
        }
    }

    fn compound(&mut self, ty: Type, kind: ValueKind, mut parts: Instruction, span: Span) -> Option<Value> {
        let values = &self.function.values;
        if !parts.operands.iter().all(|&operand| values.is_constant(operand)) {
            self.fail_at(span, "a constant cannot contain a local value");
            return None;
        }
        let types = || parts.operands.iter().map(|&operand| values.ty(operand));
        let all = |length: u64, element| types().len() as u64 == length && types().all(|ty| ty == element);
        let fits = match (kind, self.context.type_kind(ty), self.bytes(span)[0]) {
            (ValueKind::Aggregate, TypeKind::Struct { fields, packed }, bracket) => {
                bracket == if packed { b'<' } else { b'{' } && types().eq(fields.iter().copied())
            }
            (ValueKind::Aggregate, TypeKind::Array { length, element }, b'[') => all(length, element),
            (ValueKind::Aggregate, TypeKind::Vector { length, element, scalable: false }, b'<') => {
                all(length.into(), element)
            }
            (ValueKind::Splat, TypeKind::Vector { element, .. }, _) => all(1, element),
            (ValueKind::BlockAddress | ValueKind::Wrapper, ..) => ty.is_pointer(),
            (ValueKind::Expression, ..) => match result_type(self.context, values, (&parts).into()) {
                Ok(result) => result == ty,
                Err(problem) => {
                    self.fail_at(span, format!("type mismatch: {problem}"));
                    false
                }
            },
            _ => false,
        };
        parts.ty = ty;
        // With typed pointers gone, most constant casts are.
        if parts.opcode == Opcode::BitCast && self.function.ty(parts.operands[0]) == ty {
            return fits.then_some(parts.operands[0]);
        }
        fits.then(|| self.function.compound_constant(kind, parts))
    }

    /// An alias's target may go without its type.
    pub fn untyped_expression(&mut self, raw: Raw) -> Value {
        let Form::Compound(_, parts) = &raw.form else { return self.value(Type::PTR, raw) };
        let ty = result_type(self.context, &self.function, (&**parts).into());
        self.value(ty.unwrap_or(Type::PTR), raw)
    }

    pub fn block_address(&mut self, function: Span, block: Span) -> Form {
        let Some(function) = self.find_global(function) else { return Form::list(ValueKind::BlockAddress, &[]) };
        (self.fragile, self.function.refers_to_others) = (true, true);
        self.findings.block_addresses.push((function, block));
        let details = Details::BlockAddress(function, self.context.symbol(&text(&self.name(block))));
        Form::detailed(ValueKind::BlockAddress, &[], details)
    }

    pub fn wrapper(&mut self, keyword: Span, operands: &[Value]) -> Form {
        Form::detailed(ValueKind::Wrapper, operands, Details::Text(self.context.symbol(&self.text(keyword))))
    }

    pub fn global_wrapper(&mut self, keyword: Span, global: Span) -> Form {
        let global = self.find_global(global).map(|global| self.function.const_global(self.context, global));
        self.wrapper(keyword, global.as_slice())
    }

    fn finish_expression(&mut self, opcode: Span, parts: Instruction) -> Form {
        use Opcode::*;
        let is_current =
            matches!(parts.opcode, Add | Sub | Xor | Trunc) || (PtrToInt..=ShuffleVector).contains(&parts.opcode);
        if !is_current {
            self.findings.removed_expression.get_or_insert(opcode);
        }
        Form::Compound(ValueKind::Expression, Box::new(parts))
    }

    pub fn cast_expression(&mut self, opcode: Span, value: Value, ty: Type) -> Form {
        self.finish_expression(opcode, Instruction::new(self.opcode(opcode), ty, &[value]))
    }

    pub fn expression(&mut self, opcode: Span, modifiers: Modifiers, operands: &[Value]) -> Form {
        let parts = self.modified(self.opcode(opcode), modifiers, operands);
        self.finish_expression(opcode, parts)
    }

    pub fn address_expression(
        &mut self,
        modifiers: Modifiers,
        range: Option<Span>,
        base: (Value, Type),
        indices: &[Value],
    ) -> Form {
        let mut parts = self.address_parts(modifiers, base, indices);
        parts.details = range.map_or(Details::None, |range| Details::Text(self.context.symbol(&self.text(range))));
        Form::Compound(ValueKind::Expression, Box::new(parts))
    }
}
