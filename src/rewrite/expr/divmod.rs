//! `divmod`: the identities of `/` and `%` that the operands' ranges allow, and powers of two as shifts and masks.
//! ```c
//! #pragma hlo divmod
//! for (int i = 0; i < 8; i++)
//!     for (int j = 0; j < 5; j++)
//!         a[(i * 5 + j) / 5][(i * 5 + j) % 5] = j / 4;
//! ```
//! becomes
//! ```c
//! for (int i = 0; i < 8; i++)
//!     for (int j = 0; j < 5; j++)
//!         a[i][j] = j >> 2;
//! ```

use super::operation::{Operation, rewrite_operation};
use super::quotient;
use super::terms::{Term, terms, total};
use crate::rewrite::site::{Rewritten, Rule, Site};
use crate::sema::constant::int_value;
use crate::sema::range::{self, Facts, Interval};
use crate::syntax::build as c;
use crate::syntax::*;

#[derive(Default)]
pub struct Divmod {
    /// The division that was just kept for when its dividend wraps, and which the walk is about to meet again.
    fallback: Option<Expr>,
}

impl Rule for Divmod {
    fn rewrite(&mut self, expr: &Expr, site: &mut Site) -> Rewritten {
        if self.fallback.take_if(|fallback| fallback == expr).is_some() {
            return Ok(None);
        }
        rewrite_operation(expr, &[BinaryOp::Div, BinaryOp::Rem], site, |division, site| {
            if division.ty.bits() > 64 {
                return Err(format!("the ranges of the 128-bit operands of `{expr}` aren't tracked"));
            }
            let identity = without_multiples(division, site);
            let other = || {
                merged(division, site).or_else(|| by_power_of_two(division, site)).or_else(|| {
                    let (fits, simplified) = unless_wrapped(division, site)?;
                    let written =
                        self.fallback.insert(c::binary(division.op, division.left.clone(), division.right.clone()));
                    Some(c::conditional(fits, simplified, written.clone()))
                })
            };
            identity.clone().ok().or_else(other).map_or(identity, Ok).map(Some)
        })
    }
}

/// A dividend as q d + r, where d is the divisor.
struct Parts {
    multiples: Vec<Term>,
    rest: Vec<Term>,
    rest_range: Interval,
    /// Whether q, d and r are all at least 0, so that r is at most the dividend.
    is_natural: bool,
    /// Whether |r| < d.
    is_reduced: bool,
}

impl Parts {
    fn of(dividend: Vec<Term>, division: &Operation, facts: &Facts) -> Option<Parts> {
        let right = &division.right;
        let divisor = range::interval(right, facts).filter(|range| range::fits(*range, division.ty))?;
        let (multiples, rest) = match &terms(right, &|part| range::is_exact(part, facts))[..] {
            [product] if product.coefficient != 0 => divide(dividend, product),
            _ => divide(dividend, &Term { coefficient: 1, factors: vec![right.clone()] }),
        };
        let rest_range = range_of(&rest, facts)?;
        let is_natural = rest_range.0 >= 0 && divisor.0 >= 0 && range_of(&multiples, facts)?.0 >= 0;
        let is_reduced = match &rest[..] {
            [] => true,
            [Term { coefficient: 1, factors }] if factors.len() == 1 && rest_range.0 >= 0 => {
                range::is_below(&factors[0], right, facts)
            }
            _ => rest_range.1.max(-rest_range.0) < divisor.0,
        };
        Some(Parts { multiples, rest, rest_range, is_natural, is_reduced })
    }

    /// `q + r / d`, or `r % d`.
    fn result(mut self, division: &Operation, facts: &Facts) -> Expr {
        let rest = sum_of(&self.rest, division.ty, facts);
        let residue = (!self.is_reduced).then(|| c::binary(division.op, rest.clone(), division.right.clone()));
        if division.op == BinaryOp::Rem {
            return residue.unwrap_or(rest);
        }
        self.multiples.extend(residue.map(|residue| Term { coefficient: 1, factors: vec![residue] }));
        sum_of(&self.multiples, division.ty, facts)
    }
}

