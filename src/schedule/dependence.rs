//! Dependences of the original nest, for the clauses that choose an order and for people to read.

use super::{Leaf, Schedule};
use crate::algebra::{Cond, Poly};
use crate::isl::Set;
use crate::nest::{Access, Aliasing, Nest, Root, Sameness, Statement};
use crate::sema::Context;
use itertools::Itertools;

/// Instances of `source` and later twin instances of `sink` that touch the same place.
pub struct Dependence<'n> {
    pub statements: [usize; 2],
    pub source: &'n Access,
    pub sink: &'n Access,
    pub pairs: Set,
    /// Both are updates that may come in any order.
    pub commutes: bool,
}

/// The pairs of accesses of which at least one writes.
pub fn conflicting<'n>(first: &'n Statement, second: &'n Statement) -> impl Iterator<Item = (&'n Access, &'n Access)> {
    let touching = |statement: &'n Statement| statement.accesses.iter().filter(|access| access.reads || access.writes);
    touching(first).cartesian_product(touching(second)).filter(|(a, b)| a.writes || b.writes)
}

/// Whether both are updates of one kind, and whether reordering them changes the rounding.
pub fn commuting(a: &Access, b: &Access) -> Option<bool> {
    (a.reduction.is_some() && a.reduction == b.reduction && a.ty.kind == b.ty.kind).then(|| a.ty.as_float().is_some())
}

/// Pointers that the guard can tell apart are taken to be apart.
fn between<'n>(nest: &'n Nest, cx: &'n Context, statements: [usize; 2]) -> impl Iterator<Item = Dependence<'n>> {
    let [first, second] = statements.map(|at| &nest.statements[at]);
    conflicting(first, second).filter_map(move |(source, sink)| {
        let same = match nest.aliasing(source, sink, &cx.promises) {
            _ if nest.is_promised_independent(source, sink, &cx.promises) => return None,
            Aliasing::Never | Aliasing::Checkable => return None,
            Aliasing::Always => Cond::TRUE,
            Aliasing::SameRoot => nest.same_location(source, sink, Sameness::OneRoot).condition,
        };
        let pairs = Set::of(&(&source.domain & sink.domain.twin() & same)).and(&nest.precedes(&first.at, &second.at));
        let commutes = commuting(source, sink).is_some_and(|rounds| !rounds || cx.promises.reassociate());
        (!pairs.is_empty()).then_some(Dependence { statements, source, sink, pairs, commutes })
    })
}

pub fn dependences<'n>(nest: &'n Nest, cx: &'n Context) -> Vec<Dependence<'n>> {
    let all = 0..nest.statements.len();
    all.clone().cartesian_product(all).flat_map(|(a, b)| between(nest, cx, [a, b])).collect()
}

/// Whether the second leaf depends on the first within one iteration of the loops outside `depth`.
pub(super) fn depends(
    schedule: &Schedule,
    nest: &Nest,
    cx: &Context,
    leaves: [usize; 2],
    depth: usize,
    even_if_commuting: bool,
) -> bool {
    let [a, b] = leaves.map(|at| &schedule.leaves[at]);
    let together = || {
        let same = a.levels.iter().zip(&b.levels).take(depth).map(|(a, b)| a.value.equals(b.value.twin()));
        Cond::all(same) & &a.cut & b.cut.twin()
    };
    between(nest, cx, [a.statement, b.statement])
        .any(|dependence| (even_if_commuting || !dependence.commutes) && dependence.pairs.allows(&together()))
}

pub(super) fn share_cell(nest: &Nest, a: &Leaf, b: &Leaf) -> bool {
    conflicting(&nest.statements[a.statement], &nest.statements[b.statement])
        .any(|(a, b)| matches!(a.place.root, Root::Cell(_)) && a.place.root == b.place.root)
}

impl Dependence<'_> {
    pub fn kind(&self) -> &'static str {
        match (self.source.writes, self.sink.reads) {
            (true, true) => "flow",
            (true, false) => "output",
            _ => "anti",
        }
    }

    /// The least and greatest distance in each loop that both statements are in; `None` where there is no bound.
    pub fn distances(&self, nest: &Nest) -> Vec<(Option<i128>, Option<i128>)> {
        let [first, second] = self.statements.map(|at| &nest.statements[at].at.loops);
        let shared = first.iter().zip(second).take_while(|(a, b)| a == b);
        let distance = |value: &Poly| {
            (self.pairs.least_constant(&(value.twin() - value)), self.pairs.greatest_constant(&(value.twin() - value)))
        };
        shared.map(|(id, _)| distance(&nest.source_loop(*id).value)).collect()
    }
}
