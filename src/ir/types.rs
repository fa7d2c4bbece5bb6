//! Types. Equal types have equal ids.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::Context;
use super::interner::Interner;
use super::sizes::CompoundLayout;

/// A type. Primitives, integers and pointers are encoded in the id; the others are entries in the [`Context`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Type(u32);

const PAYLOAD: u32 = (1 << 28) - 1;
const FLOAT: u32 = 1 << 28;
const INTEGER: u32 = 2 << 28;
const POINTER: u32 = 3 << 28;
const COMPOUND: u32 = 4 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    X86Fp80,
    Fp128,
    PpcFp128,
}

impl FloatKind {
    pub const ALL: [Self; 7] =
        [Self::Half, Self::BFloat, Self::Float, Self::Double, Self::X86Fp80, Self::Fp128, Self::PpcFp128];

    pub fn bits(self) -> u32 {
        [16, 16, 32, 64, 80, 128, 128][self as usize]
    }

    pub fn keyword(self) -> &'static str {
        ["half", "bfloat", "float", "double", "x86_fp80", "fp128", "ppc_fp128"][self as usize]
    }

    pub fn from_keyword(keyword: &[u8]) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.keyword().as_bytes() == keyword)
    }
}

impl Type {
    pub const VOID: Self = Self(0);
    pub const METADATA: Self = Self(1);
    pub const TOKEN: Self = Self(2);
    pub const LABEL: Self = Self(3);
    pub const X86_AMX: Self = Self(4);
    pub const X86_MMX: Self = Self(5);
    pub const I1: Self = Self::int(1);
    pub const I8: Self = Self::int(8);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);
    pub const PTR: Self = Self::pointer(0);
    /// The widest integer type that LLVM has.
    pub const MAX_INT_BITS: u32 = 1 << 23;

    pub const fn int(bits: u32) -> Self {
        Self(INTEGER | bits)
    }

    pub const fn pointer(address_space: u32) -> Self {
        Self(POINTER | address_space)
    }

    pub const fn float(kind: FloatKind) -> Self {
        Self(FLOAT | kind as u32)
    }

    pub const fn as_u32(self) -> u32 {
        self.0
    }

    pub const fn from_u32(id: u32) -> Self {
        Self(id)
    }

    fn payload(self, tag: u32) -> Option<u32> {
        (self.0 & !PAYLOAD == tag).then_some(self.0 & PAYLOAD)
    }

    /// The width, if this is an integer type.
    pub fn int_bits(self) -> Option<u32> {
        self.payload(INTEGER)
    }

    /// The address space, if this is a pointer type.
    pub fn address_space(self) -> Option<u32> {
        self.payload(POINTER)
    }

    pub fn float_kind(self) -> Option<FloatKind> {
        self.payload(FLOAT).map(|index| FloatKind::ALL[index as usize])
    }

    pub fn is_int(self) -> bool {
        self.int_bits().is_some()
    }

    pub fn is_pointer(self) -> bool {
        self.address_space().is_some()
    }

    pub fn is_float(self) -> bool {
        self.float_kind().is_some()
    }
}

