//! `setjmp` and `longjmp`.
//!
//! At a second return a frame has the registers that it had at the first. As in C, its locals are indeterminate where
//! they have been changed since, other than by a volatile access. All other memory is as the jump left it.

use std::ops::Range;

use fastrand::Rng;

use super::calls::Call;
use super::data::{Byte, Data, ObjectId, Word};
use super::machine::{Frame, Landing, Machine};
use super::memory::Kind;
use super::{Result, Stop};
use crate::ir::Value;

const SETJMP: [&str; 5] = ["llvm.eh.sjlj.setjmp", "setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp"];
const LONGJMP: [&str; 5] = ["llvm.eh.sjlj.longjmp", "longjmp", "_longjmp", "siglongjmp", "__longjmp_chk"];

/// The outside jumps unasked only this often in a run, so that the run ends.
const MOST_JUMPS: u32 = 2;

impl Call<'_> {
    pub fn is_setjmp(&self) -> bool {
        self.contract.returns_twice || SETJMP.contains(&self.name)
    }

    pub fn is_longjmp(&self) -> bool {
        LONGJMP.contains(&self.name)
    }

    fn buffer(&self) -> Option<(ObjectId, u128)> {
        let pointer = Word::read(self.arguments.first()?);
        Some((pointer.provenance.object()?, pointer.value))
    }
}

impl<'a> Machine<'a> {
    /// The first return of `setjmp`.
    pub fn set_jump(&mut self, frame: &Frame<'a>, call: &Call<'a>) -> Result<Data> {
        let buffer = call.buffer();
        self.spend(frame.registers.len() as u64 / 64)?;
        self.landings.retain(|landing| landing.buffer != buffer);
        self.landings.push(Landing {
            buffer,
            frame: frame.number,
            call: call.instruction,
            registers: frame.registers.clone(),
            lives: frame.allocas.iter().map(|alloca| self.objects[alloca].live).collect(),
            dynamic_allocas: self.dynamic_allocas.len(),
            changes: self.changes.len(),
        });
        self.program.shapes.filled(call.result, Byte::ZERO)
    }

    /// A call of `longjmp`. A buffer that this run has not filled is a caller's.
    pub fn long_jump(&self, call: &Call<'a>) -> Stop {
        let value = call.arguments.get(1).map_or(1, |value| Word::read(value).value as u32).max(1);
        Stop::Jumped { landing: self.landings.iter().position(|landing| landing.buffer == call.buffer()), value }
    }

    /// The jump that a callee without a body makes now and then, by a buffer that it can reach.
    pub fn unasked_jump(&mut self, random: &mut Rng) -> Option<Stop> {
        if self.landings.is_empty() || self.jumps_made == MOST_JUMPS || random.u32(..3) > 0 {
            return None;
        }
        let index = random.usize(..self.landings.len());
        if self.landings[index].buffer.is_some_and(|(object, _)| !self.is_reachable_outside(object)) {
            return None;
        }
        self.jumps_made += 1;
        Some(Stop::Jumped { landing: Some(index), value: random.u32(1..4) })
    }

    /// Only BEFORE notes its changes. AFTER may have added a store, and whatever it finds there refines poison.
    pub fn note_change(&mut self, object: ObjectId, range: Range<usize>) {
        if !self.landings.is_empty() && self.role.is_recording() && self.objects[&object].kind == Kind::Stack {
            self.changes.push((object, range));
        }
    }

    /// The second return of the call at a landing of this frame. Returns that call and its result.
    pub fn land(&mut self, frame: &mut Frame<'a>, index: usize, value: u32) -> Result<(Value, Data)> {
        let landing = &self.landings[index];
        frame.registers.clone_from(&landing.registers);
        for (position, alloca) in frame.allocas.iter().enumerate() {
            // A jump does not bring back a coroutine's frame that has been freed.
            let is_on_stack = self.objects[alloca].kind == Kind::Stack;
            self.objects[alloca].live = is_on_stack && landing.lives.get(position).is_some_and(|&was_live| was_live);
        }
        self.dynamic_allocas.truncate(landing.dynamic_allocas);
        for (object, range) in self.changes[landing.changes..].iter().filter(|change| frame.allocas.contains(&change.0))
        {
            for byte in &mut self.objects[object].bytes_mut()[range.clone()] {
                *byte = Byte { marks: byte.marks, ..Byte::POISON };
            }
        }
        let ty = frame.body.function.ty(landing.call);
        Ok((landing.call, self.program.shapes.build(ty, |_, bits| Word::of(value.into()).data(bits))?))
    }
}
