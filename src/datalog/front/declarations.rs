//! Checks the declarations of types, constants, builtins and relations, and the marks on any item.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::problem::{Checked, Problem};
use super::program::*;
use super::syntax::{self, Item, Namespace, Word};

pub const RELATION_MARKS: &[&str] = &[
    "input",
    "given",
    "lasting",
    "module",
    "external",
    "plan",
    "edit",
    "counted",
    "shown",
    "plain",
    "spells",
    "permits",
    "forbids",
    "verdict",
    "refusal",
    "fallback",
    "help",
    "detail",
    "invariant",
    "hint",
    "telling",
    "profit",
];
pub const RULE_MARKS: &[&str] =
    &["rule", "optional", "exhaustive", "permits", "hint", "presumes", "profit", "speed", "unmodelled"];
pub const CONDITION_MARKS: &[&str] = &["hint", "profit", "speed", "unmodelled"];

/// Enters every declaration into `program`, and returns the rules, the rewrites and the passes, in that order.
pub fn declare(program: &mut Program, items: Vec<Item>) -> Result<Vec<Item>, Vec<Problem>> {
    for name in ["Int", "Name", "a comparison"] {
        let header = Header { name: Word { text: name.to_owned(), ..Word::default() }, ..Header::default() };
        program.sorts.push(Sort { header, base: program.sorts.next_key(), listed_by: None });
    }
    add_all(program, items)
}

/// The same, for a program that has its first types.
pub fn add_all(program: &mut Program, mut items: Vec<Item>) -> Result<Vec<Item>, Vec<Problem>> {
    // Files may come in any order, so types go first, and their other names next.
    items.sort_by_key(|item| match item {
        Item::Type { same_as, .. } => u8::from(same_as.is_some()),
        Item::Rewrite { .. } => 3,
        Item::Pass { .. } => 4,
        _ => 2,
    });
    let (mut rest, mut problems) = (Vec::new(), Vec::new());
    for item in items {
        let outcome = match item {
            Item::Type { header, same_as } => add_sort(program, header, same_as),
            Item::Constant { header, value } => add_constant(program, header, value),
            Item::Builtin { header, parameters, result } => add_builtin(program, header, &parameters, &result),
            Item::Relation { header, public, lattice, columns } => {
                add_relation(program, header, public, lattice, &columns)
            }
            Item::Former { header, namespace, now } => add_former_name(program, header, namespace, now),
            Item::Rule(ref rule) => check_marks(&rule.header.marks, RULE_MARKS).map(|()| rest.push(item)),
            Item::Rewrite { .. } | Item::Pass { .. } => {
                rest.push(item);
                Ok(())
            }
        };
        problems.extend(outcome.err());
    }
    if problems.is_empty() {
        problems.extend(link_marks(program).err());
    }
    if problems.is_empty() { Ok(rest) } else { Err(problems) }
}

pub fn check_marks(marks: &Marks, allowed: &[&str]) -> Checked<()> {
    for syntax::Mark { name, arguments } in &marks.0 {
        if !allowed.contains(&name.text.as_str()) {
            let problem = Problem::new(name.span, format!("`{}` is not a mark that can stand here", name.text));
            return Err(problem.suggest(&name.text, allowed.iter().copied()));
        }
        let (least, needed) = match name.text.as_str() {
            "verdict" => (2, "its candidates and its pass"),
            "fallback" => (2, "a relation and a few words"),
            mark => (
                usize::from(
                    CONDITION_MARKS.contains(&mark) || ["refusal", "edit", "counted", "help", "detail"].contains(&mark),
                ),
                "an argument",
            ),
        };
        if arguments.len() < least {
            return Err(Problem::new(name.span, format!("`{}` needs {needed}", name.text)));
        }
    }
    Ok(())
}

pub fn declared_twice(name: &Word, what: &str) -> Problem {
    Problem::new(name.span, format!("there is already a {what} called `{}`", name.text))
}

pub fn find_relation(program: &Program, name: &Word) -> Checked<RelationId> {
    program.find_relation(&name.text).ok_or_else(|| {
        Problem::new(name.span, format!("there is no relation called `{}`", name.text))
            .suggest(&name.text, program.relations.values().map(Relation::name))
    })
}

fn find_sort(program: &Program, name: &Word) -> Checked<SortId> {
    let found = program.sorts.iter().find(|(_, sort)| sort.header.name.text == name.text);
    found.map(|(id, _)| id).ok_or_else(|| {
        Problem::new(name.span, format!("there is no type called `{}`", name.text))
            .suggest(&name.text, program.sorts.values().map(|sort| sort.header.name.text.as_str()))
    })
}

