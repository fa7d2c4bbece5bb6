//! Feeds a search for minima its starting rows a few at a time, the lowest first, and lets each turn settle.
//!
//! Every passing value of a lattice leaves rows behind. If all rows started at once, each would meet the passing values
//! of all that it rests on, and a ladder of joins would cost the square of its length, or more. The result is the same.

use std::cell;

use super::Cell;

/// No more than this take one turn together, since their square costs less than the extra rounds do in usual code.
const ROWS_AT_ONCE: usize = 512;
const ROWS_PER_TURN: usize = 64;
/// A new row leads to the next within so many rounds, or to none.
const QUIET_ROUNDS: u8 = 3;

pub struct Turns<'a, const WIDTH: usize> {
    pub first: &'a [[Cell; WIDTH]],
    waiting: cell::Cell<&'a [[Cell; WIDTH]]>,
    rounds_left: cell::Cell<u8>,
}

impl<'a, const WIDTH: usize> Turns<'a, WIDTH> {
    pub fn of(rows: &'a mut [[Cell; WIDTH]]) -> Self {
        let count = if rows.len() > ROWS_AT_ONCE { ROWS_PER_TURN } else { rows.len() };
        if count < rows.len() {
            rows.sort_unstable();
        }
        let (first, waiting) = rows.split_at(count);
        Turns { first, waiting: waiting.into(), rounds_left: QUIET_ROUNDS.into() }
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
        let (now, later) = self.waiting.get().split_at(self.waiting.get().len().min(ROWS_PER_TURN));
        self.waiting.set(later);
        now
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_starts_once_and_none_while_a_turn_goes_on() {
        for count in [0, 1, ROWS_AT_ONCE, ROWS_AT_ONCE + 1, 1000] {
            let mut rows = Vec::from_iter((0..count as Cell).rev().map(|cell| [cell]));
            let turns = Turns::of(&mut rows);
            assert_eq!(turns.has_more(), count > ROWS_AT_ONCE);
            let mut started = turns.first.to_vec();
            while turns.has_more() {
                turns.go_on();
                assert!((0..QUIET_ROUNDS).all(|_| turns.round().is_empty()));
                started.extend(turns.round());
            }
            assert!(count <= ROWS_AT_ONCE || started.is_sorted());
            started.sort_unstable();
            assert_eq!(started, Vec::from_iter((0..count as Cell).map(|cell| [cell])));
        }
    }
}
