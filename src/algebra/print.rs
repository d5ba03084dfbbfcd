//! Polynomials and conditions as C, computed in the wide type.

use super::{Atom, Cond, Monomial, Poly};
use crate::syntax::build as c;
use crate::syntax::{BinaryOp, Expr, IntType};
use itertools::Itertools;
use std::fmt;

fn constant(value: i128) -> Expr {
    c::int(value.clamp(-i128::from(i64::MAX), i64::MAX.into()) as i64)
}

fn is_wide(expr: &Expr) -> bool {
    expr.ty.as_int().is_some_and(|ty| ty.bits() == 64)
}

/// One wide operand is enough to make the operation wide.
fn wide_binary(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    match (is_wide(&left) || is_wide(&right), crate::sema::constant::int_value(&left)) {
        (true, _) => c::binary(op, left, right),
        (false, None) => c::binary(op, c::cast(IntType::wide(), left), right),
        (false, Some(_)) => c::binary(op, left, c::cast(IntType::wide(), right)),
    }
}

fn atom_to_c(atom: &Atom) -> Expr {
    let helper = |name, a: &Poly, b: &Poly| c::helper(name, IntType::wide(), vec![a.to_c(), b.to_c()]);
    match atom {
        Atom::Var(var) if var.symbol().ty.promoted().as_int().is_some_and(IntType::is_unsigned) => {
            c::cast(IntType::wide(), c::name(var.symbol()))
        }
        Atom::Var(var) => c::name(var.symbol()),
        // gcc, clang and tcc all shift a negative number arithmetically.
        Atom::Floor(value, by) | Atom::Exact(value, by) if by.count_ones() == 1 => {
            wide_binary(BinaryOp::Shr, c::convert(IntType::wide(), value.to_c()), constant(by.ilog2().into()))
        }
        Atom::Floor(value, by) => helper("hlo_floor_div", value, &Poly::from(*by)),
        Atom::Exact(value, by) => wide_binary(BinaryOp::Div, value.to_c(), constant(*by)),
        Atom::Min(a, b) => helper("hlo_min", a, b),
        Atom::Max(a, b) => helper("hlo_max", a, b),
        Atom::Select(condition, a, b) => c::conditional(condition.to_c(), a.to_c(), b.to_c()),
    }
}

fn term_to_c(monomial: &Monomial, magnitude: i128) -> Expr {
    let scale = (magnitude != 1 || monomial.is_empty()).then(|| constant(magnitude));
    let product = monomial.iter().map(atom_to_c).reduce(|left, right| wide_binary(BinaryOp::Mul, left, right));
    scale
        .into_iter()
        .chain(product)
        .reduce(|left, right| wide_binary(BinaryOp::Mul, left, right))
        .expect("a term has a factor")
}

/// Adds up the positive terms, then takes off the negative ones.
fn signed_sum(terms: impl IntoIterator<Item = (Expr, bool)>) -> Expr {
    let mut terms = terms.into_iter().sorted_by_key(|(_, negative)| *negative);
    let first = match terms.next() {
        None => c::int(0),
        Some((term, false)) => term,
        Some((term, true)) if crate::sema::constant::int_value(&term).is_some() => c::neg(term),
        Some((term, true)) => c::neg(c::convert(IntType::wide(), term)),
    };
    terms.fold(first, |sum, (term, negative)| {
        wide_binary(if negative { BinaryOp::Sub } else { BinaryOp::Add }, sum, term)
    })
}

impl Poly {
    /// A signed C expression, with strides factored out as people write them: `(i - first) * lda + j`.
    pub fn to_c(&self) -> Expr {
        signed_sum(self.factored_terms())
    }

    /// Its value modulo the range of an unsigned type, computed in that type so that nothing overflows.
    pub fn to_wrapping_c(&self, ty: IntType) -> Expr {
        let term = |(monomial, k): (&Monomial, i128)| {
            let factors = monomial.iter().map(|atom| c::convert(ty, atom_to_c(atom)));
            let scale = (k.abs() != 1 || monomial.is_empty()).then(|| c::int_of(k.abs() & ty.range().1, ty));
            (factors.chain(scale).reduce(c::mul).expect("a term has a factor"), k < 0)
        };
        let mut terms = self.terms().map(term).sorted_by_key(|(_, negative)| *negative);
        let first =
            terms.next().map_or(c::int_of(0, ty), |(term, negative)| if negative { c::neg(term) } else { term });
        terms.fold(first, |sum, (term, negative)| if negative { c::sub(sum, term) } else { c::add(sum, term) })
    }

    fn factored_terms(&self) -> Vec<(Expr, bool)> {
        let varying_products = self.terms().filter(|(monomial, _)| !monomial.iter().all(Atom::is_invariant));
        let strides = varying_products.flat_map(|(monomial, _)| monomial.iter().filter(|atom| atom.is_invariant()));
        let Some((_, stride)) = strides.sorted().dedup_with_count().max_by_key(|(count, _)| *count) else {
            let terms = self.terms().sorted_by_key(|(monomial, _)| monomial.is_empty());
            return terms.map(|(monomial, k)| (term_to_c(monomial, k.abs()), k < 0)).collect();
        };
        let (rows, rest) = self.divide(&stride.clone().into());
        let product = wide_binary(BinaryOp::Mul, rows.to_c(), atom_to_c(stride));
        [(product, false)].into_iter().chain(rest.factored_terms()).collect()
    }

    /// `left op right`, with each term on the side where it is positive.
    fn compared(&self, op: BinaryOp) -> Expr {
        let (op, value) = if op == BinaryOp::Ge && self.constant_term() == -1 {
            (BinaryOp::Gt, self + 1)
        } else {
            (op, self.clone())
        };
        let (variable, fixed) = value.partition(|monomial, _| !monomial.is_empty());
        let (left, right) = variable.partition(|_, k| k > 0);
        let newest = |side: &Poly| side.vars().into_iter().map(|var| (!var.is_param(), var)).max();
        if newest(&left) > newest(&right) {
            c::binary(op, left.to_c(), (-right - fixed).to_c())
        } else {
            c::binary(op.mirrored(), (-right).to_c(), (left + fixed).to_c())
        }
    }
}

impl Cond {
    pub fn to_c(&self) -> Expr {
        match self {
            Cond::NonNegative(value) => value.compared(BinaryOp::Ge),
            Cond::Zero(value) => value.compared(BinaryOp::Eq),
            Cond::NonZero(value) => value.compared(BinaryOp::Ne),
            Cond::All(parts) => c::all(parts.iter().map(Cond::to_c)),
            Cond::Any(parts) => c::any(parts.iter().map(Cond::to_c)),
        }
    }
}

/// For people: without the casts that keep C from overflowing.
pub fn show(expr: &Expr, f: &mut fmt::Formatter) -> fmt::Result {
    fn bare(expr: &Expr) -> Expr {
        match &expr.kind {
            crate::syntax::ExprKind::Cast(_, operand) => bare(operand),
            _ => expr.map_children(&mut bare),
        }
    }
    f.write_str(&bare(expr).to_string().replace("hlo_", ""))
}

impl fmt::Display for Poly {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        show(&self.to_c(), f)
    }
}

impl fmt::Display for Cond {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        show(&self.to_c(), f)
    }
}
