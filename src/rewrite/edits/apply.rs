//! Applies the edits of one step, and keeps debug records and MemorySSA right.

use rustc_hash::FxHashSet;

use super::EditKind;
use super::create::Maker;
use crate::facts::{Definition, Recipes};
use crate::ir::{Block, Flags, Opcode, Position, Symbol, Value};
use crate::rewrite::debug::Variables;
use crate::rewrite::edges::{Split, split_edges};
use crate::rewrite::{Editor, Malformed};

/// Edges into `to` that get one new block.
pub struct EdgeGroup {
    pub to: Block,
    pub group: Block,
    pub sources: Vec<Block>,
    pub suffix: String,
}

/// Each list is in the order in which it is applied.
#[derive(Default)]
pub struct Edits {
    pub edges: Vec<EdgeGroup>,
    pub moves: Vec<(Value, Definition)>,
    pub creations: Vec<Definition>,
    pub operands: Vec<(Value, usize, Definition)>,
    pub replacements: Vec<(Value, Definition)>,
    pub erasures: Vec<Value>,
    pub copies: Vec<(Definition, Value, Symbol)>,
    pub drops: Vec<(EditKind, Value, String)>,
    pub counts: Vec<(&'static str, usize)>,
}

impl Edits {
    pub fn apply(mut self, editor: &mut Editor, recipes: &Recipes) -> Result<(), Malformed> {
        let mut maker = Maker::new(recipes);
        let splits = self.edges.chunk_by(|one, other| one.to == other.to).map(|groups| Split {
            to: groups[0].to,
            groups: groups.iter().map(|it| it.sources.clone()).collect(),
            suffix: &groups[0].suffix,
        });
        maker.edge_blocks.extend(self.edges.iter().map(|it| (it.to, it.group)).zip(split_edges(editor, splits)?));
        for &(instruction, place) in &self.moves {
            let (place, _) = maker.place(editor, place)?;
            move_before(editor, instruction, place);
        }
        self.creations.iter().try_for_each(|&value| maker.value(editor, value).map(drop))?;
        for &(user, index, value) in &self.operands {
            let value = maker.value(editor, value)?;
            editor.function.set_operand(user, index, value);
            touch(editor, user);
        }
        // An instruction that goes may be the place of another's replacement, so all are made first.
        let replacements = self.replacements.iter().map(|&(old, new)| Ok((old, maker.value(editor, new)?)));
        let replacements: Vec<_> = replacements.collect::<Result<_, Malformed>>()?;
        self.hide_stale_variables(editor);
        replacements.into_iter().for_each(|(old, new)| editor.replace(old, new));
        self.erasures.iter().for_each(|&instruction| editor.function.remove(instruction));
        let function = &mut *editor.function;
        self.copies.sort_by_key(|&(_, from, kind)| function.attachments(from).iter().position(|it| it.kind == kind));
        for &(to, from, kind) in &self.copies {
            if let (Some(to), Some(node)) = (maker.made(to), function.attachment(from, kind)) {
                function.set_attachment(to, kind, Some(node));
            }
        }
        for (kind, instruction, word) in self.drops {
            match kind {
                EditKind::DropMetadata => {
                    editor.function.set_attachment(instruction, editor.context.symbol(&word), None)
                }
                EditKind::DropFlag => {
                    editor.function.clear_flags(instruction, Flags::from_keyword(&word).unwrap_or_default())
                }
                _ => editor.drop_attributes(instruction, |name| name == word),
            }
            touch(editor, instruction);
        }
        self.counts.into_iter().for_each(|(what, count)| editor.count(what, count));
        Ok(())
    }

    /// A debugger must not show memory as a variable once a write to it has gone or moved, unless a new write stands in.
    fn hide_stale_variables(&self, editor: &mut Editor) {
        let function = &*editor.function;
        let is_rewritten = |write| {
            let before = function.previous_instruction(write).filter(|&it| it.as_u32() as usize >= editor.first_new);
            before.is_some_and(|before| written_address(editor, before).is_some())
        };
        let writes =
            self.erasures.iter().copied().filter(|&it| !is_rewritten(it)).chain(self.moves.iter().map(|it| it.0));
        let objects = writes.filter_map(|write| function.bases(written_address(editor, write)?).last());
        let allocas = objects.filter(|&object| function.opcode(object) == Opcode::Alloca);
        let mut allocas = Vec::from_iter(allocas.collect::<FxHashSet<_>>());
        allocas.sort_unstable();
        if !allocas.is_empty() {
            Variables::take(editor, &allocas);
        }
    }
}

fn touch(editor: &mut Editor, instruction: Value) {
    editor.function.block_of(instruction).into_iter().for_each(|block| editor.memory.mark_changed(block));
}

fn move_before(editor: &mut Editor, instruction: Value, place: Value) {
    let function = &mut *editor.function;
    // In another block its old line would make a debugger jump there and back. A call must keep a location.
    if function.block_of(instruction) != function.block_of(place) && function.call(instruction).is_none() {
        function.set_attachment(instruction, Symbol::DBG, None);
    }
    if instruction != place {
        function.move_to(instruction, Position::Before(place));
    }
    touch(editor, instruction);
}

/// Where a store, a copy or a fill writes.
fn written_address(editor: &Editor, write: Value) -> Option<Value> {
    let function = &*editor.function;
    let callee = function.called_global(write);
    let is_bulk = callee.is_some_and(|callee| editor.context.global(callee).name.starts_with("llvm.mem"));
    let index = if function.opcode(write) == Opcode::Store { Some(1) } else { is_bulk.then_some(0) };
    function.operands(write).get(index?).copied()
}
