//! Counts the sites that a clause rewrites, and keeps the reason for each that it leaves alone.

use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::Context;
use crate::source::Span;
use indexmap::IndexSet;

/// How many sites a skip points at.
const MOST_LABELS: usize = 4;

#[derive(Default)]
pub struct Tally {
    pub rewritten: usize,
    left: IndexSet<(Span, String)>,
}

impl Tally {
    pub fn with(rewritten: usize) -> Tally {
        Tally { rewritten, ..Tally::default() }
    }

    pub fn leave(&mut self, span: Span, reason: impl Into<String>) {
        self.left.insert((span, reason.into()));
    }

    /// Counts a site, or notes why it stays.
    pub fn record<T>(&mut self, span: Span, outcome: Result<T, String>) -> Option<T> {
        self.rewritten += usize::from(outcome.is_ok());
        outcome.map_err(|reason| self.leave(span, reason)).ok()
    }

    /// `wanted` names what the clause acts on, to follow "there is no".
    pub fn finish(self, wanted: &str, cx: &Context) -> Result<(), Skip> {
        let mut left = self.left.into_iter();
        if self.rewritten > 0 {
            for (span, reason) in left.filter(|(span, _)| !span.is_none()) {
                cx.remark(Diagnostic::new(Code::SiteLeft, reason).label(span, "left as written"));
            }
            return Ok(());
        }
        let Some((span, reason)) = left.next() else {
            return Err(Diagnostic::new(Code::NothingToDo, format!("there is no {wanted}"))
                .help("remove the clause, or move it to the code that it is meant for"));
        };
        let skip = Diagnostic::new(Code::NoValidSite, reason).label(span, "left as written");
        Err(left.take(MOST_LABELS - 1).fold(skip, |skip, (span, reason)| skip.label(span, reason)))
    }
}
