//! Goes through many files and folders, and carries on past a file that fails.

use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use miette::{IntoDiagnostic, Result, WrapErr};

use super::files::show;
use super::options::start_threads;
use super::{files, report, tell};
use crate::explain::{counted, select_functions};
use crate::ir::{Module, printable, printable_json};

#[derive(clap::Args)]
#[group(id = "corpus")]
pub struct Corpus {
    /// LLVM IR, as text or bitcode, or folders to search for .ll and .bc files
    #[arg(value_name = "FILE|DIR|-", required = true, value_hint = clap::ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,
    /// Look only at this function; its name may be mangled or not
    #[arg(long, value_name = "NAME")]
    pub function: Option<String>,
    /// Work on this many functions at once [default: one per core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
}

/// What looking at one file gave.
pub enum Answer {
    Text(String),
    /// What was asked about is not in it. That is an error only if it is in none.
    Elsewhere(Option<miette::Report>),
}

impl Corpus {
    /// Prints what `study` makes of each module. It is also told whether a miss could still be reported.
    pub fn study(&self, mut study: impl FnMut(&Module, bool) -> Result<Answer>) -> Result<Outcome> {
        start_threads(self.jobs)?;
        let (mut paths, mut failed) = (Vec::new(), Vec::new());
        for input in &self.inputs {
            match files::expanded(input, &["ll", "bc"]) {
                Ok(found) => paths.extend(found),
                Err(error) => {
                    failed.push(input.display().to_string());
                    report(&error);
                }
            }
        }
        let total = paths.len() + failed.len();
        let progress = if paths.len() > 1 { progress_bar(paths.len())? } else { ProgressBar::hidden() };
        let (mut answered, mut miss) = (false, None);
        for path in &paths {
            progress.set_message(printable(&path.to_string_lossy()).into_owned());
            let answer = files::read_module(path).and_then(|module| {
                let answer = match select_functions(&module, self.function.as_deref()) {
                    Ok(_) => study(&module, miss.is_none() && !answered)
                        .wrap_err_with(|| format!("cannot explain {}", path.display())),
                    Err(error) => Ok(Answer::Elsewhere(Some(error))),
                };
                // The answer need not wait for a large module to be freed.
                rayon::spawn(move || drop(module));
                answer
            });
            match answer {
                Ok(Answer::Text(text)) => {
                    answered = true;
                    if !progress.suspend(|| show(&text))? {
                        break;
                    }
                }
                Ok(Answer::Elsewhere(error)) => miss = miss.or(error),
                Err(error) => {
                    failed.push(path.display().to_string());
                    progress.suspend(|| report(&error));
                }
            }
            progress.inc(1);
        }
        progress.finish_and_clear();
        match miss.filter(|_| !answered) {
            Some(error) if total > 1 => Err(error.wrap_err(format!("it is in none of the {total} files"))),
            Some(error) => Err(error),
            None => Ok(Outcome { answered, failed, total }),
        }
    }
}

pub struct Outcome {
    answered: bool,
    pub failed: Vec<String>,
    total: usize,
}

impl Outcome {
    /// Prints the closing text, unless no file could be studied.
    pub fn close(self, text: &str) -> Result<ExitCode> {
        if self.answered {
            show(text)?;
        }
        if !self.failed.is_empty() && self.total > 1 {
            tell(format_args!("{} of {} failed", self.failed.len(), counted(self.total, "file")));
        }
        Ok(if self.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

pub fn json_line(value: &impl serde::Serialize) -> Result<String> {
    Ok(format!("{}\n", printable_json(&serde_json::to_string(value).into_diagnostic()?)))
}

/// A bar that counts files. It shows only on a terminal.
pub fn progress_bar(files: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {eta} {wide_msg}").into_diagnostic()?;
    Ok(ProgressBar::new(files as u64).with_style(style))
}
