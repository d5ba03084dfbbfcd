//! Partial results of a reduction, for lanes and for threads.

use crate::nest::Reduction;
use crate::syntax::build as c;
use crate::syntax::*;

impl Reduction {
    /// What a partial result starts from, given the total so far.
    pub(super) fn identity(self, total: &Expr) -> Expr {
        let ty = TypeName::of_value(total);
        match self {
            // Adding +0 would turn a total of -0 into +0.
            Reduction::Operator(BinaryOp::Add) if ty.ty.as_float().is_some() => c::neg(c::cast(ty, c::int(0))),
            Reduction::Operator(BinaryOp::Mul) => c::convert(ty, c::int(1)),
            Reduction::Operator(BinaryOp::BitAnd) => c::convert(ty, c::int(-1)),
            Reduction::Operator(_) => c::convert(ty, c::int(0)),
            Reduction::Min | Reduction::Max => total.clone(),
        }
    }

    /// Folds a partial result into the total.
    pub(super) fn fold(self, total: Expr, partial: Expr) -> Stmt {
        let value = match (self, total.ty.as_int()) {
            (Reduction::Operator(op), Some(ty)) => {
                let [total, partial] =
                    [total.clone(), partial].map(|part| c::convert(ty.promoted().to_unsigned(), part));
                c::convert(ty, c::binary(op, total, partial))
            }
            (Reduction::Operator(op), None) => c::binary(op, total.clone(), partial),
            (_, is_int) => {
                let is_better = c::binary(
                    if self == Reduction::Min { BinaryOp::Lt } else { BinaryOp::Gt },
                    partial.clone(),
                    total.clone(),
                );
                // `fmin` and `fmax` drop a NaN that the total started with.
                let replaces =
                    if is_int.is_some() { is_better } else { c::or(is_better, c::ne(total.clone(), total.clone())) };
                c::conditional(replaces, partial, total.clone())
            }
        };
        c::set(total, value)
    }
}
