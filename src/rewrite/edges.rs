//! Sends some of the edges into a block through a new block, as a preheader, an exit or code after an `invoke` needs.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::plans::Planned;
use super::{Editor, Malformed};
use crate::ir::{Block, Name, Opcode, Position, Value};

/// Gives a block of its own to each edge of each `invoke` among `calls`, for [`places_after`].
pub fn isolate_edges(editor: &mut Editor, calls: impl Iterator<Item = Value>) -> Result<(), Malformed> {
    let mut sources = BTreeMap::<Block, BTreeSet<Block>>::new();
    for call in calls.filter(|&call| editor.function.opcode(call) == Opcode::Invoke) {
        let block = editor.function.block_of(call).or_lacks("a call")?;
        editor.function.successors(block).iter().for_each(|&to| _ = sources.entry(to).or_default().insert(block));
    }
    let apart = |sources: BTreeSet<_>| sources.into_iter().map(|source| vec![source]).collect();
    let splits = sources.into_iter().map(|(to, sources)| Split { to, groups: apart(sources), suffix: "resumed" });
    split_edges(editor, splits).map(drop)
}

/// The instructions before which code runs just after `call`, and on no other path.
pub fn places_after(editor: &Editor, call: Value) -> Result<Vec<Value>, Malformed> {
    let function = &editor.function;
    if function.opcode(call) != Opcode::Invoke {
        return Ok(vec![function.next_instruction(call).or_lacks("a call")?]);
    }
    let block = function.block_of(call).or_lacks("a call")?;
    function.successors(block).iter().map(|&own| function.terminator(own).or_lacks("a terminator")).collect()
}

/// Edges into `to`, in groups of their sources. Each group gets a new block whose name ends in `suffix`.
pub struct Split<'a> {
    pub to: Block,
    pub groups: Vec<Vec<Block>>,
    pub suffix: &'a str,
}

/// Returns the block of each group. No two splits lead to the same block, so none changes the edges of another.
pub fn split_edges<'a>(editor: &mut Editor, splits: impl Iterator<Item = Split<'a>>) -> Result<Vec<Block>, Malformed> {
    let (mut blocks, mut predecessors) = (Vec::new(), None);
    for split in splits {
        let (function, count) = (&editor.function, split.groups.len());
        let first = function.instructions(split.to).find(|&value| function.opcode(value) != Opcode::Phi);
        let made = match first.filter(|&first| function.opcode(first) == Opcode::LandingPad) {
            Some(pad) => {
                let predecessors = predecessors.get_or_insert_with(|| function.predecessors());
                split_pad(editor, pad, &predecessors[split.to], split)
            }
            None => insert_blocks(editor, &split),
        };
        blocks.extend(made?.into_iter().take(count));
    }
    Ok(blocks)
}

fn insert_blocks(editor: &mut Editor, Split { to, groups, suffix }: &Split) -> Result<Vec<Block>, Malformed> {
    let name = match editor.function.block_name(*to) {
        Name::Text(name) => format!("{name}.{suffix}"),
        _ => (*suffix).to_owned(),
    };
    let mut phis = Vec::from_iter(editor.function.phis(*to).map(|phi| (phi, Vec::new())));
    let numbered = groups.iter().enumerate().flat_map(|(group, sources)| sources.iter().map(move |&it| (it, group)));
    let group_of = FxHashMap::from_iter(numbered);
    // The edges of each phi are filed by group, and those that stay come last.
    for (phi, edges) in &mut phis {
        edges.resize(groups.len() + 1, Vec::new());
        for edge in editor.function.incoming(*phi) {
            edges[group_of.get(&edge.1).copied().unwrap_or(groups.len())].push(edge);
        }
    }
    let mut blocks = Vec::with_capacity(groups.len());
    for (group, sources) in groups.iter().enumerate() {
        let (block, mut like) = (editor.function.add_block_before(*to, &name), None);
        for &source in sources {
            let last = editor.function.terminator(source).or_lacks("a terminator")?;
            editor.function.replace_block(last, *to, block);
            like.get_or_insert(last);
        }
        for (phi, edges) in &mut phis {
            edges[group] = vec![(merge_in(editor, block, *phi, &edges[group])?, block)];
        }
        editor.at(Position::End(block), like.or_lacks("an edge to split")?).br(*to);
        blocks.push(block);
    }
    for (phi, mut edges) in phis {
        edges[..groups.len()].reverse();
        editor.function.set_incoming(phi, &edges.concat());
    }
    Ok(blocks)
}

/// The value that `phi` takes from `block`, which some of its `edges` now lead to.
fn merge_in(editor: &mut Editor, block: Block, phi: Value, edges: &[(Value, Block)]) -> Result<Value, Malformed> {
    let &(first, _) = edges.first().or_lacks("an edge to split")?;
    if edges.iter().all(|edge| edge.0 == first) {
        return Ok(first);
    }
    let ty = editor.function.ty(phi);
    let merged = editor.at(Position::End(block), phi).phi(ty, edges);
    editor.function.name_after(merged, phi, &[".in"]);
    Ok(merged)
}

/// Only a landing pad can be unwound to, and nothing can branch to one. So each group of edges gets a copy of the
/// pad, the remaining edges too, and a phi takes the original's place.
fn split_pad(editor: &mut Editor, pad: Value, sources: &[Block], mut split: Split) -> Result<Vec<Block>, Malformed> {
    let grouped = split.groups.iter().flatten().copied().collect();
    let rest = Vec::from_iter(&BTreeSet::from_iter(sources.iter().copied()) - &grouped);
    split.groups.extend((!rest.is_empty()).then_some(rest));
    let (blocks, mut incoming) = (insert_blocks(editor, &Split { suffix: "pad", ..split })?, Vec::new());
    for &block in &blocks {
        let branch = editor.function.terminator(block).or_lacks("a terminator")?;
        incoming.push((editor.before(branch).clone_instruction(pad), block));
    }
    let ty = editor.function.ty(pad);
    let merged = editor.before(pad).phi(ty, &incoming);
    editor.replace(pad, merged);
    Ok(blocks)
}
