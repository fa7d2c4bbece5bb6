//! The aggregators, which both engines call: totals, orderings and tree numberings.

use std::cmp::Reverse;

use smallvec::{SmallVec, smallvec};

use super::{Aggregator, Cell, MANY, Operator};

/// The arguments of an aggregator, row after row.
pub type Gathered = SmallVec<[Cell; 16]>;

/// What an aggregator yields. It fills as many cells of each row as it has results.
pub type Results = SmallVec<[[Cell; 3]; 4]>;

/// `cells` holds `width` cells for each row. `count` is given one cell per row, of any value.
/// The searches are given only what their table found.
pub fn apply(aggregator: Aggregator, width: usize, cells: &[Cell]) -> Results {
    let one = |cell: Option<Cell>| cell.map(|cell| [cell, 0, 0]).into_iter().collect();
    match aggregator {
        Aggregator::Count => smallvec![[cells.len() as Cell, 0, 0]],
        Aggregator::Sum => one(cells.iter().try_fold(0, |sum, &cell| Operator::Add.apply(sum, cell))),
        Aggregator::Floor | Aggregator::Ceiling | Aggregator::Within => {
            cells.iter().map(|&cell| [cell, 0, 0]).collect()
        }
        Aggregator::Min => one(cells.iter().min().copied()),
        Aggregator::Max => one(cells.iter().max().copied()),
        Aggregator::First => one(cells.chunks_exact(width).min_by_key(|row| (&row[1..], row[0])).map(|row| row[0])),
        Aggregator::Rank => sorted(cells, width).iter().zip(0..).map(|(row, place)| [row[0], place, 0]).collect(),
        Aggregator::Next if width == 1 => neighbours(cells),
        Aggregator::Next => sorted(cells, width).windows(2).map(|pair| [pair[0][0], pair[1][0], 0]).collect(),
        Aggregator::RunningMax => running_max(cells.as_chunks().0),
        Aggregator::Preorder => preorder(cells.as_chunks().0),
        Aggregator::Innermost => innermost(cells.as_chunks().0),
        Aggregator::Extremes => extremes(cells.as_chunks().0),
    }
}

/// For each key, the greatest number at that key or a lower one.
fn running_max(rows: &[[Cell; 2]]) -> Results {
    let mut results: Results = rows.iter().map(|&[key, number]| [key, number, 0]).collect();
    results.sort_unstable_by_key(|&[key, number, _]| (key, Reverse(number)));
    results.dedup_by_key(|row| row[0]);
    for index in 1..results.len() {
        results[index][1] = results[index][1].max(results[index - 1][1]);
    }
    results
}

/// Each distinct cell with the next greater one.
fn neighbours(cells: &[Cell]) -> Results {
    let mut cells = Gathered::from_slice(cells);
    cells.sort_unstable();
    cells.windows(2).filter(|pair| pair[0] != pair[1]).map(|pair| [pair[0], pair[1], 0]).collect()
}

/// Distinct rows in the order of their keys. Ties break by item.
fn sorted(cells: &[Cell], width: usize) -> SmallVec<[&[Cell]; 8]> {
    let mut rows: SmallVec<[_; 8]> = cells.chunks_exact(width).collect();
    rows.sort_unstable_by_key(|&row| (&row[1..], row[0]));
    rows.dedup();
    rows
}

/// Numbers a graph depth first, from the nodes that no edge enters. A node's range holds those it led to.
fn preorder(edges: &[[Cell; 2]]) -> Results {
    let cells = edges.as_flattened();
    // Nodes are mostly small numbers, such as blocks, which can stand for themselves.
    let count = cells.iter().map(|&cell| (cell as usize).saturating_add(1)).max().unwrap_or(0);
    let is_dense = count <= 4 * cells.len();
    let mut sparse = if is_dense { Vec::new() } else { cells.to_vec() };
    sparse.sort_unstable();
    sparse.dedup();
    let index = |cell| if is_dense { cell as usize } else { sparse.partition_point(|&node| node < cell) };
    let cell = |node: usize| if is_dense { node as Cell } else { sparse[node] };
    let count = if is_dense { count } else { sparse.len() };

    // Edges are listed by their ends, and from those lists by their starts, which leaves each list in order.
    const END: usize = usize::MAX;
    let mut room = vec![END; 3 * count + edges.len()];
    let (lists, next) = room.split_at_mut(3 * count);
    let (entering, lists) = lists.split_at_mut(count);
    let (leaving, numbers) = lists.split_at_mut(count);
    for (edge, &[_, to]) in edges.iter().enumerate() {
        next[edge] = std::mem::replace(&mut entering[index(to)], edge);
    }
    for mut edge in entering.iter().rev().copied() {
        while let Some(&[from, _]) = edges.get(edge) {
            edge = std::mem::replace(&mut next[edge], std::mem::replace(&mut leaving[index(from)], edge));
        }
    }
    let mut results = Results::with_capacity(count);
    let mut path = SmallVec::<[usize; 32]>::new();
    for root in 0..count {
        let mut found = (entering[root] == END && leaving[root] != END).then_some(root);
        loop {
            if let Some(node) = found.take().filter(|&node| numbers[node] == END) {
                numbers[node] = results.len();
                results.push([cell(node), numbers[node] as Cell, 0]);
                path.push(node);
            }
            let Some(&node) = path.last() else { break };
            if let Some(&[_, to]) = edges.get(leaving[node]) {
                (found, leaving[node]) = (Some(index(to)), next[leaving[node]]);
            } else {
                results[numbers[node]][2] = results.len() as Cell - 1;
                path.pop();
            }
        }
    }
    results
}

