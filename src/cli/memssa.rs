//! `hornopt memssa`: prints each function with its MemorySSA.

use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;

use super::files;
use super::options::{RuleChoice, start_threads};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  hornopt --passes sroa input.ll | hornopt memssa --clobbers -")]
pub struct Arguments {
    /// LLVM IR, as text or bitcode
    #[arg(value_name = "FILE|-", value_hint = clap::ValueHint::FilePath)]
    input: PathBuf,
    /// Show each use's clobber, and not the nearest def or phi
    #[arg(long)]
    clobbers: bool,
    #[command(flatten)]
    rules: RuleChoice,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    start_threads(None)?;
    let (rules, module) = (arguments.rules.rule_set()?, files::read_module(&arguments.input)?);
    files::print(&crate::pipeline::print_memory_ssa(&module, &rules, arguments.clobbers)?.concat())?;
    Ok(ExitCode::SUCCESS)
}
