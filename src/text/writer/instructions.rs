//! Prints instructions from the IR.

use super::printer::Printer;
use crate::ir::{
    Block, Call, DebugKind, DebugRecord, Flags, LocationForm, Metadata, Opcode, Ordering, Symbol, Type, TypeKind, Value,
};

impl Printer<'_> {
    pub fn block(&mut self, block: Block) -> &mut Self {
        self.text.push(b'%');
        self.function.into_iter().for_each(|function| self.names.put_block(&mut self.text, function, block));
        self
    }

    fn target(&mut self, block: Block) -> &mut Self {
        self.put("label ").block(block)
    }

    fn targets(&mut self, blocks: &[Block]) -> &mut Self {
        self.put("[").list(blocks.iter().copied(), Self::target).put("]")
    }

    fn unwind(&mut self, block: Option<&Block>) -> &mut Self {
        match block {
            Some(&block) => self.put(" unwind ").target(block),
            None => self.put(" unwind to caller"),
        }
    }

    pub fn instruction(&mut self, value: Value) {
        self.operation(value);
        if self.values.opcode(value) != Opcode::DebugRecord || self.context.dialect.debug_intrinsics {
            self.attachments(self.values.attachments(value), ", ");
        }
    }

    /// An instruction without its attachments.
    pub fn operation(&mut self, value: Value) {
        let values = self.values;
        let (opcode, ty, operands) = (values.opcode(value), values.ty(value), values.operands(value));
        if ty != Type::VOID {
            self.value(value).put(" = ");
        }
        if let Some(record) = values.debug_record(value) {
            return self.debug_record(record, operands, values.attachment(value, Symbol::DBG));
        } else if let Some(call) = values.call(value) {
            return self.call(value, call);
        }
        let is_atomic = values.ordering(value) != Ordering::NotAtomic;
        self.put(opcode.keyword()).put_if(is_atomic && matches!(opcode, Opcode::Load | Opcode::Store), " atomic");
        self.modifiers(value).put_if(!matches!(opcode, Opcode::Unreachable | Opcode::Fence), " ");
        match (opcode, operands) {
            _ if opcode.is_terminator() => self.terminator(value),
            (_, &[left, right]) if opcode.is_binary() || values.predicate(value).is_some() => {
                self.typed(left).put(", ").value(right)
            }
            _ if opcode.is_cast() => self.typed_list(operands).put(" to ").ty(ty),
            (Opcode::Alloca, &[count]) if values.ty(count) == Type::I32 && values.as_int(count) == Some(1) => {
                self.ty(values.element_type(value))
            }
            (Opcode::Alloca | Opcode::GetElementPtr, _) => {
                self.ty(values.element_type(value)).put(", ").typed_list(operands)
            }
            (Opcode::Load, _) => self.ty(ty).put(", ").typed_list(operands),
            (Opcode::AtomicRmw, _) => {
                let operation = values.atomic(value).and_then(|atomic| atomic.operation.as_deref());
                self.put(operation.unwrap_or_default()).put(" ").typed_list(operands)
            }
            (Opcode::Phi, _) => {
                self.ty(ty).put(" ").list(operands.iter().zip(values.blocks(value)), |printer, (&value, &from)| {
                    printer.put("[ ").value(value).put(", ").block(from).put(" ]")
                })
            }
            (Opcode::VaArg, _) => self.typed_list(operands).put(", ").ty(ty),
            (Opcode::LandingPad, _) => self.landing_pad(value),
            (Opcode::CatchPad | Opcode::CleanupPad, [arguments @ .., parent]) => {
                self.put("within ").value(*parent).put(" [").typed_list(arguments).put("]")
            }
            _ => self.typed_list(operands),
        };
        self.suffixes(value);
    }

    /// Indices, orderings, the alignment and an alloca's address space.
    fn suffixes(&mut self, value: Value) {
        let (values, atomic) = (self.values, self.values.atomic(value));
        for &index in values.indices(value) {
            self.put(", ").number(index);
        }
        if let Some(scope) = atomic.and_then(|atomic| atomic.scope.as_ref()) {
            self.put(" syncscope(").strings(scope).put(")");
        }
        let orderings = [Some(values.ordering(value)), atomic.and_then(|atomic| atomic.failure_ordering)];
        for ordering in orderings.into_iter().flatten().filter(|&ordering| ordering != Ordering::NotAtomic) {
            self.put(" ").put(ordering.keyword());
        }
        if let Some(bytes) = values.alignment(value) {
            self.put(", align ").number(bytes);
        }
        if let (Opcode::Alloca, Some(space @ 1..)) = (values.opcode(value), values.ty(value).address_space()) {
            self.put(", addrspace(").number(space).put(")");
        }
    }

    fn terminator(&mut self, value: Value) -> &mut Self {
        let (operands, blocks) = (self.values.operands(value), self.values.blocks(value));
        match (self.values.opcode(value), operands) {
            (Opcode::Ret, []) => self.put("void"),
            (Opcode::Br, _) => {
                self.typed_list(operands).put_if(!operands.is_empty(), ", ").list(blocks.iter().copied(), Self::target)
            }
            (Opcode::Switch, [tested, cases @ ..]) => {
                self.typed(*tested).put(", ").target(blocks[0]).put(" [");
                for (&case, &target) in cases.iter().zip(&blocks[1..]) {
                    self.put("\n    ").typed(case).put(", ").target(target);
                }
                self.put("\n  ]")
            }
            (Opcode::IndirectBr, _) => self.typed_list(operands).put(", ").targets(blocks),
            (Opcode::CatchSwitch, &[parent]) => {
                let (unwind, handlers) = blocks.split_at(self.values.flags(value).contains(Flags::UNWIND_LABEL).into());
                self.put("within ").value(parent).put(" ").targets(handlers).unwind(unwind.first())
            }
            (Opcode::CatchRet, &[pad]) => self.put("from ").value(pad).put(" to ").target(blocks[0]),
            (Opcode::CleanupRet, &[pad]) => self.put("from ").value(pad).unwind(blocks.first()),
            _ => self.typed_list(operands),
        }
    }

    fn landing_pad(&mut self, value: Value) -> &mut Self {
        let values = self.values;
        self.ty(values.ty(value)).put_if(values.flags(value).contains(Flags::CLEANUP), "\n          cleanup");
        for &clause in values.operands(value) {
            let is_filter = matches!(self.context.type_kind(values.ty(clause)), TypeKind::Array { .. });
            self.put("\n          ").put(if is_filter { "filter " } else { "catch " }).typed(clause);
        }
        self
    }

    fn call(&mut self, value: Value, call: &Call) {
        let (values, flags) = (self.values, self.values.flags(value));
        for (flag, keyword) in [(Flags::TAIL, "tail "), (Flags::MUSTTAIL, "musttail "), (Flags::NOTAIL, "notail ")] {
            self.put_if(flags.contains(flag), keyword);
        }
        let is_variadic =
            matches!(self.context.type_kind(call.function_type), TypeKind::Function { variadic: true, .. });
        self.put(values.opcode(value).keyword()).modifiers(value).attributes(call.signature.result).put(" ");
        self.ty(if is_variadic { call.function_type } else { values.ty(value) }).put(" ");
        let arguments = values.call_arguments(value);
        self.list(values.callee(value), Self::value).put("(").list(
            arguments.iter().enumerate(),
            |printer, (index, &argument)| {
                printer.ty(values.ty(argument)).attributes(call.signature.parameter(index)).put(" ").value(argument)
            },
        );
        self.close_list(arguments.len(), flags.contains(Flags::FORWARDS_VARARGS)).attributes(call.signature.function);
        if !call.bundles.is_empty() {
            self.put(" [ ").list(values.bundles(value), |printer, (tag, operands)| {
                printer.put("\"").symbol(tag).put("\"(").typed_list(operands).put(")")
            });
            self.put(" ]");
        }
        if let [normal, others @ ..] = values.blocks(value) {
            self.put("\n          to ").target(*normal);
            match values.opcode(value) {
                Opcode::Invoke => self.unwind(others.first()),
                _ => self.put(" ").targets(others),
            };
        }
    }

    fn debug_record(&mut self, record: &DebugRecord, operands: &[Value], place: Option<Metadata>) {
        let as_call = self.context.dialect.debug_intrinsics;
        let (located, address) =
            operands.split_at(operands.len() - usize::from(record.address == Some(LocationForm::Single)));
        let node = |node: Option<Metadata>| node.map(|node| (LocationForm::Node(node), &[][..]));
        let parts = [
            Some((record.location, located)),
            node(Some(record.variable).filter(|_| record.kind != DebugKind::Label)),
            node(record.expression),
            node(record.assign_id),
            record.address.map(|form| (form, address)),
            node(record.address_expression),
            node(place.filter(|_| !as_call)),
        ];
        if as_call {
            let ty =
                self.context.function_type(Type::VOID, parts.iter().flatten().map(|_| Type::METADATA).collect(), false);
            let callee = self.context.intrinsic(&format!("llvm.dbg.{}", record.kind.keyword()), ty);
            self.put("call void ").global(callee);
        } else {
            self.put("#dbg_").put(record.kind.keyword());
        }
        self.put("(").list(parts.into_iter().flatten(), |printer, (form, operands)| match form {
            LocationForm::Node(node) => printer.put_if(as_call, "metadata ").metadata(node),
            _ => printer.put_if(as_call, "metadata ").wrapped(operands, form == LocationForm::List),
        });
        self.put(")");
    }
}
