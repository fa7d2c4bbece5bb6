//! Reads the directives in a test file, and checks a run against them. The language is described in `files.rs`.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::{Regex, RegexBuilder};

use super::process::Outcome;

pub struct TestFile {
    /// The file with its directives emptied, so that no pattern can match itself.
    pub input: Vec<u8>,
    /// The same without its `BEFORE` lines, and with its `AFTER` lines.
    pub after: Vec<u8>,
    pub runs: Vec<Run>,
}

pub struct Run {
    flags: Vec<String>,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone, PartialEq, Debug)]
pub enum Expectation {
    Present(Scope, String),
    Absent(Scope, String),
    Count(Scope, usize, String),
    Unchanged(Scope),
    Note(String),
    Error(String),
    Status(i32),
    Runs,
    NotForLlvm,
}

/// A function and a block in it, as far as they are given.
#[derive(Clone, PartialEq, Debug, Default)]
pub struct Scope(Vec<String>);

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^\u{feff}?\s*; ([A-Z][A-Z-]+)(?::\s*(.*?))?\s*$").expect("it is valid"));
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^\s*define [^@]*(@"[^"]*"|@[^(]*)\("#).expect("it is valid"));
static LABEL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"^("[^"]*"|[-\w.$]+):"#).expect("it is valid"));

impl TestFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let mut file = Self { input: Vec::new(), after: Vec::new(), runs: Vec::new() };
        let (mut stated, mut enclosing) = (Scope::default(), None);
        // The runs from here on share the expectations that follow.
        let mut sharing = 0;
        for line in bytes.lines_with_terminator() {
            let text = line.to_str_lossy();
            let Some(directive) = DIRECTIVE.captures(&text) else {
                if let Some(definition) = DEFINITION.captures(&text) {
                    enclosing = Some(Scope(vec![definition[1].to_owned()]));
                } else if text.starts_with('}') {
                    enclosing = None;
                }
                file.input.extend(line);
                file.after.extend(if text.trim_end().ends_with("; BEFORE") { b"\n" } else { line });
                continue;
            };
            file.input.extend(line.iter().take_while(|byte| **byte != b';').chain(b";"));
            file.input.extend(&line[line.trim_end_with(|end| end == '\r' || end == '\n').len()..]);
            let rest = directive.get(2).map_or("", |rest| rest.as_str());
            let words = || shlex::split(rest).ok_or_else(|| format!("an unclosed quote in {text}"));
            file.after.extend(if &directive[1] == "AFTER" { rest } else { "" }.bytes().chain(*b"\n"));
            match &directive[1] {
                "AFTER" => {}
                "RUN" => {
                    if file.runs.last().is_some_and(|run| !run.expectations.is_empty()) {
                        sharing = file.runs.len();
                    }
                    stated = Scope::default();
                    file.runs.push(Run { flags: words()?, expectations: Vec::new() });
                }
                "IN" => *enclosing.as_mut().unwrap_or(&mut stated) = Scope(words()?),
                name => {
                    let scope = enclosing.as_ref().unwrap_or(&stated).clone();
                    let expectation = Expectation::parse(name, scope, rest).ok_or(format!("bad directive: {text}"))?;
                    file.ensure_a_run();
                    file.runs[sharing..].iter_mut().for_each(|run| run.expectations.push(expectation.clone()));
                }
            }
        }
        file.ensure_a_run();
        Ok(file)
    }

    fn ensure_a_run(&mut self) {
        if self.runs.is_empty() {
            self.runs.push(Run { flags: Vec::new(), expectations: Vec::new() });
        }
    }
}

impl Run {
    pub fn arguments(&self, file: &str) -> Vec<String> {
        let placed = self.flags.iter().any(|flag| flag.contains("%s"));
        self.flags.iter().map(|flag| flag.replace("%s", file)).chain((!placed).then(|| file.to_owned())).collect()
    }

