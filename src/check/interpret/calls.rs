//! Calls: finds the callee, holds both sides to their attributes, and runs the body if there is one to trust.

use super::contract::Contract;
use super::data::{Byte, Data, ObjectId, Word};
use super::machine::{Frame, Machine, Outcome};
use super::memory::{Kind, checked_size};
use super::program::Body;
use super::{Result, Stop, undefined_if, unsupported};
use crate::ir::{Access, Global, Linkage, Type, TypeKind, Value, ValueKind};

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
        let (contract, operands) = (&frame.body.prepared.calls[&instruction], function.call_arguments(instruction));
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
        if call.name.starts_with("llvm.") {
            return self.intrinsic(frame, &call);
        }
        for ((data, &ty), guarantees) in call.arguments.iter_mut().zip(&call.types).zip(&contract.parameters) {
            self.enforce(guarantees, ty, data)?;
        }
        // The linker may put any other function in the place of these.
        let replaceable = [Linkage::Weak, Linkage::LinkOnce];
        let site = self.site;
        let outcome =
            match callee.filter(|callee| !replaceable.contains(&callee.linkage)).and_then(|callee| callee.body) {
                Some(body) => self.call_inside(frame, self.program.body(body), &call)?,
                None => self.call_outside(frame, &call)?,
            };
        if outcome.is_some() {
            self.site = site;
        }
        self.conclude(contract, call.result, outcome)
    }

    fn callee(&mut self, frame: &Frame<'a>, call: Value) -> Result<Option<Global>> {
        let function = frame.body.function;
        let Some(callee) = function.callee(call) else { return Ok(None) };
        if function.kind(callee) == ValueKind::InlineAsm {
            return unsupported("inline assembly");
        }
        let Ok(pointer) = frame.get(callee).map(Word::read) else { return Ok(function.called_global(call)) };
        undefined_if(!pointer.is_defined() || pointer.value == 0, "a call through null, undef or poison")?;
        Ok(pointer.provenance.object().and_then(|object| self.program.global_at(object)))
    }

    fn call_inside(&mut self, frame: &Frame<'a>, body: Body<'a>, call: &Call<'a>) -> Result<Outcome> {
        let context = self.program.context();
        let fits = matches!(context.type_kind(context.global(body.function.global).value_type),
            TypeKind::Function { result, parameters, .. } if result == call.result && call.types.starts_with(parameters));
        undefined_if(!fits, "a call with the wrong type")?;
        let (depth, ambient) = (self.promises.depth(), self.promises.ambient.len());
        let mut arguments = call.arguments.clone();
        self.promises.ambient.extend(frame.claimant(call.instruction));
        self.bind_promises(call.contract, &mut arguments)?;
        let outcome = self.enter(body, arguments);
        undefined_if(
            matches!(outcome, Err(Stop::Abandoned)) && !call.contract.may_hang,
            "a broken promise of willreturn",
        )?;
        self.promises.leave(depth);
        self.promises.ambient.truncate(ambient);
        outcome
    }

    /// An optimiser may add reads that these attributes rule out, so only BEFORE is held to them.
    fn bind_promises(&mut self, contract: &Contract, arguments: &mut [Data]) -> Result<()> {
        if !self.role.is_recording() {
            return Ok(());
        }
        let objects = arguments.iter().filter_map(|argument| Word::read(argument).provenance.object());
        self.promises.limit(contract, objects.collect(), ObjectId(self.next_object));
        for (argument, guarantees) in arguments.iter_mut().zip(&contract.parameters) {
            let before = Word::read(argument).provenance;
            let lent = if guarantees.by_value.is_some() {
                before
            } else {
                self.promises.lend(before, guarantees, contract.memory)?
            };
            argument.iter_mut().filter(|_| lent != before).for_each(|byte| byte.provenance = lent);
        }
        Ok(())
    }

    /// Runs a function's body in a new frame.
    pub fn enter(&mut self, body: Body<'a>, mut arguments: Vec<Data>) -> Result<Outcome> {
        let (function, context) = (body.function, self.program.context());
        let global = context.global(function.global);
        if context.attributes(global.signature.function).has("vscale_range") {
            return unsupported("vscale_range");
        }
        if self.depth == DEEPEST_CALL {
            return Err(Stop::OutOfFuel);
        }
        self.spend(function.value_count() as u64 / 64)?;
        if self.depth == 0 {
            self.bind_promises(&body.prepared.contract, &mut arguments)?;
        }
        self.frames_made += 1;
        let mut frame = Frame::new(body, self.frames_made);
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
        undefined_if(
            matches!(outcome, Err(Stop::Abandoned)) && !body.prepared.contract.may_hang,
            "a broken promise of willreturn",
        )?;
        let outcome = outcome?;
        for &alloca in &frame.allocas {
            self.object(alloca)?.live = false;
        }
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
