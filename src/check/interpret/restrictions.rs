//! The attributes that a call's body is held to while it runs.
//!
//! An optimiser may add accesses that its input's attributes rule out, such as a load that runs early. So BEFORE is held
//! to the attributes that it has, and AFTER only to those that it has added.

use super::contract::{Contract, Guarantees};
use crate::ir::{Access, MemoryEffects};

bitflags::bitflags! {
    /// What is never done with a pointer parameter, or anywhere in a call.
    #[derive(Clone, Copy, Default, PartialEq)]
    pub struct Bans: u8 {
        const READING = 1;
        const WRITING = 2;
        /// An access that is not based on the parameter, or a result that points to an old object.
        const ALIASING = 4;
        const KEEPING = 8;
        const RETURNING = 16;
        const FREEING = 32;
        const SYNCHRONIZING = 64;
    }
}

impl Bans {
    fn of_parameter(guarantees: &Guarantees) -> Self {
        let mut bans = Self::empty();
        bans.set(Self::READING, guarantees.denied.contains(Access::READ));
        bans.set(Self::WRITING, guarantees.denied.contains(Access::WRITE));
        bans.set(Self::ALIASING, guarantees.noalias);
        bans.set(Self::KEEPING, guarantees.kept_for.is_none());
        bans.set(Self::RETURNING, !guarantees.may_be_returned);
        bans.set(Self::FREEING, guarantees.nofree);
        bans
    }

    pub fn denied(self) -> Access {
        let mut denied = Access::empty();
        denied.set(Access::READ, self.contains(Self::READING));
        denied.set(Access::WRITE, self.contains(Self::WRITING));
        denied
    }
}

#[derive(PartialEq)]
pub struct Restrictions {
    pub memory: MemoryEffects,
    pub bans: Bans,
    pub parameters: Vec<Bans>,
    /// AFTER has added them. They then speak for all that a callee without a body may do, not only for what it does.
    pub are_added: bool,
}

impl Restrictions {
    pub fn of(contract: &Contract) -> Self {
        let mut bans = Bans::empty();
        bans.set(Bans::FREEING, !contract.may_free);
        bans.set(Bans::SYNCHRONIZING, !contract.may_synchronize);
        bans.set(Bans::ALIASING, contract.result.noalias);
        let parameters = contract.parameters.iter().map(Bans::of_parameter).collect();
        Self { memory: contract.memory, bans, parameters, are_added: false }
    }

    /// Those that BEFORE is held to. An integer keeps its provenance here, and an allocator may hand out parts of an old
    /// object, so the others would discard runs that are defined.
    pub fn for_before(mut self) -> Self {
        self.bans -= Bans::ALIASING;
        self.parameters.iter_mut().for_each(|bans| *bans -= Bans::KEEPING | Bans::RETURNING);
        self
    }

    /// Those that `old` lacks.
    pub fn beyond(mut self, old: &Self) -> Self {
        self.memory.argument |= !old.memory.argument;
        self.memory.inaccessible |= !old.memory.inaccessible;
        self.memory.errno |= !old.memory.errno;
        self.memory.other |= !old.memory.other;
        self.bans -= old.bans;
        self.parameters.iter_mut().zip(&old.parameters).for_each(|(bans, old)| *bans -= *old);
        self
    }

    /// Whether they say anything of the call as a whole.
    pub fn limit_the_call(&self) -> bool {
        let MemoryEffects { argument, inaccessible, errno, other } = self.memory;
        !(argument & inaccessible & errno & other).is_all() || !self.bans.is_empty()
    }
}
