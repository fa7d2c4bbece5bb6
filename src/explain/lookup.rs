//! Finds the relation that a user is looking for, and shows how to ask for it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use miette::{Result, miette};

use super::reference::signature;
use super::text::{FAINT, STRONG};
use super::wording::counted;
use crate::datalog::front::problem::closest;
use crate::datalog::{Column, Header, Kind, Program, Relation, RelationId, SortId, Term};
use crate::pipeline::RuleSet;

/// Words of a question that nearly every comment has.
const FILLERS: [&str; 14] =
    ["a", "an", "the", "of", "to", "in", "is", "are", "that", "which", "what", "does", "do", "by"];

/// Something that a search can find.
struct Entry<'a> {
    header: &'a Header,
    title: String,
    /// Among equal matches, what a query can use and rely on comes first.
    standing: u32,
}

fn entries(program: &Program) -> Vec<Entry<'_>> {
    let entry = |keyword: &str, header, standing| {
        let Header { name, .. }: &Header = header;
        Entry { title: format!("{keyword} {STRONG}{}{STRONG:#}", name.text), header, standing }
    };
    let mut all = Vec::new();
    for relation in program.relations.values() {
        let is_stable = relation.public || relation.kind == Kind::Input || relation.candidates.is_some();
        let title = format!("relation {}", signature(program, relation));
        all.push(Entry { header: &relation.header, title, standing: if is_stable { 9 } else { 3 } });
    }
    for rule in program.rules.values() {
        let mut entry = entry("rule", &rule.header, 0);
        let _ = write!(entry.title, " for {}", program.relations[rule.head.relation].name());
        all.push(entry);
    }
    all.extend(program.builtins.values().map(|builtin| entry("fn", &builtin.header, 2)));
    all.extend(program.passes.iter().map(|pass| entry("pass", &pass.header, 2)));
    all.extend(program.constants.values().map(|constant| entry("const", &constant.0, 1)));
    all.extend(
        program.sorts.values().filter(|sort| !sort.header.doc.is_empty()).map(|it| entry("type", &it.header, 1)),
    );
    all
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

/// Roughly what "dominates", "dominated" and "dominating" share.
fn stem(word: &str) -> &str {
    let stems = ["ing", "ance", "ion", "or", "ed", "es", "s", "e"].into_iter().filter_map(|end| word.strip_suffix(end));
    stems.into_iter().find(|stem| stem.len() >= 4).unwrap_or(word)
}

/// How well `wanted` describes an entry: by its name, its comment or only its file.
fn score(wanted: &str, header: &Header, file: &str) -> u32 {
    let has = |text: &str| words(text).any(|word| word.starts_with(stem(wanted)));
    match words(&header.name.text).count() as u32 {
        length if has(&header.name.text) => 8 + 8 / length,
        _ if has(&header.doc) => 4,
        _ => u32::from(has(file)),
    }
}

/// The `most` items that best match the words of `question`. Those that match fewer of them than others are left out.
pub fn search(rules: &RuleSet, question: &str, most: usize) -> Result<String> {
    let (all, sources) = (entries(rules.program()), rules.sources());
    let mut wanted: Vec<_> = words(question).collect();
    if wanted.iter().any(|word| !FILLERS.contains(&word.as_str())) {
        wanted.retain(|word| !FILLERS.contains(&word.as_str()));
    }
    let rank = |entry: &Entry| {
        let file = sources.files[entry.header.span.file].name.rsplit(['/', '\\']).next().unwrap_or_default();
        let scores: Vec<_> = wanted.iter().map(|word| score(word, entry.header, file)).collect();
        let exact = if entry.header.name.text == question.trim() { 100 } else { 0 };
        (scores.iter().filter(|&&score| score > 0).count(), scores.iter().sum::<u32>() + entry.standing + exact)
    };
    let mut ranked: Vec<_> = all.iter().map(|entry| (rank(entry), entry)).collect();
    ranked.sort_by_key(|&(rank, entry)| (Reverse(rank), &entry.header.name.text));
    let matched = ranked.first().map_or(0, |best| best.0.0);
    if matched == 0 {
        let known: BTreeSet<_> = all.iter().flat_map(|entry| words(&entry.header.name.text)).collect();
        let near = wanted.iter().find_map(|word| closest(word, known.iter().map(String::as_str)));
        let help =
            near.map_or("`hornopt rules list` lists them all".to_owned(), |near| format!("did you mean `{near}`?"));
        return Err(miette!(help = help, "no name or comment in the rules has `{question}`"));
    }
    ranked.retain(|found| found.0.0 == matched);
    let mut text = String::new();
    if matched < wanted.len() {
        let _ = writeln!(text, "Nothing has all {} words. These have {matched}:", wanted.len());
    }
    for (_, Entry { header, title, .. }) in ranked.iter().take(most) {
        let place = sources.place(header.name.span);
        let _ = writeln!(text, "{title}  {FAINT}{place}{FAINT:#}\n    {}", header.doc.replace('\n', "\n    "));
    }
    if ranked.len() > most {
        let _ = writeln!(text, "{FAINT}and {}, which `--all` lists{FAINT:#}", counted(ranked.len() - most, "other"));
    }
    Ok(text)
}

