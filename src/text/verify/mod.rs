//! Checks that a function is well formed: types, the order of instructions, phis, and the dominance of uses.

mod dominance;
mod placement;
mod typing;

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use rayon::prelude::*;
use smallvec::SmallVec;

use dominance::Dominance;
use typing::Operation;
pub use typing::result_type;

use super::{block_text, type_text, value_text};
use crate::ir::{
    Block, Context, Fault, Flags, Function, InputError, Module, Opcode, Predecessors, Type, TypeKind, Value,
};

/// Finds the first fault of a module that has just been read.
pub fn verify_module(module: &Module) -> Result<(), InputError> {
    let fault = module.functions.par_iter().find_map_first(|function| verify_function(&module.context, function).err());
    fault.map_or(Ok(()), |fault| Err(fault.report(&module.context.source)))
}

/// Finds the first fault of a function. Its labels are at the origins of the instructions concerned.
pub fn verify_function(context: &Context, function: &Function) -> Result<(), Fault> {
    for value in function.all_instructions() {
        let (opcode, ty, flags) = (function.opcode(value), function.ty(value), function.flags(value));
        let (operands, details, ordering) =
            (function.operands(value), function.details(value), function.ordering(value));
        let operation =
            Operation { opcode, ty, operands, element_type: function.element_type(value), flags, ordering, details };
        let problem = match result_type(context, function, operation) {
            Ok(result) if result == ty => continue,
            Ok(result) => format!("this yields `{}`, not `{}`", type_text(context, result), type_text(context, ty)),
            Err(problem) => problem,
        };
        return Err(Fault::at(function.origin(value), format!("type mismatch: {problem}")));
    }
    let verifier = Verifier::new(context, function);
    verifier.structure().and_then(|()| verifier.placement())
}

/// What the passes rely on, apart from the types of operations, which the reader checks as it goes.
pub fn verify_structure(context: &Context, function: &Function) -> Result<(), Fault> {
    Verifier::new(context, function).structure()
}

struct Verifier<'a> {
    context: &'a Context,
    function: &'a Function,
    predecessors: Predecessors,
    positions: SecondaryMap<Value, u32>,
    dominance: OnceCell<Dominance>,
}

impl<'a> Verifier<'a> {
    fn new(context: &'a Context, function: &'a Function) -> Self {
        let predecessors = function.predecessors();
        let mut positions = SecondaryMap::new();
        positions.resize(function.value_count());
        for (position, instruction) in function.all_instructions().enumerate() {
            positions[instruction] = position as u32;
        }
        Verifier { context, function, predecessors, positions, dominance: OnceCell::new() }
    }

    fn dominance(&self) -> &Dominance {
        self.dominance.get_or_init(|| Dominance::new(self.function, &self.predecessors))
    }

    fn structure(&self) -> Result<(), Fault> {
        self.function.block_order().try_for_each(|block| self.block(block))
    }

    fn fault(&self, instruction: Value, message: impl Into<String>) -> Result<(), Fault> {
        Err(Fault::at(self.function.origin(instruction), message))
    }

    fn block(&self, block: Block) -> Result<(), Fault> {
        let function = self.function;
        let Some(last) = function.terminator(block).filter(|&last| function.opcode(last).is_terminator()) else {
            let message = format!("`{}` does not end in a terminator", block_text(function, block));
            return Err(Fault::at(function.block_origin(block), message));
        };
        let (mut predecessors, mut at_start) = (SmallVec::<[Block; 4]>::new(), true);
        for instruction in function.instructions(block) {
            match function.opcode(instruction) {
                Opcode::Phi if !at_start => {
                    return self.fault(instruction, "a phi must come before the other instructions of its block");
                }
                Opcode::Phi => {
                    if predecessors.is_empty() {
                        predecessors.extend_from_slice(&self.predecessors[block]);
                        predecessors.sort_unstable();
                    }
                    self.phi(instruction, block, &predecessors)?;
                    continue;
                }
                // Debug information may refer to a value from anywhere, but not to one that is gone.
                Opcode::DebugRecord => {
                    function
                        .operands(instruction)
                        .iter()
                        .try_for_each(|&operand| self.definition(instruction, operand).map(drop))?;
                    continue;
                }
                opcode if opcode.is_pad() && !at_start => {
                    return self.fault(
                        instruction,
                        format!("`{}` must come first in its block, after any phis", opcode.keyword()),
                    );
                }
                opcode if opcode.is_pad() && self.predecessors[block].iter().any(|&from| self.branches(from)) => {
                    let message = format!("only unwinding may lead to a `{}`", opcode.keyword());
                    return self.fault(instruction, message);
                }
                Opcode::Call if function.flags(instruction).contains(Flags::MUSTTAIL) && !self.is_last(instruction) => {
                    return self.fault(instruction, "a `musttail` call must come just before a `ret`");
                }
                opcode if opcode.is_terminator() && instruction != last => {
                    return self.fault(instruction, "a terminator must come last in its block");
                }
                _ => at_start = false,
            }
            function
                .operands(instruction)
                .iter()
                .try_for_each(|&operand| self.operand(instruction, operand, block, None))?;
        }
        self.terminator(last)
    }

    fn branches(&self, block: Block) -> bool {
        let last = self.function.terminator(block).map(|last| self.function.opcode(last));
        matches!(last, Some(Opcode::Br | Opcode::Switch | Opcode::IndirectBr))
    }

