//! Verdicts as text for a terminal. The text always has colour, and whoever prints it strips that if need be.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use anstyle::{AnsiColor, Style};
use miette::{GraphicalReportHandler, GraphicalTheme};

use super::diagnosis::{NOT_SHOWN, SINCE};
use super::model::{ByteMap, SourcePlace, Step, StepKind, Verdict};
use super::wording::{counted, shortened};
use crate::ir::{Fault, Module, is_unprintable, printable};

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const FAINT: Style = Style::new().dimmed();
pub const STRONG: Style = Style::new().bold();
const NAME: Style = AnsiColor::Cyan.on_default();

const MOST_LABELS: usize = 4;
const MOST_BARS: usize = 24;
const BAR_WIDTH: i64 = 32;
const LONGEST_LINE: usize = 120;

fn mark(good: bool) -> String {
    if good { format!("{GOOD}✓{GOOD:#}") } else { format!("{BAD}×{BAD:#}") }
}

impl Verdict {
    /// The verdict in one sentence, with its function.
    pub(crate) fn headline(&self) -> String {
        let ends_in_loop = self.header.as_ref().is_some_and(|header| self.summary.ends_with(header));
        let fallback = self.fallback.as_ref().map_or_else(String::new, |words| format!(" ({words})"));
        let function = shortened(&self.function_name(), LONGEST_LINE);
        format!("{}{} {function}{fallback}", self.summary, if ends_in_loop { " of" } else { ", in" })
    }

    /// The reason's sentence and its name, for a refusal.
    pub(crate) fn grounds(&self) -> Option<String> {
        Some(format!("{} {NAME}[{}]{NAME:#}", self.because.as_ref()?, self.reason.as_ref()?))
    }

    pub(crate) fn place(&self) -> String {
        format!("{}:{}", printable(&self.file), self.line)
    }

    pub(crate) fn alternatives(&self) -> Option<String> {
        let flags: Vec<_> = self.would_fire.iter().map(|rules| format!("`--enable-rule {rules}`")).collect();
        (!flags.is_empty()).then(|| format!("{} would have promoted it", flags.join(" or ")))
    }
}

/// The two halves of "cannot show that .., since ..".
fn obligation_and_cause(grounds: &str) -> Option<(&str, &str)> {
    grounds.strip_prefix(NOT_SHOWN)?.split_once(SINCE)
}

/// A verdict in one line.
pub fn line(verdict: &Verdict) -> String {
    let (place, pass) = (verdict.place(), &verdict.pass);
    let mut text = format!("{FAINT}{place}{FAINT:#} {} {pass}: {}", mark(verdict.promoted), verdict.headline());
    // The reason's name stands for the obligation, which leaves room for its cause.
    let grounds = verdict.grounds().unwrap_or_default();
    let cause = obligation_and_cause(&grounds).map_or(&*grounds, |split| split.1);
    text.extend((!cause.is_empty()).then(|| format!(": {cause}")));
    text.extend(verdict.alternatives().map(|alternative| format!("; {alternative}")));
    text + "\n"
}

/// Counts of verdicts by pass, and of refusals by reason.
#[derive(Default)]
pub struct Tally {
    /// How many were promoted, of how many.
    passes: BTreeMap<(String, String), (usize, usize)>,
    /// How often each obligation was the reason, how often it failed at all, and how often alone.
    reasons: BTreeMap<(String, String), [usize; 3]>,
}

/// What a [`Tally`] needs of a verdict.
pub struct Tallied {
    pass: String,
    relation: String,
    promoted: bool,
    /// The reason, and then the other obligations that failed.
    failed: Vec<String>,
}

impl From<Verdict> for Tallied {
    fn from(Verdict { pass, relation, promoted, reason, obligations, .. }: Verdict) -> Self {
        let others = obligations.into_iter().skip(1).map(|failed| failed.reason);
        Tallied { pass, relation, promoted, failed: reason.into_iter().chain(others).collect() }
    }
}

impl Tally {
    pub fn add(&mut self, verdict: Tallied) {
        for (place, reason) in verdict.failed.iter().enumerate() {
            let [first, any, alone] = self.reasons.entry((verdict.pass.clone(), reason.clone())).or_default();
            (*first, *any, *alone) =
                (*first + usize::from(place == 0), *any + 1, *alone + usize::from(verdict.failed.len() == 1));
        }
        let (promoted, all) = self.passes.entry((verdict.pass, verdict.relation)).or_default();
        (*promoted, *all) = (*promoted + usize::from(verdict.promoted), *all + 1);
    }

