//! `parallel`: shares a loop's iterations out among OpenMP threads.
//!
//! The directives name no variable. What is private is declared inside them, a reduction is folded in under `critical`,
//! and so is `errno`, of which each thread has its own. That section has a name, since a caller may be in the unnamed one.

use super::band::declare;
use super::frame::{Frame, Register};
use super::placed::Placed;
use super::promote::Bracket;
use super::stretch::{Stretch, Subject};
use super::{Generator, Refusal};
use crate::algebra::Poly;
use crate::diagnostics::{Code, Diagnostic};
use crate::nest::{Place, Root};
use crate::schedule::Level;
use crate::sema::foreign;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;

#[derive(Default)]
pub struct Threads {
    outside: Bracket,
    in_each: Bracket,
    /// Iterations may differ in cost, as those of a triangle do.
    is_uneven: bool,
}

fn under(directive: &str, stmt: Stmt) -> Stmt {
    Stmt { pragmas: vec![Pragma::generated(directive)], ..stmt }
}

impl<'g> Generator<'g> {
    pub(super) fn share_out(
        &mut self,
        leaves: &mut [Placed<'g>],
        level: &Level,
        frame: &Frame,
    ) -> Result<Threads, Refusal> {
        let refuse = |why: String| Err(Refusal(level.marks.parallel, Diagnostic::new(Code::NoPrivateCopy, why)));
        if !level.marks.unrolls.is_empty() {
            return refuse(format!(
                "OpenMP needs the `{}` loop in its plain form, so it can't also be unrolled",
                level.name()
            ));
        }
        if let Some(simd) = foreign::directive_around(level.span, "simd", self.cx.function) {
            let skip = Diagnostic::new(Code::MarkedLoop, "OpenMP allows no threads inside a `simd` loop");
            return Err(Refusal(level.marks.parallel, skip.label(simd.span, "this directive")));
        }
        let var = leaves[0].loops[frame.depth()].0.clone();
        let mut threads = Threads {
            is_uneven: leaves
                .iter()
                .flat_map(|leaf| leaf.active.conjuncts())
                .any(|part| part.mentions(&var) && part.vars().iter().filter(|other| !other.is_param()).count() > 1),
            ..Threads::default()
        };
        let sites = || leaves.iter().flat_map(|leaf| &leaf.accesses).map(|site| &site.access);
        let is_shared_sum =
            |access: &&crate::nest::Access| access.reduction.is_some() && !matches!(access.place.root, Root::Cell(_));
        let is_scalar = |place: &Place| {
            leaves.iter().flat_map(|leaf| &leaf.accesses).any(|site| {
                site.access.place == *place && site.original.is_none_or(|original| original.is_named_scalar())
            })
        };
        let sums = sites()
            .filter(is_shared_sum)
            .filter(|access| is_scalar(&access.place))
            .unique_by(|access| &access.place)
            .cloned()
            .collect_vec();
        let sets_errno = sites().any(|access| matches!(access.place.root, Root::Errno(_)));
        for sum in sums {
            let is_in_lanes = matches!(frame.registers.get(&sum.place), Some(Register::Vectors(_)));
            if is_in_lanes || sum.place.any_poly(|index| index.any_var(|var| !frame.is_fixed(var))) {
                return refuse(format!("threads would share the partial sums of `{}`", sum.name()));
            }
            let mut own = leaves
                .iter_mut()
                .flat_map(|leaf| &mut leaf.accesses)
                .filter(|site| site.access.place == sum.place)
                .collect_vec();
            let Some(reduction) =
                sum.reduction.filter(|_| own.iter().all(|site| site.access.reduction == sum.reduction))
            else {
                continue;
            };
            let (partial, declaration) =
                c::temporary(&format!("{}_partial", sum.name()), reduction.identity(&frame.element(&sum.place)));
            threads.in_each.before.push(declaration);
            threads.in_each.after.push(reduction.fold(frame.element(&sum.place), c::name(&partial)));
            own.iter_mut().for_each(|site| site.relocate(Place::whole(Root::Object(partial.clone()))));
        }
        if sets_errno {
            let (outcome, declaration) = c::temporary("errno_after", c::errno());
            threads.outside = Bracket { before: vec![declaration], after: vec![c::set(c::errno(), c::name(&outcome))] };
            threads.in_each.before.push(c::set(c::errno(), c::int(0)));
            threads.in_each.after.push(c::if_then(c::errno(), c::set(c::name(&outcome), c::errno())));
        }
        Ok(threads)
    }
}

impl Threads {
    /// `looped` makes the loop with a given start. With no `init`, later stretches go on from where this one ends.
    pub(super) fn around(
        self,
        looped: &dyn Fn(Option<Stmt>) -> Stmt,
        init: Option<Stmt>,
        subject: &Subject,
        stretch: &Stretch,
    ) -> Vec<Stmt> {
        let Subject { var, range, .. } = *subject;
        let mut own = looped(Some(declare(var, &range.first)));
        // OpenMP wants the bare variable on one side of the test.
        let step = range.step * i128::from(stretch.width);
        let last = &stretch.last - (step - range.step);
        if let StmtKind::Loop(inner) = &mut own.kind {
            inner.condition =
                Some(c::binary(if step > 0 { BinaryOp::Le } else { BinaryOp::Ge }, c::name(var.symbol()), last.to_c()));
        }
        let (own, schedule) = (copy::copy(&own), if self.is_uneven { " schedule(dynamic)" } else { "" });
        let region = if self.in_each.before.is_empty() {
            under(&format!("omp parallel for{schedule}"), own)
        } else {
            let shared = [
                under(&format!("omp for{schedule}"), own),
                under("omp critical(hlo_fold)", c::block(self.in_each.after)),
            ];
            under("omp parallel", c::block([self.in_each.before, shared.into()].concat()))
        };
        let blocks = (((last - &range.first) * step.signum()).floor(step.abs()) + 1).greater(&Poly::zero());
        let skip_done = init.is_none().then(|| c::set(c::name(var.symbol()), (&range.first + blocks * step).to_c()));
        vec![c::block(
            [self.outside.before, vec![region], self.outside.after, skip_done.into_iter().collect()].concat(),
        )]
    }
}
