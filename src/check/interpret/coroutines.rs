//! The intrinsics of a coroutine that has not been split, in the style of C++.
//!
//! At a suspension the caller runs: it sees and may change what the arguments point to, and their attributes say no
//! more. Then, by seeded choice, the coroutine is resumed or destroyed, perhaps on another thread, or it takes the edge
//! back to the caller, by which time its frame may be gone.

use cranelift_entity::EntityRef;

use super::calls::Call;
use super::data::{Byte, Data, Provenance, Word};
use super::machine::{Frame, Machine};
use super::memory::Kind;
use super::promises::Depth;
use super::trace::{Encounter, Moment};
use super::{Result, unsupported};
use crate::ir::Access;

const FRAME_SIZE: u128 = 64;
const FRAME_ALIGNMENT: u128 = 16;

/// The results of `llvm.coro.suspend`.
const RESUMED: u8 = 0;
const DESTROYED: u8 = 1;
const SUSPENDED: u8 = u8::MAX;

#[derive(Default)]
pub struct Coroutine {
    has_resumed: bool,
    is_on_other_thread: bool,
    /// The constants of the frame are still those of the thread before.
    has_changed_thread: bool,
    /// It has prepared to suspend, so a callee may hand it to another thread already.
    is_saved: bool,
    has_lost_frame: bool,
}

impl<'a> Machine<'a> {
    /// `member` is the word after `llvm.coro.`.
    pub fn coroutine_intrinsic(&mut self, frame: &Frame<'a>, call: &Call<'a>, member: &str) -> Result<Data> {
        if self.depth > 1 {
            return unsupported("a call of a coroutine");
        }
        let number = match (member, call.arguments.as_slice()) {
            ("begin" | "free", [_, memory]) if call.types[1] == call.result => return Ok(memory.clone()),
            ("suspend", [_, is_final]) if call.name == "llvm.coro.suspend" => {
                self.suspend(frame, call, Word::read(is_final).value == 1)?.into()
            }
            ("id" | "save" | "end", _) => {
                self.coroutine.is_saved |= member == "save";
                return self.program.shapes.filled(call.result, Byte::ZERO);
            }
            ("alloc", _) => 1,
            ("size", _) => FRAME_SIZE,
            ("align", _) => FRAME_ALIGNMENT,
            ("is_in_ramp", _) => (!self.coroutine.has_resumed).into(),
            _ => return unsupported(format!("@{}", call.name)),
        };
        self.program.shapes.build(call.result, |_, bits| Word::of(number).data(bits))
    }

    fn suspend(&mut self, frame: &Frame<'a>, call: &Call<'a>, is_final: bool) -> Result<u8> {
        self.promises.leave(Depth::default());
        let mut encounter = Encounter::new(Moment::Suspend, Vec::new());
        if !self.has_alias_metadata(frame, call) {
            (encounter.reads_all, encounter.writes_all, encounter.keeps, encounter.shares) = (true, true, true, true);
            for object in self.input.arguments.iter().filter_map(|argument| Word::read(argument).provenance.object()) {
                encounter.lend(Provenance::of(object), Access::all(), Some(Access::all()), false);
            }
        }
        let reach = self.encounter(encounter)?;
        (self.epoch, self.meetings) = (self.epoch + 1, self.meetings + 1);
        let mut random = self.input.random(("suspension", self.meetings));
        self.scribble(&reach, &mut random, false)?;
        self.free_as_other_thread(&reach, &mut random)?;
        let way = match random.u32(..8) {
            _ if self.coroutine.has_lost_frame => SUSPENDED,
            0 | 1 => SUSPENDED,
            2 => DESTROYED,
            _ if is_final => DESTROYED,
            _ => RESUMED,
        };
        if way != SUSPENDED {
            let is_on_other_thread = random.bool();
            let has_changed_thread = is_on_other_thread != self.coroutine.is_on_other_thread;
            self.coroutine =
                Coroutine { has_resumed: true, is_on_other_thread, has_changed_thread, ..Coroutine::default() };
        } else if random.bool() {
            self.lose_frame(frame);
        }
        Ok(way)
    }

    pub fn let_callee_resume(&mut self, frame: &Frame<'a>) {
        if self.coroutine.is_saved && self.depth == 1 && self.input.random(("resumption", self.meetings)).bool() {
            self.lose_frame(frame);
        }
    }

    /// Another thread has run the coroutine to its end. Only the allocas that are kept outside the frame are left.
    fn lose_frame(&mut self, frame: &Frame<'a>) {
        self.coroutine.has_lost_frame = true;
        for (&alloca, _) in frame.body.prepared.allocas.iter().filter(|(_, slot)| !slot.is_outside_frame) {
            if let Some(object) = frame.get(alloca).ok().and_then(|pointer| Word::read(pointer).provenance.object()) {
                (self.objects[&object].kind, self.objects[&object].live) = (Kind::Heap, false);
            }
        }
    }

    /// On another thread, the name of a thread-local variable is another address. Callees go on with the first.
    pub fn follow_thread(&mut self, frame: &mut Frame<'a>) {
        if !std::mem::take(&mut self.coroutine.has_changed_thread) {
            return;
        }
        for &(first, second) in &self.input.thread_copies {
            let (from, to) = if self.coroutine.is_on_other_thread { (first, second) } else { (second, first) };
            for value in frame.body.function.all_values() {
                let Some(data) = &mut frame.constants.to_mut()[value.index()] else { continue };
                let (pointer, bits) = (Word::read(data), data.len() as u32 * 8);
                if pointer.provenance.object() == Some(from) && bits <= 64 {
                    let offset = self.objects[&from].extent().offset(pointer.value, bits);
                    *data = Word::pointer(to, self.objects[&to].base.wrapping_add(offset)).data(bits);
                    self.note_value(frame, value);
                }
            }
        }
    }
}
