//! Verdicts as one self-contained HTML page. Its script builds the page from JSON, so the input only ever is text.

use std::collections::BTreeMap;
use std::io::Write;

use base64::Engine;
use flate2::Compression;
use flate2::write::GzEncoder;
use miette::{IntoDiagnostic, Result};
use serde_json::{Value, json};

use super::{Question, Verdict, explain_functions};
use crate::ir::{Function, Module, Span, printable_json};
use crate::pipeline::RuleSet;
use crate::text::annotated_function;

/// The functions that have been explained so far.
#[derive(Default)]
pub struct Page(Vec<Value>);

impl Page {
    /// Adds the verdicts of a module. Returns whether it has any.
    pub fn add(&mut self, module: &Module, rules: &RuleSet, question: &Question) -> Result<bool> {
        let lines = super::places::Lines::new(&module.context);
        let entry = |verdicts: Vec<Verdict>, after: &Function| {
            let context = &module.context;
            let span = Span::new(context.global(after.global).origin.start, after.body.end);
            let details = json!({
                "firstLine": lines.of(span),
                "before": String::from_utf8_lossy(context.source.slice(span)),
                "after": String::from_utf8_lossy(&annotated_function(context, after, |_| None)),
                "verdicts": verdicts,
            });
            let rows: Vec<_> = verdicts.iter().map(row).collect();
            let Verdict { file, function, .. } = &verdicts[0];
            let name = verdicts[0].function_name();
            Ok(json!({ "file": file, "symbol": function, "name": name, "rows": rows, "details": packed(&details)? }))
        };
        let functions = explain_functions(module, rules, question, entry)?;
        let has_any = !functions.is_empty();
        self.0.extend(functions.into_iter().collect::<std::io::Result<Vec<_>>>().into_diagnostic()?);
        Ok(has_any)
    }

    /// The page names the `failed` files, since its reader may never see the errors.
    pub fn html(self, rules: &RuleSet, failed: &[String]) -> String {
        let (program, sources) = (rules.program(), rules.sources());
        let texts = program.rules.values().map(|rule| {
            let declaration = sources.text(program.relations[rule.head.relation].header.span);
            let text = format!("{declaration}\n\n{}", sources.text(rule.header.span));
            (rule.name(), json!({ "place": sources.place(rule.header.name.span), "text": text }))
        });
        let data = json!({ "rules": texts.collect::<BTreeMap<_, _>>(), "functions": self.0, "failed": failed });
        // Only a `<` can end the element that holds the JSON.
        let data = printable_json(&data.to_string()).replace('<', "\\u003c");
        let (style, script) = (include_str!("page.css"), include_str!("page.js"));
        format!(include_str!("page.html"), style = style, data = data, script = script)
    }
}

/// What the list shows of a verdict.
fn row(verdict: &Verdict) -> Value {
    let Verdict { pass, promoted, reason, summary, line, .. } = verdict;
    json!({ "pass": pass, "promoted": promoted, "reason": reason, "summary": summary, "line": line })
}

/// Proofs and IR are most of a page, and are unpacked only for the function that is opened.
fn packed(details: &Value) -> std::io::Result<String> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(details.to_string().as_bytes())?;
    Ok(base64::engine::general_purpose::STANDARD.encode(encoder.finish()?))
}
