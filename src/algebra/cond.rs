//! Conditions on polynomials, with negation pushed down to the comparisons.

use super::{Atom, Poly, Var};
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use std::collections::BTreeSet;
use std::ops::{BitAnd, BitOr, Not};

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cond {
    NonNegative(Poly),
    Zero(Poly),
    NonZero(Poly),
    All(Vec<Cond>),
    Any(Vec<Cond>),
}

impl Cond {
    pub const TRUE: Cond = Cond::All(Vec::new());
    pub const FALSE: Cond = Cond::Any(Vec::new());

    pub fn constant(holds: bool) -> Cond {
        if holds { Cond::TRUE } else { Cond::FALSE }
    }

    pub fn non_negative(value: Poly) -> Cond {
        if let Some(constant) = value.as_constant() {
            return Cond::constant(constant >= 0);
        }
        // `i < min(a, b)` is two plain bounds.
        let both = value.terms().find_map(|(monomial, k)| match &monomial[..] {
            [atom @ Atom::Min(a, b)] if k > 0 => Some((atom, [a, b], k)),
            [atom @ Atom::Max(a, b)] if k < 0 => Some((atom, [a, b], k)),
            _ => None,
        });
        match both {
            Some((atom, sides, k)) => Cond::all(sides.map(|side| (&value + (side - atom.clone()) * k).ge(0))),
            None => Cond::NonNegative(value),
        }
    }

    pub fn zero(value: Poly) -> Cond {
        value.as_constant().map_or_else(|| Cond::Zero(value.clone()), |constant| Cond::constant(constant == 0))
    }

    pub fn all(conditions: impl IntoIterator<Item = Cond>) -> Cond {
        let parts =
            conditions.into_iter().flat_map(|part| if let Cond::All(parts) = part { parts } else { vec![part] });
        let parts = distinct(parts);
        if parts.contains(&Cond::FALSE) {
            Cond::FALSE
        } else {
            parts.into_iter().exactly_one().unwrap_or_else(|parts| Cond::All(parts.collect()))
        }
    }

    pub fn any(conditions: impl IntoIterator<Item = Cond>) -> Cond {
        let parts =
            conditions.into_iter().flat_map(|part| if let Cond::Any(parts) = part { parts } else { vec![part] });
        let parts = distinct(parts);
        if parts.contains(&Cond::TRUE) {
            Cond::TRUE
        } else {
            parts.into_iter().exactly_one().unwrap_or_else(|parts| Cond::Any(parts.collect()))
        }
    }

    pub fn is_true(&self) -> bool {
        *self == Cond::TRUE
    }

    pub fn is_false(&self) -> bool {
        *self == Cond::FALSE
    }

    pub fn conjuncts(&self) -> &[Cond] {
        if let Cond::All(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn disjuncts(&self) -> &[Cond] {
        if let Cond::Any(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// At most how many convex pieces it has, were its polynomials all linear.
    pub fn pieces(&self) -> usize {
        match self {
            Cond::NonZero(_) => 2,
            Cond::All(parts) => parts.iter().map(Cond::pieces).fold(1, usize::saturating_mul),
            Cond::Any(parts) => parts.iter().map(Cond::pieces).fold(0, usize::saturating_add),
            _ => 1,
        }
    }

    /// An estimate of its convex pieces, in which each `min`, `max` or choice doubles them.
    pub fn cases(&self) -> usize {
        let mut choices = BTreeSet::new();
        let is_choice = |atom: &&Atom| matches!(atom, Atom::Min(..) | Atom::Max(..) | Atom::Select(..));
        self.for_each_poly(&mut |value| {
            value.for_each_monomial(&mut |monomial| choices.extend(monomial.iter().filter(is_choice).cloned()))
        });
        self.pieces().saturating_mul(1 << choices.len().min(30))
    }

    pub fn for_each_poly(&self, visit: &mut dyn FnMut(&Poly)) {
        match self {
            Cond::NonNegative(value) | Cond::Zero(value) | Cond::NonZero(value) => visit(value),
            Cond::All(parts) | Cond::Any(parts) => parts.iter().for_each(|part| part.for_each_poly(visit)),
        }
    }

    pub fn any_poly(&self, test: impl Fn(&Poly) -> bool) -> bool {
        let mut found = false;
        self.for_each_poly(&mut |value| found = found || test(value));
        found
    }

    pub fn vars(&self) -> BTreeSet<Var> {
        let mut vars = BTreeSet::new();
        self.for_each_poly(&mut |value| vars.extend(value.vars()));
        vars
    }

    pub fn mentions(&self, var: &Var) -> bool {
        self.any_poly(|value| value.mentions(var))
    }

    pub fn is_affine(&self) -> bool {
        !self.any_poly(|value| !value.is_affine())
    }

    pub fn map(&self, map: &dyn Fn(&Poly) -> Poly) -> Cond {
        match self {
            Cond::NonNegative(value) => Cond::non_negative(map(value)),
            Cond::Zero(value) => Cond::zero(map(value)),
            Cond::NonZero(value) => !Cond::zero(map(value)),
            Cond::All(parts) => Cond::all(parts.iter().map(|part| part.map(map))),
            Cond::Any(parts) => Cond::any(parts.iter().map(|part| part.map(map))),
        }
    }

    pub fn substitute(&self, var: &Var, value: &Poly) -> Cond {
        self.map(&|poly| poly.substitute(var, value))
    }

    pub fn twin(&self) -> Cond {
        self.map(&Poly::twin)
    }

    /// What types and bounds say of the variables in it.
    pub fn facts(&self) -> Cond {
        Cond::all(self.vars().iter().map(Var::facts))
    }
}

fn distinct(parts: impl Iterator<Item = Cond>) -> Vec<Cond> {
    parts.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect()
}

impl Not for &Cond {
    type Output = Cond;
    fn not(self) -> Cond {
        match self {
            Cond::NonNegative(value) => value.lt(0),
            Cond::Zero(value) => Cond::NonZero(value.clone()),
            Cond::NonZero(value) => Cond::Zero(value.clone()),
            Cond::All(parts) => Cond::any(parts.iter().map(Not::not)),
            Cond::Any(parts) => Cond::all(parts.iter().map(Not::not)),
        }
    }
}

impl Not for Cond {
    type Output = Cond;
    fn not(self) -> Cond {
        !&self
    }
}

impl From<&Cond> for Cond {
    fn from(condition: &Cond) -> Cond {
        condition.clone()
    }
}

macro_rules! connectives {
    ($($operand:ty),*) => {$(
        impl<T: Into<Cond>> BitAnd<T> for $operand {
            type Output = Cond;
            fn bitand(self, other: T) -> Cond {
                Cond::all([self.into(), other.into()])
            }
        }

        impl<T: Into<Cond>> BitOr<T> for $operand {
            type Output = Cond;
            fn bitor(self, other: T) -> Cond {
                Cond::any([self.into(), other.into()])
            }
        }
    )*};
}

connectives!(Cond, &Cond);
