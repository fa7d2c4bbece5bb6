//! Who frees memory: `free`, and on some inputs any callee or other thread that may.

use fastrand::Rng;

use super::calls::Call;
use super::data::{Provenance, Word};
use super::journal::Entry;
use super::machine::Machine;
use super::promises::Touch;
use super::trace::Reach;
use super::{Result, undefined_if};
use crate::ir::Access;

impl<'a> Machine<'a> {
    /// Lets a callee without a body free some of what it can write.
    pub fn free_as_callee(&mut self, call: &Call<'a>, reach: &Reach, random: &mut Rng) -> Result<()> {
        let contract = call.contract;
        let given = || call.arguments.iter().map(|argument| Word::read(argument).provenance);
        if call.name == "free" {
            return given().try_for_each(|pointer| self.free(pointer, false));
        }
        for &pointer in reach.writable.iter().filter(|_| self.input.frees && random.bool()) {
            let mut parameters = given().zip(&contract.parameters);
            let is_spared = parameters.any(|(given, promised)| promised.nofree && given.object() == pointer.object());
            let is_shared = pointer.object().is_some_and(|object| self.is_reachable_outside(object));
            if contract.may_free && !is_spared {
                self.free(pointer, false)?;
            } else if contract.may_synchronize && contract.memory.other.contains(Access::WRITE) && is_shared {
                self.free(pointer, true)?;
            }
        }
        Ok(())
    }

    pub fn free_as_other_thread(&mut self, reach: &Reach, random: &mut Rng) -> Result<()> {
        let mut freed = reach.writable.iter().filter(|_| self.input.frees && random.bool());
        freed.try_for_each(|&pointer| self.free(pointer, true))
    }

    /// Freeing counts as a write of every byte.
    fn free(&mut self, provenance: Provenance, by_other_thread: bool) -> Result<()> {
        let Some(id) = provenance.object() else { return Ok(()) };
        let object = self.object(id)?;
        if !object.live || !object.can_be_freed || object.read_only {
            return Ok(());
        }
        object.live = false;
        let range = 0..object.bytes.len();
        self.note_use(Some(id), Entry::Frees);
        undefined_if(self.never_freed.contains(&id), "a broken promise of nofree")?;
        self.promises.check_free(provenance, by_other_thread)?;
        self.touch(&Touch { provenance, range, access: Access::WRITE })
    }
}
