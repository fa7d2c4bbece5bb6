//! The type of an operation's result, and whether its operands suit it.

use crate::ir::{
    Context, Details, Flags, Instruction, Opcode, Ordering, Predicate, Type, TypeKind, Value, ValueKind, Values,
};
use crate::text::type_text;

/// An instruction or a constant expression, as far as types go.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub opcode: Opcode,
    /// This is only read where the operands do not determine it.
    pub ty: Type,
    pub operands: &'a [Value],
    pub element_type: Type,
    pub flags: Flags,
    pub ordering: Ordering,
    pub details: &'a Details,
}

impl<'a> From<&'a Instruction> for Operation<'a> {
    fn from(instruction: &'a Instruction) -> Self {
        let &Instruction { opcode, ty, ref operands, element_type, flags, ordering, ref details, .. } = instruction;
        Self { opcode, ty, operands, element_type, flags, ordering, details }
    }
}

/// The type that an operation yields, or what is wrong with it.
pub fn result_type(context: &Context, values: &Values, operation: Operation) -> Result<Type, String> {
    let checker = Checker { context, values, operation };
    let keyword = || operation.opcode.keyword();
    if !allowed_flags(operation.opcode).contains(operation.flags) {
        return Err(format!("`{}` does not take this flag", keyword()));
    }
    checker.result().map_err(|needs| {
        let types =
            operation.operands.iter().take(8).map(|&operand| format!("`{}`", type_text(context, values.ty(operand))));
        format!(
            "`{}` needs {needs}, but has {}",
            keyword(),
            if types.len() == 0 { "no operands".to_owned() } else { types.collect::<Vec<_>>().join(", ") }
        )
    })
}

fn allowed_flags(opcode: Opcode) -> Flags {
    use Opcode::*;
    match opcode {
        Add | Sub | Mul | Shl | Trunc => Flags::NUW | Flags::NSW,
        UDiv | SDiv | LShr | AShr => Flags::EXACT,
        Or => Flags::DISJOINT,
        ZExt | UiToFp => Flags::NNEG,
        ICmp => Flags::SAMESIGN,
        FNeg | FAdd | FSub | FMul | FDiv | FRem | FCmp | FpTrunc | FpExt | Phi | Select => Flags::FAST,
        GetElementPtr => Flags::INBOUNDS | Flags::NUSW | Flags::NUW,
        Alloca => Flags::INALLOCA | Flags::SWIFTERROR,
        Load | Store | AtomicRmw => Flags::VOLATILE,
        CmpXchg => Flags::VOLATILE | Flags::WEAK,
        Call | Invoke | CallBr => Flags::FAST | Flags::TAIL | Flags::MUSTTAIL | Flags::NOTAIL | Flags::FORWARDS_VARARGS,
        LandingPad => Flags::CLEANUP,
        CatchSwitch => Flags::UNWIND_LABEL,
        _ => Flags::empty(),
    }
}

/// The error says what the operation needs.
type Checked = Result<Type, &'static str>;

fn when(holds: bool, ty: Type, needs: &'static str) -> Checked {
    if holds { Ok(ty) } else { Err(needs) }
}

struct Checker<'a> {
    context: &'a Context,
    values: &'a Values,
    operation: Operation<'a>,
}

