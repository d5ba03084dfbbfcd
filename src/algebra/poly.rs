//! Polynomials with integer coefficients, in a normal form, so that equal ones compare equal.

use super::{Cond, Var};
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Poly(Rc<Terms>);

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Terms {
    /// By monomial, with no zero coefficient.
    sorted: Vec<(Monomial, i128)>,
    /// Polynomials are keys far more often than they are made.
    hash: u64,
}

impl Hash for Poly {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash.hash(state);
    }
}

impl Default for Poly {
    fn default() -> Poly {
        Poly::zero()
    }
}

/// Sorted factors; none for the constant term.
pub type Monomial = Vec<Atom>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    Var(Var),
    /// Division by a positive constant, rounding down.
    Floor(Poly, i128),
    /// Division by a positive constant that is known to leave nothing over.
    Exact(Poly, i128),
    Min(Poly, Poly),
    Max(Poly, Poly),
    Select(Rc<Cond>, Poly, Poly),
}

pub fn gcd(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

impl Atom {
    pub fn for_each_var(&self, visit: &mut dyn FnMut(&Var)) {
        match self {
            Atom::Var(var) => visit(var),
            Atom::Floor(value, _) | Atom::Exact(value, _) => value.for_each_var(visit),
            Atom::Min(a, b) | Atom::Max(a, b) => [a, b].iter().for_each(|value| value.for_each_var(visit)),
            Atom::Select(condition, a, b) => {
                condition.for_each_poly(&mut |value| value.for_each_var(visit));
                [a, b].iter().for_each(|value| value.for_each_var(visit));
            }
        }
    }

    pub fn is_invariant(&self) -> bool {
        let mut invariant = true;
        self.for_each_var(&mut |var| invariant &= var.is_param());
        invariant
    }

    fn operands(&self) -> Vec<Poly> {
        match self {
            Atom::Var(_) => Vec::new(),
            Atom::Floor(value, _) | Atom::Exact(value, _) => vec![value.clone()],
            Atom::Min(a, b) | Atom::Max(a, b) => vec![a.clone(), b.clone()],
            Atom::Select(condition, a, b) => {
                let mut operands = vec![a.clone(), b.clone()];
                condition.for_each_poly(&mut |value| operands.push(value.clone()));
                operands
            }
        }
    }
}

impl Poly {
    pub fn zero() -> Poly {
        Poly::normal(Vec::new())
    }

    fn normal(sorted: Vec<(Monomial, i128)>) -> Poly {
        Poly(Rc::new(Terms { hash: FxBuildHasher.hash_one(&sorted), sorted }))
    }

    pub fn from_terms(terms: impl IntoIterator<Item = (Monomial, i128)>) -> Poly {
        let mut sum = terms.into_iter().update(|(monomial, _)| monomial.sort()).collect_vec();
        sum.sort_by(|(a, _), (b, _)| a.cmp(b));
        sum.dedup_by(|(monomial, coefficient), (kept, total)| {
            let is_alike = monomial == kept;
            *total = if is_alike { total.saturating_add(*coefficient) } else { *total };
            is_alike
        });
        sum.retain(|(_, coefficient)| *coefficient != 0);
        // d * (x / d) is x.
        let cancels = sum.iter().enumerate().find_map(|(term, (monomial, coefficient))| {
            let at = monomial.iter().position(|atom| matches!(atom, Atom::Exact(_, by) if coefficient % by == 0))?;
            Some((term, at))
        });
        let Some((term, at)) = cancels else { return Poly::normal(sum) };
        let (mut monomial, coefficient) = sum.remove(term);
        let Atom::Exact(dividend, by) = monomial.remove(at) else { unreachable!("just found there") };
        Poly::from_terms(sum) + Poly::from_terms([(monomial, coefficient / by)]) * dividend
    }

    pub fn terms(&self) -> impl Iterator<Item = (&Monomial, i128)> {
        self.0.sorted.iter().map(|(monomial, coefficient)| (monomial, *coefficient))
    }

    fn monomials(&self) -> impl Iterator<Item = &Monomial> {
        self.terms().map(|(monomial, _)| monomial)
    }

    fn scaled_terms(&self, by: i128) -> impl Iterator<Item = (Monomial, i128)> {
        self.terms().map(move |(monomial, k)| (monomial.clone(), k.saturating_mul(by)))
    }

    /// The terms that pass the test, and the others.
    pub fn partition(&self, test: impl Fn(&Monomial, i128) -> bool) -> (Poly, Poly) {
        let (yes, no) = self.scaled_terms(1).partition(|(monomial, k)| test(monomial, *k));
        (Poly::normal(yes), Poly::normal(no))
    }

    pub fn is_zero(&self) -> bool {
        self.0.sorted.is_empty()
    }

    pub fn constant_term(&self) -> i128 {
        self.terms().next().filter(|(monomial, _)| monomial.is_empty()).map_or(0, |(_, constant)| constant)
    }

    pub fn as_constant(&self) -> Option<i128> {
        self.monomials().all(Vec::is_empty).then(|| self.constant_term())
    }

    /// The greatest common divisor of its coefficients.
    pub fn content(&self) -> i128 {
        self.terms().map(|(_, coefficient)| coefficient).fold(0, gcd)
    }

    pub fn for_each_var(&self, visit: &mut dyn FnMut(&Var)) {
        self.monomials().flatten().for_each(|atom| atom.for_each_var(visit));
    }

    pub fn vars(&self) -> BTreeSet<Var> {
        let mut vars = BTreeSet::new();
        self.for_each_var(&mut |var| vars.extend([var.clone()]));
        vars
    }

    pub fn any_var(&self, test: impl Fn(&Var) -> bool) -> bool {
        let mut found = false;
        self.for_each_var(&mut |var| found = found || test(var));
        found
    }

    pub fn mentions(&self, wanted: &Var) -> bool {
        self.any_var(|var| var == wanted)
    }

    pub fn is_invariant(&self) -> bool {
        !self.any_var(|var| !var.is_param())
    }

    /// Visits each monomial, and those inside its atoms.
    pub fn for_each_monomial(&self, visit: &mut dyn FnMut(&Monomial)) {
        for monomial in self.monomials() {
            monomial.iter().flat_map(Atom::operands).for_each(|operand| operand.for_each_monomial(visit));
            visit(monomial);
        }
    }

    pub fn any_monomial(&self, test: impl Fn(&Monomial) -> bool) -> bool {
        let mut found = false;
        self.for_each_monomial(&mut |monomial| found = found || test(monomial));
        found
    }

    /// Whether isl can take it. A product of parameters counts as one more parameter.
    pub fn is_affine(&self) -> bool {
        !self.any_monomial(|monomial| monomial.len() > 1 && !monomial.iter().all(Atom::is_invariant))
    }

    pub fn has_division(&self) -> bool {
        self.any_monomial(|monomial| monomial.iter().any(|atom| matches!(atom, Atom::Floor(..) | Atom::Exact(..))))
    }

    /// Whether it is small enough to work with, and its affine terms can't add up to an overflow in 64 bits.
    pub fn is_tame(&self) -> bool {
        let mut monomials = 0;
        self.for_each_monomial(&mut |_| monomials += 1);
        monomials <= 96 && self.magnitude() < 1 << 61 && !self.any_monomial(|monomial| monomial.len() > 6)
    }

    fn magnitude(&self) -> i128 {
        let of_atom = |atom: &Atom| match atom {
            Atom::Var(var) if var.is_param() => {
                1 << var.symbol().ty.as_int().map_or(64, |ty| ty.bits()).min(Var::PARAM_BITS)
            }
            // A count with a large step is small, since the iterator itself fits.
            Atom::Var(_) => 1 << 28,
            Atom::Floor(value, by) | Atom::Exact(value, by) if value.is_tame() => value.magnitude() / by + 1,
            _ => atom.operands().iter().map(Poly::magnitude).max().unwrap_or(0),
        };
        let of_term =
            |(monomial, k): (&Monomial, i128)| monomial.iter().map(of_atom).max().unwrap_or(1).saturating_mul(k.abs());
        self.terms().map(of_term).fold(0, i128::saturating_add)
    }

    /// `slope` and `rest` such that this is `slope * var + rest`, with `var` in neither.
    pub fn linear_in(&self, var: &Var) -> Option<(Poly, Poly)> {
        let atom = Atom::Var(var.clone());
        let (with, rest) = self.partition(|monomial, _| monomial.contains(&atom));
        let slope = with.divide(&Poly::from(var)).0;
        (!slope.mentions(var) && !rest.mentions(var)).then_some((slope, rest))
    }

    /// Its constant slope in `var`, if it has one.
    pub fn slope(&self, var: &Var) -> Option<i128> {
        self.linear_in(var)?.0.as_constant()
    }

    /// A quotient and a remainder, of which no term is a multiple of the divisor's leading one.
    pub fn divide(&self, divisor: &Poly) -> (Poly, Poly) {
        let by_degree = |(monomial, _): &(&Monomial, i128)| (monomial.len(), (*monomial).clone());
        let (mut quotient, mut rest) = (Poly::zero(), self.clone());
        let Some((lead, lead_coefficient)) = divisor.terms().max_by_key(by_degree) else { return (quotient, rest) };
        let cofactor = |(monomial, coefficient): (&Monomial, i128)| {
            let mut left = monomial.clone();
            for atom in lead {
                left.remove(left.iter().position(|own| own == atom)?);
            }
            (coefficient % lead_coefficient == 0).then(|| Poly::from_terms([(left, coefficient / lead_coefficient)]))
        };
        while let Some(term) = { rest.terms().find_map(cofactor) } {
            rest = rest - &term * divisor;
            quotient = quotient + term;
        }
        (quotient, rest)
    }

    fn divided(&self, by: i128, atom: fn(Poly, i128) -> Atom) -> Poly {
        let (whole, rest) = self.divide(&by.into());
        if let Some(constant) = rest.as_constant() {
            return whole + constant.div_euclid(by);
        }
        let common = gcd(rest.content(), by);
        whole + Poly::from(atom(rest.divide(&common.into()).0, by / common))
    }

    pub fn floor(&self, by: i128) -> Poly {
        self.divided(by, Atom::Floor)
    }

    pub fn ceil(&self, by: i128) -> Poly {
        (self + (by - 1)).floor(by)
    }

    pub fn exact(&self, by: i128) -> Poly {
        (self * by.signum()).divided(by.abs(), Atom::Exact)
    }

    /// In `0..by`.
    pub fn modulo(&self, by: i128) -> Poly {
        self - self.floor(by) * by
    }

    pub fn lesser(&self, other: &Poly) -> Poly {
        match (self - other).as_constant() {
            Some(difference) => if difference <= 0 { self } else { other }.clone(),
            None => Atom::Min(self.clone(), other.clone()).into(),
        }
    }

    pub fn greater(&self, other: &Poly) -> Poly {
        match (self - other).as_constant() {
            Some(difference) => if difference >= 0 { self } else { other }.clone(),
            None => Atom::Max(self.clone(), other.clone()).into(),
        }
    }

    pub fn select(condition: &Cond, then: &Poly, otherwise: &Poly) -> Poly {
        let is = |test: Cond, strict: Cond| *condition == test || *condition == strict;
        if condition.is_true() || then == otherwise {
            then.clone()
        } else if condition.is_false() {
            otherwise.clone()
        } else if is(then.le(otherwise), then.lt(otherwise)) {
            then.lesser(otherwise)
        } else if is(then.ge(otherwise), then.gt(otherwise)) {
            then.greater(otherwise)
        } else {
            Atom::Select(Rc::new(condition.clone()), then.clone(), otherwise.clone()).into()
        }
    }

    /// Replaces each outermost atom for which `replace` has an answer.
    pub fn replace(&self, replace: &dyn Fn(&Atom) -> Option<Poly>) -> Poly {
        let of_atom = |atom: &Atom| {
            replace(atom).unwrap_or_else(|| match atom {
                Atom::Var(var) => var.into(),
                Atom::Floor(value, by) => value.replace(replace).floor(*by),
                Atom::Exact(value, by) => value.replace(replace).exact(*by),
                Atom::Min(a, b) => a.replace(replace).lesser(&b.replace(replace)),
                Atom::Max(a, b) => a.replace(replace).greater(&b.replace(replace)),
                Atom::Select(condition, a, b) => {
                    let condition = condition.map(&|value| value.replace(replace));
                    Poly::select(&condition, &a.replace(replace), &b.replace(replace))
                }
            })
        };
        let mut terms = Vec::new();
        for (monomial, k) in self.terms() {
            match monomial.iter().map(of_atom).reduce(Mul::mul) {
                Some(product) => terms.extend(product.scaled_terms(k)),
                None => terms.push((Vec::new(), k)),
            }
        }
        Poly::from_terms(terms)
    }

    pub fn map_vars(&self, value_of: &dyn Fn(&Var) -> Option<Poly>) -> Poly {
        self.replace(&|atom| if let Atom::Var(var) = atom { value_of(var) } else { None })
    }

    pub fn substitute(&self, replaced: &Var, value: &Poly) -> Poly {
        if self.mentions(replaced) {
            self.map_vars(&|var| (var == replaced).then(|| value.clone()))
        } else {
            self.clone()
        }
    }

    pub fn twin(&self) -> Poly {
        if self.is_invariant() { self.clone() } else { self.map_vars(&|var| Some(Poly::from(&var.twin()))) }
    }

    /// The bounds of the unknowns in it.
    pub fn facts(&self) -> Cond {
        Cond::all(self.vars().iter().filter(|var| var.is_unknown()).map(Var::facts))
    }

    pub fn ge(&self, other: impl Into<Poly>) -> Cond {
        Cond::non_negative(self - other.into())
    }

    pub fn le(&self, other: impl Into<Poly>) -> Cond {
        other.into().ge(self)
    }

    pub fn gt(&self, other: impl Into<Poly>) -> Cond {
        self.ge(other.into() + 1)
    }

    pub fn lt(&self, other: impl Into<Poly>) -> Cond {
        other.into().gt(self)
    }

    pub fn equals(&self, other: impl Into<Poly>) -> Cond {
        Cond::zero(self - other.into())
    }

    pub fn within(&self, low: impl Into<Poly>, high: impl Into<Poly>) -> Cond {
        self.ge(low) & self.le(high)
    }
}

impl From<i128> for Poly {
    fn from(constant: i128) -> Poly {
        Poly::from_terms([(Vec::new(), constant)])
    }
}

impl From<Atom> for Poly {
    fn from(atom: Atom) -> Poly {
        Poly::from_terms([(vec![atom], 1)])
    }
}

impl From<&Var> for Poly {
    fn from(var: &Var) -> Poly {
        Atom::Var(var.clone()).into()
    }
}

impl From<&Poly> for Poly {
    fn from(poly: &Poly) -> Poly {
        poly.clone()
    }
}

impl std::iter::Sum for Poly {
    fn sum<I: Iterator<Item = Poly>>(polys: I) -> Poly {
        Poly::from_terms(polys.flat_map(|poly| poly.0.sorted.clone()))
    }
}

macro_rules! arithmetic {
    ($($operand:ty),*) => {$(
        impl<T: Into<Poly>> Add<T> for $operand {
            type Output = Poly;
            fn add(self, other: T) -> Poly {
                Poly::from_terms(self.scaled_terms(1).chain(other.into().scaled_terms(1)))
            }
        }

        impl<T: Into<Poly>> Sub<T> for $operand {
            type Output = Poly;
            fn sub(self, other: T) -> Poly {
                Poly::from_terms(self.scaled_terms(1).chain(other.into().scaled_terms(-1)))
            }
        }

        impl<T: Into<Poly>> Mul<T> for $operand {
            type Output = Poly;
            fn mul(self, other: T) -> Poly {
                let other = other.into();
                let pairs = self.terms().flat_map(|left| other.terms().map(move |right| (left, right)));
                Poly::from_terms(pairs.map(|((a, j), (b, k))| ([&a[..], b].concat(), j.saturating_mul(k))))
            }
        }

        impl Neg for $operand {
            type Output = Poly;
            fn neg(self) -> Poly {
                Poly::from_terms(self.scaled_terms(-1))
            }
        }
    )*};
}

arithmetic!(Poly, &Poly);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_by_a_sum_recovers_row_and_column() {
        let [i, j, n] = ["i", "j", "n"].map(|name| Poly::from(&Var::iterator(name)));
        let stride = &n + 2;
        assert_eq!(((&i - 1) * &stride + &j).divide(&stride), (i - 1, j));
    }

    #[test]
    fn whole_multiples_leave_a_rounded_quotient() {
        let [i, j] = ["i", "j"].map(|name| Poly::from(&Var::iterator(name)));
        assert_eq!((&i + &j * 6 + 3).floor(3), i.floor(3) + &j * 2 + 1);
        assert_eq!(Poly::from(-1).floor(4), Poly::from(-1));
        assert_eq!((&i - &j).exact(3) * 3 + &j, i);
    }
}
