//! `hornopt rules`: the subcommands that are about the rules themselves.

pub mod directory;

use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write the built-in rules to a directory, to be edited and passed to --rules
    Export {
        /// A directory that is new or holds no rules
        #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
        directory: PathBuf,
    },
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::Export { directory } => directory::export(&directory),
    }
}
