//! Dominance for the verifier, by the algorithm of Lengauer and Tarjan. It shares nothing with the rules, which it checks.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;

use crate::ir::{Block, Function, Predecessors};

/// The number of an unreachable block, and the ancestor of a root.
const NONE: usize = usize::MAX;

pub struct Dominance {
    /// Each block's number in a depth-first walk of the graph.
    numbers: SecondaryMap<Block, usize>,
    /// By that number: where the block's subtree starts in a preorder of the dominator tree, and its size.
    subtrees: Vec<(usize, usize)>,
}

impl Dominance {
    pub fn new(function: &Function, predecessors: &Predecessors) -> Self {
        let mut numbers = SecondaryMap::with_default(NONE);
        numbers.resize(function.block_count());
        let (mut blocks, mut parents) =
            (Vec::with_capacity(function.block_count()), Vec::with_capacity(function.block_count()));
        let mut stack = vec![(function.entry_block(), 0)];
        while let Some((block, parent)) = stack.pop() {
            if numbers[block] == NONE {
                numbers[block] = blocks.len();
                stack.extend(function.successors(block).iter().map(|&successor| (successor, blocks.len())));
                blocks.push(block);
                parents.push(parent);
            }
        }
        let sources =
            |node: usize| predecessors[blocks[node]].iter().map(|&block| numbers[block]).filter(|&n| n != NONE);
        let dominators = immediate_dominators(&parents, sources);

        // A dominator is numbered before the blocks that it dominates.
        let mut subtrees = vec![(0, 1); blocks.len()];
        for node in (1..blocks.len()).rev() {
            subtrees[node].0 = subtrees[dominators[node]].1;
            subtrees[dominators[node]].1 += subtrees[node].1;
        }
        for node in 1..blocks.len() {
            subtrees[node].0 += subtrees[dominators[node]].0;
        }
        Self { numbers, subtrees }
    }

    pub fn is_reachable(&self, block: Block) -> bool {
        self.numbers[block] != NONE
    }

    /// Every block dominates an unreachable one.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let subtree = |block| self.subtrees.get(self.numbers[block]);
        subtree(block)
            .is_none_or(|(at, _)| subtree(dominator).is_some_and(|&(start, size)| (start..start + size).contains(at)))
    }
}

/// The nodes that have been processed, linked to their parents in the walk.
struct Forest {
    ancestors: Vec<usize>,
    /// The node of least semidominator on the compressed path from each node.
    least: Vec<usize>,
    semidominators: Vec<usize>,
    path: Vec<usize>,
}

impl Forest {
    fn evaluate(&mut self, start: usize) -> usize {
        let mut node = start;
        while self.ancestors[node] != NONE && self.ancestors[self.ancestors[node]] != NONE {
            self.path.push(node);
            node = self.ancestors[node];
        }
        while let Some(node) = self.path.pop() {
            let ancestor = self.ancestors[node];
            if self.semidominators[self.least[ancestor]] < self.semidominators[self.least[node]] {
                self.least[node] = self.least[ancestor];
            }
            self.ancestors[node] = self.ancestors[ancestor];
        }
        self.least[start]
    }
}

fn immediate_dominators<Nodes: Iterator<Item = usize>>(
    parents: &[usize],
    predecessors: impl Fn(usize) -> Nodes,
) -> Vec<usize> {
    let count = parents.len();
    let identity = || (0..count).collect();
    let mut forest =
        Forest { ancestors: vec![NONE; count], least: identity(), semidominators: identity(), path: Vec::new() };
    let mut dominators = vec![0; count];
    let mut buckets = vec![SmallVec::<[usize; 2]>::new(); count];
    for node in (1..count).rev() {
        for predecessor in predecessors(node) {
            let least = forest.evaluate(predecessor);
            forest.semidominators[node] = forest.semidominators[node].min(forest.semidominators[least]);
        }
        buckets[forest.semidominators[node]].push(node);
        forest.ancestors[node] = parents[node];
        for waiting in std::mem::take(&mut buckets[parents[node]]) {
            let least = forest.evaluate(waiting);
            dominators[waiting] = if forest.semidominators[least] < parents[node] { least } else { parents[node] };
        }
    }
    for node in 1..count {
        if dominators[node] != forest.semidominators[node] {
            dominators[node] = dominators[dominators[node]];
        }
    }
    dominators
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reaches_avoiding(function: &Function, target: Block, avoided: Block) -> bool {
        let (mut seen, mut stack) = (vec![avoided], vec![function.entry_block()]);
        while let Some(block) = stack.pop() {
            if !seen.contains(&block) {
                seen.push(block);
                stack.extend(function.successors(block));
            }
        }
        seen[1..].contains(&target)
    }

    #[test]
    fn a_dominator_is_on_every_path() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let count = random.usize(2..14);
            let mut target = || random.usize(1..count);
            let blocks: String =
                (0..count).map(|n| format!("b{n}: br i1 %c, label %b{}, label %b{}\n", target(), target())).collect();
            let module = crate::text::read("graph", format!("define void @f(i1 %c) {{ {blocks} }}").into()).unwrap();
            let function = &module.functions[0];
            let dominance = Dominance::new(function, &function.predecessors());
            for (a, b) in function.block_order().flat_map(|a| function.block_order().map(move |b| (a, b))) {
                assert_eq!(dominance.dominates(a, b), !reaches_avoiding(function, b, a), "{blocks}");
            }
        }
    }
}
