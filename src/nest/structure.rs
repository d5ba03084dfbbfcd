//! Cuts the nest's code into the statements of the model, through blocks, counted loops and the `if`s that it can use.

use super::raiser::Raiser;
use super::scratch::outlasts_statement;
use super::statements::is_marked;
use super::value::{Reference, Truth};
use super::*;
use crate::sema::effects::Effects;
use crate::sema::{flow, foreign, library};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;

impl Raiser<'_> {
    pub(super) fn raise_items(&mut self, items: &[Stmt]) {
        let scope = self.privates.len();
        let jumps = |item: &Stmt| flow::has_labels(item) && item.as_loop().is_none() || flow::exit_of(item).is_some();
        for (at, item) in items.iter().enumerate() {
            // Labels, and pragmas, declarations, literals and types that must stay, hold the rest of their block together.
            let binds_rest = match &item.kind {
                _ if item.pragmas.iter().any(foreign::starts_block) => true,
                StmtKind::Declaration(_) | StmtKind::Expr(_) if outlasts_statement(item, self.cx) => true,
                StmtKind::Declaration(declaration) => {
                    !self.can_dissolve(item, declaration) || is_marked(item) || jumps(item)
                }
                StmtKind::Function(_) => true,
                _ => jumps(item) && (at + 1 < items.len() || !matches!(item.kind, StmtKind::Block(_))),
            };
            if binds_rest {
                let rest = &items[at..];
                self.raise_statement(rest, span_of(rest), true, |raiser| {
                    let run = |raiser: &mut Self| raiser.rewrite_items(rest);
                    Some(c::block(if rest.iter().any(jumps) { raiser.verbatim(run) } else { run(raiser) }))
                });
                break;
            }
            self.raise_item(item);
        }
        self.privates.truncate(scope);
    }

    pub(super) fn raise_item(&mut self, item: &Stmt) {
        let is_plain = !is_marked(item) && library::as_assertion(item).is_none();
        match &item.kind {
            StmtKind::Block(items) if is_plain => return self.raise_items(items),
            StmtKind::Loop(looped) if self.raise_loop(item, looped) => return,
            StmtKind::Loop(_) if self.here.loops.is_empty() => {
                self.is_moot = matches!(self.whole.items(), [only] if std::ptr::eq(only, item));
            }
            StmtKind::If(condition, then, otherwise)
                if is_plain && self.raise_if(item, condition, then, otherwise.as_deref()) =>
            {
                return;
            }
            StmtKind::Expr(expr)
                if is_plain
                    && matches!(expr.kind, ExprKind::Binary(BinaryOp::Comma, ..))
                    && !outlasts_statement(item, self.cx) =>
            {
                return self.raise_expr(expr, item.span);
            }
            StmtKind::Declaration(declaration) => {
                for declarator in &declaration.declarators {
                    self.dissolve(&declaration.specifiers, declarator);
                    if let Some(Initializer::Expr(value)) = &declarator.initializer {
                        let target = c::name(&declarator.symbol).at(declarator.symbol.span);
                        self.raise_statement(std::slice::from_ref(item), item.span, true, |raiser| {
                            raiser.initialize(&target, value).map(c::stmt)
                        });
                    }
                }
                return;
            }
            _ => {}
        }
        self.raise_statement(std::slice::from_ref(item), item.span, true, |raiser| raiser.rewrite(item));
    }

    /// A comma's operands are statements of their own.
    pub(super) fn raise_expr(&mut self, expr: &Expr, span: Span) {
        match &expr.kind {
            ExprKind::Binary(BinaryOp::Comma, first, second) => {
                [first, second].into_iter().for_each(|part| self.raise_expr(part, span))
            }
            _ => self.raise_item(&c::stmt(expr.clone()).at(span)),
        }
    }

    pub(super) fn raise_statement(
        &mut self,
        source: &[Stmt],
        span: Span,
        is_users: bool,
        rewrite: impl FnOnce(&mut Self) -> Option<Stmt>,
    ) {
        self.skippable = source.iter().flat_map(flow::assigned_in).collect();
        self.accesses.clear();
        let Some(body) = rewrite(self) else { return };
        self.keep_quotients(&body);
        let mut predicates = Vec::new();
        for (cell, negated) in self.here.predicates.clone() {
            let flag = self.flag(cell, false);
            predicates.push(Predicate { cell, test: if negated { c::not(flag) } else { flag }, negated });
        }
        let number = is_users.then(|| {
            self.nest.statements.iter().rev().find_map(|statement| statement.number).map_or(0, |last| last + 1)
        });
        let may_trap = Effects::of_all(source, self.cx).may_trap;
        let (at, accesses) = (self.now(), std::mem::take(&mut self.accesses));
        self.nest.statements.push(Statement {
            body: body.at(span),
            at,
            predicates,
            accesses,
            copies_out: Vec::new(),
            number,
            may_trap,
        });
    }

    /// The hole for the cell that holds the outcome of an `if`.
    fn flag(&mut self, cell: CellId, writes: bool) -> Expr {
        let variable = self.nest.cell(cell).variable.clone();
        self.record_with_hole(
            &c::name(&variable),
            &Reference::new(Place::whole(Root::Cell(cell)), &variable.name),
            !writes,
            writes,
        )
    }

    /// Raises the arms as statements of their own if the iterators decide the condition, or if the arms hold loops.
    fn raise_if(&mut self, stmt: &Stmt, condition: &Expr, then: &Stmt, otherwise: Option<&Stmt>) -> bool {
        if flow::exit_of(stmt).is_some() || flow::has_labels(stmt) || outlasts_statement(condition, self.cx) {
            return false;
        }
        let has_loops = Node::from(stmt).any_stmt(|inner| inner.as_loop().is_some());
        let (before, assignments) = (self.bindings.clone(), self.assignments.len());
        self.accesses.clear();
        let (test, truth) = self.test(condition);
        // With a division in its domain, a statement would never fill the lanes of a vector.
        let is_regular = has_loops || !truth.when_true.any_poly(|value| value.has_division());
        let is_small =
            (&self.here.domain & &truth.when_true).pieces().max((&self.here.domain & &truth.when_false).pieces()) <= 12;
        let mut cell = None;
        if !(truth.is_decided() && is_regular && is_small && !test.effects) {
            if !has_loops {
                self.bindings = before;
                self.assignments.truncate(assignments);
                return false;
            }
            let taken = self.add_cell(&Symbol::local("taken", Type::int()), IntType::INT.into());
            let accesses = std::mem::take(&mut self.accesses);
            self.raise_statement(&[c::stmt(condition.clone())], condition.span, false, |raiser| {
                raiser.accesses = accesses;
                Some(c::set(raiser.flag(taken, true), c::not(c::not(test.expr.clone()))))
            });
            cell = Some(taken);
        }
        let arm = |raiser: &mut Self, arm: Option<&Stmt>, negated| {
            raiser.here.predicates.extend(cell.map(|cell| (cell, negated)));
            arm.into_iter().for_each(|arm| raiser.raise_item(arm));
        };
        let truth = if cell.is_some() { Truth::UNKNOWN } else { truth };
        self.branch(&test, &truth, |raiser| arm(raiser, Some(then), false), |raiser| arm(raiser, otherwise, true));
        true
    }
}
