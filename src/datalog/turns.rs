//! Feeds a search for minima or maxima its starting rows a few at a time, and lets each turn settle.
//!
//! Every passing value of a lattice leaves rows behind. If all rows started at once, each would meet the passing values
//! of all that it rests on, and a ladder of joins would cost the square of its length, or more. The result is the same.

use std::cell;
use std::cmp::Reverse;

use super::Cell;

/// A new row leads to the next within so many rounds, or to none.
const QUIET_ROUNDS: u8 = 3;

/// How many rows start together.
struct Pace {
    /// No more than this take one turn, since their square costs less than the extra rounds do in usual code.
    at_once: usize,
    per_turn: usize,
}

/// Most searches for minima, as the climbs to dominators, are short and have many starting rows.
const FOR_MINIMA: Pace = Pace { at_once: 512, per_turn: 32 };
/// Each starting row of a search for maxima, as a walk through a loop, may reach every key.
const FOR_MAXIMA: Pace = Pace { at_once: 32, per_turn: 4 };

pub struct Turns<'a, const WIDTH: usize> {
    pub first: &'a [[Cell; WIDTH]],
    waiting: cell::Cell<&'a [[Cell; WIDTH]]>,
    per_turn: usize,
    rounds_left: cell::Cell<u8>,
}

impl<'a, const WIDTH: usize> Turns<'a, WIDTH> {
    /// A minimum may spread up or down the keys, so there is one sweep each way. The rows whose value is below their
    /// key go first, from the lowest key up, and then the others, from the greatest value down.
    pub fn for_minima(rows: &'a mut [[Cell; WIDTH]]) -> Self {
        Turns::of(rows, FOR_MINIMA, |rows| {
            rows.sort_unstable_by_key(|row| match row[..] {
                [key, .., value] if value >= key => (Some(Reverse(value)), *row),
                _ => (None, *row),
            });
        })
    }

    /// The greatest values go first.
    pub fn for_maxima(rows: &'a mut [[Cell; WIDTH]]) -> Self {
        Turns::of(rows, FOR_MAXIMA, |rows| rows.sort_unstable_by_key(|row| Reverse(row.last().copied())))
    }

    fn of(rows: &'a mut [[Cell; WIDTH]], Pace { at_once, per_turn }: Pace, sort: fn(&mut [[Cell; WIDTH]])) -> Self {
        let count = if rows.len() > at_once { per_turn } else { rows.len() };
        if count < rows.len() {
            sort(rows);
        }
        let (first, waiting) = rows.split_at(count);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_starts_once_and_none_while_a_turn_goes_on() {
        for count in [0, 1, FOR_MINIMA.at_once, FOR_MINIMA.at_once + 1, 1000] {
            let mut rows = Vec::from_iter((0..count as Cell).rev().map(|cell| [cell]));
            let turns = Turns::for_minima(&mut rows);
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
        Turns::for_minima(&mut rows);
        assert_eq!([rows[0], rows[299], rows[300], rows[599]], [[1, 0], [300, 0], [300, 301], [1, 2]]);
    }

    #[test]
    fn the_greatest_values_start_first() {
        let mut rows = Vec::from_iter((0..100).map(|cell| [cell % 7, cell]));
        assert_eq!(Turns::for_maxima(&mut rows).first, [[1, 99], [0, 98], [6, 97], [5, 96]]);
    }
}
