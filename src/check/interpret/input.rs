//! Seeded inputs for a function: its arguments, the memory that it finds, and the temper of the outside.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::contract::Guarantees;
use super::data::{Byte, Data, ObjectId, Word, describe, filled, hexadecimal, trimmed};
use super::memory::{AMPLE_ALIGNMENT, Kind, Object, Objects, base_address, checked_size};
use super::program::{Body, Program, spell};
use super::shape::Shapes;
use super::{Result, floats};
use crate::ir::{Function, GlobalKind, Opcode, Type};

/// Public objects besides those of the arguments, for pointers in memory and from calls to point to.
const SPARE_OBJECTS: u32 = 2;
const MOST_GLOBALS: usize = 16;
const MOST_WISHES: usize = 48;

pub struct Input {
    pub(super) seed: u64,
    pub(super) arguments: Vec<Data>,
    pub(super) objects: Objects,
    /// The public objects that the outside uses.
    pub(super) roots: Vec<ObjectId>,
    /// The objects from here on are made by the run.
    pub(super) first_local: u32,
    pub(super) object_size: u64,
    /// Objects are better aligned than they declare, so that code which is careless of that has defined runs too.
    pub(super) aligns_amply: bool,
    /// The percentage of calls that unwind or never return, where they may.
    pub(super) departures: u32,
    pub(super) volatile_stops: bool,
    pub(super) fuel: u64,
}

/// A place in the input from which a run loaded a pointer.
#[derive(Clone, Copy, PartialEq)]
pub struct Wish {
    pub(super) object: ObjectId,
    pub(super) offset: usize,
    pub(super) size: usize,
}

/// Makes the inputs for one function.
pub struct Inputs<'a> {
    program: &'a Program<'a>,
    body: Body<'a>,
    names: Vec<Arc<str>>,
    /// The variables that the function and its callees name.
    globals: Vec<ObjectId>,
    /// The constants that it compares with.
    landmarks: Vec<u128>,
    wishes: Vec<Wish>,
}

impl Input {
    /// A generator that depends only on this input and the key.
    pub(super) fn random(&self, key: impl Hash) -> Rng {
        Rng::with_seed(FxBuildHasher.hash_one((self.seed, key)))
    }

    pub(super) fn adopt(&self, global: &Object) -> Object {
        let least = if self.aligns_amply { AMPLE_ALIGNMENT } else { 1 };
        Object { alignment: global.alignment.max(least), ..global.clone() }
    }
}

/// Small numbers are the likeliest, since they make loops short and indices valid.
pub fn arbitrary_scalar(random: &mut Rng, ty: Type, bits: u32, landmarks: &[u128]) -> Data {
    let number = match random.u32(..20) {
        _ if bits == 1 => random.u128(..2),
        0..4 => return trimmed((0..bits.div_ceil(8)).map(|_| Byte::of(random.u8(..))).collect(), bits),
        4 => u128::MAX,
        5 => (1u128 << (bits.min(128) - 1)) - random.u128(..2),
        6..9 if !landmarks.is_empty() => landmarks[random.usize(..landmarks.len())].wrapping_add(random.u128(..2)),
        6..11 => random.u128(..16),
        _ => random.u128(..4),
    };
    let float = || floats::from_f64(ty, number as i8 as f64 * 0.75).ok();
    ty.is_float().then(float).flatten().unwrap_or(Word::of(number)).data(bits)
}

/// Memory that holds random bytes, or small words.
pub fn arbitrary_bytes(random: &mut Rng, shapes: Shapes, size: usize) -> Vec<Byte> {
    let word = [1, 1, 1, 4, 4, 8][random.usize(..6)];
    let least_significant = if shapes.big_endian { word - 1 } else { 0 };
    let byte = |offset: usize| match word {
        1 => random.u8(..),
        _ if offset % word == least_significant => random.u8(..5),
        _ => 0,
    };
    (0..size).map(byte).map(Byte::of).collect()
}

