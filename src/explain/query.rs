//! Finds the rows of a conjunction in each function, at a chosen round, and says why they are there or why none is.

use std::collections::{BTreeMap, BTreeSet};

use miette::{Result, bail, miette};
use rayon::prelude::*;
use serde_json::Value as Json;

use super::model::{Step, StepKind};
use super::search::{Goal, Recall};
use super::tree::Tree;
use super::wording::{Pieces, Speaker, cell_text};
use super::{Question, Setting, symbols};
use crate::datalog::{
    Atom, Bindings, Cell, Condition, Database, Flow, MANY, Program, Rule, SortId, Tables, Term, Variable,
};
use crate::facts::Facts;
use crate::ir::{Function, Module, printable};
use crate::pipeline::{CallGraph, Options, Pass, RuleSet, Runner};
use crate::text::{block_text, global_text, value_text};

pub struct Query<'a> {
    pub body: &'a str,
    pub function: Option<&'a str>,
    pub after: Vec<Pass>,
    pub passes: Vec<Pass>,
    /// It counts from 1, and on through all of `passes`.
    pub round: usize,
    /// Whether rows get proofs, and how deep those are if not brief.
    pub why: bool,
    pub depth: Option<usize>,
}

pub struct Answer {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
    /// When proofs are wanted and there are no rows: the functions that come closest, with what stops each.
    pub absences: Vec<Row>,
}

pub struct Row {
    /// As the IR spells it.
    pub function: String,
    pub symbol: String,
    /// Numbers, and strings for all else.
    pub cells: Vec<Json>,
    pub proof: Option<Step>,
}

impl Row {
    /// The function, and then the cells.
    pub fn words(&self) -> Vec<String> {
        let cells = self.cells.iter().map(|cell| cell.as_str().map_or_else(|| cell.to_string(), str::to_owned));
        [self.function.clone()].into_iter().chain(cells).map(|word| printable(&word).into_owned()).collect()
    }
}

/// What one function answers.
#[derive(Default)]
struct Found {
    rows: Vec<Row>,
    /// How many conditions hold, and why the next does not.
    absence: Option<(usize, Row)>,
    /// Whether it has what each `%x` or `@g` of the query names.
    has_spelling: Vec<bool>,
}

impl Query<'_> {
    pub fn answer(&self, module: &Module, rules: RuleSet) -> Result<Answer> {
        let (own_rules, mut rules) = (rules.program().rules.len(), rules.exhaustive());
        let query = &rules.check_query(self.body)?;
        let (selected, rules) = (symbols::select(module, self.function)?, &rules);
        let asked: Vec<_> = query.reads().collect();
        let question = Question { passes: self.passes.clone(), depth: self.depth, ..Question::default() };
        let setting = &Setting::new(module, rules, rules.module_facts(module, &asked)?, &question);
        let written = rules.program().rules.values().skip(own_rules).chain([query]).flat_map(|rule| &rule.body);
        let is_spelling = |atom: &&Atom| {
            rules.program().relations[atom.relation].header.marks.has("spells")
                && matches!(atom.terms[0], Term::Constant(_))
        };
        let spellings: Vec<_> = written.filter_map(Condition::atom).filter(is_spelling).collect();
        let asker = Asker { setting, query, spellings: &spellings, why: self.why };
        let (before, graph) =
            (Options { passes: self.after.clone(), ..Options::default() }, CallGraph::new(&module.functions));
        let in_function = |function: &Function| {
            let function = &mut function.clone();
            Runner { options: &before, ..setting.runner(rules) }.run_in(&graph, function, &mut |_| {})?;
            self.at_round(&asker, function)
        };
        let functions: Vec<_> = module.functions.iter().zip(selected).filter(|it| it.1).map(|it| it.0).collect();
        let found: Vec<_> = functions.par_iter().map(|function| in_function(function)).collect();
        let found = found.into_iter().collect::<Result<Vec<_>>>()?;
        let looked = || found.iter().filter_map(Option::as_ref);
        let is_unknown = |&place: &usize| looked().count() > 0 && !looked().any(|it| it.has_spelling[place]);
        if let Some(place) = (0..spellings.len()).find(is_unknown) {
            return Err(asker.unknown(spellings[place], &functions));
        }
        let furthest = looked().filter_map(|it| Some(it.absence.as_ref()?.0)).max();
        let columns = columns(query).map(|column| column.name.clone()).collect();
        let mut answer = Answer { columns, rows: Vec::new(), absences: Vec::new() };
        for Found { rows, absence, .. } in found.into_iter().flatten() {
            answer.rows.extend(rows);
            answer.absences.extend(absence.filter(|it| Some(it.0) == furthest).map(|it| it.1));
        }
        answer.absences.retain(|_| answer.rows.is_empty());
        Ok(answer)
    }

    /// Nothing, if the function has fewer rounds.
    fn at_round(&self, asker: &Asker, function: &mut Function) -> Result<Option<Found>> {
        let Setting { context, rules, module, graph, .. } = asker.setting;
        if self.round == 1 {
            let facts = Facts::new(context, function, module, self.passes.first().map_or("", |pass| pass.name()));
            let tables = &Tables::new(rules.program(), false);
            return asker.ask(Database { engine: rules.engine(), host: &facts, tables }, &facts).map(Some);
        }
        let (mut number, mut found) = (0, None);
        asker.setting.runner(rules).run_in(graph, function, &mut |round| {
            number += usize::from(round.number > 0);
            if number == self.round && round.number > 0 {
                found = Some(asker.ask(round.database, round.facts));
            }
        })?;
        found.transpose()
    }
}

