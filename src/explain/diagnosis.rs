//! The short account of a refusal: its reason, the instructions to look at, and what would help.

use std::cmp::Reverse;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::model::{Culprit, Obligation};
use super::search::{Failure, Goal, Obstacle, Recall, Route};
use super::wording::Speaker;
use crate::datalog::{ConditionKind, Marks};
use crate::ir::Value;

pub const NOT_SHOWN: &str = "cannot show that ";
pub const SINCE: &str = ", since ";

/// How far below an obligation its causes are looked for.
pub const DEEPEST: usize = 6;

#[derive(Default)]
pub struct Diagnosis {
    pub reason: String,
    pub because: String,
    pub culprits: Vec<Culprit>,
    pub hints: Vec<String>,
    /// The obligations that failed beside the reason.
    pub others: Vec<Obligation>,
}

impl Diagnosis {
    pub fn of(speaker: Speaker, verdict: &Goal) -> Diagnosis {
        let search = speaker.search;
        let routes = search.routes(verdict);
        let lead = search.lead(&routes).map(|index| &routes[index]);
        let failure =
            lead.and_then(|lead| reason(search, lead, DEEPEST)).unwrap_or_else(|| Failure::Missing(verdict.clone()));
        let (goal, prefix) = match &failure {
            Failure::Blocked(goal) => (search.matches(goal, 1).pop().unwrap_or_else(|| goal.clone()), ""),
            Failure::Missing(goal) => (goal.clone(), NOT_SHOWN),
            Failure::Test => (verdict.clone(), NOT_SHOWN),
        };
        // The reason is looked into first, so that its culprits lead.
        let mut inquiry = Inquiry {
            speaker,
            seen: FxHashSet::default(),
            blockers: Vec::new(),
            culprits: Vec::new(),
            hints: Vec::new(),
            most_blockers: if speaker.setting.culprits { usize::MAX } else { 1 + usize::from(prefix.is_empty()) },
        };
        inquiry.failure(failure, DEEPEST);
        let mut blockers = inquiry.blockers.iter();
        let goal = prefix.is_empty().then(|| blockers.next()).flatten().unwrap_or(&goal).clone();
        let cause = blockers.next().map_or_else(String::new, |cause| format!("{SINCE}{}", speaker.sentence(cause)));
        lead.filter(|_| speaker.setting.culprits).inspect(|lead| inquiry.follow(lead, &lead.obstacles, DEEPEST));

        inquiry.culprits.sort_by_key(|(rank, _)| *rank);
        let mut culprits: Vec<_> = inquiry.culprits.into_iter().map(|(_, culprit)| culprit).collect();
        if culprits.is_empty() && speaker.setting.culprits {
            let columns = search.relation(verdict).columns.iter().zip(verdict.key());
            let subject = columns.filter_map(|(column, &cell)| speaker.value(column.sort, cell));
            let mut named = speaker.instructions(&goal, u64::MAX).into_iter().chain(subject);
            culprits.extend(named.find_map(|value| speaker.culprit(value, prefix, &goal)));
        }
        let because = format!("{prefix}{}{cause}", speaker.sentence(&goal));
        let failures = lead.map_or_else(Vec::new, |lead| failed_obligations(search, lead, DEEPEST));
        // What the reason is derived from is no obstacle of its own.
        let rules = search.relation(&goal).rules.iter().map(|&rule| &speaker.program().rules[rule]);
        let premises: Vec<_> = rules.flat_map(|rule| &rule.body).filter_map(|it| Some(it.atom()?.relation)).collect();
        let is_own =
            |failure: &&Failure| !matches!(failure, Failure::Blocked(other) if premises.contains(&other.relation));
        let others =
            failures.iter().skip(1).filter(is_own).filter_map(|failure| obligation(speaker, failure)).collect();
        Diagnosis { reason: search.relation(&goal).name().to_owned(), because, culprits, hints: inquiry.hints, others }
    }
}

/// A failure by its name, and as a sentence.
pub fn obligation(speaker: Speaker, failure: &Failure) -> Option<Obligation> {
    let (goal, prefix) = match failure {
        Failure::Blocked(goal) => (speaker.search.matches(goal, 1).pop()?, ""),
        Failure::Missing(goal) => (goal.clone(), NOT_SHOWN),
        Failure::Test => return None,
    };
    let reason = speaker.search.relation(&goal).name().to_owned();
    Some(Obligation { reason, because: format!("{prefix}{}", speaker.sentence(&goal)) })
}

