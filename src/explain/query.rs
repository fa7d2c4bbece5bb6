//! Finds the rows of a conjunction in each function, at a chosen round.

use std::collections::BTreeSet;

use miette::{Result, bail};
use rayon::prelude::*;

use super::symbols;
use super::wording::cell_text;
use crate::datalog::{Bindings, Condition, Database, Flow, Program, Rule, Tables, Variable};
use crate::facts::Facts;
use crate::ir::{Function, Module};
use crate::pipeline::{CallGraph, Options, Pass, RuleSet, Runner};
use crate::text::global_text;

type Rows = Vec<Vec<String>>;

pub struct Query<'a> {
    pub body: &'a str,
    pub function: Option<&'a str>,
    pub after: Vec<Pass>,
    pub passes: Vec<Pass>,
    /// It counts from 1, and on through all of `passes`.
    pub round: usize,
}

impl Query<'_> {
    /// The names of the columns, and then the rows. The first column is the function.
    pub fn answer(&self, module: &Module, mut rules: RuleSet) -> Result<Rows> {
        let query = rules.check_query(&self.spelled_out(rules.program()))?;
        let selected = symbols::select(module, self.function)?;
        let context = &module.context;
        let rules = rules.exhaustive();
        let asked: Vec<_> = query.body.iter().filter_map(Condition::atom).map(|atom| atom.relation).collect();
        let shared = rules.module_facts(module, &asked)?;
        let [before, during] =
            [&self.after, &self.passes].map(|passes| Options { passes: passes.clone(), ..Options::default() });
        let runner = |options| Runner { context, rules: &rules, module: &shared, options };
        let graphs = [CallGraph::new(&module.functions), CallGraph::new(&module.functions)];
        let in_function = |function: &Function| {
            let function = &mut function.clone();
            runner(&before).run_in(&graphs[0], function, &mut |_| {})?;
            if self.round == 1 {
                let facts = Facts::new(context, function, &shared, self.passes.first().map_or("", |pass| pass.name()));
                let tables = &Tables::new(rules.program(), false);
                return rows(&query, Database { engine: rules.engine(), host: &facts, tables }, &facts);
            }
            let (mut number, mut found) = (0, Ok(Rows::new()));
            runner(&during).run_in(&graphs[1], function, &mut |round| {
                number += usize::from(round.number > 0);
                if number == self.round && round.number > 0 {
                    found = rows(&query, round.database, round.facts);
                }
            })?;
            found
        };
        let functions = module.functions.par_iter().zip(selected).filter(|(_, selected)| *selected);
        let found: Vec<_> = functions.map(|(function, _)| in_function(function)).collect();
        let heading = ["function"].into_iter().chain(columns(&query).map(|column| column.name.as_str()));
        let mut all = vec![heading.map(str::to_owned).collect()];
        found.into_iter().try_for_each(|rows| rows.map(|rows| all.extend(rows)))?;
        Ok(all)
    }

    /// A bare name stands for the whole relation.
    fn spelled_out(&self, program: &Program) -> String {
        let name = self.body.trim();
        if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') || name.is_empty() {
            return self.body.to_owned();
        }
        let columns = program.find_relation(name).map_or(&[][..], |id| &program.relations[id].columns);
        format!("{name}({})", columns.iter().map(|column| column.name.as_str()).collect::<Vec<_>>().join(", "))
    }
}

fn columns(query: &Rule) -> impl Iterator<Item = &Variable> {
    query.variables.iter().filter(|variable| !variable.name.is_empty())
}

fn rows(query: &Rule, database: Database, facts: &Facts) -> Result<Rows> {
    let (program, limit) = (database.program(), database.host.row_limit());
    let function = global_text(facts.context, facts.function.global);
    let mut found = BTreeSet::new();
    let flow = database.solve(query, &query.body, &mut Bindings::new(query), &mut |bindings| {
        found.insert(query.head.terms.iter().map(|&term| bindings.get(term).unwrap_or(0)).collect::<Vec<_>>());
        if found.len() > limit { Flow::Break(()) } else { Flow::Continue(()) }
    });
    if let Some(rule) = database.runaway() {
        bail!("in {function}: the rule `{}` never stops deriving", program.rules[rule].name());
    }
    if flow.is_break() {
        bail!("in {function}: the query has more than {limit} rows");
    }
    let text = |row: Vec<_>| {
        let cells = columns(query).zip(row).map(|(column, cell)| cell_text(program, facts, column.sort, cell));
        [function.clone()].into_iter().chain(cells).collect()
    };
    Ok(found.into_iter().map(text).collect())
}
