//! Replaces a phi or select of addresses by the one address that it gives, and deletes those that nothing uses.

use super::addresses::cast_address;
use super::{Rewrite, edit};
use crate::ir::{Flags, Position, Value};

pub const FOLD_MERGES: Rewrite = Rewrite {
    name: "fold merged addresses",
    plan: |plans| {
        let slices: Vec<(Value, Value, i64)> = plans.rows("same_slice")?;
        let equal: Vec<(Value, Value)> = plans.rows("merge_equals")?;
        let unused: Vec<Value> = plans.rows("unused_merge")?;
        if slices.is_empty() && equal.is_empty() && unused.is_empty() {
            return Ok(None);
        }
        edit(move |editor| {
            for &(merge, alloca, offset) in &slices {
                let ty = editor.function.ty(merge);
                let mut builder = editor.at(Position::After(alloca), alloca);
                let moved = if offset == 0 { alloca } else { builder.byte_offset(alloca, offset, Flags::empty()) };
                let pointer = cast_address(&mut builder, moved, ty);
                editor.replace(merge, pointer);
            }
            equal.iter().for_each(|&(merge, value)| editor.replace(merge, value));
            unused.iter().for_each(|&merge| editor.function.remove(merge));
            editor.count("phis and selects of addresses folded", slices.len() + equal.len());
            Ok(())
        })
    },
};
