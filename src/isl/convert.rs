//! Affine polynomials and conditions to isl's objects, and back.

use super::ffi::*;
use super::memo::{Question, answer};
use super::session::{context, dimension_of, give_up, id_of};
use crate::algebra::{Atom, Cond, Monomial, Poly};
use itertools::{Either, Itertools};
use std::ffi::{c_int, c_long, c_uint};

fn to_val(value: i128) -> Raw {
    let value = c_long::try_from(value).unwrap_or_else(|_| give_up());
    unsafe { isl_val_int_from_si(context(), value) }
}

/// `None` for infinity, a fraction, or more than 64 bits.
pub fn from_val(value: &Val) -> Option<i128> {
    unsafe {
        let fits = checked(isl_val_is_int(value.0)) == 1
            && isl_val_cmp_si(value.0, c_long::MAX) < 0
            && isl_val_cmp_si(value.0, -c_long::MAX) > 0;
        fits.then(|| isl_val_get_num_si(value.0).into())
    }
}

pub fn integer(given: Raw) -> i128 {
    from_val(&Val::own(given)).unwrap_or_else(|| give_up())
}

fn space_of(dimensions: &[&Monomial]) -> Raw {
    let empty = unsafe { isl_space_params_alloc(context(), dimensions.len() as c_uint) };
    (0..).zip(dimensions).fold(empty, |space, (at, dimension)| unsafe {
        isl_space_set_dim_id(space, PARAM, at, id_of(dimension).copy())
    })
}

fn is_dimension(monomial: &Monomial) -> bool {
    monomial.len() > 1 || matches!(monomial[..], [Atom::Var(_)])
}

fn dimensions_of(value: &Poly) -> impl Iterator<Item = &Monomial> {
    value.terms().map(|(monomial, _)| monomial).filter(|monomial| is_dimension(monomial))
}

/// The terms of `value` that are dimensions of the space, and its constant.
fn linear_part(value: &Poly, space: &Space, dimensions: &[&Monomial]) -> Raw {
    debug_assert!(value.is_affine(), "{value:?} is not affine");
    let constant =
        unsafe { isl_aff_set_constant_val(isl_aff_zero_on_domain_space(space.copy()), to_val(value.constant_term())) };
    let terms =
        value.terms().filter_map(|(monomial, k)| Some((dimensions.iter().position(|own| *own == monomial)?, k)));
    terms.fold(constant, |sum, (at, k)| unsafe { isl_aff_set_coefficient_val(sum, PARAM, at as c_int, to_val(k)) })
}

fn to_pw_aff(value: &Poly) -> PwAff {
    let dimensions = dimensions_of(value).collect_vec();
    let linear =
        PwAff::own(unsafe { isl_pw_aff_from_aff(linear_part(value, &Space::own(space_of(&dimensions)), &dimensions)) });
    let compound = value.terms().filter(|(monomial, _)| monomial.len() == 1 && !is_dimension(monomial));
    compound.fold(linear, |sum, (monomial, k)| {
        PwAff::own(unsafe {
            isl_pw_aff_add(sum.copy(), isl_pw_aff_scale_val(atom_to_pw_aff(&monomial[0]).copy(), to_val(k)))
        })
    })
}

/// Linear constraints go into one space at once, which is far quicker than intersecting a set for each.
fn conjunction(parts: &[Cond]) -> Raw {
    let is_linear = |value: &Poly| value.terms().all(|(monomial, _)| monomial.is_empty() || is_dimension(monomial));
    let (linear, others): (Vec<_>, Vec<_>) = parts.iter().partition_map(|part| match part {
        Cond::NonNegative(value) if is_linear(value) => Either::Left((value, false)),
        Cond::Zero(value) if is_linear(value) => Either::Left((value, true)),
        _ => Either::Right(part),
    });
    let dimensions = linear.iter().flat_map(|(value, _)| dimensions_of(value)).sorted().dedup().collect_vec();
    let space = Space::own(space_of(&dimensions));
    unsafe {
        let convex = linear.into_iter().fold(isl_basic_set_universe(space.copy()), |set, (value, is_equality)| {
            let value = linear_part(value, &space, &dimensions);
            isl_basic_set_add_constraint(
                set,
                if is_equality { isl_equality_from_aff(value) } else { isl_inequality_from_aff(value) },
            )
        });
        // Each piece so far is paired with each of the next part, so the parts with the most come last.
        let others = others.into_iter().sorted_by_key(|part| part.pieces());
        others.fold(isl_set_from_basic_set(convex), |set, part| isl_set_intersect(set, to_set(part).copy()))
    }
}

