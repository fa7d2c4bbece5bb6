//! The tracing evaluator: runs a stratum to its fixpoint, semi-naively, and keeps how each row came to be.

use std::ops::Range;

use super::database::Derived;
use super::solve::Row;
use super::*;

/// For each row of a relation, the rule that first gave it and that rule's bindings.
#[derive(Default)]
pub(super) struct Trace {
    /// For a lattice: every value that each key has had, in order. The origins follow these rows.
    history: Option<Table>,
    /// A row that was gathered in another function has none.
    origins: Vec<Option<(RuleId, usize)>>,
    bindings: Vec<Cell>,
}

impl Derived {
    fn history(&self) -> &Table {
        self.trace.as_ref().and_then(|trace| trace.history.as_ref()).unwrap_or(&self.table)
    }
}

/// A relation of the stratum that is being evaluated.
struct Growing {
    id: RelationId,
    lattice: Option<Lattice>,
    table: Table,
    superseded: Vec<bool>,
    trace: Trace,
    /// The rows that the last round added.
    recent: Range<usize>,
}

/// A starting row, with the rule and the bindings that gave it.
type Start = (Row, Option<(RuleId, Vec<Cell>)>);

impl Growing {
    fn add(&mut self, mut row: Row, origin: Option<(RuleId, &[Cell])>) {
        let keys = row.len() - usize::from(self.lattice.is_some());
        let current = self.table.matching((1 << keys) - 1, &row).find(|&index| !self.superseded[index]);
        if let Some(index) = current {
            let Some(lattice) = self.lattice else { return };
            let old = self.table.row(index)[keys];
            row[keys] = lattice.join(old, row[keys]);
            if row[keys] == old {
                return;
            }
            self.superseded[index] = true;
        }
        self.table.push(&row);
        self.superseded.push(false);
        self.trace.origins.push(origin.map(|(rule, _)| (rule, self.trace.bindings.len())));
        self.trace.bindings.extend_from_slice(origin.map_or(&[], |(_, bindings)| bindings));
    }

    /// Takes its rows out again, in turns.
    fn hold_back(&mut self, program: &Program, sought: Lattice) -> Vec<Vec<Start>> {
        let start = |(row, origin): (&[Cell], &Option<(RuleId, usize)>)| {
            let bindings = |rule, at: usize| self.trace.bindings[at..][..program.rules[rule].variables.len()].to_vec();
            (Row::from(row), origin.map(|(rule, at)| (rule, bindings(rule, at))))
        };
        let mut starts: Vec<Start> = self.table.rows().zip(&self.trace.origins).map(start).collect();
        let per_turn = turns::arrange(sought, &mut starts, |start| &start.0);
        (self.table, self.trace) = (Table::new(program.relations[self.id].columns.len()), Trace::default());
        self.superseded.clear();
        starts.chunks(per_turn.max(1)).map(<[_]>::to_vec).collect()
    }

    fn finish(mut self, program: &Program) -> (RelationId, Derived) {
        if self.lattice.is_some() {
            let mut settled = Table::new(program.relations[self.id].columns.len());
            let rows = self.table.rows().zip(&self.superseded).filter(|(_, superseded)| !**superseded);
            rows.for_each(|(row, _)| settled.push(row));
            self.trace.history = Some(std::mem::replace(&mut self.table, settled));
        }
        let trace = (!self.table.is_empty()).then(|| Box::new(self.trace));
        (self.id, Derived { table: self.table, trace })
    }
}

