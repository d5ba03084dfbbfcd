//! The formats for people and editors: `human` and `short`.

use super::Severity;
use super::files::{Files, Place};
use super::report::Placed;
use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Config};
use std::rc::Rc;

pub fn human(placed: &Placed, colour: bool) -> String {
    let diagnostic = &placed.diagnostic;
    let mut files = Files(Vec::new());
    let mut labels = Vec::new();
    for (index, (place, text)) in placed.labels.iter().chain(&placed.context).enumerate() {
        let known =
            files.0.iter().position(|file| file.name == place.file.name && Rc::ptr_eq(&file.text, &place.file.text));
        let file = known.unwrap_or_else(|| {
            files.0.push(&place.file);
            files.0.len() - 1
        });
        let style = if index == 0 { LabelStyle::Primary } else { LabelStyle::Secondary };
        labels.push(Label::new(style, file, place.range.clone()).with_message(text));
    }
    let notes = diagnostic.notes.iter().map(|note| format!("note: {note}"));
    let helps = diagnostic.helps.iter().map(|help| format!("help: {help}"));
    let severity = match diagnostic.severity {
        Severity::Remark => codespan::Severity::Note,
        Severity::Warning => codespan::Severity::Warning,
        Severity::Error => codespan::Severity::Error,
    };
    let drawn = codespan::Diagnostic::new(severity)
        .with_code(diagnostic.code.name())
        .with_message(&diagnostic.message)
        .with_labels(labels)
        .with_notes(notes.chain(helps).collect());
    let mut buffer = if colour { Buffer::ansi() } else { Buffer::no_color() };
    term::emit_to_write_style(&mut buffer, &Config::default(), &files, &drawn).expect("places lie within their files");
    String::from_utf8_lossy_owned(buffer.into_inner())
}

pub fn short(placed: &Placed) -> String {
    let at = |place: &Place| format!("{}:{}:{}", place.file.display_name(), place.start().line, place.start().column);
    let diagnostic = &placed.diagnostic;
    let place = placed.labels.first().map_or_else(|| "hlo-pp".into(), |(place, _)| at(place));
    let severity = match diagnostic.severity {
        Severity::Remark => "note",
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let message = diagnostic.message.replace(char::is_control, " ");
    let context: String = placed.context.iter().map(|(place, text)| format!("{}: note: {text}\n", at(place))).collect();
    format!("{place}: {severity}: {message} [{}]\n{context}", diagnostic.code.name())
}
