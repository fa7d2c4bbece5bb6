//! Making new instructions at a place in a function.

use smallvec::{SmallVec, smallvec};

use super::{AttributeSet, Block, Call, Context, DebugRecord, Details, Flags, Function, Instruction};
use super::{Metadata, Opcode, Predicate, Signature, Span, Symbol, Type, Value, ValueKind};

/// The name of an intrinsic, and the types and alignments of its arguments.
pub(super) type CallShape = (&'static str, SmallVec<[Type; 4]>, SmallVec<[u64; 2]>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Before(Value),
    After(Value),
    /// Before everything in a block, phis too.
    Start(Block),
    /// After everything in a block, the terminator too.
    End(Block),
}

/// Inserts instructions one after the other. It folds nothing and checks nothing.
pub struct Builder<'a> {
    pub context: &'a Context,
    pub function: &'a mut Function,
    pub position: Position,
    /// The origin that new instructions get.
    pub origin: Span,
    /// The `!dbg` that new instructions get, except allocas and phis.
    pub location: Option<Metadata>,
}

impl<'a> Builder<'a> {
    /// New instructions get the origin and `!dbg` of `like`, which may have been removed.
    pub fn new(context: &'a Context, function: &'a mut Function, position: Position, like: Value) -> Self {
        let (origin, location) = (function.origin(like), function.attachment(like, Symbol::DBG));
        Self { context, function, position, origin, location }
    }

    /// A builder for what replaces or precedes `instruction`.
    pub fn before(context: &'a Context, function: &'a mut Function, instruction: Value) -> Self {
        Self::new(context, function, Position::Before(instruction), instruction)
    }

    pub fn insert(&mut self, instruction: Instruction) -> Value {
        let location = self.location.filter(|_| !matches!(instruction.opcode, Opcode::Alloca | Opcode::Phi));
        let value = self.function.push(ValueKind::Instruction, instruction);
        self.function.entries[value].origin = self.origin;
        self.function.set_attachment(value, Symbol::DBG, location);
        self.function.link(value, self.position);
        if let Position::After(_) | Position::Start(_) = self.position {
            self.position = Position::After(value);
        }
        value
    }

    fn operation(&mut self, opcode: Opcode, ty: Type, operands: &[Value]) -> Value {
        self.insert(Instruction::new(opcode, ty, operands))
    }

    fn detailed(&mut self, opcode: Opcode, ty: Type, operands: &[Value], details: Details) -> Value {
        self.insert(Instruction { details, ..Instruction::new(opcode, ty, operands) })
    }

    /// Inserts a copy of an instruction, with its origin and all its attachments.
    pub fn clone_instruction(&mut self, original: Value) -> Value {
        let copy = self.insert(self.function.instruction(original));
        let (origin, attachments) = (self.function.origin(original), self.function.entries[original].attachments);
        let entry = &mut self.function.entries[copy];
        (entry.origin, entry.attachments) = (origin, attachments);
        copy
    }

    /// An alloca of one `allocated`, whose address has the type `pointer`.
    pub fn alloca(&mut self, allocated: Type, pointer: Type, alignment: u64) -> Value {
        let one = self.function.const_int(Type::I32, 1);
        let alloca = Instruction::new(Opcode::Alloca, pointer, &[one]);
        self.insert(Instruction { element_type: allocated, alignment: Some(alignment), ..alloca })
    }

    /// An alloca that values only pass through, on their way to a register.
    pub fn scratch_slot(&mut self, allocated: Type) -> Value {
        let space = self.context.data_layout.as_ref().map_or(0, |layout| layout.alloca_address_space);
        let slot = self.alloca(allocated, Type::pointer(space), 1);
        self.function.entries[slot].history.scratch = true;
        slot
    }

    pub fn load(&mut self, ty: Type, address: Value, alignment: u64) -> Value {
        self.insert(Instruction { alignment: Some(alignment), ..Instruction::new(Opcode::Load, ty, &[address]) })
    }

    pub fn store(&mut self, value: Value, address: Value, alignment: u64) -> Value {
        let store = Instruction::new(Opcode::Store, Type::VOID, &[value, address]);
        self.insert(Instruction { alignment: Some(alignment), ..store })
    }

    /// `getelementptr i8` by a constant of the index type.
    pub fn byte_offset(&mut self, base: Value, offset: i64, flags: Flags) -> Value {
        let ty = self.function.ty(base);
        let offset = self.function.const_int(self.context.index_type(ty).unwrap_or(Type::I64), offset);
        let step = Instruction::new(Opcode::GetElementPtr, ty, &[base, offset]);
        self.insert(Instruction { element_type: Type::I8, flags, ..step })
    }

    pub fn cast(&mut self, opcode: Opcode, value: Value, to: Type) -> Value {
        self.operation(opcode, to, &[value])
    }

    pub fn binary(&mut self, opcode: Opcode, left: Value, right: Value) -> Value {
        self.operation(opcode, self.function.ty(left), &[left, right])
    }

    pub fn icmp(&mut self, predicate: Predicate, left: Value, right: Value) -> Value {
        let ty = self.context.with_lanes_of(self.function.ty(left), Type::I1);
        self.detailed(Opcode::ICmp, ty, &[left, right], Details::Predicate(predicate))
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.operation(Opcode::Select, self.function.ty(if_true), &[condition, if_true, if_false])
    }

    pub fn freeze(&mut self, value: Value) -> Value {
        self.operation(Opcode::Freeze, self.function.ty(value), &[value])
    }

