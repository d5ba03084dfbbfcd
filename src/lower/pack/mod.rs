//! `pack(B: j_tile)`: each iteration of that loop copies what it touches of `B` to a buffer, in the order of use.
//!
//! A subscript that a block of width `w` moves along is cut into panels of `w`, and the offset in the panel goes last.
//! For `B[k][j]` under `vectorize(j: 8)` the buffer is so `[j / 8][k][j % 8]`, and is read from start to end.

mod copy;
mod layout;

use self::copy::Copier;
use self::layout::{Axis, Layout, arranged, axes_of};
use super::buffer::{Buffer, Span, is_large};
use super::frame::Frame;
use super::placed::{Placed, Site};
use super::promote::Bracket;
use super::{Generator, Refusal};
use crate::algebra::{Cond, Poly, Var};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::isl::Set;
use crate::nest::{Access, Aliasing, Place, Sameness};
use crate::schedule::Level;
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;
use itertools::Itertools;
use std::cell::Cell;
use std::rc::Rc;

/// An access, as the position of its leaf and its own position there.
type At = (usize, usize);

impl<'g> Generator<'g> {
    pub(super) fn pack(&mut self, leaves: &mut [Placed<'g>], level: &Level, frame: &Frame) -> Result<Bracket, Refusal> {
        let mut bracket = Bracket::default();
        for (clause, array) in &level.marks.packs {
            let is_named = |site: &Site| {
                site.touches()
                    && site.access.is_named(&array.name)
                    && !site.access.is_named_scalar()
                    && site.original.is_some()
            };
            let named = leaves
                .iter()
                .enumerate()
                .flat_map(|(leaf, own)| own.accesses.iter().positions(is_named).map(move |site| (leaf, site)))
                .collect_vec();
            let families = named
                .into_iter()
                .into_group_map_by(|&(leaf, site)| leaves[leaf].accesses[site].access.place.family())
                .into_values()
                .sorted();
            self.note_idle(
                *clause,
                Diagnostic::new(
                    Code::NothingToDo,
                    format!("the `{}` loop has no element of `{}` to copy", level.name(), array.name),
                ),
            );
            for family in families.collect_vec() {
                let groups = self.shareable(&family, leaves, frame).map_err(|skip| Refusal(Some(*clause), skip))?;
                for (group, at) in groups.iter().zip(0..) {
                    match self.pack_group(
                        group,
                        leaves,
                        frame,
                        &format!("{clause} {:?} {at}", family[0]),
                        &mut bracket,
                    )? {
                        Ok(()) => self.note_done(*clause),
                        Err(skip) => {
                            _ = self
                                .outcomes
                                .entry(*clause)
                                .and_modify(|outcome| *outcome = outcome.take().map(|_| skip))
                        }
                    }
                }
            }
        }
        Ok(bracket)
    }

    /// The accesses of one array, grouped by the buffer that they will share, once nothing else can reach its elements.
    fn shareable(&mut self, family: &[At], leaves: &[Placed<'g>], frame: &Frame) -> Result<Vec<Vec<At>>, Skip> {
        let site = |&(leaf, site): &At| &leaves[leaf].accesses[site];
        // In a factorisation, the rows that are only read are worth packing apart from those that are updated.
        let stores = family.iter().filter(|at| site(at).access.writes).collect_vec();
        let as_use = |at: &At| (&leaves[at.0].active, site(at));
        let is_read_only = |at: &&At| {
            !site(at).access.writes
                && !stores.iter().any(|store| site(store).access.place == site(at).access.place)
                && stores.iter().all(|store| self.are_apart(as_use(at), as_use(store), false, frame, frame))
        };
        let read_only =
            if stores.is_empty() { Vec::new() } else { family.iter().filter(is_read_only).copied().collect_vec() };
        let (whole, family) = (family, if read_only.is_empty() { family } else { &read_only });
        let writes = family.iter().any(|at| site(at).access.writes);
        let is_held = |site: &Site| {
            Frame::copies(&frame.jams).iter().any(|copy| frame.registers.contains_key(&site.access.place.map(copy)))
        };
        let is_packable = |site: &Site| {
            site.access.hole.is_some()
                && site.access.place.is_printable()
                && !is_held(site)
                && !matches!(site.access.ty.kind, TypeKind::BitField(_))
        };
        let others =
            leaves.iter().enumerate().flat_map(|(leaf, own)| (0..own.accesses.len()).map(move |site| (leaf, site)));
        for (own, other) in family.iter().cartesian_product(others.collect_vec()) {
            let (Some(a), Some(b)) = (site(own).original, site(&other).original) else { continue };
            let is_apart = match self.nest.aliasing(a, b, &self.cx.promises) {
                _ if !site(&other).touches() || !(writes || b.writes) => true,
                Aliasing::Never => true,
                Aliasing::SameRoot if !writes && whole.contains(&other) => true,
                // Subscripts that can't be compared could give one element two positions in the buffer.
                Aliasing::SameRoot => {
                    family.contains(&other)
                        && self.nest.same_location(a, b, Sameness::OneRoot).exact
                        && is_packable(site(&other))
                        && self.obligations.require_whole_shape(a, b)
                }
                _ if self.nest.is_promised_independent(a, b, &self.cx.promises) => true,
                Aliasing::Checkable => self.obligations.require_apart(a, b, None),
                Aliasing::Always => false,
            };
            if !is_apart {
                let skip = Diagnostic::new(
                    Code::NoPrivateCopy,
                    format!("`{}` may reach the elements of `{}` while they are in the buffer", b.source, a.name()),
                );
                return Err(skip.label(b.span, ""));
            }
        }
        // Reads at different distances from each other have nothing to gain from one buffer.
        let pattern = |at: &At| {
            (!writes).then(|| {
                site(at)
                    .access
                    .place
                    .map(&|index| index.partition(|monomial, _| !monomial.iter().all(|atom| atom.is_invariant())).0)
            })
        };
        let mut groups = IndexMap::<_, Vec<At>>::new();
        family
            .iter()
            .filter(|at| is_packable(site(at)))
            .for_each(|at| groups.entry(pattern(at)).or_default().push(*at));
        Ok(groups.into_values().collect())
    }

    /// The inner error is why these accesses stay as they are.
    fn pack_group(
        &mut self,
        group: &[At],
        leaves: &mut [Placed<'g>],
        frame: &Frame,
        purpose: &str,
        bracket: &mut Bracket,
    ) -> Result<Result<(), Skip>, Refusal> {
        let accesses = group.iter().map(|&(leaf, site)| leaves[leaf].accesses[site].access.clone()).collect_vec();
        let whens =
            group.iter().zip(&accesses).map(|(&(leaf, _), access)| &leaves[leaf].active & &access.domain).collect_vec();
        let first = &accesses[0];
        let refusal = |why: &str| {
            Ok(Err(Diagnostic::new(Code::NoPrivateCopy, format!("`{}` {why}", first.source)).label(first.span, "")))
        };
        let Some(axes) = axes_of(&accesses) else {
            return refusal("has subscripts that aren't affine, or that differ in form from the array's others");
        };
        let layout = |axis: &Axis| {
            let span = Span::of(&whens.iter().cloned().zip(axis.subscripts.clone()).collect_vec(), frame)?;
            let (subscript, loops) = (&axis.subscripts[0], &leaves[group[0].0].loops);
            let moving = loops
                .iter()
                .enumerate()
                .skip(frame.depth())
                .filter(|(_, (var, _))| subscript.mentions(var))
                .collect_vec();
            let block = moving
                .iter()
                .exactly_one()
                .ok()
                .filter(|(_, (var, _))| subscript.slope(var) == Some(1) && axis.subscripts.iter().all_equal())
                .and_then(|(_, (_, level))| level.marks.block);
            let depth = if subscript.any_var(|var| frame.is_lane(var)) {
                usize::MAX
            } else {
                moving.last().map_or(0, |(depth, _)| *depth)
            };
            let starts_late = |part: &Cond| {
                let is_start =
                    |value: &Poly| moving.iter().any(|(_, (var, _))| value.slope(var).is_none_or(|slope| slope > 0));
                part.any_poly(is_start) && part.vars().iter().filter(|var| !frame.is_fixed(var)).count() > 1
            };
            let is_aligned = !Set::of(&whens[0]).given(&frame.context).conjuncts().iter().any(starts_late);
            Some(Layout { var: Var::iterator(&format!("{}_at", first.name())), span, depth, block, is_aligned })
        };
        let Some(layouts) = axes.iter().map(layout).collect::<Option<Vec<_>>>() else {
            return refusal("has no bounds in this loop");
        };
        let touched = |test: &dyn Fn(&Access) -> bool| {
            let image = |at: usize| {
                let here =
                    Cond::all(axes.iter().zip(&layouts).map(|(axis, layout)| axis.subscripts[at].equals(&layout.var)));
                Set::of(&(&whens[at] & frame.lane_bounds() & here))
                    .eliminate(|var| !frame.is_fixed(var) && !layouts.iter().any(|layout| layout.var == *var))
            };
            Set::union_of(accesses.iter().positions(test).map(image)).intersect(&frame.context)
        };
        let (read, written) = (touched(&|access| access.reads), touched(&|access| access.writes));
        if !read.is_subset(&touched(&|access| access.certain)) {
            return refusal("is read only under a condition, so the elements may not all exist");
        }
        let needs_flags = !written.is_subset(&touched(&|access| access.writes && access.certain));

        let element = TypeName::of_value(&first.place.map(&|_| Poly::zero()).to_c());
        let in_panels = |length: &Poly, width| (length.ceil(width), width.into());
        let mut lengths = arranged(&layouts, |layout, _| layout.span.length.clone(), in_panels);
        // A small call would spend its time on mapping a whole tile's memory. The outermost length is no stride.
        if is_large(&lengths, &element, frame) {
            lengths[0] = arranged(&layouts, |layout, _| layout.span.needed_length(), in_panels).swap_remove(0);
        }
        // Long rows that are a power of two apart would all fall into a few sets of the cache.
        if let [_, .., row] = &mut lengths[..]
            && row.as_constant().is_some_and(|length| length >= 64 && length % 32 == 0)
        {
            *row = &*row + 8;
        }
        let buffer = self.buffer(
            &format!("{}_packed", first.name()),
            purpose.to_owned(),
            &element,
            lengths.clone(),
            frame,
            &mut bracket.before,
        )?;
        let byte = TypeName::from(IntType::unsigned(Rank::Char));
        let flags = needs_flags
            .then(|| {
                self.buffer(
                    &format!("{}_written", first.name()),
                    format!("{purpose} flags"),
                    &byte,
                    lengths,
                    frame,
                    &mut bracket.before,
                )
            })
            .transpose()?;
        let place_in = |buffer: &Buffer, subscript: &dyn Fn(usize) -> Poly| {
            buffer.at(&arranged(
                &layouts,
                |layout, at| subscript(at) - &layout.span.origin,
                |offset, width| (offset.floor(width), offset.modulo(width)),
            ))
        };
        let at_vars = |at: usize| Poly::from(&layouts[at].var);
        let slot = Cell::new(0);
        let source = first.place.map(&|_| {
            let own = slot.replace(slot.get() + 1);
            axes.iter()
                .enumerate()
                .filter(|(_, axis)| axis.slot == own)
                .map(|(at, axis)| &axis.stride * at_vars(at))
                .sum()
        });
        let copier =
            Copier { template: &leaves[group[0].0].loops, layouts: &layouts, axes: &axes, example: first, frame };
        bracket.before.extend(copier.copy(self, &read, place_in(&buffer, &at_vars), source.clone(), None)?);
        if let Some(flags) = &flags {
            let start = flags.at(&[]).address_to_c();
            bracket.before.push(c::stmt(c::builtin(
                "__builtin_memset",
                Type::void(),
                vec![start, c::int(0), flags.length().to_c()],
            )));
        }
        bracket.after.extend(copier.copy(
            self,
            &written,
            source,
            place_in(&buffer, &at_vars),
            flags.as_ref().map(|flags| place_in(flags, &at_vars)),
        )?);

        for (member, &(leaf, site)) in group.iter().enumerate() {
            let subscript = |at: usize| axes[at].subscripts[member].clone();
            leaves[leaf].accesses[site].relocate(place_in(&buffer, &subscript));
            if let Some(flags) = flags.as_ref().filter(|_| accesses[member].writes) {
                flag_store(&mut leaves[leaf], site, place_in(flags, &subscript));
            }
        }
        Ok(Ok(()))
    }
}

/// Makes a store to the buffer also set its element's flag.
fn flag_store(leaf: &mut Placed, site: usize, place: Place) {
    let flag = Symbol::local("written", IntType::unsigned(Rank::Char).into());
    let store = leaf.accesses[site].access.clone();
    let hole = c::name(store.hole.as_ref().expect("a packed access has a hole"));
    let flagged = c::deref(c::comma(c::assign(c::name(&flag), c::int(1)), c::address_of(hole.clone())));
    Rc::make_mut(&mut leaf.body).replace(&mut |part| (*part == hole).then(|| flagged.clone()));
    leaf.accesses.push(Site {
        access: Access { ty: flag.ty.clone(), hole: Some(flag), place, reads: false, reduction: None, ..store },
        original: None,
    });
}
