//! The meaning of C's operators on integers and pointers.

use super::linear::{Linear, Need};
use super::raiser::Raiser;
use super::value::{Meaning, Value};
use super::{Definition, Division, Place, Step};
use crate::algebra::{Poly, Var};
use crate::isl::Set;
use crate::sema::constant;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;

/// A value of which only the type is known. A wide range would only make run-time checks fail, so it is left open.
pub fn unknown_of(ty: IntType) -> Linear {
    let (low, high) = ty.possible_range();
    let is_small = ty.bits() == 8 || (ty.bits() == 16 && ty.is_unsigned());
    // As a subscript, a huge 64-bit value goes backwards.
    let has_low = is_small || (low == 0 && ty.bits() < 64);
    Linear::exact(&Var::unknown(has_low.then(|| low.into()), is_small.then(|| high.into())))
}

fn between(low: impl Into<Poly>, high: impl Into<Poly>) -> Var {
    Var::unknown(Some(low.into()), Some(high.into()))
}

/// The type of an integer that polynomials can stand for.
pub fn modelled_int(ty: &Type) -> Option<IntType> {
    ty.as_int().or(ty.promoted().as_int()).filter(|ty| ty.rank != Rank::Int128)
}

impl Raiser<'_> {
    /// An integer's polynomial: a new parameter or a new unknown, if it has no other.
    pub(super) fn linear(&mut self, value: &Value, source: &Expr) -> Linear {
        let Some(ty) = modelled_int(&value.expr.ty) else { return Linear::exact(&Var::unknown(None, None)) };
        match (&value.meaning, value.invariant()) {
            (Meaning::Int(linear), _) => linear.clone(),
            (Meaning::Truth(truth), _) if truth.exact => {
                Linear::derived(Poly::select(&truth.when_true, &1.into(), &0.into()), truth.needs.clone())
            }
            (_, Some(fixed)) => match constant::int_value(fixed).or_else(|| known_size(fixed)).map(Linear::exact) {
                Some(constant) if constant.is_tame() => constant,
                // Such as `SIZE_MAX`, which is -1 modulo 2^64.
                Some(huge) => Some(Linear::exact(huge.poly - (1i128 << 64)))
                    .filter(Linear::is_tame)
                    .map_or_else(|| unknown_of(ty), |small| small.computed_in(ty)),
                None => self
                    .hoist(fixed, source, None)
                    .map_or_else(|| unknown_of(ty), |param| Linear::exact(self.param_var(&param))),
            },
            (Meaning::Truth(_), _) => Linear::exact(&between(0, 1)),
            _ => unknown_of(ty),
        }
    }

    pub(super) fn linear_as(&mut self, value: &Value, source: &Expr, to: IntType) -> Linear {
        modelled_int(&value.expr.ty)
            .map_or_else(|| unknown_of(to), |from| self.linear(value, source).converted(from, to))
    }

    /// An implicit or explicit conversion. The result's `expr` is good for its type alone.
    pub(super) fn convert(&mut self, value: Value, source: &Expr, to: &Type, name: Option<TypeName>) -> Value {
        if to.is_pointer() && value.expr.ty.decayed().is_pointer() {
            return self.convert_pointer(value, to, name);
        }
        let Some(name) = TypeName::of(&to.unqualified()).filter(|_| to.is_arithmetic()) else {
            return Value::data(value.expr, value.effects);
        };
        let converted = self.operate(&[&value], |operand| c::convert(name.clone(), operand[0].clone()));
        match modelled_int(to) {
            Some(IntType { rank: Rank::Bool, .. }) => converted.meaning(Meaning::Truth(self.truth(&value, source))),
            Some(ty) if modelled_int(&value.expr.ty).is_some() => {
                converted.meaning(Meaning::Int(self.linear_as(&value, source, ty)))
            }
            _ => converted,
        }
    }

    pub(super) fn unary(&mut self, source: &Expr, op: UnaryOp, operand: &Expr, value: Value) -> Value {
        let result = self.operate(&[&value], |operand| c::unary(op, operand[0].clone()).at(source.span));
        if op == UnaryOp::Not {
            return result.meaning(Meaning::Truth(self.truth(&value, operand).negated()));
        }
        let Some(ty) = modelled_int(&result.expr.ty) else { return result };
        let linear = self.linear(&value, operand);
        let poly = match op {
            UnaryOp::Neg => -&linear.poly,
            UnaryOp::BitNot => -&linear.poly - 1,
            _ => linear.poly.clone(),
        };
        result.meaning(Meaning::Int(Linear { poly, ..linear }.computed_in(ty)))
    }

    pub(super) fn binary(&mut self, source: &Expr, op: BinaryOp, operands: [Value; 2], sources: [&Expr; 2]) -> Value {
        let [left, right] = &operands;
        let result = self
            .operate(&[left, right], |operand| c::binary(op, operand[0].clone(), operand[1].clone()).at(source.span));
        if op.is_comparison() {
            return result.meaning(self.comparison(op, &operands, sources).map_or(Meaning::None, Meaning::Truth));
        }
        if result.expr.ty.is_pointer() {
            let at = usize::from(!left.expr.ty.decayed().is_pointer());
            let offset = self.offset(&operands[1 - at], sources[1 - at]) * if op == BinaryOp::Sub { -1 } else { 1 };
            let Meaning::Pointer(reference) = &operands[at].meaning else { return result };
            return self.pointer_value(result, Some(reference.moved(reference.place.advanced(&offset))));
        }
        let linear = match modelled_int(&result.expr.ty) {
            Some(_) if left.expr.ty.decayed().is_pointer() => self.pointer_difference(left, right, source),
            Some(ty) => {
                let a = self.linear_as(left, sources[0], ty);
                let is_shift = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
                let b = if is_shift {
                    self.power_of_two(right, sources[1], ty)
                } else {
                    Some(self.linear_as(right, sources[1], ty))
                };
                b.and_then(|b| self.integer_operation(op, &a, &b, ty, result.invariant().is_some()))
            }
            None => None,
        };
        result.meaning(linear.filter(Linear::is_tame).map_or(Meaning::None, Meaning::Int))
    }

    fn power_of_two(&mut self, count: &Value, source: &Expr, ty: IntType) -> Option<Linear> {
        let fixed = count.invariant()?;
        if let Some(count) = constant::int_value(fixed) {
            return (0..i128::from(ty.bits().min(60))).contains(&count).then(|| Linear::exact(1i128 << count));
        }
        let one = c::int_of(1, IntType::wide().to_unsigned());
        let power = self.hoist(&c::shl(one, c::bit_and(fixed.clone(), c::int(63))), source, None)?;
        Some(Linear::exact(self.param_var(&power)))
    }

    fn integer_operation(
        &mut self,
        op: BinaryOp,
        a: &Linear,
        b: &Linear,
        ty: IntType,
        is_invariant: bool,
    ) -> Option<Linear> {
        let (x, y) = (&a.poly, &b.poly);
        let needs = [a.needs(), b.needs()].concat();
        let constant = y.as_constant().filter(|_| b.needs().is_empty());
        Some(match (op, constant) {
            (BinaryOp::Add, _) => a.combine(b, x + y).computed_in(ty),
            (BinaryOp::Sub, _) => a.combine(b, x - y).computed_in(ty),
            (BinaryOp::Mul | BinaryOp::Shl, _) => a.combine(b, x * y).computed_in(ty),
            // An invariant quotient is simplest as a parameter of its own.
            _ if is_invariant => return None,
            (BinaryOp::Div | BinaryOp::Shr, Some(2)) if super::packed::is_always_even(x) => {
                Linear::derived(x.exact(2), needs)
            }
            // A position in fixed point, as in `a[i * step >> 16]`.
            (BinaryOp::Div | BinaryOp::Shr, Some(by @ 2..)) if !x.divide(&by.into()).1.is_affine() => {
                let (low, high) = self.range_of_product(x)?;
                let is_natural = (op == BinaryOp::Div).then(|| Need::at_least(x, 0));
                Linear::derived(&between(low.floor(by), high.floor(by)), needs.into_iter().chain(is_natural))
            }
            (BinaryOp::Shr, Some(by)) => Linear::derived(x.floor(by), needs),
            (BinaryOp::Div | BinaryOp::Rem, Some(by))
                if by != 0 && op == BinaryOp::Rem && x.any_var(Var::is_unknown) =>
            {
                Linear::exact(&between(
                    if ty.is_unsigned() || (a.needs().is_empty() && self.proves(&x.ge(0))) { 0 } else { 1 - by.abs() },
                    by.abs() - 1,
                ))
            }
            (BinaryOp::Div | BinaryOp::Rem, Some(by)) if by != 0 => {
                let (down, up) = (x.floor(by.abs()), -(-x).floor(by.abs()));
                let is_natural = ty.is_unsigned() || self.proves(&x.ge(0));
                let quotient = if is_natural { down } else { Poly::select(&x.ge(0), &down, &up) } * by.signum();
                Linear::derived(if op == BinaryOp::Div { quotient } else { x - quotient * by }, needs)
            }
            (BinaryOp::Div | BinaryOp::Rem | BinaryOp::Shr, None) if y.is_invariant() => {
                let (quotient, remainder) = self.decode(x, y);
                let part = if op == BinaryOp::Rem { remainder } else { quotient };
                // An unsigned remainder is below the divisor whatever the dividend was.
                let is_any = op == BinaryOp::Rem && ty.is_unsigned() && x.any_var(Var::is_unknown);
                let of_dividend = if is_any { Vec::new() } else { [a.needs(), vec![Need::at_least(x, 0)]].concat() };
                Linear::derived(&part, [of_dividend, b.needs(), vec![Need::at_least(y, 1)]].concat())
            }
            (BinaryOp::BitAnd, Some(mask))
                if mask > 0 && (mask + 1).count_ones() == 1 && !x.any_var(Var::is_unknown) && x.is_affine() =>
            {
                Linear::derived(x.modulo(mask + 1), a.needs_for((mask + 1).ilog2()))
            }
            (BinaryOp::BitAnd, _) if y.is_invariant() => {
                Linear::derived(&between(0, y), [b.needs(), vec![Need::at_least(y, 0)]].concat())
            }
            (BinaryOp::BitAnd, _) if x.is_invariant() => return self.integer_operation(op, b, a, ty, is_invariant),
            _ => return None,
        })
    }

    /// The range of a value with a varying product in it.
    fn range_of_product(&self, value: &Poly) -> Option<(Poly, Poly)> {
        (!self.trial).then(|| super::packed::range(value, &Set::of(&self.here.domain))).flatten()
    }

    /// The quotient and the remainder of a natural number by a positive parameter.
    fn decode(&mut self, dividend: &Poly, divisor: &Poly) -> (Var, Var) {
        let domain = &self.here.domain & dividend.facts();
        let is_known = dividend.is_affine() && !self.trial;
        let greatest = match is_known {
            true => Set::of(&domain).greatest(dividend, Var::is_param),
            false => self.range_of_product(dividend).map(|(_, greatest)| greatest),
        };
        let limit = greatest.map(|greatest| self.derive(Definition::Quotient(greatest, divisor.clone()), "most"));
        let is_same =
            |known: &&Division| known.dividend == *dividend && known.divisor == *divisor && known.domain == domain;
        if let Some(known) = self.nest.divisions.iter().find(is_same) {
            return (known.quotient.clone(), known.remainder.clone());
        }
        let (quotient, remainder) = (Var::unknown(Some(0.into()), limit), between(0, divisor - 1));
        let is_data = |var: &Var| {
            var.is_unknown()
                && !self.nest.divisions.iter().any(|known| known.quotient == *var || known.remainder == *var)
        };
        if is_known && !dividend.any_var(is_data) {
            let (dividend, divisor) = (dividend.clone(), divisor.clone());
            self.nest.divisions.push(Division {
                dividend,
                divisor,
                domain,
                quotient: quotient.clone(),
                remainder: remainder.clone(),
            });
        }
        (quotient, remainder)
    }

    /// `left - right` in elements, for pointers into one array.
    pub(super) fn pointer_difference(&mut self, left: &Value, right: &Value, source: &Expr) -> Option<Linear> {
        let (Meaning::Pointer(to), Meaning::Pointer(from)) = (&left.meaning, &right.meaning) else { return None };
        let element = |value: &Value| value.expr.ty.element().map(|element| element.kind.clone());
        (element(left) == element(right)).then_some(())?;
        if let Some(distance) = to.place.distance_from(&from.place) {
            return Some(Linear::exact(distance));
        }
        // Pointers from two roots are a fixed distance apart, plus their distances from those roots.
        let [(to_base, to_index), (from_base, from_index)] =
            [to, from].map(|reference| match reference.place.path.last() {
                Some(Step::Index(index)) => (reference.place.advanced(&-index), index.clone()),
                _ => (reference.place.clone(), Poly::zero()),
            });
        [&to_base, &from_base].iter().all(|base| base.is_printable() && base.is_invariant()).then_some(())?;
        (left.closed.is_some() && right.closed.is_some()).then_some(())?;
        let address = |base: &Place| c::cast(IntType::size(), base.address_to_c());
        let bytes = c::cast(IntType::ptrdiff(), c::sub(address(&to_base), address(&from_base)));
        let size = match left.expr.ty.element()?.size() {
            Some(size) => c::int(size as i64),
            None => c::cast(IntType::ptrdiff(), c::size_of(c::deref(to_base.address_to_c()))),
        };
        let [elements, leftover] =
            [c::div, c::rem].map(|op| self.hoist(&op(bytes.clone(), size.clone()), source, None));
        let (elements, leftover) = (self.param_var(&elements?), self.param_var(&leftover?));
        // Two pointers to a scalar type are aligned alike, but an end pointer to structs may be cut short.
        let is_whole = (!left.expr.ty.element()?.is_arithmetic()).then(|| Need::within(&leftover, 0, 0));
        Some(Linear::derived(elements + to_index - from_index, is_whole))
    }
}

/// The value of `sizeof` on an expression or a plain type whose size the target fixes.
fn known_size(expr: &Expr) -> Option<i128> {
    let ExprKind::Query(text) = &expr.kind else { return None };
    let words = text.0.iter().filter(|piece| !["sizeof", "(", ")"].map(Piece::token).contains(piece));
    let ty = match words.exactly_one().ok().filter(|_| text.has_token("sizeof"))? {
        Piece::Expr(operand) => operand.ty.clone(),
        Piece::Name(typedef) => typedef.ty.clone(),
        Piece::Token(word) => match &**word {
            b"float" => FloatType::Float.into(),
            b"double" => FloatType::Double.into(),
            b"int" | b"unsigned" => Type::int(),
            _ => return None,
        },
    };
    ty.size().map(i128::from)
}
