//! Writes the rules to a directory, and reads an edited one back.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use miette::{IntoDiagnostic, Result, WrapErr, bail};

use crate::RuleSet;
use crate::cli::{files, tell};
use crate::datalog::front::problem::{Source, Sources};
use crate::ir::printable;
use crate::pipeline::{Edits, Stamp};

pub fn export(directory: &Path) -> Result<ExitCode> {
    let shown = directory.display();
    if directory.join(Stamp::FILE).exists() || directory.exists() && !files::under(directory, &["dl"])?.is_empty() {
        bail!(help = "export to a new directory", "{shown} already holds rules, and they would be overwritten");
    }
    let write = |name: &str, text: &str| files::write_with_folders(&directory.join(name), text.as_bytes());
    let sources = RuleSet::builtin_sources();
    for file in &sources.files {
        write(file.name.trim_start_matches("rules/"), &file.text)?;
    }
    write(Stamp::FILE, &(serde_json::to_string_pretty(&Stamp::of(&sources)?).into_diagnostic()? + "\n"))?;
    tell(format_args!("wrote {} rule files; edit them, and pass `--rules {shown}`", sources.files.len()));
    Ok(ExitCode::SUCCESS)
}

/// The export or the whole rule set that `folder` is part of.
pub fn root_above(folder: &Path) -> Option<&Path> {
    let is_root = |above: &&Path| above.join(Stamp::FILE).exists() || above.join("inputs/types.dl").exists();
    folder.ancestors().find(is_root)
}

/// Whether there are any in `folder` itself.
pub fn has_rule_files(folder: &Path) -> bool {
    let mut entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.any(|entry| entry.path().extension().is_some_and(|extension| extension == "dl"))
}

pub fn stamp(directory: &Path) -> Result<Option<Stamp>> {
    let path = directory.join(Stamp::FILE);
    let read_stamp = || Stamp::parse(&files::text(&path)?).wrap_err_with(|| format!("cannot read {}", path.display()));
    path.exists().then(read_stamp).transpose()
}

/// Reads a directory, and tells the user what they should know of their edits.
pub fn load(directory: &Path) -> Result<(RuleSet, Edits)> {
    let shown = directory.display();
    let mut sources = Sources::default();
    for path in files::under(directory, &["dl"])? {
        sources.files.push(Source {
            name: printable(&path.to_string_lossy()).into_owned().into(),
            text: files::text(&path)?.into(),
        });
    }
    if sources.files.is_empty() {
        bail!(help = "`hornopt rules export DIR` writes some", "there are no .dl files in {shown}");
    }
    let (rules, edits) = RuleSet::from_directory(sources, stamp(directory)?.as_ref())?;
    if let Some(version) = &edits.rebased_from {
        let (changed, added, deleted) = (edits.changed.len(), edits.added.len(), edits.deleted.len());
        tell(format_args!(
            "note: {shown} was exported from other rules, by hornopt {version}; its edits ({changed} changed, \
             {added} added, {deleted} deleted) are applied on top of this release's rules"
        ));
    }
    for item in &edits.idle {
        tell(format_args!("warning: the edit of {item} in {shown} bears on nothing in this release's rules"));
    }
    for item in &edits.restored {
        tell(format_args!("warning: {shown} deletes {item}, which this release's new rules need, so it stays"));
    }
    for (item, lacking) in edits.contested.iter().filter(|(item, _)| !edits.restored.contains(item)) {
        tell(format_args!("warning: this release has changed {item} too; the edit in {shown} holds"));
        if !lacking.is_empty() {
            let lacking = lacking.join("`, `");
            tell(format_args!("  it lacks this release's test of `{lacking}`, so it may miscompile"));
        }
    }
    let deleted: Vec<_> = edits.deleted.iter().filter_map(|item| item.strip_prefix("rule ")).collect();
    if !deleted.is_empty() {
        let builtin = RuleSet::builtin();
        let risks = deleted.iter().filter_map(|name| builtin.risk_without(builtin.find_rule(name).ok()?));
        risks.for_each(|risk| tell(format_args!("warning: {shown} deletes a rule: {risk}")));
    }
    Ok((rules, edits))
}
