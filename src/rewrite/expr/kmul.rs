//! `kmul`: multiplication by a constant as shifts, additions and subtractions.
//! ```c
//! #pragma hlo kmul
//! y = x * 45;
//! ```
//! becomes
//! ```c
//! unsigned product;
//! y = (product = ((unsigned)x << 2) + (unsigned)x, (int)((product << 3) + product));
//! ```
//! The steps are unsigned, since they may overflow where the product doesn't.

use super::operation::{depends_on_target, rewrite_operation, shift_left};
use crate::rewrite::bindings::Bindings;
use crate::rewrite::site::{Rewritten, Rule, Site};
use crate::sema::constant::is_constant;
use crate::syntax::build as c;
use crate::syntax::*;
use std::collections::HashMap;

#[derive(Default)]
pub struct Kmul {
    chains: HashMap<(u128, u32), Vec<Step>>,
}

/// `product = (product << shift) ± other`, where `other` is the multiplicand or, for a factor, the product itself.
#[derive(Clone, Copy, Debug)]
struct Step {
    shift: u32,
    subtracts: bool,
    is_factor: bool,
}

impl Rule for Kmul {
    fn rewrite(&mut self, expr: &Expr, site: &mut Site) -> Rewritten {
        let (ExprKind::Binary(_, left, right) | ExprKind::Assign(_, left, right)) = &expr.kind else { return Ok(None) };
        if ![left, right].iter().any(|operand| is_constant(operand) || operand.ty.qualifiers.constant) {
            return Ok(None);
        }
        rewrite_operation(expr, &[BinaryOp::Mul], site, |product, site| {
            let orders = [(&product.left, &product.right), (&product.right, &product.left)];
            let Some((x, by)) = orders.iter().find_map(|(x, by)| Some((*x, product.constant(by, site)?))) else {
                let constant = [left, right].into_iter().find(|operand| is_constant(operand));
                return constant.map_or(Ok(None), |constant| Err(depends_on_target(constant)));
            };
            // Modulo 2^bits, a large unsigned factor is a small negative one.
            let spare = 128 - product.ty.bits();
            let x = c::convert(product.ty.to_unsigned(), x.clone());
            Ok(Some(self.multiply(x, by << spare >> spare, &mut product.bindings)))
        })
    }
}

impl Kmul {
    fn multiply(&mut self, x: Expr, by: i128, bindings: &mut Bindings) -> Expr {
        if by == 0 {
            return c::bit_and(x, c::int(0));
        }
        let zeros = by.trailing_zeros();
        let steps = self.shortest(by.unsigned_abs() >> zeros);
        let x = if steps.is_empty() { x } else { bindings.once("multiplicand", x) };
        // A negative factor costs nothing more if the last subtraction can be turned round.
        let turns = by < 0 && steps.last().is_some_and(|last| last.subtracts);
        let mut product = x.clone();
        for (index, step) in steps.iter().enumerate() {
            if step.is_factor {
                product = bindings.once("product", product);
            }
            let other = if step.is_factor { product.clone() } else { x.clone() };
            let shifted = shift_left(product, step.shift);
            product = match step.subtracts {
                true if turns && index + 1 == steps.len() => c::sub(other, shifted),
                true => c::sub(shifted, other),
                false => c::add(shifted, other),
            };
        }
        let product = shift_left(product, zeros);
        if by < 0 && !turns { c::neg(product) } else { product }
    }

    fn shortest(&mut self, odd: u128) -> Vec<Step> {
        self.search(odd, if odd >> 32 == 0 { 3 } else { 1 })
    }

    /// Bernstein's search: the last step adds or subtracts the multiplicand, or multiplies by 2^k ± 1. Factors are tried
    /// only down to `additions` steps of the first kind from the end, which bounds the work for 64-bit constants.
    fn search(&mut self, odd: u128, additions: u32) -> Vec<Step> {
        if odd == 1 {
            return Vec::new();
        }
        if let Some(known) = self.chains.get(&(odd, additions)) {
            return known.clone();
        }
        let mut endings = Vec::new();
        for (subtracts, even) in [(false, odd - 1), (true, odd + 1)] {
            let shift = even.trailing_zeros();
            endings.push((even >> shift, additions.saturating_sub(1), Step { shift, subtracts, is_factor: false }));
        }
        for shift in (1..=odd.ilog2()).filter(|_| additions > 0) {
            for (subtracts, factor) in [(false, (1 << shift) + 1), (true, (1 << shift) - 1)] {
                if factor > 1 && odd.is_multiple_of(factor) {
                    endings.push((odd / factor, additions, Step { shift, subtracts, is_factor: true }));
                }
            }
        }
        let chains =
            endings.into_iter().map(|(rest, additions, last)| [self.search(rest, additions), vec![last]].concat());
        let best = chains.min_by_key(Vec::len).expect("adding the multiplicand always works");
        self.chains.insert((odd, additions), best.clone());
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(steps: &[Step]) -> u128 {
        steps.iter().fold(1, |product, step| {
            let other = if step.is_factor { product } else { 1 };
            if step.subtracts { (product << step.shift) - other } else { (product << step.shift) + other }
        })
    }

    #[test]
    fn every_16_bit_chain_is_right_and_no_longer_than_signed_digits() {
        let mut kmul = Kmul::default();
        for odd in (1..1 << 16).step_by(2) {
            let steps = kmul.shortest(odd);
            assert_eq!(value(&steps), odd);
            assert!(steps.len() < ((3 * odd) ^ odd).count_ones() as usize, "{odd}: {steps:?}");
        }
    }

    #[test]
    fn factoring_shortens_chains() {
        for (odd, length) in
            [(45, 2), (85, 2), (0x0101_0101, 2), (0x0101_0101_0101_0101, 3), (0x5555_5555_5555_5555, 5)]
        {
            assert_eq!(Kmul::default().shortest(odd).len(), length, "{odd}");
        }
    }
}
