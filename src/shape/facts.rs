//! Which tests are decided, and which expressions are constants, in some stretch of code.

use crate::sema::constant::int_value;
use crate::sema::effects::Effects;
use crate::sema::range::{self, Interval};
use crate::sema::{Context, flow};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;
use std::cell::LazyCell;

#[derive(Clone, Default)]
pub struct Facts {
    /// Constants, each of its expression's own type.
    values: IndexMap<Expr, Expr>,
    /// In their canonical form.
    tests: IndexMap<Expr, bool>,
    ranges: range::Facts,
}

impl Facts {
    /// The promises, as far as nothing in the function can have changed what they speak of.
    pub fn promised(cx: &Context) -> Facts {
        let mut facts = Facts::default();
        let modified = LazyCell::new(|| flow::modified_in(&cx.function.body));
        for promise in cx.promises.assumptions() {
            let effects = Effects::of(promise, cx);
            let is_fixed = |variable: &Symbol| !variable.escapes() && !modified.contains(variable);
            if effects.is_pure() && !effects.reads_memory && effects.reads.iter().all(is_fixed) {
                facts.assume(promise, true, cx);
            }
        }
        facts
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.tests.is_empty()
    }

    /// `value` is one that the variable's type holds.
    pub fn set(&mut self, variable: &Symbol, value: Option<i128>) {
        match value.zip(variable.ty.as_int()) {
            Some((value, ty)) => self.values.insert(c::name(variable), c::int_of(value, ty)),
            None => self.values.shift_remove(&c::name(variable)),
        };
    }

    pub fn confine(&mut self, variable: &Symbol, (low, high): Interval, cx: &Context) {
        if low == high { self.set(variable, Some(low)) } else { self.ranges.assign(variable, (low, high), cx) }
    }

    pub fn assume(&mut self, condition: &Expr, holds: bool, cx: &Context) {
        let joint = if holds { BinaryOp::And } else { BinaryOp::Or };
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, operand) => return self.assume(operand, !holds, cx),
            ExprKind::Binary(op, ..) if *op == joint => {
                return condition.chain(joint).into_iter().for_each(|part| self.assume(part, holds, cx));
            }
            _ => self.ranges.assume(condition, holds, cx),
        }
        let (test, is_positive) = canonical(condition);
        if let ExprKind::Binary(BinaryOp::Eq, left, right) = &test.kind
            && holds == is_positive
        {
            let equal = |(subject, other): (&Expr, &Expr)| Some((subject.clone(), exact_value(subject, other)?));
            self.values.extend([(left, right), (right, left)].into_iter().filter_map(equal));
        }
        self.tests.insert(test, holds == is_positive);
    }

    pub fn known(&self, expr: &Expr) -> Option<Expr> {
        self.values.get(expr).cloned()
    }

    /// Whether it has any effect is the caller's business.
    pub fn truth(&self, condition: &Expr) -> Option<bool> {
        let (test, is_positive) = canonical(condition);
        let holds = match (&condition.kind, &test.kind) {
            _ if self.tests.contains_key(&test) => self.tests[&test],
            (ExprKind::Unary(UnaryOp::Not, operand), _) => return self.truth(operand).map(|holds| !holds),
            (ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right), _) => {
                let (decisive, both) = (*op == BinaryOp::Or, [self.truth(left), self.truth(right)]);
                let is_decided = both.contains(&Some(decisive));
                return (is_decided || !both.contains(&None)).then_some(is_decided == decisive);
            }
            (_, ExprKind::Binary(op, left, right)) => {
                let ty = left.ty.common(&right.ty).as_int()?;
                let [a, b] = [left, right].map(|side| self.range(side).filter(|values| range::fits(*values, ty)));
                match (op, a?, b?) {
                    (BinaryOp::Eq, a, b) if a.1 < b.0 || b.1 < a.0 => false,
                    (BinaryOp::Eq, a, b) if a == b && a.0 == a.1 => true,
                    (BinaryOp::Lt, a, b) if a.1 < b.0 || b.1 <= a.0 => a.1 < b.0,
                    _ => return None,
                }
            }
            _ => return None,
        };
        Some(holds == is_positive)
    }

    pub fn value(&self, expr: &Expr) -> Option<i128> {
        self.range(expr).filter(|(low, high)| low == high).map(|(value, _)| value)
    }

    pub fn range(&self, expr: &Expr) -> Option<Interval> {
        let substituted = expr.replace(&mut |inner| match &inner.kind {
            // The facts are about its start, and it may change them.
            ExprKind::Statements(_) => Some(inner.clone()),
            _ => self.known(inner),
        });
        range::interval(&substituted, &self.ranges)
    }
}

/// A test as `a == b`, `a < b` or, on floats, `a <= b`; and whether that is the test itself or its opposite.
fn canonical(test: &Expr) -> (Expr, bool) {
    match &test.kind {
        ExprKind::Binary(op, left, right) if op.is_comparison() => {
            let is_ordered = |operand: &Expr| operand.ty.promoted().as_int().is_some() || operand.ty.is_pointer();
            let (op, left, right) = match op {
                BinaryOp::Gt | BinaryOp::Ge => (op.mirrored(), right.clone(), left.clone()),
                _ => (*op, left.clone(), right.clone()),
            };
            match op {
                BinaryOp::Ne => (c::eq(left, right), false),
                BinaryOp::Le if is_ordered(&left) && is_ordered(&right) => (c::lt(right, left), false),
                _ => (c::binary(op, left, right), true),
            }
        }
        _ => (c::eq(test.clone(), c::int(0)), false),
    }
}

/// A constant that can replace an expression that compares equal to `other`. A floating zero has two signs.
fn exact_value(subject: &Expr, other: &Expr) -> Option<Expr> {
    let is_nonzero = |literal: &Literal| {
        let mut digits = literal.text.iter().take_while(|byte| byte.is_ascii_digit() || **byte == b'.');
        digits.any(|digit| (b'1'..=b'9').contains(digit)) && !literal.text.contains(&b'-')
    };
    match (&subject.ty.kind, &other.kind) {
        _ if int_value(subject).is_some() => None,
        (TypeKind::Int(ty), _) => {
            let (value, common) = (int_value(other)?, ty.common(other.ty.promoted().as_int()?));
            (common.holds(*ty) && range::fits((value, value), *ty)).then(|| c::int_of(value, *ty))
        }
        (TypeKind::Float(ty), ExprKind::Literal(literal)) if other.ty.is_arithmetic() && is_nonzero(literal) => {
            Some(c::convert(*ty, other.clone()))
        }
        (TypeKind::Pointer(_), ExprKind::Name(function)) if function.kind == SymbolKind::Function => {
            Some(c::address_of(other.clone()))
        }
        _ => None,
    }
}
