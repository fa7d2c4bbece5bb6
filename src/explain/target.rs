//! What `--at` points to: a name in the IR, a variable of the source, or a line of either.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::model::SourcePlace;
use super::places::{self, Variables};
use super::{Setting, symbols};
use crate::ir::{Block, Function, Opcode, Span, Value};
use crate::text::{block_text, global_text, plain_name, value_text};

pub enum Target<'a> {
    Name(&'a str),
    Line(&'a Path, usize),
}

impl<'a> Target<'a> {
    pub fn parse(text: &'a str) -> Target<'a> {
        let line = |text: &'a str| text.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
        match line(text) {
            // A column may follow, as compilers print it.
            Some(found) => {
                let (file, line) = line(found.0).unwrap_or(found);
                Target::Line(Path::new(file.trim_start_matches("./")), line)
            }
            None => Target::Name(text.trim_end_matches(':')),
        }
    }
}

/// The things in one function that a target has matched so far.
#[derive(Default)]
pub struct Matches {
    whole_function: bool,
    values: FxHashSet<Value>,
    /// Those of the instructions in `values`, which their pieces and copies share.
    origins: FxHashSet<Span>,
    blocks: FxHashSet<Block>,
}

/// What a subject goes by: itself, and the address that it is or loads from.
pub fn aliases(function: &Function, subject: Value) -> impl Iterator<Item = Value> {
    let address = function.operands(subject).first().filter(|_| function.opcode(subject) == Opcode::Load);
    function.bases(subject).chain(address.into_iter().flat_map(|&address| function.bases(address)))
}

impl Matches {
    pub fn is_empty(&self) -> bool {
        !self.whole_function && self.values.is_empty() && self.blocks.is_empty()
    }

    pub fn has_value(&self, function: &Function, subject: Value) -> bool {
        let is_piece = |value| function.is_instruction(value) && self.origins.contains(&function.origin(value));
        self.whole_function || aliases(function, subject).any(|value| self.values.contains(&value) || is_piece(value))
    }

    pub fn names(&self, value: Value) -> bool {
        self.values.contains(&value)
    }

    pub fn has_block(&self, block: Block) -> bool {
        self.blocks.contains(&block)
    }

    /// Adds what `target` matches in the function as it is now.
    pub fn extend(&mut self, setting: &Setting, function: &Function, target: &Target) {
        let variables = Variables::new(function);
        let found = match *target {
            Target::Name(name) => self.named(setting, function, &variables, name),
            Target::Line(file, line) => self.on_line(setting, function, &variables, file, line),
        };
        let instructions = found.iter().filter(|&&value| function.is_instruction(value));
        self.origins.extend(instructions.map(|&value| function.origin(value)).filter(|origin| !origin.is_empty()));
        self.values.extend(found);
    }

    fn named(&mut self, setting: &Setting, function: &Function, variables: &Variables, name: &str) -> Vec<Value> {
        let context = setting.context;
        let spelled = |text: String| {
            let (sigil, known) = (&text[..1], plain_name(&text[1..]));
            let known = known.trim_start_matches('\u{1}');
            // clang keeps a parameter `x` in `%x.addr`.
            [known, known.trim_end_matches(".addr")].iter().any(|known| symbols::is_spelling_of(name, known))
                || name.strip_prefix(sigil).is_some_and(|bare| symbols::is_spelling_of(bare, known))
        };
        self.whole_function = spelled(global_text(context, function.global));
        self.blocks.extend(function.block_order().filter(|&block| spelled(block_text(function, block))));
        let matches = |&value: &Value| {
            let symbol = function.as_global(value).map(|global| symbols::symbol(context, global));
            let of_source = variables.of(context, function, value).into_iter();
            let mut names = of_source.filter_map(|variable| places::variable_name(context, variable));
            (symbol.is_some() || !function.is_constant(value)) && spelled(value_text(context, function, value))
                || names.any(|known| known == name)
                || symbol.and_then(|symbol| symbols::demangled(&symbol)).is_some_and(|known| known == name)
        };
        function.all_values().filter(matches).collect()
    }

    fn on_line(
        &mut self,
        setting: &Setting,
        function: &Function,
        variables: &Variables,
        file: &Path,
        line: usize,
    ) -> Vec<Value> {
        let context = setting.context;
        let same_file = |other: &Path| other.ends_with(file) || file.ends_with(other);
        let is_here =
            |place: SourcePlace| place.line == line && same_file(&Path::new(&place.directory).join(&place.file));
        let in_input = same_file(context.source.name.as_ref());
        let stands_here = |span: Span| in_input && setting.context.source.line(span) == line;
        let mut found = Vec::new();
        for block in function.block_order() {
            self.blocks.extend(
                (stands_here(function.block_origin(block)) && !function.block_origin(block).is_empty())
                    .then_some(block),
            );
            for instruction in function.instructions(block).filter(|&value| function.debug_record(value).is_none()) {
                let mut declared = variables.of(context, function, instruction).into_iter();
                let is_slot = function.opcode(instruction) == Opcode::Alloca;
                if is_slot && declared.any(|variable| places::place(context, variable).is_some_and(is_here)) {
                    found.push(instruction);
                }
                // The first location in a loop's metadata is where its statement starts.
                let properties = function.attachment(instruction, context.symbol("llvm.loop"));
                let start = properties
                    .and_then(|node| context.node(node).nodes().find_map(|node| places::place(context, node)));
                self.blocks.extend(function.successors(block).iter().filter(|_| start.clone().is_some_and(is_here)));
                if stands_here(function.origin(instruction))
                    || places::frames(context, function, instruction).any(is_here)
                {
                    found.push(instruction);
                    let operands = function.operands(instruction).iter();
                    found.extend(operands.clone().skip(1).filter(|_| function.opcode(instruction) == Opcode::Store));
                    let objects = operands.flat_map(|&operand| function.bases(operand));
                    found.extend(objects.filter(|&object| function.opcode(object) == Opcode::Alloca));
                }
            }
        }
        found
    }
}