fn columns(query: &Rule) -> impl Iterator<Item = &Variable> {
    query.variables.iter().filter(|variable| !variable.name.is_empty())
}

struct Asker<'a> {
    setting: &'a Setting<'a>,
    query: &'a Rule,
    spellings: &'a [&'a Atom],
    why: bool,
}

impl Asker<'_> {
    fn ask(&self, database: Database, facts: &Facts) -> Result<Found> {
        let (query, program, limit) = (self.query, database.program(), database.host.row_limit());
        let function = global_text(facts.context, facts.function.global);
        let mut matches = BTreeMap::new();
        let flow = database.solve(query, &query.body, &mut Bindings::new(query), &mut |bindings| {
            let cells: Vec<_> = query.head.terms.iter().map(|&term| bindings.get(term).unwrap_or(0)).collect();
            matches.entry(cells).or_insert_with(|| self.why.then(|| Box::new(bindings.clone())));
            if matches.len() > limit { Flow::Break(()) } else { Flow::Continue(()) }
        });
        if let Some(rule) = database.runaway() {
            bail!("in {function}: the rule `{}` never stops deriving", program.rules[rule].name());
        }
        if flow.is_break() {
            bail!("in {function}: the query has more than {limit} rows");
        }
        let speaker =
            Speaker { setting: self.setting, search: &Recall::new(database), facts, pieces: &Pieces::default() };
        let symbol = symbols::symbol(facts.context, facts.function.global);
        let row = |cells: &[Cell], proof| {
            let cells =
                columns(query).zip(cells).map(|(column, &cell)| json(program, facts, column.sort, cell)).collect();
            Row { function: function.clone(), symbol: symbol.clone(), cells, proof }
        };
        let exists = |atom: &&Atom| speaker.search.holds(&Goal::of(atom, &Bindings::new(query)));
        let mut found = Found { has_spelling: self.spellings.iter().map(exists).collect(), ..Found::default() };
        for (cells, bindings) in &matches {
            let sentence = "the conditions hold".to_owned();
            let steps = bindings.as_ref().map(|bindings| Tree::of_conditions(speaker, query, bindings));
            found.rows.push(row(cells, steps.map(|steps| Step { sentence, steps, ..Step::default() })));
        }
        if self.why && matches.is_empty() {
            let (route, sentence) = (speaker.search.route_of_query(query), "there is no row".to_owned());
            let steps = Tree::of_obstacles(speaker, &route);
            let refutation = Step { kind: StepKind::Missing, sentence, steps, ..Step::default() };
            found.absence = Some((route.passed, row(&[], Some(refutation))));
        }
        Ok(found)
    }

    /// The error for a `%x` or an `@g` that none of the functions has.
    fn unknown(&self, spelling: &Atom, functions: &[&Function]) -> miette::Report {
        let Setting { context, rules, module, .. } = self.setting;
        let (typed, program) = (rules.sources().text(spelling.span), rules.program());
        let kind = program.sort_name(program.relations[spelling.relation].columns[1].sort).to_lowercase();
        let names_in = |function: &&Function| -> Vec<String> {
            let facts = Facts::new(context, function, module, "");
            match kind.as_str() {
                "block" => function.block_order().map(|block| block_text(function, block)).collect(),
                "global" => context.globals().map(|(global, _)| global_text(context, global)).collect(),
                _ => facts.named_values().map(|value| value_text(context, function, value)).collect(),
            }
        };
        let known: BTreeSet<_> = functions.iter().flat_map(names_in).collect();
        let help = match known.contains(typed) {
            true => Some("the passes have removed it by then".to_owned()),
            false => symbols::suggestions(typed, known.into_iter()),
        };
        let help = help.unwrap_or_else(|| format!("its place in the query takes a {kind}"));
        miette!(help = help, "no function that was asked has a {kind} called `{typed}`")
    }
}

fn json(program: &Program, facts: &Facts, sort: SortId, cell: Cell) -> Json {
    let is_number = program.base(sort) == SortId::INT && cell != MANY;
    if is_number { cell.into() } else { cell_text(program, facts, sort, cell).into() }
}
