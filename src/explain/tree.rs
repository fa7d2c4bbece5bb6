//! Unfolds a proof, or the routes that failed, into a tree of sentences.

use rustc_hash::FxHashSet;

use super::diagnosis::{Excuse, NOT_SHOWN, came_close, near_misses};
use super::model::{Step, StepKind};
use super::search::{Failure, Goal, MOST_EXAMPLES, Obstacle, Route};
use super::wording::Speaker;
use crate::datalog::{Atom, Bindings, Condition, ConditionKind, Rule, RuleId};

/// The depths that are shown when none is asked for.
const PROOF_DEPTH: usize = 2;
const REFUSAL_DEPTH: usize = 7;

/// The verdict and its obligations are unfolded even if they lead to no culprit.
const OPEN_LEVELS: usize = 2;

/// Whatever is asked for, a tree stays within these.
const DEEPEST: usize = 60;
const MOST_STEPS: usize = 20_000;

const BRIEF_BLOCKERS: usize = 3;
const BRIEF_ROUTES: usize = 3;
/// How many excuses a culprit is shown to lack, and how deeply each is unfolded.
const BRIEF_EXCUSES: usize = 2;

pub struct Tree<'a> {
    speaker: Speaker<'a>,
    /// Without a depth, only what bears on the verdict is unfolded.
    brief: bool,
    /// Each goal is unfolded once.
    unfolded: FxHashSet<Goal>,
}

