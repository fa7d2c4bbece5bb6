//! `rules audit --mutate`: which conditions to drop, and the report on them.

use std::fmt::Write;
use std::path::PathBuf;

use miette::{Result, bail};

use super::progress::Progress;
use super::{Arguments, report};
use crate::RuleSet;
use crate::check::audit::{Census, Counterexample, Hunt, Mutant, Outcome, Role, Scope, Symptom};
use crate::ir::Module;

/// The report, and whether every mutant has turned out as its role says.
pub fn mutate(arguments: &Arguments, rules: RuleSet, scope: &Scope, files: &[Module]) -> Result<(String, bool)> {
    let rules = rules.with_optional(true);
    let Census { mutants, generators } = Census::of(&rules);
    let [mutants, untried] = choose(arguments, &rules, mutants)?;
    let hunt = Hunt { rules: &rules, scope, files, tries: arguments.tries };
    let progress = Progress::new(hunt.steps(&mutants))?;
    let outcomes = hunt.run(&mutants, &move || progress.step());
    let tried: Vec<_> = mutants.iter().zip(&outcomes).collect();
    let folder = arguments.output.clone().or((arguments.only.len() == 1).then(PathBuf::new));
    let mut text = String::new();
    for &(mutant, outcome) in &tried {
        let _ = writeln!(text, "{}", outcome_line(mutant, outcome));
        if let Some((fault, folder)) = outcome.fault.as_ref().zip(folder.as_ref()) {
            let stem = folder.join(mutant.name.replace(':', "-"));
            let mut rules = rules.clone().with_optional(fault.has_optional_rules).exhaustive();
            let is_edited = |name: &str| mutant.name.split(':').next() == Some(name);
            let exhibit = |rules: &RuleSet| {
                report::exhibit(rules, fault, Counterexample::new(rules, fault, scope.inputs), is_edited, &stem)
            };
            text += &(mutant.applied(&mut rules, exhibit)? + "\n");
        }
    }
    text += &summary(&tried, arguments.only.is_empty().then_some((&untried, generators)));
    let is_settled = |&(mutant, outcome): &(&Mutant, &Outcome)| match mutant.role {
        Role::Legality => outcome.fault.is_some(),
        Role::Optional(_) | Role::Careful => outcome.fault.is_none(),
        Role::Mixed | Role::Unmodelled => true,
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
        [] => mutant.role == Role::Legality || !arguments.quick,
        names => names.iter().any(|name| is_named(mutant, name)),
    };
    Ok(mutants.into_iter().partition::<Vec<_>, _>(is_wanted).into())
}

/// The totals. If no rule was named, `rest` has the mutants that were not tried, and how many conditions gave none.
fn summary(tried: &[(&Mutant, &Outcome)], rest: Option<(&Vec<Mutant>, usize)>) -> String {
    let mut text = String::new();
    let mut line = |title: &str, is_meant: fn(Role) -> bool| {
        let outcomes = || tried.iter().filter(|(mutant, _)| is_meant(mutant.role)).map(|pair| pair.1);
        let symptoms = || outcomes().filter_map(|outcome| Some(outcome.fault.as_ref()?.symptom));
        let (all, found) = (outcomes().count(), symptoms().count());
        let wrong = symptoms().filter(|&symptom| symptom == Symptom::Miscompile).count();
        let untried = rest.map_or(0, |(untried, _)| untried.iter().filter(|mutant| is_meant(mutant.role)).count());
        let share = 100.0 * found as f64 / all as f64;
        let _ = match (all, untried) {
            (0, 0) => Ok(()),
            (_, 0) => writeln!(
                text,
                "{title}: {found} of {all} have a counterexample ({share:.1}%), {wrong} of them a miscompile."
            ),
            _ => writeln!(text, "{title}: {}, not all tried.", all + untried),
        };
    };
    line("Legality conditions", |role| !role.is_harmless());
    line("  in rules that only permit or only forbid", |role| role == Role::Legality);
    line("  in rules that do both", |role| role == Role::Mixed);
    line("  marked as unmodelled", |role| role == Role::Unmodelled);
    line("Marked as being for speed or profit", |role| matches!(role, Role::Optional(_)));
    line("Marked as only making the rules more careful", |role| role == Role::Careful);
    text.extend(rest.map(|(_, count)| format!("Conditions that bind a variable, and cannot be dropped: {count}.\n")));
    text
}

fn outcome_line(mutant: &Mutant, Outcome { fault, reached, changed, stopped, .. }: &Outcome) -> String {
    let word = match (mutant.role, fault) {
        (Role::Optional(_) | Role::Careful, Some(_)) => "MISMARKED",
        (_, Some(_)) => "needed",
        (Role::Legality, None) => "SURVIVED",
        (Role::Mixed, None) => "survived",
        (Role::Unmodelled, None) => "unmodelled",
        (Role::Optional(mark), None) => mark,
        (Role::Careful, None) => "careful",
    };
    let detail = match fault {
        Some(fault) => {
            let verb = match fault.symptom {
                Symptom::Miscompile => "miscompiles",
                Symptom::Failure => "fails on",
                Symptom::FalseFact => "derives a false fact in",
            };
            format!("{verb} @{} of {}", fault.function, fault.file)
        }
        None => {
            let slow = if *stopped > 0 { format!(", stopped as too slow in {stopped}") } else { String::new() };
            format!("other facts in {reached} runs, other output in {changed}{slow}")
        }
    };
    format!("{word:8} {} ({}) {}: {detail}", mutant.name, mutant.place, mutant.edit)
}
