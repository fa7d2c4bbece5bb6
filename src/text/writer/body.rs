//! Writes the body of a function, copying the instructions, comments and layout that are still true.

use bstr::ByteSlice;
use smallvec::SmallVec;

use super::names::{BlockNumbers, Names};
use super::printer::Printer;
use crate::ir::{Block, BlockEntry, Context, Function, Name, Opcode, Predecessors, Source, Span, Value};
use crate::text::scanning::{blanks_length, copy_start, digits_length, length_until};
use crate::text::spelling::decimal;

/// Where an annotation goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    AfterLabel(Block),
    Before(Value),
}

const PREDECESSORS: &str = "; preds = ";
const NO_PREDECESSORS: &str = "; No predecessors!";
/// Before 9, this comment stood in for the label of a numbered block.
const OLD_LABEL: &str = "; <label>:";
/// Where LLVM puts the comment after a label.
const COMMENT_COLUMN: usize = 50;

pub struct BodyWriter<'a> {
    printer: Printer<'a>,
    function: &'a Function,
    source: &'a Source,
    reprint: bool,
    /// The comments before this offset of the input have been written.
    cursor: usize,
    /// `None` unless the input lists predecessors in comments, and those cannot be copied.
    predecessors: Option<Predecessors>,
}

impl<'a> BodyWriter<'a> {
    pub fn new(
        context: &'a Context,
        function: &'a Function,
        block_numbers: Option<&'a BlockNumbers<'a>>,
        reprint: bool,
    ) -> Self {
        function.warm();
        let mut printer = Printer { block_numbers, ..Printer::within(context, function, Names::for_output(function)) };
        let source = &context.source;
        printer.text.reserve(function.body.range().len());
        // No rewrite changes an edge without adding a block.
        let lacks_label = |(block, entry): (Block, &BlockEntry)| {
            !entry.history.read || entry.origin.is_empty() && block != function.entry_block()
        };
        let is_stale = reprint || function.block_entries.iter().any(lacks_label);
        let predecessors =
            (is_stale && source.slice(function.body).contains_str(PREDECESSORS)).then(|| function.predecessors());
        Self { printer, function, source, reprint, cursor: function.body.start as usize, predecessors }
    }

    /// The text from `{` to `}`. Each line is started with a newline, and ended by the next.
    pub fn write(mut self, annotate: &mut dyn FnMut(Place) -> Option<String>) -> Vec<u8> {
        let function = self.function;
        self.printer.put("{");
        self.copy(self.trailing_comment(function.body.start + 1));
        for block in function.block_order() {
            self.label(block);
            self.annotation(annotate(Place::AfterLabel(block)));
            for instruction in function.instructions(block) {
                let history = function.entries[instruction].history;
                if history.read && !history.moved {
                    self.comments_before(function.origin(instruction));
                }
                self.annotation(annotate(Place::Before(instruction)));
                self.instruction(instruction);
            }
        }
        self.comments_before(Span::new(function.body.end - 1, function.body.end));
        self.printer.put("\n}");
        self.printer.text
    }

    #[inline(always)]
    fn copy(&mut self, text: &[u8]) {
        self.printer.text.extend_from_slice(text);
    }

    #[inline(always)]
    fn annotation(&mut self, text: Option<String>) {
        let Some(text) = text else { return };
        for line in text.lines() {
            self.printer.put("\n").put(line);
        }
    }

