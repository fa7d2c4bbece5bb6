//! Turns old syntax into what LLVM 22 reads. What it upgrades by itself, such as `nocapture`, is left to it.

use super::{Argument, Form, Operand, Parameter, Parser, Raw, Written};
use crate::ir::{Attribute, AttributeSet, AttributeValue, Span, Type, TypeKind, Value};
use crate::text::lexer::{Kind, Scanner, Token};
use crate::text::spelling::text;

/// The intrinsics that rewrites know and make, with the parameters whose types complete their names.
const OVERLOADED: [(&str, &[usize]); 5] = [
    ("llvm.memcpy", &[0, 1, 2]),
    ("llvm.memmove", &[0, 1, 2]),
    ("llvm.memset", &[0, 2]),
    ("llvm.lifetime.start", &[1]),
    ("llvm.lifetime.end", &[1]),
];

/// Until 7, memory intrinsics took their alignment as this argument of five.
const ALIGNMENT_ARGUMENT: usize = 3;

/// The entry of [`OVERLOADED`] for a name such as `llvm.memcpy.p0i8.p0i8.i64`, but not `llvm.memcpy.inline.*`.
fn overloaded(name: &str) -> Option<(&'static str, &'static [usize])> {
    OVERLOADED
        .into_iter()
        .find(|(base, _)| name.strip_prefix(base).is_some_and(|rest| rest.is_empty() || rest.starts_with(".p")))
}

