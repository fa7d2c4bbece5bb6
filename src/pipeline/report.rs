//! What a run has to tell besides its output: notes, counts and times.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use super::{Options, RuleSet};
use crate::datalog::StratumId;
use crate::ir::Context;

const COSTLIEST_SHOWN: usize = 15;

/// The outcome of [`optimize`](crate::optimize).
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// What the user should hear, one line each.
    pub notes: Vec<String>,
    /// What was done, as `--stats` shows it.
    pub statistics: Statistics,
    /// Where the time went, as `--time` shows it.
    pub timings: Timings,
    pub(super) unoptimizable: usize,
}

/// What to do about functions that `rules/optnone.dl` leaves alone.
pub const OPTNONE_ADVICE: &str = "to optimise `optnone` functions, pass `--disable-rule optnone_is_honoured`, \
    or give clang `-O2 -Xclang -disable-llvm-passes`";

/// Counts of what the passes did. It prints as a table.
#[derive(Debug, Default)]
pub struct Statistics(pub(super) Vec<(&'static str, usize)>);

/// CPU time by stage and by rule, summed over all threads. It prints as a table.
#[derive(Debug, Default)]
pub struct Timings {
    /// For each pass and rewrite: the time to derive its plans, and to apply them.
    pub(super) stages: BTreeMap<(&'static str, &'static str), [Duration; 2]>,
    pub(super) strata: BTreeMap<StratumId, Duration>,
    costliest: Vec<(Duration, String)>,
}

impl Report {
    pub(super) fn merge(mut self, other: Report) -> Report {
        self.unoptimizable += other.unoptimizable;
        self.statistics.0.extend(other.statistics.0);
        other.timings.strata.into_iter().for_each(|(id, time)| *self.timings.strata.entry(id).or_default() += time);
        for (stage, [deriving, applying]) in other.timings.stages {
            let total = self.timings.stages.entry(stage).or_default();
            *total = [total[0] + deriving, total[1] + applying];
        }
        self
    }

    pub(super) fn finish(mut self, rules: &RuleSet, context: &Context, options: &Options) -> Report {
        if self.unoptimizable > 0 && !options.passes.is_empty() {
            self.notes.push(format!(
                "{}: left {} `optnone` function{} alone; {OPTNONE_ADVICE}",
                context.source.name,
                self.unoptimizable,
                if self.unoptimizable == 1 { "" } else { "s" },
            ));
        }
        let program = rules.program();
        let mut strata: Vec<_> = self.timings.strata.iter().collect();
        strata.sort_by_key(|&(_, time)| Reverse(time));
        for (&stratum, &time) in strata.into_iter().take(COSTLIEST_SHOWN) {
            let relation = &program.relations[program.strata[stratum].relations[0]];
            let names: Vec<_> = program.rules_of(stratum).map(|rule| program.rules[rule].name()).collect();
            let names = if names.is_empty() { format!("the input {}", relation.name()) } else { names.join(", ") };
            self.timings
                .costliest
                .push((time, format!("{names} ({})", rules.sources().place(relation.header.name.span))));
        }
        self
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut totals = BTreeMap::<_, usize>::new();
        self.0.iter().for_each(|&(what, count)| *totals.entry(what).or_default() += count);
        totals.iter().try_for_each(|(what, count)| writeln!(formatter, "{count:>9}  {what}"))
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let milliseconds = |time: &Duration| format!("{:>7.1} ms", time.as_secs_f64() * 1e3);
        writeln!(formatter, "{:>10} {:>10}  stage, summed over threads", "rules", "rewriter")?;
        for ((pass, rewrite), [deriving, applying]) in &self.stages {
            writeln!(formatter, "{} {}  {pass}: {rewrite}", milliseconds(deriving), milliseconds(applying))?;
        }
        writeln!(formatter, "costliest rules, with the `given` relations that they ask")?;
        self.costliest.iter().try_for_each(|(time, rules)| writeln!(formatter, "{}  {rules}", milliseconds(time)))
    }
}
