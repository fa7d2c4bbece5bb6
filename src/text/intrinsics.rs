//! The upgrades of old intrinsics that need a whole module or a whole function. They follow those of LLVM 22.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use crate::ir::{Builder, Context, Function, Global, ItemKind, Opcode, Type, TypeKind, Value};

/// A longer chain of casts is taken for a cycle, which unreachable code may hold.
const MAX_CASTS: usize = 256;

/// Takes the size from lifetime markers, and declares each new name of an intrinsic once, at the end.
pub fn upgrade_declarations(context: &mut Context) {
    for index in 0..context.items.len() {
        let ItemKind::Global(global) = context.items[index].kind else { continue };
        let data = context.global(global);
        if !data.name.starts_with("llvm.") || data.body.is_some() {
            continue;
        }
        let unsized_marker = match context.type_kind(data.value_type) {
            TypeKind::Function { parameters: &[_, address], .. } if data.name.starts_with("llvm.lifetime.") => {
                Some(context.function_type(Type::VOID, vec![address], false))
            }
            _ => None,
        };
        let known = context.find_global(&data.name);
        if known == Some(global) && unsized_marker.is_none() {
            continue;
        }
        let data = &mut context.globals.declared[global.index()];
        if let Some(ty) = unsized_marker {
            (data.value_type, data.signature) = (ty, Default::default());
        }
        data.needs_declaration = *context.globals.names.entry(data.name.as_bytes().into()).or_insert(global) == global;
        context.items[index].kind = ItemKind::Removed;
    }
}

/// Moves each lifetime marker that has a size onto its alloca, or drops it if it marks anything else.
pub fn upgrade_lifetimes(context: &Context, function: &mut Function) {
    let marker = |call: Value| {
        let callee = context.global(function.called_global(call)?);
        let is_start = callee.name.strip_prefix("llvm.lifetime.")?.starts_with("start");
        let &[_, address] = function.call_arguments(call) else { return None };
        (callee.value_type != function.call(call)?.function_type)
            .then(|| (call, is_start, alloca_at(function, address)))
    };
    for (call, is_start, alloca) in function.all_instructions().filter_map(marker).collect::<Vec<_>>() {
        if let Some(alloca) = alloca {
            let attachments = function.attachments(call).to_vec();
            let upgraded = Builder::before(context, function, call).lifetime(is_start, alloca);
            function.set_attachments(upgraded, &attachments);
        }
        function.remove(call);
    }
}

/// Forgets the declarations of lifetime markers of which none is left.
pub fn drop_unused_lifetimes(context: &mut Context, functions: &[Function]) {
    let called =
        |body: &Function| body.all_instructions().filter_map(|call| body.called_global(call)).collect::<Vec<_>>();
    let called: FxHashSet<_> = functions.iter().flat_map(called).collect();
    for (index, data) in context.globals.declared.iter_mut().enumerate() {
        if data.needs_declaration && data.name.starts_with("llvm.lifetime.") && !called.contains(&Global::new(index)) {
            data.needs_declaration = false;
            context.globals.names.remove(data.name.as_bytes());
        }
    }
}

fn alloca_at(function: &Function, address: Value) -> Option<Value> {
    let source = |&value: &Value| {
        let (&base, indices) = function.operands(value).split_first()?;
        let is_cast = matches!(function.opcode(value), Opcode::BitCast | Opcode::AddrSpaceCast | Opcode::GetElementPtr);
        (is_cast && indices.iter().all(|&index| function.as_int(index) == Some(0))).then_some(base)
    };
    std::iter::successors(Some(address), source).take(MAX_CASTS).find(|&value| function.opcode(value) == Opcode::Alloca)
}
