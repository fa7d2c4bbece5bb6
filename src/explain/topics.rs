//! Which relations `why` reports on: the verdicts, and the edits of a pass that declares no verdict.

use crate::datalog::{Program, Relation, RelationId};
use crate::pipeline::Pass;
use crate::rewrite::EditKind;

#[derive(Clone, Copy)]
pub struct Topic<'a> {
    pub id: RelationId,
    pub relation: &'a Relation,
    /// What it is reported under: its pass, or a step of one.
    pub label: &'a str,
    /// The pass during which it is asked. A verdict that no pass acts on is about the input.
    pub pass: Option<&'a str>,
    /// Whether it is a pass's own verdict on allocas.
    pub judges_allocas: bool,
    /// How many of its columns say which candidate a row is about.
    pub key: usize,
}

pub fn topics<'a>(program: &'a Program, passes: &[Pass]) -> Vec<Topic<'a>> {
    let of_verdict = |(id, relation): (RelationId, &'a Relation)| {
        let names = relation.header.marks.get("verdict")?.arguments.get(1..)?;
        let (label, last) = (names.first()?.text.as_str(), names.last()?.text.as_str());
        let is_on_allocas = matches!(&relation.columns[..], [only] if program.sort_name( only.sort) == "Alloca");
        let judges_allocas = is_on_allocas && program.pass(label).is_some() && EditKind::of(relation).is_none();
        let key = program.relations[relation.candidates?].columns.len();
        Some(Topic { id, relation, label, pass: program.pass(last).and(Some(last)), judges_allocas, key })
    };
    // A built-in edit is left idle when a rule directory declares its pass anew.
    let is_idle =
        |&(id, relation): &(RelationId, &Relation)| EditKind::of(relation).is_some() && !program.lists_edit(id);
    let mut topics: Vec<_> = program.relations.iter().filter(|it| !is_idle(it)).filter_map(of_verdict).collect();
    for pass in passes.iter().filter_map(|pass| program.pass(pass.name())) {
        let label = pass.header.name.text.as_str();
        if topics.iter().any(|topic| topic.pass == Some(label)) {
            continue;
        }
        for (step, &id) in pass.steps.iter().flat_map(|step| step.edits.iter().map(move |id| (step, id))) {
            let relation = &program.relations[id];
            let key = if EditKind::of(relation) == Some(EditKind::SplitEdge) { 3 } else { 1 };
            let topic = Topic { id, relation, label, pass: Some(label), judges_allocas: false, key };
            topics.extend(step.label_of(relation).and(Some(topic)));
        }
    }
    topics
}
