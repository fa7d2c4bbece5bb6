//! Pushes the users of a phi or select into its arms. The phi or select is left without uses.

use rustc_hash::FxHashMap;

use super::plans::Planned;
use super::{Editor, Malformed, Rewrite, edit};
use crate::ir::{Block, Opcode, Position, Symbol, Type, Value};

pub const PUSH_INTO_ARMS: Rewrite = Rewrite {
    name: "push users into the arms of phis and selects",
    plan: |plans| {
        let speculated: Vec<(Value, usize)> = plans.rows("speculated")?;
        let branched: Vec<(Value, usize)> = plans.rows("branched")?;
        let moved: Vec<(Value, usize)> = plans.rows("moved_to_predecessors")?;
        if speculated.is_empty() && branched.is_empty() && moved.is_empty() {
            return Ok(None);
        }
        edit(move |editor| {
            let mut frozen = FxHashMap::default();
            moved.iter().try_for_each(|&(user, index)| move_to_predecessors(editor, user, index))?;
            // From the end, so that splitting a block moves each instruction only once.
            branched.iter().rev().try_for_each(|&(user, index)| branch(editor, user, index, &mut frozen))?;
            speculated.iter().try_for_each(|&(user, index)| speculate(editor, user, index, &frozen))?;
            editor.count("users pushed through a select", speculated.len());
            editor.count("users of a select put under a branch", branched.len());
            editor.count("users pushed through a phi", moved.len());
            Ok(())
        })
    },
};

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

/// The same, where the original might not have run, so that what its metadata promises may be false.
fn speculative_copy(editor: &mut Editor, before: Value, user: Value, index: usize, arm: Value) -> Value {
    let copy = copy_for_arm(editor, Position::Before(before), user, index, arm);
    editor.function.retain_attachments(copy, |kind| kind == Symbol::DBG);
    copy
}

fn speculate(
    editor: &mut Editor,
    user: Value,
    index: usize,
    frozen: &FxHashMap<Value, Value>,
) -> Result<(), Malformed> {
    let select = editor.operand(user, index)?;
    let [condition, first, second] = arms(editor, select)?;
    let [first, second] = [first, second].map(|arm| speculative_copy(editor, user, user, index, arm));
    let result = editor.before(user).select(frozen.get(&select).copied().unwrap_or(condition), first, second);
    editor.name_after(result, user, ".chosen");
    editor.replace(user, result);
    Ok(())
}

/// All users of one select branch on one frozen condition, so they agree on the arm.
fn branch(
    editor: &mut Editor,
    user: Value,
    index: usize,
    frozen: &mut FxHashMap<Value, Value>,
) -> Result<(), Malformed> {
    let select = editor.operand(user, index)?;
    let [condition, first, second] = arms(editor, select)?;
    let condition = *frozen.entry(select).or_insert_with(|| editor.before(select).freeze(condition));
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
        *value = *copies.entry(*from).or_insert_with(|| speculative_copy(editor, last, user, index, *value));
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
    editor.name_after(result, user, ".chosen");
    editor.replace(user, result);
}
