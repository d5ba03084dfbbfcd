//! Any bytes go through the lexer, the skimmer, the parser, the printer and the emitter.
#![no_main]

#[path = "../../tests/suite/front_end/reprint.rs"]
mod reprint;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    reprint::reprint(bytes);
});
