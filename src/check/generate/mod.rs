//! A seeded generator of small functions that are aimed at the promotion passes.
//!
//! Accesses stay in bounds and loops are counted, so most runs are defined. Each function uses only a random share of
//! the kinds of statement, because one that mixed them all would leave nothing to promote.

mod calls;
mod control;
mod genome;
mod indices;
mod memory;
mod objects;
mod promises;
mod reentry;
mod rivals;
mod target;
mod travel;
mod values;

use std::fmt::Write;

use fastrand::Rng;

use self::genome::Aspect;
pub use self::genome::Genome;
use self::memory::{Address, Place};
pub use self::target::Target;
use self::values::{Type, Value};

/// The size of `%out`, where a function leaves the values that it loaded.
const OUT_SIZE: u64 = 128;

/// A module with the functions `@f0` to `@f{count - 1}`, and their callees. The seed also picks the data layout.
pub fn generate(seed: u64, count: usize) -> String {
    let mut random = Rng::with_seed(seed);
    let genomes: Vec<_> = (0..count).map(|_| Genome::random(&mut random)).collect();
    Target::ALL[(seed % Target::ALL.len() as u64) as usize].module(&genomes)
}

/// What a function may say of itself, with the percentage of functions that do.
const ATTRIBUTES: [(&str, u32); 6] = [
    (" mustprogress", 14),
    (" willreturn", 6),
    (" nounwind", 4),
    (" nofree", 6),
    (" nosync", 10),
    (" \"target-features\"=\"-sse\"", 3),
];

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
    (Builder::use_twin, 1, 20),
    (Builder::pass_address_through_object, 1, 15),
    (Builder::pun, 1, 10),
    (Builder::contested_loop, 1, 20),
    (Builder::set_jump, 1, 3),
    (Builder::escape_frame, 2, 3),
    (Builder::promise_under_guard, 1, 3),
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
    genome: Genome,
    /// How many statements have been begun.
    statements_begun: usize,
    target: Target,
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
    /// The few functions that this one calls, with placeholders for their arguments.
    callees: Vec<String>,
    /// The allocas of a coroutine that are kept out of its frame.
    outside_frame: Vec<String>,
    /// The type tag that every access gets for now.
    forced_tag: Option<u32>,
    /// It uses `%spare`, an alloca for one pointer.
    has_spare: bool,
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
    is_coroutine: bool,
    /// What the function says of itself.
    attributes: String,
}

impl Style {
    fn new(mut random: Rng) -> Self {
        let mut sometimes = |functions, accesses| if random.u32(..100) < functions { accesses } else { 0 };
        let is_coroutine = sometimes(6, 1) > 0;
        let attributes = ATTRIBUTES.iter().filter(|(_, percent)| sometimes(*percent, 1) > 0).map(|each| each.0);
        let attributes = attributes.chain(is_coroutine.then_some(" presplitcoroutine")).collect();
        Self {
            volatile: sometimes(10, 15),
            atomic: sometimes(7, 25).max(sometimes(3, 100)),
            type_tags: sometimes(20, 90),
            scopes: sometimes(12, 90),
            promises: sometimes(10, 40),
            familiar: sometimes(55, 90).max(35),
            indirect: sometimes(6, 80),
            is_coroutine,
            attributes,
        }
    }
}

impl Builder {
    fn new(name: String, genome: Genome, target: Target) -> Self {
        let (style, mut kinds) = (Style::new(genome.aspect(Aspect::Style)), genome.aspect(Aspect::Kinds));
        let used = STATEMENTS.iter().filter(|(_, _, share)| kinds.u32(..100) < *share);
        let mut statements: Vec<Statement> = used.flat_map(|&(statement, weight, _)| vec![statement; weight]).collect();
        statements.push(Builder::store);
        if style.is_coroutine {
            statements.extend([Builder::suspend as Statement; 4]);
        }
        let mut outline = genome.aspect(Aspect::Outline);
        Self {
            types: values::some_types(&mut genome.aspect(Aspect::Types), target),
            statements_left: outline.u32(2..16),
            returns: outline.u32(..100) >= 5,
            name,
            random: outline,
            genome,
            statements_begun: 0,
            target,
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
            callees: Vec::new(),
            outside_frame: Vec::new(),
            forced_tag: None,
            has_spare: false,
            style,
            out_used: 0,
            has_invoke: false,
        }
    }

    fn function(mut self) -> String {
        self.callees = self.drawing_on(self.genome.aspect(Aspect::Callees), |this| {
            (0..this.random.u32(1..4)).map(|_| this.any_call()).collect()
        });
        let [p, q] = self.drawing_on(self.genome.aspect(Aspect::Parameters), |this| {
            ["%p", "%q"].map(|name| this.pointer_parameter(name))
        });
        self.drawing_on(self.genome.aspect(Aspect::Objects), Self::declare_objects);
        match self.random.u32(..10) {
            0..4 => {
                self.some_statements(2);
                self.statements_left += 3;
                self.counted_loop();
            }
            4..8 => {
                self.statements_left /= 2;
                self.statement(Some(Self::contested_loop));
            }
            _ => {}
        }
        while self.statements_left > 0 {
            self.some_statements(1);
        }
        self.finish();
        let Self { name, body, style: Style { attributes, .. }, .. } = self;
        let personality = if self.has_invoke { " personality ptr @personality" } else { "" };
        let spare = if self.has_spare { "  %spare = alloca ptr, align 8\n" } else { "" };
        let numbers = "i32 noundef %n, i32 noundef %bits, i1 noundef %c, i1 noundef %d, i64 %x";
        let pointers = format!("{p}, {q}, ptr noalias align 16 dereferenceable({OUT_SIZE}) %out");
        format!("\ndefine i32 @{name}({numbers}, {pointers}){attributes}{personality} {{\nentry:\n{spare}{body}}}\n")
    }

    /// Writes `part` with other random numbers, and then goes on with those that it had.
    fn drawing_on<T>(&mut self, random: Rng, part: impl FnOnce(&mut Self) -> T) -> T {
        let own = std::mem::replace(&mut self.random, random);
        let result = part(self);
        self.random = own;
        result
    }

    /// Writes a statement by the next gene. It is of the given kind, or usually of one that this function favours.
    fn statement(&mut self, kind: Option<Statement>) {
        self.statements_begun += 1;
        let Some(random) = self.genome.statement(self.statements_begun - 1) else { return };
        self.drawing_on(random, |this| {
            let any = if this.chance(4) { this.pick(STATEMENTS).0 } else { pick(&mut this.random, &this.statements) };
            kind.unwrap_or(any)(this);
        });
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
                self.statement(None);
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
