//! A reference interpreter for LLVM IR. It shares the IR's types with the optimiser, and none of its analysis.
//!
//! A run of BEFORE records each moment at which the outside could look: calls, volatile and atomic accesses, and the
//! end. A run of AFTER follows that record, and stops at the first thing that does not refine it.

mod access;
mod arithmetic;
mod calls;
mod compare;
mod contract;
mod data;
mod encounter;
mod execute;
mod floats;
mod input;
mod intrinsics;
mod machine;
mod memory;
mod operate;
mod outside;
mod program;
mod promises;
mod shape;
mod trace;

pub use input::{Input, Inputs};
pub use machine::{Halt, follow, record};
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
    /// The outside never returns to it. That is a defined end.
    Abandoned,
}

type Result<T> = std::result::Result<T, Stop>;

fn unsupported<T>(what: impl Into<String>) -> Result<T> {
    Err(Stop::Unsupported(what.into()))
}

fn undefined_if(condition: bool, kind: &'static str) -> Result<()> {
    if condition { Err(Stop::Undefined(kind)) } else { Ok(()) }
}