/// `(q d + r) / d` is `q + r / d`, and `(q d + r) % d` is `r % d`, if nothing wraps and `r` has the dividend's sign.
fn without_multiples(division: &Operation, site: &Site) -> Result<Expr, String> {
    let Operation { left, right, ty, .. } = division;
    if !site.is_pure(left) || !site.is_pure(right) {
        return Err(format!("dividing `{left}` by `{right}` has a side effect or a volatile read"));
    }
    let mut facts = site.known.facts.clone();
    facts.no_signed_overflow = site.in_subscript;
    let no_identity = || format!("`{right}` isn't a power of two, and no term of `{left}` is a multiple of it");
    let dividend = range::interval(left, &facts).filter(|range| range::fits(*range, *ty)).ok_or_else(no_identity)?;
    let parts =
        Parts::of(terms(left, &|part| range::is_exact(part, &facts)), division, &facts).ok_or_else(no_identity)?;
    let (low, high) = parts.rest_range;
    let has_same_sign = dividend.0 >= 0 && low >= 0 || dividend.1 <= 0 && high <= 0;
    // The least value can't be divided by -1.
    let fits = parts.is_natural || high.max(-low) <= ty.range().1;
    let would_simplify = || {
        Parts::of(wrapping_terms(division, &facts), division, &facts).is_some_and(|parts| !parts.multiples.is_empty())
    };
    match parts.multiples.is_empty() {
        true if parts.is_reduced => {}
        true if would_simplify() => {
            return Err(format!("`{left}` may be negative or overflow; bound its operands with `assume`"));
        }
        true => return Err(no_identity()),
        false if parts.rest.is_empty() || has_same_sign && fits => {}
        false => {
            return Err(format!(
                "`{left}` and its part that `{right}` doesn't divide may differ in sign; bound them with `assume`"
            ));
        }
    }
    Ok(parts.result(division, &site.known.facts))
}

/// Terms whose sum equals the dividend modulo 2^N.
fn wrapping_terms(division: &Operation, facts: &Facts) -> Vec<Term> {
    terms(&division.left, &|part| {
        part.ty.as_int().is_some_and(|ty| ty.bits() == division.ty.bits()) || range::is_exact(part, facts)
    })
}

/// Where only wrapping is in doubt: a test in 64 bits that there is none, and the result in that case.
fn unless_wrapped(division: &Operation, site: &Site) -> Option<(Expr, Expr)> {
    let (facts, wide) = (&site.known.facts, IntType::unsigned(Rank::LongLong));
    // The operands are written three times, and so would be any division in them.
    let divides = |part: &Expr| matches!(part.kind, ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, ..));
    let is_plain = |operand: &Expr| site.is_pure(operand) && !Node::Expr(operand).any_expr(divides);
    let dividend = wrapping_terms(division, facts);
    let is_testable =
        is_plain(&division.left) && is_plain(&division.right) && range::fits(range_of(&dividend, facts)?, wide);
    let fits = c::le(sum_of(&dividend, wide, facts), c::int_of(division.ty.range().1, wide));
    let parts = Parts::of(dividend, division, facts)
        .filter(|parts| is_testable && parts.is_natural && !parts.multiples.is_empty())?;
    Some((fits, c::convert(division.ty, parts.result(division, facts))))
}

/// The terms of q and of r, where `dividend` is q `divisor` + r.
fn divide(dividend: Vec<Term>, divisor: &Term) -> (Vec<Term>, Vec<Term>) {
    let (mut multiples, mut rest) = (Vec::new(), Vec::new());
    for mut term in dividend {
        let mut factors = term.factors.clone();
        let mut take_out = |factor| factors.iter().position(|own| own == factor).map(|at| factors.remove(at)).is_some();
        if divisor.factors.iter().all(&mut take_out) {
            multiples.push(Term { coefficient: term.coefficient / divisor.coefficient, factors });
            term.coefficient %= divisor.coefficient;
        }
        rest.push(term);
    }
    [&mut multiples, &mut rest].into_iter().for_each(|terms| terms.retain(|term| term.coefficient != 0));
    (multiples, rest)
}

