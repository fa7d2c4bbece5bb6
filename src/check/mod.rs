//! Tests that one module refines another, and supplies small functions to test that on.

pub mod audit;
pub mod fuzz;
mod generate;
mod interpret;
mod observe;
mod refinement;
mod shrink;

pub use generate::generate;
pub use refinement::{Divergence, Finding, Settings, Verdict, check};
