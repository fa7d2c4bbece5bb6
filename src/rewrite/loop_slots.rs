//! Passes a location through a new alloca while a loop runs. The SSA builder then turns that into a register.
//!
//! It needs a preheader and dedicated exits, and adds blocks only for guarded stores and after an `invoke`.

use rustc_hash::FxHashMap;

use super::addresses::offset_address;
use super::edges::{isolate_edges, places_after};
use super::plans::Planned;
use super::stale::StaleVariables;
use super::{Editor, Malformed, Rewrite, edit};
use crate::ir::{Block, Flags, Instruction, Opcode, Position, Symbol, Type, Value};

/// A loop's header, and the address that names the location.
type Location = (Block, Value);

pub const PROMOTE_IN_LOOPS: Rewrite = Rewrite {
    name: "promote locations in loops",
    plan: |plans| {
        let Some(slots) = plans.any("loop_slot")? else { return Ok(None) };
        let promotions = Promotions {
            slots,
            loaded: plans.rows("starts_with_load")?,
            tagged: plans.rows("keeps_type_tag")?,
            tagged_loads: plans.rows("start_keeps_type_tag")?,
            addresses: plans.rows("new_address")?,
            flagged: plans.rows("flagged")?,
            spills: plans.rows("spilled_at")?,
            members: plans.rows("moves_to_slot")?,
            exits: plans.rows("written_back")?,
            repeated: plans.rows("stored_again")?,
        };
        let variables = StaleVariables::read(plans)?;
        edit(move |editor| promotions.apply(editor, variables))
    },
};

/// The rows of the plan relations, whose declarations name the columns.
struct Promotions {
    slots: Vec<(Block, Value, Block, Value)>,
    loaded: Vec<Location>,
    tagged: Vec<Location>,
    tagged_loads: Vec<Location>,
    addresses: Vec<(Block, Value, Value, i64, u64)>,
    flagged: Vec<(Block, Value, u32)>,
    spills: Vec<(Value, Block, Value, u32)>,
    members: Vec<(Value, Block, Value, u32)>,
    exits: Vec<(Block, Block, Value)>,
    repeated: Vec<(Block, i64, Value)>,
}

/// An alloca that stands for a register, until the SSA builder has been over it.
#[derive(Clone, Copy)]
struct Register {
    alloca: Value,
    ty: Type,
}

impl Register {
    fn new(editor: &mut Editor, ty: Type, model: Value) -> Register {
        let space = editor.context.data_layout.as_ref().map_or(0, |layout| layout.alloca_address_space);
        let entry = Position::Start(editor.function.entry_block());
        Register { alloca: editor.at(entry, model).alloca(ty, Type::pointer(space), 1), ty }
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
        editor.name_after(value, self.address, ".promoted");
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

impl Promotions {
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
        editor.name_after(value.alloca, address, ".promoted");
        let last = editor.function.terminator(preheader).or_lacks("a preheader")?;
        if let Ok(index) = self.addresses.binary_search_by_key(&location, |row| (row.0, row.1)) {
            let ((.., base, offset, common), pointer) = (self.addresses[index], editor.function.ty(address));
            (address, alignment) =
                (offset_address(&mut editor.before(last), base, offset, Flags::empty(), pointer), Some(common));
        }
        let flagged = self.flagged.binary_search_by_key(&location, |row| (row.0, row.1)).ok();
        let slot = Slot {
            value,
            flag: flagged.map(|_| Register::new(editor, Type::I1, model)),
            lazy: flagged.is_some_and(|index| self.flagged[index].2 == 1),
            model,
            address,
            alignment,
            keeps_tag: self.tagged.binary_search(&location).is_ok(),
        };
        slot.set_flag(editor, last, false);
        if self.loaded.binary_search(&location).is_ok() {
            Slot { keeps_tag: self.tagged_loads.binary_search(&location).is_ok(), ..slot }.fill(editor, last);
        }
        Ok(slot)
    }

    fn apply(self, editor: &mut Editor, mut variables: StaleVariables) -> Result<(), Malformed> {
        let mut slots = FxHashMap::default();
        for &(header, name, preheader, model) in &self.slots {
            let slot = self.start(editor, (header, name), preheader, model)?;
            let size = editor.context.store_size(slot.value.ty).unwrap_or(u64::MAX);
            let last = editor.function.terminator(preheader).or_lacks("a preheader")?;
            variables.enter(editor, (header, name), slot.value.alloca, size, last);
            slots.insert((header, name), slot);
        }
        // Each of the next three steps puts its code at the start of an exit, and so ahead of that of the step before.
        variables.leave(editor)?;
        for &(exit, _, store) in self.repeated.iter().rev() {
            let first = editor.function.first_insertion_point(exit).or_lacks("an exit")?;
            editor.before(first).clone_instruction(store);
        }
        let slot = |location: Location| slots.get(&location).copied().or_lacks("a slot");
        for &(exit, header, name) in self.exits.iter().rev() {
            let first = editor.function.first_insertion_point(exit).or_lacks("an exit")?;
            slot((header, name))?.write_back(editor, first)?;
        }
        isolate_edges(editor, self.spills.iter().filter(|spill| spill.3 == 1).map(|spill| spill.0))?;
        for spills in self.spills.chunk_by(|one, other| one.0 == other.0).rev() {
            let (call, mut reloaded) = (spills[0].0, Vec::new());
            for &(_, header, name, reload) in spills {
                let slot = slot((header, name))?;
                slot.write_back(editor, call)?;
                slot.set_flag(editor, call, false);
                reloaded.extend((reload == 1).then_some(slot));
            }
            if !reloaded.is_empty() {
                for place in places_after(editor, call)? {
                    reloaded.iter().for_each(|slot| slot.fill(editor, place));
                }
            }
        }
        let mut full = FxHashMap::default();
        for &(access, header, name, moves_stores) in &self.members {
            let slot = slot((header, name))?;
            full.insert((header, name), moves_stores == 1);
            if editor.function.opcode(access) == Opcode::Load {
                slot.serve(editor, access);
                continue;
            }
            slot.value.set(editor, access, editor.operand(access, 0)?);
            slot.set_flag(editor, access, true);
            if moves_stores == 1 {
                editor.function.remove(access);
            }
        }
        let whole = full.values().filter(|&&full| full).count();
        editor.count("locations promoted in loops", whole);
        editor.count("locations promoted in loops, loads only", full.len() - whole);
        Ok(())
    }
}
