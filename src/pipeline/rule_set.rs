//! A set of rules that is ready to run: the built-in one, or one that a user has edited.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, OnceLock};

use miette::Severity;

use super::binding::{BUILTIN, bind};
use super::external::ExternalRow;
use crate::datalog::front::problem::{Problem, Source, Sources};
use crate::datalog::front::syntax::Item;
use crate::datalog::{Engine, Kind, Program, RelationId, RuleId, StratumId, Vocabulary, front, lints};
use crate::facts::vocabulary;

/// The path and the text of each file in `rules/`.
const BUILTIN_FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/files.rs"));

/// Those files as the build script checked them. Parsing them again would take longer than a small job does.
const BUILTIN_PROGRAM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/program.bin"));

/// The rules that decide what [`optimize`](crate::optimize) does.
#[derive(Clone)]
pub struct RuleSet {
    engine: Engine,
    sources: Sources,
    edited: bool,
    /// What it was checked from, unless it is the built-in one.
    items: Option<Arc<[Item]>>,
    pub(super) external: Vec<ExternalRow>,
    /// The strata of the module that its results rest on, until a rule is changed or switched.
    pub(super) module_strata: OnceLock<Vec<StratumId>>,
}

/// The mistakes in some rule files.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[error("the rules have {} mistake{}", .problems.len(), if .problems.len() == 1 { "" } else { "s" })]
pub struct RuleErrors {
    #[related]
    problems: Vec<miette::Report>,
    pub(crate) found: Vec<Problem>,
}

impl RuleErrors {
    pub(crate) fn new(sources: &Sources, problems: &[Problem]) -> RuleErrors {
        RuleErrors {
            problems: problems.iter().map(|problem| sources.report(problem)).collect(),
            found: problems.to_vec(),
        }
    }
}

impl RuleSet {
    /// The rules that hornopt was built with, without the optional ones.
    pub fn builtin() -> RuleSet {
        let sources = RuleSet::builtin_sources();
        let (program, module_strata): (Program, Vec<StratumId>) =
            postcard::from_bytes(BUILTIN_PROGRAM).expect("the build script wrote these bytes");
        let inputs = program.relations.iter().filter(|(_, relation)| relation.kind == Kind::Input);
        let inputs = inputs.map(|(id, _)| (id, Some(id))).collect();
        let builtins = program.builtins.keys().map(|id| (id, Some(id))).collect();
        let plans = program.relations.keys().map(|id| (id, Some(id))).collect();
        let rewrites = program.rewrites.keys().map(|id| (id, Some(id))).collect();
        let rules = program.rules.keys().map(|id| (id, Some(id))).collect();
        let compiled = program.relations.keys().map(|id| (id, true)).collect();
        let bound = Engine { inputs, builtins, rules, plans, rewrites, ..Engine::new(program) };
        let engine = Engine { compiled, is_as_built: true, exhaustive: false, ..bound };
        RuleSet {
            engine,
            sources,
            edited: false,
            items: None,
            external: Vec::new(),
            module_strata: module_strata.into(),
        }
    }

    pub(crate) fn builtin_sources() -> Sources {
        Sources {
            files: BUILTIN_FILES.iter().map(|&(name, text)| Source { name: name.into(), text: text.into() }).collect(),
        }
    }

    /// A rule set of `items`, whose spans point into `sources`. What they leave as it is built in stays compiled.
    pub(crate) fn from_items(sources: Sources, items: Vec<Item>) -> Result<RuleSet, RuleErrors> {
        let program = front::check(items.clone(), &BUILTIN).map_err(|problems| RuleErrors::new(&sources, &problems))?;
        let engine = bind(program).map_err(|problems| RuleErrors::new(&sources, &problems))?;
        Ok(RuleSet {
            engine,
            sources,
            edited: true,
            items: Some(items.into()),
            external: Vec::new(),
            module_strata: OnceLock::new(),
        })
    }

    /// The same rules in the tracing evaluator, which can say how each fact was derived.
    pub(crate) fn traced(mut self) -> RuleSet {
        self.engine.interpret(|_| true);
        self
    }

