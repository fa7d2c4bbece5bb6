//! Interprets the conditions of a rule: finds each way to extend some bindings so that they hold.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use smallvec::SmallVec;

use super::aggregate::{self, Gathered};
use super::*;

/// `Break` ends a search.
pub type Flow = ControlFlow<()>;
const GO_ON: Flow = Flow::Continue(());

pub type Row = SmallVec<[Cell; MOST_COLUMNS]>;

/// Few rules have more.
const USUAL_VARIABLES: usize = 14;

/// The values of a rule's variables.
#[derive(Clone, Debug)]
pub struct Bindings {
    pub cells: SmallVec<[Cell; USUAL_VARIABLES]>,
    pub bound: Mask,
}

impl Bindings {
    #[inline(always)]
    pub fn new(rule: &Rule) -> Bindings {
        let cells = match rule.variables.len() {
            count @ ..=USUAL_VARIABLES => SmallVec::from_buf_and_len([0; USUAL_VARIABLES], count),
            count => SmallVec::from_elem(0, count),
        };
        Bindings { cells, bound: 0 }
    }

    #[inline]
    pub fn get(&self, term: Term) -> Option<Cell> {
        match term {
            Term::Variable(index) if self.bound >> index & 1 == 1 => Some(self.cells[index]),
            Term::Constant(cell) => Some(cell),
            _ => None,
        }
    }

    /// Which of the `terms` of an atom have a value, and those values in place.
    #[inline(always)]
    pub fn pattern(&self, terms: &[Term]) -> (Mask, Row) {
        let (mut known, mut row) = (0, Row::from_buf_and_len([0; MOST_COLUMNS], terms.len()));
        for (column, (&term, slot)) in terms.iter().zip(&mut row).enumerate() {
            if let Some(cell) = self.get(term) {
                (known, *slot) = (known | 1 << column, cell);
            }
        }
        (known, row)
    }

    /// Binds or tests each term against its cell. A failure may leave some of them bound.
    #[inline]
    pub fn unify(&mut self, terms: &[Term], row: &[Cell]) -> bool {
        terms.iter().zip(row).all(|(&term, &cell)| match (self.get(term), term) {
            (Some(known), _) => known == cell,
            (None, Term::Variable(index)) => {
                self.cells[index] = cell;
                self.bound |= 1 << index;
                true
            }
            _ => true,
        })
    }

    /// Runs `then` with `terms` bound to `row`, if they agree, and unbinds them again.
    #[inline]
    pub(super) fn with(&mut self, terms: &[Term], row: &[Cell], then: &mut dyn FnMut(&mut Bindings) -> Flow) -> Flow {
        let before = self.bound;
        let flow = if self.unify(terms, row) { then(self) } else { GO_ON };
        self.bound = before;
        flow
    }
}

