//! Whole programs, with clauses applied to all their loops or functions.

use crate::batch::{Attempt, Fault};
use crate::toolchain::{Toolchain, filter};
use hlo_pp::diagnostics::{Diagnostic, Severity};
use hlo_pp::driver::Options;
use hlo_pp::source::Source;
use hlo_pp::syntax::{TopLevel, Unit};
use itertools::Itertools;
use std::io;
use std::path::Path;
use std::rc::Rc;
use tempfile::TempDir;

/// The status of `timeout`.
const TIMED_OUT: i32 = 124;

pub struct Program {
    toolchain: Toolchain,
    folder: TempDir,
    pub text: String,
    output: Vec<u8>,
}

impl Program {
    /// Without its own pragmas. `None` unless it finishes quickly and cleanly, with the same output each time.
    pub fn load(toolchain: Toolchain, source: &Path, flags: &[String]) -> io::Result<Option<Program>> {
        let folder = tempfile::tempdir()?;
        let Ok(text) = toolchain.preprocess(source, flags) else { return Ok(None) };
        let text: String =
            text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("#pragma hlo")).collect();
        if toolchain.build(text.as_bytes(), folder.path())?.is_err() {
            return Ok(None);
        }
        let run = || toolchain.run(folder.path(), 2, &[]);
        let output = run()?;
        let is_steady = output.status.success() && run()?.stdout == output.stdout;
        Ok(is_steady.then_some(Program { toolchain, folder, text, output: output.stdout }))
    }

    /// How many regions the clauses changed, or what went wrong.
    pub fn check(&self, clauses: &str, function: Option<&str>) -> Attempt<usize> {
        let options = Options { apply: Some(clauses.into()), function: function.map(Into::into), ..Options::default() };
        self.compare(&self.text, &options, clauses)
    }

    /// The same for `text`, which is the program with or without pragmas.
    pub fn compare(&self, text: &str, options: &Options, clauses: &str) -> Attempt<usize> {
        let is_error = |refusal: &Diagnostic| refusal.severity == Severity::Error;
        let filtered = match filter(text, options) {
            Ok(filtered) if filtered.changed_regions.is_empty() || filtered.refusals().any(is_error) => {
                return Ok(Ok(0));
            }
            Ok(filtered) => filtered,
            Err(message) => return Ok(Err((Fault::InternalError, message))),
        };
        if let Err(errors) = self.toolchain.build(&filtered.output, self.folder.path())? {
            return Ok(Err((Fault::DoesNotCompile, errors)));
        }
        let output = self.toolchain.run(self.folder.path(), 15, &[])?;
        if output.status.code() == Some(TIMED_OUT) && crate::clauses::may_stretch(clauses) {
            return Ok(Ok(0));
        }
        let said = || format!("{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
        Ok(if output.status.success() && output.stdout == self.output {
            Ok(filtered.changed_regions.len())
        } else {
            Err((Fault::WrongResult, said()))
        })
    }

    /// One function in which the clauses fail.
    pub fn culprit(&self, clauses: &str) -> io::Result<Option<String>> {
        let unit = Unit::new(Rc::new(Source::new(self.text.clone().into())));
        for index in unit.items().iter().positions(|item| item.is_function && !item.is_system) {
            if let Ok(TopLevel::Function { function, .. }) = unit.parse(index).as_deref()
                && self.check(clauses, Some(&function.symbol.name))?.is_err()
            {
                return Ok(Some(function.symbol.name.to_string()));
            }
        }
        Ok(None)
    }
}
