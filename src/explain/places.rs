//! Where things are: lines of the input, and places and variables of the source by its debug info.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::model::SourcePlace;
use crate::ir::{Context, Function, Metadata, Span, Symbol, Value, is_unprintable};

/// Longer chains of `inlinedAt` are taken for cycles.
const MOST_FRAMES: usize = 256;

/// The offset of each newline of the input.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn new(context: &Context) -> Lines {
        Lines(memchr::memchr_iter(b'\n', &context.source.text).collect())
    }

    pub fn of(&self, span: Span) -> usize {
        self.0.partition_point(|&newline| newline < span.start as usize) + 1
    }
}

fn string(context: &Context, node: Metadata, field: &str) -> Option<String> {
    let bytes = crate::text::unescape(context.node(node).field(field)?.string()?.as_bytes());
    Some(String::from_utf8_lossy(&bytes).replace(is_unprintable, "\u{fffd}"))
}

/// The place of a location or a variable.
pub fn place(context: &Context, node: Metadata) -> Option<SourcePlace> {
    let number = |field| usize::try_from(context.node(node).field(field)?.int()?).ok();
    let file =
        context.node_field(node, "file").or_else(|| context.node_field(context.node_field(node, "scope")?, "file"))?;
    Some(SourcePlace {
        file: string(context, file, "filename")?,
        directory: string(context, file, "directory").unwrap_or_default(),
        line: number("line").filter(|&line| line > 0)?,
        column: number("column").unwrap_or(0),
    })
}

/// The place of an instruction, and then those of the calls that it was inlined at.
pub fn frames(context: &Context, function: &Function, instruction: Value) -> impl Iterator<Item = SourcePlace> {
    let caller = |&location: &Metadata| context.node_field(location, "inlinedAt");
    let locations = successors(function.attachment(instruction, Symbol::DBG), caller).take(MOST_FRAMES);
    locations.filter_map(|location| place(context, location))
}

/// The innermost place of an instruction that is in the function's own file, and so not in an inlined library.
pub fn own_place(context: &Context, function: &Function, instruction: Value) -> Option<SourcePlace> {
    let frames: Vec<_> = frames(context, function, instruction).collect();
    frames.iter().find(|frame| frames.last().is_some_and(|outermost| outermost.file == frame.file)).cloned()
}

/// The source variables that live in each value or hold it.
pub struct Variables(FxHashMap<Value, Vec<Metadata>>);

impl Variables {
    pub fn new(function: &Function) -> Variables {
        let mut variables = FxHashMap::<_, Vec<_>>::default();
        for instruction in function.all_instructions() {
            let Some(record) = function.debug_record(instruction) else { continue };
            for &value in function.operands(instruction).iter().filter(|&&value| !function.is_constant(value)) {
                variables.entry(value).or_default().push(record.variable);
            }
        }
        Variables(variables)
    }

    pub fn of(&self, context: &Context, function: &Function, value: Value) -> Vec<Metadata> {
        let attachments = function.as_global(value).map_or(&[][..], |global| &context.global(global).attachments);
        let globals = attachments.iter().filter_map(|attachment| context.node_field(attachment.node, "var"));
        self.0.get(&value).into_iter().flatten().copied().chain(globals).collect()
    }
}

pub fn variable_name(context: &Context, variable: Metadata) -> Option<String> {
    string(context, variable, "name")
}
