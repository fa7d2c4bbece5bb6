//! The inputs of `rules/inputs/spellings.dl`.

use super::{Facts, Name};
use crate::ir::{Block, Global, Type, Value};
use crate::text::{block_text, global_text, plain_name, value_text};

impl Facts<'_> {
    /// The first of `things` that has the name `spelling`, with or without quotes and escapes.
    fn called<T: Copy>(
        &self,
        spelling: Name,
        mut things: impl Iterator<Item = T>,
        text: impl Fn(T) -> String,
    ) -> Option<T> {
        let parts = |text: &str| text.split_at_checked(1).map(|(sigil, name)| (sigil.to_owned(), plain_name(name)));
        let wanted = parts(&self.names.text(spelling));
        things.find(|&thing| parts(&text(thing)) == wanted)
    }

    pub(super) fn value_spelled(&self, spelling: Name) -> Option<Value> {
        self.called(spelling, self.named_values(), |value| value_text(self.context, self.function, value))
    }

    pub(super) fn block_spelled(&self, spelling: Name) -> Option<Block> {
        self.called(spelling, self.function.block_order(), |block| block_text(self.function, block))
    }

    pub(super) fn global_spelled(&self, spelling: Name) -> Option<Global> {
        self.called(spelling, self.any_global(), |global| global_text(self.context, global))
    }

    /// The arguments, the instructions that have a result, and the globals that the function uses.
    pub fn named_values(&self) -> impl Iterator<Item = Value> {
        let function = self.function;
        let globals = function.all_values().filter(|&value| function.as_global(value).is_some());
        let results = function.all_instructions().filter(|&value| function.ty(value) != Type::VOID);
        function.arguments().iter().copied().chain(results).chain(globals)
    }
}
