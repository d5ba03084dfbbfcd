//! The walk over statements: what stays known across them, and where temporaries are declared.

use super::{Use, Walk};
use crate::rewrite::says;
use crate::rewrite::site::{EnclosingLoop, Known, Owner};
use crate::sema::effects::Effects;
use crate::sema::{flow, foreign, library};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;
use std::mem::{replace, take};

/// Where a statement stands, which decides what can go before it.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// Whatever precedes it runs just before it.
    Plain,
    /// After a label or a pragma, or in a loop's header.
    Attached,
    /// Its value is used: it ends a `({ })`, or is a loop's condition.
    Valued,
}

fn has_pragma(stmt: &Stmt, test: impl Fn(&Pragma) -> bool) -> bool {
    Node::Stmt(stmt).any_stmt(|inner| inner.pragmas.iter().any(&test))
}

/// Whether a jump or another thread may change the state of affairs inside it.
fn is_opaque(stmt: &Stmt) -> bool {
    flow::has_labels(stmt) || has_pragma(stmt, foreign::is_parallel)
}

fn always_jumps(stmt: &Stmt) -> bool {
    use StmtKind::*;
    matches!(stmt.items().last().map(|last| &last.kind), Some(Return(_) | Break | Continue | Goto(_)))
}

/// Puts `prelude` and `stmt` in a block. A directive for any statement moves to the block, so each thread has its own.
fn wrap(stmt: &mut Stmt, mut prelude: Vec<Stmt>) {
    if prelude.is_empty() {
        return;
    }
    let mut inner = replace(stmt, StmtKind::Empty.into());
    let is_construct = inner.pragmas.iter().any(foreign::is_parallel) && foreign::directive(&inner).is_none();
    let (span, pragmas) = (inner.span, if is_construct { take(&mut inner.pragmas) } else { Vec::new() });
    prelude.push(inner);
    *stmt = Stmt { kind: StmtKind::Block(prelude), span, pragmas };
}

/// The value that `assignment` stores, after whatever was put ahead of it.
fn without_assignment(assignment: &Expr) -> Expr {
    match &assignment.kind {
        ExprKind::Binary(BinaryOp::Comma, first, rest) => c::comma(first.clone(), without_assignment(rest)),
        ExprKind::Assign(None, _, value) => value.clone(),
        _ => unreachable!("no rule replaces a plain assignment"),
    }
}

impl Walk<'_, '_> {
    pub(super) fn region(&mut self, stmt: &mut Stmt) {
        let ends = |expr: &Expr| {
            let ExprKind::Statements(block) = &expr.kind else { return false };
            value_of(block.items()).is_some_and(|(at, _)| block.items()[at].span == stmt.span)
        };
        let is_valued =
            matches!(stmt.kind, StmtKind::Expr(_)) && Node::Stmt(&self.site.cx.function.body).any_expr(ends);
        let prelude = self.statement(stmt, if is_valued { Position::Valued } else { Position::Plain });
        wrap(stmt, prelude);
    }

    fn substatement(&mut self, stmt: &mut Stmt) {
        let prelude = self.statement(stmt, Position::Plain);
        wrap(stmt, prelude);
    }

    pub(super) fn block(&mut self, items: &mut Vec<Stmt>, has_value: bool) {
        let valued = value_of(items).filter(|_| has_value).map(|(at, _)| at);
        for (index, mut item) in take(items).into_iter().enumerate() {
            let position = if valued == Some(index) { Position::Valued } else { Position::Plain };
            items.extend(self.statement(&mut item, position));
            items.push(item);
        }
        foreign::lead_with_block_pragmas(items);
    }

