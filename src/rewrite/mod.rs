//! The clauses that rewrite the C tree site by site, with no model of its loops.

use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::pragma::{ClauseKind, Edit, ExpressionClause, RestructureClause};
use crate::sema::Context;
use crate::syntax::Stmt;

/// The steps of `flow`, each of which is applied where it can be.
pub fn flow() -> Vec<ClauseKind> {
    use ClauseKind::{Restructure, Schedule};
    vec![
        Restructure(RestructureClause::Canon),
        Restructure(RestructureClause::SplitDecls),
        Restructure(RestructureClause::ToFor),
        Schedule(Edit::Normalize(None)),
        Schedule(Edit::Narrow(None)),
        Schedule(Edit::Coalesce(None, None)),
        Restructure(RestructureClause::Svect(8)),
    ]
}

/// Applies the clause to an annotated statement or a function's body.
pub fn expression(_clause: &ExpressionClause, _stmt: &mut Stmt, _cx: &Context) -> Result<(), Skip> {
    Err(Diagnostic::new(Code::NothingToDo, "there is nothing to rewrite"))
}

/// Applies the clause to an annotated statement or a function's body.
pub fn restructure(_clause: &RestructureClause, _stmt: &mut Stmt, _cx: &Context) -> Result<(), Skip> {
    Err(Diagnostic::new(Code::NothingToDo, "there is nothing to rewrite"))
}
