//! Answers the input relations and builtins that `rules/inputs/` declares, from the IR.
//!
//! Each has a method of its name on [`Facts`], which takes the columns that the declaration lists and returns the
//! others. Nothing is copied out of the IR ahead of time, and nothing here judges what is safe.

mod attributes;
mod blocks;
mod callees;
mod cells;
mod engines;
mod globals;
mod index;
mod instructions;
mod memory;
mod metadata;
mod module;
mod names;
mod recipes;
mod spellings;
mod target;
mod types;
mod vocabulary;

use std::cell::OnceCell;
use std::rc::Rc;

pub use callees::{Callees, Claim, Summary, Upheld};
pub use cells::{Decode, Definition, Encode};
#[cfg(test)]
pub use engines::SHUFFLE;
pub use index::Index;
use index::{Order, Uses};
pub use module::ModuleFacts;
pub use names::{Name, Names};
pub use recipes::{Operation, Recipe, RecipeId, Recipes};
use rustc_hash::FxHashMap;
pub use vocabulary::vocabulary;

use crate::datalog::{Derived, RelationId};
use crate::ir::{Context, Function, MemoryForm, Value};

/// One function, as the rules see it until it next changes.
pub struct Facts<'a> {
    pub context: &'a Context,
    pub function: &'a Function,
    pub names: &'a Names<'a>,
    module: &'a ModuleFacts<'a>,
    pass: &'a str,
    pass_name: OnceCell<Name>,
    /// The values that rules have planned so far.
    pub recipes: Recipes,
    external_tables: OnceCell<FxHashMap<RelationId, Derived>>,
    memory: Option<&'a MemoryForm>,
    pub callees: Option<Callees<'a>>,
    index: Rc<Index>,
    latest_intrinsic: std::cell::Cell<Option<(Value, Option<Name>)>>,
}

impl<'a> Facts<'a> {
    pub fn new(context: &'a Context, function: &'a Function, module: &'a ModuleFacts<'a>, pass: &'a str) -> Self {
        Self::with_index(context, function, module, pass, Rc::default())
    }

    /// Shares `index` with the others that see the function as it is now.
    pub fn with_index(
        context: &'a Context,
        function: &'a Function,
        module: &'a ModuleFacts<'a>,
        pass: &'a str,
        index: Rc<Index>,
    ) -> Self {
        Facts {
            context,
            function,
            names: &module.names,
            module,
            pass,
            pass_name: OnceCell::new(),
            recipes: Recipes::default(),
            external_tables: OnceCell::new(),
            memory: None,
            callees: None,
            index,
            latest_intrinsic: None.into(),
        }
    }

    /// Lets the rules update `memory`. Otherwise they build MemorySSA from nothing, if they need it.
    pub fn with_memory(self, memory: &'a MemoryForm) -> Self {
        Facts { memory: Some(memory), ..self }
    }

    /// Lets the rules see what is known of callees. Otherwise they have only attributes.
    pub fn with_callees(self, callees: Option<Callees<'a>>) -> Self {
        Facts { callees, ..self }
    }

    #[inline]
    fn order(&self) -> &Order {
        self.index.order.get_or_init(|| Order::new(self.function))
    }

    #[inline]
    fn users(&self) -> &Uses {
        self.index.uses.get_or_init(|| Uses::new(self.function, self.order()))
    }
}
