//! The moments at which the outside can look at a run: recording them, and holding another run to the record.
//!
//! Local objects have other addresses in the two runs. They are paired when the outside first sees a pointer to them.

use std::fmt;

use rustc_hash::FxHashMap;

use super::data::{Byte, Data, Marks, ObjectId, Provenance, Word, describe, hexadecimal};
use super::machine::{Machine, Outcome};
use super::memory::{Kind, Object, Objects};
use super::program::Body;
use super::promises::Touch;
use super::{Result, Stop};
use crate::ir::{Access, Opcode, Ordering, Span};

#[derive(Clone, PartialEq)]
pub enum Moment {
    Call(String),
    Volatile(&'static str),
    Atomic(Opcode, Ordering),
    Return,
    Unwind,
    /// A call that writes nothing never returns.
    Hang,
}

impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Call(name) if name.is_empty() => write!(out, "an indirect call"),
            Self::Call(name) => write!(out, "a call of @{name}"),
            Self::Volatile(what) => write!(out, "a volatile {what}"),
            Self::Atomic(opcode, ordering) => write!(out, "an atomic {} ({})", opcode.keyword(), ordering.keyword()),
            Self::Return => write!(out, "the return"),
            Self::Unwind => write!(out, "the unwinding to the caller"),
            Self::Hang => write!(out, "a call that never returns"),
        }
    }
}

/// A pointer argument.
pub struct Lent {
    pub provenance: Provenance,
    pub access: Access,
    pub kept_for: Option<Access>,
    pub may_be_returned: bool,
}

/// What the outside is given and allowed at one moment.
pub struct Encounter {
    pub moment: Moment,
    pub values: Vec<Data>,
    pub lent: Vec<Lent>,
    /// It may read, or write, public memory and what has escaped.
    pub reads_all: bool,
    pub writes_all: bool,
    /// It may remember the pointers that it sees.
    pub keeps: bool,
    /// It may hand what it can reach to another thread.
    pub shares: bool,
}

impl Encounter {
    pub fn new(moment: Moment, values: Vec<Data>) -> Self {
        Self { moment, values, lent: Vec::new(), reads_all: false, writes_all: false, keeps: false, shares: false }
    }

    pub fn lend(&mut self, provenance: Provenance, access: Access, kept_for: Option<Access>, may_be_returned: bool) {
        self.lent.push(Lent { provenance, access, kept_for, may_be_returned });
    }

    pub fn readable(&self) -> impl Iterator<Item = ObjectId> {
        self.lent.iter().filter(|lent| lent.access.contains(Access::READ)).filter_map(|lent| lent.provenance.object())
    }
}

/// What the outside can write, and what it can make pointers to.
#[derive(Clone)]
pub struct Reach {
    pub writable: Vec<Provenance>,
    pub known: Vec<ObjectId>,
    pub plants_pointers: bool,
}

struct Event {
    moment: Moment,
    site: Span,
    values: Vec<Data>,
    /// Each local object comes after a pointer to it.
    seen: Vec<(ObjectId, Object)>,
    sees_public: bool,
    shares: bool,
    escaped: Vec<(ObjectId, bool)>,
    reach: Reach,
    /// How many idle fences were merged into it.
    repeats: usize,
}

/// The record of a run that came to a defined end.
pub struct Trace {
    events: Vec<Event>,
    objects: Objects,
    pub(super) steps: u64,
    has_volatile_block: bool,
    /// The run made a choice that the IR leaves open, so another run may rightly differ from it.
    pub has_chosen: bool,
}

pub struct Role<'a> {
    recorded: Vec<Event>,
    followed: Option<&'a Trace>,
    /// The next event of the followed run.
    next: usize,
    /// How many fences have come since the event before that.
    repeats: usize,
    /// This run's object for each local object of the followed run.
    partners: FxHashMap<ObjectId, ObjectId>,
}

