//! How often each block runs: by a profile's branch weights if there is one, and else by its depth in loops.

use std::collections::BTreeMap;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;

use crate::explain::search::Search;
use crate::facts::Facts;
use crate::ir::{Block, Context, Function, Metadata, Opcode};
use crate::rewrite::rows::{BlockRank, DirectlyIn, Latch};

/// Without a profile, a loop is taken to make this many trips.
const TRIPS: f64 = 10.0;

/// A loop that a profile never saw end is taken to make this many.
const MOST_TRIPS: f64 = 1e9;

/// How likely an edge to a block that ends the program is, beside an exit of a loop.
const DEAD_END: f64 = 0.001;

pub struct Frequencies {
    pub is_counted: bool,
    runs: SecondaryMap<Block, f64>,
    trips: SecondaryMap<Block, f64>,
    pub nest: Nest,
}

/// The loops of a function, each known by its header.
pub struct Nest {
    latches: SecondaryMap<Block, Vec<Block>>,
    directly_in: FxHashMap<Block, Block>,
}

impl Nest {
    fn new(search: Search) -> Nest {
        let mut latches = SecondaryMap::<_, Vec<_>>::new();
        search.rows::<Latch>(&[]).into_iter().for_each(|row| latches[row.lp].push(row.latch));
        Nest { latches, directly_in: search.rows::<DirectlyIn>(&[]).iter().map(|row| (row.block, row.lp)).collect() }
    }

    /// The loops that hold `block`, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Block> {
        let innermost =
            if self.latches[block].is_empty() { self.directly_in.get(&block).copied() } else { Some(block) };
        std::iter::successors(innermost, |lp| self.directly_in.get(lp).copied())
    }

    pub fn latches(&self, lp: Block) -> &[Block] {
        &self.latches[lp]
    }
}

/// The numbers in a `!prof` node of the given kind.
fn counts(context: &Context, node: Metadata, kind: &str) -> Option<Vec<i128>> {
    let (name, rest) = context.node(node).operands.split_first()?;
    (name.string()? == kind).then(|| rest.iter().filter_map(|operand| operand.int()).collect())
}

pub fn entry_count(context: &Context, function: &Function) -> Option<i128> {
    let mut attachments = context.global(function.global).attachments.iter();
    attachments.find_map(|it| counts(context, it.node, "function_entry_count"))?.first().copied()
}

impl Frequencies {
    /// Each loop is solved for one trip, from the inside out, as Wu and Larus do. Its exits then stand for it.
    pub fn new(search: Search, facts: &Facts) -> Frequencies {
        let Facts { context, function, .. } = facts;
        let nest = Nest::new(search);
        let order: Vec<_> = search.rows::<BlockRank>(&[]).iter().map(|row| row.block).collect();
        let (innermost, parent) = (|block| nest.around(block).next(), |block| nest.directly_in.get(&block).copied());
        let mut members = FxHashMap::<_, Vec<_>>::default();
        order.iter().for_each(|&block| members.entry(parent(block)).or_default().push(block));

        let guess = |from: Block, to: Block| match function.terminator(to).map(|last| function.opcode(last)) {
            Some(Opcode::Unreachable | Opcode::Resume) => DEAD_END,
            _ if innermost(from).is_some_and(|lp| to != lp && parent(to) != Some(lp)) => 1.0,
            _ => TRIPS - 1.0,
        };
        let prof = context.symbol("prof");
        let weights = |from: Block| -> Vec<f64> {
            let (successors, node) =
                (function.successors(from), function.terminator(from).and_then(|it| function.attachment(it, prof)));
            let counted =
                node.and_then(|node| counts(context, node, "branch_weights")).filter(|it| it.len() == successors.len());
            let guessed = || successors.iter().map(|&to| guess(from, to)).collect();
            counted.map_or_else(guessed, |counts| counts.into_iter().map(|count| f64::from(count as u32)).collect())
        };
        let branches = |from: Block| -> Vec<_> {
            let weights = weights(from);
            let total = weights.iter().sum::<f64>().max(f64::MIN_POSITIVE);
            function.successors(from).iter().zip(weights).map(|(&to, weight)| (to, weight / total)).collect()
        };

        // How often each block runs, and each loop's exits are taken, for one trip of the loop that it is directly in.
        let (mut shares, mut exits) = (SecondaryMap::<Block, f64>::new(), FxHashMap::default());
        let mut trips = SecondaryMap::with_default(1.0);
        let headers = order.iter().rev().copied().filter(|&block| innermost(block) == Some(block));
        for lp in headers.map(Some).chain([None]) {
            let mut inflow = BTreeMap::<Block, f64>::new();
            for (to, share) in
                lp.map_or_else(|| order.first().map(|&entry| (entry, 1.0)).into_iter().collect(), branches)
            {
                *inflow.entry(to).or_default() += share;
            }
            for block in members.remove(&lp).unwrap_or_default() {
                shares[block] = inflow.get(&block).unwrap_or(&0.0) * trips[block];
                for (to, share) in exits.remove(&block).unwrap_or_else(|| branches(block)) {
                    *inflow.entry(to).or_default() += shares[block] * share;
                }
            }
            let Some(lp) = lp else { break };
            trips[lp] = 1.0 / (1.0 - inflow.remove(&lp).unwrap_or(0.0)).max(1.0 / MOST_TRIPS);
            exits.insert(lp, inflow.into_iter().filter(|&(to, _)| parent(to) != Some(lp)).collect());
        }
        let has_profile = context
            .named_metadata("llvm.module.flags")
            .any(|flag| context.node(flag).operands.get(1).and_then(|name| name.string()) == Some("ProfileSummary"));
        let calls = entry_count(context, function).or(has_profile.then_some(0));
        let mut runs = SecondaryMap::<Block, f64>::new();
        for block in order {
            let outer = parent(block).map(|lp| runs[lp]);
            runs[block] = match calls {
                Some(calls) => shares[block] * outer.unwrap_or(calls.max(0) as f64),
                None if innermost(block) == Some(block) => TRIPS.powi(nest.around(block).take(100).count() as i32),
                None => shares[block] * outer.unwrap_or(0.0),
            };
        }
        if calls.is_none() {
            trips = SecondaryMap::with_default(TRIPS);
        }
        Frequencies { is_counted: calls.is_some(), runs, trips, nest }
    }

    pub fn of(&self, block: Block) -> f64 {
        self.runs[block]
    }

    /// How often a loop is entered.
    pub fn entries(&self, lp: Block) -> f64 {
        self.runs[lp] / self.trips[lp]
    }

    /// What `weight` would be if its loop lay so many levels less deep.
    pub fn without_levels(&self, weight: f64, levels: usize) -> f64 {
        if self.is_counted { weight } else { weight / TRIPS.powi(levels as i32) }
    }
}
