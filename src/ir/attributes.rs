//! Attributes of functions, calls and parameters. They are kept by name, so unknown ones pass through.

use std::sync::OnceLock;

use cranelift_entity::entity_impl;
use smallvec::SmallVec;

use super::{Context, Type};

/// An interned list of attributes. Read it with [`Context::attributes`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AttributeSet(u32);
entity_impl!(AttributeSet, "attributes");

impl AttributeSet {
    pub const EMPTY: Self = Self(0);
}

/// The attributes of a function or of a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Signature {
    pub function: AttributeSet,
    /// All the words before the result type, so the calling convention too.
    pub result: AttributeSet,
    pub parameters: SmallVec<[AttributeSet; 4]>,
}

impl Signature {
    pub fn parameter(&self, index: usize) -> AttributeSet {
        self.parameters.get(index).copied().unwrap_or_default()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Attribute {
    /// A string attribute's name includes its quotes. A reference to a group has an empty name.
    pub name: String,
    pub value: AttributeValue,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AttributeValue {
    None,
    /// As in `align 8` and `dereferenceable(8)`.
    Int(u64),
    /// As in `byval(i32)`.
    Type(Type),
    /// Anything else in parentheses, without them.
    Arguments(String),
    /// What follows `=`, with its quotes.
    String(String),
    /// As in `#0`.
    Group(u32),
}

bitflags::bitflags! {
    /// What may be done to some memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Access: u8 {
        const READ = 1;
        const WRITE = 2;
    }

    /// What may be captured of a pointer. The wider components include the narrower ones.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Captures: u8 {
        const ADDRESS_IS_NULL = 1;
        const ADDRESS = 1 | 2;
        const READ_PROVENANCE = 4;
        const PROVENANCE = 4 | 8;
    }
}

/// What a function may do to each kind of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryEffects {
    /// Memory reached through pointer arguments.
    pub argument: Access,
    /// Memory that the module cannot reach, target state included.
    pub inaccessible: Access,
    pub errno: Access,
    pub other: Access,
}

impl MemoryEffects {
    fn everywhere(access: Access) -> Self {
        Self { argument: access, inaccessible: access, errno: access, other: access }
    }

    /// The effects that both allow, as for a call and its callee.
    pub fn intersection(self, with: Self) -> Self {
        Self {
            argument: self.argument & with.argument,
            inaccessible: self.inaccessible & with.inaccessible,
            errno: self.errno & with.errno,
            other: self.other & with.other,
        }
    }

    /// Decodes the arguments of `memory(..)`. Whatever is not understood widens the effects.
    fn parse(arguments: &str) -> Self {
        let access = |word: &str| match word.trim() {
            "none" => Access::empty(),
            "read" => Access::READ,
            "write" => Access::WRITE,
            _ => Access::all(),
        };
        let mut effects = Self::everywhere(Access::empty());
        let mut target = Access::empty();
        for part in arguments.split(',') {
            match part.split_once(':').map(|(location, word)| (location.trim(), access(word))) {
                None => effects = Self::everywhere(access(part)),
                Some(("argmem", access)) => effects.argument = access,
                Some(("inaccessiblemem", access)) => effects.inaccessible = access,
                Some(("errnomem", access)) => effects.errno = access,
                Some((location, access)) if location.starts_with("target_mem") => target |= access,
                Some((_, access)) => effects.other |= access,
            }
        }
        effects.inaccessible |= target;
        effects
    }
}

/// An attribute set, opened for reading.
#[derive(Clone, Copy)]
pub struct Attributes<'a> {
    context: &'a Context,
    own: &'a AttributeList,
}

#[derive(Default)]
pub(super) struct AttributeList {
    list: Vec<Attribute>,
    /// These are decoded once, since every call in a loop is asked for them.
    memory: OnceLock<MemoryEffects>,
    captures: OnceLock<(Captures, Captures)>,
    /// A bit for the [`fingerprint`] of each name, which rules most others out.
    names: OnceLock<u64>,
}

#[inline]
fn fingerprint(name: &str) -> u8 {
    (name.len() as u8).wrapping_mul(11).wrapping_add(name.as_bytes().get(3).map_or(0, |&byte| byte))
}

impl Context {
    pub fn attribute_set(&self, attributes: &[Attribute]) -> AttributeSet {
        AttributeSet(
            self.attribute_sets
                .intern(attributes, || AttributeList { list: attributes.to_vec(), ..Default::default() }),
        )
    }

