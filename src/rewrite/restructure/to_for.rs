//! `to_for`: `while` and `do` loops as `for` loops, with the counter's first value and step in the header if they can be.
//! ```c
//! #pragma hlo to_for
//! { i = 0; while (i < n) { s += a[i]; i = i + 1; } }
//! ```
//! becomes
//! ```c
//! { for (i = 0; i < n; i = i + 1) { s += a[i]; } }
//! ```

use super::loops::{has_own_objects, with_test_last};
use crate::rewrite::has_compound_literal;
use crate::sema::constant::{convert, int_value};
use crate::sema::effects::Effects;
use crate::sema::{Context, flow};
use crate::syntax::build as c;
use crate::syntax::*;
use std::mem::replace;

pub fn to_for(mut looped: Loop, previous: Option<&mut Stmt>, cx: &Context) -> Option<Stmt> {
    if looped.form == LoopForm::For {
        return None;
    }
    let test = looped.condition.clone()?;
    let first = previous.as_deref().and_then(|previous| first_value(previous, &test));
    let starts = first.as_ref().is_some_and(|(counter, value)| holds_at_first(&test, counter, value));
    if looped.form == LoopForm::DoWhile && !starts {
        return Some(c::for_loop(None, None, None, with_test_last(looped.clone()), looped.naming));
    }
    let step = take_step(&mut looped.body, &test, cx);
    let is_counter = |(counter, _): &(Symbol, Expr)| step.iter().any(|step| flow::assigned_in(step).contains(counter));
    let init = previous.filter(|_| first.as_ref().is_some_and(is_counter));
    let init = init.map(|previous| replace(previous, StmtKind::Nothing.into()));
    Some(c::for_loop(init, Some(test), step, looped.body, looped.naming))
}

/// The variable of `test` that `stmt` assigns, and the value.
fn first_value(stmt: &Stmt, test: &Expr) -> Option<(Symbol, Expr)> {
    let StmtKind::Expr(expr) = &stmt.kind else { return None };
    let ExprKind::Assign(None, target, value) = &expr.kind else { return None };
    let counter = target.as_symbol().filter(|counter| Node::Expr(test).mentions(counter))?;
    (!has_compound_literal(value) && !Node::Expr(value).any_stmt(|_| true)).then(|| (counter.clone(), value.clone()))
}

fn holds_at_first(test: &Expr, counter: &Symbol, value: &Expr) -> bool {
    let outcome = || {
        let ty = counter.ty.as_int().filter(|_| !counter.ty.qualifiers.volatile)?;
        int_value(&test.substitute(counter, &c::int_of(convert(int_value(value)?, ty)?, ty)))
    };
    outcome().is_some_and(|outcome| outcome != 0)
}

/// Takes the last statement out of `body`, if it changes a variable of `test` and does the same from the header.
fn take_step(body: &mut Stmt, test: &Expr, cx: &Context) -> Option<Expr> {
    let last = body.items().last().filter(|last| last.pragmas.is_empty() && body.pragmas.is_empty())?;
    let StmtKind::Expr(step) = &last.kind else { return None };
    let (declared, effects) = (flow::declared_in(&*body), Effects::of(step, cx));
    let needs_body = !Node::Expr(step).symbols().is_disjoint(&declared)
        || Node::Expr(step).any_stmt(|_| true)
        || has_compound_literal(step)
        || declared.iter().any(|local| local.attributes.cleanup)
        || has_own_objects(body) && (effects.reads_memory || effects.writes_memory || !copy::tags(step).is_empty());
    let steps_counter = flow::assigned_in(step).iter().any(|counter| Node::Expr(test).mentions(counter));
    if needs_body || !steps_counter || flow::has_continue(body) {
        return None;
    }
    let step = step.clone();
    match &mut body.kind {
        StmtKind::Block(items) => items.truncate(items.len() - 1),
        only => *only = StmtKind::Empty,
    }
    Some(step)
}
