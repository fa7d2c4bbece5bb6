//! `hornopt rules fmt`: gives rule files their one layout.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use miette::{IntoDiagnostic, Result, WrapErr};

use crate::RuleErrors;
use crate::cli::{files, report};
use crate::datalog::editing::formatted;
use crate::datalog::front;
use crate::datalog::front::problem::{Source, Sources};
use crate::ir::printable;

#[derive(clap::Args)]
pub struct Arguments {
    /// Rule files or directories, or `-` for stdin
    #[arg(value_name = "DIR|FILE", default_value = ".", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Change nothing; list the files that would change, and fail if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(Arguments { paths, check }: Arguments) -> Result<ExitCode> {
    let mut failed = false;
    let found = paths.iter().map(|path| files::expanded(path, &["dl"])).collect::<Result<Vec<_>>>()?;
    for path in found.concat() {
        match format_file(&path, check) {
            Ok(true) => {}
            Ok(false) => {
                failed |= check;
                let verb = if check { "would format" } else { "formatted" };
                files::print(format!("{verb} {}\n", path.display()).as_bytes())?;
            }
            Err(error) => {
                failed = true;
                report(&error);
            }
        }
    }
    Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Returns whether there is nothing to tell of it.
fn format_file(path: &Path, check: bool) -> Result<bool> {
    let is_stream = files::is_standard_stream(path);
    let text = if is_stream { io::read_to_string(io::stdin()) } else { fs::read_to_string(path) };
    let text = text.into_diagnostic().wrap_err_with(|| format!("cannot read {}", path.display()))?;
    let new = checked_layout(&printable(&path.to_string_lossy()), &text)?;
    if !check && (is_stream || new != text) {
        files::write(path, |out| out.write_all(new.as_bytes()))?;
    }
    Ok(new == text || is_stream && !check)
}

/// The formatted text of a file, if it parses.
pub fn checked_layout(name: &str, text: &str) -> Result<String, RuleErrors> {
    let sources = Sources { files: vec![Source { name: name.to_owned().into(), text: text.to_owned().into() }] };
    front::parse(&sources).map(|_| formatted(text)).map_err(|problems| RuleErrors::new(&sources, &problems))
}
