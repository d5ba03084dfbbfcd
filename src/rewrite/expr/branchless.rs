//! `branchless`: absolute values, minima, maxima and clamps by masks.
//! ```c
//! #pragma hlo branchless
//! m = a < b ? a : b;
//! ```
//! becomes
//! ```c
//! m = b ^ ((a ^ b) & -(a < b));
//! ```
//! The comparison stays as written and floats are selected by their bits, so NaN and -0.0 come out as before.

use super::operation::negate_if;
use crate::rewrite::bindings::Bindings;
use crate::rewrite::site::{Rewritten, Rule, Site};

use crate::sema::constant::{int_value, is_constant};
use crate::sema::effects::Effects;
use crate::sema::{helper, library};
use crate::syntax::build as c;
use crate::syntax::*;

pub struct Branchless;

impl Rule for Branchless {
    fn rewrite(&mut self, expr: &Expr, site: &mut Site) -> Rewritten {
        match &expr.kind {
            ExprKind::Conditional(..) if !is_constant(expr) => {
                Choice::of(expr, site).map(|choice| choice.by_masks(site)).transpose()
            }
            ExprKind::Call(_, arguments) => match library::library_name(expr, site.cx) {
                Some(name) => library_call(name, expr, arguments, site),
                None => helper_call(expr, arguments, site),
            },
            _ => Ok(None),
        }
    }
}

/// `a op b ? then : otherwise`, where the arms are made of `a` and `b`.
struct Choice<'e> {
    whole: &'e Expr,
    op: BinaryOp,
    operands: [&'e Expr; 2],
    arms: [&'e Expr; 2],
}

/// The operand of a conversion that is defined for every value.
fn uncast(expr: &Expr) -> Option<&Expr> {
    let ExprKind::Cast(_, operand) = &expr.kind else { return None };
    (expr.ty.as_float().is_some() || expr.ty.as_int().is_some() && operand.ty.as_int().is_some()).then_some(operand)
}

fn negated(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Unary(UnaryOp::Neg, operand) => Some(operand),
        ExprKind::Binary(BinaryOp::Sub, zero, operand) if int_value(zero) == Some(0) => Some(operand),
        _ => None,
    }
}

fn is_operand(arm: &Expr, operand: &Expr) -> bool {
    arm == operand || uncast(arm).is_some_and(|inner| is_operand(inner, operand))
}

fn is_negation(arm: &Expr, operand: &Expr) -> bool {
    negated(arm) == Some(operand) || uncast(arm).is_some_and(|inner| is_negation(inner, operand))
}

