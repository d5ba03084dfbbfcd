//! The formats for programs: `json` and `sarif`.

use super::Severity;
use super::files::Place;
use super::report::Placed;
use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use serde_json::{Value, json};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn object(placed: &Placed) -> Value {
    let diagnostic = &placed.diagnostic;
    let located = |place: &Place, key: &str, text: &str| {
        let (start, end) = (place.start(), place.end());
        let offset = |offset: usize| place.file.text.is_original().then_some(offset);
        json!({
            "file": String::from_utf8_lossy(&place.file.name),
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "byte_start": offset(place.range.start),
            "byte_end": offset(place.range.end),
            key: text,
        })
    };
    let primary = placed.labels.first().map(|(place, _)| place);
    let labels = placed.labels.iter().chain(&placed.context).map(|(place, text)| located(place, "message", text));
    json!({
        "code": diagnostic.code.name(),
        "severity": diagnostic.severity.name(),
        "message": diagnostic.message,
        "file": primary.map(|place| String::from_utf8_lossy(&place.file.name)),
        "line": primary.map(|place| place.start().line),
        "column": primary.map(|place| place.start().column),
        "labels": labels.collect::<Value>(),
        "notes": diagnostic.notes,
        "helps": diagnostic.helps,
        "fixes": placed.fix.iter().map(|(place, text)| located(place, "replacement", text)).collect::<Value>(),
    })
}

pub fn sarif(all: &[Placed]) -> Value {
    let codes: IndexSet<_> = all.iter().map(|placed| placed.diagnostic.code).collect();
    let rules =
        codes.iter().map(|code| json!({ "id": code.name(), "fullDescription": { "text": code.explanation() } }));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "hlo-pp",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.collect::<Value>(),
            } },
            "columnKind": "unicodeCodePoints",
            "results": all.iter().map(result).collect::<Value>(),
        }],
    })
}

fn result(placed: &Placed) -> Value {
    let diagnostic = &placed.diagnostic;
    let notes = diagnostic.notes.iter().map(|note| format!("\nnote: {note}"));
    let advice: String = notes.chain(diagnostic.helps.iter().map(|help| format!("\nhelp: {help}"))).collect();
    let mut locations = placed.labels.iter().chain(&placed.context).enumerate().map(|(id, (place, text))| {
        let physical = json!({ "artifactLocation": artifact(place), "region": region(place) });
        json!({ "id": id, "physicalLocation": physical, "message": { "text": text } })
    });
    let fixes = placed.fix.iter().map(|(place, text)| {
        let replacement = json!({ "deletedRegion": region(place), "insertedContent": { "text": text } });
        json!({
            "description": { "text": format!("write `{text}`") },
            "artifactChanges": [{ "artifactLocation": artifact(place), "replacements": [replacement] }],
        })
    });
    json!({
        "ruleId": diagnostic.code.name(),
        "level": if diagnostic.severity == Severity::Remark { "note" } else { diagnostic.severity.name() },
        "message": { "text": format!("{}{advice}", diagnostic.message) },
        "locations": locations.next().into_iter().collect::<Value>(),
        "relatedLocations": locations.collect::<Value>(),
        "fixes": fixes.collect::<Value>(),
    })
}

fn artifact(place: &Place) -> Value {
    let scheme = if place.file.name.starts_with(b"/") { "file://" } else { "" };
    json!({ "uri": format!("{scheme}{}", percent_encode(&place.file.name, ESCAPED_IN_PATHS)) })
}

fn region(place: &Place) -> Value {
    let (start, end) = (place.start(), place.end());
    // A marker may number a line 0, which SARIF doesn't allow.
    json!({ "startLine": start.line.max(1), "startColumn": start.column, "endLine": end.line.max(1), "endColumn": end.column })
}
