//! Carries out the edits and the plans that the rules derive. Nothing here decides whether a rewrite is legal.

mod addresses;
mod debug;
mod edges;
mod editor;
mod edits;
mod lengths;
mod loop_slots;
mod memory;
mod peel;
mod plans;
mod policies;
mod promote;
mod speculate;
mod split;
mod stale;

pub use editor::Editor;
pub use edits::{EditKind, read_edits};
pub use memory::MemoryUpdate;
pub use plans::{Malformed, Plans, SourceRules, TypedRow};
pub use policies::Policies;

/// A struct for the rows of each plan, and one for the plans of each rewrite, generated from their declarations.
#[allow(unused, clippy::all, reason = "generated code is uniform, not idiomatic")]
pub mod rows {
    use super::{Malformed, Plans, TypedRow, Work};
    use crate::datalog::{Cell, RelationId};
    use crate::facts::{Decode, Definition, Name};
    use crate::ir::{Block, Global, State as MemoryState, Type, Value};
    use {Block as Loop, Value as Alloca, Value as Inst, Value as Location};
    use {bool as Flag, i64 as Int, u64 as Size, usize as Index};

    include!(concat!(env!("OUT_DIR"), "/plans.rs"));
}

/// Edits or a plan that have been read, and so no longer borrow the function.
pub type Work = Box<dyn FnOnce(&mut Editor) -> Result<(), Malformed>>;
