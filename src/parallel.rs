//! Work that is shared among threads, each of which has a state of its own.

use rayon::prelude::*;

/// Maps `items` in parallel, and keeps their order. A thread takes the next item whenever it is free.
///
/// Parsers and tables get quicker with use, so a thread makes one state, where `map_init` would make one for each task.
pub fn map_with<Item: Send, State, Output: Send>(
    items: impl ExactSizeIterator<Item = Item> + Send,
    start: impl Fn() -> State + Sync,
    map: impl Fn(&mut State, Item) -> Output + Sync,
) -> Vec<Output> {
    let mut outputs: Vec<_> = std::iter::repeat_with(|| None).take(items.len()).collect();
    let fill = |state: &mut Option<State>, (item, output): (Item, &mut Option<Output>)| {
        *output = Some(map(state.get_or_insert_with(&start), item));
    };
    items.zip(&mut outputs).par_bridge().for_each_init(|| None, fill);
    outputs.into_iter().map(|output| output.expect("each item has been mapped")).collect()
}
