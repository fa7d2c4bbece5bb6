//! Derives the relations of the module, once, before any pass runs.

use rayon::prelude::*;

use super::{Error, RuleSet};
use crate::datalog::{Database, RelationId, Row, StratumId, Tables, evaluate, gather};
use crate::facts::{Facts, ModuleFacts};
use crate::ir::{Function, Module};

impl RuleSet {
    /// What the functions of `module` share, as far as plans, verdicts, invariants and the relations `asked` rest on it.
    pub(crate) fn module_facts(&self, module: &Module, asked: &[RelationId]) -> Result<ModuleFacts<'_>, Error> {
        let mut facts = ModuleFacts::empty(self.program(), &module.context);
        let given = self.place_external_rows(module, &mut facts)?;
        let needed = || self.program().strata_of_module(|rule| self.engine().enabled[rule], asked);
        let strata = if asked.is_empty() { self.module_strata.get_or_init(needed) } else { &needed() };
        strata.iter().try_for_each(|&stratum| self.derive_shared(module, &mut facts, stratum, &given))?;
        Ok(facts)
    }

    fn derive_shared(
        &self,
        module: &Module,
        shared: &mut ModuleFacts,
        stratum: StratumId,
        given: &[(RelationId, Row)],
    ) -> Result<(), Error> {
        let program = self.program();
        let Some(first) = module.functions.first() else { return Ok(()) };
        let gathers = program.rules_of(stratum).any(|rule| program.gathers(&program.rules[rule]));
        let ask = |function| self.ask(module, shared, function, |database| gather(database, stratum));
        let gathered: Vec<_> = module.functions.par_iter().filter(|_| gathers).map(ask).collect();
        let mut rows = given.to_vec();
        gathered.into_iter().try_for_each(|found| found.map(|found| rows.extend(found)))?;
        // The rules that are left read nothing of a function, so any will do.
        let derived: Vec<_> =
            self.ask(module, shared, first, |database| evaluate(database, stratum, &rows).collect())?;
        shared.derived.extend(derived);
        Ok(())
    }

    fn ask<T>(
        &self,
        module: &Module,
        shared: &ModuleFacts,
        function: &Function,
        read: impl FnOnce(&Database) -> T,
    ) -> Result<T, Error> {
        let (facts, tables) =
            (Facts::new(&module.context, function, shared, "module"), Tables::new(self.program(), false));
        let database = Database { engine: self.engine(), host: &facts, tables: &tables };
        let answer = read(&database);
        database.runaway().map_or(Ok(answer), |rule| {
            let message = format!("the rule `{}` never stops deriving", self.program().rules[rule].name());
            Err(Error::new(&module.context, function, self, message, &[rule]))
        })
    }
}
