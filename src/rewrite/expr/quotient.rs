//! `/` and `%` by a constant with no divide: shifts for a power of two, and a scaled reciprocal for the rest.
//!
//! As GNU compilers define it, `>>` of a negative value rounds down.

use super::operation::{Operation, shift_right, sign_mask};
use crate::sema::range::Interval;
use crate::source::{Compiler, Target};
use crate::syntax::build as c;
use crate::syntax::*;

const U64: IntType = IntType::unsigned(Rank::LongLong);

/// The result of `division`, whose divisor is `divisor`, not 0, and whose dividend lies in `range`.
pub fn by_constant(division: &mut Operation, divisor: i128, range: Interval) -> Expr {
    let (ty, magnitude) = (division.ty, divisor.unsigned_abs());
    let is_remainder = division.op == BinaryOp::Rem;
    if is_remainder && magnitude.is_power_of_two() {
        return low_bits(division, divisor.abs() - 1, range);
    }
    let dividend = is_remainder.then(|| division.repeated_dividend());
    let quotient = match magnitude.is_power_of_two() {
        true => shifted(division, magnitude.ilog2(), range),
        false => c::convert(ty, scaled(division, magnitude, range)),
    };
    match dividend {
        Some(dividend) => c::sub(dividend, c::mul(quotient, c::int_of(divisor.abs(), ty))),
        None if divisor < 0 => c::neg(quotient),
        None => quotient,
    }
}

/// The dividend plus `mask` if it is negative, which makes rounding down round toward zero.
fn biased(division: &mut Operation, mask: i128) -> Expr {
    let x = division.repeated_dividend();
    c::add(x.clone(), c::bit_and(sign_mask(x, division.ty), c::int_of(mask, division.ty)))
}

fn shifted(division: &mut Operation, shift: u32, range: Interval) -> Expr {
    let is_exact = range.0 >= 0 || shift == 0;
    shift_right(if is_exact { division.dividend() } else { biased(division, (1 << shift) - 1) }, shift)
}

fn low_bits(division: &mut Operation, mask: i128, range: Interval) -> Expr {
    if range.0 >= 0 || mask == 0 {
        return c::bit_and(division.dividend(), c::int_of(mask, division.ty));
    }
    let multiple = c::bit_and(biased(division, mask), c::int_of(!mask, division.ty));
    c::sub(division.repeated_dividend(), multiple)
}

/// The least shift s from `least`, with its m, for which n m / 2^s is close enough to n / divisor all over the range.
/// With m = ceil(2^s / divisor), the error |n| (m divisor - 2^s) / 2^s must stay under 1; for a negative n it may reach 1.
fn reciprocal(divisor: u128, (low, high): Interval, least: u32) -> (u128, u32) {
    let is_exact = |(m, shift): &(u128, u32)| {
        let excess = m * divisor - (1 << shift);
        excess * high.max(0).unsigned_abs() < 1 << shift && excess * low.min(0).unsigned_abs() <= 1 << shift
    };
    let mut candidates = (least..128).map(|shift| ((1u128 << shift).div_ceil(divisor), shift));
    candidates.find(is_exact).expect("64 + 63 bits are enough for a divisor under 2^63")
}

fn scaled(division: &mut Operation, divisor: u128, (low, high): Interval) -> Expr {
    if low >= 0 && divisor > high.unsigned_abs() / 2 {
        return c::ge(division.dividend(), c::int_of(divisor.cast_signed(), division.ty));
    }
    // Rounding down leaves a negative dividend's quotient one too low.
    let sign = (low < 0).then(|| sign_mask(division.repeated_dividend(), division.ty));
    let floor = scaled_down(division, divisor, (low, high));
    sign.map_or(floor.clone(), |sign| c::sub(c::convert(division.ty, floor), sign))
}

