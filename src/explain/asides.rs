//! What a refusal says beside its reason: a detail of the cause, the help that is known to work, and the optional rules
//! that were refused too.

use super::diagnosis::obligation;
use super::model::Obligation;
use super::search::{Failure, Goal};
use super::wording::Speaker;
use crate::datalog::RuleId;

/// An optional rule is worth a word once it has met this many conditions, and so applies to the case at hand.
const LEAST_PASSED: usize = 2;

/// The sentences of the relations that a mark of the verdict names, for this candidate.
pub fn marked(speaker: Speaker, verdict: &Goal, mark: &str, most: usize) -> Vec<String> {
    let program = speaker.program();
    let relations =
        speaker.search.relation(verdict).header.marks.texts(mark).filter_map(|it| program.find_relation(it));
    let facts = |relation| speaker.search.matches(&Goal::starting(program, relation, verdict.key()), most);
    relations.flat_map(facts).map(|fact| speaker.sentence(&fact)).collect()
}

/// Each optional rule that is on and speaks of this kind of candidate, with the obstacle or the test that stopped it.
pub fn refused_rules(speaker: Speaker, verdict: &Goal) -> Vec<Obligation> {
    let (search, program, key) = (speaker.search, speaker.program(), verdict.key());
    let sorts = |relation| program.relations[relation].columns.iter().map(|column| column.sort).take(key.len());
    let refusal = |&id: &RuleId| {
        let rule = &program.rules[id];
        let applies = search.0.engine.enabled[id] && sorts(rule.head.relation).eq(sorts(verdict.relation));
        let goal =
            Some(Goal::starting(program, rule.head.relation, key)).filter(|goal| applies && !search.holds(goal))?;
        let routes = search.routes(&goal);
        let route = routes.iter().find(|route| route.id == id && route.passed >= LEAST_PASSED)?;
        let obstacle = route.obstacles.first().filter(|it| !matches!(it.failure(), Failure::Missing(_)))?;
        let test = || format!("{} does not hold", speaker.test(rule, obstacle.condition, &obstacle.bindings));
        let because = obligation(speaker, &obstacle.failure()).map_or_else(test, |failed| failed.because);
        Some(Obligation { reason: rule.name().to_owned(), because })
    };
    speaker.setting.optional_rules.iter().filter_map(refusal).collect()
}
