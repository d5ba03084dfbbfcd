//! `split` and `peel`, which cut a loop's range into loops of their own, and `narrow` and `extend`, which trim or widen it.
//! ```c
//! for (i = 0; i < n; i++) S;
//! ```
//! becomes, under `split(i < 5)`,
//! ```c
//! for (i = 0; i < min(n, 5); i++) S;
//! for (i = 5; i < n; i++) S;
//! ```
//! The pieces of a split are all still `i`, and also `i_1`, `i_2`... in the order in which they run.

use super::editor::{Edited, Editor, nothing_to_do};
use super::{Band, Leaf};
use crate::algebra::{Cond, Poly};
use crate::isl::Set;
use crate::pragma::{Factor, On};
use crate::syntax::Expr;
use itertools::Itertools;

/// For a leaf of the loop and its position there, the condition of each piece, in order.
type Pieces<'p> = &'p dyn Fn(usize, &Leaf) -> Vec<Cond>;

impl Editor<'_> {
    /// Replaces the loop by a loop for each piece that has iterations. Gives those loops, with their pieces' numbers.
    fn cut(&mut self, band: &Band, pieces: Vec<Vec<Cond>>) -> Vec<(usize, Band)> {
        let old = self.schedule.leaves.drain(band.leaves.clone()).collect_vec();
        let (mut bands, mut end) = (Vec::new(), band.leaves.start);
        for piece in 0..pieces[0].len() {
            let cut = old
                .iter()
                .zip(&pieces)
                .map(|(leaf, conditions)| Leaf { cut: &leaf.cut & &conditions[piece], ..leaf.clone() });
            let leaves = cut.filter(|leaf| !Set::of(&leaf.domain(self.nest)).is_empty()).collect_vec();
            let part = Band { leaves: end..end + leaves.len(), depth: band.depth };
            self.schedule.leaves.splice(end..end, leaves);
            self.schedule.separate(&part);
            self.schedule.levels_mut(&part).for_each(|level| level.marks.extend = None);
            end = part.leaves.end;
            bands.extend((!part.leaves.is_empty()).then_some((piece, part)));
        }
        bands
    }

    fn pieces_of(&self, band: &Band, pieces: Pieces) -> Vec<Vec<Cond>> {
        self.schedule.leaves[band.leaves.clone()].iter().enumerate().map(|(at, leaf)| pieces(at, leaf)).collect()
    }

    pub fn split(&mut self, on: &On, condition: &Expr) -> Edited {
        let named = self.loops_named_in(condition)?;
        let holds = self.argument(condition).condition.clone().ok_or_else(|| self.not_affine(condition))?;
        let deepest = named
            .into_iter()
            .max_by_key(|name| self.schedule.leaves.iter().filter_map(|leaf| leaf.depth_of(&name.name)).max());
        let mut is_split = false;
        for band in self.isolated(self.targets(&on.clone().or(deepest))?).into_iter().rev() {
            let level = self.schedule.level(&band);
            let own = level.names.iter().find_map(|name| self.nest.argument_loops.get(name));
            let slope = |value: &Poly| own.map_or(Some(0), |var| value.slope(var)).map(|slope| slope * level.step);
            let ordered = ordered_pieces(&holds, &slope).unwrap_or_else(|| vec![holds.clone(), !&holds]);
            let pieces = self.pieces_of(&band, &|_, leaf| {
                ordered.iter().map(|piece| piece.map(&|value| self.in_leaf(value, leaf))).collect()
            });
            let parts = self.cut(&band, pieces);
            is_split |= parts.len() > 1;
            for (piece, part) in parts {
                let name = format!("{}_{}", self.schedule.level(&part).name(), piece + 1);
                self.schedule.levels_mut(&part).for_each(|level| level.names.push(name.as_str().into()));
            }
        }
        is_split.ok_or_else(|| nothing_to_do(format!("`{condition}` is the same for every iteration")))
    }

    pub fn peel(&mut self, on: &On, count: i32) -> Edited {
        for band in self.isolated(self.targets(on)?).into_iter().rev() {
            let (ends, step) = (self.end_values(&band, count < 0), self.schedule.level(&band).group_step());
            let pieces = self.pieces_of(&band, &|at, leaf| {
                let inwards =
                    (&leaf.levels[band.depth].value - &ends[at]) * (step.signum() * i128::from(count.signum()));
                let is_peeled = inwards.lt(step.abs() * i128::from(count.unsigned_abs()));
                if count < 0 { vec![!&is_peeled, is_peeled] } else { vec![is_peeled.clone(), !is_peeled] }
            });
            let id = self.id;
            for (_, part) in self.cut(&band, pieces).into_iter().filter(|(piece, _)| *piece == usize::from(count < 0)) {
                for level in self.schedule.levels_mut(&part) {
                    level.is_peeled = true;
                    level.marks.unrolls = Vec::from_iter(
                        (count.abs() <= 64 && level.marks.block.is_none() && level.marks.unrolls.is_empty())
                            .then_some((id, Factor::Full)),
                    );
                }
            }
        }
        Ok(())
    }

    /// The model has already folded into each statement's domain the guards that it can.
    pub fn narrow(&mut self, on: &On) -> Edited {
        let guard_of = |band: &Band| {
            let source = self.nest.source_loop(self.schedule.level(band).source);
            let is_inner = |var: &crate::algebra::Var| !var.is_param() && !source.domain.mentions(var);
            let guards = self.schedule.leaves[band.leaves.clone()].iter().map(|leaf| {
                let statement = &self.nest.statements[leaf.statement].at;
                let own =
                    statement.loops.iter().flat_map(|&id| self.nest.source_loop(id).runs.conjuncts()).collect_vec();
                Set::of(&Cond::all(statement.domain.conjuncts().iter().filter(|part| !own.contains(part)).cloned()))
                    .eliminate(is_inner)
            });
            Some(Set::union_of(guards).given(&Set::of(&source.domain)))
                .filter(|guard| guard.mentions(&source.dimension))
        };
        let guards = self.targets(on)?.into_iter().map(|band| (guard_of(&band), band)).collect_vec();
        let mut is_narrowed = false;
        for (guard, band) in guards {
            let source = self.schedule.level(&band).source;
            // Later clauses count the loop's iterations from its new bounds.
            for leaf in &mut self.schedule.leaves[band.leaves] {
                is_narrowed |= leaf.levels[band.depth].marks.extend.take().is_some() || guard.is_some();
                if let Some(guard) = guard.as_ref().filter(|_| leaf.levels[band.depth].source == source) {
                    leaf.cut = &leaf.cut & guard;
                }
            }
        }
        is_narrowed.ok_or_else(|| nothing_to_do("no affine test of the iterator guards the whole body"))
    }

    pub fn extend(&mut self, on: &On, low: &Expr, high: &Expr) -> Edited {
        let bound = |expr: &Expr| {
            self.argument(expr).value.clone().filter(Poly::is_invariant).ok_or_else(|| self.not_affine(expr))
        };
        let range = (bound(low)?, bound(high)?);
        self.mark(self.targets(on)?, |marks| marks.extend = Some(range.clone()))
    }
}

