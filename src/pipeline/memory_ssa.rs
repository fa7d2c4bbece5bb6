//! MemorySSA for the library's users: build it, edit the function, and have it follow.

use super::memory::Asker;
use super::{Error, RuleSet};
use crate::facts::ModuleFacts;
use crate::ir::{Block, Builder, Context, Function, MemoryForm, Module, Opcode, Position, State, Value};
use crate::rewrite::Malformed;
use crate::text;

/// An instruction of the function that a [`MemorySsa`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct InstructionId(Value);

/// What defines the memory that an access sees.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DefiningAccess {
    /// Nothing in the function does.
    LiveOnEntry,
    /// This MemoryDef does.
    Def(InstructionId),
    /// The MemoryPhi of the block with this name does.
    Phi(String),
}

/// The MemorySSA of one function. It is updated, not rebuilt, as accesses are inserted, moved and removed through it.
///
/// Keeping operands ahead of their users is up to the caller.
///
/// ```
/// # fn main() -> miette::Result<()> {
/// use hornopt::{DefiningAccess, MemorySsa, RuleSet};
///
/// let text = "define i8 @f(ptr %p) {\n  store i8 1, ptr %p\n  %v = load i8, ptr %p\n  ret i8 %v\n}";
/// let (mut module, rules) = (hornopt::read("f.ll", text.into())?, RuleSet::builtin());
/// let mut memory = MemorySsa::new(&mut module, "f", &rules)?;
/// let [store, load, ret] = memory.instructions()[..] else { unreachable!() };
/// assert_eq!(memory.defining_access(load), Some(DefiningAccess::Def(store)));
///
/// memory.move_before(store, ret)?;
/// assert_eq!(memory.defining_access(load), Some(DefiningAccess::LiveOnEntry));
/// # Ok(()) }
/// ```
pub struct MemorySsa<'a> {
    context: &'a Context,
    function: &'a mut Function,
    rules: &'a RuleSet,
    module: ModuleFacts<'a>,
    form: MemoryForm,
}

impl<'a> MemorySsa<'a> {
    /// Builds the MemorySSA of the function that is defined under `name`, which has no `@`.
    pub fn new(module: &'a mut Module, name: &str, rules: &'a RuleSet) -> Result<Self, Error> {
        let (context, facts) = (&module.context, rules.module_facts(module, &[])?);
        let global = context.find_global(name).or_else(|| context.find_global(&text::spelled_name(name)));
        let index = global.and_then(|global| context.global(global).body);
        let missing =
            || Error { place: format!("in @{name}"), message: "no such function is defined".to_owned(), help: None };
        let function = &mut module.functions[index.ok_or_else(missing)?];
        let mut memory = MemorySsa { context, function, rules, module: facts, form: MemoryForm::default() };
        memory.update()?;
        Ok(memory)
    }

    fn asker(&self) -> Asker<'_> {
        Asker { context: self.context, rules: self.rules, module: &self.module, callees: None }
    }

    fn error(&self, fault: Malformed) -> Error {
        Error::new(self.context, self.function, self.rules, fault.message, &fault.rules)
    }

    fn update(&mut self) -> Result<(), Error> {
        let asker = Asker { context: self.context, rules: self.rules, module: &self.module, callees: None };
        asker.update(self.function, &mut self.form).map_err(|fault| self.error(fault))
    }

    /// The function's instructions, in the order of the text.
    pub fn instructions(&self) -> Vec<InstructionId> {
        self.function
            .all_instructions()
            .filter(|&value| self.function.opcode(value) != Opcode::DebugRecord)
            .map(InstructionId)
            .collect()
    }

    fn block_of(&self, InstructionId(value): InstructionId) -> Option<Block> {
        ((value.as_u32() as usize) < self.function.value_count()).then(|| self.function.block_of(value))?
    }

    /// An instruction as text, unless it has been removed.
    pub fn text(&self, instruction: InstructionId) -> Option<String> {
        self.block_of(instruction).map(|_| text::instruction_text(self.context, self.function, instruction.0))
    }

    /// `None` if the instruction is neither a MemoryDef nor a MemoryUse.
    pub fn defining_access(&self, instruction: InstructionId) -> Option<DefiningAccess> {
        Some(match self.form.accesses[instruction.0]?.defining {
            State::LiveOnEntry => DefiningAccess::LiveOnEntry,
            State::Def(def) => DefiningAccess::Def(InstructionId(def)),
            State::Phi(block) => DefiningAccess::Phi(text::block_text(self.function, block)),
        })
    }

    /// Marks the block of an access that can leave its place.
    fn take(&mut self, access: InstructionId) -> Result<Value, Error> {
        let movable =
            |_: &Block| self.form.accesses[access.0].is_some() && !self.function.opcode(access.0).is_terminator();
        let block = self.block_of(access).filter(movable);
        self.form.mark_changed(block.ok_or_else(|| self.error(Malformed::new("this is not an access that can move")))?);
        Ok(access.0)
    }

    fn place_before(&mut self, anchor: InstructionId) -> Result<Position, Error> {
        let opens_block = |opcode: Opcode| opcode == Opcode::Phi || opcode.is_pad();
        let block = self.block_of(anchor).filter(|_| !opens_block(self.function.opcode(anchor.0)));
        self.form.mark_changed(block.ok_or_else(|| self.error(Malformed::new("nothing can be put before this")))?);
        Ok(Position::Before(anchor.0))
    }

    /// Inserts a copy of `access` before `anchor`.
    pub fn insert_copy(&mut self, access: InstructionId, anchor: InstructionId) -> Result<InstructionId, Error> {
        let (original, position) = (self.take(access)?, self.place_before(anchor)?);
        let copy = Builder::new(self.context, self.function, position, original).clone_instruction(original);
        self.update().map(|()| InstructionId(copy))
    }

    /// Moves `access` to just before `anchor`.
    pub fn move_before(&mut self, access: InstructionId, anchor: InstructionId) -> Result<(), Error> {
        let (value, position) = (self.take(access)?, self.place_before(anchor)?);
        if access != anchor {
            self.function.move_to(value, position);
        }
        self.update()
    }

    /// Removes `access`. Whatever used its result gets poison.
    pub fn remove(&mut self, access: InstructionId) -> Result<(), Error> {
        let value = self.take(access)?;
        let ty = self.function.ty(value);
        let poison = self.function.const_poison(ty);
        self.function.remove(value);
        self.function.substitute(|operand| if operand == value { poison } else { operand });
        self.update()
    }

    /// Compares this MemorySSA with one that is built from nothing.
    pub fn verify(&self) -> Result<(), Error> {
        self.asker().verify(self.function, &self.form).map_err(|fault| self.error(fault))
    }

    /// The function with its accesses, as `hornopt memssa` prints it. With `clobbers`, a use shows its clobber.
    pub fn print(&self, clobbers: bool) -> Result<Vec<u8>, Error> {
        self.asker().print(self.function, &self.form, clobbers).map_err(|fault| self.error(fault))
    }
}
