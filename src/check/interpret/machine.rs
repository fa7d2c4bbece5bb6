//! One run of a function: its state and its frames.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use fastrand::Rng;

use super::coroutines::Coroutine;
use super::data::{Byte, Data, ObjectId, Provenance, Word};
use super::endless::Endless;
use super::input::{Input, Wish};
use super::journal::{Entry, Journal};
use super::memory::{AMPLE_ALIGNMENT, Extent, Kind, Object, Objects, base_address};
use super::operate::Surroundings;
use super::program::{Body, Program};
use super::promises::Promises;
use super::races::UsedBytes;
use super::trace::{Event, Moment, Role, Trace};
use super::{Result, Stop, unsupported};
use crate::ir::{Ordering, Span, Value};

const MOST_LOCAL_OBJECTS: u32 = 1 << 12;

pub struct Machine<'a> {
    pub program: &'a Program<'a>,
    pub input: &'a Input,
    pub role: Role<'a>,
    /// The objects that the run has met. Globals join when they are first used.
    pub objects: Objects,
    pub promises: Promises,
    /// The allocas outside entry blocks, which `llvm.stackrestore` frees.
    pub dynamic_allocas: Vec<ObjectId>,
    /// The local objects that the outside holds, and whether it may write to each.
    pub escaped: Vec<(ObjectId, bool)>,
    /// How many calls have changed the state that only the outside can see.
    pub epoch: u64,
    /// How often the outside has had a turn to act.
    pub meetings: u64,
    /// How often the run may have released its writes to another thread.
    pub releases: u64,
    pub used_bytes: UsedBytes,
    /// A fence after which no shared memory has been used. Repeating it adds nothing.
    pub idle_fence: Option<Ordering>,
    /// What decides the clauses that the latest exception matches.
    pub exception: u64,
    /// The calls of `setjmp` whose frames are still there.
    pub landings: Vec<Landing>,
    /// The bytes of locals that BEFORE has changed while there was a landing.
    pub changes: Vec<(ObjectId, Range<usize>)>,
    /// How often the outside has jumped to a landing unasked.
    pub jumps_made: u32,
    /// The latest call of the function itself may unwind.
    pub call_may_unwind: bool,
    pub coroutine: Coroutine,
    /// The objects that metadata says are never freed.
    pub never_freed: Vec<ObjectId>,
    pub next_object: u32,
    /// The instruction that is being run.
    pub site: Span,
    pub depth: u32,
    pub frames_made: u32,
    pub wishes: Vec<Wish>,
    /// It has copied or filled a local with a volatile intrinsic, which may be split into any number of accesses.
    pub has_volatile_block: bool,
    pub has_volatile_access: bool,
    pub endless: Option<Endless>,
    /// It has frozen or selected on undef, where any other choice would have been as right.
    pub has_chosen: bool,
    pub steps: u64,
    pub journal: Option<Journal>,
    fuel: u64,
    /// Which arrangement of local objects in the address space is in use.
    arrangement: u32,
    choices: Choices,
}

/// What a run takes where the IR allows any bits.
pub enum Choices {
    Always(u8),
    Random(Rng),
}

impl Choices {
    pub fn usual(input: &Input) -> Self {
        Self::Random(Rng::with_seed(input.seed))
    }
}

/// A call of `setjmp`, with the state of its frame at the time.
pub struct Landing {
    /// The object and the address of its buffer, if it has one.
    pub buffer: Option<(ObjectId, u128)>,
    pub frame: u32,
    pub call: Value,
    pub registers: Vec<Data>,
    /// Whether each of the frame's allocas was alive.
    pub lives: Vec<bool>,
    /// The lengths of the machine's lists.
    pub dynamic_allocas: usize,
    pub changes: usize,
}

pub struct Frame<'a> {
    pub body: Body<'a>,
    pub number: u32,
    pub constants: Cow<'a, [Option<Data>]>,
    pub registers: Vec<Data>,
    pub allocas: Vec<ObjectId>,
}

/// How a call ends: with a value, or with None when it unwinds.
pub type Outcome = Option<Data>;

/// A run that did not come to a defined end.
pub struct Halt {
    pub stop: Stop,
    pub site: Span,
    /// The place in the followed run that this one had got to.
    pub followed_site: Option<Span>,
}

/// Runs a function of BEFORE. Also returns the places where its input had better hold pointers.
pub fn record<'a>(
    program: &'a Program<'a>,
    function: usize,
    input: &'a Input,
    choices: Choices,
) -> (std::result::Result<Trace, Stop>, Vec<Wish>) {
    let mut machine = Machine { choices, ..Machine::new(program, input, Role::recorder(), input.fuel, 0) };
    let outcome = machine.run(function);
    let wishes = std::mem::take(&mut machine.wishes);
    (outcome.and_then(|()| machine.into_trace()), wishes)
}

/// Runs a function of BEFORE, and tells each step. A run that is not defined, or makes a choice, tells nothing.
pub fn narrate<'a>(program: &'a Program<'a>, function: usize, input: &'a Input) -> Option<Vec<Entry>> {
    let mut machine = Machine::new(program, input, Role::recorder(), input.fuel, 0);
    machine.journal = Some(Journal::new(input));
    machine.run(function).ok()?;
    machine.journal.filter(|_| !machine.has_chosen).map(|journal| journal.entries)
}

/// Runs a function against the record of another, with its locals at addresses that `arrangement` varies.
pub fn follow<'a>(
    program: &'a Program<'a>,
    function: usize,
    input: &'a Input,
    trace: &'a Trace,
    arrangement: u32,
) -> Option<Halt> {
    let mut machine = Machine::new(program, input, Role::follower(trace), trace.steps * 200 + 10_000, arrangement);
    let stop = machine.run(function).err()?;
    Some(Halt { stop, site: machine.site, followed_site: machine.role.followed_site() })
}

