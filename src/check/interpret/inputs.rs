//! Makes seeded inputs for a function, and describes them.

use std::sync::Arc;

use fastrand::Rng;

use super::Result;
use super::arbitrary::{arbitrary_bytes, arbitrary_scalar};
use super::contract::Guarantees;
use super::data::{Byte, ObjectId, Word, describe, hexadecimal};
use super::devices::Device;
use super::input::{ERRNO_FUNCTIONS, Input, Wish};
use super::linker::Usage;
use super::memory::{AMPLE_ALIGNMENT, Kind, Object, Objects, base_address, checked_size};
use super::program::{Body, Program, spell};
use super::trace::Trace;
use crate::ir::{Access, Context, Function, GlobalData, GlobalKind, Linkage, Opcode, Ordering, Type, ValueKind};

/// Public objects besides those of the arguments, for pointers in memory and from calls to point to.
const SPARE_OBJECTS: u32 = 2;
const MOST_GLOBALS: usize = 16;
const MOST_WISHES: usize = 48;
/// The size of an `int`.
const ERRNO_SIZE: u64 = 4;
const SANITIZERS: [&str; 4] = ["sanitize_address", "sanitize_hwaddress", "sanitize_memtag", "sanitize_thread"];

/// Makes the inputs for one function.
pub struct Inputs<'a> {
    program: &'a Program<'a>,
    body: Body<'a>,
    names: Vec<Arc<str>>,
    /// The variables that the function and its callees name.
    globals: Vec<Variable<'a>>,
    has_errno: bool,
    has_null_object: bool,
    has_unordered_atomics: bool,
    is_sanitized: bool,
    suspends: bool,
    /// The constants that it compares with, and the bits that its floats may change.
    landmarks: Vec<u128>,
    wishes: Vec<Wish>,
}

/// A global variable that is not constant.
struct Variable<'a> {
    id: ObjectId,
    data: &'a GlobalData,
    usage: Usage,
}

impl<'a> Inputs<'a> {
    pub fn new(program: &'a Program<'a>, function: usize) -> Self {
        let (body, context) = (program.body(function), program.context());
        let function = body.function;
        let named = |function: &'a Function| function.all_values().filter_map(|value| function.as_global(value));
        let callees = named(function).filter_map(|global| context.global(global).body);
        let (mut globals, mut has_errno) = (Vec::<Variable>::new(), false);
        for global in named(function).chain(callees.flat_map(|callee| named(program.function(callee)))) {
            let data = context.global(global);
            has_errno |= singles_out_errno(context, data);
            let object = program.object_of(global).filter(|_| data.kind == GlobalKind::Variable);
            let is_usable = |id: &ObjectId| {
                program.image(*id).is_ok_and(|image| !image.read_only) && globals.iter().all(|known| known.id != *id)
            };
            if let Some(id) = object.filter(|_| globals.len() < MOST_GLOBALS).filter(is_usable) {
                globals.push(Variable { id, data, usage: program.linker().usage(context, global) });
            }
        }
        has_errno |= body.prepared.calls.values().any(|(call, _)| !call.memory.other.contains(call.memory.errno));
        let tests =
            function.all_instructions().filter(|&each| matches!(function.opcode(each), Opcode::ICmp | Opcode::Switch));
        let landmarks = tests.flat_map(|test| function.operands(test)).filter_map(|&operand| function.as_int(operand));
        let signalling = body.prepared.carriers.signalling_patterns();
        let names = function.arguments().iter().map(|&argument| format!("*{}", spell(function, argument)).into());
        let is_other_null = |value| {
            function.kind(value) == ValueKind::Zero && function.ty(value).address_space().is_some_and(|it| it != 0)
        };
        let attributes = context.attributes(context.global(function.global).signature.function);
        Self {
            program,
            body,
            names: names.chain((1..=SPARE_OBJECTS).map(|number| format!("object {number}").into())).collect(),
            globals,
            has_errno,
            has_null_object: body.prepared.contract.may_access_null || function.all_values().any(is_other_null),
            has_unordered_atomics: function
                .all_instructions()
                .any(|each| function.ordering(each) == Ordering::Unordered),
            is_sanitized: SANITIZERS.iter().any(|name| attributes.has(name)),
            suspends: named(function).any(|global| context.global(global).name == "llvm.coro.suspend"),
            landmarks: landmarks.map(|number| number as u128).chain(signalling.map(|pattern| pattern.0)).collect(),
            wishes: Vec::new(),
        }
    }

