//! `kdiv`: `/` and `%` by a constant, or by a value that a loop doesn't change, as a multiplication and shifts.
//! ```c
//! #pragma hlo kdiv
//! q = n / 11;
//! ```
//! becomes
//! ```c
//! q = (int)((long long)n * 780903145LL >> 33) - (n >> 31);
//! ```
//! An invariant divisor's reciprocal is computed before the outermost loop that leaves it alone, by the method of
//! Granlund and Montgomery, which needs no case for 1 or for a power of two.

use super::operation::{Operation, depends_on_target, negate_if, rewrite_operation, sign_mask};
use super::quotient;
use crate::rewrite::bindings::Bindings;
use crate::rewrite::site::{EnclosingLoop, Rewritten, Rule, Site};
use crate::sema::alias::Aliasing;
use crate::sema::constant::is_constant;
use crate::sema::effects::Effects;
use crate::syntax::build as c;
use crate::syntax::*;

pub struct Kdiv;

impl Rule for Kdiv {
    fn rewrite(&mut self, expr: &Expr, site: &mut Site) -> Rewritten {
        rewrite_operation(expr, &[BinaryOp::Div, BinaryOp::Rem], site, |division, site| {
            let divisor = division.right.clone();
            match division.constant(&divisor, site) {
                _ if division.ty.bits() > 64 => Err(format!("no type is wide enough for the reciprocal in `{expr}`")),
                Some(0) => Err(format!("`{expr}` divides by zero")),
                Some(value) => {
                    let range = division.range_of(&division.left, site);
                    Ok(Some(quotient::by_constant(division, value, range)))
                }
                None if is_constant(&divisor) => Err(depends_on_target(&divisor)),
                None => by_invariant(division, site).map(Some),
            }
        })
    }
}

/// The variables that stand for a divisor d of N bits.
struct Reciprocal {
    /// All ones if d is negative; absent if its type is unsigned.
    sign: Option<Expr>,
    magnitude: Expr,
    /// l = ceil(log2 |d|)
    bits: Expr,
    /// floor(2^(N + l) / |d|) + 1 without its top bit, 2^N. It is never 0.
    multiplier: Expr,
}

impl Reciprocal {
    fn variables(divisor: Expr, ty: IntType) -> Vec<(Symbol, Expr)> {
        let unsigned = ty.to_unsigned();
        let mut variables = Bindings::default();
        let magnitude = if ty.is_unsigned() {
            divisor
        } else {
            let divisor = variables.once("divisor", divisor);
            let sign = variables.keep("divisor_sign", c::cast(unsigned, sign_mask(divisor.clone(), ty)));
            negate_if(c::cast(unsigned, divisor), sign)
        };
        let magnitude = variables.keep("magnitude", magnitude);
        let bits = variables.keep("bits", c::helper("hlo_ceil_log2", IntType::INT, vec![magnitude.clone()]));
        let arguments = vec![magnitude, bits, c::int(ty.bits().into())];
        variables.keep(
            "multiplier",
            c::convert(unsigned, c::helper("hlo_reciprocal", IntType::unsigned(Rank::LongLong), arguments)),
        );
        variables.0
    }

    fn of(variables: &[(Symbol, Expr)]) -> Reciprocal {
        let mut names = variables.iter().rev().map(|(variable, _)| c::name(variable));
        let mut next = || names.next().expect("`variables` ends with these three");
        let (multiplier, bits, magnitude) = (next(), next(), next());
        Reciprocal { multiplier, bits, magnitude, sign: names.next() }
    }
}

