//! `promote`: elements that don't vary in a loop stay in variables across it.
//! ```c
//! for (k = 0; k < p; k++) C[i][j] += A[i][k] * B[k][j];
//! ```
//! becomes
//! ```c
//! if (0 < p) { double c = C[i][j]; for (k = 0; k < p; k++) c += A[i][k] * B[k][j]; C[i][j] = c; }
//! ```
//! Our own buffers are promoted unasked, and a reduction across the lanes of a vector gets a partial result for each.

use super::Generator;
use super::frame::{Frame, Register};
use super::placed::{Placed, Site};
use crate::algebra::{Cond, Poly, Var};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::isl::Set;
use crate::nest::{Aliasing, Place, Reduction, Root, Sameness};
use crate::schedule::Level;
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;
use itertools::Itertools;
use std::rc::Rc;

/// Code for the two sides of a loop, or of its body.
#[derive(Default)]
pub struct Bracket {
    pub before: Vec<Stmt>,
    pub after: Vec<Stmt>,
}

/// An access, and where its statement runs.
pub type Use<'u, 'g> = (&'u Cond, &'u Site<'g>);

impl<'g> Generator<'g> {
    /// Adds the registers to `inner`, which is the frame of the loop's body.
    pub(super) fn promote(
        &mut self,
        leaves: &[Placed<'g>],
        level: &Level,
        outer: &Frame,
        inner: &mut Frame,
    ) -> Bracket {
        let uses: Vec<Use> = leaves
            .iter()
            .flat_map(|leaf| leaf.accesses.iter().filter(|site| site.touches()).map(|site| (&leaf.active, site)))
            .collect();
        let is_invariant = |place: &Place| {
            place.is_printable()
                && !place.any_poly(|index| index.any_var(|var| !outer.is_fixed(var) && !outer.is_lane(var)))
        };
        let mut groups = IndexMap::<&Place, Vec<Use>>::new();
        for &(active, site) in uses.iter().filter(|(_, site)| {
            is_invariant(&site.access.place) && site.access.hole.is_some() && site.access.ty.is_arithmetic()
        }) {
            groups.entry(&site.access.place).or_default().push((active, site));
        }
        let has_new_lanes = inner.vector.is_some() && outer.vector.is_none();
        let is_innermost = leaves.iter().all(|leaf| leaf.loops.len() == inner.depth());
        let mut bracket = Bracket::default();
        for (place, group) in groups {
            let (first, writes) = (group[0].1, group.iter().any(|(_, site)| site.access.writes));
            let is_array =
                !first.access.is_named_scalar() || matches!(&place.root, Root::Object(variable) if variable.escapes());
            let askers = level
                .marks
                .promotes
                .iter()
                .filter(|(_, array)| {
                    array
                        .as_ref()
                        .map_or(is_array || first.original.is_none(), |array| first.access.is_named(&array.name))
                })
                .collect_vec();
            let reduction = group.iter().map(|(_, site)| site.access.reduction).all_equal_value().ok().flatten();
            let fits_lanes = super::vector::is_lane_type(&first.access.ty);
            if !fits_lanes && inner.vector.as_ref().is_some_and(|lanes| place.mentions(&lanes.var)) {
                continue;
            }
            let reduction = reduction.filter(|_| has_new_lanes && fits_lanes);
            let is_own_buffer = first.original.is_none() && !place.path.is_empty() && writes && is_innermost;
            let is_held = Frame::copies(&outer.jams).iter().any(|copy| outer.registers.contains_key(&place.map(copy)));
            if reduction.is_none() && (is_held || (askers.is_empty() && !is_own_buffer)) {
                askers.iter().filter(|_| is_held).for_each(|(clause, _)| self.note_done(*clause));
                continue;
            }
            match self.check_promotion(&group, &uses, inner, outer) {
                Ok(()) => {
                    hold(place, &first.access, writes, reduction, outer, inner, &mut bracket);
                    askers.iter().for_each(|(clause, _)| self.note_done(*clause));
                }
                Err(skip) => askers.iter().for_each(|(clause, _)| self.note_idle(*clause, skip.clone())),
            }
        }
        for (clause, array) in &level.marks.promotes {
            let what =
                array.as_ref().map_or("no array element".into(), |array| format!("no element of `{}`", array.name));
            self.note_idle(
                *clause,
                Diagnostic::new(
                    Code::NothingToDo,
                    format!("{what} stays the same throughout the `{}` loop", level.name()),
                )
                .label(level.span, ""),
            );
        }
        bracket
    }

    fn check_promotion<'u>(
        &mut self,
        group: &[Use<'u, 'g>],
        all: &[Use<'u, 'g>],
        inner: &Frame,
        outer: &Frame,
    ) -> Result<(), Skip> {
        let (own, writes) = (group[0].1, group.iter().any(|(_, site)| site.access.writes));
        let refusal = |why: String| Diagnostic::new(Code::NoPrivateCopy, why).label(own.access.span, "");
        let everywhere = inner.context.and(&inner.lane_bounds());
        let is_always_reached = |(active, site): &Use| {
            let is_inner = |var: &Var| !inner.is_fixed(var) && !inner.is_lane(var);
            everywhere.is_subset(&Set::of(&(*active & &site.access.domain)).eliminate(is_inner))
        };
        let always_happens =
            |one: &Use| one.1.access.certain && (one.1.access.writes || !writes) && is_always_reached(one);
        let is_private = own.original.is_none()
            || matches!(&own.access.place.root, Root::Object(variable) if !variable.escapes() && own.access.place.path.is_empty());
        // Even an element of our own buffer exists only for the lanes that run, and where a test of the iterators allows.
        let is_in_bounds = || own.access.place.path.is_empty() || group.iter().any(is_always_reached);
        if !(if is_private { is_in_bounds() } else { group.iter().any(always_happens) }) {
            return Err(refusal(format!(
                "the loop may not {} `{}` at all",
                if writes { "write" } else { "read" },
                own.access.source
            )));
        }
        // Accesses of one element may each happen under conditions of their own.
        let distinct = |uses: &[Use<'u, 'g>]| {
            let key = |&(active, Site { access, original }): &Use<'u, 'g>| {
                let original = original.map(|original| (&original.place, &original.domain));
                (active, &access.place, &access.domain, access.hole.is_some(), original)
            };
            uses.iter().copied().unique_by(key).collect_vec()
        };
        let rivals = all.iter().copied().filter(|(_, other)| writes || other.access.writes).collect_vec();
        for (member, (active, other)) in distinct(group).into_iter().cartesian_product(distinct(&rivals)) {
            let is_same = other.access.place == own.access.place && other.access.hole.is_some();
            if !self.are_apart(member, (active, other), is_same, inner, outer) {
                return Err(refusal(format!(
                    "`{}` may also be reached as `{}`",
                    own.access.source, other.access.source
                ))
                .label(other.access.span, "may be the same element"));
            }
        }
        Ok(())
    }

    /// Whether two accesses are certain not to meet in one run of the loop, given what the guard is made to test.
    /// An access meets itself only in lanes that have different registers.
    pub(super) fn are_apart(
        &mut self,
        (a_active, a): Use<'_, 'g>,
        (b_active, b): Use<'_, 'g>,
        is_same: bool,
        inner: &Frame,
        outer: &Frame,
    ) -> bool {
        let aliasing = match a.original.zip(b.original) {
            Some((a, b))
                if a.place.family() != b.place.family()
                    && self.nest.is_promised_independent(a, b, &self.cx.promises) =>
            {
                Aliasing::Never
            }
            Some((a, b)) => self.nest.aliasing(a, b, &self.cx.promises),
            None if a.access.place.root == b.access.place.root => Aliasing::SameRoot,
            None => Aliasing::Never,
        };
        let same =
            |vars: &mut dyn Iterator<Item = Var>| Cond::all(vars.map(|var| Poly::from(&var).equals(&var.twin())));
        let other_register = if is_same {
            !same(&mut inner.lanes().into_iter().map(|(lane, _)| lane).filter(|lane| a.access.place.mentions(lane)))
        } else {
            Cond::TRUE
        };
        match (aliasing, a.original.zip(b.original)) {
            _ if other_register.is_false() => true,
            (Aliasing::Never, _) => true,
            (Aliasing::Checkable, Some((a, b))) => self.obligations.require_apart(a, b, None),
            (Aliasing::SameRoot, originals) => {
                let known = inner.context.to_cond() & inner.lane_bounds();
                let [first, second] = [(a_active, a), (b_active, b)].map(|(active, site)| crate::nest::Access {
                    domain: &known & active & &site.access.domain,
                    ..site.access.clone()
                });
                let overlap = self.nest.same_location(&first, &second, Sameness::OneRoot);
                let pairs = Set::of(
                    &(&first.domain & second.domain.twin() & same(&mut outer.loops.iter().cloned()) & other_register),
                );
                !pairs.allows(&overlap.condition)
                    && originals.is_none_or(|(a, b)| self.obligations.require_whole_shape(a, b))
            }
            _ => false,
        }
    }
}

/// Gives the element a register in each jammed copy that has an element of its own.
fn hold(
    place: &Place,
    access: &crate::nest::Access,
    writes: bool,
    reduction: Option<Reduction>,
    outer: &Frame,
    inner: &mut Frame,
    bracket: &mut Bracket,
) {
    let jams = outer.jams.iter().filter(|(lane, _)| place.mentions(lane)).cloned().collect_vec();
    for (copy, at) in Frame::copies(&jams).iter().zip(0..) {
        let (place, ty) = (place.map(copy), access.ty.unqualified());
        let name = format!("{}_{}", access.name(), if jams.is_empty() { "held".into() } else { at.to_string() });
        let register = match (
            inner.vector.as_ref().filter(|lanes| reduction.is_some() || place.mentions(&lanes.var)),
            reduction,
        ) {
            (Some(lanes), Some(reduction)) => {
                let (register, total) = (lanes.registers(&name, &ty, &mut bracket.before), outer.element(&place));
                bracket.before.push(
                    lanes.each_chunk(vec![c::set(
                        lanes.chunk_of(&register),
                        lanes.broadcast(reduction.identity(&total)),
                    )]),
                );
                bracket.after.push(lanes.fold(reduction, &register, total));
                Register::Vectors(register)
            }
            (Some(lanes), None) => {
                let register = lanes.registers(&name, &ty, &mut bracket.before);
                bracket.before.push(lanes.each_chunk(lanes.load_into(lanes.chunk_of(&register), &place, &ty)));
                bracket
                    .after
                    .extend(writes.then(|| lanes.each_chunk(lanes.store_from(lanes.chunk_of(&register), &place, &ty))));
                Register::Vectors(register)
            }
            _ => {
                let (register, declaration) = c::temporary(&name, place.to_c());
                bracket.before.push(declaration);
                bracket.after.extend(writes.then(|| c::set(place.to_c(), c::name(&register))));
                Register::Scalar(register)
            }
        };
        Rc::make_mut(&mut inner.registers).insert(place, register);
    }
}
