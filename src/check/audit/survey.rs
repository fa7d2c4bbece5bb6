//! Optimises the user's functions and generated ones, checks each, and notes what each edit has done.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use cranelift_entity::EntityRef;
use fastrand::Rng;
use rayon::prelude::*;

use super::edits::Edits;
use super::meanings::Runs;
use super::probe::Probe;
use super::steering::{Candidate, Reach, Steering};
use super::{Fault, Scope, Trial, printed};
use crate::check::Verdict;
use crate::check::generate::Target;
use crate::datalog::{Database, Polarities, Polarity, RelationId, Rule, RuleId};
use crate::ir::{Function, Module};
use crate::pipeline::{Pass, Round, RuleSet};

/// So many functions are tried before the steering learns from them.
const GENERATION: usize = 120;
/// Telling apart the edits that fire in one function takes a run for each. That stops when an edit has changed so many.
const ENOUGH_CHANGES: usize = 50;

/// After a false fact the search goes on for so many generations, since a miscompile shows better what is at stake.
const GENERATIONS_AFTER_FALSE_FACT: usize = 4;

/// The functions that show why built-in conditions are needed. Many have shapes that the generator seldom makes.
static COUNTEREXAMPLES: LazyLock<Vec<Module>> = LazyLock::new(|| {
    const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/counterexamples.rs"));
    let read = |&(path, text): &(&str, &str)| crate::text::read(&format!("hornopt's {path}"), text.into());
    FILES.iter().map(|file| read(file).expect("the tests read these files")).collect()
});

/// What one edit has done.
#[derive(Clone, Default)]
pub struct Effect {
    /// The functions in which it derived something else than the built-in rules.
    pub fired: usize,
    /// Those whose output it changed, and that passed or had no defined run.
    pub passed: usize,
    pub skipped: usize,
    /// It may have changed more than those.
    pub is_undercounted: bool,
}

#[derive(Default)]
pub struct Survey {
    /// The first function that the passes got wrong, and the first of which an analysis said something false.
    pub fault: Option<Box<Fault>>,
    pub false_fact: Option<Box<Fault>>,
    /// The functions that were changed and passed, that were left alone, and that had no defined run.
    /// If there are edits, one that comes out as it does by the built-in rules counts as left alone.
    pub passed: usize,
    pub unchanged: usize,
    pub skipped: usize,
    pub effects: Vec<Effect>,
    /// If they were asked for: the rules that plans rest on, and that gave nothing.
    pub unfired: Vec<String>,
}

pub struct Surveyor<'a> {
    pub edits: &'a Edits<'a>,
    pub scope: &'a Scope,
    /// These are tried first.
    pub files: &'a [Module],
    /// Whether to find the rules that never fire.
    pub lists_unfired: bool,
}

/// What came of one function.
struct Finding {
    reaches: Vec<Reach>,
    false_fact: Option<Box<Fault>>,
    /// None if there was nothing to check.
    verdict: Option<Result<Verdict, Box<Fault>>>,
}

/// A survey that is under way.
struct Search<'a> {
    surveyor: &'a Surveyor<'a>,
    progress: &'a (dyn Fn() + Sync),
    edited_relations: Vec<RelationId>,
    /// By the id of each watched rule: it has fired, or nobody asks whether it has.
    fired: Vec<AtomicBool>,
    found: Survey,
}