/// floor(dividend m / 2^s), by the narrowest multiplication that can give it.
fn scaled_down(division: &mut Operation, divisor: u128, range: Interval) -> Expr {
    let (is_signed, largest) = (range.0 < 0, range.0.unsigned_abs().max(range.1.unsigned_abs()));
    let (m, shift) = reciprocal(divisor, range, 0);
    let types = [IntType::INT, IntType::with_bits(32).promoted(), U64.to_signed()];
    let holds_product =
        |ty: &IntType| shift < ty.bits() && m.saturating_mul(largest.max(1)) <= ty.range().1.cast_unsigned();
    if is_signed && division.ty.bits() == 32 && shift >= 32 && m >> 31 == 1 {
        // With 2^32 taken off m and the dividend added instead, a 32-bit machine needs only one multiplication.
        let (x, wide) = (division.repeated_dividend(), U64.to_signed());
        let product = c::mul(c::cast(wide, x.clone()), c::int_of(m.cast_signed() - (1 << 32), wide));
        return shift_right(c::add(c::cast(division.ty, shift_right(product, 32)), x), shift - 32);
    }
    let constant = |value: u128| c::int_of(value.cast_signed(), U64);
    if let Some(ty) = types.into_iter().map(|ty| if is_signed { ty } else { ty.to_unsigned() }).find(holds_product) {
        return shift_right(c::mul(c::convert(ty, division.dividend()), c::int_of(m.cast_signed(), ty)), shift);
    }
    if !is_signed && largest >> 32 == 0 {
        // m has 33 bits, and its top one stands for an addition.
        let x = c::convert(U64, division.repeated_dividend());
        return shift_right(c::add(shift_right(c::mul(x.clone(), constant(m - (1 << 32))), 32), x), shift - 32);
    }
    let (m, shift) = reciprocal(divisor, range, 64);
    if is_signed {
        // Taken as unsigned, a negative dividend is 2^64 too large, and so the high half is m too large.
        let x = division.repeated_dividend();
        let excess = c::bit_and(c::convert(U64, sign_mask(x.clone(), division.ty)), constant(m));
        let high = c::sub(high_half(c::convert(U64, x), constant(m), U64), excess);
        shift_right(c::cast(U64.to_signed(), high), shift - 64)
    } else if m >> 64 == 0 {
        shift_right(high_half(c::convert(U64, division.dividend()), constant(m), U64), shift - 64)
    } else {
        let x = c::convert(U64, division.repeated_dividend());
        let high = division.bindings.keep("high", high_half(x.clone(), constant(m - (1 << 64)), U64));
        shift_right(c::add(shift_right(c::sub(x, high.clone()), 1), high), shift - 65)
    }
}

/// The upper half of the full product of two values of the unsigned type `ty`.
pub fn high_half(a: Expr, b: Expr, ty: IntType) -> Expr {
    let target = Target::current();
    let has_int128 = matches!(target.compiler, Compiler::Gcc | Compiler::Clang)
        && target.pointer_bits == 64
        && !target.widths_guessed;
    if ty.bits() == 64 && !has_int128 {
        return c::convert(ty, c::helper("hlo_mulhi_u64", U64, vec![a, b]));
    }
    let double = if ty.bits() == 32 { U64 } else { IntType::with_bits(2 * ty.bits()).to_unsigned() };
    c::cast(ty, shift_right(c::mul(c::cast(double, a), b), ty.bits()))
}

#[cfg(test)]
mod tests {
    use super::reciprocal;

    /// Between multiples of the divisor the error only grows, so a wrong result shows just before one or at an end.
    #[test]
    fn reciprocals_of_every_16_bit_divisor_are_exact() {
        for divisor in (3..=i128::from(u16::MAX)).filter(|divisor| divisor.count_ones() > 1) {
            for (low, high) in [(-128, 127), (0, 255), (-32768, 32767), (0, 65535)] {
                let (m, shift) = reciprocal(divisor.cast_unsigned(), (low, high), 0);
                let critical = (divisor - 1..high).step_by(divisor as usize).flat_map(|n| [n, -n]);
                for n in critical.chain([low, high]).filter(|n| *n >= low) {
                    assert_eq!(((n * m.cast_signed()) >> shift) + i128::from(n < 0), n / divisor, "{n} / {divisor}");
                }
            }
        }
    }
}
