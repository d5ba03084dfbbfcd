//! `svect(4)`: consecutive statements that don't depend on each other, joined by commas, so many at a time.
//! ```c
//! #pragma hlo svect(2)
//! { a[0] = x; a[1] = y; z = a[0]; }
//! ```
//! becomes
//! ```c
//! { a[0] = x, a[1] = y; z = a[0]; }
//! ```

use super::combine::join;
use crate::rewrite::expr::constant_difference;
use crate::rewrite::tally::Tally;
use crate::sema::effects::Effects;
use crate::sema::{Context, library};
use crate::syntax::build as c;
use crate::syntax::*;

pub fn svect(stmt: &mut Stmt, width: usize, cx: &Context) -> Tally {
    join(stmt, width, &|earlier, later| {
        let is_independent = !Effects::of(earlier, cx).conflicts_with(&Effects::of(later, cx))
            || spares(earlier, later, cx) && spares(later, earlier, cx);
        (!is_independent).then(|| format!("`{later}` may depend on `{earlier}`"))
    })
}

/// Whether `store` is one assignment whose target is apart from all that `other` touches.
fn spares(store: &Expr, other: &Expr, cx: &Context) -> bool {
    let (ExprKind::Assign(_, target, _) | ExprKind::Step { target, .. }) = &store.kind else { return false };
    let mut is_plain = true;
    Node::Expr(store).for_each_child(&mut |operand| is_plain &= Effects::of(operand, cx).is_pure());
    let written = Effects::of(&c::assign(target.clone(), c::int(0)), cx);
    is_plain && !touches(other, &|place| !written.may_change(&Effects::of(place, cx)) || are_apart(target, place, cx))
}

/// Whether `expr` names an object, or calls a function, that fails `is_safe`.
fn touches(expr: &Expr, is_safe: &dyn Fn(&Expr) -> bool) -> bool {
    use ExprKind::*;
    Node::Expr(expr).any_expr(|part| {
        let is_access = matches!(part.kind, Name(_) | Index(..) | Member { .. } | Unary(UnaryOp::Deref, _) | Call(..));
        let is_path = part.ty.is_array() || part.ty.as_record().is_some() && is_selected_from(part, expr);
        is_access && !is_path && !is_safe(part)
    })
}

fn is_selected_from(record: &Expr, within: &Expr) -> bool {
    Node::Expr(within)
        .any_expr(|part| matches!(&part.kind, ExprKind::Member { base, .. } if std::ptr::eq(base, record)))
}

fn are_apart(first: &Expr, second: &Expr, cx: &Context) -> bool {
    match (&first.kind, &second.kind) {
        (ExprKind::Index(a, i), ExprKind::Index(b, j)) if a == b => constant_difference(i, j).is_some_and(|by| by != 0),
        (ExprKind::Member { base: a, field: f, .. }, ExprKind::Member { base: b, field: g, .. }) if a == b => {
            let record = a.ty.element().unwrap_or(&a.ty).as_record();
            let is_own = |field| record.and_then(|record| record.field(field)).is_some_and(|(_, in_union)| !in_union);
            f != g && is_own(f) && is_own(g)
        }
        (ExprKind::Index(a, _), ExprKind::Index(b, _)) if a.ty.is_array() && b.ty.is_array() => are_apart(a, b, cx),
        (ExprKind::Member { base: a, arrow: false, .. }, ExprKind::Member { base: b, arrow: false, .. }) => {
            are_apart(a, b, cx)
        }
        (
            ExprKind::Index(a, _) | ExprKind::Unary(UnaryOp::Deref, a),
            ExprKind::Index(b, _) | ExprKind::Unary(UnaryOp::Deref, b),
        ) => {
            let is_restricted =
                [a, b].iter().all(|pointer| pointer.as_symbol().is_some() && pointer.ty.qualifiers.restrict);
            let names = library::pointer_name(a).zip(library::pointer_name(b));
            names.is_some_and(|(a, b)| a != b && (is_restricted || cx.promises.are_apart(a, b)))
        }
        _ => false,
    }
}
