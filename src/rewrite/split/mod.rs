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
use super::rows::{DeadOperand, MovedPiece, NewSlot, SplitPlan};
use super::{Editor, Malformed};
use crate::ir::Value;
use accesses::Piece;
use places::Place;

/// The whole of each new alloca, by the alloca and the offset that it came from.
type Slots = FxHashMap<(Value, u64), Place>;

impl SplitPlan {
    pub(super) fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        let slots = self.make_slots(editor);
        let slot = |alloca, part| slots.get(&(alloca, part)).copied().or_lacks("an alloca for a partition");
        let mut pieces = Vec::new();
        for rows in self.moved_piece.chunk_by(|one, other| one.user == other.user) {
            pieces.clear();
            for &MovedPiece { from, index, alloca, part, offset, size, .. } in rows {
                let whole = slot(alloca, part)?;
                (size > 0 && offset.saturating_add(size) <= whole.size).then_some(()).or_lacks("room for a piece")?;
                pieces.push(Piece { from, index, place: Place { offset, size, ..whole } });
            }
            accesses::rewrite(editor, rows[0].user, &pieces)?;
        }
        for row in &self.reissued_marker {
            editor.before(row.marker).lifetime(row.start, slot(row.alloca, row.part)?.base);
        }
        for row in &self.lowered_alignment {
            editor.function.set_alignment(row.access, row.alignment);
        }
        for &DeadOperand { merge, index } in &self.dead_operand {
            let ty = editor.function.ty(editor.operand(merge, index)?);
            let poison = editor.function.const_poison(ty);
            editor.function.set_operand(merge, index, poison);
        }
        for user in self.dead_use.iter().map(|row| row.user) {
            let ty = editor.function.ty(user);
            let poison = editor.function.const_poison(ty);
            editor.replace(user, poison);
        }
        self.erased_with_alloca.iter().for_each(|row| editor.function.remove(row.inst));
        editor.count("allocas split", self.split.len());
        editor.count("partitions made", self.new_slot.len());
        editor.count("accesses without effect deleted", self.dead_use.len());
        Ok(())
    }

    fn make_slots(&self, editor: &mut Editor) -> Slots {
        let variables = Variables::take(editor, &self.split.iter().map(|row| row.alloca).collect::<Vec<_>>());
        let mut slots = Slots::with_capacity_and_hasher(self.new_slot.len(), Default::default());
        for rows in self.new_slot.chunk_by(|one, other| one.alloca == other.alloca) {
            let mut pieces = Vec::new();
            for &NewSlot { alloca, part, size, ty, alignment } in rows {
                let pointer = editor.function.ty(alloca);
                let base = editor.before(alloca).alloca(ty, pointer, alignment);
                editor.take_over(base, alloca);
                editor.function.name_after(base, alloca, &[".at", itoa::Buffer::new().format(part)]);
                let in_register =
                    self.register_type.binary_search_by_key(&(alloca, part), |row| (row.alloca, row.part)).is_ok();
                slots.insert(
                    (alloca, part),
                    Place { base, alignment, offset: 0, size, register: in_register.then_some(ty) },
                );
                pieces.push(MovedBytes { alloca: base, from: part, until: part + size });
            }
            variables.distribute(editor, rows[0].alloca, &pieces);
        }
        slots
    }
}
