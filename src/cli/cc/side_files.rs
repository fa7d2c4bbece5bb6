//! The files that clang writes beside its output, when one job of its own has become several.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::{fs, io};

use bstr::ByteSlice;
use miette::{IntoDiagnostic, Result, WrapErr};
use serde_json::Value;

use super::clang::Clang;
use crate::cli::files;

/// Adds what a later job wrote to what the earlier ones did.
type Merge = fn(Vec<u8>, &[u8]) -> io::Result<Vec<u8>>;

/// The flags of `clang -cc1` that name a file which every job writes anew.
const REWRITTEN: [(&str, Merge); 4] = [
    ("-serialize-diagnostic-file", merge_diagnostics),
    ("-ftime-trace=", merge_traces),
    ("-opt-record-file", merge_remarks),
    ("-stats-file=", merge_statistics),
];

/// A file that a later job writes in the scratch folder, and the user's file that it belongs in.
pub struct SideFile {
    part: PathBuf,
    whole: PathBuf,
    merge: Merge,
}

/// Changes a job's flags so that it leaves the side files of earlier jobs alone.
pub fn redirect(words: &mut [OsString], scratch: &Path) -> Vec<SideFile> {
    let mut found = Vec::new();
    for (flag, merge) in REWRITTEN {
        let prefix = if flag.ends_with('=') { flag } else { "" };
        let place = match prefix {
            "" => words.iter().rposition(|word| word == flag).map(|index| index + 1),
            _ => words.iter().rposition(|word| word.as_encoded_bytes().starts_with(flag.as_bytes())),
        };
        let Some(word) = place.and_then(|index| words.get_mut(index)) else { continue };
        let whole = word.as_encoded_bytes()[prefix.len()..].to_path_lossy().into_owned();
        // A stream, or a folder that clang picks a name in, has nothing to merge with.
        if whole.is_file() && !whole.is_symlink() {
            let part = scratch.join(format!("side-{}", found.len()));
            *word = [OsStr::new(prefix), part.as_os_str()].into_iter().collect();
            found.push(SideFile { part, whole, merge });
        }
    }
    found
}

impl SideFile {
    pub fn merge(&self) -> Result<()> {
        // A job that fails may not get so far as to write it.
        let Ok(later) = fs::read(&self.part) else { return Ok(()) };
        let merged = fs::remove_file(&self.part).and_then(|()| (self.merge)(fs::read(&self.whole)?, &later));
        let merged = merged.into_diagnostic().wrap_err_with(|| format!("cannot add to {}", self.whole.display()))?;
        files::write(&self.whole, |out| out.write_all(&merged))
    }
}

/// After its magic number, such a file is a list of blocks that stand alone.
fn merge_diagnostics(earlier: Vec<u8>, later: &[u8]) -> io::Result<Vec<u8>> {
    Ok([&earlier, later.strip_prefix(b"DIAG").unwrap_or_default()].concat())
}

/// Documents of YAML follow each other. The binary format has one table of strings, so the back end's file is kept.
fn merge_remarks(earlier: Vec<u8>, later: &[u8]) -> io::Result<Vec<u8>> {
    Ok(if earlier.starts_with(b"---") { [&earlier, later].concat() } else { later.to_vec() })
}

/// Each trace counts microseconds from its own beginning.
fn merge_traces(earlier: Vec<u8>, later: &[u8]) -> io::Result<Vec<u8>> {
    let (mut whole, later): (Value, Value) = (serde_json::from_slice(&earlier)?, serde_json::from_slice(later)?);
    let beginning = |trace: &Value| trace["beginningOfTime"].as_i64().unwrap_or(0);
    let delay = beginning(&later) - beginning(&whole);
    let Some(Value::Array(events)) = whole.get_mut("traceEvents") else { return Ok(earlier) };
    for event in later["traceEvents"].as_array().into_iter().flatten().filter(|event| event["ph"] != "M") {
        let mut event = event.clone();
        let is_total = event["name"].as_str().is_some_and(|name| name.starts_with("Total "));
        if let Some(total) = events.iter_mut().find(|known| is_total && known["name"] == event["name"]) {
            add_to_total(total, &event);
            continue;
        }
        // Each total has a row of its own, and starts at 0. The rest goes in the row of the front end.
        let process = events.first().map_or(Value::Null, |first| first["pid"].clone());
        if !is_total {
            event["ts"] = (event["ts"].as_i64().unwrap_or(0) + delay).into();
            event["tid"] = process.clone();
        }
        event["pid"] = process;
        events.push(event);
    }
    Ok(serde_json::to_vec(&whole)?)
}

fn add_to_total(total: &mut Value, more: &Value) {
    let sum = |pointer| [&*total, more].iter().filter_map(|event| event.pointer(pointer)?.as_i64()).sum::<i64>();
    let (microseconds, count) = (sum("/dur"), sum("/args/count"));
    total["dur"] = microseconds.into();
    total["args"] = serde_json::json!({ "count": count, "avg ms": microseconds / count.max(1) / 1000 });
}

/// Each is an object of counters, and the phases have different ones.
fn merge_statistics(earlier: Vec<u8>, later: &[u8]) -> io::Result<Vec<u8>> {
    let mut counters: serde_json::Map<_, _> = serde_json::from_slice(&earlier)?;
    counters.append(&mut serde_json::from_slice(later)?);
    Ok(serde_json::to_vec_pretty(&counters)?)
}

/// Makes the driver write the entries of a compilation database, which it does not under `-###`.
pub fn write_database(clang: &Clang, words: &[OsString], scratch: &Path) -> Result<()> {
    let words_in_full = with_response_files(words);
    let mut places = Vec::new();
    for (index, word) in words_in_full.iter().enumerate() {
        match word.as_encoded_bytes() {
            b"-MJ" | b"-gen-cdb-fragment-path" => places.extend(words_in_full.get(index + 1).map(PathBuf::from)),
            word => places.extend(word.strip_prefix(b"-MJ").map(|path| path.to_path_lossy().into_owned())),
        }
    }
    if places.is_empty() {
        return Ok(());
    }
    let without_own_flag = |entries: &[u8]| entries.replace(format!(", \"{DRIVER_ONLY}\""), "");
    let printed = clang.run_quietly(&[&[DRIVER_ONLY.into()], words].concat(), scratch)?;
    files::write("-".as_ref(), |out| out.write_all(&without_own_flag(&printed)))?;
    for place in places {
        let paths = if place.is_dir() { files::under(&place, &["json"])? } else { vec![place] };
        for path in paths.iter().filter(|path| path.is_file()) {
            // Another build may be using the same folder, and may have taken a fragment away.
            let Ok(entries) = fs::read(path) else { continue };
            if entries.contains_str(DRIVER_ONLY) {
                files::write(path, |out| out.write_all(&without_own_flag(&entries)))?;
            }
        }
    }
    Ok(())
}

const DRIVER_ONLY: &str = "-fdriver-only";

/// `words`, with what each `@FILE` holds in its place.
fn with_response_files(words: &[OsString]) -> Vec<OsString> {
    let held = |word: &OsString| {
        let path = Some(word.as_encoded_bytes().strip_prefix(b"@")?.to_path().ok()?).filter(|path| path.is_file())?;
        let words = shlex::bytes::split(&fs::read(path).ok()?)?;
        Some(words.iter().map(|word| word.to_os_str_lossy().into_owned()).collect())
    };
    words.iter().flat_map(|word| held(word).unwrap_or_else(|| vec![word.clone()])).collect()
}