/// What each failed condition of a route comes down to. One that has a single rule stands for the conditions of that.
fn failed_obligations(search: &Recall, route: &Route, depth: usize) -> Vec<Failure> {
    let of_condition = |ties: &[Obstacle]| {
        let routes = match ties[0].failure() {
            Failure::Missing(goal) if depth > 0 => search.routes(&goal),
            _ => Rc::default(),
        };
        let routes = enabled(&routes);
        let below = if let [only] = &routes[..] { failed_obligations(search, only, depth - 1) } else { Vec::new() };
        if below.len() > 1 { below } else { Vec::from_iter(narrowed(search, ties[0].failure(), depth)) }
    };
    route.obstacles.chunk_by(|one, other| std::ptr::eq(one.condition, other.condition)).flat_map(of_condition).collect()
}

/// Whether a refusal that comes to an item with these marks has found something to tell.
fn is_telling(marks: &Marks) -> bool {
    marks.has("hint") || marks.has("telling")
}

/// A walk through the obligations that failed.
struct Inquiry<'a> {
    speaker: Speaker<'a>,
    seen: FxHashSet<Goal>,
    /// For each negation that failed, the first fact that blocks it.
    blockers: Vec<Goal>,
    /// The walk ends when it has found so many.
    most_blockers: usize,
    /// Each with its place among the culprits of its negation.
    culprits: Vec<(usize, Culprit)>,
    hints: Vec<String>,
}

impl Inquiry<'_> {
    fn is_over(&self) -> bool {
        self.blockers.len() >= self.most_blockers
    }

    /// A hint is left out if an earlier one has named the same remedy, which is its first words in backquotes.
    fn hint(&mut self, marks: &Marks) {
        let Some(hint) = marks.text("hint") else { return };
        let remedy = hint.split('`').nth(1).unwrap_or(hint);
        if !self.hints.iter().any(|known| known.contains(remedy)) {
            self.hints.push(hint.to_owned());
        }
    }

    fn follow(&mut self, route: &Route, obstacles: &[Obstacle], depth: usize) {
        self.hint(&route.rule.header.marks);
        for obstacle in obstacles {
            self.hint(&obstacle.condition.marks);
            self.failure(obstacle.failure(), depth);
        }
    }

    fn failure(&mut self, failure: Failure, depth: usize) {
        let (Failure::Blocked(goal) | Failure::Missing(goal)) = &failure else { return };
        if self.is_over() || !self.seen.insert(goal.clone()) {
            return;
        }
        self.hint(&self.speaker.search.relation(goal).header.marks);
        match failure {
            Failure::Blocked(goal) => self.blocked(&goal, depth),
            Failure::Missing(goal) if depth > 0 => self.missing(&goal, depth - 1),
            _ => {}
        }
    }

    /// Of several routes, only the first obstacle of each counts, and only if the route came close.
    fn missing(&mut self, goal: &Goal, depth: usize) {
        let routes = self.speaker.search.routes(goal);
        for route in routes.iter().filter(|route| route.enabled && !route.obstacles.is_empty()) {
            if self.is_over() {
                return;
            } else if routes.len() == 1 && route.passed > 0 {
                self.follow(route, &route.obstacles, depth);
            } else if came_close(self.speaker.search, route, depth) {
                self.follow(route, &route.obstacles[..1], depth);
            }
        }
    }

    fn blocked(&mut self, goal: &Goal, depth: usize) {
        let speaker = self.speaker;
        let (facts, known) = (speaker.search.examples(goal), self.culprits.len());
        let Some(first) = facts.first() else { return };
        self.blockers.push(first.clone());
        if self.is_over() {
            return;
        }
        for (rank, fact) in facts.iter().enumerate() {
            let culprits = blamed(speaker, goal, fact).into_iter().filter_map(|value| speaker.culprit(value, "", fact));
            for culprit in culprits {
                if self.culprits.iter().all(|(_, other)| other.span != culprit.span) {
                    self.culprits.push((rank, culprit));
                }
            }
        }
        speaker.search.derivation(first).inspect(|(_, rule, _)| self.hint(&rule.header.marks));
        // A culprit that is named already has had its excuses looked into.
        if self.culprits.len() > known && depth > 0 {
            for Excuse { goal, route } in near_misses(speaker, goal, first) {
                self.hint(&speaker.search.relation(&goal).header.marks);
                self.follow(&route, &route.obstacles[..1], depth - 1);
            }
        }
    }
}

/// The most specific obligation that alone accounts for a route's failure.
fn reason(search: &Recall, route: &Route, depth: usize) -> Option<Failure> {
    narrowed(search, route.first_failure()?, depth)
}

