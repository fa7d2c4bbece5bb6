//! What an instruction says, apart from the table that holds it.

use std::sync::Arc;

use num_bigint::BigInt;
use smallvec::SmallVec;

use super::{Block, DebugRecord, Flags, Global, MetadataOperand, Opcode, Ordering, Predicate};
use super::{Signature, Symbol, Type, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Call {
    pub function_type: Type,
    pub signature: Signature,
    pub bundles: Vec<Bundle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// Without its quotes.
    pub tag: Symbol,
    /// How many of the call's operands are this bundle's.
    pub length: u32,
}

/// What atomic instructions have besides their ordering.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Atomic {
    /// The argument of `syncscope`, with its quotes.
    pub scope: Option<String>,
    /// The ordering of a `cmpxchg` that fails.
    pub failure_ordering: Option<Ordering>,
    /// The operation of an `atomicrmw`.
    pub operation: Option<String>,
}

/// What only some kinds of values have. The boxes keep it at two words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Details {
    #[default]
    None,
    /// An integer, sign-extended, or the bits of a float.
    Int(i64),
    /// The same, if it does not fit.
    WideInt(Box<BigInt>),
    Global(Global),
    Bytes(Box<SmallVec<[u8; 16]>>),
    /// The text of inline assembly, the keyword of a wrapper, or the `inrange(..)` of a constant expression.
    Text(Symbol),
    /// The function, and the block as the input spells it after `%`.
    BlockAddress(Global, Symbol),
    Metadata(Box<MetadataOperand>),
    Predicate(Predicate),
    Indices(Box<SmallVec<[u32; 4]>>),
    Atomic(Box<Atomic>),
    Call(Arc<Call>),
    Debug(Box<DebugRecord>),
}

/// An instruction that is in no function yet.
#[derive(Clone, Debug)]
pub struct Instruction {
    pub opcode: Opcode,
    /// The type of the result.
    pub ty: Type,
    pub operands: SmallVec<[Value; 4]>,
    pub blocks: SmallVec<[Block; 2]>,
    pub flags: Flags,
    pub alignment: Option<u64>,
    pub ordering: Ordering,
    /// What an alloca allocates or a `getelementptr` steps through; else `void`.
    pub element_type: Type,
    pub details: Details,
}

impl Instruction {
    pub fn new(opcode: Opcode, ty: Type, operands: &[Value]) -> Self {
        Self {
            opcode,
            ty,
            operands: SmallVec::from_slice(operands),
            blocks: SmallVec::new(),
            flags: Flags::empty(),
            alignment: None,
            ordering: Ordering::NotAtomic,
            element_type: Type::VOID,
            details: Details::None,
        }
    }
}
