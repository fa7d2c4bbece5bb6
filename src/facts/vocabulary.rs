//! The inputs of `rules/inputs/spellings.dl`, and the names that other inputs can give.

use super::{Facts, Name};
use crate::ir::{Block, Flags, FloatKind, Global, Linkage, Opcode, Ordering, Predicate, Type, Value};
use crate::text::{block_text, global_text, plain_name, value_text};

/// Every name that a column of an input can hold. Attributes, intrinsics and the like have no such list.
pub fn vocabulary(input: &str, column: &str) -> Option<Vec<&'static str>> {
    let names = match (input, column) {
        ("instruction" | "opcode", _) => Opcode::KEYWORDS.to_vec(),
        ("atomic", _) => Ordering::KEYWORDS.to_vec(),
        ("compares", _) => Predicate::KEYWORDS.to_vec(),
        ("has_flag", _) => Flags::KEYWORDS.iter().map(|row| row.1).chain(["musttail", "cleanup"]).collect(),
        ("float_format", _) => FloatKind::ALL.map(FloatKind::keyword).to_vec(),
        (_, "linkage") => Linkage::KEYWORDS.to_vec(),
        ("value_kind", _) => {
            vec![
                "argument",
                "instruction",
                "integer",
                "float",
                "zero",
                "undef",
                "poison",
                "global",
                "expression",
                "other",
            ]
        }
        ("type_kind", _) => {
            vec!["integer", "float", "pointer", "vector", "scalable vector", "struct", "array", "void", "other"]
        }
        ("global_kind", _) => vec!["variable", "function", "alias", "ifunc"],
        ("global_property", _) => vec!["constant", "defined", "thread_local", "dso_local", "comdat"],
        ("written_effect", "access") => vec!["read", "write"],
        ("written_effect", "memory") => vec!["argument", "inaccessible", "errno", "other"],
        ("written_capture", "component") => vec!["provenance", "read_provenance", "address"],
        ("written_capture", "route") => vec!["result", "other"],
        _ => return None,
    };
    Some(names.into_iter().filter(|name| !name.is_empty()).collect())
}

impl Facts<'_> {
    /// The first of `things` that has the name `spelling`, with or without quotes and escapes.
    fn called<T: Copy>(
        &self,
        spelling: Name,
        mut things: impl Iterator<Item = T>,
        text: impl Fn(T) -> String,
    ) -> Option<T> {
        let parts = |text: &str| text.split_at_checked(1).map(|(sigil, name)| (sigil.to_owned(), plain_name(name)));
        let wanted = parts(&self.names.text(spelling));
        things.find(|&thing| parts(&text(thing)) == wanted)
    }

    pub(super) fn value_spelled(&self, spelling: Name) -> Option<Value> {
        self.called(spelling, self.named_values(), |value| value_text(self.context, self.function, value))
    }

    pub(super) fn block_spelled(&self, spelling: Name) -> Option<Block> {
        self.called(spelling, self.function.block_order(), |block| block_text(self.function, block))
    }

    pub(super) fn global_spelled(&self, spelling: Name) -> Option<Global> {
        self.called(spelling, self.any_global(), |global| global_text(self.context, global))
    }

    /// The arguments, the instructions that have a result, and the globals that the function uses.
    pub fn named_values(&self) -> impl Iterator<Item = Value> {
        let function = self.function;
        let globals = function.all_values().filter(|&value| function.as_global(value).is_some());
        let results = function.all_instructions().filter(|&value| function.ty(value) != Type::VOID);
        function.arguments().iter().copied().chain(results).chain(globals)
    }
}
