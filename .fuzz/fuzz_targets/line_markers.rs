//! Any bytes have a target, and a location for each offset.
#![no_main]

use hlo_pp::source::Source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let source = Source::new(bytes.into());
    source.may_have_pragmas();
    source.target();
    for offset in 0..=bytes.len() as u32 {
        source.locate(offset);
        assert!(source.line_start(offset) <= offset);
    }
});
