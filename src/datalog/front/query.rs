//! Checks a query: conditions, after any helper rules. A helper needs no name, comment or declaration.

use super::parser::Asked;
use super::problem::Problem;
use super::program::{self, Program, SortId};
use super::syntax::{self, Column, ExpressionKind, Header, Item, Word};
use super::{declarations, parser, resolve, strata};

/// Adds the helpers to `program`. The head of the result lists the named variables of the conditions.
pub fn check_query(program: &mut Program, file: usize, text: &str) -> Result<program::Rule, Problem> {
    let (items, asked) = parser::parse_query(file, text)?;
    let first_helper = program.relations.next_key();
    let first = |mut problems: Vec<Problem>| problems.remove(0);
    let mut rules = Vec::new();
    for item in declarations::add_all(program, items).map_err(first)? {
        match item {
            Item::Rule(mut rule) => {
                let Header { name, doc, .. } = &mut rule.header;
                if name.text.is_empty() {
                    *name = Word { text: format!("helper {}", rules.len() + 1), span: rule.head.span };
                }
                if doc.is_empty() {
                    *doc = "A helper of the query.".to_owned();
                }
                rules.push(rule);
            }
            other => return Err(Problem::new(other.header().name.span, "a query cannot declare this")),
        }
    }
    for (_, relation) in program.relations.iter().filter(|(id, _)| *id >= first_helper) {
        if relation.kind == program::Kind::Input || relation.is_result() || relation.scope == program::Scope::External {
            return Err(Problem::new(
                relation.header.name.span,
                "a query can declare only relations that its rules derive",
            ));
        }
    }
    let is_known =
        |rule: &&syntax::Rule| program.find_relation(&rule.head.relation.text).is_some_and(|id| id < first_helper);
    if let Some(Word { text, span }) = rules.iter().find(is_known).map(|rule| &rule.head.relation) {
        let problem = Problem::new(*span, format!("there is already a relation called `{text}`"));
        return Err(
            problem.help("give the helper another name; rules for that relation belong in a `--rules` directory")
        );
    }
    declare_heads(program, &rules)?;
    rules.into_iter().try_for_each(|rule| resolve::add_rule(program, rule))?;
    if program.relations.next_key() > first_helper {
        program.strata.clear();
        strata::stratify(program).map_err(first)?;
    }
    let body = match asked {
        Asked::Conditions(body) => body,
        Asked::Relation(name) => vec![all_rows(program, name)?],
    };
    resolve::query(program, body)
}

fn all_rows(program: &Program, relation: Word) -> Result<syntax::Condition, Problem> {
    let (span, columns) = (relation.span, &program.relations[declarations::find_relation(program, &relation)?].columns);
    let arguments = columns.iter().map(|it| syntax::Expression { kind: ExpressionKind::Word(it.name.clone()), span });
    let kind = syntax::ConditionKind::Holds(syntax::Atom { relation, arguments: arguments.collect(), span });
    Ok(syntax::Condition { kind, marks: syntax::Marks::default(), span })
}

/// A relation takes its types from the first of its rules that reads only relations whose types are known.
fn declare_heads(program: &mut Program, rules: &[syntax::Rule]) -> Result<(), Problem> {
    loop {
        let is_new = |rule: &&syntax::Rule| program.find_relation(&rule.head.relation.text).is_none();
        let pending: Vec<_> = rules.iter().filter(is_new).collect();
        let waits = |rule: &syntax::Rule| {
            let mut atoms = rule.body.iter().filter_map(|condition| match &condition.kind {
                syntax::ConditionKind::Holds(atom) | syntax::ConditionKind::Absent(atom) => Some(atom),
                syntax::ConditionKind::Aggregate { over, .. } => Some(over),
                _ => None,
            });
            atoms.any(|atom| pending.iter().any(|other| other.head.relation.text == atom.relation.text))
        };
        match (pending.iter().find(|rule| !waits(rule)), pending.first()) {
            (Some(rule), _) => declare_head(program, rule)?,
            (None, Some(rule)) => {
                let Word { text, span } = &rule.head.relation;
                return Err(Problem::new(
                    *span,
                    format!("every rule for `{text}` rests on a helper that has no start"),
                )
                .help("add a rule that does not recurse"));
            }
            (None, None) => return Ok(()),
        }
    }
}

fn declare_head(program: &mut Program, rule: &syntax::Rule) -> Result<(), Problem> {
    let sorts = resolve::sorts_after(program, rule.body.clone(), &rule.head.arguments)?;
    let mut columns: Vec<Column> = Vec::new();
    for (argument, sort) in rule.head.arguments.iter().zip(sorts) {
        if sort == SortId::TRUTH {
            return Err(Problem::new(argument.span, "a comparison is not a value"));
        }
        let word = |text: &str| Word { text: text.to_owned(), span: argument.span };
        let name = match &argument.kind {
            ExpressionKind::Word(name)
                if name.starts_with(char::is_lowercase) && columns.iter().all(|other| other.name.text != *name) =>
            {
                word(name)
            }
            _ => word(&format!("column_{}", columns.len() + 1)),
        };
        columns.push(Column { name, sort: word(program.sort_name(sort)), lattice: None });
    }
    let header = Header { name: rule.head.relation.clone(), span: rule.head.span, ..Header::default() };
    declarations::add_relation(program, header, false, false, &columns)
}
