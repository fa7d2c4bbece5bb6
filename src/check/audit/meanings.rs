//! Holds the analyses to their meanings: the invariants that read what runs of a function did.

use super::counterexample::proof_of;
use super::{Fault, Symptom};
use crate::check::observe::{Field, Observation, observe};
use crate::check::refinement::journals;
use crate::datalog::{Cell, Database, RelationId, Row, RuleId, Tables};
use crate::explain::cell_text;
use crate::facts::{Encode, Facts};
use crate::ir::{Function, Module};
use crate::pipeline::RuleSet;

/// What is observed has a row for many pairs of values, so larger functions are left out.
const MOST_VALUES: usize = 1000;
/// A false fact shows on most inputs that reach it, so fewer are needed than to find a miscompile.
const MOST_INPUTS: u32 = 12;

/// What some runs of a function did.
pub struct Runs<'a> {
    module: &'a Module,
    function: &'a Function,
    observations: Vec<Observation>,
}

/// A row of a meaning.
pub struct FalseFact {
    pub message: String,
    /// The rules that gave the row, those nearest to the meaning first.
    pub proof: Vec<RuleId>,
}

impl<'a> Runs<'a> {
    /// None if the function is too large, or has no defined run.
    pub fn of(module: &'a Module, function: &'a Function, inputs: u32) -> Option<Runs<'a>> {
        let is_small = function.value_count() <= MOST_VALUES;
        let journals = is_small.then(|| journals(module, function, inputs.min(MOST_INPUTS)))?;
        (!journals.is_empty()).then(|| Runs { module, function, observations: observe(function, journals.into_iter()) })
    }

    /// The first meaning that `rules` break. They must be exhaustive. `look` sees the facts afterwards.
    pub fn refute(&self, rules: &RuleSet, look: &mut dyn FnMut(Database)) -> Option<FalseFact> {
        let program = rules.program();
        // Rules that cannot derive the facts of the module fail in every pass too.
        let mut shared = rules.module_facts(self.module, &[]).ok()?;
        let cell = |field: &Field| match *field {
            Field::Value(value) => value.encode(),
            Field::Block(block) => block.encode(),
            Field::Number(number) => number,
            Field::Word(word) => shared.names.name(word).encode(),
        };
        let row = |(name, fields): &Observation| {
            let relation =
                program.find_relation(name).filter(|&id| program.relations[id].columns.len() == fields.len());
            Some((relation?, fields.iter().map(cell).collect::<Row>()))
        };
        let rows: Vec<_> = self.observations.iter().filter_map(row).collect();
        shared.external.entry(self.function.global).or_default().extend(rows);
        let (facts, tables) =
            (Facts::new(&self.module.context, self.function, &shared, "audit"), Tables::new(program, false));
        let database = Database { engine: rules.engine(), host: &facts, tables: &tables };
        let mut invariants = program.relations.iter().filter(|(_, relation)| relation.header.marks.has("invariant"));
        let broken = invariants.find_map(|(id, _)| Some((id, database.table(id).rows().min()?)));
        let found = broken.filter(|_| database.runaway().is_none()).map(|(id, row)| FalseFact {
            message: sentence(&facts, database, id, row),
            proof: proof_of(database, vec![(id, row.into())]),
        });
        look(database);
        found
    }

    pub fn fault(&self, rules: &RuleSet, look: &mut dyn FnMut(Database)) -> Option<Box<Fault>> {
        let FalseFact { message, .. } = self.refute(rules, look)?;
        Some(Fault::new(self.module, self.function, &[], Symptom::FalseFact, message))
    }
}

/// What a row says, by the comment on its relation.
fn sentence(facts: &Facts, database: Database, relation: RelationId, row: &[Cell]) -> String {
    let (program, relation) = (database.program(), &database.program().relations[relation]);
    let fill = |(index, part): (usize, &str)| match relation.columns.iter().position(|column| column.name == part) {
        Some(column) if index % 2 == 1 => cell_text(program, facts, relation.columns[column].sort, row[column]),
        _ => part.to_owned(),
    };
    let text: String = relation.sentence().split(['{', '}']).enumerate().map(fill).collect();
    format!("{text} [{}]", relation.name())
}
