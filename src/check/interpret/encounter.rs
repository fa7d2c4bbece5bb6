//! The moments at which the outside can look at a run: what it sees there, and what it can reach from then on.

use super::data::{Byte, ObjectId, Provenance, Word};
use super::machine::{Machine, Outcome};
use super::memory::{Kind, Object, local_pointer};
use super::program::Body;
use super::promises::Touch;
use super::trace::{Encounter, Event, Moment, Reach};
use super::{Result, Stop};
use crate::ir::Access;

impl Machine<'_> {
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
}
