//! Turns the arguments of the table's clauses into typed values.

use super::Read;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::pragma::arguments::{Argument, Call, MAX_COPIES, MAX_SIZE, Value, not_constant};
use crate::pragma::{ClauseKind, Edit, Factor, On, Shape};
use crate::syntax::Expr;
use itertools::Itertools;

/// Of `unroll`, `tile` and `svect`.
pub const DEFAULT_SIZE: u32 = 8;
pub const DEFAULT_JAM: u32 = 4;
const DEFAULT_DISTANCE: u32 = 16;
const MAX_MATRIX_ENTRY: i64 = 1 << 20;

pub fn one(kind: impl Into<ClauseKind>) -> Read {
    Ok(vec![kind.into()])
}

pub fn bare(call: &Call, kind: impl Into<ClauseKind>) -> Read {
    call.at_most(0)?;
    one(kind)
}

pub fn per_loop<K: Into<ClauseKind>>(call: &Call, kind: fn(On) -> K) -> Read {
    Ok(call.loops()?.into_iter().map(|on| kind(on).into()).collect())
}

pub fn sized(call: &Call, most: u32, kind: fn(On, Option<u32>) -> Edit) -> Read {
    Ok(call.sizes(1, most)?.into_iter().map(|(on, size)| kind(on, size).into()).collect())
}

/// `fuse(3)` and `coalesce(i: 2)`, which count the loops that they merge.
pub fn merging(call: &Call, kind: fn(On, Option<u32>) -> Edit) -> Read {
    call.at_most(1)?;
    Ok(call.sizes(2, MAX_SIZE)?.into_iter().map(|(on, count)| kind(on, count).into()).collect())
}

pub fn with_expr<K: Into<ClauseKind>>(call: &Call, what: &str, kind: fn(On, Expr) -> K) -> Read {
    let (on, expr) = call.loop_and_expr(what)?;
    one(kind(on, expr))
}

/// `shift(i: 1, j: 2)` is one clause for each loop.
pub fn renumbering(call: &Call, what: &str, kind: fn(On, Expr) -> Edit) -> Read {
    if call.arguments.len() < 2 || call.arguments.iter().any(|each| each.label.is_none()) {
        return with_expr(call, what, kind);
    }
    call.arguments.iter().map(|each| Ok(kind(call.label(each)?, call.expr(each)?.clone()).into())).collect()
}

pub fn unroll(call: &Call) -> Read {
    let factor = |size: Option<&Argument>| match size {
        Some(size) if size.is_full() => Ok(Factor::Full),
        Some(size) => call.size(size, 1, MAX_COPIES).map(Factor::Times),
        None => Ok(Factor::Times(DEFAULT_SIZE)),
    };
    call.sized_loops()?.into_iter().map(|(on, size)| Ok(Shape::Unroll(on, factor(size)?).into())).collect()
}

pub fn tile(call: &Call) -> Read {
    let entries: Vec<_> = call.arguments.iter().map(|each| call.loop_and_size(each)).try_collect()?;
    if !entries.iter().map(|(on, _)| on.is_some()).all_equal() {
        // Among plain sizes, a bare name is a size whose value we lack.
        if let Some(bare) = call.arguments.iter().find(|each| each.label.is_none() && each.bare_name().is_some()) {
            return Err(not_constant(&call.name, call.expr(bare)?));
        }
        return Err(call.malformed(call.span, "needs a loop's name for every size, or for none", ""));
    }
    call.distinct(entries.iter().flat_map(|(on, _)| on))?;
    let size = |size: Option<&Argument>| size.map_or(Ok(DEFAULT_SIZE), |size| call.size(size, 1, MAX_SIZE));
    let sizes: Vec<_> = entries.into_iter().map(|(on, each)| size(each).map(|each| (on, each))).try_collect()?;
    one(Edit::Tile(if sizes.is_empty() { vec![(None, DEFAULT_SIZE)] } else { sizes }))
}

pub fn interchange(call: &Call) -> Read {
    match call.names()? {
        names if names.len() == 1 => Err(call.malformed(call.span, "needs two or more loops, or none", "names one")),
        names => one(Edit::Interchange(names)),
    }
}

pub fn scale(call: &Call) -> Read {
    let scale = |(on, factor): (On, Option<u32>)| match factor {
        Some(factor) => Ok(Edit::Scale(on, factor).into()),
        None => Err(call.malformed(call.span, "needs a constant factor", "an argument is missing")),
    };
    call.sizes(1, MAX_SIZE)?.into_iter().map(scale).collect()
}

pub fn peel(call: &Call) -> Read {
    let count = |count: &Argument| {
        let value = call.integer(call.expr(count)?)?;
        i32::try_from(value).ok().filter(|&count| count != 0 && count != i32::MIN).ok_or_else(|| {
            Diagnostic::new(Code::BadSize, format!("`{}` can't take off {value} iterations", call.name.name))
                .label(count.span, format!("must be from 1 to {MAX_SIZE}, or as far below zero"))
        })
    };
    call.sized_loops()?.into_iter().map(|(on, each)| Ok(Shape::Peel(on, each.map_or(Ok(1), count)?).into())).collect()
}

