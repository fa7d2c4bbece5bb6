//! The reference of a rule set, made from its files.

use std::fmt::Write;

use miette::{Result, miette};

use super::text::{FAINT, STRONG};
use crate::datalog::front::problem::closest;
use crate::datalog::{Condition, Header, Kind, Polarities, Polarity, Program, Relation, RelationId, RuleId};
use crate::pipeline::RuleSet;

fn role(polarity: Polarity) -> &'static str {
    match polarity {
        Polarity::Permits => "permits",
        Polarity::Forbids => "forbids",
        Polarity::Mixed => "permits and forbids",
        Polarity::Plans => "plans",
        Polarity::Neutral => "no bearing on legality",
    }
}

pub(super) fn signature(program: &Program, relation: &Relation) -> String {
    let columns = relation.columns.iter().map(|it| format!("{}: {}", it.name, program.sort_name(it.sort)));
    let kinds = ["input", "given", "module", "external", "verdict", "plan", "edit", "invariant"]
        .into_iter()
        .filter(|mark| relation.header.marks.has(mark));
    let kinds = kinds.chain(matches!(relation.kind, Kind::Lattice(_)).then_some("lattice"));
    let kinds: String = kinds.chain(relation.public.then_some("pub")).map(|kind| format!(" {kind}")).collect();
    format!("{STRONG}{}{STRONG:#}({}){FAINT}{kinds}{FAINT:#}", relation.name(), columns.collect::<Vec<_>>().join(", "))
}

fn state(rules: &RuleSet, polarities: &Polarities, id: RuleId) -> String {
    let rule = &rules.program().rules[id];
    let optional = if rule.is_optional() { ", optional" } else { "" };
    format!("{}{optional}{}", role(polarities.of_rule(rule)), if rules.engine().enabled[id] { "" } else { ", off" })
}

/// Every relation with its sentence and its rules, file by file.
pub fn list(rules: &RuleSet) -> String {
    let (program, sources) = (rules.program(), rules.sources());
    let polarities = Polarities::new(program);
    let mut relations: Vec<_> = program.relations.values().collect();
    relations.sort_by_key(|it| (it.header.span.file, it.header.span.start));
    let mut text = String::new();
    for in_file in relations.chunk_by(|one, other| one.header.span.file == other.header.span.file) {
        let _ = writeln!(text, "{STRONG}{}{STRONG:#}", sources.files[in_file[0].header.span.file].name);
        for relation in in_file {
            let _ =
                writeln!(text, "  {}\n    {}", signature(program, relation), relation.sentence().replace('\n', " "));
            for &id in &relation.rules {
                let name = &program.rules[id].header.name;
                let (place, state) = (sources.place(name.span), state(rules, &polarities, id));
                let _ = writeln!(text, "    rule {:<36} {FAINT}{place} ({state}){FAINT:#}", name.text);
            }
        }
        text.push('\n');
    }
    text
}

/// The text of whatever is called `name`. A relation comes with its rules and its readers.
pub fn show(rules: &RuleSet, name: &str) -> Result<String> {
    let (program, sources) = (rules.program(), rules.sources());
    let polarities = Polarities::new(program);
    let item = |header: &Header, remark: String| {
        let written = sources.text(header.span).replace("\r\n", "\n");
        format!("{FAINT}// {}{remark}{FAINT:#}\n{written}\n", sources.place(header.name.span))
    };
    let rule = |&id: &RuleId| item(&program.rules[id].header, format!(" ({})", state(rules, &polarities, id)));
    let declaration = |id: RelationId| item(&program.relations[id].header, String::new());
    let mut parts = Vec::new();
    if let Some(id) = program.find_relation(name) {
        parts.push(declaration(id));
        parts.extend(program.relations[id].rules.iter().map(rule));
        let reads = |condition: &Condition| condition.atom().is_some_and(|atom| atom.relation == id);
        let readers: Vec<_> =
            program.rules.values().filter(|it| it.body.iter().any(reads)).map(|it| it.name()).collect();
        parts.extend((!readers.is_empty()).then(|| format!("{FAINT}// Read by {}.{FAINT:#}\n", readers.join(", "))));
    }
    if let Some(id) = program.find_rule(name).filter(|id| !parts.contains(&rule(id))) {
        parts.extend([declaration(program.rules[id].head.relation), rule(&id)]);
    }
    let sorts = program.sorts.values().map(|sort| &sort.header).filter(|header| !header.span.range().is_empty());
    let others =
        sorts.chain(program.builtins.values().map(|it| &it.header)).chain(program.constants.values().map(|it| &it.0));
    let others =
        others.chain(program.passes.iter().map(|it| &it.header)).chain(program.rewrites.values().map(|it| &it.header));
    parts.extend(others.clone().filter(|header| header.name.text == name).map(|header| item(header, String::new())));
    if parts.is_empty() {
        let headers = others
            .chain(program.relations.values().map(|it| &*it.header))
            .chain(program.rules.values().map(|it| &*it.header));
        let near = closest(name, headers.map(|header| header.name.text.as_str()));
        let help = near.map_or("`hornopt rules list` lists them".to_owned(), |near| format!("did you mean `{near}`?"));
        return Err(miette!(help = help, "no rule, relation, pass, constant, builtin or type is called `{name}`"));
    }
    Ok(parts.join("\n"))
}
