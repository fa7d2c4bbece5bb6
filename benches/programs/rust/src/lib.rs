//! The Rust workload: graph algorithms, maps, sorting, JSON, and panics that unwind through destructors.

use std::collections::BTreeMap;
use std::panic;

use indexmap::IndexMap;
use petgraph::algo::{dijkstra, dominators, tarjan_scc};
use petgraph::graph::{DiGraph, NodeIndex};

const NODES: u32 = 10_000;

struct Random(u32);

impl Random {
    fn below(&mut self, bound: u32) -> u32 {
        self.0 = self.0.wrapping_mul(1_103_515_245).wrapping_add(12_345);
        (self.0 >> 8) % bound
    }
}

fn graphs(random: &mut Random) {
    let edges = (0..NODES * 3).map(|edge| (edge / 3, random.below(NODES), random.below(100)));
    let graph = DiGraph::<(), u32>::from_edges(edges);
    let root = NodeIndex::new(0);
    let distances = dijkstra(&graph, root, None, |edge| *edge.weight());
    let tree = dominators::simple_fast(&graph, root);
    let below_root = graph.node_indices().filter(|&node| tree.immediate_dominator(node) == Some(root)).count();
    println!("graph {} {below_root} {}", distances.values().sum::<u32>(), tarjan_scc(&graph).len());
}

fn maps(random: &mut Random) {
    let mut words = IndexMap::<String, Vec<u32>>::new();
    for position in 0..30_000 {
        words.entry(format!("{:x}", random.below(4000))).or_default().push(position);
    }
    words.sort_by(|_, left, _, right| right.len().cmp(&left.len()));
    println!("commonest {:?}", words.first());
    let text = serde_json::to_string_pretty(&words.into_iter().collect::<BTreeMap<_, _>>()).expect("keys are strings");
    let value: serde_json::Value = serde_json::from_str(&text).expect("it was just written");
    println!("json {} {} {:?}", text.len(), value["ff"], serde_json::from_str::<Vec<(u8, f64)>>("[[1, 2.5], [300]]"));
}

fn panics(random: &mut Random) {
    panic::set_hook(Box::new(|_| ()));
    let lookup = |index: u32| (0..8).map(|number| number.to_string()).collect::<Vec<_>>()[index as usize].len();
    let caught = (0..2000).map(|_| random.below(10)).filter(|&index| panic::catch_unwind(|| lookup(index)).is_err());
    println!("panics {}", caught.count());
}

#[unsafe(no_mangle)]
extern "C" fn main() -> i32 {
    let mut random = Random(7);
    graphs(&mut random);
    maps(&mut random);
    panics(&mut random);
    0
}
