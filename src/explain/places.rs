//! Where things are: places and variables of the source by its debug info.

use std::iter::successors;

use rustc_hash::FxHashMap;

use super::model::SourcePlace;
use crate::ir::{Block, Context, Function, Metadata, Span, Symbol, Value, is_unprintable};

/// Longer chains of `inlinedAt` are taken for cycles.
const MOST_FRAMES: usize = 256;

pub fn string(context: &Context, node: Metadata, field: &str) -> Option<String> {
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
    let own = function.attachment(instruction, Symbol::DBG).into_iter();
    own.flat_map(|location| locations(context, location)).filter_map(|location| place(context, location))
}

/// A location, and then those of the calls that it was inlined at.
fn locations(context: &Context, location: Metadata) -> impl Iterator<Item = Metadata> {
    successors(Some(location), |&inner| context.node_field(inner, "inlinedAt")).take(MOST_FRAMES)
}

/// The innermost place of an instruction that is in the function's own file, and so not in an inlined library.
pub fn own_place(context: &Context, function: &Function, instruction: Value) -> Option<SourcePlace> {
    let frames: Vec<_> = frames(context, function, instruction).collect();
    frames.iter().find(|frame| frames.last().is_some_and(|outermost| outermost.file == frame.file)).cloned()
}

/// The scopes around a node, from the inside out.
fn scopes(context: &Context, node: Metadata) -> impl Iterator<Item = Metadata> {
    successors(Some(node), |&inner| context.node_field(inner, "scope")).take(MOST_FRAMES)
}

/// Whether a type or a function belongs to the standard library of C++ or Rust.
pub fn is_in_standard_library(context: &Context, node: Metadata) -> bool {
    let outermost = scopes(context, node).filter(|&scope| context.node(scope).kind == "DINamespace").last();
    let name = outermost.and_then(|namespace| string(context, namespace, "name"));
    name.is_some_and(|name| ["std", "core", "alloc", "__gnu_cxx", "hashbrown"].contains(&name.as_str()))
}

/// "C", "C++" or "Rust".
pub fn language(context: &Context, function: &Function) -> &'static str {
    let unit = context.global(function.global).attachments.iter().find_map(|it| context.node_field(it.node, "unit"));
    match unit.and_then(|unit| context.node(unit).field("language")?.text()).unwrap_or_default() {
        "DW_LANG_Rust" => "Rust",
        name if name.contains("plus_plus") => "C++",
        _ => "C",
    }
}

/// A place in one call of a function, which may have been inlined.
pub struct Frame {
    pub place: SourcePlace,
    /// The function's `DISubprogram`. Without debug info there is none, and the place is in the IR.
    pub scope: Option<Metadata>,
    call: Option<Metadata>,
    /// How many calls it has been inlined through.
    pub depth: usize,
    /// It is in code that is installed, and not the user's to change.
    pub is_library: bool,
}

impl Frame {
    /// A location at line 0 has the place of its function.
    pub fn of(context: &Context, location: Metadata) -> Option<Frame> {
        let scope = scopes(context, location).find(|&scope| context.node(scope).kind == "DISubprogram")?;
        let place = place(context, location).or_else(|| place(context, scope))?;
        let path = std::path::Path::new(&place.directory).join(&place.file);
        let is_installed = ["/usr/include", "/usr/lib", "/usr/bin", "/usr/local/include", "/rustc"]
            .iter()
            .any(|it| path.starts_with(it))
            || path.to_string_lossy().contains("/registry/src/")
                && place.file.starts_with('/')
                && place.file.ends_with(".rs");
        let is_library = is_installed || is_in_standard_library(context, scope);
        let (call, depth) = (context.node_field(location, "inlinedAt"), locations(context, location).count() - 1);
        Some(Frame { place, scope: Some(scope), call, depth, is_library })
    }

    pub fn is_same_call(&self, other: &Frame) -> bool {
        (self.scope, self.call) == (other.scope, other.call)
    }

    /// The name of its function, without any generic arguments.
    pub fn function_name(&self, context: &Context, function: &Function) -> String {
        let mangled = self.scope.and_then(|scope| super::symbols::demangled(&string(context, scope, "linkageName")?));
        let name = mangled.or_else(|| string(context, self.scope?, "name"));
        super::symbols::without_templates(&name.unwrap_or_else(|| super::symbols::symbol(context, function.global)))
    }

