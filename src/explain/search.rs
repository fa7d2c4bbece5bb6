//! One step of a proof, or of the search for why there is none. Nothing here knows of LLVM.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ops::Deref;
use std::rc::Rc;
use std::slice;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::datalog::*;
use crate::rewrite::TypedRow;

/// How many partial matches of a rule's body are tried in looking for the longest.
const MOST_ATTEMPTS: usize = 2_000;

/// How many matches that fail at the same condition are kept.
const MOST_TIES: usize = 3;

/// How many facts are looked for to show why a negation fails.
pub const MOST_EXAMPLES: usize = 8;

/// A row of which some cells may be left open.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Goal {
    pub relation: RelationId,
    pub known: Mask,
    pub cells: SmallVec<[Cell; 6]>,
}

impl Goal {
    pub fn fact(relation: RelationId, row: &[Cell]) -> Goal {
        Goal { relation, known: (1 << row.len()) - 1, cells: SmallVec::from_slice(row) }
    }

    /// The rows of `relation` that start with `key`.
    pub fn starting(program: &Program, relation: RelationId, key: &[Cell]) -> Goal {
        let mut goal = Goal::fact(relation, key);
        goal.cells.resize(program.relations[relation].columns.len().max(key.len()), 0);
        goal
    }

    pub fn of(atom: &Atom, bindings: &Bindings) -> Goal {
        let (known, cells) = bindings.pattern(&atom.terms);
        Goal { relation: atom.relation, known, cells: SmallVec::from_slice(&cells) }
    }

    pub fn is_fact(&self) -> bool {
        self.known.count_ones() as usize == self.cells.len()
    }

    /// The first cells, as far as they are known.
    pub fn key(&self) -> &[Cell] {
        &self.cells[..self.known.trailing_ones() as usize]
    }

    pub fn cell(&self, column: usize) -> Option<Cell> {
        (self.known >> column & 1 == 1).then(|| self.cells[column])
    }
}

/// A rule that could give a goal, and what stops it.
#[derive(Clone)]
pub struct Route<'a> {
    pub id: RuleId,
    pub rule: &'a Rule,
    pub enabled: bool,
    /// How many conditions hold before the first that fails.
    pub passed: usize,
    pub obstacles: Vec<Obstacle<'a>>,
}

#[derive(Clone)]
pub struct Obstacle<'a> {
    pub condition: &'a Condition,
    pub bindings: Bindings,
}

pub enum Failure {
    /// No row matches.
    Missing(Goal),
    /// Some row matches, and none may.
    Blocked(Goal),
    Test,
}

impl Obstacle<'_> {
    pub fn failure(&self) -> Failure {
        match &self.condition.kind {
            ConditionKind::Holds(atom) => Failure::Missing(Goal::of(atom, &self.bindings)),
            ConditionKind::Absent(atom) => Failure::Blocked(Goal::of(atom, &self.bindings)),
            _ => Failure::Test,
        }
    }
}

impl Route<'_> {
    pub fn first_failure(&self) -> Option<Failure> {
        self.obstacles.first().map(Obstacle::failure)
    }
}

#[derive(Clone, Copy)]
pub struct Search<'a>(pub Database<'a>);

