//! Reads the directives of a test file, and holds a run to them. `docs/workbench.md` describes them.

use std::ops::Range;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex_lite::{Regex, RegexBuilder};

pub struct TestFile {
    /// The file with its directives emptied, so that no pattern can match itself.
    pub input: Vec<u8>,
    /// The same without its `BEFORE` lines, and with its `AFTER` lines.
    pub after: Vec<u8>,
    pub runs: Vec<Run>,
}

#[derive(Default)]
pub struct Run {
    pub flags: Vec<String>,
    pub line: usize,
    pub expectations: Vec<Expectation>,
}

#[derive(Clone)]
pub struct Expectation {
    pub claim: Claim,
    scope: Scope,
    /// The lines that state it, counted from 0.
    pub lines: Range<usize>,
}

#[derive(Clone, PartialEq)]
pub enum Claim {
    Present(String),
    Absent(String),
    Count(usize, String),
    Output(Vec<String>),
    Unchanged,
    Note(String),
    Error(String),
    Status(i32),
    Runs,
    NotForLlvm,
}

/// A function and a block in it, as far as they are given.
#[derive(Clone, Default)]
struct Scope(Vec<String>);

/// What is wrong with a test, and its line from 0.
pub struct Failure {
    pub line: usize,
    pub message: String,
}

static DIRECTIVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^\u{feff}?\\s*; ([A-Z][A-Z-]+)(?::\\s*(.*?))?\\s*$").expect("it is valid"));
static DEFINITION: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^\u{feff}?\\s*define [^@]*(@\"[^\"]*\"|@[^(]*)\\(").expect("it is valid"));
static LABEL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"^("[^"]*"|[-\w.$]+):"#).expect("it is valid"));

impl TestFile {
    pub fn parse(bytes: &[u8]) -> Result<Self, Failure> {
        let mut file = Self { input: Vec::new(), after: Vec::new(), runs: Vec::new() };
        let (mut stated, mut enclosing) = (Scope::default(), None);
        // The runs from here on share the expectations that follow.
        let mut sharing = 0;
        for (number, line) in bytes.lines_with_terminator().enumerate() {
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
            let fail = |message| Failure { line: number, message };
            let words = || shlex::split(rest).ok_or_else(|| fail("a quote is not closed".to_owned()));
            file.after.extend(if &directive[1] == "AFTER" { rest } else { "" }.bytes().chain(*b"\n"));
            match &directive[1] {
                "AFTER" => {}
                "RUN" => {
                    if file.runs.last().is_some_and(|run| !run.expectations.is_empty()) {
                        sharing = file.runs.len();
                    }
                    stated = Scope::default();
                    file.runs.push(Run { flags: words()?, line: number, expectations: Vec::new() });
                }
                "IN" => *enclosing.as_mut().unwrap_or(&mut stated) = Scope(words()?),
                name => {
                    let scope = enclosing.as_ref().unwrap_or(&stated).clone();
                    let claim = Claim::parse(name, rest).map_err(fail)?;
                    let expectation = Expectation { claim, scope, lines: number..number + 1 };
                    file.ensure_a_run();
                    file.runs[sharing..].iter_mut().for_each(|run| run.expect(expectation.clone()));
                }
            }
        }
        file.ensure_a_run();
        Ok(file)
    }

    fn ensure_a_run(&mut self) {
        if self.runs.is_empty() {
            self.runs.push(Run::default());
        }
    }
}

impl Run {
    /// Adjacent `OUTPUT` lines are one expectation.
    fn expect(&mut self, new: Expectation) {
        match (self.expectations.last_mut(), &new.claim) {
            (Some(Expectation { claim: Claim::Output(text), lines, .. }), Claim::Output(more))
                if lines.end == new.lines.start =>
            {
                text.extend_from_slice(more);
                lines.end = new.lines.end;
            }
            _ => self.expectations.push(new),
        }
    }

    pub fn arguments(&self, file: &str) -> Vec<String> {
        let placed = self.flags.iter().any(|flag| flag.contains("%s"));
        self.flags.iter().map(|flag| flag.replace("%s", file)).chain((!placed).then(|| file.to_owned())).collect()
    }

    pub fn prints_ir(&self) -> bool {
        self.status() == 0 && self.flags.first().is_none_or(|first| first.starts_with(['-', '%']))
    }

    pub fn claims(&self, claim: &Claim) -> bool {
        self.expectations.iter().any(|expectation| expectation.claim == *claim)
    }