impl Tree<'_> {
    pub fn of(speaker: Speaker, verdict: &Goal, depth: Option<usize>) -> Step {
        let mut tree = Tree { speaker, brief: depth.is_none(), unfolded: FxHashSet::default() };
        let depth = depth.map(|depth| depth.min(DEEPEST));
        if speaker.search.holds(verdict) {
            // A rule that only hands over to another relation takes up no level.
            let hands_over = speaker.search.derivation(verdict).is_some_and(|(_, rule, _)| rule.body.len() <= 2);
            return tree.proof(verdict, StepKind::Holds, depth.unwrap_or(PROOF_DEPTH + usize::from(hands_over)));
        }
        let mut refusal = tree.refutation(verdict, depth.unwrap_or(REFUSAL_DEPTH), true);
        if tree.brief {
            fold_dead_ends(&mut refusal, OPEN_LEVELS);
        }
        refusal
    }

    /// The proof or refutation of a goal that is no verdict, down to `depth`.
    pub fn below(speaker: Speaker, goal: &Goal, depth: usize) -> Step {
        let depth = speaker.setting.depth.map_or(depth, |asked| asked.min(DEEPEST).saturating_sub(1));
        let mut tree = Tree { speaker, brief: speaker.setting.depth.is_none(), unfolded: FxHashSet::default() };
        match speaker.search.holds(goal) {
            true => tree.proof(goal, StepKind::Holds, depth),
            false => tree.refutation(goal, depth, false),
        }
    }

    /// The proof of each condition of a query, for one of its matches.
    pub fn of_conditions(speaker: Speaker, query: &Rule, bindings: &Bindings) -> Vec<Step> {
        let (mut tree, depth) = Tree::for_query(speaker, PROOF_DEPTH);
        let spells = |atom: &Atom| speaker.program().relations[atom.relation].header.marks.has("spells");
        let written = query.body.iter().filter(|condition| !condition.atom().is_some_and(spells));
        written.filter_map(|condition| tree.premise(query, condition, bindings, depth)).collect()
    }

    /// Why each condition that stops a query fails.
    pub fn of_obstacles(speaker: Speaker, route: &Route) -> Vec<Step> {
        let (mut tree, depth) = Tree::for_query(speaker, REFUSAL_DEPTH);
        let mut steps = tree.obstacles(route, depth, true);
        steps.iter_mut().filter(|_| tree.brief).for_each(|step| _ = fold_dead_ends(step, OPEN_LEVELS));
        steps
    }

    fn for_query(speaker: Speaker<'_>, brief_depth: usize) -> (Tree<'_>, usize) {
        let asked = speaker.setting.depth;
        let tree = Tree { speaker, brief: asked.is_none(), unfolded: FxHashSet::default() };
        (tree, asked.map_or(brief_depth, |depth| depth.min(DEEPEST)))
    }

    fn step(&self, kind: StepKind, goal: &Goal) -> Step {
        let sentence = match kind {
            StepKind::Missing if !self.speaker.search.relation(goal).is_plain() => {
                NOT_SHOWN.to_owned() + &self.speaker.sentence(goal)
            }
            StepKind::Absent | StepKind::Missing => self.speaker.denial(goal),
            _ => self.speaker.sentence(goal),
        };
        let relation = Some(self.speaker.search.relation(goal).name().to_owned());
        Step { kind, sentence, relation, ..Step::default() }
    }

    fn by(&self, rule: RuleId, step: Step) -> Step {
        let name = self.speaker.program().rules[rule].name().to_owned();
        Step { rule: Some(name), place: Some(self.speaker.setting.rule_place(rule).to_owned()), ..step }
    }

    /// Whether to go below `goal`. If not, `step` says why.
    fn opens(&mut self, goal: &Goal, depth: usize, step: &mut Step) -> bool {
        if self.unfolded.contains(goal) {
            step.sentence += " (as above)";
            return false;
        }
        step.folded = depth == 0 || self.unfolded.len() > MOST_STEPS;
        !step.folded && self.unfolded.insert(goal.clone())
    }

    fn proof(&mut self, fact: &Goal, kind: StepKind, depth: usize) -> Step {
        let step = self.step(kind, fact);
        let Some((id, rule, bindings)) = self.speaker.search.derivation(fact) else { return step };
        let mut step = self.by(id, step);
        if !rule.body.is_empty() && self.opens(fact, depth, &mut step) {
            let premises = rule.body.iter().filter_map(|condition| self.premise(rule, condition, &bindings, depth - 1));
            step.steps = premises.collect();
        }
        step
    }

    fn premise(&mut self, rule: &Rule, condition: &Condition, bindings: &Bindings, depth: usize) -> Option<Step> {
        let Tree { speaker, brief, .. } = *self;
        let test = || Step { sentence: speaker.test(rule, condition, bindings), ..Step::default() };
        Some(match &condition.kind {
            ConditionKind::Holds(atom) => {
                let fact = speaker.search.premise(&Goal::of(atom, bindings))?;
                // That the subject is a candidate goes without saying.
                let mut relations = speaker.program().relations.values();
                let is_plain = brief && relations.any(|relation| relation.candidates == Some(fact.relation));
                self.proof(&fact, StepKind::Holds, if is_plain { 0 } else { depth })
            }
            ConditionKind::Absent(atom) => {
                let goal = Goal::of(atom, bindings);
                let below = if brief { Step::default() } else { self.refutation(&goal, depth, false) };
                let Step { kind, sentence, relation, .. } = self.step(StepKind::Absent, &goal);
                Step { kind, sentence, relation, ..below }
            }
            ConditionKind::Aggregate(aggregate) => {
                let rows = speaker.search.examples(&Goal::of(&aggregate.over, bindings));
                let steps = if depth == 0 {
                    Vec::new()
                } else {
                    self.facts(&rows, |tree, row| tree.proof(row, StepKind::Holds, depth - 1))
                };
                Step { folded: depth == 0 && !rows.is_empty(), steps, ..test() }
            }
            ConditionKind::Let(variable, _) if brief || rule.variables[*variable].name.is_empty() => return None,
            _ => test(),
        })
    }

    /// The first few of `facts`, and a count of the others.
    fn facts(&mut self, facts: &[Goal], mut show: impl FnMut(&mut Self, &Goal) -> Step) -> Vec<Step> {
        let most = if self.brief { BRIEF_BLOCKERS } else { MOST_EXAMPLES - 1 };
        let mut steps: Vec<_> = facts.iter().take(most).map(|fact| show(self, fact)).collect();
        if facts.len() > most {
            let sentence = "and more of this kind, which `hornopt query` lists".to_owned();
            steps.push(Step { kind: steps[0].kind, sentence, ..Step::default() });
        }
        steps
    }

    fn refutation(&mut self, goal: &Goal, depth: usize, is_verdict: bool) -> Step {
        let search = self.speaker.search;
        let mut step = self.step(StepKind::Missing, goal);
        if search.relation(goal).rules.is_empty()
            || search.relation(goal).is_plain()
            || !self.opens(goal, depth, &mut step)
        {
            return step;
        }
        let mut routes = search.routes(goal).to_vec();
        if let Some(lead) = is_verdict.then(|| search.lead(&routes)).flatten() {
            routes[..=lead].rotate_right(1);
        }
        let close: Vec<_> = routes
            .iter()
            .map(|route| {
                !self.brief || depth > 1 && came_close(search, route, depth.min(super::diagnosis::DEEPEST) - 1)
            })
            .collect();
        if let [only] = &routes[..]
            && only.enabled
        {
            step.steps = self.obstacles(only, if only.passed == 0 && !close[0] { 0 } else { depth - 1 }, true);
            return self.by(only.id, step);
        }
        step.sentence += &match routes.len() {
            0 | 1 => String::new(),
            2 => ", by either rule".to_owned(),
            many => format!(", by any of {many} rules"),
        };
        for (index, route) in routes.iter().enumerate() {
            // Among many rules, those that are for other kinds of instruction are left out.
            if self.brief
                && routes.len() > BRIEF_ROUTES
                && route.passed == 0
                && !close[index]
                && depth + 1 < REFUSAL_DEPTH
            {
                step.folded = true;
                continue;
            }
            let is_aside = self.brief && if is_verdict { index > 0 } else { !close[index] };
            let sentence = match (route.enabled, route.obstacles.is_empty()) {
                (true, _) => "",
                (false, true) => "is switched off, and would have held",
                (false, false) => "is switched off",
            };
            let steps = self.obstacles(route, if is_aside { 0 } else { depth - 1 }, is_verdict);
            let tried = Step { kind: StepKind::Route, sentence: sentence.to_owned(), steps, ..Step::default() };
            step.steps.push(self.by(route.id, tried));
        }
        step
    }

    fn excuse(&mut self, Excuse { goal, route }: &Excuse, depth: usize) -> Step {
        let steps = self.obstacle(route.rule, &route.obstacles[0], depth);
        self.by(route.id, Step { steps, ..self.step(StepKind::Missing, goal) })
    }

    /// In brief, a route that is one among several has only its first obstacle unfolded, unless it `leads`.
    fn obstacles(&mut self, route: &Route, depth: usize, leads: bool) -> Vec<Step> {
        let shown = if self.brief && depth == 0 { 1 } else { usize::MAX };
        let unfolded = if self.brief && !leads { 1 } else { usize::MAX };
        let obstacles = route.obstacles.iter().take(shown).enumerate();
        obstacles
            .flat_map(|(index, it)| self.obstacle(route.rule, it, if index < unfolded { depth } else { 0 }))
            .collect()
    }

    fn obstacle(&mut self, rule: &Rule, obstacle: &Obstacle, depth: usize) -> Vec<Step> {
        let speaker = self.speaker;
        match obstacle.failure() {
            Failure::Missing(goal) => vec![self.refutation(&goal, depth, false)],
            Failure::Blocked(goal) => {
                let facts = speaker.search.examples(&goal);
                self.facts(&facts, |tree, fact| {
                    let mut step = tree.proof(fact, StepKind::Blocks, if tree.brief { 0 } else { depth });
                    if tree.brief && depth > 0 && *fact == facts[0] {
                        let excuses = near_misses(speaker, &goal, fact);
                        step.steps = excuses
                            .iter()
                            .take(BRIEF_EXCUSES)
                            .map(|excuse| tree.excuse(excuse, (depth - 1).min(BRIEF_EXCUSES)))
                            .collect();
                    }
                    step
                })
            }
            Failure::Test => {
                let sentence =
                    format!("it is not so that {}", speaker.test(rule, obstacle.condition, &obstacle.bindings));
                vec![Step { kind: StepKind::Missing, sentence, ..Step::default() }]
            }
        }
    }
}

/// Folds what ends in neither a blocking fact nor a failed comparison. Returns whether `step` does end in one.
fn fold_dead_ends(step: &mut Step, open_levels: usize) -> bool {
    let is_route = step.kind == StepKind::Route;
    if step.kind == StepKind::Blocks || step.relation.is_none() && !is_route {
        return true;
    }
    let below = open_levels.saturating_sub(usize::from(!is_route));
    let tells = step.steps.iter_mut().fold(false, |tells, step| fold_dead_ends(step, below) | tells);
    if !tells && !is_route && open_levels == 0 && !step.steps.is_empty() {
        step.dead_ends = std::mem::take(&mut step.steps);
        step.folded = true;
    }
    tells
}
