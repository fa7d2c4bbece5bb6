//! A reference interpreter for LLVM IR. It shares the IR's types with the optimiser, and none of its analysis.
//!
//! A run of BEFORE records each moment at which the outside could look: calls, volatile and atomic accesses, and the
//! end. A run of AFTER follows that record, and stops at the first thing that does not refine it.

mod access;
mod arbitrary;
mod arithmetic;
mod calls;
mod carriers;
mod compare;
mod contract;
mod coroutines;
mod data;
mod devices;
mod encounter;
mod endless;
mod execute;
mod floats;
mod frees;
mod input;
mod inputs;
mod intrinsics;
mod journal;
mod jumps;
mod linker;
mod machine;
mod memory;
mod operate;
mod outside;
mod pads;
mod program;
mod promises;
mod races;
mod restrictions;
mod shape;
mod tags;
mod trace;

pub use data::ObjectId;
pub use input::Input;
pub use inputs::Inputs;
pub use journal::{Entry, Known};
pub use machine::{Choices, Halt, follow, narrate, record};
pub use program::Program;
pub use trace::Trace;

/// Why a run does not go on.
#[derive(Debug)]
pub enum Stop {
    /// It has undefined behaviour, of this kind.
    Undefined(&'static str),
    /// It needs this, which the interpreter lacks.
    Unsupported(String),
    OutOfFuel,
    /// It does not refine the run that it follows, in this way.
    Diverged(String),
    /// It has undef or poison where the run that it follows has not, in this place.
    LessDefined(String),
    /// The outside never returns to it. That is a defined end.
    Abandoned,
    /// A `longjmp` is under way to the landing with this index, or without one to a caller of the function.
    Jumped {
        landing: Option<usize>,
        value: u32,
    },
}

type Result<T> = std::result::Result<T, Stop>;

fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Stop::Unsupported(what.into()))
}

fn undefined_if(condition: bool, kind: &'static str) -> Result<()> {
    if condition { Err(Stop::Undefined(kind)) } else { Ok(()) }
}
