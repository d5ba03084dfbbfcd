//! Subscripts that are quadratic in an iterator, as those of a packed triangle are.
//!
//! They are worked with doubled, which clears the halves in `i * (i + 1) / 2`.

use crate::algebra::{Atom, Cond, Poly, Var};
use crate::isl::Set;
use itertools::Itertools;

/// Whether a product of varying values is even for all integers, as `i * (i + 1)` is.
pub fn is_always_even(value: &Poly) -> bool {
    // Modulo 2, a power of a number is the number.
    let parity = Poly::from_terms(value.terms().map(|(factors, k)| (factors.iter().dedup().cloned().collect(), k)));
    !value.is_affine() && parity.content() % 2 == 0
}

/// The least and the greatest value over the domain, if it only rises or only falls along each iterator.
pub fn range(value: &Poly, domain: &Set) -> Option<(Poly, Poly)> {
    Some((-greatest(&-value, domain)?, greatest(value, domain)?))
}

fn greatest(value: &Poly, domain: &Set) -> Option<Poly> {
    let Some(innermost) = value.vars().into_iter().rfind(|var| !var.is_param()) else { return Some(value.clone()) };
    let is_outer = |var: &Var| var.is_param() || *var < innermost;
    let at = Poly::from(&innermost);
    let rise = value.substitute(&innermost, &(&at + 1)) * 2 - value * 2;
    (rise.is_affine() && !innermost.is_unknown()).then_some(())?;
    let (first, last) = (domain.least(&at, is_outer)?, domain.greatest(&at, is_outer)?);
    let outer = domain.eliminate(|var| !is_outer(var));
    let steps = outer.and(&at.within(&first, &last - 1));
    let end = match () {
        _ if steps.implies(&rise.ge(0)) => last,
        _ if steps.implies(&rise.le(0)) => first,
        _ if [&rise, &first, &last].iter().all(|part| part.is_invariant()) => Poly::select(&rise.ge(0), &last, &first),
        _ => return None,
    };
    greatest(&value.substitute(&innermost, &end), &outer)
}

/// When one offset equals the twin of another, if both are in rows that follow each other and never overlap.
pub fn same_element(offsets: [&Poly; 2], domains: [&Cond; 2]) -> Option<Cond> {
    let row = Var::iterator("row");
    let [a, b] = [0, 1].map(|side| Packed::of(offsets[side], domains[side], &row));
    let (a, b) = (a?, b?);
    let first_column = |side: &Packed| side.points.least(&side.column, |var| var.is_param() || *var == row);
    let first = first_column(&a).filter(|_| a.start == b.start)?.lesser(&first_column(&b)?);
    let start = &a.start + &first;
    let length = Some(start.substitute(&row, &(Poly::from(&row) + 1)) - start).filter(Poly::is_affine)?;
    let rows = a.points.union(&b.points).eliminate(|var| !var.is_param() && *var != row).hull();
    let fits = |side: &Packed| side.points.implies(&(&side.column - &first).within(0, &length - 1));
    (fits(&a) && fits(&b) && rows.implies(&length.ge(0)))
        .then(|| Poly::from(&a.iterator).equals(&b.iterator.twin()) & a.column.equals(b.column.twin()))
}

/// Twice an offset, as `start + column`, where `start` is a function of the row alone.
struct Packed {
    iterator: Var,
    start: Poly,
    column: Poly,
    points: Set,
}

impl Packed {
    fn of(offset: &Poly, domain: &Cond, row: &Var) -> Option<Packed> {
        let is_curved = |factors: &Vec<Atom>, k| !Poly::from_terms([(factors.clone(), k)]).is_affine();
        let (start, column) = (offset * 2).partition(is_curved);
        let iterator = start.vars().into_iter().filter(|var| !var.is_param()).exactly_one().ok()?;
        let points = Set::of(domain).and(&Poly::from(&iterator).equals(row));
        let start = start.substitute(&iterator, &row.into());
        (!offset.any_var(Var::is_unknown)).then_some(Packed { iterator, start, column, points })
    }
}