fn narrowed(search: &Recall, failure: Failure, depth: usize) -> Option<Failure> {
    let goal = match failure {
        Failure::Missing(goal) if !search.relation(&goal).is_plain() => goal,
        Failure::Missing(_) | Failure::Test => return None,
        blocked => return Some(blocked),
    };
    let routes = if depth == 0 { Rc::default() } else { search.routes(&goal) };
    let mut routes = enabled(&routes);
    if routes.len() > 1 {
        routes.retain(|route| came_close(search, route, depth - 1));
        if !routes.iter().all(|route| is_blocked(route)) {
            routes.clear();
        }
    }
    let below = if let [only] = &routes[..] { reason(search, only, depth - 1) } else { None };
    // What a single rule lacks is more specific only if it has a story of its own.
    let tells_more = |below: &Failure| match below {
        Failure::Blocked(below) => !search.relation(below).is_plain(),
        Failure::Missing(below) => search.relation(below).public || is_telling(&search.relation(below).header.marks),
        Failure::Test => false,
    };
    Some(below.filter(tells_more).unwrap_or(Failure::Missing(goal)))
}

/// Whether a route applies to the case at hand: it ends at an instruction that blocks it, or at something telling.
pub fn came_close(search: &Recall, route: &Route, depth: usize) -> bool {
    let Some(obstacle) = route.obstacles.first() else { return true };
    let has_hint = |marks: &Marks| is_telling(marks) && route.passed > 0;
    has_hint(&obstacle.condition.marks)
        || has_hint(&route.rule.header.marks)
        || match obstacle.failure() {
            Failure::Blocked(goal) => {
                let relation = search.relation(&goal);
                let names_instruction =
                    relation.columns.iter().any(|it| search.0.program().sort_name(it.sort) == "Inst");
                // That the IR has some row or other, such as a use, only tells cases apart.
                let is_specific = !relation.is_plain() || goal.is_fact();
                route.passed > 0 && names_instruction && is_specific || is_telling(&relation.header.marks)
            }
            Failure::Missing(goal) if depth > 0 => {
                let hinted = is_telling(&search.relation(&goal).header.marks);
                let close = |below: &Route| hinted && below.passed > 0 || came_close(search, below, depth - 1);
                has_hint(&search.relation(&goal).header.marks)
                    || search.routes(&goal).iter().any(|below| below.enabled && close(below))
            }
            _ => false,
        }
}

/// The instructions that a blocking fact is about: those it adds to the negation, or else any it has or rests on.
fn blamed(speaker: Speaker, negation: &Goal, fact: &Goal) -> Vec<Value> {
    let of_proof = || {
        let (_, rule, bindings) = speaker.search.derivation(fact)?;
        let mut variables = rule.variables.iter().zip(&bindings.cells);
        variables.find_map(|(variable, &cell)| speaker.instruction(variable.sort, cell))
    };
    let mut direct = [!negation.known, negation.known].map(|columns| speaker.instructions(fact, columns)).into_iter();
    direct.find(|found| !found.is_empty()).unwrap_or_else(|| of_proof().into_iter().collect())
}

fn enabled<'a, 'b>(routes: &'b [Route<'a>]) -> Vec<&'b Route<'a>> {
    routes.iter().filter(|route| route.enabled).collect()
}

fn is_blocked(route: &Route) -> bool {
    matches!(route.first_failure(), Some(Failure::Blocked(_)))
}

/// Something that would have made a culprit harmless, and the route to it that came closest.
pub struct Excuse<'a> {
    pub goal: Goal,
    pub route: Route<'a>,
}

/// The negations in the proof of a blocking fact that nearly failed. Each would have excused the culprit.
pub fn near_misses<'a>(speaker: Speaker<'a>, negation: &Goal, fact: &Goal) -> Vec<Excuse<'a>> {
    let search = speaker.search;
    let culprits = blamed(speaker, negation, fact);
    let (mut found, mut next) = (Vec::new(), Some(fact.clone()));
    for _ in 0..DEEPEST {
        let Some((_, rule, bindings)) = next.take().and_then(|fact| search.derivation(&fact)) else { break };
        for condition in &rule.body {
            let Some(goal) = condition.atom().map(|atom| Goal::of(atom, &bindings)) else { continue };
            match condition.kind {
                _ if search.relation(&goal).is_plain() => {}
                // One that leaves a column open tells cases apart, and is no excuse for this one.
                ConditionKind::Absent(_) if goal.is_fact() => {
                    let routes = search.routes(&goal);
                    let mut routes = enabled(&routes);
                    routes.retain(|route| !route.obstacles.is_empty() && came_close(search, route, 3));
                    let closest = routes.into_iter().min_by_key(|route| (!is_blocked(route), Reverse(route.passed)));
                    found.extend(closest.map(|route| Excuse { goal, route: route.clone() }));
                }
                ConditionKind::Holds(_)
                    if speaker.instructions(&goal, u64::MAX).iter().any(|one| culprits.contains(one)) =>
                {
                    next = search.premise(&goal);
                }
                _ => {}
            }
        }
        if !found.is_empty() {
            break;
        }
    }
    found
}
