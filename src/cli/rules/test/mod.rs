//! `hornopt rules test`: runs .ll files that say what they expect. The project's own tests are run by it too.

mod attempt;
mod expectations;

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use bstr::ByteSlice;
use miette::{IntoDiagnostic, Result, WrapErr, bail};
use rayon::prelude::*;

use self::attempt::{Attempt, Findings, LLI, OPT};
use self::expectations::TestFile;
use super::directory;
use crate::cli::{cleanup, files};
use crate::explain::counted;

const DIRECTIVES: &str = "\
Directives, each on a comment line of its own:
  ; RUN: FLAGS       run `hornopt FLAGS FILE`, or put the file where FLAGS has %s
  ; IN: @f [%block]  look only there; a directive in a function's body is about that function
  ; PRESENT: REGEX   it matches the output
  ; ABSENT: REGEX    it does not
  ; COUNT: N REGEX   it matches N times
  ; OUTPUT: LINE     adjacent ones are the whole text; --update fills in an empty one
  ; UNCHANGED        the text is as it was
  ; NOTE: REGEX      it matches stderr
  ; ERROR: TEXT      stderr has the text, and the exit status is 1
  ; STATUS: N        the exit status is N

IR that a run prints must also be valid, and do what the input does.";

/// New lines move the others, and a line number in the output may then change in turn.
const MOST_REFRESHES: usize = 3;

#[derive(clap::Args)]
#[command(after_help = DIRECTIVES)]
pub struct Arguments {
    /// Test files, or directories of them
    #[arg(value_name = "DIR|FILE", required = true, value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Use the rule files in this directory [default: those in DIR or around FILE, or else the built-in ones]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    rules: Option<PathBuf>,
    /// Rewrite the expectations that fail to say what is so, unless the output is wrong
    #[arg(long, visible_alias = "refresh")]
    update: bool,
    /// Also verify each output with opt-22, and run those marked RUNS with lli-22
    #[arg(long)]
    llvm: bool,
}

