//! Places in rule files, and the diagnostics that point at them.

use std::borrow::Cow;
use std::ops::Range;

use miette::{LabeledSpan, MietteDiagnostic, NamedSource, Report, Severity};
use serde::{Deserialize, Serialize};

/// One rule file, named as diagnostics and explanations show it.
#[derive(Clone, Debug)]
pub struct Source {
    pub name: Cow<'static, str>,
    pub text: Cow<'static, str>,
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub files: Vec<Source>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }
}

/// A mistake in a rule file.
#[derive(Clone, Debug)]
pub struct Problem {
    pub message: String,
    pub span: Span,
    pub help: Option<String>,
    pub severity: Severity,
}

pub type Checked<T> = Result<T, Problem>;

impl Problem {
    pub fn new(span: Span, message: impl Into<String>) -> Problem {
        Problem { message: message.into(), span, help: None, severity: Severity::Error }
    }

    pub fn help(self, help: impl Into<String>) -> Problem {
        Problem { help: Some(help.into()), ..self }
    }

    /// Adds "did you mean" when one of `known` is close to `name`.
    pub fn suggest<'a>(self, name: &str, known: impl IntoIterator<Item = &'a str>) -> Problem {
        match closest(name, known) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }
}

/// The known name that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let scored = known.into_iter().map(|other| (strsim::normalized_damerau_levenshtein(name, other), other));
    scored.filter(|(score, _)| *score >= 0.55).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| other)
}

impl Sources {
    pub fn text(&self, span: Span) -> &str {
        &self.files[span.file].text[span.range()]
    }

    /// The file and line, as in `rules/cfg/dominance.dl:12`.
    pub fn place(&self, span: Span) -> String {
        let file = &self.files[span.file];
        format!("{}:{}", file.name, file.text[..span.start].matches('\n').count() + 1)
    }

    pub fn report(&self, problem: &Problem) -> Report {
        let file = &self.files[problem.span.file];
        let mut diagnostic = MietteDiagnostic::new(&problem.message)
            .with_severity(problem.severity)
            .with_label(LabeledSpan::underline(problem.span.range()));
        diagnostic.help = problem.help.clone();
        Report::new(diagnostic).with_source_code(NamedSource::new(&file.name, file.text.to_string()))
    }
}