    pub fn status(&self) -> i32 {
        let status = |expectation: &Expectation| match expectation.claim {
            Claim::Status(status) => Some(status),
            Claim::Error(_) => Some(1),
            _ => None,
        };
        self.expectations.iter().filter_map(status).max().unwrap_or(0)
    }
}

impl Claim {
    fn parse(name: &str, rest: &str) -> Result<Self, String> {
        let number = |text: &str| text.parse::<u16>().map_err(|_| format!("`{name}` needs a number, not `{text}`"));
        Ok(match (name, rest) {
            ("UNCHANGED", "") => Self::Unchanged,
            ("RUNS", "") => Self::Runs,
            ("OUTPUT", _) => Self::Output(rest.lines().map(str::to_owned).collect()),
            ("PRESENT" | "ABSENT" | "NOTE" | "ERROR" | "NOT-FOR-LLVM", "") => {
                return Err(format!("`{name}` needs some text after a colon"));
            }
            ("PRESENT", _) => Self::Present(rest.to_owned()),
            ("ABSENT", _) => Self::Absent(rest.to_owned()),
            ("COUNT", _) => {
                let (count, pattern) = rest.split_once(' ').ok_or("write `COUNT: N REGEX`")?;
                Self::Count(number(count)?.into(), pattern.to_owned())
            }
            ("NOTE", _) => Self::Note(rest.to_owned()),
            ("ERROR", _) => Self::Error(rest.to_owned()),
            ("STATUS", _) => Self::Status(number(rest)?.into()),
            ("NOT-FOR-LLVM", _) => Self::NotForLlvm,
            _ => return Err(format!("this `{name}` is no directive; `hornopt rules test --help` lists them")),
        })
    }
}

/// Why an expectation does not hold.
pub struct Mismatch {
    pub message: String,
    /// The directives that say what is so, if the expectation is about stdout.
    pub instead: Option<Vec<String>>,
}

impl Expectation {
    /// An error is a mistake in the expectation itself.
    pub fn mismatch(&self, input: &str, stdout: &str, stderr: &str) -> Result<Option<Mismatch>, String> {
        let count = |pattern: &str, text: &str| {
            let regex = RegexBuilder::new(pattern).multi_line(true).build();
            regex
                .map(|regex| regex.find_iter(text).count())
                .map_err(|error| format!("`{pattern}` is no regex: {error}"))
        };
        let text = || self.scope.text(stdout);
        let lines = || text().map(|text| significant_lines(&text, input));
        let spelled_out = |lines: &[String]| match lines {
            [] => vec!["OUTPUT:".to_owned()],
            _ => lines.iter().map(|line| format!("OUTPUT: {line}")).collect(),
        };
        let (message, instead) = match &self.claim {
            Claim::Present(pattern) if count(pattern, &text()?)? == 0 => {
                (format!("nothing matches `{pattern}`"), Some(vec![format!("ABSENT: {pattern}")]))
            }
            Claim::Absent(pattern) if count(pattern, &text()?)? > 0 => {
                (format!("something matches `{pattern}`"), Some(vec![format!("PRESENT: {pattern}")]))
            }
            Claim::Count(expected, pattern) => match count(pattern, &text()?)? {
                found if found == *expected => return Ok(None),
                found => (
                    format!("the count of `{pattern}` is {found}, not {expected}"),
                    Some(vec![format!("COUNT: {found} {pattern}")]),
                ),
            },
            Claim::Output(expected) => match lines()? {
                found if found == *expected => return Ok(None),
                found => (first_difference(expected, &found), Some(spelled_out(&found))),
            },
            Claim::Unchanged if self.scope.text(input)? != text()? => {
                ("the text has changed".to_owned(), Some(spelled_out(&lines()?)))
            }
            Claim::Note(pattern) if count(pattern, stderr)? == 0 => {
                (format!("nothing on stderr matches `{pattern}`"), None)
            }
            Claim::Error(words) if !stderr.contains(words) => (format!("stderr lacks `{words}`"), None),
            _ => return Ok(None),
        };
        Ok(Some(Mismatch { message, instead }))
    }
}

/// The lines of `text`, trimmed, that are neither blank nor comments of the input.
fn significant_lines(text: &str, input: &str) -> Vec<String> {
    let is_copied = |line: &str| line.starts_with(';') && input.lines().any(|old| old.trim() == line);
    text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_copied(line)).map(str::to_owned).collect()
}

fn first_difference(expected: &[String], found: &[String]) -> String {
    let place = expected.iter().zip(found).take_while(|(one, other)| one == other).count();
    let shown = |lines: &[String]| lines.get(place).map_or("the end".to_owned(), |line| format!("`{line}`"));
    format!("expected {}, found {}", shown(expected), shown(found))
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
