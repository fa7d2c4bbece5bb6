//! Loads, stores and atomic operations.

use super::contract::Guarantees;
use super::data::{Byte, Data, Marks, ObjectId, Provenance, Word, filled, is_defined};
use super::devices::Device;
use super::input::Wish;
use super::machine::{Frame, Machine};
use super::memory::Kind;
use super::promises::{AliasMetadata, Touch};
use super::trace::{Encounter, Moment};
use super::{Result, Stop, arithmetic, floats, undefined_if, unsupported};
use crate::ir::{Access, Flags, Opcode, Ordering, Predicate, Type, Value};

/// Where an access goes.
#[derive(Clone, Copy)]
pub struct Target {
    pub provenance: Provenance,
    pub object: ObjectId,
    pub offset: usize,
    pub size: usize,
    pub is_volatile: bool,
    pub is_atomic: bool,
}

impl Target {
    pub fn touch(self, access: Access) -> Touch {
        Touch { provenance: self.provenance, range: self.offset..self.offset + self.size, access }
    }
}

/// An instruction's claims, with the frame in which they hold.
pub type Claimant = Option<(AliasMetadata, u32)>;

impl Frame<'_> {
    pub fn claimant(&self, instruction: Value) -> Claimant {
        self.body.prepared.claims.get(&instruction).map(|&claims| (claims, self.number))
    }
}

impl<'a> Machine<'a> {
    pub fn target(&mut self, pointer: &[Byte], size: usize, alignment: u64) -> Result<Target> {
        let address = Word::read(pointer);
        undefined_if(!address.is_defined(), "an access through undef or poison")?;
        let object = address.provenance.object().ok_or(Stop::Undefined("an access through a pointer to no object"))?;
        let offset = self.object(object)?.locate(address, pointer.len() as u32 * 8, size, alignment)?;
        Ok(Target { provenance: address.provenance, object, offset, size, is_volatile: false, is_atomic: false })
    }

    /// The target of an access through a pointer of type `ty`. In some functions and address spaces, null has an object.
    pub fn target_as(
        &mut self,
        frame: &Frame,
        ty: Type,
        pointer: &[Byte],
        size: usize,
        alignment: u64,
    ) -> Result<Target> {
        let has_null = |_: &ObjectId| ty != Type::PTR || frame.body.prepared.contract.may_access_null;
        match self.input.at_null.filter(has_null).map(|id| (id, Word::read(pointer))) {
            Some((id, address)) if address.provenance == Provenance::NONE => {
                let address = Word { provenance: Provenance::of(id), ..address };
                self.target(&address.data(pointer.len() as u32 * 8), size, alignment)
            }
            _ => self.target(pointer, size, alignment),
        }
    }

    pub fn read(&mut self, target: Target, claimant: Claimant) -> Result<Data> {
        let object = self.object(target.object)?;
        if !object.live {
            undefined_if(object.kind != Kind::Stack, "a load from freed memory")?;
            return Ok(filled(Byte::POISON, target.size as u32 * 8));
        }
        let mut bytes = Data::from_slice(&object.bytes[target.offset..][..target.size]);
        if object.read_only {
            return Ok(bytes);
        }
        if claimant.is_some_and(|(claims, _)| claims.invariant) && !self.was_invariant_before(target) {
            let changed = bytes.iter().any(|byte| byte.marks.intersects(Marks::WRITTEN | Marks::WRITTEN_OUTSIDE));
            undefined_if(changed, "a change to invariant memory")?;
            self.set_invariant(target, true)?;
        }
        self.keep_promises(&target.touch(Access::READ), claimant)?;
        self.watch_bytes(target, Some(&mut bytes))?;
        Ok(bytes)
    }

