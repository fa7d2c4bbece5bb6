//! Seeded property tests of the rules: relations against their definitions, and output against the order of facts.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use fastrand::Rng;
use petgraph::algo::dominators;
use petgraph::graph::DiGraph;

use super::library_tests::{assert_indexes_are_right, checking_indexes};
use super::{MemorySsa, Options, Pass, Round, RuleSet, Runner};
use crate::datalog::Cell;
use crate::datalog::front::problem::{Source, Sources};
use crate::explain::Query;
use crate::facts::{ModuleFacts, SHUFFLE};
use crate::ir::{Block, Module};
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
    let irreducible = count(&module, rules, "irreducible(_)");
    assert!(irreducible > 30, "only {irreducible} graphs were irreducible");
}

/// Rules that take every function for a large one, as the built-in passes see it.
fn as_if_large() -> RuleSet {
    let limits = ["MOST_BLOCKS_TO_STEP = 0", "SHORT_CLIMB = 2", "LONG_FRONTIER = 1"];
    let text = limits.map(|limit| format!("/// It is low.\nconst {limit};\n")).concat();
    let sources = Sources { files: vec![Source { name: "limits.dl".into(), text: text.into() }] };
    let mut rules = RuleSet::from_directory(sources, None).expect("it is valid").0;
    rules.switch_rule("any_frontier_is_wanted", false).expect("it is a rule");
    rules
}

#[test]
fn leaps_and_far_edges_agree_with_the_definitions() {
    let (mut rules, mut random) = (as_if_large(), Rng::with_seed(4));
    rules.add_facts("test", "checks_indexes").expect("it is declared");
    let graphs = (0..300).map(|number| random_graph(&mut random).replace("@f", &format!("@f{number}")));
    // The stores give MemorySSA its defs.
    let with_store = |block: usize| format!("b{block}:\n  store i8 1, ptr @g\n");
    let text = graphs.collect::<String>().replace("b2:\n", &with_store(2)).replace("b5:\n", &with_store(5));
    let mut module = read(text + "@g = global i8 0\n");
    assert_indexes_are_right("a random graph", &mut module, &rules);
    for rows in ["leap(_, _, _)", "far_edge(from, join), only_filed(from, join)", "state_leaves_by(_, _, _)"] {
        let found = count(&module, rules.clone(), rows);
        assert!(found > 50, "`{rows}` has only {found} matches");
    }
}

/// Each of a chain of tests may enter a chain of steps, which can be walked both ways.
#[test]
fn the_evaluator_climbs_ladders_in_few_steps() {
    const RUNGS: usize = 1000;
    for entered in [|rung| rung, |rung| RUNGS - 1 - rung] {
        let rung = |rung: usize| {
            let (next, entered, back) = (rung + 1, entered(rung), rung.saturating_sub(1));
            let test = format!("test{rung}:\nbr i1 %c, label %test{next}, label %step{entered}\n");
            format!("{test}step{rung}:\nbr i1 %c, label %step{next}, label %step{back}\n")
        };
        let (rungs, end) = (String::from_iter((0..RUNGS).map(rung)), "ret void");
        let body = format!("br label %test0\n{rungs}test{RUNGS}:\n{end}\nstep{RUNGS}:\n{end}");
        let module = read(format!("define void @f(i1 %c) {{\n{body}\n}}\n"));
        let rules = RuleSet::builtin().limited(Arc::new(AtomicU64::new(10_000 * RUNGS as u64)));
        assert_eq!(count(&module, rules, "immediate_dominator(block, %test0)"), RUNGS + 1);
    }
}

#[test]
fn far_edges_give_the_same_phis() {
    let mut random = Rng::with_seed(5);
    let graphs = (0..40).map(|number| {
        let graph = long_graph(&mut random, 5..80, number % 2 == 1).replace("@f", &format!("@f{number}"));
        let mut with_accesses = |line: &str| match (line, random.usize(..3), random.usize(..8)) {
            ("entry:", ..) => "entry:\n%s0 = alloca i32\n%s1 = alloca i32\n%s2 = alloca i32\n".to_owned(),
            (_, slot, 0) if line.ends_with(':') => format!("{line}\nstore i32 {}, ptr %s{slot}\n", random.u16(..)),
            (_, slot, 1) if line.ends_with(':') => {
                format!("{line}\n%v{0} = load i32, ptr %s{slot}\nstore i32 %v{0}, ptr @g\n", random.u64(..))
            }
            _ => format!("{line}\n"),
        };
        graph.lines().map(&mut with_accesses).collect::<String>()
    });
    let input = graphs.collect::<String>() + "@g = global i32 0\n";
    let optimized = |rules: &RuleSet| {
        let (mut module, mut output) = (read(input.clone()), Vec::new());
        super::optimize(&mut module, rules, &Options::default()).expect("it is optimised");
        text::write(&module, false, &mut output).expect("memory has room");
        output
    };
    let (mut rules, expected) = (as_if_large(), optimized(&RuleSet::builtin()));
    assert!(optimized(&rules) == expected);
    rules.switch_rule("slot_leaves_by_lower_source", false).expect("it is a rule");
    assert!(optimized(&rules) != expected, "no phi rests on a second source");
}