/// Derives a stratum. If that is of the module, `gathered` has what its rules gave in each function.
pub fn evaluate<'a>(
    database: &Database<'a>,
    stratum: StratumId,
    gathered: &[(RelationId, Row)],
) -> impl Iterator<Item = (RelationId, Derived)> + use<'a> {
    let program = database.program();
    let growing = |&id: &RelationId| {
        let relation = &program.relations[id];
        let lattice = if let Kind::Lattice(lattice) = relation.kind { Some(lattice) } else { None };
        let table = Table::new(relation.columns.len());
        Growing { id, lattice, table, superseded: Vec::new(), trace: Trace::default(), recent: 0..0 }
    };
    let mut relations: Vec<_> = program.strata[stratum].relations.iter().map(growing).collect();
    for relation in &mut relations {
        let id = relation.id;
        gathered.iter().filter(|row| row.0 == id).for_each(|row| relation.add(row.1.clone(), None));
    }
    let is_shared = program.relations[relations[0].id].is_shared();
    let runs_here = |&id: &RuleId| database.runs(id) && !(is_shared && program.gathers(&program.rules[id]));
    let rules = || program.rules_of(stratum).filter(runs_here);
    for id in rules().filter(|&id| program.recursive_atoms(&program.rules[id]).next().is_none()) {
        fire(database, &mut relations, id, None);
    }
    let settle = |relations: &mut [Growing]| {
        while program.strata[stratum].recursive && database.runaway().is_none() {
            relations.iter_mut().for_each(|relation| relation.recent = relation.recent.end..relation.table.len());
            if relations.iter().all(|relation| relation.recent.is_empty()) {
                break;
            }
            for id in rules() {
                for driver in program.recursive_atoms(&program.rules[id]) {
                    fire(database, relations, id, Some(driver));
                }
            }
        }
    };
    if let Some((id, sought)) = program.taken_in_turns(stratum)
        && let Some(gradual) = relations.iter().position(|relation| relation.id == id)
    {
        for turn in relations[gradual].hold_back(program, sought) {
            for (row, origin) in turn {
                relations[gradual].add(row, origin.as_ref().map(|(rule, bindings)| (*rule, &bindings[..])));
            }
            settle(&mut relations);
        }
    }
    settle(&mut relations);
    relations.into_iter().map(|relation| relation.finish(program))
}

/// The rows that one function gives to a stratum of the module.
pub fn gather(database: &Database, stratum: StratumId) -> Vec<(RelationId, Row)> {
    let (program, limit, mut rows) = (database.program(), database.host.row_limit(), Vec::new());
    for id in program.rules_of(stratum).filter(|&id| database.runs(id) && program.gathers(&program.rules[id])) {
        let rule = &program.rules[id];
        let flow = database.solve(rule, &rule.body, &mut Bindings::new(rule), &mut |bindings| {
            rows.push((rule.head.relation, bindings.pattern(&rule.head.terms).1));
            if rows.len() > limit { Flow::Break(()) } else { Flow::Continue(()) }
        });
        if flow.is_break() {
            database.stop(id);
        }
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}

/// Runs one rule. A `driver` atom goes first, and reads only the recent rows.
fn fire(database: &Database, relations: &mut [Growing], id: RuleId, driver: Option<(usize, &Atom)>) {
    let rule = &database.program().rules[id];
    let limit = database.host.row_limit();
    let (mut found, mut count) = (Vec::new(), 0);
    let mut record = |bindings: &mut Bindings| {
        found.extend_from_slice(&bindings.cells);
        count += 1;
        if count > limit { Flow::Break(()) } else { Flow::Continue(()) }
    };
    let join = Join { database, relations, rule, skipped: driver.map(|(place, _)| place) };
    let mut bindings = Bindings::new(rule);
    let flow = match driver.and_then(|(_, atom)| Some((atom, join.growing(atom)?))) {
        None => database.solve(rule, &rule.body, &mut bindings, &mut record),
        Some((atom, growing)) => {
            growing.recent.clone().filter(|&index| !growing.superseded[index]).try_for_each(|index| {
                bindings
                    .with(&atom.terms, growing.table.row(index), &mut |bindings| join.from(0, bindings, &mut record))
            })
        }
    };
    if count > 0 && rule.is_optional() {
        database.note_firing(id);
    }
    let Some(head) = relations.iter_mut().find(|relation| relation.id == rule.head.relation) else { return };
    let width = rule.variables.len();
    bindings.bound = Mask::MAX;
    for cells in (0..count).map(|solution| &found[solution * width..][..width]) {
        bindings.cells.copy_from_slice(cells);
        head.add(bindings.pattern(&rule.head.terms).1, Some((id, cells)));
    }
    if flow.is_break() || head.table.len() > limit {
        database.stop(id);
    }
}

/// The body of a recursive rule, whose own stratum is not in the database yet.
struct Join<'a> {
    database: &'a Database<'a>,
    relations: &'a [Growing],
    rule: &'a Rule,
    skipped: Option<usize>,
}

