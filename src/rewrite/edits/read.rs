//! Reads the edits of one step, leaves out those that would change nothing, and refuses those that conflict.

use std::collections::BTreeMap;

use super::EditKind;
use super::apply::{EdgeGroup, Edits};
use crate::datalog::{Cell, Database, RelationId, SortId, Step};
use crate::facts::{Decode, Definition, Facts, Recipe};
use crate::ir::{Block, Flags, Opcode, Value, interned};
use crate::rewrite::{Malformed, Plans, SourceRules, Work};
use crate::text::{block_text, instruction_text, type_text, value_text};

type Checked<T> = Result<T, Malformed>;

#[derive(Clone, Copy)]
struct Row<'a> {
    kind: EditKind,
    relation: RelationId,
    cells: &'a [Cell],
}

impl Row<'_> {
    /// The columns that the edit reads. Any others are for explanations.
    fn own(&self) -> &[Cell] {
        &self.cells[..self.kind.columns().len()]
    }
}

/// A place, by ids that are the same on every run.
type PlaceKey = (u8, u32, u32);

struct Reader<'a> {
    database: Database<'a>,
    facts: &'a Facts<'a>,
    edits: Edits,
    /// The rows that do something.
    applied: Vec<Row<'a>>,
}

/// The work of the edits of `step`, if they have any.
#[inline]
pub fn read_edits(plans: &Plans, facts: &Facts, step: &Step) -> Checked<Option<Work>> {
    let is_idle = step.edits.iter().all(|&relation| plans.database.is_empty(relation));
    if is_idle { Ok(None) } else { read_rows(plans, facts, step) }
}

#[inline(never)]
fn read_rows(plans: &Plans, facts: &Facts, step: &Step) -> Checked<Option<Work>> {
    let (database, mut rows) = (plans.database, Vec::new());
    for &relation in step.edits.iter().filter(|&&relation| !database.is_empty(relation)) {
        let Some(kind) = EditKind::of(&database.program().relations[relation]) else { continue };
        rows.extend(database.table(relation).rows().map(|cells| Row { kind, relation, cells }));
    }
    if rows.is_empty() {
        return Ok(None);
    }
    rows.sort_unstable_by_key(|row| (row.kind, row.cells, row.relation));
    rows.dedup_by(|later, first| later.kind == first.kind && later.own() == first.own());
    let mut reader = Reader { database, facts, edits: Edits::default(), applied: Vec::new() };
    reader.refuse_conflicts(&rows)?;
    for rows in rows.chunk_by(|one, other| one.kind == other.kind) {
        match rows[0].kind {
            EditKind::SplitEdge => reader.edges(rows)?,
            EditKind::MoveBefore => reader.moves(rows)?,
            EditKind::Create => reader.creations(rows)?,
            _ => rows.iter().try_for_each(|&row| reader.single(row))?,
        }
    }
    Ok(reader.finish(step, &mut plans.sources.borrow_mut()))
}

impl<'a> Reader<'a> {
    fn fault(&self, rows: &[Row], message: String) -> Malformed {
        let origins = rows.iter().filter_map(|row| self.database.derivation(row.relation, row.cells));
        Malformed { message, rules: origins.map(|(rule, _)| rule).collect() }
    }

    fn quoted(&self, value: Value) -> String {
        let Facts { context, function, .. } = self.facts;
        let text = if function.is_instruction(value) { instruction_text } else { value_text };
        format!("`{}`", text(context, function, value))
    }

    fn cell<T: Decode>(&self, row: Row, column: usize) -> Checked<T> {
        T::decode(row.cells[column]).ok_or_else(|| {
            let relation = &self.database.program().relations[row.relation];
            self.fault(
                &[row],
                format!("the `{}` of `{}` is out of range", relation.columns[column].name, relation.name()),
            )
        })
    }

    fn word(&self, row: Row, column: usize) -> Checked<String> {
        Ok(self.facts.names.text(self.cell(row, column)?).into_owned())
    }

    /// The column after those of the edit, if there is one of this type.
    fn further(&self, row: Row, sort: SortId) -> Option<usize> {
        let (program, column) = (self.database.program(), row.own().len());
        program.relations[row.relation].columns.get(column).filter(|it| program.base(it.sort) == sort).and(Some(column))
    }

    fn instruction(&self, row: Row, column: usize) -> Checked<Value> {
        let value = self.cell(row, column)?;
        let is_placed = self.facts.function.block_of(value).is_some();
        is_placed
            .then_some(value)
            .ok_or_else(|| self.fault(&[row], format!("{} is no instruction", self.quoted(value))))
    }

    /// An instruction that can leave its place.
    fn loose(&self, row: Row) -> Checked<Value> {
        let instruction = self.instruction(row, 0)?;
        match self.facts.function.opcode(instruction).is_terminator() {
            true => Err(self.fault(&[row], format!("{} ends its block, and must stay", self.quoted(instruction)))),
            false => Ok(instruction),
        }
    }

