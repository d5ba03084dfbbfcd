//! Pointers that leave the row, or the member array, that they were made from: `row[j - N]`, `(&A[0][0])[k]`.
//!
//! ISO C forbids that and compilers allow it. The model compares subscripts one by one, so each must be shown to stay
//! in its row, or else the array is seen as flat.

use super::linear::Need;
use super::memory::as_array_of;
use super::needs::Use;
use super::raiser::Raiser;
use super::value::Reference;
use super::{Definition, Place, Root, Step};
use crate::algebra::{Poly, Var};
use crate::syntax::build as c;
use crate::syntax::*;

impl Raiser<'_> {
    /// The same element as the lvalue `source` names, by subscripts that stay in their rows.
    pub(super) fn confined(&mut self, source: &Expr, reference: &Reference) -> Reference {
        let place = &reference.place;
        let by_pointer = place.path.len().saturating_sub(steps_after_pointer(source));
        let is_checked = !self.trial && !self.is_moot && !self.is_local(place) && !place.path.contains(&Step::Anywhere);
        let flat = (1..by_pointer).filter(|_| is_checked).find_map(|at| self.flat_unless_in_row(place, at));
        flat.map_or_else(|| reference.clone(), |flat| reference.moved(flat))
    }

    fn flat_unless_in_row(&mut self, place: &Place, at: usize) -> Option<Place> {
        let (Step::Index(index), Step::Index(_) | Step::Field(_)) = (&place.path[at], &place.path[at - 1]) else {
            return None;
        };
        let root = match &place.root {
            Root::Cell(cell) => Root::Object(self.nest.cell(*cell).variable.clone()),
            root => root.clone(),
        };
        let first_row = Place { root, path: place.path[..at].to_vec() }.map(&|_| Poly::zero());
        let row = first_row.to_c();
        let is_member = matches!(place.path[at - 1], Step::Field(_));
        let length = match row.ty.kind {
            // A struct's open tail.
            TypeKind::Array(_, Length::Fixed(..2) | Length::Unknown) if is_member => return None,
            TypeKind::Array(_, Length::Fixed(length)) => Some(Poly::from(i128::from(length))),
            _ => self.is_nameable(&first_row).then(|| {
                let length = c::div(c::size_of(row.clone()), c::size_of(c::deref(row.clone())));
                self.derive(Definition::C(c::cast(IntType::wide(), length)), "row_length")
            }),
        };
        let needs = length.map(|length| [Need::at_least(index, 0), Need::at_least(&(length - 1 - index), 0)]);
        let start = Place { root: place.root.clone(), path: place.path[..at].to_vec() }.then(Step::Index(Poly::zero()));
        // A pointer to the very first element is how a whole array is walked, and is worth no test.
        let is_flat_view = start.byte_offset().is_some_and(|offset| offset.is_zero());
        let is_data = |var: &Var| var.is_unknown() && !self.counters.contains(var);
        let stays = match needs {
            // Data can't be tested on entry. Offsets to other rows are common, and those to other members are not.
            _ if index.any_var(is_data) && is_member => !is_flat_view,
            needs if index.any_var(is_data) => {
                let is_met = |need: &Need| self.proves(&(!&index.facts() | need.to_cond()));
                !is_flat_view && needs.is_some_and(|needs| needs.iter().all(is_met))
            }
            Some(needs) if is_flat_view => needs.iter().all(|need| self.proves(&need.to_cond())),
            needs => needs.is_some_and(|needs| self.commit(&needs, Use::Row)),
        };
        let element = row.ty.element().and_then(TypeName::of);
        let flat = element.map_or_else(|| place.anywhere(), |element| as_array_of(&start, element).advanced(index));
        (!stays).then(|| place.path[at + 1..].iter().cloned().fold(flat, Place::then))
    }
}

/// How many subscripts and members follow the last pointer in an lvalue; more than it has, if there is no pointer.
fn steps_after_pointer(source: &Expr) -> usize {
    match &source.kind {
        ExprKind::Index(base, _) if base.ty.is_array() => steps_after_pointer(base).saturating_add(1),
        ExprKind::Member { base, arrow: false, .. } => steps_after_pointer(base).saturating_add(1),
        ExprKind::Member { .. } => 1,
        ExprKind::Index(..) | ExprKind::Unary(UnaryOp::Deref, _) => 0,
        _ => usize::MAX,
    }
}
