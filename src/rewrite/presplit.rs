//! Cuts a copy that is made by an integer load and store into narrower ones.

use rustc_hash::FxHashMap;

use super::plans::Planned;
use super::{Rewrite, edit};
use crate::ir::{Type, Value};

pub const PRESPLIT: Rewrite = Rewrite {
    name: "pre-split integer copies",
    plan: |plans| {
        let Some(cuts) = plans.any::<(Value, u64)>("copy_cut")? else { return Ok(None) };
        let replaced: Vec<Value> = plans.rows("replaced_copy")?;
        edit(move |editor| {
            let mut loaded = FxHashMap::default();
            for cuts in cuts.chunk_by(|one, other| one.0 == other.0) {
                let store = cuts[0].0;
                let load = editor.operand(store, 0)?;
                let mut from = 0;
                for until in cuts.iter().map(|cut| cut.1).chain([editor.size_of(editor.function.ty(load))?]) {
                    let size = until.checked_sub(from).filter(|&size| size > 0).or_lacks("a cut inside the store")?;
                    let piece = match loaded.get(&(load, from, size)) {
                        Some(&piece) => piece,
                        None => editor.load_part(load, from, Type::int(8 * size as u32))?,
                    };
                    loaded.insert((load, from, size), piece);
                    editor.store_part(store, from, piece)?;
                    from = until;
                }
                editor.function.remove(store);
                editor.count("integer copies pre-split", 1);
            }
            replaced.iter().for_each(|&load| editor.function.remove(load));
            Ok(())
        })
    },
};
