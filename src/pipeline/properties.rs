//! Seeded property tests of the rules: relations against their definitions, and output against the order of facts.

use std::collections::BTreeSet;
use std::fmt::Write;

use fastrand::Rng;

use super::{MemorySsa, Options, RuleSet, Runner};
use crate::datalog::{Cell, Database, Tables};
use crate::facts::{Encode, Facts, ModuleFacts, SHUFFLE};
use crate::ir::{Block, Function, Module};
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

/// The blocks that `start` leads to, itself included, when `removed` is taken out of the graph.
fn reached(function: &Function, start: Block, removed: Option<Block>) -> BTreeSet<Block> {
    let (mut seen, mut pending) = (BTreeSet::new(), vec![start]);
    while let Some(block) = pending.pop() {
        if Some(block) != removed && seen.insert(block) {
            pending.extend(function.successors(block));
        }
    }
    seen
}

/// The transitive closure of a relation.
fn closure(blocks: &BTreeSet<Block>, related: impl Fn(Block, Block) -> bool) -> BTreeSet<(Block, Block)> {
    let pairs = || blocks.iter().flat_map(|&from| blocks.iter().map(move |&to| (from, to)));
    let mut closed: BTreeSet<_> = pairs().filter(|&(from, to)| related(from, to)).collect();
    for &via in blocks {
        let leads = |&(from, to): &_| closed.contains(&(from, via)) && closed.contains(&(via, to));
        let found: Vec<_> = pairs().filter(leads).collect();
        closed.extend(found);
    }
    closed
}

fn holds(database: &Database, relation: &str, blocks: [Block; 2]) -> bool {
    let row: [Cell; 2] = blocks.map(Encode::encode);
    let relation = database.program().relation_ids[relation];
    database.each_row(relation, 0b11, &row, &mut |_| std::ops::ControlFlow::Break(())).is_break()
}

#[test]
fn dominators_frontiers_and_loops_agree_with_their_definitions() {
    let rules = RuleSet::builtin();
    let (mut random, mut irreducible) = (Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let text = random_graph(&mut random);
        let Module { context, functions, .. } = &read(text.clone());
        let (function, shared) = (&functions[0], ModuleFacts::empty(rules.program(), context));
        let (facts, tables) = (Facts::new(context, function, &shared, "licm"), Tables::new(rules.program(), false));
        let database = Database { engine: rules.engine(), host: &facts, tables: &tables };

        let entry = function.entry_block();
        let live = reached(function, entry, None);
        let dominates = |d, b| !reached(function, entry, Some(d)).contains(&b);
        let predecessors = |b| live.iter().copied().filter(move |&p| function.successors(p).contains(&b));
        for (&d, &b) in live.iter().flat_map(|d| live.iter().map(move |b| (d, b))) {
            assert_eq!(holds(&database, "dominates", [d, b]), dominates(d, b), "{d} over {b} in\n{text}");
            let mut latches = predecessors(d).filter(|&p| dominates(d, p));
            let in_loop = latches.any(|latch| b == d || reached(function, b, Some(d)).contains(&latch));
            assert_eq!(holds(&database, "in_loop", [d, b]), in_loop, "{b} in loop {d} in\n{text}");
        }
        let ends = |d, b| predecessors(b).any(|p| dominates(d, p)) && (d == b || !dominates(d, b));
        let derived = closure(&live, |d, b| holds(&database, "frontier", [d, b]));
        assert_eq!(derived, closure(&live, ends), "the iterated frontiers in\n{text}");
        let cycles_back = |from, to| reached(function, to, None).contains(&from);
        let headless = |&b: &Block| {
            predecessors(b).any(|p| cycles_back(p, b)) && !live.iter().any(|&h| holds(&database, "in_loop", [h, b]))
        };
        irreducible += usize::from(live.iter().any(headless));
    }
    assert!(irreducible > 50, "only {irreducible} graphs were irreducible");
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
                runner.run(function, &mut |_| {}).expect("it is optimised");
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
