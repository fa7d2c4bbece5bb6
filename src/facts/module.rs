//! What the functions of a module share: its names, the relations that are derived once, and the rows from outside.

use rustc_hash::FxHashMap;

use super::{Decode, Facts, Names};
use crate::datalog::{Cell, Derived, Program, RelationId, Row, Scope, Table};
use crate::ir::{Context, Global, Value};

/// Threads share it.
pub struct ModuleFacts<'a> {
    pub program: &'a Program,
    pub names: Names<'a>,
    /// The rows of the `module` relations, which describe the module as it was read.
    pub derived: FxHashMap<RelationId, Derived>,
    /// The rows of the `external` relations, by function.
    pub external: FxHashMap<Global, Vec<(RelationId, Row)>>,
}

impl<'a> ModuleFacts<'a> {
    /// No relation has a row yet.
    pub fn empty(program: &'a Program, context: &Context) -> Self {
        let (derived, external) = Default::default();
        ModuleFacts { program, names: Names::new(program, context), derived, external }
    }
}

impl Facts<'_> {
    pub(super) fn shared_rows(&self, relation: RelationId) -> Option<&Derived> {
        match self.module.program.relations[relation].scope {
            Scope::Module => self.module.derived.get(&relation),
            _ => self.external_tables.get_or_init(|| self.standing_rows()).get(&relation),
        }
    }

    /// A row from outside goes with any instruction that it names.
    fn standing_rows(&self) -> FxHashMap<RelationId, Derived> {
        let (program, function) = (self.module.program, self.function);
        let is_gone = |sort, cell: Cell| {
            program.base_name(sort) == "Value" && Value::decode(cell).is_some_and(|it| function.is_removed(it))
        };
        let mut rows: Vec<_> = self.module.external.get(&function.global).into_iter().flatten().collect();
        rows.sort_unstable();
        rows.dedup();
        let mut tables = FxHashMap::default();
        for (relation, row) in rows {
            let columns = &program.relations[*relation].columns;
            if !columns.iter().zip(row).any(|(column, &cell)| is_gone(column.sort, cell)) {
                tables.entry(*relation).or_insert_with(|| Table::new(columns.len())).push(row);
            }
        }
        tables.into_iter().map(|(relation, table)| (relation, table.into())).collect()
    }
}
