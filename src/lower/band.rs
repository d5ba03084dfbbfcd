//! One loop of the schedule as a C loop for each of its stretches, with what its marks ask for around and inside them.

use super::frame::Frame;
use super::placed::Placed;
use super::range::Range;
use super::stretch::{Stretch, Subject, aligning_head, plan};
use super::vector::Lanes;
use super::{Generator, Lowered, Refusal, only_if};
use crate::algebra::{Atom, Cond, Poly, Var};
use crate::isl::Set;
use crate::pragma::{Factor, Shape};
use crate::sema::Context;
use crate::shape;
use crate::source::{Compiler, Target};
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;
use std::rc::Rc;

/// The values of the frame's variables and `vars` for which some lane of a leaf runs.
pub fn values_of(leaves: &[Placed], vars: &[Var], frame: &Frame) -> Set {
    projected(leaves.iter().map(|leaf| &leaf.active), vars, frame)
}

/// The same for the loops around the leaves, whatever the conditions in them; `None` if there are no conditions.
pub fn limits_of(leaves: &[Placed], var: &Var, frame: &Frame) -> Option<Set> {
    let passed = leaves.iter().map(|leaf| leaf.passed.as_ref().unwrap_or(&leaf.active));
    leaves.iter().any(|leaf| leaf.passed.is_some()).then(|| projected(passed, std::slice::from_ref(var), frame))
}

fn projected<'c>(domains: impl Iterator<Item = &'c Cond>, vars: &[Var], frame: &Frame) -> Set {
    Set::union_of(domains.unique().map(|domain| {
        Set::of(&(domain & frame.lane_bounds())).eliminate(|var| !frame.is_fixed(var) && !vars.contains(var))
    }))
}

impl<'g> Generator<'g> {
    pub(super) fn band(&mut self, mut leaves: Vec<Placed<'g>>, frame: &Frame) -> Lowered {
        if let Some(test) = take_invariant_predicate(&mut leaves, frame) {
            return Ok(vec![c::if_then(test, c::sequence(self.band(leaves, frame)?))]);
        }
        let (var, level) = leaves[0].loops[frame.depth()].clone();
        if let Some(count) = level.marks.coalesce {
            return self.coalesced(leaves, count, frame);
        }
        let mut values = values_of(&leaves, std::slice::from_ref(&var), frame);
        if let Some((low, high)) = &level.marks.extend {
            values = values.union(&Set::of(&Poly::from(&var).within(low, high - 1)));
        }
        let limits = || limits_of(&leaves, &var, frame).filter(|_| level.marks.extend.is_none());
        let is_blocked = level.marks.block.is_some();
        let Some(range) = Range::of(&values, &limits, &var, &frame.context, level.step, is_blocked) else {
            return Ok(Vec::new());
        };
        let frame = frame.knowing(&range.guard);
        let subject = Subject { leaves: &leaves, var: &var, level: &level, range: &range };
        let code = match self.library_call(&subject, &frame) {
            Some(call) => call,
            None => {
                let loops = self.stretches(&subject, &frame)?;
                self.with_matrix_multiply(loops, &subject, &frame)
            }
        };
        Ok(only_if(&range.guard, code))
    }

    fn stretches(&mut self, subject: &Subject<'_, 'g>, frame: &Frame) -> Lowered {
        let Subject { var, level, range, .. } = *subject;
        let mut plan = plan(subject, frame);
        let mut code = Vec::new();
        // A compound end is worked out once, however many loops test it.
        for end in plan.iter().map(|stretch| stretch.last.clone()).unique().collect_vec() {
            if end.any_monomial(|monomial| monomial.iter().any(|atom| !matches!(atom, Atom::Var(_)))) {
                let last = Var::fixed(&format!("{}_last", level.name()));
                code.push(declare(&last, &end));
                plan.iter_mut().filter(|stretch| stretch.last == end).for_each(|stretch| stretch.last = (&last).into());
            }
        }
        if let Some((head, declaration)) = aligning_head(subject, &plan, frame) {
            code.push(declaration);
            plan.insert(0, head);
        }
        let has_lanes = !frame.lanes().is_empty() || level.marks.block.is_some_and(|block| block.is_vector);
        let is_alone = plan.len() == 1 && level.marks.promotes.is_empty() && !has_lanes;
        code.extend((!is_alone).then(|| declare(var, &range.first)));
        for stretch in &plan {
            code.extend(self.stretch(subject, stretch, is_alone.then(|| declare(var, &range.first)), frame)?);
        }
        Ok(if code.len() > 1 { vec![c::block(code)] } else { code })
    }

