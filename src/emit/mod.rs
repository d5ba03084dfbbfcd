//! Splices new code into the input's bytes.

use crate::source::Span;
use crate::syntax::{Function, Stmt, Unit};

pub struct Output<'u> {
    unit: &'u Unit,
}

impl<'u> Output<'u> {
    pub fn new(unit: &'u Unit) -> Output<'u> {
        Output { unit }
    }

    pub fn replace(&mut self, _span: Span, _stmts: &[Stmt]) {}

    pub fn replace_function(&mut self, _span: Span, _function: &Function) {}

    pub fn remove(&mut self, _span: Span) {}

    pub fn poison(&mut self, _span: Span, _message: &str) {}

    pub fn finish(self) -> Vec<u8> {
        self.unit.source().bytes().to_vec()
    }
}

pub fn poison(message: &str) -> Vec<u8> {
    format!("_Static_assert(0, {:?});\n", format!("hlo-pp: {message}")).into_bytes()
}
