//! Puts the obstacles of a finding, and its fixes, into the words of the source.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::Blocker;
use super::expression::{Namer, Term};
use crate::explain::model::SourcePlace;
use crate::explain::places::user_frames;
use crate::explain::wording::function_name;
use crate::facts::Facts;
use crate::ir::{Opcode, Value};
use crate::rewrite::rows::Stuck;

/// Where the text of a fix names the rows of `fix_subject`.
pub const SUBJECTS: &str = "<these>";

const STORE: &str = "the store to ";
const LOAD: &str = "the load of ";

/// A sentence names this many culprits of one cause, and counts the rest.
const MOST_NAMED: usize = 3;

/// A finding lists this many culprits of one cause, since in a large loop each access may block every place.
const MOST_LISTED: usize = 32;

/// Each obstacle once for each line. Those that the place's address waits for come first, and then the writers.
pub fn blockers(namer: &Namer, place: &Term, access: Value, stuck: &[Stuck]) -> Vec<Blocker> {
    let Facts { context, function, names, .. } = namer.facts;
    let mut blockers = IndexMap::<_, Blocker>::new();
    for kind in stuck.chunk_by(|one, other| (one.link, one.cause, one.mode) == (other.link, other.cause, other.mode)) {
        let Stuck { link, cause, mode, .. } = kind[0];
        let blocks = if link == access { place.text.clone() } else { namer.accessed(link).text };
        let (cause, mode) = (names.text(cause).into_owned(), names.text(mode).into_owned());
        // The copies that inlining and unrolling have made count once.
        let mut written = IndexMap::new();
        for row in kind {
            let source = user_frames(context, function, row.culprit).into_iter().next().map(|frame| frame.place);
            let column = source.as_ref().map(|place| (place.file.clone(), place.line, place.column));
            written.entry((column, function.opcode(row.culprit) == Opcode::Store)).or_insert((row.culprit, source));
            if written.len() > MOST_LISTED {
                break;
            }
        }
        let is_sample = written.len() > MOST_LISTED;
        for (spot, (instruction, source)) in written.into_iter().take(MOST_LISTED) {
            let (blocks, cause, mode) = (blocks.clone(), cause.clone(), mode.clone());
            let key = (blocks.clone(), cause.clone(), spot);
            // A call that may both read and write is named once, for its write.
            if blockers.get(&key).is_none_or(|known| known.mode == "read" && mode == "write") {
                let text = culprit(namer, instruction);
                blockers.insert(key, Blocker { text, cause, mode, blocks, source, is_sample });
            }
        }
    }
    let mut blockers: Vec<_> = blockers.into_values().collect();
    // The store to a place speaks for its loads.
    let stored: FxHashSet<_> =
        blockers.iter().filter_map(|it| Some((it.blocks.clone(), it.text.strip_prefix(STORE)?.to_owned()))).collect();
    blockers.retain(|it| {
        it.text.strip_prefix(LOAD).is_none_or(|loaded| !stored.contains(&(it.blocks.clone(), loaded.to_owned())))
    });
    let order = |mode: &str| ["write", "read"].iter().position(|&it| it == mode).unwrap_or(2);
    blockers.sort_by_key(|it| (it.blocks == place.text, order(&it.mode), it.source.clone()));
    blockers
}

/// As in "the store to high[i]".
fn culprit(namer: &Namer, instruction: Value) -> String {
    let function = namer.facts.function;
    match function.opcode(instruction) {
        Opcode::Store => format!("{STORE}{}", namer.accessed(instruction).text),
        Opcode::Load => format!("{LOAD}{}", namer.accessed(instruction).text),
        _ if function.call(instruction).is_some() => {
            callee(namer, instruction).map_or("the indirect call".to_owned(), |name| format!("the call of {name}"))
        }
        opcode if opcode.is_terminator() => "the test".to_owned(),
        _ => "the atomic operation".to_owned(),
    }
}

fn callee(namer: &Namer, call: Value) -> Option<String> {
    let name = function_name(namer.facts.context, namer.facts.function.called_global(call)?);
    let name = name.trim_start_matches('@');
    let intrinsic = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next());
    Some(intrinsic.unwrap_or(name).to_owned())
}

/// The name that `why` has for the obstacle, or else its cause.
pub fn reason(blocker: &Blocker) -> String {
    match blocker.mode.as_str() {
        "write" => "other_writer".to_owned(),
        "read" => "other_reader".to_owned(),
        _ => blocker.cause.clone(),
    }
}