    pub fn text(&self) -> String {
        if self.passes.is_empty() {
            return "there are no candidates\n".to_owned();
        }
        let mut text = "\n".to_owned();
        for ((pass, relation), (promoted, all)) in &self.passes {
            let _ = writeln!(
                text,
                "{STRONG}{pass}{STRONG:#}: {promoted} of {} promoted {FAINT}({relation}){FAINT:#}",
                counted(*all, "candidate")
            );
        }
        let mut reasons: Vec<_> = self.reasons.iter().collect();
        reasons.sort_by_key(|&(_, [first, any, alone])| std::cmp::Reverse((alone, first, any)));
        text += if reasons.is_empty() {
            ""
        } else {
            "\nRefusals by reason (`--at FILE:LINE` explains a candidate above):\n  first in all  alone\n"
        };
        for ((pass, reason), [first, any, alone]) in reasons {
            let _ = writeln!(text, "{first:>7}{any:>7}{alone:>7}  {NAME}{reason}{NAME:#} {FAINT}({pass}){FAINT:#}");
        }
        text
    }
}

/// A verdict in full. `source_line` gives the text at a place of the source, if it can.
pub fn answer(
    module: &Module,
    verdict: &Verdict,
    source_line: &mut dyn FnMut(&SourcePlace) -> Option<String>,
) -> String {
    let mut text = format!("{} {STRONG}{}{STRONG:#}\n", mark(verdict.promoted), verdict.headline());
    text.extend(verdict.grounds().map(|grounds| match obligation_and_cause(&grounds) {
        Some((obligation, cause)) => format!("  {cause}\n  so it cannot be shown that {obligation}\n"),
        None => format!("  {grounds}\n"),
    }));
    for failed in verdict.obligations.iter().skip(1) {
        let _ = writeln!(text, "  also, {} {NAME}[{}]{NAME:#}", failed.because, failed.reason);
    }
    let culprits = &verdict.culprits[..verdict.culprits.len().min(MOST_LABELS)];
    let mut places: Vec<_> = culprits.iter().filter_map(|culprit| culprit.source.as_ref()).collect();
    places.extend(verdict.source.iter().filter(|_| culprits.iter().all(|culprit| culprit.source.is_none())));
    for (index, place) in places.iter().enumerate() {
        if places[..index].iter().all(|other| (&other.file, other.line) != (&place.file, place.line)) {
            let code = source_line(place).map(|code| code.trim().replace(is_unprintable, " "));
            let code = code.map_or_else(String::new, |code| format!(":  {}", shortened(&code, LONGEST_LINE)));
            let _ = writeln!(text, "  at {}:{}{code}", place.file, place.line);
        }
    }
    if verdict.promoted {
        let _ = writeln!(text, "  at {}, by {}", verdict.place(), verdict.pass);
    }
    text += &snippet(module, culprits);
    if verdict.culprits.len() > culprits.len() {
        let lines: Vec<_> = verdict.culprits[culprits.len()..].iter().map(|culprit| culprit.line.to_string()).collect();
        let _ = writeln!(text, "  see also line{} {}", if lines.len() == 1 { "" } else { "s" }, lines.join(", "));
    }
    for rule in &verdict.refused_rules {
        let _ = writeln!(text, "  {NAME}note:{NAME:#} `{}` did not apply: {}", rule.reason, rule.because);
    }
    for hint in verdict.alternatives().into_iter().chain(verdict.hints.iter().cloned()) {
        let _ = writeln!(text, "  {NAME}help:{NAME:#} {hint}");
    }
    text.extend(verdict.bytes.as_ref().map(|map| byte_map(&verdict.subject, map)));
    text.extend(verdict.proof.as_ref().map(|proof| format!("\n{}", drawn(proof))));
    text
}

/// A proof as a tree.
pub fn drawn(proof: &Step) -> String {
    let mut text = String::new();
    let folded = tree(&mut text, proof, "  ", "  ");
    text.extend(folded.then(|| format!("  {FAINT}`--depth N` unfolds the steps marked …{FAINT:#}\n")));
    text
}

