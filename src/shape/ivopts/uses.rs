//! Finds the addresses and values in a loop's body that are linear in its iterator.

use super::sum::Sum;
use crate::sema::constant::int_value;
use crate::shape::counted::{Induction, Place};
use crate::shape::invariance::Invariance;
use crate::shape::operands::Usage;
use crate::shape::sites::{Site, guarded};
use crate::syntax::*;

/// `slope * iterator + offset`, modulo the range of the unsigned type `ty`.
#[derive(Clone, PartialEq, Eq)]
pub struct Linear {
    pub ty: IntType,
    pub slope: Sum,
    pub offset: Sum,
}

pub struct Use {
    pub expr: Expr,
    /// Of the subscript, or of the value itself.
    pub linear: Linear,
    /// The type of that subscript or value.
    pub own_type: IntType,
    /// For an address, what is subscripted.
    pub base: Option<Expr>,
    /// Every iteration accesses this element of an invariant array, so a pointer to it, or just past it, is valid.
    pub is_anchor: bool,
}

pub struct Finder<'a> {
    pub induction: &'a Induction,
    pub invariance: &'a Invariance<'a>,
    /// The conditions under which the loop runs at all.
    pub entry: &'a [Expr],
    /// Whether the iterator stays in its type's range in every iteration.
    pub never_wraps: bool,
}

impl Finder<'_> {
    pub fn find(&self, expr: &Expr, site: &Site) -> Option<Use> {
        let (base, value) = match &expr.kind {
            _ if site.in_header => return None,
            ExprKind::Index(base, index) => (Some(base), index),
            ExprKind::Unary(UnaryOp::Deref, sum) => match &sum.kind {
                ExprKind::Binary(BinaryOp::Add, base, index) => (Some(base), index),
                _ => return None,
            },
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..) => (None, expr),
            _ => return None,
        };
        let own_type = value.ty.as_int().filter(|ty| ty.rank != Rank::Int128)?.promoted();
        let mentions = |part: &Expr| Node::Expr(part).mentions(&self.induction.variable);
        if !mentions(value) || base.is_some_and(|base| base.ty.element().is_none() || mentions(base)) {
            return None;
        }
        // A subscript that can't wrap is followed at the width of an address.
        let widens = base.is_some() && (!own_type.is_unsigned() || value.as_symbol().is_some() && self.never_wraps);
        let ty = if widens { IntType::size() } else { own_type.to_unsigned() };
        let (slope, offset) = self.linear(value, ty, base.is_some(), site)?;
        let is_costly = |slope: &Sum| base.is_some() || slope.as_constant().is_none_or(|by| by.unsigned_abs() > 1);
        let is_anchor = base.is_some_and(|base| self.invariance.holds(base) && !is_in_struct(base))
            && (site.is_certain && site.path == self.entry && site.usage != Usage::Address)
            && (self.induction.place == Place::Step && ty == IntType::size());
        let linear =
            Linear { ty, slope: Some(slope).filter(|slope| *slope != Sum::default() && is_costly(slope))?, offset };
        Some(Use { expr: expr.clone(), linear, own_type, base: base.cloned(), is_anchor })
    }

    /// The slope and offset of `expr` modulo `ty`. Only a subscript is trusted not to overflow.
    fn linear(&self, expr: &Expr, ty: IntType, is_subscript: bool, site: &Site) -> Option<(Sum, Sum)> {
        let own = expr.ty.as_int().filter(|own| own.rank != Rank::Int128)?;
        let is_ring = own.rank != Rank::Bool && (own.bits() >= ty.bits() || is_subscript && !own.is_unsigned());
        let operand = |operand| self.linear(operand, ty, is_subscript, site);
        if let Some(value) = int_value(expr) {
            return Some((Sum::default(), Sum::constant(value as i64)));
        }
        match &expr.kind {
            ExprKind::Name(name) if *name == self.induction.variable => {
                (self.never_wraps || own.bits() >= ty.bits()).then(|| (Sum::constant(1), Sum::default()))
            }
            ExprKind::Cast(_, inner)
                if inner.ty.as_int().is_some_and(|from| own.holds(from) || own.bits() >= ty.bits())
                    && own.rank != Rank::Bool =>
            {
                operand(inner)
            }
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub), left, right)
                if is_ring && left.ty.as_int().is_some() =>
            {
                let (a, b, sign) = (operand(left)?, operand(right)?, if *op == BinaryOp::Add { 1 } else { -1 });
                Some((a.0.plus(&b.0, sign), a.1.plus(&b.1, sign)))
            }
            ExprKind::Binary(BinaryOp::Mul, left, right) if is_ring => {
                let (a, b) = (operand(left)?, operand(right)?);
                let (varying, fixed) = if b.0 == Sum::default() { (a, b) } else { (b, a) };
                (fixed.0 == Sum::default()).then_some((varying.0.times(&fixed.1)?, varying.1.times(&fixed.1)?))
            }
            _ if self.invariance.holds(expr) => {
                let (value, guard) = site.before_loop(expr, self.invariance)?;
                (guard.is_empty() || guard == self.entry).then(|| (Sum::default(), Sum::of(guarded(value, &guard))))
            }
            _ => None,
        }
    }
}

/// The struct may be packed, and then no plain pointer may point into this array.
fn is_in_struct(array: &Expr) -> bool {
    array.ty.is_array()
        && match &array.kind {
            ExprKind::Index(outer, _) => is_in_struct(outer),
            kind => matches!(kind, ExprKind::Member { .. }),
        }
}