impl Join<'_> {
    fn growing(&self, atom: &Atom) -> Option<&Growing> {
        self.relations.iter().find(|relation| relation.id == atom.relation)
    }

    fn from(&self, place: usize, bindings: &mut Bindings, then: &mut dyn FnMut(&mut Bindings) -> Flow) -> Flow {
        let Some(condition) = self.rule.body.get(place) else { return then(bindings) };
        let mut rest = |bindings: &mut Bindings| self.from(place + 1, bindings, then);
        if self.skipped == Some(place) {
            return rest(bindings);
        }
        let Some((atom, growing)) = condition.atom().and_then(|atom| Some((atom, self.growing(atom)?))) else {
            return self.database.satisfy(self.rule, condition, bindings, &mut rest);
        };
        let (known, pattern) = bindings.pattern(&atom.terms);
        let mut rows = growing.table.matching(known, &pattern).filter(|&index| !growing.superseded[index]);
        if atom.variables() & !bindings.bound == 0 {
            return rows.next().map_or(Flow::Continue(()), |_| rest(bindings));
        }
        rows.try_for_each(|index| bindings.with(&atom.terms, growing.table.row(index), &mut rest))
    }
}

impl<'a> Database<'a> {
    /// Every row that an interpreted relation has had: for a lattice, with the values that were later replaced.
    pub fn history(&self, relation: RelationId) -> &Table {
        self.derived(relation).history()
    }

    /// The first row with these cells that a stored relation had, even if a lattice later replaced it. The earliest
    /// row that matches a premise is one that was read.
    pub fn earliest(&self, relation: RelationId, known: Mask, cells: &[Cell]) -> Option<Row> {
        let first = |history: &Table| Some(history.row(history.matching(known, cells).min()?).into());
        if !self.program().is_fixpoint(self.program().relations[relation].stratum) {
            return first(self.table(relation));
        }
        self.traced(relation, |derived| first(derived.history()))
    }

    /// Reads the trace of a stored relation. What ran compiled is derived again.
    fn traced<T>(&self, relation: RelationId, read: impl FnOnce(&Derived) -> Option<T>) -> Option<T> {
        let (declared, derived) = (&self.program().relations[relation], self.derived(relation));
        if derived.trace.is_some() || derived.table.is_empty() || declared.is_shared() {
            return read(derived);
        }
        if !self.tables.traced.borrow().contains_key(&relation) {
            let traced: Vec<_> = evaluate(self, declared.stratum, &[]).collect();
            self.tables.traced.borrow_mut().extend(traced);
        }
        read(self.tables.traced.borrow().get(&relation)?)
    }

    /// The rule that gave `row`, and its bindings. There is none for an input.
    /// A flat lattice's `MANY` is given by the rule that brought the second value.
    pub fn derivation(&self, relation: RelationId, row: &[Cell]) -> Option<(RuleId, Bindings)> {
        let declared = &self.program().relations[relation];
        if declared.kind == Kind::OnDemand {
            let mut found = None;
            let _ = self.each_derivation(relation, row, &mut |rule, bindings| {
                found = Some((rule, bindings.clone()));
                Flow::Break(())
            });
            return found;
        }
        let origin = |derived: &Derived| {
            let trace = derived.trace.as_ref()?;
            let (rule, start) = trace.origins[derived.history().matching((1 << row.len()) - 1, row).next()?]?;
            let cells = &trace.bindings[start..][..self.program().rules[rule].variables.len()];
            Some((rule, Bindings { cells: cells.into(), bound: Mask::MAX }))
        };
        (declared.kind != Kind::Input).then(|| self.traced(relation, origin))?
    }
}
