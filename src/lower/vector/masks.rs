//! Conditions as masks, which have all ones in the lanes where they hold.

use super::lanes::{Wide, bytes_of, element_of, is_lane_type, mask_type, signed_of};
use super::widener::Widener;
use crate::syntax::build as c;
use crate::syntax::*;

pub fn inverse(mask: &Wide) -> Wide {
    Wide { expr: c::unary(UnaryOp::BitNot, mask.expr.clone()), ty: mask.ty.clone() }
}

impl Widener<'_> {
    pub fn truth(&mut self, expr: &Expr) -> Wide {
        match &expr.kind {
            _ if self.is_uniform(expr) || !is_lane_type(&expr.ty.promoted()) => {}
            ExprKind::Unary(UnaryOp::Not, operand) => return inverse(&self.truth(operand)),
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                let (first, is_or) = (self.truth(left), *op == BinaryOp::Or);
                let first = self.keep(first, "mask");
                let second = self.under(&first, is_or, |widener| widener.truth(right));
                let second = self.convert(second, &first.ty).expr;
                let op = if is_or { BinaryOp::BitOr } else { BinaryOp::BitAnd };
                return Wide { expr: c::binary(op, first.expr, second), ..first };
            }
            ExprKind::Binary(op, left, right) if op.is_comparison() && is_lane_type(&left.ty.common(&right.ty)) => {
                return self.compare(*op, left, right);
            }
            ExprKind::Binary(op, ..) if op.is_comparison() => {}
            _ => return self.compare(BinaryOp::Ne, expr, &c::int(0)),
        }
        let ty = signed_of(self.lanes.lane_bytes);
        self.by_scalars(&c::cast(ty, c::neg(c::conditional(expr.clone(), c::int(1), c::int(0)))), &ty.into())
    }

    fn compare(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Wide {
        let ty = self.narrowest(1, &[left, right], &left.ty.common(&right.ty));
        let (a, b) = (self.value_as(left, &ty), self.value_as(right, &ty));
        self.compared(op, &a, b.expr)
    }

    pub fn compared(&self, op: BinaryOp, left: &Wide, right: Expr) -> Wide {
        let ty = mask_type(&left.ty);
        Wide { expr: self.lanes.reinterpret(c::binary(op, left.expr.clone(), right), &ty), ty }
    }

    pub fn select(&mut self, mask: &Wide, then: Expr, otherwise: Expr, ty: &Type) -> Expr {
        let bits = mask_type(ty);
        let mask = self.convert(mask.clone(), &bits);
        let mask = self.keep(mask, "mask");
        let recast = |vector, to| if bits.kind == ty.kind { vector } else { self.lanes.reinterpret(vector, to) };
        let [then, otherwise] = [then, otherwise].map(|arm| recast(arm, &bits));
        recast(c::bit_or(c::bit_and(then, mask.expr.clone()), c::bit_and(otherwise, inverse(&mask).expr)), ty)
    }

    /// The current mask, less the lanes in which `holds` is false, or true if `negated`.
    pub fn narrowed_mask(&mut self, holds: &Wide, negated: bool) -> Wide {
        let mut own = if negated { inverse(holds) } else { holds.clone() };
        if let Some(outer) = self.mask.clone() {
            own.expr = c::bit_and(own.expr, self.convert(outer, &holds.ty).expr);
        }
        self.keep(own, "mask")
    }

    /// Does `work` for the lanes of [`Widener::narrowed_mask`].
    pub fn under<T>(&mut self, holds: &Wide, negated: bool, work: impl FnOnce(&mut Self) -> T) -> T {
        let (mask, known) = (self.narrowed_mask(holds, negated), self.known.len());
        let outer = self.mask.replace(mask);
        let result = work(self);
        self.mask = outer;
        self.known.truncate(known);
        result
    }

    /// A scalar that is true if some lane is on.
    pub fn any(&mut self, mask: &Wide) -> Expr {
        if let Some(any) = self.lanes.x86_any(mask) {
            return any;
        }
        let (bytes, word) = (bytes_of(&mask.ty), IntType::wide());
        let view = if self.lanes.fewest * bytes >= 8 { word.into() } else { mask.ty.clone() };
        let (ty, parts) = (self.lanes.view_type(&view, bytes), Symbol::local("parts", Type::other()));
        let (any, declaration) = c::temporary("any", c::int_of(0, word));
        let count = (&self.lanes.chunk * i128::from(bytes)).floor(bytes_of(&view).into());
        let merge = |at: &_| c::stmt(c::compound(BinaryOp::BitOr, c::name(&any), element_of(&c::name(&parts), at)));
        self.code.push(c::declare(&ty, &parts, Some(c::cast(ty.clone(), mask.expr.clone()))));
        self.code.extend([declaration, self.lanes.each_of(count.to_c(), true, merge)]);
        c::name(&any)
    }

    /// Moves the live lanes between a variable and `element`, which is `whole` for all lanes, and touches no others.
    pub fn masked_move(&mut self, element: &Expr, whole: Expr, variable: &Wide, is_store: bool) {
        let mask = self.mask.clone().expect("some lanes are off");
        let directed = |own: Expr, memory: Expr| if is_store { c::set(memory, own) } else { c::set(own, memory) };
        let own_width = self.convert(mask.clone(), &mask_type(&variable.ty)).expr;
        // A subscript that depends on data is worked out for the first lane, which may be off.
        let instruction =
            element.as_symbol().and_then(|_| self.lanes.x86_masked_move(&whole, variable, own_width, is_store));
        let moved = match instruction {
            Some(instruction) => c::if_then(self.any(&mask), instruction),
            None => {
                let one_by_one = self.collect(|widener| {
                    widener.for_live_elements(true, |widener, at| {
                        directed(element_of(&variable.expr, at), widener.scalar(element, at))
                    })
                });
                c::if_else(self.any(&inverse(&mask)), c::block(one_by_one), directed(variable.expr.clone(), whole))
            }
        };
        self.code.push(moved);
    }
}
