//! `hornopt rules audit`: looks for a function that the rules miscompile, as they are or with a condition dropped.

use std::fmt::Write;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use miette::{IntoDiagnostic, Result, WrapErr, bail};

use crate::RuleSet;
use crate::check::audit::{Census, Counterexample, Fault, Hunt, Mutant, Outcome, Scope, survey};
use crate::cli::options::{Passes, RuleOptions, start_threads};
use crate::cli::{files, tell};
use crate::datalog::{Polarities, Polarity, Rule, RuleId, front};
use crate::ir::Module;

const EXAMPLES: &str = "\
Examples:
  hornopt rules audit --rules my-rules                       Is my edit sound?
  hornopt rules audit --mutate tests                         Is every condition needed?
  hornopt rules audit --mutate --only store_dominates_exits  Why are this rule's conditions needed?";

/// How many rules of a proof get a line of their own, besides the edited ones.
const SHOWN_RULES: usize = 12;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Drop each legality condition in turn, and look for a counterexample, without the optional rules and with them
    #[arg(long)]
    mutate: bool,
    /// With --mutate: .ll files, or folders of them, to try before the generated functions
    #[arg(value_name = "PATH", requires = "mutate")]
    paths: Vec<PathBuf>,
    /// With --mutate: only this rule, or as RULE:N only its Nth condition, marked or not
    #[arg(long, value_name = "RULE", value_delimiter = ',', requires = "mutate")]
    only: Vec<String>,
    /// With --mutate: also edit the rules that both permit and forbid, where an edit may be harmless
    #[arg(long, requires = "mutate")]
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
    start_threads(arguments.jobs)?;
    let rules = arguments.rules.rule_set()?;
    let Arguments { seed, count, inputs, .. } = arguments;
    let scope = Scope { passes: arguments.rules.passes(), seed, count, inputs };
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left").into_diagnostic()?;
    let bar = ProgressBar::new(count as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    // A plan that breaks the rewriter is a finding, which the runner catches. Only a panic that gets out is shown.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    let last_panic = || LAST_PANIC.lock().unwrap_or_else(PoisonError::into_inner);
    panic::set_hook(Box::new(move |panic| *last_panic() = panic.to_string()));
    let work = || {
        if arguments.mutate { mutate(&arguments, rules, &scope, bar) } else { audit(&arguments, rules, &scope, bar) }
    };
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    let (report, is_clean) = outcome.map_err(|_| miette::miette!("the audit itself has a bug: {}", last_panic()))??;
    files::print(report.as_bytes())?;
    Ok(if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn audit(arguments: &Arguments, rules: RuleSet, scope: &Scope, bar: ProgressBar) -> Result<(String, bool)> {
    let found = survey(&rules, scope, &move || bar.inc(1));
    if let Some(fault) = found.fault {
        let folder = arguments.output.clone().unwrap_or_default();
        return Ok((exhibit(&rules.traced(), &fault, scope, &folder, "counterexample")?, false));
    }
    let mut text = String::new();
    if !found.unfired.is_empty() {
        let _ = writeln!(text, "Rules that never fired in {} functions, and so were not tested:", found.traced);
        let modelled = Polarities::along(rules.program(), |marks| !marks.has("unmodelled"));
        for &rule in &found.unfired {
            let Rule { header, head, .. } = &rules.program().rules[rule];
            let is_unmodelled = header.marks.has("unmodelled") || modelled[head.relation] == Polarity::Neutral;
            text += &rule_line(&rules, rule).replace('\n', if is_unmodelled { "  (unmodelled)\n" } else { "\n" });
        }
    }
    let (passed, unchanged, skipped) = (found.passed, found.unchanged, found.skipped);
    let _ = writeln!(
        text,
        "No miscompile: {passed} functions passed, {unchanged} were left alone, {skipped} had no defined run."
    );
    Ok((text + "This is a test on generated functions, not a proof.\n", true))
}

fn rule_line(rules: &RuleSet, rule: RuleId) -> String {
    let name = &rules.program().rules[rule].header.name;
    format!("  {:40} {}\n", name.text, rules.sources().place(name.span))
}

/// Shrinks a fault, writes it to a new file, and describes it.
fn exhibit(rules: &RuleSet, fault: &Fault, scope: &Scope, folder: &Path, stem: &str) -> Result<String> {
    let Counterexample { text: module, message, rewrite, proof } = Counterexample::new(rules, fault, scope.inputs);
    let numbered = (2..).map(|number| format!("{stem}-{number}.ll"));
    let mut paths = std::iter::once(format!("{stem}.ll")).chain(numbered).map(|name| folder.join(name));
    let path = paths.find(|path| !path.exists()).unwrap_or_default();
    std::fs::create_dir_all(folder).into_diagnostic().wrap_err_with(|| format!("cannot write {}", path.display()))?;
    let (passes, what) = (Passes(fault.passes.clone()), if fault.is_miscompile { "Miscompile" } else { "Failure" });
    let optional = if fault.has_optional_rules { " --all-rules" } else { "" };
    let heading = format!("{what} with{optional} --passes {passes}: {}", message.replace('\n', " "));
    files::write(&path, |out| write!(out, "; {heading}\n{module}"))?;
    let mut text =
        format!("{heading}\nShrunk from @{} of {} to {}:\n\n{module}\n", fault.function, fault.file, path.display());
    if let Some(rewrite) = rewrite {
        let builtin = RuleSet::builtin();
        let words = |rules: &RuleSet, name: &str| {
            let rule = &rules.program().rules[*rules.program().rule_ids.get(name)?];
            Some((rule.body.len(), front::words(rules.sources().text(rule.header.span)).collect::<String>()))
        };
        let (edited, others): (Vec<_>, Vec<_>) = proof.into_iter().partition(|&rule| {
            let name = rules.program().rules[rule].name();
            words(rules, name) != words(&builtin, name)
        });
        let _ = writeln!(text, "The proof that allowed the `{rewrite}` rewrite uses:");
        edited.iter().for_each(|&rule| text += &rule_line(rules, rule).replace('\n', "  (edited)\n"));
        others.iter().take(SHOWN_RULES).for_each(|&rule| text += &rule_line(rules, rule));
        if let Some(rest) = others.get(SHOWN_RULES..).filter(|rest| !rest.is_empty()) {
            let names: Vec<_> = rest.iter().map(|&rule| rules.program().rules[rule].name()).collect();
            let _ = writeln!(text, "  and below those: {}", names.join(", "));
        }
    }
    Ok(text)
}

/// A file that is named must be valid. One that is only found in a folder is passed over if it is not.
fn read_inputs(paths: &[PathBuf]) -> Result<Vec<Module>> {
    let (mut modules, mut unread) = (Vec::new(), 0);
    for path in paths {
        if !path.is_dir() {
            modules.push(files::read_module(path)?);
            continue;
        }
        for file in files::under(path, &["ll"])? {
            files::read_module(&file).map_or_else(|_| unread += 1, |module| modules.push(module));
        }
    }
    if unread > 0 {
        tell(format_args!("note: passed over {}, not valid IR", crate::explain::counted(unread, "file")));
    }
    Ok(modules)
}

fn mutate(arguments: &Arguments, rules: RuleSet, scope: &Scope, bar: ProgressBar) -> Result<(String, bool)> {
    const STEPS: f64 = 1e12;
    let rules = rules.with_optional(true);
    let Census { mutants, generators } = Census::of(&rules);
    let [mutants, untried] = choose(arguments, &rules, mutants)?;
    bar.set_length(STEPS as u64);
    let (files, progress) = (&read_inputs(&arguments.paths)?, &move |part| bar.inc((part * STEPS) as u64));
    let outcomes = Hunt { rules: &rules, scope, files, tries: arguments.tries, progress }.run(&mutants);
    let tried: Vec<_> = mutants.iter().zip(&outcomes).collect();
    let folder = arguments.output.clone().or((arguments.only.len() == 1).then(PathBuf::new));
    let mut text = String::new();
    for &(mutant, outcome) in &tried {
        let _ = writeln!(text, "{}", outcome_line(mutant, outcome));
        if let Some((fault, folder)) = outcome.fault.as_ref().zip(folder.as_ref()) {
            let stem = mutant.name.replace(':', "-");
            let mut rules = rules.clone().with_optional(fault.has_optional_rules).traced();
            text += &(mutant.applied(&mut rules, |rules| exhibit(rules, fault, scope, folder, &stem))? + "\n");
        }
    }
    let untried = arguments.only.is_empty().then_some(&untried[..]);
    text += &summary("Legality conditions", true, &tried, untried);
    text += &summary("Edits to rules that both permit and forbid", false, &tried, untried);
    text.extend(untried.map(|_| format!("Conditions that bind a variable, and cannot be dropped: {generators}.\n")));
    let is_settled = |&(mutant, outcome): &(&Mutant, &Outcome)| {
        !mutant.only_permits || mutant.excuse.is_some() || outcome.fault.is_some()
    };
    Ok((text, tried.iter().all(is_settled)))
}

/// The mutants to try, and the others.
fn choose(arguments: &Arguments, rules: &RuleSet, mutants: Vec<Mutant>) -> Result<[Vec<Mutant>; 2]> {
    let is_named = |mutant: &Mutant, name: &str| mutant.name == name || mutant.name.split(':').next() == Some(name);
    if let Some(name) = arguments.only.iter().find(|name| !mutants.iter().any(|mutant| is_named(mutant, name))) {
        let rule = rules.find_rule(name.split(':').next().unwrap_or_default())?;
        let own = mutants.iter().filter(|mutant| mutant.rule == rule);
        let known = own.map(|each| format!("{} is {}", each.name, each.edit)).collect::<Vec<_>>().join("\n");
        let help =
            if known.is_empty() { "it is off, or only binds variables, or is not read for legality" } else { &known };
        bail!(help = help.to_owned(), "`{name}` has no legality condition to drop");
    }
    let is_wanted = |mutant: &Mutant| match &arguments.only[..] {
        [] => mutant.excuse.is_none() && (mutant.only_permits || arguments.mixed),
        names => names.iter().any(|name| is_named(mutant, name)),
    };
    Ok(mutants.into_iter().partition::<Vec<_>, _>(is_wanted).into())
}

/// The totals for one kind of mutant. `untried` is given when all were asked for.
fn summary(title: &str, only_permits: bool, tried: &[(&Mutant, &Outcome)], untried: Option<&[Mutant]>) -> String {
    let outcomes = || tried.iter().filter(|(mutant, _)| mutant.only_permits == only_permits).map(|pair| pair.1);
    let faults = || outcomes().filter_map(|outcome| outcome.fault.as_ref());
    let (all, found, wrong) = (outcomes().count(), faults().count(), faults().filter(|it| it.is_miscompile).count());
    let share = |of: usize| 100.0 * found as f64 / of as f64;
    let untried = untried.map(|all| all.iter().filter(|each| each.only_permits == only_permits).collect::<Vec<_>>());
    if all == 0 {
        let unless = if only_permits { "" } else { " without --mixed" };
        return untried.map_or_else(String::new, |left| format!("{title}: {}, not tried{unless}.\n", left.len()));
    }
    let mut text = format!(
        "{title}: {found} of {all} have a counterexample ({:.1}%), {wrong} of them a miscompile.\n",
        share(all)
    );
    if let Some(left) = untried {
        let marked = |mark| left.iter().filter(|each| each.excuse == Some(mark)).count();
        let [unmodelled, profit, speed] = ["unmodelled", "profit", "speed"].map(marked);
        let _ =
            writeln!(text, "  Marked, and not tried: {unmodelled} unmodelled, {profit} for profit, {speed} for speed.");
        let _ =
            writeln!(text, "  Counting the unmodelled ones, {:.1}% have a counterexample.", share(all + unmodelled));
    }
    text
}

fn outcome_line(mutant: &Mutant, outcome: &Outcome) -> String {
    let Outcome { fault, reached, changed, stopped, .. } = outcome;
    let (word, detail) = match fault {
        Some(fault) if fault.is_miscompile => ("needed", format!("miscompiles @{} of {}", fault.function, fault.file)),
        Some(fault) => ("needed", format!("fails on @{} of {}", fault.function, fault.file)),
        None => {
            let word = mutant.excuse.unwrap_or(if mutant.only_permits { "SURVIVED" } else { "survived" });
            let slow = if *stopped > 0 { format!(", stopped as too slow in {stopped}") } else { String::new() };
            (word, format!("other facts in {reached} runs, other output in {changed}{slow}"))
        }
    };
    format!("{word:8} {} ({}) {}: {detail}", mutant.name, mutant.place, mutant.edit)
}
