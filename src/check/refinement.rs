//! Runs each function of two modules on the same inputs, and judges whether the second refines the first.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::interpret::{Halt, Input, Inputs, Program, Stop, Trace, follow, record};
use crate::ir::{Function, Linkage, Module, Span};

/// How many other arrangements of its locals BEFORE must be indifferent to, for a difference to count.
const ARRANGEMENTS: u32 = 7;

/// The reasons why a difference may be no fault.
const OPEN_CHOICE: &str = "its behaviour depends on what a freeze or a select makes of undef or poison";
const OPEN_ADDRESSES: &str = "its behaviour depends on the addresses of its locals";

pub struct Settings {
    /// The inputs tried on each function. One that has few defined runs gets as many again, with more room.
    pub inputs: u32,
    pub seed: u64,
    /// For each function of BEFORE, whether to run it.
    pub selected: Vec<bool>,
}

pub struct Finding {
    pub function: String,
    pub verdict: Verdict,
}

pub enum Verdict {
    /// AFTER refined BEFORE on `runs` inputs, which is at least one. On `undecided` others they differed, but BEFORE
    /// might have done the same by another choice.
    Refines {
        runs: u32,
        undecided: u32,
    },
    /// Nothing could be compared, for this reason.
    Skipped(String),
    Diverges(Divergence),
    /// Other modules may call it, and for this reason no longer can.
    Lost(&'static str),
}

pub struct Divergence {
    /// The first thing that differs.
    pub difference: String,
    /// The arguments and memory, a line for each.
    pub input: Vec<String>,
    /// Where each run was.
    pub before: Option<Span>,
    pub after: Span,
}

/// One finding for each selected function of `before`, in its order.
pub fn check(before: &Module, after: &Module, settings: &Settings) -> Vec<Finding> {
    let programs = Program::pair(before, after);
    let judge = |(index, function): (usize, &Function)| {
        let name = &before.context.global(function.global).name;
        let counterpart = after.context.find_global(name).and_then(|global| after.context.global(global).body);
        let is_external = before.context.global(function.global).linkage == Linkage::External;
        let unmatched = |reason| if is_external { Verdict::Lost(reason) } else { Verdict::Skipped(reason.into()) };
        let verdict = match (&programs, counterpart) {
            (Err(reason), _) => Verdict::Skipped((*reason).to_owned()),
            (_, None) => unmatched("AFTER does not define it"),
            (Ok([before, after]), Some(counterpart)) if !after.has_the_signature_of(counterpart, before, index) => {
                unmatched("it has other parameters or another result in AFTER")
            }
            (Ok([before, after]), Some(counterpart)) => {
                let seed = FxBuildHasher.hash_one((settings.seed, name));
                Pair { before: (before, index), after: (after, counterpart) }.judge(settings.inputs, seed)
            }
        };
        Finding { function: name.clone(), verdict }
    };
    before.functions.par_iter().enumerate().filter(|&(index, _)| settings.selected[index]).map(judge).collect()
}

/// Whether `after` refines the function of `module` that it was made from. The inputs are those of [`check`].
pub fn check_function(module: &Module, after: &Function, inputs: u32) -> Verdict {
    let global = module.context.global(after.global);
    match (Program::pair(module, module), global.body) {
        (Err(reason), _) => Verdict::Skipped(reason.to_owned()),
        (_, None) => Verdict::Skipped("BEFORE does not define it".to_owned()),
        (Ok([before, mut changed]), Some(index)) => {
            changed.replace(after);
            let pair = Pair { before: (&before, index), after: (&changed, index) };
            pair.judge(inputs, FxBuildHasher.hash_one((0_u64, &global.name)))
        }
    }
}

/// A function in both programs.
struct Pair<'a> {
    before: (&'a Program<'a>, usize),
    after: (&'a Program<'a>, usize),
}

impl Pair<'_> {
    fn judge(&self, count: u32, seed: u64) -> Verdict {
        let mut inputs = Inputs::new(self.before.0, self.before.1);
        let mut seeds = fastrand::Rng::with_seed(seed);
        let (mut agreed, mut discarded) = (0, IndexMap::<String, u32>::new());
        for attempt in 0..u64::from(count) * 2 {
            let roomy = attempt >= count.into();
            if roomy && agreed >= count.div_ceil(8) {
                break;
            }
            let compared = self.record(&mut inputs, seeds.u64(..), roomy);
            match compared.and_then(|(input, trace)| Ok((self.compare(&input, &trace)?, input))) {
                Ok((None, _)) => agreed += 1,
                Ok((Some((difference, halt)), input)) => {
                    let input = inputs.describe(&input);
                    return Verdict::Diverges(Divergence {
                        difference,
                        input,
                        before: halt.followed_site,
                        after: halt.site,
                    });
                }
                Err(reason) => *discarded.entry(reason).or_default() += 1,
            }
        }
        let undecided = [OPEN_CHOICE, OPEN_ADDRESSES].iter().filter_map(|&reason| discarded.get(reason)).sum();
        match discarded.into_iter().max_by_key(|reason| reason.1) {
            Some((commonest, _)) if agreed == 0 => Verdict::Skipped(commonest),
            _ => Verdict::Refines { runs: agreed, undecided },
        }
    }

    /// An input with BEFORE's run on it, or the reason to discard it.
    fn record(&self, inputs: &mut Inputs, seed: u64, roomy: bool) -> Result<(Input, Trace), String> {
        loop {
            let input = inputs.make(seed, roomy).map_err(reason)?;
            let (outcome, wishes) = record(self.before.0, self.before.1, &input);
            if !inputs.grant(&wishes) {
                return outcome.map(|trace| (input, trace)).map_err(reason);
            }
        }
    }

    /// How AFTER differs, if it does, or the reason why that cannot be told.
    fn compare(&self, input: &Input, trace: &Trace) -> Result<Option<(String, Halt)>, String> {
        let Some(halt) = follow(self.after.0, self.after.1, input, trace, 0) else { return Ok(None) };
        let difference = match &halt.stop {
            Stop::Diverged(difference) => difference.clone(),
            Stop::Undefined(kind) => format!("AFTER has undefined behaviour that BEFORE does not: {kind}"),
            Stop::OutOfFuel | Stop::Abandoned => "BEFORE finishes, but AFTER runs on and on".to_owned(),
            Stop::Unsupported(_) => return Err(reason(halt.stop)),
        };
        if trace.has_chosen {
            return Err(OPEN_CHOICE.to_owned());
        }
        if (1..=ARRANGEMENTS)
            .any(|arrangement| follow(self.before.0, self.before.1, input, trace, arrangement).is_some())
        {
            return Err(OPEN_ADDRESSES.to_owned());
        }
        Ok(Some((difference, halt)))
    }
}

fn reason(stop: Stop) -> String {
    match stop {
        Stop::Undefined(kind) => format!("no run was defined; most had {kind}"),
        Stop::Unsupported(what) => format!("the interpreter does not model {what}"),
        _ => "it runs for too long".to_owned(),
    }
}