    /// Later inputs hold pointers at these places. Returns whether any is new.
    pub fn grant(&mut self, wishes: &[Wish]) -> bool {
        let before = self.wishes.len();
        for wish in wishes {
            if self.wishes.len() < MOST_WISHES && !self.wishes.contains(wish) {
                self.wishes.push(*wish);
            }
        }
        self.wishes.len() > before
    }

    /// A `roomy` input has larger objects and more fuel, for functions that need them.
    pub fn make(&self, seed: u64, roomy: bool) -> Result<Input> {
        let (function, shapes) = (self.body.function, self.program.shapes);
        let random = &mut Rng::with_seed(seed);
        let aside = &mut Rng::with_seed(!seed);
        let mut input = Input {
            seed,
            arguments: Vec::new(),
            objects: Objects::default(),
            roots: Vec::new(),
            internal_globals: Vec::new(),
            errno: None,
            at_null: None,
            thread_copies: Vec::new(),
            first_local: self.program.first_free + self.names.len() as u32,
            object_size: if roomy { 4096 } else { 64 },
            aligns_amply: random.bool(),
            departures: [0, 0, 15, 50][random.usize(..4)],
            volatile_stops: random.u32(..8) == 0,
            device: match aside.u32(..8) {
                0 | 1 => Device::Busy(aside.u8(..)),
                2 => Device::Deaf,
                _ => Device::Memory,
            },
            watches_bytes: self.is_sanitized || (self.has_unordered_atomics && aside.bool()),
            is_sanitized: self.is_sanitized,
            shares_noalias: false,
            frees: random.u32(..8) == 0,
            is_relinked: random.u32(..3) == 0,
            lacks_weak_symbols: random.u32(..3) == 0,
            fuel: if roomy { 20_000 } else { 2_000 },
        };
        for spare in function.arguments().len()..self.names.len() {
            self.add_object(&mut input, random, spare, Kind::Public, 0)?;
        }
        self.add_globals(&mut input, random)?;
        for (index, guarantees) in self.body.prepared.contract.parameters.iter().enumerate() {
            let ty = function.ty(function.arguments()[index]);
            let argument = match (random.u32(..32), guarantees.ranges.first().zip(ty.int_bits())) {
                (0, _) if !guarantees.noundef && !ty.is_pointer() => shapes.filled(ty, Byte::POISON)?,
                (1, _) if !guarantees.noundef && !ty.is_pointer() => shapes.filled(ty, Byte::UNDEF)?,
                _ if ty.is_pointer() => {
                    self.pointer(&mut input, random, index, guarantees)?.data(shapes.lanes(ty)?.bits)
                }
                (16.., Some((range, bits))) => Word::of(range.0.wrapping_add(random.u128(..2))).data(bits),
                _ => shapes.build(ty, |scalar, bits| match scalar.is_pointer() {
                    true => some_pointer(&input, random).data(bits),
                    false => arbitrary_scalar(random, scalar, bits, &self.landmarks),
                })?,
            };
            input.arguments.push(argument);
        }
        self.season_memory(&mut input, random)?;
        if self.has_null_object {
            let size = input.object_size as usize;
            let id = self.add_unnamed_object(&mut input, aside, "the object at null", size);
            (input.objects[&id].base, input.at_null) = (0, Some(id));
        }
        Ok(input)
    }

