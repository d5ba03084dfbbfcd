//! What the commands share: the filter's options, and the diagnostics so far.

use super::input::Input;
use super::options::Shared;
use crate::diagnostics::{Diagnostic, Report};
use crate::driver::{self, Outcome};
use clap::ColorChoice;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

pub struct Session<'a> {
    pub options: &'a Shared,
    pub report: Report,
}

impl Session<'_> {
    pub fn new(options: &Shared) -> Session<'_> {
        Session { options, report: Report::default() }
    }

    /// If not, the filter would change nothing.
    pub fn has_work(&self, input: &Input) -> bool {
        self.options.apply.is_some() || input.source.may_have_pragmas()
    }

    /// Runs the filter, and moves its diagnostics to the report.
    pub fn filter(&mut self, input: &Input) -> Outcome {
        let mut outcome = driver::filter(input.source.clone(), &self.options.driver_options());
        self.diagnose(input, outcome.diagnostics.drain(..));
        outcome
    }

    pub fn diagnose(&mut self, input: &Input, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        let mut origins = input.origins();
        diagnostics.into_iter().for_each(|diagnostic| self.report.add_placed(diagnostic, &mut origins));
    }

    pub fn uses_colour(&self, stream: &impl IsTerminal) -> bool {
        let is_set = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        match self.options.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => {
                stream.is_terminal() && is_set("NO_COLOR").is_none() && is_set("TERM").is_none_or(|name| name != "dumb")
            }
        }
    }

    /// Prints the report, in one write so that parallel jobs don't mix their lines.
    pub fn finish(self) -> ExitCode {
        let text = self.report.render(self.options.message_format, self.uses_colour(&io::stderr()));
        // With stderr gone, the status is all that is left to say it with.
        let _ = io::stderr().write_all(text.as_bytes());
        if self.report.has_errors() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
    }
}
