//! Writes a module. What was not changed is copied from the input, and the rest is printed from the IR.

mod body;
mod instructions;
mod items;
mod names;
mod printer;

use std::io::{self, Write};

use rayon::prelude::*;

use body::BodyWriter;
pub use body::Place;
use names::{BlockNumbers, Names};
use printer::Printer;

use super::spelling::readable;
use crate::ir::{Block, Context, Function, Global, Item, ItemKind, Module, Type, Value, Values};

/// So many bodies are printed at a time, in the order of the text, so that the whole output is never in memory.
const BATCH: usize = 128;

/// Writes the text of a module. With `reprint`, all that the IR holds is printed from it rather than copied.
pub fn write(module: &Module, reprint: bool, output: impl Write) -> io::Result<()> {
    let context = &module.context;
    let any_changed = reprint || module.functions.iter().any(Function::is_changed);
    let block_numbers = BlockNumbers::new(module);
    let print_body = |function: &Function| {
        let is_stale = reprint || function.is_changed() || any_changed && function.refers_to_others;
        is_stale.then(|| BodyWriter::new(context, function, Some(&block_numbers), reprint).write(&mut |_| None))
    };
    let print_batch = |batch: &[Function]| batch.par_iter().map(print_body).collect::<Vec<_>>();

    let mut output = io::BufWriter::with_capacity(1 << 18, output);
    let mut copied = 0;
    let mut replace = |range: std::ops::Range<usize>, text: &[u8]| {
        output.write_all(&context.source.text[copied..range.start])?;
        copied = range.end;
        output.write_all(text)
    };
    let body_of =
        |item: &Item| if let ItemKind::Global(global) = item.kind { context.global(global).body } else { None };
    let mut write_items = |items: &[Item], bodies: Vec<Option<Vec<u8>>>| -> io::Result<()> {
        let mut bodies = bodies.into_iter();
        for item in items {
            let body = body_of(item);
            let is_stale = reprint || item.upgraded || any_changed && item.refers_to_others;
            if item.kind == ItemKind::Removed || item.kind == ItemKind::UseListOrder && any_changed {
                let ends_line = context.source.text.get(item.span.end as usize) == Some(&b'\n');
                replace(item.span.start as usize..item.span.end as usize + usize::from(ends_line), b"")?;
            } else if is_stale
                && !matches!(
                    item.kind,
                    ItemKind::Target | ItemKind::Verbatim | ItemKind::Summary | ItemKind::UseListOrder
                )
            {
                let mut printer =
                    Printer { block_numbers: Some(&block_numbers), ..Printer::new(context, &context.initializers) };
                printer.item(item.kind, body.map(|index| &module.functions[index]));
                replace(item.definition as usize..item.span.end as usize, &printer.text)?;
            }
            if let Some((index, text)) = body.and_then(|index| Some((index, bodies.next()??))) {
                replace(module.functions[index].body.range(), &text)?;
            }
        }
        Ok(())
    };
    // Each batch is printed while the one before it is written.
    let (mut items, mut ready) = (&context.items[..], Vec::new());
    for (first, batch) in (0..).step_by(BATCH).zip(module.functions.chunks(BATCH)) {
        let earlier;
        (earlier, items) = items.split_at(items.iter().take_while(|item| body_of(item) != Some(first)).count());
        let bodies = std::mem::take(&mut ready);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| ready = print_batch(batch));
            write_items(earlier, bodies)
        })?;
    }
    write_items(items, ready)?;
    let end = context.source.text.len();
    replace(end..end, &new_declarations(context))?;
    output.flush()
}

/// The intrinsics that upgrades renamed, and the globals that rewrites added, in an order that threads do not affect.
fn new_declarations(context: &Context) -> Vec<u8> {
    let mut added: Vec<_> =
        context.globals.added.iter().filter(|it| it.needs_declaration || it.bytes.is_some()).collect();
    added.sort_by_key(|global| &global.name);
    let mut printer = Printer::new(context, &context.initializers);
    for global in context.globals.declared.iter().filter(|global| global.needs_declaration).chain(added) {
        let Some(bytes) = &global.bytes else {
            printer.put("\n").header(global, None).put("\n");
            continue;
        };
        let (name, size, text) = (&global.name, bytes.len(), super::spelling::escape(bytes));
        let alignment = global.alignment.unwrap_or(1);
        printer
            .put(&format!("\n@{name} = private unnamed_addr constant [{size} x i8] c\"{text}\", align {alignment}\n"));
    }
    printer.text
}

/// The text of a function, with the comment lines that `annotate` gives for each place. They need their own `;`.
pub fn annotated_function(
    context: &Context,
    function: &Function,
    mut annotate: impl FnMut(Place) -> Option<String>,
) -> Vec<u8> {
    let mut printer = Printer::new(context, &context.initializers);
    printer.header(context.global(function.global), Some(function)).put(" ");
    printer.text.extend(BodyWriter::new(context, function, None, false).write(&mut annotate));
    printer.put("\n");
    printer.text
}

fn printed<'a>(mut printer: Printer<'a>, print: impl FnOnce(&mut Printer<'a>)) -> String {
    print(&mut printer);
    readable(&printer.text)
}

pub fn type_text(context: &Context, ty: Type) -> String {
    printed(Printer::new(context, &context.initializers), |printer| _ = printer.ty(ty))
}

/// A global's name with its `@`.
pub fn global_text(context: &Context, global: Global) -> String {
    printed(Printer::new(context, &context.initializers), |printer| _ = printer.global(global))
}

/// A constant with its type.
pub(super) fn constant_text(context: &Context, values: &Values, constant: Value) -> String {
    printed(Printer::new(context, values), |printer| _ = printer.typed(constant))
}

/// A value as an operand, without its type, and numbered as in the input.
pub fn value_text(context: &Context, function: &Function, value: Value) -> String {
    printed(Printer::within(context, function, Names::default()), |printer| _ = printer.value(value))
}

/// An instruction as it is now, without its attachments, and numbered as in the input.
pub fn instruction_text(context: &Context, function: &Function, instruction: Value) -> String {
    printed(Printer::within(context, function, Names::default()), |printer| printer.operation(instruction))
}

/// A value as `query` prints it and `--facts` reads it. An instruction without a result goes by its whole text.
pub fn row_text(context: &Context, function: &Function, value: Value) -> String {
    let is_nameless = function.is_instruction(value) && function.ty(value) == Type::VOID;
    if is_nameless { instruction_text(context, function, value) } else { value_text(context, function, value) }
}

/// A block's name with its `%`, numbered as in the input.
pub fn block_text(function: &Function, block: Block) -> String {
    let mut text = vec![b'%'];
    Names::default().put_block(&mut text, function, block);
    readable(&text)
}
