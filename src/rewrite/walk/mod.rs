//! Offers a [`Rule`] each expression that runs, in order of evaluation, with what is known at that point.
//!
//! It passes over what must stay a constant or isn't evaluated: `case` labels, array sizes, static initializers and the
//! operands of `sizeof`, `_Generic` and `asm`.

mod expressions;
mod statements;

use super::bindings::Bindings;
use super::site::{Known, Owner, Rule, Site};
use super::tally::Tally;
use crate::sema::Context;
use crate::sema::effects::Effects;
use crate::sema::range::Facts;
use crate::syntax::{Pragma, Stmt};

pub fn rewrite_expressions(stmt: &mut Stmt, rule: &mut dyn Rule, cx: &Context) -> Tally {
    let site = Site {
        cx,
        known: Known { facts: Facts::promised(cx), values: Vec::new() },
        value_is_used: true,
        in_subscript: false,
        loops: Vec::new(),
        first: Bindings::default(),
        unsequenced: Effects::default(),
        owner: Owner::default(),
        tally: Tally::default(),
        tested_widths: Vec::new(),
        has_atomics: Default::default(),
    };
    let mut walk = Walk { site, rule, at_switch: Known::default(), marked: None };
    walk.region(stmt);
    walk.site.tally
}

struct Walk<'a, 'r> {
    site: Site<'a>,
    rule: &'r mut dyn Rule,
    /// What holds at each `case` of the innermost switch.
    at_switch: Known,
    /// An outer loop's directive, and how many more loops it marks.
    marked: Option<(Pragma, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Value,
    Discarded,
    /// It is assigned, or its address is taken.
    Place,
}
