//! Promotes memory to registers in LLVM IR, by Datalog rules that explain themselves.

mod datalog;
mod facts;
mod ir;
mod pipeline;
mod rewrite;
mod text;

pub use pipeline::{Error, Options, Pass, Report, RuleErrors, RuleSet, Statistics, Timings, optimize};
