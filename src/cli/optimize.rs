//! The main form: reads a module, optimises it and writes it.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::CommandFactory;
use miette::Result;

use super::identity::{Identity, STDIN, STDOUT};
use super::options::{OptimizeOptions, start_threads};
use super::{WrongUsage, files, tell};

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
    let input = arguments.input.clone().unwrap_or_else(|| "-".into());
    let Arguments { output, options, .. } = &arguments;
    options.spare_rules(output)?;
    if let Some(remarks) = &options.remarks {
        options.spare_rules(remarks)?;
        refuse_collisions(remarks, &input, output)?;
    }
    options.optimize(|| files::read_module(&input), output, options.remarks.as_deref(), false)?;
    Ok(ExitCode::SUCCESS)
}

/// The output alone may be the input, since it takes its place.
fn refuse_collisions(remarks: &Path, input: &Path, output: &Path) -> Result<(), WrongUsage> {
    let Some(own) = Identity::of(remarks, STDOUT) else { return Ok(()) };
    let others = [("input", input, STDIN), ("output", output, STDOUT)];
    match others.into_iter().find(|&(_, path, standard)| Identity::of(path, standard).as_ref() == Some(&own)) {
        Some((role, ..)) => {
            Err(WrongUsage(format!("`--remarks {}` is the same file as the {role}", remarks.display())))
        }
        None => Ok(()),
    }
}
