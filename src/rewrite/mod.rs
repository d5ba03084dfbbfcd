//! The clauses that rewrite the C tree site by site, with no model of its loops.
//!
//! Each rewrites every site where that is valid, leaves `Kept` code alone, and fails only if it rewrote none.

mod bindings;
mod expr;
mod restructure;
mod site;
mod tally;
mod walk;

pub use restructure::{Flattening, NacTypes, remove_unused_at_file_scope};

use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::pragma::{ClauseKind, Edit, ExpressionClause, RestructureClause};
use crate::sema::Context;
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;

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
pub fn expression(clause: &ExpressionClause, stmt: &mut Stmt, cx: &Context) -> Result<(), Skip> {
    keeping_lifetimes(stmt, |stmt| expr::apply(clause, stmt, cx))
}

/// Applies the clause to an annotated statement or a function's body.
pub fn restructure(clause: &RestructureClause, stmt: &mut Stmt, cx: &Context) -> Result<(), Skip> {
    keeping_lifetimes(stmt, |stmt| restructure::apply(clause, stmt, None, cx))
}

/// Applies the clause to the declaration at `span`, which is an item of `block` or has been split into several.
pub fn declaration(clause: &ClauseKind, block: &mut Stmt, span: Span, cx: &Context) -> Result<(), Skip> {
    use RestructureClause::{Flatten, HoistDecls, RemoveUnused, SinkDecls};
    if let ClauseKind::Restructure(clause @ (Flatten(_) | HoistDecls | SinkDecls | RemoveUnused)) = clause {
        return restructure::apply(clause, block, Some(span), cx);
    }
    let nothing = |why| Diagnostic::new(Code::NothingToDo, why).label(span, "this is a declaration");
    let apply = |own: &mut Stmt| match clause {
        ClauseKind::Expression(clause) => expr::apply(clause, own, cx),
        ClauseKind::Restructure(clause) => restructure::apply(clause, own, None, cx),
        _ => Err(nothing("there is no loop")),
    };
    // `hoist_decls` may have parted the declaration from its initializers.
    let (mut items, mut outcomes) = (Vec::new(), Vec::new());
    for run in block.items().chunk_by(|first, next| span.contains(first.span) == span.contains(next.span)) {
        let mut own = c::block(run.to_vec()).at(span);
        outcomes.extend(span.contains(run[0].span).then(|| apply(&mut own)));
        items.extend_from_slice(own.items());
    }
    outcomes
        .into_iter()
        .reduce(|first, next| first.or_else(|skip| next.or(Err(skip))))
        .ok_or_else(|| nothing("an earlier clause has removed the declaration"))??;
    block.kind = StmtKind::Block(items);
    Ok(())
}

/// A compound literal or a type lasts to the end of its block, so a statement that makes one can't get a new block.
fn keeping_lifetimes(stmt: &mut Stmt, apply: impl FnOnce(&mut Stmt) -> Result<(), Skip>) -> Result<(), Skip> {
    let mut result = stmt.clone();
    apply(&mut result)?;
    let unlabelled = std::iter::successors(Some(&*stmt), |outer| match &outer.kind {
        StmtKind::Labelled(_, inner) => Some(inner),
        _ => None,
    });
    let is_expression = unlabelled.last().is_some_and(|inner| matches!(inner.kind, StmtKind::Expr(_)));
    let is_enclosed = is_expression && matches!(result.kind, StmtKind::Block(_));
    if is_enclosed && (has_compound_literal(&*stmt) || copy::names_a_type(&*stmt)) {
        return Err(Diagnostic::new(
            Code::NoValidSite,
            "the new code needs a block, which would end the life of a compound literal or a type",
        )
        .label(stmt.span, "left as written")
        .help("put the pragma on the enclosing block"));
    }
    *stmt = result;
    Ok(())
}

fn has_compound_literal<'t>(node: impl Into<Node<'t>>) -> bool {
    node.into().any_expr(|part| matches!(part.kind, ExprKind::CompoundLiteral(..)))
}

/// Whether another tool's pragma has this word.
fn says(pragma: &Pragma, word: &str) -> bool {
    let mut words = pragma.text.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    !pragma.ours && words.any(|own| own == word.as_bytes())
}
