//! Makes users' text safe to show on a terminal.

use std::borrow::Cow;

/// Whether a terminal acts on a character, or reorders the text around it, and does not show it.
pub fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with each unprintable character escaped as in an IR string: `\1B`.
pub fn printable(text: &str) -> Cow<'_, str> {
    escaped(text, is_unprintable)
}

/// The same for text that has line ends and tabs of its own.
pub fn printable_lines(text: &str) -> Cow<'_, str> {
    escaped(text, |letter| is_unprintable(letter) && letter != '\n' && letter != '\t')
}

/// The same for the text of a JSON value, in which only strings can hold such characters.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    replaced(json, is_unprintable, |letter| format!("\\u{:04x}", u32::from(letter)))
}

fn escaped(text: &str, is_wanted: impl Fn(char) -> bool) -> Cow<'_, str> {
    replaced(text, is_wanted, |letter| letter.to_string().bytes().map(|byte| format!("\\{byte:02X}")).collect())
}

fn replaced(text: &str, is_wanted: impl Fn(char) -> bool, escape: impl Fn(char) -> String) -> Cow<'_, str> {
    // This test is far quicker, and settles most text.
    let is_plain = text.bytes().fold(true, |so_far, byte| so_far & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(&is_wanted) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        if is_wanted(letter) { shown += &escape(letter) } else { shown.push(letter) }
    }
    shown.into()
}
