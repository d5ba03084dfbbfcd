//! Any words are a compiler's command line, and any bytes a response file.
#![no_main]

use hlo_pp::cli::compiler::{CommandLine, response_words};
use std::path::Path;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut words = response_words(bytes);
    // Such a word would have a file of this machine read.
    words.retain(|word| !word.as_encoded_bytes().starts_with(b"@"));
    if !words.is_empty() {
        let line = CommandLine::parse(&words, Path::new("."));
        let kept: usize = line.arguments.iter().map(|argument| argument.words.len()).sum();
        assert_eq!(line.program.len() + kept, words.len());
        line.preprocessor(Path::new("x.c"));
        line.values("-o").count();
    }
});
