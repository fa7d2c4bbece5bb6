//! The intrinsics of a coroutine that has not been split, in the style of C++.
//!
//! At a suspension the caller runs: it sees and may change what the arguments point to, and their attributes say no
//! more. Then, by seeded choice, the coroutine is resumed or destroyed, perhaps on another thread, or it takes the edge
//! back to the caller, by which time its frame may be gone.

use super::calls::Call;
use super::data::{Byte, Data, Provenance, Word};
use super::machine::{Frame, Machine};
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

impl<'a> Machine<'a> {
    /// `member` is the word after `llvm.coro.`.
    pub fn coroutine_intrinsic(&mut self, frame: &Frame<'a>, call: &Call<'a>, member: &str) -> Result<Data> {
        if self.depth > 1 {
            return unsupported("a call of a coroutine");
        }
        let number = match (member, call.arguments.as_slice()) {
            ("begin" | "free", [_, memory]) if call.types[1] == call.result => return Ok(memory.clone()),
            ("suspend", [_, is_final]) if call.name == "llvm.coro.suspend" => {
                self.suspend(frame, Word::read(is_final).value == 1)?.into()
            }
            ("id" | "save" | "end", _) => return self.program.shapes.filled(call.result, Byte::ZERO),
            ("alloc", _) => 1,
            ("size", _) => FRAME_SIZE,
            ("align", _) => FRAME_ALIGNMENT,
            ("is_in_ramp", _) => (!self.has_resumed).into(),
            _ => return unsupported(format!("@{}", call.name)),
        };
        self.program.shapes.build(call.result, |_, bits| Word::of(number).data(bits))
    }

    fn suspend(&mut self, frame: &Frame<'a>, is_final: bool) -> Result<u8> {
        self.promises.leave(Depth::default());
        let mut encounter = Encounter::new(Moment::Suspend, Vec::new());
        (encounter.reads_all, encounter.writes_all, encounter.keeps, encounter.shares) = (true, true, true, true);
        for object in self.input.arguments.iter().filter_map(|argument| Word::read(argument).provenance.object()) {
            encounter.lend(Provenance::of(object), Access::all(), Some(Access::all()), false);
        }
        let reach = self.encounter(encounter)?;
        (self.epoch, self.meetings) = (self.epoch + 1, self.meetings + 1);
        let mut random = self.input.random(("suspension", self.meetings));
        self.scribble(&reach, &mut random, false)?;
        self.free_as_other_thread(&reach, &mut random)?;
        let way = match random.u32(..8) {
            0 | 1 => SUSPENDED,
            2 => DESTROYED,
            _ if is_final => DESTROYED,
            _ => RESUMED,
        };
        if way != SUSPENDED {
            (self.has_resumed, self.is_on_other_thread) = (true, random.bool());
        } else if random.bool() {
            self.lose_frame(frame);
        }
        Ok(way)
    }

    /// Another thread has run the coroutine to its end. Only the allocas that are kept outside the frame are left.
    fn lose_frame(&mut self, frame: &Frame<'a>) {
        for (&alloca, _) in frame.body.prepared.allocas.iter().filter(|(_, slot)| !slot.is_outside_frame) {
            if let Some(object) = frame.get(alloca).ok().and_then(|pointer| Word::read(pointer).provenance.object()) {
                self.objects[&object].live = false;
            }
        }
    }

    /// What `llvm.threadlocal.address` gives. Callees go on with the first thread's copy, which they may also name.
    pub fn thread_copy(&self, global: &[Byte]) -> Data {
        let named = Word::read(global).provenance.object().filter(|_| self.is_on_other_thread && self.depth == 1);
        match self.input.thread_copies.iter().find(|copy| Some(copy.0) == named) {
            Some(&(_, copy)) => Word::pointer(copy, self.objects[&copy].base).data(global.len() as u32 * 8),
            None => Data::from_slice(global),
        }
    }
}
