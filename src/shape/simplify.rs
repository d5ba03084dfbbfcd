//! Simplifies code by facts that hold throughout it: constants are substituted and decided branches folded.

use super::facts::Facts;
use super::operands::{Usage, is_sealed, map_operands, map_own_operands};
use super::subject::ending_at;
use crate::sema::constant::{convert, int_value};
use crate::sema::effects::Effects;
use crate::sema::{Context, flow, foreign};
use crate::syntax::build as c;
use crate::syntax::*;

pub struct Simplifier<'a> {
    pub facts: &'a Facts,
    pub cx: &'a Context<'a>,
}

impl Simplifier<'_> {
    pub fn stmt(&self, stmt: &mut Stmt) {
        if self.facts.is_empty() || is_sealed(stmt) {
            return;
        }
        let is_marked = foreign::directive(stmt).is_some();
        map_own_operands(stmt, &mut |expr, usage| {
            // gcc rejects a directive on a loop whose test is constant.
            Some(self.expr(expr, usage))
                .filter(|new| !is_marked || int_value(new).is_none())
                .unwrap_or_else(|| expr.clone())
        });
        if let Some(chosen) = self.chosen(stmt) {
            stmt.kind = StmtKind::Block(chosen);
        }
        stmt.children_mut().into_iter().for_each(|child| self.stmt(child));
    }

    /// What is left of a branch that the facts decide.
    fn chosen(&self, stmt: &Stmt) -> Option<Vec<Stmt>> {
        let is_droppable = |arm: &Stmt| !flow::has_labels(arm) && !Node::Stmt(arm).any_stmt(has_lasting_pragma);
        match &stmt.kind {
            StmtKind::If(test, then, otherwise) => {
                let (then, otherwise) = (Some(&**then), otherwise.as_deref());
                let (taken, dropped) = if int_value(test)? != 0 { (then, otherwise) } else { (otherwise, then) };
                dropped.is_none_or(is_droppable).then(|| taken.into_iter().cloned().collect())
            }
            StmtKind::Switch(value, body) if Effects::of(value, self.cx).is_pure() => {
                let items: Vec<_> = body.items().iter().map(strip_cases).collect();
                let is_plain = |item: &Stmt| is_droppable(item) && !matches!(item.kind, StmtKind::Declaration(_));
                let start = self.taken_case(value, &items).filter(|_| items.iter().all(|(_, item)| is_plain(item)))?;
                let run = items[start..].iter().map(|(_, item)| *item).take_while(|item| item.kind != StmtKind::Break);
                let mut run = c::block(run.filter(|item| !is_fallthrough(item)).cloned().collect());
                if Node::Stmt(&run).any_stmt(is_fallthrough) {
                    return None;
                }
                let end = flow::has_break(&run).then(|| Symbol::label("end"));
                end.iter().for_each(|end| flow::redirect(&mut run, &StmtKind::Break, end));
                Some(vec![ending_at(vec![run], end.as_ref())])
            }
            _ => None,
        }
    }

    /// The index of the item at which a switch starts; past the last, if it runs none.
    fn taken_case(&self, value: &Expr, items: &[(Vec<&Label>, &Stmt)]) -> Option<usize> {
        let (mut default, mut is_decided) = (items.len(), true);
        for (index, label) in
            items.iter().enumerate().flat_map(|(index, item)| item.0.iter().map(move |label| (index, label)))
        {
            if **label == Label::Default {
                default = index;
                continue;
            }
            match case_test(value, label).and_then(|test| self.facts.truth(&test)) {
                Some(true) => return Some(index),
                Some(false) => {}
                None => is_decided = false,
            }
        }
        is_decided.then_some(default)
    }

    pub fn expr(&self, expr: &Expr, usage: Usage) -> Expr {
        if let ExprKind::Statements(block) = &expr.kind {
            let mut block = block.clone();
            self.stmt(&mut block);
            return expr.with_kind(ExprKind::Statements(block));
        }
        if let Some(known) = self.facts.known(expr).filter(|_| usage.is_value()) {
            return known;
        }
        let is_test = usage == Usage::Test || is_boolean(expr);
        if is_test
            && let Some(holds) = self.facts.truth(expr)
            && self.is_inert(expr)
        {
            return c::int(holds.into());
        }
        let mapped = map_operands(expr, usage, &mut |operand, usage| self.expr(operand, usage));
        if mapped == *expr { mapped } else { folded(&mapped, usage).unwrap_or(mapped) }
    }

    fn is_inert(&self, expr: &Expr) -> bool {
        Effects::of(expr, self.cx).is_pure()
    }
}