/// As in "on line 7", with the file if it is not that of `here`.
pub fn line(place: &SourcePlace, here: &SourcePlace) -> String {
    let name = std::path::Path::new(&place.file).file_name().unwrap_or_default().display();
    if place.file == here.file { format!("on line {}", place.line) } else { format!("at {name}:{}", place.line) }
}

/// As in "a, b and c".
fn listed(items: Vec<String>) -> String {
    listed_with(items, false)
}

/// The same, where the items may be only a sample.
fn listed_with(mut items: Vec<String>, is_sample: bool) -> String {
    let mut seen = std::collections::BTreeSet::new();
    items.retain(|item| seen.insert(item.clone()));
    if is_sample {
        items.truncate(MOST_NAMED);
        items.push("many more".to_owned());
    } else if items.len() > MOST_NAMED + 1 {
        let more = items.split_off(MOST_NAMED).len();
        items.push(format!("{more} more"));
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// One sentence with every cause.
pub fn because(expression: &str, blockers: &[Blocker], here: &SourcePlace) -> String {
    let (mut causes, mut links) = (IndexMap::<_, (Vec<_>, bool)>::new(), Vec::new());
    for blocker in blockers {
        let place = blocker.source.as_ref().map_or_else(String::new, |place| format!(" {}", line(place, here)));
        let (culprits, is_sample) = causes.entry(predicate(blocker)).or_default();
        culprits.push(format!("{}{place}", blocker.text));
        *is_sample |= blocker.is_sample;
        links.extend((blocker.blocks != expression).then(|| blocker.blocks.clone()));
    }
    let causes: Vec<_> = causes
        .into_iter()
        .map(|(predicate, (culprits, is_sample))| format!("{} {predicate}", listed_with(culprits, is_sample)))
        .collect();
    let chain = if links.is_empty() {
        String::new()
    } else {
        format!("its address needs {}, which must be loaded again too: ", listed(links))
    };
    chain + &causes.join("; ")
}

fn predicate(blocker: &Blocker) -> Cow<'static, str> {
    Cow::Borrowed(match (blocker.cause.as_str(), blocker.mode.as_str()) {
        ("char", "write") => "may change any object, as a char store may",
        ("char", _) => "may read any object, as a char load may",
        ("alias", _) => "may be the same memory",
        ("call" | "copy", "write") => "may change it",
        ("call" | "copy", _) => "may read it",
        ("errno", _) => "may set errno, which may be this very memory",
        ("ordering", _) => "may let another thread use it",
        ("skipped_load", _) => "may end a trip before it is accessed, so an early load could trap",
        ("skipped_store", _) => "may skip the store, and the compiler may not add one",
        ("unwinding", _) => "may not return, and it must be up to date by then",
        (cause, _) => return format!("stands in the way ({cause})").into(),
    })
}

/// Fills in a template of `advised`. There is no text for a fix whose subject the source has no name for.
pub fn fix_text(
    namer: &Namer,
    template: &str,
    place: &Term,
    subjects: &[Value],
    provisos: &[Cow<str>],
    site: &[SourcePlace],
) -> Option<String> {
    let Facts { context, function, .. } = namer.facts;
    let name = |&subject: &Value| {
        if function.is_instruction(subject) { callee(namer, subject) } else { namer.parameter(subject) }
    };
    let quoted = |name: String| format!("`{name}`");
    let mut text = format!("{}, if {}", template.replace("<it>", &place.text), provisos.join(", and "));
    if template.contains(SUBJECTS) {
        let names: Vec<_> = subjects.iter().map(|it| name(it).map(quoted)).collect::<Option<_>>()?;
        let is_inlined = namer.frame.depth > 0 && !subjects.iter().any(|&it| function.is_instruction(it));
        let owner = function_name(context, function.global);
        let owner = if is_inlined { format!(" of {}", owner.trim_start_matches('@')) } else { String::new() };
        text = text.replace(SUBJECTS, &(listed(names) + &owner));
    } else {
        if let [written, .., call] = site
            && (&written.file, written.line) != (&call.file, call.line)
        {
            text += &format!("; the code {} must use the local too", line(written, &namer.frame.place));
        }
        if !subjects.is_empty() {
            let calls = subjects.iter().map(|it| name(it).map_or("the indirect callee".to_owned(), quoted));
            text += &format!("; bring both up to date around each call of {}", listed(calls.collect()));
        }
    }
    Some(text)
}
