//! Keeps source variables visible in a debugger when their allocas are split or promoted.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Editor;
use crate::ir::{Context, DebugKind, DebugRecord, ExpressionOperation, Function, Metadata};
use crate::ir::{Opcode, Position, Symbol, Value};

const FRAGMENT: &str = "DW_OP_LLVM_fragment";

/// A source variable, or a fragment of one, that lives in an alloca.
struct Home {
    record: Value,
    variable: Metadata,
    /// The location of the records that give its values: line 0, in the variable's scope.
    value_location: Option<Metadata>,
    /// How the alloca's address leads to the variable, and which fragment that is.
    expression: Metadata,
    shape: Shape,
    /// The variable's bits that live here: where they start, and how many, if that is known.
    fragment: (u64, Option<u64>),
    variable_bits: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// The variable starts so many bytes into the alloca.
    At(u64),
    /// The alloca holds the variable's address.
    Indirect,
    Other,
}

/// The variables of some allocas that are about to go.
pub struct Variables(FxHashMap<Value, Vec<Home>>);

impl Variables {
    /// Removes the records that tie variables to `allocas`, which is sorted, and remembers what they said.
    pub fn take(editor: &mut Editor, allocas: &[Value]) -> Variables {
        let (context, function) = (editor.context, &mut *editor.function);
        let mut homes: FxHashMap<_, Vec<Home>> = FxHashMap::default();
        let mut tracked = FxHashSet::default();
        let mut assignments = Vec::new();
        let records: Vec<_> =
            function.all_values().filter(|&value| function.opcode(value) == Opcode::DebugRecord).collect();
        for record in records {
            let Some(details) = function.debug_record(record).filter(|_| function.block_of(record).is_some()) else {
                continue;
            };
            let address = function.operands(record).last().copied().filter(|last| allocas.binary_search(last).is_ok());
            let through_memory = |expression| first_operation(context, expression) == Some("DW_OP_deref");
            match (details.kind, address) {
                (DebugKind::Declare, Some(alloca)) => {
                    homes.entry(alloca).or_default().extend(Home::new(context, function, record))
                }
                // The assignment that is linked to the alloca itself does the job of a declare.
                (DebugKind::Assign, Some(alloca))
                    if details.assign_id == function.attachment(alloca, context.symbol("DIAssignID")) =>
                {
                    tracked.insert(identity(context, function, record));
                    homes.entry(alloca).or_default().extend(Home::new(context, function, record));
                }
                (DebugKind::Value, Some(_)) if details.expression.is_some_and(through_memory) => {}
                (DebugKind::Assign, _) => {
                    assignments.push(record);
                    continue;
                }
                _ => continue,
            }
            function.remove(record);
        }
        // The stores will describe these variables from now on.
        assignments.retain(|&record| !tracked.is_empty() && tracked.contains(&identity(context, function, record)));
        assignments.into_iter().for_each(|record| function.remove(record));
        homes
            .values_mut()
            .for_each(|homes| homes.sort_by_key(|home| if let Shape::At(offset) = home.shape { offset } else { 0 }));
        Variables(homes)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, alloca: Value) -> bool {
        self.0.contains_key(&alloca)
    }

    /// Says, before `place`, that the variables of `alloca` now have `value`.
    pub fn describe(&self, editor: &mut Editor, alloca: Value, value: Value, place: Value) {
        let ty = editor.function.ty(value);
        for home in self.0.get(&alloca).into_iter().flatten() {
            let bits = editor.context.minimum_layout(ty).map(|layout| 8 * layout.alloc_size);
            let covers = bits.zip(home.fragment.1).is_none_or(|(bits, wanted)| bits >= wanted);
            let known = home.shape == Shape::Indirect || (home.shape == Shape::At(0) && covers);
            let shown = if known { value } else { editor.function.const_poison(ty) };
            let mut builder = editor.before(place);
            builder.location = home.value_location;
            builder.debug_record(DebugRecord::new(DebugKind::Value, home.variable, home.expression), &[shown]);
        }
    }

    /// Declares the variables of `alloca` anew in its `pieces`: new allocas, in order, with the bytes that each took.
    pub fn distribute(&self, editor: &mut Editor, alloca: Value, pieces: &[(Value, u64, u64)]) {
        for home in self.0.get(&alloca).into_iter().flatten() {
            let start = if let Shape::At(offset) = home.shape { offset } else { 0 };
            let end = home.fragment.1.map_or(u64::MAX, |bits| start.saturating_add(bits.div_ceil(8)));
            let first = pieces.partition_point(|piece| piece.2 <= start);
            for &(piece, from, until) in pieces[first..].iter().take_while(|piece| piece.1 < end) {
                let expression = match home.shape {
                    Shape::At(_) => home.part(editor.context, start, (from, until)),
                    _ if from == 0 => home.expression,
                    _ => break,
                };
                let record = DebugRecord::new(DebugKind::Declare, home.variable, expression);
                editor.at(Position::After(piece), home.record).debug_record(record, &[piece]);
            }
        }
    }
}

impl Home {
    fn new(context: &Context, function: &Function, record: Value) -> Option<Home> {
        let details = function.debug_record(record)?;
        let mut expression = details.expression?;
        let mut operations = context.expression_operations(expression);
        if let Some(address) = details.address_expression {
            operations.retain(|operation| operation.name == FRAGMENT);
            operations.splice(..0, context.expression_operations(address));
            expression = context.add_expression(&operations);
        }
        let variable_bits = context.variable_bits(details.variable);
        let fragment = match operations.pop_if(|last| last.name == FRAGMENT) {
            Some(fragment) => (fragment.argument(0)?, fragment.argument(1)),
            None => (0, variable_bits),
        };
        let shape = match &operations[..] {
            [] => Shape::At(0),
            [only] if only.name == "DW_OP_plus_uconst" => Shape::At(only.argument(0)?),
            [only] if only.name == "DW_OP_deref" => Shape::Indirect,
            _ => Shape::Other,
        };
        let value_location = function.attachment(record, Symbol::DBG).map(|at| context.line_zero_location(at));
        Some(Home { record, variable: details.variable, value_location, expression, shape, fragment, variable_bits })
    }

    /// The expression for the part of the variable, which starts at byte `start`, that lies in some bytes.
    fn part(&self, context: &Context, start: u64, (from, until): (u64, u64)) -> Metadata {
        let mut operations = Vec::new();
        if from < start {
            operations.push(ExpressionOperation::new("DW_OP_plus_uconst", &[start - from]));
        }
        let skipped = from.saturating_sub(start).saturating_mul(8);
        let bits = (until - start).saturating_mul(8).min(self.fragment.1.unwrap_or(u64::MAX)) - skipped;
        let offset = self.fragment.0.saturating_add(skipped);
        // A fragment that is the whole variable is invalid.
        if offset != 0 || Some(bits) != self.variable_bits {
            operations.push(ExpressionOperation::new(FRAGMENT, &[offset, bits]));
        }
        context.add_expression(&operations)
    }
}

fn first_operation(context: &Context, expression: Metadata) -> Option<&str> {
    context.node(expression).operands.first()?.text()
}

/// A variable, and the call that it was inlined into.
fn identity(context: &Context, function: &Function, record: Value) -> (Option<Metadata>, Option<Metadata>) {
    let inlined_at = function.attachment(record, Symbol::DBG).and_then(|at| context.node_field(at, "inlinedAt"));
    (function.debug_record(record).map(|details| details.variable), inlined_at)
}
