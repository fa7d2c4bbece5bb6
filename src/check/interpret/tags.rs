//! Type tags. A store may always give its bytes a new type, and a load must have the type of the last store.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::data::ObjectId;
use crate::ir::{Context, Metadata, MetadataOperand};

/// Longer chains of type tags are taken for cycles.
const DEEPEST_TYPE: usize = 64;

/// The tags of the latest stores. Bytes that have none can be loaded with any.
#[derive(Clone, Default)]
pub struct StoredTypes(FxHashMap<ObjectId, Vec<(Range<usize>, Metadata)>>);

impl StoredTypes {
    pub fn erase(&mut self, object: ObjectId, erased: &Range<usize>) {
        let Some(typed) = self.0.get_mut(&object) else { return };
        let mut tails = Vec::new();
        typed.retain_mut(|(range, tag)| {
            if overlap(range, erased) {
                tails.extend((erased.end < range.end).then_some((erased.end..range.end, *tag)));
                range.end = erased.start;
            }
            range.start < range.end
        });
        typed.extend(tails);
    }

    pub fn add(&mut self, object: ObjectId, range: Range<usize>, tag: Metadata) {
        self.0.entry(object).or_default().push((range, tag));
    }

    pub fn allow(&self, context: &Context, object: ObjectId, loaded: &Range<usize>, tag: Metadata) -> bool {
        let mut typed = self.0.get(&object).into_iter().flatten();
        !typed.any(|(range, stored)| overlap(range, loaded) && types_are_apart(context, *stored, tag))
    }
}

pub fn overlap(first: &Range<usize>, second: &Range<usize>) -> bool {
    first.start < second.end && second.start < first.end
}

/// The types that an access with this tag lies within, from its base type to the root, each with the offset in it.
fn enclosing_types(context: &Context, tag: Metadata) -> Vec<(Metadata, i128)> {
    let start = match context.node(tag).operands.as_slice() {
        [MetadataOperand::Node(base), _, offset, ..] => (*base, offset.int().unwrap_or(0)),
        _ => (tag, 0),
    };
    let member = |&(ty, offset): &(Metadata, i128)| {
        let members = context.node(ty).operands.get(1..)?.chunks(2);
        let members = members.filter_map(|pair| Some((pair[0].node()?, pair.get(1).map_or(Some(0), |at| at.int())?)));
        members.rev().find(|member| member.1 <= offset).map(|(member, start)| (member, offset - start))
    };
    std::iter::successors(Some(start), member).take(DEEPEST_TYPE).collect()
}

/// Tags with one root are apart unless either's base type lies, at the same offset, on the other's way to that root.
/// The tag of a whole type meets it at any offset.
pub fn types_are_apart(context: &Context, first: Metadata, second: Metadata) -> bool {
    if first == second {
        return false;
    }
    let meets = |tag: Metadata, base: (Metadata, i128), path: &[(Metadata, i128)]| {
        let is_whole = context.node(tag).operands.get(1).and_then(MetadataOperand::node) == Some(base.0);
        path.iter().any(|step| step.0 == base.0 && (is_whole || step.1 == base.1))
    };
    let (one, other) = (enclosing_types(context, first), enclosing_types(context, second));
    let root = |path: &[(Metadata, i128)]| path.last().map(|step| step.0);
    root(&one) == root(&other) && !meets(second, other[0], &one) && !meets(first, one[0], &other)
}
