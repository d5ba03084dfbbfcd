//! `hlo-pp parse`: parses all that the filter would leave unread, and reports what it can't.

use super::input;
use super::output::print;
use super::session::Session;
use crate::diagnostics::{Diagnostic, Severity, Skip};

pub fn run(arguments: &input::Arguments, session: &mut Session) -> Result<(), Skip> {
    let input = arguments.load(session)?;
    let unit = input.unit();
    let items = unit.items();
    let errors: Vec<_> = (0..items.len()).filter_map(|index| unit.parse(index).err()).collect();
    let functions = items.iter().filter(|item| item.is_function).count();
    let summary =
        format!("functions: {functions}, declarations: {}, unreadable: {}\n", items.len() - functions, errors.len());
    session.diagnose(&input, errors.into_iter().map(|error| Diagnostic { severity: Severity::Error, ..*error }));
    print(summary)
}
