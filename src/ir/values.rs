//! The table of values: arguments, instructions and constants under one dense id, and how to read them.

use std::num::NonZeroU8;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, entity_impl};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::constants::ConstantKey;
use super::names::PackedName;
use super::{Atomic, Attachment, Block, Call, Context, DebugRecord, Details, Flags, Global, Instruction, Metadata};
use super::{Name, Opcode, Ordering, Predicate, Span, Symbol, Type};

/// An argument, instruction or constant of one function. Ids do not follow the order of the instructions.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);
entity_impl!(Value, "value");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Argument,
    Instruction,
    Int,
    Float,
    /// `null`, `none`, or `zeroinitializer` of a type that is neither an integer nor a float.
    Zero,
    Undef,
    Poison,
    /// The address of a global.
    Global,
    /// A struct, array or vector, whose members are the operands.
    Aggregate,
    /// An array written as `c"..."`.
    Bytes,
    /// A vector with its one operand in every lane.
    Splat,
    /// A constant expression, which has an opcode and operands like an instruction.
    Expression,
    BlockAddress,
    /// `dso_local_equivalent`, `no_cfi` or `ptrauth`, applied to the operands.
    Wrapper,
    InlineAsm,
    /// A `metadata` argument of a call. If it wraps a value, that is its operand.
    Metadata,
}

/// How an instruction or a label relates to the text at its origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct History {
    /// It was read from there, rather than made by a rewrite.
    pub read: bool,
    /// The text no longer says what it is.
    pub edited: bool,
    /// It has left its place among its neighbours.
    pub moved: bool,
    /// It is an alloca that a rewrite made only to pass values through.
    pub scratch: bool,
}

/// A power of two, as one more than its logarithm.
#[derive(Clone, Copy)]
pub(crate) struct Alignment(NonZeroU8);

impl Alignment {
    pub fn new(bytes: u64) -> Self {
        Self(NonZeroU8::MIN.saturating_add(bytes.trailing_zeros() as u8))
    }

    fn bytes(self) -> u64 {
        1 << (self.0.get() - 1)
    }
}

/// Adds a list to the end of `pool`, and returns its range.
#[inline(always)]
pub(super) fn pooled<T>(pool: &mut Vec<T>, list: impl Iterator<Item = T>) -> Span {
    let start = pool.len() as u32;
    list.for_each(|item| pool.push(item));
    Span::new(start, pool.len() as u32)
}

/// The fields that the rules read most come first, so that they share a line of the cache.
#[derive(Clone)]
#[repr(C)]
pub(crate) struct Entry {
    pub details: Details,
    pub kind: ValueKind,
    pub opcode: Opcode,
    pub ordering: Ordering,
    pub alignment: Option<Alignment>,
    pub ty: Type,
    /// This, `blocks` and `attachments` are ranges of the lists that [`Values`] keeps.
    pub operands: Span,
    pub block: PackedOption<Block>,
    pub next: PackedOption<Value>,
    pub flags: Flags,
    pub element_type: Type,
    pub blocks: Span,
    pub previous: PackedOption<Value>,
    pub history: History,
    pub attachments: Span,
    pub name: PackedName,
    pub origin: Span,
}

impl Entry {
    #[inline(always)]
    fn leaf(kind: ValueKind, ty: Type, details: Details) -> Entry {
        Entry {
            kind,
            opcode: Opcode::None,
            ordering: Ordering::NotAtomic,
            alignment: None,
            history: History::default(),
            flags: Flags::empty(),
            ty,
            element_type: Type::VOID,
            operands: Span::default(),
            blocks: Span::default(),
            attachments: Span::default(),
            details,
            name: PackedName::default(),
            origin: Span::default(),
            block: None.into(),
            previous: None.into(),
            next: None.into(),
        }
    }
}

/// The values of a function, or the initializers of a module.
#[derive(Clone, Default)]
pub struct Values {
    pub(crate) entries: PrimaryMap<Value, Entry>,
    pub(crate) attachments: Vec<Attachment>,
    pub(super) operand_pool: Vec<Value>,
    pub(super) block_pool: Vec<Block>,
    /// Those that one word tells apart are the commonest, and have the quicker table.
    pub(super) small_constants: FxHashMap<(ValueKind, Type, i64), Value>,
    pub(super) constants: FxHashMap<ConstantKey, Value>,
    pub(super) has_compounds: bool,
    has_debug_records: bool,
    pub(super) names: String,
}

