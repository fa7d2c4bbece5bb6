//! What the rules of a checked program read, and which of them can matter.

use cranelift_entity::SecondaryMap;

use super::program::*;

impl Program {
    pub fn rules_of(&self, stratum: StratumId) -> impl Iterator<Item = RuleId> {
        self.strata[stratum].relations.iter().flat_map(|&relation| &self.relations[relation].rules).copied()
    }

    /// The atoms of `rule` that read the stratum it writes, by their place in the body.
    pub fn recursive_atoms<'a>(&'a self, rule: &'a Rule) -> impl Iterator<Item = (usize, &'a Atom)> {
        let stratum = self.relations[rule.head.relation].stratum;
        let atoms = rule.body.iter().enumerate().filter_map(|(place, condition)| Some((place, condition.atom()?)));
        atoms.filter(move |(_, atom)| self.relations[atom.relation].stratum == stratum)
    }

    /// Whether a stratum needs more than one run of each of its rules.
    pub fn is_fixpoint(&self, stratum: StratumId) -> bool {
        let stratum = &self.strata[stratum];
        stratum.recursive || self.relations[stratum.relations[0]].kind != Kind::Stored
    }

    /// Whether a rule joins the stratum with itself.
    pub fn joins_itself(&self, stratum: StratumId) -> bool {
        self.rules_of(stratum).any(|rule| self.recursive_atoms(&self.rules[rule]).count() > 1)
    }

    /// If such a stratum seeks minima or maxima: the relation that is given its starting rows in turns, and which it seeks.
    pub fn taken_in_turns(&self, stratum: StratumId) -> Option<(RelationId, Lattice)> {
        let relations = || self.strata[stratum].relations.iter().copied();
        let sought = relations().find_map(|id| match self.relations[id].kind {
            Kind::Lattice(sought @ (Lattice::Min | Lattice::Max)) => Some(sought),
            _ => None,
        });
        relations()
            .find(|&id| self.relations[id].kind == Kind::Stored)
            .zip(sought)
            .filter(|_| self.joins_itself(stratum))
    }

    /// Whether a rule of a module relation reads anything of a function, and so has to run in each.
    pub fn gathers(&self, rule: &Rule) -> bool {
        rule.reads().any(|read| matches!(self.relations[read].scope, Scope::Function | Scope::External))
    }

    /// Which relations the `roots` rest on, themselves included, through the rules that `follows` accepts.
    pub fn reached_from(
        &self,
        roots: impl IntoIterator<Item = RelationId>,
        follows: impl Fn(RuleId) -> bool,
    ) -> SecondaryMap<RelationId, bool> {
        let (mut reached, mut pending) = (SecondaryMap::new(), Vec::from_iter(roots));
        while let Some(relation) = pending.pop() {
            if !std::mem::replace(&mut reached[relation], true) {
                let rules = self.relations[relation].rules.iter().filter(|&&rule| follows(rule));
                pending.extend(rules.flat_map(|&rule| self.rules[rule].reads()));
            }
        }
        reached
    }

    /// The strata of the module that plans, verdicts, invariants and the relations `asked` rest on.
    pub fn strata_of_module(&self, is_on: impl Fn(RuleId) -> bool, asked: &[RelationId]) -> Vec<StratumId> {
        let read = self.relations.iter().filter(|(_, it)| it.is_result() || it.header.marks.has("invariant"));
        let roots = read.flat_map(|(id, relation)| relation.candidates.into_iter().chain([id]));
        let live = self.live_rules(is_on);
        let needed = self.reached_from(roots.chain(asked.iter().copied()), |rule| live[rule]);
        let is_needed = |&it: &RelationId| needed[it] && self.relations[it].scope == Scope::Module;
        self.strata.keys().filter(|&id| self.strata[id].relations.iter().any(is_needed)).collect()
    }

    /// Whether each rule could ever fire, when only those that `is_on` admits run.
    pub fn live_rules(&self, is_on: impl Fn(RuleId) -> bool) -> SecondaryMap<RuleId, bool> {
        let (mut live, mut has_rows) = (SecondaryMap::new(), SecondaryMap::<_, bool>::new());
        self.relations
            .iter()
            .for_each(|(id, it)| has_rows[id] = it.kind == Kind::Input || it.header.marks.has("external"));
        for (id, stratum) in &self.strata {
            // Each sweep that finds anything gives rows to another of its relations.
            for _ in 0..stratum.relations.len() + usize::from(stratum.recursive) {
                for rule in self.rules_of(id).filter(|&rule| is_on(rule)) {
                    let is_empty =
                        |it: &Condition| matches!(&it.kind, ConditionKind::Holds(atom) if !has_rows[atom.relation]);
                    live[rule] = !self.rules[rule].body.iter().any(is_empty);
                    has_rows[self.rules[rule].head.relation] |= live[rule];
                }
            }
        }
        live
    }
}
