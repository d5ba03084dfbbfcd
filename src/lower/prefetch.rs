//! `prefetch(A, 16)`: asks for what the iteration 16 ahead will touch of `A`, if there is such an iteration.

use super::frame::Frame;
use super::placed::Placed;
use super::stretch::{Stretch, Subject};
use super::{Generator, only_if};
use crate::algebra::{Poly, Var};
use crate::diagnostics::{Code, Diagnostic};
use crate::isl::Set;
use crate::nest::Access;
use crate::sema::effects::Effects;
use crate::source::{Compiler, Target};
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;

const CACHE_LINE: u64 = 64;

impl<'g> Generator<'g> {
    pub(super) fn prefetches(
        &mut self,
        leaves: &[Placed<'g>],
        subject: &Subject,
        stretch: &Stretch,
        frame: &Frame,
    ) -> Vec<Stmt> {
        let Subject { var, level, range, .. } = *subject;
        let mut code = Vec::new();
        for (clause, array, distance) in level.marks.prefetches.iter().filter(|_| stretch.is_main) {
            let ahead = Poly::from(var) + range.step * i128::from(stretch.width) * i128::from(*distance);
            let is_wanted = |access: &Access| {
                !access.is_named_scalar() && array.as_ref().is_none_or(|array| access.is_named(&array.name))
            };
            let mut requests = Vec::new();
            for leaf in leaves {
                // An inner loop's first iteration stands for all of them.
                let mut later = leaf.substitute(var, &ahead);
                for (inner, _) in leaf.loops.iter().skip(frame.depth()) {
                    let first = Set::of(&later.active)
                        .least(&inner.into(), |other| !leaf.is_inner(other, frame.depth()))
                        .unwrap_or_default();
                    later = later.substitute(inner, &first);
                }
                let size = leaf
                    .accesses
                    .iter()
                    .filter(|site| is_wanted(&site.access))
                    .filter_map(|site| site.access.ty.size())
                    .max()
                    .unwrap_or(8);
                let lines = frame
                    .vector
                    .iter()
                    .map(|lanes| (lanes.var.clone(), (u64::from(lanes.width) * size).div_ceil(CACHE_LINE) as u32));
                let spread = |later: Placed<'g>| {
                    frame.vector.iter().fold(later, |later, lanes| {
                        later.substitute(&lanes.var, &(Poly::from(&lanes.var) * i128::from((CACHE_LINE / size).max(1))))
                    })
                };
                let later = spread(later);
                for copy in Frame::copies(&frame.jams.iter().cloned().chain(lines).collect_vec()) {
                    let later = later.map(&copy);
                    let exists = Set::of(&later.active).given(&frame.context);
                    requests.extend(
                        self.addresses(&later, var, &is_wanted).into_iter().map(|address| (exists.clone(), address)),
                    );
                }
            }
            match (clause, requests.is_empty()) {
                (None, _) => {}
                (Some(clause), true) => self.note_idle(
                    *clause,
                    Diagnostic::new(
                        Code::NothingToDo,
                        format!("no such address both moves with `{}` and is known ahead of time", level.name()),
                    ),
                ),
                (Some(clause), false) => self.note_done(*clause),
            }
            for (exists, group) in &requests.into_iter().unique().chunk_by(|(exists, _)| exists.clone()) {
                let calls = group.map(|(_, (address, writes))| {
                    c::stmt(c::builtin("__builtin_prefetch", Type::void(), vec![address, c::int(writes.into())]))
                });
                code.extend(only_if(&exists, calls.filter(|_| Target::current().compiler != Compiler::Tcc).collect()));
            }
        }
        code
    }

    /// The addresses of a statement's wanted accesses that move with `var`, and whether each is written.
    fn addresses(&self, leaf: &Placed, var: &Var, is_wanted: &dyn Fn(&Access) -> bool) -> Vec<(Expr, bool)> {
        let accesses = leaf
            .accesses
            .iter()
            .map(|site| &site.access)
            .filter(|access| is_wanted(access) && !matches!(access.ty.kind, TypeKind::BitField(_)));
        let address = |access: &Access| match access.place.is_printable() {
            // Forming the address of a row's element loads the row's pointer.
            true => (access.place.mentions(var)
                && (access.certain || !matches!(access.place.root, crate::nest::Root::Rows(_)))
                && access.domain.is_true())
            .then(|| access.place.address_to_c()),
            false => self.indirect_address(leaf, access),
        };
        accesses.filter_map(|access| Some((address(access)?, access.writes))).collect()
    }

    /// For `table[index[i]]`, where the index is certain to be loaded and nothing in the nest changes it.
    fn indirect_address(&self, leaf: &Placed, access: &Access) -> Option<Expr> {
        let element = Node::from(&*leaf.body).find(|node| match node {
            Node::Expr(part) if part.span == access.span && matches!(part.kind, ExprKind::Index(..)) => Some(part),
            _ => None,
        })?;
        let is_early =
            |symbol: &Symbol| match leaf.accesses.iter().find(|site| site.access.hole.as_ref() == Some(symbol)) {
                Some(site) => site.original.is_some_and(|load| {
                    let is_changed =
                        self.nest.accesses().any(|store| store.writes && store.place.family() == load.place.family());
                    load.certain && site.access.domain.is_true() && load.place.is_printable() && !is_changed
                }),
                None => !crate::sema::flow::declared_in(&*leaf.body).contains(symbol),
            };
        let ExprKind::Index(base, index) = &element.kind else { return None };
        let has_own_loads = Node::from(index).any_expr(|part| {
            matches!(
                part.kind,
                ExprKind::Index(..)
                    | ExprKind::Unary(UnaryOp::Deref, _)
                    | ExprKind::Member { .. }
                    | ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, ..)
            )
        });
        (Node::from(element).symbols().iter().all(is_early)
            && base.as_symbol().is_some()
            && !has_own_loads
            && Effects::of(element, self.cx).is_pure())
        .then_some(())?;
        // As integers, since the original may never use this index.
        let [base, index] =
            [base, index].map(|part| c::cast(IntType::size(), leaf.fill(part, &crate::nest::Place::to_c)));
        let bytes = c::mul(index, c::size_of(leaf.fill(element, &crate::nest::Place::to_c)));
        Some(c::cast(TypeName::of(&Type::void().pointer_to())?, c::add(base, bytes)))
    }
}
