//! Holds a run to the record of another.
//!
//! Local objects have other addresses in the two runs. They are paired when the outside first sees a pointer to them.

use super::data::{Byte, Marks, describe, hexadecimal};
use super::machine::Machine;
use super::memory::{Object, Objects, local_pointer};
use super::trace::{Encounter, Event, Moment, Trace};
use super::{Result, Stop};

/// A value in words. The address of a local means nothing to the reader, so that is given by its object.
fn describe_in(value: &[Byte], objects: &Objects) -> String {
    match local_pointer(value, objects, value.len(), false).filter(|_| value.len() <= 8) {
        Some((id, offset, _)) => format!("byte {offset} of {}", objects[&id].name),
        None => describe(value),
    }
}

/// The failure for a byte of AFTER that does not refine BEFORE's.
fn mismatch((before, after): (Byte, Byte), difference: String) -> Stop {
    if !after.is_defined() {
        Stop::LessDefined(difference)
    } else if after.loses_pointer(&before) && after.value == before.value {
        Stop::Diverged(difference + ", where a non-integral pointer has become a number")
    } else {
        Stop::Diverged(difference)
    }
}

impl Machine<'_> {
    pub fn compare(&mut self, trace: &Trace, event: &Event, encounter: &Encounter) -> Result<()> {
        let Encounter { moment, values, reads_all, calls_back, .. } = &event.encounter;
        if *moment != encounter.moment || values.len() != encounter.values.len() {
            return Err(Stop::Diverged(format!("BEFORE comes to {moment}, but AFTER to {}", encounter.moment)));
        }
        for (index, (before, after)) in values.iter().zip(&encounter.values).enumerate() {
            let is_as_long = before.len() == after.len();
            let difference = if is_as_long { self.first_difference(trace, before, after, false) } else { Some(0) };
            if let Some(offset) = difference {
                let differing = before.get(offset).copied().zip(after.get(offset).copied()).unwrap_or_default();
                let which = match moment {
                    Moment::Return => "the result".to_owned(),
                    Moment::Call(_) | Moment::Bundle | Moment::Hang => format!("argument {}", index + 1),
                    _ => ["the size", "the address", "the value"][index.min(2)].to_owned(),
                };
                let (before, after) = (describe_in(before, &trace.objects), describe_in(after, &self.objects));
                return Err(mismatch(
                    differing,
                    format!("at {moment}, {which} is {before} in BEFORE, but {after} in AFTER"),
                ));
            }
        }
        self.compare_settled(event)?;
        let mut unchanged = Vec::new();
        for (&id, object) in self.objects.iter().filter(|_| *reads_all) {
            if object.is_changed_in_public(*calls_back) && object.live && event.seen.iter().all(|seen| seen.0 != id) {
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
                let differing = (before.bytes[offset], after.bytes[offset]);
                return Err(mismatch(
                    differing,
                    format!("at {moment}, {place} holds {was} in BEFORE, but {is} in AFTER"),
                ));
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
            if after[start].loses_pointer(&before[start]) {
                return Some(start);
            }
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
            return Err(Stop::Diverged(format!(
                "BEFORE goes on to {}, where AFTER does nothing more",
                event.encounter.moment
            )));
        }
        if trace.has_volatile_block && !self.has_volatile_access && trace.endless.is_none() {
            return Err(Stop::Diverged("BEFORE has a volatile copy or fill, and AFTER no volatile access".to_owned()));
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
            let mut shared = (0..after.private_bytes.start).chain(after.private_bytes.end..after.bytes.len());
            if let Some(offset) = shared.find(is_new) {
                let place = format!("byte {offset} of {}", after.name);
                return Err(Stop::Diverged(format!(
                    "AFTER writes {place}, which other threads may use and BEFORE does not write"
                )));
            }
        }
        Ok(())
    }
}
