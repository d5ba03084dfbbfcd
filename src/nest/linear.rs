//! C integers as polynomials. Wrap-around is tracked, not assumed away: a value says what must hold for it to be exact.

use crate::algebra::{Cond, Poly};
use crate::syntax::{IntType, Rank};
use itertools::Itertools;

#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    pub poly: Poly,
    /// If these hold, the C value equals `poly` modulo `2^bits`.
    pub congruent_if: Vec<Need>,
    pub bits: u32,
    /// If these hold too, it equals `poly`.
    pub exact_if: Vec<Need>,
}

/// `low <= value <= high`
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Need {
    pub value: Poly,
    pub low: i128,
    pub high: i128,
    /// Only signed overflow could break it.
    pub is_overflow: bool,
}

impl Need {
    /// Past every value that the guard lets through.
    pub const FAR: i128 = 1 << 61;

    pub fn at_least(value: &Poly, low: i128) -> Need {
        Need { value: value.clone(), low, high: Need::FAR, is_overflow: false }
    }

    pub fn within(value: &Poly, low: i128, high: i128) -> Need {
        Need { high, ..Need::at_least(value, low) }
    }

    pub fn to_cond(&self) -> Cond {
        // The guard's limit on parameters keeps sums with modest coefficients far from the ends of 64 bits.
        let modest =
            self.value.is_affine() && self.value.terms().all(|(monomial, k)| k.abs() < 1 << 16 || monomial.is_empty());
        let applies = |limit: i128| !(modest && limit.abs() >= Need::FAR);
        Cond::all(
            applies(self.low)
                .then(|| self.value.ge(self.low))
                .into_iter()
                .chain(applies(self.high).then(|| self.value.le(self.high))),
        )
    }

    pub fn map(&self, map: &dyn Fn(&Poly) -> Poly) -> Need {
        Need { value: map(&self.value), ..*self }
    }
}

impl Linear {
    pub fn exact(poly: impl Into<Poly>) -> Linear {
        Linear { poly: poly.into(), congruent_if: Vec::new(), bits: 128, exact_if: Vec::new() }
    }

    /// All that must hold for it to be exact.
    pub fn needs(&self) -> Vec<Need> {
        [&self.congruent_if[..], &self.exact_if].concat()
    }

    /// What must hold for it to be right in its low `bits`.
    pub fn needs_for(&self, bits: u32) -> Vec<Need> {
        if self.bits >= bits { self.congruent_if.clone() } else { self.needs() }
    }

    /// The result of a sum, difference or product, which respects congruence.
    pub fn combine(&self, other: &Linear, poly: Poly) -> Linear {
        let both = |a: &[Need], b: &[Need]| a.iter().chain(b).unique().cloned().collect();
        Linear {
            poly,
            congruent_if: both(&self.congruent_if, &other.congruent_if),
            bits: self.bits.min(other.bits),
            exact_if: both(&self.exact_if, &other.exact_if),
        }
    }

    /// The result of an operation that is right only if these hold.
    pub fn derived(poly: impl Into<Poly>, needs: impl IntoIterator<Item = Need>) -> Linear {
        Linear { congruent_if: needs.into_iter().unique().collect(), ..Linear::exact(poly) }
    }

    /// As the result of arithmetic in this type.
    pub fn computed_in(self, ty: IntType) -> Linear {
        self.fitted(ty, !ty.is_unsigned() && ty.rank >= Rank::Int)
    }

    pub fn converted(self, from: IntType, to: IntType) -> Linear {
        if to.holds(from) { self } else { self.fitted(to, false) }
    }

    fn fitted(mut self, ty: IntType, is_overflow: bool) -> Linear {
        let (low, high) = ty.range();
        let need = Need { value: self.poly.clone(), low: low.max(-Need::FAR), high: high.min(Need::FAR), is_overflow };
        // Whatever wrapped on the way, a congruent value within the type's range is the value itself.
        if self.bits >= ty.bits() && !is_overflow {
            self.exact_if.clear();
        }
        self.bits = self.bits.min(ty.bits());
        if !need.to_cond().is_true() && !self.exact_if.contains(&need) {
            self.exact_if.push(need);
        }
        if self.exact_if.is_empty() {
            self.bits = 128;
        }
        self
    }

    pub fn is_tame(&self) -> bool {
        self.poly.is_tame() && self.congruent_if.len() + self.exact_if.len() < 64
    }

    pub fn map(&self, map: &dyn Fn(&Poly) -> Poly) -> Linear {
        let needs = |needs: &[Need]| needs.iter().map(|need| need.map(map)).collect();
        Linear {
            poly: map(&self.poly),
            congruent_if: needs(&self.congruent_if),
            bits: self.bits,
            exact_if: needs(&self.exact_if),
        }
    }
}
