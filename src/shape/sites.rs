//! Visits a loop's expressions, knowing for each under which invariant conditions it is certain to be worked out.

use super::header;
use super::invariance::Invariance;
use super::operands::{Usage, is_sealed, map_operands, map_own_operands};
use crate::sema::effects::Effects;
use crate::sema::flow;
use crate::syntax::build as c;
use crate::syntax::copy::copy_expr;
use crate::syntax::*;

pub struct Site<'s> {
    pub usage: Usage,
    /// Conditions that hold whenever the site is reached. They can be tested before the loop, in this order.
    pub path: &'s [Expr],
    /// If they hold, the first iteration reaches the site, with nothing observable on the way.
    pub is_certain: bool,
    pub in_header: bool,
    /// For the value of a `switch`, its body.
    pub cases: Option<&'s Stmt>,
}

impl Site<'_> {
    /// An invariant expression of this site in a form that can stand before the loop, and the conditions under
    /// which that has the same value.
    pub fn before_loop(&self, expr: &Expr, invariance: &Invariance) -> Option<(Expr, Vec<Expr>)> {
        match invariance.speculated(expr) {
            Some(total) => Some((total, Vec::new())),
            None => self.is_certain.then(|| (expr.clone(), self.path.to_vec())),
        }
    }
}

/// `value` where all of `guard` holds, and zero elsewhere.
pub fn guarded(value: Expr, guard: &[Expr]) -> Expr {
    if guard.is_empty() { value } else { c::conditional(c::all(guard.iter().map(copy_expr)), value, c::int(0)) }
}

type Visit<'v> = &'v mut dyn FnMut(&Expr, &Site) -> Option<Expr>;

/// Replaces each outermost expression, after the first clause, for which `visit` has an answer.
pub fn rewrite(looped: &mut Loop, invariance: &Invariance, visit: Visit) {
    let is_certain = header::Start::of(looped, invariance.cx).is_some();
    let entry = header::entry(looped, invariance.cx);
    Walker { invariance, visit, path: Vec::new(), is_certain, in_header: true }.iterations(looped, entry);
}

struct Walker<'w> {
    invariance: &'w Invariance<'w>,
    visit: Visit<'w>,
    path: Vec<Expr>,
    is_certain: bool,
    in_header: bool,
}

