//! The inputs of `rules/inputs/blocks.dl`, and the builtins that name planned phis.

use cranelift_entity::EntityRef;
use smallvec::{SmallVec, smallvec};

use super::{Definition, Facts};
use crate::ir::{Block, Function, Opcode, Value};

impl Facts<'_> {
    pub(super) fn block(&self) -> impl Iterator<Item = Block> {
        self.function.block_order()
    }

    pub(super) fn entry_block(&self) -> Option<Block> {
        Some(self.function.entry_block())
    }

    pub(super) fn edge(&self, from: Block) -> SmallVec<[Block; 4]> {
        let mut successors = match *self.function.successors(from) {
            [only] => return smallvec![only],
            [one, other] if one != other => return smallvec![one.min(other), one.max(other)],
            ref several => SmallVec::from_slice(several),
        };
        successors.sort_unstable();
        successors.dedup();
        successors
    }

    pub(super) fn block_number(&self, block: Block) -> Option<u32> {
        self.block_order().numbers[block.index()]
    }

    pub(super) fn numbered_block(&self, number: usize) -> Option<Block> {
        self.block_order().blocks.get(number).copied()
    }

    fn block_order(&self) -> &BlockOrder {
        self.index.block_order.get_or_init(|| reverse_postorder(self.function))
    }

    pub(super) fn contains(&self, block: Block) -> impl Iterator<Item = Value> {
        self.function.instructions(block).filter(|&inst| self.function.opcode(inst) != Opcode::DebugRecord)
    }

    pub(super) fn terminator(&self, block: Block) -> Option<Value> {
        self.function.terminator(block)
    }

    pub(super) fn first_after_phis(&self, block: Block) -> Option<Value> {
        self.contains(block).find(|&inst| self.function.opcode(inst) != Opcode::Phi)
    }

    pub(super) fn successor(&self, inst: Value, index: usize) -> Option<Block> {
        self.function.blocks(inst).get(index).copied().filter(|_| self.function.opcode(inst).is_terminator())
    }

    pub(super) fn placed(&self, inst: Value) -> Option<(Block, u32)> {
        let position = self.order().positions[inst.index()];
        self.function.block_of(inst).filter(|_| position != 0).map(|block| (block, position))
    }

    /// Orders instructions so that each comes after those that dominate it.
    pub fn moment(&self, inst: Value) -> Option<(Option<u32>, u32)> {
        self.placed(inst).map(|(block, position)| (self.block_number(block), position))
    }

    pub(super) fn phi_of(&self, alloca: Value, block: Block) -> Option<Definition> {
        Some(Definition::Phi(alloca, block))
    }

    pub(super) fn slot_of_phi(&self, phi: Definition) -> Option<Value> {
        if let Definition::Phi(alloca, _) = phi { Some(alloca) } else { None }
    }

    pub(super) fn block_of_phi(&self, phi: Definition) -> Option<Block> {
        if let Definition::Phi(_, block) = phi { Some(block) } else { None }
    }

    pub(super) fn undefined(&self, alloca: Value) -> Option<Definition> {
        Some(Definition::Undefined(alloca))
    }
}

/// The blocks that the entry leads to, and the number of each.
pub(super) struct BlockOrder {
    blocks: Vec<Block>,
    numbers: Vec<Option<u32>>,
}

fn reverse_postorder(function: &Function) -> BlockOrder {
    let mut numbers = vec![None; function.block_count()];
    let mut finished = Vec::with_capacity(numbers.len());
    let mut path = Vec::with_capacity(numbers.len());
    path.push((function.entry_block(), 0));
    numbers[function.entry_block().index()] = Some(0);
    while let Some((block, edge)) = path.pop() {
        let Some(&successor) = function.successors(block).get(edge) else {
            finished.push(block);
            continue;
        };
        path.push((block, edge + 1));
        if numbers[successor.index()].replace(0).is_none() {
            path.push((successor, 0));
        }
    }
    finished.reverse();
    for (block, number) in finished.iter().zip(0..) {
        numbers[block.index()] = Some(number);
    }
    BlockOrder { blocks: finished, numbers }
}
