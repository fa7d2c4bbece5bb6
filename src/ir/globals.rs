//! Global variables, functions, aliases and ifuncs.

use std::sync::OnceLock;

use cranelift_entity::{EntityRef, entity_impl};
use rustc_hash::FxHashMap;

use super::interner::Interner;
use super::intrinsics::Intrinsic;
use super::opcode::keywords;
use super::{Attachment, AttributeSet, Context, Signature, Span, Symbol, Type, Value};

/// Anything named with `@`. Those that the input defines or declares are numbered in its order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Global(u32);
entity_impl!(Global, "global");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GlobalKind {
    Variable,
    #[default]
    Function,
    Alias,
    IFunc,
}

keywords! {
    #[derive(Default)]
    Linkage {
        #[default]
        External = "external",
        Private = "private",
        Internal = "internal",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Common = "common",
        Appending = "appending",
        ExternWeak = "extern_weak",
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UnnamedAddress {
    #[default]
    No,
    Local,
    Global,
}

#[derive(Clone, Debug, Default)]
pub struct GlobalData {
    /// As it is spelled after `@`, with quotes if it needs them.
    pub name: String,
    pub kind: GlobalKind,
    pub linkage: Linkage,
    /// Stated, or implied by linkage or visibility.
    pub dso_local: bool,
    pub constant: bool,
    pub thread_local: bool,
    pub externally_initialized: bool,
    pub unnamed_address: UnnamedAddress,
    pub address_space: u32,
    pub alignment: Option<u64>,
    /// The type of a variable's contents, or a function's type.
    pub value_type: Type,
    /// A variable's initializer, an alias's target or an ifunc's resolver, in [`Context::initializers`].
    pub initializer: Option<Value>,
    /// The index of a defined function in [`super::Module::functions`].
    pub body: Option<usize>,
    /// As it is written. Calls go by [`Context::callee_signature`].
    pub signature: Signature,
    pub attachments: Vec<Attachment>,
    /// Where it is defined or declared; for a function, the header. Empty for an intrinsic that the input lacks.
    pub origin: Span,
    /// The words between `=` and `global`, `constant`, `alias` or `ifunc`.
    pub(crate) head: AttributeSet,
    /// What follows each comma after the initializer.
    pub(crate) clauses: Vec<AttributeSet>,
    /// A function's `prefix`, `prologue` and `personality`, in [`Context::initializers`].
    pub(crate) function_data: Vec<(Symbol, Value)>,
    /// An intrinsic that the output has to declare.
    pub(crate) needs_declaration: bool,
    /// The contents of a constant that a rewrite made, which the output has to define.
    pub bytes: Option<Box<[u8]>>,
    pub(crate) intrinsic: OnceLock<Option<Box<Intrinsic>>>,
}

#[derive(Default)]
pub(crate) struct Globals {
    pub declared: Vec<GlobalData>,
    pub names: FxHashMap<Box<[u8]>, Global>,
    /// Intrinsics that the input calls without a declaration, or that a rewrite needs, and the constants that one made.
    /// One name may be called with several types, since LLVM completes it.
    pub added: Interner<(String, Type), GlobalData>,
}

impl Context {
    #[inline]
    pub fn global(&self, global: Global) -> &GlobalData {
        let Globals { declared, added, .. } = &self.globals;
        declared.get(global.index()).unwrap_or_else(|| added.get(global.0 - declared.len() as u32))
    }

    /// The globals that the input defines or declares, in its order.
    pub fn globals(&self) -> impl ExactSizeIterator<Item = (Global, &GlobalData)> {
        self.globals.declared.iter().enumerate().map(|(index, data)| (Global::new(index), data))
    }

    /// The global that the input defines or declares with this spelling after `@`.
    pub fn find_global(&self, name: &str) -> Option<Global> {
        self.globals.names.get(name.as_bytes()).copied()
    }

    /// The intrinsic of this name. If the input lacks it, the output declares it with the function type `ty`.
    pub fn intrinsic(&self, name: &str, ty: Type) -> Global {
        self.find_global(name).unwrap_or_else(|| self.add_intrinsic(name, ty, true))
    }

    /// A private constant with these contents. It is named after them, so equal tables are one, in any order of work.
    pub fn constant_table(&self, bytes: &[u8], alignment: u64) -> Global {
        let mut hasher = fnv::FnvHasher::default();
        std::hash::Hasher::write(&mut hasher, bytes);
        let stem = format!("table.{:016x}.{alignment}", std::hash::Hasher::finish(&hasher));
        let names = (0..).map(|clashes| format!("{stem}{}", ".again".repeat(clashes)));
        let value_type = self.array_type(bytes.len() as u64, Type::I8);
        let add = |name: String| {
            let make = || GlobalData {
                name: name.clone(),
                kind: GlobalKind::Variable,
                linkage: Linkage::Private,
                dso_local: true,
                constant: true,
                alignment: Some(alignment),
                value_type,
                bytes: Some(bytes.into()),
                ..GlobalData::default()
            };
            Global(self.globals.declared.len() as u32 + self.globals.added.intern(&(name.clone(), value_type), make))
        };
        let mut tables = names.filter(|name| self.find_global(name).is_none()).map(add);
        tables.find(|&table| self.global(table).bytes.as_deref() == Some(bytes)).expect("the names never run out")
    }

    pub(crate) fn add_intrinsic(&self, name: &str, value_type: Type, needs_declaration: bool) -> Global {
        let make = || GlobalData { name: name.to_owned(), value_type, needs_declaration, ..GlobalData::default() };
        Global(self.globals.declared.len() as u32 + self.globals.added.intern(&(name.to_owned(), value_type), make))
    }
}
