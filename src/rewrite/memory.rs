//! Brings a function's MemorySSA up to date, by the plans of `rules/memory/ssa.dl`.

use super::plans::Planned;
use super::{Malformed, Plans};
use crate::ir::{Block, Function, MemoryAccess, MemoryForm, State, Value};

/// The rows of the plan relations, whose declarations name the columns.
pub struct MemoryUpdate {
    exits: Vec<(Block, State)>,
    accesses: Vec<(Value, u32, State)>,
    inputs: Vec<(Block, Block, State)>,
    trivial: Vec<Block>,
}

impl MemoryUpdate {
    /// The relation that has been derived if the rules have asked about MemorySSA.
    pub const ASKED: &str = "revisited";

    pub fn read(plans: &Plans) -> Result<MemoryUpdate, Malformed> {
        Ok(MemoryUpdate {
            exits: plans.rows("end_state")?,
            accesses: plans.rows("repointed")?,
            inputs: plans.rows("memory_phi_takes")?,
            trivial: plans.rows("trivial_memory_phi")?,
        })
    }

    /// The block of a phi that goes is left marked, so that the next update repoints the phi's users.
    pub fn apply(self, function: &Function, memory: &mut MemoryForm) -> Result<(), Malformed> {
        for (block, state) in self.exits {
            (memory.blocks[block].exit, memory.blocks[block].has_def) = (Some(state), false);
            function.instructions(block).for_each(|instruction| memory.accesses[instruction] = None);
        }
        memory.is_current(function).then_some(()).or_lacks("the state at the end of a block")?;
        for (access, writes, defining) in self.accesses {
            memory.accesses[access] = Some(MemoryAccess { writes: writes == 1, defining });
            memory.blocks[function.block_of(access).or_lacks("an access")?].has_def |= writes == 1;
        }
        for inputs in self.inputs.chunk_by(|one, other| one.0 == other.0) {
            memory.blocks[inputs[0].0].phi = inputs.iter().map(|&(_, from, state)| (from, state)).collect();
        }
        for block in self.trivial {
            memory.blocks[block].phi.clear();
            memory.mark_changed(block);
        }
        memory.settle(function);
        Ok(())
    }
}
