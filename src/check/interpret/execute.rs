//! Runs the instructions of one frame, and follows its control flow.

use smallvec::SmallVec;

use super::data::{Byte, Data, ObjectId, Word, is_defined};
use super::machine::{Frame, Machine, Outcome};
use super::memory::{Kind, checked_size};
use super::operate::Operation;
use super::program::block_address;
use super::{Result, Stop, undefined_if, unsupported};
use crate::ir::{Block, Name, Opcode, Value};

impl<'a> Machine<'a> {
    pub fn execute(&mut self, frame: &mut Frame<'a>) -> Result<Outcome> {
        let function = frame.body.function;
        let mut next = function.first_instruction(function.entry_block());
        while let Some(instruction) = next {
            let opcode = function.opcode(instruction);
            next = function.next_instruction(instruction);
            if opcode == Opcode::DebugRecord {
                continue;
            }
            self.site = function.origin(instruction);
            self.spend(1)?;
            let edge = match opcode {
                Opcode::Ret if function.operands(instruction).is_empty() => return Ok(Some(Data::new())),
                Opcode::Ret => return Ok(Some(Data::from_slice(frame.operand(instruction, 0)?))),
                Opcode::Resume => return Ok(None),
                Opcode::Br | Opcode::Switch | Opcode::IndirectBr => chosen_edge(frame, instruction)?,
                Opcode::Call | Opcode::Invoke => {
                    let outcome = self.call(frame, instruction)?;
                    let unwinds = outcome.is_none();
                    frame.set(instruction, outcome.unwrap_or_default());
                    match opcode {
                        Opcode::Invoke => usize::from(unwinds),
                        _ if unwinds => return Ok(None),
                        _ => continue,
                    }
                }
                _ => {
                    let result = self.step(frame, instruction)?;
                    frame.set(instruction, result);
                    continue;
                }
            };
            let from = function.block_of(instruction).unwrap_or_default();
            next = enter_block(frame, from, function.blocks(instruction)[edge])?;
        }
        unsupported("a block without a terminator")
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
            Opcode::LandingPad => {
                let mut random = self.input.random(("exception", self.meetings));
                self.arbitrary(function.ty(instruction), &mut random, &self.input.roots)
            }
            _ => {
                let operands = function.operands(instruction).iter().map(|&operand| frame.get(operand));
                let operands = operands.collect::<Result<SmallVec<[_; 4]>>>()?;
                Operation { shapes, values: function, value: instruction, operands: &operands }.evaluate(self)
            }
        }
    }

    fn alloca(&mut self, frame: &mut Frame<'a>, alloca: Value) -> Result<Data> {
        let (function, shapes) = (frame.body.function, self.program.shapes);
        let count =
            Word::read(frame.operand(alloca, 0)?).defined().ok_or(Stop::Undefined("an alloca of undef size"))?;
        let size = checked_size(count.saturating_mul(shapes.stride(function.element_type(alloca))?.into()))?;
        let alignment = function.effective_alignment(shapes.context, alloca).unwrap_or(1);
        let (name, starts_dead) = &frame.body.prepared.allocas[&alloca];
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
