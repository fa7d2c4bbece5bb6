//! Shrinks a function that went wrong, and finds the rules that allowed it.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::meanings::Runs;
use super::{Edits, Fault, Symptom, Trial};
use crate::check::Verdict;
use crate::check::refinement::check_function;
use crate::check::shrink::shrink;
use crate::datalog::{ConditionKind, Database, Flow, RelationId, Row, RuleId, SortId};
use crate::ir::{Function, Module};
use crate::pipeline::{Round, RuleSet};

/// What `hornopt check` tries by default, so that it sees the fault too.
const INPUTS: u32 = 200;

pub struct Counterexample {
    pub text: String,
    pub message: String,
    /// The rewrite that went wrong, if there was output.
    pub rewrite: Option<&'static str>,
    /// The rules in the proof of its plan, those nearest to the plan first.
    pub proof: Vec<RuleId>,
}

/// The function that went wrong, in some text that was made from its module.
fn read(text: &str, fault: &Fault) -> Option<(Function, Module)> {
    let module = crate::text::read("", text.into()).ok()?;
    let index = module.context.global(module.context.find_global(&fault.function)?).body?;
    Some((module.functions[index].clone(), module))
}

/// A failure may be a run that never ends, which would take long each time.
fn replay(
    trial: Trial,
    fault: &Fault,
    module: &Module,
    function: &Function,
    observe: &mut dyn FnMut(&Round),
) -> Result<Function, String> {
    let run = if fault.symptom == Symptom::Failure { Trial::run_briefly } else { Trial::run };
    run(&trial, module, function, observe)
}

/// How `rules` go wrong on some text, if that is in the way of `fault`.
fn recurrence(rules: &RuleSet, text: &str, fault: &Fault, inputs: u32) -> Option<String> {
    let (trial, (function, module)) = (Trial { rules, passes: &fault.passes }, read(text, fault)?);
    if fault.symptom == Symptom::FalseFact {
        return Some(Runs::of(&module, &function, inputs)?.refute(rules, &mut |_| {})?.message);
    }
    let found = trial.judge(&module, &function, replay(trial, fault, &module, &function, &mut |_| {}), inputs).err()?;
    (found.symptom == fault.symptom).then_some(found.message)
}

impl Counterexample {
    /// `rules` must be exhaustive, and be those that gave the fault.
    pub fn new(rules: &RuleSet, fault: &Fault, inputs: u32) -> Counterexample {
        let text = shrink(&fault.text, &fault.function, |text| recurrence(rules, text, fault, inputs).is_some());
        if fault.symptom == Symptom::FalseFact {
            let refute = |(function, module)| Runs::of(&module, &function, inputs)?.refute(rules, &mut |_| {});
            let found = read(&text, fault).and_then(refute).map(|found| (found.message, found.proof));
            let (message, proof) = found.unwrap_or_else(|| (fault.message.clone(), Vec::new()));
            return Counterexample { text, message, rewrite: None, proof };
        }
        let trial = Trial { rules, passes: &fault.passes };
        let blamed = read(&text, fault)
            .and_then(|(function, module)| blame(trial, fault, &module, &function, inputs.max(INPUTS)));
        let (rewrite, proof) = blamed.unzip();
        let message = recurrence(rules, &text, fault, inputs).unwrap_or_else(|| fault.message.clone());
        Counterexample { text, message, rewrite, proof: proof.unwrap_or_default() }
    }

    /// The edits without any one of which it goes right. If there are none, those that are each enough to go wrong.
    pub fn culprits(&self, edits: &Edits, fault: &Fault, inputs: u32) -> Vec<usize> {
        let recurs = |rules: &RuleSet| recurrence(rules, &self.text, fault, inputs).is_some();
        let all = || (0..edits.list.len()).into_par_iter();
        if edits.list.is_empty() || edits.reverting(|_| true).as_ref().is_some_and(recurs) {
            return Vec::new();
        }
        let needed = |&edit: &usize| edits.without(edit).is_some_and(|rules| !recurs(rules));
        let enough = |&edit: &usize| edits.reverting(|other| other != edit).as_ref().is_some_and(recurs);
        let some = |found: Vec<usize>| (!found.is_empty()).then_some(found);
        let found = some(all().filter(needed).collect()).or_else(|| some(all().filter(enough).collect()));
        // Edits that cannot be told apart are to blame together.
        found.unwrap_or_else(|| all().collect())
    }
}

/// The first rewrite whose result is wrong, or else the last that was planned, with the proof of its plan.
fn blame(
    trial: Trial,
    fault: &Fault,
    module: &Module,
    function: &Function,
    inputs: u32,
) -> Option<(&'static str, Vec<RuleId>)> {
    let (mut latest, mut is_found) = (None, false);
    let _ = replay(trial, fault, module, function, &mut |round: &Round| {
        is_found = is_found || matches!(check_function(module, round.facts.function, inputs), Verdict::Diverges(_));
        if let Some(rewrite) = round.rewrite().filter(|_| !is_found) {
            latest = Some((crate::ir::interned(rewrite), proof_of_plans(round.database)));
        }
    });
    latest
}

fn proof_of_plans(database: Database) -> Vec<RuleId> {
    let program = database.program();
    let plans = program
        .relations
        .iter()
        .filter(|&(id, plan)| (plan.plan_key.is_some() || plan.header.marks.has("edit")) && database.tables.has(id));
    // A list of words is the same in every function, and allows no rewrite.
    let plans = plans.filter(|(_, plan)| plan.columns.iter().any(|column| column.sort != SortId::NAME));
    proof_of(database, plans.flat_map(|(id, _)| database.table(id).rows().map(move |row| (id, row.into()))).collect())
}

/// The rules that some facts rest on, those nearest to them first.
pub(super) fn proof_of(database: Database, facts: Vec<(RelationId, Row)>) -> Vec<RuleId> {
    let (program, mut pending) = (database.program(), VecDeque::from(facts));
    let (mut seen, mut rules) = (FxHashSet::default(), IndexSet::new());
    while let Some(fact) = pending.pop_front() {
        let Some((rule, bindings)) = database.derivation(fact.0, &fact.1).filter(|_| seen.insert(fact)) else {
            continue;
        };
        rules.insert(rule);
        for condition in &program.rules[rule].body {
            if let ConditionKind::Holds(atom) = &condition.kind {
                let (known, pattern) = bindings.pattern(&atom.terms);
                let _ = database.each_row(atom.relation, known, &pattern, &mut |row| {
                    pending.push_back((atom.relation, row.into()));
                    Flow::Break(())
                });
            }
        }
    }
    rules.into_iter().collect()
}
