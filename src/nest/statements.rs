//! Symbolic execution inside one statement of the model, which may hold branches, switches and uncounted loops.

use super::conditions::compare;
use super::linear::Need;
use super::needs::Use;
use super::raiser::Raiser;
use super::reduction::Update;
use super::value::{Reference, Truth};
use super::{Place, Root, is_certain};
use crate::algebra::{Cond, Var};
use crate::isl::Set;
use crate::sema::effects::Effects;
use crate::sema::{flow, foreign, library};
use crate::syntax::build as c;
use crate::syntax::*;

/// Whether another tool's pragma stands on it.
pub fn is_marked(stmt: &Stmt) -> bool {
    stmt.pragmas.iter().any(|pragma| !pragma.ours)
}

impl Raiser<'_> {
    pub(super) fn rewrite_items(&mut self, items: &[Stmt]) -> Vec<Stmt> {
        items.iter().filter_map(|item| self.rewrite(item)).collect()
    }

    pub(super) fn rewrite_arm(&mut self, arm: &Stmt) -> Stmt {
        self.rewrite(arm).unwrap_or_else(|| c::block(Vec::new()))
    }

    /// The statement with holes for its accesses, unless nothing is left of it.
    pub(super) fn rewrite(&mut self, stmt: &Stmt) -> Option<Stmt> {
        let kind = if is_marked(stmt) { Some(self.marked(stmt)) } else { self.rewrite_kind(stmt) }?;
        Some(Stmt { kind, span: stmt.span, pragmas: stmt.pragmas.clone() })
    }

    /// A statement under another tool's pragma, which may name variables and may need the statement's form.
    fn marked(&mut self, stmt: &Stmt) -> StmtKind {
        let pragmas = || stmt.pragmas.iter().filter(|pragma| !pragma.ours);
        let is_shared =
            pragmas().any(|pragma| foreign::is_parallel(pragma) && !pragma.text.trim_ascii().starts_with(b"omp simd"));
        let declared = flow::declared_in(stmt);
        let is_named = |variable: &&Symbol| {
            pragmas().any(|pragma| pragma.symbols.contains(variable))
                || (is_shared && Node::from(stmt).mentions(variable))
        };
        for variable in self.written.iter().filter(is_named) {
            self.untrack(variable);
            self.lessons.pinned.extend((!declared.contains(variable)).then(|| variable.clone()));
        }
        let rewritten = self.verbatim(|raiser| raiser.rewrite_kind(stmt));
        if is_shared || pragmas().any(foreign::synchronizes) {
            let source = c::int(0).at(stmt.pragmas[0].span);
            self.record(&source, &Reference::new(Place::whole(Root::World), &"#pragma omp".into()), true, true);
        }
        // With all its variables pinned, the statement is right as it stands.
        if is_shared { stmt.kind.clone() } else { rewritten.unwrap_or(StmtKind::Empty) }
    }

    fn rewrite_kind(&mut self, stmt: &Stmt) -> Option<StmtKind> {
        if library::as_assertion(stmt).is_some_and(|condition| self.absorb_assertion(&condition)) {
            return None;
        }
        let is_tracked = |update: &Update| update.target.as_symbol().is_some_and(|variable| self.is_tracked(variable));
        if let Some(update) = Update::of(stmt, self.cx).filter(|update| !is_tracked(update)) {
            return self.reduction(stmt, &update);
        }
        Some(match &stmt.kind {
            StmtKind::Empty => return None,
            StmtKind::Nothing | StmtKind::Goto(_) | StmtKind::Break | StmtKind::Continue | StmtKind::Return(None) => {
                stmt.kind.clone()
            }
            StmtKind::Expr(expr) => StmtKind::Expr(self.discard(expr)?),
            StmtKind::Return(Some(value)) => StmtKind::Return(Some(self.evaluate(value).expr)),
            StmtKind::ComputedGoto(target) => StmtKind::ComputedGoto(self.evaluate(target).expr),
            StmtKind::Declaration(declaration) => StmtKind::Declaration(self.local_declaration(stmt, declaration)?),
            StmtKind::Block(items) => {
                let run = |raiser: &mut Self| raiser.rewrite_items(items);
                let items = if items.iter().any(flow::has_labels) { self.verbatim(run) } else { run(self) };
                StmtKind::Block(Some(items).filter(|items| !items.is_empty())?)
            }
            StmtKind::If(condition, then, otherwise) => return self.rewrite_if(condition, then, otherwise.as_deref()),
            StmtKind::Switch(value, body) => {
                let value = self.evaluate(value).expr;
                let outer = self.skippable.clone();
                if flow::labels_in(stmt).is_empty() {
                    self.skippable = flow::assigned_in(&**body);
                }
                let rewritten = self.verbatim(|raiser| raiser.rewrite_arm(body));
                self.skippable = outer;
                self.forget(&flow::assigned_in(&**body));
                StmtKind::Switch(value, Box::new(rewritten))
            }
            StmtKind::Labelled(label, inner) => {
                self.forget(&self.skippable.clone());
                let inner = self.verbatim(|raiser| raiser.rewrite(inner));
                StmtKind::Labelled(label.clone(), Box::new(inner.unwrap_or_else(|| StmtKind::Empty.into())))
            }
            StmtKind::Loop(looped) => StmtKind::Loop(Box::new(self.inner_loop(stmt, looped))),
            StmtKind::Kept(inner) => StmtKind::Kept(Box::new(self.rewrite(inner)?)),
            StmtKind::Verbatim(_) | StmtKind::Function(_) => {
                self.opaque(stmt.into(), &c::int(0).at(stmt.span));
                self.locals.extend(flow::declared_in(stmt));
                if let StmtKind::Function(function) = &stmt.kind {
                    self.locals.extend(function.parameters.iter().cloned());
                }
                let mut rewritten = stmt.clone();
                rewritten.map_exprs(&mut |operand| self.opaque_operand(operand));
                rewritten.kind
            }
        })
    }

    pub(super) fn rewrite_if(&mut self, condition: &Expr, then: &Stmt, otherwise: Option<&Stmt>) -> Option<StmtKind> {
        let earlier = self.accesses.len();
        let (mut test, mut truth) = self.test(condition);
        // A jump may enter an arm whatever the condition says.
        if flow::has_labels(then) || otherwise.is_some_and(flow::has_labels) {
            (test.closed, truth) = (None, Truth::UNKNOWN);
        }
        let arms = self.branch(&test, &truth, |raiser| raiser.rewrite(then), |raiser| raiser.rewrite(otherwise?));
        Some(match arms {
            (None, None) if !test.effects => {
                self.accesses.truncate(earlier);
                return None;
            }
            (None, Some(otherwise)) => c::if_then(c::not(test.expr), otherwise).kind,
            (then, otherwise) => {
                StmtKind::If(test.expr, Box::new(then.unwrap_or_else(|| c::block(Vec::new()))), otherwise.map(Box::new))
            }
        })
    }

    /// Leaves it to the guard to turn away the calls for which an assertion would fail, if the model can tell which.
    fn absorb_assertion(&mut self, condition: &Expr) -> bool {
        if !Effects::of(condition, self.cx).is_pure() {
            return false;
        }
        let earlier = self.accesses.len();
        let (_, truth) = self.test(condition);
        let is_bounded = !self.trial && !truth.is_decided() && self.bound_by_guard(condition);
        self.accesses.truncate(earlier);
        if self.trial || !truth.is_decided() {
            return self.trial || is_bounded;
        }
        let failing = Set::of(&(&self.here.domain & truth.when_false)).params().coalesced();
        if failing.is_empty() {
            return true;
        }
        let is_checkable = !is_certain(&failing, &[&self.here.domain], &Cond::TRUE, 8);
        if is_checkable {
            self.exclude(&failing, "assertions hold");
            self.params.asserted.push(!failing.to_cond());
        }
        is_checkable
    }

    /// Has the guard test inequalities with products in them, such as `y * width + x < size`, over the whole domain.
    fn bound_by_guard(&mut self, condition: &Expr) -> bool {
        let ExprKind::Binary(op, left, right) = &condition.kind else { return false };
        if *op == BinaryOp::And {
            return self.absorb_assertion(left) && self.absorb_assertion(right);
        }
        if !op.is_comparison() {
            return false;
        }
        let operands = [self.evaluate(left), self.evaluate(right)];
        let Some((a, b, _)) = self.compared(&operands, [left, right]) else { return false };
        let Cond::NonNegative(margin) = compare(*op, &a.poly, &b.poly) else { return false };
        let is_known = self.here.certain && !margin.is_affine() && !margin.any_var(Var::is_unknown);
        is_known && self.commit(&[a.needs(), b.needs(), vec![Need::at_least(&margin, 0)]].concat(), Use::Data)
    }
}