impl<'a> Frame<'a> {
    pub fn new(body: Body<'a>, number: u32, input: &Input) -> Self {
        let registers = std::iter::repeat_with(Data::new).take(body.function.value_count()).collect();
        Self {
            body,
            number,
            constants: body.prepared.constants(input.lacks_weak_symbols).into(),
            registers,
            allocas: Vec::new(),
        }
    }

    pub fn get(&self, value: Value) -> Result<&[Byte]> {
        if !self.body.function.is_constant(value) {
            return Ok(&self.registers[value.index()]);
        }
        self.constants[value.index()].as_deref().map_or_else(|| unsupported("an unusual constant"), Ok)
    }

    pub fn set(&mut self, value: Value, data: Data) {
        self.registers[value.index()] = data;
    }

    pub fn operand(&self, instruction: Value, index: usize) -> Result<&[Byte]> {
        self.get(self.body.function.operands(instruction)[index])
    }
}

impl Surroundings for Machine<'_> {
    fn choose(&mut self) -> u8 {
        self.has_chosen = true;
        match &mut self.choices {
            Choices::Always(byte) => *byte,
            Choices::Random(random) => random.u8(..),
        }
    }

    fn drift(&self) -> u128 {
        u128::from(self.meetings + 1) * u128::from(AMPLE_ALIGNMENT)
    }

    fn extent(&mut self, provenance: Provenance) -> Option<Extent> {
        self.object(provenance.object()?).ok().map(|object| object.extent())
    }
}

impl<'a> Machine<'a> {
    fn new(program: &'a Program<'a>, input: &'a Input, role: Role<'a>, fuel: u64, arrangement: u32) -> Self {
        Self {
            program,
            input,
            role,
            objects: input.objects.clone(),
            promises: Promises::new(input.errno),
            escaped: Vec::new(),
            dynamic_allocas: Vec::new(),
            epoch: 0,
            meetings: 0,
            releases: 0,
            used_bytes: UsedBytes::default(),
            idle_fence: None,
            exception: 0,
            landings: Vec::new(),
            changes: Vec::new(),
            jumps_made: 0,
            call_may_unwind: true,
            coroutine: Coroutine::default(),
            never_freed: Vec::new(),
            next_object: input.first_local,
            site: Span::default(),
            depth: 0,
            frames_made: 0,
            wishes: Vec::new(),
            has_volatile_block: false,
            has_volatile_access: false,
            endless: None,
            has_chosen: false,
            steps: 0,
            journal: None,
            fuel,
            arrangement,
            choices: Choices::usual(input),
        }
    }

    fn run(&mut self, function: usize) -> Result<()> {
        let body = self.program.body(function);
        self.site = self.program.context().global(body.function.global).origin;
        match self.enter(body, &body.prepared.restrictions, self.input.arguments.clone()) {
            Ok(Some(result)) => self.finish(body, Moment::Return, Some(result))?,
            Ok(None) => self.finish(body, Moment::Unwind, None)?,
            Err(Stop::Jumped { .. }) => self.finish(body, Moment::Jump, None)?,
            Err(Stop::Abandoned) => {}
            Err(Stop::OutOfFuel) if self.role.has_followed_endless_run() => {}
            Err(stop) => return Err(stop),
        }
        self.compare_writes()
    }

    pub fn object(&mut self, id: ObjectId) -> Result<&mut Object> {
        Ok(match self.objects.entry(id) {
            indexmap::map::Entry::Occupied(entry) => entry.into_mut(),
            indexmap::map::Entry::Vacant(entry) => entry.insert(self.input.adopt(self.program.image(id)?)),
        })
    }

    /// Makes a local object, and returns a pointer to it.
    pub fn allocate(&mut self, name: Arc<str>, kind: Kind, alignment: u64, bytes: Vec<Byte>) -> Result<Word> {
        let (id, ordinal) = (ObjectId(self.next_object), self.next_object - self.input.first_local);
        self.spend(bytes.len() as u64 / 256)?;
        if ordinal == MOST_LOCAL_OBJECTS {
            return Err(Stop::OutOfFuel);
        }
        self.next_object += 1;
        let shuffled = ordinal ^ (self.arrangement.wrapping_mul(0x555) % MOST_LOCAL_OBJECTS);
        let base = base_address(self.input.first_local + shuffled, self.program.shapes.pointer_bits)
            + u64::from(self.arrangement) * (ordinal as u64 % 4 * 2 + 85) * alignment;
        let alignment = if self.input.aligns_amply { alignment.max(AMPLE_ALIGNMENT) } else { alignment };
        self.objects.insert(id, Object::new(name, kind, base, alignment, bytes));
        Ok(Word::pointer(id, base))
    }

    pub fn spend(&mut self, steps: u64) -> Result<()> {
        self.steps += steps;
        if self.steps > self.fuel { Err(Stop::OutOfFuel) } else { Ok(()) }
    }

    fn into_trace(mut self) -> Result<Trace> {
        if self.has_volatile_block {
            let is_volatile = |event: &Event| matches!(event.encounter.moment, Moment::Volatile(_));
            if self.role.recorded.iter().any(|event| is_volatile(event) && event.encounter.keeps) {
                return unsupported("a device that keeps an address, beside a volatile copy of a local");
            }
            self.role.recorded.retain(|event| !is_volatile(event));
        }
        let Self {
            role, objects, steps, endless, used_bytes, has_volatile_block, has_volatile_access, has_chosen, ..
        } = self;
        Ok(Trace {
            events: role.recorded,
            objects,
            steps,
            endless,
            used_bytes,
            has_volatile_block,
            has_volatile_access,
            has_chosen,
        })
    }
}
