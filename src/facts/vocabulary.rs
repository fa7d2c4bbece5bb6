//! The names that the inputs can give, by which a misspelt one in a rule is found.

use crate::ir::{Flags, FloatKind, Linkage, Opcode, Ordering, Predicate};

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
