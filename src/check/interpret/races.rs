//! What another thread, or a sanitizer, could notice between the moments of the trace.

use rustc_hash::FxHashMap;

use super::access::Target;
use super::data::{Byte, ObjectId};
use super::machine::Machine;
use super::memory::Kind;
use super::trace::Event;
use super::{Result, Stop};

/// The public bytes that BEFORE has accessed, and whether it has only done so atomically. Another thread may then
/// access them atomically at any time.
pub type UsedBytes = FxHashMap<(ObjectId, usize), bool>;

impl Machine<'_> {
    /// Notes an access of BEFORE, or holds one of AFTER to those. A load that races gives undef.
    pub fn watch_bytes(&mut self, target: Target, mut loaded: Option<&mut [Byte]>) -> Result<()> {
        if !self.input.watches_bytes || self.objects[&target.object].kind != Kind::Public {
            return Ok(());
        }
        for (index, offset) in (target.offset..target.offset + target.size).enumerate() {
            let Some(trace) = self.role.followed else {
                *self.used_bytes.entry((target.object, offset)).or_insert(true) &= target.is_atomic;
                continue;
            };
            let fault = |verb, rest| {
                Err(Stop::Diverged(format!(
                    "AFTER {verb} byte {offset} of {}{rest}",
                    self.objects[&target.object].name
                )))
            };
            match (trace.used_bytes.get(&(target.object, offset)), &mut loaded) {
                (Some(true), Some(bytes)) if !target.is_atomic => bytes[index] = Byte::UNDEF,
                (Some(true), None) if !target.is_atomic => {
                    return fault("writes", " plainly, which BEFORE only accesses atomically");
                }
                (None, Some(_)) if self.input.is_sanitized => {
                    return fault("reads", ", which a sanitizer watches and BEFORE does not access");
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether nothing has written an object since the latest release. A thread that gets its address by a relaxed
    /// store may then read it.
    pub fn is_settled(&self, id: ObjectId) -> bool {
        self.objects[&id].releases_at_write < self.releases
    }

    pub fn compare_settled(&self, event: &Event) -> Result<()> {
        let Some(late) = event.settled.iter().map(|&id| self.role.partner(id)).find(|&id| !self.is_settled(id)) else {
            return Ok(());
        };
        let (moment, name) = (&event.encounter.moment, &self.objects[&late].name);
        Err(Stop::Diverged(format!("at {moment}, AFTER hands out {name}, which it has changed since the last release")))
    }
}
