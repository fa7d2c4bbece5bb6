//! Matches the inputs, builtins, plans, rewrites and edits of some rules with those that hornopt supplies and reads.

use std::sync::LazyLock;

use super::RuleSet;
use super::directory::HIDDEN;
use super::external::SPELLED_TYPES;
use crate::datalog::front::problem::Problem;
use crate::datalog::{Builtin, Column, Engine, Header, Kind, Program, Relation};
use crate::rewrite::EditKind;

pub static BUILTIN: LazyLock<Program> = LazyLock::new(|| RuleSet::builtin().program().clone());

fn types<'a>(program: &'a Program, columns: &[Column]) -> Vec<&'a str> {
    columns.iter().map(|column| program.base_name(column.sort)).collect()
}

fn signature<'a>(program: &'a Program, function: &Builtin) -> (Vec<&'a str>, &'a str) {
    (types(program, &function.parameters), program.base_name(function.result))
}

fn unknown(header: &Header, what: &str) -> Problem {
    Problem::new(header.name.span, format!("hornopt has no {what} `{}` of this form", header.name.text))
        .help("inputs, builtins, plans and rewrites are what Rust supplies and reads, so their declarations are fixed")
}

pub fn bind(program: Program) -> Result<Engine, Vec<Problem>> {
    let (builtin, mut engine, mut problems) = (&*BUILTIN, Engine::new(program), Vec::new());
    let program = &engine.program;
    let is_fixed = |relation: &Relation| relation.kind == Kind::Input || relation.plan_key.is_some();
    for (id, ours) in &program.relations {
        problems.extend(misdeclared(program, ours));
        let name = ours.name().trim_end_matches(HIDDEN);
        let is_hidden_by_it = program.relation_ids.contains_key(&format!("{}{HIDDEN}", ours.name()));
        let known = builtin.relation_ids.get(name).filter(|_| !is_hidden_by_it).map(|&id| (id, &builtin.relations[id]));
        let Some((known, theirs)) = known.filter(|(_, theirs)| is_fixed(theirs) || ours.kind != Kind::Input) else {
            problems.extend((ours.kind == Kind::Input).then(|| unknown(&ours.header, "input")));
            continue;
        };
        let form =
            |it: &Relation| (it.kind == Kind::Input, it.given, it.plan_key, it.kind == Kind::Input && it.lasting);
        if types(program, &ours.columns) == types(builtin, &theirs.columns) && form(ours) == form(theirs) {
            (engine.inputs[id], engine.plans[known]) = ((ours.kind == Kind::Input).then_some(known), Some(id));
        } else if is_fixed(theirs) {
            problems.push(unknown(&ours.header, "input or plan"));
        }
    }
    for (id, ours) in &program.builtins {
        let known = builtin.builtin_ids.get(&ours.header.name.text).copied();
        engine.builtins[id] = known.filter(|&it| signature(builtin, &builtin.builtins[it]) == signature(program, ours));
        problems.extend(engine.builtins[id].is_none().then(|| unknown(&ours.header, "builtin")));
    }
    for (id, ours) in &program.rewrites {
        let known = builtin.rewrites.iter().find(|(_, theirs)| theirs.header.name.text == ours.header.name.text);
        let has_same_plans = |theirs: &crate::datalog::Rewrite| {
            theirs.triggers == ours.triggers
                && theirs.plans.iter().map(|&it| engine.plans[it]).eq(ours.plans.iter().copied().map(Some))
        };
        engine.rewrites[id] = known.filter(|(_, theirs)| has_same_plans(theirs)).map(|(known, _)| known);
        if engine.rewrites[id].is_none() && problems.is_empty() {
            problems.push(unknown(&ours.header, "rewrite"));
        }
    }
    engine.reuse(builtin);
    if problems.is_empty() { Ok(engine) } else { Err(problems) }
}

/// An edit whose columns are not those of its kind, or an external relation with a column that no line can spell.
fn misdeclared(program: &Program, relation: &Relation) -> Option<Problem> {
    let (name, columns) = (&relation.header.name, types(program, &relation.columns));
    if relation.header.marks.has("external") && !columns.iter().all(|sort| SPELLED_TYPES.contains(sort)) {
        return Some(Problem::new(
            name.span,
            format!("the columns of an external relation are {}", SPELLED_TYPES.join(", ")),
        ));
    }
    let word = relation.header.marks.get("edit")?.arguments.first()?;
    let Some(kind) = EditKind::of(relation) else {
        let (problem, words) =
            (Problem::new(word.span, format!("there is no edit called `{}`", word.text)), EditKind::ALL.map(|it| it.1));
        return Some(problem.help(format!("the edits are {}", words.join(", "))).suggest(&word.text, words));
    };
    let message = format!("the first columns of a `{}` edit have the types {}", word.text, kind.columns().join(", "));
    (!columns.starts_with(kind.columns())).then(|| Problem::new(name.span, message))
}
