//! Verdicts as LLVM's optimisation remarks, in the subset of YAML that its own reader takes.

use std::io::{self, Write};

use super::model::{SourcePlace, Verdict};
use crate::ir::is_unprintable;

fn quoted(text: &str) -> String {
    let is_special = |letter| is_unprintable(letter) || matches!(letter, '\u{fffe}' | '\u{ffff}');
    format!("'{}'", text.replace('\'', "''").replace(is_special, "\u{fffd}"))
}

/// Without debug info a remark is placed in the IR, so that a viewer still has something to show.
fn location(verdict: &Verdict, source: &Option<SourcePlace>, line: usize) -> String {
    let source = source.as_ref().or(verdict.function_source.as_ref());
    let (file, line, column) = source.map_or((&verdict.file, line, 0), |it| (&it.file, it.line, it.column));
    format!("DebugLoc: {{ File: {}, Line: {line}, Column: {column} }}", quoted(file))
}

pub fn write(verdicts: &[Verdict], out: &mut dyn Write) -> io::Result<()> {
    for verdict in verdicts {
        writeln!(out, "--- !{}", if verdict.promoted { "Passed" } else { "Missed" })?;
        writeln!(out, "Pass: {}", quoted(&verdict.pass))?;
        writeln!(out, "Name: {}", quoted(verdict.reason.as_ref().unwrap_or(&verdict.relation)))?;
        writeln!(out, "{}", location(verdict, &verdict.source, verdict.line))?;
        writeln!(out, "Function: {}", quoted(&verdict.function))?;
        let fallback = verdict.fallback.as_ref().map_or_else(String::new, |words| format!(" ({words})"));
        writeln!(out, "Args:\n  - String: {}", quoted(&format!("{}{fallback}", verdict.summary)))?;
        if let (Some(because), Some(culprit)) = (&verdict.because, verdict.culprits.first()) {
            writeln!(out, "  - String: ': '\n  - Reason: {}", quoted(because))?;
            writeln!(out, "    {}", location(verdict, &culprit.source, culprit.line))?;
        }
        writeln!(out, "...")?;
    }
    Ok(())
}
