//! The intrinsics of LLVM 22. LLVM knows one by its name, and gives it its attributes whatever a declaration says.

use std::iter::successors;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Attribute, AttributeSet, AttributeValue, Context, Global, GlobalData, GlobalKind, Signature, TypeKind};

/// Until LLVM 22 these had one more parameter, at this index.
const LOST_PARAMETER: [(&str, usize); 6] = [
    ("lifetime.start", 0),
    ("lifetime.end", 0),
    ("masked.load", 1),
    ("masked.gather", 1),
    ("masked.store", 2),
    ("masked.scatter", 2),
];

/// These once lacked their last parameters.
const GAINED_PARAMETERS: [&str; 6] =
    ["annotation", "ptr.annotation", "var.annotation", "coro.end", "objectsize", "prefetch"];

/// No name in the table is longer.
const LONGEST_NAME: usize = 128;

/// More than the table has names.
const ROOM: usize = 3000;

/// An intrinsic, as one module declares or calls it.
#[derive(Clone, Debug)]
pub struct Intrinsic {
    /// Without `llvm.` and the types, as in `lifetime.start`.
    pub name: &'static str,
    pub signature: Signature,
}

struct Row {
    is_overloaded: bool,
    attributes: &'static str,
}

static TABLE: LazyLock<FxHashMap<&str, Row>> = LazyLock::new(|| {
    let (mut table, mut attributes) = (FxHashMap::with_capacity_and_hasher(ROOM, Default::default()), "");
    for line in include_str!("intrinsics.tsv").lines() {
        match line.strip_prefix(' ') {
            Some(name) => {
                table.insert(name.trim_end_matches('*'), Row { is_overloaded: name.ends_with('*'), attributes });
            }
            None => attributes = line,
        }
    }
    table
});

/// Builds the table now, for a caller that has a thread to spare.
pub fn prepare_intrinsics() {
    LazyLock::force(&TABLE);
}

/// The longest name in the table that `name` is, or continues with types.
fn look_up(name: &str) -> Option<(&'static str, &'static Row)> {
    let start = &name[..name.floor_char_boundary(LONGEST_NAME)];
    let mut prefixes = successors(Some(start), |prefix| Some(prefix.rsplit_once('.')?.0));
    let (&known, row) = prefixes.find_map(|prefix| TABLE.get_key_value(prefix))?;
    (row.is_overloaded || known == name).then_some((known, row))
}

impl GlobalData {
    /// What follows `llvm.` in the name of a function that has no body.
    pub fn intrinsic_name(&self) -> Option<&str> {
        let is_declaration = self.kind == GlobalKind::Function && self.body.is_none();
        self.name.trim_matches('"').strip_prefix("llvm.").filter(|_| is_declaration)
    }
}

impl Context {
    /// The intrinsic that `global` is, if the table has its name and the number of its parameters.
    #[inline]
    pub fn known_intrinsic(&self, global: Global) -> Option<&Intrinsic> {
        let global = self.global(global);
        global.intrinsic.get_or_init(|| self.find_intrinsic(global).map(Box::new)).as_deref()
    }

    /// The attributes that a function has when it is called.
    #[inline]
    pub fn callee_signature(&self, global: Global) -> &Signature {
        self.known_intrinsic(global).map_or(&self.global(global).signature, |intrinsic| &intrinsic.signature)
    }

    fn find_intrinsic(&self, global: &GlobalData) -> Option<Intrinsic> {
        let (name, row) = look_up(global.intrinsic_name()?)?;
        let TypeKind::Function { parameters: declared, .. } = self.type_kind(global.value_type) else { return None };
        let mut sets = row.attributes.split('\t').map(|column| self.listed_attributes(column));
        let mut signature = Signature { function: sets.next()?, result: sets.next()?, parameters: sets.collect() };
        let parameters = &mut signature.parameters;
        if let Some(&(_, index)) = LOST_PARAMETER.iter().find(|row| row.0 == name && declared.len() > parameters.len())
        {
            parameters.insert(index, AttributeSet::EMPTY);
        } else if GAINED_PARAMETERS.contains(&name) {
            parameters.truncate(declared.len());
        }
        (parameters.len() == declared.len()).then_some(Intrinsic { name, signature })
    }

    fn listed_attributes(&self, column: &str) -> AttributeSet {
        let words = column.split(' ').filter(|&word| word != "-");
        self.attribute_set(&words.map(listed_attribute).collect::<Vec<_>>())
    }
}

fn listed_attribute(word: &str) -> Attribute {
    let Some((name, arguments)) = word.trim_end_matches(')').split_once('(') else {
        return Attribute { name: word.to_owned(), value: AttributeValue::None };
    };
    let value = arguments.parse().map_or_else(|_| AttributeValue::Arguments(arguments.to_owned()), AttributeValue::Int);
    Attribute { name: name.to_owned(), value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_is_found_whatever_its_types() {
        assert!(TABLE.len() > 500);
        for (&name, row) in TABLE.iter() {
            assert_eq!(look_up(name).map(|found| found.0), Some(name));
            for types in ["p0.p0.i64", "nxv4bf16", "s_struct.pairs", "tspirv.Imaget", "isVoid", "x86amx"] {
                assert_eq!(look_up(&format!("{name}.{types}")).map(|found| found.0), row.is_overloaded.then_some(name));
            }
        }
    }
}
