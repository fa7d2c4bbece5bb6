//! Takes one address out of a web of phis and selects, which then carries a flag for it.

use rustc_hash::FxHashMap;

use super::plans::Planned;
use super::rows::{PeelPlan, PeeledMerge};
use super::{Editor, Malformed};
use crate::ir::{Instruction, Opcode, Position, Type, Value};

impl PeelPlan {
    pub(super) fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        let doubles = self.peeled_merge.iter().map(|row| Ok((row.merge, double(editor, row.merge)?)));
        let doubles: FxHashMap<_, _> = doubles.collect::<Result<_, Malformed>>()?;
        for &PeeledMerge { merge, alloca, offset } in &self.peeled_merge {
            let ([flag, rest], ty) = (doubles[&merge], editor.function.ty(merge));
            let is_select = editor.function.opcode(merge) == Opcode::Select;
            for index in usize::from(is_select)..editor.function.operands(merge).len() {
                let (input, function) = (editor.operand(merge, index)?, &mut *editor.function);
                let peeled = self.peeled_input.binary_search_by_key(&(merge, input), |row| (row.merge, row.input));
                let [is_chosen, other] = match (doubles.get(&input), peeled) {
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
    }
}

/// A copy of `merge` for the flag, and one for the other pointers. Both still have its inputs.
fn double(editor: &mut Editor, merge: Value) -> Result<[Value; 2], Malformed> {
    let copy = editor.function.instruction(merge);
    matches!(copy.opcode, Opcode::Phi | Opcode::Select).then_some(()).or_lacks("a phi or a select")?;
    Ok([Type::I1, copy.ty].map(|ty| editor.before(merge).insert(Instruction { ty, ..copy.clone() })))
}
