//! Fuzzes the rule reader, and whatever runs on what it accepts.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    hornopt::fuzz::rules(bytes);
});
