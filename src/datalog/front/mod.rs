//! Reads and checks rule files. The build script shares this module, so it imports nothing else from the crate.

mod declarations;
mod deferred;
mod dependencies;
pub mod lexer;
mod names;
mod parser;
mod passes;
pub mod problem;
pub mod program;
mod query;
mod resolve;
mod strata;
pub mod syntax;

pub use declarations::{RELATION_MARKS, RULE_MARKS};
use problem::{Problem, Sources};
use program::Program;
pub use query::check_query;
use syntax::Item;

/// The items of every file, or the first syntax error of each file that has one.
pub fn parse(sources: &Sources) -> Result<Vec<Item>, Vec<Problem>> {
    let (mut items, mut problems) = (Vec::new(), Vec::new());
    for (file, source) in sources.files.iter().enumerate() {
        match parser::parse_file(file, &source.text) {
            Ok(parsed) => items.extend(parsed),
            Err(problem) => problems.push(problem),
        }
    }
    if problems.is_empty() { Ok(items) } else { Err(problems) }
}

/// Resolves names, checks types and bindings, and orders the relations into strata.
/// The strings and relations of `known` keep their numbers, so that its compiled code can serve this program too.
pub fn check(mut items: Vec<Item>, known: &Program) -> Result<Program, Vec<Problem>> {
    items.sort_by_cached_key(|item| match item {
        Item::Relation { header, .. } => known.find_relation(&header.name.text).unwrap_or(known.relations.next_key()),
        _ => known.relations.next_key(),
    });
    let mut program = Program { names: known.names.clone(), ..Program::default() };
    let rest = declarations::declare(&mut program, items)?;
    let add = |item| match item {
        Item::Rule(rule) => resolve::add_rule(&mut program, rule).err(),
        Item::Rewrite { header, triggers } => passes::add_rewrite(&mut program, header, &triggers).err(),
        Item::Pass { header, steps } => passes::add_pass(&mut program, header, &steps).err(),
        _ => None,
    };
    let problems: Vec<_> = rest.into_iter().filter_map(add).collect();
    if !problems.is_empty() {
        return Err(problems);
    }
    strata::stratify(&mut program)?;
    Ok(program)
}

/// The words of some rule text, without its layout and its plain comments.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let tokens = <lexer::Token as logos::Logos>::lexer(text).spanned().filter_map(|(_, range)| text.get(range));
    let meant = tokens.filter(|token| !token.starts_with("//") || token.starts_with("///"));
    meant.flat_map(|token| token.trim_start_matches("///").split_whitespace())
}
