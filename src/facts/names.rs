//! The words that rules and facts exchange, such as opcodes and attributes, as numbers.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use cranelift_entity::{EntityRef, entity_impl};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::datalog::Program;
use crate::ir::{Context, Global, Metadata, Opcode, Symbol, TypeKind};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(u32);
entity_impl!(Name, "name");

/// Declares the words that facts answer with, so that each is looked up once and not for every row.
macro_rules! words {
    ($($word:ident = $text:literal,)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Word {
            $($word,)*
        }

        const WORDS: &[&str] = &[$($text),*];
    };
}

words! {
    Argument = "argument", Instruction = "instruction", Integer = "integer", Float = "float", Zero = "zero",
    Undef = "undef", Poison = "poison", Global = "global", Expression = "expression", Other = "other",
    Pointer = "pointer", Vector = "vector", ScalableVector = "scalable vector", Struct = "struct", Array = "array",
    Void = "void", Read = "read", Write = "write", Inaccessible = "inaccessible", Errno = "errno", Result = "result",
    Provenance = "provenance", ReadProvenance = "read_provenance", Address = "address",
    Effects = "effects", Exits = "exits", Captures = "captures", ModuleFlags = "llvm.module.flags",
}

const REMEMBERED_NODES: usize = 1024;

/// The words in the header of a function's definition.
pub(super) struct Header {
    pub linkage: Name,
    pub marks: Vec<Name>,
}

/// The names of one rule set and one module. Threads share it.
pub struct Names<'a> {
    program: &'a Program,
    /// Words of the input that no rule mentions.
    others: Mutex<IndexSet<String, FxBuildHasher>>,
    words: Vec<Name>,
    opcodes: [Name; Opcode::COUNT],
    /// By name, for those that rules mention.
    named_opcodes: Vec<Option<Opcode>>,
    symbols: Vec<OnceLock<Name>>,
    /// For the globals of the input.
    intrinsics: Vec<Option<Name>>,
    globals: Vec<OnceLock<Name>>,
    headers: Vec<OnceLock<Box<Header>>>,
    /// Some nodes that were asked about, each beside its name. Rules ask about few of the many that there may be.
    nodes: Vec<AtomicU64>,
    named_metadata: OnceLock<Vec<(Name, Metadata)>>,
}

impl<'a> Names<'a> {
    pub fn new(program: &'a Program, context: &Context) -> Self {
        let globals = context.globals().len();
        let mut names = Names {
            program,
            others: Mutex::default(),
            words: Vec::new(),
            symbols: vec![OnceLock::new(); context.symbol_count()],
            opcodes: [Name(0); Opcode::COUNT],
            named_opcodes: program.names.iter().map(|word| Opcode::from_keyword(word)).collect(),
            globals: vec![OnceLock::new(); globals],
            intrinsics: Vec::new(),
            headers: std::iter::repeat_with(OnceLock::new).take(globals).collect(),
            nodes: std::iter::repeat_with(|| AtomicU64::new(u64::MAX)).take(REMEMBERED_NODES).collect(),
            named_metadata: OnceLock::new(),
        };
        names.words = WORDS.iter().map(|word| names.name(word)).collect();
        names.opcodes = std::array::from_fn(|opcode| names.name(Opcode::KEYWORDS[opcode]));
        names.intrinsics = context.globals().map(|(global, _)| names.find_intrinsic(context, global)).collect();
        names
    }

    #[inline]
    pub(super) fn word(&self, word: Word) -> Name {
        self.words[word as usize]
    }

    pub fn name(&self, text: &str) -> Name {
        Name::new(self.program.names.get_index_of(text).unwrap_or_else(|| {
            let mut others = self.others.lock().unwrap_or_else(PoisonError::into_inner);
            self.program.names.len() + others.get_index_of(text).unwrap_or_else(|| others.insert_full(text.into()).0)
        }))
    }