    /// Whether the function returns after `call`, having at most cast its result.
    fn is_last(&self, call: Value) -> bool {
        let later = std::iter::successors(Some(call), |&each| self.function.next_instruction(each)).skip(1);
        let mut opcodes = later.map(|each| self.function.opcode(each));
        opcodes.find(|opcode| !matches!(opcode, Opcode::BitCast | Opcode::DebugRecord)) == Some(Opcode::Ret)
    }

    fn terminator(&self, terminator: Value) -> Result<(), Fault> {
        let (context, function) = (self.context, self.function);
        if function.blocks(terminator).contains(&function.entry_block()) {
            return self.fault(terminator, "nothing may branch to the entry block");
        }
        match (function.opcode(terminator), function.operands(terminator)) {
            (Opcode::Ret, operands) => {
                let given = operands.first().map_or(Type::VOID, |&value| function.ty(value));
                if let TypeKind::Function { result, .. } = context.type_kind(context.global(function.global).value_type)
                    && result != given
                {
                    let (result, given) = (type_text(context, result), type_text(context, given));
                    return self
                        .fault(terminator, format!("type mismatch: the function returns `{result}`, not `{given}`"));
                }
            }
            (Opcode::Switch, [_, cases @ ..]) => {
                let mut cases = cases.to_vec();
                cases.sort_unstable();
                if let Some(pair) = cases.windows(2).find(|pair| pair[0] == pair[1]) {
                    return self.fault(
                        terminator,
                        format!("the case {} appears twice", value_text(context, function, pair[0])),
                    );
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// `predecessors` is sorted.
    fn phi(&self, phi: Value, block: Block, predecessors: &[Block]) -> Result<(), Fault> {
        let function = self.function;
        let mut edges: SmallVec<[_; 4]> = function.incoming(phi).map(|(value, from)| (from, value)).collect();
        edges.sort_unstable();
        let source = |index: usize| edges.get(index).map(|edge| edge.0);
        let disagree = |detail: String| {
            self.fault(phi, format!("this phi disagrees with the predecessors of its block: {detail}"))
        };
        if let Some(index) =
            (0..edges.len().max(predecessors.len())).find(|&i| source(i) != predecessors.get(i).copied())
        {
            let culprit = source(index).into_iter().chain(predecessors.get(index).copied()).min().unwrap_or(block);
            let listed = edges.iter().filter(|edge| edge.0 == culprit).count();
            let name = block_text(function, culprit);
            return disagree(match predecessors.iter().filter(|&&from| from == culprit).count() {
                0 => format!("`{name}` is not one of them"),
                _ if listed == 0 => format!("it has no value for `{name}`"),
                branches => format!("it needs one value per edge from `{name}`, so {branches}, not {listed}"),
            });
        }
        if let Some(pair) =
            edges.windows(2).find(|pair| pair[0].0 == pair[1].0 && !self.may_be_equal(pair[0].1, pair[1].1))
        {
            return disagree(format!("it has different values for `{}`", block_text(function, pair[0].0)));
        }
        function.incoming(phi).try_for_each(|(value, from)| self.operand(phi, value, from, Some(block)))
    }

    /// LLVM folds constants as it reads them, so two spellings may be one constant there.
    fn may_be_equal(&self, first: Value, second: Value) -> bool {
        let folds = |value| self.function.is_constant(value) && !self.function.operands(value).is_empty();
        first == second || folds(first) || folds(second)
    }

    /// The block that defines an operand, if it is an instruction.
    fn definition(&self, user: Value, operand: Value) -> Result<Option<Block>, Fault> {
        if self.function.is_removed(operand) {
            return Err(self.bad_use(user, operand, "is used after it was removed"));
        }
        Ok(self.function.block_of(operand))
    }

    /// Checks a use in `block`, or for a phi on the edge from `block` to `onward`.
    #[inline(always)]
    fn operand(&self, user: Value, operand: Value, block: Block, onward: Option<Block>) -> Result<(), Fault> {
        // A front end uses most values in their own block, and defines most others on entry.
        let (function, home) = (self.function, self.function.block_of(operand));
        let is_earlier = onward.is_some() | (self.positions[operand] < self.positions[user]);
        let is_passed = if home == Some(block) { is_earlier } else { home == Some(function.entry_block()) };
        if !function.is_instruction(operand) | is_passed & (function.opcode(operand) != Opcode::Invoke) {
            return Ok(());
        }
        self.distant_operand(user, operand, block, onward)
    }

    #[inline(never)]
    fn distant_operand(&self, user: Value, operand: Value, block: Block, onward: Option<Block>) -> Result<(), Fault> {
        let (function, dominance) = (self.function, self.dominance());
        let Some(home) = self.definition(user, operand)? else { return Ok(()) };
        let dominates = match (function.opcode(operand), function.blocks(operand)) {
            _ if !dominance.is_reachable(block) => true,
            // Its result only exists on the edge to its normal destination.
            (Opcode::Invoke, &[normal, _]) => {
                let others_loop_back =
                    || self.predecessors[normal].iter().all(|&from| from == home || dominance.dominates(normal, from));
                (home, Some(normal)) == (block, onward) || dominance.dominates(normal, block) && others_loop_back()
            }
            _ => home != block && dominance.dominates(home, block),
        };
        if dominates {
            Ok(())
        } else {
            Err(self.bad_use(user, operand, "is used where its definition does not dominate"))
        }
    }

    fn bad_use(&self, user: Value, operand: Value, problem: &str) -> Fault {
        let fault = Fault::new(format!("`{}` {problem}", value_text(self.context, self.function, operand)));
        fault.label(self.function.origin(user), "used here").label(self.function.origin(operand), "defined here")
    }
}