impl<'a> Role<'a> {
    pub fn recorder() -> Self {
        Self { recorded: Vec::new(), followed: None, next: 0, repeats: 0, partners: FxHashMap::default() }
    }

    pub fn follower(trace: &'a Trace) -> Self {
        Self { followed: Some(trace), ..Self::recorder() }
    }

    pub fn is_recording(&self) -> bool {
        self.followed.is_none()
    }

    pub fn ignores_volatile(&self) -> bool {
        self.followed.is_some_and(|trace| trace.has_volatile_block)
    }

    pub fn followed_site(&self) -> Option<Span> {
        let events = &self.followed?.events;
        events.get(self.next).or(events.last()).map(|event| event.site)
    }

    fn partner(&self, id: ObjectId) -> ObjectId {
        self.partners.get(&id).copied().unwrap_or(id)
    }
}

/// A pointer into an object that is not public, at the start of `bytes`: its object, offset and length.
fn local_pointer(bytes: &[Byte], objects: &Objects, most: usize, reversed: bool) -> Option<(ObjectId, u64, usize)> {
    let id = bytes.first()?.provenance.object()?;
    let object = objects.get(&id).filter(|object| object.kind != Kind::Public)?;
    let mut pointer: Data =
        bytes.iter().take(most).take_while(|byte| byte.provenance.object() == Some(id)).copied().collect();
    if reversed {
        pointer.reverse();
    }
    let offset = object.extent().offset(Word::read(&pointer).defined()?, pointer.len() as u32 * 8);
    (pointer.len() >= most.min(4) && offset <= object.extent().size).then_some((id, offset, pointer.len()))
}

/// A value in words. The address of a local means nothing to the reader, so that is given by its object.
fn describe_in(value: &[Byte], objects: &Objects) -> String {
    match local_pointer(value, objects, value.len(), false).filter(|_| value.len() <= 8) {
        Some((id, offset, _)) => format!("byte {offset} of {}", objects[&id].name),
        None => describe(value),
    }
}

impl<'a> Machine<'a> {
    pub fn into_trace(mut self) -> Trace {
        if self.has_volatile_block {
            self.role.recorded.retain(|event| !matches!(event.moment, Moment::Volatile(_)));
        }
        let Self { role, objects, steps, has_volatile_block, has_chosen, .. } = self;
        Trace { events: role.recorded, objects, steps, has_volatile_block, has_chosen }
    }

    /// The caller sees the result, public memory, and what its `noalias` arguments point to.
    pub fn finish(&mut self, body: Body, outcome: Outcome) -> Result<()> {
        let moment = if outcome.is_some() { Moment::Return } else { Moment::Unwind };
        let result = outcome
            .map(|result| self.program.shapes.spread_poison(self.program.result_type(body.function), result))
            .transpose()?;
        let mut encounter = Encounter { reads_all: true, ..Encounter::new(moment, result.into_iter().collect()) };
        for (argument, guarantees) in self.input.arguments.iter().zip(&body.prepared.contract.parameters) {
            let pointer = Word::read(argument).provenance;
            let is_dead =
                if encounter.moment == Moment::Return { guarantees.dead_on_return } else { guarantees.dead_on_unwind };
            match pointer.object().and_then(|id| self.objects.get_mut(&id)) {
                Some(object) if is_dead => object.live = false,
                Some(_) => encounter.lend(pointer, Access::READ, None, false),
                None => {}
            }
        }
        self.promises = Default::default();
        self.encounter(encounter).map(drop)
    }

    /// Whether a fence counts as one with the event before it. In BEFORE it does if it `is_idle`. AFTER goes by BEFORE's
    /// count, since a load that moves can make a fence idle, or stop it from being so.
    pub fn merges_fence(&mut self, fence: &Moment, is_idle: bool) -> bool {
        let Some(trace) = self.role.followed else {
            self.role.recorded.last_mut().into_iter().for_each(|event| event.repeats += usize::from(is_idle));
            return is_idle;
        };
        let fence_at = |index: usize| trace.events.get(index).filter(|event| event.moment == *fence);
        let Some(latest) = fence_at(self.role.next.wrapping_sub(1)) else { return false };
        self.role.repeats += 1;
        self.role.repeats <= latest.repeats || fence_at(self.role.next).is_none()
    }

