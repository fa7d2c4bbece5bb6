//! Keeps source variables visible in a debugger when the memory that they live in is split, promoted or out of date.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Editor;
use crate::ir::{Context, DebugKind, DebugRecord, ExpressionOperation, Function, Metadata};
use crate::ir::{Position, Symbol, Value};

const FRAGMENT: &str = "DW_OP_LLVM_fragment";
const DEREF: &str = "DW_OP_deref";
const PLUS: &str = "DW_OP_plus_uconst";

/// A source variable, or a fragment of one, that lives in memory.
pub struct Home {
    record: Value,
    variable: Metadata,
    /// The location of the records that give its values: line 0, in the variable's scope.
    value_location: Option<Metadata>,
    /// How many bytes into its object the variable starts, or what leads to it.
    offset: u64,
    /// What leads from that address to the variable. Most variables are simply there.
    steps: Vec<ExpressionOperation>,
    /// The bits of the variable that live here, unless all do: where they start, and how many they are.
    pub fragment: Option<(u64, u64)>,
    variable_bits: Option<u64>,
}

/// Some bytes of an object, which have moved to an alloca of their own.
#[derive(Clone, Copy)]
pub struct MovedBytes {
    pub alloca: Value,
    pub from: u64,
    pub until: u64,
}

/// The variables of some allocas that are about to go.
pub struct Variables(FxHashMap<Value, Vec<Home>>);

impl Variables {
    /// Removes the records that tie variables to `allocas`, which is sorted, and remembers what they said.
    pub fn take(editor: &mut Editor, allocas: &[Value]) -> Variables {
        let (context, function) = (editor.context, &mut *editor.function);
        let mut homes: FxHashMap<_, Vec<Home>> = FxHashMap::default();
        let (mut tracked, mut seen) = (FxHashSet::default(), FxHashSet::default());
        let mut assignments = Vec::new();
        for record in Vec::from_iter(function.debug_records()) {
            let Some(details) = function.debug_record(record).filter(|_| function.block_of(record).is_some()) else {
                continue;
            };
            let is_assignment = details.kind == DebugKind::Assign;
            let address = function.operands(record).last().copied().filter(|last| allocas.binary_search(last).is_ok());
            // The assignment that is linked to the alloca itself does the job of a declare.
            let is_home = |&alloca: &Value| match is_assignment {
                true => details.assign_id == function.attachment(alloca, context.symbol("DIAssignID")),
                false => function.variable_address(context, record).is_some(),
            };
            let Some(alloca) = address.filter(is_home) else {
                assignments.extend(is_assignment.then_some(record));
                continue;
            };
            tracked.extend(is_assignment.then(|| identity(context, function, record)));
            let home = Home::new(context, function, record);
            // A variable that is described by values has such a record after each place where it was not in memory.
            let is_new = |home: &Home| seen.insert((alloca, identity(context, function, record), home.fragment));
            homes.entry(alloca).or_default().extend(home.filter(is_new));
            function.remove(record);
        }
        // The stores will describe these variables from now on.
        assignments.retain(|&record| !tracked.is_empty() && tracked.contains(&identity(context, function, record)));
        assignments.into_iter().for_each(|record| function.remove(record));
        homes.values_mut().for_each(|homes| homes.sort_by_key(|home| home.offset));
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
        self.0.get(&alloca).into_iter().flatten().for_each(|home| home.describe(editor, value, place));
    }

    /// Declares the variables of `alloca` anew in its `pieces`, which are in order.
    pub fn distribute(&self, editor: &mut Editor, alloca: Value, pieces: &[MovedBytes]) {
        for home in self.0.get(&alloca).into_iter().flatten() {
            let first = pieces.partition_point(|piece| piece.until <= home.offset);
            let end = home.end(editor.context);
            pieces[first..]
                .iter()
                .take_while(|piece| piece.from < end)
                .for_each(|&piece| home.declare_in(editor, piece));
        }
    }
}

impl Home {
    /// What a record that gives the address of a variable says.
    pub fn new(context: &Context, function: &Function, record: Value) -> Option<Home> {
        let details = function.debug_record(record)?;
        let mut steps = context.expression_operations(details.expression?);
        let fragment = match steps.pop_if(|last| last.name == FRAGMENT) {
            Some(fragment) => Some((fragment.argument(0)?, fragment.argument(1)?)),
            None => None,
        };
        match details.address_expression {
            Some(address) => steps = context.expression_operations(address),
            // A value that is loaded last of all is what lives at the address before.
            None if details.kind == DebugKind::Value => _ = steps.pop_if(|last| last.name == DEREF)?,
            None => {}
        }
        let offsets: Vec<_> = steps.iter().map_while(|step| step.argument(0).filter(|_| step.name == PLUS)).collect();
        steps.drain(..offsets.len());
        Some(Home {
            record,
            variable: details.variable,
            value_location: function.attachment(record, Symbol::DBG).map(|at| context.line_zero_location(at)),
            offset: offsets.into_iter().fold(0, u64::saturating_add),
            steps,
            fragment,
            variable_bits: context.variable_bits(details.variable),
        })
    }