/// Flattens nested ranges: each result says which is the innermost one from some point up to the next result.
fn innermost(ranges: &[[Cell; 3]]) -> Results {
    let mut ranges: SmallVec<[[Cell; 3]; 8]> = ranges.into();
    ranges.sort_unstable_by_key(|&[item, first, last]| (first, Reverse(last), item));
    let mut results = Results::new();
    let mut take_over = |from: Cell, item: Cell| match results.last_mut() {
        Some(latest) if latest[0] >= from => latest[1] = item,
        _ => results.push([from, item, 0]),
    };
    let mut open: SmallVec<[(Cell, Cell); 8]> = SmallVec::new();
    for range in ranges.iter().map(Some).chain([None]) {
        while let Some(&(_, last)) = open.last().filter(|&&(_, last)| range.is_none_or(|range| last < range[1])) {
            open.pop();
            if let Some(&(outer, _)) = open.last().filter(|&&(_, outer_last)| last < outer_last) {
                take_over(last + 1, outer);
            }
        }
        if let Some(&[item, first, last]) = range {
            take_over(first, item);
            open.push((item, last));
        }
    }
    results
}

/// For each of some nested ranges, the least and greatest number of those within it. `MANY` is no number.
fn extremes(ranges: &[[Cell; 3]]) -> Results {
    let mut ranges = ranges.to_vec();
    ranges.sort_unstable_by_key(|&[first, last, _]| (Reverse(first), last));
    // Going backwards, a range takes in the finished ones that start within it.
    let mut finished: Vec<[Cell; 3]> = Vec::new();
    let mut results = Results::new();
    for same in ranges.chunk_by(|one, other| one[..2] == other[..2]) {
        let [first, last, _] = same[0];
        let own = same.iter().filter(|range| range[2] != MANY).map(|range| [first, range[2], range[2]]);
        let inner = std::iter::from_fn(|| finished.pop_if(|inner| inner[0] <= last));
        let whole = own.chain(inner).fold(None, |whole: Option<[Cell; 3]>, [_, least, greatest]| {
            Some(whole.map_or([first, least, greatest], |whole| [first, whole[1].min(least), whole[2].max(greatest)]))
        });
        finished.extend(whole);
        results.extend(whole);
    }
    results
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn preorder_ranges_hold_what_a_node_led_to() {
        let numbered = apply(Aggregator::Preorder, 2, &[10, 30, 10, 20, 20, 40, 40, 20, 30, 40, 7, 7]);
        assert_eq!(numbered[..], [[10, 0, 3], [20, 1, 2], [40, 2, 2], [30, 3, 3]]);
        let far_apart = apply(Aggregator::Preorder, 2, &[-5, 900, -5, 70, 70, Cell::MAX]);
        assert_eq!(far_apart[..], [[-5, 0, 3], [70, 1, 2], [Cell::MAX, 2, 2], [900, 3, 3]]);
    }

    #[test]
    fn the_outer_range_takes_over_where_an_inner_one_ends() {
        let segments = apply(Aggregator::Innermost, 3, &[1, 0, 99, 2, 10, 19, 3, 15, 19, 4, 20, 29, 5, 50, 99]);
        let segments: Vec<_> = segments.iter().map(|row| (row[0], row[1])).collect();
        assert_eq!(segments, [(0, 1), (10, 2), (15, 3), (20, 4), (30, 1), (50, 5)]);
    }

    #[test]
    fn a_range_has_the_extremes_of_those_within_it() {
        let ranges = [1, 4, MANY, 2, 3, 50, 2, 3, 70, 3, 3, 20, 4, 4, MANY, 5, 5, 90];
        let found = apply(Aggregator::Extremes, 3, &ranges);
        assert_eq!(found[..], [[5, 90, 90], [3, 20, 20], [2, 20, 70], [1, 20, 70]]);
    }

    #[test]
    fn a_running_maximum_has_one_row_for_each_key() {
        let maxima = apply(Aggregator::RunningMax, 2, &[9, 20, 0, 4, 4, 6, 0, 8]);
        assert_eq!(maxima[..], [[0, 8, 0], [4, 8, 0], [9, 20, 0]]);
    }
}