    pub fn prints_ir(&self) -> bool {
        self.status() == 0 && self.flags.first().is_none_or(|first| first.starts_with(['-', '%']))
    }

    fn status(&self) -> i32 {
        let status = |expectation: &Expectation| match expectation {
            Expectation::Status(status) => Some(*status),
            Expectation::Error(_) => Some(1),
            _ => None,
        };
        self.expectations.iter().filter_map(status).max().unwrap_or(0)
    }

    pub fn check(&self, input: &str, outcome: &Outcome) -> Result<(), String> {
        if outcome.status != Some(self.status()) {
            return Err(format!("the exit status is {:?}, not {}", outcome.status, self.status()));
        }
        self.expectations.iter().try_for_each(|expectation| match expectation.holds(input, outcome)? {
            true => Ok(()),
            false => Err(format!("expected {expectation:?}")),
        })
    }
}

impl Expectation {
    fn parse(name: &str, scope: Scope, rest: &str) -> Option<Self> {
        Some(match (name, rest) {
            ("UNCHANGED", "") => Self::Unchanged(scope),
            ("RUNS", "") => Self::Runs,
            (_, "") => return None,
            ("PRESENT", _) => Self::Present(scope, rest.to_owned()),
            ("ABSENT", _) => Self::Absent(scope, rest.to_owned()),
            ("COUNT", _) => {
                let (count, pattern) = rest.split_once(' ')?;
                Self::Count(scope, count.parse().ok()?, pattern.to_owned())
            }
            ("NOTE", _) => Self::Note(rest.to_owned()),
            ("ERROR", _) => Self::Error(rest.to_owned()),
            ("STATUS", _) => Self::Status(rest.parse().ok()?),
            ("NOT-FOR-LLVM", _) => Self::NotForLlvm,
            _ => return None,
        })
    }

    fn holds(&self, input: &str, outcome: &Outcome) -> Result<bool, String> {
        let count = |pattern: &str, text: &str| {
            let regex = RegexBuilder::new(pattern).multi_line(true).build().map_err(|error| error.to_string())?;
            Ok::<_, String>(regex.find_iter(text).count())
        };
        Ok(match self {
            Self::Present(scope, pattern) => count(pattern, &scope.text(&outcome.stdout)?)? > 0,
            Self::Absent(scope, pattern) => count(pattern, &scope.text(&outcome.stdout)?)? == 0,
            Self::Count(scope, expected, pattern) => count(pattern, &scope.text(&outcome.stdout)?)? == *expected,
            Self::Unchanged(scope) => scope.text(input)? == scope.text(&outcome.stdout)?,
            Self::Note(pattern) => count(pattern, &outcome.stderr)? > 0,
            Self::Error(text) => outcome.stderr.contains(text),
            Self::Status(_) | Self::Runs | Self::NotForLlvm => true,
        })
    }
}

impl Scope {
    /// Within a function, lines that are only comments are left out.
    fn text(&self, module: &str) -> Result<String, String> {
        let mut lines: Vec<&str> = module.lines().collect();
        if let Some(function) = self.0.first() {
            let defines = |line: &&str| DEFINITION.captures(line).is_some_and(|found| &found[1] == function);
            lines.drain(..lines.iter().position(defines).ok_or(format!("there is no function {function}"))?);
            lines.truncate(lines.iter().position(|line| line.starts_with('}')).unwrap_or(lines.len()));
            lines.retain(|line| !line.trim_start().starts_with(';'));
        }
        if let Some(block) = self.0.get(1).map(|block| block.trim_start_matches('%')) {
            let labels = |line: &&str| LABEL.captures(line).is_some_and(|found| found[1].trim_matches('"') == block);
            lines.drain(..=lines.iter().position(labels).ok_or(format!("there is no block %{block}"))?);
            lines.truncate(lines.iter().position(|line| LABEL.is_match(line)).unwrap_or(lines.len()));
        }
        Ok(lines.join("\n"))
    }
}
