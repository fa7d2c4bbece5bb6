//! Sends some of the edges into a block through a new block, as a preheader, an exit or code after an `invoke` needs.

use std::collections::{BTreeMap, BTreeSet};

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
    sources.into_iter().try_for_each(|(to, sources)| {
        split_edges(editor, to, sources.into_iter().map(|source| vec![source]).collect(), "resumed").map(drop)
    })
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

/// Gives each group of the edges into `to` a new block, and returns those blocks.
pub fn split_edges(
    editor: &mut Editor,
    to: Block,
    groups: Vec<Vec<Block>>,
    suffix: &str,
) -> Result<Vec<Block>, Malformed> {
    let first = editor.function.instructions(to).find(|&value| editor.function.opcode(value) != Opcode::Phi);
    match first {
        Some(pad) if editor.function.opcode(pad) == Opcode::LandingPad => split_pad(editor, to, pad, groups),
        _ => groups.iter().map(|sources| insert_block(editor, to, sources, suffix)).collect(),
    }
}

/// Puts a new block on the edges from `sources`, which is sorted, to `to`.
fn insert_block(editor: &mut Editor, to: Block, sources: &[Block], suffix: &str) -> Result<Block, Malformed> {
    let name = match editor.function.block_name(to) {
        Name::Text(name) => format!("{name}.{suffix}"),
        _ => suffix.to_owned(),
    };
    let block = editor.function.add_block_before(to, &name);
    let mut like = None;
    for &source in sources {
        let last = editor.function.terminator(source).or_lacks("a terminator")?;
        editor.function.replace_block(last, to, block);
        like.get_or_insert(last);
    }
    for phi in editor.function.phis(to).collect::<Vec<_>>() {
        let (moved, mut kept): (Vec<_>, Vec<_>) =
            editor.function.incoming(phi).partition(|edge| sources.binary_search(&edge.1).is_ok());
        let &(mut value, _) = moved.first().or_lacks("an edge to split")?;
        if moved.iter().any(|edge| edge.0 != value) {
            let ty = editor.function.ty(phi);
            value = editor.at(Position::End(block), phi).phi(ty, &moved);
            editor.function.name_after(value, phi, &[".in"]);
        }
        kept.insert(0, (value, block));
        editor.function.set_incoming(phi, &kept);
    }
    editor.at(Position::End(block), like.or_lacks("an edge to split")?).br(to);
    Ok(block)
}

/// Only a landing pad can be unwound to, and nothing can branch to one. So each group of edges gets a copy of the
/// pad, the remaining edges too, and a phi takes the original's place.
fn split_pad(editor: &mut Editor, to: Block, pad: Value, mut groups: Vec<Vec<Block>>) -> Result<Vec<Block>, Malformed> {
    let function = &editor.function;
    let mut rest: Vec<_> = function.block_order().filter(|&block| function.successors(block).contains(&to)).collect();
    let grouped: BTreeSet<_> = groups.iter().flatten().collect();
    rest.retain(|block| !grouped.contains(block));
    rest.sort_unstable();
    groups.extend((!rest.is_empty()).then_some(rest));
    let mut incoming = Vec::new();
    for sources in groups {
        let block = insert_block(editor, to, &sources, "pad")?;
        let branch = editor.function.terminator(block).or_lacks("a terminator")?;
        incoming.push((editor.before(branch).clone_instruction(pad), block));
    }
    let ty = editor.function.ty(pad);
    let merged = editor.before(pad).phi(ty, &incoming);
    editor.replace(pad, merged);
    Ok(incoming.into_iter().map(|(_, block)| block).collect())
}
