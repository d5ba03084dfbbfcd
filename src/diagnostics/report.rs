//! Collects diagnostics, placed in the user's files, and renders them in the chosen format.

use super::files::Place;
use super::{Diagnostic, Origins, Severity, json, text};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the source lines underlined
    #[default]
    Human,
    /// One line each, as gcc prints them
    Short,
    /// One JSON object per line
    Json,
    /// One SARIF 2.1.0 log
    Sarif,
}

/// A diagnostic with its spans traced back.
pub(super) struct Placed {
    pub diagnostic: Diagnostic,
    /// The first is the primary one.
    pub labels: Vec<(Place, String)>,
    /// The macro or the `#include` that brought the primary label's code in.
    pub context: Vec<(Place, String)>,
    /// Only where the user wrote the very text that it replaces.
    pub fix: Option<(Place, String)>,
}

#[derive(Default)]
pub struct Report(Vec<Placed>);

impl Report {
    /// For a diagnostic that is about no input.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.0.push(Placed { diagnostic, labels: Vec::new(), context: Vec::new(), fix: None });
    }

    pub fn add_placed(&mut self, diagnostic: Diagnostic, origins: &mut Origins) {
        let spans = || diagnostic.labels.iter().filter(|(span, _)| !span.is_none());
        let labels = spans().map(|(span, text)| (origins.place(*span), text.clone())).collect();
        let context = spans().next().map_or_default(|(span, _)| origins.other_places(*span));
        let fix = diagnostic.fix.as_ref().filter(|fix| !fix.span.is_none()).and_then(|fix| {
            let place = origins.editable_place(fix.span)?;
            // The quotes of `schedule("...")` would end a `_Pragma` string.
            let line = place.file.text.tokens_of_line(place.start().line);
            let is_directive = line.first().is_some_and(|first| place.file.text.bytes[first.start] == b'#');
            (is_directive || !fix.replacement.contains('"')).then(|| (place, fix.replacement.clone()))
        });
        self.0.push(Placed { diagnostic, labels, context, fix });
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|placed| placed.diagnostic.severity == Severity::Error)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn render(&self, format: Format, colour: bool) -> String {
        match format {
            Format::Human => self.0.iter().map(|placed| text::human(placed, colour)).collect(),
            Format::Short => self.0.iter().map(text::short).collect(),
            Format::Json => self.0.iter().map(|placed| format!("{}\n", json::object(placed))).collect(),
            Format::Sarif => format!("{:#}\n", json::sarif(&self.0)),
        }
    }
}
