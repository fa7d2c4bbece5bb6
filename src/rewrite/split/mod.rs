//! Replaces an alloca by one for each of its partitions, and moves every piece of every access to its owner.
//!
//! It needs an owner for each piece. It leaves the blocks as they are, and a partition that has a register type
//! with only whole loads and stores.

mod accesses;
mod bits;
mod places;

use rustc_hash::FxHashMap;

use super::debug::{MovedBytes, Variables};
use super::plans::Planned;
use super::{Editor, Malformed, Rewrite, edit};
use crate::ir::{Type, Value};
use accesses::Piece;
use places::Place;

pub const SPLIT: Rewrite = Rewrite {
    name: "split allocas",
    plan: |plans| {
        let (allocas, dead, dead_operands) =
            (plans.rows("split")?, plans.rows("dead_use")?, plans.rows("dead_operand")?);
        if allocas.is_empty() && dead.is_empty() && dead_operands.is_empty() {
            return Ok(None);
        }
        let split = Split {
            allocas,
            dead,
            dead_operands,
            slots: plans.rows("new_slot")?,
            registers: plans.rows("register_type")?,
            pieces: plans.rows("moved_piece")?,
            markers: plans.rows("reissued_marker")?,
            alignments: plans.rows("lowered_alignment")?,
            erased: plans.rows("erased_with_alloca")?,
        };
        edit(move |editor| split.apply(editor))
    },
};

/// The rows of the plan relations, whose declarations name the columns.
struct Split {
    allocas: Vec<Value>,
    dead: Vec<Value>,
    dead_operands: Vec<(Value, usize)>,
    slots: Vec<(Value, u64, u64, Type, u64)>,
    registers: Vec<(Value, u64, Type)>,
    pieces: Vec<(Value, u64, usize, Value, u64, u64, u64)>,
    markers: Vec<(Value, Value, u64, u32)>,
    alignments: Vec<(Value, u64)>,
    erased: Vec<Value>,
}

/// The whole of each new alloca, by the alloca and the offset that it came from.
type Slots = FxHashMap<(Value, u64), Place>;

impl Split {
    fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        let slots = self.make_slots(editor);
        let slot = |alloca, part| slots.get(&(alloca, part)).copied().or_lacks("an alloca for a partition");
        for rows in self.pieces.chunk_by(|one, other| one.0 == other.0) {
            let pieces = rows.iter().map(|&(_, from, index, alloca, part, offset, size)| {
                let whole = slot(alloca, part)?;
                (size > 0 && offset.saturating_add(size) <= whole.size).then_some(()).or_lacks("room for a piece")?;
                Ok(Piece { from, index, place: Place { offset, size, ..whole } })
            });
            accesses::rewrite(editor, rows[0].0, &pieces.collect::<Result<Vec<_>, Malformed>>()?)?;
        }
        for &(marker, alloca, part, start) in &self.markers {
            editor.before(marker).lifetime(start == 1, slot(alloca, part)?.base);
        }
        for &(access, alignment) in &self.alignments {
            editor.function.set_alignment(access, alignment);
        }
        for &(merge, index) in &self.dead_operands {
            let ty = editor.function.ty(editor.operand(merge, index)?);
            let poison = editor.function.const_poison(ty);
            editor.function.set_operand(merge, index, poison);
        }
        for &user in &self.dead {
            let ty = editor.function.ty(user);
            let poison = editor.function.const_poison(ty);
            editor.replace(user, poison);
        }
        self.erased.iter().for_each(|&instruction| editor.function.remove(instruction));
        editor.count("allocas split", self.allocas.len());
        editor.count("partitions made", self.slots.len());
        editor.count("accesses without effect deleted", self.dead.len());
        Ok(())
    }

    fn make_slots(&self, editor: &mut Editor) -> Slots {
        let variables = Variables::take(editor, &self.allocas);
        let mut slots = Slots::default();
        for rows in self.slots.chunk_by(|one, other| one.0 == other.0) {
            let mut pieces = Vec::new();
            for &(alloca, part, size, ty, alignment) in rows {
                let pointer = editor.function.ty(alloca);
                let base = editor.before(alloca).alloca(ty, pointer, alignment);
                editor.take_over(base, alloca);
                editor.name_after(base, alloca, format_args!(".at{part}"));
                let in_register = self.registers.binary_search_by_key(&(alloca, part), |row| (row.0, row.1)).is_ok();
                slots.insert(
                    (alloca, part),
                    Place { base, alignment, offset: 0, size, register: in_register.then_some(ty) },
                );
                pieces.push(MovedBytes { alloca: base, from: part, until: part + size });
            }
            variables.distribute(editor, rows[0].0, &pieces);
        }
        slots
    }
}
