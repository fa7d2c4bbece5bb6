//! The record of a run: each moment at which the outside could look, and what it saw there.

use std::fmt;

use rustc_hash::FxHashMap;

use super::data::{Data, ObjectId, Provenance};
use super::endless::Endless;
use super::memory::{Object, Objects};
use super::races::UsedBytes;
use crate::ir::{Access, Opcode, Ordering, Span};

#[derive(Clone, PartialEq)]
pub enum Moment {
    Call(String),
    /// The runtime acts on the operand bundles of a call.
    Bundle,
    Volatile(&'static str),
    Atomic(Opcode, Ordering),
    Return,
    Unwind,
    /// A `longjmp` goes to a caller of the function.
    Jump,
    Suspend,
    /// A call that writes nothing never returns.
    Hang,
}

impl fmt::Display for Moment {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Call(name) if name.is_empty() => write!(out, "an indirect call"),
            Self::Call(name) => write!(out, "a call of @{name}"),
            Self::Bundle => write!(out, "an operand bundle"),
            Self::Volatile(what) => write!(out, "a volatile {what}"),
            Self::Atomic(opcode, ordering) => write!(out, "an atomic {} ({})", opcode.keyword(), ordering.keyword()),
            Self::Return => write!(out, "the return"),
            Self::Unwind => write!(out, "the unwinding to the caller"),
            Self::Jump => write!(out, "the jump to a caller"),
            Self::Suspend => write!(out, "a suspension"),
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
    /// It may run the module's other functions, which reach the internal globals.
    pub calls_back: bool,
}

impl Encounter {
    pub fn new(moment: Moment, values: Vec<Data>) -> Self {
        Self {
            moment,
            values,
            lent: Vec::new(),
            reads_all: false,
            writes_all: false,
            keeps: false,
            shares: false,
            calls_back: true,
        }
    }

    pub fn lend(&mut self, provenance: Provenance, access: Access, kept_for: Option<Access>, may_be_returned: bool) {
        self.lent.push(Lent { provenance, access, kept_for, may_be_returned });
    }

    /// Whether this allows the outside all that `other` does.
    pub fn allows_as_much_as(&self, other: &Self) -> bool {
        let covers = |(own, other): (&Lent, &Lent)| {
            let kept = |lent: &Lent| lent.kept_for.unwrap_or_default();
            own.access.contains(other.access) && kept(own).contains(kept(other))
        };
        let powers = |of: &Self| [of.reads_all, of.writes_all, of.shares, of.calls_back];
        // A pointer may have taken the place of undef, and then the lists do not match up.
        let lends_as_much = self.lent.len() != other.lent.len() || self.lent.iter().zip(&other.lent).all(covers);
        lends_as_much && powers(self).into_iter().zip(powers(other)).all(|(own, other)| own || !other)
    }

    pub fn readable(&self) -> impl Iterator<Item = ObjectId> {
        self.lent.iter().filter(|lent| lent.access.contains(Access::READ)).filter_map(|lent| lent.provenance.object())
    }

    /// The provenance with which the outside reaches an object.
    pub fn provenance(&self, id: ObjectId) -> Provenance {
        self.lent
            .iter()
            .map(|lent| lent.provenance)
            .find(|lent| lent.object() == Some(id))
            .unwrap_or(Provenance::of(id))
    }
}

/// What the outside can write, and what it can make pointers to.
#[derive(Clone)]
pub struct Reach {
    pub writable: Vec<Provenance>,
    pub known: Vec<ObjectId>,
    pub plants_pointers: bool,
}

pub struct Event {
    pub encounter: Encounter,
    pub site: Span,
    /// Each local object comes after a pointer to it.
    pub seen: Vec<(ObjectId, Object)>,
    pub escaped: Vec<(ObjectId, bool)>,
    /// The objects that a relaxed store hands out, and that are as the latest release left them.
    pub settled: Vec<ObjectId>,
    pub reach: Reach,
    /// How many idle fences were merged into it.
    pub repeats: usize,
}

/// The record of a run that came to a defined end, or was found to have none.
pub struct Trace {
    pub events: Vec<Event>,
    pub objects: Objects,
    pub steps: u64,
    pub endless: Option<Endless>,
    pub used_bytes: UsedBytes,
    pub has_volatile_block: bool,
    pub has_volatile_access: bool,
    /// The run made a choice that the IR leaves open, so another run may rightly differ from it.
    pub has_chosen: bool,
}

pub struct Role<'a> {
    pub recorded: Vec<Event>,
    pub followed: Option<&'a Trace>,
    /// The next event of the followed run.
    pub next: usize,
    /// How many fences have come since the event before that.
    pub repeats: usize,
    /// This run's object for each local object of the followed run.
    pub partners: FxHashMap<ObjectId, ObjectId>,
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

    pub fn has_followed_endless_run(&self) -> bool {
        self.followed.is_some_and(|trace| trace.endless.is_some() && self.next == trace.events.len())
    }

    pub fn next_followed(&self) -> Option<&'a Event> {
        self.followed?.events.get(self.next)
    }

    pub fn followed_site(&self) -> Option<Span> {
        let events = &self.followed?.events;
        events.get(self.next).or(events.last()).map(|event| event.site)
    }

    pub fn partner(&self, id: ObjectId) -> ObjectId {
        self.partners.get(&id).copied().unwrap_or(id)
    }
}
