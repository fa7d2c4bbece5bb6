//! Brings a function's MemorySSA up to date, by the plans of `rules/memory/ssa.dl`.

use super::plans::Planned;
use super::rows::{EndState, MemoryPhiTakes, Repointed, Revisited, TrivialMemoryPhi};
use super::{Malformed, Plans, TypedRow};
use crate::datalog::Database;
use crate::ir::{Function, MemoryAccess, MemoryForm};

pub struct MemoryUpdate {
    exits: Vec<EndState>,
    accesses: Vec<Repointed>,
    inputs: Vec<MemoryPhiTakes>,
    trivial: Vec<TrivialMemoryPhi>,
}

impl MemoryUpdate {
    /// Whether the rules have asked about MemorySSA.
    pub fn is_wanted(database: Database) -> bool {
        Revisited::relation_in(database).is_some_and(|revisited| database.tables.has(revisited))
    }

    pub fn read(plans: &Plans) -> Result<MemoryUpdate, Malformed> {
        Ok(MemoryUpdate {
            exits: plans.rows()?,
            accesses: plans.rows()?,
            inputs: plans.rows()?,
            trivial: plans.rows()?,
        })
    }

    /// The block of a phi that goes is left marked, so that the next update repoints the phi's users.
    pub fn apply(self, function: &Function, memory: &mut MemoryForm) -> Result<(), Malformed> {
        for EndState { block, state } in self.exits {
            (memory.blocks[block].exit, memory.blocks[block].has_def) = (Some(state), false);
            function.instructions(block).for_each(|instruction| memory.accesses[instruction] = None);
        }
        memory.is_current(function).then_some(()).or_lacks("the state at the end of a block")?;
        for Repointed { inst, writes, state } in self.accesses {
            memory.accesses[inst] = Some(MemoryAccess { writes, defining: state });
            memory.blocks[function.block_of(inst).or_lacks("an access")?].has_def |= writes;
        }
        for inputs in self.inputs.chunk_by(|one, other| one.block == other.block) {
            memory.blocks[inputs[0].block].phi = inputs.iter().map(|row| (row.from, row.state)).collect();
        }
        for TrivialMemoryPhi { block } in self.trivial {
            memory.blocks[block].phi.clear();
            memory.mark_changed(block);
        }
        memory.settle(function);
        Ok(())
    }
}
