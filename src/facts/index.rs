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

/// The end of a list.
const END: u32 = u32::MAX;

/// The items of a list that is linked through `links`. Such lists take one pass to build.
#[inline(always)]
fn linked<T: Copy>(links: &[(T, u32)], mut at: u32) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        let item;
        (item, at) = *links.get(at as usize)?;
        Some(item)
    })
}

/// The instructions in the order of the text, without debug records.
pub struct Order {
    /// Each with the place of the next that has its opcode. The first is no instruction, so a place is a position.
    links: Vec<(Value, u32)>,
    first_by_opcode: [u32; Opcode::COUNT],
    /// By value; 0 for what is not among the instructions.
    pub positions: Vec<u32>,
}

impl Order {
    pub fn new(function: &Function) -> Order {
        let mut links = Vec::with_capacity(function.value_count() + 1);
        let (mut positions, mut first_by_opcode) = (vec![0; function.value_count()], [END; Opcode::COUNT]);
        let mut last_by_opcode = [0; Opcode::COUNT];
        links.push((Value::default(), END));
        for block in function.block_order() {
            for instruction in function.instructions(block) {
                let (opcode, position) = (function.opcode(instruction), links.len() as u32);
                if opcode != Opcode::DebugRecord {
                    links[std::mem::replace(&mut last_by_opcode[opcode as usize], position) as usize].1 = position;
                    first_by_opcode[opcode as usize] = first_by_opcode[opcode as usize].min(position);
                    positions[instruction.index()] = position;
                    links.push((instruction, END));
                }
            }
        }
        Order { links, first_by_opcode, positions }
    }

    pub fn instructions(&self) -> impl DoubleEndedIterator<Item = Value> {
        self.links[1..].iter().map(|link| link.0)
    }

    #[inline]
    pub fn with_opcode(&self, opcode: Option<Opcode>) -> impl Iterator<Item = Value> + use<'_> {
        linked(&self.links, opcode.map_or(END, |opcode| self.first_by_opcode[opcode as usize]))
    }
}

/// For each argument and instruction, its users and the operand that it is to each.
pub struct Uses {
    firsts: Vec<u32>,
    links: Vec<((Value, u32), u32)>,
}

impl Uses {
    pub fn new(function: &Function, order: &Order) -> Uses {
        let (mut firsts, mut links) = (vec![END; function.value_count()], Vec::with_capacity(3 * order.links.len()));
        let mut prepend = |used: Value, user, index: usize| {
            let next = std::mem::replace(&mut firsts[used.index()], links.len() as u32);
            links.push(((user, index as u32), next));
        };
        let may_wrap = function.has_compound_constants();
        for user in order.instructions().rev() {
            for (index, &operand) in function.operands(user).iter().enumerate().rev() {
                // Constants are listed too, since telling them apart here would be a branch that nothing predicts.
                prepend(operand, user, index);
                if may_wrap && function.kind(operand) == ValueKind::Metadata {
                    function.operands(operand).iter().for_each(|&inner| prepend(inner, user, index));
                }
            }
        }
        Uses { firsts, links }
    }

    #[inline]
    pub fn of(&self, function: &Function, value: Value) -> impl Iterator<Item = (Value, u32)> + use<'_> {
        linked(&self.links, if function.is_constant(value) { END } else { self.firsts[value.index()] })
    }
}