impl Walker<'_> {
    /// Runs `inside` on code that is reached exactly when `conditions` hold; `None` if that can't be told.
    fn under<T>(&mut self, conditions: Option<Vec<Expr>>, inside: impl FnOnce(&mut Self) -> T) -> T {
        let (length, was_certain) = (self.path.len(), self.is_certain);
        match conditions.filter(|_| was_certain) {
            Some(conditions) => self.path.extend(conditions),
            None => self.is_certain = false,
        }
        let result = inside(self);
        self.path.truncate(length);
        self.is_certain = was_certain;
        result
    }

    fn when(&self, condition: &Expr, holds: bool) -> Option<Vec<Expr>> {
        let is_known = self.is_certain && self.invariance.holds(condition);
        is_known.then(|| vec![if holds { condition.clone() } else { c::not(condition.clone()) }])
    }

    fn iterations(&mut self, looped: &mut Loop, entry: Option<Vec<Expr>>) {
        let tests_first = looped.form != LoopForm::DoWhile;
        if let Some(test) = looped.condition.as_mut().filter(|_| tests_first) {
            *test = self.expr(test, Usage::Test);
        }
        self.under(entry, |this| {
            let in_header = std::mem::replace(&mut this.in_header, false);
            this.stmt(&mut looped.body);
            this.in_header = in_header;
            looped.step.iter_mut().for_each(|step| *step = this.expr(step, Usage::Value));
            if let Some(test) = looped.condition.as_mut().filter(|_| !tests_first) {
                *test = this.expr(test, Usage::Test);
            }
        });
    }

    fn stmt(&mut self, stmt: &mut Stmt) {
        let goes_on = self.is_certain && !self.may_stop(stmt);
        // A jump to a label gets past the conditions around it.
        let is_enclosed = !matches!(stmt.kind, StmtKind::If(..) | StmtKind::Loop(_)) || !flow::has_labels(stmt);
        let is_sealed = is_sealed(stmt);
        match &mut stmt.kind {
            _ if is_sealed => {}
            StmtKind::If(test, then, otherwise) => {
                *test = self.expr(test, Usage::Test);
                for (arm, holds) in [(then, true)].into_iter().chain(otherwise.iter_mut().map(|arm| (arm, false))) {
                    self.under(self.when(test, holds).filter(|_| is_enclosed), |this| this.stmt(arm));
                }
            }
            StmtKind::Switch(value, body) => {
                let site =
                    Site { cases: Some(body), ..site(Usage::Value, &self.path, self.is_certain, self.in_header) };
                *value = (self.visit)(value, &site).unwrap_or_else(|| self.operands(value, Usage::Value));
                self.under(None, |this| this.stmt(body));
            }
            StmtKind::Loop(looped) => {
                let entry = header::entry(looped, self.invariance.cx)
                    .filter(|tests| is_enclosed && tests.iter().all(|test| self.invariance.holds(test)));
                self.is_certain &= is_enclosed;
                looped.init.iter_mut().for_each(|init| self.stmt(init));
                self.iterations(looped, entry);
            }
            _ => {
                map_own_operands(stmt, &mut |expr, usage| self.expr(expr, usage));
                stmt.children_mut().into_iter().for_each(|child| self.stmt(child));
            }
        }
        self.is_certain = goes_on;
    }

    fn may_stop(&self, stmt: &Stmt) -> bool {
        flow::exit_of(stmt).is_some()
            || flow::has_continue(stmt)
            || Effects::of(stmt, self.invariance.cx).observable.is_some()
    }

    fn expr(&mut self, expr: &Expr, usage: Usage) -> Expr {
        let replaced = (self.visit)(expr, &site(usage, &self.path, self.is_certain, self.in_header));
        replaced.unwrap_or_else(|| self.operands(expr, usage))
    }

    fn operands(&mut self, expr: &Expr, usage: Usage) -> Expr {
        let was_certain = self.is_certain;
        let rewritten = match &expr.kind {
            ExprKind::Statements(block) => {
                let mut block = block.clone();
                self.stmt(&mut block);
                expr.with_kind(ExprKind::Statements(block))
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) | ExprKind::Conditional(..) => {
                self.branches(expr, usage)
            }
            ExprKind::Call(..) | ExprKind::Special(_) | ExprKind::CompoundLiteral(..) => {
                map_operands(expr, usage, &mut |operand, usage| self.expr(operand, usage))
            }
            _ => return map_operands(expr, usage, &mut |operand, usage| self.expr(operand, usage)),
        };
        self.is_certain = was_certain && !self.may_stop(&c::stmt(expr.clone()));
        rewritten
    }

    /// `&&`, `||` or `?:`, whose first operand decides which of the others run.
    fn branches(&mut self, expr: &Expr, usage: Usage) -> Expr {
        let mut holds = !matches!(expr.kind, ExprKind::Binary(BinaryOp::Or, ..) | ExprKind::Conditional(_, None, _));
        let mut condition: Option<Expr> = None;
        map_operands(expr, usage, &mut |operand, usage| match &condition {
            None => condition.insert(self.expr(operand, usage)).clone(),
            Some(condition) => {
                let conditions = self.when(condition, std::mem::replace(&mut holds, false));
                self.under(conditions, |this| this.expr(operand, usage))
            }
        })
    }
}

fn site(usage: Usage, path: &[Expr], is_certain: bool, in_header: bool) -> Site<'_> {
    Site { usage, path, is_certain, in_header, cases: None }
}
