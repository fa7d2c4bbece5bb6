//! What decides one generated function.
//!
//! Each aspect of it, and each statement, draws on a gene of its own. So a function whose genome differs in one gene is
//! much like it, and the audit can search around a function that it has found of interest.

use fastrand::Rng;

/// No function has more statements than this, unless they share genes.
const STATEMENT_GENES: usize = 32;
/// Most functions end before this many statements, so mutations go to these.
const USUAL_STATEMENTS: usize = 14;

#[derive(Clone, Copy)]
pub enum Aspect {
    Kinds,
    Style,
    Types,
    Callees,
    Parameters,
    Objects,
    Outline,
}

const ASPECTS: usize = Aspect::Outline as usize + 1;

#[derive(Clone)]
pub struct Genome {
    aspects: [u64; ASPECTS],
    /// A statement without a gene is left out.
    statements: [Option<u64>; STATEMENT_GENES],
}

impl Genome {
    pub fn random(random: &mut Rng) -> Genome {
        Genome {
            aspects: std::array::from_fn(|_| random.u64(..)),
            statements: std::array::from_fn(|_| Some(random.u64(..))),
        }
    }

    /// The same but for a few genes.
    pub fn mutated(&self, random: &mut Rng) -> Genome {
        let mut child = self.clone();
        for _ in 0..random.u32(1..5) {
            match random.u32(..10) {
                0..3 => child.aspects[random.usize(..ASPECTS)] = random.u64(..),
                3..6 => child.statements[random.usize(..USUAL_STATEMENTS)] = None,
                _ => child.statements[random.usize(..USUAL_STATEMENTS)] = Some(random.u64(..)),
            }
        }
        child
    }

    pub(super) fn aspect(&self, aspect: Aspect) -> Rng {
        Rng::with_seed(self.aspects[aspect as usize])
    }

    pub(super) fn statement(&self, number: usize) -> Option<Rng> {
        let lap = (number / STATEMENT_GENES) as u64;
        self.statements[number % STATEMENT_GENES].map(|gene| Rng::with_seed(gene.wrapping_add(lap)))
    }
}
