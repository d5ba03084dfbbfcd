//! A sum seen as a polynomial in one of its operands, for `horner` and `estrin`.
//!
//! Integers are evaluated unsigned: another order may overflow where the written one doesn't, and still ends the same.

use super::terms::{Signed, Term, terms, total};
use crate::pragma::Named;
use crate::rewrite::bindings::Bindings;
use crate::rewrite::site::{Rewritten, Site};
use crate::sema::constant::is_constant;
use crate::sema::range;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;

pub struct Polynomial {
    /// Can be repeated.
    pub x: Expr,
    /// From the power 0 up; the last is there.
    pub coefficients: Vec<Option<Signed>>,
    pub bindings: Bindings,
}

/// Replaces `expr` by what `evaluate` makes of it, if it is a polynomial whose positive powers pass `is_worthwhile`.
pub fn rewrite_polynomial(
    expr: &Expr,
    variable: Option<&Named>,
    site: &mut Site,
    is_worthwhile: fn(&[usize]) -> bool,
    evaluate: fn(&mut Polynomial) -> Option<Signed>,
) -> Rewritten {
    let is_ring_operation = matches!(expr.kind, ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..));
    if !is_ring_operation || !expr.ty.is_arithmetic() {
        return Ok(None);
    }
    let opens = |part: &Expr| match (&expr.ty.kind, &part.ty.kind) {
        (TypeKind::Float(_), TypeKind::Float(_)) => true,
        (TypeKind::Int(whole), TypeKind::Int(own)) => {
            own.bits() == whole.bits() || range::is_exact(part, &site.known.facts)
        }
        _ => false,
    };
    let mut terms = terms(expr, &opens);
    // An infinite or NaN factor still shows through a floating-point 0.
    terms.retain(|term| term.coefficient != 0 || expr.ty.as_float().is_some());
    let degree = |term: &Term, x: &Expr| term.factors.iter().filter(|factor| *factor == x).count();
    let powers = |x: &Expr| terms.iter().map(|term| degree(term, x)).filter(|power| *power > 0).collect_vec();
    let is_candidate = |x: &&Expr| match variable {
        Some(variable) => x.as_symbol().is_some_and(|symbol| symbol.name == variable.name),
        None => !is_constant(x),
    };
    let repeated = terms.iter().flat_map(|term| term.factors.iter().duplicates()).unique().filter(is_candidate);
    let best = repeated.filter(|x| is_worthwhile(&powers(x))).max_by_key(|x| powers(x).iter().sum::<usize>());
    let Some(x) = best else { return Ok(None) };
    if !site.is_pure(expr) {
        return Err(format!("the polynomial in `{x}` has a side effect or a volatile read, which must stay as it is"));
    }
    let ty = expr.ty.as_int().map_or(expr.ty.clone(), |ty| ty.to_unsigned().into());
    let mut coefficients = vec![None; powers(x).into_iter().max().unwrap_or(0) + 1];
    for term in &terms {
        let rest = Term { factors: term.factors.iter().filter(|factor| *factor != x).cloned().collect(), ..*term };
        let coefficient = &mut coefficients[degree(term, x)];
        *coefficient = total(coefficient.take().into_iter().chain([rest.to_signed(&ty)]));
    }
    let name = |ty: &Type| TypeName::of(ty).expect("the type is arithmetic");
    let mut bindings = Bindings::default();
    let x = bindings.once("variable", c::convert(name(&ty), x.clone()));
    let mut polynomial = Polynomial { x, coefficients, bindings };
    let value = evaluate(&mut polynomial).expect("the highest power has a coefficient").to_expr();
    site.bind(polynomial.bindings, c::convert(name(&expr.ty), value)).map(Some)
}
