//! Tells an endless run from a long one: it comes back to a block with the same registers and the same memory.
//!
//! The outside could then do the same on every lap, so the record so far is the start of a run that never ends. That is
//! a defined run, unless it had to return or to make progress.

use std::sync::Arc;

use cranelift_entity::EntityRef;

use super::data::Data;
use super::machine::{Frame, Machine};
use super::memory::{Object, Objects};
use super::{Result, Stop, undefined_if};
use crate::ir::{Block, Context, Function, MetadataOperand};

/// A frame's state is noted at this many edges, and at each later power of two.
const FIRST_NOTE: u64 = 64;
/// Only a second lap shows that the first has broken no promise to itself.
const LAPS: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Endless {
    Silent,
    /// The outside sees something on each lap.
    Observed,
}

/// The edges that one frame has taken.
#[derive(Default)]
pub struct Course {
    edges: u64,
    noted: Option<Box<State>>,
}

struct State {
    block: Block,
    registers: Vec<Data>,
    objects: Objects,
    events: usize,
    laps: u32,
}

impl State {
    fn is_back(&self, frame: &Frame, objects: &Objects) -> bool {
        let is_same = |(now, then): (&Object, &Object)| {
            now.live == then.live && (Arc::ptr_eq(&now.bytes, &then.bytes) || now.bytes == then.bytes)
        };
        frame.body.function.phis(self.block).all(|phi| frame.registers[phi.index()] == self.registers[phi.index()])
            && objects.values().zip(self.objects.values()).all(is_same)
            && objects.values().skip(self.objects.len()).all(|newer| !newer.live)
            && frame.registers == self.registers
    }
}

impl Machine<'_> {
    /// Stops BEFORE once it is known to be endless, and AFTER once it has followed such a run for long enough.
    pub fn count_edge(&mut self, course: &mut Course, frame: &Frame, block: Block) -> Result<()> {
        course.edges += 1;
        if course.edges < FIRST_NOTE {
            return Ok(());
        }
        if let Some(trace) = self.role.followed {
            let is_done = self.role.has_followed_endless_run() && self.steps > 4 * trace.steps;
            return if is_done { Err(Stop::OutOfFuel) } else { Ok(()) };
        }
        let events = self.role.recorded.len();
        if course.edges.is_power_of_two() {
            let (registers, objects) = (frame.registers.clone(), self.objects.clone());
            course.noted = Some(Box::new(State { block, registers, objects, events, laps: 0 }));
        } else if let Some(noted) = course.noted.as_mut().filter(|it| it.block == block) {
            noted.laps += u32::from(noted.is_back(frame, &self.objects));
            if noted.laps == LAPS {
                let is_silent = events == noted.events;
                let is_stuck = is_silent && must_progress(self.program.context(), frame.body.function);
                undefined_if(is_stuck, "a broken promise of mustprogress")?;
                self.endless = Some(if is_silent { Endless::Silent } else { Endless::Observed });
                return Err(Stop::Abandoned);
            }
        }
        Ok(())
    }
}

/// The promise of one loop is taken for that of the whole function, which only discards more runs.
fn must_progress(context: &Context, function: &Function) -> bool {
    let attachments = function.block_order().filter_map(|block| function.terminator(block));
    let attachments = attachments.flat_map(|branch| function.attachments(branch));
    let loops = attachments.filter(|each| context.symbol_text(each.kind) == "llvm.loop");
    let mut names = loops.flat_map(|each| context.node(each.node).nodes()).map(|it| context.node(it).operands.first());
    context.attributes(context.global(function.global).signature.function).has("mustprogress")
        || names.any(|name| name.and_then(MetadataOperand::string) == Some("llvm.loop.mustprogress"))
}
