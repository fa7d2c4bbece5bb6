//! Holds the ascent programs and the tracing evaluator to the same relations and output, on every test input.

use std::collections::BTreeSet;
use std::path::Path;

use cranelift_entity::EntityRef;
use fastrand::Rng;

use super::{CallGraph, Options, Pass, RuleSet, Runner};
use crate::datalog::front::problem::Source;
use crate::datalog::front::syntax::{Condition, ConditionKind, Item};
use crate::datalog::{Cell, Database, Kind, RelationId, RuleId, Tables, front};
use crate::text;

fn rows<'a>(database: Database<'a>, relation: RelationId) -> BTreeSet<&'a [Cell]> {
    database.table(relation).rows().collect()
}

/// Optimises a file with the compiled rules, and derives each round again with the traced ones.
fn compare_relations(name: &str, bytes: &[u8], compiled: &RuleSet, traced: &RuleSet, options: &Options) {
    let Ok(module) = text::read(name, bytes.to_vec()) else { return };
    let (context, program) = (&module.context, compiled.program());
    let runner = Runner {
        context,
        rules: compiled,
        module: &compiled.module_facts(&module, &[]).expect("it has facts"),
        options,
    };
    let graph = CallGraph::new(&module.functions);
    for function in &module.functions {
        let outcome = runner.run_in(&graph, &mut function.clone(), &mut |round| {
            let other = Database { engine: traced.engine(), host: round.facts, tables: &Tables::new(program, false) };
            let stored = program.relations.iter().filter(|(_, it)| matches!(it.kind, Kind::Stored | Kind::Lattice(_)));
            for (id, relation) in stored.filter(|(_, relation)| !relation.transient) {
                let (relation, pass, number) = (relation.name(), round.pass, round.number);
                assert_eq!(
                    rows(round.database, id),
                    rows(other, id),
                    "{relation} in round {number} of {pass}, in {name}"
                );
            }
        });
        outcome.unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}

fn output(name: &str, bytes: &[u8], rules: &RuleSet, options: &Options) -> Option<Vec<u8>> {
    let (mut module, mut output) = (text::read(name, bytes.to_vec()).ok()?, Vec::new());
    super::optimize(&mut module, rules, options).unwrap_or_else(|error| panic!("{name}: {error}"));
    text::write(&module, false, &mut output).ok().map(|()| output)
}

#[test]
fn the_engines_agree() {
    let mut everything = RuleSet::builtin();
    everything.enable_all();
    let tests = walkdir::WalkDir::new(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")).into_iter().flatten();
    let paths: Vec<_> = tests.filter(|entry| entry.path().extension().is_some_and(|it| it == "ll")).collect();
    assert!(!paths.is_empty());
    for (compiled, passes) in [
        (RuleSet::builtin(), Pass::DEFAULT),
        (RuleSet::builtin(), &[Pass::Licm, Pass::Mem2reg]),
        (everything, Pass::DEFAULT),
    ] {
        let (traced, options) = (compiled.clone().traced(), Options { passes: passes.to_vec(), ..Options::default() });
        for entry in &paths {
            let (name, bytes) =
                (entry.path().display().to_string(), std::fs::read(entry.path()).expect("it is readable"));
            compare_relations(&name, &bytes, &compiled, &traced, &options);
            assert!(output(&name, &bytes, &compiled, &options) == output(&name, &bytes, &traced, &options), "{name}");
        }
    }
}

/// Compiled code serves what an edit leaves alone, so it must not presume anything of what the edit has changed.
#[test]
fn edited_rules_give_the_same_with_compiled_code_as_without() {
    let (mut sources, mut random) = (RuleSet::builtin_sources(), Rng::with_seed(2));
    let added = "/// `{number}` is a number.\nrelation declared_first(number: Int);\n";
    sources.files.insert(0, Source { name: "added.dl".into(), text: added.into() });
    let items = front::parse(&sources).expect("the built-in rules parse");
    let text = crate::check::generate(1, 30);
    let outcome = |rules: &RuleSet| {
        let (mut module, mut output) = (text::read("", text.clone().into_bytes()).ok()?, Vec::new());
        super::optimize(&mut module, rules, &Options::default()).ok()?;
        text::write(&module, false, &mut output).ok().map(|()| output)
    };
    let (usual, mut changed) = (outcome(&RuleSet::builtin()), 0);
    for tried in 0..200 {
        // Which edits are drawn changes with every new rule, so it goes on until enough of them have mattered.
        if tried >= 40 && changed > 10 {
            break;
        }
        let mut items = items.clone();
        items.retain(|item| !matches!(item, Item::Rule(_)) || random.u32(..200) > 0);
        for item in &mut items {
            let Item::Rule(rule) = item else { continue };
            let is_test = |it: &Condition| matches!(it.kind, ConditionKind::Absent(_));
            rule.body.retain(|condition| !is_test(condition) || random.u32(..100) > 0);
        }
        let Ok(mut rules) = RuleSet::from_items(sources.clone(), items) else { continue };
        let engine = rules.engine();
        assert!(engine.compiled.values().filter(|&&it| it).count() > engine.program.relations.len() / 2);
        rules.switch(RuleId::new(random.usize(..engine.program.rules.len())), false);
        rules = rules.with_optional(random.bool());
        let mixed = outcome(&rules);
        assert!(mixed == outcome(&rules.traced()));
        changed += usize::from(mixed.is_some() && mixed != usual);
    }
    assert!(changed > 10, "only {changed} edits changed the output");
}

/// Derives `number` for one function after another, in the same tables, and shows `check` each outcome.
fn derive_twice(added: &str, check: impl Fn(Database)) {
    let mut sources = RuleSet::builtin_sources();
    let added = format!("/// `{{number}}` is a number.\nrelation number(number: Int);\n{added}");
    sources.files.push(Source { name: "added.dl".into(), text: added.into() });
    let items = front::parse(&sources).expect("the rules parse");
    let rules = RuleSet::from_items(sources, items).expect("the rules are right").with_optional(true);
    let module = text::read("", "define void @f() {\n  ret void\n}\n".into()).expect("it is IR");
    let shared = rules.module_facts(&module, &[]).expect("it has facts");
    let facts = crate::facts::Facts::new(&module.context, &module.functions[0], &shared, "none");
    let (program, mut tables) = (rules.program(), Tables::new(rules.program(), false));
    for _ in 0..2 {
        tables.clear();
        let database = Database { engine: rules.engine(), host: &facts, tables: &tables };
        assert!(!database.is_empty(program.find_relation("number").expect("it is declared")));
        check(database);
    }
}

/// What `why` tries for a function must not depend on which had the tables before it.
#[test]
fn an_optional_rule_that_reads_no_function_fires_in_each() {
    derive_twice("/// It may be one.\n#[rule(choose_one), optional]\nnumber(1);\n", |database| {
        let fired = database.tables.fired().into_iter().map(|rule| database.program().rules[rule].name());
        assert_eq!(Vec::from_iter(fired), ["choose_one"]);
    });
}

#[test]
fn a_runaway_rule_that_reads_no_function_is_stopped_in_each() {
    let added =
        "/// It starts.\n#[rule(zero)]\nnumber(0);\n/// It goes on.\n#[rule(next)]\nnumber(n + 1) <-- number(n);\n";
    derive_twice(added, |database| assert!(database.runaway().is_some()));
}
