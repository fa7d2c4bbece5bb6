//! Tests of the rules as a library: public relations answer everywhere, and tuned forms equal their definitions.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Options, Pass, RuleSet};
use crate::datalog::{Kind, Relation};
use crate::explain::{Query, Row};
use crate::ir::Module;
use crate::text;

const ACCESSES: &str = include_str!("../../tests/library/accesses.ll");

fn read(text: &str) -> Module {
    text::read("test.ll", text.into()).expect("it is valid")
}

/// The rows of `relation`, unless it has a key that cannot be listed.
fn rows(rules: &RuleSet, module: &Module, relation: &str, pass: Pass) -> Option<BTreeSet<Vec<String>>> {
    let query = Query {
        body: relation,
        function: None,
        after: Vec::new(),
        passes: vec![pass],
        round: 1,
        why: false,
        depth: None,
    };
    query.answer(module, rules.clone()).ok().map(|answer| answer.rows.iter().map(Row::words).collect())
}

fn public(rules: &RuleSet) -> impl Iterator<Item = &Relation> {
    rules.program().relations.values().filter(|it| it.kind != Kind::Input && (it.public || it.candidates.is_some()))
}

#[test]
fn no_public_relation_depends_on_the_pass() {
    let (rules, module, mut filled) = (RuleSet::builtin(), read(ACCESSES), 0);
    for name in public(&rules).map(Relation::name) {
        let Some(expected) = rows(&rules, &module, name, Pass::Licm) else { continue };
        for pass in [Pass::Mem2reg, Pass::Sroa, Pass::Declared("memssa"), Pass::Declared("other")] {
            assert_eq!(rows(&rules, &module, name, pass).as_ref(), Some(&expected), "{name} in {pass}");
        }
        filled += usize::from(!expected.is_empty());
    }
    assert!(filled > 70, "only {filled} relations have rows");
}

/// A relation that can be asked only with a key of names or numbers is covered by what it reads.
#[test]
fn no_public_relation_reads_the_pass_where_an_exhaustive_rule_does_not_cover_it() {
    let rules = RuleSet::builtin();
    let program = rules.program();
    let is_covered = |rule| {
        let head = &program.relations[program.rules[rule].head.relation];
        head.rules.iter().any(|&other| program.rules[other].is_exhaustive) && head.name().starts_with("wants_")
    };
    let roots = program.relations.iter().filter(|(_, it)| it.public || it.candidates.is_some()).map(|(id, _)| id);
    assert!(!program.reached_from(roots, |rule| !is_covered(rule))[program.relation_ids["running"]]);
}

#[test]
fn no_public_relation_depends_on_a_loop_around_the_code() {
    let rules = RuleSet::builtin();
    let (looped, straight) =
        (read(ACCESSES), read(&ACCESSES.replace("label %body, label %exit", "label %exit, label %exit")));
    let (program, mut filled) = (rules.program(), 0);
    // These speak of the blocks themselves, or of what flows along their edges.
    let is_about_flow = |relation: &Relation| {
        relation.columns.iter().any(|it| ["Block", "MemoryState"].contains(&program.base_name(it.sort)))
            || rules.sources().files[relation.header.span.file].name.starts_with("rules/ssa/")
    };
    for name in public(&rules).filter(|it| !is_about_flow(it)).map(Relation::name) {
        let without_branches = |module| {
            let rows = rows(&rules, module, name, Pass::Licm).unwrap_or_default();
            Vec::from_iter(rows.into_iter().filter(|row| !row.iter().any(|cell| cell.starts_with("br i1"))))
        };
        let expected = without_branches(&looped);
        assert_eq!(without_branches(&straight), expected, "{name}");
        filled += usize::from(!expected.is_empty());
    }
    assert!(filled > 40, "only {filled} relations have rows");
    let loads = |module| rows(&rules, module, "clobber(load, _)", Pass::Licm).expect("it can be listed");
    assert!(loads(&looped).len() > 3 && loads(&looped) == loads(&straight));
}

/// Runs the invariants of `rules/checks` on the input as it stands.
pub(super) fn assert_indexes_are_right(name: &str, module: &mut Module, rules: &RuleSet) {
    let options = Options { passes: vec![Pass::Mem2reg], verify: true, ..Options::default() };
    super::optimize(module, rules, &options).unwrap_or_else(|error| panic!("{name}: {error}"));
}

pub(super) fn checking_indexes() -> RuleSet {
    let mut rules = RuleSet::builtin().exhaustive();
    rules.add_facts("test", "checks_indexes").expect("it is declared");
    rules
}

#[test]
fn the_indexes_equal_their_definitions() {
    let rules = checking_indexes();
    let tests = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/licm")).into_iter().flatten();
    let files = tests
        .filter_map(|entry| Some((entry.path().display().to_string(), std::fs::read_to_string(entry.path()).ok()?)));
    let generated = (0..2).map(|seed| (format!("seed {seed}"), crate::check::generate(seed, 12)));
    let mut checked = 0;
    for (name, text) in files.chain(generated) {
        if let Ok(mut module) = text::read(&name, text.into_bytes()) {
            assert_indexes_are_right(&name, &mut module, &rules);
            checked += 1;
        }
    }
    assert!(checked > 15, "only {checked} modules were checked");
}

#[test]
fn a_broken_index_is_noticed() {
    for (rule, invariant) in [
        ("other_object_may_alias", "alias_index_differs"),
        ("objects_differ_in_origin", "alias_index_differs"),
        ("within_loop_range", "differs"),
        ("phi_after_def", "memory_ssa_differs"),
        ("stop_at_earliest", "guarantee_differs"),
    ] {
        let mut rules = checking_indexes();
        rules.switch_rule(rule, false).expect("it is a rule");
        let options = Options { passes: vec![Pass::Mem2reg], verify: true, ..Options::default() };
        let error = super::optimize(&mut read(ACCESSES), &rules, &options).expect_err(rule).to_string();
        assert!(error.contains(invariant), "{rule}: {error}");
    }
}
