//! Recognises the statement of a matrix multiply: an element that accumulates a product of floating-point factors.

use super::Statement;
use crate::syntax::*;

pub struct Product {
    /// The position of the accumulating element among the statement's accesses.
    pub total: usize,
    /// Those of the two factors that move with the loops.
    pub operands: [usize; 2],
    /// The other factors.
    pub scales: Vec<Expr>,
    pub is_subtracted: bool,
    pub is_double: bool,
}

impl Statement {
    pub fn as_product(&self) -> Option<Product> {
        let StmtKind::Expr(expr) = &self.body.kind else { return None };
        let ExprKind::Assign(op, target, value) = &expr.kind else { return None };
        (self.predicates.is_empty() && self.accesses.iter().all(|access| access.hole.is_some())).then_some(())?;
        let position = |part: &Expr| self.accesses.iter().position(|access| access.hole.as_ref() == part.as_symbol());
        let total = position(target)?;
        let is_total =
            |part: &Expr| position(part).is_some_and(|at| self.accesses[at].place == self.accesses[total].place);
        let (op, term) = match (op, &value.kind) {
            (Some(op), _) => (*op, value),
            (None, ExprKind::Binary(op, left, term)) if is_total(left) => (*op, term),
            (None, ExprKind::Binary(BinaryOp::Add, term, right)) if is_total(right) => (BinaryOp::Add, term),
            _ => return None,
        };
        let is_double = match target.ty.as_float()? {
            FloatType::Float => false,
            FloatType::Double => true,
            _ => return None,
        };
        (matches!(op, BinaryOp::Add | BinaryOp::Sub) && term.ty.kind == target.ty.kind).then_some(())?;
        let (mut operands, mut scales) = (Vec::new(), Vec::new());
        for factor in factors(term) {
            match (position(factor), &factor.kind) {
                (Some(at), _) if self.accesses[at].place.is_invariant() && !is_total(factor) => {
                    scales.push(factor.clone())
                }
                (Some(at), _) if factor.ty.kind == target.ty.kind => operands.push(at),
                // A variable that the nest doesn't change; any that it does would be an access.
                (None, ExprKind::Name(variable)) if !variable.span.is_none() && factor.ty.as_float().is_some() => {
                    scales.push(factor.clone())
                }
                (None, ExprKind::Literal(_)) => scales.push(factor.clone()),
                _ => return None,
            }
        }
        Some(Product {
            total,
            operands: operands.try_into().ok()?,
            scales,
            is_subtracted: op == BinaryOp::Sub,
            is_double,
        })
    }
}

/// A product in a narrower type is one factor, since it is rounded to that type.
fn factors(product: &Expr) -> Vec<&Expr> {
    let ExprKind::Binary(BinaryOp::Mul, left, right) = &product.kind else { return vec![product] };
    [left, right]
        .into_iter()
        .flat_map(|side| if side.ty.kind == product.ty.kind { factors(side) } else { vec![side] })
        .collect()
}
