//! Switches rules on and off by name, and says when that can miscompile.

use miette::{Result, miette};

use super::RuleSet;
use crate::datalog::front::problem::closest;
use crate::datalog::{Polarities, Polarity, Rule, RuleId};

impl RuleSet {
    /// Switches the rule called `name` on or off. If doing without it can miscompile, the result says why.
    ///
    /// ```
    /// let mut rules = hornopt::RuleSet::builtin();
    /// assert_eq!(rules.switch_rule("promote_under_flag", true).unwrap(), None);
    /// assert!(rules.switch_rule("exit_not_dominated", false).unwrap().is_some());
    /// ```
    pub fn switch_rule(&mut self, name: &str, on: bool) -> Result<Option<String>> {
        if self.program().find_rule(name).is_none() && self.program().former_rules.contains_key(name) {
            return Ok(Some(format!("`{name}` is no longer a rule, so switching it changes nothing")));
        }
        let rule = self.find_rule(name)?;
        self.switch(rule, on);
        Ok(if on { None } else { self.risk_without(rule) })
    }

    pub(crate) fn find_rule(&self, name: &str) -> Result<RuleId> {
        let program = self.program();
        program.find_rule(name).ok_or_else(|| {
            let rules = program.find_relation(name).map_or(&[][..], |id| &program.relations[id].rules);
            let rules: Vec<_> = rules.iter().map(|&rule| program.rules[rule].name()).collect();
            let help = match closest(name, program.rules.values().map(Rule::name)) {
                _ if !rules.is_empty() => format!("that is a relation, derived by: {}", rules.join(", ")),
                Some(near) => format!("did you mean `{near}`?"),
                None => "`hornopt rules list` lists them".to_owned(),
            };
            miette!(help = help, "there is no rule called `{name}`")
        })
    }

    /// Why it may be unsound to do without a rule.
    pub(crate) fn risk_without(&self, rule: RuleId) -> Option<String> {
        let rule = &self.program().rules[rule];
        let role = match Polarities::new(self.program()).of_rule(rule) {
            _ if rule.is_optional() => return None,
            Polarity::Neutral | Polarity::Permits => return None,
            Polarity::Forbids => "finds an obstacle",
            Polarity::Mixed => "helps to find obstacles as well as to permit",
            Polarity::Plans => "is part of a plan",
        };
        Some(format!("`{}` {role}, so without it hornopt can miscompile", rule.name()))
    }
}
