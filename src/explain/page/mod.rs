//! Findings and verdicts as one self-contained HTML page. Its script builds the page from JSON, so the input only ever is text.

use std::collections::BTreeMap;
use std::io::BufWriter;

use base64::Engine;
use flate2::Compression;
use flate2::write::GzEncoder;
use miette::{IntoDiagnostic, Result};
use serde::Serialize;
use serde_json::{Value, json};

use super::advice::{self, Finding};
use super::model::{SourcePlace, Step};
use super::{Question, Setting, Verdict, explain_functions};
use crate::ir::{Function, Module, Span, printable_json};
use crate::pipeline::RuleSet;
use crate::text::{Place, annotated_function};

/// Gives the text of a line of source, for the IR file that names it.
type ReadLine<'a> = &'a (dyn Fn(&str, &SourcePlace) -> Option<String> + Sync);

/// How many lines of source are shown on each side of a finding, and at most from its loop on.
const CONTEXT: usize = 3;
const LONGEST_EXCERPT: usize = 24;

/// The files that have been explained so far.
#[derive(Default)]
pub struct Page {
    files: Vec<String>,
    functions: Vec<Value>,
    findings: Vec<Finding>,
    /// Why findings may be missing, or poor.
    notes: Vec<String>,
}

impl Page {
    /// The verdicts of a module, and the findings that are left in those functions after the passes.
    pub fn of(module: &Module, rules: &RuleSet, question: &Question, read: ReadLine) -> Result<Page> {
        let has_source = module.context.named_metadata("llvm.dbg.cu").next().is_some();
        let advises = has_source && question.symbols.is_none() && question.at.is_none();
        let finish = |setting: &Setting, verdicts, after: &Function| {
            let advice = advises.then(|| advice::in_function(setting.context, rules, &setting.module, after));
            (function(setting, verdicts, after, read), advice.unwrap_or_default())
        };
        let (functions, (findings, notes)): (Vec<_>, (Vec<_>, Vec<_>)) =
            explain_functions(module, rules, question, finish)?.into_iter().unzip();
        let functions = functions.into_iter().collect::<std::io::Result<_>>().into_diagnostic()?;
        let (files, notes) = (vec![module.context.source.name.clone()], notes.into_iter().flatten().collect());
        Ok(Page { files, functions, findings: findings.concat(), notes })
    }

    pub fn has_verdicts(&self) -> bool {
        !self.functions.is_empty()
    }

    pub fn append(&mut self, other: Page) {
        self.files.extend(other.files);
        self.functions.extend(other.functions);
        self.findings.extend(other.findings);
        self.notes.extend(other.notes);
    }

    /// Merges the findings of all its files, and puts the heaviest first.
    pub fn ranked(self) -> Page {
        Page { findings: advice::ranked(self.findings), ..self }
    }

    /// The same, for findings that have been ranked already.
    pub fn with_findings(self, findings: Vec<Finding>) -> Page {
        Page { findings, ..self }
    }

    /// The same, with the notes that came with such findings.
    pub fn with_notes(self, notes: Vec<String>) -> Page {
        Page { notes, ..self }
    }

    /// The page names the `failed` files, since its reader may never see the errors.
    pub fn html(self, rules: &RuleSet, failed: &[String], read: ReadLine) -> String {
        let (program, sources) = (rules.program(), rules.sources());
        let texts = program.rules.values().map(|rule| {
            let declaration = sources.text(program.relations[rule.head.relation].header.span);
            let text = format!("{declaration}\n\n{}", sources.text(rule.header.span));
            (rule.name(), json!({ "place": sources.place(rule.header.name.span), "text": text }))
        });
        let findings: Vec<_> = self.findings.iter().map(|it| finding(it, read)).collect();
        let (rules, files, functions) = (texts.collect::<BTreeMap<_, _>>(), self.files, self.functions);
        let data = json!({
            "rules": rules, "files": files, "functions": functions, "findings": findings, "failed": failed,
            "notes": self.notes,
        });
        // Only a `<` can end the element that holds the JSON.
        let data = printable_json(&data.to_string()).replace('<', "\\u003c");
        let script = concat!(
            include_str!("elements.js"),
            include_str!("diff.js"),
            include_str!("answer.js"),
            include_str!("page.js")
        );
        format!(include_str!("page.html"), style = include_str!("page.css"), data = data, script = script)
    }
}

