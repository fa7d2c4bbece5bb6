//! The inputs and builtins of `rules/inputs/memory.dl`.

use super::{Decode, Encode, Facts};
use crate::datalog::Cell;
use crate::ir::{Block, BlockMemory, State, Value};

impl Facts<'_> {
    fn block_memory(&self, block: Block) -> Option<&BlockMemory> {
        self.memory.map(|memory| &memory.blocks[block])
    }

    pub(super) fn state_after(&self, def: Value) -> Option<State> {
        Some(State::Def(def))
    }

    pub(super) fn state_at(&self, block: Block) -> Option<State> {
        Some(State::Phi(block))
    }

    pub(super) fn live_on_entry(&self) -> Option<State> {
        Some(State::LiveOnEntry)
    }

    pub(super) fn block_of_state(&self, state: State) -> Option<Block> {
        match state {
            State::LiveOnEntry => None,
            State::Def(def) => self.function.block_of(def),
            State::Phi(block) => Some(block),
        }
    }

    pub(super) fn def_of_state(&self, state: State) -> Option<Value> {
        if let State::Def(def) = state { Some(def) } else { None }
    }

    pub(super) fn changed_block(&self, block: Block) -> bool {
        self.known_exit_state(block).is_none()
    }

    pub(super) fn added_block(&self, block: Block) -> bool {
        self.memory.is_some_and(|memory| memory.is_added(block))
    }

    pub(super) fn known_phi(&self, block: Block) -> bool {
        self.block_memory(block).is_some_and(|memory| !memory.phi.is_empty())
    }

    pub(super) fn known_def_block(&self, block: Block) -> bool {
        self.block_memory(block).is_some_and(|memory| memory.has_def)
    }

    pub(super) fn known_exit_state(&self, block: Block) -> Option<State> {
        self.block_memory(block)?.exit
    }

    pub(super) fn known_defining_access(&self, inst: Value) -> Option<State> {
        Some(self.memory?.accesses[inst]?.defining)
    }
}

impl Encode for State {
    fn encode(self) -> Cell {
        match self {
            State::LiveOnEntry => -1,
            State::Def(def) => 2 * def.encode(),
            State::Phi(block) => 2 * block.encode() + 1,
        }
    }
}

impl Decode for State {
    fn decode(cell: Cell) -> Option<Self> {
        match cell {
            -1 => Some(State::LiveOnEntry),
            _ if cell % 2 == 0 => Value::decode(cell / 2).map(State::Def),
            _ => Block::decode(cell / 2).map(State::Phi),
        }
    }
}