    pub fn attributes(&self, set: AttributeSet) -> Attributes<'_> {
        Attributes { context: self, own: self.attribute_sets.get(set.0) }
    }

    /// `set`, with `align` replaced by the given one.
    pub fn with_alignment(&self, set: AttributeSet, alignment: u64) -> AttributeSet {
        let mut list = self.attributes(set).written().to_vec();
        list.retain(|attribute| attribute.name != "align");
        list.push(Attribute { name: "align".to_owned(), value: AttributeValue::Int(alignment) });
        self.attribute_set(&list)
    }
}

impl<'a> Attributes<'a> {
    /// The attributes as they were written, with references to groups.
    pub fn written(self) -> &'a [Attribute] {
        &self.own.list
    }

    /// The attributes, with those of each group in place of the reference to it.
    pub fn iter(self) -> impl Iterator<Item = &'a Attribute> {
        self.written().iter().flat_map(move |attribute| self.expand(attribute))
    }

    #[inline]
    fn expand(self, attribute: &'a Attribute) -> &'a [Attribute] {
        let AttributeValue::Group(number) = attribute.value else { return std::slice::from_ref(attribute) };
        self.context.attributes(self.context.attribute_groups.get(&number).copied().unwrap_or_default()).written()
    }

    pub fn get(self, name: &str) -> Option<&'a AttributeValue> {
        let find = |written| self.expand(written).iter().find(|attribute| attribute.name == name);
        self.written().iter().find_map(find).map(|attribute| &attribute.value)
    }

    /// The same as `get`, and quicker, once the module's attribute groups have all been read.
    #[inline]
    pub fn settled(self, name: &str) -> Option<&'a AttributeValue> {
        let bit = |name: &str| 1u64.rotate_left(fingerprint(name).into());
        let names = self.own.names.get_or_init(|| self.iter().fold(0, |bits, it| bits | bit(&it.name)));
        if names & bit(name) == 0 { None } else { self.get(name) }
    }

    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The number in `align N`, `dereferenceable(N)` and the like.
    pub fn int(self, name: &str) -> Option<u64> {
        match self.get(name)? {
            AttributeValue::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// The text in the parentheses of `vscale_range(1,16)`, `range(i8 0, 2)` and the like.
    pub fn arguments(self, name: &str) -> Option<&'a str> {
        match self.get(name)? {
            AttributeValue::Arguments(text) => Some(text),
            _ => None,
        }
    }

    /// What `readnone`, `readonly` and `writeonly` allow. On a parameter, this is its access to the pointee.
    pub fn access(self) -> Access {
        self.iter().fold(Access::all(), |access, attribute| match attribute.name.as_str() {
            "readnone" => Access::empty(),
            "readonly" => access & Access::READ,
            "writeonly" => access & Access::WRITE,
            _ => access,
        })
    }

    /// The effects that function attributes allow, in today's spelling or the old one.
    pub fn memory(self) -> MemoryEffects {
        *self.own.memory.get_or_init(|| self.decode_memory())
    }

    fn decode_memory(self) -> MemoryEffects {
        let (all, none) = (Access::all(), MemoryEffects::everywhere(Access::empty()));
        let limits = self.iter().filter_map(|attribute| match (attribute.name.as_str(), &attribute.value) {
            ("memory", AttributeValue::Arguments(text)) => Some(MemoryEffects::parse(text)),
            ("argmemonly", _) => Some(MemoryEffects { argument: all, ..none }),
            ("inaccessiblememonly", _) => Some(MemoryEffects { inaccessible: all, ..none }),
            ("inaccessiblemem_or_argmemonly", _) => Some(MemoryEffects { argument: all, inaccessible: all, ..none }),
            _ => None,
        });
        limits.fold(MemoryEffects::everywhere(self.access()), MemoryEffects::intersection)
    }

    /// What may be captured of a parameter: other than through the result, and through the result.
    pub fn captures(self) -> (Captures, Captures) {
        *self.own.captures.get_or_init(|| self.decode_captures())
    }

    fn decode_captures(self) -> (Captures, Captures) {
        if self.has("nocapture") {
            return (Captures::empty(), Captures::empty());
        }
        let components = |text: &str| {
            let words = text.split(',').map(|word| match word.trim() {
                "" | "none" => Captures::empty(),
                "address_is_null" => Captures::ADDRESS_IS_NULL,
                "address" => Captures::ADDRESS,
                "read_provenance" => Captures::READ_PROVENANCE,
                "provenance" => Captures::PROVENANCE,
                _ => Captures::all(),
            });
            words.collect()
        };
        let Some(text) = self.arguments("captures") else { return (Captures::all(), Captures::all()) };
        let (other, result) = text.split_once("ret:").unwrap_or((text, text));
        (components(other), components(result))
    }
}