    /// The same rules, with every relation answering for code that no built-in pass looks at.
    pub(crate) fn exhaustive(mut self) -> RuleSet {
        self.engine.run_exhaustive_rules();
        self
    }

    /// The same rules, tracing some relations and noting what those are asked.
    pub(crate) fn watched(mut self, is_watched: impl Fn(RelationId) -> bool) -> RuleSet {
        self.engine.watched = true;
        self.engine.interpret(is_watched);
        self
    }

    /// The same rules, traced, and stopped when they have counted `steps` down to zero.
    pub(crate) fn limited(mut self, steps: Arc<AtomicU64>) -> RuleSet {
        self.engine.steps_left = Some(steps);
        self.traced()
    }

    /// The same rules, with every optional one on or off.
    pub(crate) fn with_optional(mut self, on: bool) -> RuleSet {
        let Engine { program, enabled, .. } = self.engine_mut();
        program.rules.iter().filter(|(_, rule)| rule.is_optional()).for_each(|(id, _)| enabled[id] = on);
        self
    }

    /// Exchanges a rule for one that reads no other relations, so that the strata stand. The rules must be traced.
    pub(crate) fn exchange(&mut self, id: RuleId, rule: &mut crate::datalog::Rule) {
        self.edited = true;
        std::mem::swap(&mut self.engine_mut().program.rules[id], rule);
    }

    /// Turns on the optional rules too.
    pub fn enable_all(&mut self) {
        let Engine { program, enabled, .. } = self.engine_mut();
        program.rules.keys().for_each(|rule| enabled[rule] = true);
    }

    pub(crate) fn switch(&mut self, rule: RuleId, on: bool) {
        self.edited |= !on;
        if !on && !self.program().rules[rule].is_optional() {
            let head = self.program().rules[rule].head.relation;
            self.engine.distrust(|relation| relation == head);
        }
        self.engine_mut().enabled[rule] = on;
    }

    /// Checks a query, whose strings and helper rules join this rule set. The helpers are never compiled.
    pub(crate) fn check_query(&mut self, text: &str) -> miette::Result<crate::datalog::Rule> {
        let (file, known) = (self.sources.files.len(), self.program().rules.len());
        self.sources.files.push(Source { name: "query".into(), text: text.to_owned().into() });
        self.module_strata.take();
        let program = &mut self.engine.program;
        let query = front::check_query(program, file, text).map_err(|problem| self.sources.report(&problem))?;
        program.rules.keys().skip(known).for_each(|helper| self.engine.enabled[helper] = true);
        let names = Vocabulary::new(program, vocabulary);
        let mistake = program.rules.values().skip(known).chain([&query]).flat_map(|rule| names.mistakes(rule)).next();
        match mistake {
            Some(problem) => Err(self.sources.report(&Problem { severity: Severity::Error, ..problem })),
            None => Ok(query),
        }
    }

    /// The names in quotes that can never match.
    pub(super) fn idle_names(&self) -> Vec<Problem> {
        let names = Vocabulary::new(self.program(), vocabulary);
        self.program().rules.values().flat_map(|rule| names.mistakes(rule)).collect()
    }

    /// What is allowed, and is likely to be a mistake.
    pub(crate) fn warnings(&self) -> Vec<Problem> {
        let idle = self.idle_names().into_iter().map(|problem| Problem { severity: Severity::Warning, ..problem });
        let own_files = self.sources.files.len().saturating_sub(self.items.as_ref().map_or(0, |_| BUILTIN_FILES.len()));
        lints(self.program(), own_files).into_iter().chain(idle).collect()
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.engine
    }

    fn engine_mut(&mut self) -> &mut Engine {
        self.module_strata.take();
        &mut self.engine
    }

    pub(crate) fn program(&self) -> &Program {
        &self.engine.program
    }

    pub(crate) fn items(&self) -> Option<&[Item]> {
        self.items.as_deref()
    }

    pub(crate) fn sources(&self) -> &Sources {
        &self.sources
    }

    /// Whether its plans need checking, since nobody has tested them.
    pub(crate) fn is_edited(&self) -> bool {
        self.edited
    }
}
