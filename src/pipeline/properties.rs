//! Seeded property tests of the rules: relations against their definitions, and output against the order of facts.

use std::fmt::Write;

use fastrand::Rng;

use super::library_tests::{assert_indexes_are_right, checking_indexes};
use super::{MemorySsa, Options, RuleSet, Runner};
use crate::explain::Query;
use crate::facts::{ModuleFacts, SHUFFLE};
use crate::ir::Module;
use crate::text;

fn read(text: String) -> Module {
    text::read("generated.ll", text.into_bytes()).expect("generated IR is valid")
}

/// Edges go anywhere but to the entry, so many graphs are irreducible, and many have unreachable blocks.
fn random_graph(random: &mut Rng) -> String {
    let blocks = random.usize(2..14);
    let mut text = String::from("define void @f(i32 %way) {\n");
    for block in 0..blocks {
        let cases: String =
            (0..random.usize(..3)).map(|case| format!("i32 {case}, label %b{} ", random.usize(1..blocks))).collect();
        let _ = match random.usize(..8) {
            0 if block > 0 => writeln!(text, "b{block}:\n  ret void"),
            _ => writeln!(text, "b{block}:\n  switch i32 %way, label %b{} [ {cases}]", random.usize(1..blocks)),
        };
    }
    text + "}\n"
}

#[test]
fn dominators_frontiers_and_loops_agree_with_their_definitions() {
    let (rules, mut random) = (checking_indexes(), Rng::with_seed(1));
    let graphs = (0..600).map(|number| random_graph(&mut random).replace("@f", &format!("@f{number}")));
    let mut module = read(graphs.collect());
    assert_indexes_are_right("a random graph", &mut module, &rules);
    let query = Query {
        body: "irreducible(_)",
        function: None,
        after: Vec::new(),
        passes: Vec::new(),
        round: 1,
        why: false,
        depth: None,
    };
    let irreducible = query.answer(&module, rules).expect("it is a query").rows.len();
    assert!(irreducible > 30, "only {irreducible} graphs were irreducible");
}

#[test]
fn the_order_of_facts_does_not_show_in_the_output() {
    let mut rules = RuleSet::builtin().traced();
    rules.enable_all();
    for seed in 0..3 {
        let optimized = |shuffle: Option<u64>| {
            SHUFFLE.set(shuffle.map(Rng::with_seed));
            let mut module = read(crate::check::generate(seed, 40));
            let shared = ModuleFacts::empty(rules.program(), &module.context);
            let runner =
                Runner { context: &module.context, rules: &rules, module: &shared, options: &Options::default() };
            for function in &mut module.functions {
                runner.run_and_ask(function, &mut runner.tables(), &mut |_| {}).expect("it is optimised");
            }
            let mut output = Vec::new();
            text::write(&module, false, &mut output).expect("memory has room");
            output
        };
        let in_order = optimized(None);
        assert!((1..3).all(|shuffle| optimized(Some(shuffle)) == in_order), "module {seed} differs");
    }
}

#[test]
fn updated_memory_ssa_equals_a_rebuilt_one() {
    let rules = RuleSet::builtin();
    let (mut random, mut edits) = (Rng::with_seed(2), 0);
    for _ in 0..300 {
        let mut text = String::from("@g = global i8 0\n");
        for line in random_graph(&mut random).lines() {
            let accesses = if line.ends_with(':') { random.usize(..5).saturating_sub(2) } else { 0 };
            text += line;
            (0..accesses).for_each(|_| text += ["\n  store i8 1, ptr @g", "\n  load i8, ptr @g"][random.usize(..2)]);
            text += "\n";
        }
        let mut module = read(text.clone());
        let mut memory = MemorySsa::new(&mut module, "f", &rules).expect("it is defined");
        for _ in 0..8 {
            let instructions = memory.instructions();
            let accesses: Vec<_> = instructions.iter().filter(|&&id| memory.defining_access(id).is_some()).collect();
            let Some(&access) = random.choice(accesses) else { break };
            let anchor = instructions[random.usize(..instructions.len())];
            let edited = match random.usize(..3) {
                0 => memory.insert_copy(access, anchor).map(drop),
                1 => memory.move_before(access, anchor),
                _ => memory.remove(access),
            };
            edited.and_then(|()| memory.verify()).unwrap_or_else(|error| panic!("{error}, starting from\n{text}"));
            edits += 1;
        }
    }
    assert!(edits > 1500, "only {edits} edits were made");
}
