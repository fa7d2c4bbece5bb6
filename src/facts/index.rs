//! Tables over a function that the IR itself does not keep: the order of instructions, and who uses each value.

use std::cell::OnceCell;

use cranelift_entity::EntityRef;

use super::blocks::BlockOrder;
use crate::ir::{Function, Opcode, Value, ValueKind};

/// Each is built when it is first needed, and stands until the function changes.
#[derive(Default)]
pub struct Index {
    pub(super) order: OnceCell<Order>,
    pub(super) uses: OnceCell<Uses>,
    pub(super) block_order: OnceCell<BlockOrder>,
    /// Each address that a source variable lives at, with the debug record that says so. It is sorted.
    pub(super) variables: OnceCell<Vec<(Value, Value)>>,
}

/// Lists of items under small numbers. They are linked, so that one pass builds them.
struct Lists<T> {
    firsts: Vec<u32>,
    links: Vec<(T, u32)>,
}

impl<T: Copy> Lists<T> {
    fn new(lists: usize, items: usize) -> Self {
        Lists { firsts: vec![u32::MAX; lists], links: Vec::with_capacity(items) }
    }

    #[inline(always)]
    fn prepend(&mut self, list: usize, item: T) {
        let next = std::mem::replace(&mut self.firsts[list], self.links.len() as u32);
        self.links.push((item, next));
    }

    #[inline(always)]
    fn get(&self, list: Option<usize>) -> impl Iterator<Item = T> + use<'_, T> {
        let (links, mut at) = (&self.links[..], list.map_or(u32::MAX, |list| self.firsts[list]));
        std::iter::from_fn(move || {
            let item;
            (item, at) = *links.get(at as usize)?;
            Some(item)
        })
    }
}

/// The instructions in the order of the text, without debug records.
pub struct Order {
    pub instructions: Vec<Value>,
    /// By value; 0 for what is not in `instructions`.
    pub positions: Vec<u32>,
    by_opcode: Lists<Value>,
}

impl Order {
    pub fn new(function: &Function) -> Order {
        let mut instructions = Vec::with_capacity(function.value_count());
        let mut positions = vec![0; function.value_count()];
        for block in function.block_order() {
            for instruction in function.instructions(block) {
                if function.opcode(instruction) != Opcode::DebugRecord {
                    instructions.push(instruction);
                    positions[instruction.index()] = instructions.len() as u32;
                }
            }
        }
        let mut by_opcode = Lists::new(Opcode::DebugRecord as usize + 1, instructions.len());
        instructions.iter().rev().for_each(|&it| by_opcode.prepend(function.opcode(it) as usize, it));
        Order { instructions, positions, by_opcode }
    }

    #[inline]
    pub fn with_opcode(&self, opcode: Option<Opcode>) -> impl Iterator<Item = Value> + use<'_> {
        self.by_opcode.get(opcode.map(|opcode| opcode as usize))
    }
}

/// For each argument and instruction, its users and the operand that it is to each.
pub struct Uses(Lists<(Value, u32)>);

impl Uses {
    pub fn new(function: &Function, order: &Order) -> Uses {
        let mut uses = Lists::new(function.value_count(), 3 * order.instructions.len());
        for &user in order.instructions.iter().rev() {
            for (index, &operand) in function.operands(user).iter().enumerate().rev() {
                // Constants are listed too, since telling them apart here would be a branch that nothing predicts.
                uses.prepend(operand.index(), (user, index as u32));
                if function.kind(operand) == ValueKind::Metadata {
                    function.operands(operand).iter().for_each(|it| uses.prepend(it.index(), (user, index as u32)));
                }
            }
        }
        Uses(uses)
    }

    #[inline]
    pub fn of(&self, function: &Function, value: Value) -> impl Iterator<Item = (Value, u32)> + use<'_> {
        self.0.get((!function.is_constant(value)).then(|| value.index()))
    }
}
