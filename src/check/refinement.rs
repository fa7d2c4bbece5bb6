//! Runs each function of two modules on the same inputs, and judges whether the second refines the first.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::interpret::{Choices, Entry, Halt, Input, Inputs, Program, Stop, Trace, follow, narrate, record};
use crate::ir::{Function, Global, GlobalKind, Linkage, Module, Opcode, Span};

/// How many other arrangements of its locals BEFORE must be indifferent to, for a difference to count.
const ARRANGEMENTS: u32 = 7;

/// How many random choices of BEFORE, besides all zeros and all ones, must fail to explain a lost `freeze`.
const RANDOM_CHOICES: u64 = 14;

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
    /// The name of a function, or of a variable that has changed.
    pub name: String,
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
    /// Whatever uses it no longer finds it as it was, for this reason.
    Lost(String),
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

/// One finding for each selected function of `before`, in its order, and then one for each variable that has changed.
pub fn check(before: &Module, after: &Module, settings: &Settings) -> Vec<Finding> {
    let programs = Program::pair(before, after);
    let judge = |(index, function): (usize, &Function)| {
        let name = &before.context.global(function.global).name;
        let counterpart = after.context.find_global(name).and_then(|global| after.context.global(global).body);
        let is_external = before.context.global(function.global).linkage == Linkage::External;
        let unmatched =
            |reason: &str| if is_external { Verdict::Lost(reason.into()) } else { Verdict::Skipped(reason.into()) };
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
        Finding { name: name.clone(), verdict }
    };
    let selected = before.functions.par_iter().enumerate().filter(|&(index, _)| settings.selected[index]);
    let mut findings: Vec<_> = selected.map(judge).collect();
    if let Ok(programs) = &programs {
        let variables = variables_in_question(before, &settings.selected);
        findings.extend(variables.filter_map(|variable| judge_variable(programs, [before, after], variable)));
    }
    findings
}

/// The variables that BEFORE defines: all of them, or if only some functions are selected, those that they name.
fn variables_in_question(before: &Module, selected: &[bool]) -> impl Iterator<Item = Global> {
    let functions = before.functions.iter().zip(selected).filter(|(_, is_selected)| **is_selected);
    let named = functions.flat_map(|(function, _)| function.all_values().filter_map(|value| function.as_global(value)));
    let named = selected.contains(&false).then(|| named.collect::<FxHashSet<_>>());
    let defined =
        before.context.globals().filter(|(_, data)| data.kind == GlobalKind::Variable && data.initializer.is_some());
    defined.map(|(global, _)| global).filter(move |global| named.as_ref().is_none_or(|named| named.contains(global)))
}

/// Runs start from BEFORE's variables, or from arbitrary contents, so AFTER's initialisers are compared here.
fn judge_variable(programs: &[Program; 2], [before, after]: [&Module; 2], variable: Global) -> Option<Finding> {
    let data = before.context.global(variable);
    // Only the module's own code reads such a constant, and the runs read each side's own.
    let is_private_constant = data.constant && matches!(data.linkage, Linkage::Internal | Linkage::Private);
    let counterpart = after.context.find_global(&data.name).and_then(|global| after.context.global(global).initializer);
    let reason = match counterpart {
        _ if is_private_constant || data.linkage == Linkage::Appending => return None,
        Some(_) => programs[1].changed_initializer(&programs[0], variable)?,
        None if data.linkage == Linkage::External => "AFTER does not define it".to_owned(),
        None => return None,
    };
    Some(Finding { name: data.name.clone(), verdict: Verdict::Lost(reason) })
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

/// What a function of `module` does, step by step, on each of some inputs on which it is defined.
pub(super) fn journals(module: &Module, function: &Function, count: u32) -> Vec<Vec<Entry>> {
    let global = module.context.global(function.global);
    let (Ok([program, _]), Some(index)) = (Program::pair(module, module), global.body) else { return Vec::new() };
    let (pair, mut inputs) =
        (Pair { before: (&program, index), after: (&program, index) }, Inputs::new(&program, index));
    let mut seeds = fastrand::Rng::with_seed(FxBuildHasher.hash_one(&global.name));
    let journal = |_| narrate(&program, index, &pair.record(&mut inputs, seeds.u64(..), false).ok()?.0);
    (0..count).filter_map(journal).collect()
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
            match compared.and_then(|(input, trace)| Ok((self.compare(&input, &trace)?, input, trace))) {
                Ok((None, ..)) => agreed += 1,
                Ok((Some((difference, halt)), input, trace)) => {
                    let input = inputs.describe(&input, &trace);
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
            let (outcome, wishes) = record(self.before.0, self.before.1, &input, Choices::usual(&input));
            if !inputs.grant(&wishes) {
                return outcome.map(|trace| (input, trace)).map_err(reason);
            }
        }
    }

    /// How AFTER differs, if it does, or the reason why that cannot be told.
    fn compare(&self, input: &Input, trace: &Trace) -> Result<Option<(String, Halt)>, String> {
        let Some(halt) = follow(self.after.0, self.after.1, input, trace, 0) else { return Ok(None) };
        let difference = match &halt.stop {
            Stop::Diverged(difference) | Stop::LessDefined(difference) => difference.clone(),
            Stop::Undefined(kind) => format!("AFTER has undefined behaviour that BEFORE does not: {kind}"),
            Stop::OutOfFuel | Stop::Abandoned | Stop::Jumped { .. } => {
                "BEFORE finishes, but AFTER runs on and on".to_owned()
            }
            Stop::Unsupported(_) => return Err(reason(halt.stop)),
        };
        if trace.has_chosen && !self.has_lost_freeze(input, &halt) {
            return Err(OPEN_CHOICE.to_owned());
        }
        if (1..=ARRANGEMENTS)
            .any(|arrangement| follow(self.before.0, self.before.1, input, trace, arrangement).is_some())
        {
            return Err(OPEN_ADDRESSES.to_owned());
        }
        Ok(Some((difference, halt)))
    }

    /// Whether AFTER has fewer freezes, and is less defined than BEFORE whatever that takes for undef and poison.
    fn has_lost_freeze(&self, input: &Input, halt: &Halt) -> bool {
        let freezes = |(program, index): (&Program, usize)| {
            let function = program.function(index);
            function.all_instructions().filter(|&each| function.opcode(each) == Opcode::Freeze).count()
        };
        let is_less_defined = |halt: &Halt| matches!(halt.stop, Stop::LessDefined(_) | Stop::Undefined(_));
        let stays_unexplained = |choices| {
            let trace = record(self.before.0, self.before.1, input, choices).0;
            trace.is_ok_and(|trace| follow(self.after.0, self.after.1, input, &trace, 0).is_some())
        };
        let random = (0..RANDOM_CHOICES).map(|seed| Choices::Random(fastrand::Rng::with_seed(seed)));
        let mut others = [Choices::Always(0), Choices::Always(u8::MAX)].into_iter().chain(random);
        is_less_defined(halt) && freezes(self.after) < freezes(self.before) && others.all(stays_unexplained)
    }
}

fn reason(stop: Stop) -> String {
    match stop {
        Stop::Undefined(kind) => format!("no run was defined; most had {kind}"),
        Stop::Unsupported(what) => format!("the interpreter does not model {what}"),
        _ => "it runs for too long".to_owned(),
    }
}
