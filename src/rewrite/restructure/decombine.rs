//! `decombine`, `sdevect`: a statement made of expressions and commas as one statement for each.
//! ```c
//! #pragma hlo decombine
//! if (x) a = 1, b = 2;
//! ```
//! becomes
//! ```c
//! if (x) { a = 1; b = 2; }
//! ```

use super::has_foreign_pragma;
use crate::rewrite::has_compound_literal;
use crate::rewrite::tally::Tally;
use crate::syntax::build as c;
use crate::syntax::*;
use std::mem::take;

pub fn decombine(stmt: &mut Stmt) -> Tally {
    let mut tally = Tally::default();
    substatement(stmt, &mut tally);
    tally
}

fn substatement(stmt: &mut Stmt, tally: &mut Tally) {
    let rest = shorten(stmt, tally);
    if !rest.is_empty() {
        let first = Stmt { kind: stmt.kind.clone(), span: stmt.span, pragmas: Vec::new() };
        stmt.kind = StmtKind::Block([vec![first], rest].concat());
    }
}

/// Leaves the first part in `stmt`, and returns those that must follow it.
fn shorten(stmt: &mut Stmt, tally: &mut Tally) -> Vec<Stmt> {
    match &mut stmt.kind {
        StmtKind::Kept(_) => {}
        StmtKind::Expr(expr) => {
            let mut parts: Vec<Expr> = expr.chain(BinaryOp::Comma).into_iter().cloned().collect();
            *expr = parts.remove(0);
            tally.rewritten += parts.len();
            return parts.into_iter().map(|part| c::stmt(part.clone()).at(part.span.or(stmt.span))).collect();
        }
        StmtKind::Labelled(_, inner) if !has_foreign_pragma(inner) => return shorten(inner, tally),
        StmtKind::Block(items) => {
            for mut item in take(items) {
                let rest =
                    if has_foreign_pragma(&item) { under_pragma(&mut item, tally) } else { shorten(&mut item, tally) };
                items.push(item);
                items.extend(rest);
            }
        }
        StmtKind::Loop(looped) => substatement(&mut looped.body, tally),
        _ => stmt.children_mut().into_iter().for_each(|child| substatement(child, tally)),
    }
    Vec::new()
}

/// The pragma may be for the whole statement, so its parts go in a block.
fn under_pragma(stmt: &mut Stmt, tally: &mut Tally) -> Vec<Stmt> {
    if matches!(stmt.kind, StmtKind::Expr(_)) && has_compound_literal(&*stmt) {
        tally.leave(stmt.span, "under its pragma the parts need a block, which would end a compound literal's life");
    } else {
        substatement(stmt, tally);
    }
    Vec::new()
}
