//! A function's MemorySSA as it was last derived, and which blocks have changed since.

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, SecondaryMap};

use super::{Block, Function, Opcode, Value};

/// A version of all memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    LiveOnEntry,
    Def(Value),
    Phi(Block),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemoryAccess {
    pub writes: bool,
    pub defining: State,
}

#[derive(Clone, Default)]
pub struct BlockMemory {
    /// What the phi takes from each reachable predecessor, in order. A block without a phi has none.
    pub phi: Vec<(Block, State)>,
    pub has_def: bool,
    /// `None` if the block must be read afresh.
    pub exit: Option<State>,
}

/// The default has nothing derived, so every block counts as changed.
#[derive(Clone, Default)]
pub struct MemoryForm {
    pub accesses: SecondaryMap<Value, Option<MemoryAccess>>,
    pub blocks: SecondaryMap<Block, BlockMemory>,
    /// How many blocks there were, and the block of each instruction and the callee of each call.
    block_count: Option<usize>,
    callees: SecondaryMap<Value, PackedOption<Value>>,
    homes: SecondaryMap<Value, PackedOption<Block>>,
}

impl MemoryForm {
    pub fn is_added(&self, block: Block) -> bool {
        self.block_count.is_some_and(|count| block.index() >= count)
    }

    pub fn is_current(&self, function: &Function) -> bool {
        function.block_order().all(|block| self.blocks[block].exit.is_some())
    }

    pub fn mark_changed(&mut self, block: Block) {
        self.blocks[block].exit = None;
    }

    /// Says that the form now describes `function`, apart from the blocks that are marked.
    pub fn settle(&mut self, function: &Function) {
        self.block_count = Some(function.block_count());
        for value in function.all_values() {
            (self.homes[value], self.callees[value]) = (function.block_of(value).into(), function.callee(value).into());
        }
    }

    /// Marks the blocks that instructions have entered or left since [`Self::settle`], or whose calls have a new callee.
    pub fn notice_changes(&mut self, function: &Function) {
        if self.block_count.is_none() {
            return;
        }
        for value in function.all_values().filter(|&value| function.opcode(value) != Opcode::DebugRecord) {
            let (was, is) = (self.homes[value].expand(), function.block_of(value));
            if was != is || self.callees[value].expand() != function.callee(value) {
                self.accesses[value] = None;
                was.into_iter().chain(is).for_each(|block| self.mark_changed(block));
            }
        }
    }

    /// Where this form differs from `fresh`, once the phis that `fresh` does without are collapsed.
    pub fn difference(&self, fresh: &MemoryForm, function: &Function) -> Option<Block> {
        let mut collapsed = SecondaryMap::<Block, Option<State>>::new();
        for block in function.block_order() {
            // Without a phi, all reachable predecessors end in one state. This form's inputs name them.
            if let (Some(&(from, _)), []) = (self.blocks[block].phi.first(), &fresh.blocks[block].phi[..]) {
                collapsed[block] = fresh.blocks[from].exit;
            }
        }
        let plain = |state| if let State::Phi(block) = state { collapsed[block].unwrap_or(state) } else { state };
        function.block_order().find(|&block| {
            let (ours, theirs) = (&self.blocks[block], &fresh.blocks[block]);
            let mut inputs = ours.phi.iter().map(|&(from, state)| (from, plain(state)));
            let phis_agree = match collapsed[block] {
                Some(only) => inputs.all(|input| input.1 == only),
                None => inputs.eq(theirs.phi.iter().copied()),
            };
            let access =
                |value| self.accesses[value].map(|access| MemoryAccess { defining: plain(access.defining), ..access });
            !phis_agree
                || (ours.has_def, ours.exit.map(plain)) != (theirs.has_def, theirs.exit)
                || function.instructions(block).any(|value| access(value) != fresh.accesses[value])
        })
    }
}
