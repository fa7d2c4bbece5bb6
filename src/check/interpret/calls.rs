//! Calls: finds the callee, holds both sides to their attributes, and runs the body if there is one to trust.

use super::contract::Contract;
use super::data::{Byte, Data, ObjectId, Word};
use super::machine::{Frame, Machine, Outcome};
use super::memory::{Kind, checked_size};
use super::program::Body;
use super::promises::Depth;
use super::restrictions::{Bans, Restrictions};
use super::{Result, Stop, undefined_if, unsupported};
use crate::ir::{Access, Global, Type, TypeKind, Value};

const DEEPEST_CALL: u32 = 48;

/// A call that is about to be made.
pub struct Call<'a> {
    pub instruction: Value,
    /// Without `@`. It is empty when the callee is not known.
    pub name: &'a str,
    pub contract: &'a Contract,
    pub arguments: Vec<Data>,
    pub types: Vec<Type>,
    pub result: Type,
}

impl<'a> Machine<'a> {
    pub fn call(&mut self, frame: &Frame<'a>, instruction: Value) -> Result<Outcome> {
        let (function, context) = (frame.body.function, self.program.context());
        let ((contract, restrictions), operands) =
            (&frame.body.prepared.calls[&instruction], function.call_arguments(instruction));
        let callee = self.callee(frame, instruction)?.map(|callee| context.global(callee));
        let mut call = Call {
            instruction,
            name: callee.map_or("", |callee| &callee.name),
            contract,
            arguments: operands
                .iter()
                .map(|&operand| frame.get(operand).map(Data::from_slice))
                .collect::<Result<_>>()?,
            types: operands.iter().map(|&operand| function.ty(operand)).collect(),
            result: function.ty(instruction),
        };
        if self.depth == 1 {
            self.call_may_unwind = contract.may_unwind;
        }
        if call.name.starts_with("llvm.") && !call.is_setjmp() && !call.is_longjmp() {
            return self.intrinsic(frame, &call);
        }
        for ((data, &ty), guarantees) in call.arguments.iter_mut().zip(&call.types).zip(&contract.parameters) {
            self.enforce(guarantees, ty, data)?;
        }
        self.act_on_bundles(frame, &call)?;
        let site = self.site;
        let outcome = match callee.and_then(|callee| self.program.linked_body(callee, self.input.is_relinked)) {
            Some(body) => self.call_inside(frame, self.program.body(body), &call, restrictions)?,
            None => self.call_outside(frame, &call)?,
        };
        if outcome.is_some() {
            self.site = site;
            self.consume_arguments(&call)?;
        }
        self.conclude(contract, call.result, outcome)
    }

    /// The callee leaves nothing of use in an argument that it owns, whatever it promises of the parameter.
    fn consume_arguments(&mut self, call: &Call<'a>) -> Result<()> {
        for (pointer, guarantees) in call.arguments.iter().zip(&call.contract.parameters) {
            if let Some(size) = guarantees.consumed.filter(|_| call.contract.memory.argument.contains(Access::WRITE)) {
                let target = self.target(pointer, checked_size(size.into())?, 1)?;
                self.write(target, &vec![Byte::UNDEF; target.size], None)?;
            }
        }
        Ok(())
    }

    fn callee(&mut self, frame: &Frame<'a>, call: Value) -> Result<Option<Global>> {
        let function = frame.body.function;
        let Some(callee) = function.callee(call) else { return Ok(None) };
        let Ok(pointer) = frame.get(callee).map(Word::read) else { return Ok(function.called_global(call)) };
        undefined_if(!pointer.is_defined() || pointer.value == 0, "a call through null, undef or poison")?;
        Ok(pointer.provenance.object().and_then(|object| self.program.global_at(object)))
    }

    fn call_inside(
        &mut self,
        frame: &Frame<'a>,
        body: Body<'a>,
        call: &Call<'a>,
        restrictions: &Restrictions,
    ) -> Result<Outcome> {
        let context = self.program.context();
        let fits = matches!(context.type_kind(context.global(body.function.global).value_type),
            TypeKind::Function { result, parameters, .. } if result == call.result && call.types.starts_with(parameters));
        undefined_if(!fits, "a call with the wrong type")?;
        let ambient = self.promises.ambient.len();
        self.promises.ambient.extend(frame.claimant(call.instruction));
        let outcome = self.enter(body, restrictions, call.arguments.clone());
        self.promises.ambient.truncate(ambient);
        keep_willreturn(call.contract, outcome)
    }

