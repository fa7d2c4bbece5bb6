//! `hornopt advise`: what the loops of a project keep going to memory for, in the words of its source.

mod cargo;
mod database;
mod unit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use miette::{IntoDiagnostic, Result, bail, miette};
use rayon::prelude::*;

use self::unit::{Build, Unit};
use super::corpus::{json_line, progress_bar};
use super::options::{RuleChoice, start_threads};
use super::sources::SourceFiles;
use super::{files, report, tell};
use crate::explain::advice::report::{Identity, drop_known, sarif};
use crate::explain::advice::{Finding, advise, has_counts, ranked};
use crate::explain::{Page, Question, counted};
use crate::ir::{Module, printable};
use crate::{Pass, RuleSet};

const EXAMPLES: &str = "\
Examples:
  hornopt advise codec.c -- -O2 -Iinclude     Source files, with their compiler's arguments
  hornopt advise -p build                     A project that has build/compile_commands.json
  hornopt advise --cargo                      The Cargo project in this folder
  hornopt advise -p build --profile run.profdata --format html >advice.html

Exit status: 1 if a file fails, or if there are findings that the baseline lacks.";

/// How an indexed profile of LLVM starts.
const PROFILE_MAGIC: &[u8] = b"\xfflprofi\x81";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group(clap::ArgGroup::new("code").required(true).multiple(true).args(["inputs", "database", "cargo"])))]
pub struct Arguments {
    /// C, C++ or Rust source, or optimised IR with debug info. With -p, only these of the project's files
    #[arg(value_name = "SOURCE|IR", value_hint = clap::ValueHint::AnyPath)]
    inputs: Vec<PathBuf>,
    /// Compile what this folder's compile_commands.json lists
    #[arg(short = 'p', value_name = "BUILD_DIR", value_hint = clap::ValueHint::AnyPath)]
    database: Option<PathBuf>,
    /// Build the libraries and programs of a Cargo project, in its release profile
    #[arg(long, value_name = "DIR", num_args = 0..=1, default_missing_value = ".", conflicts_with_all = ["inputs", "database"])]
    cargo: Option<PathBuf>,
    /// Rank by the counts in this profile, from `llvm-profdata merge`
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    profile: Option<PathBuf>,
    /// Show this many findings, or all for 0
    #[arg(long, value_name = "N", default_value_t = 20)]
    top: usize,
    /// Leave out the findings in this earlier output of `--format json`, and fail if any is left
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    baseline: Option<PathBuf>,
    /// How to print the findings
    #[arg(long, default_value = "text")]
    format: Format,
    /// Work on this many files at once [default: one per core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    rules: RuleChoice,
    /// For clang, rustc or cargo
    #[arg(last = true, value_name = "COMPILER-ARGS")]
    flags: Vec<OsString>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    /// As a compiler's warnings
    Text,
    /// A line of JSON per finding
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// One self-contained page
    Html,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    start_threads(arguments.jobs)?;
    let baseline = arguments.baseline.as_deref().map(read_baseline).transpose()?;
    let build =
        Build { profile: arguments.profile.as_deref().map(checked_profile).transpose()?, flags: &arguments.flags };
    let (rules, units) = (arguments.rules.rule_set()?, arguments.units()?);
    let (here, progress) = (std::env::current_dir().into_diagnostic()?, progress_bar(units.len())?);
    let (was_counted, sources) = (AtomicBool::new(false), SourceFiles::default());
    let study = |unit: &Unit| {
        progress.set_message(printable(&unit.name()).into_owned());
        let studied = unit.module(&build).and_then(|module| {
            was_counted.fetch_or(has_counts(&module), Ordering::Relaxed);
            let (mut findings, notes) = advise(&module, &rules)?;
            let notes: Vec<_> = unit.shortcoming(&module).into_iter().chain(notes).collect();
            notes.iter().for_each(|note| progress.suspend(|| tell(format_args!("note: {note}"))));
            findings.iter_mut().for_each(|finding| finding.relative_to(&here));
            let page = (arguments.format == Format::Html).then(|| arguments.page(&module, &rules, &findings, &sources));
            Ok((findings, page.transpose()?.map(|page| page.with_notes(notes))))
        });
        progress.inc(1);
        studied.inspect_err(|error| progress.suspend(|| report(error))).map_err(|_| unit.name())
    };
    let (mut copies, mut page, mut failed) = (Vec::new(), Page::default(), Vec::new());
    for outcome in units.par_iter().with_max_len(1).map(study).collect::<Vec<_>>() {
        match outcome {
            Ok((findings, own_page)) => {
                copies.extend(findings);
                page.append(own_page.unwrap_or_default());
            }
            Err(name) => failed.push(name),
        }
    }
    progress.finish_and_clear();
    if !failed.is_empty() && units.len() > 1 {
        tell(format_args!("{} of {} failed", failed.len(), counted(units.len(), "file")));
    }
    if failed.len() == units.len() {
        return Ok(ExitCode::FAILURE);
    }
    if let Some(path) = arguments.profile.as_ref().filter(|_| !was_counted.into_inner()) {
        let help = "record it from this same code; IR must have been compiled with `-fprofile-use` already";
        bail!(help = help, "the profile {} has no counts for any of these functions", path.display());
    }
    let mut findings = ranked(copies);
    let all = findings.len();
    findings.truncate(if arguments.top == 0 { all } else { arguments.top });
    let (beyond, has_baseline) = (all - findings.len(), baseline.is_some());
    drop_known(&mut findings, baseline.unwrap_or_default());
    files::show(&match arguments.format {
        Format::Text => findings.iter().map(Finding::warning).collect(),
        Format::Json => findings.iter().map(json_line).collect::<Result<_>>()?,
        Format::Sarif => json_line(&sarif(&findings))?,
        Format::Html => {
            page.with_findings(findings.clone()).html(&rules, &failed, &|input, place| sources.line(input, place))
        }
    })?;
    if arguments.format == Format::Text {
        let more = if beyond > 0 { format!(", and {beyond} more that `--top 0` shows") } else { String::new() };
        tell(format_args!("{}{more}", counted(findings.len(), if has_baseline { "new finding" } else { "finding" })));
    }
    Ok(if failed.is_empty() && (findings.is_empty() || !has_baseline) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Arguments {
    fn units(&self) -> Result<Vec<Unit>> {
        if let Some(folder) = &self.cargo {
            return cargo::targets(folder);
        }
        if let Some(path) = &self.database {
            return database::entries(path, &self.inputs);
        }
        let of_input = |path: &PathBuf| match path.file_name().and_then(|name| name.to_str()) {
            Some(database::NAME) => database::entries(path, &[]),
            Some("Cargo.toml") => cargo::targets(path),
            _ => Ok(files::expanded(path, unit::EXTENSIONS)?.into_iter().map(Unit::of_file).collect()),
        };
        Ok(self.inputs.iter().map(of_input).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// The verdicts and proofs behind those findings of one module that could be shown.
    fn page(&self, module: &Module, rules: &RuleSet, findings: &[Finding], sources: &SourceFiles) -> Result<Page> {
        let best = ranked(findings.to_vec()).into_iter().take(if self.top == 0 { usize::MAX } else { self.top });
        let symbols = Some(best.map(|finding| finding.origin.symbol).collect());
        let question =
            Question { passes: vec![Pass::Licm], proofs: true, whole_quotes: false, symbols, ..Question::default() };
        Page::of(module, rules, &question, &|input, place| sources.line(input, place))
    }
}

fn read_baseline(path: &Path) -> Result<Vec<Identity>> {
    let text = files::text(path)?;
    let identities = serde_json::Deserializer::from_str(&text).into_iter();
    identities.collect::<Result<_, _>>().map_err(|error| {
        miette!(
            help = "a baseline is the output of `--format json`",
            "cannot read the baseline {}: {error}",
            path.display()
        )
    })
}

/// Its full path, since each file is compiled in a folder of its own.
fn checked_profile(path: &Path) -> Result<PathBuf> {
    if !files::bytes(path)?.starts_with(PROFILE_MAGIC) {
        let help =
            "build with `-fprofile-generate`, run it, and pass what `llvm-profdata merge` makes of the .profraw files";
        bail!(help = help, "{} is not an indexed profile of LLVM", path.display());
    }
    std::path::absolute(path).into_diagnostic()
}
