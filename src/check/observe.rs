//! Sums up the runs of a function as rows of the relations that `rules/meanings/runs.dl` declares.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};

use super::interpret::{Entry, Known, ObjectId};
use crate::ir::{Access, Block, Function, Opcode, Type, Value};

/// What a column holds.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Field {
    Value(Value),
    Block(Block),
    Number(i64),
    Word(&'static str),
}

/// The name of a relation, and a row of it.
pub type Observation = (&'static str, SmallVec<[Field; 3]>);

/// The least and the greatest number of a value, by the relation that gives them.
type Extremes = FxHashMap<(&'static str, Value), (i64, i64)>;
type Bytes = (ObjectId, Range<usize>);

fn word(access: Access) -> &'static str {
    if access == Access::WRITE { "write" } else { "read" }
}

/// One run, as far as it has been read.
struct Run<'a> {
    function: &'a Function,
    rows: &'a mut FxHashSet<Observation>,
    extremes: &'a mut Extremes,
    /// The instruction that has begun, unless it has handed over.
    running: Option<Value>,
    /// The time at which each block was first entered, and at which each instruction last began.
    entered: FxHashMap<Block, usize>,
    began: FxHashMap<Value, usize>,
    /// The latest value of each pointer and each condition.
    latest: FxHashMap<Value, Known>,
    /// The objects that each pointer has pointed into.
    pointees: FxHashMap<Value, FxHashSet<ObjectId>>,
    /// What each instruction has read or written, and what each load and store has by its own address.
    touched: FxHashSet<(Value, Bytes, &'static str)>,
    addressed: FxHashSet<(Value, Bytes)>,
    /// The instruction that is running has touched nothing yet.
    is_fresh: bool,
    /// What each load and store touched when it last ran.
    last_touched: FxHashMap<Value, Bytes>,
    last_writers: FxHashMap<(ObjectId, usize), Value>,
}

/// What the journals of some defined runs of `function` show, in no order.
pub fn observe(function: &Function, journals: impl Iterator<Item = Vec<Entry>>) -> Vec<Observation> {
    let (mut rows, mut extremes) = (FxHashSet::default(), Extremes::default());
    for journal in journals {
        if matches!(journal.first(), Some(Entry::SharesNoalias)) {
            // The analyses take such an argument for an object of its own, except where they speak of two reads.
            let mut all = FxHashSet::default();
            add_run(function, &journal, &mut all, &mut Extremes::default());
            rows.extend(all.into_iter().filter(|row| row.0 == "seen_reading"));
        } else {
            add_run(function, &journal, &mut rows, &mut extremes);
        }
    }
    let range = |((relation, value), (least, greatest))| {
        (relation, smallvec![Field::Value(value), Field::Number(least), Field::Number(greatest)])
    };
    rows.into_iter().chain(extremes.into_iter().map(range)).collect()
}

fn add_run(function: &Function, journal: &[Entry], rows: &mut FxHashSet<Observation>, extremes: &mut Extremes) {
    let (entered, began, latest, pointees, touched, addressed, is_fresh, last_touched, last_writers) =
        Default::default();
    let mut run = Run {
        function,
        rows,
        extremes,
        running: None,
        entered,
        began,
        latest,
        pointees,
        touched,
        addressed,
        is_fresh,
        last_touched,
        last_writers,
    };
    for (time, entry) in journal.iter().enumerate() {
        match (entry, run.running) {
            (&Entry::Enters(block), _) => run.enter(block, time),
            (&Entry::Begins(inst), _) => {
                (run.running, run.is_fresh) = (Some(inst), true);
                run.began.insert(inst, time);
            }
            (Entry::Continues, _) => run.running = None,
            (&Entry::Defines(value, known), _) => run.define(value, known),
            (Entry::Touches(object, range, access), Some(inst)) => run.touch(inst, (*object, range.clone()), *access),
            (&Entry::Frees(object), Some(inst)) => run.free(inst, object),
            (Entry::Lands, _) => run.break_off(),
            (Entry::Touches(..) | Entry::Frees(_), None) | (Entry::SharesNoalias, _) => {}
        }
    }
    run.break_off();
    run.finish();
}

impl Run<'_> {
    fn enter(&mut self, block: Block, time: usize) {
        if let std::collections::hash_map::Entry::Vacant(first) = self.entered.entry(block) {
            first.insert(time);
            let avoided = self.function.block_order().filter(|other| !self.entered.contains_key(other));
            self.rows
                .extend(avoided.map(|other| ("seen_avoiding", smallvec![Field::Block(block), Field::Block(other)])));
        }
        for (&value, &known) in &self.latest {
            let (value, block) = (Field::Value(value), Field::Block(block));
            self.rows.extend(match known {
                Known::Number(number) => Some(("seen_truth", smallvec![value, Field::Number(-number), block])),
                Known::Null => Some(("seen_null", smallvec![value, block])),
                _ => None,
            });
        }
    }

    fn define(&mut self, value: Value, known: Known) {
        let ty = self.function.ty(value);
        if ty.is_pointer() || ty == Type::I1 {
            self.latest.insert(value, known);
        }
        let mut number = |relation, number: i64| {
            let (least, greatest) = self.extremes.entry((relation, value)).or_insert((number, number));
            (*least, *greatest) = (number.min(*least), number.max(*greatest));
        };
        match known {
            // The least number of all is no cell.
            Known::Number(known) => number("seen_number", known.max(-i64::MAX)),
            Known::Null => number("seen_room", 0),
            Known::Address { object, offset, room, alignment, is_given } => {
                number("seen_room", room as i64);
                number("seen_alignment", alignment as i64);
                self.rows.extend(is_given.then(|| ("seen_given", smallvec![Field::Value(value)])));
                self.pointees.entry(value).or_default().insert(object);
                self.relate(value, object, offset);
            }
            Known::Outside => _ = self.rows.insert(("seen_outside", smallvec![Field::Value(value)])),
            Known::Nothing => {}
        }
    }

    /// Compares a pointer that has just been made with those before it.
    fn relate(&mut self, pointer: Value, object: ObjectId, offset: u64) {
        for (&base, &known) in &self.latest {
            let Known::Address { object: other, offset: start, .. } = known else { continue };
            let pair = [Field::Value(pointer), Field::Value(base)];
            if other == object {
                self.rows.insert((
                    "seen_distance",
                    smallvec![pair[0], pair[1], Field::Number(offset as i64 - start as i64)],
                ));
            } else if !self.pointees[&base].contains(&object) {
                self.rows.insert(("seen_straying", SmallVec::from_slice(&pair)));
            }
        }
    }

    fn pointers_into(&self, object: ObjectId) -> Vec<Value> {
        self.pointees.iter().filter(|(_, objects)| objects.contains(&object)).map(|(&pointer, _)| pointer).collect()
    }

    fn touch(&mut self, inst: Value, bytes: Bytes, access: Access) {
        let (object, field) = (bytes.0, Field::Value(inst));
        self.rows.insert(("seen_touching", smallvec![field, Field::Word(word(access))]));
        if access == Access::WRITE {
            self.last_writers.extend(bytes.1.clone().map(|byte| ((object, byte), inst)));
        } else if self.function.opcode(inst) == Opcode::Load {
            let writers = bytes.1.clone().filter_map(|byte| self.last_writers.get(&(object, byte)));
            self.rows.extend(writers.map(|&writer| ("seen_supplying", smallvec![Field::Value(writer), field])));
        }
        let pointers = self.pointers_into(object);
        if !self.function.operands(inst).iter().any(|operand| pointers.contains(operand)) {
            self.rows.extend(pointers.into_iter().map(|it| ("seen_reaching", smallvec![field, Field::Value(it)])));
        }
        // What other threads touch when an ordered access lets them comes later, and is not its own.
        if std::mem::take(&mut self.is_fresh) && self.is_own(inst, object) {
            let others = self.last_touched.iter().filter(|(earlier, theirs)| **earlier != inst && **theirs != bytes);
            self.rows.extend(others.map(|(&earlier, _)| ("seen_elsewhere", smallvec![Field::Value(earlier), field])));
            self.last_touched.insert(inst, bytes.clone());
            self.addressed.insert((inst, bytes.clone()));
        }
        self.touched.insert((inst, bytes, word(access)));
    }

    /// Whether `inst` is a load or a store whose address is in `object`.
    fn is_own(&self, inst: Value, object: ObjectId) -> bool {
        let address = self.function.operands(inst).last().and_then(|address| self.latest.get(address));
        matches!(self.function.opcode(inst), Opcode::Load | Opcode::Store)
            && matches!(address, Some(Known::Address { object: own, .. }) if *own == object)
    }

    fn free(&mut self, inst: Value, object: ObjectId) {
        let pointers = self.pointers_into(object).into_iter();
        self.rows
            .extend(pointers.map(|pointer| ("seen_freeing", smallvec![Field::Value(inst), Field::Value(pointer)])));
    }

    /// The run ends, or goes on at a second return.
    fn break_off(&mut self) {
        let has_no_next = |&inst: &Value| {
            matches!(
                self.function.opcode(inst),
                Opcode::Ret | Opcode::Resume | Opcode::CleanupRet | Opcode::CatchSwitch
            )
        };
        let stopped = self.running.take().filter(|inst| !has_no_next(inst));
        self.rows.extend(stopped.map(|inst| ("seen_stopping", smallvec![Field::Value(inst)])));
        self.latest.retain(|&value, _| !self.function.is_instruction(value));
        self.last_touched.clear();
    }

    fn finish(self) {
        for (&block, entered) in &self.entered {
            let is_missed = |inst: &Value| self.began.get(inst).is_none_or(|began| began < entered);
            let runs = |&inst: &Value| !matches!(self.function.opcode(inst), Opcode::Phi | Opcode::DebugRecord);
            let missed = self.function.all_instructions().filter(runs).filter(is_missed);
            self.rows.extend(missed.map(|inst| ("seen_missing", smallvec![Field::Block(block), Field::Value(inst)])));
        }
        for (access, (object, range)) in &self.addressed {
            for (inst, (other, theirs), kind) in &self.touched {
                if other == object && theirs.start < range.end && range.start < theirs.end {
                    let relation = if *kind == "write" { "seen_writing" } else { "seen_reading" };
                    self.rows.insert((relation, smallvec![Field::Value(*inst), Field::Value(*access)]));
                }
            }
        }
    }
}