impl Database<'_> {
    /// Emits the rows of `relation` that agree with `pattern` in the columns `known`.
    pub fn each_row(
        &self,
        relation: RelationId,
        known: Mask,
        pattern: &[Cell],
        emit: &mut dyn FnMut(&[Cell]) -> Flow,
    ) -> Flow {
        if self.program().relations[relation].kind != Kind::OnDemand {
            return self.stream(relation, known, pattern, emit);
        }
        let mut rows: SmallVec<[Row; 2]> = SmallVec::new();
        let _ = self.stream(relation, known, pattern, &mut |row| {
            rows.push(row.into());
            GO_ON
        });
        rows.sort_unstable();
        rows.dedup();
        rows.iter().try_for_each(|row| emit(row))
    }

    /// The same, but a row that is derived on demand comes as often as it is derived, and as soon, so that a search
    /// for one row does not find them all.
    pub fn stream(
        &self,
        relation: RelationId,
        known: Mask,
        pattern: &[Cell],
        emit: &mut dyn FnMut(&[Cell]) -> Flow,
    ) -> Flow {
        let declared = &self.program().relations[relation];
        if !declared.is_direct(known) {
            let table = self.table(relation);
            if known == 0 {
                return table.rows().try_for_each(emit);
            }
            return table.matching(known, pattern).try_for_each(|index| emit(table.row(index)));
        }
        let given = declared.given;
        let agrees = |row: &[Cell]| (given..row.len()).all(|at| known >> at & 1 == 0 || row[at] == pattern[at]);
        let mut emit_rest = |rest: &[Cell]| {
            if given == pattern.len() {
                return emit(pattern);
            }
            // Cell by cell, since a call of `memcpy` costs more than so few do.
            let mut row = [0; MOST_COLUMNS];
            let row = &mut row[..pattern.len()];
            (0..row.len()).for_each(|at| row[at] = if at < given { pattern[at] } else { rest[at - given] });
            if agrees(row) { emit(row) } else { GO_ON }
        };
        if let Some(input) = self.engine.inputs[relation] {
            return self.host.input(input, &pattern[..given], &mut emit_rest);
        }
        #[cfg(feature = "compiled")]
        if self.engine.compiled[relation]
            && let Some(flow) = self.host.ask_compiled(self, relation, &pattern[..given], &mut emit_rest)
        {
            return flow;
        }
        self.each_derivation(relation, &pattern[..given], &mut |rule, bindings| {
            let (_, row) = bindings.pattern(&self.program().rules[rule].head.terms);
            if agrees(&row) { emit(&row) } else { GO_ON }
        })
    }

    /// Runs the enabled rules of `relation` with its first columns bound to `key`.
    pub fn each_derivation(
        &self,
        relation: RelationId,
        key: &[Cell],
        emit: &mut dyn FnMut(RuleId, &Bindings) -> Flow,
    ) -> Flow {
        if self.engine.watched {
            self.tables.asked.borrow_mut().push((relation, key.into()));
        }
        let mut rules = self.program().relations[relation].rules.iter().filter(|&&id| self.runs(id));
        rules.try_for_each(|&id| {
            let rule = &self.program().rules[id];
            let mut bindings = Bindings::new(rule);
            if !bindings.unify(&rule.head.terms, key) {
                return GO_ON;
            }
            self.solve(rule, &rule.body, &mut bindings, &mut |bindings| {
                if rule.is_optional() {
                    self.note_firing(id);
                }
                emit(id, bindings)
            })
        })
    }

    /// Calls `then` for each way to satisfy `conditions`, which belong to `rule`, in order.
    #[inline]
    pub fn solve(
        &self,
        rule: &Rule,
        conditions: &[Condition],
        bindings: &mut Bindings,
        then: &mut dyn FnMut(&mut Bindings) -> Flow,
    ) -> Flow {
        match conditions {
            [] => then(bindings),
            [last] => self.satisfy(rule, last, bindings, then),
            [first, rest @ ..] => {
                self.satisfy(rule, first, bindings, &mut |bindings| self.solve(rule, rest, bindings, then))
            }
        }
    }

    pub(super) fn satisfy(
        &self,
        rule: &Rule,
        condition: &Condition,
        bindings: &mut Bindings,
        then: &mut dyn FnMut(&mut Bindings) -> Flow,
    ) -> Flow {
        if let Some(steps) = &self.engine.steps_left {
            let Some(left) = steps.load(Relaxed).checked_sub(1) else {
                self.program().rule_ids.get(rule.name()).inspect(|&&id| self.stop(id));
                return Flow::Break(());
            };
            steps.store(left, Relaxed);
        }
        match &condition.kind {
            ConditionKind::Holds(atom) if atom.variables() & !bindings.bound != 0 => {
                let (known, pattern) = bindings.pattern(&atom.terms);
                self.stream(atom.relation, known, &pattern, &mut |row| bindings.with(&atom.terms, row, then))
            }
            ConditionKind::Holds(atom) if self.exists(atom, bindings) => then(bindings),
            ConditionKind::Absent(atom) if !self.exists(atom, bindings) => then(bindings),
            ConditionKind::If(test) if self.compute(test, bindings) == Some(1) => then(bindings),
            ConditionKind::Holds(_) | ConditionKind::Absent(_) | ConditionKind::If(_) => GO_ON,
            ConditionKind::Let(variable, value) => match self.compute(value, bindings) {
                Some(cell) => bindings.with(&[Term::Variable(*variable)], &[cell], then),
                None => GO_ON,
            },
            ConditionKind::Range(variable, low, high) => {
                let term = Term::Variable(*variable);
                let range = self.compute(low, bindings).zip(self.compute(high, bindings));
                let mut range = range.map_or(0..0, |(low, high)| low..high);
                if let Some(cell) = bindings.get(term) {
                    return if range.contains(&cell) { then(bindings) } else { GO_ON };
                }
                if range.end.saturating_sub(range.start) > self.host.row_limit() as Cell
                    && let Some(&id) = self.program().rule_ids.get(rule.name())
                {
                    self.stop(id);
                    return GO_ON;
                }
                range.try_for_each(|cell| bindings.with(&[term], &[cell], then))
            }
            ConditionKind::List(terms, rows) => rows.iter().try_for_each(|row| bindings.with(terms, row, then)),
            ConditionKind::Aggregate(aggregate) => {
                let results = self.aggregate(aggregate, bindings);
                results.iter().try_for_each(|row| bindings.with(&aggregate.results, row, then))
            }
        }
    }

    fn exists(&self, atom: &Atom, bindings: &Bindings) -> bool {
        let (known, pattern) = bindings.pattern(&atom.terms);
        self.stream(atom.relation, known, &pattern, &mut |_| Flow::Break(())).is_break()
    }

    fn aggregate(&self, aggregate: &Aggregate, bindings: &Bindings) -> aggregate::Results {
        let Aggregate { aggregator, columns, limits, over, .. } = aggregate;
        let mut gathered = Gathered::new();
        let (known, pattern) = bindings.pattern(&over.terms);
        if !limits.is_empty() {
            let key: Row = over.terms.iter().filter_map(|&term| bindings.get(term)).collect();
            if let Some(limits) = limits.iter().map(|limit| self.compute(limit, bindings)).collect::<Option<Row>>() {
                gathered.extend(self.table(over.relation).search((known, &key), columns[0], *aggregator, &limits));
            }
        } else {
            let _ = self.each_row(over.relation, known, &pattern, &mut |row| {
                gathered.extend(columns.iter().map(|&column| row[column]).chain(columns.is_empty().then_some(0)));
                GO_ON
            });
        }
        aggregate::apply(*aggregator, columns.len(), &gathered)
    }

    /// The value of an expression. A builtin or a division may have none, and then its condition fails.
    pub fn compute(&self, expression: &Expression, bindings: &Bindings) -> Option<Cell> {
        match expression {
            Expression::Variable(index) => Some(bindings.cells[*index]),
            Expression::Constant(cell) => Some(*cell),
            Expression::Binary(operator, operands) => match (operator, self.compute(&operands[0], bindings)?) {
                (Operator::Or, 1) => Some(1),
                (Operator::And, 0) => Some(0),
                (_, left) => operator.apply(left, self.compute(&operands[1], bindings)?),
            },
            Expression::Call(builtin, arguments) => {
                let arguments = arguments.iter().map(|argument| self.compute(argument, bindings));
                self.host.builtin(self.engine.builtins[*builtin]?, &arguments.collect::<Option<Row>>()?)
            }
        }
    }
}
