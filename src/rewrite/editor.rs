//! A function while one plan is applied to it. Uses are replaced in a single pass at the end.

use cranelift_entity::SecondaryMap;
use cranelift_entity::packed_option::PackedOption;

use super::plans::Planned;
use super::{Malformed, Policies};
use crate::ir::{Block, Builder, Context, Flags, Function, MemoryForm, Opcode, Position, Value};

pub struct Editor<'a> {
    pub context: &'a Context,
    pub function: &'a mut Function,
    pub(super) policies: &'a Policies<'a>,
    /// MemorySSA notices for itself when an instruction enters or leaves a block, and is told of other edits.
    pub(super) memory: &'a mut MemoryForm,
    /// The values from this number on have been made in this round.
    pub(super) first_new: usize,
    replacements: SecondaryMap<Value, PackedOption<Value>>,
    counts: &'a mut Vec<(&'static str, usize)>,
}

impl<'a> Editor<'a> {
    pub fn new(
        context: &'a Context,
        function: &'a mut Function,
        policies: &'a Policies<'a>,
        memory: &'a mut MemoryForm,
        counts: &'a mut Vec<(&'static str, usize)>,
    ) -> Self {
        let mut replacements = SecondaryMap::new();
        replacements.resize(function.value_count());
        Editor { context, first_new: function.value_count(), function, policies, memory, replacements, counts }
    }

    /// Adds to a line of `--stats`.
    pub fn count(&mut self, what: &'static str, count: usize) {
        if count > 0 {
            self.counts.push((what, count));
        }
    }

    /// Builds at `position`, with the origin and debug location of `like`.
    pub fn at(&mut self, position: Position, like: Value) -> Builder<'_> {
        Builder::new(self.context, self.function, position, like)
    }

    pub fn before(&mut self, instruction: Value) -> Builder<'_> {
        self.at(Position::Before(instruction), instruction)
    }

    /// Splits a block before `first`, and returns the two halves. The first is left for the caller to end.
    pub fn open_gap(&mut self, first: Value, name: &str) -> Result<(Block, Block), Malformed> {
        let head = self.function.block_of(first).or_lacks("an instruction")?;
        let tail = self.function.split_block(self.context, first, name);
        self.function.remove(self.function.terminator(head).or_lacks("a terminator")?);
        // A static alloca would become a dynamic one in any other block.
        if head == self.function.entry_block() {
            let function = &*self.function;
            let is_static = |&value: &Value| {
                function.opcode(value) == Opcode::Alloca
                    && function.is_constant(function.operands(value)[0])
                    && !function.flags(value).contains(Flags::INALLOCA)
            };
            for alloca in function.instructions(tail).filter(is_static).collect::<Vec<_>>() {
                self.function.move_to(alloca, Position::End(head));
            }
        }
        Ok((head, tail))
    }

    /// Removes an instruction, and gives its users `new` instead.
    pub fn replace(&mut self, old: Value, new: Value) {
        self.replacements[old] = new.into();
        self.function.remove(old);
    }

    /// Replaces the uses of what was replaced. A debug record of what was merely removed shows it as unknown.
    pub fn finish(self) -> Result<(), Malformed> {
        let Editor { function, mut replacements, .. } = self;
        for user in function.users_of_removed() {
            for index in 0..function.operands(user).len() {
                let operand = function.operands(user)[index];
                if !function.is_removed(operand) {
                    continue;
                }
                let mut value = follow(&mut replacements, operand, function.value_count())?;
                if function.is_removed(value) {
                    if !matches!(function.opcode(user), Opcode::DebugRecord | Opcode::None) {
                        let (user, value) = (function.opcode(user).keyword(), function.opcode(value).keyword());
                        return Err(Malformed::new(format!(
                            "it removes an instruction ({value}) that another ({user}) uses"
                        )));
                    }
                    let ty = function.ty(value);
                    value = function.const_poison(ty);
                }
                function.set_operand(user, index, value);
            }
        }
        Ok(())
    }
}

/// The end of a chain of replacements, which is shortened on the way.
fn follow(
    replacements: &mut SecondaryMap<Value, PackedOption<Value>>,
    from: Value,
    most: usize,
) -> Result<Value, Malformed> {
    let chain = std::iter::successors(Some(from), |&value| replacements[value].expand());
    let end = chain.take(most + 1).last().unwrap_or(from);
    if replacements[end].is_some() {
        return Err(Malformed::new("it replaces a value by itself"));
    }
    let mut value = from;
    while let Some(next) = replacements[value].expand() {
        replacements[value] = end.into();
        value = next;
    }
    Ok(end)
}