/// The last line of what `rules show` says of a relation, whose rules are in `directory`.
pub fn example(rules: &RuleSet, name: &str, directory: Option<&Path>) -> String {
    let Some(id) = rules.program().find_relation(name) else { return String::new() };
    let quoted = directory.and_then(|path| Some(shlex::try_quote(path.to_str()?).ok()?.into_owned()));
    let flag = quoted.map_or(String::new(), |path| format!(" --rules {path}"));
    format!("{FAINT}// Example:{FAINT:#} hornopt query FILE '{}'{flag}\n", example_query(rules.program(), id))
}

/// A query for the rows of a relation. It first binds the columns that must be given and whose types have no list.
fn example_query(program: &Program, id: RelationId) -> String {
    let relation = &program.relations[id];
    let unlisted = relation.columns[..relation.given].iter().enumerate().filter(|it| !is_listed(program, it.1));
    let mut conditions: Vec<_> = unlisted.map(|(place, _)| binding(program, id, place)).collect();
    let names: Vec<_> = relation.columns.iter().map(|column| column.name.as_str()).collect();
    conditions.push(format!("{}({})", relation.name(), names.join(", ")));
    conditions.join(", ")
}

fn is_listed(program: &Program, column: &Column) -> bool {
    program.sorts[program.base(column.sort)].listed_by.is_some()
}

/// A condition that gives some likely values to a column.
fn binding(program: &Program, id: RelationId, place: usize) -> String {
    let Column { name, sort } = &program.relations[id].columns[place];
    let base = program.base(*sort);
    let atoms =
        || program.rules.values().flat_map(|rule| rule.body.iter().filter_map(|it| it.atom()).chain([&rule.head]));
    let written =
        atoms().filter(|atom| atom.relation == id && base == SortId::NAME).filter_map(|atom| match atom.terms[place] {
            Term::Constant(cell) => Some(format!("{:?}", program.names.get_index(cell as usize)?)),
            _ => None,
        });
    let written: Vec<_> = written.collect::<BTreeSet<_>>().into_iter().take(3).collect();
    if base == SortId::INT {
        return format!("for {name} in 0..9");
    } else if !written.is_empty() {
        return format!("for {name} in [{}]", written.join(", "));
    }
    let column_of = |source: &Relation| {
        let (given, found) = source.columns.split_at(source.given);
        let place = found.iter().position(|column| program.base(column.sort) == base)?;
        given.iter().all(|column| is_listed(program, column)).then_some(source.given + place)
    };
    let sources = program.relations.values().filter_map(|source| Some((source, column_of(source)?)));
    let best = sources.min_by_key(|&(source, place)| {
        let is_unlike = base == SortId::NAME && source.columns[place].name != *name;
        let readers = atoms().filter(|atom| program.relations[atom.relation].name() == source.name());
        (is_unlike, source.kind != Kind::Input, source.columns.len(), Reverse(readers.count()))
    });
    best.map_or(format!("let {name} = …"), |(source, place)| {
        let terms: Vec<_> = (0..source.columns.len()).map(|it| if it == place { name.as_str() } else { "_" }).collect();
        format!("{}({})", source.name(), terms.join(", "))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_is_a_query() {
        let mut program = RuleSet::builtin().program().clone();
        for id in program.relations.keys() {
            let example = example_query(&program, id);
            assert!(crate::datalog::front::check_query(&mut program, 0, &example).is_ok(), "{example}");
        }
    }
}
