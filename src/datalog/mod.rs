//! The rule language and its two engines. Nothing here knows of LLVM.
//!
//! A [`Database`] derives a stratum when one of its relations is first read, with the stratum's compiled
//! program or with the tracing evaluator. Both leave the same [`Table`]s.

pub mod aggregate;
mod database;
pub mod editing;
mod evaluate;
pub mod front;
#[cfg(feature = "compiled")]
mod gathering;
#[cfg(feature = "compiled")]
pub mod indexes;
mod lints;
mod polarity;
mod reuse;
#[cfg(feature = "compiled")]
pub mod runtime;
mod solve;
mod table;
mod turns;
mod vocabulary;

pub use database::{Database, Derived, Engine, Host, Tables};
pub use evaluate::{evaluate, gather};
pub use front::program::*;
pub use lints::lints;
pub use polarity::{Polarities, Polarity, bears_on_legality};
pub use solve::{Bindings, Flow, Row};
pub use table::Table;
pub use vocabulary::Vocabulary;
