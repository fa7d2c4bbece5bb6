//! The report of a plain audit: what each edit did, and then what went wrong.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use miette::{IntoDiagnostic, Result, WrapErr};

use crate::RuleSet;
use crate::check::audit::{Change, Counterexample, Edit, Edits, Effect, Fault, Scope, Survey, Symptom};
use crate::cli::files;
use crate::cli::options::Passes;
use crate::datalog::{Polarities, Polarity, Rule, RuleId};
use crate::explain::counted;

/// How many rules of a proof get a line of their own, besides the edited ones.
const SHOWN_RULES: usize = 12;

#[derive(PartialEq)]
pub enum Conclusion {
    Passed,
    /// Nothing went wrong, but some edit had no part in any output that was checked.
    Untested,
    Refuted,
}

/// Words a survey, and writes its counterexample to `folder`.
pub fn report(edits: &Edits, survey: &Survey, scope: &Scope, folder: &Path) -> Result<(String, Conclusion)> {
    let rules = edits.rules.clone().exhaustive();
    let faults = survey.fault.iter().chain(&survey.false_fact);
    let examples: Vec<_> = faults.map(|fault| (&**fault, Counterexample::new(&rules, fault, scope.inputs))).collect();
    if examples.is_empty() {
        return Ok(report_without_fault(edits, survey));
    }
    let blamed = examples.iter().flat_map(|(fault, example)| example.culprits(edits, fault, scope.inputs));
    let culprits = Vec::from_iter(blamed.collect::<BTreeSet<_>>());
    let mut text = effects(edits, survey, &culprits);
    if !edits.list.is_empty() {
        text += match culprits.len() {
            0 => "No edit is to blame: this goes wrong without them too.\n\n",
            _ if culprits.len() < edits.list.len() => "The search stopped there, so the others are not cleared.\n\n",
            _ => "\n",
        };
    }
    let is_edited = |name: &str| edits.list.iter().any(|edit| edit.kind == "rule" && edit.name == name);
    let describe = |(fault, example)| exhibit(&rules, fault, example, is_edited, &folder.join("counterexample"));
    let exhibits = examples.into_iter().map(describe).collect::<Result<Vec<_>>>()?;
    Ok((text + &exhibits.join("\n"), Conclusion::Refuted))
}

fn report_without_fault(edits: &Edits, survey: &Survey) -> (String, Conclusion) {
    let Survey { passed, unchanged, skipped, .. } = *survey;
    let mut text = effects(edits, survey, &[]) + &unfired(edits.rules, survey);
    let untested = survey.effects.iter().filter(|effect| effect.passed == 0).count();
    if untested > 0 {
        let _ = writeln!(
            text,
            "Not tested: {} changed nothing that could be checked, in {}.\n\
             Name a .ll file in which that matters, or raise --count.",
            counted(untested, "edit"),
            counted(passed + unchanged + skipped, "function"),
        );
        return (text, Conclusion::Untested);
    }
    let alone = if edits.list.is_empty() { "were left alone" } else { "came out as by the built-in rules" };
    let _ =
        writeln!(text, "No miscompile: {passed} functions passed, {unchanged} {alone}, {skipped} had no defined run.");
    (text + "This is a test, not a proof.\n", Conclusion::Passed)
}

/// A line for each edit, those that are refuted first.
fn effects(edits: &Edits, survey: &Survey, culprits: &[usize]) -> String {
    let others = (0..edits.list.len()).filter(|index| !culprits.contains(index));
    let line = |index: usize| {
        let edit @ Edit { kind, name, place, .. } = &edits.list[index];
        let change = match edit.change {
            Change::Added => "added",
            Change::Changed => "edited",
            Change::Deleted => "deleted",
            Change::SwitchedOff => "switched off",
        };
        let effect =
            if culprits.contains(&index) { "refuted".to_owned() } else { effect(edit, &survey.effects[index]) };
        format!("{kind} {name} ({change}, {place}): {effect}\n")
    };
    culprits.iter().copied().chain(others).map(line).collect()
}