    pub fn phi(&mut self, ty: Type, incoming: &[(Value, Block)]) -> Value {
        let (operands, blocks) = incoming.iter().copied().unzip();
        self.insert(Instruction { operands, blocks, ..Instruction::new(Opcode::Phi, ty, &[]) })
    }

    pub fn br(&mut self, target: Block) -> Value {
        self.insert(Instruction { blocks: smallvec![target], ..Instruction::new(Opcode::Br, Type::VOID, &[]) })
    }

    pub fn conditional_br(&mut self, condition: Value, if_true: Block, if_false: Block) -> Value {
        let branch = Instruction::new(Opcode::Br, Type::VOID, &[condition]);
        self.insert(Instruction { blocks: smallvec![if_true, if_false], ..branch })
    }

    pub fn extract_value(&mut self, aggregate: Value, indices: &[u32]) -> Value {
        let ty = self.context.indexed_type(self.function.ty(aggregate), indices).unwrap_or(Type::VOID);
        self.detailed(Opcode::ExtractValue, ty, &[aggregate], Details::Indices(Box::new(indices.into())))
    }

    pub fn insert_value(&mut self, aggregate: Value, member: Value, indices: &[u32]) -> Value {
        let details = Details::Indices(Box::new(indices.into()));
        self.detailed(Opcode::InsertValue, self.function.ty(aggregate), &[aggregate, member], details)
    }

    pub fn extract_element(&mut self, vector: Value, lane: u32) -> Value {
        let lane = self.function.const_int(Type::I32, lane.into());
        self.operation(Opcode::ExtractElement, self.context.scalar_type(self.function.ty(vector)), &[vector, lane])
    }

    pub fn insert_element(&mut self, vector: Value, element: Value, lane: u32) -> Value {
        let lane = self.function.const_int(Type::I32, lane.into());
        self.operation(Opcode::InsertElement, self.function.ty(vector), &[vector, element, lane])
    }

    /// A `None` in the mask makes its lane poison.
    pub fn shuffle_vector(&mut self, first: Value, second: Value, mask: &[Option<u32>]) -> Value {
        let lanes = mask.iter().map(|lane| match lane {
            Some(lane) => self.function.const_int(Type::I32, (*lane).into()),
            None => self.function.const_poison(Type::I32),
        });
        let lanes: Vec<_> = lanes.collect();
        let mask_type = self.context.vector_type(mask.len() as u32, Type::I32);
        let mask = self.function.const_aggregate(mask_type, &lanes);
        let ty = self.context.with_lanes_of(mask_type, self.context.scalar_type(self.function.ty(first)));
        self.operation(Opcode::ShuffleVector, ty, &[first, second, mask])
    }

    /// A debug record at [`Self::location`].
    pub fn debug_record(&mut self, record: DebugRecord, operands: &[Value]) -> Value {
        self.detailed(Opcode::DebugRecord, Type::VOID, operands, Details::Debug(Box::new(record)))
    }

    /// Calls an intrinsic that returns nothing. The types of the `overloaded` arguments complete its name, and the
    /// first arguments get the `alignments`.
    pub fn call_intrinsic(
        &mut self,
        name: &'static str,
        overloaded: &[Value],
        arguments: &[Value],
        alignments: &[u64],
    ) -> Value {
        let (context, function) = (self.context, &mut *self.function);
        let shape = (name, arguments.iter().map(|&it| function.ty(it)).collect(), SmallVec::from_slice(alignments));
        let make = || {
            let name = Type::mangle(name, overloaded.iter().map(|&value| function.ty(value)));
            let function_type =
                context.function_type(Type::VOID, arguments.iter().map(|&it| function.ty(it)).collect(), false);
            let parameters = alignments.iter().map(|&bytes| context.with_alignment(AttributeSet::EMPTY, bytes));
            let signature = Signature { parameters: parameters.collect(), ..Signature::default() };
            (context.intrinsic(&name, function_type), Call { function_type, signature, bundles: Vec::new() }.into())
        };
        let (callee, call) = context.intrinsic_calls.get(context.intrinsic_calls.intern(&shape, make));
        let mut operands = SmallVec::<[Value; 8]>::from_slice(arguments);
        operands.push(function.const_global(context, *callee));
        self.detailed(Opcode::Call, Type::VOID, &operands, Details::Call(call.clone()))
    }

    /// Each end is an address and its alignment.
    pub fn memcpy(&mut self, to: (Value, u64), from: (Value, u64), length: Value, volatile: bool) -> Value {
        let arguments = [to.0, from.0, length, self.function.const_int(Type::I1, volatile.into())];
        self.call_intrinsic("llvm.memcpy", &arguments[..3], &arguments, &[to.1, from.1])
    }

    /// A marker for the start or the end of the lifetime of a whole alloca.
    pub fn lifetime(&mut self, start: bool, alloca: Value) -> Value {
        let name = if start { "llvm.lifetime.start" } else { "llvm.lifetime.end" };
        if !self.context.dialect.sized_lifetimes {
            return self.call_intrinsic(name, &[alloca], &[alloca], &[]);
        }
        let size = self.context.alloc_size(self.function.element_type(alloca)).map_or(-1, |size| size as i64);
        let size = self.function.const_int(Type::I64, size);
        self.call_intrinsic(name, &[alloca], &[size, alloca], &[])
    }
}

impl Type {
    /// The name of an intrinsic that is overloaded on these integer and pointer types.
    pub(crate) fn mangle(name: &str, types: impl Iterator<Item = Type>) -> String {
        types.fold(name.to_owned(), |name, ty| match ty.address_space() {
            Some(space) => format!("{name}.p{space}"),
            None => format!("{name}.i{}", ty.int_bits().unwrap_or_default()),
        })
    }
}