impl Checker<'_> {
    /// The types of exactly `N` operands.
    fn types<const N: usize>(&self) -> Result<[Type; N], &'static str> {
        let operands: [Value; N] = self.operation.operands.try_into().or(Err([
            "no operand",
            "one operand",
            "two operands",
            "three operands",
        ][N]))?;
        Ok(operands.map(|operand| self.values.ty(operand)))
    }

    fn scalar(&self, ty: Type) -> Type {
        self.context.scalar_type(ty)
    }

    fn lanes(&self, ty: Type) -> Option<(u32, bool)> {
        match self.context.type_kind(ty) {
            TypeKind::Vector { length, scalable, .. } => Some((length, scalable)),
            _ => None,
        }
    }

    /// Whether memory can hold the type, judging by its outermost level.
    fn is_sized(&self, ty: Type) -> bool {
        !matches!(self.context.type_kind(ty), TypeKind::Void | TypeKind::Opaque | TypeKind::Function { .. })
            && ![Type::METADATA, Type::TOKEN, Type::LABEL].contains(&ty)
    }

    fn result(&self) -> Checked {
        use Opcode::*;
        let Operation { opcode, ty, operands, .. } = self.operation;
        let types = || operands.iter().map(|&operand| self.values.ty(operand));
        match opcode {
            Alloca | Load | Store | Fence | CmpXchg | AtomicRmw => self.memory(),
            GetElementPtr => self.address(),
            Call | Invoke | CallBr => self.call(),
            ICmp | FCmp => self.comparison(),
            ExtractElement | InsertElement | ShuffleVector | ExtractValue | InsertValue => self.member(),
            FNeg => self.types().and_then(|[ty]| when(self.scalar(ty).is_float(), ty, "a float")),
            FAdd | FSub | FMul | FDiv | FRem => {
                self.types().and_then(|[a, b]| when(a == b && self.scalar(a).is_float(), a, "two floats of one type"))
            }
            _ if opcode.is_binary() => {
                self.types().and_then(|[a, b]| when(a == b && self.scalar(a).is_int(), a, "two integers of one type"))
            }
            _ if opcode.is_cast() => self.cast(),
            Select => {
                let [condition, a, b] = self.types()?;
                let fits = condition == Type::I1 || condition == self.context.with_lanes_of(a, Type::I1);
                when(a != Type::TOKEN, a, "a type other than `token`")?;
                when(fits && a == b, a, "an `i1` and two values of one type")
            }
            Freeze => self.types().map(|[ty]| ty),
            Phi if ty == Type::TOKEN => when(false, ty, "a type other than `token`"),
            Phi => when(types().all(|incoming| incoming == ty), ty, "values of its own type"),
            Br => when(types().all(|condition| condition == Type::I1), Type::VOID, "an `i1`"),
            Switch => {
                let constant = operands[1..].iter().all(|&case| self.values.kind(case) == ValueKind::Int);
                let tested = self.values.ty(operands[0]);
                let fits = constant && tested.is_int() && types().all(|case| case == tested);
                when(fits, Type::VOID, "an integer, and constant cases of its type")
            }
            IndirectBr => when(types().all(Type::is_pointer), Type::VOID, "a pointer"),
            CatchSwitch | CatchPad | CleanupPad => Ok(Type::TOKEN),
            VaArg | LandingPad => Ok(ty),
            _ => Ok(Type::VOID),
        }
    }

    fn memory(&self) -> Checked {
        let Operation { opcode, ty, ordering, element_type, .. } = self.operation;
        let atomic = if let Details::Atomic(atomic) = self.operation.details { Some(atomic) } else { None };
        let ordered = ordering >= Ordering::Monotonic;
        match opcode {
            Opcode::Alloca => {
                let [count] = self.types()?;
                when(count.is_int() && self.is_sized(element_type), ty, "a type with a size and an integer count")
            }
            Opcode::Load => {
                let [address] = self.types()?;
                when(address.is_pointer() && self.is_sized(ty), ty, "a type with a size and a pointer")
            }
            Opcode::Store => {
                let [value, address] = self.types()?;
                when(address.is_pointer() && self.is_sized(value), Type::VOID, "a value with a size and a pointer")
            }
            Opcode::CmpXchg => {
                let [address, old, new] = self.types()?;
                let ordered = ordered && atomic.is_some_and(|atomic| atomic.failure_ordering.is_some());
                let result = self.context.struct_type(&[old, Type::I1], false);
                when(
                    address.is_pointer() && old == new && ordered,
                    result,
                    "a pointer, two values of one type and two orderings",
                )
            }
            Opcode::AtomicRmw => {
                let [address, value] = self.types()?;
                let complete = ordered && atomic.is_some_and(|atomic| atomic.operation.is_some());
                when(address.is_pointer() && complete, value, "an operation, a pointer, a value and an ordering")
            }
            _ => when(ordering >= Ordering::Acquire, Type::VOID, "an ordering of `acquire` or stronger"),
        }
    }

    fn address(&self) -> Checked {
        let (&base, indices) = self.operation.operands.split_first().ok_or("a pointer")?;
        let (mut result, mut reached) = (self.values.ty(base), self.operation.element_type);
        when(self.scalar(result).is_pointer(), result, "a pointer")?;
        when(indices.is_empty() || self.is_sized(reached), result, "a type with a size")?;
        for (position, &index) in indices.iter().enumerate() {
            let ty = self.values.ty(index);
            if !ty.is_int() {
                let agrees = self.lanes(result).is_none_or(|lanes| self.lanes(ty) == Some(lanes));
                let widened = self.context.with_lanes_of(ty, self.scalar(result));
                result =
                    when(agrees && self.scalar(ty).is_int(), widened, "integer indices, and vectors of one length")?;
            }
            reached = match self.context.type_kind(reached) {
                _ if position == 0 => reached,
                TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => element,
                TypeKind::Struct { fields, .. } => {
                    let field = self.field_index(index).and_then(|field| fields.get(field as usize));
                    *field.ok_or("an `i32` constant that is in range for each struct")?
                }
                _ => return Err("no more indices than its type has levels"),
            };
        }
        Ok(result)
    }

    /// An `i32` constant, or a vector that repeats one.
    fn field_index(&self, index: Value) -> Option<u64> {
        match (self.values.kind(index), self.values.operands(index)) {
            _ if self.scalar(self.values.ty(index)) != Type::I32 => None,
            (ValueKind::Zero, _) => Some(0),
            (ValueKind::Splat | ValueKind::Aggregate, [first, rest @ ..]) if rest.iter().all(|lane| lane == first) => {
                self.values.as_unsigned(*first)
            }
            _ => self.values.as_unsigned(index),
        }
    }

    fn call(&self) -> Checked {
        let Details::Call(call) = self.operation.details else { return Err("a callee") };
        let TypeKind::Function { result, parameters, variadic } = self.context.type_kind(call.function_type) else {
            return Err("a function type");
        };
        let bundled: usize = call.bundles.iter().map(|bundle| bundle.length as usize).sum();
        let arguments = &self.operation.operands[..self.operation.operands.len() - bundled - 1];
        let given = arguments.iter().take(if variadic { parameters.len() } else { usize::MAX });
        let fits = given.map(|&argument| self.values.ty(argument)).eq(parameters.iter().copied());
        when(fits, result, "the arguments that its function type lists, and a callee")
    }

    fn comparison(&self) -> Checked {
        let [left, right] = self.types()?;
        let &Details::Predicate(predicate) = self.operation.details else { return Err("a predicate") };
        let (result, lane) = (self.context.with_lanes_of(left, Type::I1), self.scalar(left));
        if self.operation.opcode == Opcode::FCmp {
            return when(
                left == right && lane.is_float() && predicate >= Predicate::Ugt,
                result,
                "two floats and a predicate for them",
            );
        }
        let fits = left == right && (lane.is_int() || lane.is_pointer()) && predicate <= Predicate::Ule;
        when(fits, result, "two integers or pointers and a predicate for them")
    }

    fn member(&self) -> Checked {
        let indices: &[u32] = if let Details::Indices(indices) = self.operation.details { indices } else { &[] };
        match self.operation.opcode {
            Opcode::ExtractElement => {
                let [vector, index] = self.types()?;
                when(self.lanes(vector).is_some() && index.is_int(), self.scalar(vector), "a vector and an integer")
            }
            Opcode::InsertElement => {
                let [vector, element, index] = self.types()?;
                let fits = self.lanes(vector).is_some() && element == self.scalar(vector) && index.is_int();
                when(fits, vector, "a vector, one of its elements and an integer")
            }
            Opcode::ShuffleVector => {
                let [first, second, mask] = self.types()?;
                let is_mask = self.lanes(mask).is_some() && self.scalar(mask) == Type::I32;
                let fits = first == second
                    && self.lanes(first).is_some()
                    && is_mask
                    && self.values.is_constant(self.operation.operands[2]);
                when(
                    fits,
                    self.context.with_lanes_of(mask, self.scalar(first)),
                    "two vectors of one type and a constant mask",
                )
            }
            Opcode::ExtractValue => {
                let [aggregate] = self.types()?;
                self.context.indexed_type(aggregate, indices).ok_or("an aggregate and indices that are in range")
            }
            _ => {
                let [aggregate, member] = self.types()?;
                let fits = self.context.indexed_type(aggregate, indices) == Some(member);
                when(fits, aggregate, "an aggregate, and a value for the member that the indices name")
            }
        }
    }

    fn cast(&self) -> Checked {
        use Opcode::*;
        let ([source], result) = (self.types()?, self.operation.ty);
        let (from, to) = (self.scalar(source), self.scalar(result));
        let bits = |ty: Type| ty.int_bits().or(ty.float_kind().map(|kind| kind.bits()));
        let (ints, floats) = (from.is_int() && to.is_int(), from.is_float() && to.is_float());
        let (fits, needs) = match self.operation.opcode {
            Trunc => (ints && bits(from) > bits(to), "an integer that is wider than its result"),
            ZExt | SExt => (ints && bits(from) < bits(to), "an integer that is narrower than its result"),
            FpTrunc => (floats && bits(from) > bits(to), "a float that is wider than its result"),
            FpExt => (floats && bits(from) < bits(to), "a float that is narrower than its result"),
            FpToUi | FpToSi => (from.is_float() && to.is_int(), "a float, and an integer result"),
            UiToFp | SiToFp => (from.is_int() && to.is_float(), "an integer, and a float result"),
            PtrToInt | PtrToAddr => (from.is_pointer() && to.is_int(), "a pointer, and an integer result"),
            IntToPtr => (from.is_int() && to.is_pointer(), "an integer, and a pointer result"),
            AddrSpaceCast => {
                (from.is_pointer() && to.is_pointer() && from != to, "a pointer into another address space")
            }
            _ => {
                return when(
                    self.can_bitcast(source, result),
                    result,
                    "a value of the size and address space of its result",
                );
            }
        };
        when(fits && self.lanes(source) == self.lanes(result), result, needs)
    }

    fn can_bitcast(&self, source: Type, result: Type) -> bool {
        let size = |ty: Type| {
            let (lane, (length, scalable)) = (self.scalar(ty), self.lanes(ty).unwrap_or((1, false)));
            let bits = match self.context.type_kind(lane) {
                TypeKind::Int(bits) => bits,
                TypeKind::Float(kind) => kind.bits(),
                TypeKind::Pointer(_) | TypeKind::Target { .. } => 1,
                _ if lane == Type::X86_MMX => 64,
                _ if lane == Type::X86_AMX => 8192,
                _ => return None,
            };
            Some((u64::from(bits) * u64::from(length), scalable, lane.address_space()))
        };
        size(source).is_some() && size(source) == size(result)
    }
}