/// What a type is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind<'a> {
    Void,
    /// `metadata`, `token`, `label`, `x86_amx` or `x86_mmx`.
    Special(&'static str),
    Int(u32),
    Float(FloatKind),
    Pointer(u32),
    Array {
        length: u64,
        element: Type,
    },
    Vector {
        length: u32,
        element: Type,
        scalable: bool,
    },
    /// A literal struct, or a named one that has a body.
    Struct {
        fields: &'a [Type],
        packed: bool,
    },
    /// A named struct without a body.
    Opaque,
    Function {
        result: Type,
        parameters: &'a [Type],
        variadic: bool,
    },
    /// A target extension type. The name is spelled with its quotes.
    Target {
        name: &'a str,
        types: &'a [Type],
        integers: &'a [u64],
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Array {
        length: u64,
        element: Type,
    },
    Vector {
        length: u32,
        element: Type,
        scalable: bool,
    },
    Struct {
        fields: Vec<Type>,
        packed: bool,
    },
    Function {
        result: Type,
        parameters: Vec<Type>,
        variadic: bool,
    },
    Target {
        name: String,
        types: Vec<Type>,
        integers: Vec<u64>,
    },
    /// The name is spelled as after `%`.
    Named(String),
}

pub(super) struct Compound {
    shape: Shape,
    /// The literal struct that is the body of a named one.
    body: OnceLock<Type>,
    pub layout: OnceLock<Option<CompoundLayout>>,
}

#[derive(Default)]
pub(crate) struct TypeTable {
    compounds: Interner<Shape, Compound>,
    /// What each `%name` stands for, by its spelling after the `%`.
    pub names: FxHashMap<Box<[u8]>, Type>,
    /// The length of the shortest of those names, once they are all known. Most locals have shorter ones.
    shortest_name: OnceLock<usize>,
}

impl TypeTable {
    /// This may be asked only when every type has been read.
    #[inline]
    pub fn is_name(&self, name: &[u8]) -> bool {
        let shortest = || self.names.keys().map(|name| name.len()).min().unwrap_or(usize::MAX);
        name.len() >= *self.shortest_name.get_or_init(shortest) && self.names.contains_key(name)
    }

    pub fn intern(&self, shape: &Shape) -> Type {
        let make = || Compound { shape: shape.clone(), body: OnceLock::new(), layout: OnceLock::new() };
        Type(COMPOUND | self.compounds.intern(shape, make))
    }

    /// Gives a named struct its body, once.
    pub fn define(&self, named: Type, body: Type) {
        if let Some(compound) = self.compound(named) {
            compound.body.get_or_init(|| body);
        }
    }

    pub(super) fn compound(&self, ty: Type) -> Option<&Compound> {
        ty.payload(COMPOUND).map(|index| self.compounds.get(index))
    }
}

impl Context {
    pub fn type_kind(&self, ty: Type) -> TypeKind<'_> {
        let Some(compound) = self.types.compound(ty) else {
            let payload = ty.0 & PAYLOAD;
            return match ty.0 & !PAYLOAD {
                INTEGER => TypeKind::Int(payload),
                POINTER => TypeKind::Pointer(payload),
                FLOAT => TypeKind::Float(FloatKind::ALL[payload as usize]),
                _ if ty == Type::VOID => TypeKind::Void,
                _ => TypeKind::Special(["metadata", "token", "label", "x86_amx", "x86_mmx"][payload as usize - 1]),
            };
        };
        match &compound.shape {
            &Shape::Array { length, element } => TypeKind::Array { length, element },
            &Shape::Vector { length, element, scalable } => TypeKind::Vector { length, element, scalable },
            Shape::Struct { fields, packed } => TypeKind::Struct { fields, packed: *packed },
            Shape::Function { result, parameters, variadic } => {
                TypeKind::Function { result: *result, parameters, variadic: *variadic }
            }
            Shape::Target { name, types, integers } => TypeKind::Target { name, types, integers },
            Shape::Named(_) => compound.body.get().map_or(TypeKind::Opaque, |&body| self.type_kind(body)),
        }
    }

    /// The name of a named struct, as it is spelled after `%`.
    pub fn type_name(&self, ty: Type) -> Option<&str> {
        match &self.types.compound(ty)?.shape {
            Shape::Named(name) => Some(name),
            _ => None,
        }
    }

    pub fn array_type(&self, length: u64, element: Type) -> Type {
        self.types.intern(&Shape::Array { length, element })
    }

    /// A vector of fixed length.
    pub fn vector_type(&self, length: u32, element: Type) -> Type {
        self.types.intern(&Shape::Vector { length, element, scalable: false })
    }

    pub fn struct_type(&self, fields: &[Type], packed: bool) -> Type {
        self.types.intern(&Shape::Struct { fields: fields.to_vec(), packed })
    }

    pub fn function_type(&self, result: Type, parameters: Vec<Type>, variadic: bool) -> Type {
        self.types.intern(&Shape::Function { result, parameters, variadic })
    }

    /// The type of the lanes of a vector; any other type itself.
    pub fn scalar_type(&self, ty: Type) -> Type {
        match self.type_kind(ty) {
            TypeKind::Vector { element, .. } => element,
            _ => ty,
        }
    }

    /// `element`, or a vector of it with as many lanes as `shape` if that is a vector.
    pub fn with_lanes_of(&self, shape: Type, element: Type) -> Type {
        match self.type_kind(shape) {
            TypeKind::Vector { length, scalable, .. } => {
                self.types.intern(&Shape::Vector { length, element, scalable })
            }
            _ => element,
        }
    }

    /// The type of a field of a struct or an element of an array, if `index` is in range.
    pub fn member_type(&self, aggregate: Type, index: u64) -> Option<Type> {
        match self.type_kind(aggregate) {
            TypeKind::Struct { fields, .. } => fields.get(index as usize).copied(),
            TypeKind::Array { length, element } => (index < length).then_some(element),
            _ => None,
        }
    }

    /// The type that `extractvalue` with these indices yields.
    pub fn indexed_type(&self, aggregate: Type, indices: &[u32]) -> Option<Type> {
        indices.iter().try_fold(aggregate, |ty, &index| self.member_type(ty, index.into()))
    }
}
