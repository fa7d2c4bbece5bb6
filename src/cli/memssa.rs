//! `hornopt memssa`: prints each function with its MemorySSA.

use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;

use super::files;
use super::options::{RuleChoice, start_threads};
use crate::explain::select_functions;
use crate::pipeline::print_memory_ssa;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  hornopt --passes sroa input.ll | hornopt memssa --clobbers -")]
pub struct Arguments {
    /// LLVM IR, as text or bitcode
    #[arg(value_name = "FILE|-", value_hint = clap::ValueHint::FilePath)]
    input: PathBuf,
    /// Print only this function; its name may be mangled or not
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Show each use's clobber, and not the nearest def or phi
    #[arg(long)]
    clobbers: bool,
    #[command(flatten)]
    rules: RuleChoice,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    start_threads(None)?;
    let (rules, module) = (arguments.rules.rule_set()?, files::read_module(&arguments.input)?);
    let selected = select_functions(&module, arguments.function.as_deref())?;
    let printed = print_memory_ssa(&module, &rules, arguments.clobbers)?.into_iter().zip(selected);
    files::print(&printed.filter(|&(_, is_selected)| is_selected).flat_map(|(text, _)| text).collect::<Vec<_>>())?;
    Ok(ExitCode::SUCCESS)
}
