//! What a function without a body does: by seeded choice, anything that its attributes allow.
//!
//! A call that may read, and write beyond its arguments, is a moment in the trace, and does the same in both runs.
//! Any other call may be moved, merged or dropped, so it is a fixed function of what it reads.

use std::hash::{Hash, Hasher};

use fastrand::Rng;
use rustc_hash::FxHasher;

use super::arbitrary::{arbitrary_bytes, arbitrary_scalar};
use super::calls::Call;
use super::data::{Byte, Data, Marks, ObjectId, Provenance, Word, filled, is_defined};
use super::input::ERRNO_FUNCTIONS;
use super::machine::{Frame, Machine, Outcome};
use super::memory::{Kind, checked_size};
use super::promises::{Depth, Touch};
use super::restrictions::Bans;
use super::trace::{Encounter, Event, Moment, Reach};
use super::{Result, Stop, undefined_if, unsupported};
use crate::ir::{Access, AttributeSet, MemoryEffects, Type};

/// The bundles that give the runtime no leave to write.
const TAME_BUNDLES: [&str; 5] = ["convergencectrl", "deopt", "funclet", "kcfi", "ptrauth"];

/// A summary of the bytes that a call depends on.
#[derive(Default)]
struct Digest {
    hasher: FxHasher,
    /// Undef or poison, if any of them was. Then so is all that the call computes, which keeps it monotonic.
    taint: Byte,
}

impl Digest {
    fn add(&mut self, bytes: &[Byte]) {
        for byte in bytes {
            byte.value.hash(&mut self.hasher);
            self.taint.undef |= if byte.undef == 0 { 0 } else { u8::MAX };
            self.taint.poison |= byte.poison;
        }
    }
}

impl<'a> Machine<'a> {
    pub fn call_outside(&mut self, frame: &Frame<'a>, call: &Call<'a>) -> Result<Outcome> {
        let memory = call.contract.memory;
        let mut encounter = self.exposure(frame, call, memory)?;
        let reads = (memory.other | memory.inaccessible | memory.argument).contains(Access::READ);
        let keeps = encounter.lent.iter().any(|lent| lent.kept_for.is_some() && self.is_local(lent.provenance));
        if !(memory.other | memory.inaccessible).contains(Access::WRITE) || !(reads || keeps) {
            return self.call_quietly(call, encounter);
        }
        encounter.keeps = true;
        encounter.shares = encounter.reads_all && encounter.writes_all && call.contract.may_synchronize;
        // A jump needs a buffer, which lies in memory.
        let may_jump = encounter.reads_all && call.contract.may_hang && call.contract.may_call_back;
        let may_resume = encounter.shares;
        self.check_added_promises(frame, call, &encounter)?;
        let reach = self.encounter(encounter)?;
        self.epoch += u64::from(memory.inaccessible.contains(Access::WRITE));
        self.meetings += 1;
        let mut random = self.input.random(("call", self.meetings));
        self.scribble(&reach, &mut random, false)?;
        if call.is_setjmp() {
            return self.set_jump(frame, call).map(Some);
        }
        if call.is_longjmp() {
            return Err(self.long_jump(call));
        }
        self.free_as_callee(call, &reach, &mut random.fork())?;
        if may_resume {
            self.let_callee_resume(frame);
        }
        if may_jump && let Some(jump) = self.unasked_jump(&mut random) {
            return Err(jump);
        }
        match self.departure(call, &mut random) {
            Some(Moment::Hang) if may_jump && random.bool() => Err(Stop::Jumped { landing: None, value: 1 }),
            Some(Moment::Hang) => Err(Stop::Abandoned),
            Some(_) => Ok(None),
            None => self.result(call, &mut random, &reach.known).map(Some),
        }
    }

    /// Before a call with any other bundle, the runtime keeps the bundle's operands and may read and write all it can reach.
    pub fn act_on_bundles(&mut self, frame: &Frame<'a>, call: &Call<'a>) -> Result<()> {
        let (function, context) = (frame.body.function, self.program.context());
        let bundles = function.bundles(call.instruction);
        let mut bundles = bundles.filter(|bundle| !TAME_BUNDLES.contains(&context.symbol_text(bundle.0))).peekable();
        let Some(site) = bundles.peek().and_then(|_| function.call(call.instruction)) else { return Ok(()) };
        let anything = context.attributes(AttributeSet::EMPTY).memory();
        if context.attributes(site.signature.function).has("memory") {
            return Ok(());
        }
        let mut encounter = self.exposure(frame, call, anything)?;
        (encounter.moment, encounter.keeps, encounter.calls_back) = (Moment::Bundle, true, false);
        encounter.lent.iter_mut().for_each(|lent| lent.kept_for = None);
        for &operand in bundles.flat_map(|bundle| bundle.1) {
            encounter.values.push(self.program.shapes.handed_out(function.ty(operand), frame.get(operand)?.into())?);
        }
        let reach = self.encounter(encounter)?;
        self.meetings += 1;
        self.scribble(&reach, &mut self.input.random(("bundle", self.meetings)), false)
    }

