//! A module, and the part of it that all functions share.

use std::sync::{Arc, OnceLock};

use cranelift_entity::entity_impl;
use rustc_hash::FxHashMap;

use super::attributes::AttributeList;
use super::builder::CallShape;
use super::globals::Globals;
use super::interner::Interner;
use super::metadata::MetadataTable;
use super::types::TypeTable;
use super::{Attribute, AttributeSet, DataLayout, Function, Item, Node, Source, Span, Values};
use super::{Call, Global};

/// One file of LLVM IR.
pub struct Module {
    pub(crate) context: Context,
    /// The functions that have a body, in the order of the input.
    pub(crate) functions: Vec<Function>,
}

impl Module {
    /// What the user should hear about the input, such as that old syntax was upgraded. Each is one line.
    pub fn notes(&self) -> &[String] {
        &self.context.notes
    }
}

/// The spellings that differ between LLVM versions. New instructions follow those of the input.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dialect {
    /// Debug information is calls of `llvm.dbg.*`, not `#dbg_*` records.
    pub debug_intrinsics: bool,
    /// Lifetime markers take a size before the address.
    pub sized_lifetimes: bool,
}

/// An interned word: the kind of a metadata attachment, or the tag of an operand bundle.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(u32);
entity_impl!(Symbol, "symbol");

impl Symbol {
    pub const DBG: Self = Self(0);
    pub const TBAA: Self = Self(1);
}

/// Everything in a module but the bodies of its functions.
pub struct Context {
    pub source: Source,
    pub dialect: Dialect,
    /// `None` if the input names a target whose layout is not known. Then no type has a size.
    pub data_layout: Option<DataLayout>,
    /// The target triple, which is empty if the input has none.
    pub triple: String,
    /// What the user should hear about the input, one line each.
    pub notes: Vec<String>,
    /// The initializers of variables, and the targets of aliases.
    pub initializers: Values,
    pub(crate) items: Vec<Item>,
    /// Whether the syntax is that of before 3.7, if the input shows it. This is only worked out on demand.
    pub(crate) has_untyped_loads: OnceLock<Option<bool>>,
    pub(crate) globals: Globals,
    pub(crate) types: TypeTable,
    pub(crate) metadata: MetadataTable,
    /// Parses the definition of a numbered node, when it is first read.
    pub(super) decode_node: fn(&Context, Span) -> Node,
    pub(crate) attribute_groups: FxHashMap<u32, AttributeSet>,
    pub(super) attribute_sets: Interner<Vec<Attribute>, AttributeList>,
    symbols: Interner<String>,
    pub(super) intrinsic_calls: Interner<CallShape, (Global, Arc<Call>)>,
}

impl Context {
    pub fn new(source: Source, decode_node: fn(&Context, Span) -> Node) -> Self {
        let context = Self {
            source,
            decode_node,
            dialect: Dialect::default(),
            data_layout: Some(DataLayout::default()),
            triple: String::new(),
            notes: Vec::new(),
            initializers: Values::default(),
            items: Vec::new(),
            has_untyped_loads: OnceLock::new(),
            globals: Globals::default(),
            types: TypeTable::default(),
            metadata: MetadataTable::default(),
            attribute_groups: FxHashMap::default(),
            attribute_sets: Interner::default(),
            symbols: Interner::default(),
            intrinsic_calls: Interner::default(),
        };
        // These take the ids that their constants promise.
        context.attribute_set(&[]);
        context.symbols.push("dbg".to_owned());
        context.symbols.push("tbaa".to_owned());
        context
    }

    pub fn symbol(&self, text: &str) -> Symbol {
        match text {
            "dbg" => Symbol::DBG,
            "tbaa" => Symbol::TBAA,
            _ => Symbol(self.symbols.intern(text, || text.to_owned())),
        }
    }

    pub fn symbol_count(&self) -> usize {
        self.symbols.iter().count()
    }

    pub fn symbol_text(&self, symbol: Symbol) -> &str {
        self.symbols.get(symbol.0)
    }
}
