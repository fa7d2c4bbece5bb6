//! What is wrong with some IR, and its report.

use std::fmt;

use miette::{Diagnostic, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::{Source, Span, is_unprintable, printable};

/// Something wrong with the IR, and the places in the input that show it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    pub message: String,
    /// The first is the place of the fault itself.
    pub labels: Vec<(Span, String)>,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), labels: Vec::new(), help: None }
    }

    pub fn at(span: Span, message: impl Into<String>) -> Self {
        Self::new(message).label(span, "here")
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    pub fn help(self, text: impl Into<String>) -> Self {
        Self { help: Some(text.into()), ..self }
    }

    /// A diagnostic that holds just the lines that it shows, however large the input is.
    pub fn report(self, source: &Source) -> InputError {
        let excerpts = self.labels.into_iter().map(|(span, label)| Excerpt::new(source, span, label));
        let mut excerpts: Vec<_> = excerpts.collect();
        let mut offset = 0;
        for excerpt in &mut excerpts {
            excerpt.offset = offset;
            // The gap keeps miette from joining excerpts that are far apart in the file.
            offset += excerpt.text.len() + 1;
        }
        let (name, message) = (printable(&source.name).into_owned(), printable(&self.message));
        let message = if excerpts.is_empty() { format!("{name}: {message}") } else { message.into_owned() };
        InputError { message, help: self.help, name, excerpts }
    }
}

/// How many bytes of a line are shown on each side of the start of a label.
const REACH: usize = 160;

/// The line on which a label starts.
#[derive(Debug)]
struct Excerpt {
    text: String,
    /// Where it starts among all the excerpts.
    offset: usize,
    position: (usize, usize),
    marked: SourceSpan,
    label: String,
}

impl Excerpt {
    fn new(source: &Source, span: Span, label: String) -> Self {
        let start = (span.start as usize).min(source.text.len().saturating_sub(1));
        let (first, last) = (source.line_start(start), source.line_end(start).min(start + REACH));
        let end = (span.end as usize).clamp(start, last);
        let parts = [first.max(start.saturating_sub(REACH))..start, start..end, end..last];
        let shown = |range| {
            String::from_utf8_lossy(&source.text[range]).replace(|c| is_unprintable(c) && c != '\t', "\u{fffd}")
        };
        let [before, marked, after] = parts.map(shown);
        let (text, marked) = (format!("{before}{marked}{after}\n"), (before.len(), marked.len()).into());
        let label = printable(&label).into_owned();
        Self { text, offset: 0, position: source.position(start as u32), marked, label }
    }
}

/// Input that is not valid LLVM IR.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct InputError {
    message: String,
    help: Option<String>,
    name: String,
    excerpts: Vec<Excerpt>,
}

impl SourceCode for InputError {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |excerpt: &&Excerpt| {
            excerpt.offset <= span.offset() && span.offset() + span.len() <= excerpt.offset + excerpt.text.len()
        };
        let excerpt = self.excerpts.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let (line, column) = excerpt.position;
        let (name, whole) = (self.name.clone(), (excerpt.offset, excerpt.text.len()).into());
        Ok(Box::new(MietteSpanContents::new_named(name, excerpt.text.as_bytes(), whole, line - 1, column - 1, 1)))
    }
}

impl Diagnostic for InputError {
    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        self.help.as_ref().map(|help| Box::new(help) as _)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.iter().map(|excerpt| {
            let offset = excerpt.offset + excerpt.marked.offset();
            LabeledSpan::new(Some(excerpt.label.clone()), offset, excerpt.marked.len())
        })))
    }
}
