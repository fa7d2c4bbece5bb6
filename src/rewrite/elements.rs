//! Turns an access whose place or length is a variable into accesses that are constant.

use super::addresses::{address, alignment_at};
use super::plans::Planned;
use super::{Editor, Malformed, Rewrite, edit};
use crate::ir::{Instruction, Opcode, Position, Predicate, Type, Value};

/// An access, a number that its index may be, the index, and the alloca and offset that it then reaches.
type Choice = (Value, i64, Value, Value, u64);

pub const SELECT_ELEMENTS: Rewrite = Rewrite {
    name: "select among the elements of small arrays",
    plan: |plans| {
        let Some(erased) = plans.any::<Value>("erased_with_element")? else { return Ok(None) };
        let choices: Vec<Choice> = plans.rows("element_choice")?;
        edit(move |editor| {
            choices.chunk_by(|one, other| one.0 == other.0).try_for_each(|choices| select(editor, choices))?;
            erased.iter().for_each(|&pointer| editor.function.remove(pointer));
            Ok(())
        })
    },
};

fn select(editor: &mut Editor, choices: &[Choice]) -> Result<(), Malformed> {
    let (access, _, index, alloca, _) = choices[0];
    let stored = (editor.function.opcode(access) == Opcode::Store).then(|| editor.function.operands(access)[0]);
    let [ty, index_type, pointer_type] =
        [stored.unwrap_or(access), index, alloca].map(|value| editor.function.ty(value));
    let alignment = editor.alignment(alloca)?;
    let (mut builder, mut loaded) = (editor.before(access), None);
    for &(_, number, _, _, offset) in choices {
        let (pointer, alignment) =
            (address(&mut builder, alloca, offset, pointer_type), alignment_at(alignment, offset));
        let (old, number) = (builder.load(ty, pointer, alignment), builder.function.const_int(index_type, number));
        let mut choose = |if_here, otherwise| {
            let here = builder.icmp(Predicate::Eq, index, number);
            builder.select(here, if_here, otherwise)
        };
        match stored {
            Some(new) => {
                let value = choose(new, old);
                builder.store(value, pointer, alignment);
            }
            None => loaded = Some(loaded.map_or(old, |earlier| choose(old, earlier))),
        }
    }
    match loaded {
        Some(value) => editor.replace(access, value),
        None => editor.function.remove(access),
    }
    editor.count("accesses at a variable index turned into selects", 1);
    Ok(())
}

pub const SWITCH_ON_LENGTH: Rewrite = Rewrite {
    name: "switch on the length of short copies",
    plan: |plans| {
        let Some(calls) = plans.any::<(Value, u32)>("by_length")? else { return Ok(None) };
        edit(move |editor| calls.iter().rev().try_for_each(|&(call, longest)| switch(editor, call, longest)))
    },
};

fn switch(editor: &mut Editor, call: Value, longest: u32) -> Result<(), Malformed> {
    let length = editor.operand(call, 2)?;
    let ty = editor.function.ty(length);
    let (head, tail) = editor.open_gap(call, "length.end")?;
    let mut switch = Instruction::new(Opcode::Switch, Type::VOID, &[length, editor.function.const_int(ty, 0)]);
    switch.blocks.push(tail);
    for bytes in 1..=longest {
        let block = editor.function.add_block_before(tail, &format!("length.{bytes}"));
        let (copy, constant) = (
            editor.at(Position::End(block), call).clone_instruction(call),
            editor.function.const_int(ty, bytes.into()),
        );
        editor.function.set_operand(copy, 2, constant);
        editor.at(Position::End(block), call).br(tail);
        // No defined run is longer than the longest, so that is the default.
        switch.blocks.insert(if bytes == longest { 0 } else { switch.blocks.len() }, block);
        switch.operands.extend((bytes != longest).then_some(constant));
    }
    (longest > 0).then_some(()).or_lacks("a length")?;
    editor.at(Position::End(head), call).insert(switch);
    editor.function.remove(call);
    editor.count("short copies turned into a switch", 1);
    Ok(())
}