    /// How many bits of the variable live here, if that is known.
    fn bits(&self) -> Option<u64> {
        self.fragment.map(|fragment| fragment.1).or(self.variable_bits)
    }

    /// Where the bytes that a debugger reads in the object end. After a step that is not understood, that is unknown.
    fn end(&self, context: &Context) -> u64 {
        let bits = match self.steps.first() {
            None => self.bits(),
            Some(step) if step.name == DEREF => context.data_layout.as_ref().map(|it| it.pointer_bits(0).into()),
            Some(step) if step.name.starts_with("DW_OP_LLVM_extract_bits") => {
                step.argument(0).zip(step.argument(1)).map(|(start, bits)| start.saturating_add(bits))
            }
            Some(_) => None,
        };
        bits.map_or(u64::MAX, |bits| self.offset.saturating_add(bits.div_ceil(8)))
    }

    pub fn overlaps(&self, context: &Context, bytes: MovedBytes) -> bool {
        self.offset < bytes.until && bytes.from < self.end(context)
    }

    fn expression(context: &Context, offset: u64, steps: &[ExpressionOperation], part: Option<(u64, u64)>) -> Metadata {
        let start = (offset != 0).then(|| ExpressionOperation::new(PLUS, &[offset]));
        let fragment = part.map(|(start, bits)| ExpressionOperation::new(FRAGMENT, &[start, bits]));
        context.add_expression(&start.into_iter().chain(steps.iter().cloned()).chain(fragment).collect::<Vec<_>>())
    }

    fn add_value(&self, editor: &mut Editor, place: Value, value: Value, offset: u64, steps: &[ExpressionOperation]) {
        let expression = Home::expression(editor.context, offset, steps, self.fragment);
        let mut builder = editor.before(place);
        builder.location = self.value_location;
        builder.debug_record(DebugRecord::new(DebugKind::Value, self.variable, expression), &[value]);
    }

    /// Says, before `place`, that the variable's object now holds `value`.
    fn describe(&self, editor: &mut Editor, value: Value, place: Value) {
        let (context, ty) = (editor.context, editor.function.ty(value));
        let big_endian = context.data_layout.as_ref().is_some_and(|layout| layout.big_endian);
        let bits = context.minimum_layout(ty).map(|layout| 8 * layout.alloc_size);
        // A debugger reads the low bits of a wider value.
        let covers = bits.zip(self.bits()).is_none_or(|(bits, wanted)| bits == wanted || bits > wanted && !big_endian);
        let known = match &self.steps[..] {
            [] => covers,
            [only] => only.name == DEREF,
            _ => false,
        };
        if known && self.offset == 0 {
            self.add_value(editor, place, value, 0, &self.steps);
        } else {
            self.hide(editor, place, value);
        }
    }

    /// Says, before `place`, that the variable is unavailable. `like` gives the record its type.
    pub fn hide(&self, editor: &mut Editor, place: Value, like: Value) {
        let ty = editor.function.ty(like);
        let poison = editor.function.const_poison(ty);
        self.add_value(editor, place, poison, 0, &[]);
    }

    /// Says, before `place`, that the variable is in its memory until another record says otherwise.
    pub fn show_in_memory(&self, editor: &mut Editor, place: Value) {
        let steps = [&self.steps[..], &[ExpressionOperation::new(DEREF, &[])]].concat();
        let address = editor.function.operands(self.record)[0];
        self.add_value(editor, place, address, self.offset, &steps);
    }

    /// Declares the part of the variable that lies in `piece`. What is reached by steps must lie there whole.
    pub fn declare_in(&self, editor: &mut Editor, piece: MovedBytes) {
        let context = editor.context;
        let part = if self.steps.is_empty() {
            let skipped = piece.from.saturating_sub(self.offset).saturating_mul(8);
            let bits = (piece.until - self.offset).saturating_mul(8).min(self.bits().unwrap_or(u64::MAX)) - skipped;
            let start = self.fragment.map_or(0, |fragment| fragment.0).saturating_add(skipped);
            // A fragment that is the whole variable is invalid.
            (start != 0 || Some(bits) != self.variable_bits).then_some((start, bits))
        } else if piece.from <= self.offset && self.end(context) <= piece.until {
            self.fragment
        } else {
            return;
        };
        let expression = Home::expression(context, self.offset.saturating_sub(piece.from), &self.steps, part);
        let record = DebugRecord::new(DebugKind::Declare, self.variable, expression);
        editor.at(Position::After(piece.alloca), self.record).debug_record(record, &[piece.alloca]);
    }

    /// Whether a register that holds `bytes` can show all that they hold of the variable.
    pub fn fits_register(&self, bytes: MovedBytes) -> bool {
        self.steps.is_empty() && self.offset <= bytes.from
    }
}

/// A variable, and the call that it was inlined into.
pub fn identity(context: &Context, function: &Function, record: Value) -> (Option<Metadata>, Option<Metadata>) {
    let inlined_at = function.attachment(record, Symbol::DBG).and_then(|at| context.node_field(at, "inlinedAt"));
    (function.debug_record(record).map(|details| details.variable), inlined_at)
}