    /// Returns the declarations that must precede it.
    fn statement(&mut self, stmt: &mut Stmt, position: Position) -> Vec<Stmt> {
        let is_parallel = stmt.pragmas.iter().any(foreign::is_parallel);
        if is_parallel {
            self.site.known.values.clear();
            if foreign::directive(stmt).is_none() || stmt.pragmas.iter().any(foreign::synchronizes) {
                self.site.known = Known::default();
            }
        }
        let declaration = match &stmt.kind {
            StmtKind::Loop(looped) => looped.init.as_ref(),
            kind => matches!(kind, StmtKind::Declaration(_)).then_some(&*stmt),
        };
        let declared = declaration.map_or_default(flow::declared_in);
        let outer = replace(&mut self.site.owner, Owner { prelude: Vec::new(), declared });
        let is_attached = position == Position::Plain && !stmt.pragmas.is_empty();
        match stmt.pragmas.iter().find(|pragma| foreign::is_directive(pragma, "atomic")).cloned() {
            Some(atomic) => self.forbidden(&atomic, stmt.span, |walk| walk.kind(&mut stmt.clone(), position)),
            None => self.kind(stmt, if is_attached { Position::Attached } else { position }),
        }
        let mut prelude = replace(&mut self.site.owner, outer).prelude;
        if is_parallel {
            self.site.known = Known::default();
            if !matches!(stmt.kind, StmtKind::Declaration(_)) {
                wrap(stmt, take(&mut prelude));
            }
        }
        prelude
    }

    fn kind(&mut self, stmt: &mut Stmt, position: Position) {
        let cx = self.site.cx;
        let leads = position == Position::Plain;
        match &mut stmt.kind {
            StmtKind::Expr(expr) => {
                let asserted = library::as_assertion(&c::stmt(expr.clone()));
                *expr =
                    self.sequenced(expr, if position == Position::Valued { Use::Value } else { Use::Discarded }, leads);
                asserted.inspect(|holds| self.assume(holds, true));
            }
            StmtKind::Return(Some(expr)) | StmtKind::ComputedGoto(expr) => {
                *expr = self.sequenced(expr, Use::Value, leads)
            }
            StmtKind::Declaration(declaration) => self.declaration(declaration, leads),
            StmtKind::Labelled(label, inner) => {
                self.site.known =
                    if matches!(label, Label::Named(_)) { Known::default() } else { self.at_switch.clone() };
                let prelude = self.statement(inner, if leads { Position::Attached } else { position });
                self.site.owner.prelude.extend(prelude);
            }
            StmtKind::Block(items) => {
                let after = self.after(items.iter());
                self.block(items, false);
                self.site.known = after;
            }
            StmtKind::If(condition, then, otherwise) => {
                let test = condition.clone();
                *condition = self.sequenced(&test, Use::Value, leads);
                let tested = self.site.known.clone();
                if always_jumps(then) {
                    self.assume(&test, false);
                }
                let after = self.after([&**then].into_iter().chain(otherwise.as_deref()));
                for (arm, holds) in [(then, true)].into_iter().chain(otherwise.as_mut().map(|arm| (arm, false))) {
                    self.site.known = tested.clone();
                    self.assume(&test, holds);
                    self.substatement(arm);
                }
                self.site.known = after;
            }
            StmtKind::Switch(value, body) => {
                *value = self.sequenced(value, Use::Value, leads);
                let whole = StmtKind::Switch(c::int(0), body.clone()).into();
                let after = self.after([&whole]);
                let outer = replace(&mut self.at_switch, after);
                self.substatement(body);
                self.site.known = replace(&mut self.at_switch, outer);
            }
            StmtKind::Loop(_) => self.looped(stmt),
            StmtKind::Kept(_) | StmtKind::Verbatim(_) => self.site.known = self.after([&*stmt]),
            _ => self.site.known.forget(&Effects::of(&*stmt, cx)),
        }
    }

