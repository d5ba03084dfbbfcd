//! Library functions in vector form. Lanes in which the library would set `errno`, or has a choice of results, are
//! done again by the call itself.

use super::lanes::{Wide, element_of, mask_type, named};
use super::masks::inverse;
use super::widener::Widener;
use crate::source::{Compiler, Target};
use crate::syntax::build as c;
use crate::syntax::*;

impl Widener<'_> {
    pub fn library_call(&mut self, function: &str, call: &Expr) -> Option<Wide> {
        let (ty, ExprKind::Call(callee, arguments)) = (call.ty.unqualified(), &call.kind) else { return None };
        let stem = if ty.as_float() == Some(FloatType::Float) { function.strip_suffix('f')? } else { function };
        let expr = match (stem, &arguments[..]) {
            ("abs" | "labs" | "llabs", [operand]) => return self.abs(&c::convert(named(&ty), operand.clone())),
            ("fabs", [operand]) => {
                let value = self.value_as(operand, &ty);
                self.with_sign(&value, None)
            }
            ("copysign", [operand, sign]) => {
                let (value, sign) = (self.value_as(operand, &ty), self.value_as(sign, &ty));
                self.with_sign(&value, Some(sign.expr))
            }
            ("floor" | "ceil" | "trunc", [operand]) => {
                let mode = ["floor", "ceil", "trunc"].iter().position(|own| *own == stem)?;
                // The numbers start at 9 for rounding that raises no inexact exception.
                self.lanes.x86_round(9 + mode as i64, &ty)?(self.value_as(operand, &ty).expr)
            }
            ("sqrt", [operand]) => self.sqrt(callee, operand, &ty),
            ("fmin" | "fmax", [a, b]) => self.float_extreme(stem == "fmin", callee, [a, b], &ty),
            _ => return None,
        };
        Some(Wide { expr, ty })
    }

    fn argument(&mut self, operand: &Expr, ty: &Type) -> Wide {
        let value = self.value_as(operand, ty);
        self.keep(value, "part")
    }

    /// The magnitude of `value`, with the sign of another vector or none.
    fn with_sign(&self, value: &Wide, sign: Option<Expr>) -> Expr {
        let bits = mask_type(&value.ty);
        let int = bits.as_int().expect("masks are integers");
        let part = |vector, which| c::bit_and(self.lanes.reinterpret(vector, &bits), c::int_of(which, int));
        let (sign_bit, magnitude_bits) = int.range();
        let magnitude = part(value.expr.clone(), magnitude_bits);
        self.lanes.reinterpret(sign.into_iter().map(|sign| part(sign, sign_bit)).fold(magnitude, c::bit_or), &value.ty)
    }

    /// Of a signed integer that has been promoted.
    pub fn abs(&mut self, operand: &Expr) -> Option<Wide> {
        let both_signs = || vec![self.interval(operand).map(|(low, high)| (low.min(-high).min(-1), high.max(-low)))];
        let ty = self.holding(1, both_signs, &operand.ty);
        let (value, unsigned) = (self.argument(operand, &ty), Type::from(ty.as_int()?.to_unsigned()));
        let expr = self.lanes.x86_abs(&value).unwrap_or_else(|| {
            let is_negative = self.compared(BinaryOp::Lt, &value, self.lanes.zeros(&ty));
            let negated = self.lanes.reinterpret(c::neg(self.lanes.reinterpret(value.expr.clone(), &unsigned)), &ty);
            self.select(&is_negative, negated, value.expr, &ty)
        });
        Some(Wide { expr, ty })
    }

    /// Leaves the live lanes of `special` to the library.
    fn redo(&mut self, special: &Wide, result: &Expr, callee: &Expr, arguments: &[&Wide]) {
        self.under(special, false, |widener| {
            widener.for_live_elements(false, |_, at| {
                let arguments = arguments.iter().map(|argument| element_of(&argument.expr, at)).collect();
                c::set(element_of(result, at), c::call(callee.clone(), arguments))
            })
        });
    }

    fn sqrt(&mut self, callee: &Expr, operand: &Expr, ty: &Type) -> Expr {
        let value = self.argument(operand, ty);
        let root = Wide { expr: self.lanes.variable("root", ty, value.expr.clone(), &mut self.code), ty: ty.clone() };
        if let Some(instruction) = self.lanes.x86_sqrt(&root) {
            self.code.push(instruction);
        } else {
            // The root of a magnitude sets no `errno`, which lets clang use one instruction; -0 then needs its sign.
            let suffix = if ty.as_float() == Some(FloatType::Float) { "f" } else { "" };
            let call = |name, operand| c::builtin(&format!("__builtin_{name}{suffix}"), ty.clone(), vec![operand]);
            let is_small = Target::current().compiler != Compiler::Gcc || Target::current().x86.is_none();
            self.code.push(self.lanes.each_element(is_small, |at| {
                c::set(element_of(&root.expr, at), call("sqrt", call("fabs", element_of(&value.expr, at))))
            }));
            self.code.push(c::set(root.expr.clone(), self.with_sign(&root, Some(value.expr.clone()))));
        }
        let is_negative = self.compared(BinaryOp::Lt, &value, self.lanes.zeros(ty));
        self.redo(&is_negative, &root.expr, callee, &[&value]);
        root.expr
    }

    fn float_extreme(&mut self, is_least: bool, callee: &Expr, operands: [&Expr; 2], ty: &Type) -> Expr {
        let [a, b] = operands.map(|operand| self.argument(operand, ty));
        let op = if is_least { BinaryOp::Lt } else { BinaryOp::Gt };
        let [wins, loses] = [op, op.mirrored()].map(|op| self.compared(op, &a, b.expr.clone()));
        let wins = self.keep(wins, "mask");
        let chosen = self.select(&wins, a.expr.clone(), b.expr.clone(), ty);
        let chosen = self.lanes.variable("chosen", ty, chosen, &mut self.code);
        // What is left is a NaN, or zeros of both signs.
        let [a_bits, b_bits] = [&a, &b].map(|side| self.lanes.reinterpret(side.expr.clone(), &wins.ty));
        let same = self.compared(BinaryOp::Eq, &Wide { expr: a_bits, ty: wins.ty.clone() }, b_bits);
        let settled = Wide { expr: c::bit_or(c::bit_or(wins.expr, loses.expr), same.expr), ty: wins.ty };
        self.redo(&inverse(&settled), &chosen, callee, &[&a, &b]);
        chosen
    }
}
