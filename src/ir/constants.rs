//! Making and reading constants. Within one function, equal constants are one [`Value`].

use cranelift_entity::EntityRef;
use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use super::{Context, Details, Flags, Global, Instruction, Opcode, Span, Type, Value, ValueKind, Values};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum ConstantKey {
    Leaf(ValueKind, Type, Details),
    Compound(Box<CompoundKey>),
}

/// The types are those of the result and the element; the values are the operands.
type CompoundKey = (ValueKind, Opcode, [Type; 2], Flags, Details, Vec<Value>);

fn number_details(number: BigInt) -> Details {
    number.to_i64().map_or_else(|| Details::WideInt(Box::new(number)), Details::Int)
}

/// The low `bits` bits of `number`.
fn low_bits(number: &BigInt, bits: u32) -> BigInt {
    number & ((BigInt::one() << bits) - 1)
}

/// The details of a constant, if they fit in a word. Its kind says which they are.
#[inline]
fn word(details: &Details) -> Option<i64> {
    match *details {
        Details::None => Some(0),
        Details::Int(number) => Some(number),
        Details::Global(global) => Some(global.as_u32().into()),
        _ => None,
    }
}

impl Values {
    /// A constant without operands.
    #[inline]
    pub(crate) fn leaf_constant(&mut self, kind: ValueKind, ty: Type, details: Details) -> Value {
        if let Some(word) = word(&details) {
            let fresh = self.entries.next_key();
            let value = *self.small_constants.entry((kind, ty, word)).or_insert(fresh);
            if value == fresh {
                self.push_leaf(kind, ty, details);
            }
            return value;
        }
        let key = ConstantKey::Leaf(kind, ty, details.clone());
        match self.constants.get(&key) {
            Some(&value) => value,
            None => self.add_constant(key, kind, Instruction { details, ..Instruction::new(Opcode::None, ty, &[]) }),
        }
    }

    /// The same, if the table has it already.
    pub(crate) fn find_leaf_constant(&self, kind: ValueKind, ty: Type, details: Details) -> Option<Value> {
        match word(&details) {
            Some(word) => self.small_constants.get(&(kind, ty, word)).copied(),
            None => self.constants.get(&ConstantKey::Leaf(kind, ty, details)).copied(),
        }
    }

    /// A constant with operands, such as an aggregate or an expression.
    pub fn compound_constant(&mut self, kind: ValueKind, parts: Instruction) -> Value {
        let (types, operands) = ([parts.ty, parts.element_type], parts.operands.to_vec());
        let key = (kind, parts.opcode, types, parts.flags, parts.details.clone(), operands);
        let key = ConstantKey::Compound(Box::new(key));
        self.constants.get(&key).copied().unwrap_or_else(|| self.add_constant(key, kind, parts))
    }

    /// Takes in a table of constants, and returns what gives their new ids. They stay apart from equal ones here.
    pub(crate) fn append_constants(&mut self, other: Values) -> impl Fn(Value) -> Value + use<> {
        let (values, operands) = (self.entries.len(), self.operand_pool.len() as u32);
        let moved = move |value: Value| Value::new(values + value.index());
        self.operand_pool.extend(other.operand_pool.into_iter().map(moved));
        self.has_compounds |= other.has_compounds;
        for (_, mut entry) in other.entries {
            entry.operands = Span::new(entry.operands.start + operands, entry.operands.end + operands);
            self.entries.push(entry);
        }
        moved
    }

    /// If not, no constant has operands.
    pub(crate) fn has_compound_constants(&self) -> bool {
        self.has_compounds
    }

    fn add_constant(&mut self, key: ConstantKey, kind: ValueKind, parts: Instruction) -> Value {
        self.has_compounds |= !parts.operands.is_empty();
        let value = self.push(kind, parts);
        self.constants.insert(key, value);
        value
    }