impl Surveyor<'_> {
    fn distinct_pipelines(&self) -> Vec<&[Pass]> {
        let mut pipelines = self.scope.pipelines();
        pipelines.dedup();
        pipelines
    }

    /// These are tried last, and only on an edit, since the built-in rules are known to pass them.
    fn known(&self) -> &'static [Module] {
        if self.edits.list.is_empty() || self.scope.count == 0 { &[] } else { &COUNTEREXAMPLES }
    }

    /// How often `run` reports progress, unless it finds a fault.
    pub fn steps(&self) -> usize {
        let own: usize = self.files.iter().chain(self.known()).map(|module| module.functions.len()).sum();
        own * self.distinct_pipelines().len() + self.scope.count
    }

    /// Stops at the first fault. The number of threads does not show in the result.
    pub fn run(&self, progress: &(dyn Fn() + Sync)) -> Survey {
        let (mut search, pipelines) = (Search::new(self, progress), self.scope.pipelines());
        search.try_files(self.files);
        let (mut steering, mut random) = (Steering::new(self.edits, pipelines.len()), Rng::with_seed(self.scope.seed));
        let mut overtime = 0;
        for start in (0..self.scope.count).step_by(GENERATION) {
            overtime += usize::from(search.found.false_fact.is_some());
            if search.found.fault.is_some() || overtime > GENERATIONS_AFTER_FALSE_FACT {
                break;
            }
            let seeds: Vec<_> = (start..self.scope.count).take(GENERATION).map(|_| random.u64(..)).collect();
            let mut candidates: Vec<_> =
                seeds.par_iter().map(|&seed| steering.next(&mut Rng::with_seed(seed))).collect();
            candidates.sort_by_key(|candidate| candidate.target);
            let groups: Vec<_> = candidates.chunk_by(|one, other| one.target == other.target).collect();
            let modules: Vec<_> = groups.par_iter().map(|group| module_of(group)).collect();
            let trials = modules.iter().zip(groups).flat_map(|(module, group)| {
                module.functions.iter().zip(group).map(|(function, it)| (&*module, function, pipelines[it.pipeline]))
            });
            let reaches = search.try_all(&trials.collect::<Vec<_>>());
            candidates.iter().zip(reaches).for_each(|(candidate, reaches)| steering.learn(candidate, &reaches));
        }
        if search.found.fault.is_none() && search.found.false_fact.is_none() {
            search.try_files(self.known());
        }
        let unfired = search.unfired().map(|rule| self.edits.watched.program().rules[rule].name().to_owned()).collect();
        Survey { unfired, ..search.found }
    }
}

/// The candidates must have one target.
fn module_of(candidates: &[Candidate]) -> Module {
    let genomes: Vec<_> = candidates.iter().map(|candidate| candidate.genome.clone()).collect();
    let text = Target::ALL[candidates[0].target].module(&genomes);
    crate::text::read("a generated module", text.into()).expect("the generator writes valid IR")
}

impl<'a> Search<'a> {
    fn try_files(&mut self, modules: &[Module]) {
        let pipelines = self.surveyor.distinct_pipelines();
        for module in modules {
            let trials =
                module.functions.iter().flat_map(|function| pipelines.iter().map(move |it| (module, function, *it)));
            for some in trials.collect::<Vec<_>>().chunks(GENERATION) {
                self.try_all(some);
            }
        }
    }

    fn new(surveyor: &'a Surveyor<'a>, progress: &'a (dyn Fn() + Sync)) -> Self {
        let Edits { watched, list, .. } = surveyor.edits;
        // Invariants, and the rules that only `why` and `memssa` read, cannot change the output.
        let polarities = Polarities::along(watched.program(), |_| true);
        let is_listed = |(id, rule): (RuleId, &Rule)| {
            surveyor.lists_unfired
                && watched.engine().enabled[id]
                && polarities[rule.head.relation] != Polarity::Neutral
        };
        Search {
            surveyor,
            progress,
            edited_relations: surveyor.edits.edited_relations(),
            fired: watched.program().rules.iter().map(|rule| AtomicBool::new(!is_listed(rule))).collect(),
            found: Survey { effects: vec![Effect::default(); list.len()], ..Survey::default() },
        }
    }

    fn unfired(&self) -> impl Iterator<Item = RuleId> {
        (0..self.fired.len()).filter(|&index| !self.fired[index].load(Relaxed)).map(RuleId::new)
    }

