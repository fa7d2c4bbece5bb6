//! Editing a function. Every edit leaves a mark, so that the writer can copy whatever has none.

use super::function::BlockEntry;
use super::values::{Alignment, Entry, pooled};
use super::{Attachment, Block, Builder, Context, Details, Flags, Function, Metadata, Name, Position};
use super::{Span, Symbol, Value, ValueKind};

impl Function {
    fn edit(&mut self, instruction: Value) -> &mut Entry {
        self.changed = true;
        let entry = &mut self.values.entries[instruction];
        entry.history.edited = true;
        entry
    }

    /// Puts an instruction that is in no block at `position`.
    #[inline]
    pub(crate) fn link(&mut self, instruction: Value, position: Position) {
        let placed = |anchor| self.block_of(anchor).expect("a position is next to an instruction in a block");
        let (block, previous, next) = match position {
            Position::Before(anchor) => (placed(anchor), self.previous_instruction(anchor), Some(anchor)),
            Position::After(anchor) => (placed(anchor), Some(anchor), self.next_instruction(anchor)),
            Position::Start(block) => (block, None, self.first_instruction(block)),
            Position::End(block) => (block, self.terminator(block), None),
        };
        self.entries[instruction].block = block.into();
        self.join(block, previous, Some(instruction));
        self.join(block, Some(instruction), next);
    }

    /// The same at the end of `block`, for an instruction that has never been in one.
    #[inline(always)]
    pub(crate) fn link_last(&mut self, instruction: Value, block: Block) {
        let BlockEntry { first, last, .. } = &mut self.block_entries[block];
        let previous = std::mem::replace(last, instruction.into());
        let entries = &mut self.values.entries;
        *previous.map(|previous| &mut entries[previous].next).unwrap_or(first) = instruction.into();
        let entry = &mut entries[instruction];
        (entry.block, entry.previous) = (block.into(), previous);
    }

    /// Makes two instructions neighbours. `None` is the edge of the block.
    #[inline]
    fn join(&mut self, block: Block, previous: Option<Value>, next: Option<Value>) {
        self.changed = true;
        match previous {
            Some(previous) => self.entries[previous].next = next.into(),
            None => self.block_entries[block].first = next.into(),
        }
        match next {
            Some(next) => self.entries[next].previous = previous.into(),
            None => self.block_entries[block].last = previous.into(),
        }
    }

    /// Takes an instruction out of its block, if it is in one. It keeps its data.
    pub fn remove(&mut self, instruction: Value) {
        let entry = &mut self.entries[instruction];
        let (previous, next) = (entry.previous.take(), entry.next.take());
        if let Some(block) = entry.block.take() {
            self.join(block, previous, next);
        }
    }

    pub fn move_to(&mut self, instruction: Value, position: Position) {
        self.remove(instruction);
        self.link(instruction, position);
        self.entries[instruction].history.moved = true;
    }

    pub fn set_operand(&mut self, instruction: Value, index: usize, operand: Value) {
        if self.operands(instruction)[index] != operand {
            let operands = self.edit(instruction).operands;
            self.operand_pool[operands.range()][index] = operand;
        }
    }

    /// Replaces each operand `v` of every instruction in a block by `replacement(v)`, in one pass.
    pub fn substitute(&mut self, mut replacement: impl FnMut(Value) -> Value) {
        for user in self.all_values() {
            // A metadata argument is the one constant that can hold an instruction.
            if self.block_of(user).is_none() && self.kind(user) != ValueKind::Metadata {
                continue;
            }
            for index in 0..self.operands(user).len() {
                let operand = replacement(self.operands(user)[index]);
                self.set_operand(user, index, operand);
            }
        }
    }

    /// The instructions in blocks, and the metadata arguments, that have a removed instruction as an operand.
    ///
    /// The operands are counted all in a row, since a loop over those of each user would end unpredictably.
    pub fn users_of_removed(&self) -> Vec<Value> {
        let mut removed_before = Vec::with_capacity(self.operand_pool.len() + 1);
        let mut count = 0u32;
        removed_before.push(count);
        removed_before.extend(self.operand_pool.iter().map(|&operand| {
            count += u32::from(self.is_removed(operand));
            count
        }));
        let (mut users, mut found) = (vec![Value::default(); self.value_count()], 0);
        for (user, Entry { kind, block, operands, .. }) in &self.entries {
            let has_removed = removed_before[operands.start as usize] != removed_before[operands.end as usize];
            users[found] = user;
            found += usize::from(has_removed & (block.is_some() | (*kind == ValueKind::Metadata)));
        }
        users.truncate(found);
        users
    }

    /// Sets one of a terminator's successors or a phi's incoming blocks. Phis elsewhere are not updated.
    pub fn set_block(&mut self, instruction: Value, index: usize, block: Block) {
        let blocks = self.edit(instruction).blocks;
        self.block_pool[blocks.range()][index] = block;
    }

