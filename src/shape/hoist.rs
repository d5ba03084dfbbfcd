//! `hoist`: move invariant expressions out of a loop and the loops in it.
//! ```c
//! #pragma hlo hoist
//! for (int i = 0; i < n; i++) a[i] *= total / parts;
//! ```
//! becomes
//! ```c
//! int invariant = 0 < n ? total / parts : 0;
//! for (int i = 0; i < n; i++) a[i] *= invariant;
//! ```
//! What may be undefined is worked out only if the loop would have done so.

use super::invariance::{Invariance, Variation};
use super::sites::{self, Site, guarded};
use super::subject::{Subject, reshape_inner};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::effects::Effects;
use crate::sema::library::Errno;
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;

pub fn hoist(subject: &Subject) -> Result<Stmt, Skip> {
    let invariance = Invariance::of(subject);
    let mut hoister =
        Hoister { subject, invariance: &invariance, known: IndexMap::new(), before: Vec::new(), obstacle: None };
    let mut looped = subject.looped.clone();
    let may_leave = subject.require_single_entry();
    if may_leave.is_ok() {
        sites::rewrite(&mut looped, &invariance, &mut |expr, site| hoister.visit(expr, site));
    }
    let inner = reshape_inner(&mut looped.body, subject.marked_inside(), subject.cx, &mut hoist);
    if hoister.before.is_empty() && !inner.iter().any(Result::is_ok) {
        may_leave?;
        let message = format!("no expression can leave {}", subject.description());
        return Err(Obstacle::explain(hoister.obstacle, Diagnostic::new(Code::NothingToDo, message), subject));
    }
    hoister.before.push(subject.main(looped));
    Ok(c::sequence(hoister.before))
}

struct Hoister<'a> {
    subject: &'a Subject<'a>,
    invariance: &'a Invariance<'a>,
    /// The variables that hold each expression, with the conditions under which they do.
    known: IndexMap<Expr, Vec<(Symbol, Vec<Expr>)>>,
    before: Vec<Stmt>,
    obstacle: Option<Obstacle>,
}

impl Hoister<'_> {
    fn visit(&mut self, expr: &Expr, site: &Site) -> Option<Expr> {
        if !site.usage.is_value() || !is_worth_a_variable(expr) {
            return None;
        }
        let is_valid_here = |(_, guard): &&(Symbol, Vec<Expr>)| guard.iter().all(|needed| site.path.contains(needed));
        if let Some((variable, _)) = self.known.get(expr).into_iter().flatten().find(is_valid_here) {
            return Some(c::name(variable));
        }
        let is_movable = self.invariance.variation(expr).is_none() && self.keeps_errno(expr);
        let Some((value, guard)) = is_movable.then(|| site.before_loop(expr, self.invariance)).flatten() else {
            let obstacle =
                Obstacle::of(expr, self.invariance).filter(|found| !matches!(found.1, Some(Variation::Variable(_))));
            self.obstacle = Obstacle::closer(self.obstacle.take(), obstacle);
            return None;
        };
        let ty = TypeName::of_value(expr);
        let variable = Symbol::local("invariant", ty.ty.clone());
        self.before.push(c::declare(&ty, &variable, Some(guarded(value, &guard))).at(expr.span));
        self.known.entry(expr.clone()).or_default().push((variable.clone(), guard));
        Some(c::name(&variable))
    }

    /// Whether `errno` ends up the same if this is worked out just once, before the rest.
    fn keeps_errno(&self, expr: &Expr) -> bool {
        let errno = Effects::of(expr, self.subject.cx).errno;
        errno == Errno::Untouched || {
            let mut rest = self.subject.original();
            rest.replace(&mut |inner| (inner == expr).then(|| c::int(0)));
            let rest = Effects::of(&rest, self.subject.cx);
            !rest.reads_errno && rest.errno.commutes_with(errno) && self.subject.parallel().is_none()
        }
    }
}

/// Whether it does some work at run time, and has a type that a variable can have.
fn is_worth_a_variable(expr: &Expr) -> bool {
    let has_plain_type = (expr.ty.is_arithmetic() || expr.ty.is_pointer()) && !expr.ty.is_variably_modified();
    let varies =
        |inner: &Expr| inner.as_symbol().is_some_and(Symbol::is_variable) || matches!(inner.kind, ExprKind::Call(..));
    has_plain_type
        && match &expr.kind {
            ExprKind::Literal(_) | ExprKind::Name(_) | ExprKind::Query(_) => false,
            ExprKind::Unary(UnaryOp::AddressOf | UnaryOp::Plus, inner) if inner.as_symbol().is_some() => false,
            ExprKind::Cast(_, inner) if inner.ty.as_float().is_none() && expr.ty.as_float().is_none() => {
                is_worth_a_variable(inner)
            }
            _ => !crate::sema::constant::is_constant(expr) && Node::Expr(expr).any_expr(varies),
        }
}

/// An expression that must stay in the loop, and how it varies; if it doesn't, it may be undefined outside.
pub struct Obstacle(Expr, Option<Variation>);

impl Obstacle {
    pub fn of(expr: &Expr, invariance: &Invariance) -> Option<Obstacle> {
        let variation = invariance.variation(expr);
        (!matches!(variation, Some(Variation::Impure))).then(|| Obstacle(expr.clone(), variation))
    }

    /// The one that came nearer to moving, or else the first.
    pub fn closer(first: Option<Obstacle>, second: Option<Obstacle>) -> Option<Obstacle> {
        first.into_iter().chain(second).min_by_key(|obstacle| matches!(obstacle.1, Some(Variation::Variable(_))))
    }

    pub fn explain(obstacle: Option<Obstacle>, skip: Skip, subject: &Subject) -> Skip {
        match obstacle {
            None | Some(Obstacle(_, Some(Variation::Impure))) => skip.label(subject.span, "nothing in it is invariant"),
            Some(Obstacle(expr, Some(Variation::Variable(variable)))) => {
                skip.label(expr.span, format!("`{}` may differ between iterations", variable.name))
            }
            Some(Obstacle(expr, Some(Variation::Memory))) => skip
                .label(expr.span, format!("a store or a call in the loop may change `{expr}`"))
                .help("if it can't, say so with `restrict`, `assume_noalias` or `assume_pure`"),
            Some(Obstacle(expr, None)) => skip
                .label(
                    expr.span,
                    format!("the loop may not reach `{expr}`, and elsewhere it could be undefined or set `errno`"),
                )
                .help("if it is safe, work it out into a variable before the loop"),
        }
    }
}
