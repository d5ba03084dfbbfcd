//! The clauses that reshape a loop as it stands. They keep the order of its iterations, so they need no model.

mod counted;
mod facts;
mod header;
mod hoist;
mod invariance;
mod ivopts;
mod operands;
mod peel;
mod simplify;
mod sites;
mod specialize;
mod subject;
mod trips;
pub mod unroll;
mod unswitch;
mod unwind;

use crate::diagnostics::Skip;
use crate::pragma::{Factor, Shape};
use crate::sema::Context;
use crate::syntax::Stmt;
use subject::reshape;

/// Applies the clause to this loop, whichever loop the clause names. On a skip the loop is left as it was.
pub fn apply(clause: &Shape, looped: &mut Stmt, cx: &Context) -> Result<(), Skip> {
    reshape(looped, cx, |subject| match clause {
        Shape::Unroll(_, Factor::Times(factor)) => unroll::by(subject, *factor as usize),
        Shape::Unroll(_, Factor::Full) => unroll::full(subject),
        Shape::Peel(_, count) => peel::peel(subject, *count),
        Shape::Unswitch(_) => unswitch::unswitch(subject),
        Shape::Specialize(_, condition) => specialize::specialize(subject, condition),
        Shape::Hoist(_) => hoist::hoist(subject),
        Shape::Ivopts(_) => ivopts::ivopts(subject),
    })
}
