//! Delinearisation: `(c * h + y) * w + x` as the subscripts `x`, `y` and `c`, with strides `1`, `w` and `h * w`.

use super::{Atom, Poly};
use indexmap::IndexMap;
use itertools::Itertools;

/// An invariant stride, and the affine subscript that it multiplies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Strided {
    pub stride: Poly,
    pub subscript: Poly,
}

impl Poly {
    /// The invariant coefficient of each varying atom, or `None` if two varying atoms are multiplied.
    pub fn coefficients(&self) -> Option<IndexMap<Atom, Poly>> {
        let mut coefficients = IndexMap::<Atom, Poly>::new();
        for (monomial, k) in self.terms() {
            let (fixed, varying): (Vec<_>, Vec<_>) = monomial.iter().cloned().partition(Atom::is_invariant);
            if let Some(atom) = varying.into_iter().at_most_one().ok()? {
                Poly::from(atom.clone()).is_affine().then_some(())?;
                let sum = coefficients.entry(atom).or_default();
                *sum = &*sum + Poly::from_terms([(fixed, k)]);
            }
        }
        Some(coefficients)
    }

    pub fn degree(&self) -> usize {
        self.terms().map(|(monomial, _)| monomial.len()).max().unwrap_or(0)
    }

    /// Itself or its negation, whichever has a positive leading term.
    pub fn unsigned(&self) -> Poly {
        self * self.terms().max_by_key(|(monomial, _)| monomial.len()).map_or(1, |(_, k)| k.signum())
    }
}

/// Splits all the offsets by the same strides, starting with stride 1.
pub fn split_by_strides(offsets: &[&Poly]) -> Option<Vec<Vec<Strided>>> {
    let mut rests = offsets.iter().map(|&offset| offset.clone()).collect_vec();
    let mut splits = vec![Vec::new(); offsets.len()];
    loop {
        let coefficients: Vec<_> = rests.iter().map(Poly::coefficients).collect::<Option<_>>()?;
        let symbolic = coefficients.iter().flat_map(IndexMap::values).filter(|k| k.degree() > 0).collect_vec();
        // The longest stride first, and `n` before the diagonal's `n + 1`.
        let Some(&widest) = symbolic.iter().max_by_key(|k| (k.degree(), std::cmp::Reverse(k.terms().count()))) else {
            break;
        };
        let primitive = widest.unsigned().exact(widest.content());
        let multiples = symbolic.iter().filter_map(|k| k.divide(&primitive).0.as_constant());
        let stride = &primitive * multiples.fold(0, super::gcd);
        for (rest, split) in rests.iter_mut().zip(&mut splits) {
            let (subscript, remainder) = rest.divide(&stride);
            subscript.is_affine().then_some(())?;
            split.push(Strided { stride: stride.clone(), subscript });
            *rest = remainder;
        }
        if splits[0].len() > 6 {
            return None;
        }
    }
    for (rest, split) in rests.into_iter().zip(&mut splits) {
        split.push(Strided { stride: 1.into(), subscript: rest });
        split.reverse();
    }
    Some(splits)
}