impl<'e> Choice<'e> {
    fn of(whole: &'e Expr, site: &Site) -> Option<Choice<'e>> {
        let ExprKind::Conditional(condition, Some(then), otherwise) = &whole.kind else { return None };
        let ExprKind::Binary(op, a, b) = &condition.kind else { return None };
        let is_clamp = |arm: &Expr| {
            let inner = uncast(arm).unwrap_or(arm);
            Choice::of(inner, site).is_some() && !Effects::of(inner, site.cx).may_trap
        };
        let fits = |first: &Expr, second: &Expr| {
            [(a, b), (b, a)].into_iter().any(|(x, limit)| {
                let is_limit = is_operand(first, limit) || is_constant(first) && is_constant(limit);
                is_operand(second, x) && !is_constant(x) && (is_limit || is_negation(first, x))
                    || is_limit && Node::Expr(second).any_expr(|part| part == x) && !is_constant(x) && is_clamp(second)
            })
        };
        let is_order = matches!(op, BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge);
        let is_number = whole.ty.is_arithmetic() && a.ty.common(&b.ty).is_arithmetic();
        (is_order && is_number && (fits(then, otherwise) || fits(otherwise, then))).then_some(Choice {
            whole,
            op: *op,
            operands: [a, b],
            arms: [then, otherwise],
        })
    }

    fn by_masks(&self, site: &mut Site) -> Result<Expr, String> {
        if !site.is_pure(self.whole) {
            return Err(format!("`{}` repeats the side effects of the operand that it chooses", self.whole));
        }
        let name = TypeName::of(&self.whole.ty).expect("the type is arithmetic");
        let mut bindings = Bindings::default();
        let operands = self.operands.map(|operand| bindings.once("operand", operand.clone()));
        let condition = c::binary(self.op, operands[0].clone(), operands[1].clone());
        let mut kept =
            |part: &Expr| self.operands.iter().position(|operand| *operand == part).map(|at| operands[at].clone());
        let [then, otherwise] = self.arms.map(|arm| c::convert(name.clone(), arm.replace(&mut kept)));
        let value = match self.whole.ty.as_int() {
            Some(ty) => select_integer(condition, then, otherwise, ty, &mut bindings),
            None => float_helper("hlo_select", &self.whole.ty, vec![condition, then, otherwise])?,
        };
        site.bind(bindings, value)
    }
}

fn select_integer(condition: Expr, then: Expr, otherwise: Expr, ty: IntType, bindings: &mut Bindings) -> Expr {
    let unsigned = ty.to_unsigned();
    let mut absolute = |is_negated: Expr, x: &Expr| {
        let mask = bindings.keep("mask", c::neg(c::cast(unsigned, is_negated)));
        c::convert(ty, negate_if(c::convert(unsigned, x.clone()), mask))
    };
    if negated(&then) == Some(&otherwise) {
        return absolute(condition, &otherwise);
    } else if negated(&otherwise) == Some(&then) {
        return absolute(c::not(condition), &then);
    }
    // Both arms are now evaluated, so a negation that wasn't chosen must not overflow.
    let [then, otherwise] = [then, otherwise].map(|arm| wrapping(&arm));
    let otherwise = bindings.once("otherwise", otherwise);
    c::bit_xor(otherwise.clone(), c::bit_and(c::bit_xor(then, otherwise), c::neg(c::convert(ty, condition))))
}

fn wrapping(arm: &Expr) -> Expr {
    match (negated(arm).zip(arm.ty.as_int()), &arm.kind) {
        (Some((x, ty)), _) if !is_constant(x) => c::convert(ty, c::neg(c::convert(ty.to_unsigned(), x.clone()))),
        (_, ExprKind::Cast(name, operand)) => c::cast(name.clone(), wrapping(operand)),
        _ => arm.clone(),
    }
}

fn float_helper(stem: &str, ty: &Type, arguments: Vec<Expr>) -> Result<Expr, String> {
    let size = ty.size().filter(|_| IntType::INT.bits() == 32);
    let size = size.ok_or("no integer type is known to have the bits of this floating type on this target")?;
    Ok(c::helper(&format!("{stem}_f{}", size * 8), ty.clone(), arguments))
}

fn library_call(name: &str, call: &Expr, arguments: &[Expr], site: &mut Site) -> Rewritten {
    let Some(ty) = TypeName::of(&call.ty).filter(|_| call.ty.is_arithmetic() && !arguments.iter().all(is_constant))
    else {
        return Ok(None);
    };
    let mut bindings = Bindings::default();
    let mut converted = |argument: &Expr| bindings.once("operand", c::convert(ty.clone(), argument.clone()));
    let choice = match (name, arguments) {
        ("abs" | "labs" | "llabs" | "imaxabs", [x]) => {
            let x = converted(x);
            c::conditional(c::lt(x.clone(), c::int(0)), c::neg(x.clone()), x)
        }
        ("fabs" | "fabsf" | "fabsl", [x]) => return float_helper("hlo_abs", &call.ty, vec![x.clone()]).map(Some),
        ("fmin" | "fminf" | "fmax" | "fmaxf", [a, b]) => {
            let Some((x, limit)) = [(a, b), (b, a)].into_iter().find(|(_, limit)| is_nonzero_literal(limit)) else {
                return Err(format!(
                    "only the C library knows which of 0.0 and -0.0 `{name}` returns; write it with `?:`"
                ));
            };
            let (x, limit) = (converted(x), converted(limit));
            let op = if name.starts_with("fmin") { BinaryOp::Lt } else { BinaryOp::Gt };
            c::conditional(c::binary(op, x.clone(), limit.clone()), x, limit)
        }
        _ => return Ok(None),
    };
    site.bind(bindings, choice).map(Some)
}

fn is_nonzero_literal(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Unary(UnaryOp::Neg, operand) => is_nonzero_literal(operand),
        ExprKind::Literal(literal) => {
            let text = String::from_utf8_lossy(&literal.text);
            text.trim_end_matches(['f', 'F', 'l', 'L']).parse().is_ok_and(f32::is_normal)
        }
        _ => false,
    }
}

/// A call of a function whose body is a choice, as that choice.
fn helper_call(call: &Expr, arguments: &[Expr], site: &mut Site) -> Rewritten {
    let ExprKind::Call(callee, _) = &call.kind else { return Ok(None) };
    if !arguments.iter().all(|argument| argument.ty.promoted().is_arithmetic()) {
        return Ok(None);
    }
    let mut bindings = Bindings::default();
    let arguments: Vec<_> = arguments.iter().map(|argument| bindings.once("argument", argument.clone())).collect();
    let plain = c::call(callee.clone(), arguments);
    let is_choice = |value: &Expr| {
        let inner = uncast(value).unwrap_or(value);
        Choice::of(inner, site).is_some() && site.is_pure(inner) && inner.ty.size().is_some()
    };
    // A global that the function reads may be hidden here.
    let is_closed = |value: &Expr| Node::Expr(value).symbols().is_subset(&Node::Expr(&plain).symbols());
    let Some(value) = helper::as_expression(&plain, site.cx).filter(is_choice).filter(is_closed) else {
        return Ok(None);
    };
    site.bind(bindings, c::convert(TypeName::of_value(call), value)).map(Some)
}
