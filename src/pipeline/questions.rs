//! Carries a function's questions to its callees, and runs the passes again with the answers.
//!
//! `rules/calls/questions.dl` says what to ask. Claims are tested on bodies that have been optimised without any
//! answers, so a function's output does not depend on which others have had theirs.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::claims::{Bodies, Claims};
use super::{Error, Pass, Report, Round, Runner};
use crate::datalog::Tables;
use crate::facts::{Callees, Claim, Summary, Upheld};
use crate::ir::{Function, Value};
use crate::rewrite::rows::{LoopHope, Question, SlotHope};
use crate::rewrite::{Malformed, Plans};

/// What is left open when the passes have run on a function.
#[derive(Default)]
pub(super) struct Questions {
    /// Sets of claims that might help if all were upheld, each with the index of the pass that they would help.
    hopes: Vec<(usize, Vec<Claim>)>,
    all: Vec<Claim>,
}

pub(super) struct Answers {
    first_pass: usize,
    upheld: FxHashMap<Claim, Summary>,
}

impl Upheld for Answers {
    fn rows(&self, claim: Claim) -> Option<&Summary> {
        self.upheld.get(&claim)
    }
}

/// The rows of `question`: each claim with the scope that it is for, and the call.
pub fn questions(plans: &Plans) -> Result<Vec<(Value, Value, Claim)>, Malformed> {
    let claim = |row: Question| (row.scope, row.call, Claim { callee: row.callee, name: row.claim, index: row.index });
    Ok(plans.rows()?.into_iter().map(claim).collect())
}

impl Questions {
    pub fn is_empty(&self) -> bool {
        self.hopes.is_empty()
    }

    /// Reads the last round of the pass with the index `pass`.
    fn read(&mut self, pass: usize, round: &Round) -> Result<(), Malformed> {
        let plans = &Plans::new(round.database);
        let of_slot = |row: SlotHope| {
            ((row.alloca, row.subject), Claim { callee: row.callee, name: row.claim, index: row.index })
        };
        let of_loop = |row: LoopHope| {
            ((row.branch, row.subject), Claim { callee: row.callee, name: row.claim, index: row.index })
        };
        let rows: Vec<_> = match round.pass {
            Pass::Sroa => plans.rows()?.into_iter().map(of_slot).collect(),
            Pass::Licm => plans.rows()?.into_iter().map(of_loop).collect(),
            _ => return Ok(()),
        };
        for hope in rows.chunk_by(|(one, first), (other, second)| (one, first.name) == (other, second.name)) {
            self.hopes.push((pass, hope.iter().map(|&(_, claim)| claim).collect()));
        }
        if !rows.is_empty() {
            self.all.extend(questions(plans)?.into_iter().map(|(_, _, claim)| claim));
        }
        Ok(())
    }

    /// There are answers only if some hope is met.
    pub fn answer(
        &self,
        runner: &Runner,
        bodies: &Bodies,
        claims: &mut Claims,
        tables: &mut Tables,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<Option<Answers>, Error> {
        'hopes: for (first_pass, hope) in &self.hopes {
            for &claim in hope {
                if claims.settle(runner, bodies, claim, tables, observe)?.is_none() {
                    continue 'hopes;
                }
            }
            let mut upheld = FxHashMap::default();
            for &claim in &self.all {
                if let Some(summary) = claims.settle(runner, bodies, claim, tables, observe)? {
                    upheld.entry(claim).or_insert_with(|| summary.clone());
                }
            }
            return Ok(Some(Answers { first_pass: *first_pass, upheld }));
        }
        Ok(None)
    }
}

/// The callees of a module that is left as it is, for those who optimise copies of its functions.
pub struct CallGraph<'a> {
    pub bodies: Bodies<'a>,
    /// Each thread settles its own. That is cheap beside optimising the bodies, which no thread should wait for.
    claims: Vec<Mutex<Claims>>,
}

impl<'a> CallGraph<'a> {
    pub fn new(functions: &'a [Function]) -> Self {
        let claims = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        CallGraph { bodies: Bodies::of_input(functions), claims }
    }

    fn claims(&self) -> MutexGuard<'_, Claims> {
        let own = &self.claims[rayon::current_thread_index().unwrap_or(0) % self.claims.len()];
        own.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The rows of `claim`, if it holds.
    pub fn settle(&self, runner: &Runner, claim: Claim) -> Result<Option<Summary>, Error> {
        self.bodies.with_tables(runner, |tables| {
            Ok(self.claims().settle(runner, &self.bodies, claim, tables, &mut |_| {})?.cloned())
        })
    }
}

impl Runner<'_> {
    /// Does to `function` all that [`optimize`](super::optimize) would.
    pub fn run_in(
        &self,
        graph: &CallGraph,
        function: &mut Function,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<(), Error> {
        graph.bodies.with_tables(self, |tables| {
            let (_, questions) = self.run_and_ask(function, tables, observe)?;
            let answers = questions.answer(self, &graph.bodies, &mut graph.claims(), tables, observe)?;
            answers.map_or(Ok(()), |answers| self.run_again(function, &answers, tables, observe).map(drop))
        })
    }

    pub(super) fn run_and_ask(
        &self,
        function: &mut Function,
        tables: &mut Tables,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<(Report, Questions), Error> {
        let (mut questions, mut passes, mut outcome) = (Questions::default(), 0, Ok(()));
        let report = self.run_passes(&self.options.passes, None, function, tables, &mut |round| {
            if round.step.is_none() && outcome.is_ok() {
                outcome = questions.read(passes, round);
                passes += 1;
            }
            observe(round);
        })?;
        outcome.map(|()| (report, questions)).map_err(|fault| self.bad_claim(function, fault))
    }

    pub(super) fn run_again(
        &self,
        function: &mut Function,
        answers: &Answers,
        tables: &mut Tables,
        observe: &mut dyn FnMut(&Round),
    ) -> Result<Report, Error> {
        let callees = Callees { tested: None, upheld: answers };
        let mut report =
            self.run_passes(&self.options.passes[answers.first_pass..], Some(callees), function, tables, observe)?;
        report.statistics.0.push(("functions run again, knowing their callees", 1));
        Ok(report)
    }
}
