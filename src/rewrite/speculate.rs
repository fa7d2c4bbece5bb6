//! Pushes the users of a phi into its predecessors, and those of a select under a branch.

use rustc_hash::FxHashMap;

use super::plans::Planned;
use super::rows::PushIntoArmsPlan;
use super::{Editor, Malformed};
use crate::ir::{Block, Opcode, Position, Type, Value};

impl PushIntoArmsPlan {
    pub(super) fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        self.moved_to_predecessors.iter().try_for_each(|row| move_to_predecessors(editor, row.user, row.index))?;
        // From the end, so that splitting a block moves each instruction only once.
        self.branched.iter().rev().try_for_each(|row| branch(editor, row.user, row.index))?;
        editor.count("users of a select put under a branch", self.branched.len());
        editor.count("users pushed through a phi", self.moved_to_predecessors.len());
        Ok(())
    }
}

/// The condition and the two arms of a select, or of a condition that is widened to a number.
fn arms(editor: &mut Editor, choice: Value) -> Result<[Value; 3], Malformed> {
    let ty = editor.function.ty(choice);
    match (editor.function.opcode(choice), editor.function.operands(choice)) {
        (Opcode::Select, &[condition, first, second]) => Ok([condition, first, second]),
        (Opcode::ZExt, &[condition]) => {
            Ok([condition, editor.function.const_int(ty, 1), editor.function.const_int(ty, 0)])
        }
        _ => Err(Malformed::new("it lacks a select")),
    }
}

/// A copy of `user` at `position`, with `arm` as its operand `index`.
fn copy_for_arm(editor: &mut Editor, position: Position, user: Value, index: usize, arm: Value) -> Value {
    let copy = editor.at(position, user).clone_instruction(user);
    editor.function.set_operand(copy, index, arm);
    copy
}

fn branch(editor: &mut Editor, user: Value, index: usize) -> Result<(), Malformed> {
    let select = editor.operand(user, index)?;
    let [condition, first, second] = arms(editor, select)?;
    let (head, tail) = editor.open_gap(user, "select.end")?;
    let incoming = [(first, "select.true"), (second, "select.false")].map(|(arm, name)| {
        let block = editor.function.add_block_before(tail, name);
        let copy = copy_for_arm(editor, Position::End(block), user, index, arm);
        editor.at(Position::End(block), user).br(tail);
        (copy, block)
    });
    let fork = editor.at(Position::End(head), user).conditional_br(condition, incoming[0].1, incoming[1].1);
    let weights = editor.context.symbol("prof");
    let likelihood = editor.function.attachment(select, weights);
    editor.function.set_attachment(fork, weights, likelihood);
    merge_results(editor, user, tail, &incoming);
    Ok(())
}

fn move_to_predecessors(editor: &mut Editor, user: Value, index: usize) -> Result<(), Malformed> {
    let phi = editor.operand(user, index)?;
    let block = editor.function.block_of(phi).or_lacks("a phi")?;
    let mut incoming: Vec<_> = editor.function.incoming(phi).collect();
    let mut copies = FxHashMap::default();
    for (value, from) in &mut incoming {
        let last = editor.function.terminator(*from).or_lacks("a terminator")?;
        *value =
            *copies.entry(*from).or_insert_with(|| copy_for_arm(editor, Position::Before(last), user, index, *value));
        editor.fit_to_other_arm(*value);
    }
    merge_results(editor, user, block, &incoming);
    Ok(())
}

fn merge_results(editor: &mut Editor, user: Value, block: Block, incoming: &[(Value, Block)]) {
    let ty = editor.function.ty(user);
    if ty == Type::VOID {
        return editor.function.remove(user);
    }
    let result = editor.at(Position::Start(block), user).phi(ty, incoming);
    editor.function.name_after(result, user, &[".chosen"]);
    editor.replace(user, result);
}
