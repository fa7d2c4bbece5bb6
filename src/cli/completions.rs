//! `hornopt completions`: prints a shell's completion script.

use std::process::ExitCode;

use clap::CommandFactory;
use miette::Result;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(hornopt completions bash)")]
pub struct Arguments {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut super::Arguments::command(), "hornopt", &mut script);
    super::files::print(&script)?;
    Ok(ExitCode::SUCCESS)
}
