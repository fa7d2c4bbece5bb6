//! Feeds a search for minima or maxima its starting rows a few at a time, and lets each turn settle.
//!
//! Every passing value of a lattice leaves rows behind. If all rows started at once, each would meet the passing values
//! of all that it rests on, and a ladder of joins would cost the square of its length, or more. The result is the same.

use std::cmp::Reverse;

use super::{Cell, Lattice};

/// A new row leads to the next within so many rounds, or to none.
#[cfg(feature = "compiled")]
const QUIET_ROUNDS: u8 = 3;

/// How many rows start together.
struct Pace {
    /// No more than this take one turn, since their square costs less than the extra rounds do in usual code.
    at_once: usize,
    per_turn: usize,
}

/// Most searches for minima, as the climbs to dominators, are short and have many starting rows.
const FOR_MINIMA: Pace = Pace { at_once: 512, per_turn: 16 };
/// Each starting row of a search for maxima, as a walk through a loop, may reach every key.
const FOR_MAXIMA: Pace = Pace { at_once: 32, per_turn: 4 };

/// Puts the starting rows of a search in their order, and says how many make a turn.
///
/// The greatest values go first. But a minimum may spread up or down the keys, so it gets one sweep each way: the rows
/// whose value is below their key go before the others, from the lowest key up.
pub fn arrange<T>(sought: Lattice, rows: &mut [T], cells: impl Fn(&T) -> &[Cell]) -> usize {
    let pace = if sought == Lattice::Min { FOR_MINIMA } else { FOR_MAXIMA };
    if rows.len() <= pace.at_once {
        return rows.len();
    }
    let sweep = |row: &[Cell]| match *row {
        [.., value] if sought == Lattice::Max => Some(Reverse(value)),
        [key, .., value] if value >= key => Some(Reverse(value)),
        _ => None,
    };
    rows.sort_unstable_by(|one, other| (sweep(cells(one)), cells(one)).cmp(&(sweep(cells(other)), cells(other))));
    pace.per_turn
}

/// The turns of an ascent program, which can only be fed from within.
#[cfg(feature = "compiled")]
pub struct Turns<'a, const WIDTH: usize> {
    pub first: &'a [[Cell; WIDTH]],
    waiting: std::cell::Cell<&'a [[Cell; WIDTH]]>,
    per_turn: usize,
    rounds_left: std::cell::Cell<u8>,
}

#[cfg(feature = "compiled")]
impl<'a, const WIDTH: usize> Turns<'a, WIDTH> {
    pub fn new(sought: Lattice, rows: &'a mut [[Cell; WIDTH]]) -> Self {
        let per_turn = arrange(sought, rows, |row| row);
        let (first, waiting) = rows.split_at(per_turn);
        Turns { first, waiting: waiting.into(), per_turn, rounds_left: QUIET_ROUNDS.into() }
    }

    pub fn has_more(&self) -> bool {
        !self.waiting.get().is_empty()
    }

    /// Notes that the turn at hand is still giving rows.
    #[inline]
    pub fn go_on(&self) {
        self.rounds_left.set(QUIET_ROUNDS);
    }

    /// The rows that start in this round.
    pub fn round(&self) -> &'a [[Cell; WIDTH]] {
        if let Some(left) = self.rounds_left.get().checked_sub(1) {
            self.rounds_left.set(left);
            return &[];
        }
        let (now, later) = self.waiting.get().split_at(self.waiting.get().len().min(self.per_turn));
        self.waiting.set(later);
        now
    }
}

#[cfg(all(test, feature = "compiled"))]
mod tests {
    use super::*;

    #[test]
    fn every_row_starts_once_and_none_while_a_turn_goes_on() {
        for count in [0, 1, FOR_MINIMA.at_once, FOR_MINIMA.at_once + 1, 1000] {
            let mut rows = Vec::from_iter((0..count as Cell).rev().map(|cell| [cell]));
            let turns = Turns::new(Lattice::Min, &mut rows);
            assert_eq!(turns.has_more(), count > FOR_MINIMA.at_once);
            let mut started = turns.first.to_vec();
            while turns.has_more() {
                turns.go_on();
                assert!((0..QUIET_ROUNDS).all(|_| turns.round().is_empty()));
                started.extend(turns.round());
            }
            assert!(count <= FOR_MINIMA.at_once || started.is_sorted());
            started.sort_unstable();
            assert_eq!(started, Vec::from_iter((0..count as Cell).map(|cell| [cell])));
        }
    }

    #[test]
    fn rows_that_lead_back_start_last_and_from_the_far_end() {
        let mut rows = Vec::from_iter((1..=300).flat_map(|key| [[key, key + 1], [key, 0]]));
        Turns::new(Lattice::Min, &mut rows);
        assert_eq!([rows[0], rows[299], rows[300], rows[599]], [[1, 0], [300, 0], [300, 301], [1, 2]]);
    }

    #[test]
    fn the_greatest_values_start_first() {
        let mut rows = Vec::from_iter((0..100).map(|cell| [cell % 7, cell]));
        assert_eq!(Turns::new(Lattice::Max, &mut rows).first, [[1, 99], [0, 98], [6, 97], [5, 96]]);
    }
}
