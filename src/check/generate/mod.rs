//! A seeded generator of small functions that are aimed at the promotion passes.
//!
//! Accesses stay in bounds and loops are counted, so most runs are defined. Each function uses only a random share of
//! the kinds of statement, because one that mixed them all would leave nothing to promote.

mod calls;
mod control;
mod indices;
mod memory;
mod objects;
mod promises;
mod values;

use std::fmt::Write;

use fastrand::Rng;

use self::memory::{Address, Place};
use self::values::{Type, Value};

/// Each data layout with its pointer size. The first is x86-64's.
const LAYOUTS: [(&str, u64); 6] = [
    ("e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128", 8),
    ("E-m:e-i64:64-n32:64", 8),
    ("e-m:e-p:32:32-i64:64-n8:16:32", 4),
    ("e-i64:64-n8:16:32:64", 8),
    ("E-p:32:32-i64:64-n32", 4),
    ("e", 8),
];

/// The size of `%out`, where a function leaves the values that it loaded.
const OUT_SIZE: u64 = 128;

/// A module with the functions `@f0` to `@f{count - 1}`, and their callees. The seed also picks the data layout.
pub fn generate(seed: u64, count: usize) -> String {
    let (layout, pointer_size) = LAYOUTS[(seed % LAYOUTS.len() as u64) as usize];
    let mut text = format!("target datalayout = \"{layout}\"\n\n{}", memory::GLOBALS);
    let mut seeds = Rng::with_seed(seed);
    for index in 0..count {
        text += &Builder::new(format!("f{index}"), seeds.fork(), pointer_size).function();
    }
    text + &calls::census() + calls::CALLEES + memory::METADATA
}

type Statement = fn(&mut Builder);

/// Each kind of statement with its weight, and the percentage of functions that use it.
const STATEMENTS: &[(Statement, usize, u32)] = &[
    (Builder::load, 4, 90),
    (Builder::store, 4, 95),
    (Builder::update, 4, 80),
    (Builder::copy_by_value, 2, 35),
    (Builder::copy, 3, 35),
    (Builder::fill, 1, 25),
    (Builder::compute, 2, 40),
    (Builder::divide, 1, 10),
    (Builder::index, 3, 30),
    (Builder::choose_address, 2, 25),
    (Builder::swap_addresses, 1, 6),
    (Builder::pass_address_through_call, 1, 8),
    (Builder::pass_address_through_memory, 1, 20),
    (Builder::inspect_address, 1, 12),
    (Builder::capture, 1, 20),
    (Builder::synchronize, 1, 12),
    (Builder::restart_lifetime, 1, 20),
    (Builder::use_after_lifetime, 1, 10),
    (Builder::allocate_late, 1, 4),
    (Builder::rename_address, 1, 5),
    (Builder::mention_address, 1, 8),
    (Builder::test_for_null, 1, 5),
    (Builder::load_constant, 1, 6),
    (Builder::doomed_access, 1, 6),
    (Builder::invoke_before_phi, 1, 5),
    (Builder::call, 2, 45),
    (Builder::rare_call, 2, 20),
    (Builder::invoke, 1, 15),
    (Builder::branch, 3, 75),
    (Builder::store_on_both_paths, 1, 15),
    (Builder::update_on_both_paths, 1, 6),
    (Builder::switch, 1, 15),
    (Builder::leave, 2, 35),
    (Builder::counted_loop, 2, 60),
    (Builder::irreducible_loop, 1, 10),
];

/// Writes one function. Its lists hold what dominates the point that it has reached.
struct Builder {
    name: String,
    random: Rng,
    pointer_size: u64,
    body: String,
    block: String,
    names: u32,
    statements: Vec<Statement>,
    statements_left: u32,
    depth: u32,
    types: Vec<Type>,
    values: Vec<Value>,
    addresses: Vec<Address>,
    /// Locations that were accessed before, which later statements favour.
    places: Vec<Place>,
    /// The allocas that have lifetime markers.
    marked: Vec<Address>,
    /// The alloca that holds a pointer into itself.
    buffer: Option<String>,
    loops: Vec<control::Loop>,
    /// The indices into `calls::CALLS` of the few functions that this one calls.
    callees: Vec<usize>,
    style: Style,
    out_used: u64,
    has_invoke: bool,
    /// Otherwise it hands its result to a call that never returns.
    returns: bool,
}