/// The pieces that the condition's comparisons cut a loop into, in its order; `None` if one isn't linear in it.
fn ordered_pieces(condition: &Cond, slope: &dyn Fn(&Poly) -> Option<i128>) -> Option<Vec<Cond>> {
    let rising = |value: &Poly, pieces: Vec<Cond>| {
        Some(if slope(value)? < 0 { pieces.into_iter().rev().collect() } else { pieces })
    };
    match condition {
        Cond::NonNegative(value) => rising(value, vec![value.lt(0), value.ge(0)]),
        Cond::Zero(value) | Cond::NonZero(value) => rising(value, vec![value.lt(0), value.equals(0), value.gt(0)]),
        // Each later comparison matters only where the earlier ones haven't decided.
        Cond::All(parts) | Cond::Any(parts) => parts.iter().try_fold(vec![Cond::TRUE], |so_far, part| {
            let own = ordered_pieces(part, slope)?;
            let refine = |piece: &Cond| match Set::of(piece).implies(condition) || Set::of(piece).implies(&!condition) {
                true => vec![piece.clone()],
                false => own.iter().map(|more| piece & more).collect(),
            };
            Some(so_far.iter().flat_map(refine).collect_vec()).filter(|pieces| pieces.len() <= 32)
        }),
    }
}
