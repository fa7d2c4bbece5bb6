//! Things in a rule set that are allowed, and are likely to be mistakes.

use miette::Severity;
use rustc_hash::FxHashSet;

use super::front::problem::Problem;
use super::*;

/// The warnings, in the order of the text. Only an edit in the first `own_files` must be listed by a pass.
pub fn lints(program: &Program, own_files: usize) -> Vec<Problem> {
    let atoms = program.rules.values().flat_map(|rule| {
        rule.body.iter().filter_map(Condition::atom).filter(|atom| atom.relation != rule.head.relation)
    });
    let mut read: FxHashSet<_> = atoms.map(|atom| atom.relation).collect();
    for relation in program.relations.values() {
        let named = ["fallback", "help", "detail"].into_iter().flat_map(|mark| relation.header.marks.texts(mark));
        read.extend(relation.candidates.into_iter().chain(named.filter_map(|name| program.find_relation(name))));
    }
    read.extend(program.sorts.values().filter_map(|sort| sort.listed_by));
    let is_idle = |&(id, it): &(_, &Relation)| it.header.marks.has("edit") && !program.lists_edit(id);
    let idle = program.relations.iter().filter(is_idle).filter(|(_, it)| it.header.span.file < own_files);
    let idle = idle.map(|(_, edit)| {
        Problem::new(edit.header.name.span, format!("no pass lists the edit `{}`", edit.name()))
            .help(format!("write `pass NAME = {};`", edit.name()))
    });
    let of_relations = program.relations.iter().flat_map(|(id, relation)| relation_lints(relation, read.contains(&id)));
    let of_rules = program.rules.values().flat_map(|rule| lone_variables(rule).chain(cross_product(program, rule)));
    let mut all: Vec<_> =
        of_relations.chain(idle).chain(of_rules).map(|lint| Problem { severity: Severity::Warning, ..lint }).collect();
    all.sort_by_key(|lint| (lint.span.file, lint.span.start));
    all
}

fn relation_lints(relation: &Relation, is_read: bool) -> impl Iterator<Item = Problem> {
    let is_input = relation.kind == Kind::Input || relation.header.marks.has("external");
    let is_output = relation.public
        || ["plan", "edit", "shown", "verdict", "invariant"].iter().any(|mark| relation.header.marks.has(mark));
    let checks = [
        (
            relation.sentence().is_empty(),
            "has no sentence",
            "say what a row means in a `///` comment, with `{column}` for its values",
        ),
        (!is_input && !is_output && !is_read, "is unused", "no rule reads it; mark it `pub` if it is for queries"),
        (!is_input && relation.rules.is_empty(), "has no rule", "it is always empty"),
    ];
    checks.into_iter().filter(|(applies, ..)| *applies).map(|(_, fault, help)| {
        Problem::new(relation.header.name.span, format!("the relation `{}` {fault}", relation.name())).help(help)
    })
}

fn lone_variables(rule: &Rule) -> impl Iterator<Item = Problem> {
    let is_lone = |variable: &&Variable| variable.mentions == 1 && variable.name.starts_with(|first| first != '_');
    rule.variables.iter().filter(is_lone).map(|variable| {
        let problem = Problem::new(variable.span, format!("the variable `{}` is used once", variable.name));
        problem.help("write `_` if any value will do")
    })
}

/// The first atom whose rows are each paired with every match of the atoms before it, when both sides matter.
fn cross_product(program: &Program, rule: &Rule) -> Option<Problem> {
    let mut bound = variables(&rule.head.terms[..program.relations[rule.head.relation].given]);
    let mut from_atoms = 0;
    for (place, condition) in rule.body.iter().enumerate() {
        if let ConditionKind::Holds(atom) = &condition.kind
            && !is_single(program, atom.relation)
        {
            let later = rule.body[place + 1..].iter().fold(rule.head.variables(), |mask, next| mask | next.mentions());
            if atom.variables() & bound == 0 && atom.variables() & later != 0 && from_atoms & later != 0 {
                let message = format!(
                    "`{}` shares no variable with what comes before it",
                    program.relations[atom.relation].name()
                );
                let problem = Problem::new(atom.span, format!("cross product: {message}"));
                return Some(problem.help("conditions join in written order, so put one that links them first"));
            }
            from_atoms |= atom.variables() & !bound;
        }
        bound |= condition.binds();
    }
    None
}

/// An input without a key says one thing about the whole function, unless it lists a type.
fn is_single(program: &Program, id: RelationId) -> bool {
    let relation = &program.relations[id];
    relation.kind == Kind::Input && relation.given == 0 && program.sorts.values().all(|sort| sort.listed_by != Some(id))
}
