//! The moments at which the outside can look at a run: what it sees there, and what it can reach from then on.

use super::data::{Byte, Data, ObjectId, Word};
use super::endless::Endless;
use super::machine::Machine;
use super::memory::{Kind, Object, local_pointer};
use super::program::Body;
use super::promises::{Depth, Touch};
use super::trace::{Encounter, Event, Moment, Reach};
use super::{Result, Stop};
use crate::ir::Access;

impl Machine<'_> {
    /// The caller sees the result, public memory, and what its `noalias` arguments point to.
    pub fn finish(&mut self, body: Body, moment: Moment, result: Option<Data>) -> Result<()> {
        let ty = self.program.result_type(body.function);
        let result = result.map(|result| self.program.shapes.handed_out(ty, result)).transpose()?;
        let mut encounter = Encounter { reads_all: true, ..Encounter::new(moment, result.into_iter().collect()) };
        for (argument, guarantees) in self.input.arguments.iter().zip(&body.prepared.contract.parameters) {
            let pointer = Word::read(argument).provenance;
            let is_dead = match encounter.moment {
                Moment::Return => guarantees.dead_on_return,
                // A jump out of a call that may unwind is taken to be an unwinding.
                Moment::Jump if !self.call_may_unwind => false,
                _ => guarantees.dead_on_return || guarantees.dead_on_unwind,
            };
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
        let fence_at = |index: usize| trace.events.get(index).filter(|event| event.encounter.moment == *fence);
        let Some(latest) = fence_at(self.role.next.wrapping_sub(1)) else { return false };
        self.role.repeats += 1;
        self.role.repeats <= latest.repeats || fence_at(self.role.next).is_none()
    }

    pub fn encounter(&mut self, encounter: Encounter) -> Result<Reach> {
        self.idle_fence = None;
        let Some(trace) = self.role.followed else {
            let event = self.observe(encounter)?;
            let reach = self.take_effect(&event, &event.encounter);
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
        // Beyond its record, the outside may lead an endless run another way.
        if trace.endless == Some(Endless::Observed) && self.role.has_followed_endless_run() {
            return Err(Stop::OutOfFuel);
        }
        if self.promises.depth() != Depth::default() {
            let seen: Vec<_> = event.seen.iter().map(|seen| self.role.partner(seen.0)).collect();
            self.check_outside_reads(&encounter, seen.into_iter())?;
        }
        Ok(self.take_effect(event, &encounter))
    }

    /// Carries an event's consequences over to this run's objects.
    fn take_effect(&mut self, event: &Event, own: &Encounter) -> Reach {
        let role = &self.role;
        self.releases += u64::from(event.encounter.shares);
        self.escaped = event.escaped.iter().map(|&(id, writable)| (role.partner(id), writable)).collect();
        for (id, _) in self.escaped.iter().filter(|_| event.encounter.shares) {
            self.objects.get_mut(id).into_iter().for_each(Object::share);
        }
        let mut reach = event.reach.clone();
        if !role.is_recording() {
            reach.known.iter_mut().for_each(|id| *id = role.partner(*id));
            for each in &mut reach.writable {
                *each = each.object().map_or(*each, |id| own.provenance(role.partner(id)));
            }
        }
        reach
    }

    /// The outside reads the whole of what it sees, and the calls that are under way must allow that.
    fn check_outside_reads(&mut self, encounter: &Encounter, seen: impl Iterator<Item = ObjectId>) -> Result<()> {
        for id in seen {
            if let Some(object) = self.objects.get(&id).filter(|object| object.live && !object.read_only) {
                let (provenance, range) = (encounter.provenance(id), 0..object.bytes.len());
                self.touch(&Touch { provenance, range, access: Access::READ })?;
            }
        }
        Ok(())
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

    /// The objects that can be seen from `first` and, if the outside reads all, from public memory and what has escaped.
    /// Also returns the local objects that those point to.
    fn visible(&self, first: impl Iterator<Item = ObjectId>, encounter: &Encounter) -> (Vec<ObjectId>, Vec<ObjectId>) {
        let everything = encounter.reads_all;
        let mut seen = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::default();
        if everything {
            seen.extend(
                self.objects
                    .iter()
                    .filter(|(_, object)| object.is_changed_in_public(encounter.calls_back))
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
        let (seen, found) = self.visible(first, &encounter);
        self.spend(seen.iter().map(|id| self.objects[id].bytes.len() as u64 / 256).sum())?;

        let is_relaxed = matches!(encounter.moment, Moment::Atomic(..)) && !encounter.shares;
        let is_settled = |id: &ObjectId| is_relaxed && !self.is_reachable_outside(*id) && self.is_settled(*id);
        let settled = given.iter().copied().filter(is_settled).collect();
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
        let others = self.input.writable_outside(encounter.calls_back).chain(held).filter(|_| encounter.writes_all);
        let through_arguments = lent.iter().filter(|lent| lent.1.access.contains(Access::WRITE)).map(|lent| lent.0);
        let writable = through_arguments.chain(others).map(|id| encounter.provenance(id)).collect();
        let usable = escaped.iter().filter(|escaped| escaped.1).map(|escaped| escaped.0);
        let known = self.input.roots.iter().copied().chain(usable).collect();

        self.check_outside_reads(&encounter, seen.iter().copied())?;
        Ok(Event {
            repeats: 0,
            site: self.site,
            encounter,
            seen: seen.into_iter().map(|id| (id, self.objects[&id].clone())).collect(),
            escaped,
            settled,
            reach: Reach { writable, known, plants_pointers: true },
        })
    }
}
