//! Actions for calls and debug records.

use super::{Form, Operand, Parser, Raw, Written};
use crate::ir::{Attachment, AttributeSet, Block, Bundle, Call, DebugKind, DebugRecord, Details, Flags, Instruction};
use crate::ir::{LocationForm, Opcode, Signature, Span, Symbol, Type, TypeKind, Value, ValueKind};
use crate::text::lexer::Token;
use crate::text::spelling::text;

#[derive(Clone, Copy)]
pub enum Argument {
    /// The type is what the value pointed to in old syntax.
    Value(Value, AttributeSet, Type),
    Metadata(Operand),
}

/// What a call's operation lacks until its bundles have been parsed.
#[derive(Default)]
pub struct PendingCall {
    details: Call,
    callee: Option<Value>,
}

/// `name` is a canonical spelling.
pub(super) fn is_intrinsic(name: &[u8]) -> bool {
    name.starts_with(b"llvm.") || name.starts_with(b"\"llvm.")
}

impl Parser<'_> {
    pub fn argument(&mut self, ty: Written, attributes: AttributeSet, value: Raw) -> Argument {
        Argument::Value(self.value(ty.ty, value), self.type_attributes(attributes, ty.pointee), ty.pointee)
    }

    fn argument_value(&mut self, argument: Argument) -> Value {
        match argument {
            Argument::Value(value, ..) => value,
            Argument::Metadata(operand) => self.metadata_value(operand),
        }
    }

    pub fn start_call(
        &mut self,
        head: AttributeSet,
        written: Written,
        callee: Raw,
        arguments: (Vec<Argument>, bool),
        tail: AttributeSet,
    ) {
        let (mut arguments, forwards) = arguments;
        self.call.callee = None;
        if self.debug_call(&callee, &arguments) {
            return;
        }
        let written = self.upgrade_call(written, &callee, &mut arguments);
        let (mut flags, result) = self.split_flags(head);
        flags.set(Flags::FORWARDS_VARARGS, forwards);
        let operands = arguments.iter().map(|&argument| self.argument_value(argument)).collect();
        self.operation = Instruction { operands, flags, ..Instruction::new(Opcode::Call, Type::VOID, &[]) };
        let function_type = match self.context.type_kind(written) {
            TypeKind::Function { .. } => written,
            _ => {
                let parameters = self.operation.operands.iter().map(|&argument| self.function.ty(argument));
                self.context.function_type(written, parameters.collect(), false)
            }
        };
        let parameters = arguments.iter().map(|argument| match argument {
            Argument::Value(_, attributes, _) => *attributes,
            Argument::Metadata(_) => AttributeSet::EMPTY,
        });
        let signature = Signature { function: tail, result, parameters: parameters.collect() };
        let callee = Some(self.callee(callee, result, function_type));
        self.call = PendingCall { details: Call { function_type, signature, bundles: Vec::new() }, callee };
    }

    /// Takes the fast-math flags from the front of the words before a call's type.
    fn split_flags(&self, head: AttributeSet) -> (Flags, AttributeSet) {
        let words = self.context.attributes(head).written();
        let flags = || {
            words.iter().map_while(|word| Flags::from_keyword(&word.name).filter(|&flag| Flags::FAST.contains(flag)))
        };
        match flags().count() {
            0 => (Flags::empty(), head),
            count => (flags().collect(), self.context.attribute_set(&words[count..])),
        }
    }

    /// The address space of functions whose attributes are `set`.
    pub(super) fn code_address_space(&self, set: AttributeSet) -> u32 {
        let program = self.context.data_layout.as_ref().map_or(0, |layout| layout.program_address_space);
        let written = self.context.attributes(set).int("addrspace");
        written.map_or(program, |space| space as u32)
    }

    fn callee(&mut self, callee: Raw, head: AttributeSet, function_type: Type) -> Value {
        if let Form::Global = callee.form {
            let name = self.name(callee.span);
            if is_intrinsic(&name) {
                // From 19 on, an intrinsic needs no declaration.
                let declared = self.context.globals.names.get(&*name).copied();
                let global = declared.unwrap_or_else(|| self.context.add_intrinsic(&text(&name), function_type, false));
                self.upgraded |= self.context.global(global).name.as_bytes() != &*name;
                return self.function.const_global(self.context, global);
            }
        }
        let space = if let Form::Asm = callee.form { 0 } else { self.code_address_space(head) };
        self.value(Type::pointer(space), callee)
    }

    pub fn add_bundle(&mut self, tag: Span, operands: Vec<Argument>) {
        let tag = self.context.symbol(&self.string(tag));
        self.call.details.bundles.push(Bundle { tag, length: operands.len() as u32 });
        for operand in operands {
            let operand = self.argument_value(operand);
            self.operation.operands.push(operand);
        }
    }

    pub fn end_call(&mut self, opcode: Opcode, tail: Option<Token>, blocks: &[Block]) {
        let PendingCall { details, callee: Some(callee) } = std::mem::take(&mut self.call) else { return };
        self.operation.flags |= match tail.map(|tail| self.bytes(tail.span)) {
            None => Flags::empty(),
            Some(b"musttail") => Flags::MUSTTAIL,
            Some(b"notail") => Flags::NOTAIL,
            Some(_) => Flags::TAIL,
        };
        self.operation.opcode = opcode;
        self.operation.operands.push(callee);
        self.operation.blocks.extend_from_slice(blocks);
        self.operation.details = Details::Call(details.into());
    }

    pub fn pad(&mut self, opcode: Span, parent: Value, arguments: Vec<Argument>) {
        let mut operands: Vec<_> = arguments.into_iter().map(|argument| self.argument_value(argument)).collect();
        operands.push(parent);
        self.simple(self.opcode(opcode), Type::TOKEN, &operands);
    }

    /// Makes a debug record of a call of `llvm.dbg.*`, if that is what it is.
    fn debug_call(&mut self, callee: &Raw, arguments: &[Argument]) -> bool {
        let Form::Global = callee.form else { return false };
        let name = self.name(callee.span);
        let Some(name) = name.strip_prefix(b"llvm.dbg.") else { return false };
        let mut operands = Vec::with_capacity(arguments.len());
        // Until 6, `llvm.dbg.value` had an offset, of which only zero has a meaning today.
        let mut is_dropped = self.drops_debug_info;
        for &argument in arguments {
            match argument {
                Argument::Metadata(operand) => operands.push(operand),
                Argument::Value(offset, ..) => {
                    self.upgrade();
                    is_dropped |= self.function.as_int(offset) != Some(0);
                }
            }
        }
        if is_dropped {
            self.upgrade();
            self.simple(Opcode::None, Type::VOID, &[]);
            return true;
        }
        self.findings.calls_debug_intrinsics = true;
        DebugKind::from_keyword(name).and_then(|kind| self.record(kind, &operands)).is_some()
    }

    pub fn debug_record(&mut self, keyword: Span, operands: &[Operand], end: Span) {
        let span = Span::new(keyword.start, end.end);
        match (DebugKind::from_keyword(&self.bytes(keyword)["#dbg_".len()..]), operands) {
            (Some(kind), [operands @ .., Operand::Node(node)]) if self.record(kind, operands).is_some() => {
                self.function.attachments.push(Attachment { kind: Symbol::DBG, node: *node });
                self.end_instruction(None, span);
            }
            (Some(_), _) => self.fail_at(span, "this debug record has the wrong operands"),
            (None, _) => self.unknown(keyword, format!("unknown debug record `{}`", self.text(keyword))),
        }
    }

    fn record(&mut self, kind: DebugKind, operands: &[Operand]) -> Option<()> {
        use Operand::Node;
        let mut instruction = Instruction::new(Opcode::DebugRecord, Type::VOID, &[]);
        let mut place = |operand: Operand| match operand {
            Node(node) => Some(LocationForm::Node(node)),
            Operand::Value(list) if self.function.kind(list) == ValueKind::Metadata => {
                instruction.operands.extend_from_slice(self.function.operands(list));
                Some(LocationForm::List)
            }
            Operand::Value(value) => {
                instruction.operands.push(value);
                Some(LocationForm::Single)
            }
            _ => None,
        };
        let record = match (kind, operands) {
            (DebugKind::Label, &[Node(label)]) => DebugRecord {
                location: LocationForm::Node(label),
                expression: None,
                ..DebugRecord::new(kind, label, label)
            },
            (DebugKind::Assign, &[value, Node(variable), Node(expression), Node(id), address, Node(offset)]) => {
                DebugRecord {
                    location: place(value)?,
                    assign_id: Some(id),
                    address: Some(place(address).filter(|&form| form != LocationForm::List)?),
                    address_expression: Some(offset),
                    ..DebugRecord::new(kind, variable, expression)
                }
            }
            (DebugKind::Label | DebugKind::Assign, _) => return None,
            (_, &[value, Node(variable), Node(expression)]) => {
                DebugRecord { location: place(value)?, ..DebugRecord::new(kind, variable, expression) }
            }
            _ => return None,
        };
        self.operation = Instruction { details: Details::Debug(Box::new(record)), ..instruction };
        Some(())
    }
}
