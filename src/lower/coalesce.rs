//! One loop over the box that holds several perfectly nested ones.

use super::band::{declare, limits_of, values_of};
use super::frame::Frame;
use super::placed::Placed;
use super::range::Range;
use super::{Generator, Lowered, only_if};
use crate::algebra::{Cond, Poly, Var};
use crate::syntax::build as c;
use crate::syntax::*;

impl<'g> Generator<'g> {
    pub(super) fn coalesced(&mut self, leaves: Vec<Placed<'g>>, count: usize, frame: &Frame) -> Lowered {
        let loops = leaves[0].loops[frame.depth()..frame.depth() + count].to_vec();
        // Every extent is positive here, so their product is the number of points in the box.
        let runs = values_of(&leaves, &[], frame).given(&frame.context);
        let outer = frame.knowing(&runs);
        let (mut inner, mut code, mut digits) = (outer.clone(), Vec::new(), Vec::new());
        for (var, level) in &loops {
            let Some(range) = Range::of(
                &values_of(&leaves, std::slice::from_ref(var), &outer),
                &|| limits_of(&leaves, var, &outer),
                var,
                &outer.context,
                level.step,
                false,
            ) else {
                return Ok(Vec::new());
            };
            let extent = Var::iterator(&format!("{}_count", level.name()));
            code.push(declare(
                &extent,
                &(((&range.last - &range.first) * range.step.signum()).floor(range.step.abs()) + 1),
            ));
            let bounds = Cond::all(range.inside.conjuncts().iter().filter(|part| part.mentions(var)).cloned());
            inner = inner.inside(var, &bounds);
            digits.push((var, extent, range));
        }
        let level = &loops[0].1;
        let flat = Var::iterator(&format!("{}_flat", level.name()));
        let (mut body, mut rest) = (Vec::new(), c::name(flat.symbol()));
        for (at, (var, extent, range)) in digits.iter().enumerate().rev() {
            let (digit, extent) = (Var::iterator("digit"), c::name(extent.symbol()));
            let own = if at == 0 { rest.clone() } else { c::rem(rest.clone(), extent.clone()) };
            let value = (&range.first + Poly::from(&digit) * range.step).to_c().substitute(digit.symbol(), &own);
            body.insert(0, c::declare(&IntType::wide().into(), var.symbol(), Some(value)));
            rest = c::div(rest, extent);
        }
        let mut leaves = leaves;
        let packing = self.pack(&mut leaves, &loops[count - 1].1, &inner)?;
        body.extend([packing.before, self.body(leaves, &inner)?, packing.after].concat());
        let total =
            digits.iter().map(|(_, extent, _)| c::name(extent.symbol())).reduce(c::mul).expect("there are loops");
        let (test, step) = (c::lt(c::name(flat.symbol()), total), c::advance(c::name(flat.symbol()), 1));
        let looped = c::for_loop(
            Some(declare(&flat, &Poly::zero())),
            Some(test),
            Some(step),
            c::block(body),
            Naming::Given(level.names.clone()),
        )
        .at(level.span);
        if let Some(clause) = loops.iter().find_map(|(_, level)| {
            level.marks.parallel.or(level.marks.promotes.first().map(|(clause, _)| *clause)).or(level
                .marks
                .prefetches
                .first()
                .and_then(|(clause, ..)| *clause))
        }) {
            self.note_idle(
                clause,
                crate::diagnostics::Diagnostic::new(
                    crate::diagnostics::Code::NothingToDo,
                    "`coalesce` removes its loop",
                )
                .help("write it after `coalesce`"),
            );
        }
        code.push(looped);
        Ok(only_if(&runs, vec![c::block(code)]))
    }
}