    /// Tries some functions side by side and counts them in order, up to a fault. Returns how far the edits got in each.
    fn try_all(&mut self, trials: &[(&Module, &Function, &[Pass])]) -> Vec<Vec<Reach>> {
        let trials = trials.par_iter().filter(|_| self.found.fault.is_none());
        let findings: Vec<_> =
            trials.map(|&(module, function, passes)| self.examine(module, function, passes)).collect();
        let (found, mut all_reaches) = (&mut self.found, Vec::new());
        for Finding { reaches, false_fact, verdict } in findings {
            found.false_fact = found.false_fact.take().or(false_fact);
            let is_skipped = matches!(verdict, Some(Ok(Verdict::Skipped(_))));
            match verdict {
                None => found.unchanged += 1,
                Some(Ok(_)) if is_skipped => found.skipped += 1,
                Some(Ok(_)) => found.passed += 1,
                Some(Err(fault)) => found.fault = Some(fault),
            }
            for (effect, &reach) in found.effects.iter_mut().zip(&reaches) {
                effect.fired += usize::from(reach >= Reach::Fired);
                let count = if is_skipped { &mut effect.skipped } else { &mut effect.passed };
                *count += usize::from(reach == Reach::Changed && found.fault.is_none());
                effect.is_undercounted = reaches.len() > 1 && effect.passed >= ENOUGH_CHANGES;
            }
            if found.fault.is_some() {
                break;
            }
            // Nothing can be learnt near a function that has no defined run.
            all_reaches.push(if is_skipped { Vec::new() } else { reaches });
        }
        all_reaches
    }

    fn examine(&self, module: &Module, function: &Function, passes: &[Pass]) -> Finding {
        let Surveyor { edits, scope, lists_unfired, .. } = *self.surveyor;
        let is_watched = lists_unfired || !edits.list.is_empty();
        let trial = Trial { rules: if is_watched { &edits.watched } else { edits.rules }, passes };
        let (mut reaches, mut is_changed) = (vec![Reach::Nowhere; edits.list.len()], false);
        let outcome = trial.run(module, function, &mut |round: &Round| {
            is_changed |= round.step.is_some();
            if is_watched {
                self.note_firing(
                    &Probe::of(round, |id| lists_unfired || self.edited_relations.contains(&id)),
                    &mut reaches,
                );
            }
        });
        if !edits.list.is_empty() {
            let output = outcome.as_ref().ok().map(|output| printed(module, output));
            let differs_with: &dyn Fn(&RuleSet) -> bool =
                &|rules| Trial { rules, passes }.text(module, function) != output;
            is_changed = differs_with(&edits.builtin);
            if is_changed {
                self.credit(&mut reaches, differs_with);
            }
        }
        let verdict = (is_changed || outcome.is_err()).then(|| trial.judge(module, function, outcome, scope.inputs));
        let runs = self.found.false_fact.is_none().then(|| Runs::of(module, function, scope.inputs)).flatten();
        let mut look = |database: Database| {
            let probe = Probe::of_database(database, |id| self.edited_relations.contains(&id));
            self.note_edits(&probe, &mut reaches);
        };
        let false_fact = runs.and_then(|runs| runs.fault(&edits.observed, &mut look));
        (self.progress)();
        Finding { reaches, false_fact, verdict }
    }

    fn note_firing(&self, probe: &Probe, reaches: &mut [Reach]) {
        self.note_edits(probe, reaches);
        self.unfired().filter(|&rule| probe.fires(rule)).for_each(|rule| self.fired[rule.index()].store(true, Relaxed));
    }

    fn note_edits(&self, probe: &Probe, reaches: &mut [Reach]) {
        for (edit, reach) in self.surveyor.edits.list.iter().zip(reaches) {
            if *reach == Reach::Nowhere && edit.fires(probe) {
                *reach = Reach::Fired;
            }
        }
    }

    /// Marks the edits without which the output would have been another.
    fn credit(&self, reaches: &mut [Reach], differs_with: &dyn Fn(&RuleSet) -> bool) {
        let mut suspects: Vec<_> = (0..reaches.len()).filter(|&edit| reaches[edit] == Reach::Fired).collect();
        if suspects.is_empty() {
            suspects.extend(0..reaches.len());
        }
        for &edit in &suspects {
            let is_needed = || {
                !self.found.effects[edit].is_undercounted && self.surveyor.edits.without(edit).is_none_or(differs_with)
            };
            if suspects.len() == 1 || is_needed() {
                reaches[edit] = Reach::Changed;
            }
        }
    }
}
