//! Advice for someone who reads only their source: what a loop keeps going to memory for, why, and what would cure it.
//!
//! `rules/advice/` finds the places, their obstacles and the fixes that work. This weighs them, and puts them in words.

mod causes;
mod expression;
mod frequency;
pub mod report;
mod types;

use std::collections::BTreeMap;

use miette::Result;
use rayon::prelude::*;
use serde::Serialize;

use self::expression::{Namer, Term};
use self::frequency::Frequencies;
use super::model::SourcePlace;
use super::places::{Frame, Variables, user_frames};
use super::search::Search;
use super::{places, symbols};
use crate::datalog::{Database, Tables};
use crate::facts::{Encode, Facts, ModuleFacts};
use crate::ir::{Block, Context, Function, Module, Opcode, Value};
use crate::pipeline::RuleSet;
use crate::rewrite::rows::{Advised, FixSubject, MostPlaces, NestsTooDeeply, RepeatedAccess, Stuck};
use crate::text::{block_text, global_text, value_text};

/// A place that a loop accesses again and again, and that some fix would keep in a register.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub source: SourcePlace,
    /// The function that the loop is written in.
    pub function: String,
    pub expression: String,
    #[serde(rename = "loop")]
    pub loop_source: SourcePlace,
    /// How many loads and stores a fix would save.
    pub weight: f64,
    pub summary: String,
    pub reason: String,
    pub because: String,
    pub blockers: Vec<Blocker>,
    pub fixes: Vec<Fix>,
    #[serde(skip)]
    pub origin: Origin,
}

