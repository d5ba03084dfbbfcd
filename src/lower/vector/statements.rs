//! Statements in vector form. A branch becomes a mask, and no lane stores, loads or traps where the original wouldn't.

use super::lanes::{Wide, element_of, is_lane_type, mask_type, named};
use super::widener::Widener;
use crate::nest::{Place, outlasts_statement};
use crate::sema::{flow, foreign, range};
use crate::syntax::build as c;
use crate::syntax::*;

impl Widener<'_> {
    pub fn statement(&mut self, stmt: &Stmt) {
        let (length, locals) = (self.code.len(), self.locals.clone());
        if !stmt.pragmas.iter().all(|pragma| pragma.ours) || self.try_statement(stmt).is_none() {
            self.code.truncate(length);
            self.locals = locals;
            self.running.is_stuck |= flow::has_break(stmt);
            self.remark(stmt.span, "this statement");
            self.for_live_elements(false, |widener, element| widener.scalar_stmt(stmt, element));
        }
        self.known.clear();
    }

    fn try_statement(&mut self, stmt: &Stmt) -> Option<()> {
        match &stmt.kind {
            StmtKind::Empty => {}
            _ if outlasts_statement(stmt, self.cx) => return None,
            StmtKind::Expr(update) | StmtKind::If(update, ..) if self.may_collide(update) => return None,
            StmtKind::Expr(expr) => match &expr.kind {
                ExprKind::Binary(BinaryOp::Comma, first, second) => {
                    [first, second].into_iter().for_each(|part| self.statement(&c::stmt(part.clone()).at(stmt.span)))
                }
                _ => self.assignment(expr)?,
            },
            StmtKind::Block(items) => {
                (items.iter().all(is_simple) && !is_named_by_pragma(stmt)).then_some(())?;
                items.iter().for_each(|item| self.statement(item));
            }
            StmtKind::Declaration(declaration) => {
                for Declarator { symbol, initializer, .. } in &declaration.declarators {
                    self.declare_local(symbol, &named(&symbol.ty));
                    if let Some(Initializer::Expr(value)) = initializer {
                        self.initialize(symbol, value, stmt);
                    }
                }
            }
            StmtKind::If(condition, then, otherwise) if self.is_pure(condition) && !flow::has_labels(stmt) => {
                match self.as_clamp(condition, then).filter(|_| otherwise.is_none()) {
                    Some(clamp) => self.assignment(&clamp)?,
                    None => self.branch(stmt, &self.canonical(condition), then, otherwise.as_deref()),
                }
            }
            StmtKind::Loop(looped) => self.masked_loop(stmt, looped)?,
            StmtKind::Break => self.leave()?,
            _ => return None,
        }
        Some(())
    }

    /// A new variable has no old value to keep in the lanes that are off.
    fn initialize(&mut self, symbol: &Symbol, value: &Expr, declaration: &Stmt) {
        match self.holder(&c::name(symbol)).filter(|_| self.is_pure(value) && is_lane_type(&value.ty.promoted())) {
            Some(own) => {
                let new = self.value_as(&self.canonical(value), &own.ty);
                self.code.push(c::set(own.expr, new.expr));
                self.known.clear();
            }
            None => self.statement(&c::set(c::name(symbol), value.clone()).at(declaration.span)),
        }
    }

    /// `if (x > limit) x = limit;` as `x = x > limit ? limit : x`, where `x` is in a vector variable.
    fn as_clamp(&self, condition: &Expr, then: &Stmt) -> Option<Expr> {
        let [Stmt { kind: StmtKind::Expr(update), .. }] = then.items() else { return None };
        let (target, value) = self.as_assignment(update).filter(|(target, _)| self.holder(target).is_some())?;
        let clamped = c::conditional(self.canonical(condition), value, target.clone());
        (range::as_extreme(&clamped).is_some() && clamped.ty == target.ty.promoted())
            .then(|| c::assign(target, clamped))
    }

    /// Whether it touches a running total that two lanes may share, and so must update in turn.
    fn may_collide(&self, expr: &Expr) -> bool {
        let is_own = |place: &Place| {
            // Updates that commute get no check that distinct rows are apart.
            let picks_row = matches!(&place.root, crate::nest::Root::Rows(table) if table.mentions(&self.lanes.var));
            self.held(place).is_some()
                || (place.is_exact()
                    && !picks_row
                    && place.any_poly(|index| index.slope(&self.lanes.var).is_some_and(|slope| slope != 0)))
        };
        let mut shared = self
            .leaf
            .accesses
            .iter()
            .map(|site| &site.access)
            .filter(|access| access.reduction.is_some() && !is_own(&access.place));
        shared.any(|access| access.hole.as_ref().is_none_or(|hole| Node::from(expr).mentions(hole)))
    }

    fn branch(&mut self, stmt: &Stmt, condition: &Expr, then: &Stmt, otherwise: Option<&Stmt>) {
        if self.mask.is_none() && self.is_uniform(condition) {
            let test = self.uniform(condition);
            let [then, otherwise] = [Some(then), otherwise]
                .map(|arm| arm.map(|arm| Box::new(c::block(self.collect(|widener| widener.statement(arm))))));
            return self.code.push(StmtKind::If(test, then.expect("there is a first arm"), otherwise).into());
        }
        let (outer, written) = (self.mask.clone(), self.written.clone());
        self.written.extend(self.always_stored(stmt).into_iter().filter(|_| outer.is_none()));
        let holds = self.truth(condition);
        let holds = self.keep(holds, "mask");
        for (arm, is_else) in [(Some(then), false), (otherwise, true)] {
            let Some(arm) = arm else { continue };
            self.mask = outer.clone();
            let (own, depth) = (self.narrowed_mask(&holds, is_else), self.running.masks.len());
            self.running.masks.extend((depth > 0).then(|| own.clone()));
            self.mask = Some(own);
            self.statement(arm);
            self.running.masks.truncate(depth);
        }
        (self.mask, self.written) = (outer, written);
    }

    /// The places that every path through the statement stores to.
    fn always_stored(&self, stmt: &Stmt) -> Vec<Place> {
        match &stmt.kind {
            StmtKind::Expr(expr) => match &expr.kind {
                ExprKind::Assign(_, target, _) => target
                    .as_symbol()
                    .and_then(|hole| self.leaf.access_of(hole))
                    .map(|access| access.place.clone())
                    .into_iter()
                    .collect(),
                _ => Vec::new(),
            },
            StmtKind::Block(items) => items.iter().flat_map(|item| self.always_stored(item)).collect(),
            StmtKind::If(_, then, Some(otherwise)) => {
                let other = self.always_stored(otherwise);
                self.always_stored(then).into_iter().filter(|place| other.contains(place)).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The target and the new value, if the expression does nothing else.
    pub fn as_assignment(&self, expr: &Expr) -> Option<(Expr, Expr)> {
        let (target, value) = match &expr.kind {
            ExprKind::Assign(None, target, value) => (target, value.clone()),
            ExprKind::Assign(Some(op), target, value) => (target, c::binary(*op, target.clone(), value.clone())),
            ExprKind::Step { op, target, .. } => (target, c::binary(*op, target.clone(), c::int(1))),
            _ => return None,
        };
        (self.is_pure(&value) && self.is_pure(target)).then(|| (self.canonical(target), self.canonical(&value)))
    }

    fn assignment(&mut self, expr: &Expr) -> Option<()> {
        let (target, value) = self.as_assignment(expr)?;
        let held = self.holder(&target);
        if held.is_none() && self.is_uniform(&target) {
            // One variable for all lanes takes their updates in turn, unless each would store the same.
            let own = &self.leaf.access_of(target.as_symbol()?)?.place;
            let is_own = |hole: &Symbol| self.leaf.access_of(hole).is_some_and(|access| access.place.root == own.root);
            let is_repeatable = self.is_uniform(&value) && !Node::from(&value).symbols().iter().any(is_own);
            return (is_repeatable && self.mask.is_none() && own.path.is_empty())
                .then(|| self.code.push(c::stmt(self.uniform(expr))));
        }
        (is_lane_type(&target.ty) && is_lane_type(&value.ty.promoted())).then_some(())?;
        let ty = held.as_ref().map_or_else(|| target.ty.unqualified(), |held| held.ty.clone());
        let (new, place) = (self.value_as(&value, &ty), self.place_of(&target));
        let is_safe = held.is_some() || self.mask.is_none() || place.is_some_and(|place| self.written.contains(place));
        match (held.map(|held| held.expr).or_else(|| self.consecutive(&target)), place) {
            (Some(whole), _) if is_safe => self.overwrite(whole, new),
            (Some(whole), _) => {
                let new = self.keep(new, "value");
                self.masked_move(&target, whole, &new, true);
            }
            (None, Some(place)) if self.mask.is_none() => {
                let new = self.keep(new, "value");
                self.code.extend(self.lanes.store_from(new.expr, place, &ty));
            }
            (None, _) => {
                let new = self.keep(new, "value");
                self.for_live_elements(true, |widener, at| {
                    c::set(widener.scalar(&target, at), element_of(&new.expr, at))
                });
            }
        }
        Some(())
    }

    /// Stores a whole vector, whose lanes that are off get their old values.
    fn overwrite(&mut self, whole: Expr, new: Wide) {
        let store = match (self.mask.clone(), as_increment(&new, &whole), &new.expr.kind) {
            (Some(mask), Some((op, change)), _) => {
                let (lanes, unsigned) = (self.lanes, new.ty.as_int().expect("it is an integer").to_unsigned().into());
                let mask = self.convert(mask, &mask_type(&new.ty)).expr;
                let [old, mask] = [&whole, &mask].map(|part| lanes.reinterpret(part.clone(), &unsigned));
                c::assign(whole, lanes.reinterpret(c::binary(op, old, c::bit_and(change.clone(), mask)), &new.ty))
            }
            (Some(mask), ..) => c::assign(whole.clone(), self.select(&mask, new.expr, whole, &new.ty)),
            (None, _, ExprKind::Binary(op, old, change)) if *old == whole => c::compound(*op, whole, change.clone()),
            (None, ..) => c::assign(whole, new.expr),
        };
        self.code.push(c::stmt(store));
    }
}

/// The operator and the operand, if the new integers are the old ones changed by something for which 0 does nothing.
fn as_increment<'e>(new: &'e Wide, old: &Expr) -> Option<(BinaryOp, &'e Expr)> {
    use BinaryOp::*;
    fn bits(vector: &Expr) -> &Expr {
        if let ExprKind::Cast(_, operand) = &vector.kind { operand } else { vector }
    }
    let ExprKind::Binary(op @ (Add | Sub | BitOr | BitXor), left, change) = &bits(&new.expr).kind else { return None };
    (new.ty.as_int().is_some() && bits(left) == old).then_some((*op, change))
}

/// Whether it can be widened apart from the rest of its block.
pub fn is_simple(item: &Stmt) -> bool {
    match &item.kind {
        _ if item.pragmas.iter().any(foreign::starts_block) => false,
        StmtKind::Declaration(declaration) => {
            !declaration.declarators.is_empty()
                && declaration.declarators.iter().all(is_plain_scalar)
                && item.pragmas.iter().all(|pragma| pragma.ours)
        }
        _ => !flow::has_labels(item) && !matches!(item.kind, StmtKind::Function(_)),
    }
}

/// Whether another tool's pragma names one of its locals, which then can't become a vector.
pub fn is_named_by_pragma(stmt: &Stmt) -> bool {
    let named = Node::from(stmt).named_by_pragmas();
    !named.is_empty() && !named.is_disjoint(&flow::declared_in(stmt))
}

fn is_plain_scalar(declarator: &Declarator) -> bool {
    let symbol = &declarator.symbol;
    is_lane_type(&symbol.ty)
        && symbol.is_automatic()
        && !symbol.escapes()
        && !symbol.ty.qualifiers.volatile
        && !matches!(declarator.initializer, Some(Initializer::List(_)))
}
