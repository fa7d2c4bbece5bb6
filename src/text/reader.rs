//! Reads a module: finds its items, then parses them kind by kind, each kind relying on those before.

use cranelift_entity::EntityRef;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::{self, BodyEnds, Outline};
use super::parser::{Findings, Parameter, Parser};
use super::spelling::{canonical, canonical_string, readable, unquoted};
use super::verify::verify_structure;
use super::writer::block_text;
use super::{MAX_FILE_BYTES, MAX_NESTING, advice, intrinsics};
use crate::ir::{AttributeSet, GlobalData, Type, TypeKind, Values};
use crate::ir::{Context, DataLayout, Fault, Function, Global, InputError, Item, ItemKind, Module, Node, Source, Span};
use crate::parallel::map_with;

/// Most items take less time to parse than to hand to a thread.
const ITEMS_PER_TASK: usize = 128;
/// Bodies differ much in size, so a thread could otherwise be left alone with a long task.
const BODIES_PER_TASK: usize = 8;

/// Reads and verifies the text of a module. `name` is what diagnostics call it.
pub fn read(name: &str, bytes: Vec<u8>) -> Result<Module, InputError> {
    let mut source = Source::new(name, bytes);
    refuse_other_formats(&source.text).map_err(|fault| fault.report(&source))?;
    normalize(&mut source.text);
    // A wrong guess at the end of a body shows as a fault, so only the second reading may report one.
    let (source, fault) = match attempt(source, BodyEnds::Guessed).or_else(|it| attempt(it.0, BodyEnds::Matched)) {
        Ok(module) => return Ok(module),
        Err(failure) => *failure,
    };
    Err(advice::advise(&source, fault).report(&source))
}

fn attempt(source: Source, ends: BodyEnds) -> Result<Module, Box<(Source, Fault)>> {
    let mut context = Context::new(source, decode_node);
    let (outline, ()) = rayon::join(|| outline::scan(&mut context, ends), crate::ir::prepare_intrinsics);
    match outline.and_then(|outline| Reader::new(&mut context, outline).read()) {
        Ok(functions) => Ok(Module { context, functions }),
        Err(fault) => Err(Box::new((context.source, fault))),
    }
}

/// Decodes a numbered node, which [`read`] has checked.
fn decode_node(context: &Context, definition: Span) -> Node {
    Parser::new(context).decode_node(definition)
}

fn refuse_other_formats(bytes: &[u8]) -> Result<(), Fault> {
    match bytes {
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => {
            Err(Fault::new("this is LLVM bitcode, not text").help("convert it with `llvm-dis`, or give clang `-S`"))
        }
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Err(Fault::new("this is UTF-16 text").help("save it as UTF-8")),
        _ if bytes.len() > MAX_FILE_BYTES => Err(Fault::new(format!("larger than {} GiB", MAX_FILE_BYTES >> 30))),
        _ => Ok(()),
    }
}

/// Removes what editors add, so that it changes nothing.
fn normalize(text: &mut Vec<u8>) {
    use bstr::ByteSlice;
    if text.starts_with("\u{feff}".as_bytes()) {
        text.drain(..3);
    }
    if text.find_byte(b'\r').is_some() {
        *text = with_plain_line_ends(text);
    }
    if text.last().is_some_and(|&last| last != b'\n') {
        text.reserve_exact(1);
        text.push(b'\n');
    }
}

/// A carriage return within quotes is a byte of the program's data, and stays.
fn with_plain_line_ends(text: &[u8]) -> Vec<u8> {
    let (mut plain, mut closer) = (Vec::with_capacity(text.len()), None);
    for (index, &byte) in text.iter().enumerate() {
        let byte = match byte {
            b'\r' if closer == Some(b'"') => byte,
            b'\r' if text.get(index + 1) == Some(&b'\n') => continue,
            b'\r' => b'\n',
            _ => byte,
        };
        closer = match (closer, byte) {
            (None, b'"') => Some(b'"'),
            (None, b';') => Some(b'\n'),
            _ => closer.filter(|&closer| closer != byte),
        };
        plain.push(byte);
    }
    plain
}

struct Reader<'a> {
    context: &'a mut Context,
    outline: Outline,
    findings: Findings,
}

