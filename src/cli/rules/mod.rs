//! `hornopt rules`: the subcommands that are about the rules themselves.

mod audit;
mod check;
mod diff;
pub mod directory;
pub mod format;
mod test;

use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;

use super::files::show;
use super::options::RuleChoice;
use crate::explain::{lookup, reference};

/// How many results a search prints.
const MOST_RESULTS: usize = 15;

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// List every relation, with its sentence and its rules
    List(RuleChoice),
    /// Find relations and rules by their names and comments
    Search {
        /// Words of a name or a comment, in any order
        #[arg(required = true)]
        words: Vec<String>,
        /// Print every match, and not only the best
        #[arg(long)]
        all: bool,
        #[command(flatten)]
        rules: RuleChoice,
    },
    /// Print a rule, or a relation with its rules, its readers and an example query
    Show {
        /// A rule, relation, constant, builtin or type
        name: String,
        #[command(flatten)]
        rules: RuleChoice,
    },
    /// Find mistakes in rule files, and list what was edited
    Check(check::Arguments),
    /// Give rule files the standard layout
    Fmt(format::Arguments),
    /// Run .ll files that say what they expect
    Test(test::Arguments),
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
        Command::Show { name, rules } => {
            let rule_set = rules.rule_set()?;
            let text = reference::show(&rule_set, &name)?;
            show(&(text + &lookup::example(&rule_set, &name, rules.directory.as_deref()))).map(|_| ExitCode::SUCCESS)
        }
        Command::Search { words, all, rules } => {
            let most = if all { usize::MAX } else { MOST_RESULTS };
            show(&lookup::search(&rules.rule_set()?, &words.join(" "), most)?).map(|_| ExitCode::SUCCESS)
        }
        Command::Fmt(arguments) => format::run(arguments),
        Command::Test(arguments) => test::run(arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Audit(arguments) => audit::run(arguments),
        Command::Export { directory } => directory::export(&directory),
    }
}
