//! `hornopt rules`: the subcommands that are about the rules themselves.

mod audit;
mod check;
mod diff;
pub mod directory;

use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;

use super::files::show;
use super::options::RuleChoice;
use crate::explain::reference;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List every relation, with its sentence and its rules
    List(RuleChoice),
    /// Print a rule, or a relation with its rules
    Show {
        /// A rule, relation, constant, builtin or type
        name: String,
        #[command(flatten)]
        rules: RuleChoice,
    },
    /// Find mistakes in rule files, and list what was edited
    Check(check::Arguments),
    /// List the verdicts that edited or switched rules change
    Diff(diff::Arguments),
    /// Write the built-in rules to a directory, to be edited and passed to --rules
    Export {
        /// A directory that is new or holds no rules
        #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
        directory: PathBuf,
    },
    /// Look for a function that the rules miscompile, or for one that shows each condition to be needed
    Audit(audit::Arguments),
}

pub fn run(command: Command) -> Result<ExitCode> {
    match command {
        Command::List(rules) => show(&reference::list(&rules.rule_set()?)).map(|_| ExitCode::SUCCESS),
        Command::Show { name, rules } => show(&reference::show(&rules.rule_set()?, &name)?).map(|_| ExitCode::SUCCESS),
        Command::Check(arguments) => check::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Audit(arguments) => audit::run(arguments),
        Command::Export { directory } => directory::export(&directory),
    }
}
