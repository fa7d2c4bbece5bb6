//! The protocol's names for files and places: URIs, and lines with columns in UTF-16.

use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::{Value, json};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A path on Windows starts with its drive.
const SCHEME: &str = if cfg!(windows) { "file:///" } else { "file://" };

pub fn path_of(uri: &str) -> Option<PathBuf> {
    let bytes: Vec<_> = percent_decode_str(uri.strip_prefix(SCHEME)?).collect();
    Some(bytes.to_path().ok()?.to_owned())
}

pub fn uri_of(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes().replace(std::path::MAIN_SEPARATOR_STR, "/");
    format!("{SCHEME}{}", percent_encode(&bytes, ESCAPED))
}

pub fn range(text: &str, bytes: &Range<usize>) -> Value {
    let position = |offset| {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.rsplit('\n').next().unwrap_or_default();
        json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
    };
    json!({ "start": position(bytes.start), "end": position(bytes.end) })
}

/// A position past the end of its line, or of the text, stands for that end.
pub fn offset(text: &str, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap_or(0) as usize;
    let start = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let mut units = 0;
    let before = text[start..].lines().next().unwrap_or_default().chars().take_while(|letter| {
        units += letter.len_utf16();
        units <= number("character")
    });
    start + before.map(char::len_utf8).sum::<usize>()
}
