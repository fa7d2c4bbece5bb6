//! Volatile accesses. The outside sees each, and on some inputs a device answers at their addresses.
//!
//! A volatile operation may change the bytes that it names, and no others.

use super::access::{Claimant, Target};
use super::data::{Byte, Word};
use super::machine::Machine;
use super::memory::Kind;
use super::trace::{Encounter, Moment};
use super::{Result, Stop};

/// What lies behind the bytes of a volatile access.
#[derive(Clone, Copy, PartialEq)]
pub enum Device {
    Memory,
    /// It fills them with this byte after each access. As in LLVM it also keeps the address, unless that is of an
    /// alloca, which may be split.
    Busy(u8),
    /// It ignores what is written.
    Deaf,
}

impl Device {
    pub fn describe(self) -> Option<String> {
        match self {
            Self::Memory => None,
            Self::Busy(byte) => Some(format!("a device fills the bytes of each volatile access with {byte:02x}")),
            Self::Deaf => Some("a device ignores each volatile write".to_owned()),
        }
    }
}

impl Machine<'_> {
    pub fn announce_volatile(&mut self, what: &'static str, target: Target, stored: Option<&[Byte]>) -> Result<()> {
        self.has_volatile_access = true;
        if self.role.ignores_volatile() {
            return Ok(());
        }
        let mut encounter = Encounter::new(Moment::Volatile(what), self.access_values(target, stored));
        let object = &self.objects[&target.object];
        // A volatile store need not return.
        let may_stop = stored.is_some() && object.kind == Kind::Public && self.input.volatile_stops;
        if object.kind == Kind::Heap && self.depth == 1 && matches!(self.input.device, Device::Busy(_)) {
            encounter.values[1] = Word::pointer(target.object, object.base + target.offset as u64).data(64);
            encounter.keeps = true;
        }
        self.encounter(encounter)?;
        if may_stop && !self.has_volatile_block { Err(Stop::Abandoned) } else { Ok(()) }
    }

    /// What the device writes is a write of the instruction, with all its promises.
    pub fn let_device_write(&mut self, target: Target, claimant: Claimant) -> Result<()> {
        let (Device::Busy(byte), object) = (self.input.device, &self.objects[&target.object]) else { return Ok(()) };
        let has_fields = claimant.is_some_and(|(claims, _)| claims.field_tags.is_some());
        if !object.live || object.read_only || has_fields {
            return Ok(());
        }
        self.write(target, &vec![Byte::of(byte); target.size], claimant)
    }
}