    /// Whether this run is AFTER's, and its claim that these bytes never change may be one that BEFORE has made too.
    /// It is not held to such a claim, since an optimiser may store what is there already.
    fn was_invariant_before(&self, target: Target) -> bool {
        let Some(trace) = self.role.followed else { return false };
        let before = trace.objects.get(&target.object).and_then(|object| object.bytes.get(target.offset));
        target.object.0 >= self.input.first_local || before.is_some_and(|byte| byte.marks.contains(Marks::INVARIANT))
    }

    pub fn set_invariant(&mut self, target: Target, invariant: bool) -> Result<()> {
        let bytes = &mut self.object(target.object)?.bytes_mut()[target.offset..][..target.size];
        bytes.iter_mut().for_each(|byte| byte.marks.set(Marks::INVARIANT, invariant));
        Ok(())
    }

    pub fn write(&mut self, target: Target, bytes: &[Byte], claimant: Claimant) -> Result<()> {
        let (releases, is_before) = (self.releases, self.role.is_recording());
        let is_ignored = target.is_volatile && self.input.device == Device::Deaf;
        let object = self.object(target.object)?;
        undefined_if(!object.live, "a store to an object whose lifetime is over or has not begun")?;
        undefined_if(object.read_only, "a store to read-only memory")?;
        if is_ignored {
            return Ok(());
        }
        // AFTER may store what is there already.
        if is_before || object.bytes[target.offset..].iter().zip(bytes).any(|(old, new)| !new.refines(old)) {
            object.releases_at_write = releases;
        }
        undefined_if(object.write(target.offset, bytes, Marks::WRITTEN), "a change to invariant memory")?;
        if !target.is_volatile {
            self.note_change(target.object, target.offset..target.offset + target.size);
        }
        self.watch_bytes(target, None)?;
        self.keep_promises(&target.touch(Access::WRITE), claimant)
    }

    pub fn keep_promises(&mut self, touch: &Touch, claimant: Claimant) -> Result<()> {
        if self.idle_fence.is_some() && touch.provenance.object().is_some_and(|id| self.is_reachable_outside(id)) {
            self.idle_fence = None;
        }
        if let Some(tag) = claimant.and_then(|(claims, _)| claims.type_tag) {
            let is_errno = touch.provenance.object() == self.input.errno;
            undefined_if(is_errno && !self.program.may_tag_errno(tag), "an access of errno as another type")?;
        }
        self.touch(touch)?;
        self.promises.check_claims(self.program.context(), touch, claimant)
    }

    /// A value that breaks a guarantee is poison, and with `noundef` that is undefined behaviour.
    pub fn enforce(&mut self, guarantees: &Guarantees, ty: Type, data: &mut Data) -> Result<()> {
        let scalar = self.program.context().scalar_type(ty);
        if let Some(bits) = scalar.int_bits().filter(|&bits| bits <= 128 && !guarantees.ranges.is_empty()) {
            for lane in data.chunks_mut(bits.div_ceil(8) as usize) {
                if !Word::read(lane).defined().is_some_and(|value| guarantees.is_in_range(value, bits)) {
                    lane.fill(Byte::POISON);
                }
            }
        }
        let is_null = Word::read(data).value == 0;
        if ty.is_pointer() && guarantees.by_value.is_none() {
            let is_misaligned = |alignment| match self.target(data, 0, alignment) {
                Err(Stop::Undefined("a misaligned access")) => true,
                outcome => outcome.is_err() && !Word::read(data).value.is_multiple_of(alignment.into()),
            };
            if (guarantees.nonnull && is_null) || guarantees.alignment.is_some_and(is_misaligned) {
                data.fill(Byte::POISON);
            }
        }
        undefined_if(guarantees.noundef && !is_defined(data), "undef or poison where noundef was promised")?;
        if ty.is_pointer() && guarantees.dereferenceable > 0 && !is_null {
            let target = self.target(data, guarantees.dereferenceable as usize, 1);
            let is_there =
                |target: Target| self.objects[&target.object].live || self.objects[&target.object].kind == Kind::Stack;
            undefined_if(!target.is_ok_and(is_there), "a broken promise of dereferenceable")?;
        }
        Ok(())
    }

