//! Asks a finished round what one rule, or an edit of it, gives there. This is far cheaper than running the edit.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use crate::datalog::{
    Bindings, Cell, Database, Flow, Kind, Mask, Program, RelationId, Row, Rule, RuleId, Scope, Tables,
};
use crate::facts::Facts;
use crate::ir::Module;
use crate::pipeline::{Pass, Round, RuleSet};
use crate::rewrite::{MemoryUpdate, Plans};

/// A round of watched rules.
pub struct Probe<'a> {
    database: Database<'a>,
    /// The keys that the round asked each relation about. A stored one that was read has the empty key.
    keys: SecondaryMap<RelationId, Vec<Row>>,
}

impl<'a> Probe<'a> {
    /// It can be asked about the rules for the relations that are `wanted`.
    pub fn of(round: &Round<'a>, wanted: impl Fn(RelationId) -> bool) -> Self {
        let database = round.database;
        if round.pass == Pass::Licm {
            // The runner reads this plan after its observer has looked.
            let _ = MemoryUpdate::read(&Plans::new(database));
        }
        Probe::of_database(database, wanted)
    }

    pub fn of_database(database: Database<'a>, wanted: impl Fn(RelationId) -> bool) -> Self {
        let mut keys = SecondaryMap::<_, Vec<Row>>::new();
        let mut asked = database.tables.take_asked();
        asked.retain(|(relation, _)| wanted(*relation));
        asked.sort_unstable();
        asked.dedup();
        asked.into_iter().for_each(|(relation, key)| keys[relation].push(key));
        for (id, relation) in &database.program().relations {
            if relation.kind != Kind::OnDemand && !relation.is_shared() && database.tables.has(id) {
                keys[id].push(Row::new());
            }
        }
        Probe { database, keys }
    }

    pub fn fires(&self, rule: RuleId) -> bool {
        self.gives(&self.database.program().rules[rule], |_| true)
    }

    /// The rows that `rule` gives, of those that were asked for. It need not be on.
    pub fn rows(&self, rule: RuleId) -> FxHashSet<Row> {
        let mut rows = FxHashSet::default();
        self.gives(&self.database.program().rules[rule], |row| {
            rows.insert(Row::from(row));
            false
        });
        rows
    }

    /// Whether `rule`, in place of the one that it was made from, would add to its relation.
    pub fn adds_a_row(&self, rule: &Rule) -> bool {
        let (database, relation) = (self.database, rule.head.relation);
        let all = |row: &[Cell]| -> Mask { (1 << row.len()) - 1 };
        self.gives(rule, |row| match database.program().relations[relation].kind {
            Kind::Lattice(lattice) => {
                let (table, last) = (database.table(relation), row.len() - 1);
                let settled = table.matching(all(row) >> 1, row).next().map(|index| table.row(index)[last]);
                settled.is_none_or(|settled| lattice.join(settled, row[last]) != settled)
            }
            _ => database.each_row(relation, all(row), row, &mut |_| Flow::Break(())).is_continue(),
        })
    }

    /// Whether its relation might lack a row without the rule.
    pub fn is_needed(&self, id: RuleId) -> bool {
        let (database, rules) = (self.database, &self.database.program().rules);
        let relation = rules[id].head.relation;
        let declared = &database.program().relations[relation];
        if declared.kind != Kind::OnDemand {
            let is_origin = |row| database.derivation(relation, row).is_some_and(|(origin, _)| origin == id);
            return !self.keys[relation].is_empty() && database.history(relation).rows().any(is_origin);
        }
        self.gives(&rules[id], |row| {
            let mut rival = |other, bindings: &Bindings| {
                stop_if(other != id && bindings.pattern(&rules[other].head.terms).1[..] == *row)
            };
            database.each_derivation(relation, &row[..declared.given], &mut rival).is_continue()
        })
    }

    /// Whether `rule` gives a row that was asked for and is `wanted`.
    fn gives(&self, rule: &Rule, mut wanted: impl FnMut(&[Cell]) -> bool) -> bool {
        self.keys[rule.head.relation].iter().any(|key| {
            let mut bindings = Bindings::new(rule);
            let mut found = |bindings: &mut Bindings| stop_if(wanted(&bindings.pattern(&rule.head.terms).1));
            bindings.unify(&rule.head.terms, key)
                && self.database.solve(rule, &rule.body, &mut bindings, &mut found).is_break()
        })
    }
}

impl Drop for Probe<'_> {
    /// The probe's own questions are not the next round's.
    fn drop(&mut self) {
        self.database.tables.take_asked();
    }
}

/// Shows the `module` relations. They are derived before any round, so a [`Probe`] sees nothing of their rules.
pub struct ModuleProbe {
    /// The relations that a round derives, and those of the module that it reads.
    read_by_rounds: SecondaryMap<RelationId, bool>,
}

impl ModuleProbe {
    pub fn new(program: &Program) -> ModuleProbe {
        let results = program.relations.iter().filter(|(_, relation)| relation.is_result()).map(|(id, _)| id);
        let runs_in_rounds = |rule: RuleId| program.relations[program.rules[rule].head.relation].scope != Scope::Module;
        ModuleProbe { read_by_rounds: program.reached_from(results, runs_in_rounds) }
    }

    /// Whether `rule` runs only for the sake of the module.
    pub fn watches(&self, program: &Program, rule: RuleId) -> bool {
        let relation = program.rules[rule].head.relation;
        program.relations[relation].scope == Scope::Module || !self.read_by_rounds[relation]
    }

    /// The rows of each derived relation that a round can read, or none if the rules fail.
    pub fn rows(&self, rules: &RuleSet, module: &Module) -> Option<Vec<(RelationId, FxHashSet<Row>)>> {
        let shared = rules.module_facts(module, &[]).ok()?;
        let facts = Facts::new(&module.context, module.functions.first()?, &shared, "audit");
        let tables = Tables::new(rules.program(), false);
        let database = Database { engine: rules.engine(), host: &facts, tables: &tables };
        let read =
            rules.program().relations.keys().filter(|id| self.read_by_rounds[*id] && shared.derived.contains_key(id));
        Some(read.map(|id| (id, database.table(id).rows().map(Row::from).collect())).collect())
    }
}

fn stop_if(found: bool) -> Flow {
    if found { Flow::Break(()) } else { Flow::Continue(()) }
}
