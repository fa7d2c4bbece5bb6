//! Tests the rules: that they miscompile no generated function, and that each of their conditions is needed.

mod counterexample;
mod edits;
mod hunt;
mod meanings;
mod mutants;
mod probe;
mod steering;
mod survey;

pub use counterexample::Counterexample;
pub use edits::{Change, Edit, Edits};
pub use hunt::{Hunt, Outcome};
pub use mutants::{Census, Mutant, Role};
pub use survey::{Effect, Survey, Surveyor};

use std::fmt;

use super::refinement::check_function;
use super::{Verdict, generate};
use crate::ir::{Function, Module};
use crate::pipeline::{CallGraph, Options, Pass, Round, RuleSet, Runner};

/// The functions in each generated module.
const BATCH: usize = 20;
/// Why there is no output, when the rounds had to be stopped.
const ENDLESS: &str = "the rewrites go on and on";

/// Which functions to generate, and how hard to test each.
pub struct Scope {
    passes: Vec<Pass>,
    /// These are tried too, each alone.
    other_passes: Vec<Pass>,
    seed: u64,
    count: usize,
    pub inputs: u32,
}

impl Scope {
    /// Unless the passes are other than the default ones, every pass is audited.
    pub fn new(rules: &RuleSet, passes: Vec<Pass>, seed: u64, count: usize, inputs: u32) -> Scope {
        let other_passes = rules.passes().filter(|pass| passes == Pass::DEFAULT && !passes.contains(pass)).collect();
        Scope { passes, other_passes, seed, count, inputs }
    }

    /// The lists of passes to run, each as often as it deserves. An earlier pass can take away all that a later one
    /// would get wrong, so the last also runs alone.
    fn pipelines(&self) -> Vec<&[Pass]> {
        let last = &self.passes[self.passes.len().saturating_sub(1)..];
        // SROA does all that mem2reg does.
        let others =
            self.other_passes.chunks(1).flat_map(|pass| vec![pass; if pass == [Pass::Mem2reg] { 1 } else { 4 }]);
        [&self.passes[..]; 7].into_iter().chain([last; 2]).chain(others).collect()
    }

    fn batches(&self) -> usize {
        self.count.div_ceil(BATCH)
    }

    /// How many functions of a module count. Their callees come after them.
    fn size(&self, index: usize) -> usize {
        BATCH.min(self.count - index * BATCH)
    }

    /// A module, named after the command that prints it.
    fn batch(&self, index: usize) -> Module {
        let seed = self.seed.wrapping_mul(1_000_000).wrapping_add(index as u64);
        let text = generate(seed, self.size(index));
        let name = format!("`hornopt generate --seed {seed} --count {BATCH}`");
        crate::text::read(&name, text.into()).expect("the generator writes valid IR")
    }
}

/// Some passes, with the rules that they run on.
#[derive(Clone, Copy)]
struct Trial<'a> {
    rules: &'a RuleSet,
    passes: &'a [Pass],
}

/// A function that went wrong.
pub struct Fault {
    /// The text of its module.
    text: String,
    pub file: String,
    pub function: String,
    pub passes: Vec<Pass>,
    /// Whether the audit itself switched the optional rules on.
    pub has_optional_rules: bool,
    pub symptom: Symptom,
    pub message: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Symptom {
    /// The output was valid IR that did the wrong thing.
    Miscompile,
    /// There was no output.
    Failure,
    /// A run did what an analysis had ruled out, whether or not any rewrite rested on that.
    FalseFact,
}

impl fmt::Display for Symptom {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Symptom::Miscompile => "Miscompile",
            Symptom::Failure => "Failure",
            Symptom::FalseFact => "False fact",
        })
    }
}

impl Fault {
    fn new(module: &Module, function: &Function, passes: &[Pass], symptom: Symptom, message: String) -> Box<Fault> {
        let source = &module.context.source;
        Box::new(Fault {
            text: String::from_utf8_lossy(&source.text).into_owned(),
            file: source.name.clone(),
            function: module.context.global(function.global).name.clone(),
            passes: passes.to_vec(),
            has_optional_rules: false,
            symptom,
            message,
        })
    }
}

fn printed(module: &Module, function: &Function) -> Vec<u8> {
    crate::text::annotated_function(&module.context, function, |_| None)
}

impl Trial<'_> {
    /// What the passes make of a function, or why they make nothing of it.
    fn run(&self, module: &Module, function: &Function, observe: &mut dyn FnMut(&Round)) -> Result<Function, String> {
        self.run_within(usize::MAX, true, module, function, observe)
    }

    /// The same with fewer rounds than a few functions need, for mutants and for shrinking, where many runs never end.
    fn run_briefly(
        &self,
        module: &Module,
        function: &Function,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<Function, String> {
        self.run_within(40 + function.value_count() / 2, true, module, function, observe)
    }

    /// The text of the output, if there is one.
    fn text(&self, module: &Module, function: &Function) -> Option<Vec<u8>> {
        self.run_within(usize::MAX, false, module, function, &mut |_| {}).ok().map(|output| printed(module, &output))
    }

    fn run_within(
        &self,
        most_rounds: usize,
        verify: bool,
        module: &Module,
        function: &Function,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<Function, String> {
        let (context, mut output) = (&module.context, function.clone());
        // The built-in rules lack the user's own passes.
        let passes = self.passes.iter().copied().filter(|pass| self.rules.program().pass(pass.name()).is_some());
        let options = Options { passes: passes.collect(), verify, ..Options::default() };
        let shared = self.rules.module_facts(module, &[]).map_err(|error| error.to_string())?;
        let most_values = 1000 + 50 * function.value_count();
        let mut has_exploded = false;
        let mut watch = |round: &Round| {
            has_exploded =
                round.number > 0 && round.facts.function.value_count() > most_values || round.number > most_rounds;
            if has_exploded {
                // An observer has no other way to stop the runner, which catches this.
                std::panic::resume_unwind(Box::new(()));
            }
            observe(round);
        };
        let runner = Runner { context, rules: self.rules, module: &shared, options: &options };
        match runner.run_in(&CallGraph::new(&module.functions), &mut output, &mut watch) {
            Ok(()) => Ok(output),
            Err(_) if has_exploded => Err(ENDLESS.to_owned()),
            Err(error) => Err(error.message),
        }
    }

    /// How the outcome of [`Trial::run`] compares with the function in the module.
    fn judge(
        &self,
        module: &Module,
        function: &Function,
        outcome: Result<Function, String>,
        inputs: u32,
    ) -> Result<Verdict, Box<Fault>> {
        let (symptom, message) = match outcome.map(|output| check_function(module, &output, inputs)) {
            Ok(Verdict::Diverges(divergence)) => (Symptom::Miscompile, divergence.difference),
            Ok(verdict) => return Ok(verdict),
            Err(message) => (Symptom::Failure, message),
        };
        Err(Fault::new(module, function, self.passes, symptom, message))
    }
}
