//! Passes a location through a new alloca while a loop runs. The SSA builder then turns that into a register.
//!
//! It needs a preheader and dedicated exits, and adds blocks only for guarded stores and after an `invoke`.

use rustc_hash::FxHashMap;

use super::addresses::offset_address;
use super::edges::{isolate_edges, places_after};
use super::plans::Planned;
use super::rows::{LoopSlot, MovesToSlot, NewAddress, PromoteLocationsPlan, SpilledAt};
use super::stale::StaleVariables;
use super::{Editor, Malformed};
use crate::ir::{Block, Flags, Instruction, Opcode, Position, Symbol, Type, Value};

/// A loop's header, and the address that names the location.
type Location = (Block, Value);

/// An alloca that stands for a register, until the SSA builder has been over it.
#[derive(Clone, Copy)]
struct Register {
    alloca: Value,
    ty: Type,
}

impl Register {
    fn new(editor: &mut Editor, ty: Type, model: Value) -> Register {
        let entry = Position::Start(editor.function.entry_block());
        Register { alloca: editor.at(entry, model).scratch_slot(ty), ty }
    }

    fn get(self, editor: &mut Editor, before: Value) -> Value {
        editor.before(before).load(self.ty, self.alloca, 1)
    }

    fn set(self, editor: &mut Editor, before: Value, value: Value) {
        editor.before(before).store(value, self.alloca, 1);
    }
}

#[derive(Clone, Copy)]
struct Slot {
    value: Register,
    /// Set while the register holds a store that memory lacks.
    flag: Option<Register>,
    /// The register has a value only while the flag is set.
    lazy: bool,
    /// The access whose type and ordering the new ones take.
    model: Value,
    address: Value,
    alignment: Option<u64>,
    keeps_tag: bool,
}

impl Slot {
    /// Loads the location itself, or stores `value` to it.
    fn access(self, editor: &mut Editor, before: Value, value: Option<Value>) -> Value {
        let access = match value {
            Some(value) => Instruction::new(Opcode::Store, Type::VOID, &[value, self.address]),
            None => Instruction::new(Opcode::Load, self.value.ty, &[self.address]),
        };
        let Instruction { ordering, details, .. } = editor.function.instruction(self.model);
        let tag = editor.function.attachment(self.model, Symbol::TBAA).filter(|_| self.keeps_tag);
        let mut builder = editor.at(Position::Before(before), self.model);
        builder.location = builder.location.filter(|_| value.is_some());
        let access = builder.insert(Instruction { alignment: self.alignment, ordering, details, ..access });
        editor.function.set_attachment(access, Symbol::TBAA, tag);
        access
    }

    fn fill(self, editor: &mut Editor, before: Value) {
        let value = self.access(editor, before, None);
        editor.function.name_after(value, self.address, &[".promoted"]);
        self.value.set(editor, before, value);
    }

    fn set_flag(self, editor: &mut Editor, before: Value, set: bool) {
        if let Some(flag) = self.flag {
            let truth = editor.function.const_int(Type::I1, set.into());
            flag.set(editor, before, truth);
        }
    }

    fn write_back(self, editor: &mut Editor, mut before: Value) -> Result<(), Malformed> {
        if let Some(flag) = self.flag {
            let is_set = flag.get(editor, before);
            let (head, tail) = editor.open_gap(before, "write.done")?;
            let block = editor.function.add_block_before(tail, "write.back");
            editor.at(Position::End(head), before).conditional_br(is_set, block, tail);
            before = editor.at(Position::End(block), before).br(tail);
        }
        let value = self.value.get(editor, before);
        self.access(editor, before, Some(value));
        Ok(())
    }

    fn serve(self, editor: &mut Editor, load: Value) {
        let mut value = self.value.get(editor, load);
        if let Some(flag) = self.flag.filter(|_| self.lazy) {
            // What is in memory may be stale, and so may break the load's promises.
            let (stale, is_set) = (editor.before(load).clone_instruction(load), flag.get(editor, load));
            editor.drop_promises(stale);
            value = editor.before(load).select(is_set, value, stale);
        }
        editor.replace(load, value);
    }
}