/// Has the divisor's reciprocal declared before a loop. If the divisor may trap, the division first computes it.
fn prepare(division: &Operation, site: &mut Site) -> Result<(Reciprocal, Option<Expr>), String> {
    let written = &division.right;
    let divisor = c::convert(division.ty, written.clone());
    let effects = Effects::of(&divisor, site.cx);
    let is_pure = site.is_pure(&divisor);
    let Some(innermost) = site.loops.last() else {
        return Err(format!("the divisor `{written}` isn't a constant, and the clause covers no loop around it"));
    };
    let (names, aliasing) = (Node::Expr(&divisor).symbols(), Aliasing::new(site.cx));
    let is_invariant = |outer: &EnclosingLoop| {
        is_pure && !aliasing.may_change(&outer.effects, &effects) && names.is_disjoint(&outer.declared)
    };
    if !is_invariant(innermost) {
        return Err(format!(
            "the divisor `{written}` may change in the loop; if it doesn't, copy it to a local variable first"
        ));
    }
    // Threads would race to compute it, and each may have its own copy of a global.
    let is_shareable = !effects.may_trap && effects.reads.iter().all(Symbol::is_automatic);
    let candidates = site.loops.iter_mut().rev().take_while(|outer| is_invariant(outer));
    let host = candidates.filter(|outer| outer.takes_prelude && (is_shareable || !outer.is_parallel)).last();
    let host = host.ok_or_else(|| {
        format!("a jump or a directive leaves no place before the loop for the reciprocal of `{written}`")
    })?;
    // Two divisions in one expression couldn't both compute a shared one, as they are unsequenced.
    let shared = host.prepared.iter().position(|(value, _)| *value == divisor && !effects.may_trap);
    let known = shared.unwrap_or_else(|| {
        let variables = Reciprocal::variables(divisor.clone(), division.ty);
        host.prelude.extend(variables.iter().map(|(variable, value)| {
            c::declare(
                &TypeName::of_value(value),
                variable,
                Some(if effects.may_trap { c::int(0) } else { value.clone() }),
            )
        }));
        host.prepared.push((divisor, variables));
        host.prepared.len() - 1
    });
    let variables = &host.prepared[known].1;
    let reciprocal = Reciprocal::of(variables);
    let steps = variables.iter().map(|(variable, value)| c::assign(c::name(variable), value.clone()));
    let on_demand = steps.reduce(c::comma).filter(|_| effects.may_trap);
    let on_demand = on_demand.map(|steps| c::discard(c::or(reciprocal.multiplier.clone(), steps)));
    Ok((reciprocal, on_demand))
}

fn by_invariant(division: &mut Operation, site: &mut Site) -> Result<Expr, String> {
    let (Reciprocal { sign, magnitude, bits, multiplier }, on_demand) = prepare(division, site)?;
    let (ty, unsigned) = (division.ty, division.ty.to_unsigned());
    let may_be_negative = division.range_of(&division.left, site).0 < 0;
    let x = division.repeated_dividend();
    let bindings = &mut division.bindings;
    let own_sign = may_be_negative.then(|| bindings.keep("sign", c::cast(unsigned, sign_mask(x.clone(), ty))));
    let with_sign = |value: Expr, sign: Option<Expr>| sign.into_iter().fold(value, negate_if);
    let size = bindings.once("size", with_sign(c::convert(unsigned, x), own_sign.clone()));
    let multiplier = on_demand.into_iter().rfold(multiplier, |multiplier, compute| c::comma(compute, multiplier));
    let high = bindings.keep("high", quotient::high_half(size.clone(), multiplier, unsigned));
    let quotient = if ty.is_unsigned() {
        // (high + size) >> bits, in two shifts so that the sum can't wrap.
        let first = c::ne(bits.clone(), c::int(0));
        c::shr(c::add(c::shr(c::sub(size.clone(), high.clone()), first.clone()), high), c::sub(bits, first))
    } else {
        c::shr(c::add(high, size.clone()), bits)
    };
    if division.op == BinaryOp::Rem {
        return Ok(with_sign(c::sub(size, c::mul(quotient, magnitude)), own_sign));
    }
    let sign = own_sign.into_iter().chain(sign).reduce(c::bit_xor);
    Ok(with_sign(quotient, sign.map(|sign| bindings.once("quotient_sign", sign))))
}