enum Outcome {
    Passed,
    Updated,
    Failed(Findings),
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    if let Some(tool) = [OPT, LLI].into_iter().find(|tool| arguments.llvm && which::which(tool).is_err()) {
        bail!("`--llvm` needs {tool}, and it is not on PATH");
    }
    let mut tests = Vec::new();
    for path in &arguments.paths {
        let found = files::expanded(path, &["ll"])?;
        let rules = arguments.rules.clone().map_or_else(|| rules_for(path), |rules| Ok(Some(rules)))?;
        tests.extend(found.into_iter().map(|test| (test, rules.clone())));
    }
    // A mistake in the rules is told once, and not by every test.
    for rules in tests.iter().filter_map(|test| test.1.as_ref()).collect::<BTreeSet<_>>() {
        directory::load(rules)?;
    }
    let outcomes: Vec<_> = tests.par_iter().map(|(path, rules)| test(path, rules.as_deref(), &arguments)).collect();
    let (mut text, mut updated, mut failed) = (String::new(), 0, 0);
    for ((path, _), outcome) in tests.iter().zip(outcomes) {
        let path = path.display();
        match outcome.wrap_err_with(|| format!("cannot test {path}"))? {
            Outcome::Passed => {}
            Outcome::Updated => {
                updated += 1;
                text += &format!("updated {path}\n");
            }
            Outcome::Failed(Findings { failures, transcript, .. }) => {
                failed += 1;
                text.extend(failures.iter().map(|it| format!("{path}:{}: {}\n", it.line + 1, it.message.trim_end())));
                text.extend(transcript.lines().map(|line| format!("    {line}\n")));
            }
        }
    }
    let updates = if arguments.update { format!(", {updated} updated") } else { String::new() };
    text += &format!(
        "{}: {} passed{updates}, {failed} failed\n",
        counted(tests.len(), "test"),
        tests.len() - updated - failed
    );
    files::print(text.as_bytes())?;
    Ok(if failed > 0 { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// The rule directory that tests at `path` belong to: one that they are in, or that holds them.
fn rules_for(path: &Path) -> Result<Option<PathBuf>> {
    let whole = std::path::absolute(path).into_diagnostic()?;
    let folder = if path.is_dir() { &whole } else { whole.parent().unwrap_or(&whole) };
    if let Some(root) = directory::root_above(folder) {
        return Ok(Some(root.to_owned()));
    }
    let owner = if folder.ends_with("tests") { folder.parent().unwrap_or(folder) } else { folder };
    let nearby = [folder, owner].into_iter().find(|folder| directory::has_rule_files(folder));
    let holds_rules = nearby.is_none() && path.is_dir() && !files::under(path, &["dl"])?.is_empty();
    Ok(nearby.or(holds_rules.then_some(folder)).map(Path::to_owned))
}

fn test(path: &Path, rules: Option<&Path>, arguments: &Arguments) -> Result<Outcome> {
    let original = fs::read(path).into_diagnostic()?;
    let folder = cleanup::temporary(tempfile::tempdir).into_diagnostic()?;
    let rules = rules.map(|rules| seen_from(folder.path(), rules)).transpose().into_diagnostic()?;
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let attempt = Attempt { name: &name, rules: rules.as_deref(), with_llvm: arguments.llvm, folder: folder.path() };
    let mut text = if arguments.update { with_an_expectation(&original) } else { original.clone() };
    let mut findings = attempt.run(&text).into_diagnostic()?;
    for _ in 0..MOST_REFRESHES {
        if !arguments.update || findings.failures.is_empty() || findings.refreshed.len() < findings.failures.len() {
            break;
        }
        text = refreshed(&text, &findings.refreshed);
        findings = attempt.run(&text).into_diagnostic()?;
    }
    if !findings.failures.is_empty() {
        return Ok(Outcome::Failed(findings));
    }
    if text == original {
        return Ok(Outcome::Passed);
    }
    files::write(path, |out| out.write_all(&text)).map(|()| Outcome::Updated)
}

/// A path from `folder` to the rules. Explanations print it, so it is the same wherever the rules are.
#[cfg(unix)]
fn seen_from(folder: &Path, rules: &Path) -> std::io::Result<PathBuf> {
    std::os::unix::fs::symlink(std::path::absolute(rules)?, folder.join("rules")).map(|()| "rules".into())
}

#[cfg(not(unix))]
fn seen_from(_: &Path, rules: &Path) -> std::io::Result<PathBuf> {
    std::path::absolute(rules)
}

fn line_end(text: &[u8]) -> &'static str {
    if text.contains_str("\r\n") { "\r\n" } else { "\n" }
}

/// Adds an empty `OUTPUT` if the last run expects nothing.
fn with_an_expectation(text: &[u8]) -> Vec<u8> {
    let expects_nothing = |file: TestFile| file.runs.last().is_some_and(|run| run.expectations.is_empty());
    if !TestFile::parse(text).is_ok_and(expects_nothing) {
        return text.to_owned();
    }
    let end = line_end(text);
    [text.trim_ascii_end(), format!("{end}{end}; OUTPUT:{end}").as_bytes()].concat()
}

/// Each new directive is indented as the first line that it replaces.
fn refreshed(text: &[u8], changes: &[(Range<usize>, Vec<String>)]) -> Vec<u8> {
    let (mut new, end) = (Vec::new(), line_end(text));
    for (number, line) in text.lines_with_terminator().enumerate() {
        match changes.iter().find(|(lines, _)| lines.contains(&number)) {
            None => new.extend(line),
            Some((lines, directives)) if lines.start == number => {
                let indent = &line[..line.find_byte(b';').unwrap_or(0)];
                new.extend(directives.iter().flat_map(|it| [indent, format!("; {it}{end}").as_bytes()].concat()));
            }
            Some(_) => {}
        }
    }
    new
}
