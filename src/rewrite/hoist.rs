//! Moves instructions to the end of a loop's preheader, which it makes where there is none.

use rustc_hash::FxHashMap;

use super::edges::insert_block;
use super::plans::Planned;
use super::{Rewrite, edit};
use crate::ir::{Block, Opcode, Position, Symbol, Value};

pub const HOIST: Rewrite = Rewrite {
    name: "hoist",
    plan: |plans| {
        let Some(hoisted) = plans.any::<(i64, Value, Block)>("hoisted")? else { return Ok(None) };
        let mut preheaders: FxHashMap<Block, Block> = plans.rows("hoist_into")?.into_iter().collect();
        let entries: Vec<(Block, Block)> = plans.rows("hoist_needs_preheader")?;
        let speculated: Vec<Value> = plans.rows("loses_promises")?;
        edit(move |editor| {
            for entries in entries.chunk_by(|one, other| one.0 == other.0) {
                let (header, sources): (_, Vec<_>) = (entries[0].0, entries.iter().map(|entry| entry.1).collect());
                preheaders.insert(header, insert_block(editor, header, &sources, "preheader")?);
                editor.count("preheaders and exits added", 1);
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
            speculated.iter().for_each(|&instruction| editor.drop_promises(instruction));
            editor.count("loads hoisted", loads);
            editor.count("computations hoisted", hoisted.len() - loads);
            Ok(())
        })
    },
};
