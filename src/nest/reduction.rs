//! Recognises updates that commute with each other: sums, products, bitwise folds, minima and maxima.

use super::Reduction;
use super::raiser::Raiser;
use crate::sema::effects::Effects;
use crate::sema::{Context, library};
use crate::syntax::build as c;
use crate::syntax::*;

pub struct Update<'t> {
    pub target: &'t Expr,
    kind: Reduction,
    /// How many times the statement reads the target as the running value.
    reads: usize,
}

impl<'t> Update<'t> {
    pub fn of(stmt: &'t Stmt, cx: &Context) -> Option<Update<'t>> {
        let (target, kind, reads) = match &stmt.kind {
            StmtKind::Expr(expr) => match &expr.kind {
                ExprKind::Step { target, .. } => (target, Reduction::Operator(BinaryOp::Add), 0),
                ExprKind::Assign(Some(op), target, value) if fits(target, &target.ty.common(&value.ty)) => {
                    (target, operator(*op)?, 0)
                }
                ExprKind::Assign(None, target, value) => {
                    let (kind, reads) = fold_of(target, value, cx)?;
                    (target, kind, reads)
                }
                _ => return None,
            },
            StmtKind::If(condition, then, None) => {
                let [Stmt { kind: StmtKind::Expr(expr), .. }] = then.items() else { return None };
                let ExprKind::Assign(None, target, value) = &expr.kind else { return None };
                (target, extreme(condition, value, target, target, cx)?, 1)
            }
            _ => return None,
        };
        let mut mentions = 0;
        Node::from(stmt).any_expr(|part| {
            mentions += usize::from(part == target);
            false
        });
        let is_plain = target.ty.is_arithmetic()
            && !target.ty.qualifiers.volatile
            && target.ty.as_int().is_none_or(|ty| ty.rank != Rank::Bool);
        (is_plain && mentions == reads + 1 && Effects::of(target, cx).is_pure()).then_some(Update {
            target,
            kind,
            reads,
        })
    }
}

fn operator(op: BinaryOp) -> Option<Reduction> {
    match op {
        BinaryOp::Add | BinaryOp::Sub => Some(Reduction::Operator(BinaryOp::Add)),
        BinaryOp::Mul | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => Some(Reduction::Operator(op)),
        _ => None,
    }
}

/// Whether arithmetic in `ty` loses nothing that the target would keep.
fn fits(target: &Expr, ty: &Type) -> bool {
    match (&target.ty.kind, &ty.kind) {
        (TypeKind::Int(own), TypeKind::Int(ty)) => ty.bits() >= own.bits() && ty.rank != Rank::Bool,
        (own, ty) => matches!((own, ty), (TypeKind::Float(_), TypeKind::Float(_))),
    }
}

/// Without casts that keep every value.
fn bare(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Cast(name, operand) if holds(&name.ty, &operand.ty) => bare(operand),
        _ => expr,
    }
}

fn holds(wide: &Type, narrow: &Type) -> bool {
    match (&wide.kind, &narrow.kind) {
        (TypeKind::Int(wide), TypeKind::Int(narrow)) => wide.holds(*narrow),
        (TypeKind::Float(wide), TypeKind::Float(narrow)) => wide >= narrow,
        _ => false,
    }
}

fn fold_of(target: &Expr, value: &Expr, cx: &Context) -> Option<(Reduction, usize)> {
    match &value.kind {
        ExprKind::Cast(name, operand) if name.ty.kind == target.ty.kind => fold_of(target, operand, cx),
        ExprKind::Conditional(condition, Some(then), otherwise) => {
            Some((extreme(condition, then, otherwise, target, cx)?, 2))
        }
        ExprKind::Call(_, arguments)
            if arguments.iter().any(|argument| bare(argument) == target) && value.ty.kind == target.ty.kind =>
        {
            match library::library_name(value, cx)? {
                "fmin" | "fminf" => Some((Reduction::Min, 1)),
                "fmax" | "fmaxf" => Some((Reduction::Max, 1)),
                _ => None,
            }
        }
        ExprKind::Binary(op, ..) => operator(*op).filter(|kind| leads_to(target, value, *kind)).map(|kind| (kind, 1)),
        _ => None,
    }
}

/// Whether `chain` is the target itself, combined with other things by this one operator.
fn leads_to(target: &Expr, chain: &Expr, kind: Reduction) -> bool {
    match &chain.kind {
        _ if chain == target => true,
        ExprKind::Cast(name, operand) => fits(target, &name.ty) && leads_to(target, operand, kind),
        ExprKind::Binary(op, left, right) if operator(*op) == Some(kind) && fits(target, &chain.ty) => {
            leads_to(target, left, kind) || (*op != BinaryOp::Sub && leads_to(target, right, kind))
        }
        _ => false,
    }
}