    /// Holds the result of a load or an `inttoptr` to its metadata.
    pub fn enforce_metadata(&mut self, frame: &Frame<'a>, instruction: Value, data: &mut Data) -> Result<()> {
        let Some(guarantees) = frame.body.prepared.results.get(&instruction) else { return Ok(()) };
        let kept =
            Word::read(data).provenance.object().filter(|id| guarantees.nofree && !self.never_freed.contains(id));
        self.never_freed.extend(kept);
        self.enforce(guarantees, frame.body.function.ty(instruction), data)
    }

    /// The target of an instruction that accesses a `ty` through its operand `pointer`.
    fn target_of(&mut self, frame: &Frame<'a>, instruction: Value, pointer: usize, ty: Type) -> Result<Target> {
        let function = frame.body.function;
        let alignment = function.effective_alignment(self.program.context(), instruction).unwrap_or(1);
        let (pointer, size) = (function.operands(instruction)[pointer], self.program.shapes.store_size(ty)?);
        let target = self.target_as(frame, function.ty(pointer), frame.get(pointer)?, size, alignment)?;
        let is_volatile = function.flags(instruction).contains(Flags::VOLATILE);
        Ok(Target { is_volatile, is_atomic: function.ordering(instruction) >= Ordering::Unordered, ..target })
    }

    pub fn load(&mut self, frame: &Frame<'a>, load: Value) -> Result<Data> {
        let ty = frame.body.function.ty(load);
        let target = self.target_of(frame, load, 0, ty)?;
        let image = self.read(target, frame.claimant(load))?;
        let is_untouched = |byte: &Byte| byte.marks.is_empty() && byte.provenance == Provenance::NONE;
        if ty.is_pointer() && self.input.objects.contains_key(&target.object) && image.iter().all(is_untouched) {
            self.wishes.push(Wish { object: target.object, offset: target.offset, ty });
        }
        let mut data = self.program.shapes.decode(ty, &image)?;
        frame.body.prepared.carriers.blur(self.program.shapes, ty, &mut data)?;
        self.enforce_metadata(frame, load, &mut data)?;
        self.announce(frame, load, target, None)?;
        Ok(data)
    }

    pub fn store(&mut self, frame: &Frame<'a>, store: Value) -> Result<()> {
        let function = frame.body.function;
        let ty = function.ty(function.operands(store)[0]);
        let target = self.target_of(frame, store, 1, ty)?;
        let mut data = Data::from_slice(frame.operand(store, 0)?);
        frame.body.prepared.carriers.blur(self.program.shapes, ty, &mut data)?;
        let image = self.program.shapes.encode(ty, data)?;
        self.write(target, &image, frame.claimant(store))?;
        self.announce(frame, store, target, Some(&image))
    }

    pub fn read_modify_write(&mut self, frame: &Frame<'a>, instruction: Value) -> Result<Data> {
        let (function, shapes) = (frame.body.function, self.program.shapes);
        let (ty, operand) = (function.ty(function.operands(instruction)[1]), frame.operand(instruction, 1)?);
        let (target, bits) = (self.target_of(frame, instruction, 0, ty)?, shapes.lanes(ty)?.total_bits());
        let old = shapes.decode(ty, &self.read(target, frame.claimant(instruction))?)?;
        let mut result = old.clone();
        let new = match function.atomic(instruction).and_then(|atomic| atomic.operation.as_deref()) {
            Some(operation) => Some(modified(operation, ty, bits, &old, operand)?),
            None => {
                let equal = arithmetic::compare(Predicate::Eq, Flags::empty(), bits, &old, operand);
                undefined_if(!equal.is_defined(), "a cmpxchg on undef or poison")?;
                result.extend(equal.data(1));
                Some(Data::from_slice(frame.operand(instruction, 2)?)).filter(|_| equal.value == 1)
            }
        };
        let image = new.map(|new| shapes.encode(ty, new)).transpose()?;
        if let Some(image) = &image {
            self.write(target, image, frame.claimant(instruction))?;
        }
        self.announce(frame, instruction, target, image.as_deref())?;
        Ok(result)
    }

