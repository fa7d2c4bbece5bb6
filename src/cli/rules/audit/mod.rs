//! `hornopt rules audit`: looks for a function that the rules miscompile, as they are or with a condition dropped.

mod mutate;
mod progress;
mod report;

use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use miette::Result;

use self::progress::Progress;
use self::report::Conclusion;
use crate::RuleSet;
use crate::check::audit::{Edits, Scope, Surveyor};
use crate::cli::options::{RuleOptions, start_threads};
use crate::cli::{files, tell};
use crate::ir::Module;

const EXAMPLES: &str = "\
Examples:
  hornopt rules audit --rules my-rules                       Is my edit sound?
  hornopt rules audit --rules my-rules --strict my.ll        The same, on my own IR too; it must be exercised
  hornopt rules audit --mutate tests                         Is every condition needed?
  hornopt rules audit --mutate --only store_dominates_exits  Why are this rule's conditions needed?";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// IR files, or folders of them, to try before the generated functions
    #[arg(value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// Also fail if an edit has changed no function that was checked
    #[arg(long, conflicts_with = "mutate")]
    strict: bool,
    /// Also list the rules that never fired, built-in ones too
    #[arg(long, conflicts_with = "mutate")]
    unfired: bool,
    /// Drop each condition in turn, and look for a counterexample, without the optional rules and with them
    #[arg(long)]
    mutate: bool,
    /// With --mutate: only this rule, or as RULE:N only its Nth condition
    #[arg(long, value_name = "RULE", value_delimiter = ',', requires = "mutate")]
    only: Vec<String>,
    /// With --mutate: leave out what is marked, and the rules that both permit and forbid
    #[arg(long, requires = "mutate")]
    quick: bool,
    /// With --mutate: edit the rules that both permit and forbid too, as is the default
    #[arg(long, requires = "mutate", conflicts_with = "quick", hide = true)]
    mixed: bool,
    /// With --mutate: give an edit up after it has made a difference to the facts of this many runs on generated functions
    #[arg(long, value_name = "N", default_value_t = 300, requires = "mutate")]
    tries: usize,
    /// How many functions to generate
    #[arg(long, value_name = "N", default_value_t = 5000)]
    count: usize,
    /// Another seed gives other functions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many inputs to try on each function
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = clap::value_parser!(u32).range(1..))]
    inputs: u32,
    /// Where counterexamples are written [default: here, and with --mutate nowhere unless --only names one thing]
    #[arg(short, long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    output: Option<PathBuf>,
    /// Use this many threads [default: one per core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    rules: RuleOptions,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    if !arguments.rules.choice.facts.is_empty() {
        miette::bail!(
            help = "run the passes with them, and then `hornopt check`",
            "--facts describes one module, and the audit makes its own"
        );
    }
    start_threads(arguments.jobs)?;
    let (rules, modules) = (arguments.rules.rule_set()?, read_inputs(&arguments.paths)?);
    let Arguments { seed, count, inputs, .. } = arguments;
    let scope = Scope::new(&rules, arguments.rules.passes(), seed, count, inputs);
    // A plan that breaks the rewriter is a finding, which the runner catches. Only a panic that gets out is shown.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    let last_panic = || LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    panic::set_hook(Box::new(move |panic| *last_panic() = panic.to_string()));
    let work = if arguments.mutate { mutate::mutate } else { audit };
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&arguments, rules, &scope, &modules)));
    let (report, is_clean) = outcome.map_err(|_| miette::miette!("the audit itself has a bug: {}", last_panic()))??;
    files::print(report.as_bytes())?;
    Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn audit(arguments: &Arguments, rules: RuleSet, scope: &Scope, files: &[Module]) -> Result<(String, bool)> {
    let edits = &Edits::of(&rules, arguments.unfired);
    let surveyor = Surveyor { edits, scope, files, lists_unfired: arguments.unfired };
    let progress = Progress::new(surveyor.steps())?;
    let survey = surveyor.run(&move || progress.step());
    let (text, conclusion) = report::report(edits, &survey, scope, &arguments.output.clone().unwrap_or_default())?;
    Ok((text, conclusion == Conclusion::Passed || (conclusion == Conclusion::Untested && !arguments.strict)))
}

/// A file that is named must be valid. One that is only found in a folder is passed over if it is not.
fn read_inputs(paths: &[PathBuf]) -> Result<Vec<Module>> {
    // The rules are not to be blamed for a fault that the input has.
    let read = |path: &Path| -> Result<Module> {
        let module = files::read_module(path)?;
        crate::text::verify_module(&module)?;
        Ok(module)
    };
    let (mut modules, mut unread) = (Vec::new(), 0);
    for path in paths {
        if !path.is_dir() {
            modules.push(read(path)?);
            continue;
        }
        let found = files::under(path, &["ll", "bc"])?;
        if found.is_empty() {
            miette::bail!("there are no .ll or .bc files in {}", path.display());
        }
        for file in found {
            read(&file).map_or_else(|_| unread += 1, |module| modules.push(module));
        }
    }
    if unread > 0 {
        tell(format_args!("note: passed over {}, not valid IR", crate::explain::counted(unread, "file")));
    }
    Ok(modules)
}