    /// A place in the IR, for a function that has no debug info.
    fn in_input(context: &Context, function: &Function, span: Span) -> Option<Frame> {
        let (line, column) = (!has_source(context, function)).then(|| context.source.position(span.start))?;
        let place = SourcePlace { file: context.source.name.clone(), directory: String::new(), line, column };
        Some(Frame { place, scope: None, call: None, depth: 0, is_library: false })
    }
}

fn has_source(context: &Context, function: &Function) -> bool {
    context.global(function.global).attachments.iter().any(|attachment| attachment.kind == Symbol::DBG)
}

/// The frames of a location that are in the user's code and have a line, from the innermost on.
fn frames_of_user(context: &Context, location: Metadata) -> impl Iterator<Item = Frame> {
    let with_line = locations(context, location).filter(|&location| place(context, location).is_some());
    with_line.filter_map(|location| Frame::of(context, location)).filter(|frame| !frame.is_library)
}

pub fn user_frames(context: &Context, function: &Function, instruction: Value) -> Vec<Frame> {
    match function.attachment(instruction, Symbol::DBG) {
        Some(location) => frames_of_user(context, location).collect(),
        None => Vec::from_iter(Frame::in_input(context, function, function.origin(instruction))),
    }
}

/// Where the user wrote a loop, or the call of the library that has it. clang says where, and else its branches do.
pub fn loop_frame(context: &Context, function: &Function, header: Block, latches: &[Block]) -> Option<Frame> {
    let branches = || latches.iter().chain([&header]).filter_map(|&block| function.terminator(block));
    let properties = branches().filter_map(|branch| function.attachment(branch, context.symbol("llvm.loop")));
    let stated =
        properties.flat_map(|node| context.node(node).nodes()).find(|&it| context.node(it).kind == "DILocation");
    let of_branches = || {
        let innermost = branches().filter_map(|branch| user_frames(context, function, branch).into_iter().next());
        innermost.min_by_key(|frame| (frame.depth, frame.place.line))
    };
    stated.and_then(|location| frames_of_user(context, location).next()).or_else(of_branches)
}

/// The debug records that speak of each value.
pub struct Variables {
    records: FxHashMap<Value, Vec<Value>>,
    /// For each variable at each location, its one value, or none if it has had several.
    values: FxHashMap<(Metadata, Option<Metadata>), Option<Value>>,
}

impl Variables {
    pub fn new(function: &Function) -> Variables {
        let (mut records, mut values) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for instruction in function.all_instructions() {
            let Some(record) = function.debug_record(instruction) else { continue };
            for &value in function.operands(instruction).iter().filter(|&&value| !function.is_constant(value)) {
                records.entry(value).or_default().push(instruction);
                let key = (record.variable, function.attachment(instruction, Symbol::DBG));
                values.entry(key).or_insert(Some(value)).take_if(|known| *known != value);
            }
        }
        Variables { records, values }
    }

    pub fn records(&self, value: Value) -> &[Value] {
        self.records.get(&value).map_or(&[], Vec::as_slice)
    }

    /// Whether the variable of a record holds other values too.
    pub fn changes(&self, variable: Metadata, location: Metadata) -> bool {
        self.values.get(&(variable, Some(location))) == Some(&None)
    }

    /// The source variables that live in a value or hold it. The function's own come before those of what it inlined.
    pub fn of(&self, context: &Context, function: &Function, value: Value) -> Vec<Metadata> {
        let attachments = function.as_global(value).map_or(&[][..], |global| &context.global(global).attachments);
        let globals = attachments.iter().filter_map(|attachment| context.node_field(attachment.node, "var"));
        let mut records = self.records(value).to_vec();
        records.sort_by_cached_key(|&it| function.attachment(it, Symbol::DBG).map(|at| locations(context, at).count()));
        records.iter().filter_map(|&record| Some(function.debug_record(record)?.variable)).chain(globals).collect()
    }
}

pub fn variable_name(context: &Context, variable: Metadata) -> Option<String> {
    string(context, variable, "name")
}
