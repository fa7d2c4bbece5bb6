//! Searches for the end of a short run of bytes, where `memchr` would take longer to start than to finish.

use wide::u8x16;

const LANES: usize = 16;

/// Some bytes that are tested at once. Each test sets the lanes that pass it.
#[derive(Clone, Copy)]
pub struct Lanes(u8x16);

impl Lanes {
    #[inline(always)]
    pub fn among<const COUNT: usize>(self, bytes: &[u8; COUNT]) -> u8x16 {
        bytes.iter().fold(u8x16::splat(0), |found, &byte| found | self.0.simd_eq(u8x16::splat(byte)))
    }

    #[inline(always)]
    pub fn between(self, low: u8, high: u8) -> u8x16 {
        let above = self.0 - u8x16::splat(low);
        above.min(u8x16::splat(high - low)).simd_eq(above)
    }
}

/// How many bytes of `text` come before the first that `is_end` accepts.
#[inline(always)]
pub fn length_until(text: &[u8], is_end: impl Fn(Lanes) -> u8x16) -> usize {
    let (chunks, tail) = text.as_chunks::<LANES>();
    for (index, &chunk) in chunks.iter().enumerate() {
        let ends = is_end(Lanes(u8x16::from_array(chunk))).to_bitmask();
        if ends != 0 {
            return index * LANES + ends.trailing_zeros() as usize;
        }
    }
    let (lanes, repeated) = last_lanes(text);
    text.len() - tail.len() + tail.len().min((is_end(lanes).to_bitmask() >> repeated).trailing_zeros() as usize)
}

/// The bytes after the whole chunks of `text`, and how many lanes before them hold earlier bytes.
#[cold]
#[inline(never)]
fn last_lanes(text: &[u8]) -> (Lanes, usize) {
    if let Some(&chunk) = text.last_chunk() {
        return (Lanes(u8x16::from_array(chunk)), LANES - text.len() % LANES);
    }
    let mut chunk = [0; LANES];
    chunk[..text.len()].copy_from_slice(text);
    (Lanes(u8x16::from_array(chunk)), 0)
}

#[inline(always)]
pub fn digits_length(text: &[u8]) -> usize {
    length_until(text, |bytes| !bytes.between(b'0', b'9'))
}

#[inline(always)]
pub fn blanks_length(text: &[u8]) -> usize {
    length_until(text, |bytes| !bytes.among(b" \t"))
}

/// Appends the first `length` bytes of `text`. A copy of fixed size needs no call.
#[inline(always)]
pub fn copy_start(to: &mut Vec<u8>, text: &[u8], length: usize) {
    match text.first_chunk::<{ 2 * LANES }>() {
        Some(chunk) if length <= chunk.len() => {
            let end = to.len() + length;
            to.extend_from_slice(chunk);
            to.truncate(end);
        }
        _ => to.extend_from_slice(&text[..length]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_may_end_anywhere() {
        for (length, after) in (0..70).flat_map(|length| (0..40).map(move |after| (length, after))) {
            let text = ["a".repeat(length), "%".repeat(after)].concat().into_bytes();
            assert_eq!(length_until(&text, |bytes| bytes.among(b"%")), length);
            let mut copy = vec![b'a'];
            copy_start(&mut copy, &text, length);
            assert_eq!(copy, "a".repeat(1 + length).into_bytes());
        }
    }
}
