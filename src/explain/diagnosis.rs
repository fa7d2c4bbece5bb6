//! The short account of a refusal: its reason, the instructions to look at, and what would help.

use std::cmp::Reverse;

use super::model::Culprit;
use super::search::{Failure, Goal, Obstacle, Route, Search};
use super::wording::Speaker;
use crate::datalog::{ConditionKind, Kind, Marks};
use crate::ir::Value;

pub const NOT_SHOWN: &str = "cannot show that ";

/// How far below an obligation its causes are looked for.
const DEEPEST: usize = 6;

/// How many facts are listed for one negation that fails.
pub const MOST_BLOCKERS: usize = 8;

#[derive(Default)]
pub struct Diagnosis {
    pub reason: String,
    pub because: String,
    pub culprits: Vec<Culprit>,
    pub hints: Vec<String>,
    /// The sentence of the first fact that blocks the first obstacle.
    pub first_blocker: Option<String>,
}

impl Diagnosis {
    pub fn of(speaker: Speaker, verdict: &Goal) -> Diagnosis {
        let mut diagnosis = Diagnosis::default();
        let routes = speaker.search.routes(verdict);
        let lead = speaker.search.lead(&routes).map(|index| &routes[index]);
        let (goal, blocked) =
            lead.and_then(|lead| reason(speaker.search, lead, DEEPEST)).unwrap_or((verdict.clone(), false));
        diagnosis.reason = speaker.search.relation(&goal).name().to_owned();
        diagnosis.because = if blocked { "" } else { NOT_SHOWN }.to_owned() + &speaker.sentence(&goal);
        if let Some(lead) = lead {
            let (first, rest) = lead.obstacles.split_at(lead.obstacles.len().min(1));
            diagnosis.follow(speaker, lead, first, DEEPEST);
            let cause = diagnosis.first_blocker.take();
            diagnosis.follow(speaker, lead, rest, DEEPEST);
            diagnosis.first_blocker = cause;
        }
        diagnosis.hint(&speaker.search.relation(verdict).header.marks);
        if let Some(cause) = diagnosis.first_blocker.take().filter(|_| !blocked) {
            diagnosis.because += &format!(", since {cause}");
        }
        if diagnosis.culprits.is_empty() {
            let named = speaker.instructions(&goal, u64::MAX).into_iter();
            let columns = speaker.search.relation(verdict).columns.iter().zip(&verdict.cells);
            let subject = columns.filter_map(|(column, &cell)| speaker.value(column.sort, cell));
            let prefix = if blocked { "" } else { NOT_SHOWN };
            diagnosis.culprits.extend(named.chain(subject).find_map(|value| speaker.culprit(value, prefix, &goal)));
        }
        diagnosis
    }

    fn hint(&mut self, marks: &Marks) {
        let new = marks.text("hint").filter(|hint| !self.hints.iter().any(|known| known == hint));
        self.hints.extend(new.map(str::to_owned));
    }

    fn follow(&mut self, speaker: Speaker, route: &Route, obstacles: &[Obstacle], depth: usize) {
        let search = speaker.search;
        self.hint(&route.rule.header.marks);
        for obstacle in obstacles {
            self.hint(&obstacle.condition.marks);
            match obstacle.failure() {
                Failure::Blocked(goal) => self.blocked(speaker, &goal, depth),
                Failure::Missing(goal) => {
                    self.hint(&search.relation(&goal).header.marks);
                    self.missing(speaker, &goal, depth);
                }
                Failure::Test => {}
            }
        }
    }

    /// Of several routes, only the first obstacle of each counts, and only if the route came close.
    fn missing(&mut self, speaker: Speaker, goal: &Goal, depth: usize) {
        let routes = if depth == 0 { Vec::new() } else { speaker.search.routes(goal) };
        for route in routes.iter().filter(|route| route.enabled && !route.obstacles.is_empty()) {
            if routes.len() == 1 && route.passed > 0 {
                self.follow(speaker, route, &route.obstacles, depth - 1);
            } else if came_close(speaker.search, route, depth - 1) {
                self.follow(speaker, route, &route.obstacles[..1], depth - 1);
            }
        }
    }

    fn blocked(&mut self, speaker: Speaker, goal: &Goal, depth: usize) {
        let search = speaker.search;
        let facts = search.matches(goal);
        let known = self.culprits.len();
        for fact in facts.iter().take(MOST_BLOCKERS) {
            for culprit in blamed(speaker, goal, fact).into_iter().filter_map(|value| speaker.culprit(value, "", fact))
            {
                if self.culprits.iter().all(|other| other.span != culprit.span) {
                    self.culprits.push(culprit);
                }
            }
        }
        let Some(first) = facts.first() else { return };
        self.first_blocker.get_or_insert_with(|| speaker.sentence(first));
        // A culprit that is named already has had its excuses looked into.
        let is_news = self.culprits.len() > known;
        self.hint(&search.relation(goal).header.marks);
        search.derivation(first).inspect(|(_, rule, _)| self.hint(&rule.header.marks));
        for excuse in if is_news && depth > 0 { near_misses(speaker, goal, first) } else { Vec::new() } {
            self.hint(&search.relation(&excuse.goal).header.marks);
            self.follow(speaker, &excuse.route, &excuse.route.obstacles[..1], depth - 1);
        }
    }
}

/// The most specific obligation that alone accounts for a route's failure, and whether it is a fact that blocks.
fn reason(search: Search, route: &Route, depth: usize) -> Option<(Goal, bool)> {
    match route.first_failure()? {
        Failure::Blocked(goal) => Some((search.matches(&goal).into_iter().next()?, true)),
        Failure::Missing(goal) if search.relation(&goal).kind != Kind::Input => {
            let mut routes = if depth == 0 { Vec::new() } else { search.routes(&goal) };
            routes.retain(|route| route.enabled);

            if routes.len() > 1 {
                routes.retain(|route| came_close(search, route, depth - 1));
                routes.truncate(if routes.iter().all(is_blocked) { usize::MAX } else { 0 });
            }
            let below = if let [only] = &routes[..] { reason(search, only, depth - 1) } else { None };
            // What a single rule lacks is more specific only if it has a story of its own.
            let tells_more = |(below, blocked): &(Goal, bool)| {
                let relation = search.relation(below);
                if *blocked {
                    relation.kind != Kind::Input
                } else {
                    relation.public || relation.header.marks.has("hint")
                }
            };
            Some(below.filter(tells_more).unwrap_or((goal, false)))
        }
        _ => None,
    }
}

/// Whether a route applies to the case at hand: it ends at a fact that blocks it, or at something with a hint.
pub fn came_close(search: Search, route: &Route, depth: usize) -> bool {
    let Some(obstacle) = route.obstacles.first() else { return true };
    let has_hint = |marks: &Marks| marks.has("hint") && route.passed > 0;
    has_hint(&obstacle.condition.marks)
        || has_hint(&route.rule.header.marks)
        || match obstacle.failure() {
            Failure::Blocked(goal) => route.passed > 0 || search.relation(&goal).header.marks.has("hint"),
            Failure::Missing(goal) if depth > 0 => {
                let hinted = search.relation(&goal).header.marks.has("hint");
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
                _ if search.relation(&goal).kind == Kind::Input => {}
                ConditionKind::Absent(_) => {
                    let mut routes = search.routes(&goal);
                    routes.retain(|route| route.enabled && !route.obstacles.is_empty() && came_close(search, route, 3));
                    let closest = routes.into_iter().min_by_key(|route| (!is_blocked(route), Reverse(route.passed)));
                    found.extend(closest.map(|route| Excuse { goal, route }));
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
