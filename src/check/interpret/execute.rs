//! Runs the instructions of one frame, and follows its control flow.

use smallvec::SmallVec;

use super::data::{Byte, Data, ObjectId, Word, is_defined};
use super::endless::Course;
use super::journal::Entry;
use super::machine::{Frame, Machine, Outcome};
use super::memory::{Kind, checked_size};
use super::operate::Operation;
use super::program::{Slot, block_address};
use super::{Result, Stop, undefined_if, unsupported};
use crate::ir::{Block, Name, Opcode, Value};

impl<'a> Machine<'a> {
    pub fn execute(&mut self, frame: &mut Frame<'a>) -> Result<Outcome> {
        let function = frame.body.function;
        let mut next = function.first_instruction(function.entry_block());
        let mut course = Course::default();
        self.note_start(frame);
        while let Some(mut instruction) = next {
            let opcode = function.opcode(instruction);
            next = function.next_instruction(instruction);
            if opcode == Opcode::DebugRecord {
                continue;
            }
            self.site = function.origin(instruction);
            self.spend(1)?;
            self.note(Entry::Begins(instruction));
            let edge = match opcode {
                Opcode::Ret if function.operands(instruction).is_empty() => return Ok(Some(Data::new())),
                Opcode::Ret => return Ok(Some(Data::from_slice(frame.operand(instruction, 0)?))),
                Opcode::Resume | Opcode::CleanupRet if function.blocks(instruction).is_empty() => return Ok(None),
                Opcode::CleanupRet | Opcode::CatchRet => 0,
                Opcode::CatchSwitch => match self.dispatch(frame, instruction) {
                    Some(edge) => edge,
                    None => return Ok(None),
                },
                Opcode::Br | Opcode::Switch | Opcode::IndirectBr => chosen_edge(frame, instruction)?,
                Opcode::Call | Opcode::Invoke => {
                    let outcome;
                    (instruction, outcome) = self.call_or_land(frame, instruction)?;
                    next = function.next_instruction(instruction);
                    let unwinds = outcome.is_none();
                    self.follow_thread(frame);
                    frame.set(instruction, outcome.unwrap_or_default());
                    self.note_value(frame, instruction);
                    if !unwinds {
                        self.note(Entry::Continues);
                    }
                    match function.blocks(instruction) {
                        [_, _] if !unwinds => 0,
                        &[_, handler] if self.enters_handler(frame, handler)? => 1,
                        _ if unwinds => return Ok(None),
                        _ => continue,
                    }
                }
                _ => {
                    let result = self.step(frame, instruction)?;
                    frame.set(instruction, result);
                    self.note_value(frame, instruction);
                    self.note(Entry::Continues);
                    continue;
                }
            };
            let from = function.block_of(instruction).unwrap_or_default();
            let to = function.blocks(instruction)[edge];
            next = enter_block(frame, from, to)?;
            if self.journal.is_some() {
                self.note(Entry::Continues);
                self.note(Entry::Enters(to));
                function.phis(to).for_each(|phi| self.note_value(frame, phi));
            }
            self.count_edge(&mut course, frame, to)?;
        }
        unsupported("a block without a terminator")
    }

    /// Makes a call. Returns the call that ends as a result, which after a `longjmp` is that of `setjmp`, and how it ends.
    fn call_or_land(&mut self, frame: &mut Frame<'a>, call: Value) -> Result<(Value, Outcome)> {
        match self.call(frame, call) {
            Err(Stop::Jumped { landing: Some(index), value }) if self.landings[index].frame == frame.number => {
                self.note(Entry::Lands);
                self.land(frame, index, value).map(|(call, result)| (call, Some(result)))
            }
            outcome => Ok((call, outcome?)),
        }
    }

