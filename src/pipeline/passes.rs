//! The passes, and the rewrites that each is made of.

use std::fmt;
use std::str::FromStr;

use crate::rewrite::*;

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
}

impl Pass {
    /// What runs when no passes are named.
    pub const DEFAULT: &[Pass] = &[Pass::Sroa, Pass::Licm];
    const ALL: &[Pass] = &[Pass::Mem2reg, Pass::Sroa, Pass::Licm];

    /// Its name on the command line and in rules.
    pub fn name(self) -> &'static str {
        match self {
            Pass::Mem2reg => "mem2reg",
            Pass::Sroa => "sroa",
            Pass::Licm => "licm",
        }
    }

    /// A round applies the first of these that has a plan, and the pass ends when none has.
    /// Each is sound by itself, so their order affects only how much is promoted.
    pub(super) fn rewrites(self) -> &'static [Rewrite] {
        match self {
            Pass::Mem2reg => &[PROMOTE],
            Pass::Sroa => &[
                PROMOTE,
                FOLD_MERGES,
                PUSH_INTO_ARMS,
                PEEL_PHIS,
                FLATTEN_INDICES,
                SELECT_ELEMENTS,
                SPLIT_AGGREGATES,
                SWITCH_ON_LENGTH,
                PRESPLIT,
                SPLIT,
                FORWARD,
                DELETE_UNREAD,
                LEND,
            ],
            Pass::Licm => &[PROMOTE, HOIST, SPLIT_EDGES, PROMOTE_IN_LOOPS],
        }
    }
}

impl fmt::Display for Pass {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Pass {
    type Err = String;

    fn from_str(name: &str) -> Result<Pass, String> {
        Pass::ALL.iter().copied().find(|pass| pass.name() == name).ok_or_else(|| {
            let known: Vec<_> = Pass::ALL.iter().map(|pass| pass.name()).collect();
            format!("there is no pass called `{name}`; the passes are {}", known.join(", "))
        })
    }
}