    pub fn encounter(&mut self, encounter: Encounter) -> Result<Reach> {
        self.idle_fence = None;
        let Some(trace) = self.role.followed else {
            let event = self.observe(encounter)?;
            let reach = self.take_effect(&event);
            self.role.recorded.push(event);
            return Ok(reach);
        };
        let Some(event) = trace.events.get(self.role.next) else {
            return Err(Stop::Diverged(format!(
                "AFTER goes on to {}, where BEFORE does nothing more",
                encounter.moment
            )));
        };
        self.compare(trace, event, &encounter)?;
        (self.role.next, self.role.repeats) = (self.role.next + 1, 0);
        Ok(self.take_effect(event))
    }

    /// Carries an event's consequences over to this run's objects.
    fn take_effect(&mut self, event: &Event) -> Reach {
        let role = &self.role;
        self.escaped = event.escaped.iter().map(|&(id, writable)| (role.partner(id), writable)).collect();
        for (id, _) in self.escaped.iter().filter(|_| event.shares) {
            self.objects.get_mut(id).into_iter().for_each(Object::share);
        }
        let mut reach = event.reach.clone();
        if !role.is_recording() {
            reach.known.iter_mut().for_each(|id| *id = role.partner(*id));
            reach
                .writable
                .iter_mut()
                .for_each(|each| *each = each.object().map_or(*each, |id| Provenance::of(role.partner(id))));
        }
        reach
    }

    fn pointees(&self, bytes: &[Byte], reversed: bool) -> Vec<ObjectId> {
        let most = self.program.shapes.pointer_bits as usize / 8;
        let (mut found, mut start) = (Vec::new(), 0);
        while start < bytes.len() {
            let pointer = local_pointer(&bytes[start..], &self.objects, most, reversed);
            found.extend(pointer.map(|pointer| pointer.0));
            start += pointer.map_or(1, |pointer| pointer.2);
        }
        found
    }

    /// The objects that can be seen from `first` and, if `everything`, from public memory and what has escaped.
    /// Also returns the local objects that those point to.
    fn visible(&self, first: impl Iterator<Item = ObjectId>, everything: bool) -> (Vec<ObjectId>, Vec<ObjectId>) {
        let mut seen = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        if everything {
            seen.extend(
                self.objects
                    .iter()
                    .filter(|(_, object)| object.kind == Kind::Public && object.dirty)
                    .map(|each| *each.0),
            );
            seen.extend(self.escaped.iter().map(|escaped| escaped.0));
        }
        seen.extend(first);
        let (mut found, mut position) = (Vec::new(), 0);
        while let Some(object) = seen.get_index(position).map(|id| &self.objects[id]) {
            let pointees =
                if object.live { self.pointees(&object.bytes, self.program.shapes.big_endian) } else { Vec::new() };
            seen.extend(pointees.iter().filter(|_| everything));
            found.extend(pointees);
            position += 1;
        }
        (seen.into_iter().collect(), found)
    }

    /// Whether another thread could know of an object. One that follows a record goes by what has escaped there.
    pub fn is_reachable_outside(&self, id: ObjectId) -> bool {
        self.objects[&id].kind == Kind::Public || self.escaped.iter().any(|escaped| escaped.0 == id)
    }