fn atom_to_pw_aff(atom: &Atom) -> PwAff {
    PwAff::own(unsafe {
        match atom {
            Atom::Var(var) => to_pw_aff(&var.into()).copy(),
            Atom::Floor(value, by) | Atom::Exact(value, by) => {
                isl_pw_aff_floor(isl_pw_aff_scale_down_val(to_pw_aff(value).copy(), to_val(*by)))
            }
            Atom::Min(a, b) => isl_pw_aff_min(to_pw_aff(a).copy(), to_pw_aff(b).copy()),
            Atom::Max(a, b) => isl_pw_aff_max(to_pw_aff(a).copy(), to_pw_aff(b).copy()),
            Atom::Select(condition, a, b) => {
                let when = |condition: &Cond, value| {
                    isl_pw_aff_intersect_params(to_pw_aff(value).copy(), to_set(condition).copy())
                };
                isl_pw_aff_union_add(when(condition, a), when(&!&**condition, b))
            }
        }
    })
}

pub fn to_set(condition: &Cond) -> RawSet {
    answer(Question::Of(condition.clone()), &[], || unsafe {
        RawSet::own(match condition {
            Cond::NonNegative(value) => isl_pw_aff_nonneg_set(to_pw_aff(value).copy()),
            Cond::Zero(value) => isl_pw_aff_zero_set(to_pw_aff(value).copy()),
            Cond::NonZero(value) => isl_pw_aff_non_zero_set(to_pw_aff(value).copy()),
            Cond::All(parts) => conjunction(parts),
            Cond::Any(parts) => {
                parts.iter().fold(isl_set_empty(space_of(&[])), |set, part| isl_set_union(set, to_set(part).copy()))
            }
        })
    })
}

/// A numerator and a denominator. The function may depend on parameters alone.
pub fn from_aff(aff: &Aff) -> (Poly, i128) {
    unsafe {
        let denominator = integer(isl_aff_get_denominator_val(aff.0));
        let whole = Aff::own(isl_aff_scale_val(aff.copy(), to_val(denominator)));
        let space = Space::own(isl_aff_get_domain_space(whole.0));
        let terms = |kind, atom: &dyn Fn(c_int) -> Poly| -> Poly {
            let coefficients = (0..checked(isl_aff_dim(whole.0, kind)))
                .map(|at| (at, integer(isl_aff_get_coefficient_val(whole.0, kind, at))));
            coefficients.filter(|(_, k)| *k != 0).map(|(at, k)| atom(at) * k).sum()
        };
        let params = terms(PARAM, &|at| {
            Poly::from_terms([(dimension_of(&Id::own(isl_space_get_dim_id(space.0, PARAM, at as c_uint))), 1)])
        });
        let divisions = terms(DIV, &|at| {
            let (dividend, by) = from_aff(&Aff::own(isl_aff_get_div(whole.0, at)));
            dividend.floor(by)
        });
        (params + divisions + terms(IN, &|_| give_up()) + integer(isl_aff_get_constant_val(whole.0)), denominator)
    }
}

pub fn from_set(set: &RawSet) -> Cond {
    unsafe {
        let explicit = RawSet::own(isl_set_compute_divs(set.copy()));
        let pieces = collected(|user| isl_set_foreach_basic_set(explicit.0, collect, user));
        Cond::any(pieces.into_iter().map(BasicSet::own).map(|piece| {
            let constraints = collected(|user| isl_basic_set_foreach_constraint(piece.0, collect, user));
            Cond::all(constraints.into_iter().map(Constraint::own).map(|constraint| {
                let (value, _) = from_aff(&Aff::own(isl_constraint_get_aff(constraint.0)));
                if checked(isl_constraint_is_equality(constraint.0)) == 1 { value.equals(0) } else { value.ge(0) }
            }))
        }))
    }
}

/// The pieces of a function that is an integer wherever it is defined.
pub fn from_pw_aff(value: &PwAff) -> Vec<(RawSet, Poly)> {
    let pieces = collected(|user| unsafe { isl_pw_aff_foreach_piece(value.0, collect_pair, user) });
    let piece = |pair: &[Raw]| {
        let (numerator, denominator) = from_aff(&Aff::own(pair[1]));
        (RawSet::own(pair[0]), numerator.exact(denominator))
    };
    pieces.chunks(2).map(piece).collect()
}
