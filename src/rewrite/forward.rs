//! Gives a field of an alloca a private shadow: stores write both, and loads read the shadow.
//! If nothing else reads the alloca, its own stores then go.

use rustc_hash::FxHashMap;

use super::debug::Variables;
use super::plans::Planned;
use super::{Rewrite, edit};
use crate::ir::{Opcode, Type, Value};

pub const FORWARD: Rewrite = Rewrite {
    name: "forward past read-only escapes",
    plan: |plans| {
        let Some(fields) = plans.any::<(Value, Value, i64, Type)>("shadow")? else { return Ok(None) };
        let accesses: Vec<(Value, Value)> = plans.rows("shadowed")?;
        edit(move |editor| {
            let mut shadows = FxHashMap::default();
            for &(first, alloca, _, ty) in &fields {
                let pointer = editor.function.ty(alloca);
                let shadow = editor.before(alloca).alloca(ty, pointer, 1);
                editor.take_over(shadow, alloca);
                editor.name_after(shadow, alloca, ".shadow");
                shadows.insert(first, (shadow, ty));
            }
            for &(access, first) in &accesses {
                let &(shadow, ty) = shadows.get(&first).or_lacks("a shadow")?;
                let written = match editor.function.opcode(access) {
                    Opcode::Load => {
                        let value = editor.before(access).load(ty, shadow, 1);
                        editor.replace(access, value);
                        editor.count("loads forwarded past a read-only escape", 1);
                        continue;
                    }
                    Opcode::Store => editor.operand(access, 0)?,
                    _ => editor.function.const_undef(ty),
                };
                editor.before(access).store(written, shadow, 1);
            }
            Ok(())
        })
    },
};

pub const DELETE_UNREAD: Rewrite = Rewrite {
    name: "delete writes that nothing reads",
    plan: |plans| {
        let Some(writes) = plans.any::<(Value, Value)>("unread_write")? else { return Ok(None) };
        edit(move |editor| {
            // A debugger must not show what is left there as the variable.
            Variables::take(editor, &writes.iter().map(|&(alloca, _)| alloca).collect::<Vec<_>>());
            writes.iter().for_each(|&(_, write)| editor.function.remove(write));
            editor.count("unread writes deleted", writes.len());
            Ok(())
        })
    },
};
