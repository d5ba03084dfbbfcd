//! An expression as a sum of products, and such sums as C again.

use crate::sema::constant::int_value;
use crate::syntax::build as c;
use crate::syntax::*;
use std::collections::HashMap;

#[derive(Clone, Debug)]
pub struct Term {
    pub coefficient: i128,
    pub factors: Vec<Expr>,
}

/// The terms of `expr`, looking into those `+`, `-` and `*` that `opens` allows. A product of sums stays a product.
pub fn terms(expr: &Expr, opens: &dyn Fn(&Expr) -> bool) -> Vec<Term> {
    let mut found = Vec::new();
    add_terms(expr, 1, opens, &mut found);
    found
}

fn add_terms(expr: &Expr, sign: i128, opens: &dyn Fn(&Expr) -> bool, found: &mut Vec<Term>) {
    match &expr.kind {
        ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right) if opens(expr) => {
            add_terms(left, sign, opens, found);
            add_terms(right, if *op == BinaryOp::Sub { -sign } else { sign }, opens, found);
        }
        ExprKind::Unary(UnaryOp::Neg, operand) if opens(expr) => add_terms(operand, -sign, opens, found),
        _ => {
            let mut term = Term { coefficient: sign, factors: Vec::new() };
            term.multiply(expr, opens);
            found.push(term);
        }
    }
}

impl Term {
    fn multiply(&mut self, expr: &Expr, opens: &dyn Fn(&Expr) -> bool) {
        let folded = int_value(expr).and_then(|value| value.checked_mul(self.coefficient));
        match (folded.filter(|value| value.unsigned_abs() >> 63 == 0), &expr.kind) {
            (Some(coefficient), _) => self.coefficient = coefficient,
            (_, ExprKind::Binary(BinaryOp::Mul, left, right)) if opens(expr) => {
                self.multiply(left, opens);
                self.multiply(right, opens);
            }
            (_, ExprKind::Unary(UnaryOp::Neg, operand)) if opens(expr) => {
                self.coefficient = -self.coefficient;
                self.multiply(operand, opens);
            }
            _ => self.factors.push(expr.clone()),
        }
    }

    /// This term in the arithmetic type `ty`. A signed type must hold the coefficient.
    pub fn to_signed(&self, ty: &Type) -> Signed {
        let name = TypeName::of(ty).expect("the type is arithmetic");
        let size = self.coefficient.abs();
        let constant = match ty.kind {
            TypeKind::Int(ty) => c::int_of(size & (i128::MAX >> 127u32.saturating_sub(ty.bits())), ty),
            TypeKind::Float(FloatType::Float) => c::literal(format!("{size}.0f").as_bytes(), ty.clone(), None),
            TypeKind::Float(FloatType::Double) => c::literal(format!("{size}.0").as_bytes(), ty.clone(), None),
            _ => c::literal(format!("{size}.0L").as_bytes(), ty.clone(), None),
        };
        let factors = self.factors.iter().map(|factor| c::convert(name.clone(), factor.clone()));
        let constant = (size != 1 || self.factors.is_empty()).then_some(constant);
        let magnitude = constant.into_iter().chain(factors).reduce(c::mul).expect("there is a constant or a factor");
        Signed { is_negative: self.coefficient < 0, is_one: size == 1 && self.factors.is_empty(), magnitude }
    }
}

/// A value with its sign kept apart, so that `a + -b` comes out as `a - b`.
#[derive(Clone)]
pub struct Signed {
    is_negative: bool,
    is_one: bool,
    magnitude: Expr,
}

impl Signed {
    pub fn plus(self, other: Signed) -> Signed {
        let (is_negative, magnitude) = match (self.is_negative, other.is_negative) {
            (false, true) => (false, c::sub(self.magnitude, other.magnitude)),
            (true, false) => (false, c::sub(other.magnitude, self.magnitude)),
            (both, _) => (both, c::add(self.magnitude, other.magnitude)),
        };
        Signed { is_negative, is_one: false, magnitude }
    }

    pub fn times(self, factor: &Expr) -> Signed {
        let magnitude = if self.is_one { factor.clone() } else { c::mul(factor.clone(), self.magnitude) };
        Signed { is_one: false, magnitude, ..self }
    }

    pub fn to_expr(&self) -> Expr {
        if self.is_negative { c::neg(self.magnitude.clone()) } else { self.magnitude.clone() }
    }
}

/// `None` stands for 0.
pub fn total(parts: impl IntoIterator<Item = Signed>) -> Option<Signed> {
    parts.into_iter().reduce(Signed::plus)
}

/// `a - b`, if the two integers differ only by a constant.
pub fn constant_difference(a: &Expr, b: &Expr) -> Option<i128> {
    let mut sums: HashMap<Vec<Expr>, i128> = HashMap::new();
    for term in terms(&c::sub(a.clone(), b.clone()), &|part| part.ty.as_int().is_some()) {
        *sums.entry(term.factors).or_default() += term.coefficient;
    }
    let constant = sums.remove(&Vec::new()).unwrap_or(0);
    sums.values().all(|coefficient| *coefficient == 0).then_some(constant)
}
