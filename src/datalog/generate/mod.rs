//! Writes a checked program as Rust. Only the build script includes this module.
//!
//! The code expects a `Facts` type with a method for each input and builtin, and the `decode` function and
//! `Row` trait that turn their arguments and results into cells.

mod body;
mod host;
mod plans;
mod strata;

pub use host::host;
pub use plans::plans;
pub use strata::strata;

fn join<T>(items: impl IntoIterator<Item = T>, write: impl FnMut(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(", ")
}