    /// The value in `column`, which is to stand where `old` does.
    fn substitute(&self, row: Row, column: usize, old: Value) -> Checked<Definition> {
        let (new, wanted) = (self.cell(row, column)?, self.facts.function.ty(old));
        let found = match new {
            Definition::Existing(value) => self.facts.function.ty(value),
            Definition::Planned(id) => match self.facts.recipes.get(id) {
                Some((Recipe::Mistake(message), _)) => return Err(self.fault(&[row], message)),
                found => found.map_or(wanted, |(_, ty)| ty),
            },
            _ => return Err(self.fault(&[row], "a value that only `promote` makes is no value for an edit".to_owned())),
        };
        if found != wanted {
            let [found, wanted] = [found, wanted].map(|ty| type_text(self.facts.context, ty));
            let message =
                format!("a value of type `{found}` takes the place of {}, of type `{wanted}`", self.quoted(old));
            return Err(self.fault(&[row], message));
        }
        Ok(new)
    }

    fn place_key(&self, row: Row, place: Option<Definition>) -> Checked<PlaceKey> {
        let key = match place {
            Some(Definition::Existing(value)) => Some((0, value.as_u32(), 0)),
            Some(Definition::Planned(id)) => match self.facts.recipes.get(id) {
                Some((Recipe::After(value), _)) => Some((1, value.as_u32(), 0)),
                Some((Recipe::OnEdge { to, group }, _)) => Some((2, to.as_u32(), group.as_u32())),
                _ => None,
            },
            _ => None,
        };
        key.ok_or_else(|| self.fault(&[row], "it needs an instruction, and a place for it".to_owned()))
    }

    fn refuse_conflicts(&self, rows: &[Row]) -> Checked<()> {
        for pair in rows.windows(2).filter(|pair| pair[0].kind == pair[1].kind) {
            let (key, what) = match pair[0].kind {
                EditKind::Replace => (1, "is replaced by two values"),
                EditKind::MoveBefore => (1, "is moved to two places"),
                EditKind::SetOperand => (2, "gets two values for one operand"),
                _ => continue,
            };
            if pair[0].cells[..key] == pair[1].cells[..key] {
                return Err(self.fault(pair, format!("{} {what}", self.quoted(self.instruction(pair[0], 0)?))));
            }
        }
        let of_kind = |kind| rows.iter().filter(move |row| row.kind == kind);
        let moved: BTreeMap<_, _> = of_kind(EditKind::MoveBefore).map(|&row| (row.cells[0], row)).collect();
        let gone =
            of_kind(EditKind::Replace).chain(of_kind(EditKind::Erase)).map(|&row| (row, 0, "is moved, and goes too"));
        let places = of_kind(EditKind::MoveBefore).map(|&row| (row, 1, "is moved, and is the place of a move too"));
        for (row, column, what) in gone.chain(places) {
            if let Some(&other) = moved.get(&row.cells[column]) {
                return Err(self.fault(&[other, row], format!("{} {what}", self.quoted(self.instruction(other, 0)?))));
            }
        }
        Ok(())
    }

