//! Takes each annotated region from pragma to text.

use crate::diagnostics::Diagnostic;
use crate::pragma::Defines;
use crate::source::{Source, Span, Target};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub strict: bool,
    pub remarks: bool,
    pub report_fallback: bool,
    pub defines: Defines,
    pub apply: Option<String>,
    pub function: Option<String>,
    /// Overrides what the input shows.
    pub target: Option<Target>,
}

pub struct Outcome {
    pub output: Vec<u8>,
    pub diagnostics: Vec<Diagnostic>,
    /// Each region that changed: its span in the input, and its new code with no line markers.
    pub regions: Vec<(Span, String)>,
}

pub fn filter(source: Rc<Source>, _options: &Options) -> Outcome {
    Outcome { output: source.bytes().to_vec(), diagnostics: Vec::new(), regions: Vec::new() }
}