    /// AFTER may not rule out anything that the callee may do in BEFORE, by an attribute of the call or of a caller.
    fn check_added_promises(&self, frame: &Frame<'a>, call: &Call<'a>, encounter: &Encounter) -> Result<()> {
        let Some(Event { encounter: before, .. }) = self.role.next_followed() else { return Ok(()) };
        if before.moment != encounter.moment || self.has_alias_metadata(frame, call) {
            return Ok(());
        }
        if !encounter.allows_as_much_as(before) {
            return Err(Stop::Diverged(format!("at {}, AFTER promises more of the callee than BEFORE", before.moment)));
        }
        let mut kept = encounter.lent.iter().filter(|lent| lent.kept_for.is_some());
        let is_captured = kept.any(|lent| self.promises.is_banned(Depth::default(), Bans::KEEPING, lent.provenance));
        undefined_if(is_captured, "a broken promise of captures")?;
        self.promises.check_callee(call.contract.memory, call.contract.may_free, call.contract.may_synchronize)
    }

    pub fn has_alias_metadata(&self, frame: &Frame<'a>, call: &Call<'a>) -> bool {
        frame.claimant(call.instruction).is_some() || !self.promises.ambient.is_empty()
    }

    fn is_local(&self, provenance: Provenance) -> bool {
        provenance.object().and_then(|id| self.objects.get(&id)).is_some_and(|object| object.kind != Kind::Public)
    }

    /// What a call is given, and what it may read, write and keep.
    fn exposure(&mut self, frame: &Frame<'a>, call: &Call<'a>, memory: MemoryEffects) -> Result<Encounter> {
        let shapes = self.program.shapes;
        let mut encounter = Encounter::new(Moment::Call(call.name.to_owned()), Vec::new());
        // Alias metadata rules out accesses that cannot be known in advance, so such a call makes none.
        let is_free = !self.has_alias_metadata(frame, call);
        let allowed = |access: Access| if is_free { access } else { Access::empty() };
        encounter.reads_all = allowed(memory.other).contains(Access::READ);
        encounter.writes_all = allowed(memory.other).contains(Access::WRITE);
        encounter.calls_back = call.contract.may_call_back || call.contract.may_synchronize;
        if let Some(errno) = self.input.errno {
            encounter.lend(Provenance::of(errno), allowed(memory.errno), None, false);
        }
        for ((data, &ty), guarantees) in call.arguments.iter().zip(&call.types).zip(&call.contract.parameters) {
            if let Some(size) = guarantees.by_value {
                // The copy is always made, and is argument memory to the callee.
                let copy = shapes.reorder(self.copy_for_callee(data, size)?.into());
                encounter.values.extend(memory.argument.contains(Access::READ).then_some(copy));
                continue;
            }
            if shapes.context.scalar_type(ty).is_pointer() {
                for pointer in data.chunks(shapes.lanes(ty)?.stride()).map(Word::read) {
                    let Some(object) = pointer.provenance.object().filter(|_| pointer.is_defined()) else { continue };
                    let access = allowed(memory.argument) - guarantees.denied;
                    self.object(object)?;
                    encounter.lend(pointer.provenance, access, guarantees.kept_for, guarantees.may_be_returned);
                }
            }
            encounter.values.push(shapes.handed_out(ty, data.clone())?);
        }
        Ok(encounter)
    }

    /// None if the call returns.
    fn departure(&mut self, call: &Call, random: &mut Rng) -> Option<Moment> {
        let (contract, exception) = (call.contract, random.u64(..));
        let (leaves, prefers_unwinding) = (random.u32(..100) < self.input.departures, random.u32(..3) > 0);
        match (leaves || !contract.may_return, contract.may_unwind, contract.may_hang) {
            (true, true, may_hang) if prefers_unwinding || !may_hang => {
                self.exception = exception;
                Some(Moment::Unwind)
            }
            (true, _, true) => Some(Moment::Hang),
            _ => None,
        }
    }