    fn stretch(&mut self, subject: &Subject<'_, 'g>, stretch: &Stretch, init: Option<Stmt>, frame: &Frame) -> Lowered {
        let Subject { var, level, range, .. } = *subject;
        let (value, width) = (Poly::from(var), i128::from(stretch.width));
        let far = &value + (width - 1) * range.step;
        let known = &range.inside & &stretch.known;
        let mut inner = frame.inside(var, &(known.substitute(var, &far) & known));
        inner.is_fringe |= stretch.is_fringe;
        inner.is_remainder |= !stretch.is_main;
        if inner.context.is_empty() {
            return Ok(init.into_iter().collect());
        }
        let mut leaves = blocked(subject, stretch, &mut inner, self.cx);
        let nodes = self.nodes;
        let test = range.reaches(&far, &stretch.last);
        let is_threaded = level.marks.parallel.is_some() && stretch.is_main;
        inner.is_threaded |= is_threaded;
        let threads = is_threaded.then(|| self.share_out(&mut leaves, level, frame)).transpose()?;
        let registers = if is_threaded || init.is_some() {
            Default::default()
        } else {
            self.promote(&leaves, level, frame, &mut inner)
        };
        let mut body = self.prefetches(&leaves, subject, stretch, &inner);
        let packing = self.pack(&mut leaves, level, &inner)?;
        body.extend(packing.before);
        body.extend(self.body(leaves, &inner)?);
        body.extend(packing.after);
        let lanes = inner.vector.as_ref().filter(|_| frame.vector.is_none());
        // How wide the intermediate values are shows only once the code has been made.
        if let Some(lanes) = lanes.filter(|lanes| lanes.widest() > lanes.lane_bytes) {
            self.nodes = nodes;
            return self.stretch(subject, &Stretch { lane_bytes: lanes.widest(), ..stretch.clone() }, init, frame);
        }

        let naming =
            if stretch.is_main && level.is_visible() { Naming::Given(level.names.clone()) } else { Naming::Hidden };
        let step = c::advance(c::name(var.symbol()), (width * range.step) as i64);
        let looped = |init| {
            c::for_loop(init, Some(test.to_c()), Some(step.clone()), c::sequence(body.clone()), naming.clone())
                .at(level.span)
        };
        let code = match threads {
            Some(threads) => threads.around(&looped, init, subject, stretch),
            None => {
                let mut looped = looped(init);
                self.unroll(&mut looped, subject, stretch, &inner)?;
                if registers.before.is_empty() {
                    vec![looped]
                } else {
                    only_if(&test, [registers.before, vec![looped], registers.after].concat())
                }
            }
        };
        Ok(lanes.map_or(code.clone(), |lanes| vec![c::block([lanes.declarations(&code), code].concat())]))
    }

    fn unroll(
        &mut self,
        looped: &mut Stmt,
        subject: &Subject,
        stretch: &Stretch,
        inner: &Frame,
    ) -> Result<(), Refusal> {
        let Subject { var, level, range, .. } = *subject;
        for &(clause, factor) in level.marks.unrolls.iter().filter(|_| stretch.is_main) {
            let most = || {
                let outer = Cond::all(
                    inner
                        .loops
                        .iter()
                        .filter(|outer| *outer != var)
                        .map(|outer| Poly::from(outer).equals(&outer.twin())),
                );
                let known = inner.context.to_cond();
                let span = Set::of(&(known.twin() & &known & known.facts() & outer))
                    .greatest_constant(&(Poly::from(&var.twin()) - var))?;
                u32::try_from(span / (range.step.abs() * i128::from(stretch.width)) + 1)
                    .ok()
                    .filter(|most| *most < 1 << 30)
            };
            let mut outcome = Ok(());
            // After one unrolling, the loop over the groups is the first in what that made.
            let mut is_done = false;
            looped.edit(&mut |stmt| {
                if !is_done && stmt.as_loop().is_some() {
                    is_done = true;
                    outcome = match (factor, (factor == Factor::Full).then(most).flatten()) {
                        (Factor::Full, Some(most)) => shape::unroll::fully(stmt, most, self.cx),
                        _ => shape::apply(&Shape::Unroll(None, factor), stmt, self.cx),
                    };
                }
                !is_done
            });
            outcome.map_err(|skip| Refusal(Some(clause), skip))?;
            self.account_for(std::slice::from_ref(looped))?;
        }
        Ok(())
    }
}

