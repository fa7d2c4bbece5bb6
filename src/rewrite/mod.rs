//! Carries out the plans that the rules derive. Nothing here decides whether a rewrite is legal.

mod addresses;
mod aggregates;
mod debug;
mod edges;
mod editor;
mod elements;
mod flatten;
mod fold;
mod forward;
mod hoist;
mod lend;
mod loop_slots;
mod memory;
mod peel;
mod plans;
mod presplit;
mod promises;
mod promote;
mod speculate;
mod split;
mod stale;

pub use aggregates::SPLIT_AGGREGATES;
pub use edges::SPLIT_EDGES;
pub use editor::Editor;
pub use elements::{SELECT_ELEMENTS, SWITCH_ON_LENGTH};
pub use flatten::FLATTEN_INDICES;
pub use fold::FOLD_MERGES;
pub use forward::{DELETE_UNREAD, FORWARD};
pub use hoist::HOIST;
pub use lend::LEND;
pub use loop_slots::PROMOTE_IN_LOOPS;
pub use memory::MemoryUpdate;
pub use peel::PEEL_PHIS;
pub use plans::{Malformed, Plans};
pub use presplit::PRESPLIT;
pub use promises::Promises;
pub use promote::PROMOTE;
pub use speculate::PUSH_INTO_ARMS;
pub use split::SPLIT;

/// One kind of rewrite.
#[derive(Clone, Copy)]
pub struct Rewrite {
    pub name: &'static str,
    /// Reads the plans of this kind. There is no edit if the rules derive none.
    pub plan: fn(&Plans) -> Result<Option<Edit>, Malformed>,
}

/// A plan that has been read, and so no longer borrows the function.
pub type Edit = Box<dyn FnOnce(&mut Editor) -> Result<(), Malformed>>;

fn edit(apply: impl FnOnce(&mut Editor) -> Result<(), Malformed> + 'static) -> Result<Option<Edit>, Malformed> {
    Ok(Some(Box::new(apply)))
}
