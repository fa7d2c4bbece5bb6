//! Says what the rules derived and why, in the terms of the user's input.
//!
//! Reasons, culprits and proofs are computed from the rules, so a new rule or condition needs nothing here.

pub mod advice;
mod alternatives;
mod asides;
mod bytes;
mod callees;
mod diagnosis;
pub mod diff;
mod follow;
mod grounds;
pub mod lookup;
mod model;
mod page;
mod places;
mod query;
pub mod reference;
pub mod remarks;
mod search;
mod symbols;
mod target;
pub mod text;
mod topics;
mod tree;
mod verdicts;
mod wording;

use std::sync::OnceLock;

use cranelift_entity::SecondaryMap;
use miette::{Result, miette};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use alternatives::{Alternatives, common_steps};
use callees::Account;
use follow::Follower;
use grounds::Memo;
use model::Key;
pub use model::{Culprit, SourcePlace, Verdict};
pub use page::Page;
pub use query::{Answer, Query, Row};
pub use symbols::select as select_functions;
use target::Target;
use topics::{Topic, topics};
use verdicts::Effort;
pub use wording::{cell_text, counted};

use crate::datalog::{RuleId, Step};
use crate::facts::{Claim, ModuleFacts, Summary};
use crate::ir::{Context, Function, Module};
use crate::pipeline::{CallGraph, Error, OPTNONE_ADVICE, Options, Pass, RuleSet, Runner};

/// What [`explain`] is asked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Question {
    /// The passes whose verdicts are wanted, in the order that they run.
    pub passes: Vec<Pass>,
    /// Only this function, by its mangled or demangled name.
    pub function: Option<String>,
    /// Only what goes by this name in the IR or the source, or stands at this `file:line`.
    pub at: Option<String>,
    /// Whether verdicts get proofs.
    pub(crate) proofs: bool,
    pub(crate) depth: Option<usize>,
    /// Whether to find out which rules that are switched off would have made a difference.
    pub(crate) alternatives: bool,
    /// Whether to find out what would help, which a proof always does.
    pub(crate) helps: bool,
    /// Whether to find every culprit and hint, which a proof always does. A reason needs only the first few.
    pub(crate) culprits: bool,
    /// Whether a culprit's text is kept whole. One wide instruction can be the culprit of as many verdicts as it has operands.
    pub(crate) whole_quotes: bool,
    /// If given, only the functions with these symbols.
    pub(crate) symbols: Option<FxHashSet<String>>,
}

impl Default for Question {
    fn default() -> Self {
        Question {
            passes: Pass::DEFAULT.to_vec(),
            function: None,
            at: None,
            proofs: false,
            depth: None,
            alternatives: false,
            helps: true,
            culprits: true,
            whole_quotes: true,
            symbols: None,
        }
    }
}

/// Gives the verdict on each candidate of `module`, in the order of the input. The module is not changed.
///
/// ```
/// let text = "declare void @keep(ptr)
///     define void @f() {
///       %slot = alloca i32
///       call void @keep(ptr %slot)
///       ret void
///     }";
/// let module = hornopt::read("f.ll", text.into())?;
/// let verdicts = hornopt::explain(&module, &hornopt::RuleSet::builtin(), &hornopt::Question::default())?;
/// assert_eq!((verdicts[0].subject.as_str(), verdicts[0].promoted), ("%slot", false));
/// assert_eq!(verdicts[0].reason.as_deref(), Some("passed_to_call"));
/// assert_eq!(verdicts[0].culprits[0].line, 4);
/// # Ok::<(), miette::Report>(())
/// ```
pub fn explain(module: &Module, rules: &RuleSet, question: &Question) -> Result<Vec<Verdict>> {
    Ok(explain_each(module, rules, question, |verdict| verdict)?.collect())
}

