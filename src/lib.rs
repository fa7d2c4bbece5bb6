//! Promotes memory to registers in LLVM IR, by Datalog rules that explain themselves.
//!
//! [`read`] a module, [`optimize`] it by a [`RuleSet`], and [`write()`] it. [`explain()`] says why each candidate was
//! promoted or was not, and [`MemorySsa`] follows a function's memory through edits. Nothing here does I/O of its own.
//!
//! ```
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use hornopt::{Options, RuleSet};
//!
//! let text = "define i32 @same(i32 %x) {
//!   %slot = alloca i32
//!   store i32 %x, ptr %slot
//!   %copy = load i32, ptr %slot
//!   ret i32 %copy
//! }";
//! let mut module = hornopt::read("same.ll", text.into())?;
//! hornopt::optimize(&mut module, &RuleSet::builtin(), &Options::default())?;
//!
//! let mut output = Vec::new();
//! hornopt::write(&module, false, &mut output)?;
//! assert_eq!(String::from_utf8(output)?, "define i32 @same(i32 %x) {\n  ret i32 %x\n}\n");
//! # Ok(()) }
//! ```

#![warn(missing_docs)]

mod check;
mod cli;
mod datalog;
mod explain;
mod facts;
mod ir;
mod parallel;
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
