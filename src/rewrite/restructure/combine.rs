//! `combine`: consecutive expression statements as one, joined by commas.
//! ```c
//! #pragma hlo combine
//! { a = 1; b = a + 2; }
//! ```
//! becomes
//! ```c
//! { a = 1, b = a + 2; }
//! ```

use super::{each_block, has_foreign_pragma};
use crate::rewrite::tally::Tally;
use crate::sema::library;
use crate::syntax::build as c;
use crate::syntax::*;
use std::mem::take;

/// Compilers recurse over a chain of commas, so a longer run becomes several statements.
const LONGEST: usize = 128;

pub fn combine(stmt: &mut Stmt) -> Tally {
    join(stmt, LONGEST, &|_, _| None)
}

/// Joins up to `most` statements at a time, unless `obstacle` gives a reason why an expression can't follow another.
pub fn join(stmt: &mut Stmt, most: usize, obstacle: &dyn Fn(&Expr, &Expr) -> Option<String>) -> Tally {
    let mut tally = Tally::default();
    each_block(stmt, &mut |items| {
        let mut group: Vec<Expr> = Vec::new();
        for item in take(items) {
            let expr = joinable(&item).cloned();
            if let (Some(expr), Some(Stmt { kind: StmtKind::Expr(joined), span, .. })) = (&expr, items.last_mut())
                && (1..most.min(LONGEST)).contains(&group.len())
                && item.pragmas.is_empty()
                && tally
                    .record(item.span, group.iter().find_map(|earlier| obstacle(earlier, expr)).map_or(Ok(()), Err))
                    .is_some()
            {
                *span = span.to(item.span);
                *joined = c::comma(joined.clone(), expr.clone()).at(*span);
            } else {
                group.clear();
                items.push(item);
            }
            group.extend(expr);
        }
    });
    tally
}

fn joinable(stmt: &Stmt) -> Option<&Expr> {
    let StmtKind::Expr(expr) = &stmt.kind else { return None };
    // C allows `setjmp` only as a whole statement or condition.
    let returns_twice =
        |part: &Expr| library::called_symbol(part).is_some_and(|callee| callee.attributes.returns_twice);
    (!has_foreign_pragma(stmt) && !Node::Expr(expr).any_expr(returns_twice)).then_some(expr)
}
