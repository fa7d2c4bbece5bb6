//! `hornopt check`: tests that one module refines another.

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use bstr::ByteSlice;
use miette::{Result, bail};

use super::files;
use crate::check::{Divergence, Finding, Settings, Verdict, check};
use crate::explain::select_functions;
use crate::ir::{Module, Span};

const EXAMPLES: &str = "\
Examples:
  hornopt input.ll | hornopt check input.ll -
  opt -S -passes=sroa input.ll | hornopt check input.ll - --inputs 1000";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The module before it was optimised
    before: PathBuf,
    /// The module afterwards
    after: PathBuf,
    /// Check only this function, by its mangled or demangled name; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    /// How many inputs to try on each function
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    inputs: u32,
    /// Another seed gives other inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Check this many functions at once [default: one per core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<std::num::NonZeroUsize>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    if files::is_standard_stream(&arguments.before) && files::is_standard_stream(&arguments.after) {
        bail!("only one of BEFORE and AFTER can come from stdin");
    }
    super::options::start_threads(arguments.jobs)?;
    let (before, after) = (files::read_module(&arguments.before)?, files::read_module(&arguments.after)?);
    let mut selected = vec![arguments.functions.is_empty(); before.functions.len()];
    for name in &arguments.functions {
        selected.iter_mut().zip(select_functions(&before, Some(name))?).for_each(|(any, this)| *any |= this);
    }
    let findings = check(&before, &after, &Settings { inputs: arguments.inputs, seed: arguments.seed, selected });
    let mut text = String::new();
    let (mut passed, mut runs, mut failed, mut skipped) = (0, 0, 0, 0);
    for Finding { name: function, verdict } in &findings {
        match verdict {
            Verdict::Refines { runs: count, undecided } => {
                (passed, runs) = (passed + 1, runs + u64::from(*count));
                if *undecided > 0 {
                    let cause = "BEFORE froze an undefined value, or depends on where its locals are";
                    let _ = writeln!(
                        text,
                        "@{function} passed; runs that differ but prove nothing: {undecided}, since {cause}"
                    );
                }
            }
            Verdict::Skipped(reason) => {
                skipped += 1;
                let _ = writeln!(text, "@{function} skipped: {reason}");
            }
            Verdict::Lost(reason) => {
                failed += 1;
                let _ = writeln!(text, "@{function} FAILED: {reason}");
            }
            Verdict::Diverges(divergence) => {
                failed += 1;
                text += &render(function, divergence, &before, &after);
            }
        }
    }
    let _ = writeln!(text, "Functions: {passed} passed (on {runs} defined runs), {failed} failed, {skipped} skipped.");
    text += "This is a test on seeded inputs, not a proof.\n";
    files::print(text.as_bytes())?;
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn render(function: &str, divergence: &Divergence, before: &Module, after: &Module) -> String {
    let mut text = format!("@{function} FAILED: {}\n", divergence.difference);
    let mut place = |side: &str, module: &Module, span: Span| {
        let source = &module.context.source;
        let line = source.slice(span).lines().next().unwrap_or_default().trim_ascii().as_bstr();
        let _ = writeln!(text, "  {side} is at {}:{}: {line}", source.name, source.line(span));
    };
    divergence.before.into_iter().for_each(|span| place("BEFORE", before, span));
    place("AFTER", after, divergence.after);
    if !divergence.input.is_empty() {
        let _ = writeln!(text, "  on the input\n    {}", divergence.input.join("\n    "));
    }
    text + "\n"
}
