//! Lists the edits that make the rules bolder: dropping a condition, or deleting a rule that finds an obstacle.

use crate::datalog::{Condition, ConditionKind, Marks, Mask, Polarities, Polarity, Program, Rule, RuleId, variables};
use crate::pipeline::RuleSet;

/// The marks that say why no counterexample is to be expected.
const EXCUSES: [&str; 3] = ["unmodelled", "profit", "speed"];

fn excuse(marks: &Marks) -> Option<&'static str> {
    EXCUSES.into_iter().find(|mark| marks.has(mark))
}

pub struct Mutant {
    pub rule: RuleId,
    /// `rule:3` for the rule without its third condition, and `rule:0` for the rule deleted.
    pub name: String,
    /// The file and line of what is taken away.
    pub place: String,
    /// The edit in words.
    pub edit: String,
    /// The mark on what is taken away, or on its rule.
    pub excuse: Option<&'static str>,
    /// Whether the edit can only add verdicts and plans. Otherwise it may as well lose some.
    pub only_permits: bool,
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
    /// What is read only under a mark is left out, since the mark speaks for it.
    pub fn of(rules: &RuleSet) -> Census {
        let (program, sources) = (rules.program(), rules.sources());
        let polarities = Polarities::along(program, |marks| excuse(marks).is_none());
        let mut census = Census::default();
        for (id, rule) in program.rules.iter().filter(|&(id, _)| rules.engine().enabled[id]) {
            let polarity = polarities[rule.head.relation];
            let mutant = |number: usize, span, edit, marks: &Marks, remainder| Mutant {
                rule: id,
                name: format!("{}:{number}", rule.name()),
                place: sources.place(span),
                edit,
                excuse: excuse(marks).or(excuse(&rule.header.marks)),
                only_permits: polarity != Polarity::Mixed,
                remainder,
            };
            if matches!(polarity, Polarity::Forbids | Polarity::Mixed) {
                let edit = "without the rule".to_owned();
                census.mutants.push(mutant(0, rule.header.name.span, edit, &rule.header.marks, None));
            }
            if !matches!(polarity, Polarity::Permits | Polarity::Mixed) {
                continue;
            }
            let written = rule.body.iter().enumerate().filter(|(_, condition)| is_written(rule, condition));
            for (number, (index, condition)) in (1..).zip(written) {
                let mut remainder = rule.clone();
                remainder.body.remove(index);
                if !is_well_bound(program, &remainder) {
                    census.generators += 1;
                    continue;
                }
                let words: Vec<_> = sources.text(condition.span).split_whitespace().collect();
                let edit = format!("without `{}`", words.join(" "));
                census.mutants.push(mutant(number, condition.span, edit, &condition.marks, Some(remainder)));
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