    /// An integer of type `ty`: `number`, truncated or sign-extended.
    pub fn const_int(&mut self, ty: Type, number: i64) -> Value {
        let unused = 64 - ty.int_bits().unwrap_or(64).min(64);
        self.leaf_constant(ValueKind::Int, ty, Details::Int(number << unused >> unused))
    }

    /// An integer of any width: `number`, truncated or sign-extended.
    pub fn const_big_int(&mut self, ty: Type, number: &BigInt) -> Value {
        if let Some(small) = number.to_i64() {
            return self.const_int(ty, small);
        }
        let bits = ty.int_bits().unwrap_or(64);
        let low = low_bits(number, bits);
        let signed = if low.bit(u64::from(bits) - 1) { low - (BigInt::one() << bits) } else { low };
        self.leaf_constant(ValueKind::Int, ty, number_details(signed))
    }

    /// The float of type `ty` that has these bits.
    pub fn const_float(&mut self, ty: Type, bits: u128) -> Value {
        self.leaf_constant(ValueKind::Float, ty, number_details(bits.into()))
    }

    /// Zero, `null` or `zeroinitializer`, as suits the type.
    pub fn const_zero(&mut self, ty: Type) -> Value {
        match ty {
            _ if ty.is_int() => self.const_int(ty, 0),
            _ if ty.is_float() => self.const_float(ty, 0),
            _ => self.leaf_constant(ValueKind::Zero, ty, Details::None),
        }
    }

    pub fn const_undef(&mut self, ty: Type) -> Value {
        self.leaf_constant(ValueKind::Undef, ty, Details::None)
    }

    pub fn const_poison(&mut self, ty: Type) -> Value {
        self.leaf_constant(ValueKind::Poison, ty, Details::None)
    }

    /// A struct, array or vector of type `ty`.
    pub fn const_aggregate(&mut self, ty: Type, members: &[Value]) -> Value {
        self.compound_constant(ValueKind::Aggregate, Instruction::new(Opcode::None, ty, members))
    }

    /// The address of a global.
    pub fn const_global(&mut self, context: &Context, global: Global) -> Value {
        let ty = Type::pointer(context.global(global).address_space);
        self.leaf_constant(ValueKind::Global, ty, Details::Global(global))
    }

    /// An integer constant, sign-extended, if it fits. So `true` is -1.
    pub fn as_int(&self, value: Value) -> Option<i64> {
        match (self.kind(value), self.details(value)) {
            (ValueKind::Int, Details::Int(number)) => Some(*number),
            _ => None,
        }
    }

    /// An integer constant, zero-extended, if it fits.
    pub fn as_unsigned(&self, value: Value) -> Option<u64> {
        match self.ty(value).int_bits()? {
            bits @ ..=64 => Some(self.as_int(value)? as u64 & u64::MAX >> (64 - bits)),
            _ => self.as_big_int(value)?.to_u64(),
        }
    }

    /// An integer constant of any width, sign-extended.
    pub fn as_big_int(&self, value: Value) -> Option<BigInt> {
        self.number(value, ValueKind::Int)
    }

    /// The bits of a floating-point constant.
    pub fn as_float_bits(&self, value: Value) -> Option<u128> {
        self.number(value, ValueKind::Float)?.to_u128()
    }

    fn number(&self, value: Value, kind: ValueKind) -> Option<BigInt> {
        match self.details(value) {
            _ if self.kind(value) != kind => None,
            Details::Int(number) => Some((*number).into()),
            Details::WideInt(number) => Some((**number).clone()),
            _ => None,
        }
    }

    pub fn as_global(&self, value: Value) -> Option<Global> {
        if let Details::Global(global) = self.details(value) { Some(*global) } else { None }
    }

    /// The contents of a `c"..."` constant.
    pub fn as_bytes(&self, value: Value) -> Option<&[u8]> {
        if let Details::Bytes(bytes) = self.details(value) { Some(bytes) } else { None }
    }
}
