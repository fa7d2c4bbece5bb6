//! Findings as a compiler's warnings and as SARIF, and the baseline that leaves the known ones out.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Finding;
use crate::explain::SourcePlace;
use crate::explain::text::{FAINT, STRONG};
use crate::ir::printable;

const WARNING: anstyle::Style = anstyle::AnsiColor::Magenta.on_default().bold();

/// What a finding is known by from one run to the next, however its lines move.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    source: File,
    function: String,
    expression: String,
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct File {
    file: String,
}

impl Finding {
    fn identity(&self) -> Identity {
        let source = File { file: self.source.file.clone() };
        Identity { source, function: self.function.clone(), expression: self.expression.clone() }
    }

    /// Names each file from `folder` if it lies there, and else in full, so that copies agree and checkouts do.
    pub fn relative_to(&mut self, folder: &Path) {
        let blockers = self.blockers.iter_mut().filter_map(|blocker| blocker.source.as_mut());
        for place in [&mut self.source, &mut self.loop_source].into_iter().chain(blockers).chain(&mut self.origin.site)
        {
            let path = Path::new(&place.directory).join(&place.file);
            let mut plain = std::path::PathBuf::new();
            for part in path.components() {
                if part != std::path::Component::ParentDir || !plain.pop() {
                    plain.push(part);
                }
            }
            place.file = plain.strip_prefix(folder).unwrap_or(&plain).display().to_string();
            place.directory = folder.display().to_string();
        }
    }

    pub fn warning(&self) -> String {
        let SourcePlace { file, line, column, .. } = &self.source;
        let (file, summary, reason) = (printable(file), &self.summary, &self.reason);
        let fixes: String = self.fixes.iter().map(|fix| format!("  fix: {}\n", fix.text)).collect();
        format!(
            "{STRONG}{file}:{line}:{column}:{STRONG:#} {WARNING}warning:{WARNING:#} {summary} {FAINT}[{reason}]{FAINT:#}\n  because {}\n{fixes}",
            self.because
        )
    }
}

/// Leaves out as many findings of each identity as the baseline has.
pub fn drop_known(findings: &mut Vec<Finding>, baseline: Vec<Identity>) {
    let mut known = BTreeMap::<_, usize>::new();
    baseline.into_iter().for_each(|identity| *known.entry(identity).or_default() += 1);
    findings.retain(|finding| {
        known.get_mut(&finding.identity()).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
    });
}

/// A log in SARIF 2.1.0.
pub fn sarif(findings: &[Finding]) -> Value {
    let location = |place: &SourcePlace| {
        let path = percent_encoding::utf8_percent_encode(&place.file, NOT_IN_PATH);
        let uri = if Path::new(&place.file).is_absolute() { format!("file://{path}") } else { path.to_string() };
        let region = json!({ "startLine": place.line, "startColumn": place.column.max(1) });
        json!({ "artifactLocation": { "uri": uri }, "region": region })
    };
    // Brackets would be read as a link.
    let message = |text: &str| json!({ "text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") });
    let result = |finding: &Finding| {
        let fixes: String = finding.fixes.iter().map(|fix| format!(" Fix: {}.", fix.text)).collect();
        let related = finding.blockers.iter().enumerate().filter_map(|(id, blocker)| {
            Some(json!({ "id": id, "physicalLocation": location(blocker.source.as_ref()?), "message": message(&blocker.text) }))
        });
        json!({
            "ruleId": finding.reason,
            "level": "warning",
            "message": message(&format!("{}, because {}.{fixes}", finding.summary, finding.because)),
            "locations": [{ "physicalLocation": location(&finding.source), "logicalLocations": [{ "name": finding.function }] }],
            "relatedLocations": related.collect::<Vec<_>>(),
            "partialFingerprints": { "place/v1": format!("{} {}", finding.function, finding.expression) },
            "properties": { "weight": finding.weight, "expression": finding.expression, "fixes": finding.fixes },
        })
    };
    let reasons: BTreeSet<_> = findings.iter().map(|finding| &finding.reason).collect();
    let about = json!({ "text": "A loop keeps going to memory for a value that could stay in a register" });
    let rules: Vec<_> = reasons.into_iter().map(|id| json!({ "id": id, "shortDescription": about })).collect();
    let driver = json!({ "name": "hornopt", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let results: Vec<_> = findings.iter().map(result).collect();
    json!({ "version": "2.1.0", "runs": [{ "tool": { "driver": driver }, "results": results }] })
}

const NOT_IN_PATH: &percent_encoding::AsciiSet =
    &percent_encoding::NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