impl Parser<'_> {
    /// The operand of a `load` or `getelementptr` from before 3.7.
    pub fn old_base(&mut self, (address, pointee): (Value, Type), span: Span) -> (Value, Type) {
        if pointee == Type::VOID {
            self.fail_at(span, "syntax error: expected a type and a comma before this address");
        }
        (address, pointee)
    }

    pub fn define_old_alias(
        &mut self,
        head: AttributeSet,
        keyword: Token,
        linkage: Option<Token>,
        target: (Value, Type),
    ) {
        let mut words = self.context.attributes(head).written().to_vec();
        let linkage =
            linkage.map(|word| Attribute { name: self.text(word.span).into_owned(), value: AttributeValue::None });
        words.splice(..0, linkage);
        let (target, ty) = self.old_base(target, self.global.origin);
        self.define_alias(self.context.attribute_set(&words), keyword, ty, target);
    }

    pub fn old_personality(&mut self, keyword: Span, value: Value) {
        self.upgrade();
        match self.function.as_global(value).map(|personality| (self.function.global, personality)) {
            Some(entry) if self.findings.personalities.last() == Some(&entry) => {}
            Some(entry) => self.findings.personalities.push(entry),
            None => self.fail_at(keyword, "the personality of a landing pad must be a function"),
        }
    }

    /// Gives `byval`, `sret` and `inalloca` the type that a typed pointer implied.
    pub(super) fn type_attributes(&self, set: AttributeSet, pointee: Type) -> AttributeSet {
        if pointee == Type::VOID || set == AttributeSet::EMPTY {
            return set;
        }
        let mut list = self.context.attributes(set).written().to_vec();
        for attribute in &mut list {
            if matches!(attribute.name.as_str(), "byval" | "sret" | "inalloca")
                && attribute.value == AttributeValue::None
            {
                attribute.value = AttributeValue::Type(pointee);
            }
        }
        self.context.attribute_set(&list)
    }

    /// Renames the declaration at hand, and drops the parameter that its intrinsic has lost.
    pub(super) fn upgrade_intrinsic(&mut self, parameters: &mut Vec<Parameter>) {
        if self.global.body.is_some() {
            return;
        }
        if self.global.name == "llvm.dbg.value" && parameters.len() == 4 {
            self.upgrade();
            parameters.remove(1);
        }
        if self.drops_debug_info && self.global.name.starts_with("llvm.dbg.") {
            self.remove_item();
        }
        let Some((base, indices)) = overloaded(&self.global.name) else { return };
        if parameters.len() == 5 {
            self.upgrade();
            parameters.remove(ALIGNMENT_ARGUMENT);
        }
        if self.upgraded && indices.iter().all(|&index| index < parameters.len()) {
            self.global.name = Type::mangle(base, indices.iter().map(|&index| parameters[index].ty));
        }
    }

    /// Upgrades the arguments of a call, and returns its result or function type.
    pub(super) fn upgrade_call(&mut self, written: Written, callee: &Raw, arguments: &mut Vec<Argument>) -> Type {
        match callee.form {
            Form::Global if arguments.len() == 5 => self.move_alignment(callee.span, arguments),
            Form::Asm if self.upgraded => self.type_indirect_operands(callee.span, arguments),
            _ => {}
        }
        let points_to_function = matches!(self.context.type_kind(written.pointee), TypeKind::Function { .. });
        if points_to_function && self.is_callee_type(written.pointee, callee, arguments) {
            written.pointee
        } else {
            written.ty
        }
    }

    fn move_alignment(&mut self, callee: Span, arguments: &mut Vec<Argument>) {
        let Some((base, _)) = overloaded(&text(&self.name(callee))) else { return };
        let Argument::Value(alignment, ..) = arguments.remove(ALIGNMENT_ARGUMENT) else { return };
        self.upgrade();
        let Some(bytes) = self.function.as_unsigned(alignment).filter(|bytes| bytes.is_power_of_two()) else { return };
        for argument in &mut arguments[..if base == "llvm.memset" { 1 } else { 2 }] {
            if let Argument::Value(_, attributes, _) = argument {
                *attributes = self.context.with_alignment(*attributes, bytes);
            }
        }
    }

    /// Gives `elementtype` to the operands of inline assembly whose constraints have a `*`.
    fn type_indirect_operands(&mut self, assembly: Span, arguments: &mut [Argument]) {
        let assembly = self.text(assembly);
        let constraints = assembly.rsplit('"').nth(1).unwrap_or_default().split(',');
        let passed = constraints.filter(|text| text.contains('*') || !text.starts_with(['=', '~', '!']));
        for (constraint, argument) in passed.zip(arguments) {
            if let Argument::Value(_, set, pointee) = argument
                && constraint.trim_start_matches('=').starts_with('*')
                && !self.context.attributes(*set).has("elementtype")
                && *pointee != Type::VOID
            {
                let typed = Attribute { name: "elementtype".to_owned(), value: AttributeValue::Type(*pointee) };
                *set = self.context.attribute_set(&[self.context.attributes(*set).written(), &[typed]].concat());
            }
        }
    }

    /// Before 3.7, `call T (..)* @f()` gave the callee's type. Since then it says that the result is such a pointer.
    fn is_callee_type(&mut self, function_type: Type, callee: &Raw, arguments: &[Argument]) -> bool {
        let TypeKind::Function { parameters, variadic, .. } = self.context.type_kind(function_type) else {
            return false;
        };
        let given = arguments.iter().map(|argument| match argument {
            Argument::Value(value, ..) => self.function.ty(*value),
            Argument::Metadata(_) => Type::METADATA,
        });
        if !given.take(if variadic { parameters.len() } else { usize::MAX }).eq(parameters.iter().copied()) {
            return false;
        }
        if let Form::Global = callee.form {
            let declared = self.context.globals.names.get(&*self.name(callee.span));
            return declared.is_some_and(|&global| self.context.global(global).value_type == function_type);
        }
        *self
            .context
            .has_untyped_loads
            .get_or_init(|| has_untyped_loads(&self.context.source.text))
            .as_ref()
            .unwrap_or(&variadic)
    }

    /// Versions 1 and 2 of debug information were made of plain tuples.
    pub(super) fn notice_debug_version(&mut self, operands: &[(Span, Operand)]) {
        if let &[_, (_, Operand::String(key)), (_, Operand::Value(version))] = operands
            && self.string(key) == "Debug Info Version"
        {
            self.findings.has_old_debug_info |= matches!(self.function.as_int(version), Some(1 | 2));
        }
    }

    /// These fields were in use at various times from 3.7 to 6.
    pub(super) fn notice_debug_fields(&mut self, kind: Span, fields: &[(Span, Operand)]) {
        let removed: &[&[u8]] = match self.bytes(kind) {
            b"DICompileUnit" => &[b"subprograms:"],
            b"DISubprogram" => &[b"variables:", b"function:"],
            b"DILocalVariable" => &[b"tag:"],
            b"DIGlobalVariable" => &[b"variable:", b"expr:"],
            b"DINamespace" => &[b"file:", b"line:"],
            b"DIModule" => &[b"isysroot:"],
            _ => return,
        };
        self.findings.has_old_debug_info |= fields.iter().any(|field| removed.contains(&self.bytes(field.0)));
    }
}

/// Whether the first `load` or `getelementptr` of a file lacks its leading type, if the file has one.
fn has_untyped_loads(text: &[u8]) -> Option<bool> {
    let tokens = Scanner::new(text, Span::new(0, text.len() as u32)).map(|token| token.kind);
    let mut tokens = tokens.skip_while(|kind| !matches!(kind, Kind::Load | Kind::Getelementptr)).skip(1);
    // A name straight after a star is an operand, and it comes before any comma only in the old form.
    let (mut depth, mut previous) = (0, tokens.find(|kind| !matches!(kind, Kind::Word | Kind::OpenParen))?);
    for kind in tokens {
        match previous {
            Kind::OpenParen | Kind::OpenBrace | Kind::OpenBracket | Kind::OpenAngle => depth += 1,
            Kind::CloseParen | Kind::CloseBrace | Kind::CloseBracket | Kind::CloseAngle => depth -= 1,
            Kind::Comma if depth == 0 => return Some(false),
            Kind::Star
                if depth == 0 && !matches!(kind, Kind::Star | Kind::Comma | Kind::OpenParen | Kind::Addrspace) =>
            {
                return Some(true);
            }
            _ => {}
        }
        previous = kind;
    }
    None
}
