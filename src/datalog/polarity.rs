//! Whether more rows of a relation mean more verdicts or fewer, going by the negations on the way.

use cranelift_entity::SecondaryMap;

use super::*;

/// What a relation, or a rule for it, does to the verdicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Polarity {
    /// Nothing that legality rests on reads it.
    #[default]
    Neutral,
    /// Every path to a verdict has an even number of negations, and no aggregate.
    Permits,
    /// Every path to a verdict has an odd number of negations, and no aggregate.
    Forbids,
    /// It has paths of both kinds, or one through an aggregate or a lattice.
    Mixed,
    /// No verdict reads it, but a plan does.
    Plans,
}

impl Polarity {
    fn join(self, other: Polarity) -> Polarity {
        match (self, other) {
            (Polarity::Neutral, only) | (only, Polarity::Neutral) => only,
            _ if self == other => self,
            _ => Polarity::Mixed,
        }
    }

    fn without(self, risk: Polarity) -> Polarity {
        match (self, risk) {
            (Polarity::Mixed, Polarity::Permits) => Polarity::Forbids,
            (Polarity::Mixed, Polarity::Forbids) => Polarity::Permits,
            _ if self == risk => Polarity::Neutral,
            _ => self,
        }
    }

    fn through(self, condition: &Condition) -> Polarity {
        match (self, &condition.kind) {
            (Polarity::Neutral | Polarity::Plans, _) | (_, ConditionKind::Holds(_)) => self,
            (Polarity::Permits, ConditionKind::Absent(_)) => Polarity::Forbids,
            (Polarity::Forbids, ConditionKind::Absent(_)) => Polarity::Permits,
            _ => Polarity::Mixed,
        }
    }
}

pub struct Polarities(SecondaryMap<RelationId, Polarity>);

impl Polarities {
    /// Follows every way from the verdicts and the plans. A mark excuses only what it speaks of: a marked condition
    /// may hold more often, and a marked rule may fire less often.
    pub fn new(program: &Program) -> Polarities {
        let mut found = risks(program, Relation::is_result);
        let decisive = risks(program, |relation| relation.candidates.is_some());
        for (relation, polarity) in found.iter_mut() {
            if *polarity == Polarity::Mixed && decisive[relation] == Polarity::Neutral {
                *polarity = Polarity::Plans;
            }
        }
        Polarities(found)
    }

    /// For each relation that a plan rests on, its polarity towards the verdicts, or else towards the plans, along the
    /// paths whose marks `follows` accepts.
    pub fn along(program: &Program, follows: fn(&Marks) -> bool) -> SecondaryMap<RelationId, Polarity> {
        let mut found =
            spread(program, |relation| relation.plan_key.is_some() || relation.header.marks.has("edit"), follows);
        let decided = spread(program, |relation| relation.candidates.is_some(), follows);
        for (relation, polarity) in found.iter_mut() {
            if *polarity != Polarity::Neutral && decided[relation] != Polarity::Neutral {
                *polarity = decided[relation];
            }
        }
        found
    }

    /// Whether the output may go wrong if `relation` has more rows (`Permits`), or if it has fewer (`Forbids`).
    pub fn has_risk(&self, relation: RelationId, risk: Polarity) -> bool {
        [risk, Polarity::Mixed, Polarity::Plans].contains(&self.0[relation])
    }

    pub fn of_rule(&self, rule: &Rule) -> Polarity {
        match &rule.header.marks {
            marks if !bears_on_legality(marks) => Polarity::Neutral,
            marks if marks.has("permits") => Polarity::Permits,
            _ => self.0[rule.head.relation],
        }
    }
}

/// Whether a rule, a relation or a condition is there for more than speed or profit.
pub fn bears_on_legality(marks: &Marks) -> bool {
    !marks.has("profit") && !marks.has("speed")
}

/// For each relation that the `roots` rest on, whether more rows are a risk (`Permits`), or fewer (`Forbids`), or both.
fn risks(program: &Program, root: fn(&Relation) -> bool) -> SecondaryMap<RelationId, Polarity> {
    let mut found = SecondaryMap::<_, Polarity>::new();
    let roots = program.relations.iter().filter(|(_, relation)| root(relation));
    let mut pending: Vec<_> = roots.map(|(id, _)| (id, Polarity::Mixed)).collect();
    while let Some((id, polarity)) = pending.pop() {
        let (relation, marks) = (&program.relations[id], &program.relations[id].header.marks);
        let polarity = match relation.kind {
            _ if polarity == Polarity::Neutral || !bears_on_legality(marks) => continue,
            _ if relation.candidates.is_some() || marks.has("permits") => Polarity::Permits,
            _ if marks.has("forbids") => Polarity::Forbids,
            Kind::Lattice(_) => Polarity::Mixed,
            _ => polarity,
        };
        let joined = found[id].join(polarity);
        if std::mem::replace(&mut found[id], joined) == joined {
            continue;
        }
        for rule in relation.rules.iter().map(|&rule| &program.rules[rule]) {
            let of_rule =
                if bears_on_legality(&rule.header.marks) { joined } else { joined.without(Polarity::Forbids) };
            for condition in &rule.body {
                let excused = if bears_on_legality(&condition.marks) { Polarity::Neutral } else { Polarity::Permits };
                pending
                    .extend(condition.atom().map(|atom| (atom.relation, of_rule.without(excused).through(condition))));
            }
        }
    }
    found
}

/// Carries the polarity of the `roots` down to all that they read.
fn spread(
    program: &Program,
    root: fn(&Relation) -> bool,
    follows: fn(&Marks) -> bool,
) -> SecondaryMap<RelationId, Polarity> {
    let mut found = SecondaryMap::<_, Polarity>::new();
    let roots = program.relations.iter().filter(|(_, relation)| root(relation) && follows(&relation.header.marks));
    let start = |root: &Relation| if root.header.marks.has("forbids") { Polarity::Forbids } else { Polarity::Permits };
    let mut pending: Vec<_> = roots.map(|(id, root)| (id, start(root))).collect();
    while let Some((relation, polarity)) = pending.pop() {
        // Like an aggregate, a lattice answers with another value when it has fewer rows.
        let is_lattice = matches!(program.relations[relation].kind, Kind::Lattice(_));
        let polarity = if is_lattice { Polarity::Mixed } else { polarity };
        let joined = found[relation].join(polarity);
        if std::mem::replace(&mut found[relation], joined) == joined {
            continue;
        }
        let rules = program.relations[relation].rules.iter().map(|&rule| &program.rules[rule]);
        let conditions = rules.filter(|rule| follows(&rule.header.marks)).flat_map(|rule| &rule.body);
        for condition in conditions.filter(|condition| follows(&condition.marks)) {
            pending.extend(condition.atom().map(|atom| (atom.relation, joined.through(condition))));
        }
    }
    found
}