    fn edges(&mut self, rows: &[Row<'a>]) -> Checked<()> {
        let (function, mut seen) = (self.facts.function, BTreeMap::new());
        for rows in rows.chunk_by(|one, other| one.cells[..2] == other.cells[..2]) {
            let (to, group, mut sources) = (self.cell(rows[0], 0)?, self.cell(rows[0], 1)?, Vec::new());
            for &row in rows {
                let from: Block = self.cell(row, 2)?;
                let edge = || format!("from {} to {}", block_text(function, from), block_text(function, to));
                if !function.successors(from).contains(&to) {
                    return Err(self.fault(&[row], format!("there is no edge {}", edge())));
                }
                if let Some(other) = seen.insert((from, to), row) {
                    return Err(self.fault(&[other, row], format!("the edge {} is in two groups", edge())));
                }
                sources.push(from);
            }
            let suffix = self.further(rows[0], SortId::NAME).map(|column| self.word(rows[0], column)).transpose()?;
            self.edits.edges.push(EdgeGroup {
                to,
                group,
                sources,
                suffix: suffix.unwrap_or_else(|| "split".to_owned()),
            });
            self.applied.push(rows[0]);
        }
        Ok(())
    }

    /// Without an order of their own, instructions that go to one place keep the order in which they run.
    fn moves(&mut self, rows: &[Row<'a>]) -> Checked<()> {
        let mut moves = Vec::new();
        for &row in rows {
            let (instruction, place) = (self.loose(row)?, self.cell(row, 1)?);
            let order =
                (self.further(row, SortId::INT).map(|column| row.cells[column]), self.facts.moment(instruction));
            moves.push(((self.place_key(row, Some(place))?, order), instruction, place, row));
        }
        moves.sort_unstable_by_key(|&(key, instruction, ..)| (key, instruction));
        let function = self.facts.function;
        let next = |value| {
            let mut later =
                std::iter::successors(function.next_instruction(value), |&it| function.next_instruction(it));
            later.find(|&it| function.opcode(it) != Opcode::DebugRecord)
        };
        for moves in moves.chunk_by(|one, other| one.2 == other.2) {
            let mut chain: Vec<_> = moves.iter().map(|&(_, instruction, ..)| instruction).collect();
            match moves[0].0.0 {
                (0, place, _) => chain.push(Value::from_u32(place)),
                (1, anchor, _) => chain.insert(0, Value::from_u32(anchor)),
                _ => chain.clear(),
            }
            if chain.is_empty() || chain.windows(2).any(|pair| next(pair[0]) != Some(pair[1])) {
                self.edits.moves.extend(moves.iter().map(|&(_, instruction, place, _)| (instruction, place)));
                self.applied.extend(moves.iter().map(|&(.., row)| row));
            }
        }
        Ok(())
    }

    fn creations(&mut self, rows: &[Row<'a>]) -> Checked<()> {
        let mut creations = Vec::new();
        for &row in rows {
            let (value, order) = (self.cell(row, 0)?, self.further(row, SortId::INT).map(|column| row.cells[column]));
            creations.push(((self.place_key(row, self.facts.recipes.place(value))?, order), value, row));
        }
        creations.sort_by_key(|&(key, ..)| key);
        if let Some(pair) = creations.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let message = "two instructions are made at one place, and no `Int` column after the first orders them";
            return Err(self.fault(&[pair[0].2, pair[1].2], message.to_owned()));
        }
        self.edits.creations = creations.iter().map(|&(_, value, _)| value).collect();
        self.applied.extend(rows);
        Ok(())
    }

    /// An edit that does not depend on the others of its kind.
    fn single(&mut self, row: Row<'a>) -> Checked<()> {
        let Facts { context, function, .. } = self.facts;
        let has_effect = match row.kind {
            EditKind::SetOperand => {
                let (user, index) = (self.instruction(row, 0)?, self.cell::<usize>(row, 1)?);
                let missing = || self.fault(&[row], format!("{} has no operand {index}", self.quoted(user)));
                let old = *function.operands(user).get(index).ok_or_else(missing)?;
                let change = Some(self.substitute(row, 2, old)?).filter(|&new| new != Definition::Existing(old));
                self.edits.operands.extend(change.map(|new| (user, index, new)));
                change.is_some()
            }
            EditKind::Replace => {
                let old = self.loose(row)?;
                self.edits.replacements.push((old, self.substitute(row, 1, old)?));
                true
            }
            EditKind::Erase => {
                self.edits.erasures.push(self.loose(row)?);
                true
            }
            EditKind::CopyMetadata => {
                let (to, from, kind) =
                    (self.cell(row, 0)?, self.instruction(row, 1)?, context.symbol(&self.word(row, 2)?));
                self.edits.copies.push((to, from, kind));
                let differs =
                    |to| function.attachment(from, kind).is_some_and(|it| function.attachment(to, kind) != Some(it));
                matches!(to, Definition::Existing(_)) && differs(self.instruction(row, 0)?)
            }
            _ => {
                let (instruction, word) = (self.instruction(row, 0)?, self.word(row, 1)?);
                let is_there = match (row.kind, function.call(instruction)) {
                    (EditKind::DropMetadata, _) => function.attachment(instruction, context.symbol(&word)).is_some(),
                    (EditKind::DropFlag, _) => {
                        Flags::from_keyword(&word).is_some_and(|it| function.flags(instruction).contains(it))
                    }
                    (_, call) => call.is_some_and(|call| {
                        let mut sets = call.signature.parameters.iter().chain([&call.signature.result]);
                        sets.any(|&set| context.attributes(set).written().iter().any(|it| it.name == word))
                    }),
                };
                self.edits.drops.extend(is_there.then_some((row.kind, instruction, word)));
                is_there
            }
        };
        self.applied.extend(has_effect.then_some(row));
        Ok(())
    }

    fn finish(mut self, step: &Step, sources: &mut SourceRules) -> Option<Work> {
        if self.applied.is_empty() {
            return None;
        }
        let database = self.database;
        for &id in &step.edits {
            let relation = &database.program().relations[id];
            let rows = self.applied.iter().filter(|row| row.relation == id);
            // Compiled code does not say which rule gave a row, and it is seldom asked.
            match rows.clone().next() {
                Some(_) if database.engine.compiled[id] => sources.extend_from_slice(&relation.rules),
                _ => sources.extend(rows.clone().filter_map(|row| Some(database.derivation(id, row.cells)?.0))),
            }
            self.edits.counts.extend(step.label_of(relation).map(|label| (interned(label), rows.count())));
        }
        let (edits, recipes) = (self.edits, self.facts.recipes.clone());
        Some(Box::new(move |editor| edits.apply(editor, &recipes)))
    }
}
