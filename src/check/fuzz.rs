//! What must hold of the readers on any bytes. The fuzz targets and a seeded test both call these.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::datalog::front::problem::{Source, Sources};
use crate::datalog::front::{self, syntax::Item};
use crate::{Options, Pass, RuleErrors, RuleSet, optimize, text};

/// The text is refused with a message, or it goes through every pass and the output can be read. True if it was read.
pub fn module(bytes: &[u8]) -> bool {
    static RULES: LazyLock<RuleSet> = LazyLock::new(RuleSet::builtin);
    let mut module = match text::read("input", bytes.to_vec()) {
        Ok(module) => module,
        Err(error) => return refused(error.into()),
    };
    if let Err(error) = text::verify_module(&module) {
        return refused(error.into());
    }
    let options = Options { passes: vec![Pass::Licm, Pass::Sroa, Pass::Licm], verify: true, ..Options::default() };
    optimize(&mut module, &RULES, &options).expect("valid IR can be optimised");
    let mut output = Vec::new();
    text::write(&module, false, &mut output).expect("a vector can be written");
    text::read("output", output).expect("the output is valid IR");
    true
}

/// The text, whose items replace the built-in ones of their names, is refused with a message, or the rules run to an
/// end. True if they ran.
pub fn rules(bytes: &[u8]) -> bool {
    static BUILTIN: LazyLock<Vec<Item>> =
        LazyLock::new(|| front::parse(&RuleSet::builtin_sources()).expect("the built-in rules parse"));
    let mut sources = RuleSet::builtin_sources();
    let mut own = Sources { files: vec![Source { name: "".into(), text: "".into() }; sources.files.len()] };
    let file = Source { name: "input".into(), text: String::from_utf8_lossy(bytes).into_owned().into() };
    own.files.push(file.clone());
    sources.files.push(file);
    let mut items = match front::parse(&own) {
        Ok(items) => items,
        Err(problems) => return refused(RuleErrors::new(&sources, &problems).into()),
    };
    let key = |item: &Item| (std::mem::discriminant(item), item.header().name.text.clone());
    let replaced: FxHashSet<_> = items.iter().map(key).collect();
    items.extend(BUILTIN.iter().filter(|item| !replaced.contains(&key(item))).cloned());
    let rules = match RuleSet::from_items(sources, items) {
        Ok(rules) => rules,
        Err(errors) => return refused(errors.into()),
    };
    let mut module = text::read("", super::generate(0, 3).into()).expect("the generator writes valid IR");
    // Edited rules may well give a malformed plan.
    let _ = optimize(&mut module, &rules, &Options::default());
    true
}

/// Drawing the message must not fail either.
fn refused(report: miette::Report) -> bool {
    assert!(!format!("{report:?}").is_empty());
    false
}