    fn observe(&mut self, encounter: Encounter) -> Result<Event> {
        let mut given: Vec<_> = encounter.values.iter().flat_map(|value| self.pointees(value, false)).collect();
        // An object that no value shows a plain pointer to cannot be paired with the other run's.
        let is_paired = |id: &ObjectId| id.0 < self.input.first_local || given.contains(id);
        let lent: Vec<_> = encounter
            .lent
            .iter()
            .filter_map(|lent| Some((lent.provenance.object().filter(is_paired)?, lent)))
            .collect();
        given.retain(|id| lent.iter().all(|lent| lent.0 != *id));
        let readable = lent.iter().filter(|lent| lent.1.access.contains(Access::READ)).map(|lent| lent.0);
        let first = readable.chain(given.iter().copied().filter(|_| encounter.reads_all));
        let (seen, found) = self.visible(first, encounter.reads_all);
        self.spend(seen.iter().map(|id| self.objects[id].bytes.len() as u64 / 256).sum())?;

        let mut escaped = self.escaped.clone();
        let kept = lent.iter().filter_map(|(id, lent)| Some((*id, lent.kept_for?.contains(Access::WRITE))));
        let before = escaped.len();
        for (id, writable) in
            kept.chain(given.into_iter().chain(found).map(|id| (id, true))).filter(|_| encounter.keeps)
        {
            match escaped.iter_mut().find(|escaped| escaped.0 == id) {
                Some(escaped) => escaped.1 |= writable,
                None if self.objects[&id].kind != Kind::Public => escaped.push((id, writable)),
                None => {}
            }
        }
        // What this very call is given, it may write only as its parameters allow.
        let is_held = |&(position, &(id, writable)): &(usize, &(ObjectId, bool))| {
            writable && (position < before && self.escaped[position].1 || lent.iter().all(|lent| lent.0 != id))
        };
        let held = escaped.iter().enumerate().filter(is_held).map(|(_, escaped)| escaped.0);
        let others = self.input.roots.iter().copied().chain(held).filter(|_| encounter.writes_all);
        let through_arguments = lent.iter().filter(|lent| lent.1.access.contains(Access::WRITE)).map(|lent| lent.0);
        let writable = through_arguments.chain(others).map(|id| encounter.provenance(id)).collect();
        let usable = escaped.iter().filter(|escaped| escaped.1).map(|escaped| escaped.0);
        let known = self.input.roots.iter().copied().chain(usable).collect();

        for &id in seen.iter().filter(|id| !self.objects[*id].read_only && self.objects[*id].live) {
            let range = 0..self.objects[&id].bytes.len();
            self.promises.check_attributes(&Touch {
                provenance: encounter.provenance(id),
                range,
                access: Access::READ,
            })?;
        }
        Ok(Event {
            repeats: 0,
            moment: encounter.moment,
            site: self.site,
            values: encounter.values,
            seen: seen.into_iter().map(|id| (id, self.objects[&id].clone())).collect(),
            sees_public: encounter.reads_all,
            shares: encounter.shares,
            escaped,
            reach: Reach { writable, known, plants_pointers: true },
        })
    }

    fn compare(&mut self, trace: &Trace, event: &Event, encounter: &Encounter) -> Result<()> {
        let moment = &event.moment;
        if *moment != encounter.moment || event.values.len() != encounter.values.len() {
            return Err(Stop::Diverged(format!("BEFORE comes to {moment}, but AFTER to {}", encounter.moment)));
        }
        for (index, (before, after)) in event.values.iter().zip(&encounter.values).enumerate() {
            if before.len() != after.len() || self.first_difference(trace, before, after, false).is_some() {
                let which = match moment {
                    Moment::Return => "the result".to_owned(),
                    Moment::Call(_) | Moment::Hang => format!("argument {}", index + 1),
                    _ => ["the size", "the address", "the value"][index.min(2)].to_owned(),
                };
                let (before, after) = (describe_in(before, &trace.objects), describe_in(after, &self.objects));
                return Err(Stop::Diverged(format!(
                    "at {moment}, {which} is {before} in BEFORE, but {after} in AFTER"
                )));
            }
        }
        let mut unchanged = Vec::new();
        for (&id, object) in self.objects.iter().filter(|_| event.sees_public) {
            if object.kind == Kind::Public && object.dirty && object.live && event.seen.iter().all(|seen| seen.0 != id)
            {
                unchanged.push((id, self.input.objects.get(&id).map_or_else(|| self.program.image(id), Ok)?.clone()));
            }
        }
        for (id, before) in event.seen.iter().chain(&unchanged).filter(|seen| seen.1.live) {
            let after = self.object(self.role.partner(*id))?.clone();
            if !after.live || after.bytes.len() != before.bytes.len() {
                return Err(Stop::Diverged(format!(
                    "at {moment}, {} is dead or has another size in AFTER",
                    before.name
                )));
            }
            if let Some(offset) =
                self.first_difference(trace, &before.bytes, &after.bytes, self.program.shapes.big_endian)
            {
                let [was, is] = [before, &after].map(|object| hexadecimal(object.bytes[offset..].iter().take(8), " "));
                let place = format!("{} from byte {offset}", before.name);
                return Err(Stop::Diverged(format!("at {moment}, {place} holds {was} in BEFORE, but {is} in AFTER")));
            }
        }
        Ok(())
    }