    /// The rest of the line from `offset`, if it is a comment.
    fn trailing_comment(&self, offset: u32) -> &'a [u8] {
        let rest = &self.source.text[offset as usize..];
        if rest.starts_with(b"\n") {
            return b"";
        }
        if rest[blanks_length(rest)..].starts_with(b";") {
            &rest[..self.source.line_end(offset as usize) - offset as usize]
        } else {
            b""
        }
    }

    /// Copies the blank lines and comment lines between the cursor and `next`, and moves the cursor past that.
    fn comments_before(&mut self, next: Span) {
        let Some(gap) = self.source.text.get(self.cursor..next.start as usize) else { return };
        self.cursor = next.end as usize;
        if gap == b"\n  " {
            return;
        }
        let (Some(last), text) = (gap.iter().rposition(|&byte| byte == b'\n'), &self.source.text[..]) else { return };
        let line_end = |from: usize| from + length_until(&text[from..], |bytes| bytes.among(b"\n"));
        let first = next.start as usize - gap.len();
        let mut start = line_end(first);
        while start < first + last {
            let end = line_end(start + 1);
            let content = text[start + 1..end].trim_ascii_start();
            if content.is_empty() || content.starts_with(b";") && !content.starts_with(OLD_LABEL.as_bytes()) {
                copy_start(&mut self.printer.text, &text[start..], end - start);
            }
            start = end;
        }
    }

    /// Starts a line with the indentation of the text at `offset`, if that starts a line.
    fn indent_like(&mut self, offset: u32, otherwise: &str) {
        let before = &self.source.text[..offset as usize];
        if before.ends_with(b"\n  ") {
            return self.copy(b"\n  ");
        }
        let blanks = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        match before.len().checked_sub(blanks + 1).map(|newline| &before[newline..]) {
            Some(indentation @ [b'\n', ..]) => self.copy(indentation),
            _ => _ = self.printer.put("\n").put(otherwise),
        }
    }

    fn label(&mut self, block: Block) {
        let (function, origin) = (self.function, self.function.block_origin(block));
        let is_from_input = function.block_entries[block].history.read;
        let is_written = is_from_input && !origin.is_empty();
        if is_written {
            self.comments_before(origin);
            self.indent_like(origin.start, "");
        } else if block == function.entry_block() {
            return;
        } else if is_from_input {
            self.comments_before(origin);
            self.printer.put("\n");
        } else {
            self.printer.put("\n\n");
        }
        let start = self.printer.text.len();
        self.printer.names.put_block(&mut self.printer.text, function, block);
        self.printer.put(":");
        let comment = if is_written { self.trailing_comment(origin.end) } else { b"" };
        let content = comment.get(blanks_length(&self.source.text[origin.end as usize..])..).unwrap_or_default();
        let lists_predecessors = content.starts_with(PREDECESSORS.as_bytes()) || content == NO_PREDECESSORS.as_bytes();
        if self.predecessors.is_some() && (lists_predecessors || !is_written) {
            self.pad_label(start);
            self.predecessor_comment(block, content);
        } else if lists_predecessors {
            let end = origin.end + comment.len() as u32;
            self.pad_label(start);
            self.copy(b";");
            self.copy_renumbered(Span::new(end + 1 - content.len() as u32, end));
        } else {
            self.copy(comment);
        }
    }

    /// Goes on to the column of comments, in the line that began at `start`.
    fn pad_label(&mut self, start: usize) {
        let text = &mut self.printer.text;
        text.resize((start + COMMENT_COLUMN).max(text.len() + 1), b' ');
    }

    /// Lists the predecessors of a block, in the order of the old comment if that is still true.
    fn predecessor_comment(&mut self, block: Block, old: &[u8]) {
        let (function, Some(predecessors)) = (self.function, &self.predecessors) else { return };
        let printer = &mut self.printer;
        let mut blocks: SmallVec<[Block; 4]> = predecessors[block].iter().rev().copied().collect();
        if blocks.len() > 1 {
            let names = old.get(PREDECESSORS.len()..).unwrap_or_default().split_str(", ");
            let mut listed: SmallVec<[_; 8]> =
                names.map(|name| name.get(1..).unwrap_or_default().trim_with(|c| c == '"')).zip(0..).collect();
            listed.sort_unstable();
            let position = |name: &[u8]| {
                listed
                    .get(listed.partition_point(|entry| entry.0 < name))
                    .filter(|entry| entry.0 == name)
                    .map(|entry| entry.1)
            };
            blocks.sort_by_key(|&from| match function.block_name(from) {
                Name::Number(number) => position(itoa::Buffer::new().format(number).as_bytes()),
                Name::Text(text) => position(text.as_bytes()),
                Name::None => None::<usize>,
            });
        }
        printer.put(if blocks.is_empty() { NO_PREDECESSORS } else { PREDECESSORS }).list(blocks, Printer::block);
    }

    fn instruction(&mut self, instruction: Value) {
        let (function, origin) = (self.function, self.function.origin(instruction));
        let history = function.entries[instruction].history;
        let is_record =
            function.opcode(instruction) == Opcode::DebugRecord && !self.printer.context.dialect.debug_intrinsics;
        if !history.read {
            self.printer.put(if is_record { "\n    " } else { "\n  " }).instruction(instruction);
            return;
        }
        self.indent_like(origin.start, "  ");
        if history.edited || self.reprint {
            self.printer.instruction(instruction);
        } else {
            self.copy_renumbered(origin);
        }
        if self.source.text[origin.end as usize] != b'\n' {
            self.copy(self.trailing_comment(origin.end));
        }
    }

    /// Copies an instruction in which every `%N` outside strings is a value or a block of this function.
    fn copy_renumbered(&mut self, span: Span) {
        let (text, end) = (&self.source.text[..], span.end as usize);
        let (mut at, mut copied) = (span.start as usize, span.start as usize);
        while at < end && !self.printer.names.renumbered.is_empty() {
            at += length_until(&text[at..], |bytes| bytes.among(b"%\";\n")) + 1;
            let Some(after) = text.get(at..end) else { break };
            let length = match text[at - 1] {
                b'%' => digits_length(&text[at..]),
                b'\n' => 0,
                opener => after.find_byte(if opener == b'"' { b'"' } else { b'\n' }).map_or(after.len(), |end| end + 1),
            };
            if let Some(new) = decimal(&after[..length]).and_then(|old| self.printer.names.renumbered.get(old as u32)) {
                copy_start(&mut self.printer.text, &text[copied..], at - copied);
                self.printer.number(new);
                copied = at + length;
            }
            at += length;
        }
        copy_start(&mut self.printer.text, &text[copied..], end - copied);
    }
}
