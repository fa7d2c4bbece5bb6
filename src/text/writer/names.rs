//! The names and numbers that values and blocks have in the output.

use std::borrow::Cow;
use std::sync::OnceLock;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Block, Function, Global, Module, Name, Type, Value};
use crate::text::spelling::needs_quotes;

/// For each value and block: its number if it has no name, or else the suffix that makes its name unique, or 0.
///
/// The default leaves everything as in the input.
#[derive(Default)]
pub struct Names {
    values: SecondaryMap<Value, Option<u32>>,
    blocks: SecondaryMap<Block, Option<u32>>,
    pub renumbered: Renumbering,
}

/// The new number of each number of the input that has changed.
#[derive(Clone, Default)]
pub struct Renumbering {
    /// By the old number, for those that the function would have if it skipped none.
    near: Vec<Option<u32>>,
    far: FxHashMap<u32, u32>,
}

impl Renumbering {
    fn insert(&mut self, function: &Function, old: u32, new: u32) {
        self.near.resize(function.value_count() + function.block_count(), None);
        match self.near.get_mut(old as usize) {
            Some(number) => *number = Some(new),
            None => _ = self.far.insert(old, new),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.near.is_empty()
    }

    #[inline]
    pub fn get(&self, old: u32) -> Option<u32> {
        self.near.get(old as usize).map_or_else(|| self.far.get(&old).copied(), |&new| new)
    }
}

/// Hands out numbers and suffixes.
#[derive(Default)]
struct Namer<'a> {
    next_number: u32,
    renumbered: Renumbering,
    /// The names of the input. They are only gathered once a hint needs them.
    taken: Option<FxHashSet<Cow<'a, str>>>,
    last_suffixes: FxHashMap<&'a str, u32>,
}

impl<'a> Namer<'a> {
    fn assign(&mut self, function: &'a Function, name: Name<'a>, is_from_input: bool) -> Option<u32> {
        let Name::Text(hint) = name else {
            if let Name::Number(old) = name
                && old != self.next_number
            {
                self.renumbered.insert(function, old, self.next_number);
            }
            self.next_number += 1;
            return Some(self.next_number - 1);
        };
        if is_from_input {
            return None;
        }
        let taken = self.taken.get_or_insert_with(|| names_in_input(function));
        if taken.insert(hint.into()) {
            return None;
        }
        let suffix = self.last_suffixes.entry(hint).or_default();
        loop {
            *suffix += 1;
            if taken.insert(format!("{hint}.{suffix}").into()) {
                return Some(*suffix);
            }
        }
    }
}

/// The names of the input that are still in use.
fn names_in_input(function: &Function) -> FxHashSet<Cow<'_, str>> {
    let values = function.arguments().iter().copied().chain(function.all_instructions());
    let values = values.filter(|&value| function.is_from_input(value)).map(|value| function.name(value));
    let blocks = function.block_order().filter(|&block| function.block_entries[block].history.read);
    let names = values.chain(blocks.map(|block| function.block_name(block)));
    let mut taken = FxHashSet::with_capacity_and_hasher(function.value_count() / 2, Default::default());
    taken.extend(names.filter_map(|name| if let Name::Text(text) = name { Some(Cow::from(text)) } else { None }));
    taken
}

impl Names {
    /// Arguments keep their numbers, so that the header of a function can always be copied.
    pub fn for_output(function: &Function) -> Self {
        let (mut names, mut namer) = (Self::default(), Namer::default());
        if !function.is_changed() {
            return names;
        }
        names.values.resize(function.value_count());
        names.blocks.resize(function.block_count());
        for &argument in function.arguments() {
            if let Name::Number(number) = function.name(argument) {
                namer.next_number = number + 1;
            }
        }
        for block in function.block_order() {
            names.blocks[block] =
                namer.assign(function, function.block_name(block), function.block_entries[block].history.read);
            for value in function.instructions(block).filter(|&value| function.ty(value) != Type::VOID) {
                names.values[value] = namer.assign(function, function.name(value), function.is_from_input(value));
            }
        }
        Self { renumbered: namer.renumbered, ..names }
    }

    pub fn put_value(&self, text: &mut Vec<u8>, name: Name, value: Value) {
        put_name(text, name, self.values[value], value.as_u32());
    }

    pub fn put_block(&self, text: &mut Vec<u8>, function: &Function, block: Block) {
        put_name(text, function.block_name(block), self.blocks[block], block.as_u32());
    }
}

pub fn put_number(text: &mut Vec<u8>, number: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

fn put_name(text: &mut Vec<u8>, name: Name, assigned: Option<u32>, id: u32) {
    match (name, assigned) {
        (Name::Text(name), suffix) => {
            let quote = needs_quotes(name).then_some(b'"');
            text.extend(quote);
            text.extend_from_slice(name.as_bytes());
            if let Some(suffix) = suffix {
                text.push(b'.');
                put_number(text, suffix);
            }
            text.extend(quote);
        }
        (_, Some(number)) | (Name::Number(number), None) => put_number(text, number),
        (Name::None, None) => {
            text.extend_from_slice(b"new.");
            put_number(text, id);
        }
    }
}

/// The new numbers of the blocks that `blockaddress` constants name, worked out on demand for each function.
pub struct BlockNumbers<'a> {
    module: &'a Module,
    renumbered: Vec<OnceLock<Renumbering>>,
}

impl<'a> BlockNumbers<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, renumbered: vec![OnceLock::new(); module.functions.len()] }
    }

    /// The number of the block that the input calls `label`, if that has changed.
    pub fn get(&self, function: Global, label: &str) -> Option<u32> {
        let (old, index) = (label.parse().ok()?, self.module.context.global(function).body?);
        self.renumbered[index].get_or_init(|| Names::for_output(&self.module.functions[index]).renumbered).get(old)
    }
}
