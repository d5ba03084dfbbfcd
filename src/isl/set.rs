//! Sets of integer values of variables, and the questions asked of them.

use super::convert::{from_aff, from_pw_aff, from_set, from_val, integer, to_set};
use super::ffi::*;
use super::memo::{Question, answer};
use super::session::dimension_of;
use crate::algebra::{Atom, Cond, Poly, Var};
use std::ffi::c_uint;

#[derive(Clone)]
pub struct Set(RawSet);

fn own(given: Raw) -> Set {
    Set(RawSet::own(given))
}

impl Set {
    /// The values for which an affine condition holds.
    pub fn of(condition: &Cond) -> Set {
        Set(to_set(condition))
    }

    pub fn empty() -> Set {
        Set::of(&Cond::FALSE)
    }

    pub fn union_of(sets: impl IntoIterator<Item = Set>) -> Set {
        sets.into_iter().reduce(|all, set| all.union(&set).coalesced()).unwrap_or_else(Set::empty)
    }

    pub fn to_cond(&self) -> Cond {
        answer(Question::Condition, &[&self.0], || from_set(&self.0))
    }

    fn combined(&self, other: &Set, question: Question, operation: unsafe extern "C" fn(Raw, Raw) -> Raw) -> Set {
        answer(question, &[&self.0, &other.0], || own(unsafe { operation(self.0.copy(), other.0.copy()) }))
    }

    pub fn intersect(&self, other: &Set) -> Set {
        self.combined(other, Question::Intersection, isl_set_intersect)
    }

    pub fn and(&self, condition: &Cond) -> Set {
        if condition.is_true() { self.clone() } else { self.intersect(&Set::of(condition)) }
    }

    pub fn union(&self, other: &Set) -> Set {
        self.combined(other, Question::Union, isl_set_union)
    }

    pub fn subtract(&self, other: &Set) -> Set {
        self.combined(other, Question::Difference, isl_set_subtract)
    }

    /// The same set in as few convex pieces as isl can find.
    pub fn coalesced(&self) -> Set {
        answer(Question::Coalesced, &[&self.0], || own(unsafe { isl_set_coalesce(self.0.copy()) }))
    }

    /// A condition that is as simple as can be, and that agrees with this set wherever `context` holds.
    pub fn given(&self, context: &Set) -> Cond {
        if self.intersect(context).is_empty() {
            return Cond::FALSE;
        }
        if context.is_subset(self) {
            return Cond::TRUE;
        }
        self.coalesced().combined(context, Question::Given, isl_set_gist).coalesced().to_cond()
    }

    /// A convex superset with no divisions, bounded by translates of its own constraints.
    pub fn hull(&self) -> Set {
        own(unsafe {
            isl_set_remove_redundancies(isl_set_from_basic_set(isl_set_simple_hull(self.without_divisions().0.copy())))
        })
    }

    /// A superset with no divisions in its constraints.
    pub fn without_divisions(&self) -> Set {
        answer(Question::WithoutDivisions, &[&self.0], || own(unsafe { isl_set_remove_divs(self.0.copy()) }))
    }

    pub fn is_empty(&self) -> bool {
        checked(unsafe { isl_set_is_empty(self.0.0) }) == 1
    }

    pub fn is_subset(&self, other: &Set) -> bool {
        answer(Question::IsSubset, &[&self.0, &other.0], || {
            checked(unsafe { isl_set_is_subset(self.0.0, other.0.0) }) == 1
        })
    }

    pub fn implies(&self, condition: &Cond) -> bool {
        condition.is_true() || self.is_subset(&Set::of(condition))
    }

    pub fn allows(&self, condition: &Cond) -> bool {
        !self.and(condition).is_empty()
    }

    /// The positions of the variables that pass the test, last first.
    fn positions(&self, test: impl Fn(&Var) -> bool) -> Vec<c_uint> {
        let count = checked(unsafe { isl_set_dim(self.0.0, PARAM) }) as c_uint;
        let dimension = |at| dimension_of(&Id::own(unsafe { isl_set_get_dim_id(self.0.0, PARAM, at) }));
        (0..count).rev().filter(|&at| matches!(&dimension(at)[..], [Atom::Var(var)] if test(var))).collect()
    }

    /// The values of the other variables for which some values of these are in the set.
    pub fn eliminate(&self, test: impl Fn(&Var) -> bool) -> Set {
        let positions = self.positions(test);
        answer(Question::Without(positions.clone()), &[&self.0], || {
            own(positions.into_iter().fold(self.0.copy(), |set, at| unsafe { isl_set_project_out(set, PARAM, at, 1) }))
        })
    }

    /// The parameters for which the set has a point.
    pub fn params(&self) -> Set {
        self.eliminate(|var| !var.is_param())
    }

    /// The values of `value`, as the one dimension of an isl set whose parameters are the variables kept.
    fn image(&self, value: &Poly, keep: impl Fn(&Var) -> bool) -> RawSet {
        let result = Var::placeholder(0);
        let graph = self.and(&value.equals(&result)).eliminate(|var| *var != result && !keep(var)).coalesced();
        answer(Question::Image, &[&graph.0], || {
            let at = graph.positions(|var| *var == result)[0];
            RawSet::own(unsafe { isl_set_move_dims(isl_set_from_params(graph.0.copy()), SET, 0, PARAM, at, 1) })
        })
    }