    /// Runs a function's body, and holds it to `restrictions` meanwhile.
    pub fn enter(&mut self, body: Body<'a>, restrictions: &Restrictions, mut arguments: Vec<Data>) -> Result<Outcome> {
        let (depth, first_own) = (self.promises.depth(), ObjectId(self.next_object));
        if restrictions.limit_the_call() {
            let objects = arguments.iter().filter_map(|argument| Word::read(argument).provenance.object());
            self.promises.limit(restrictions, objects.collect(), first_own);
        }
        let parameters = restrictions.parameters.iter().zip(&body.prepared.contract.parameters);
        for (argument, (&bans, _)) in
            arguments.iter_mut().zip(parameters).filter(|(_, (_, own))| own.by_value.is_none())
        {
            let before = Word::read(argument).provenance;
            let lent = self.promises.lend(before, bans, restrictions.memory)?;
            argument.iter_mut().filter(|_| lent != before).for_each(|byte| byte.provenance = lent);
        }
        let outcome = self.run_frame(body, arguments);
        if let Ok(result) = &outcome {
            let result = result.as_deref().unwrap_or_default();
            let is_old = |byte: &Byte| byte.provenance.object().is_some_and(|object| object < first_own);
            let aliases = restrictions.bans.contains(Bans::ALIASING) && result.iter().any(is_old);
            undefined_if(aliases, "a broken promise of noalias")?;
            self.check_captures(depth, result)?;
        }
        self.promises.leave(depth);
        outcome
    }

    /// At the end of a call, no pointer may be left that its parameters promised not to capture.
    fn check_captures(&self, since: Depth, result: &[Byte]) -> Result<()> {
        let holds = |bytes: &[Byte], ban| bytes.iter().any(|byte| self.promises.is_banned(since, ban, byte.provenance));
        let mut written = self.objects.values().filter(|object| object.live && object.dirty);
        let is_kept =
            self.promises.has_ban(since, Bans::KEEPING) && written.any(|object| holds(&object.bytes, Bans::KEEPING));
        undefined_if(is_kept || holds(result, Bans::RETURNING), "a broken promise of captures")
    }

    fn run_frame(&mut self, body: Body<'a>, arguments: Vec<Data>) -> Result<Outcome> {
        let (function, context) = (body.function, self.program.context());
        let global = context.global(function.global);
        if context.attributes(global.signature.function).has("vscale_range") {
            return unsupported("vscale_range");
        }
        if self.depth == DEEPEST_CALL {
            return Err(Stop::OutOfFuel);
        }
        self.spend(function.value_count() as u64 / 64)?;
        self.frames_made += 1;
        let mut frame = Frame::new(body, self.frames_made, self.input);
        for ((&parameter, mut data), guarantees) in
            function.arguments().iter().zip(arguments).zip(&body.prepared.contract.parameters)
        {
            self.enforce(guarantees, function.ty(parameter), &mut data)?;
            if let Some(size) = guarantees.by_value {
                let (bytes, alignment) = (self.copy_for_callee(&data, size)?, guarantees.alignment.unwrap_or(16));
                let id = ObjectId(self.next_object);
                frame.allocas.push(id);
                let copy = self.allocate("a byval copy".into(), Kind::Stack, alignment, bytes)?;
                self.object(id)?.read_only = guarantees.denied.contains(Access::WRITE);
                data = copy.data(data.len() as u32 * 8);
            }
            frame.set(parameter, data);
        }
        self.depth += 1;
        let outcome = self.execute(&mut frame);
        self.depth -= 1;
        for &alloca in &frame.allocas {
            self.object(alloca)?.live = false;
        }
        self.landings.retain(|landing| landing.frame != frame.number);
        let outcome = keep_willreturn(&body.prepared.contract, outcome)?;
        self.conclude(&body.prepared.contract, self.program.result_type(body.function), outcome)
    }

    pub fn copy_for_callee(&mut self, pointer: &[Byte], size: u64) -> Result<Vec<Byte>> {
        let target = self.target(pointer, checked_size(size.into())?, 1)?;
        Ok(self.read(target, None)?.iter().map(|byte| Byte { marks: Byte::ZERO.marks, ..*byte }).collect())
    }

    fn conclude(&mut self, contract: &Contract, ty: Type, mut outcome: Outcome) -> Result<Outcome> {
        match &mut outcome {
            None => undefined_if(!contract.may_unwind, "a broken promise of nounwind")?,
            Some(result) => {
                undefined_if(!contract.may_return, "a broken promise of noreturn")?;
                self.enforce(&contract.result, ty, result)?;
            }
        }
        Ok(outcome)
    }
}

fn keep_willreturn(contract: &Contract, outcome: Result<Outcome>) -> Result<Outcome> {
    let never_returns = matches!(outcome, Err(Stop::Abandoned | Stop::Jumped { .. }));
    undefined_if(never_returns && !contract.may_hang, "a broken promise of willreturn")?;
    outcome
}
