//! Takes one address out of a web of phis and selects, which then carries a flag for it.

use rustc_hash::FxHashMap;

use super::plans::Planned;
use super::{Editor, Malformed, Rewrite, edit};
use crate::ir::{Instruction, Opcode, Position, Type, Value};

pub const PEEL_PHIS: Rewrite = Rewrite {
    name: "turn phis of addresses into selects",
    plan: |plans| {
        let Some(merges) = plans.any::<(Value, Value, i64)>("peeled_merge")? else { return Ok(None) };
        let inputs: Vec<(Value, Value)> = plans.rows("peeled_input")?;
        edit(move |editor| {
            let doubles = merges.iter().map(|&(merge, ..)| Ok((merge, double(editor, merge)?)));
            let doubles: FxHashMap<_, _> = doubles.collect::<Result<_, Malformed>>()?;
            for &(merge, alloca, offset) in &merges {
                let ([flag, rest], ty) = (doubles[&merge], editor.function.ty(merge));
                let is_select = editor.function.opcode(merge) == Opcode::Select;
                for index in usize::from(is_select)..editor.function.operands(merge).len() {
                    let (input, function) = (editor.operand(merge, index)?, &mut *editor.function);
                    let [is_chosen, other] = match (doubles.get(&input), inputs.binary_search(&(merge, input))) {
                        (Some(&both), _) => both,
                        (None, Ok(_)) => [function.const_int(Type::I1, 1), function.const_poison(ty)],
                        (None, Err(_)) => [function.const_int(Type::I1, 0), input],
                    };
                    function.set_operand(flag, index, is_chosen);
                    function.set_operand(rest, index, other);
                }
                let address = editor.address_in(alloca, offset, ty);
                let first = editor.function.block_of(merge).and_then(|it| editor.function.first_insertion_point(it));
                let place = if is_select { merge } else { first.or_lacks("a place after the phis")? };
                let select = editor.at(Position::Before(place), merge).select(flag, address, rest);
                editor.replace(merge, select);
            }
            Ok(())
        })
    },
};

/// A copy of `merge` for the flag, and one for the other pointers. Both still have its inputs.
fn double(editor: &mut Editor, merge: Value) -> Result<[Value; 2], Malformed> {
    let mut copy = editor.function.instruction(merge);
    matches!(copy.opcode, Opcode::Phi | Opcode::Select).then_some(()).or_lacks("a phi or a select")?;
    if copy.opcode == Opcode::Select {
        // The two must agree, even on an undefined condition.
        copy.operands[0] = editor.before(merge).freeze(copy.operands[0]);
    }
    Ok([Type::I1, copy.ty].map(|ty| editor.before(merge).insert(Instruction { ty, ..copy.clone() })))
}
