//! Any bytes go through the whole filter, pragmas and all. A panic aborts the fuzzer even where the filter catches it.
#![no_main]

use hlo_pp::driver::{Options, filter};
use hlo_pp::source::Source;
use std::rc::Rc;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    filter(Rc::new(Source::new(bytes.into())), &Options { remarks: true, ..Options::default() });
});
