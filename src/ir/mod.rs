//! The in-memory form of LLVM IR.
//!
//! A [`Module`] is a [`Context`], which passes share, and functions, which they edit one each. Whatever a pass may add
//! to the context (types, attribute sets, metadata, intrinsics) is added through `&Context`. The ids of such additions
//! depend on the order of threads, so they must never decide an order.

mod attributes;
mod builder;
mod bytes;
mod constants;
mod context;
mod data_layout;
mod debug;
mod edit;
mod fault;
mod function;
mod globals;
mod instruction;
mod interner;
mod intrinsics;
mod items;
mod leaves;
mod memory_form;
mod metadata;
mod names;
mod opcode;
mod printable;
mod sizes;
mod source;
mod targets;
mod types;
mod values;

pub use attributes::{Access, Attribute, AttributeSet, AttributeValue, Attributes, Captures, MemoryEffects, Signature};
pub use builder::{Builder, Position};
pub use context::{Context, Module, Symbol};
pub use data_layout::DataLayout;
pub use debug::{DebugKind, DebugRecord, ExpressionOperation, LocationForm};
pub use fault::{Fault, InputError};
pub(crate) use function::BlockEntry;
pub use function::{Block, Function, Predecessors};
pub use globals::{Global, GlobalData, GlobalKind, Linkage, UnnamedAddress};
pub use instruction::{Atomic, Bundle, Call, Details, Instruction};
pub use interner::interned;
pub use intrinsics::prepare_intrinsics;
pub(crate) use items::{Item, ItemKind};
pub use memory_form::{BlockMemory, MemoryAccess, MemoryForm, State};
pub(crate) use metadata::NumberedNode;
pub use metadata::{Attachment, Metadata, MetadataOperand, Node};
pub use names::Name;
pub(crate) use names::PackedName;
pub use opcode::{Flags, Opcode, Ordering, Predicate};
pub use printable::{is_unprintable, printable, printable_json, printable_lines};
pub use sizes::is_alignment;
pub use source::{Source, Span};
pub(crate) use types::Shape;
pub use types::{FloatKind, Type, TypeKind};
pub(crate) use values::{Entry, History};
pub use values::{Value, ValueKind, Values};