impl Values {
    /// Makes room in an empty table for what usually comes with so many named values.
    pub(crate) fn reserve(&mut self, names: usize) {
        self.operand_pool = Vec::with_capacity(2 * names);
        self.block_pool = Vec::with_capacity(names / 4);
        self.small_constants.reserve((names / 2).min(28));
        self.names.reserve(2 * names);
    }

    pub(crate) fn make_entry(&mut self, kind: ValueKind, instruction: Instruction) -> Entry {
        self.has_debug_records |= instruction.opcode == Opcode::DebugRecord;
        Entry {
            opcode: instruction.opcode,
            ordering: instruction.ordering,
            alignment: instruction.alignment.map(Alignment::new),
            flags: instruction.flags,
            element_type: instruction.element_type,
            operands: pooled(&mut self.operand_pool, instruction.operands.iter().copied()),
            blocks: pooled(&mut self.block_pool, instruction.blocks.iter().copied()),
            ..Entry::leaf(kind, instruction.ty, instruction.details)
        }
    }

    /// Adds a value that has no opcode and no operands.
    #[inline]
    pub(crate) fn push_leaf(&mut self, kind: ValueKind, ty: Type, details: Details) -> Value {
        self.entries.push(Entry::leaf(kind, ty, details))
    }

    /// The entry of an instruction like `model`, which may be of another function, with other operands and blocks.
    #[inline]
    pub(crate) fn entry_like(&mut self, model: &Entry, operands: &[Value], blocks: &[Block]) -> Entry {
        Entry {
            operands: pooled(&mut self.operand_pool, operands.iter().copied()),
            blocks: pooled(&mut self.block_pool, blocks.iter().copied()),
            ..model.clone()
        }
    }

    pub(crate) fn push(&mut self, kind: ValueKind, instruction: Instruction) -> Value {
        let entry = self.make_entry(kind, instruction);
        self.entries.push(entry)
    }

    /// Brings the values into the cache. A sweep waits for many at once, and a walk of the lists for each in turn.
    pub fn warm(&self) {
        std::hint::black_box(self.entries.values().fold(0, |sum, it| sum ^ it.kind as u32 ^ it.operands.start));
        std::hint::black_box(self.operand_pool.iter().step_by(16).fold(0, |sum, it| sum ^ it.0));
    }

    /// One more than the highest id, removed instructions included.
    pub fn value_count(&self) -> usize {
        self.entries.len()
    }

    /// Every value ever made, removed instructions included. A constant comes after its operands.
    pub fn all_values(&self) -> impl Iterator<Item = Value> + use<> {
        self.entries.keys()
    }

    /// Every debug record ever made, removed ones included.
    pub(crate) fn debug_records(&self) -> impl Iterator<Item = Value> {
        let count = if self.has_debug_records { self.value_count() } else { 0 };
        self.all_values().take(count).filter(|&value| self.opcode(value) == Opcode::DebugRecord)
    }

    pub fn kind(&self, value: Value) -> ValueKind {
        self.entries[value].kind
    }

    pub fn is_instruction(&self, value: Value) -> bool {
        self.kind(value) == ValueKind::Instruction
    }

    /// Whether the value is neither an argument nor an instruction.
    pub fn is_constant(&self, value: Value) -> bool {
        !matches!(self.kind(value), ValueKind::Argument | ValueKind::Instruction)
    }

    pub fn opcode(&self, value: Value) -> Opcode {
        self.entries[value].opcode
    }

    pub fn ty(&self, value: Value) -> Type {
        self.entries[value].ty
    }

