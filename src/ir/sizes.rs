//! The sizes, alignments and field offsets of types under the module's data layout.

use super::data_layout::Alignments;
use super::{Context, Type, TypeKind};

/// Larger types have no size here, which keeps all arithmetic on bits and bytes within an `i64`.
const MAX_BYTES: u64 = 1 << 59;

/// Whether LLVM has an alignment of so many bytes.
pub fn is_alignment(bytes: u64) -> bool {
    bytes.is_power_of_two() && bytes <= 1 << 32
}

/// How a type lies in memory. Everything but `bits` is in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TypeLayout {
    pub bits: u64,
    /// The bytes that a load or store touches.
    pub store_size: u64,
    /// The distance between neighbours in an array.
    pub alloc_size: u64,
    pub abi_alignment: u64,
    pub preferred_alignment: u64,
    /// The sizes are to be multiplied by `vscale`.
    pub scalable: bool,
}

/// The alignment of wide integers in newer versions of LLVM; see `DataLayout::has_disputed_integers`.
const DISPUTED_ALIGNMENT: u64 = 16;

pub(super) struct CompoundLayout {
    layout: TypeLayout,
    offsets: Vec<u64>,
    is_disputed: bool,
}

impl TypeLayout {
    fn new(bits: u64, alignments: Alignments, scalable: bool) -> Option<Self> {
        let store_size = bits.div_ceil(8);
        (store_size <= MAX_BYTES).then(|| Self {
            bits,
            store_size,
            alloc_size: store_size.next_multiple_of(alignments.abi),
            abi_alignment: alignments.abi,
            preferred_alignment: alignments.preferred,
            scalable,
        })
    }
}

impl Context {
    /// The layout of a type of fixed size. `None` if it is unsized, scalable or huge, or the data layout is unknown.
    pub fn layout(&self, ty: Type) -> Option<TypeLayout> {
        self.minimum_layout(ty).filter(|layout| !layout.scalable)
    }

    /// Like [`Self::layout`], but a scalable type has the layout that it takes when `vscale` is 1.
    pub fn minimum_layout(&self, ty: Type) -> Option<TypeLayout> {
        let target = self.data_layout.as_ref()?;
        let (bits, alignments) = if let Some(bits) = ty.int_bits() {
            (bits, target.integer_alignments(bits))
        } else if let Some(space) = ty.address_space() {
            (target.pointer_bits(space), target.pointer_alignments(space))
        } else if let Some(kind) = ty.float_kind() {
            (kind.bits(), target.float_alignments(kind.bits()))
        } else {
            return self.compound_layout(ty).map(|compound| compound.layout);
        };
        let layout = TypeLayout::new(bits.into(), alignments, false)?;
        (!self.is_disputed(ty) || layout.alloc_size.is_multiple_of(DISPUTED_ALIGNMENT)).then_some(layout)
    }

    /// Whether versions of LLVM disagree on the alignment of a type.
    fn is_disputed(&self, ty: Type) -> bool {
        self.data_layout.as_ref().is_some_and(|target| target.has_disputed_integers)
            && (ty.int_bits() > Some(64) || self.compound_layout(ty).is_some_and(|compound| compound.is_disputed))
    }

    pub fn bit_size(&self, ty: Type) -> Option<u64> {
        self.layout(ty).map(|layout| layout.bits)
    }

    #[inline]
    pub fn store_size(&self, ty: Type) -> Option<u64> {
        match ty.int_bits() {
            // Most accesses are of these, and need no look at alignments.
            Some(bits @ ..=64) => self.data_layout.as_ref().map(|_| bits.div_ceil(8).into()),
            _ => match ty.address_space() {
                Some(space) => self.data_layout.as_ref().map(|layout| layout.pointer_bits(space).div_ceil(8).into()),
                None => self.layout(ty).map(|layout| layout.store_size),
            },
        }
    }

    #[inline]
    pub fn alloc_size(&self, ty: Type) -> Option<u64> {
        // Most steps are by bytes, which no layout pads.
        if ty == Type::I8 { self.store_size(ty) } else { self.layout(ty).map(|layout| layout.alloc_size) }
    }

    /// Scalable types have an alignment too.
    pub fn abi_alignment(&self, ty: Type) -> Option<u64> {
        self.minimum_layout(ty).map(|layout| layout.abi_alignment)
    }

    pub fn preferred_alignment(&self, ty: Type) -> Option<u64> {
        self.minimum_layout(ty).map(|layout| layout.preferred_alignment)
    }

    /// The byte offset of each field of a struct of fixed size.
    pub fn field_offsets(&self, ty: Type) -> Option<&[u64]> {
        let compound = self.compound_layout(ty).filter(|compound| !compound.layout.scalable)?;
        matches!(self.type_kind(ty), TypeKind::Struct { .. }).then_some(&compound.offsets)
    }

    /// The integer type in which offsets from a pointer of this type are computed.
    pub fn index_type(&self, pointer: Type) -> Option<Type> {
        Some(Type::int(self.data_layout.as_ref()?.index_bits(pointer.address_space()?)))
    }

    fn compound_layout(&self, ty: Type) -> Option<&CompoundLayout> {
        self.types.compound(ty)?.layout.get_or_init(|| self.compute_layout(ty)).as_ref()
    }

    fn compute_layout(&self, ty: Type) -> Option<CompoundLayout> {
        let target = self.data_layout.as_ref()?;
        let (mut offsets, mut is_disputed) = (Vec::new(), false);
        let layout = match self.type_kind(ty) {
            TypeKind::Array { length, element } => {
                is_disputed = self.is_disputed(element);
                let element = self.minimum_layout(element)?;
                let alignments = Alignments { abi: element.abi_alignment, preferred: element.preferred_alignment };
                TypeLayout::new(length.checked_mul(element.alloc_size * 8)?, alignments, element.scalable)
            }
            TypeKind::Vector { length, element, scalable } => {
                let bits = self.bit_size(element)?.checked_mul(length.into())?;
                TypeLayout::new(bits, target.vector_alignments(bits), scalable)
            }
            TypeKind::Struct { fields, packed } => {
                let (mut size, mut strictest, mut scalable) = (0u64, 1, false);
                for &ty in fields {
                    let field = self.minimum_layout(ty)?;
                    let alignment = if packed { 1 } else { field.abi_alignment };
                    let offset = size.next_multiple_of(alignment);
                    if !packed && self.is_disputed(ty) {
                        is_disputed = offset.is_multiple_of(DISPUTED_ALIGNMENT).then_some(true)?;
                    }
                    offsets.push(offset);
                    size = Some(offset + field.alloc_size).filter(|&size| size <= MAX_BYTES)?;
                    strictest = strictest.max(alignment);
                    scalable |= field.scalable;
                }
                let abi = if packed { 1 } else { strictest.max(target.aggregates.abi) };
                let alignments = Alignments { abi, preferred: strictest.max(target.aggregates.preferred) };
                TypeLayout::new(size.next_multiple_of(strictest) * 8, alignments, scalable)
            }
            _ => None,
        };
        let layout = layout.filter(|layout| !is_disputed || layout.alloc_size.is_multiple_of(DISPUTED_ALIGNMENT))?;
        Some(CompoundLayout { layout, offsets, is_disputed })
    }
}
