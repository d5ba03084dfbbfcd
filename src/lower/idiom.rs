//! `idiom`: a loop that copies or fills consecutive elements becomes `memcpy`, `memmove` or `memset`.

use super::frame::Frame;
use super::stretch::Subject;
use super::{Generator, only_if};
use crate::diagnostics::{Code, Diagnostic};
use crate::nest::{Aliasing, Place, Step, Transfer};
use crate::syntax::build as c;
use crate::syntax::*;

impl<'g> Generator<'g> {
    pub(super) fn library_call(&mut self, subject: &Subject<'_, 'g>, frame: &Frame) -> Option<Vec<Stmt>> {
        let Subject { leaves, var, level, range } = *subject;
        let clause = level.marks.idiom?;
        let why = format!("the `{}` loop doesn't copy or fill consecutive elements", level.name());
        self.note_idle(clause, Diagnostic::new(Code::NothingToDo, why).label(level.span, ""));
        let [leaf] = leaves else { return None };
        (frame.lanes().is_empty()
            && frame.registers.is_empty()
            && frame.context.and(&range.inside).implies(&leaf.active))
        .then_some(())?;
        // Elements per iteration, if only the last subscript moves.
        let pace = |place: &Place| {
            let (Step::Index(index), array) = place.path.split_last()? else { return None };
            let is_fixed =
                place.is_printable() && !Place { root: place.root.clone(), path: array.to_vec() }.mentions(var);
            index.slope(var).map(|slope| slope * range.step).filter(|pace| is_fixed && pace.abs() == 1)
        };
        let count = ((&range.last - &range.first) * range.step.signum()).floor(range.step.abs()) + 1;
        let lowest = |place: &Place, pace: i128| {
            let first = place.map(&|index| index.substitute(var, &range.first)).advanced(&((&count - 1) * pace.min(0)));
            // clang takes a sum to be aligned for its type, which an element in a packed struct needn't be.
            let is_in_struct = first.path.iter().any(|step| matches!(step, Step::Field(_) | Step::Overlay(_)));
            if is_in_struct { c::address_of(first.to_c()) } else { first.address_to_c() }
        };
        let (Transfer::Copy(store, _) | Transfer::Fill(store, _)) = leaf.statement?.as_transfer()?;
        let (target, pace_of_store) = (&leaf.accesses[store], pace(&leaf.accesses[store].access.place)?);
        let (function, operand) = match leaf.statement?.as_transfer()? {
            Transfer::Fill(_, byte) => ("memset", byte),
            Transfer::Copy(_, load) => {
                let source = &leaf.accesses[load];
                (pace(&source.access.place)? == pace_of_store).then_some(())?;
                let is_apart = target
                    .original
                    .zip(source.original)
                    .is_some_and(|(a, b)| self.nest.aliasing(a, b, &self.cx.promises) == Aliasing::Never);
                (if is_apart { "memcpy" } else { "memmove" }, lowest(&source.access.place, pace_of_store))
            }
        };
        let own = self.cx.function.symbol.name.trim_start_matches('_');
        if own == function || (function != "memset" && matches!(own, "memcpy" | "memmove")) {
            let why = format!("the loop is inside `{own}` itself");
            self.outcomes[&clause].iter_mut().for_each(|skip| skip.message.clone_from(&why));
            return None;
        }
        self.note_done(clause);
        let start = lowest(&target.access.place, pace_of_store);
        let bytes = c::mul(c::cast(IntType::size(), count.to_c()), c::size_of(c::deref(start.clone())));
        let call = c::builtin(&format!("__builtin_{function}"), Type::void(), vec![start, operand, bytes]);
        Some(only_if(&count.gt(0), vec![c::stmt(call).at(leaf.body.span)]))
    }
}
