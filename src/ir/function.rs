//! A function body: blocks in a linked list, each a linked list of instructions.

use std::iter::successors;
use std::ops::{Deref, DerefMut};

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{PrimaryMap, entity_impl};
use smallvec::SmallVec;

use super::names::PackedName;
use super::values::History;
use super::{Global, Name, Opcode, Span, Value, Values};

/// A basic block of one function. Ids do not follow the order of the blocks.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "block");

pub type Predecessors = PrimaryMap<Block, SmallVec<[Block; 4]>>;

#[derive(Clone, Default)]
pub(crate) struct BlockEntry {
    pub name: PackedName,
    /// The label, with its colon. A block without one has an empty span where its first instruction starts.
    pub origin: Span,
    pub history: History,
    pub first: PackedOption<Value>,
    pub last: PackedOption<Value>,
    pub previous: PackedOption<Block>,
    pub next: PackedOption<Block>,
}

/// The body of a function. It derefs to its [`Values`], which has the accessors of instructions and constants.
///
/// Its name, type and attributes are those of [`Function::global`].
#[derive(Clone, Default)]
pub struct Function {
    pub global: Global,
    pub(crate) values: Values,
    pub(crate) arguments: Vec<Value>,
    pub(crate) block_entries: PrimaryMap<Block, BlockEntry>,
    pub(super) first_block: PackedOption<Block>,
    pub(super) last_block: PackedOption<Block>,
    /// From `{` to `}` in the input.
    pub(crate) body: Span,
    /// The text of the body no longer says what it is.
    pub(crate) changed: bool,
    /// It has a `blockaddress` or a `uselistorder`, which an edit of another function may make stale.
    pub(crate) refers_to_others: bool,
}

impl Deref for Function {
    type Target = Values;

    fn deref(&self) -> &Values {
        &self.values
    }
}

impl DerefMut for Function {
    fn deref_mut(&mut self) -> &mut Values {
        &mut self.values
    }
}

impl Function {
    pub fn arguments(&self) -> &[Value] {
        &self.arguments
    }

    /// Whether anything was edited or upgraded since the input.
    pub fn is_changed(&self) -> bool {
        self.changed
    }

    pub fn entry_block(&self) -> Block {
        self.first_block.expect("the reader accepts no function without a block")
    }

    /// One more than the highest block id.
    pub fn block_count(&self) -> usize {
        self.block_entries.len()
    }

    /// The blocks in the order of the text.
    pub fn block_order(&self) -> impl Iterator<Item = Block> {
        successors(self.first_block.expand(), |&block| self.next_block(block))
    }

    pub fn next_block(&self, block: Block) -> Option<Block> {
        self.block_entries[block].next.expand()
    }

    #[inline]
    pub fn block_name(&self, block: Block) -> Name<'_> {
        self.unpack_name(self.block_entries[block].name)
    }

    /// The block's label in the input; for a new block, that of the block it was put next to.
    pub fn block_origin(&self, block: Block) -> Span {
        self.block_entries[block].origin
    }

    pub fn instructions(&self, block: Block) -> impl Iterator<Item = Value> {
        successors(self.first_instruction(block), |&instruction| self.next_instruction(instruction))
    }

    /// The instructions of all blocks, in the order of the text.
    pub fn all_instructions(&self) -> impl Iterator<Item = Value> {
        self.block_order().flat_map(|block| self.instructions(block))
    }

    pub fn first_instruction(&self, block: Block) -> Option<Value> {
        self.block_entries[block].first.expand()
    }

    /// The last instruction, which is the terminator once the block is complete.
    pub fn terminator(&self, block: Block) -> Option<Value> {
        self.block_entries[block].last.expand()
    }

    pub fn next_instruction(&self, instruction: Value) -> Option<Value> {
        self.entries[instruction].next.expand()
    }

    pub fn previous_instruction(&self, instruction: Value) -> Option<Value> {
        self.entries[instruction].previous.expand()
    }

    /// `None` for a removed instruction, an argument or a constant.
    pub fn block_of(&self, value: Value) -> Option<Block> {
        self.entries[value].block.expand()
    }

    /// Whether the value is an instruction that is in no block.
    #[inline]
    pub fn is_removed(&self, value: Value) -> bool {
        self.is_instruction(value) & self.block_of(value).is_none()
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Value> {
        self.instructions(block).take_while(|&instruction| self.opcode(instruction) == Opcode::Phi)
    }

    /// The first instruction that others may be put before: after phis and a pad. A `catchswitch` block has none.
    pub fn first_insertion_point(&self, block: Block) -> Option<Value> {
        self.instructions(block).find(|&value| self.opcode(value) != Opcode::Phi && !self.opcode(value).is_pad())
    }

    /// One successor per edge.
    pub fn successors(&self, block: Block) -> &[Block] {
        let terminator = self.terminator(block).filter(|&last| self.opcode(last).is_terminator());
        terminator.map_or(&[], |terminator| self.blocks(terminator))
    }

    /// Computes the predecessors of every block, one per edge, in the order of the text.
    pub fn predecessors(&self) -> Predecessors {
        let mut predecessors: Predecessors = self.block_entries.keys().map(|_| SmallVec::new()).collect();
        for block in self.block_order() {
            for &successor in self.successors(block) {
                predecessors[successor].push(block);
            }
        }
        predecessors
    }
}