    fn digest_arguments(&self, values: &[Data]) -> Digest {
        let mut digest = Digest::default();
        for value in values {
            // The address of a local differs from run to run, and only its offset counts.
            let word = Word::read(value);
            match word.provenance.object().and_then(|id| self.objects.get(&id)) {
                Some(object) if value.len() <= 8 && object.kind != Kind::Public => {
                    let bits = value.len() as u32 * 8;
                    digest.add(&Word { value: object.extent().offset(word.value, bits).into(), ..word }.data(bits));
                }
                _ => digest.add(value),
            }
        }
        digest
    }

    /// Some fixed function of the arguments.
    pub fn uninterpreted(&mut self, call: &Call<'a>) -> Result<Data> {
        let Digest { hasher, taint } = self.digest_arguments(&call.arguments);
        if !taint.is_defined() {
            return self.program.shapes.filled(call.result, taint);
        }
        // The rest of the name spells types, and differs between versions of LLVM.
        let is_word = |word: &&str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let family: Vec<_> = call.name.split('.').take_while(is_word).collect();
        self.arbitrary(call.result, &mut self.input.random((family, hasher.finish())), &self.input.roots)
    }

    fn call_quietly(&mut self, call: &Call<'a>, mut encounter: Encounter) -> Result<Outcome> {
        let contract = call.contract;
        let is_vague =
            |(data, &ty): (&Data, &Type)| self.program.context().scalar_type(ty).is_pointer() && !is_defined(data);
        let has_vague_pointer = call.arguments.iter().zip(&call.types).any(is_vague);
        let mut digest = self.digest_arguments(&encounter.values);
        if has_vague_pointer || (!digest.taint.is_defined() && (contract.may_unwind || contract.may_hang)) {
            return unsupported("undef or poison as an argument that decides what a call does");
        }
        let reads_state = contract.memory.inaccessible.contains(Access::READ);
        (call.name, reads_state.then_some(self.epoch)).hash(&mut digest.hasher);
        if contract.sees_environment {
            self.meetings.hash(&mut digest.hasher);
        }
        let mut random = self.input.random(digest.hasher.finish());
        let mut read: Vec<_> = encounter.readable().collect();
        if encounter.reads_all {
            let internal = if encounter.calls_back { &self.input.internal_globals[..] } else { &[] };
            let (root, escaped) = (random.usize(..self.input.roots.len() + internal.len()), random.usize(..2));
            read.extend(self.input.roots.iter().chain(internal).nth(root));
            read.extend(self.escaped.get(escaped).filter(|_| reads_state).map(|escaped| escaped.0));
        }
        let departure = self.departure(call, &mut random);
        let (writes, reading) = (random.u64(..), random.u64(..));
        for id in read {
            let object = self.object(id)?;
            let part = some_part(&mut Rng::with_seed(reading), object.bytes.len());
            let (bytes, read_only) =
                (if object.live { object.bytes[part.clone()].to_vec() } else { vec![Byte::POISON] }, object.read_only);
            // The address of a local differs from run to run, so no byte of one counts.
            let blind = |byte: Byte| if self.is_local(byte.provenance) { Byte { value: 0, ..byte } } else { byte };
            digest.add(&bytes.into_iter().map(blind).collect::<Data>());
            if !read_only {
                self.touch(&Touch { provenance: encounter.provenance(id), range: part, access: Access::READ })?;
            }
        }
        let mut reach = encounter.through_arguments(&self.input.roots);
        if encounter.writes_all {
            let held = self.escaped.iter().filter(|escaped| escaped.1).map(|escaped| escaped.0);
            reach.writable.extend(self.input.writable_outside(encounter.calls_back).chain(held).map(Provenance::of));
        }
        let mut contents = self.input.random(digest.hasher.finish());
        self.scribble_parts(&reach, &mut Rng::with_seed(writes), &mut contents, digest.taint, false)?;
        self.free_as_callee(call, &reach, &mut random)?;
        match departure {
            Some(Moment::Hang) => {
                encounter.moment = Moment::Hang;
                self.encounter(encounter).and(Err(Stop::Abandoned))
            }
            Some(_) => Ok(None),
            None if digest.taint.is_defined() => self.result(call, &mut contents, &reach.known).map(Some),
            None => self.program.shapes.filled(call.result, digest.taint).map(Some),
        }
    }

    /// Writes to some of what the outside can reach.
    pub fn scribble(&mut self, reach: &Reach, random: &mut Rng, spares_written: bool) -> Result<()> {
        let mut contents = random.fork();
        self.scribble_parts(reach, random, &mut contents, Byte::ZERO, spares_written)
    }

