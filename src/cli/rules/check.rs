//! `hornopt rules check`: the diagnostics of a rule set, and its lints.

use std::path::PathBuf;
use std::process::ExitCode;

use miette::Result;

use super::directory;
use crate::RuleSet;
use crate::cli::{files, report};
use crate::explain::counted;
use crate::pipeline::Edits;

#[derive(clap::Args)]
pub struct Arguments {
    /// A directory of rule files [default: the built-in rules]
    #[arg(value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    directory: Option<PathBuf>,
    /// The same as DIR
    #[arg(long, value_name = "DIR", conflicts_with = "directory")]
    rules: Option<PathBuf>,
    /// Fail if there is a warning
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let (rules, edits) = match arguments.directory.or(arguments.rules) {
        Some(path) => directory::load(&path)?,
        None => (RuleSet::builtin(), Edits::default()),
    };
    let (program, warnings) = (rules.program(), rules.warnings());
    warnings.iter().for_each(|lint| report(&rules.sources().report(lint)));
    let edits = [("changed", edits.changed), ("added", edits.added), ("deleted", edits.deleted)];
    let mut text: String =
        edits.iter().flat_map(|(verb, items)| items.iter().map(move |item| format!("{verb} {item}\n"))).collect();
    let counts = [(program.rules.len(), "rule"), (program.relations.len(), "relation"), (warnings.len(), "warning")];
    text += &(counts.map(|(count, noun)| counted(count, noun)).join(", ") + "\n");
    files::print(text.as_bytes())?;
    Ok(if arguments.strict && !warnings.is_empty() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