fn add_sort(program: &mut Program, header: Header, same_as: Option<Word>) -> Checked<()> {
    check_marks(&header.marks, &["listed_by", "module"])?;
    if program.sorts.values().any(|sort| sort.header.name.text == header.name.text) {
        return Err(declared_twice(&header.name, "type"));
    }
    let base = match same_as {
        Some(other) => program.base(find_sort(program, &other)?),
        None => program.sorts.next_key(),
    };
    program.sorts.push(Sort { header, base, listed_by: None });
    Ok(())
}

fn add_constant(program: &mut Program, header: Header, value: Cell) -> Checked<()> {
    check_marks(&header.marks, &[])?;
    if program.constants.contains_key(&header.name.text) {
        return Err(declared_twice(&header.name, "constant"));
    }
    program.constants.insert(header.name.text.clone(), (header, value));
    Ok(())
}

fn add_former_name(program: &mut Program, header: Header, namespace: Namespace, now: Option<Word>) -> Checked<()> {
    check_marks(&header.marks, &[])?;
    let table =
        if namespace == Namespace::FormerRule { &mut program.former_rules } else { &mut program.former_relations };
    match table.insert(header.name.text.clone(), now.map(|now| now.text)) {
        Some(_) => Err(declared_twice(&header.name, namespace.keyword())),
        None => Ok(()),
    }
}

fn columns(program: &Program, written: &[syntax::Column]) -> Checked<Vec<Column>> {
    let mut seen = FxHashSet::default();
    let column = |column: &syntax::Column| {
        if !seen.insert(column.name.text.clone()) {
            return Err(declared_twice(&column.name, "column"));
        }
        if seen.len() > MOST_COLUMNS {
            return Err(Problem::new(column.name.span, format!("a relation may have at most {MOST_COLUMNS} columns")));
        }
        Ok(Column { name: column.name.text.clone(), sort: find_sort(program, &column.sort)? })
    };
    written.iter().map(column).collect()
}

fn add_builtin(program: &mut Program, header: Header, parameters: &[syntax::Column], result: &Word) -> Checked<()> {
    check_marks(&header.marks, &[])?;
    if program.builtin_ids.insert(header.name.text.clone(), program.builtins.next_key()).is_some() {
        return Err(declared_twice(&header.name, "builtin"));
    }
    let (parameters, result) = (columns(program, parameters)?, find_sort(program, result)?);
    program.builtins.push(Builtin { header, parameters, result });
    Ok(())
}

/// How many columns the mark `name` lists. They must be the first ones, in order.
fn leading_columns(header: &Header, name: &str, columns: &[Column]) -> Checked<Option<usize>> {
    let Some(mark) = header.marks.get(name) else { return Ok(None) };
    for (place, argument) in mark.arguments.iter().enumerate() {
        if columns.get(place).is_none_or(|column| column.name != argument.text) {
            return Err(Problem::new(argument.span, format!("`{name}` must list the first columns, in order")));
        }
    }
    Ok(Some(mark.arguments.len()))
}

fn lattice_of(
    program: &Program,
    header: &Header,
    lattice: bool,
    written: &[syntax::Column],
) -> Checked<Option<Lattice>> {
    let plain = &written[..written.len().saturating_sub(usize::from(lattice))];
    if let Some(wrapper) = plain.iter().find_map(|column| column.lattice.as_ref()) {
        return Err(Problem::new(wrapper.span, "only the last column of a `lattice` can have this type"));
    }
    if !lattice {
        return Ok(None);
    }
    let last = written.last().and_then(|column| Some((column.lattice.as_ref()?.text.as_str(), &column.sort)));
    let is_number = |sort| find_sort(program, sort).is_ok_and(|sort| program.base(sort) == SortId::INT);
    match last {
        Some(("Min", sort)) if is_number(sort) => Ok(Some(Lattice::Min)),
        Some(("Max", sort)) if is_number(sort) => Ok(Some(Lattice::Max)),
        Some(("Flat", _)) => Ok(Some(Lattice::Flat)),
        _ => Err(Problem::new(header.name.span, "the last column of a lattice is `Min<Int>`, `Max<Int>` or `Flat<T>`")),
    }
}

