//! Comparisons, logical operators and `?:`.

use super::arithmetic::modelled_int;
use super::linear::{Linear, Need};
use super::needs::Use;
use super::raiser::Raiser;
use super::value::{Meaning, Truth, Value};
use super::variables::chosen_meaning;
use crate::algebra::{Cond, Poly};
use crate::syntax::build as c;
use crate::syntax::*;

pub fn compare(op: BinaryOp, a: &Poly, b: &Poly) -> Cond {
    match op {
        BinaryOp::Lt => a.lt(b),
        BinaryOp::Le => a.le(b),
        BinaryOp::Gt => a.gt(b),
        BinaryOp::Ge => a.ge(b),
        BinaryOp::Eq => a.equals(b),
        _ => !a.equals(b),
    }
}

/// Inside a statement or a callee, a test that would cut the domain into more parts than this is taken as unknown:
/// every later question costs isl time for each of them.
const MAX_CASES: usize = 32;

impl Raiser<'_> {
    /// The two sides of a comparison, in their common type, and that type's width.
    pub(super) fn compared(&mut self, operands: &[Value; 2], sources: [&Expr; 2]) -> Option<(Linear, Linear, u32)> {
        let [left, right] = operands;
        if left.expr.ty.decayed().is_pointer() {
            return Some((self.pointer_difference(left, right, sources[0])?, Linear::exact(0), 128));
        }
        let ty = modelled_int(&left.expr.ty.common(&right.expr.ty))?;
        Some((self.linear_as(left, sources[0], ty), self.linear_as(right, sources[1], ty), ty.bits()))
    }

    /// An unsigned side may be below zero, as in `(unsigned)(x - 1) < width`.
    pub(super) fn comparison(&mut self, op: BinaryOp, operands: &[Value; 2], sources: [&Expr; 2]) -> Option<Truth> {
        let (a, b, bits) = self.compared(operands, sources)?;
        let [a, b] = [a, b].map(|side| match &side.exact_if[..] {
            [need @ Need { low: 0, .. }]
                if side.bits == bits && need.value == side.poly && !self.proves(&side.poly.ge(0)) =>
            {
                // For 64 bits, any number past the guard's limit on parameters orders the same.
                let modulus = 1i128 << bits.min(58);
                let wrapped = Poly::select(&side.poly.ge(0), &side.poly, &(&side.poly + modulus));
                Linear::derived(
                    wrapped,
                    [side.congruent_if.clone(), vec![Need::within(&side.poly, -need.high, need.high)]].concat(),
                )
            }
            _ => side,
        });
        Some(Truth::exactly(compare(op, &a.poly, &b.poly), [a.needs(), b.needs()].concat()))
    }

    /// A value as a condition, whose needs are still open.
    pub(super) fn truth(&mut self, value: &Value, source: &Expr) -> Truth {
        let linear = match (&value.meaning, value.invariant()) {
            (Meaning::Truth(truth), fixed) if truth.exact || fixed.is_none() => return truth.clone(),
            _ if modelled_int(&value.expr.ty).is_some() => self.linear(value, source),
            (_, Some(_)) => {
                let test = self.operate(&[value], |operand| c::ne(operand[0].clone(), c::int(0)));
                self.linear(&test, source)
            }
            _ => return Truth::UNKNOWN,
        };
        Truth::exactly(!linear.poly.equals(0), linear.needs())
    }

    /// Evaluates the condition of a branch.
    pub(super) fn test(&mut self, condition: &Expr) -> (Value, Truth) {
        let value = self.evaluate(condition);
        let truth = self.truth(&value, condition);
        let is_simple = |side: &Cond| (&self.here.domain & side).cases() <= MAX_CASES;
        let is_worthwhile = !self.here.verbatim || (is_simple(&truth.when_true) && is_simple(&truth.when_false));
        let is_sound =
            is_worthwhile && self.commit(&truth.needs, if truth.is_decided() { Use::Data } else { Use::Refinement });
        (value, if is_sound { Truth { needs: Vec::new(), ..truth } } else { Truth::UNKNOWN })
    }

    pub(super) fn logical(&mut self, source: &Expr, op: BinaryOp, left: &Expr, right: &Expr) -> Value {
        // `a || b` is `!(!a && !b)`.
        let as_and = |truth: Truth| if op == BinaryOp::Or { truth.negated() } else { truth };
        let (first, a) = self.test(left);
        let a = as_and(a);
        let runs = if op == BinaryOp::Or {
            self.operate(&[&first], |operand| c::not(operand[0].clone()))
        } else {
            first.clone()
        };
        let ((second, b), ()) = self.branch(&runs, &a, |raiser| raiser.test(right), |_| ());
        let b = as_and(b);
        let both = Truth {
            when_true: a.when_true & b.when_true,
            when_false: a.when_false | b.when_false,
            exact: a.exact && b.exact,
            needs: Vec::new(),
        };
        let is_small = both.when_true.pieces().max(both.when_false.pieces()) <= 12;
        let result = self.operate(&[&first, &second], |operand| {
            c::binary(op, operand[0].clone(), operand[1].clone()).at(source.span)
        });
        result.meaning(Meaning::Truth(if is_small { as_and(both) } else { Truth::UNKNOWN }))
    }

    pub(super) fn conditional(&mut self, source: &Expr, condition: &Expr, then: &Expr, otherwise: &Expr) -> Value {
        let (test, truth) = self.test(condition);
        let arm = |raiser: &mut Self, arm: &Expr| {
            let value = raiser.evaluate(arm);
            match modelled_int(&source.ty) {
                Some(ty) => Value { meaning: Meaning::Int(raiser.linear_as(&value, arm, ty)), ..value },
                None => value,
            }
        };
        let (a, b) = self.branch(&test, &truth, |raiser| arm(raiser, then), |raiser| arm(raiser, otherwise));
        let result = self.operate(&[&test, &a, &b], |part| {
            c::conditional(part[0].clone(), part[1].clone(), part[2].clone()).at(source.span)
        });
        let is_typed_alike = !source.ty.is_pointer()
            || [then, otherwise].iter().all(|arm| {
                arm.ty.element().map(|element| &element.kind) == source.ty.element().map(|element| &element.kind)
            });
        result.meaning(if is_typed_alike { chosen_meaning(&truth, &a.meaning, &b.meaning) } else { Meaning::None })
    }
}
