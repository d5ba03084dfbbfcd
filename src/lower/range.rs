//! The bounds of one loop, from the set of values that its variable must take.

use crate::algebra::{Cond, Poly, Var, gcd};
use crate::isl::Set;
use itertools::Itertools;

/// A superset of the values, which is all that a loop needs: statements inside have guards where they must.
#[derive(Clone)]
pub struct Range {
    /// What must hold for the loop to be worth entering, beyond its bounds.
    pub guard: Cond,
    pub first: Poly,
    pub last: Poly,
    /// Its sign is the direction.
    pub step: i128,
    /// What is then known of the variable.
    pub inside: Cond,
}

/// The lower and the upper bounds on `var` in a conjunction, and the rest of it.
pub fn bounds_of(conjunction: &Cond, var: &Var) -> ([Vec<Poly>; 2], Cond) {
    let (mut bounds, mut rest) = ([Vec::new(), Vec::new()], Vec::new());
    for part in conjunction.conjuncts() {
        let sides = match part {
            Cond::NonNegative(value) => vec![value.clone()],
            Cond::Zero(value) => vec![value.clone(), -value],
            _ => Vec::new(),
        };
        match sides.first().and_then(|value| value.slope(var)).filter(|slope| *slope != 0) {
            None => rest.push(part.clone()),
            Some(_) => sides.iter().for_each(|value| {
                match value.linear_in(var).and_then(|(slope, other)| Some((slope.as_constant()?, other))) {
                    Some((slope @ 1.., other)) => bounds[0].push((-other).ceil(slope)),
                    Some((slope, other)) => bounds[1].push(other.floor(-slope)),
                    None => {}
                }
            }),
        }
    }
    (bounds, Cond::all(rest))
}

/// The tightest of some lower bounds (`side` 0) or upper bounds.
pub fn tightest(bounds: impl IntoIterator<Item = Poly>, side: usize) -> Option<Poly> {
    bounds.into_iter().reduce(|a, b| if side == 0 { a.greater(&b) } else { a.lesser(&b) })
}

impl Range {
    /// `None` if there are no values. With `exact_step`, the loop moves by a divisor of `step`.
    /// It also stays within the bounds of `limits`, a superset of the values.
    pub fn of(
        values: &Set,
        limits: &dyn Fn() -> Option<Set>,
        var: &Var,
        context: &Set,
        step: i128,
        exact_step: bool,
    ) -> Option<Range> {
        let values = values.intersect(context).coalesced();
        let hull = Some(values.hull().given(context)).filter(|hull| !hull.is_false())?;
        let (mut bounds, rest) = bounds_of(&hull, var);
        let mut inside = Cond::all(hull.conjuncts().iter().filter(|part| part.mentions(var)).cloned());
        // The hull of `i < n` and `i < m` has no upper bound, so the looser of the pieces' own is added.
        let whole = values.to_cond();
        if whole.disjuncts().len() > 1 {
            let obeys = |end: &Poly, side: usize| if side == 0 { end.le(var) } else { end.ge(var) };
            let pieces = whole
                .disjuncts()
                .iter()
                .map(|piece| bounds_of(&Set::of(piece).hull().given(context), var).0)
                .collect_vec();
            for (side, known) in bounds.iter_mut().enumerate() {
                let own = pieces.iter().filter_map(|piece| tightest(piece[side].clone(), side)).unique();
                let loosest = tightest(own, 1 - side)?;
                let holds = obeys(&loosest, side);
                if known.is_empty() || (pieces.len() == 2 && !context.and(&hull).implies(&holds)) {
                    known.push(loosest);
                }
            }
            // The bound of a piece that is empty when the program runs, as that for `i == m` may be, can be anywhere.
            if let Some(limits) = limits().and_then(|limits| Range::of(&limits, &|| None, var, context, 1, true)) {
                let ends = |side: usize| Cond::all(bounds[side].iter().map(|end| obeys(end, side)));
                let spanned = context.and(&(ends(0) & ends(1) & &rest));
                for (side, limit) in [limits.first, limits.last].into_iter().enumerate() {
                    if !spanned.implies(&obeys(&limit, side)) {
                        bounds[side].push(limit);
                    }
                }
            }
        }
        let side = usize::from(step < 0);
        let (mut first, last) = (tightest(bounds[side].clone(), side)?, tightest(bounds[1 - side].clone(), 1 - side)?);
        let (stride, offset) = if whole.any_poly(Poly::has_division) { values.stride(var) } else { (1, Poly::zero()) };
        let stride = if exact_step { gcd(stride, step) } else { stride };
        if stride > 1 {
            let short = ((&offset - &first) * step.signum()).modulo(stride);
            if !context.and(&hull).implies(&short.equals(0)) {
                first = first + short * step.signum();
            }
            inside = inside & (offset - var).modulo(stride).equals(0);
        }
        let guard = if rest.is_true() { Cond::TRUE } else { Set::of(&rest).given(&context.and(&inside)) };
        Some(Range { inside: inside & &guard, guard, first, last, step: stride * step.signum() })
    }

    /// `value` has not passed `end`.
    pub fn reaches(&self, value: &Poly, end: &Poly) -> Cond {
        // Not through `Poly::le`, which would take a `min` apart.
        let room = (end - value) * self.step.signum();
        if room.as_constant().is_some() { room.ge(0) } else { Cond::NonNegative(room) }
    }

    /// The side of its bounds, as [`bounds_of`] numbers them, that it starts from.
    pub fn start_side(&self) -> usize {
        usize::from(self.step < 0)
    }
}
