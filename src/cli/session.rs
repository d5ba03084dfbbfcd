//! What the commands share: the filter's options, and the diagnostics so far.

use super::input::Input;
use super::options::Shared;
use super::output::io_error;
use crate::diagnostics::{Diagnostic, Report, Skip};
use crate::driver::{self, Outcome};
use crate::tune::Trial;
use clap::ColorChoice;
use std::io::{self, IsTerminal, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{ExitCode, ExitStatus};

pub struct Session<'a> {
    pub options: &'a Shared,
    pub report: Report,
    /// How a child ended, if we are to end in the same way.
    pub status: Option<ExitStatus>,
    /// Once the report has been printed: whether it had an error.
    flushed: Option<bool>,
}

impl Session<'_> {
    pub fn new(options: &Shared) -> Session<'_> {
        Session { options, report: Report::default(), status: None, flushed: None }
    }

    /// If not, the filter would change nothing.
    pub fn has_work(&self, input: &Input) -> bool {
        self.options.apply.is_some() || input.source.may_have_pragmas()
    }

    /// Runs the filter, and moves its diagnostics to the report.
    pub fn filter(&mut self, input: &Input) -> Result<Outcome, Skip> {
        let Some(trial) = Trial::from_environment() else { return Ok(self.filter_as_written(input)) };
        let lost = |error| io_error(format_args!("can't use the folder that {} names", Trial::VARIABLE), &error);
        let Some((bytes, tuned)) = trial.rewrite(&input.source, &input.origins()).map_err(lost)? else {
            return Ok(self.filter_as_written(input));
        };
        let outcome = self.filter_as_written(&Input::new(bytes)?);
        trial.acknowledge(&tuned, &outcome.diagnostics).map_err(lost)?;
        Ok(outcome)
    }

    fn filter_as_written(&mut self, input: &Input) -> Outcome {
        let outcome = driver::filter(input.source.clone(), &self.options.driver_options());
        self.diagnose(input, outcome.diagnostics.iter().cloned());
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

    pub fn has_failed(&self) -> bool {
        self.flushed == Some(true) || self.report.has_errors()
    }

    /// Prints the report so far, in one write so that parallel jobs don't mix their lines.
    pub fn flush(&mut self) {
        if self.flushed.is_none() || !self.report.is_empty() {
            self.flushed = Some(self.has_failed());
            let colour = self.uses_colour(&io::stderr());
            let text = std::mem::take(&mut self.report).render(self.options.message_format, colour);
            // With stderr gone, the status is all that is left to say it with.
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }

    pub fn finish(mut self) -> ExitCode {
        self.flush();
        if let Some(signal) = self.status.and_then(|status| status.signal()) {
            // Shells and `make` tell an interrupt from a failure by how we end.
            let _ = signal_hook::low_level::emulate_default_handler(signal);
            return ExitCode::from(128 | signal as u8);
        }
        self.status.and_then(|status| status.code()).map_or(u8::from(self.has_failed()), |code| code as u8).into()
    }
}
