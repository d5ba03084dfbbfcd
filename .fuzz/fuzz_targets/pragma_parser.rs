//! Any text is a list of clauses that can be shown, or an error.
#![no_main]

use hlo_pp::pragma::{Defines, parse_option};
use hlo_pp::source::Source;
use hlo_pp::syntax::Unit;
use std::rc::Rc;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let program = "#define N (2 * M)\n#define LOOP LOOP\nenum { M = 4 }; int n, *a; int f(int);";
    let unit = Unit::new(Rc::new(Source::new(program.into())));
    for clause in parse_option(text, &unit, &Defines::default()).unwrap_or_default() {
        assert!(!clause.to_string().is_empty());
    }
});
