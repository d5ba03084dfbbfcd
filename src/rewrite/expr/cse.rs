//! `cse`: a value that is computed again, with nothing changed in between, is kept in a temporary instead.
//! ```c
//! #pragma hlo cse
//! { p = (a * b + c) * 2; q = (a * b + c) - 7; }
//! ```
//! becomes
//! ```c
//! { int common = a * b + c; p = common * 2; q = common - 7; }
//! ```
//! A value is computed where it first was, so an operand of `&&`, `||` or `?:` stays under its guard.

use crate::rewrite::site::{Computed, Rewritten, Rule, Site, invalidates};
use crate::rewrite::tally::Tally;
use crate::rewrite::walk::rewrite_expressions;
use crate::sema::Context;
use crate::sema::constant::is_constant;
use crate::sema::effects::Effects;
use crate::sema::library::Errno;
use crate::syntax::build as c;
use crate::syntax::*;
use std::collections::HashSet;
use std::rc::Rc;

/// Only the latest values are remembered, so that a long block takes linear time.
const MOST_VALUES: usize = 256;

/// Walks twice: first to learn which values are used again, and then to keep those.
pub fn cse(stmt: &mut Stmt, cx: &Context) -> Tally {
    let mut survey = Cse::default();
    rewrite_expressions(&mut stmt.clone(), &mut survey, cx);
    rewrite_expressions(stmt, &mut Cse { kept: survey.reused, ..Cse::default() }, cx)
}

/// Values are known by their number, which is the same in both walks.
#[derive(Default)]
struct Cse {
    met: usize,
    reused: HashSet<usize>,
    kept: HashSet<usize>,
}

impl Rule for Cse {
    fn rewrite(&mut self, expr: &Expr, site: &mut Site) -> Rewritten {
        let is_scalar = expr.ty.is_arithmetic() || expr.ty.is_pointer();
        if !is_scalar || !site.value_is_used || !takes_work(expr) || is_constant(expr) {
            return Ok(None);
        }
        if let Some(earlier) = site.known.values.iter().find(|earlier| are_equivalent(&earlier.value, expr)) {
            self.reused.insert(earlier.number);
            return Ok(Some(c::name(&earlier.holder)));
        }
        let Some(effects) = movable(expr, site) else { return Ok(None) };
        self.met += 1;
        let holder = Symbol::local("common", expr.ty.unqualified());
        let values = &mut site.known.values;
        values.drain(..values.len().saturating_sub(MOST_VALUES - 1));
        values.push(Rc::new(Computed { value: expr.clone(), effects, holder: holder.clone(), number: self.met }));
        Ok(self.kept.contains(&self.met).then(|| {
            site.first.0.push((holder.clone(), expr.clone()));
            c::name(&holder)
        }))
    }
}

/// The effects of `expr`, if it can be computed ahead of the other operands around it and then kept.
fn movable(expr: &Expr, site: &Site) -> Option<Effects> {
    let makes_object = |part: &Expr| matches!(part.kind, ExprKind::CompoundLiteral(..) | ExprKind::Statements(_));
    let effects = Effects::of(expr, site.cx);
    let others = &site.unsequenced;
    let is_movable = Effects { errno: Errno::Untouched, ..effects.clone() }.is_pure()
        && !Node::Expr(expr).any_expr(makes_object)
        && !invalidates(others, &effects)
        && (!effects.may_trap || others.observable.is_none());
    (is_movable && site.declarable(expr).is_some()).then_some(effects)
}

/// Whether it costs more than reading a variable.
fn takes_work(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Binary(op, ..) => *op != BinaryOp::Comma,
        ExprKind::Unary(UnaryOp::Deref, _) | ExprKind::Member { arrow: true, .. } => true,
        ExprKind::Index(..) | ExprKind::Call(..) | ExprKind::Conditional(..) => true,
        ExprKind::Cast(_, operand) if operand.ty.as_float().is_some() != expr.ty.as_float().is_some() => true,
        ExprKind::Unary(_, operand) | ExprKind::Cast(_, operand) | ExprKind::Member { base: operand, .. } => {
            takes_work(operand)
        }
        _ => false,
    }
}

/// Whether they are the same but for the order of commuting operands.
fn are_equivalent(first: &Expr, second: &Expr) -> bool {
    use BinaryOp::*;
    match (&first.kind, &second.kind) {
        (ExprKind::Binary(op, a, b), ExprKind::Binary(other, x, y)) if op == other && first.depth == second.depth => {
            let commutes = matches!(op, Add | Mul | BitAnd | BitOr | BitXor | Eq | Ne);
            are_equivalent(b, y) && are_equivalent(a, x) || commutes && are_equivalent(a, y) && are_equivalent(b, x)
        }
        _ => first.depth == second.depth && first == second,
    }
}
