//! Gives calls a stand-in for an alloca, which is filled before each call and copied back after it.

use rustc_hash::FxHashMap;

use super::edges::{isolate_edges, places_after};
use super::plans::Planned;
use super::{Rewrite, edit};
use crate::ir::{Position, Type, Value};

pub const LEND: Rewrite = Rewrite {
    name: "lend allocas to rare calls",
    plan: |plans| {
        let Some(allocas) = plans.any::<(Value, i64)>("lent")? else { return Ok(None) };
        let arguments: Vec<(Value, Value, usize, i64)> = plans.rows("lent_argument")?;
        let markers: Vec<Value> = plans.rows("erased_with_loan")?;
        edit(move |editor| {
            let mut stand_ins = FxHashMap::default();
            for &(alloca, size) in &allocas {
                let stand_in = editor.before(alloca).clone_instruction(alloca);
                editor.take_over(stand_in, alloca);
                editor.name_after(stand_in, alloca, ".lent");
                stand_ins.insert(alloca, (stand_in, editor.function.const_int(Type::I64, size)));
            }
            let stand_in = |alloca| stand_ins.get(&alloca).copied().or_lacks("a stand-in");
            isolate_edges(editor, arguments.iter().map(|argument| argument.0))?;
            for of_call in arguments.chunk_by(|one, other| one.0 == other.0) {
                let call = of_call[0].0;
                let places = places_after(editor, call)?;
                for arguments in of_call.chunk_by(|one, other| one.1 == other.1) {
                    let alloca = arguments[0].1;
                    let ((stand_in, size), alignment) = (stand_in(alloca)?, editor.alignment(alloca)?);
                    let (own, lent) = ((alloca, alignment), (stand_in, alignment));
                    editor.before(call).memcpy(lent, own, size, false);
                    for &place in &places {
                        editor.at(Position::Before(place), call).memcpy(own, lent, size, false);
                    }
                    for &(_, _, index, offset) in arguments {
                        let ty = editor.function.ty(editor.operand(call, index)?);
                        let pointer = editor.address_in(stand_in, offset, ty);
                        editor.function.set_operand(call, index, pointer);
                    }
                }
            }
            markers.iter().for_each(|&marker| editor.function.remove(marker));
            editor.count("allocas lent to rare calls", allocas.len());
            Ok(())
        })
    },
};