/// Which copy of the code a finding was made in.
#[derive(Clone, Debug, Serialize)]
pub struct Origin {
    pub file: String,
    pub symbol: String,
    pub header: String,
    /// What `why` calls the place, or the first load that its address waits for.
    pub subjects: Vec<String>,
    /// Where the access is written, and the calls between it and the loop.
    #[serde(skip)]
    site: Vec<SourcePlace>,
    /// How many calls the loop has been inlined through.
    #[serde(skip)]
    depth: usize,
    /// The weight counts what a profile saw, so that those of copies add up.
    #[serde(skip)]
    is_counted: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Blocker {
    pub cause: String,
    /// The place that it keeps in memory: the finding's own, or one that its address is loaded from.
    pub blocks: String,
    /// As in "the store to high[i]".
    pub text: String,
    pub source: Option<SourcePlace>,
    #[serde(skip)]
    mode: String,
    /// It is one of more of its kind than are listed.
    #[serde(skip)]
    is_sample: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Fix {
    pub kind: String,
    pub text: String,
}

/// The findings in `module` as it stands, with one for each copy of the source, and a note on each function that is
/// beyond a budget.
pub fn advise(module: &Module, rules: &RuleSet) -> Result<(Vec<Finding>, Vec<String>)> {
    let (context, shared) = (&module.context, rules.module_facts(module, &[])?);
    let (findings, notes): (Vec<_>, Vec<_>) =
        module.functions.par_iter().map(|function| in_function(context, rules, &shared, function)).unzip();
    Ok((findings.into_iter().flatten().collect(), notes.into_iter().flatten().collect()))
}

/// Whether a profile has seen any function of `module` run.
pub fn has_counts(module: &Module) -> bool {
    module.functions.iter().any(|function| frequency::entry_count(&module.context, function) > Some(0))
}

pub(super) fn in_function(
    context: &Context,
    rules: &RuleSet,
    shared: &ModuleFacts,
    function: &Function,
) -> (Vec<Finding>, Option<String>) {
    let (facts, tables) = (Facts::new(context, function, shared, "advise"), Tables::new(rules.program(), false));
    let search = Search(Database { engine: rules.engine(), host: &facts, tables: &tables });
    let mut places = BTreeMap::<_, Vec<_>>::new();
    for row in search.rows::<RepeatedAccess>(&[]) {
        places.entry((row.lp, row.root, row.path)).or_default().push(row.access);
    }
    let name = || global_text(context, function.global);
    if places.is_empty() {
        let note =
            || format!("{} gets no advice, since its loops nest beyond the budget `MOST_NESTED_ACCESSES`", name());
        return (Vec::new(), (!search.rows::<NestsTooDeeply>(&[]).is_empty()).then(note));
    }
    let (variables, frequencies) = (Variables::new(function), Frequencies::new(search, &facts));
    let adviser = Adviser { search, facts: &facts, variables: &variables, frequencies };
    let places: Vec<_> = places.into_iter().map(|((lp, root, _), accesses)| Place { lp, root, accesses }).collect();
    let chosen = places.chunk_by(|one, other| one.lp == other.lp).flat_map(|places| adviser.within_budget(places));
    let chosen: Vec<_> = chosen.collect();
    let (some, all) = (chosen.len(), places.len());
    let note = (some < all).then(|| {
        format!("in {}, only the {some} heaviest of {all} places were looked into, by the budget `MOST_PAIRS`", name())
    });
    let mut findings: Vec<Finding> = Vec::new();
    for found in chosen.into_iter().filter_map(|place| adviser.finding(place.clone())) {
        // The fields of one container are one finding, and they add up.
        let is_part = |known: &&mut Finding| known.origin.header == found.origin.header && known.is_other_part(&found);
        match findings.iter_mut().find(is_part) {
            Some(known) => known.weight += found.weight,
            None => findings.push(found),
        }
    }
    (findings, note)
}

impl Finding {
    fn is_other_part(&self, other: &Finding) -> bool {
        self.expression == other.expression && self.origin.site != other.origin.site
    }
}

/// Makes one finding of the copies that inlining and unrolling have made, and puts the heaviest first.
pub fn ranked(mut copies: Vec<Finding>) -> Vec<Finding> {
    // The copy that is least inlined has the names and the fixes that the loop's author knows.
    copies.sort_by_key(|copy| (copy.origin.depth, copy.expression.matches(expression::UNKNOWN).count()));
    let mut by_loop = BTreeMap::<_, Vec<Finding>>::new();
    for copy in copies {
        let known = by_loop.entry(copy.loop_source.clone()).or_default();
        match known.iter_mut().find(|it| it.expression == copy.expression || it.origin.site == copy.origin.site) {
            Some(first) if copy.origin.is_counted => first.weight += copy.weight,
            Some(first) => first.weight = first.weight.max(copy.weight),
            None => known.push(copy),
        }
    }
    let mut findings: Vec<_> = by_loop.into_values().flatten().collect();
    findings.iter_mut().for_each(|finding| finding.weight = (finding.weight * 10.0).round() / 10.0);
    findings.sort_by(|one, other| other.weight.total_cmp(&one.weight).then_with(|| one.source.cmp(&other.source)));
    findings
}

/// The accesses that a loop repeats at one place, whose address starts from `root`.
#[derive(Clone)]
struct Place {
    lp: Block,
    root: Value,
    accesses: Vec<Value>,
}

struct Adviser<'a> {
    search: Search<'a>,
    facts: &'a Facts<'a>,
    variables: &'a Variables,
    frequencies: Frequencies,
}

impl Adviser<'_> {
    /// Of the places of one loop, the heaviest, as many as the rules allow.
    fn within_budget<'a>(&self, places: &'a [Place]) -> Vec<&'a Place> {
        let most = self.search.rows::<MostPlaces>(&[places[0].lp.encode()]).pop().map(|row| row.count as usize);
        let Some(most) = most.filter(|&most| most < places.len()) else { return places.iter().collect() };
        let mut weighed: Vec<_> = places.iter().map(|place| (self.runs(&place.accesses), place)).collect();
        weighed.sort_by(|one, other| other.0.total_cmp(&one.0));
        weighed.into_iter().take(most).map(|(_, place)| place).collect()
    }

    /// Nothing, if the place is in a library's own loop, or if no fix would save anything.
    fn finding(&self, Place { lp, root, mut accesses }: Place) -> Option<Finding> {
        let Facts { context, function, names, .. } = self.facts;
        let is_store = |&access: &Value| function.opcode(access) == Opcode::Store;
        let (loads, stores) = (!accesses.iter().all(is_store), accesses.iter().any(is_store));
        // The copy itself is loaded, and perhaps stored, each time that the loop is entered.
        let cost_of_copy = if stores { 2.0 } else { 1.0 };
        let mut weight = self.runs(&accesses) - cost_of_copy * self.frequencies.entries(lp);
        let frame =
            (weight > 0.0).then(|| places::loop_frame(context, function, lp, self.frequencies.nest.latches(lp)))??;
        // A loop with several ways round becomes a nest, and is still one loop to its author.
        let is_same_loop = |&outer: &Block| {
            let of_outer = places::loop_frame(context, function, outer, self.frequencies.nest.latches(outer));
            of_outer.is_some_and(|it| it.is_same_call(&frame) && it.place == frame.place)
        };
        let twins: Vec<_> = self.frequencies.nest.around(lp).skip(1).take_while(is_same_loop).collect();
        if function
            .block_of(root)
            .is_some_and(|block| self.frequencies.nest.around(block).any(|it| twins.contains(&it)))
        {
            return None;
        }
        accesses.sort_by_cached_key(|access| (!is_store(access), self.site(*access, &frame).is_empty(), *access));
        let namer = Namer { facts: self.facts, variables: self.variables, frame: &frame };
        let (access, place) = (accesses[0], namer.accessed(accesses[0]));
        let language = names.name(places::language(context, function));
        let key = [lp.encode(), access.encode(), language.encode(), place.is_inner.into()];
        let mut advised = BTreeMap::<_, (_, Vec<_>)>::new();
        for row in self.search.rows::<Advised>(&key) {
            advised.entry(row.fix.encode()).or_insert((row, Vec::new())).1.push(names.text(row.proviso));
        }
        let mut fixes = Vec::new();
        for (row, provisos) in advised.values() {
            let subjects = self.search.rows::<FixSubject>(&[lp.encode(), access.encode(), row.fix.encode()]);
            let subjects: Vec<_> = subjects.iter().map(|row| row.subject).collect();
            let (kind, template) = (names.text(row.fix).into_owned(), names.text(row.text));
            // Subjects that the fix is not applied to are calls, for which the copy goes back to memory.
            let calls = if template.contains(causes::SUBJECTS) { &[][..] } else { &subjects };
            if advised.len() == 1 {
                weight -= cost_of_copy * self.runs(calls);
            }
            let text = causes::fix_text(&namer, &template, &place, &subjects, provisos, &self.site(access, &frame));
            fixes.extend(text.map(|text| Fix { kind, text }));
        }
        if fixes.is_empty() || weight <= 0.0 {
            return None;
        }
        fixes.sort_by_key(|fix| fix.kind == "local_copy");
        let stuck = self.search.rows::<Stuck>(&key[..2]);
        let blockers = causes::blockers(&namer, &place, access, &stuck);
        let site = self.site(access, &frame);
        let source = site.first().unwrap_or(&frame.place).clone();
        let every_trip = self.runs(&accesses) >= 0.5 * self.frequencies.of(lp);
        let subjects = stuck.iter().map(|row| row.link).chain(function.operands(access).last().copied());
        let mut subjects: Vec<_> = subjects.map(|it| value_text(context, function, it)).collect();
        subjects.dedup();
        Some(Finding {
            summary: summary(&place, [loads, stores], every_trip, &source, &frame.place),
            reason: causes::reason(blockers.first()?),
            because: causes::because(&place.text, &blockers, &source),
            function: frame.function_name(context, function),
            expression: place.text,
            origin: Origin {
                file: context.source.name.clone(),
                symbol: symbols::symbol(context, function.global),
                header: block_text(function, lp),
                subjects,
                site: if site.is_empty() { vec![source.clone()] } else { site },
                depth: frame.depth,
                is_counted: self.frequencies.is_counted,
            },
            loop_source: frame.place,
            source,
            weight: self.frequencies.without_levels(weight, twins.len()),
            blockers,
            fixes,
        })
    }

    /// How often some instructions run. Without a profile, the copies that unrolling has made count once.
    fn runs(&self, instructions: &[Value]) -> f64 {
        let Facts { context, function, .. } = self.facts;
        let mut runs = BTreeMap::<_, f64>::new();
        for &instruction in instructions {
            let frames: Vec<_> = places::frames(context, function, instruction).collect();
            let alone = (self.frequencies.is_counted || frames.is_empty()).then_some(instruction);
            let known = runs.entry((alone, frames, function.opcode(instruction) == Opcode::Store)).or_default();
            *known = known.max(function.block_of(instruction).map_or(0.0, |block| self.frequencies.of(block)));
        }
        runs.values().sum()
    }

    /// Where the user wrote `access`, and then the calls through which it came into the function of its loop.
    fn site(&self, access: Value, of_loop: &Frame) -> Vec<SourcePlace> {
        let frames = user_frames(self.facts.context, self.facts.function, access).into_iter();
        frames.filter(|frame| frame.depth >= of_loop.depth).map(|frame| frame.place).collect()
    }
}

fn summary(place: &Term, uses: [bool; 2], every_trip: bool, source: &SourcePlace, lp: &SourcePlace) -> String {
    let verb = match uses {
        [true, true] => "loaded and stored",
        [true, false] => "loaded",
        [false, _] => "stored",
    };
    let (part, trips) =
        (if place.is_inner { "a field of " } else { "" }, if every_trip { "every trip" } else { "some trips" });
    format!("{part}{} is {verb} on {trips} of the loop {}", place.text, causes::line(lp, source))
}
