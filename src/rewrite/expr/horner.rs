//! `horner`, `horner(x)`: a polynomial with one multiplication for each degree.
//! ```c
//! #pragma hlo horner
//! y = 5 + 2*x + x*x - 4*x*x*x;
//! ```
//! becomes, for a `double`,
//! ```c
//! y = 5.0 + x * (2.0 + x * (1.0 - x * 4.0));
//! ```

use super::polynomial::{Polynomial, rewrite_polynomial};
use super::terms::{Signed, total};
use crate::pragma::Named;
use crate::rewrite::site::{Rewritten, Rule, Site};
use crate::syntax::Expr;

pub struct Horner<'a>(pub Option<&'a Named>);

impl Rule for Horner<'_> {
    fn rewrite(&mut self, expr: &Expr, site: &mut Site) -> Rewritten {
        rewrite_polynomial(expr, self.0, site, |powers| powers.len() > 1, evaluate)
    }
}

fn evaluate(polynomial: &mut Polynomial) -> Option<Signed> {
    polynomial.coefficients.drain(..).rfold(None, |higher: Option<Signed>, coefficient| {
        total(coefficient.into_iter().chain(higher.map(|higher| higher.times(&polynomial.x))))
    })
}