    /// Runs an instruction after which the next one follows.
    fn step(&mut self, frame: &mut Frame<'a>, instruction: Value) -> Result<Data> {
        let (function, shapes) = (frame.body.function, self.program.shapes);
        match function.opcode(instruction) {
            Opcode::Unreachable => Err(Stop::Undefined("reaching unreachable")),
            Opcode::Alloca => self.alloca(frame, instruction),
            Opcode::Load => self.load(frame, instruction),
            Opcode::Store => self.store(frame, instruction).map(|()| Data::new()),
            Opcode::Fence => self.fence(function.ordering(instruction)).map(|()| Data::new()),
            Opcode::CmpXchg | Opcode::AtomicRmw => self.read_modify_write(frame, instruction),
            Opcode::CleanupPad | Opcode::CatchPad => Ok(Data::new()),
            Opcode::LandingPad => {
                let mut random = self.input.random(("exception", self.meetings));
                self.arbitrary(function.ty(instruction), &mut random, &self.input.roots)
            }
            Opcode::BitCast => {
                let (carriers, source) = (&frame.body.prepared.carriers, function.operands(instruction)[0]);
                let mut operand = Data::from_slice(frame.get(source)?);
                carriers.blur(shapes, function.ty(source), &mut operand)?;
                let mut result =
                    Operation { shapes, values: function, value: instruction, operands: &[&operand] }.evaluate(self)?;
                carriers.blur(shapes, function.ty(instruction), &mut result)?;
                Ok(result)
            }
            opcode => {
                let operands = function.operands(instruction).iter().map(|&operand| frame.get(operand));
                let operands = operands.collect::<Result<SmallVec<[_; 4]>>>()?;
                let mut result =
                    Operation { shapes, values: function, value: instruction, operands: &operands }.evaluate(self)?;
                if opcode == Opcode::IntToPtr {
                    self.enforce_metadata(frame, instruction, &mut result)?;
                } else if opcode == Opcode::FCmp && frame.body.prepared.carriers.parts_equals(frame, instruction) {
                    result[0].value ^= 1;
                }
                Ok(result)
            }
        }
    }

    fn alloca(&mut self, frame: &mut Frame<'a>, alloca: Value) -> Result<Data> {
        let (function, shapes) = (frame.body.function, self.program.shapes);
        let count =
            Word::read(frame.operand(alloca, 0)?).defined().ok_or(Stop::Undefined("an alloca of undef size"))?;
        let size = checked_size(count.saturating_mul(shapes.stride(function.element_type(alloca))?.into()))?;
        let alignment = function.effective_alignment(shapes.context, alloca).unwrap_or(1);
        let Slot { name, starts_dead, .. } = &frame.body.prepared.allocas[&alloca];
        let id = ObjectId(self.next_object);
        let pointer = self.allocate(name.clone(), Kind::Stack, alignment, vec![Byte::UNDEF; size])?;
        self.object(id)?.live = !starts_dead;
        frame.allocas.push(id);
        self.dynamic_allocas.extend((function.block_of(alloca) != Some(function.entry_block())).then_some(id));
        Ok(pointer.data(shapes.lanes(function.ty(alloca))?.bits))
    }
}

/// The index of the successor that a `br`, a `switch` or an `indirectbr` goes to.
fn chosen_edge(frame: &Frame, terminator: Value) -> Result<usize> {
    let function = frame.body.function;
    let [selector, cases @ ..] = function.operands(terminator) else { return Ok(0) };
    let selector = frame.get(*selector)?;
    undefined_if(!is_defined(selector), "a branch on undef or poison")?;
    if function.opcode(terminator) == Opcode::Br {
        return Ok(usize::from(selector[0].value == 0));
    }
    if function.opcode(terminator) == Opcode::IndirectBr {
        let wanted = Word::read(selector).value;
        let is_wanted =
            |&block: &Block| matches!(function.block_name(block), Name::Text(label) if block_address(label) == wanted);
        let edge = function.blocks(terminator).iter().position(is_wanted);
        return edge.ok_or(Stop::Undefined("an indirect branch to a block that it does not list"));
    }
    let equal = |case: &[Byte]| case.iter().zip(selector).all(|(left, right)| left.value == right.value);
    Ok(cases.iter().position(|&case| frame.get(case).is_ok_and(equal)).map_or(0, |case| case + 1))
}

/// Runs a block's phis, all at once, and returns the instruction after them.
fn enter_block(frame: &mut Frame, from: Block, to: Block) -> Result<Option<Value>> {
    let function = frame.body.function;
    let mut results = SmallVec::<[(Value, Data); 4]>::new();
    let mut next = function.first_instruction(to);
    for phi in function.phis(to) {
        let incoming = function.incoming(phi).find(|edge| edge.1 == from);
        let (value, _) = incoming.ok_or(Stop::Undefined("a phi without a value for the edge taken"))?;
        results.push((phi, Data::from_slice(frame.get(value)?)));
        next = function.next_instruction(phi);
    }
    results.into_iter().for_each(|(phi, data)| frame.set(phi, data));
    Ok(next)
}