    fn add_globals(&self, input: &mut Input, random: &mut Rng) -> Result<()> {
        let (context, shapes) = (self.program.context(), self.program.shapes);
        let as_initialized = random.u32(..3) == 0;
        for &Variable { id, data, usage } in &self.globals {
            let mut global = Object { is_internal: usage != Usage::Exposed, ..input.adopt(self.program.image(id)?) };
            let is_errno = data.name == "errno" && global.extent().size == ERRNO_SIZE;
            if input.is_relinked && !is_errno && self.program.linker().replaces_variable(context, data) {
                let size = global.bytes.len().max(input.object_size as usize);
                (global.bytes, global.alignment) = (Arc::new(arbitrary_bytes(random, shapes, size)), AMPLE_ALIGNMENT);
            } else if !as_initialized && usage != Usage::Read && global.bytes.len() <= 4096 {
                global.bytes = Arc::new(arbitrary_bytes(random, shapes, global.bytes.len()));
            }
            if self.suspends && data.thread_local {
                let name = format!("{} of another thread", global.name);
                let copy = self.add_unnamed_object(input, random, &name, global.bytes.len());
                input.thread_copies.push((id, copy));
                input.roots.push(copy);
            }
            input.objects.insert(id, global);
            match usage {
                _ if input.lacks_weak_symbols && data.linkage == Linkage::ExternWeak => {}
                _ if is_errno => input.errno = Some(id),
                Usage::Exposed => input.roots.push(id),
                Usage::Written => input.internal_globals.push(id),
                Usage::Read => {}
            }
        }
        if self.has_errno && input.errno.is_none() {
            input.errno = Some(self.add_unnamed_object(input, random, "errno", ERRNO_SIZE as usize));
        }
        Ok(())
    }

    /// Adds a variable that has no symbol of its own.
    fn add_unnamed_object(&self, input: &mut Input, random: &mut Rng, name: &str, size: usize) -> ObjectId {
        let (id, shapes) = (ObjectId(input.first_local), self.program.shapes);
        let (base, bytes) = (base_address(id.0, shapes.pointer_bits), arbitrary_bytes(random, shapes, size));
        input.objects.insert(id, Object::new(name.into(), Kind::Public, base, AMPLE_ALIGNMENT, bytes));
        input.first_local += 1;
        id
    }

    fn add_object(
        &self,
        input: &mut Input,
        random: &mut Rng,
        index: usize,
        kind: Kind,
        least: u64,
    ) -> Result<ObjectId> {
        let (id, shapes) = (ObjectId(self.program.first_free + index as u32), self.program.shapes);
        let bytes = arbitrary_bytes(random, shapes, checked_size(input.object_size.max(least).into())?);
        let base = base_address(id.0, shapes.pointer_bits);
        let object = Object::new(self.names[index].clone(), kind, base, AMPLE_ALIGNMENT, bytes);
        input.objects.insert(id, Object { can_be_freed: true, ..object });
        input.roots.extend((kind == Kind::Public).then_some(id));
        Ok(id)
    }

    /// Usually a pointer to an ample object of its own. Sometimes it overlaps another, or is no better than promised.
    fn pointer(&self, input: &mut Input, random: &mut Rng, index: usize, guarantees: &Guarantees) -> Result<Word> {
        let promised = guarantees.dereferenceable.max(guarantees.by_value.unwrap_or(0));
        let alignment = guarantees.alignment.unwrap_or(1);
        let is_exclusive = guarantees.noalias || guarantees.dead_on_return;
        let temper = random.u32(..32);
        if temper == 0 && !guarantees.nonnull && guarantees.by_value.is_none() {
            return Ok(Word::of(0));
        }
        let known = match temper {
            21..24 => input.errno,
            24.. => random.choice(&input.roots[SPARE_OBJECTS as usize..]).copied(),
            _ => None,
        };
        // `noalias` says nothing of bytes that are only read.
        let may_share = !guarantees.noalias || guarantees.denied.contains(Access::WRITE);
        if let Some(id) = known.filter(|_| may_share && !guarantees.dead_on_return && !guarantees.dead_on_unwind) {
            let (object, offset) = (&mut input.objects[&id], [0, 0, 0, 1][random.usize(..4)] * alignment.max(4));
            if offset.saturating_add(promised) <= object.extent().size
                && alignment <= object.alignment
                && !object.read_only
            {
                object.can_be_freed &= !guarantees.is_result_place;
                input.shares_noalias |= guarantees.noalias;
                return Ok(Word::pointer(id, object.base + offset));
            }
        }
        let id =
            self.add_object(input, random, index, if is_exclusive { Kind::Exclusive } else { Kind::Public }, promised)?;
        let object = &mut input.objects[&id];
        object.can_be_freed = !guarantees.is_result_place;
        let mut start = 0;
        match temper {
            1 | 2 => Arc::make_mut(&mut object.bytes).truncate(promised as usize),
            3 => object.alignment = alignment,
            4 => object.read_only = !guarantees.writable,
            // There is room for negative indices.
            5..12 if promised.max(alignment) <= input.object_size / 4 => start = input.object_size / 2,
            _ => {}
        }
        if is_exclusive && guarantees.writable {
            object.private_bytes = start as usize..(start + promised) as usize;
        }
        Ok(Word::pointer(id, object.base + start))
    }