    fn scribble_parts(
        &mut self,
        reach: &Reach,
        places: &mut Rng,
        contents: &mut Rng,
        taint: Byte,
        spares_written: bool,
    ) -> Result<()> {
        let shapes = self.program.shapes;
        for &provenance in &reach.writable {
            let (Some(id), mut places, mut contents) = (provenance.object(), places.fork(), contents.fork()) else {
                continue;
            };
            let object = self.object(id)?;
            let part = some_part(&mut places, object.bytes.len());
            let is_written = object.bytes[part.clone()].iter().any(|byte| byte.marks.contains(Marks::WRITTEN));
            if places.u32(..3) == 0 || !object.live || object.read_only || (spares_written && is_written) {
                continue;
            }
            let bytes = match part.len() as u32 * 8 {
                bits if !taint.is_defined() => filled(taint, bits).to_vec(),
                bits if bits == shapes.pointer_bits && reach.plants_pointers && contents.bool() => {
                    shapes.reorder(self.arbitrary(Type::PTR, &mut contents, &reach.known)?).to_vec()
                }
                _ => arbitrary_bytes(&mut contents, shapes, part.len()),
            };
            let was_invariant = self.object(id)?.write(part.start, &bytes, Marks::WRITTEN_OUTSIDE);
            undefined_if(was_invariant, "a change to invariant memory")?;
            self.promises.types.erase(id, &part);
            self.note_change(id, part.clone());
            self.touch(&Touch { provenance, range: part, access: Access::WRITE })?;
        }
        Ok(())
    }

    /// Any defined value, whose pointers are to `known` objects.
    pub fn arbitrary(&self, ty: Type, random: &mut Rng, known: &[ObjectId]) -> Result<Data> {
        self.program.shapes.build(ty, |scalar, bits| match random.choice(known).filter(|_| scalar.is_pointer()) {
            Some(id) => Word::pointer(*id, self.objects[id].base).data(bits),
            None => arbitrary_scalar(random, scalar, bits, &[]),
        })
    }

    fn result(&mut self, call: &Call<'a>, random: &mut Rng, known: &[ObjectId]) -> Result<Data> {
        let (shapes, contract, guarantees) = (self.program.shapes, call.contract, &call.contract.result);
        let mut same = contract.parameters.iter().zip(&call.arguments).zip(&call.types);
        if let Some(((_, data), _)) = same.find(|((parameter, _), ty)| parameter.returned && **ty == call.result) {
            return Ok(data.clone());
        }
        if let Some((&(low, _), bits)) = guarantees.ranges.first().zip(call.result.int_bits()) {
            return Ok(Word::of(low.wrapping_add(random.bool().into())).data(bits));
        }
        if !call.result.is_pointer() {
            return self.arbitrary(call.result, random, known);
        }
        let bits = shapes.lanes(call.result)?.bits;
        if let Some(errno) = self.input.errno.filter(|_| ERRNO_FUNCTIONS.contains(&call.name)) {
            return Ok(Word::pointer(errno, self.objects[&errno].base).data(bits));
        }
        if !guarantees.nonnull && random.u32(..10) == 0 {
            return Ok(Word::of(0).data(bits));
        }
        if !guarantees.noalias {
            return self.arbitrary(call.result, random, known);
        }
        let asked = contract.size_argument.and_then(|index| Word::read(call.arguments.get(index)?).defined());
        let size = checked_size(asked.unwrap_or(self.input.object_size.into()).max(guarantees.dereferenceable.into()))?;
        let (name, bytes) = (format!("the result of @{}", call.name), arbitrary_bytes(random, shapes, size));
        Ok(self.allocate(name.into(), Kind::Heap, guarantees.alignment.unwrap_or(1).max(16), bytes)?.data(bits))
    }
}

/// The start of an object, or one aligned word of it.
fn some_part(random: &mut Rng, size: usize) -> std::ops::Range<usize> {
    let (length, word) = ([4, 8, 32, 32][random.usize(..4)], random.usize(..4));
    let start = if length <= 8 && (word + 1) * length <= size { word * length } else { 0 };
    start..size.min(start + length)
}

impl Encounter {
    /// What a call that keeps nothing can reach.
    fn through_arguments(&self, roots: &[ObjectId]) -> Reach {
        let returnable =
            self.lent.iter().filter(|lent| lent.may_be_returned).filter_map(|lent| lent.provenance.object());
        let writable = self.lent.iter().filter(|lent| lent.access.contains(Access::WRITE)).map(|lent| lent.provenance);
        Reach {
            writable: writable.collect(),
            known: roots.iter().copied().chain(returnable).collect(),
            plants_pointers: false,
        }
    }
}
