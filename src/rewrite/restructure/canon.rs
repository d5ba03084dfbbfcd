//! `canon`: `++`, `--` and compound assignments as plain assignments.
//! ```c
//! #pragma hlo canon
//! a[i++] += 2;
//! ```
//! becomes
//! ```c
//! int index, old;
//! index = (old = i, i = old + 1, old), a[index] = a[index] + 2;
//! ```

use crate::rewrite::bindings::Bindings;
use crate::rewrite::site::{Rewritten, Rule, Site};
use crate::sema::effects::Effects;
use crate::syntax::build as c;
use crate::syntax::*;

pub struct Canon;

impl Rule for Canon {
    fn rewrite(&mut self, expr: &Expr, site: &mut Site) -> Rewritten {
        let (op, target, mut operand, yields_old) = match &expr.kind {
            ExprKind::Step { op, postfix, target } => (*op, target, c::int(1), *postfix && site.value_is_used),
            ExprKind::Assign(Some(op), target, operand) => (*op, target, operand.clone(), false),
            _ => return Ok(None),
        };
        let mut bindings = Bindings::default();
        // In `g += f()`, `g` is read after the call.
        let (first, then) = (Effects::of(&operand, site.cx), Effects::of(target, site.cx));
        if first.may_change(&then) || first.observable.and(then.observable).is_some() {
            operand = bindings.keep("operand", operand);
        }
        let place = site.stable_place(target, &mut bindings)?;
        let old = if yields_old { bindings.keep("old", place.clone()) } else { place.clone() };
        let assignment = c::assign(place, c::binary(op, old.clone(), operand));
        site.bind(bindings, if yields_old { c::comma(assignment, old) } else { assignment }).map(Some)
    }

    fn relies_on_widths(&self) -> bool {
        false
    }
}