    #[inline]
    pub fn text(&self, name: Name) -> Cow<'a, str> {
        self.program.names.get_index(name.index()).map_or_else(|| self.other_text(name).into(), Cow::from)
    }

    fn other_text(&self, name: Name) -> String {
        self.others.lock().unwrap_or_else(PoisonError::into_inner)[name.index() - self.program.names.len()].clone()
    }

    #[inline]
    pub(super) fn as_opcode(&self, name: Name) -> Option<Opcode> {
        self.named_opcodes.get(name.index()).map_or_else(|| Opcode::from_keyword(&self.other_text(name)), |it| *it)
    }

    #[inline]
    pub(super) fn opcode(&self, opcode: Opcode) -> Name {
        self.opcodes[opcode as usize]
    }

    #[inline]
    pub(super) fn header(&self, context: &Context, function: Global) -> Option<&Header> {
        let global = Some(context.global(function)).filter(|global| global.body.is_some())?;
        let read = || {
            let variadic = matches!(context.type_kind(global.value_type), TypeKind::Function { variadic: true, .. });
            let flags = [(variadic, "variadic"), (global.dso_local, "dso_local")];
            let words = (flags.into_iter().filter(|flag| flag.0).map(|flag| flag.1))
                .chain(global.function_data.iter().map(|data| context.symbol_text(data.0)))
                .chain(context.attributes(global.signature.function).iter().map(|it| it.name.trim_matches('"')));
            let mut marks: Vec<_> =
                words.filter_map(|word| self.program.names.get_index_of(word)).map(Name::new).collect();
            marks.sort_unstable();
            marks.dedup();
            Box::new(Header { linkage: self.name(global.linkage.keyword()), marks })
        };
        Some(self.headers.get(function.index())?.get_or_init(read))
    }

    /// The lists of nodes that the module names, such as `llvm.module.flags`.
    pub(super) fn named_metadata(&self, context: &Context) -> &[(Name, Metadata)] {
        let named = |(name, list)| Some((self.name(str::from_utf8(name).ok()?), list));
        self.named_metadata.get_or_init(|| context.named_lists().filter_map(named).collect())
    }

    #[inline]
    pub(super) fn of_symbol(&self, context: &Context, symbol: Symbol) -> Name {
        let find = || self.name(context.symbol_text(symbol));
        self.symbols.get(symbol.index()).map_or_else(find, |known| *known.get_or_init(find))
    }

    #[inline]
    pub(super) fn of_global(&self, context: &Context, global: Global) -> Name {
        let find = || self.name(&context.global(global).name);
        self.globals.get(global.index()).map_or_else(find, |known| *known.get_or_init(find))
    }

    /// The string that a node starts with.
    pub(super) fn of_node(&self, context: &Context, node: Metadata) -> Option<Name> {
        let (slot, key) = (&self.nodes[node.index() % REMEMBERED_NODES], u64::from(node.as_u32()));
        let known = slot.load(Ordering::Relaxed);
        if known >> 32 == key {
            return Some(Name(known as u32));
        }
        let name = self.name(context.node(node).operands.first()?.string()?);
        slot.store(key << 32 | u64::from(name.0), Ordering::Relaxed);
        Some(name)
    }

    #[inline]
    pub(super) fn intrinsic(&self, context: &Context, global: Global) -> Option<Name> {
        self.intrinsics.get(global.index()).copied().unwrap_or_else(|| self.find_intrinsic(context, global))
    }

    #[cold]
    #[inline(never)]
    fn find_intrinsic(&self, context: &Context, global: Global) -> Option<Name> {
        match context.known_intrinsic(global) {
            Some(known) => Some(self.name(known.name)),
            None => context.global(global).intrinsic_name().map(|name| self.name(without_types(name))),
        }
    }
}

/// The name of an intrinsic that the table lacks, up to the first part that looks like a type.
fn without_types(name: &str) -> &str {
    let is_type = |part: &str| {
        let sized = |prefix: &&str| part.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric));
        ["i", "f", "bf", "ppcf", "p", "v", "nxv", "a"].iter().any(sized) || part.starts_with("sl_")
    };
    name.match_indices('.').find(|(dot, _)| is_type(&name[dot + 1..])).map_or(name, |(dot, _)| &name[..dot])
}
