//! Applies the clauses that need a model.

use super::request::Request;
use super::stages::{Work, require_single_entry};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::syntax::Stmt;

impl Work<'_> {
    pub fn modelled(&mut self, code: &mut Stmt, run: &[Request]) -> Result<(), Skip> {
        require_single_entry(code, self.function)?;
        run.iter().try_for_each(|request| request.excuse(Diagnostic::new(Code::NotCounted, "the nest has no model")))
    }
}