impl<'a> Search<'a> {
    pub fn relation(self, goal: &Goal) -> &'a Relation {
        &self.0.program().relations[goal.relation]
    }

    pub fn holds(self, goal: &Goal) -> bool {
        self.0.stream(goal.relation, goal.known, &goal.cells, &mut |_| Flow::Break(())).is_break()
    }

    /// Some of the facts that match. A large loop has thousands of rivals.
    pub fn examples(self, goal: &Goal) -> Vec<Goal> {
        self.matches(goal, MOST_EXAMPLES)
    }

    /// The first facts that are found to match, in the order of their cells.
    pub fn matches(self, goal: &Goal, most: usize) -> Vec<Goal> {
        let mut rows = BTreeSet::new();
        let _ = self.0.stream(goal.relation, goal.known, &goal.cells, &mut |row| {
            rows.insert(row.to_vec());
            if rows.len() < most { Flow::Continue(()) } else { Flow::Break(()) }
        });
        rows.iter().map(|row| Goal::fact(goal.relation, row)).collect()
    }

    /// The rows of a relation that start with `key`, as a goal. Edited rules may lack the relation.
    pub fn goal<T: TypedRow>(self, key: &[Cell]) -> Option<Goal> {
        T::relation_in(self.0).map(|relation| Goal::starting(self.0.program(), relation, key))
    }

    /// All the rows of a relation that start with `key`.
    pub fn rows<T: TypedRow>(self, key: &[Cell]) -> Vec<T> {
        let Some(goal) = self.goal::<T>(key) else { return Vec::new() };
        let (mut table, skipped) = (Table::new(goal.cells.len()), key.len());
        let _ = self.0.stream(goal.relation, goal.known, &goal.cells, &mut |row| {
            table.push(row);
            Flow::Continue(())
        });
        let mut rows: Vec<_> = table.rows().collect();
        rows.sort_by_key(|row| &row[skipped..]);
        rows.dedup();
        rows.into_iter().filter_map(T::from_cells).collect()
    }

    /// A fact that a rule read for `goal`. The earliest is taken, so that no proof goes in a circle.
    pub fn premise(self, goal: &Goal) -> Option<Goal> {
        if matches!(self.relation(goal).kind, Kind::Input | Kind::OnDemand) {
            return self.matches(goal, 1).pop();
        }
        Some(Goal::fact(goal.relation, &self.0.earliest(goal.relation, goal.known, &goal.cells)?))
    }

    pub fn derivation(self, fact: &Goal) -> Option<(RuleId, &'a Rule, Bindings)> {
        let (id, bindings) =
            (!self.relation(fact).is_plain()).then(|| self.0.derivation(fact.relation, &fact.cells))??;
        Some((id, &self.0.program().rules[id], bindings))
    }

    /// Tries each rule whose head fits a goal that does not hold.
    pub fn routes(self, goal: &Goal) -> Vec<Route<'a>> {
        let route = |&id: &RuleId| {
            let rule = &self.0.program().rules[id];
            let mut bindings = Bindings::new(rule);
            let mut known = (0..goal.cells.len()).filter_map(|column| Some((column, goal.cell(column)?)));
            let fits = known.all(|(column, cell)| bindings.unify(&[rule.head.terms[column]], &[cell]));
            let given = variables(&rule.head.terms[..self.relation(goal).given]);
            (fits && given & !bindings.bound == 0).then(|| self.attempt(id, rule, bindings))
        };
        let is_skipped = |id| self.0.engine.enabled[id] && !self.0.runs(id);
        let is_told = |&&id: &&RuleId| !self.relation(goal).is_plain() && !is_skipped(id);
        self.relation(goal).rules.iter().filter(is_told).filter_map(route).collect()
    }

    /// What stops a query that has no rows.
    pub fn route_of_query(self, query: &'a Rule) -> Route<'a> {
        Route { enabled: true, ..self.attempt(RuleId::from_u32(0), query, Bindings::new(query)) }
    }

    /// Goes on past each obligation that fails, to find the others. A failed test of the IR ends the route.
    fn attempt(self, id: RuleId, rule: &'a Rule, mut bindings: Bindings) -> Route<'a> {
        let mut route = Route { id, rule, enabled: self.0.engine.enabled[id], passed: 0, obstacles: Vec::new() };
        let mut rest: Vec<_> = rule.body.iter().collect();
        loop {
            let mut furthest = Furthest { passed: 0, ties: Vec::new(), attempts: 0 };
            let _ = self.extend(rule, &rest, 0, &mut bindings, &mut furthest);
            if route.obstacles.is_empty() {
                route.passed = furthest.passed;
            }
            let Some(&condition) = rest.get(furthest.passed) else { return route };
            bindings = furthest.ties[0].clone();
            let goal = |bindings: &Bindings| condition.atom().map(|atom| Goal::of(atom, bindings));
            furthest.ties.dedup_by_key(|bindings| goal(bindings));
            let is_first = route.obstacles.is_empty();
            let obstacles = furthest.ties.into_iter().map(|bindings| Obstacle { condition, bindings });
            route.obstacles.extend(obstacles.filter(|obstacle| is_first || !self.is_presumed(obstacle)));
            if goal(&bindings).is_none_or(|goal| self.relation(&goal).is_plain()) {
                return route;
            }
            let mut lost = condition.binds() & !bindings.bound;
            rest.drain(..=furthest.passed);
            rest.retain(|later| {
                let depends = later.mentions() & lost != 0;
                lost |= if depends { later.binds() & !bindings.bound } else { 0 };
                !depends
            });
        }
    }

    /// Whether a rule only presumes the obstacle, since an earlier one has made the search pointless.
    fn is_presumed(self, obstacle: &Obstacle) -> bool {
        let Failure::Blocked(goal) = obstacle.failure() else { return false };
        let presumes = |rule: &Rule| rule.header.marks.has("presumes");
        self.relation(&goal).rules.iter().any(|&id| presumes(&self.0.program().rules[id]))
            && self.matches(&goal, 1).pop().and_then(|fact| self.derivation(&fact)).is_some_and(|it| presumes(it.1))
    }

    fn extend(self, rule: &Rule, body: &[&Condition], at: usize, bindings: &mut Bindings, best: &mut Furthest) -> Flow {
        if at > best.passed {
            best.passed = at;
            best.ties.clear();
        }
        if at == best.passed && best.ties.len() < MOST_TIES {
            best.ties.push(bindings.clone());
        }
        best.attempts += 1;
        let Some(&next) = body.get(at).filter(|_| best.attempts < MOST_ATTEMPTS || at == best.passed) else {
            return Flow::Break(());
        };
        self.0.solve(rule, slice::from_ref(next), bindings, &mut |more| self.extend(rule, body, at + 1, more, best))
    }
}

/// A search that remembers the routes to each goal, for those who come back to the same ones.
pub struct Recall<'a> {
    search: Search<'a>,
    routes: RefCell<FxHashMap<Goal, Rc<[Route<'a>]>>>,
}

impl<'a> Recall<'a> {
    pub fn new(database: Database<'a>) -> Self {
        Recall { search: Search(database), routes: RefCell::default() }
    }

    pub fn routes(&self, goal: &Goal) -> Rc<[Route<'a>]> {
        self.routes.borrow_mut().entry(goal.clone()).or_insert_with(|| self.search.routes(goal).into()).clone()
    }

    /// The route that got furthest, going by its own conditions first and then by those below. The later wins a tie.
    pub fn lead(&self, routes: &[Route]) -> Option<usize> {
        let enabled = || (0..routes.len()).filter(|&index| routes[index].enabled);
        if enabled().count() == 1 {
            return enabled().next();
        }
        let below = |route: &Route| match route.first_failure() {
            Some(Failure::Missing(goal)) => self.routes(&goal).iter().map(|route| route.passed).max(),
            _ => None,
        };
        enabled().max_by_key(|&index| (routes[index].passed, below(&routes[index])))
    }
}

impl<'a> Deref for Recall<'a> {
    type Target = Search<'a>;

    fn deref(&self) -> &Search<'a> {
        &self.search
    }
}

struct Furthest {
    passed: usize,
    ties: Vec<Bindings>,
    attempts: usize,
}