pub fn extend(call: &Call) -> Read {
    let (on, [lower, upper]) = call.exactly("a lower and an upper bound")?;
    one(Edit::Extend(on, call.expr(lower)?.clone(), call.expr(upper)?.clone()))
}

pub fn schedule(call: &Call) -> Read {
    let (_, [argument]) = call.exactly("a schedule in quotes")?;
    match &call.unlabelled(argument)?.value {
        Value::Text(text) => one(Edit::Schedule(text.clone())),
        _ => Err(call.malformed(argument.span, "needs a schedule in quotes", "not a string")),
    }
}

pub fn pack(call: &Call) -> Read {
    if call.arguments.is_empty() {
        return Err(call.malformed(call.span, "needs an array", "an argument is missing"));
    }
    call.arguments
        .iter()
        .map(|each| call.array_and_loop(each).map(|(array, on)| Edit::Pack { array, on }.into()))
        .collect()
}

pub fn promote(call: &Call) -> Read {
    if call.arguments.is_empty() {
        return one(Edit::Promote { array: None, on: None });
    }
    let promote = |(array, on)| Edit::Promote { array: Some(array), on }.into();
    call.arguments.iter().map(|each| call.array_and_loop(each).map(promote)).collect()
}

pub fn prefetch(call: &Call) -> Read {
    let array = |argument| call.array(call.expr(argument)?).map(Some);
    let size = |argument| call.size(argument, 1, MAX_SIZE);
    let (on, array, distance) = match call.at_most(2)? {
        [] => (None, None, DEFAULT_DISTANCE),
        [first, second] => (call.label(first)?, array(first)?, size(call.unlabelled(second)?)?),
        [only, ..] => match &only.label {
            Some(label) if label.ty.decayed().is_pointer() => (None, Some(call.array(label)?), size(only)?),
            _ if only.bare_name().is_some() || call.expr(only)?.ty.decayed().is_pointer() => {
                (call.label(only)?, array(only)?, DEFAULT_DISTANCE)
            }
            _ => (call.label(only)?, None, size(only)?),
        },
    };
    one(Edit::Prefetch { on, array, distance })
}

pub fn nonsingular(call: &Call) -> Read {
    let (on, [argument]) = call.exactly("a matrix")?;
    let Value::Matrix(rows) = &argument.value else {
        return Err(call.malformed(argument.span, "needs a matrix", "not a list of rows"));
    };
    let (height, width) = (rows.len(), rows[0].len());
    if rows.iter().any(|row| row.len() != width) || !(height..=height + 1).contains(&width) {
        return Err(call.malformed(argument.span, "needs n rows of n entries, or of n + 1 to shift", "not that shape"));
    }
    let too_large = |span| {
        Diagnostic::new(Code::BadSize, "the matrix is too large")
            .label(span, format!("entries must be within ±{MAX_MATRIX_ENTRY}, and the determinant within 64 bits"))
    };
    let entry = |entry: &Expr| -> Result<i64, Skip> {
        let value = i64::try_from(call.integer(entry)?).ok();
        value
            .filter(|value| (-MAX_MATRIX_ENTRY..=MAX_MATRIX_ENTRY).contains(value))
            .ok_or_else(|| too_large(entry.span))
    };
    let matrix: Vec<Vec<i64>> = rows.iter().map(|row| row.iter().map(entry).collect()).try_collect()?;
    if !is_invertible(&matrix).ok_or_else(|| too_large(argument.span))? {
        return Err(Diagnostic::new(Code::SingularMatrix, "the matrix of `nonsingular` is not invertible")
            .label(argument.span, "its determinant is 0, so different iterations would get the same number")
            .help("make the rows linearly independent: `[[0,1],[1,0]]` interchanges, and `[[1,0],[1,1]]` skews"));
    }
    one(Edit::Nonsingular(on, matrix))
}

/// Bareiss elimination on the square part, which stays in the integers. `None` if it overflows.
fn is_invertible(matrix: &[Vec<i64>]) -> Option<bool> {
    let size = matrix.len();
    let mut rows: Vec<Vec<i128>> = matrix.iter().map(|row| row[..size].iter().map(|&x| x.into()).collect()).collect();
    let mut previous = 1;
    for column in 0..size {
        let Some(index) = rows.iter().position(|row| row[column] != 0) else { return Some(false) };
        let pivot = rows.swap_remove(index);
        for row in &mut rows {
            let factor = row[column];
            for (entry, above) in row.iter_mut().zip(&pivot) {
                *entry = entry.checked_mul(pivot[column])?.checked_sub(above.checked_mul(factor)?)? / previous;
            }
        }
        previous = pivot[column];
    }
    Some(true)
}
