//! Says what the rules derived and why, in the terms of the user's input.

mod query;
mod symbols;
mod wording;

pub use query::Query;
pub use wording::counted;
