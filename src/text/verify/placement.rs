//! Checks what LLVM demands of the place of some instructions, and of where their operands come from. A rewrite that
//! splits a block, or that moves, clones or replaces an instruction, could break any of these.

use std::iter::successors;

use cranelift_entity::EntitySet;

use super::Verifier;
use crate::ir::{Block, Fault, Flags, Function, Opcode, Signature, Value, ValueKind};

/// A longer chain of casts is taken for a cycle, which unreachable code may hold.
const MAX_CASTS: usize = 256;

/// The error says what LLVM demands.
type Checked = Result<(), &'static str>;

fn demand(holds: bool, demanded: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(demanded) }
}

impl Verifier<'_> {
    pub(super) fn placement(&self) -> Result<(), Fault> {
        let mut has_escape = false;
        for block in self.function.block_order() {
            for instruction in self.function.instructions(block) {
                let is_second_escape =
                    self.intrinsic(instruction) == Some("localescape") && std::mem::replace(&mut has_escape, true);
                let checked = demand(!is_second_escape, "a function may call `llvm.localescape` only once")
                    .and_then(|()| self.edges(instruction, block))
                    .and_then(|()| self.swift_errors(instruction))
                    .and_then(|()| self.call(instruction, block));
                checked.or_else(|demanded| self.fault(instruction, demanded))?;
            }
        }
        Ok(())
    }

    fn intrinsic(&self, call: Value) -> Option<&'static str> {
        Some(self.context.known_intrinsic(self.function.called_global(call)?)?.name)
    }

    /// Those of a call and of its callee.
    fn signatures(&self, call: Value) -> impl Iterator<Item = &Signature> {
        let callee = self.function.called_global(call).map(|callee| self.context.callee_signature(callee));
        self.function.call(call).map(|site| &site.signature).into_iter().chain(callee)
    }

    fn argument_has(&self, call: Value, index: usize, name: &str) -> bool {
        self.signatures(call).any(|signature| self.context.attributes(signature.parameter(index)).has(name))
    }

    /// The first instruction of a block that is no phi.
    fn opener(&self, block: Block) -> Option<Opcode> {
        let mut opcodes = self.function.instructions(block).map(|each| self.function.opcode(each));
        opcodes.find(|opcode| !matches!(opcode, Opcode::Phi | Opcode::DebugRecord))
    }

    /// The instructions after one, or before it, without debug records.
    fn neighbours(&self, start: Value, step: fn(&Function, Value) -> Option<Value>) -> impl Iterator<Item = Value> {
        let all = successors(Some(start), move |&each| step(self.function, each)).skip(1);
        all.filter(|&each| self.function.opcode(each) != Opcode::DebugRecord)
    }

    /// Unwinding leads to pads, and nothing else does.
    fn edges(&self, instruction: Value, block: Block) -> Checked {
        let (opcode, targets) = (self.function.opcode(instruction), self.function.blocks(instruction));
        let is_pad = |target: &Block| self.opener(*target).is_some_and(Opcode::is_pad);
        match (opcode, targets) {
            _ if opcode.is_pad() && block == self.function.entry_block() => Err("a pad cannot be in the entry block"),
            (Opcode::Invoke, [normal, unwind]) => {
                demand(is_pad(unwind), "an `invoke` must unwind to a pad")?;
                demand(!is_pad(normal), "only unwinding may lead to a pad")
            }
            (Opcode::CatchSwitch | Opcode::CleanupRet, _) => {
                demand(targets.iter().all(is_pad), "this must lead to pads")
            }
            (Opcode::CallBr | Opcode::CatchRet, _) => {
                demand(!targets.iter().any(is_pad), "only unwinding may lead to a pad")
            }
            _ => Ok(()),
        }
    }

    fn is_swift_error(&self, value: Value) -> bool {
        let function = self.function;
        if function.kind(value) != ValueKind::Argument {
            return function.opcode(value) == Opcode::Alloca && function.flags(value).contains(Flags::SWIFTERROR);
        }
        let signature = &self.context.global(function.global).signature;
        let index = function.arguments().binary_search(&value);
        index.is_ok_and(|index| self.context.attributes(signature.parameter(index)).has("swifterror"))
    }

    fn swift_errors(&self, user: Value) -> Checked {
        let is_allowed = |index: usize| match self.function.opcode(user) {
            Opcode::Load | Opcode::DebugRecord => true,
            Opcode::Store => index == 1,
            Opcode::Call | Opcode::Invoke => {
                index >= self.function.call_arguments(user).len() || self.argument_has(user, index, "swifterror")
            }
            _ => false,
        };
        let mut operands = self.function.operands(user).iter().enumerate();
        demand(
            operands.all(|(index, &operand)| !self.is_swift_error(operand) || is_allowed(index)),
            "a `swifterror` value may only be loaded from, stored to, or passed as `swifterror`",
        )
    }

    /// A pointer without its casts and offsets. LLVM looks through fewer, so this errs towards accepting.
    fn base(&self, pointer: Value) -> Value {
        let function = self.function;
        let source = |&value: &Value| match function.opcode(value) {
            Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::GetElementPtr => {
                function.operands(value).first().copied()
            }
            _ => {
                let mut arguments = function.call_arguments(value).iter().enumerate();
                arguments.find(|&(index, _)| self.argument_has(value, index, "returned")).map(|found| *found.1)
            }
        };
        successors(Some(pointer), source).take(MAX_CASTS).last().unwrap_or(pointer)
    }

    fn call(&self, call: Value, block: Block) -> Checked {
        let function = self.function;
        if function.call(call).is_none() {
            return Ok(());
        }
        let (arguments, intrinsic) = (function.call_arguments(call), self.intrinsic(call));
        for (index, &argument) in arguments.iter().enumerate() {
            if intrinsic.is_some() && self.argument_has(call, index, "immarg") {
                let is_undefined = matches!(function.kind(argument), ValueKind::Undef | ValueKind::Poison);
                demand(function.is_constant(argument) && !is_undefined, "an `immarg` argument must be a constant")?;
            }
            if self.argument_has(call, index, "swifterror") {
                demand(
                    self.is_swift_error(self.base(argument)),
                    "a `swifterror` argument must be such an alloca or parameter",
                )?;
            }
            if self.argument_has(call, index, "inalloca") && function.opcode(argument) == Opcode::Alloca {
                demand(
                    function.flags(argument).contains(Flags::INALLOCA),
                    "an alloca that is passed as `inalloca` must be marked so",
                )?;
            }
        }
        if function.flags(call).contains(Flags::MUSTTAIL) {
            demand(self.is_returned(call), "the result of a `musttail` call must be what is returned")?;
        }
        self.convergence(call, block)?;
        intrinsic.map_or(Ok(()), |name| self.intrinsic_call(name, call, block))
    }

    /// Whether the `ret` after `call` has its result, which may be cast, or has no defined value.
    fn is_returned(&self, call: Value) -> bool {
        let (function, mut result) = (self.function, call);
        for next in self.neighbours(call, Function::next_instruction) {
            match *function.operands(next) {
                [operand] if operand == result => result = next,
                [operand] => {
                    return matches!(
                        function.kind(operand),
                        ValueKind::Undef | ValueKind::Poison | ValueKind::Expression
                    );
                }
                _ => {}
            }
        }
        true
    }

    fn intrinsic_call(&self, name: &str, call: Value, block: Block) -> Checked {
        let function = self.function;
        let is_alloca = |pointer: Value| function.opcode(self.base(pointer)) == Opcode::Alloca;
        let has_one_way_in = |block: Block| self.predecessors[block].windows(2).all(|pair| pair[0] == pair[1]);
        match (name, function.call_arguments(call)) {
            ("localescape", escaped) => {
                demand(block == function.entry_block(), "`llvm.localescape` must be in the entry block")?;
                let is_static = |&pointer: &Value| {
                    let base = self.base(pointer);
                    function.is_constant(base)
                        || is_alloca(base)
                            && function.block_of(base) == Some(block)
                            && function.is_constant(function.operands(base)[0])
                };
                demand(escaped.iter().all(is_static), "`llvm.localescape` takes only static allocas")
            }
            // A marker that has a size is from before LLVM 22, and may mark any pointer.
            ("lifetime.start" | "lifetime.end", &[marked]) => demand(
                function.opcode(marked) == Opcode::Alloca || function.kind(marked) == ValueKind::Poison,
                "a lifetime marker takes only an alloca or poison",
            ),
            ("gcroot", &[root, _]) => demand(is_alloca(root), "`llvm.gcroot` takes only an alloca"),
            ("stackprotector", &[_, slot]) => demand(is_alloca(slot), "`llvm.stackprotector` stores only to an alloca"),
            ("threadlocal.address", &[global]) => {
                demand(function.is_constant(global), "`llvm.threadlocal.address` takes only a global")
            }
            ("experimental.deoptimize", _) => {
                let next = self.neighbours(call, Function::next_instruction).next();
                let returns = |&next: &Value| {
                    function.opcode(next) == Opcode::Ret && function.operands(next).iter().all(|&result| result == call)
                };
                demand(
                    next.filter(returns).is_some(),
                    "`llvm.experimental.deoptimize` must come just before a `ret` of its result",
                )
            }
            ("callbr.landingpad", _) => demand(
                self.neighbours(call, Function::previous_instruction).next().is_none() && has_one_way_in(block),
                "`llvm.callbr.landingpad` must come first in a block that only its `callbr` leads to",
            ),
            ("experimental.gc.relocate", &[pad, ..]) if function.opcode(pad) == Opcode::LandingPad => {
                demand(function.block_of(pad).is_none_or(has_one_way_in), "a statepoint needs a landing pad of its own")
            }
            _ => Ok(()),
        }
    }

    fn convergence(&self, call: Value, block: Block) -> Checked {
        let (function, intrinsic) = (self.function, self.intrinsic(call));
        let is_heart = intrinsic == Some("experimental.convergence.loop");
        if intrinsic == Some("experimental.convergence.entry") {
            demand(
                block == function.entry_block(),
                "`llvm.experimental.convergence.entry` must be in the entry block",
            )?;
        }
        if is_heart || intrinsic == Some("experimental.convergence.entry") {
            let is_convergent =
                |other| self.signatures(other).any(|it| self.context.attributes(it.function).has("convergent"));
            demand(
                !self.neighbours(call, Function::previous_instruction).any(is_convergent),
                "this must be the first convergent operation of its block",
            )?;
        }
        let token = function.bundles(call).find(|bundle| self.context.symbol_text(bundle.0) == "convergencectrl");
        let Some(home) = token.and_then(|bundle| function.block_of(*bundle.1.first()?)) else { return Ok(()) };
        if !self.dominance().is_reachable(block) {
            return Ok(());
        }
        let cycle = self.cycle_avoiding(block, home);
        demand(
            cycle.iter().all(|&member| is_heart && self.dominance().dominates(block, member)),
            "a convergence token may enter a cycle only through `llvm.experimental.convergence.loop` in its header",
        )
    }

    /// The blocks on the paths that lead from `start` back to it without passing `avoided`.
    fn cycle_avoiding(&self, start: Block, avoided: Block) -> Vec<Block> {
        let reached = |neighbours: &dyn Fn(Block) -> Vec<Block>| {
            let (mut seen, mut stack) =
                (EntitySet::new(), if start == avoided { Vec::new() } else { neighbours(start) });
            while let Some(block) = stack.pop() {
                if block != avoided && seen.insert(block) {
                    stack.extend(neighbours(block));
                }
            }
            seen
        };
        let later = reached(&|block| self.function.successors(block).to_vec());
        let earlier = reached(&|block| self.predecessors[block].to_vec());
        self.function.block_order().filter(|&block| later.contains(block) && earlier.contains(block)).collect()
    }
}