impl<'a> Reader<'a> {
    fn new(context: &'a mut Context, outline: Outline) -> Self {
        Self { context, outline, findings: Findings::default() }
    }

    fn read(mut self) -> Result<Vec<Function>, Fault> {
        self.read_target()?;
        self.read_types()?;
        self.read_nodes()?;
        let parameters = self.read_other_items()?;
        let functions = self.read_bodies(&parameters)?;
        self.check_references(&functions)?;
        if self.findings.is_old {
            intrinsics::drop_unused_lifetimes(self.context, &functions);
        }
        self.finish()?;
        Ok(functions)
    }

    fn read_target(&mut self) -> Result<(), Fault> {
        let mut parser = Parser::new(self.context);
        for &item in self.context.items.iter().filter(|item| item.kind == ItemKind::Target) {
            parser.item(item)?;
        }
        let (layout, triple) = (parser.data_layout, parser.triple);
        let string = |span| canonical_string(unquoted(self.context.source.slice(span))).into_owned();
        let given = |span: Option<Span>| span.map(string).filter(|text| !text.is_empty()).zip(span);
        let target = triple.map(string).unwrap_or_default();
        let has_disputed_integers = given(layout)
            .zip(given(triple))
            .is_some_and(|(layout, triple)| DataLayout::is_outdated(&layout.0, &triple.0));
        self.context.data_layout = match (given(layout), given(triple)) {
            (Some((layout, span)), _) => Some(DataLayout::parse(&layout).map_err(|entry| {
                Fault::at(span, format!("the data layout has a malformed or unknown entry `{entry}`"))
                    .help(advice::NEWER)
            })?),
            (None, Some((triple, _))) => DataLayout::of_target(&triple).or_else(|| {
                self.context.notes.push(format!(
                    "the data layout of `{triple}` is unknown, so nothing that depends on it is rewritten; \
                     add a `target datalayout` line"
                ));
                None
            }),
            (None, None) => Some(DataLayout::default()),
        };
        self.context.triple = target;
        if let Some(layout) = &mut self.context.data_layout {
            layout.has_disputed_integers = has_disputed_integers;
        }
        Ok(())
    }

    fn read_types(&mut self) -> Result<(), Fault> {
        let (mut bodies, mut depths_so_far) = (Vec::new(), FxHashMap::default());
        for index in 0..self.context.items.len() {
            let ItemKind::Type(named) = self.context.items[index].kind else { continue };
            let mut parser = Parser::new(self.context);
            let item = parser.item(self.context.items[index])?;
            self.findings.merge(parser.findings);
            self.context.items[index] = item;
            let ItemKind::Type(body) = item.kind else { continue };
            if named == Type::VOID {
                // Unlike a struct, this is spelled out in any message about a later type.
                check_depth(self.context, body, item.span, &mut depths_so_far)?;
                let name = self.context.source.slice(Span::new(item.span.start + 1, item.definition - 1));
                self.context.types.names.insert(canonical(name.trim_ascii_end()).as_ref().into(), body);
            } else if body != named {
                self.context.types.define(named, body);
            }
            bodies.push((body, item.span));
        }
        let mut depths = FxHashMap::default();
        bodies.into_iter().try_for_each(|(body, span)| check_depth(self.context, body, span, &mut depths))
    }

    /// Checks the numbered metadata, but keeps nothing of it.
    fn read_nodes(&mut self) -> Result<(), Fault> {
        let mut items = std::mem::take(&mut self.context.items);
        let check = |items: &mut [Item]| {
            let mut parser = Parser::new(self.context);
            for item in items.iter_mut().filter(|item| matches!(item.kind, ItemKind::Node(_))) {
                item.upgraded = parser.check_node(Span::new(item.definition, item.span.end))?;
            }
            Ok(parser.findings)
        };
        for findings in items.par_chunks_mut(ITEMS_PER_TASK).map(check).collect::<Vec<Result<_, Fault>>>() {
            self.findings.merge(findings?);
        }
        if self.findings.has_old_debug_info {
            for item in &mut items {
                if let ItemKind::Node(node) = item.kind
                    && !self.context.node(node).kind.is_empty()
                {
                    self.context.metadata.numbered[node.index()].decoded = Box::<Node>::default().into();
                    item.upgraded = true;
                }
            }
        }
        self.context.items = items;
        Ok(())
    }

