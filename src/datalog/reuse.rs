//! Finds the compiled code that still serves a program which is not, or no longer, the one it was compiled from.
//!
//! That code reads stored relations through the database, so it does not care how they were derived. It calls the
//! relations that are derived on demand directly, and it counts no rows, so nothing would stop it if it ran away.

use cranelift_entity::SecondaryMap;

use super::*;

impl Engine {
    /// Uses the host's code, which was compiled from `built`, for what this program says in the same way.
    /// The inputs and builtins must be bound, and the two programs must number their names alike.
    pub fn reuse(&mut self, built: &Program) {
        if built.builtins.keys().any(|id| self.builtins[id] != Some(id)) {
            return;
        }
        let program = &self.program;
        let has_form = |id| {
            let form = |it: &Relation| (it.kind, it.given, it.columns.len(), it.is_shared());
            let is_input = program.relations[id].kind == Kind::Input;
            built.relations.get(id).map(form) == Some(form(&program.relations[id]))
                && (!is_input || self.inputs[id] == Some(id))
        };
        let is_as_built = |(id, ours): (RelationId, &Relation)| {
            let Some(theirs) = built.relations.get(id).filter(|_| has_form(id)) else { return false };
            let mut reads = ours.rules.iter().flat_map(|&rule| program.rules[rule].reads());
            let meanings = ours.rules.iter().map(|&rule| meaning(&program.rules[rule]));
            program.strata[ours.stratum].relations == built.strata[theirs.stratum].relations
                && meanings.eq(theirs.rules.iter().map(|&rule| meaning(&built.rules[rule])))
                && reads.all(has_form)
        };
        let same: SecondaryMap<_, _> = program.relations.iter().map(|it| (it.0, is_as_built(it))).collect();
        for (id, relation) in program.relations.iter().filter(|&(id, _)| same[id]) {
            let pairs = built.relations[id].rules.iter().zip(&relation.rules);
            pairs.for_each(|(&theirs, &ours)| self.rules[theirs] = Some(ours));
        }
        self.compiled = same.clone();
        self.distrust(|relation| !same[relation]);
        if self.exhaustive {
            self.run_exhaustive_rules();
        }
    }

    /// Makes every relation answer everywhere.
    pub fn run_exhaustive_rules(&mut self) {
        self.exhaustive = true;
        let rules = self.program.rules.values().filter(|rule| rule.is_exhaustive);
        let heads: SecondaryMap<_, _> = rules.map(|rule| (rule.head.relation, true)).collect();
        self.interpret(|relation| heads[relation]);
    }

    /// Leaves to the tracing evaluator the relations whose rules have changed, and what could run away on their rows.
    pub fn distrust(&mut self, is_changed: impl Fn(RelationId) -> bool) {
        let (program, mut is_affected) = (&self.program, SecondaryMap::<StratumId, bool>::new());
        let mut is_unsafe = SecondaryMap::new();
        for (id, stratum) in &program.strata {
            let rules = || program.rules_of(id).map(|rule| &program.rules[rule]);
            is_affected[id] = stratum.relations.iter().any(|&member| is_changed(member))
                || rules().flat_map(Rule::reads).any(|read| is_affected[program.relations[read].stratum]);
            let makes_cells = |condition: &Condition| match condition.kind {
                ConditionKind::Range(..) => true,
                ConditionKind::Let(..) | ConditionKind::Aggregate(_) => stratum.recursive,
                _ => false,
            };
            let may_run_away = is_affected[id] && rules().flat_map(|rule| &rule.body).any(makes_cells);
            stratum.relations.iter().for_each(|&member| is_unsafe[member] = may_run_away || is_changed(member));
        }
        self.interpret(|relation| is_unsafe[relation]);
    }

    /// Leaves some relations to the tracing evaluator, with their strata and all that would call their code.
    pub fn interpret(&mut self, is_chosen: impl Fn(RelationId) -> bool) {
        let (program, compiled) = (&self.program, &mut self.compiled);
        self.is_as_built = false;
        for (id, stratum) in &program.strata {
            let mut reads = program.rules_of(id).flat_map(|rule| program.rules[rule].reads());
            if stratum.relations.iter().any(|&member| is_chosen(member))
                || reads.any(|read| program.relations[read].kind == Kind::OnDemand && !compiled[read])
            {
                stratum.relations.iter().for_each(|&member| compiled[member] = false);
            }
        }
    }
}

/// All of a rule that its code depends on.
fn meaning(rule: &Rule) -> impl PartialEq {
    let body: Vec<_> = rule.body.iter().map(|condition| &condition.kind).collect();
    (&rule.head, body, rule.is_optional(), rule.is_exhaustive)
}
