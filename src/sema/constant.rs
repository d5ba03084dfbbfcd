//! Integer constant expressions. A value is given only if it is the same on every target that the input may be for.

use crate::source::Target;
use crate::syntax::{BinaryOp, Expr, ExprKind, IntType, Node, Piece, Rank, Sign, SymbolKind, UnaryOp};

/// `None` for `sizeof`, for `(char)200`, and for anything that overflows or divides by zero.
pub fn int_value(expr: &Expr) -> Option<i128> {
    match &expr.kind {
        ExprKind::Literal(literal) => literal.value,
        ExprKind::Name(symbol) => match symbol.kind {
            SymbolKind::Enumerator(value) => value,
            _ => None,
        },
        ExprKind::Cast(_, operand) => convert(int_value(operand)?, expr.ty.as_int()?),
        ExprKind::Unary(op, operand) => {
            let (value, ty) = (int_value(operand)?, expr.ty.as_int()?);
            match op {
                UnaryOp::Plus => Some(value),
                UnaryOp::Neg => result(value.checked_neg()?, ty),
                UnaryOp::BitNot => result(!value, ty),
                UnaryOp::Not => Some((value == 0).into()),
                _ => None,
            }
        }
        ExprKind::Binary(op, left, right) => binary_value(*op, left, right),
        ExprKind::Conditional(condition, then, otherwise) => {
            let test = int_value(condition)?;
            let chosen = if test == 0 { int_value(otherwise) } else { then.as_ref().map_or(Some(test), int_value) };
            convert(chosen?, expr.ty.as_int()?)
        }
        _ => None,
    }
}

fn binary_value(op: BinaryOp, left: &Expr, right: &Expr) -> Option<i128> {
    use BinaryOp::*;
    let a = int_value(left)?;
    match op {
        And if a == 0 => return Some(0),
        Or if a != 0 => return Some(1),
        And | Or => return Some((int_value(right)? != 0).into()),
        Shl | Shr => {
            let ty = left.ty.promoted().as_int()?;
            let bits = if has_guessed_width(ty) { 32 } else { ty.bits() };
            let count = u32::try_from(int_value(right)?).ok().filter(|count| *count < bits)?;
            return if op == Shr { Some(a >> count) } else { result(a.checked_mul(2i128.checked_pow(count)?)?, ty) };
        }
        _ => {}
    }
    let ty = left.ty.common(&right.ty).as_int()?;
    let (a, b) = (convert(a, ty)?, convert(int_value(right)?, ty)?);
    // `long` with `unsigned` is unsigned only where `long` has 32 bits.
    let has_unsigned = [left, right].iter().any(|operand| operand.ty.as_int() == Some(IntType::UNSIGNED));
    let value = match op {
        Add => a.checked_add(b)?,
        Sub => a.checked_sub(b)?,
        Mul => a.checked_mul(b)?,
        Div => a.checked_div(b)?,
        Rem => result(a.checked_div(b)?, ty).map(|_| a % b)?,
        BitAnd => a & b,
        BitOr => a | b,
        BitXor => a ^ b,
        Lt => (a < b).into(),
        Gt => (a > b).into(),
        Le => (a <= b).into(),
        Ge => (a >= b).into(),
        Eq => (a == b).into(),
        Ne => (a != b).into(),
        And | Or | Shl | Shr | Comma => return None,
    };
    if has_guessed_width(ty) && has_unsigned && a.min(b).min(value) < 0 { None } else { result(value, ty) }
}

fn has_guessed_width(ty: IntType) -> bool {
    ty.rank == Rank::Long && Target::current().widths_guessed
}

fn always_fits(value: i128, ty: IntType) -> bool {
    let (low, high) = if has_guessed_width(ty) { IntType { rank: Rank::Int, ..ty } } else { ty }.range();
    (low..=high).contains(&value)
}

/// The result of arithmetic in this type, where signed overflow has none.
fn result(value: i128, ty: IntType) -> Option<i128> {
    if ty.is_unsigned() { convert(value, ty) } else { always_fits(value, ty).then_some(value) }
}

/// The value after conversion to this type, which wraps in every GNU compiler.
pub fn convert(value: i128, ty: IntType) -> Option<i128> {
    if ty.rank == Rank::Bool {
        return Some((value != 0).into());
    }
    if always_fits(value, ty) {
        return Some(value);
    }
    let has_unknown_sign = ty.sign == Sign::Plain && Target::current().char_signed.is_none();
    if has_unknown_sign || has_guessed_width(ty) || ty.rank == Rank::Int128 {
        return None;
    }
    let low = ty.range().0;
    Some(value.wrapping_sub(low).rem_euclid(1 << ty.bits()) + low)
}

/// Whether the compiler is sure to know its value, though that may depend on the target, as `2 * sizeof(long)` does.
pub fn is_constant(expr: &Expr) -> bool {
    let mut constant = true;
    Node::from(expr).walk(&mut |node| {
        let Node::Expr(expr) = node else { return false };
        constant &= match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Conditional(..) | ExprKind::Cast(..) => true,
            ExprKind::Name(symbol) => matches!(symbol.kind, SymbolKind::Enumerator(_)),
            ExprKind::Unary(op, _) => !matches!(op, UnaryOp::Deref | UnaryOp::AddressOf),
            ExprKind::Binary(op, ..) => *op != BinaryOp::Comma,
            ExprKind::Query(text) => text.0.iter().enumerate().all(|(at, piece)| match piece {
                Piece::Token(_) => true,
                Piece::Name(symbol) => !symbol.ty.is_variably_modified(),
                Piece::Expr(size) if at > 0 && text.0[at - 1] == Piece::token("[") => is_constant(size),
                Piece::Expr(operand) => !operand.ty.is_variably_modified(),
            }),
            _ => false,
        };
        constant && !matches!(expr.kind, ExprKind::Query(_))
    });
    constant
}