/// How many rows a query has.
fn count(module: &Module, rules: RuleSet, body: &str) -> usize {
    let query =
        Query { body, function: None, after: Vec::new(), passes: Vec::new(), round: 1, why: false, depth: None };
    query.answer(module, rules).expect("it is a query").rows.len()
}

/// A spine of blocks, some of which also jump elsewhere: back, too, if `cycles` says so.
fn long_graph(random: &mut Rng, blocks: Range<usize>, cycles: bool) -> String {
    let (blocks, reach, share) = (random.usize(blocks), random.choice([5, 60, 3000]).unwrap(), random.u8(2..5));
    let mut text = String::from("define void @f(i1 %c) {\nentry:\n  br label %b0\n");
    for block in 0..blocks {
        let least = if cycles && random.u8(..20) == 0 { block.saturating_sub(reach) } else { block + 1 };
        let far = if random.u8(..share) == 0 { block + 1 } else { random.usize(least..=blocks.min(block + reach)) };
        let [one, other] = if random.bool() { [block + 1, far] } else { [far, block + 1] };
        let _ = writeln!(text, "b{block}:\n  br i1 %c, label %b{one}, label %b{other}");
    }
    text + &format!("b{blocks}:\n  ret void\n}}\n")
}

/// Only graphs too large for the definitions have their climbs started in turns, or make long leaps.
#[test]
fn dominators_of_large_graphs_agree_with_another_algorithm() {
    let (rules, mut random) = (RuleSet::builtin(), Rng::with_seed(3));
    let relation = rules.program().find_relation("immediate_dominator").expect("it is declared");
    for number in 0..12 {
        let mut module = read(long_graph(&mut random, 1500..3000, number % 2 == 1));
        let (function, shared) = (&mut module.functions[0], ModuleFacts::empty(rules.program(), &module.context));
        let out_of = |from: Block| function.successors(from).iter().map(move |to| (from.as_u32(), to.as_u32()));
        let graph = DiGraph::<(), ()>::from_edges(function.block_order().flat_map(out_of));
        let tree = dominators::simple_fast(&graph, function.entry_block().as_u32().into());
        let edge = |node| Some([node, tree.immediate_dominator(node)?].map(|it| it.index() as Cell));
        let expected = BTreeSet::from_iter(graph.node_indices().filter_map(edge));
        let mut found = BTreeSet::new();
        let runner = Runner { context: &module.context, rules: &rules, module: &shared, options: &Options::default() };
        let mut gather = |round: &Round| found.extend(round.database.table(relation).rows().map(|it| [it[0], it[1]]));
        runner.run_passes(&[Pass::Mem2reg], None, function, &mut runner.tables(), &mut gather).expect("it runs");
        assert!(found == expected, "graph {number} differs");
    }
}

#[test]
fn a_long_ladder_of_swaps_needs_phis_only_if_its_values_differ() {
    let phis = |second: &str| {
        let mut text = String::from("define i32 @f(i1 %c, i32 %x, i32 %y) {\n%a = alloca i32\n%b = alloca i32\n");
        let _ = writeln!(text, "store i32 %x, ptr %a\nstore i32 {second}, ptr %b");
        for rung in 0..300 {
            let _ = writeln!(text, "br i1 %c, label %swap{rung}, label %on{rung}\nswap{rung}:");
            let _ = writeln!(text, "%a{rung} = load i32, ptr %a\n%b{rung} = load i32, ptr %b");
            let _ = writeln!(text, "store i32 %b{rung}, ptr %a\nstore i32 %a{rung}, ptr %b");
            let _ = writeln!(text, "br label %on{rung}\non{rung}:");
        }
        let mut module = read(text + "%last = load i32, ptr %a\nret i32 %last\n}\n");
        super::optimize(&mut module, &RuleSet::builtin(), &Options::default()).expect("it is optimised");
        let function = &module.functions[0];
        function.block_order().flat_map(|block| function.phis(block)).count()
    };
    assert_eq!((phis("%x"), phis("%y")), (0, 599));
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
