//! Objects: their bytes, bounds, alignment and lifetime, and who can reach them.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::data::{Byte, Data, Marks, ObjectId, Word, mask};
use super::shape::LARGEST;
use super::{Result, undefined_if, unsupported};

/// The alignment of an object that is not held to what it declares.
pub const AMPLE_ALIGNMENT: u64 = 4096;

pub type Objects = IndexMap<ObjectId, Object, FxBuildHasher>;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A global, or what a plain argument points to. The outside can always reach it.
    Public,
    /// What a `noalias` argument points to. The outside sees it at the end, or once it is given the address.
    Exclusive,
    Stack,
    Heap,
}

#[derive(Clone, Copy)]
pub struct Extent {
    pub base: u64,
    pub size: u64,
}

impl Extent {
    /// An address before the base gives a huge offset.
    pub fn offset(self, address: u128, bits: u32) -> u64 {
        (address.wrapping_sub(self.base.into()) & mask(bits)) as u64
    }
}

/// Cloning one is cheap, and gives a snapshot.
#[derive(Clone)]
pub struct Object {
    pub name: Arc<str>,
    pub kind: Kind,
    pub base: u64,
    pub alignment: u64,
    pub bytes: Arc<Vec<Byte>>,
    pub live: bool,
    pub read_only: bool,
    pub can_be_freed: bool,
    /// It is a global whose address never leaves the module. The outside reaches it only by calling back.
    pub is_internal: bool,
    /// It is no longer as the run found it.
    pub dirty: bool,
    /// While no other thread knows of the object, stores to these bytes may be added freely.
    pub private_bytes: Range<usize>,
    /// How many releases the run had made when it last wrote here.
    pub releases_at_write: u64,
}

impl Object {
    pub fn new(name: Arc<str>, kind: Kind, base: u64, alignment: u64, bytes: Vec<Byte>) -> Self {
        let private_bytes = if matches!(kind, Kind::Stack | Kind::Heap) { 0..bytes.len() } else { 0..0 };
        Self {
            name,
            kind,
            base,
            alignment,
            bytes: Arc::new(bytes),
            live: true,
            read_only: false,
            can_be_freed: kind == Kind::Heap,
            is_internal: false,
            dirty: false,
            private_bytes,
            releases_at_write: 0,
        }
    }

    /// Whether the run has changed it, and an outside that reads all it can would see that.
    pub fn is_changed_in_public(&self, calls_back: bool) -> bool {
        self.kind == Kind::Public && self.dirty && (calls_back || !self.is_internal)
    }

    pub fn extent(&self) -> Extent {
        Extent { base: self.base, size: self.bytes.len() as u64 }
    }

    /// The offset of an access, if it is within bounds and aligned.
    pub fn locate(&self, address: Word, bits: u32, size: usize, alignment: u64) -> Result<usize> {
        let offset = self.extent().offset(address.value, bits);
        undefined_if(offset.saturating_add(size as u64) > self.bytes.len() as u64, "an access out of bounds")?;
        undefined_if(!(offset | self.alignment).is_multiple_of(alignment), "a misaligned access")?;
        Ok(offset as usize)
    }

    pub fn bytes_mut(&mut self) -> &mut [Byte] {
        Arc::make_mut(&mut self.bytes).as_mut_slice()
    }

    /// Returns whether a byte that was promised not to change was written.
    pub fn write(&mut self, offset: usize, bytes: &[Byte], mark: Marks) -> bool {
        self.dirty = true;
        let mut history = Marks::empty();
        for (old, new) in self.bytes_mut()[offset..].iter_mut().zip(bytes) {
            history |= old.marks;
            *old = Byte { marks: old.marks | mark, ..*new };
        }
        history.contains(Marks::INVARIANT)
    }

    /// From now on another thread may use it, and only later stores excuse a new one.
    pub fn share(&mut self) {
        let private = std::mem::take(&mut self.private_bytes);
        if !private.is_empty() {
            self.bytes_mut()[private].iter_mut().for_each(|byte| byte.marks -= Marks::WRITTEN);
        }
    }
}

pub fn checked_size(size: u128) -> Result<usize> {
    if size > LARGEST.into() { unsupported("an object of over a megabyte") } else { Ok(size as usize) }
}

/// Objects lie far apart, so that no stray address falls into a neighbour. They do so in 32 bits too, as seen from a
/// narrow address space.
pub fn base_address(zone: u32, pointer_bits: u32) -> u64 {
    let (low, high) = (u64::from(zone) << 18, u64::from(zone) << 32);
    (if pointer_bits >= 64 { high | (low % (1 << 32)) } else { low }) + AMPLE_ALIGNMENT
}

/// A pointer into an object that is not public, at the start of `bytes`: its object, offset and length.
pub fn local_pointer(bytes: &[Byte], objects: &Objects, most: usize, reversed: bool) -> Option<(ObjectId, u64, usize)> {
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
