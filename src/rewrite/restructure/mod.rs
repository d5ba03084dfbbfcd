//! The restructuring clauses, one to a file, and the walks over blocks and loops that they share.

mod canon;
mod combine;
mod declarations;
mod decombine;
mod flat_initializer;
mod flatten;
mod hoist_decls;
mod inline;
mod loops;
mod nac_types;
mod remove_unused;
mod signature;
mod sink_decls;
mod split_decls;
mod svect;
mod to_do_while;
mod to_for;
mod to_while;

pub use flatten::Flattening;
pub use nac_types::NacTypes;
pub use remove_unused::remove_unused_at_file_scope;

use super::tally::Tally;
use super::walk::rewrite_expressions;
use crate::diagnostics::Skip;
use crate::pragma::{ClauseKind, RestructureClause};
use crate::sema::{Context, foreign};
use crate::source::Span;
use crate::syntax::{Stmt, StmtKind};

/// The one declaration that a clause is for, if it isn't for all.
type Focus = Option<Span>;

pub fn apply(clause: &RestructureClause, stmt: &mut Stmt, focus: Focus, cx: &Context) -> Result<(), Skip> {
    use RestructureClause::*;
    let (tally, wanted) = match clause {
        Canon => (rewrite_expressions(stmt, &mut canon::Canon, cx), "`++`, `--` or compound assignment"),
        Flatten(names) => return flatten::flatten(stmt, names, focus, cx),
        ToFor => (loops::convert(stmt, &to_for::to_for, cx), "`while` or `do` loop"),
        ToWhile => (loops::convert(stmt, &to_while::to_while, cx), "`for` or `do` loop"),
        ToDoWhile => (loops::convert(stmt, &to_do_while::to_do_while, cx), "`for` or `while` loop"),
        Combine => (combine::combine(stmt), "run of expression statements"),
        Svect(width) => (svect::svect(stmt, *width as usize, cx), "run of independent expression statements"),
        Decombine | Sdevect => (decombine::decombine(stmt), "statement made of several expressions and commas"),
        SplitDecls => (split_decls::split_decls(stmt), "declaration with several declarators"),
        HoistDecls => (hoist_decls::hoist_decls(stmt, focus), "declaration after the first statement of its block"),
        SinkDecls => (sink_decls::sink_decls(stmt, focus, cx), "variable that only one inner block uses"),
        RemoveUnused => (remove_unused::remove_unused(stmt, focus, cx), "unused declaration"),
        Inline(names) => return inline::inline(stmt, names, cx),
        ToNacTypes | FromNacTypes => {
            let mut types = NacTypes::new(clause, &[], cx);
            types.respell_in(stmt);
            declarations::prepend(stmt, types.typedefs());
            return types.finish();
        }
        Flow => return flow(stmt, cx),
    };
    tally.finish(wanted, cx)
}

/// `flow` where there are no loops to schedule.
fn flow(stmt: &mut Stmt, cx: &Context) -> Result<(), Skip> {
    let steps = super::flow().into_iter().filter_map(|step| match step {
        ClauseKind::Restructure(step) => Some(apply(&step, stmt, None, cx)),
        _ => None,
    });
    Tally::with(steps.flatten().count()).finish("code that a step of `flow` changes", cx)
}

/// Calls `visit` on each statement that clauses may change, inner ones first.
fn each_statement(stmt: &mut Stmt, visit: &mut dyn FnMut(&mut Stmt)) {
    let is_atomic = stmt.pragmas.iter().any(|pragma| foreign::is_directive(pragma, "atomic"));
    if !matches!(stmt.kind, StmtKind::Kept(_)) && !is_atomic {
        stmt.children_mut().into_iter().for_each(|child| each_statement(child, visit));
        visit(stmt);
    }
}

fn each_block(stmt: &mut Stmt, visit: &mut dyn FnMut(&mut Vec<Stmt>)) {
    each_statement(stmt, &mut |stmt| {
        if let StmtKind::Block(items) = &mut stmt.kind {
            visit(items);
            items.retain(|item| item.kind != StmtKind::Nothing || !item.pragmas.is_empty());
        }
    });
}

fn is_in(focus: Focus, stmt: &Stmt) -> bool {
    focus.is_none_or(|span| span.contains(stmt.span))
}

fn has_foreign_pragma(stmt: &Stmt) -> bool {
    stmt.pragmas.iter().any(|pragma| !pragma.ours)
}