/// The first culprit, and then the others in the order of the input, as one excerpt.
fn snippet(module: &Module, culprits: &[super::Culprit]) -> String {
    let mut culprits: Vec<_> = culprits.iter().collect();
    culprits.get_mut(1..).unwrap_or_default().sort_by_key(|culprit| culprit.line);
    let digits = |line: usize| line.to_string().len();
    let widest = culprits.iter().map(|culprit| digits(culprit.line)).max().unwrap_or_default();
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode()).with_wrap_lines(false);
    let mut text = String::new();
    for (index, culprit) in culprits.iter().enumerate() {
        let mut boxed = String::new();
        let fault = Fault::new("").label(culprit.span, &culprit.label);
        let _ = handler.render_report(&mut boxed, &fault.report(&module.context.source));
        // miette draws a box for each line, under a headline of its own. The boxes are joined here.
        let lines: Vec<_> = boxed.lines().skip_while(|line| !line.contains('╭')).collect();
        let kept = usize::from(index > 0)..lines.len().saturating_sub(usize::from(index + 1 < culprits.len()));
        let margin = " ".repeat(widest - digits(culprit.line));
        text.extend(lines.get(kept).into_iter().flatten().map(|line| format!("{margin}{}\n", line.trim_end())));
    }
    text
}

fn byte_map(subject: &str, map: &ByteMap) -> String {
    let scale = if map.size <= BAR_WIDTH { map.size * (BAR_WIDTH / map.size.max(1)).min(4) } else { BAR_WIDTH };
    let column = |offset: i64| (i128::from(offset) * i128::from(scale) / i128::from(map.size.max(1))) as i64;
    let digits = 2 * map.size.to_string().len() + 2;
    let row = |bytes: &Range<i64>, style: Style, ink: &str, words: &str| {
        let from = column(bytes.start).clamp(0, (scale - 1).max(0));
        let until = column(bytes.end).min(scale).max(from + 1);
        let [before, inked, after] = [("·", from), (ink, until - from), ("·", scale - until)]
            .map(|(glyph, count)| glyph.repeat(count.max(0) as usize));
        let range = format!("{bytes:?}");
        format!(
            "    {FAINT}{before}{FAINT:#}{style}{inked}{style:#}{FAINT}{after}{FAINT:#}  {range:<digits$}  {words}\n"
        )
    };
    let slices = map.slices.iter().map(|slice| {
        let more = if slice.users.len() > 1 { format!(", and {} more", slice.users.len() - 1) } else { String::new() };
        row(&slice.bytes, NAME, "━", &format!("{}{more}", slice.users[0]))
    });
    let partitions = map.partitions.iter().map(|partition| {
        let (style, ink) = if partition.promoted { (GOOD, "█") } else { (BAD, "░") };
        row(&partition.bytes, style, ink, &partition.fate)
    });
    let mut text = format!("\n  {subject} has {}\n", counted(map.size.max(0) as usize, "byte"));
    for (title, rows) in [("slices", slices.collect::<Vec<_>>()), ("partitions", partitions.collect())] {
        text.extend((!rows.is_empty()).then(|| format!("   {FAINT}{title}{FAINT:#}\n")));
        text.extend(rows.iter().take(MOST_BARS).map(String::as_str));
        text.extend(
            (rows.len() > MOST_BARS)
                .then(|| format!("    and {} more, which `--format json` lists\n", rows.len() - MOST_BARS)),
        );
    }
    text
}

/// Draws a step after `first`, and those below it after `indent`. Returns whether any is folded.
fn tree(text: &mut String, step: &Step, first: &str, indent: &str) -> bool {
    let (rule, place) = (step.rule.as_deref().unwrap_or_default(), step.place.as_deref().unwrap_or_default());
    let (sentence, more) = (&step.sentence, if step.folded && step.steps.is_empty() { " …" } else { "" });
    let line = match step.kind {
        StepKind::Route => format!("{NAME}{rule}{NAME:#} {FAINT}{place}{FAINT:#} {sentence}"),
        kind => {
            let origin = if rule.is_empty() { String::new() } else { format!("  {FAINT}[{rule}, {place}]{FAINT:#}") };
            format!("{} {sentence}{more}{origin}", mark(matches!(kind, StepKind::Holds | StepKind::Absent)))
        }
    };
    let _ = writeln!(text, "{FAINT}{first}{FAINT:#}{}", line.trim_end());
    step.steps.iter().enumerate().fold(!more.is_empty(), |folded, (index, below)| {
        let (branch, rail) = if index + 1 == step.steps.len() { ("╰ ", "  ") } else { ("├ ", "│ ") };
        tree(text, below, &format!("{indent}{branch}"), &format!("{indent}{rail}")) | folded
    })
}
