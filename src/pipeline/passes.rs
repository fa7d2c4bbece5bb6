//! The names of passes. What each does is declared in the rules.

use std::fmt;
use std::str::FromStr;

use super::RuleSet;
use crate::datalog::front::problem::closest;
use crate::ir::interned;

/// A pass that [`optimize`](crate::optimize) can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// Promotes allocas that are only loaded and stored whole.
    Mem2reg,
    /// Cuts allocas into pieces by how they are accessed, and promotes the pieces.
    Sroa,
    /// Hoists what does not change out of loops, and keeps the memory that they store to in registers.
    Licm,
    /// Any other pass that the rules declare. [`RuleSet::pass`] finds one by its name.
    Declared(&'static str),
}

impl Pass {
    /// What runs when no passes are named.
    pub const DEFAULT: &[Pass] = &[Pass::Sroa, Pass::Licm];

    /// Its name on the command line and in rules.
    pub fn name(self) -> &'static str {
        match self {
            Pass::Mem2reg => "mem2reg",
            Pass::Sroa => "sroa",
            Pass::Licm => "licm",
            Pass::Declared(name) => name,
        }
    }

    /// The pass of this name, whether or not any rules declare it.
    pub(crate) fn named(name: &str) -> Pass {
        let known = [Pass::Mem2reg, Pass::Sroa, Pass::Licm].into_iter().find(|pass| pass.name() == name);
        known.unwrap_or_else(|| Pass::Declared(interned(name)))
    }
}

impl RuleSet {
    /// The pass that these rules declare under `name`.
    ///
    /// ```
    /// let rules = hornopt::RuleSet::builtin();
    /// assert_eq!(rules.pass("licm"), Ok(hornopt::Pass::Licm));
    /// assert!(rules.pass("lcim").unwrap_err().contains("did you mean `licm`?"));
    /// ```
    pub fn pass(&self, name: &str) -> Result<Pass, String> {
        self.program().pass(name).map(|_| Pass::named(name)).ok_or_else(|| {
            let known: Vec<_> = self.passes().map(Pass::name).collect();
            let near = closest(name, known.iter().copied()).map(|near| format!("; did you mean `{near}`?"));
            format!("there is no pass called `{name}`; the passes are {}{}", known.join(", "), near.unwrap_or_default())
        })
    }

    /// Every pass that these rules declare.
    pub fn passes(&self) -> impl Iterator<Item = Pass> {
        self.program().passes.iter().map(|pass| Pass::named(&pass.header.name.text))
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// Finds a pass of the built-in rules.
impl FromStr for Pass {
    type Err = String;

    fn from_str(name: &str) -> Result<Pass, String> {
        RuleSet::builtin().pass(name)
    }
}
