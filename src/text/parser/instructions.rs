//! Actions for instructions other than calls. Each leaves its instruction in [`Parser::operation`].
//!
//! They give a result type only where the text does; [`crate::text::verify::result_type`] finds the others.

use super::{Parser, Raw};
use crate::ir::{Atomic, Block, Details, Flags, Instruction, Opcode, Ordering, Predicate, Span, Type, Value};

/// The words between an opcode and its first type.
#[derive(Clone, Copy, Default)]
pub struct Modifiers {
    flags: Flags,
    /// The one word that is not a flag: a predicate, `atomic`, or the operation of an `atomicrmw`.
    other: Span,
}

#[derive(Clone, Copy, Default)]
pub struct Orderings {
    scope: Span,
    success: Option<Ordering>,
    failure: Option<Ordering>,
}

impl Orderings {
    pub fn scoped(scope: Span) -> Self {
        Self { scope, ..Self::default() }
    }
}

impl Parser<'_> {
    pub(super) fn opcode(&self, token: Span) -> Opcode {
        Opcode::from_keyword(&self.text(token)).unwrap_or(Opcode::None)
    }

    #[cold]
    fn unknown_flag(&mut self, word: Span) {
        self.unknown(word, format!("`{}` is not a type, nor a flag of this instruction", self.text(word)));
    }

    pub fn modifier(&mut self, mut modifiers: Modifiers, word: Span) -> Modifiers {
        match Flags::from_keyword(&self.text(word)) {
            Some(flag) => modifiers.flags |= flag,
            None if modifiers.other.is_empty() => modifiers.other = word,
            None => self.unknown_flag(word),
        }
        modifiers
    }

    pub(super) fn modified(&mut self, opcode: Opcode, modifiers: Modifiers, operands: &[Value]) -> Instruction {
        let mut instruction = Instruction { flags: modifiers.flags, ..Instruction::new(opcode, Type::VOID, operands) };
        if !modifiers.other.is_empty() {
            match Predicate::from_keyword(&self.text(modifiers.other)) {
                Some(predicate) if matches!(opcode, Opcode::ICmp | Opcode::FCmp) => {
                    instruction.details = Details::Predicate(predicate);
                }
                _ => self.unknown_flag(modifiers.other),
            }
        }
        instruction
    }

    pub fn simple(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) {
        self.operation = Instruction::new(opcode, ty, operands);
    }

    pub fn operator(&mut self, opcode: Span, modifiers: Modifiers, operands: &[Value]) {
        self.operation = self.modified(self.opcode(opcode), modifiers, operands);
    }

    pub fn cast(&mut self, opcode: Span, modifiers: Modifiers, value: Value, ty: Type) {
        self.operator(opcode, modifiers, &[value]);
        self.operation.ty = ty;
    }

    pub fn member(&mut self, opcode: Opcode, operands: &[Value], indices: &[u64]) {
        let indices = indices.iter().map(|&index| u32::try_from(index).unwrap_or(u32::MAX)).collect();
        self.simple(opcode, Type::VOID, operands);
        self.operation.details = Details::Indices(Box::new(indices));
    }

    pub fn phi(&mut self, modifiers: Modifiers, ty: Type, incoming: Vec<(Raw, Block)>) {
        let (operands, blocks) = incoming.into_iter().map(|(raw, block)| (self.value(ty, raw), block)).unzip();
        self.operation = Instruction { ty, operands, blocks, ..self.modified(Opcode::Phi, modifiers, &[]) };
    }

    pub fn terminator(&mut self, opcode: Opcode, operands: &[Value], blocks: &[Block]) {
        self.simple(opcode, Type::VOID, operands);
        self.operation.blocks.extend_from_slice(blocks);
    }

    pub fn switch(&mut self, value: Value, default: Block, cases: &[(Value, Block)]) {
        self.terminator(Opcode::Switch, &[value], &[default]);
        self.operation.operands.extend(cases.iter().map(|case| case.0));
        self.operation.blocks.extend(cases.iter().map(|case| case.1));
    }

    pub fn catch_switch(&mut self, parent: Value, handlers: Vec<Block>, unwind: Option<Block>) {
        self.terminator(Opcode::CatchSwitch, &[parent], unwind.as_slice());
        self.operation.blocks.extend(handlers);
        self.operation.flags.set(Flags::UNWIND_LABEL, unwind.is_some());
    }

    pub fn alloca(
        &mut self,
        modifiers: Modifiers,
        allocated: Type,
        count: Option<Value>,
        alignment: Option<u64>,
        space: Option<u32>,
    ) {
        let count = count.unwrap_or_else(|| self.function.const_int(Type::I32, 1));
        let (ty, alloca) = (Type::pointer(space.unwrap_or(0)), self.modified(Opcode::Alloca, modifiers, &[count]));
        self.operation = Instruction { ty, element_type: allocated, alignment, ..alloca };
    }

    pub fn ordering(&mut self, mut orderings: Orderings, word: Span) -> Orderings {
        match Ordering::from_keyword(&self.text(word)) {
            None if self.bytes(word) == b"singlethread" => {
                self.upgrade();
                orderings.scope = word;
            }
            Some(ordering) if orderings.success.is_none() => orderings.success = Some(ordering),
            Some(ordering) if orderings.failure.is_none() => orderings.failure = Some(ordering),
            _ => self.fail_at(word, format!("syntax error: unexpected `{}`", self.text(word))),
        }
        orderings
    }

    pub fn load(
        &mut self,
        modifiers: Modifiers,
        (address, ty): (Value, Type),
        orderings: Orderings,
        alignment: Option<u64>,
    ) {
        self.memory_operation(Opcode::Load, modifiers, &[address], orderings);
        (self.operation.ty, self.operation.alignment) = (ty, alignment);
    }

    pub fn access(
        &mut self,
        opcode: Span,
        modifiers: Modifiers,
        operands: &[Value],
        orderings: Orderings,
        alignment: Option<u64>,
    ) {
        self.memory_operation(self.opcode(opcode), modifiers, operands, orderings);
        self.operation.alignment = alignment;
    }

    fn memory_operation(&mut self, opcode: Opcode, modifiers: Modifiers, operands: &[Value], orderings: Orderings) {
        let Modifiers { flags, other } = modifiers;
        let ordering = orderings.success.unwrap_or(Ordering::NotAtomic);
        self.operation = Instruction { flags, ordering, ..Instruction::new(opcode, Type::VOID, operands) };
        if other.is_empty() && orderings.success.is_none() {
            return;
        }
        let word = (!other.is_empty()).then(|| self.text(other).into_owned());
        match (opcode, word.as_deref()) {
            (Opcode::Load | Opcode::Store, Some("atomic")) if orderings.success.is_none() => {
                self.fail_at(other, "an atomic access needs an ordering");
            }
            (Opcode::Load | Opcode::Store, Some("atomic")) | (Opcode::AtomicRmw, _) | (_, None) => {}
            _ => self.unknown_flag(other),
        }
        let scope = (!orderings.scope.is_empty())
            .then(|| format!("\"{}\"", self.word_or_string(orderings.scope).trim_matches('"')));
        let operation = word.filter(|_| opcode == Opcode::AtomicRmw);
        self.operation.details =
            Details::Atomic(Box::new(Atomic { scope, failure_ordering: orderings.failure, operation }));
    }

    pub(super) fn address_parts(
        &mut self,
        modifiers: Modifiers,
        (base, element_type): (Value, Type),
        indices: &[Value],
    ) -> Instruction {
        let mut instruction = Instruction { element_type, ..self.modified(Opcode::GetElementPtr, modifiers, &[base]) };
        instruction.operands.extend_from_slice(indices);
        instruction
    }

    pub fn address(&mut self, modifiers: Modifiers, base: (Value, Type), indices: &[Value]) {
        self.operation = self.address_parts(modifiers, base, indices);
    }
}
