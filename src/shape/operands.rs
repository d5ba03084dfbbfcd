//! The operands that a rewrite may replace, and how each is used. Types, `sizeof` and `asm` are left alone.

use crate::sema::foreign;
use crate::syntax::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    Value,
    /// Only whether it is zero matters.
    Test,
    /// An lvalue that is written, or a part of which is read.
    Place,
    /// An lvalue whose address alone is used.
    Address,
}

impl Usage {
    pub fn is_value(self) -> bool {
        matches!(self, Usage::Value | Usage::Test)
    }
}

pub type Mapper<'f> = &'f mut dyn FnMut(&Expr, Usage) -> Expr;

fn value_usage(operand: &Expr) -> Usage {
    if operand.ty.is_array() { Usage::Address } else { Usage::Value }
}

/// `expr` with its operands mapped, in the order in which they run. A `({ })` has none: its block is a statement.
pub fn map_operands(expr: &Expr, usage: Usage, map: Mapper) -> Expr {
    let part = if usage == Usage::Address { Usage::Address } else { Usage::Place };
    let base_usage = |base: &Expr| if base.ty.is_pointer() || base.ty.is_arithmetic() { Usage::Value } else { part };
    let mut kind = expr.kind.clone();
    let mut on = |operand: &mut Expr, usage: Usage| *operand = map(operand, usage);
    match &mut kind {
        ExprKind::Literal(_) | ExprKind::Name(_) | ExprKind::Query(_) | ExprKind::Special(_) => return expr.clone(),
        ExprKind::Statements(_) | ExprKind::CompoundLiteral(..) => return expr.clone(),
        ExprKind::Call(..) if expr.inspects_arguments() => return expr.clone(),
        ExprKind::Unary(UnaryOp::AddressOf, place) => on(place, Usage::Address),
        ExprKind::Unary(UnaryOp::Not, operand) => on(operand, Usage::Test),
        ExprKind::Unary(UnaryOp::Real | UnaryOp::Imag, base) | ExprKind::Member { base, arrow: false, .. } => {
            on(base, part)
        }
        ExprKind::Unary(UnaryOp::Deref, base) | ExprKind::Member { base, .. } => on(base, base_usage(base)),
        ExprKind::Index(base, index) => [base, index].into_iter().for_each(|operand| on(operand, base_usage(operand))),
        ExprKind::Unary(_, operand) | ExprKind::Cast(_, operand) => on(operand, value_usage(operand)),
        ExprKind::Step { target, .. } => on(target, Usage::Place),
        ExprKind::Assign(_, target, value) => {
            on(value, value_usage(value));
            on(target, Usage::Place);
        }
        ExprKind::Binary(BinaryOp::And | BinaryOp::Or, left, right) => {
            [left, right].into_iter().for_each(|operand| on(operand, Usage::Test));
        }
        ExprKind::Binary(_, left, right) => {
            [left, right].into_iter().for_each(|operand| on(operand, value_usage(operand)))
        }
        ExprKind::Conditional(condition, then, otherwise) => {
            on(condition, if then.is_some() { Usage::Test } else { Usage::Value });
            then.iter_mut().chain([otherwise]).for_each(|arm| on(arm, value_usage(arm)));
        }
        ExprKind::Call(callee, arguments) => {
            [callee].into_iter().chain(arguments).for_each(|operand| on(operand, value_usage(operand)));
        }
    }
    expr.with_kind(kind)
}

/// Maps the expressions that this statement itself works out, not those of the statements inside it.
pub fn map_own_operands(stmt: &mut Stmt, map: Mapper) {
    match &mut stmt.kind {
        StmtKind::If(test, ..) => *test = map(test, Usage::Test),
        StmtKind::Expr(value) | StmtKind::Return(Some(value)) | StmtKind::Switch(value, _) => {
            *value = map(value, value_usage(value));
        }
        StmtKind::Loop(looped) => {
            looped.condition.iter_mut().for_each(|test| *test = map(test, Usage::Test));
            looped.step.iter_mut().for_each(|step| *step = map(step, Usage::Value));
        }
        StmtKind::Declaration(declaration) => {
            let automatic = declaration.declarators.iter_mut().filter(|declarator| declarator.symbol.is_automatic());
            for initializer in automatic.filter_map(|declarator| declarator.initializer.as_mut()) {
                initializer.map_exprs(&mut |value| map(value, value_usage(value)));
            }
        }
        _ => {}
    }
}

/// Whether rewrites stay out of it: it runs at another time, on other threads, or is kept as the user wrote it.
pub fn is_sealed(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Function(_) | StmtKind::Kept(_)) || stmt.pragmas.iter().any(foreign::is_parallel)
}