/// The numbered lines from `first` to `last` of the file of `place`.
fn excerpt(input: &str, place: &SourcePlace, [first, last]: [usize; 2], read: ReadLine) -> Vec<(usize, String)> {
    (first..=last).filter_map(|line| Some((line, read(input, &SourcePlace { line, ..place.clone() })?))).collect()
}

fn finding(finding: &Finding, read: ReadLine) -> Value {
    let Finding { source, loop_source, origin, .. } = finding;
    let is_near = loop_source.file == source.file && source.line.abs_diff(loop_source.line) <= LONGEST_EXCERPT;
    let first = source.line.saturating_sub(CONTEXT).min(if is_near { loop_source.line } else { usize::MAX });
    let lines = excerpt(&origin.file, source, [first, source.line.saturating_add(CONTEXT)], read);
    let quoted = finding.blockers.iter().map(|blocker| read(&origin.file, blocker.source.as_ref()?));
    json!({ "finding": finding, "origin": origin, "lines": lines, "quoted": quoted.collect::<Vec<_>>() })
}

/// What the page shows of a function once it is opened.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Details<'a> {
    first_line: usize,
    before: &'a str,
    after: &'a str,
    /// Lines of the source, by file and number.
    quoted: BTreeMap<&'a String, BTreeMap<usize, String>>,
    verdicts: &'a [Verdict],
}

fn function(setting: &Setting, mut verdicts: Vec<Verdict>, after: &Function, read: ReadLine) -> std::io::Result<Value> {
    let context = setting.context;
    verdicts.iter_mut().filter_map(|verdict| verdict.proof.as_mut()).for_each(restore_dead_ends);
    let mut quoted = BTreeMap::<_, BTreeMap<_, _>>::new();
    for verdict in &verdicts {
        for place in verdict.culprits.iter().filter_map(|culprit| culprit.source.as_ref()).chain(&verdict.source) {
            quoted.entry(&place.file).or_default().extend(excerpt(&verdict.file, place, [place.line; 2], read));
        }
    }
    // Each instruction that stands in the input says where, which is what aligns the two listings.
    let origin = |place| match place {
        Place::Before(value) if after.is_from_input(value) => {
            Some(format!(";@{}", context.source.line(after.origin(value))))
        }
        _ => None,
    };
    let span = Span::new(context.global(after.global).origin.start, after.body.end);
    let listing = annotated_function(context, after, origin);
    let details = Details {
        first_line: context.source.line(span),
        before: &String::from_utf8_lossy(context.source.slice(span)),
        after: &String::from_utf8_lossy(&listing),
        quoted,
        verdicts: &verdicts,
    };
    let rows: Vec<_> = verdicts.iter().map(row).collect();
    let (Verdict { file, function, .. }, name) = (&verdicts[0], verdicts[0].function_name());
    Ok(json!({ "file": file, "symbol": function, "name": name, "rows": rows, "details": packed(&details)? }))
}

/// A terminal leaves the dead ends of a proof out, but a page can keep them closed.
fn restore_dead_ends(step: &mut Step) {
    step.steps.append(&mut step.dead_ends);
    step.steps.iter_mut().for_each(restore_dead_ends);
}

/// What the list shows of a verdict, and what it is found by.
fn row(verdict: &Verdict) -> Value {
    let Verdict { pass, promoted, reason, summary, subject, header, variable, via, source, .. } = verdict;
    json!({
        "pass": pass, "promoted": promoted, "reason": reason, "summary": summary, "subject": subject, "loop": header,
        "variable": variable.as_ref().or(via.as_ref()),
        "source": source.as_ref().map(|place| json!({ "file": place.file, "line": place.line })),
    })
}

/// Proofs and IR are most of a page, and are unpacked only for the function that is opened.
fn packed(details: &Details) -> std::io::Result<String> {
    let mut writer = BufWriter::new(GzEncoder::new(Vec::new(), Compression::new(3)));
    serde_json::to_writer(&mut writer, details)?;
    let encoder = writer.into_inner()?;
    Ok(base64::engine::general_purpose::STANDARD.encode(encoder.finish()?))
}
