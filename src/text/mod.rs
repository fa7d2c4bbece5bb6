//! Reading, verifying and writing the text form of LLVM IR.

mod advice;
mod floats;
mod intrinsics;
mod lexer;
mod outline;
mod parser;
mod reader;
mod scanning;
mod spelling;
mod syntax_error;
mod tokens;
mod verify;
mod writer;

/// The terminals that a state of the parser accepts, as `build.rs` has it list them.
macro_rules! expected {
    ($($terminal:literal,)*) => { crate::text::syntax_error::owned(&[$($terminal),*]) };
}

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unused_imports, unused_parens)]
    grammar,
    "/grammar.rs"
);

pub use lexer::defined_name;
pub use reader::read;
pub use spelling::{plain_name, readable, spelled_name, text as ir_text, unescape};
pub use verify::{verify_function, verify_module};
pub use writer::{Place, annotated_function, write};
pub use writer::{block_text, global_text, instruction_text, row_text, type_text, value_text};

/// The largest input, in bytes. Offsets into it are 32 bits wide.
const MAX_FILE_BYTES: usize = 1 << 31;

/// How deeply brackets may nest, and named types within each other. Only these bound any recursion.
const MAX_NESTING: usize = 256;
