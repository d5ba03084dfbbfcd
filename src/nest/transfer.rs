//! Recognises a statement that only copies an element, or fills one with a repeated byte.

use super::{Access, Statement};
use crate::sema::constant;
use crate::syntax::build as c;
use crate::syntax::*;

pub enum Transfer {
    /// The positions of the store and the load among the statement's accesses.
    Copy(usize, usize),
    Fill(usize, Expr),
}

impl Statement {
    pub fn as_transfer(&self) -> Option<Transfer> {
        let StmtKind::Expr(expr) = &self.body.kind else { return None };
        let ExprKind::Assign(None, target, value) = &expr.kind else { return None };
        let is_whole = |access: &Access| !matches!(access.ty.kind, TypeKind::BitField(_)) && !access.is_named_scalar();
        let position = |part: &Expr| {
            self.accesses.iter().position(|access| {
                access.hole.is_some() && access.hole.as_ref() == part.as_symbol() && is_whole(access)
            })
        };
        let store = position(target).filter(|_| self.predicates.is_empty() && self.copies_out.is_empty())?;
        match position(value) {
            // Two enumerations may differ in width.
            Some(load) => (target.ty.kind == value.ty.kind
                && !matches!(target.ty.kind, TypeKind::Other | TypeKind::Enum))
            .then_some(Transfer::Copy(store, load)),
            None => repeated_byte(value, &target.ty)
                .filter(|_| self.accesses.len() == 1)
                .map(|byte| Transfer::Fill(store, byte)),
        }
    }
}

fn repeated_byte(value: &Expr, ty: &Type) -> Option<Expr> {
    let is_float_zero = |literal: &Literal| literal.text.iter().all(|byte| b"0.fFlL".contains(byte));
    match (&value.kind, ty.as_int(), constant::int_value(value)) {
        (_, _, Some(0)) if ty.is_arithmetic() || ty.is_pointer() => Some(c::int(0)),
        (ExprKind::Literal(literal), ..)
            if value.ty.as_float().is_some() && ty.is_arithmetic() && is_float_zero(literal) =>
        {
            Some(c::int(0))
        }
        (ExprKind::Cast(_, operand), ..)
            if repeated_byte(operand, ty) == Some(c::int(0)) && constant::int_value(operand) == Some(0) =>
        {
            Some(c::int(0))
        }
        (_, Some(ty), Some(number)) if ty.rank != Rank::Bool => {
            let bytes = &number.to_le_bytes()[..ty.bits() as usize / 8];
            bytes.iter().all(|byte| *byte == bytes[0]).then(|| c::int(bytes[0].into()))
        }
        // A variable that the nest doesn't change; any that it does would be an access.
        (ExprKind::Name(_), Some(ty), _)
            if ty.rank == Rank::Char
                && value.ty.as_int().is_some()
                && value.as_symbol().is_some_and(|variable| !variable.span.is_none()) =>
        {
            Some(c::cast(IntType::unsigned(Rank::Char), value.clone()))
        }
        _ => None,
    }
}
