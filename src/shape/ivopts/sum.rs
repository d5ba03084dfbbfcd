//! Sums of products of invariant values, in an unsigned type, whose wrap-around makes any order of operations right.

use crate::syntax::build as c;
use crate::syntax::copy::copy_expr;
use crate::syntax::*;
use indexmap::IndexMap;

const MOST_TERMS: usize = 16;

/// Each product, with its coefficient. The empty product is the constant term.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Sum(IndexMap<Vec<Expr>, i64>);

impl Sum {
    pub fn constant(value: i64) -> Sum {
        Sum([(Vec::new(), value)].into_iter().filter(|_| value != 0).collect())
    }

    pub fn of(factor: Expr) -> Sum {
        Sum([(vec![factor], 1)].into())
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.0.keys().all(Vec::is_empty).then(|| self.0.values().sum())
    }

    pub fn without_constant(&self) -> Sum {
        Sum(self.0.clone().into_iter().filter(|(factors, _)| !factors.is_empty()).collect())
    }

    /// Coefficients wrap at 64 bits, as the widest type that a sum is written in does.
    pub fn plus(&self, other: &Sum, times: i64) -> Sum {
        let mut terms = self.0.clone();
        for (factors, coefficient) in &other.0 {
            let own = terms.entry(factors.clone()).or_default();
            *own = own.wrapping_add(coefficient.wrapping_mul(times));
        }
        terms.retain(|_, coefficient| *coefficient != 0);
        Sum(terms)
    }

    pub fn times(&self, other: &Sum) -> Option<Sum> {
        let products = self.0.iter().map(|(own, coefficient)| {
            (Sum(other.0.iter().map(|(theirs, by)| ([&own[..], theirs].concat(), *by)).collect()), *coefficient)
        });
        Some(products.fold(Sum::default(), |sum, (terms, by)| sum.plus(&terms, by)))
            .filter(|sum| sum.0.len() <= MOST_TERMS)
    }

    /// `start` plus this sum, in the unsigned type `ty`.
    pub fn added_to(&self, start: Option<Expr>, ty: IntType) -> Expr {
        let sum = self.0.iter().fold(start, |sum, (factors, coefficient)| {
            let magnitude = i128::from(coefficient.unsigned_abs()) % (ty.range().1 + 1);
            let constant = (magnitude != 1 || factors.is_empty()).then(|| c::int_of(magnitude, ty));
            let factors = factors.iter().map(|factor| c::convert(ty, copy_expr(factor)));
            let term = factors.chain(constant).reduce(c::mul)?;
            Some(match (sum, *coefficient < 0) {
                (Some(sum), is_negative) => {
                    c::binary(if is_negative { BinaryOp::Sub } else { BinaryOp::Add }, sum, term)
                }
                (None, true) => c::neg(term),
                (None, false) => term,
            })
        });
        sum.unwrap_or_else(|| c::int_of(0, ty))
    }
}
