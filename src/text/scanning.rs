//! Searches for the end of a short run of bytes, where `memchr` would take longer to start than to finish.

/// So many bytes are tested at once. A test without branches becomes a few vector instructions.
const LANES: usize = 16;

#[inline(always)]
fn first_in(chunk: &[u8; LANES], is_end: impl Fn(u8) -> bool) -> usize {
    let mut ends = [0; LANES];
    for lane in 0..LANES {
        ends[lane] = if is_end(chunk[lane]) { u8::MAX } else { 0 };
    }
    (u128::from_le_bytes(ends).trailing_zeros() / u8::BITS) as usize
}

/// How many bytes of `text` come before the first that `is_end` accepts.
#[inline(always)]
pub fn length_until(text: &[u8], is_end: impl Fn(u8) -> bool + Copy) -> usize {
    let mut length = 0;
    while let Some(chunk) = text[length..].first_chunk() {
        let found = first_in(chunk, is_end);
        length += found;
        if found < LANES {
            return length;
        }
    }
    length + text[length..].iter().take_while(|&&byte| !is_end(byte)).count()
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
            assert_eq!(length_until(&text, |byte| byte == b'%'), length);
            let mut copy = vec![b'a'];
            copy_start(&mut copy, &text, length);
            assert_eq!(copy, "a".repeat(1 + length).into_bytes());
        }
    }
}
