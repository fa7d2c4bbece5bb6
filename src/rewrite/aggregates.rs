//! Turns a load or store of a struct or array into one for each of its scalars.

use std::ops::Range;

use super::plans::Planned;
use super::{Editor, Malformed, Rewrite, edit};
use crate::ir::{Context, Opcode, Type, TypeKind, Value, ValueKind};

pub const SPLIT_AGGREGATES: Rewrite = Rewrite {
    name: "split aggregate accesses",
    plan: |plans| {
        let Some(accesses) = plans.any::<Value>("split_aggregate")? else { return Ok(None) };
        edit(move |editor| {
            for &access in &accesses {
                let split = if editor.function.opcode(access) == Opcode::Load { split_load } else { split_store };
                split(editor, access)?;
            }
            editor.count("aggregate loads and stores split", accesses.len());
            Ok(())
        })
    },
};

struct Leaf {
    path: Vec<u32>,
    offset: u64,
    ty: Type,
}

fn leaves(context: &Context, ty: Type) -> Result<Vec<Leaf>, Malformed> {
    let (mut found, mut pending) = (Vec::new(), vec![Leaf { path: Vec::new(), offset: 0, ty }]);
    while let Some(part) = pending.pop() {
        let members: Vec<_> = match context.type_kind(part.ty) {
            TypeKind::Struct { fields, .. } => context
                .field_offsets(part.ty)
                .or_lacks("a sized type")?
                .iter()
                .copied()
                .zip(fields.iter().copied())
                .collect(),
            TypeKind::Array { length, element } => {
                let stride = context.alloc_size(element).or_lacks("a sized type")?;
                (0..length).map(|index| (index * stride, element)).collect()
            }
            _ => {
                found.push(part);
                continue;
            }
        };
        for (index, (offset, ty)) in members.into_iter().enumerate().rev() {
            pending.push(Leaf { path: [&part.path[..], &[index as u32]].concat(), offset: part.offset + offset, ty });
        }
    }
    Ok(found)
}

fn split_load(editor: &mut Editor, load: Value) -> Result<(), Malformed> {
    let ty = editor.function.ty(load);
    let mut whole = editor.function.const_poison(ty);
    for leaf in leaves(editor.context, ty)? {
        let part = editor.load_part(load, leaf.offset, leaf.ty)?;
        whole = editor.before(load).insert_value(whole, part, &leaf.path);
    }
    editor.replace(load, whole);
    Ok(())
}

fn split_store(editor: &mut Editor, store: Value) -> Result<(), Malformed> {
    let whole = editor.operand(store, 0)?;
    let (context, ty) = (editor.context, editor.function.ty(whole));
    let mut covered = 0;
    for leaf in leaves(context, ty)? {
        clear_padding(editor, store, covered..leaf.offset)?;
        covered = leaf.offset + context.store_size(leaf.ty).or_lacks("a sized type")?;
        let part = constant_member(editor, whole, &leaf)
            .unwrap_or_else(|| editor.before(store).extract_value(whole, &leaf.path));
        editor.store_part(store, leaf.offset, part)?;
    }
    clear_padding(editor, store, covered..context.store_size(ty).or_lacks("a sized type")?)?;
    editor.function.remove(store);
    Ok(())
}

/// A store makes the padding undef. What was there before may be poison, so it cannot stay.
fn clear_padding(editor: &mut Editor, store: Value, gap: Range<u64>) -> Result<(), Malformed> {
    const WIDEST: u64 = 1 << 19;
    for offset in gap.clone().step_by(WIDEST as usize) {
        let undef = editor.function.const_undef(Type::int(8 * (gap.end - offset).min(WIDEST) as u32));
        editor.store_part(store, offset, undef)?;
    }
    Ok(())
}

fn constant_member(editor: &mut Editor, mut value: Value, leaf: &Leaf) -> Option<Value> {
    let function = &mut *editor.function;
    for &index in &leaf.path {
        value = match function.kind(value) {
            ValueKind::Aggregate => *function.operands(value).get(index as usize)?,
            ValueKind::Zero => return Some(function.const_zero(leaf.ty)),
            ValueKind::Undef => return Some(function.const_undef(leaf.ty)),
            ValueKind::Poison => return Some(function.const_poison(leaf.ty)),
            _ => return None,
        };
    }
    Some(value)
}