fn is_boolean(expr: &Expr) -> bool {
    expr.ty.as_int().is_some()
        && match &expr.kind {
            ExprKind::Binary(op, ..) => op.is_comparison() || matches!(op, BinaryOp::And | BinaryOp::Or),
            kind => matches!(kind, ExprKind::Unary(UnaryOp::Not, _)),
        }
}

/// A simpler form of an expression, one of whose operands has just become constant.
fn folded(expr: &Expr, usage: Usage) -> Option<Expr> {
    if let Some((value, ty)) = int_value(expr).zip(expr.ty.as_int()) {
        return Some(c::int_of(value, ty));
    }
    let same_type = |operand: &Expr| {
        let is_nameable = expr.ty.is_arithmetic() || expr.ty.is_pointer() || expr.ty.kind == TypeKind::Void;
        (is_nameable && operand.ty.kind == expr.ty.kind).then(|| operand.clone())
    };
    match &expr.kind {
        ExprKind::Conditional(test, Some(then), otherwise) => {
            let taken = if int_value(test)? != 0 { then } else { otherwise };
            let name = TypeName::of(&expr.ty).filter(|_| expr.ty.is_arithmetic());
            same_type(taken).or_else(|| Some(c::cast(name?, taken.clone())))
        }
        ExprKind::Binary(op, left, right) => {
            let (constant, other, is_left) = match int_value(right) {
                Some(constant) => (constant, left, false),
                None => (int_value(left)?, right, true),
            };
            match (op, constant) {
                (BinaryOp::And | BinaryOp::Or, _) if (constant != 0) == (*op == BinaryOp::And) => {
                    (usage == Usage::Test || is_boolean(other)).then(|| other.clone())
                }
                _ if expr.ty.as_float().is_some() => None,
                (BinaryOp::Add, 0) | (BinaryOp::Mul, 1) => same_type(other),
                (BinaryOp::Sub | BinaryOp::Shl | BinaryOp::Shr, 0) | (BinaryOp::Div, 1) if !is_left => same_type(other),
                _ => None,
            }
        }
        _ => None,
    }
}

/// When a switch on `value` goes to this `case`.
pub fn case_test(value: &Expr, label: &Label) -> Option<Expr> {
    let Label::Case(first, last) = label else { return None };
    let constant = |case: &Expr| match value.ty.promoted().as_int() {
        Some(ty) => Some(c::int_of(convert(int_value(case)?, ty)?, ty)),
        // An enum, which holds its own enumerators whatever its width.
        None => (value.ty.kind == TypeKind::Enum && (0..=127).contains(&int_value(case)?)).then(|| case.clone()),
    };
    Some(match last {
        None => c::eq(value.clone(), constant(first)?),
        Some(last) => c::and(c::ge(value.clone(), constant(first)?), c::le(value.clone(), constant(last)?)),
    })
}

/// A statement's `case` labels, and what they label.
pub fn strip_cases(mut stmt: &Stmt) -> (Vec<&Label>, &Stmt) {
    let mut labels = Vec::new();
    while let StmtKind::Labelled(label @ (Label::Case(..) | Label::Default), inner) = &stmt.kind
        && stmt.pragmas.is_empty()
    {
        labels.push(label);
        stmt = inner;
    }
    (labels, stmt)
}

fn is_fallthrough(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::Verbatim(text) if text.has_token("fallthrough") || text.has_token("__fallthrough__"))
}

/// Such as `#pragma pack`, whose effect goes on past its statement.
fn has_lasting_pragma(stmt: &Stmt) -> bool {
    stmt.pragmas.iter().any(|pragma| !pragma.ours && !foreign::marks_loop(pragma) && !foreign::is_parallel(pragma))
}