    fn parser(&self) -> Parser<'_> {
        let mut parser = Parser::new(self.context);
        parser.drops_debug_info = self.findings.has_old_debug_info;
        parser
    }

    /// Returns the parameters of each definition.
    fn read_other_items(&mut self) -> Result<Vec<Vec<Parameter>>, Fault> {
        let mut items = std::mem::take(&mut self.context.items);
        let parts = map_with(items.chunks_mut(ITEMS_PER_TASK), || self.parser(), Part::read);
        let mut parameters = Vec::with_capacity(self.outline.bodies.len());
        let mut outlined = self.context.globals.declared.iter_mut();
        for part in parts {
            let part = part?;
            let moved = self.context.initializers.append_constants(part.constants);
            for (mut global, place) in part.globals.into_iter().zip(&mut outlined) {
                let data = global.function_data.iter_mut().map(|(_, value)| value);
                global.initializer.iter_mut().chain(data).for_each(|value| *value = moved(*value));
                *place = global;
            }
            parameters.extend(part.parameters);
            self.findings.merge(part.findings);
            self.context.attribute_groups.extend(part.groups);
        }
        self.context.items = items;
        if self.findings.is_old {
            intrinsics::upgrade_declarations(self.context);
        }
        Ok(parameters)
    }

    fn read_bodies(&mut self, parameters: &[Vec<Parameter>]) -> Result<Vec<Function>, Fault> {
        let (context, is_old) = (&*self.context, self.findings.is_old);
        let read = |parser: &mut Parser, (bodies, parameters): (&[(Global, Span)], &[Vec<Parameter>])| {
            let mut functions = Vec::with_capacity(bodies.len());
            for (&(global, body), parameters) in bodies.iter().zip(parameters) {
                let mut function = parser.body(global, parameters, body)?;
                verify_structure(context, &function)?;
                if is_old {
                    intrinsics::upgrade_lifetimes(context, &mut function);
                }
                functions.push(function);
            }
            Ok::<_, Fault>((functions, std::mem::take(&mut parser.findings)))
        };
        let tasks = self.outline.bodies.chunks(BODIES_PER_TASK).zip(parameters.chunks(BODIES_PER_TASK));
        let mut all = Vec::with_capacity(parameters.len());
        for outcome in map_with(tasks, || self.parser(), read) {
            let (functions, findings) = outcome?;
            self.findings.merge(findings);
            all.extend(functions);
        }
        Ok(all)
    }

    /// Checks the names that no table held when they were parsed.
    fn check_references(&self, functions: &[Function]) -> Result<(), Fault> {
        let context = &*self.context;
        let name = |span: Span| canonical(&context.source.slice(span)[1..]);
        if let Some(&comdat) = self.findings.comdats.iter().find(|&&span| !self.outline.comdats.contains(&*name(span)))
        {
            return Err(Fault::at(comdat, format!("`${}` is not defined", readable(&name(comdat))))
                .help(advice::LACKS_DEFINITION));
        }
        let mut labels: FxHashMap<Global, FxHashSet<String>> = FxHashMap::default();
        for &(global, block) in &self.findings.block_addresses {
            let labels = labels.entry(global).or_insert_with(|| {
                let function = context.global(global).body.map(|index| &functions[index]);
                function.iter().flat_map(|body| body.block_order().map(|block| block_text(body, block))).collect()
            });
            let label = format!("%{}", readable(&name(block)));
            if !labels.contains(&label) {
                return Err(Fault::at(block, format!("`@{}` has no block `{label}`", context.global(global).name)));
            }
        }
        Ok(())
    }

    /// Applies what only the whole module shows.
    fn finish(self) -> Result<(), Fault> {
        let (context, findings) = (self.context, self.findings);
        if let Some(span) = findings.removed_expression.filter(|_| findings.is_old) {
            let fault = Fault::at(span, "LLVM 22 no longer has this constant expression, so it cannot be upgraded");
            return Err(fault.help("compute it with an instruction instead"));
        }
        let mut initializers = std::mem::take(&mut context.initializers);
        for (function, personality) in findings.personalities {
            let entry = (context.symbol("personality"), initializers.const_global(context, personality));
            let header = &mut context.globals.declared[function.index()];
            header.function_data.push(entry);
            let start = header.origin.start;
            let item = context.items.partition_point(|item| item.span.start < start);
            context.items[item].upgraded = true;
        }
        context.initializers = initializers;
        let globals = || context.globals.declared.iter().chain(context.globals.added.iter());
        let has_two_parameters = |ty| matches!(context.type_kind(ty), TypeKind::Function { parameters: [_, _], .. });
        let sized =
            globals().any(|data| data.name.starts_with("llvm.lifetime.") && has_two_parameters(data.value_type));
        context.dialect.sized_lifetimes = sized;
        context.dialect.debug_intrinsics = findings.calls_debug_intrinsics;
        if findings.has_old_debug_info {
            context
                .notes
                .push("upgraded old syntax for LLVM 22, and dropped debug information that it cannot read".into());
        } else if findings.is_old {
            context.notes.push("upgraded old syntax, such as typed pointers, for LLVM 22".into());
        }
        Ok(())
    }
}

