//! The main form: reads a module, optimises it and writes it.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::CommandFactory;
use miette::Result;

use super::options::{OptimizeOptions, start_threads};
use super::{files, tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// LLVM IR, as text or bitcode [default: stdin]
    #[arg(value_name = "FILE|-", value_hint = clap::ValueHint::FilePath)]
    input: Option<PathBuf>,
    /// Write here and not to stdout; the file is replaced only on success
    #[arg(short, long, value_name = "OUT", default_value = "-", hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    options: OptimizeOptions,
    /// Accepted as in opt; the output is always text
    #[arg(short = 'S')]
    text: bool,
    /// Accepted as in opt; the input is always checked
    #[arg(long, hide = true)]
    disable_verify: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    if arguments.input.is_none() && std::io::stdin().is_terminal() {
        tell(super::Arguments::command().render_help());
        return Ok(ExitCode::from(2));
    }
    start_threads(arguments.options.jobs)?;
    let input = arguments.input.unwrap_or_else(|| "-".into());
    arguments.options.optimize(|| files::read_module(&input), &arguments.output, false)?;
    Ok(ExitCode::SUCCESS)
}
