//! Turns a short copy or fill whose length is a variable into a switch over copies of constant length.

use super::plans::Planned;
use super::rows::SwitchOnLengthPlan;
use super::{Editor, Malformed};
use crate::ir::{Instruction, Opcode, Position, Type, Value};

/// Each length costs a block.
const MOST_CASES: u64 = 1 << 16;

impl SwitchOnLengthPlan {
    pub(super) fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        self.by_length.iter().rev().try_for_each(|row| {
            let longest = (1..=MOST_CASES).contains(&row.longest).then_some(row.longest as u32);
            switch(editor, row.call, longest.or_lacks("a length")?)
        })
    }
}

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
    editor.at(Position::End(head), call).insert(switch);
    editor.function.remove(call);
    editor.count("short copies turned into a switch", 1);
    Ok(())
}
