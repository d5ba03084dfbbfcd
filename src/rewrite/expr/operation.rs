//! An integer `a op b` or `a op= b`, seen the same way by `kmul`, `kdiv` and `divmod`.

use crate::rewrite::bindings::Bindings;
use crate::rewrite::site::{Rewritten, Site};
use crate::sema::constant::{convert, int_value, is_constant};
use crate::sema::range::{self, Interval};
use crate::syntax::build as c;
use crate::syntax::*;

pub struct Operation {
    pub op: BinaryOp,
    pub left: Expr,
    pub right: Expr,
    /// The type that it is carried out in.
    pub ty: IntType,
    pub bindings: Bindings,
}

/// Replaces `expr`, if it is one of `ops` on integers that aren't both constant, by the value that `build` gives.
pub fn rewrite_operation(
    expr: &Expr,
    ops: &[BinaryOp],
    site: &mut Site,
    build: impl FnOnce(&mut Operation, &mut Site) -> Rewritten,
) -> Rewritten {
    let (ExprKind::Binary(op, left, right) | ExprKind::Assign(Some(op), left, right)) = &expr.kind else {
        return Ok(None);
    };
    if !ops.contains(op) || is_constant(expr) {
        return Ok(None);
    }
    let Some(ty) = left.ty.common(&right.ty).as_int() else {
        let is_vague = |operand: &&Expr| matches!(operand.ty.kind, TypeKind::Enum | TypeKind::BitField(None));
        return [left, right].into_iter().find(is_vague).map_or(Ok(None), |operand| {
            Err(format!("the width and sign of `{operand}` depend on the compiler; cast it to an integer type"))
        });
    };
    let mut operation =
        Operation { op: *op, left: left.clone(), right: right.clone(), ty, bindings: Bindings::default() };
    let mut target = None;
    if matches!(expr.kind, ExprKind::Assign(..)) {
        operation.left = site.stable_place(left, &mut operation.bindings)?;
        target = Some(operation.left.clone());
    }
    let Some(value) = build(&mut operation, site)? else { return Ok(None) };
    let value = c::convert(ty, value);
    site.bind(operation.bindings, target.map_or(value.clone(), |target| c::assign(target, value))).map(Some)
}

impl Operation {
    /// The value of a constant or `const` operand, in the operation's type.
    pub fn constant(&self, operand: &Expr, site: &Site) -> Option<i128> {
        let of_variable = || {
            let (low, high) = range::interval(operand, &site.known.facts)?;
            (operand.as_symbol()?.ty.qualifiers.constant && low == high).then_some(low)
        };
        convert(int_value(operand).or_else(of_variable)?, self.ty)
    }

    pub fn range_of(&self, operand: &Expr, site: &Site) -> Interval {
        range::interval_as(operand, self.ty, &site.known.facts)
    }

    /// The left operand in the operation's type, to be used once.
    pub fn dividend(&self) -> Expr {
        c::convert(self.ty, self.left.clone())
    }

    /// As [`Operation::dividend`], to be used several times from now on.
    pub fn repeated_dividend(&mut self) -> Expr {
        self.left = self.bindings.once("dividend", self.dividend());
        self.left.clone()
    }
}

pub fn depends_on_target(constant: &Expr) -> String {
    format!("the value of `{constant}` depends on the target")
}

pub fn shift_left(value: Expr, by: u32) -> Expr {
    if by == 0 { value } else { c::shl(value, c::int(by.into())) }
}

pub fn shift_right(value: Expr, by: u32) -> Expr {
    if by == 0 { value } else { c::shr(value, c::int(by.into())) }
}

/// -1 if `value`, of the signed type `ty`, is negative, and 0 if not.
pub fn sign_mask(value: Expr, ty: IntType) -> Expr {
    shift_right(value, ty.bits() - 1)
}

/// `-value` where `mask` is all ones, and `value` where it is 0. Both are unsigned, and `mask` is used twice.
pub fn negate_if(value: Expr, mask: Expr) -> Expr {
    c::sub(c::bit_xor(value, mask.clone()), mask)
}