    /// Replaces every `old` among a terminator's successors or a phi's incoming blocks.
    pub fn replace_block(&mut self, instruction: Value, old: Block, new: Block) {
        for index in 0..self.blocks(instruction).len() {
            if self.blocks(instruction)[index] == old {
                self.set_block(instruction, index, new);
            }
        }
    }

    /// The value and the block of each of a phi's edges.
    pub fn incoming(&self, phi: Value) -> impl Iterator<Item = (Value, Block)> {
        self.operands(phi).iter().copied().zip(self.blocks(phi).iter().copied())
    }

    /// Replaces all of a phi's edges.
    pub fn set_incoming(&mut self, phi: Value, incoming: &[(Value, Block)]) {
        let operands = pooled(&mut self.operand_pool, incoming.iter().map(|edge| edge.0));
        let blocks = pooled(&mut self.block_pool, incoming.iter().map(|edge| edge.1));
        let entry = self.edit(phi);
        (entry.operands, entry.blocks) = (operands, blocks);
    }

    pub fn set_alignment(&mut self, instruction: Value, bytes: u64) {
        if self.alignment(instruction) != Some(bytes) {
            self.edit(instruction).alignment = Some(Alignment::new(bytes));
        }
    }

    pub fn clear_flags(&mut self, instruction: Value, flags: Flags) {
        self.edit(instruction).flags.remove(flags);
    }

    /// For changing a call's attributes or a debug record.
    pub fn details_mut(&mut self, instruction: Value) -> &mut Details {
        &mut self.edit(instruction).details
    }

    /// Suggests the name of `like`, if it has one, and a suffix for a value that a rewrite made. The writer makes it unique.
    pub fn name_after(&mut self, value: Value, like: Value, suffix: &[&str]) {
        if self.is_instruction(value) && !self.is_from_input(value) && matches!(self.name(like), Name::Text(_)) {
            let stem = self.entries[like].name;
            self.entries[value].name = self.extend_name(stem, suffix);
        }
    }

    pub fn set_attachments(&mut self, instruction: Value, attachments: &[Attachment]) {
        if self.attachments(instruction) != attachments {
            let start = self.values.attachments.len() as u32;
            self.values.attachments.extend_from_slice(attachments);
            self.edit(instruction).attachments = Span::new(start, start + attachments.len() as u32);
        }
    }

    /// Sets the attachment of one kind, or with `None` removes it.
    pub fn set_attachment(&mut self, instruction: Value, kind: Symbol, node: Option<Metadata>) {
        if self.attachment(instruction, kind) != node {
            let mut attachments = self.attachments(instruction).to_vec();
            attachments.retain(|attachment| attachment.kind != kind);
            let index = if kind == Symbol::DBG { 0 } else { attachments.len() };
            attachments.splice(index..index, node.map(|node| Attachment { kind, node }));
            self.set_attachments(instruction, &attachments);
        }
    }

    /// Puts a block that is not yet in the function after `previous`, or at the end.
    pub(crate) fn link_block(&mut self, block: Block, previous: Option<Block>) {
        self.changed = true;
        let previous = previous.or(self.last_block.expand());
        let next = previous.and_then(|previous| self.next_block(previous));
        (self.block_entries[block].previous, self.block_entries[block].next) = (previous.into(), next.into());
        *previous.map_or(&mut self.first_block, |previous| &mut self.block_entries[previous].next) = block.into();
        *next.map_or(&mut self.last_block, |next| &mut self.block_entries[next].previous) = block.into();
    }

    /// Adds an empty block. `hint` suggests its name, and may be empty.
    pub fn add_block_after(&mut self, previous: Block, hint: &str) -> Block {
        let (name, origin) = (self.pack_name(Name::Text(hint)), self.block_origin(previous));
        let block = self.block_entries.push(BlockEntry { name, origin, ..BlockEntry::default() });
        self.link_block(block, Some(previous));
        block
    }

    /// Adds an empty block before `next`, which is not the entry block.
    pub fn add_block_before(&mut self, next: Block, hint: &str) -> Block {
        let block = self.add_block_after(self.block_entries[next].previous.expand().unwrap_or(next), hint);
        self.block_entries[block].origin = self.block_origin(next);
        block
    }

    /// Moves `first` and what follows it into a new block, to which the old one then branches.
    ///
    /// The phis of the successors are updated. This takes time in proportion to the instructions moved.
    pub fn split_block(&mut self, context: &Context, first: Value, hint: &str) -> Block {
        let head = self.block_of(first).expect("a block is split at one of its instructions");
        let tail = self.add_block_after(head, hint);
        let mut rest = Some(first);
        while let Some(instruction) = rest {
            rest = self.next_instruction(instruction);
            self.remove(instruction);
            self.link(instruction, Position::End(tail));
        }
        let mut successors = self.successors(tail).to_vec();
        successors.sort_unstable();
        successors.dedup();
        for phi in successors.into_iter().flat_map(|successor| self.phis(successor)).collect::<Vec<_>>() {
            self.replace_block(phi, head, tail);
        }
        Builder::new(context, self, Position::End(head), first).br(tail);
        tail
    }
}
