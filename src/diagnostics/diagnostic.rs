//! The one struct behind every message format.

use super::Code;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Remark,
    Warning,
    Error,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    pub message: String,
    /// The first is the primary one.
    pub labels: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub helps: Vec<String>,
    pub fix: Option<Fix>,
}

/// A replacement for some pragma text, which has passed the same checks as the original would have.
#[derive(Clone, Debug)]
pub struct Fix {
    pub span: Span,
    pub replacement: String,
}

/// Why a clause was not applied. Its message is the cause alone: the driver adds the clause's name and span.
pub type Skip = Box<Diagnostic>;

impl From<Skip> for Diagnostic {
    fn from(skip: Skip) -> Diagnostic {
        *skip
    }
}

impl Diagnostic {
    /// With the code's own severity.
    pub fn new(code: Code, message: impl Into<String>) -> Box<Diagnostic> {
        let (labels, notes, helps) = Default::default();
        Box::new(Diagnostic {
            code,
            severity: code.severity(),
            message: message.into(),
            labels,
            notes,
            helps,
            fix: None,
        })
    }

    /// Generated code has no place to show, so its label is dropped.
    pub fn label(mut self: Box<Self>, span: Span, text: impl Into<String>) -> Box<Self> {
        if !span.is_none() {
            self.labels.push((span, text.into()));
        }
        self
    }

    pub fn note(mut self: Box<Self>, text: impl Into<String>) -> Box<Self> {
        self.notes.push(text.into());
        self
    }

    pub fn help(mut self: Box<Self>, text: impl Into<String>) -> Box<Self> {
        self.helps.push(text.into());
        self
    }

    pub fn fix(mut self: Box<Self>, span: Span, replacement: impl Into<String>) -> Box<Self> {
        self.fix = Some(Fix { span, replacement: replacement.into() });
        self
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Remark => "remark",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}
