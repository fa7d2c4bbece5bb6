//! Replaces a phi or select of addresses by the one address that it gives, and deletes those that nothing uses.
//! A comparison of addresses is replaced by its known answer.

use super::{Rewrite, edit};
use crate::ir::{Type, Value};

pub const FOLD_MERGES: Rewrite = Rewrite {
    name: "fold merged addresses",
    plan: |plans| {
        let slices: Vec<(Value, Value, i64)> = plans.rows("same_slice")?;
        let equal: Vec<(Value, Value)> = plans.rows("merge_equals")?;
        let unused: Vec<Value> = plans.rows("unneeded")?;
        let answers: Vec<(Value, i64)> = plans.rows("known_comparison")?;
        if slices.is_empty() && equal.is_empty() && unused.is_empty() && answers.is_empty() {
            return Ok(None);
        }
        edit(move |editor| {
            for &(merge, alloca, offset) in &slices {
                let pointer = editor.address_in(alloca, offset, editor.function.ty(merge));
                editor.replace(merge, pointer);
            }
            equal.iter().for_each(|&(merge, value)| editor.replace(merge, value));
            unused.iter().for_each(|&merge| editor.function.remove(merge));
            for &(test, truth) in &answers {
                let answer = editor.function.const_int(Type::I1, truth);
                editor.replace(test, answer);
            }
            editor.count("comparisons of addresses folded", answers.len());
            editor.count("phis and selects of addresses folded", slices.len() + equal.len());
            Ok(())
        })
    },
};