/// The same, with each verdict turned into something else by the thread that found it.
pub fn explain_each<T: Send>(
    module: &Module,
    rules: &RuleSet,
    question: &Question,
    convert: impl Fn(Verdict) -> T + Sync,
) -> Result<impl Iterator<Item = T>> {
    // A `Vec` would keep the room of the verdicts, which are large.
    let finish = |_: &Setting, verdicts: Vec<_>, _: &Function| verdicts.into_iter().map(&convert).collect::<Box<[_]>>();
    Ok(explain_functions(module, rules, question, finish)?.into_iter().flatten())
}

/// Gives `finish` the verdicts of each function that has some, with what the passes made of it.
fn explain_functions<T: Send>(
    module: &Module,
    rules: &RuleSet,
    question: &Question,
    finish: impl Fn(&Setting, Vec<Verdict>, &Function) -> T + Sync,
) -> Result<Vec<T>> {
    let selected = symbols::select(module, question.function.as_deref())?;
    let context = &module.context;
    let setting = Setting::new(module, rules, rules.module_facts(module, &[])?, question);
    let alternatives = Alternatives::new(rules, &module.functions);
    let effort = if question.proofs { Effort::Proof } else { Effort::Reason };
    let explain_function = |function: &Function| {
        let Judged { mut verdicts, fork, after, .. } = setting.judge(rules, &setting.graph, effort, None, function)?;
        if question.alternatives {
            alternatives.try_on(&setting, fork.as_ref().unwrap_or(function), effort, &mut verdicts);
        }
        let demangled = symbols::demangled(&symbols::symbol(context, function.global));
        let mut attachments = context.global(function.global).attachments.iter();
        let source = attachments.find_map(|attachment| places::place(context, attachment.node));
        for verdict in &mut verdicts {
            (verdict.demangled, verdict.function_source) = (demangled.clone(), source.clone());
        }
        Ok((!verdicts.is_empty()).then(|| finish(&setting, verdicts, after.as_ref().unwrap_or(function))))
    };
    let is_listed =
        |it: &Function| question.symbols.as_ref().is_none_or(|all| all.contains(&symbols::symbol(context, it.global)));
    let functions = module
        .functions
        .par_iter()
        .zip(selected)
        .with_max_len(1)
        .filter(|(function, selected)| *selected && is_listed(function));
    let outcomes: Vec<Result<_, Error>> = functions.map(|(function, _)| explain_function(function)).collect();
    alternatives.free();
    Ok(outcomes.into_iter().filter_map(Result::transpose).collect::<Result<_, _>>()?)
}

/// The error for a target that matches no candidate, with the names that come near.
pub fn no_such_target(module: &Module, rules: &RuleSet, question: &Question) -> miette::Report {
    let at = question.at.as_deref().unwrap_or_default();
    let all = explain(module, rules, &Question { at: None, proofs: false, alternatives: false, ..question.clone() });
    let all = all.unwrap_or_default();
    let has_optnone = all.iter().any(|verdict| verdict.reason.as_deref() == Some("optnone"));
    let near = match Target::parse(at) {
        Target::Name(_) => {
            let names = all.into_iter().flat_map(|verdict| [Some(verdict.subject), verdict.variable, verdict.header]);
            symbols::suggestions(at, names.flatten())
        }
        Target::Line(file, line) => {
            let in_input = all.iter().map(|verdict| (&verdict.file, verdict.line));
            let places =
                all.iter().filter_map(|verdict| verdict.source.as_ref()).map(|place| (&place.file, place.line));
            let in_file =
                places.chain(in_input).filter(|(name, _)| std::path::Path::new(name).file_name() == file.file_name());
            let nearest = in_file.min_by_key(|(_, other)| other.abs_diff(line));
            Some(nearest.map_or_else(
                || format!("no debug info names {}; compile it with `-g`", file.display()),
                |(name, line)| format!("the nearest is at `{name}:{line}`"),
            ))
        }
    };
    let otherwise = if has_optnone { OPTNONE_ADVICE } else { "without `--at`, `hornopt why` lists every candidate" };
    let help = near.unwrap_or_else(|| otherwise.to_owned());
    miette!(help = help, "{} has no alloca, loop location or invariant load at `{at}`", module.context.source.name)
}

