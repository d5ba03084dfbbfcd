//! The translation unit, parsed only as far as it is asked about.

use super::{Function, Pragma, Stmt, Symbol};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::source::{Source, Span};
use std::rc::Rc;

pub struct Unit {
    source: Rc<Source>,
    items: Vec<Item>,
}

/// A declaration or a function definition at file scope.
pub struct Item {
    /// Without the pragmas above it.
    pub span: Span,
    /// Our pragmas above or inside it.
    pub pragmas: Vec<Span>,
    pub is_function: bool,
    pub is_system: bool,
}

#[derive(Debug)]
pub enum TopLevel {
    Function { pragmas: Vec<Pragma>, function: Rc<Function> },
    Declaration(Stmt),
}

impl Unit {
    pub fn new(source: Rc<Source>) -> Unit {
        Unit { source, items: Vec::new() }
    }

    pub fn source(&self) -> &Rc<Source> {
        &self.source
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    pub fn stray_pragmas(&self) -> Vec<Span> {
        Vec::new()
    }

    pub fn parse(&self, _index: usize) -> Result<Rc<TopLevel>, Skip> {
        Err(Diagnostic::new(Code::LimitExceeded, "no parser"))
    }

    /// The body that a call of `function` is certain to run, if this file has it.
    pub fn definition(&self, _function: &Symbol) -> Option<Rc<Function>> {
        None
    }

    pub fn lookup(&self, _name: &str) -> Option<Symbol> {
        None
    }

    pub fn items_mentioning(&self, _name: &str) -> Vec<usize> {
        Vec::new()
    }
}