fn range_of(terms: &[Term], facts: &Facts) -> Option<Interval> {
    terms.iter().try_fold((0, 0), |sum, term| {
        let mut factors = term.factors.iter().map(|factor| range::interval(factor, facts));
        let product = factors.try_fold((term.coefficient, term.coefficient), |a, b| Some(range::product(a, b?)))?;
        // A bound beyond every type stays beyond, and clear of the ends of `i128`.
        let cut = |bound: i128| bound.clamp(-1 << 100, 1 << 100);
        let is_cut_off = product.0 > 1 << 100 || product.1 < -1 << 100;
        (!is_cut_off).then(|| range::sum(sum, (cut(product.0), cut(product.1))))
    })
}

/// A sum whose value fits `ty`, in unsigned arithmetic unless its steps do too.
fn sum_of(terms: &[Term], ty: IntType, facts: &Facts) -> Expr {
    let build = |ty: IntType| {
        total(terms.iter().map(|term| term.to_signed(&ty.into()))).map_or(c::int_of(0, ty), |sum| sum.to_expr())
    };
    let is_given = |part: &Expr| terms.iter().any(|term| term.factors.contains(part));
    let overflows = |sum: &Expr| {
        let mut overflows = false;
        Node::Expr(sum).walk(&mut |node| {
            let Node::Expr(part) = node else { return false };
            let is_step = matches!(part.kind, ExprKind::Binary(..) | ExprKind::Unary(..)) && !is_given(part);
            overflows |= is_step && !range::is_exact(part, facts);
            !is_given(part)
        });
        overflows
    };
    let coefficients_fit = terms.iter().all(|term| term.coefficient.abs() <= ty.range().1);
    coefficients_fit
        .then(|| build(ty))
        .filter(|sum| !overflows(sum))
        .unwrap_or_else(|| c::convert(ty, build(ty.to_unsigned())))
}

/// `x / a / b` is `x / (a b)`, and `x % a % b` is `x % b` if `b` divides `a`, whatever the sign of `x`.
fn merged(division: &Operation, site: &Site) -> Option<Expr> {
    let ExprKind::Binary(op, x, inner) = &division.left.kind else { return None };
    let positive = |operand| division.constant(operand, site).filter(|value| *value > 0);
    let (a, b) = (positive(inner)?, positive(&division.right)?);
    let divisor = match op {
        _ if *op != division.op || division.left.ty.as_int() != Some(division.ty) => return None,
        BinaryOp::Div => a.checked_mul(b).filter(|product| *product <= division.ty.range().1)?,
        _ => (a % b == 0).then_some(b)?,
    };
    Some(c::binary(*op, x.clone(), c::int_of(divisor, division.ty)))
}

fn by_power_of_two(division: &mut Operation, site: &Site) -> Option<Expr> {
    let range = division.range_of(&division.left, site);
    if let Some(divisor) = division.constant(&division.right, site) {
        return divisor.unsigned_abs().is_power_of_two().then(|| quotient::by_constant(division, divisor, range));
    }
    let ExprKind::Binary(BinaryOp::Shl, one, count) = &division.right.kind else { return None };
    // `1 << 31` is negative, and so no power of two once it is widened.
    let own = division.right.ty.as_int()?;
    let is_positive = own.bits() == division.ty.bits() || range::interval(&division.right, &site.known.facts)?.0 >= 0;
    (int_value(one)? == 1 && is_positive && range.0 >= 0 && site.is_pure(count)).then(|| match division.op {
        BinaryOp::Div => c::shr(division.dividend(), count.clone()),
        _ => {
            let one = c::int_of(1, division.ty.to_unsigned());
            c::bit_and(division.dividend(), c::sub(c::shl(one.clone(), count.clone()), one))
        }
    })
}
