//! The source's types, as debug info gives them.

use crate::explain::places::{is_in_standard_library, string};
use crate::ir::{Context, Metadata};

/// Longer chains of typedefs and qualifiers are taken for cycles.
const LONGEST_CHAIN: usize = 64;

#[derive(Clone, Copy)]
pub struct SourceType<'a> {
    context: &'a Context,
    node: Metadata,
}

pub struct Member<'a> {
    /// A base class and an anonymous struct or union have none.
    pub name: Option<String>,
    pub offset: i64,
    pub ty: SourceType<'a>,
}

impl<'a> SourceType<'a> {
    /// The type in a field of `owner`, without its typedefs and qualifiers.
    pub fn of(context: &'a Context, owner: Metadata, field: &str) -> Option<Self> {
        let first = context.node_field(owner, field).map(|node| SourceType { context, node });
        let base = |ty: &Self| context.node_field(ty.node, "baseType").map(|node| SourceType { context, node });
        let is_wrapper = |ty: &Self| context.node(ty.node).kind == "DIDerivedType" && !ty.is_pointer();
        std::iter::successors(first, base).take(LONGEST_CHAIN).find(|ty| !is_wrapper(ty))
    }

    fn tag(self) -> &'a str {
        self.context.node(self.node).field("tag").and_then(|tag| tag.text()).unwrap_or_default()
    }

    fn bytes(self, node: Metadata, field: &str) -> Option<i64> {
        i64::try_from(self.context.node(node).field(field)?.int()? / 8).ok()
    }

    fn listed(self, field: &str) -> impl Iterator<Item = Metadata> + 'a {
        self.context.node_field(self.node, field).into_iter().flat_map(move |list| self.context.node(list).nodes())
    }

    /// In bytes. An incomplete type has the size 0.
    pub fn size(self) -> i64 {
        self.bytes(self.node, "size").unwrap_or(0)
    }

    pub fn is_pointer(self) -> bool {
        self.tag() == "DW_TAG_pointer_type" || self.is_reference()
    }

    pub fn is_reference(self) -> bool {
        self.tag().ends_with("reference_type")
    }

    /// What a pointer points to, or the element of an array.
    pub fn base(self) -> Option<Self> {
        Self::of(self.context, self.node, "baseType")
    }

    /// The bytes from one element to the next, in each dimension of an array.
    pub fn strides(self) -> Option<Vec<i64>> {
        let element = self.base().filter(|_| self.tag() == "DW_TAG_array_type")?.size().max(1);
        let count = |range| self.context.node(range).field("count").and_then(|it| i64::try_from(it.int()?).ok());
        let counts: Vec<_> = self.listed("elements").map(|range| count(range).unwrap_or(1).max(1)).collect();
        let stride = |level: usize| counts[level + 1..].iter().fold(element, |size, &count| size.saturating_mul(count));
        Some((0..counts.len()).map(stride).collect())
    }

    /// The member that holds the byte at `offset`. Of those in a union, one of `size` bytes is preferred.
    pub fn member_at(self, offset: i64, size: i64) -> Option<Member<'a>> {
        let member = |node| {
            let (data, ty) = (self.context.node(node), Self::of(self.context, node, "baseType")?);
            let is_static = data.field("flags").and_then(|it| it.text()).is_some_and(|it| it.contains("Static"));
            let start = self.bytes(node, "offset").unwrap_or(0);
            let is_open = ty.size() == 0 && ty.strides().is_some();
            let is_empty_base = ty.size() == 1
                && ty.tag().contains("struct")
                && ty.listed("elements").all(|it| self.context.node(it).kind == "DISubprogram");
            let holds = start <= offset && (offset - start < ty.size() || is_open) && !is_empty_base;
            let is_data = matches!(data.field("tag")?.text()?, "DW_TAG_member" | "DW_TAG_inheritance");
            (is_data && !is_static && holds).then(|| Member {
                name: string(self.context, node, "name"),
                offset: start,
                ty,
            })
        };
        self.listed("elements").filter_map(member).min_by_key(|it| (it.ty.size() < size, it.ty.size() != size))
    }

    /// Whether its fields are a library's business. So are those of Rust's slices.
    pub fn is_library(self) -> bool {
        let is_slice = |name: String| name.starts_with(['&', '*']) || name.starts_with("alloc::");
        is_in_standard_library(self.context, self.node) || string(self.context, self.node, "name").is_some_and(is_slice)
    }

    /// The first parameter of a generic type, which for a container is its element.
    pub fn parameter(self) -> Option<Self> {
        Self::of(self.context, self.listed("templateParams").next()?, "type")
    }
}