    /// The first byte of `after` that does not refine `before`. Pairs the local objects that the two point to.
    fn first_difference(&mut self, trace: &Trace, before: &[Byte], after: &[Byte], reversed: bool) -> Option<usize> {
        let most = self.program.shapes.pointer_bits as usize / 8;
        let mut start = 0;
        while start < before.len() {
            let Some((theirs, offset, length)) = local_pointer(&before[start..], &trace.objects, most, reversed) else {
                if !after[start].refines(&before[start]) {
                    return Some(start);
                }
                start += 1;
                continue;
            };
            let ours = local_pointer(&after[start..][..length], &self.objects, length, reversed);
            let Some((ours, _, _)) = ours.filter(|ours| (ours.1, ours.2) == (offset, length)) else {
                return Some(start);
            };
            let partner = self.role.partner(theirs);
            let is_held = self.role.partners.contains_key(&theirs) && self.escaped.iter().any(|each| each.0 == partner);
            let is_fixed = is_held || theirs.0.min(ours.0) < self.input.first_local;
            if (is_fixed && partner != ours) || self.objects[&ours].bytes.len() != trace.objects[&theirs].bytes.len() {
                return Some(start);
            }
            self.role.partners.insert(theirs, ours);
            start += length;
        }
        None
    }

    /// At the end: AFTER has met every moment, and has written no byte that another thread may use and BEFORE left alone.
    pub fn compare_writes(&self) -> Result<()> {
        let Some(trace) = self.role.followed else { return Ok(()) };
        if let Some(event) = trace.events.get(self.role.next) {
            return Err(Stop::Diverged(format!("BEFORE goes on to {}, where AFTER does nothing more", event.moment)));
        }
        let given = self.objects.keys().filter(|id| id.0 < self.input.first_local).map(|&id| (id, id));
        let held = self.role.partners.iter().map(|(&theirs, &ours)| (theirs, ours));
        let mut pairs: Vec<_> = given.chain(held).filter(|(_, ours)| self.objects[ours].dirty).collect();
        pairs.sort_unstable();
        for (theirs, ours) in pairs {
            let is_written = |object: &Object, offset: usize| {
                object.bytes.get(offset).is_some_and(|byte| byte.marks.contains(Marks::WRITTEN))
            };
            let (before, after) = (trace.objects.get(&theirs), &self.objects[&ours]);
            let is_new =
                |&offset: &usize| is_written(after, offset) && !before.is_some_and(|before| is_written(before, offset));
            if let Some(offset) = (after.private_bytes..after.bytes.len()).find(is_new) {
                let place = format!("byte {offset} of {}", after.name);
                return Err(Stop::Diverged(format!(
                    "AFTER writes {place}, which other threads may use and BEFORE does not write"
                )));
            }
        }
        Ok(())
    }
}