    /// Lets the outside see an access, if it is volatile, or is ordered and another thread could know the object.
    fn announce(&mut self, frame: &Frame<'a>, access: Value, target: Target, stored: Option<&[Byte]>) -> Result<()> {
        let function = frame.body.function;
        let (opcode, ordering) = (function.opcode(access), function.ordering(access));
        if target.is_volatile {
            self.announce_volatile(opcode.keyword(), target, stored)?;
            self.let_device_write(target, frame.claimant(access))?;
        }
        if ordering > Ordering::Unordered && self.is_reachable_outside(target.object) {
            let moment = Moment::Atomic(opcode, ordering);
            self.synchronize(moment, ordering, self.access_values(target, stored))?;
        }
        Ok(())
    }

    /// The size, the address unless the object is the run's own, and the bytes that are stored.
    pub fn access_values(&self, target: Target, stored: Option<&[Byte]>) -> Vec<Data> {
        let object = &self.objects[&target.object];
        let is_given = matches!(object.kind, Kind::Public | Kind::Exclusive);
        let address =
            if is_given { Word::pointer(target.object, object.base + target.offset as u64) } else { Word::of(0) };
        let stored = self.program.shapes.reorder(Data::from_slice(stored.unwrap_or_default()));
        vec![Word::of(target.size as u128).data(32), address.data(64), stored]
    }

    pub fn fence(&mut self, ordering: Ordering) -> Result<()> {
        let moment = Moment::Atomic(Opcode::Fence, ordering);
        if !self.merges_fence(&moment, self.idle_fence == Some(ordering)) {
            self.synchronize(moment, ordering, Vec::new())?;
        }
        self.idle_fence = Some(ordering);
        self.releases += u64::from(ordering >= Ordering::Release);
        Ok(())
    }

    /// After a release other threads may read what they can reach, and before an acquire they may have written it.
    fn synchronize(&mut self, moment: Moment, ordering: Ordering, values: Vec<Data>) -> Result<()> {
        let releases = ordering >= Ordering::Release && moment != Moment::Atomic(Opcode::Load, ordering);
        let acquires = ordering >= Ordering::Acquire
            && ordering != Ordering::Release
            && !matches!(moment, Moment::Atomic(Opcode::Store, _));
        let encounter = Encounter {
            reads_all: releases,
            writes_all: acquires,
            keeps: true,
            shares: releases,
            ..Encounter::new(moment, values)
        };
        if releases || acquires {
            self.promises.check_synchronization()?;
        }
        let reach = self.encounter(encounter)?;
        self.meetings += 1;
        let mut random = self.input.random(("thread", self.meetings));
        // Without a release, another thread's write to what this one wrote would be a race.
        self.scribble(&reach, &mut random, !releases)?;
        if releases { self.free_as_other_thread(&reach, &mut random) } else { Ok(()) }
    }
}

/// What an `atomicrmw` stores.
fn modified(operation: &str, ty: Type, bits: u32, old: &[Byte], operand: &[Byte]) -> Result<Data> {
    match (operation, Opcode::from_keyword(operation)) {
        ("xchg", _) => Ok(Data::from_slice(operand)),
        ("fadd" | "fsub", Some(opcode)) => {
            Ok(floats::binary(opcode, ty, Word::read(old), Word::read(operand))?.data(bits))
        }
        ("add" | "sub" | "and" | "or" | "xor", Some(opcode)) => {
            arithmetic::binary(opcode, Flags::empty(), bits, old, operand)
        }
        _ => arithmetic::extremum(operation, bits, old, operand)
            .map_or_else(|| unsupported(format!("atomicrmw {operation}")), Ok),
    }
}
