//! Runs the passes over a module: rounds of deriving plans and applying them, one function at a time.

mod binding;
mod claims;
mod directory;
#[cfg(all(test, feature = "compiled"))]
mod engine_tests;
mod external;
#[cfg(test)]
mod library_tests;
mod memory;
mod memory_ssa;
mod module;
mod passes;
mod patience;
#[cfg(test)]
mod properties;
mod questions;
mod report;
mod rounds;
mod rule_set;
mod stamp;
mod switches;

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

pub use claims::answer;
use claims::{Bodies, Claims};
pub use directory::Edits;
pub use memory::print_memory_ssa;
pub use memory_ssa::{DefiningAccess, InstructionId, MemorySsa};
pub use passes::Pass;
pub use questions::{CallGraph, questions};
pub use report::{OPTNONE_ADVICE, Report, Statistics, Timings};
pub use rounds::{Round, Runner};
pub use rule_set::{RuleErrors, RuleSet};
pub use stamp::Stamp;

use crate::datalog::{Rule, RuleId, Tables};
use crate::ir::{Context, Function, Module};
use crate::parallel::map_with;

/// Functions differ much in cost, so with few tasks a thread would be left alone with the last.
const TASKS_PER_THREAD: usize = 48;

/// What [`optimize`] does.
#[derive(Clone, Debug)]
pub struct Options {
    /// The passes to run on each function, in order.
    pub passes: Vec<Pass>,
    /// Whether to check the IR, and the invariants of the rules, after each rewrite.
    pub verify: bool,
    /// Whether to fill in [`Report::timings`].
    pub time: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options { passes: Pass::DEFAULT.to_vec(), verify: false, time: false }
    }
}

/// A function that could not be optimised. With the built-in rules, that is a bug in hornopt.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("{place}: {message}")]
pub struct Error {
    place: String,
    pub(crate) message: String,
    #[help]
    help: Option<String>,
}

impl Error {
    fn new(context: &Context, function: &Function, rules: &RuleSet, message: String, at_fault: &[RuleId]) -> Error {
        let place = |rule: &Rule| format!("\n  {}  {}", rule.name(), rules.sources().place(rule.header.name.span));
        let at_fault: indexmap::IndexSet<_> = at_fault.iter().collect();
        let places: String = at_fault.into_iter().map(|&rule| place(&rules.program().rules[rule])).collect();
        let help = (!places.is_empty()).then(|| format!("these rules gave it:{places}"));
        let name = crate::text::readable(context.global(function.global).name.as_bytes());
        Error { place: format!("in @{name}"), message, help }
    }
}

/// Runs the passes on every function of `module`, in parallel. After an error the module is not fit to be written.
pub fn optimize(module: &mut Module, rules: &RuleSet, options: &Options) -> Result<Report, Error> {
    let (context, facts) = (&module.context, rules.module_facts(module, &[])?);
    let runner = Runner { context, rules, module: &facts, options };
    let size = module.functions.len().div_ceil(TASKS_PER_THREAD * rayon::current_num_threads()).max(1);
    // A plan that keeps coming back takes long to fail, and does so in most functions.
    let first_failure = AtomicUsize::new(usize::MAX);
    let run = |tables: &mut _, (task, functions): (usize, &mut [Function])| {
        let (mut total, mut asked) = (Report::default(), Vec::new());
        for (index, function) in (task * size..first_failure.load(Relaxed)).zip(functions) {
            let outcome = runner.run_and_ask(function, tables, &mut |_| {});
            let (report, questions) = outcome.inspect_err(|_| _ = first_failure.fetch_min(index, Relaxed))?;
            total = total.merge(report);
            asked.extend((!questions.is_empty()).then_some((index, questions)));
        }
        Ok((total, asked))
    };
    let (mut total, mut asked) = (Report::default(), Vec::new());
    // The first error in the file is reported, whichever thread meets it.
    for outcome in map_with(module.functions.chunks_mut(size).enumerate(), || runner.tables(), run) {
        let (report, questions) = outcome?;
        total = total.merge(report);
        asked.extend(questions);
    }

    // Claims are settled on one thread, and the others start on each function that has its answers. They work on
    // copies, since claims are about the bodies as they stand now.
    let (functions, again) = (&module.functions, asked.iter().map(|_| OnceLock::new()).collect::<Vec<_>>());
    let bodies = &Bodies::optimized(functions);
    rayon::in_place_scope(|scope| {
        let (mut claims, started) = (Claims::default(), Instant::now());
        let mut tables = Tables::new(rules.program(), false);
        for ((index, questions), outcome) in asked.iter().zip(&again) {
            let Some(answers) = questions.answer(&runner, bodies, &mut claims, &mut tables, &mut |_| {})? else {
                continue;
            };
            scope.spawn(move |_| {
                let mut copy = functions[*index].clone();
                let run = |tables: &mut _| runner.run_again(&mut copy, &answers, tables, &mut |_| {});
                let report = bodies.with_tables(&runner, run);
                _ = outcome.set(report.map(|report| (*index, copy, report)));
            });
        }
        if options.time {
            total.timings.stages.insert(("callees", "test claims"), [started.elapsed(), Duration::ZERO]);
        }
        Ok(())
    })?;
    for outcome in again.into_iter().filter_map(OnceLock::into_inner) {
        let (index, function, report) = outcome?;
        (module.functions[index], total) = (function, total.merge(report));
    }
    Ok(total.finish(rules, context, options))
}