/// What is the same for every function of a module.
struct Setting<'a> {
    context: &'a Context,
    rules: &'a RuleSet,
    graph: CallGraph<'a>,
    accounts: Memo<Claim, Option<Account>>,
    summaries_within: Memo<(Claim, usize), Option<Summary>>,
    module: ModuleFacts<'a>,
    options: Options,
    topics: Vec<Topic<'a>>,
    /// Runs with other rules need not repeat what these do at the start.
    common_steps: &'a [Step],
    optional_rules: Vec<RuleId>,
    rule_places: SecondaryMap<RuleId, OnceLock<String>>,
    target: Option<Target<'a>>,
    depth: Option<usize>,
    helps: bool,
    culprits: bool,
    whole_quotes: bool,
}

impl<'a> Setting<'a> {
    fn new(module: &'a Module, rules: &'a RuleSet, shared: ModuleFacts<'a>, question: &'a Question) -> Self {
        let (context, program) = (&module.context, rules.program());
        Setting {
            context,
            rules,
            graph: CallGraph::new(&module.functions),
            accounts: Memo::new(),
            summaries_within: Memo::new(),
            module: shared,
            options: Options { passes: question.passes.clone(), ..Options::default() },
            topics: topics(program, &question.passes),
            common_steps: common_steps(
                rules,
                question.passes.first().filter(|_| question.alternatives && question.at.is_none()),
            ),
            optional_rules: program.rules.keys().filter(|&rule| program.rules[rule].is_optional()).collect(),
            rule_places: program.rules.keys().map(|rule| (rule, OnceLock::new())).collect(),
            target: question.at.as_deref().map(Target::parse),
            depth: question.depth,
            helps: question.helps || question.proofs,
            culprits: question.culprits || question.proofs,
            whole_quotes: question.whole_quotes,
        }
    }
}

/// What a run of the passes on one function has shown.
#[derive(Default)]
struct Judged {
    verdicts: Vec<Verdict>,
    /// The function when the common steps had done all that they could at first, if they did anything.
    fork: Option<Function>,
    after: Option<Function>,
    /// The optional rules that gave a row in the function.
    fired: FxHashSet<RuleId>,
}

impl Setting<'_> {
    fn runner<'a>(&'a self, rules: &'a RuleSet) -> Runner<'a> {
        Runner { context: self.context, rules, module: &self.module, options: &self.options }
    }

    /// The file and line of a rule.
    fn rule_place(&self, rule: RuleId) -> &str {
        let place = || self.rules.sources().place(self.rules.program().rules[rule].header.name.span);
        self.rule_places[rule].get_or_init(place)
    }

    /// Runs the passes on a copy of `function`, unless the target is elsewhere.
    fn judge(
        &self,
        rules: &RuleSet,
        graph: &CallGraph,
        effort: Effort,
        only: Option<&FxHashSet<Key>>,
        function: &Function,
    ) -> Result<Judged, Error> {
        let Some(mut follower) = Follower::new(self, effort, only, function) else { return Ok(Judged::default()) };
        let (mut copy, mut rounds, mut fired) = (function.clone(), 0, FxHashSet::default());
        let (mut has_forked, mut fork) = (effort == Effort::Outcome, None);
        self.runner(rules).run_in(graph, &mut copy, &mut |round| {
            // Which claims have still to be tested depends on the order of the functions.
            if round.number > 0 {
                fired.extend(round.database.tables.fired());
                let is_common =
                    self.common_steps.iter().any(|it| round.step.is_some_and(|step| std::ptr::eq(it, step)));
                if !has_forked && !is_common {
                    (has_forked, fork) = (true, (rounds > 0).then(|| round.facts.function.clone()));
                }
                rounds += 1;
                follower.observe(round);
            }
        })?;
        let verdicts = if rounds == 0 { follower.untouched(function) } else { follower.finish() };
        Ok(Judged { verdicts, fork, after: Some(copy), fired })
    }
}
