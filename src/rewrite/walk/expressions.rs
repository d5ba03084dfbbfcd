//! The walk within an expression: sequence points, operands that run only sometimes, and those that are places.

use super::{Use, Walk};
use crate::rewrite::site::Site;
use crate::sema::effects::Effects;
use crate::sema::{Context, range};
use crate::syntax::build as c;
use crate::syntax::*;
use std::mem::{replace, take};

/// What may happen before the outermost operation, which comes last.
fn operand_effects(expr: &Expr, cx: &Context) -> Effects {
    match &expr.kind {
        ExprKind::Assign(_, target, value) => Effects::of_all([value, &c::address_of(target.clone())], cx),
        ExprKind::Call(callee, arguments) => Effects::of_all([callee].into_iter().chain(arguments), cx),
        _ => Effects::of(expr, cx),
    }
}

impl Walk<'_, '_> {
    pub(super) fn assume(&mut self, condition: &Expr, holds: bool) {
        let Site { known, unsequenced, cx, .. } = &mut self.site;
        known.facts.assume(condition, holds, cx);
        known.facts.forget(unsequenced);
    }

    /// An expression that starts at a sequence point. If it `leads` its statement, code can run just before that.
    pub(super) fn sequenced(&mut self, expr: &Expr, used: Use, leads: bool) -> Expr {
        if let ExprKind::Binary(BinaryOp::Comma, first, second) = &expr.kind {
            let first = self.sequenced(first, Use::Discarded, leads);
            return c::comma(first, self.sequenced(second, used, false)).at(expr.span);
        }
        let cx = self.site.cx;
        let mut unsequenced = operand_effects(expr, cx);
        unsequenced.add(&self.site.unsequenced);
        self.site.known.forget(&unsequenced);
        let assigned = match &expr.kind {
            ExprKind::Assign(None, target, value) => {
                target.as_symbol().zip(range::interval(value, &self.site.known.facts))
            }
            _ => None,
        };
        let outer = (replace(&mut self.site.unsequenced, unsequenced), take(&mut self.site.first));
        let result = self.visit(expr, used);
        let site = &mut self.site;
        let mut first = take(&mut site.first);
        (site.unsequenced, site.first) = outer;
        site.known.forget(&Effects::of(expr, cx));
        if let Some((variable, range)) = assigned {
            site.known.facts.assign(variable, range, cx);
            site.known.facts.forget(&site.unsequenced);
        }
        let is_ready = |(temporary, value): &(Symbol, Expr)| {
            site.is_visible_before(value)
                && site.declarable(value).is_some()
                && site.owner.first_typed_by(temporary).is_none()
        };
        if leads && first.0.iter().all(is_ready) {
            for (temporary, value) in take(&mut first.0) {
                let name = site.declarable(&value).expect("it was checked above");
                site.owner.prelude.push(c::declare(&name, &temporary, Some(value)).at(expr.span));
            }
        }
        site.bind(first, result).expect("a rule computes first only what can be declared")
    }

    /// An operand that starts at a sequence point, and runs only if `guard` has the given truth.
    fn guarded(&mut self, expr: &Expr, guard: Option<(&Expr, bool)>, used: Use) -> Expr {
        let before = self.site.known.clone();
        guard.inspect(|(condition, holds)| self.assume(condition, *holds));
        let result = self.sequenced(expr, used, false);
        self.site.known = before;
        result
    }

    pub(super) fn elements(&mut self, initializer: &mut Initializer) {
        match initializer {
            Initializer::Expr(value) => *value = self.guarded(value, None, Use::Value),
            Initializer::List(items) => items.iter_mut().for_each(|(_, item)| self.elements(item)),
        }
    }

    fn visit(&mut self, expr: &Expr, used: Use) -> Expr {
        let is_place = matches!(expr.kind, ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(..));
        if used == Use::Place && is_place {
            return self.operands(expr, used);
        }
        self.site.value_is_used = used != Use::Discarded;
        let waiting = self.site.first.0.len();
        let rewritten = match self.rule.rewrite(expr, &mut self.site).transpose() {
            Some(outcome) => self.site.tally.record(expr.span, outcome),
            None => None,
        };
        let Some(rewritten) = rewritten else { return self.operands(expr, used) };
        if self.rule.relies_on_widths() {
            self.site.test_widths(expr);
        }
        // What the rule wants computed first has operands too, whose own temporaries come before it.
        for (temporary, value) in self.site.first.0.split_off(waiting) {
            let value = self.operands(&value, Use::Value);
            self.site.first.0.push((temporary, value));
        }
        self.visit(&rewritten.at(expr.span), used)
    }

    fn operands(&mut self, expr: &Expr, used: Use) -> Expr {
        use ExprKind::*;
        let mut kind = expr.kind.clone();
        match &mut kind {
            Literal(_) | Name(_) | Query(_) | Special(_) => return expr.clone(),
            Unary(UnaryOp::AddressOf | UnaryOp::Real | UnaryOp::Imag, place)
            | Step { target: place, .. }
            | Member { base: place, arrow: false, .. } => *place = self.visit(place, Use::Place),
            Cast(name, operand) if name.ty.kind == TypeKind::Void => *operand = self.visit(operand, Use::Discarded),
            Unary(_, operand) | Cast(_, operand) | Member { base: operand, .. } => {
                *operand = self.visit(operand, Use::Value)
            }
            Assign(_, target, value) => {
                (*target, *value) = (self.visit(target, Use::Place), self.visit(value, Use::Value))
            }
            Binary(BinaryOp::Comma, first, second) => {
                (*first, *second) = (self.visit(first, Use::Discarded), self.guarded(second, None, used));
            }
            Binary(op @ (BinaryOp::And | BinaryOp::Or), test, rest) => {
                let guard = Some((&*test, *op == BinaryOp::And));
                (*test, *rest) = (self.visit(test, Use::Value), self.guarded(rest, guard, Use::Value));
            }
            Binary(_, left, right) => (*left, *right) = (self.visit(left, Use::Value), self.visit(right, Use::Value)),
            Conditional(condition, then, otherwise) => {
                let test = replace(condition, self.visit(&condition.clone(), Use::Value));
                for (arm, holds) in then.iter_mut().map(|arm| (arm, true)).chain([(otherwise, false)]) {
                    *arm = self.guarded(arm, Some((&test, holds)), used);
                }
            }
            Index(base, index) => {
                *base = self.visit(base, Use::Value);
                let outer = replace(&mut self.site.in_subscript, true);
                *index = self.visit(index, Use::Value);
                self.site.in_subscript = outer;
            }
            Call(..) if expr.inspects_arguments() => {}
            Call(callee, arguments) => {
                let outer = take(&mut self.site.in_subscript);
                [callee].into_iter().chain(arguments).for_each(|operand| *operand = self.visit(operand, Use::Value));
                self.site.in_subscript = outer;
            }
            CompoundLiteral(_, initializer) => self.elements(initializer),
            Statements(block) => {
                let outer = (self.site.known.clone(), take(&mut self.site.in_subscript));
                if let StmtKind::Block(items) = &mut block.kind {
                    self.block(items, true);
                }
                (self.site.known, self.site.in_subscript) = outer;
            }
        }
        expr.with_kind(kind)
    }
}