/// `condition ? then : otherwise` as the lesser or the greater of the target and one other value.
fn extreme(condition: &Expr, then: &Expr, otherwise: &Expr, target: &Expr, cx: &Context) -> Option<Reduction> {
    let ExprKind::Binary(op @ (BinaryOp::Lt | BinaryOp::Le | BinaryOp::Gt | BinaryOp::Ge), left, right) =
        &bare(condition).kind
    else {
        return None;
    };
    let arms = (bare(then), bare(otherwise));
    let other = if arms.0 == target { arms.1 } else { (arms.1 == target).then_some(arms.0)? };
    let is_exact = holds(&target.ty, &other.ty)
        && holds(&left.ty.common(&right.ty), &target.ty)
        && Effects::of(other, cx).is_pure();
    let op = if (bare(left), bare(right)) == arms {
        *op
    } else {
        ((bare(right), bare(left)) == arms).then(|| op.mirrored())?
    };
    is_exact.then_some(if matches!(op, BinaryOp::Lt | BinaryOp::Le) { Reduction::Min } else { Reduction::Max })
}

impl Raiser<'_> {
    /// Rewrites a statement that is an update, and marks the accesses of its running value.
    pub(super) fn reduction(&mut self, stmt: &Stmt, update: &Update) -> Option<StmtKind> {
        let earlier = self.accesses.len();
        // What is known of the running value no longer holds once the updates may come in any order.
        self.forget(update.target.as_symbol());
        let rewritten = match &stmt.kind {
            StmtKind::If(condition, then, _) => self.rewrite_if(condition, then, None)?,
            StmtKind::Expr(expr) => StmtKind::Expr(self.discard(expr)?),
            _ => return None,
        };
        let wraps = update
            .target
            .ty
            .as_int()
            .filter(|_| matches!(update.kind, Reduction::Operator(BinaryOp::Add | BinaryOp::Mul)));
        // A callee's code isn't rewritten, so its signed sums could overflow in another order.
        let is_safe = self.here.call.is_none() || wraps.is_none_or(|ty| ty.promoted().is_unsigned());
        let running: Vec<_> = self.accesses[earlier..]
            .iter_mut()
            .filter(|access| access.source == *update.target && (access.reads || access.writes))
            .collect();
        if !is_safe || running.len() != update.reads + 1 {
            return Some(rewritten);
        }
        let holes: Vec<Expr> = running.iter().filter_map(|access| access.hole.as_ref().map(c::name)).collect();
        let is_compound = update.reads == 0;
        let can_wrap = wraps.is_none() || is_compound || holes.len() == running.len();
        running.into_iter().filter(|_| can_wrap).for_each(|access| access.reduction = Some(update.kind));
        Some(match (wraps, &rewritten) {
            (Some(ty), StmtKind::Expr(expr)) if can_wrap => StmtKind::Expr(in_unsigned(expr, ty, &holes).at(expr.span)),
            _ => rewritten,
        })
    }
}

/// The same update in arithmetic that wraps, since partial sums in another order may not fit.
fn in_unsigned(update: &Expr, ty: IntType, holes: &[Expr]) -> Expr {
    fn unsign(chain: &Expr, is_running: &dyn Fn(&Expr) -> bool, unsigned: IntType) -> Expr {
        match &chain.kind {
            _ if is_running(chain) || !Node::from(chain).any_expr(is_running) => c::convert(unsigned, chain.clone()),
            ExprKind::Cast(_, operand) => unsign(operand, is_running, unsigned),
            _ => chain.map_children(&mut |operand| unsign(operand, is_running, unsigned)),
        }
    }
    let (target, value) = match &update.kind {
        ExprKind::Step { op, target, .. } => (target, c::binary(*op, target.clone(), c::int(1))),
        ExprKind::Assign(Some(op), target, value) => (target, c::binary(*op, target.clone(), value.clone())),
        ExprKind::Assign(None, target, value) => (target, value.clone()),
        _ => unreachable!("an update assigns"),
    };
    if value.ty.as_int().is_some_and(IntType::is_unsigned) && !matches!(update.kind, ExprKind::Assign(None, ..)) {
        return update.clone();
    }
    let is_running = |part: &Expr| part == target || holes.contains(part);
    c::assign(target.clone(), c::convert(ty, unsign(&value, &is_running, ty.promoted().to_unsigned())))
}
