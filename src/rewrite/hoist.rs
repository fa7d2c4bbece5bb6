//! Moves instructions to the end of a loop's preheader, which it makes where there is none.

use rustc_hash::FxHashMap;

use super::edges::insert_block;
use super::plans::Planned;
use super::{Editor, Rewrite, edit};
use crate::ir::{Block, Details, Opcode, Position, Symbol, Value};

/// Breaking these gives poison and no more, so they may stay on an instruction that runs early.
const HARMLESS_METADATA: [&str; 5] = ["dbg", "range", "nonnull", "align", "fpmath"];

/// Breaking these is undefined at once.
const BINDING_ATTRIBUTES: [&str; 3] = ["noundef", "dereferenceable", "dereferenceable_or_null"];

pub const HOIST: Rewrite = Rewrite {
    name: "hoist",
    plan: |plans| {
        let hoisted: Vec<(i64, Value, Block)> = plans.rows("hoisted")?;
        if hoisted.is_empty() {
            return Ok(None);
        }
        let mut preheaders: FxHashMap<Block, Block> = plans.rows("hoist_into")?.into_iter().collect();
        let entries: Vec<(Block, Block)> = plans.rows("hoist_needs_preheader")?;
        let speculated: Vec<Value> = plans.rows("loses_promises")?;
        edit(move |editor| {
            for entries in entries.chunk_by(|one, other| one.0 == other.0) {
                let (header, sources): (_, Vec<_>) = (entries[0].0, entries.iter().map(|entry| entry.1).collect());
                preheaders.insert(header, insert_block(editor, header, &sources, "preheader")?);
            }
            let mut loads = 0;
            for &(_, instruction, header) in &hoisted {
                let last = preheaders.get(&header).and_then(|&block| editor.function.terminator(block));
                editor.function.move_to(instruction, Position::Before(last.or_lacks("a preheader")?));
                // Its old line would make a debugger jump into the loop and back. A call must keep a location.
                if editor.function.call(instruction).is_none() {
                    editor.function.set_attachment(instruction, Symbol::DBG, None);
                }
                loads += usize::from(editor.function.opcode(instruction) == Opcode::Load);
            }
            speculated.iter().for_each(|&instruction| drop_promises(editor, instruction));
            editor.count("loads hoisted", loads);
            editor.count("computations hoisted", hoisted.len() - loads);
            Ok(())
        })
    },
};

pub fn drop_promises(editor: &mut Editor, instruction: Value) {
    let context = editor.context;
    editor.function.retain_attachments(instruction, |kind| HARMLESS_METADATA.contains(&context.symbol_text(kind)));
    if editor.function.call(instruction).is_some()
        && let Details::Call(call) = editor.function.details_mut(instruction)
    {
        for set in call.signature.parameters.iter_mut().chain([&mut call.signature.result]) {
            let mut attributes = context.attributes(*set).written().to_vec();
            attributes.retain(|attribute| !BINDING_ATTRIBUTES.contains(&attribute.name.as_str()));
            *set = context.attribute_set(&attributes);
        }
    }
}
