//! Discharges what a polynomial needs in order to equal its C value: by proof, or else by a test in the guard.

use super::Requirement;
use super::linear::Need;
use super::raiser::Raiser;
use crate::algebra::{Atom, Cond, Poly, Var};
use crate::isl::Set;

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Bound,
    Subscript,
    /// That a pointer stays in its row.
    Row,
    /// Anything else, where `-fwrapv` may have defined signed overflow.
    Data,
    /// A test of data, which at best narrows a subscript. That is not worth a fallback, so its needs must be proved.
    Refinement,
}

/// Whether `bad` holds for all the parameters with which each loop of the domains has more than `size` iterations.
pub fn is_certain(bad: &Set, domains: &[&Cond], known: &Cond, size: i128) -> bool {
    let mut ordinary = Set::of(&(known & bad.to_cond().facts()));
    let mut narrow = |to: Set| {
        ordinary = Some(ordinary.intersect(&to).coalesced()).filter(|both| !both.is_empty()).unwrap_or(ordinary.clone())
    };
    for &domain in domains {
        let pairs = Set::of(&(domain & domain.twin() & domain.facts()));
        narrow(pairs.params());
        for dimension in domain.vars().iter().filter(|var| !var.is_param() && !var.is_unknown()) {
            // A loop with a constant cap is ordinary when it runs up to that.
            let distance = Poly::from(&dimension.twin()) - dimension;
            let longest = pairs.greatest_constant(&distance).map_or(size, |longest| longest.min(size));
            narrow(pairs.and(&distance.ge(longest)).params());
        }
    }
    ordinary.is_subset(bad)
}

impl Raiser<'_> {
    /// Whether the needs can be relied on here from now on.
    pub(super) fn commit(&mut self, needs: &[Need], usage: Use) -> bool {
        let mut needs = needs.iter().filter(|need| matches!(usage, Use::Data | Use::Refinement) || !need.is_overflow);
        self.is_trusting || needs.all(|need| !self.is_moot && self.commit_one(need, usage))
    }

    fn commit_one(&mut self, need: &Need, usage: Use) -> bool {
        let (condition, domain) = (need.to_cond(), &self.here.domain & need.value.facts());
        if condition.is_true() || self.params.committed.contains(&(need.clone(), domain.clone())) {
            return true;
        }
        // Narrow types wrap on purpose, except in a loop's test.
        let may_guard = usage == Use::Bound || (usage != Use::Refinement && need.high - need.low > 1 << 16);
        if !need.value.is_affine() {
            let set = Set::of(&domain);
            let is_bounded = |atom: &Atom| set.bounds(&atom.clone().into());
            let has_range = || match need.value.coefficients() {
                Some(terms) => terms.keys().all(is_bounded),
                None => super::packed::range(&need.value, &set).is_some(),
            };
            if !may_guard || !has_range() {
                return false;
            }
            let Need { value, low, high, .. } = need.clone();
            self.nest.requirements.push(Requirement::InRange { value, domain: domain.clone(), low, high });
        } else {
            let (broken, known) = (&domain & !condition, self.nest.known());
            let bad = Set::of(&(&broken & broken.facts() & &known)).params().coalesced();
            if !bad.is_subset(&self.excluded) {
                let is_open = need.value.any_var(Var::is_unknown) && !Set::of(&domain).bounds(&need.value);
                if !may_guard || is_open || is_certain(&bad, &[&domain], &known, 8) {
                    return false;
                }
                let reason =
                    if usage == Use::Row { "pointers stay in their rows" } else { "integers stay within their types" };
                self.exclude(&bad, reason);
            }
        }
        self.params.committed.insert((need.clone(), domain));
        true
    }

    pub(super) fn exclude(&mut self, bad: &Set, reason: &'static str) {
        self.excluded = self.excluded.union(bad).coalesced();
        self.nest.requirements.push(Requirement::Excluded(bad.to_cond(), reason));
    }

    pub(super) fn proves(&self, condition: &Cond) -> bool {
        let both = &self.here.domain & !condition;
        !self.is_moot && condition.is_affine() && Set::of(&(&both & both.facts() & self.nest.known())).is_empty()
    }
}
