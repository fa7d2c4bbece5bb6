//! Quotes and escapes in names and strings.

use std::borrow::Cow;

use super::scanning::length_until;
use crate::ir::printable;

fn push_escape(text: &mut String, byte: u8) {
    text.push('\\');
    text.extend([byte >> 4, byte & 15].map(|digit| char::from(b"0123456789ABCDEF"[digit as usize])));
}

/// The text between the first and the last byte of a token.
pub fn unquoted(token: &[u8]) -> &[u8] {
    token.get(1..token.len().saturating_sub(1)).unwrap_or_default()
}

/// The bytes that the inside of a string stands for.
pub fn unescape(mut rest: &[u8]) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut bytes = Vec::with_capacity(rest.len());
    loop {
        let (byte, length) = match rest {
            [] => return bytes,
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] => digit(high).zip(digit(low)).map_or((b'\\', 1), |(h, l)| ((h * 16 + l) as u8, 3)),
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// The inside of a string that stands for these bytes.
pub fn escape(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            b'\\' => text.push_str("\\\\"),
            b' '..=b'~' if byte != b'"' => text.push(byte.into()),
            _ => push_escape(&mut text, byte),
        }
    }
    text
}

/// Tokens as text. Bytes that are not UTF-8 can only be in strings and comments, where they are escaped.
pub fn text(tokens: &[u8]) -> Cow<'_, str> {
    str::from_utf8(tokens).map(Cow::Borrowed).unwrap_or_else(|_| {
        let mut text = String::new();
        for chunk in tokens.utf8_chunks() {
            text.push_str(chunk.valid());
            chunk.invalid().iter().for_each(|&byte| push_escape(&mut text, byte));
        }
        text.into()
    })
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | (byte == b'-') | (byte == b'$') | (byte == b'.') | (byte == b'_')
}

/// How many bytes at the start of `text` can be in a name without quotes.
#[inline(always)]
pub fn name_length(text: &[u8]) -> usize {
    length_until(text, |bytes| {
        !(bytes.between(b'a', b'z') | bytes.between(b'A', b'Z') | bytes.between(b'0', b'9') | bytes.among(b"-$._"))
    })
}

pub fn needs_quotes(name: impl AsRef<[u8]>) -> bool {
    let name = name.as_ref();
    name.first().is_none_or(u8::is_ascii_digit) || name_length(name) < name.len()
}

/// Unlike `all`, this never stops early, so it is vectorised. Mangled names are long.
fn every(bytes: &[u8], test: impl Fn(u8) -> bool) -> bool {
    bytes.iter().fold(true, |so_far, &byte| so_far & test(byte))
}

/// The one spelling of a name, given any that may follow `%`, `@` or `$`.
#[inline]
pub fn canonical(name: &[u8]) -> Cow<'_, [u8]> {
    if name.starts_with(b"\"") { canonical_of_quoted(name) } else { name.into() }
}

fn canonical_of_quoted(name: &[u8]) -> Cow<'_, [u8]> {
    let inside = unquoted(name);
    if !needs_quotes(inside) {
        return inside.into();
    }
    if every(inside, |byte| matches!(byte, b' '..=b'~') && byte != b'\\') {
        return name.into();
    }
    let inside = escape(&unescape(inside));
    if needs_quotes(&inside) { format!("\"{inside}\"") } else { inside }.into_bytes().into()
}

/// The one spelling of a string, given its inside. It has escapes only for `"`, `\` and what cannot be shown.
pub fn canonical_string(inside: &[u8]) -> Cow<'_, str> {
    if every(inside, |byte| matches!(byte, b' '..=b'~') && byte != b'\\') {
        return text(inside);
    }
    let mut spelled = String::with_capacity(inside.len());
    for chunk in unescape(inside).utf8_chunks() {
        spelled += &printable(&chunk.valid().replace('\\', "\\\\").replace('"', "\\22"));
        chunk.invalid().iter().for_each(|&byte| push_escape(&mut spelled, byte));
    }
    spelled.into()
}

/// The same for a whole token, with its quotes.
pub fn canonical_quoted(token: &[u8]) -> String {
    format!("\"{}\"", canonical_string(unquoted(token)))
}

/// IR text with each string and quoted name as people read it: `@"größe"` for `@"gr\C3\B6\C3\9Fe"`.
pub fn readable(ir: &[u8]) -> String {
    if !ir.contains(&b'"') {
        return text(ir).into_owned();
    }
    let parts = ir.split(|&byte| byte == b'"').enumerate();
    let parts = parts.map(|(index, part)| if index % 2 == 1 { canonical_string(part) } else { text(part) });
    parts.collect::<Vec<_>>().join("\"")
}

/// The name itself, given any spelling that may follow `%` or `@`. Bytes that are not UTF-8 stay escaped.
pub fn plain_name(spelled: &str) -> String {
    let inside = spelled.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(spelled);
    text(&unescape(inside.as_bytes())).into_owned()
}

/// The canonical spelling of a name that is given plainly.
pub fn spelled_name(name: &str) -> String {
    if needs_quotes(name) { format!("\"{}\"", escape(name.as_bytes())) } else { name.to_owned() }
}

/// The spelling after `!` of the metadata name whose canonical string is `name`.
pub fn metadata_name(name: &str) -> Cow<'_, str> {
    if !needs_quotes(name) {
        return name.into();
    }
    let mut spelled = String::new();
    for byte in unescape(name.as_bytes()) {
        let is_plain = is_name_byte(byte) && !(spelled.is_empty() && byte.is_ascii_digit());
        if is_plain { spelled.push(byte.into()) } else { push_escape(&mut spelled, byte) }
    }
    spelled.into()
}

/// Canonical strings as LLVM prints them, in ASCII.
pub fn ascii(strings: &str) -> Cow<'_, str> {
    if strings.is_ascii() {
        return strings.into();
    }
    let mut spelled = String::new();
    for byte in strings.bytes() {
        if byte.is_ascii() { spelled.push(byte.into()) } else { push_escape(&mut spelled, byte) }
    }
    spelled.into()
}

/// A number that is written in decimal digits alone.
#[inline]
pub fn decimal(digits: &[u8]) -> Option<u64> {
    /// So many digits cannot overflow.
    const FEW: usize = 19;
    let digit = |byte: &u8| Some(u64::from(byte.wrapping_sub(b'0'))).filter(|&digit| digit < 10);
    match digits.len() {
        0 => None,
        1..=FEW => digits.iter().try_fold(0, |number, byte| Some(10 * number + digit(byte)?)),
        _ => digits.iter().try_fold(0u64, |number, byte| number.checked_mul(10)?.checked_add(digit(byte)?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_has_the_same_bytes_one_at_a_time_as_in_lanes() {
        (0..=u8::MAX).for_each(|byte| assert_eq!(name_length(&[byte]) == 1, is_name_byte(byte), "{byte}"));
    }

    #[test]
    fn a_decimal_has_digits_alone_and_fits() {
        let texts = ["9999999999999999999", "18446744073709551615", "18446744073709551616", "", "1:", "/"];
        let expected = [Some(9_999_999_999_999_999_999), Some(u64::MAX), None, None, None, None];
        assert_eq!(texts.map(|text| decimal(text.as_bytes())), expected);
    }
}