/// The percentage of accesses that get each decoration.
struct Style {
    volatile: u32,
    atomic: u32,
    type_tags: u32,
    scopes: u32,
    promises: u32,
    /// Accesses that go to a location that was used before.
    familiar: u32,
    /// Branches into and out of loops that are indirect.
    indirect: u32,
}

impl Builder {
    fn new(name: String, mut random: Rng, pointer_size: u64) -> Self {
        let mut sometimes = |functions, accesses| if random.u32(..100) < functions { accesses } else { 0 };
        let style = Style {
            volatile: sometimes(10, 15),
            atomic: sometimes(7, 25).max(sometimes(3, 100)),
            type_tags: sometimes(20, 90),
            scopes: sometimes(12, 90),
            promises: sometimes(10, 40),
            familiar: sometimes(55, 90).max(35),
            indirect: sometimes(6, 80),
        };
        let used = STATEMENTS.iter().filter(|(_, _, share)| random.u32(..100) < *share);
        let mut statements: Vec<Statement> = used.flat_map(|&(statement, weight, _)| vec![statement; weight]).collect();
        statements.push(Builder::store);
        Self {
            types: values::some_types(&mut random, pointer_size),
            callees: (0..random.u32(1..4)).map(|_| random.usize(..calls::CALLS.len())).collect(),
            statements_left: random.u32(3..18),
            returns: random.u32(..100) >= 5,
            name,
            random,
            pointer_size,
            body: String::new(),
            block: "entry".to_owned(),
            names: 0,
            statements,
            depth: 0,
            values: vec![Value { name: "%x".to_owned(), ty: values::I64 }],
            addresses: Vec::new(),
            places: Vec::new(),
            marked: Vec::new(),
            buffer: None,
            loops: Vec::new(),
            style,
            out_used: 0,
            has_invoke: false,
        }
    }

    fn function(mut self) -> String {
        let (p, q) = (self.pointer_parameter("%p"), self.pointer_parameter("%q"));
        self.declare_objects();
        if self.chance(55) {
            self.some_statements(2);
            self.statements_left += 3;
            self.counted_loop();
        }
        while self.statements_left > 0 {
            self.some_statements(1);
        }
        self.finish();
        let personality = if self.has_invoke { " personality ptr @personality" } else { "" };
        let numbers = "i32 noundef %n, i32 noundef %bits, i1 noundef %c, i1 noundef %d, i64 %x";
        let pointers = format!("{p}, {q}, ptr noalias align 16 dereferenceable({OUT_SIZE}) %out");
        let ends = if self.chance(20) { self.pick(&[" mustprogress", " mustprogress", " willreturn"]) } else { "" };
        format!("\ndefine i32 @{}({numbers}, {pointers}){ends}{personality} {{\nentry:\n{}}}\n", self.name, self.body)
    }

    /// Looks at what is left in memory, and ends.
    fn finish(&mut self) {
        for _ in 0..self.random.u32(..3) {
            self.load();
        }
        let result = self.value(values::I32);
        if self.returns {
            self.line(format!("ret i32 {result}"));
        } else {
            self.line(format!("call void @quit(i32 {result})"));
            self.line("unreachable");
        }
    }

    /// At least one statement, unless the function is long enough already.
    fn some_statements(&mut self, most: u32) {
        for _ in 0..self.random.u32(1..=most) {
            if self.statements_left > 0 {
                self.statements_left -= 1;
                let choice = self.random.usize(..self.statements.len());
                self.statements[choice](self);
            }
        }
    }

    /// Runs `part`, and then forgets what it defined.
    fn nested<T>(&mut self, part: impl FnOnce(&mut Self) -> T) -> T {
        let lengths = (self.values.len(), self.addresses.len(), self.places.len());
        self.depth += 1;
        let result = part(self);
        self.depth -= 1;
        self.values.truncate(lengths.0);
        self.addresses.truncate(lengths.1);
        self.places.truncate(lengths.2);
        result
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        pick(&mut self.random, choices)
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    fn line(&mut self, instruction: impl AsRef<str>) {
        let _ = writeln!(self.body, "  {}", instruction.as_ref());
    }

    /// Writes an instruction, and returns the name of its result.
    fn define(&mut self, instruction: impl AsRef<str>) -> String {
        let name = self.fresh("%v");
        self.line(format!("{name} = {}", instruction.as_ref()));
        name
    }

    fn start_block(&mut self, label: &str) {
        let _ = writeln!(self.body, "{label}:");
        label.clone_into(&mut self.block);
    }
}

fn pick<T: Clone>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())].clone()
}
