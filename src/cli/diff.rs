//! `hlo-pp diff`: each annotated region, before and after.

use super::input;
use super::output::print;
use super::session::Session;
use crate::diagnostics::Skip;
use clap::builder::styling::{AnsiColor, Style};
use itertools::Itertools;

pub fn run(arguments: &input::Arguments, session: &mut Session) -> Result<(), Skip> {
    let input = arguments.load(session)?;
    let regions = session.filter(&input)?.regions;
    if regions.is_empty() && session.report.is_empty() {
        return print(format!("{}: no `#pragma hlo` changes any code\n", arguments.file.display()));
    }
    let colour = session.uses_colour(&std::io::stdout());
    let paint = |prefix: &str, text: &str, paint: AnsiColor| {
        let style = if colour { paint.on_default() } else { Style::new() };
        text.lines().map(|line| format!("{style}{}{style:#}\n", format!("{prefix}{line}").trim_end())).join("")
    };
    let mut origins = input.origins();
    let mut hunks = regions.iter().sorted_by_key(|(span, _)| *span).map(|(span, after)| {
        let place = origins.place(*span);
        let header = format!("@@ {}:{} @@", place.file.display_name(), place.start().line);
        let before = without_margin(&place.indented_text());
        paint("", &header, AnsiColor::Cyan)
            + &paint("- ", &before, AnsiColor::Red)
            + &paint("+ ", &without_margin(after), AnsiColor::Green)
    });
    print(hunks.join("\n"))
}

/// Less the indentation that all its code shares. A directive often stands at the margin.
pub fn without_margin(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let code = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
    let margin = code.map(indent).min().unwrap_or(0);
    text.lines().map(|line| &line[margin.min(indent(line))..]).join("\n")
}
