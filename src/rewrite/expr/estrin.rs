//! `estrin`, `estrin(x)`: a polynomial as a balanced tree, whose halves can be evaluated at the same time.
//! ```c
//! #pragma hlo estrin
//! y = a + b*x + c*x*x + d*x*x*x;
//! ```
//! becomes, for `double`s,
//! ```c
//! double power;
//! y = (power = x * x, a + x * b + power * (c + x * d));
//! ```

use super::polynomial::{Polynomial, rewrite_polynomial};
use super::terms::{Signed, total};
use crate::pragma::Named;
use crate::rewrite::site::{Rewritten, Rule, Site};
use crate::syntax::Expr;
use crate::syntax::build as c;

pub struct Estrin<'a>(pub Option<&'a Named>);

impl Rule for Estrin<'_> {
    fn rewrite(&mut self, expr: &Expr, site: &mut Site) -> Rewritten {
        // Squaring saves a multiplication even in a lone fourth power.
        rewrite_polynomial(expr, self.0, site, |powers| powers.len() > 1 || powers[0] > 3, evaluate)
    }
}

fn evaluate(Polynomial { x, coefficients, bindings }: &mut Polynomial) -> Option<Signed> {
    loop {
        let pair = |pair: &[Option<Signed>]| {
            let higher = pair.get(1).cloned().flatten().map(|higher| higher.times(x));
            total(pair[0].clone().into_iter().chain(higher))
        };
        *coefficients = coefficients.chunks(2).map(pair).collect();
        if coefficients.len() == 1 {
            return coefficients.pop()?;
        }
        *x = bindings.keep("power", c::mul(x.clone(), x.clone()));
    }
}
