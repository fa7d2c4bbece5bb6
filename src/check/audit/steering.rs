//! Chooses the functions to generate, so that most are ones in which an edit has a say.
//!
//! A new function is the best of several, by how many of the edit's rarer words it has. Once an edit has fired, or has
//! changed some output, many of the functions are near copies of those in which it did.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edits::{Edit, Edits};
use crate::check::generate::{Genome, Target};
use crate::datalog::front;

/// How many functions show how rare each word is.
const SAMPLE: usize = 200;
/// A steered function is the best of so many.
const CONTESTANTS: usize = 12;
/// How many relations deep the words of an edit are looked for.
const DEPTH: usize = 2;

/// What decides a function and its trial.
#[derive(Clone)]
pub struct Candidate {
    pub genome: Genome,
    /// Indices into `Target::ALL`, and into the lists of passes.
    pub target: usize,
    pub pipeline: usize,
    /// It has this in common with its ancestor.
    family: u64,
}

/// How far an edit has got in a function.
#[derive(Clone, Copy, PartialEq, PartialOrd, Default)]
pub enum Reach {
    #[default]
    Nowhere,
    Fired,
    Changed,
}

/// Candidates, by their family. Each family is drawn from as often, so that none crowds the others out.
#[derive(Default)]
struct Pool(indexmap::IndexMap<u64, Vec<Candidate>>);

impl Pool {
    fn draw(&self, random: &mut Rng) -> Option<&Candidate> {
        let family = random.choice(self.0.values())?;
        random.choice(family)
    }
}

/// What is known of where one edit has a say.
struct Trail {
    /// The words that suggest it, with the worth of each.
    worth: FxHashMap<String, f64>,
    fired: Pool,
    changed: Pool,
}

pub struct Steering {
    trails: Vec<Trail>,
    pipelines: usize,
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

/// What a function says, and what the globals that it names do.
fn with_surroundings(function: &str) -> FxHashSet<&str> {
    let names: FxHashSet<_> = function.split('@').skip(1).filter_map(|rest| words(rest).next()).collect();
    let named = Target::definitions().iter().filter(|(name, _)| names.contains(name));
    words(function).chain(named.flat_map(|(_, text)| words(text))).collect()
}

/// Gives `weight` to each word in quotes, and shares it among those of the rules for each relation.
fn weigh(edits: &Edits, mentioned: &[&str], weight: f64, depth: usize, worth: &mut FxHashMap<String, f64>) {
    let (program, sources) = (edits.rules.program(), edits.rules.sources());
    for &word in mentioned {
        let relation = program.relation_ids.get(word).map(|&id| &program.relations[id]);
        // An input such as `marked_volatile` has its word in its name.
        let is_literal = word.starts_with('"') || relation.is_some_and(|relation| relation.rules.is_empty());
        for part in words(word).flat_map(|whole| whole.split('_').chain([whole])).filter(|_| is_literal) {
            worth.entry(part.to_owned()).and_modify(|known| *known = known.max(weight)).or_insert(weight);
        }
        for &rule in relation.filter(|_| depth > 0).map_or(&[][..], |relation| &relation.rules) {
            let rule = &program.rules[rule];
            let inner: Vec<_> = front::words(sources.text(rule.head.span.to(rule.header.span))).collect();
            weigh(edits, &inner, weight / 8.0, depth - 1, worth);
        }
    }
}

impl Steering {
    pub fn new(edits: &Edits, pipelines: usize) -> Steering {
        let mut random = Rng::with_seed(0);
        let function = |index: usize| Target::ALL[index % Target::ALL.len()].function(0, &Genome::random(&mut random));
        let sample: Vec<_> = (0..if edits.list.is_empty() { 0 } else { SAMPLE }).map(function).collect();
        let sample: Vec<_> = sample.iter().map(|function| with_surroundings(function)).collect();
        let trail = |edit: &Edit| {
            let mut worth = FxHashMap::default();
            for (mentioned, weight) in [(&edit.new_words, 1.0), (&edit.kept_words, 0.3)] {
                weigh(edits, &mentioned.iter().map(String::as_str).collect::<Vec<_>>(), weight, DEPTH, &mut worth);
            }
            for (word, weight) in &mut worth {
                let count = sample.iter().filter(|words| words.contains(word.as_str())).count();
                *weight *= ((1 + SAMPLE) as f64 / (1 + count) as f64).ln();
            }
            Trail { worth, fired: Pool::default(), changed: Pool::default() }
        };
        Steering { trails: edits.list.iter().map(trail).collect(), pipelines }
    }

    pub fn next(&self, random: &mut Rng) -> Candidate {
        let Some(trail) = random.choice(&self.trails) else { return self.fresh(random) };
        let parent = match random.u32(..10) {
            0..5 => trail.changed.draw(random).or_else(|| trail.fired.draw(random)),
            5 => trail.fired.draw(random),
            6 => return self.fresh(random),
            _ => None,
        };
        if let Some(parent) = parent {
            return Candidate { genome: parent.genome.mutated(random), ..parent.clone() };
        }
        let scored = |candidate: Candidate| {
            let text = Target::ALL[candidate.target].function(0, &candidate.genome);
            let present = with_surroundings(&text);
            let worth = trail.worth.iter().filter(|(word, _)| present.contains(word.as_str())).map(|each| each.1);
            // A long function has more words, and more that stands in the way.
            (worth.sum::<f64>() / (text.len() as f64).sqrt(), candidate)
        };
        let contestants = (0..CONTESTANTS).map(|_| self.fresh(random)).map(scored);
        contestants.max_by(|one, other| one.0.total_cmp(&other.0)).expect("there are contestants").1
    }

    fn fresh(&self, random: &mut Rng) -> Candidate {
        let (target, pipeline) = (random.usize(..Target::ALL.len()), random.usize(..self.pipelines));
        Candidate { genome: Genome::random(random), target, pipeline, family: random.u64(..) }
    }

    /// Takes in how far each edit has got in a candidate.
    pub fn learn(&mut self, candidate: &Candidate, reaches: &[Reach]) {
        for (trail, reach) in self.trails.iter_mut().zip(reaches) {
            let pool = match reach {
                Reach::Nowhere => continue,
                Reach::Fired => &mut trail.fired,
                Reach::Changed => &mut trail.changed,
            };
            pool.0.entry(candidate.family).or_default().push(candidate.clone());
        }
    }
}
