//! Which expressions have one value throughout a loop, and which of them are safe to work out before it.

use super::subject::Subject;
use crate::sema::alias::Aliasing;
use crate::sema::effects::{Effects, operation_may_trap};
use crate::sema::library::Errno;
use crate::sema::{Context, constant, flow, liveness};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::copy::tags;
use crate::syntax::*;
use indexmap::{IndexMap, IndexSet};
use std::cell::RefCell;
use std::rc::Rc;

pub struct Invariance<'a> {
    pub cx: &'a Context<'a>,
    /// Of the whole loop, its first clause included.
    pub effects: Effects,
    span: Span,
    declared: IndexSet<Symbol>,
    defined_tags: Vec<Rc<[u8]>>,
    is_parallel: bool,
    aliasing: Aliasing<'a>,
    is_set: RefCell<IndexMap<Symbol, bool>>,
}

/// Why an expression isn't invariant.
pub enum Variation {
    Impure,
    Variable(Symbol),
    /// The loop may store to what it loads.
    Memory,
}

impl<'a> Invariance<'a> {
    pub fn of(subject: &Subject<'a>) -> Self {
        let whole = subject.original();
        Invariance {
            cx: subject.cx,
            effects: Effects::of(&whole, subject.cx),
            span: subject.span,
            declared: flow::declared_in(&whole),
            defined_tags: tags(&whole).into_iter().filter_map(|(tag, is_defined)| is_defined.then_some(tag)).collect(),
            is_parallel: subject.parallel().is_some(),
            aliasing: Aliasing::new(subject.cx),
            is_set: RefCell::default(),
        }
    }

    /// From the first test on, so that what the first clause sets may be invariant.
    pub fn after_start(subject: &Subject<'a>) -> Self {
        Invariance::of(&Subject { looped: Loop { init: None, ..subject.looped.clone() }, ..subject.clone() })
    }

    pub fn holds(&self, expr: &Expr) -> bool {
        self.variation(expr).is_none() && Effects::of(expr, self.cx).errno == Errno::Untouched
    }

    /// Setting `errno` is no variation: the value stays the same.
    pub fn variation(&self, expr: &Expr) -> Option<Variation> {
        let own = flow::declared_in(expr);
        let effects = Effects { errno: Errno::Untouched, ..Effects::of(expr, self.cx) };
        let makes_object = Node::Expr(expr).any_expr(|inner| matches!(inner.kind, ExprKind::CompoundLiteral(..)));
        if !effects.is_pure() || makes_object || tags(expr).iter().any(|(tag, _)| self.defined_tags.contains(tag)) {
            return Some(Variation::Impure);
        }
        let is_inside = |symbol: &Symbol| {
            self.declared.contains(symbol) && !own.contains(symbol) || symbol.kind == SymbolKind::Label
        };
        // Each thread may have its own copy of a variable that isn't automatic.
        let is_changed = |variable: &&Symbol| {
            self.effects.writes.contains(*variable) || self.is_parallel && !variable.is_automatic()
        };
        let inside = Node::Expr(expr).symbols().into_iter().find(is_inside);
        match inside.or_else(|| effects.reads.iter().find(is_changed).cloned()) {
            Some(variable) => Some(Variation::Variable(variable)),
            None => self.may_change(&effects).then_some(Variation::Memory),
        }
    }

    pub fn may_change(&self, reader: &Effects) -> bool {
        self.aliasing.may_change(&self.effects, reader)
    }

    /// An invariant expression in a form that is defined even if the loop would never have worked it out.
    pub fn speculated(&self, expr: &Expr) -> Option<Expr> {
        let effects = Effects::of(expr, self.cx);
        let is_inert = effects.errno == Errno::Untouched && effects.reads.iter().all(|variable| self.is_set(variable));
        is_inert.then(|| self.total(expr))?
    }

    /// Signed arithmetic is done unsigned, which gives the same value wherever the original had one.
    fn total(&self, expr: &Expr) -> Option<Expr> {
        if constant::int_value(expr).is_some() || !Effects::of(expr, self.cx).may_trap {
            return Some(expr.clone());
        }
        let wrapped = |ty: IntType, operand: &Expr| {
            let operand = self.total(operand).filter(|operand| operand.ty.promoted().as_int().is_some())?;
            Some(match &operand.kind {
                ExprKind::Cast(_, inner)
                    if operand.ty.as_int() == Some(ty) && inner.ty.as_int() == Some(ty.to_unsigned()) =>
                {
                    inner.clone()
                }
                _ => c::convert(ty.to_unsigned(), operand),
            })
        };
        match (&expr.kind, expr.ty.as_int()) {
            (ExprKind::Unary(UnaryOp::Deref | UnaryOp::AddressOf, _), _) => None,
            (ExprKind::Unary(..) | ExprKind::Binary(..) | ExprKind::Cast(..) | ExprKind::Conditional(..), _)
                if !operation_may_trap(expr) =>
            {
                let mut is_total = true;
                let mapped = expr.map_children(&mut |child| {
                    self.total(child).unwrap_or_else(|| {
                        is_total = false;
                        child.clone()
                    })
                });
                is_total.then_some(mapped)
            }
            (ExprKind::Unary(UnaryOp::Neg, operand), Some(ty)) => Some(c::cast(ty, c::neg(wrapped(ty, operand)?))),
            (ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), left, right), Some(ty)) => {
                Some(c::cast(ty, c::binary(*op, wrapped(ty, left)?, wrapped(ty, right)?)))
            }
            (ExprKind::Binary(BinaryOp::Shl, left, count), Some(ty)) => {
                let shifted = c::shl(wrapped(ty, left)?, count.clone());
                (!operation_may_trap(&shifted)).then(|| c::cast(ty, shifted))
            }
            _ => None,
        }
    }

    /// Whether it has a value on entry to the loop, as the variables that clauses make all do.
    fn is_set(&self, variable: &Symbol) -> bool {
        let is_local = matches!(variable.kind, SymbolKind::Variable(Storage::Automatic | Storage::Register));
        let work_out = || liveness::is_set_before(self.span, variable, &self.cx.function.body);
        !is_local
            || variable.escapes()
            || variable.span.is_none()
            || *self.is_set.borrow_mut().entry(variable.clone()).or_insert_with(work_out)
    }
}