    /// The least `value` as a function of the variables kept, wherever the set has a point; `None` if it is unbounded.
    pub fn least(&self, value: &Poly, keep: impl Fn(&Var) -> bool) -> Option<Poly> {
        if !value.any_var(|var| !keep(var)) {
            return Some(value.clone());
        }
        let image = self.image(value, keep);
        answer(Question::Least, &[&image], || {
            if checked(unsafe { isl_set_dim_has_lower_bound(image.0, SET, 0) }) == 0 {
                return None;
            }
            let least = PwAff::own(unsafe { isl_pw_aff_coalesce(isl_set_dim_min(image.copy(), 0)) });
            let pieces: Vec<_> = from_pw_aff(&least).into_iter().map(|(when, value)| (Set(when), value)).collect();
            Some(join_pieces(&pieces))
        })
    }

    pub fn greatest(&self, value: &Poly, keep: impl Fn(&Var) -> bool) -> Option<Poly> {
        Some(-self.least(&-value, keep)?)
    }

    /// Whether `value` has finitely many values for any parameters.
    pub fn bounds(&self, value: &Poly) -> bool {
        let image = self.image(value, Var::is_param);
        answer(Question::IsBounded, &[&image], || checked(unsafe { isl_set_dim_is_bounded(image.0, SET, 0) }) == 1)
    }

    /// The least `value` for any values of the variables; `None` if it is unbounded or the set is empty.
    pub fn least_constant(&self, value: &Poly) -> Option<i128> {
        let image = self.image(value, |_| true);
        answer(Question::LeastConstant, &[&image], || {
            from_val(&Val::own(unsafe { isl_set_dim_min_val(image.copy(), 0) }))
        })
    }

    pub fn greatest_constant(&self, value: &Poly) -> Option<i128> {
        Some(-self.least_constant(&-value)?)
    }

    /// `stride` and `offset` such that `var - offset` is always a multiple of `stride`.
    pub fn stride(&self, var: &Var) -> (i128, Poly) {
        let image = self.image(&var.into(), |other| other != var);
        let info = StrideInfo::own(unsafe { isl_set_get_stride_info(image.0, 0) });
        let (offset, denominator) = from_aff(&Aff::own(unsafe { isl_stride_info_get_offset(info.0) }));
        (integer(unsafe { isl_stride_info_get_stride(info.0) }), offset.floor(denominator))
    }
}

/// One expression for a function that is given piece by piece; a `min` or `max` where that is what it is.
fn join_pieces(pieces: &[(Set, Poly)]) -> Poly {
    let agrees = |candidate: &Poly| pieces.iter().all(|(when, value)| when.implies(&value.equals(candidate)));
    let values = || pieces.iter().map(|(_, value)| value.clone());
    let (extremes, plain) = ([Poly::lesser, Poly::greater], values());
    let mut candidates = plain.chain(extremes.into_iter().filter_map(|pick| values().reduce(|a, b| pick(&a, &b))));
    match pieces {
        [] => Poly::zero(),
        [(_, only)] => only.clone(),
        [(when, value), rest @ ..] => candidates.find(agrees).unwrap_or_else(|| {
            let defined = Set::union_of(pieces.iter().map(|(when, _)| when.clone()));
            Poly::select(&when.given(&defined), value, &join_pieces(rest))
        }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algebra::Role;
    use crate::isl::within_budget;
    use crate::syntax::{Symbol, Type};

    fn param(name: &str) -> Poly {
        Poly::from(&Var::new(Symbol::local(name, Type::int()), Role::Param))
    }

    #[test]
    fn extremes_are_functions_of_the_parameters() {
        let (i, n, m) = (Poly::from(&Var::iterator("i")), param("n"), param("m"));
        within_budget(|| {
            let set = Set::of(&(i.ge(0) & i.lt(&n) & i.lt(&n * &m)));
            let last = set.greatest(&i, Var::is_param).unwrap();
            assert!(set.implies(&last.equals(n.lesser(&(&n * &m)) - 1)));
            assert_eq!(set.least_constant(&(&i + 3)), Some(3));
            assert_eq!(set.greatest_constant(&i), None);
            assert_eq!(Set::of(&i.ge(0)).greatest(&i, Var::is_param), None);
        })
        .unwrap();
    }

    #[test]
    fn a_stride_survives_projection() {
        let (i, k, first) = (Var::iterator("i"), Var::iterator("k"), param("first"));
        within_budget(|| {
            let set = Set::of(&(&first + Poly::from(&k) * 3).equals(&i)).eliminate(|var| *var == k);
            let (stride, offset) = set.stride(&i);
            assert_eq!(stride, 3);
            assert!(set.implies(&(offset - &i).modulo(3).equals(0)));
            assert!(Set::of(&set.to_cond()).is_subset(&set));
        })
        .unwrap();
    }
}
