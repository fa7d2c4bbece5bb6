//! Passes a location through a new alloca while a loop runs. The SSA builder then turns that into a register.
//!
//! It needs a preheader and dedicated exits, and leaves the blocks as they are.

use rustc_hash::FxHashMap;

use super::plans::Planned;
use super::{Editor, Malformed, Rewrite, edit};
use crate::ir::{Block, Instruction, Opcode, Position, Symbol, Type, Value};

/// A loop's header, and the address that names the location.
type Location = (Block, Value);

pub const PROMOTE_IN_LOOPS: Rewrite = Rewrite {
    name: "promote locations in loops",
    plan: |plans| {
        let slots = plans.rows("loop_slot")?;
        if slots.is_empty() {
            return Ok(None);
        }
        let promotions = Promotions {
            slots,
            loaded: plans.rows("starts_with_load")?,
            tagged: plans.rows("keeps_type_tag")?,
            members: plans.rows("moves_to_slot")?,
            exits: plans.rows("written_back")?,
        };
        edit(move |editor| promotions.apply(editor))
    },
};

/// The rows of the plan relations, whose declarations name the columns.
struct Promotions {
    slots: Vec<(Block, Value, Block, Value)>,
    loaded: Vec<Location>,
    tagged: Vec<Location>,
    members: Vec<(Value, Block, Value, u32)>,
    exits: Vec<(Block, Block, Value)>,
}

#[derive(Clone, Copy)]
struct Slot {
    alloca: Value,
    ty: Type,
    /// The access whose address, alignment and ordering the new ones take.
    model: Value,
    address: Value,
    keeps_tag: bool,
}

impl Slot {
    fn new(editor: &mut Editor, model: Value, keeps_tag: bool) -> Result<Slot, Malformed> {
        let (ty, address) = match *editor.function.operands(model) {
            [address] => (editor.function.ty(model), address),
            [value, address] => (editor.function.ty(value), address),
            _ => return Err(Malformed::new("it lacks a load or a store")),
        };
        let space = editor.context.data_layout.as_ref().map_or(0, |layout| layout.alloca_address_space);
        let alloca =
            editor.at(Position::Start(editor.function.entry_block()), model).alloca(ty, Type::pointer(space), 1);
        editor.name_after(alloca, address, ".promoted");
        Ok(Slot { alloca, ty, model, address, keeps_tag })
    }

    fn get(self, editor: &mut Editor, before: Value) -> Value {
        editor.before(before).load(self.ty, self.alloca, 1)
    }

    fn set(self, editor: &mut Editor, before: Value, value: Value) {
        editor.before(before).store(value, self.alloca, 1);
    }

    /// Loads the location itself, or stores `value` to it.
    fn access(self, editor: &mut Editor, before: Value, value: Option<Value>) -> Value {
        let access = match value {
            Some(value) => Instruction::new(Opcode::Store, Type::VOID, &[value, self.address]),
            None => Instruction::new(Opcode::Load, self.ty, &[self.address]),
        };
        let Instruction { alignment, ordering, details, .. } = editor.function.instruction(self.model);
        let tag = editor.function.attachment(self.model, Symbol::TBAA).filter(|_| self.keeps_tag);
        let mut builder = editor.at(Position::Before(before), self.model);
        builder.location = builder.location.filter(|_| value.is_some());
        let access = builder.insert(Instruction { alignment, ordering, details, ..access });
        editor.function.set_attachment(access, Symbol::TBAA, tag);
        access
    }
}

impl Promotions {
    fn apply(self, editor: &mut Editor) -> Result<(), Malformed> {
        let mut slots = FxHashMap::default();
        for &(header, name, preheader, model) in &self.slots {
            let slot = Slot::new(editor, model, self.tagged.binary_search(&(header, name)).is_ok())?;
            if self.loaded.binary_search(&(header, name)).is_ok() {
                let last = editor.function.terminator(preheader).or_lacks("a preheader")?;
                let value = slot.access(editor, last, None);
                editor.name_after(value, slot.address, ".promoted");
                slot.set(editor, last, value);
            }
            slots.insert((header, name), slot);
        }
        let slot = |location: Location| slots.get(&location).copied().or_lacks("a slot");
        for &(exit, header, name) in self.exits.iter().rev() {
            let (slot, first) =
                (slot((header, name))?, editor.function.first_insertion_point(exit).or_lacks("an exit")?);
            let value = slot.get(editor, first);
            slot.access(editor, first, Some(value));
        }
        let mut full = FxHashMap::default();
        for &(access, header, name, moves_stores) in &self.members {
            let slot = slot((header, name))?;
            full.insert((header, name), moves_stores == 1);
            if editor.function.opcode(access) == Opcode::Load {
                let value = slot.get(editor, access);
                editor.replace(access, value);
                continue;
            }
            slot.set(editor, access, editor.operand(access, 0)?);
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
