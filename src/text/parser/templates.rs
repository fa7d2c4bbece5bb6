//! Remembers what the grammar made of a line, and makes the same of another line that differs only in its names.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Parser;
use super::lines::Line;
use crate::ir::{Attachment, Block, Details, Entry, Function, Metadata, Opcode, Span, Symbol, Type, Value, ValueKind};

/// A line with more operands is unlikely to come again.
const MOST_OPERANDS: usize = 16;
/// Real modules have a few thousand.
const MOST_TEMPLATES: usize = 1 << 15;

/// By [`Line::form`]. The boxes keep the table small, since it is copied as it grows.
pub type Templates = FxHashMap<Box<[u8]>, Box<Template>>;

/// An instruction whose types have been checked. Each number is that of one of the line's holes.
pub struct Template {
    entry: Entry,
    has_name: bool,
    operands: Box<[Operand]>,
    blocks: Box<[usize]>,
    attachments: Box<[(Symbol, usize)]>,
}

enum Operand {
    Local(Type, usize),
    Global(Type, usize),
    Constant(ValueKind, Type, Details),
}

/// What the name in a hole stands for.
#[derive(PartialEq)]
pub(super) enum Meaning {
    Value(Value),
    Block(Block),
    Node(Metadata),
}

impl Parser<'_> {
    /// Values and blocks get the ids that the grammar would give them, so nothing shows which lines a thread has seen.
    #[inline(always)]
    pub(super) fn instantiate(&mut self, template: &Template, line: &Line) {
        let (mut operands, mut blocks) = ([Value::default(); MOST_OPERANDS], [Block::default(); MOST_OPERANDS]);
        for (value, operand) in operands.iter_mut().zip(&template.operands) {
            *value = match *operand {
                Operand::Local(ty, hole) => self.local(ty, line.holes[hole]),
                Operand::Global(ty, hole) => self.global_value(ty, line.holes[hole]),
                Operand::Constant(kind, ty, ref details) => self.function.leaf_constant(kind, ty, details.clone()),
            };
        }
        blocks.iter_mut().zip(&template.blocks).for_each(|(block, &hole)| *block = self.block(line.holes[hole]));
        for &(kind, hole) in &template.attachments {
            let node = self.numbered_node(line.holes[hole]);
            self.function.attachments.push(Attachment { kind, node });
        }
        let (operands, blocks) = (&operands[..template.operands.len()], &blocks[..template.blocks.len()]);
        let Template { entry: model, has_name, .. } = template;
        let make = |function: &mut Function| function.entry_like(model, operands, blocks);
        self.append(has_name.then(|| line.holes[0]), (model.opcode, model.ty), make, line.span);
    }

    /// Notes what the grammar has just made of `line`.
    #[inline(never)]
    pub(super) fn remember(&self, line: &Line, templates: &mut Templates) {
        if templates.len() < MOST_TEMPLATES
            && let Some(template) = self.template(line)
        {
            templates.insert(line.form[..].into(), Box::new(template));
        }
    }

    /// There is one if the line is a single plain instruction, and each of its holes gave exactly one of its parts.
    fn template(&self, line: &Line) -> Option<Template> {
        let (function, value) = (&self.function, self.last_instruction?);
        let (entry, opcode) = (&function.entries[value], function.opcode(value));
        // The operands of these are not in the order in which the grammar meets them.
        let is_reordered = matches!(opcode, Opcode::CatchPad | Opcode::CleanupPad | Opcode::CatchSwitch)
            || function.call(value).is_some_and(|call| !call.bundles.is_empty());
        let is_long = function.operands(value).len().max(line.holes.len()) > MOST_OPERANDS;
        if entry.origin != line.span || entry.history.edited || opcode == Opcode::DebugRecord || is_reordered || is_long
        {
            return None;
        }
        let has_name = line.form.starts_with(b"%");
        let mut unused: SmallVec<[_; MOST_OPERANDS]> = line.holes.iter().map(|&hole| self.meaning(hole)).collect();
        // Equal names are taken in the order of the text, and there the callee comes first.
        let operands = function.operands(value);
        let is_passed_to_itself = function.callee(value).is_some_and(|it| operands[..operands.len() - 1].contains(&it));
        if unused.contains(&None) || is_passed_to_itself {
            return None;
        }
        let mut take = |meaning| {
            let hole = unused.iter().position(|other| other.as_ref() == Some(&meaning))?;
            unused[hole].take().and(Some(hole))
        };
        if has_name {
            take(Meaning::Value(value)).filter(|&hole| hole == 0)?;
        }
        let operand = |&operand: &Value| match (function.kind(operand), take(Meaning::Value(operand))) {
            (ValueKind::Argument | ValueKind::Instruction, hole) => Some(Operand::Local(function.ty(operand), hole?)),
            (_, Some(hole)) => Some(Operand::Global(function.ty(operand), hole)),
            (ValueKind::Aggregate | ValueKind::Metadata, _) => None,
            (kind, None) => (function.operands(operand).is_empty())
                .then(|| Operand::Constant(kind, function.ty(operand), function.details(operand).clone())),
        };
        let operands = operands.iter().map(operand).collect::<Option<_>>()?;
        let blocks = function.blocks(value).iter().map(|&block| take(Meaning::Block(block))).collect::<Option<_>>()?;
        let attachments = function.attachments(value).iter().map(|it| Some((it.kind, take(Meaning::Node(it.node))?)));
        let attachments = attachments.collect::<Option<_>>()?;
        let is_complete = unused.iter().all(Option::is_none);
        is_complete.then(|| Template { entry: entry.clone(), has_name, operands, blocks, attachments })
    }

    fn meaning(&self, hole: Span) -> Option<Meaning> {
        match self.bytes(hole)[0] {
            b'%' => self.local_meaning(hole),
            b'@' => {
                let global = *self.context.globals.names.get(&*self.name(hole))?;
                let ty = Type::pointer(self.context.global(global).address_space);
                self.function.find_leaf_constant(ValueKind::Global, ty, Details::Global(global)).map(Meaning::Value)
            }
            _ => self.find_node(hole).map(Meaning::Node),
        }
    }
}