/// What a run of top-level items yields, apart from types, nodes and bodies.
struct Part {
    globals: Vec<GlobalData>,
    /// Those of each definition.
    parameters: Vec<Vec<Parameter>>,
    groups: Vec<(u32, AttributeSet)>,
    constants: Values,
    findings: Findings,
}

impl Part {
    fn read(parser: &mut Parser, items: &mut [Item]) -> Result<Part, Fault> {
        let count = items.iter().filter(|item| matches!(item.kind, ItemKind::Global(_))).count();
        let (mut globals, mut parameters) = (Vec::with_capacity(count), Vec::new());
        for item in items {
            if matches!(item.kind, ItemKind::Target | ItemKind::Type(_) | ItemKind::Node(_) | ItemKind::Summary) {
                continue;
            }
            *item = parser.item(*item)?;
            if parser.global.body.is_some() {
                parameters.push(std::mem::take(&mut parser.parameters));
            }
            if !parser.global.origin.is_empty() {
                globals.push(std::mem::take(&mut parser.global));
            }
        }
        let (groups, findings) = (std::mem::take(&mut parser.groups), std::mem::take(&mut parser.findings));
        Ok(Part { globals, parameters, groups, constants: std::mem::take(&mut parser.function).values, findings })
    }
}

fn check_depth(context: &Context, ty: Type, span: Span, known: &mut FxHashMap<Type, usize>) -> Result<(), Fault> {
    let too_deep = || Fault::at(span, format!("this type contains itself, or nests over {MAX_NESTING} deep"));
    depth(context, ty, MAX_NESTING, known).map(drop).ok_or_else(too_deep)
}

/// How deeply types nest in `ty`, unless that is more than `limit`.
fn depth(context: &Context, ty: Type, limit: usize, known: &mut FxHashMap<Type, usize>) -> Option<usize> {
    let (first, others): (_, &[Type]) = match context.type_kind(ty) {
        TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => (Some(element), &[]),
        TypeKind::Struct { fields: types, .. } | TypeKind::Target { types, .. } => (None, types),
        TypeKind::Function { result, parameters, .. } => (Some(result), parameters),
        _ => return Some(0),
    };
    if let Some(&depth) = known.get(&ty) {
        return (depth <= limit).then_some(depth);
    }
    let (inner_limit, mut deepest) = (limit.checked_sub(1)?, 0);
    for &member in first.iter().chain(others) {
        deepest = deepest.max(depth(context, member, inner_limit, known)?);
    }
    known.insert(ty, deepest + 1);
    Some(deepest + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::value_text;

    #[test]
    fn each_initializer_is_its_own_in_whichever_task() {
        let pair = |index: usize| format!("{{ i64 {index}, ptr @g{} }}", index / 2);
        let lines =
            (0..3 * ITEMS_PER_TASK).map(|index| format!("@g{index} = constant {{ i64, ptr }} {}\n", pair(index)));
        let Module { context, .. } = read("test", String::from_iter(lines).into()).unwrap();
        let mut holder = Function::default();
        holder.values = context.initializers.clone();
        for index in 0..3 * ITEMS_PER_TASK {
            let initializer = context.global(Global::new(index)).initializer.unwrap();
            assert_eq!(value_text(&context, &holder, initializer), pair(index));
        }
    }
}
