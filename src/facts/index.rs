//! Tables over a function that the IR itself does not keep: the order of instructions, and who uses each value.

use cranelift_entity::EntityRef;

use crate::ir::{Function, Opcode, Value, ValueKind};

/// Lists of items under small numbers, in one allocation.
struct Groups<T> {
    ends: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    /// Each group keeps the order of `pairs`.
    fn new(groups: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut ends = vec![0u32; groups + 2];
        pairs.clone().for_each(|(group, _)| ends[group + 2] += 1);
        for group in 2..ends.len() {
            ends[group] += ends[group - 1];
        }
        let mut items = vec![T::default(); ends[groups + 1] as usize];
        pairs.for_each(|(group, item)| {
            items[ends[group + 1] as usize] = item;
            ends[group + 1] += 1;
        });
        Groups { ends, items }
    }

    #[inline]
    fn get(&self, group: usize) -> &[T] {
        &self.items[self.ends[group] as usize..self.ends[group + 1] as usize]
    }
}

/// The instructions in the order of the text, without debug records.
pub struct Order {
    pub instructions: Vec<Value>,
    /// By value; 0 for what is not in `instructions`.
    pub positions: Vec<u32>,
    by_opcode: Groups<Value>,
}

impl Order {
    pub fn new(function: &Function) -> Order {
        let mut instructions = Vec::with_capacity(function.value_count());
        let mut opcodes = Vec::with_capacity(function.value_count());
        let mut positions = vec![0; function.value_count()];
        function.all_instructions().for_each(|instruction| {
            let opcode = function.opcode(instruction);
            if opcode != Opcode::DebugRecord {
                instructions.push(instruction);
                opcodes.push(opcode);
                positions[instruction.index()] = instructions.len() as u32;
            }
        });
        let pairs = opcodes.iter().zip(&instructions).map(|(&opcode, &instruction)| (opcode as usize, instruction));
        Order { by_opcode: Groups::new(Opcode::DebugRecord as usize + 1, pairs), instructions, positions }
    }

    pub fn with_opcode(&self, opcode: Opcode) -> &[Value] {
        self.by_opcode.get(opcode as usize)
    }
}

/// For each argument and instruction, its users and the operand that it is to each.
pub struct Uses(Groups<(Value, u32)>);

impl Uses {
    pub fn new(function: &Function, order: &Order) -> Uses {
        let mut uses = Vec::with_capacity(2 * order.instructions.len());
        for &user in &order.instructions {
            for (&operand, index) in function.operands(user).iter().zip(0..) {
                match function.kind(operand) {
                    ValueKind::Argument | ValueKind::Instruction => uses.push((operand.index(), (user, index))),
                    ValueKind::Metadata => {
                        uses.extend(function.operands(operand).iter().map(|inner| (inner.index(), (user, index))));
                    }
                    _ => {}
                }
            }
        }
        Uses(Groups::new(function.value_count(), uses.iter().copied()))
    }

    #[inline]
    pub fn of(&self, value: Value) -> &[(Value, u32)] {
        self.0.get(value.index())
    }
}