fn effect(edit: &Edit, effect: &Effect) -> String {
    let functions = |count| counted(count, "function");
    match *effect {
        _ if edit.is_dormant => format!("never fired, since it is off; pass `--enable-rule {}`", edit.name),
        Effect { fired: 0, .. } => "never fired".to_owned(),
        Effect { fired, passed: 0, skipped: 0, .. } => format!("fired and changed nothing, in {}", functions(fired)),
        Effect { passed: 0, skipped, .. } => format!("changed only {} without a defined run", functions(skipped)),
        Effect { passed, is_undercounted: true, .. } => format!("changed {} that passed, or more", functions(passed)),
        Effect { passed, .. } => format!("changed {} that passed", functions(passed)),
    }
}

fn unfired(rules: &RuleSet, survey: &Survey) -> String {
    let (program, mut text) = (rules.program(), String::new());
    let modelled = Polarities::along(program, |marks| !marks.has("unmodelled"));
    for &rule in survey.unfired.iter().filter_map(|name| program.rule_ids.get(name)) {
        let Rule { header, head, .. } = &program.rules[rule];
        let is_unmodelled = header.marks.has("unmodelled") || modelled[head.relation] == Polarity::Neutral;
        text += &rule_line(rules, rule, if is_unmodelled { "  (unmodelled)" } else { "" });
    }
    if text.is_empty() { text } else { format!("Rules that never fired, and so were not tested:\n{text}") }
}

fn rule_line(rules: &RuleSet, rule: RuleId, remark: &str) -> String {
    let name = &rules.program().rules[rule].header.name;
    format!("  {:40} {}{remark}\n", name.text, rules.sources().place(name.span))
}

/// Writes a counterexample to a new file whose path starts with `stem`, and describes it.
pub fn exhibit(
    rules: &RuleSet,
    fault: &Fault,
    Counterexample { text: module, message, rewrite, proof }: Counterexample,
    is_edited: impl Fn(&str) -> bool,
    stem: &Path,
) -> Result<String> {
    let endings = std::iter::once(".ll".to_owned()).chain((2..).map(|number| format!("-{number}.ll")));
    let mut paths =
        endings.map(|ending| std::path::PathBuf::from([stem.as_os_str(), ending.as_ref()].join("".as_ref())));
    let path = paths.find(|path| !path.exists()).unwrap_or_default();
    let made = std::fs::create_dir_all(path.parent().unwrap_or(&path));
    made.into_diagnostic().wrap_err_with(|| format!("cannot write {}", path.display()))?;
    let (passes, optional) = (Passes(fault.passes.clone()), if fault.has_optional_rules { " --all-rules" } else { "" });
    let flags =
        if fault.symptom == Symptom::FalseFact { String::new() } else { format!(" with{optional} --passes {passes}") };
    let heading = format!("{}{flags}: {}", fault.symptom, message.replace('\n', " "));
    files::write(&path, |out| write!(out, "; {heading}\n{module}"))?;
    let mut text =
        format!("{heading}\nShrunk from @{} of {} to {}:\n\n{module}\n", fault.function, fault.file, path.display());
    if !proof.is_empty() {
        let name = |rule: RuleId| rules.program().rules[rule].name();
        let (edited, others): (Vec<_>, Vec<_>) = proof.into_iter().partition(|&rule| is_edited(name(rule)));
        let subject = rewrite.map_or("of that".to_owned(), |rewrite| format!("that allowed the `{rewrite}` rewrite"));
        let _ = writeln!(text, "The proof {subject} uses:");
        edited.iter().for_each(|&rule| text += &rule_line(rules, rule, "  (edited)"));
        others.iter().take(SHOWN_RULES).for_each(|&rule| text += &rule_line(rules, rule, ""));
        if others.len() > SHOWN_RULES {
            let _ = writeln!(text, "  and {} below those", counted(others.len() - SHOWN_RULES, "rule"));
        }
    }
    Ok(text)
}
