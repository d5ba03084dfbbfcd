//! Proposes induction variables for a loop's uses, and chooses the cheapest set by local search.
//!
//! A cost is a count of instructions in one iteration.

use super::sum::Sum;
use super::uses::{Linear, Use};
use crate::source::Target;
use crate::syntax::*;
use itertools::Itertools;

const STEP: usize = 2;
const MULTIPLY: usize = 3;
const SPILL: usize = 4;
/// The search takes time cubic in the candidates, so only the first ones are tried.
const MOST_CANDIDATES: usize = 24;

#[derive(Clone, PartialEq, Eq)]
pub enum Candidate {
    Iterator,
    Counter(Linear),
    /// Walks `base` one element at a time, at the subscript given.
    Pointer(Expr, Linear),
}

pub struct Problem<'a> {
    pub uses: &'a [Use],
    /// What the iterator moves by.
    pub step: Sum,
    pub iterator_bits: u32,
    /// Something other than the uses and the exit test reads the iterator, or that test can't be rewritten.
    pub needs_iterator: bool,
    /// Every iteration runs, so the address after the last one is valid.
    pub runs_to_end: bool,
    /// The integer and pointer variables that the loop needs whatever is chosen.
    pub other_registers: usize,
}

impl Problem<'_> {
    fn candidates(&self) -> Vec<Candidate> {
        let mut found = vec![Candidate::Iterator];
        for Use { linear, base, is_anchor, .. } in self.uses {
            let pointer = base.clone().filter(|_| *is_anchor && self.stride(linear) == Some(1));
            let shared = Linear { offset: Sum::default(), ..linear.clone() };
            let own = Linear { offset: linear.offset.without_constant(), ..linear.clone() };
            let pointer = pointer.map(|base| Candidate::Pointer(base, linear.clone()));
            for candidate in pointer.into_iter().chain([own, shared].map(Candidate::Counter)) {
                if !found.contains(&candidate) && found.len() < MOST_CANDIDATES {
                    found.push(candidate);
                }
            }
        }
        found
    }

    pub fn stride(&self, linear: &Linear) -> Option<i64> {
        linear.slope.times(&self.step)?.as_constant()
    }

    /// The instructions and the invariant registers that it takes to work out a use from a candidate.
    fn use_cost(&self, used: &Use, candidate: &Candidate) -> Option<(usize, usize)> {
        let is_address = used.base.is_some();
        let scaled = |size: Option<u64>| if size.is_some_and(|size| size <= 8) { 1 } else { 1 + MULTIPLY };
        let addressing = used.base.as_ref().map_or(0, |base| scaled(base.ty.element().and_then(Type::size)));
        let distance = |from: &Linear| {
            (from.ty == used.linear.ty && from.slope == used.linear.slope)
                .then(|| used.linear.offset.plus(&from.offset, -1))
        };
        match candidate {
            Candidate::Iterator => {
                let (multiply, slope_register) = match used.linear.slope.as_constant() {
                    Some(1) => (0, 0),
                    Some(by) if by.unsigned_abs().is_power_of_two() => (1, 0),
                    constant => (MULTIPLY, usize::from(constant.is_none())),
                };
                let add = usize::from(used.linear.offset.as_constant().is_none());
                let extend = usize::from(is_address && used.own_type.bits() < IntType::size().bits());
                Some((addressing + multiply + add + extend, usize::from(is_address) + slope_register + add))
            }
            Candidate::Counter(from) => Some(match distance(from)?.as_constant() {
                Some(constant) => (addressing + usize::from(constant != 0 && !is_address), is_address.into()),
                None => (addressing + 1, 1 + usize::from(is_address)),
            }),
            Candidate::Pointer(base, from) => {
                (used.base.as_ref() == Some(base) && distance(from)?.as_constant().is_some()).then_some((0, 0))
            }
        }
    }

    /// The member of `set` that serves a use best. Of equals it is the last, and so never the iterator.
    pub fn server<'c>(&self, used: &Use, set: &'c [Candidate]) -> Option<&'c Candidate> {
        let served = set.iter().filter_map(|candidate| Some((self.use_cost(used, candidate)?, candidate)));
        served
            .min_by_key(|(cost, candidate)| (*cost, **candidate == Candidate::Iterator))
            .map(|(_, candidate)| candidate)
    }

    /// Whether it takes another value in each iteration, and its value after the last can be worked out ahead.
    pub fn can_end_loop(&self, candidate: &Candidate) -> bool {
        match candidate {
            Candidate::Iterator => false,
            Candidate::Pointer(..) => self.runs_to_end,
            Candidate::Counter(linear) => {
                matches!(self.stride(linear), Some(1 | -1)) && linear.ty.bits() >= self.iterator_bits
            }
        }
    }

    /// `None` for a set that leaves something unserved.
    pub fn cost(&self, set: &[Candidate]) -> Option<usize> {
        if !set.contains(&Candidate::Iterator) && (self.needs_iterator || !set.iter().any(|own| self.can_end_loop(own)))
        {
            return None;
        }
        let (mut instructions, mut registers) = (STEP * set.len(), self.other_registers + set.len());
        let mut counted = Vec::new();
        for used in self.uses {
            let server = self.server(used, set)?;
            let (work, invariants) = self.use_cost(used, server)?;
            // Uses that differ by a constant share their invariants.
            let group = (&used.base, used.linear.offset.without_constant(), server);
            registers += if counted.contains(&group) { 0 } else { invariants };
            counted.push(group);
            instructions += work;
        }
        let has_variable_stride =
            |candidate: &&Candidate| matches!(candidate, Candidate::Counter(linear) if self.stride(linear).is_none());
        registers += set.iter().filter(has_variable_stride).count();
        let available = if Target::current().pointer_bits == 64 { 14 } else { 6 };
        Some(instructions + SPILL * registers.saturating_sub(available))
    }

    /// The cheapest set found that has a new variable. From the best such set of two, members are added, dropped and
    /// exchanged while that lowers the cost.
    pub fn solve(&self) -> Option<Vec<Candidate>> {
        let candidates = self.candidates();
        let is_used =
            |set: &[Candidate], member: &Candidate| self.uses.iter().any(|used| self.server(used, set) == Some(member));
        let rank = |set: &[Candidate]| {
            let new = || set.iter().filter(|member| **member != Candidate::Iterator);
            self.cost(set).filter(|_| new().next().is_some() && new().all(|member| is_used(set, member)))
        };
        let cheapest = |sets: Vec<Vec<Candidate>>| {
            sets.into_iter().filter_map(|set| Some((rank(&set)?, set))).min_by_key(|(cost, _)| *cost)
        };
        let (mut cost, mut best) =
            cheapest(candidates[1..].iter().map(|new| vec![Candidate::Iterator, new.clone()]).collect())?;
        loop {
            let without = |index: usize| [&best[..index], &best[index + 1..]].concat();
            let kept: Vec<Vec<Candidate>> = (0..best.len()).map(without).chain([best.clone()]).collect();
            let outside = candidates.iter().filter(|candidate| !best.contains(candidate));
            let grown =
                kept.iter().cartesian_product(outside).map(|(set, new)| [&set[..], std::slice::from_ref(new)].concat());
            match cheapest(kept.iter().cloned().chain(grown).collect()) {
                Some((lower, set)) if lower < cost => (cost, best) = (lower, set),
                _ => return Some(best),
            }
        }
    }
}
