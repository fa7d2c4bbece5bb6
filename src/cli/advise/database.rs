//! Reads a compile_commands.json.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::canonicalize;
use std::path::{Path, PathBuf};

use miette::{Result, bail, miette};

use super::unit::Unit;
use crate::cli::cc::Clang;
use crate::cli::files::read_text;

pub const NAME: &str = "compile_commands.json";

const HELP: &str = "CMake writes one with `-DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, and `bear -- make` does for Make";

/// Files that have no loops for clang to optimise.
const NOT_SOURCE: &[&str] = &["s", "S", "asm", "rc", "f", "f90", "F90", "cu", "h", "hpp", "hxx"];

#[derive(serde::Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The first entry for each file in the database at or in `path`, or only for those at or under one of `wanted`.
pub fn entries(path: &Path, wanted: &[PathBuf]) -> Result<Vec<Unit>> {
    let path = if path.is_dir() { path.join(NAME) } else { path.to_owned() };
    let unreadable = |error: &dyn std::fmt::Display| miette!(help = HELP, "cannot read {}: {error}", path.display());
    let text = read_text(&path).map_err(|error| unreadable(&error))?;
    let entries: Vec<Entry> = serde_json::from_str(&text).map_err(|error| unreadable(&error))?;
    // One message is enough if there is no compiler.
    Clang::find()?;
    let real = |path: &Path| canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let (roots, mut seen, mut units) = (Vec::from_iter(wanted.iter().map(|it| real(it))), BTreeSet::new(), Vec::new());
    for entry in entries {
        let folder = path.with_file_name("").join(&entry.directory);
        let file = real(&folder.join(&entry.file));
        let is_source = !NOT_SOURCE.iter().any(|extension| file.extension() == Some(extension.as_ref()));
        if !is_source
            || !roots.is_empty() && !roots.iter().any(|root| file.starts_with(root))
            || !seen.insert(file.clone())
        {
            continue;
        }
        let words = entry.arguments.or_else(|| shlex::split(&entry.command?)).filter(|words| !words.is_empty());
        let words =
            words.ok_or_else(|| unreadable(&format_args!("the entry for {} has no command", entry.file.display())))?;
        let compiler =
            words.iter().position(|word| !word.ends_with("ccache") && !word.ends_with("distcc")).unwrap_or(0);
        let mode = words[compiler].contains("++").then_some("--driver-mode=g++");
        let words =
            mode.into_iter().chain(words[compiler + 1..].iter().map(String::as_str)).map(OsString::from).collect();
        units.push(Unit::Clang { file, folder, words, listed_in: Some(path.clone()) });
    }
    match roots.iter().find(|root| !seen.iter().any(|file| file.starts_with(root))) {
        Some(root) => bail!(
            help = "it may be stale: run the build system again",
            "{} does not list {}",
            path.display(),
            root.display()
        ),
        None if units.is_empty() => bail!(help = HELP, "{} lists no C or C++ file", path.display()),
        None => Ok(units),
    }
}