    /// What still holds after any part of these statements has run.
    fn after<'t>(&self, stmts: impl IntoIterator<Item = &'t Stmt>) -> Known {
        let mut known = self.site.known.clone();
        for stmt in stmts {
            if is_opaque(stmt) {
                return Known::default();
            }
            known.forget(&Effects::of(stmt, self.site.cx));
        }
        known
    }

    fn declaration(&mut self, declaration: &mut Declaration, mut leads: bool) {
        let cx = self.site.cx;
        for declarator in &mut declaration.declarators {
            let symbol = declarator.symbol.clone();
            let bare = Declarator { initializer: None, text: declarator.text.clone(), symbol: symbol.clone() };
            let bare = Declaration { specifiers: declaration.specifiers.clone(), declarators: vec![bare] };
            self.site.known.forget(&Effects::of(&Stmt::from(StmtKind::Declaration(bare)), cx));
            leads &= !symbol.ty.is_variably_modified();
            match &mut declarator.initializer {
                _ if !symbol.is_automatic() => {}
                Some(Initializer::Expr(value)) => {
                    let assignment = self.sequenced(&c::assign(c::name(&symbol), value.clone()), Use::Discarded, leads);
                    *value = without_assignment(&assignment);
                }
                Some(list) => {
                    let mut effects = self.site.unsequenced.clone();
                    list.for_each_expr(&mut |value| effects.add(&Effects::of(value, cx)));
                    self.site.known.forget(&effects);
                    let outer = replace(&mut self.site.unsequenced, effects);
                    self.elements(list);
                    self.site.unsequenced = outer;
                }
                None => {}
            }
            leads &= declarator.initializer.is_none();
        }
    }

    fn looped(&mut self, stmt: &mut Stmt) {
        let cx = self.site.cx;
        let own = foreign::directive(stmt).map(|directive| (directive.pragma.clone(), directive.depth));
        let inherited = self.marked.take();
        let marked = inherited.iter().chain(&own).max_by_key(|(_, depth)| *depth).cloned();
        let is_fenced = has_pragma(stmt, |pragma| foreign::synchronizes(pragma) || says(pragma, "default"))
            || stmt.pragmas.iter().filter(|pragma| foreign::is_parallel(pragma)).count() > 1;
        let enclosing = EnclosingLoop {
            effects: Effects::of(&*stmt, cx),
            declared: flow::declared_in(&*stmt),
            takes_prelude: inherited.is_none() && !is_fenced && flow::jump_into(stmt, cx.function).is_none(),
            is_parallel: has_pragma(stmt, foreign::is_parallel),
            prelude: Vec::new(),
            prepared: Vec::new(),
        };
        let span = stmt.span;
        let StmtKind::Loop(looped) = &mut stmt.kind else { return };
        let mut repeated = Effects::of_all(looped.condition.iter().chain(&looped.step), cx);
        repeated.add(&Effects::of(&looped.body, cx));
        let pragma = marked.as_ref().map(|(pragma, _)| pragma);
        if let Some(init) = &mut looped.init {
            self.header(init, pragma, span, Position::Attached);
        }
        let mut facts = self.site.known.facts.clone();
        facts.enter_loop(looped, &repeated, cx);
        self.site.known.forget(&repeated);
        self.site.known.facts = facts;
        if is_opaque(&looped.body) {
            self.site.known = Known::default();
        }
        let invariant = self.site.known.clone();
        self.site.loops.push(enclosing);
        let test = looped.condition.clone();
        for (part, position) in [(&mut looped.step, Position::Attached), (&mut looped.condition, Position::Valued)] {
            self.site.known = invariant.clone();
            if let Some(expr) = part {
                let mut holder = c::stmt(expr.clone());
                self.header(&mut holder, pragma, span, position);
                holder.map_own_exprs(&mut |rewritten| replace(expr, rewritten.clone()));
            }
        }
        match test {
            Some(test) if looped.form != LoopForm::DoWhile => self.assume(&test, true),
            _ => self.site.known = invariant.clone(),
        }
        self.marked = marked.filter(|(_, depth)| *depth > 1).map(|(pragma, depth)| (pragma, depth - 1));
        self.substatement(&mut looped.body);
        self.marked = inherited;
        self.site.known = invariant;
        let prelude = self.site.loops.pop().expect("it was pushed above").prelude;
        if !prelude.is_empty() {
            wrap(stmt, [take(&mut self.site.owner.prelude), prelude].concat());
            self.site.known.values.clear();
        }
    }

    fn header(&mut self, part: &mut Stmt, directive: Option<&Pragma>, span: Span, position: Position) {
        match directive {
            Some(pragma) => self.forbidden(pragma, span, |walk| walk.kind(&mut part.clone(), position)),
            None => self.kind(part, position),
        }
    }

    /// Lets `visit` walk a copy of code whose form a directive fixes, to learn from it and to report its sites.
    fn forbidden(&mut self, directive: &Pragma, span: Span, visit: impl FnOnce(&mut Self)) {
        self.site.known.values.clear();
        let site = &mut self.site;
        let saved =
            (take(&mut site.owner.prelude), take(&mut site.loops), take(&mut site.tally), site.tested_widths.clone());
        visit(self);
        let site = &mut self.site;
        let has_sites = site.tally.rewritten > 0;
        (site.owner.prelude, site.loops, site.tally, site.tested_widths) = saved;
        site.known.values.clear();
        if has_sites {
            site.tally.leave(span, format!("`{directive}` needs this to keep its form"));
        }
    }
}
