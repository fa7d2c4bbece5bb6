//! Lists the edits that make the rules bolder: dropping a condition, or deleting a rule that finds an obstacle.

use crate::datalog::{Condition, ConditionKind, Marks, Mask, Polarities, Polarity, Program, Rule, RuleId, variables};
use crate::pipeline::RuleSet;

/// What the rules say of the part that a mutant takes away.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Taking it away can only add verdicts and plans, so something should go wrong.
    Legality,
    /// Taking it away may as well lose some.
    Mixed,
    /// It is marked as needed, in a way that no run can show.
    Unmodelled,
    /// It has this mark, which says that nothing goes wrong.
    Optional(&'static str),
    /// Taking it away only makes the rules more careful, by the marks on its rule or on the relations that it feeds.
    Careful,
}

impl Role {
    /// Whether the mutant tests a mark, so that a counterexample refutes the mark.
    pub fn is_harmless(self) -> bool {
        matches!(self, Role::Optional(_) | Role::Careful)
    }
}

fn optional_mark(marks: &Marks) -> Option<&'static str> {
    ["profit", "speed"].into_iter().find(|mark| marks.has(mark))
}

pub struct Mutant {
    pub rule: RuleId,
    /// `rule:3` for the rule without its third condition, and `rule:0` for the rule deleted.
    pub name: String,
    /// The file and line of what is taken away.
    pub place: String,
    /// The edit in words.
    pub edit: String,
    pub role: Role,
    /// What is left of the rule, if anything is.
    pub(super) remainder: Option<Rule>,
}

#[derive(Default)]
pub struct Census {
    pub mutants: Vec<Mutant>,
    /// The conditions that cannot be dropped, since the rest of their rule needs a variable that they bind.
    pub generators: usize,
}

impl Census {
    /// What has no mark of its own and is read only under one is left out, since that mark speaks for it.
    pub fn of(rules: &RuleSet) -> Census {
        let (program, sources) = (rules.program(), rules.sources());
        let read = Polarities::along(program, |_| true);
        let legal = Polarities::along(program, |marks| optional_mark(marks).is_none());
        let modelled = Polarities::along(program, |marks| optional_mark(marks).is_none() && !marks.has("unmodelled"));
        let marked = Polarities::new(program);
        let mut census = Census::default();
        for (id, rule) in program.rules.iter().filter(|&(id, _)| rules.engine().enabled[id]) {
            let (relation, of_rule) = (rule.head.relation, &rule.header.marks);
            let can_go = rule.is_optional() || of_rule.has("permits");
            // The edit makes the rules bolder if the polarity is `bolder`.
            let role = |marks: &Marks, bolder: Polarity| match optional_mark(marks) {
                Some(mark) => (read[relation] != Polarity::Neutral).then_some(Role::Optional(mark)),
                None if optional_mark(of_rule).is_some() => None,
                None if marks.has("unmodelled") || of_rule.has("unmodelled") => {
                    [bolder, Polarity::Mixed].contains(&legal[relation]).then_some(Role::Unmodelled)
                }
                None if ![bolder, Polarity::Mixed].contains(&modelled[relation]) => None,
                None if !marked.has_risk(relation, bolder) => Some(Role::Careful),
                None if bolder == Polarity::Forbids && can_go => Some(Role::Careful),
                None if modelled[relation] == Polarity::Mixed => Some(Role::Mixed),
                None => Some(Role::Legality),
            };
            let mutant = |number: usize, span, edit, role, remainder| {
                let (name, place) = (format!("{}:{number}", rule.name()), sources.place(span));
                Mutant { rule: id, name, place, edit, role, remainder }
            };
            let deleted = |role| mutant(0, rule.header.name.span, "without the rule".to_owned(), role, None);
            census.mutants.extend(role(of_rule, Polarity::Forbids).map(deleted));
            let written = rule.body.iter().enumerate().filter(|(_, condition)| is_written(rule, condition));
            for (number, (index, condition)) in (1..).zip(written) {
                let Some(role) = role(&condition.marks, Polarity::Permits) else { continue };
                let mut remainder = rule.clone();
                remainder.body.remove(index);
                if !is_well_bound(program, &remainder) {
                    census.generators += 1;
                    continue;
                }
                let words: Vec<_> = sources.text(condition.span).split_whitespace().collect();
                let edit = format!("without `{}`", words.join(" "));
                census.mutants.push(mutant(number, condition.span, edit, role, Some(remainder)));
            }
        }
        census
    }
}

/// An expression that stands as an argument becomes a condition too.
fn is_written(rule: &Rule, condition: &Condition) -> bool {
    !matches!(condition.kind, ConditionKind::Let(variable, _) if rule.variables[variable].name.is_empty())
}

fn is_well_bound(program: &Program, rule: &Rule) -> bool {
    let mut bound = variables(&rule.head.terms[..program.relations[rule.head.relation].given]);
    let needs = |condition: &Condition| -> Mask {
        match &condition.kind {
            ConditionKind::Holds(atom) if program.key_list(atom.relation).is_none() => {
                variables(&atom.terms[..program.relations[atom.relation].given])
            }
            _ => condition.mentions() & !condition.binds(),
        }
    };
    let each_has_its_needs = rule.body.iter().all(|condition| {
        let is_missing = needs(condition) & !bound != 0;
        bound |= condition.binds();
        !is_missing
    });
    each_has_its_needs && rule.head.variables() & !bound == 0
}

impl Mutant {
    /// Runs `with` on the edited rules, and undoes the edit. The rules must be traced.
    pub fn applied<T>(&self, rules: &mut RuleSet, with: impl FnOnce(&RuleSet) -> T) -> T {
        let mut spare = self.remainder.clone();
        let mut toggle = |rules: &mut RuleSet, on| match &mut spare {
            Some(rule) => rules.exchange(self.rule, rule),
            None => rules.switch(self.rule, on),
        };
        toggle(rules, false);
        let result = with(rules);
        toggle(rules, true);
        result
    }
}