    /// The operands, in the order that [`Opcode`] gives.
    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        &self.operand_pool[self.entries[value].operands.range()]
    }

    /// A terminator's successors or a phi's incoming blocks, one per edge.
    pub fn blocks(&self, value: Value) -> &[Block] {
        &self.block_pool[self.entries[value].blocks.range()]
    }

    pub fn flags(&self, value: Value) -> Flags {
        self.entries[value].flags
    }

    /// The alignment in bytes, if it is written.
    pub fn alignment(&self, value: Value) -> Option<u64> {
        self.entries[value].alignment.map(Alignment::bytes)
    }

    /// The alignment of an alloca or a memory access: as written, or else the default for its type.
    pub fn effective_alignment(&self, context: &Context, value: Value) -> Option<u64> {
        self.alignment(value).or_else(|| match self.opcode(value) {
            Opcode::Alloca => context.preferred_alignment(self.element_type(value)),
            Opcode::Load => context.abi_alignment(self.ty(value)),
            Opcode::Store => context.abi_alignment(self.ty(self.operands(value)[0])),
            Opcode::CmpXchg | Opcode::AtomicRmw => context.store_size(self.ty(self.operands(value)[1])),
            _ => None,
        })
    }

    pub fn ordering(&self, value: Value) -> Ordering {
        self.entries[value].ordering
    }

    /// What an alloca allocates or a `getelementptr` steps through.
    pub fn element_type(&self, value: Value) -> Type {
        self.entries[value].element_type
    }

    pub fn details(&self, value: Value) -> &Details {
        &self.entries[value].details
    }

    pub fn predicate(&self, value: Value) -> Option<Predicate> {
        if let Details::Predicate(predicate) = self.details(value) { Some(*predicate) } else { None }
    }

    /// The indices of an `extractvalue` or `insertvalue`.
    pub fn indices(&self, value: Value) -> &[u32] {
        if let Details::Indices(indices) = self.details(value) { indices } else { &[] }
    }

    pub fn atomic(&self, value: Value) -> Option<&Atomic> {
        if let Details::Atomic(atomic) = self.details(value) { Some(atomic) } else { None }
    }

    pub fn debug_record(&self, value: Value) -> Option<&DebugRecord> {
        if let Details::Debug(record) = self.details(value) { Some(record) } else { None }
    }

    /// The details of a `call`, `invoke` or `callbr`.
    #[inline]
    pub fn call(&self, value: Value) -> Option<&Call> {
        if let Details::Call(call) = self.details(value) { Some(call) } else { None }
    }

    #[inline]
    pub fn callee(&self, call: Value) -> Option<Value> {
        self.call(call).and_then(|_| self.operands(call).last().copied())
    }

    /// The global that a call names as its callee. Its type may differ from the call's.
    #[inline]
    pub fn called_global(&self, call: Value) -> Option<Global> {
        self.as_global(self.callee(call)?)
    }

    /// A call's operands without those of its bundles and the callee.
    #[inline]
    pub fn call_arguments(&self, call: Value) -> &[Value] {
        let Some(details) = self.call(call) else { return &[] };
        let bundled: usize = details.bundles.iter().map(|bundle| bundle.length as usize).sum();
        let operands = self.operands(call);
        &operands[..operands.len() - bundled - 1]
    }

    /// The tag and operands of each of a call's bundles.
    pub fn bundles(&self, call: Value) -> impl Iterator<Item = (Symbol, &[Value])> {
        let mut rest = &self.operands(call)[self.call_arguments(call).len()..];
        self.call(call).into_iter().flat_map(|call| &call.bundles).map(move |bundle| {
            let operands;
            (operands, rest) = rest.split_at(bundle.length as usize);
            (bundle.tag, operands)
        })
    }

    pub fn attachments(&self, value: Value) -> &[Attachment] {
        &self.attachments[self.entries[value].attachments.range()]
    }

    pub fn attachment(&self, value: Value, kind: Symbol) -> Option<Metadata> {
        self.attachments(value).iter().find(|attachment| attachment.kind == kind).map(|attachment| attachment.node)
    }

    /// The name in the input, or the hint that a new value was given.
    #[inline]
    pub fn name(&self, value: Value) -> Name<'_> {
        self.unpack_name(self.entries[value].name)
    }

    /// The text of an argument or instruction in the input; for a new one, that of the instruction it came from.
    pub fn origin(&self, value: Value) -> Span {
        self.entries[value].origin
    }

    /// Whether the value stands in the input, rather than being made by a rewrite.
    pub fn is_from_input(&self, value: Value) -> bool {
        self.entries[value].history.read
    }

    /// A pointer, and then each one that it is an offset from.
    pub fn bases(&self, pointer: Value) -> impl Iterator<Item = Value> {
        // In unreachable code an address may be made from itself.
        const LONGEST_CHAIN: usize = 1000;
        let base = |&value: &Value| {
            let is_step = matches!(self.opcode(value), Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast);
            self.operands(value).first().copied().filter(|_| is_step)
        };
        std::iter::successors(Some(pointer), base).take(LONGEST_CHAIN)
    }

    pub fn is_scratch(&self, value: Value) -> bool {
        self.entries[value].history.scratch
    }

    /// A copy of an instruction without its name, origin and attachments.
    pub fn instruction(&self, value: Value) -> Instruction {
        Instruction {
            blocks: SmallVec::from_slice(self.blocks(value)),
            flags: self.flags(value),
            alignment: self.alignment(value),
            ordering: self.ordering(value),
            element_type: self.element_type(value),
            details: self.details(value).clone(),
            ..Instruction::new(self.opcode(value), self.ty(value), self.operands(value))
        }
    }
}
