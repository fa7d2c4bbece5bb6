//! Tells when the rounds of a pass will not end.

use crate::ir::Function;

/// Edited rules may always make a function of so many values.
const MOST_VALUES: usize = 50_000;

/// Watches the rounds of one pass on one function.
pub struct Patience {
    first_size: usize,
    /// How large the function was when it had last doubled, and how often it has.
    doubled_size: usize,
    doublings: usize,
}

impl Patience {
    pub fn new(function: &Function) -> Self {
        Patience { first_size: function.value_count(), doubled_size: function.value_count(), doublings: 0 }
    }

    /// Why round `number`, which has work, should not be applied.
    pub fn complaint(&mut self, number: usize, function: &Function, is_edited: bool) -> Option<String> {
        // Each round of sound rules takes something away, so they end long before this.
        let (most_rounds, size) = (300 + self.first_size, function.value_count());
        if size >= 2 * self.doubled_size {
            (self.doubled_size, self.doublings) = (size, self.doublings + 1);
        }
        if number > most_rounds {
            return Some(format!("keeps coming back, after {most_rounds} rounds"));
        }
        // A plan that multiplies the function would use up all memory first.
        let is_swelling = is_edited && self.doublings >= 3 && size > MOST_VALUES.max(64 * self.first_size);
        is_swelling.then(|| format!("keeps coming back, and the function has grown to {size} values"))
    }
}
