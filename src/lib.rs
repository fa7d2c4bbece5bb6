//! Promotes memory to registers in LLVM IR, by Datalog rules that explain themselves.

mod check;
mod cli;
mod datalog;
mod explain;
mod facts;
mod ir;
mod pipeline;
mod rewrite;
mod text;

#[doc(hidden)]
pub use check::fuzz;
pub use cli::run_command_line;
pub use explain::{Culprit, Question, Verdict, explain};
pub use ir::{InputError, Module};
pub use pipeline::{DefiningAccess, InstructionId, MemorySsa};
pub use pipeline::{Error, Options, Pass, Report, RuleErrors, RuleSet, Statistics, Timings, optimize};
pub use text::{read, write};