pub fn add_relation(
    program: &mut Program,
    header: Header,
    public: bool,
    lattice: bool,
    written: &[syntax::Column],
) -> Checked<()> {
    check_marks(&header.marks, RELATION_MARKS)?;
    if program.relation_ids.contains_key(&header.name.text) {
        return Err(declared_twice(&header.name, "relation"));
    }
    let columns = columns(program, written)?;
    let (input, given) = (leading_columns(&header, "input", &columns)?, leading_columns(&header, "given", &columns)?);
    let plan_key = leading_columns(&header, "plan", &columns)?;
    let is_module_wide = header.marks.has("module");
    let local = columns.iter().zip(written).find(|(column, _)| is_module_wide && !program.is_module_wide(column.sort));
    if let Some((_, column)) = local {
        let problem = Problem::new(column.sort.span, format!("a {} belongs to one function", column.sort.text));
        return Err(problem.help("a relation of the module holds numbers, names, types, nodes and globals"));
    }
    let whole = plan_key.is_some()
        || ["invariant", "edit", "external"].iter().any(|mark| header.marks.has(mark))
        || is_module_wide && input.is_none();
    let kind = match (input, given, lattice_of(program, &header, lattice, written)?) {
        (None, None, None) => Kind::Stored,
        (None, None, Some(lattice)) => Kind::Lattice(lattice),
        (Some(_), None, None) if !whole => Kind::Input,
        (None, Some(_), None) if !whole => Kind::OnDemand,
        _ => return Err(Problem::new(header.name.span, "an `input` or `given` relation can be nothing else as well")),
    };
    let relation = Relation {
        public,
        columns: columns.into(),
        kind,
        given: input.or(given).unwrap_or(0),
        plan_key,
        candidates: None,
        rules: Vec::new(),
        stratum: StratumId::new(0),
        lasting: kind == Kind::Input && header.marks.has("lasting"),
        scope: match (kind, is_module_wide, header.marks.has("external")) {
            (Kind::Input, true, _) => Scope::Anywhere,
            (_, true, _) => Scope::Module,
            (_, false, true) => Scope::External,
            (_, false, false) => Scope::Function,
        },
        transient: false,
        header: header.into(),
    };
    let unknown = [relation.sentence(), relation.header.marks.text("refusal").unwrap_or_default()]
        .into_iter()
        .flat_map(|sentence| sentence.split('{').skip(1))
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .find(|name| relation.columns.iter().all(|column| column.name != *name));
    if let Some(name) = unknown {
        let problem =
            Problem::new(relation.header.span, format!("the sentence names `{{{name}}}`, which is no column"));
        return Err(problem.suggest(name, relation.columns.iter().map(|column| column.name.as_str())));
    }
    program.relation_ids.insert(relation.name().to_owned(), program.relations.next_key());
    program.relations.push(relation);
    Ok(())
}

/// Resolves the marks that name a relation.
fn link_marks(program: &mut Program) -> Checked<()> {
    let named = |program: &Program, header: &Header, mark| {
        let word = header.marks.get(mark).and_then(|mark| mark.arguments.first());
        word.map(|word| Ok((find_relation(program, word)?, word.span))).transpose()
    };
    let bases = |program: &Program, relation: RelationId| -> Vec<SortId> {
        program.relations[relation].columns.iter().map(|column| program.base(column.sort)).collect()
    };
    for sort in program.sorts.keys() {
        if let Some((list, span)) = named(program, &program.sorts[sort].header, "listed_by")? {
            let relation = &program.relations[list];
            let base = program.base(sort);
            if (base == sort && relation.kind != Kind::Input) || relation.given != 0 || bases(program, list) != [base] {
                return Err(Problem::new(span, "this must be an input with one column, of this type"));
            }
            program.sorts[sort].listed_by = Some(list);
        }
    }
    for verdict in program.relations.keys() {
        if let Some((candidates, span)) = named(program, &program.relations[verdict].header, "verdict")? {
            let columns = bases(program, candidates);
            let has_key = columns.len() >= program.relations[verdict].given.max(1);
            if program.relations[candidates].given != 0 || !bases(program, verdict).starts_with(&columns) || !has_key {
                return Err(Problem::new(
                    span,
                    "candidates must be a stored relation with the first columns of the verdict",
                ));
            }
            program.relations[verdict].candidates = Some(candidates);
        }
        if let Some((fallback, span)) = named(program, &program.relations[verdict].header, "fallback")?
            && bases(program, fallback) != bases(program, program.relations[verdict].candidates.unwrap_or(verdict))
        {
            return Err(Problem::new(span, "a fallback must have the columns of its verdict"));
        }
        let key = bases(program, program.relations[verdict].candidates.unwrap_or(verdict));
        for mark in ["help", "detail"] {
            if let Some((aside, span)) = named(program, &program.relations[verdict].header, mark)?
                && (!bases(program, aside).starts_with(&key) || program.relations[aside].given > key.len())
            {
                return Err(Problem::new(span, format!("a {mark} must start with the columns of its verdict")));
            }
        }
    }
    Ok(())
}