pub fn declare(var: &Var, value: &Poly) -> Stmt {
    c::declare(&IntType::wide().into(), var.symbol(), Some(value.to_c()))
}

/// The outcome of an `if` around all of the loop, if that is the same throughout, with the leaves relieved of it.
fn take_invariant_predicate(leaves: &mut [Placed], frame: &Frame) -> Option<Expr> {
    let first = leaves[0].predicates.first()?.clone();
    let place_in = |leaf: &Placed| {
        let own = leaf.predicates.first().filter(|own| own.cell == first.cell && own.negated == first.negated)?;
        Some(leaf.access_of(Node::from(&own.test).symbols().first()?)?.place.clone())
    };
    let place = leaves.iter().map(place_in).all_equal_value().ok()??;
    // A leaf that doesn't run at all may have no outcome to read, so the loop's own guard isn't enough.
    (place.is_printable() && !place.any_poly(|index| index.any_var(|var| !frame.is_fixed(var)))).then_some(())?;
    let runs = values_of(leaves, &[], frame).given(&frame.context);
    let test = leaves[0].fill(&first.test, &|place| frame.element(place));
    leaves.iter_mut().for_each(|leaf| drop(leaf.predicates.remove(0)));
    Some(if runs.is_true() { test } else { c::and(runs.to_c(), test) })
}

/// The leaves for a whole block of the stretch, with the block's lanes added to the frame.
fn blocked<'g>(subject: &Subject<'_, 'g>, stretch: &Stretch, inner: &mut Frame, cx: &Context) -> Vec<Placed<'g>> {
    let Subject { leaves, var, level, range } = *subject;
    let Some(block) = level.marks.block.filter(|_| stretch.width > 1) else { return leaves.to_vec() };
    let lane = Var::iterator(&format!("{}_lane", level.name()));
    let has_inner_vector = leaves.iter().any(|leaf| {
        leaf.loops[inner.depth()..].iter().any(|(_, level)| level.marks.block.is_some_and(|block| block.is_vector))
    });
    let is_vector = block.is_vector
        && !has_inner_vector
        && stretch.width.is_multiple_of(2)
        && Target::current().compiler != Compiler::Tcc;
    // A vector's lanes rise with the loop's value, so that memory is read the right way round.
    let offset =
        if is_vector && range.step < 0 { Poly::from(i128::from(stretch.width) - 1) - &lane } else { Poly::from(&lane) };
    match is_vector {
        true => inner.vector = Some(Rc::new(Lanes::new(lane.clone(), subject, stretch, cx))),
        false => inner.jams.push((lane.clone(), stretch.width)),
    }
    // A panel of a packed buffer is the same for the whole block if the blocks start where the panels do.
    let mut panels = Vec::new();
    let is_panel = |atom: &Atom| match atom {
        Atom::Floor(value, by)
            if *by == i128::from(block.width)
                && stretch.is_aligned
                && range.step == 1
                && value.slope(var) == Some(1) =>
        {
            value.is_affine()
                && !value.any_var(|other| !inner.is_fixed(other))
                && inner.context.implies(&value.substitute(var, &range.first).modulo(*by).equals(0))
        }
        _ => false,
    };
    for site in leaves.iter().flat_map(|leaf| &leaf.accesses) {
        site.access.place.for_each_poly(&mut |index| {
            panels.extend(index.terms().flat_map(|(monomial, _)| monomial).filter(|atom| is_panel(atom)).cloned())
        });
    }
    let moved = |atom: &Atom| match atom {
        Atom::Var(own) if own == var => Some(Poly::from(var) + &offset * range.step),
        _ => panels.contains(atom).then(|| atom.clone().into()),
    };
    leaves.iter().map(|leaf| leaf.map(&|value| value.replace(&moved))).collect()
}