impl<'a> Inputs<'a> {
    pub fn new(program: &'a Program<'a>, function: usize) -> Self {
        let (body, context) = (program.body(function), program.context());
        let function = body.function;
        let named = |function: &'a Function| function.all_values().filter_map(|value| function.as_global(value));
        let callees = named(function).filter_map(|global| context.global(global).body);
        let mut globals = Vec::new();
        for global in named(function).chain(callees.flat_map(|callee| named(program.function(callee)))) {
            let object = program.object_of(global).filter(|_| context.global(global).kind == GlobalKind::Variable);
            let is_usable =
                |id: &ObjectId| program.image(*id).is_ok_and(|image| !image.read_only) && !globals.contains(id);
            globals.extend(object.filter(|_| globals.len() < MOST_GLOBALS).filter(is_usable));
        }
        let tests =
            function.all_instructions().filter(|&each| matches!(function.opcode(each), Opcode::ICmp | Opcode::Switch));
        let landmarks = tests.flat_map(|test| function.operands(test)).filter_map(|&operand| function.as_int(operand));
        let names = function.arguments().iter().map(|&argument| format!("*{}", spell(function, argument)).into());
        Self {
            program,
            body,
            names: names.chain((1..=SPARE_OBJECTS).map(|number| format!("object {number}").into())).collect(),
            globals,
            landmarks: landmarks.map(|number| number as u128).collect(),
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
        let mut input = Input {
            seed,
            arguments: Vec::new(),
            objects: Objects::default(),
            roots: Vec::new(),
            first_local: self.program.first_free + self.names.len() as u32,
            object_size: if roomy { 4096 } else { 64 },
            aligns_amply: random.bool(),
            departures: [0, 0, 15, 50][random.usize(..4)],
            volatile_stops: random.u32(..8) == 0,
            fuel: if roomy { 20_000 } else { 2_000 },
        };
        for spare in function.arguments().len()..self.names.len() {
            self.add_object(&mut input, random, spare, Kind::Public, 0)?;
        }
        let as_initialized = random.u32(..3) == 0;
        for &id in &self.globals {
            let mut global = input.adopt(self.program.image(id)?);
            if !as_initialized && global.bytes.len() <= 4096 {
                global.bytes = Arc::new(arbitrary_bytes(random, shapes, global.bytes.len()));
            }
            input.objects.insert(id, global);
            input.roots.push(id);
        }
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
        self.season_memory(&mut input, random);
        Ok(input)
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
        input.objects.insert(id, Object::new(self.names[index].clone(), kind, base, AMPLE_ALIGNMENT, bytes));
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
        if temper >= 24 && !is_exclusive && !guarantees.dead_on_unwind && input.roots.len() > SPARE_OBJECTS as usize {
            let id = input.roots[random.usize(SPARE_OBJECTS as usize..input.roots.len())];
            let (object, offset) = (&input.objects[&id], [0, 0, 0, 1][random.usize(..4)] * alignment.max(4));
            if offset.saturating_add(promised) <= object.extent().size
                && alignment <= object.alignment
                && !object.read_only
            {
                return Ok(Word::pointer(id, object.base + offset));
            }
        }
        let id =
            self.add_object(input, random, index, if is_exclusive { Kind::Exclusive } else { Kind::Public }, promised)?;
        let object = &mut input.objects[&id];
        object.private_bytes = if is_exclusive && guarantees.writable { promised as usize } else { 0 };
        match temper {
            1 | 2 => Arc::make_mut(&mut object.bytes).truncate(promised as usize),
            3 => object.alignment = alignment,
            4 => object.read_only = !guarantees.writable,
            // There is room for negative indices.
            5..12 if !guarantees.writable && promised.max(alignment) <= input.object_size / 4 => {
                return Ok(Word::pointer(id, object.base + input.object_size / 2));
            }
            _ => {}
        }
        Ok(Word::pointer(id, object.base))
    }

    /// Puts pointers where runs have looked for them, and now and then some undef and poison.
    fn season_memory(&self, input: &mut Input, random: &mut Rng) {
        if random.u32(..8) == 0 {
            for object in input.objects.values_mut() {
                let (start, flaw) = (random.usize(..16), if random.bool() { Byte::POISON } else { Byte::UNDEF });
                object.bytes_mut().iter_mut().skip(start).take(random.usize(1..5)).for_each(|byte| *byte = flaw);
            }
        }
        for wish in &self.wishes {
            let bits = wish.size as u32 * 8;
            let pointer =
                if random.u32(..6) == 0 { filled(Byte::ZERO, bits) } else { some_pointer(input, random).data(bits) };
            let object = input.objects.get_mut(&wish.object);
            if let Some(place) =
                object.and_then(|object| object.bytes_mut().get_mut(wish.offset..wish.offset + wish.size))
            {
                place.copy_from_slice(&self.program.shapes.reorder(pointer));
            }
        }
    }

    /// One line for each argument, and for each object that the arguments point to or the function names.
    pub fn describe(&self, input: &Input) -> Vec<String> {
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
        for (_, object) in input.objects.iter().filter(|(id, _)| shown.contains(id) || self.globals.contains(id)) {
            let (size, access) = (object.bytes.len(), if object.read_only { ", read-only" } else { "" });
            let alignment = if object.alignment < AMPLE_ALIGNMENT {
                format!(", aligned to {}", object.alignment)
            } else {
                String::new()
            };
            let (start, more) = (hexadecimal(object.bytes.iter().take(16), " "), if size > 16 { " ..." } else { "" });
            lines.push(format!("{} = {size} bytes{alignment}{access}: {start}{more}", object.name));
        }
        lines
    }
}

fn some_pointer(input: &Input, random: &mut Rng) -> Word {
    let among = if random.u32(..4) == 0 { input.roots.len() } else { SPARE_OBJECTS as usize };
    let id = input.roots[random.usize(..among)];
    Word::pointer(id, input.objects[&id].base)
}
