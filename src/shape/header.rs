//! A loop's header taken apart: what its first clause sets, and what its condition tests and steps.

use crate::sema::effects::Effects;
use crate::sema::helper::converted;
use crate::sema::{Context, flow};
use crate::syntax::build as c;
use crate::syntax::copy::copy_expr;
use crate::syntax::*;
use indexmap::IndexMap;

pub fn steps(looped: &Loop) -> Vec<&Expr> {
    looped.step.iter().flat_map(|step| step.chain(BinaryOp::Comma)).collect()
}

/// The values that a loop's first clause gives its variables, in terms of those before it.
pub struct Start(pub IndexMap<Symbol, Expr>);

impl Start {
    /// `None` if the clause does anything but set scalar variables.
    pub fn of(looped: &Loop, cx: &Context) -> Option<Start> {
        let mut start = Start(IndexMap::new());
        let mut set = |variable: &Symbol, value: &Expr| {
            let is_plain = !variable.ty.qualifiers.volatile && !variable.attributes.cleanup;
            let effects = Effects::of(value, cx);
            let sees_earlier = start.0.keys().any(|earlier| earlier.escapes() && effects.may_read(earlier));
            let is_settled = is_plain && effects.is_pure() && !sees_earlier;
            let value = converted(start.at_entry(value)?, &variable.ty).filter(|_| is_settled)?;
            start.0.insert(variable.clone(), value);
            Some(())
        };
        match looped.init.as_ref().map(|init| &init.kind) {
            None | Some(StmtKind::Empty) => {}
            Some(StmtKind::Expr(expr)) => {
                for part in expr.chain(BinaryOp::Comma) {
                    let (variable, value) = flow::as_update(part)?;
                    set(variable, &value)?;
                }
            }
            Some(StmtKind::Declaration(declaration)) => {
                if declaration.specifiers.has_token("{") {
                    return None;
                }
                for Declarator { symbol, initializer, .. } in &declaration.declarators {
                    match initializer {
                        // It is initialized once, and not each time that the loop starts.
                        _ if !symbol.is_automatic() => return None,
                        _ if symbol.ty.is_array() || symbol.ty.is_variably_modified() => return None,
                        Some(Initializer::Expr(value)) => set(symbol, value)?,
                        Some(Initializer::List(_)) => return None,
                        None => {}
                    }
                }
            }
            Some(_) => return None,
        }
        Some(start)
    }

    /// What `expr` is after the first clause, as an expression that can stand before it.
    pub fn at_entry(&self, expr: &Expr) -> Option<Expr> {
        let takes_address = |inner: &Expr| matches!(&inner.kind, ExprKind::Unary(UnaryOp::AddressOf, place) if self.0.keys().any(|set| Node::Expr(place).mentions(set)));
        let value = || copy_expr(&expr.replace(&mut |inner| self.0.get(inner.as_symbol()?).cloned()));
        Some(expr).filter(|expr| !Node::Expr(expr).any_expr(takes_address)).map(|_| value())
    }
}

/// A condition such as `n-- > 0` as a test that changes nothing, and the step that it holds.
pub fn without_step(condition: &Expr) -> (Expr, Option<&Expr>) {
    let value_of = |step: &Expr| {
        let (variable, next) = flow::as_update(step)?;
        let is_postfix = matches!(step.kind, ExprKind::Step { postfix: true, .. });
        if is_postfix { Some(c::name(variable)) } else { converted(next, &variable.ty) }
    };
    let found = match &condition.kind {
        ExprKind::Binary(op, left, right) if op.is_comparison() => {
            let on_left = value_of(left).map(|value| (c::binary(*op, value, right.clone()), Some(left)));
            on_left.or_else(|| value_of(right).map(|value| (c::binary(*op, left.clone(), value), Some(right))))
        }
        _ => value_of(condition).map(|value| (value, Some(condition))),
    };
    found.unwrap_or((condition.clone(), None))
}

/// The conditions, none or one, under which the loop's body runs at all. They can be tested before the loop.
pub fn entry(looped: &Loop, cx: &Context) -> Option<Vec<Expr>> {
    let start = Start::of(looped, cx)?;
    let Some(condition) = looped.condition.as_ref().filter(|_| looped.form != LoopForm::DoWhile) else {
        return Some(Vec::new());
    };
    let test = without_step(condition).0;
    let (is_pure, test) = (Effects::of(&test, cx).is_pure(), start.at_entry(&test)?);
    let effects = Effects::of(&test, cx);
    let is_declared_here =
        |variable: &Symbol| looped.init.iter().any(|init| flow::declared_in(init).contains(variable));
    let sees_start = start.0.keys().any(|set| set.escapes() && effects.may_read(set));
    if !is_pure || sees_start || Node::Expr(&test).symbols().iter().any(is_declared_here) {
        return None;
    }
    Some(if crate::sema::constant::int_value(&test).is_some_and(|value| value != 0) { Vec::new() } else { vec![test] })
}

/// Splits a first clause into a declaration to stand before several loops, and what the first of them may keep.
pub fn detach_declaration(init: Option<Stmt>) -> (Option<Stmt>, Option<Stmt>) {
    let Some(Stmt { kind: StmtKind::Declaration(declaration), span, .. }) = &init else { return (None, init) };
    let deduces = ["__auto_type", "auto"].iter().any(|word| declaration.specifiers.has_token(word));
    match &declaration.declarators[..] {
        [only @ Declarator { symbol, initializer: Some(Initializer::Expr(value)), .. }]
            if !deduces && !symbol.ty.qualifiers.constant && (symbol.ty.is_arithmetic() || symbol.ty.is_pointer()) =>
        {
            let declarators = vec![Declarator { initializer: None, ..only.clone() }];
            let bare = StmtKind::Declaration(Declaration { declarators, ..declaration.clone() });
            (Some(Stmt::from(bare).at(*span)), Some(c::set(c::name(symbol), value.clone()).at(*span)))
        }
        _ => (init, None),
    }
}
