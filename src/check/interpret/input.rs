//! One input for a function: its arguments, the memory that it finds, and the temper of the outside.

use std::hash::{BuildHasher, Hash};

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use super::data::{Data, ObjectId};
use super::devices::Device;
use super::memory::{AMPLE_ALIGNMENT, Object, Objects};
use crate::ir::Type;

/// The functions by which C libraries give the address of `errno`.
pub const ERRNO_FUNCTIONS: [&str; 5] = ["__errno_location", "__errno", "___errno", "_errno", "__error"];

pub struct Input {
    pub(super) seed: u64,
    pub(super) arguments: Vec<Data>,
    pub(super) objects: Objects,
    /// The public objects that the outside uses.
    pub(super) roots: Vec<ObjectId>,
    /// The variables that the outside reads and writes only by calling back into the module.
    pub(super) internal_globals: Vec<ObjectId>,
    /// There is one if the function could tell it from other memory.
    pub(super) errno: Option<ObjectId>,
    /// The object at address zero, if the function could access one.
    pub(super) at_null: Option<ObjectId>,
    /// In a coroutine, each thread-local variable with another thread's copy of it.
    pub(super) thread_copies: Vec<(ObjectId, ObjectId)>,
    /// The objects from here on are made by the run.
    pub(super) first_local: u32,
    pub(super) object_size: u64,
    /// Objects are better aligned than they declare, so that code which is careless of that has defined runs too.
    pub(super) aligns_amply: bool,
    /// The percentage of calls that unwind or never return, where they may.
    pub(super) departures: u32,
    pub(super) volatile_stops: bool,
    pub(super) device: Device,
    /// It matters which bytes a run accesses and how, since there are other threads or a sanitizer.
    pub(super) watches_bytes: bool,
    pub(super) is_sanitized: bool,
    /// A `noalias` argument that is only read points into a public object.
    pub(super) shares_noalias: bool,
    /// Callees and other threads free some of what they may.
    pub(super) frees: bool,
    /// The linker has taken other definitions where it could.
    pub(super) is_relinked: bool,
    /// Each `extern_weak` symbol is null.
    pub(super) lacks_weak_symbols: bool,
    pub(super) fuel: u64,
}

/// A place in the input from which a run loaded a pointer.
#[derive(Clone, Copy, PartialEq)]
pub struct Wish {
    pub(super) object: ObjectId,
    pub(super) offset: usize,
    pub(super) ty: Type,
}

impl Input {
    /// A generator that depends only on this input and the key.
    pub(super) fn random(&self, key: impl Hash) -> Rng {
        Rng::with_seed(FxBuildHasher.hash_one((self.seed, key)))
    }

    /// The objects that an outside which writes all it can does write, besides those that have escaped.
    pub(super) fn writable_outside(&self, calls_back: bool) -> impl Iterator<Item = ObjectId> {
        self.roots.iter().chain(self.internal_globals.iter().filter(move |_| calls_back)).copied()
    }

    pub(super) fn adopt(&self, global: &Object) -> Object {
        let least = if self.aligns_amply { AMPLE_ALIGNMENT } else { 1 };
        Object { alignment: global.alignment.max(least), ..global.clone() }
    }
}