    /// Puts pointers where runs have looked for them, and now and then some undef, poison or signalling NaNs.
    fn season_memory(&self, input: &mut Input, random: &mut Rng) -> Result<()> {
        let shapes = self.program.shapes;
        let is_as_initialized =
            |id: ObjectId| self.globals.iter().any(|global| global.id == id && global.usage == Usage::Read);
        let mut seasoned: Vec<_> = input.objects.iter_mut().filter(|(id, _)| !is_as_initialized(**id)).collect();
        for (pattern, bits) in self.body.prepared.carriers.signalling_patterns().filter(|_| random.u32(..8) == 0) {
            let pattern = shapes.reorder(Word::of(pattern).data(bits));
            for (_, object) in &mut seasoned {
                object.bytes_mut().iter_mut().zip(pattern.iter().cycle()).for_each(|(byte, new)| *byte = *new);
            }
        }
        if random.u32(..8) == 0 {
            for (_, object) in seasoned {
                let (start, flaw) = (random.usize(..16), if random.bool() { Byte::POISON } else { Byte::UNDEF });
                object.bytes_mut().iter_mut().skip(start).take(random.usize(1..5)).for_each(|byte| *byte = flaw);
            }
        }
        for wish in self.wishes.iter().filter(|wish| !is_as_initialized(wish.object)) {
            let pointer = if random.u32(..6) == 0 { Word::of(0) } else { some_pointer(input, random) };
            let image = shapes.encode(wish.ty, pointer.data(shapes.lanes(wish.ty)?.bits))?;
            let object = input.objects.get_mut(&wish.object);
            if let Some(place) =
                object.and_then(|object| object.bytes_mut().get_mut(wish.offset..wish.offset + image.len()))
            {
                place.copy_from_slice(&image);
            }
        }
        Ok(())
    }

    /// One line for each argument, and for each object that the arguments point to or the function names.
    pub fn describe(&self, input: &Input, trace: &Trace) -> Vec<String> {
        let mut lines = Vec::new();
        let mut shown = Vec::new();
        for (&argument, data) in self.body.function.arguments().iter().zip(&input.arguments) {
            let (word, function) = (Word::read(data), self.body.function);
            let pointee = word.provenance.object().filter(|_| function.ty(argument).is_pointer());
            let value = match pointee.map(|id| &input.objects[&id]) {
                Some(object) => format!(
                    "the address of byte {} of {}",
                    (word.value as u64).wrapping_sub(object.base) as u16,
                    object.name
                ),
                None if function.ty(argument).is_pointer() => "null".to_owned(),
                None if function.ty(argument) == Type::I1 && word.is_defined() => (word.value == 1).to_string(),
                None => describe(data),
            };
            lines.push(format!("{} = {value}", spell(function, argument)));
            shown.extend(pointee);
        }
        for (_, object) in input
            .objects
            .iter()
            .filter(|(id, _)| shown.contains(id) || self.globals.iter().any(|global| global.id == **id))
        {
            let (size, access) = (object.bytes.len(), if object.read_only { ", read-only" } else { "" });
            let alignment = if object.alignment < AMPLE_ALIGNMENT {
                format!(", aligned to {}", object.alignment)
            } else {
                String::new()
            };
            let (start, more) = (hexadecimal(object.bytes.iter().take(16), " "), if size > 16 { " ..." } else { "" });
            lines.push(format!("{} = {size} bytes{alignment}{access}: {start}{more}", object.name));
        }
        lines.extend(input.device.describe().filter(|_| trace.has_volatile_access));
        lines
    }
}

/// Whether a function gives the address of `errno`, or may do more to it than to other memory.
fn singles_out_errno(context: &Context, global: &GlobalData) -> bool {
    let memory = context.attributes(global.signature.function).memory();
    ERRNO_FUNCTIONS.contains(&global.name.as_str()) || !memory.other.contains(memory.errno)
}

fn some_pointer(input: &Input, random: &mut Rng) -> Word {
    let among = if random.u32(..4) == 0 { input.roots.len() } else { SPARE_OBJECTS as usize };
    let id = input.roots[random.usize(..among)];
    Word::pointer(id, input.objects[&id].base)
}