impl PromoteLocationsPlan {
    /// Makes a slot, and starts it off at the end of the preheader.
    fn start(
        &self,
        editor: &mut Editor,
        location: Location,
        preheader: Block,
        model: Value,
    ) -> Result<Slot, Malformed> {
        let (ty, mut address) = match *editor.function.operands(model) {
            [address] => (editor.function.ty(model), address),
            [value, address] => (editor.function.ty(value), address),
            _ => return Err(Malformed::new("it lacks a load or a store")),
        };
        let (value, mut alignment) = (Register::new(editor, ty, model), editor.function.alignment(model));
        editor.function.name_after(value.alloca, address, &[".promoted"]);
        let last = editor.function.terminator(preheader).or_lacks("a preheader")?;
        if let Ok(index) = self.new_address.binary_search_by_key(&location, |row| (row.lp, row.loc)) {
            let NewAddress { base, offset, alignment: common, .. } = self.new_address[index];
            let pointer = editor.function.ty(address);
            (address, alignment) =
                (offset_address(&mut editor.before(last), base, offset, Flags::empty(), pointer), Some(common));
        }
        let flagged = self.flagged.binary_search_by_key(&location, |row| (row.lp, row.loc)).ok();
        let slot = Slot {
            value,
            flag: flagged.map(|_| Register::new(editor, Type::I1, model)),
            lazy: flagged.is_some_and(|index| self.flagged[index].lazy),
            model,
            address,
            alignment,
            keeps_tag: self.keeps_type_tag.binary_search_by_key(&location, |row| (row.lp, row.loc)).is_ok(),
        };
        slot.set_flag(editor, last, false);
        if self.starts_with_load.binary_search_by_key(&location, |row| (row.lp, row.loc)).is_ok() {
            let tagged = self.start_keeps_type_tag.binary_search_by_key(&location, |row| (row.lp, row.loc));
            Slot { keeps_tag: tagged.is_ok(), ..slot }.fill(editor, last);
        }
        Ok(slot)
    }

    pub(super) fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        let (mut slots, mut variables) = (FxHashMap::default(), StaleVariables::new(&self));
        for &LoopSlot { lp, loc, preheader, model } in &self.loop_slot {
            let slot = self.start(editor, (lp, loc), preheader, model)?;
            let size = editor.context.store_size(slot.value.ty).unwrap_or(u64::MAX);
            let last = editor.function.terminator(preheader).or_lacks("a preheader")?;
            variables.enter(editor, (lp, loc), slot.value.alloca, size, last);
            slots.insert((lp, loc), slot);
        }
        // Each of the next three steps puts its code at the start of an exit, and so ahead of that of the step before.
        variables.leave(editor)?;
        for row in self.stored_again.iter().rev() {
            let first = editor.function.first_insertion_point(row.exit).or_lacks("an exit")?;
            editor.before(first).clone_instruction(row.store);
        }
        let slot = |location: Location| slots.get(&location).copied().or_lacks("a slot");
        for row in self.written_back.iter().rev() {
            let first = editor.function.first_insertion_point(row.exit).or_lacks("an exit")?;
            slot((row.lp, row.loc))?.write_back(editor, first)?;
        }
        isolate_edges(editor, self.spilled_at.iter().filter(|spill| spill.reload).map(|spill| spill.call))?;
        for spills in self.spilled_at.chunk_by(|one, other| one.call == other.call).rev() {
            let (call, mut reloaded) = (spills[0].call, Vec::new());
            for &SpilledAt { lp, loc, reload, .. } in spills {
                let slot = slot((lp, loc))?;
                slot.write_back(editor, call)?;
                slot.set_flag(editor, call, false);
                reloaded.extend(reload.then_some(slot));
            }
            if !reloaded.is_empty() {
                for place in places_after(editor, call)? {
                    reloaded.iter().for_each(|slot| slot.fill(editor, place));
                }
            }
        }
        let mut full = FxHashMap::default();
        for &MovesToSlot { access, lp, loc, full: moves_stores } in &self.moves_to_slot {
            let slot = slot((lp, loc))?;
            full.insert((lp, loc), moves_stores);
            if editor.function.opcode(access) == Opcode::Load {
                slot.serve(editor, access);
                continue;
            }
            slot.value.set(editor, access, editor.operand(access, 0)?);
            slot.set_flag(editor, access, true);
            if moves_stores {
                editor.function.remove(access);
            }
        }
        let whole = full.values().filter(|&&full| full).count();
        editor.count("locations promoted in loops", whole);
        editor.count("locations promoted in loops, loads only", full.len() - whole);
        Ok(())
    }
}
