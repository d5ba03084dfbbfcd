//! Whether a scalar variable's value may still be read. One that escapes is always live.

use super::{effects, flow};
use crate::source::Span;
use crate::syntax::*;
use indexmap::IndexMap;

/// Whether some path through `stmts` reads the value that `variable` had before them.
pub fn is_read_before_written(stmts: &[Stmt], variable: &Symbol) -> bool {
    is_opaque(variable) || Analysis::new(variable, stmts, false).sequence(stmts, false, Exits::all(false))
}

/// Whether every path through `stmts` assigns `variable`, even one that jumps out of them.
pub fn always_writes(stmts: &[Stmt], variable: &Symbol) -> bool {
    let mut analysis = Analysis { counts_reads: false, ..Analysis::new(variable, stmts, true) };
    !analysis.sequence(stmts, true, Exits::all(true))
}

/// Whether `variable` may be read after `stmt` ends or jumps away. `stmt` is found in `within` by its span.
pub fn is_live_after(stmt: &Stmt, variable: &Symbol, within: &Stmt, live_at_end: bool) -> bool {
    let names_it = |stmt: &Stmt| stmt.pragmas.iter().any(|pragma| !pragma.ours && pragma.symbols.contains(variable));
    if is_opaque(variable) || stmt.span.is_none() || Node::Stmt(within).any_stmt(names_it) {
        return true;
    }
    let mut analysis = Analysis::new(variable, std::slice::from_ref(within), live_at_end);
    analysis.target = Some(stmt.span);
    analysis.stmt(within, live_at_end, Exits::all(live_at_end));
    analysis.after_target.unwrap_or(true)
}

/// Whether every path from the top of `within` to the statement with this span assigns `variable`.
pub fn is_set_before(span: Span, variable: &Symbol, within: &Stmt) -> bool {
    let mut analysis = Analysis { counts_reads: false, ..Analysis::new(variable, std::slice::from_ref(within), false) };
    analysis.reader = Some(span);
    let is_there = !span.is_none() && Node::Stmt(within).any_stmt(|stmt| stmt.span == span);
    is_there && !analysis.stmt(within, false, Exits::all(false))
}

fn is_opaque(variable: &Symbol) -> bool {
    variable.escapes() || variable.attributes.cleanup || variable.ty.qualifiers.volatile
}

/// Whether the variable is live where `break` and `continue` lead.
#[derive(Clone, Copy)]
struct Exits {
    broken: bool,
    continued: bool,
}

impl Exits {
    fn all(live: bool) -> Exits {
        Exits { broken: live, continued: live }
    }
}

/// A backward pass: each method takes the liveness after its code, and gives that before it.
struct Analysis<'a> {
    variable: &'a Symbol,
    scope: &'a [Stmt],
    counts_reads: bool,
    live_outside: bool,
    /// At the labels passed so far, which are those that forward jumps lead to.
    labels: IndexMap<Symbol, bool>,
    /// At each `case` of the innermost switch, and whether it is the default.
    cases: Vec<(bool, bool)>,
    target: Option<Span>,
    after_target: Option<bool>,
    /// A statement that counts as reading the variable.
    reader: Option<Span>,
}

impl<'a> Analysis<'a> {
    fn new(variable: &'a Symbol, scope: &'a [Stmt], live_outside: bool) -> Self {
        let (labels, cases, target, after_target, reader) = Default::default();
        Analysis { variable, scope, counts_reads: true, live_outside, labels, cases, target, after_target, reader }
    }

    fn sequence(&mut self, stmts: &[Stmt], live: bool, exits: Exits) -> bool {
        stmts.iter().rev().fold(live, |live, stmt| self.stmt(stmt, live, exits))
    }

    fn stmt(&mut self, stmt: &Stmt, live: bool, exits: Exits) -> bool {
        if self.target == Some(stmt.span) {
            let after = live || self.is_live_at_jumps(stmt, exits);
            self.after_target = Some(after || self.after_target == Some(true));
        }
        match &stmt.kind {
            _ if self.reader == Some(stmt.span) => true,
            StmtKind::Empty | StmtKind::Nothing | StmtKind::Function(_) => live,
            StmtKind::Expr(expr) => self.expr(expr, live, exits),
            StmtKind::Declaration(declaration) => self.declaration(declaration, live, exits),
            StmtKind::Block(items) => self.sequence(items, live, exits),
            StmtKind::Kept(inner) => self.stmt(inner, live, exits),
            StmtKind::If(condition, then, otherwise) => {
                let otherwise = otherwise.as_ref().map_or(live, |arm| self.stmt(arm, live, exits));
                let then = self.stmt(then, live, exits);
                self.branch(condition, then, otherwise, exits)
            }
            StmtKind::Switch(value, body) => {
                let outer = std::mem::take(&mut self.cases);
                self.stmt(body, live, Exits { broken: live, ..exits });
                let cases = std::mem::replace(&mut self.cases, outer);
                let may_miss = !cases.iter().any(|&(_, is_default)| is_default);
                self.expr(value, cases.iter().any(|&(live, _)| live) || may_miss && live, exits)
            }
            StmtKind::Loop(looped) => self.looped(looped, live, exits),
            StmtKind::Labelled(label, inner) => {
                let live = self.stmt(inner, live, exits);
                match label {
                    Label::Named(name) => _ = self.labels.insert(name.clone(), live),
                    case => self.cases.push((live, *case == Label::Default)),
                }
                live
            }
            StmtKind::Goto(label) => self.at_label(label),
            StmtKind::ComputedGoto(_) => true,
            StmtKind::Break => exits.broken,
            StmtKind::Continue => exits.continued,
            StmtKind::Return(value) => self.optional(value.as_ref(), self.live_outside, exits),
            StmtKind::Verbatim(_) => {
                live || self.may_read(stmt.into()) || flow::goto_targets(stmt).any(|label| self.at_label(label))
            }
        }
    }

    fn is_live_at_jumps(&self, stmt: &Stmt, exits: Exits) -> bool {
        let own = flow::labels_in(stmt);
        exits.broken && flow::has_break(stmt)
            || exits.continued && flow::has_continue(stmt)
            || Node::Stmt(stmt).any_stmt(|jump| match jump.kind {
                StmtKind::Return(_) => self.live_outside,
                StmtKind::ComputedGoto(_) => true,
                _ => flow::goto_targets(jump).any(|label| !own.contains(label) && self.at_label(label)),
            })
    }

    fn at_label(&self, label: &Symbol) -> bool {
        self.labels.get(label).copied().unwrap_or_else(|| {
            let is_inside = self.scope.iter().any(|stmt| flow::labels_in(stmt).contains(label));
            self.live_outside
                || self.reader.is_some()
                || is_inside && self.scope.iter().any(|stmt| self.may_read(stmt.into()))
        })
    }

    fn may_read(&self, node: Node) -> bool {
        self.counts_reads && node.mentions(self.variable)
    }

    fn looped(&mut self, looped: &Loop, live: bool, exits: Exits) -> bool {
        // Liveness at the top is `a || b && itself`, so one round from false reaches the fixed point.
        let (labels, cases, target) = (self.labels.len(), self.cases.len(), self.target.take());
        let at_top = self.round(looped, false, live, exits);
        self.target = target;
        if target.is_some() {
            self.labels.truncate(labels);
            self.round(looped, at_top, live, exits);
        }
        self.labels.values_mut().skip(labels).for_each(|live| *live |= at_top);
        self.cases[cases..].iter_mut().for_each(|(live, _)| *live |= at_top);
        looped.init.as_ref().map_or(at_top, |init| self.stmt(init, at_top, exits))
    }

    /// One iteration, given the liveness at the top of the next.
    fn round(&mut self, looped: &Loop, next: bool, after: bool, outer: Exits) -> bool {
        let header = Exits { broken: outer.broken || after, continued: true };
        let test = |this: &mut Self, inside| match &looped.condition {
            Some(condition) => this.branch(condition, inside, after, header),
            None => inside,
        };
        let tests_last = looped.form == LoopForm::DoWhile;
        let continued = if tests_last { test(self, next) } else { self.optional(looped.step.as_ref(), next, header) };
        let inside = self.stmt(&looped.body, continued, Exits { broken: after, continued });
        if tests_last { inside } else { test(self, inside) }
    }

    fn declaration(&mut self, declaration: &Declaration, live: bool, exits: Exits) -> bool {
        let live = declaration.declarators.iter().rev().fold(live, |live, declarator| {
            let is_set = declarator.symbol == *self.variable && (self.counts_reads || declarator.initializer.is_some());
            let mut values: Vec<_> = effects::evaluated(&declarator.text).collect();
            declarator.initializer.iter().for_each(|init| init.for_each_expr(&mut |value| values.push(value)));
            values.into_iter().rev().fold(live && !is_set, |live, value| self.expr(value, live, exits))
        });
        live || effects::evaluated(&declaration.specifiers).any(|size| self.may_read(size.into()))
    }

    fn optional(&mut self, expr: Option<&Expr>, live: bool, exits: Exits) -> bool {
        expr.map_or(live, |expr| self.expr(expr, live, exits))
    }

    fn branch(&mut self, condition: &Expr, if_true: bool, if_false: bool, exits: Exits) -> bool {
        match &condition.kind {
            ExprKind::Literal(Literal { value: Some(0), .. }) => if_false,
            ExprKind::Literal(Literal { value: Some(_), .. }) => if_true,
            ExprKind::Unary(UnaryOp::Not, operand) => self.branch(operand, if_false, if_true, exits),
            ExprKind::Binary(BinaryOp::And, left, right) => {
                let rest = self.branch(right, if_true, if_false, exits);
                self.branch(left, rest, if_false, exits)
            }
            ExprKind::Binary(BinaryOp::Or, left, right) => {
                let rest = self.branch(right, if_true, if_false, exits);
                self.branch(left, if_true, rest, exits)
            }
            _ => self.expr(condition, if_true || if_false, exits),
        }
    }

    fn expr(&mut self, expr: &Expr, live: bool, exits: Exits) -> bool {
        match &expr.kind {
            ExprKind::Name(symbol) => live || self.counts_reads && symbol == self.variable,
            ExprKind::Assign(op, target, value) if target.as_symbol() == Some(self.variable) => {
                self.expr(value, self.counts_reads && op.is_some(), exits)
            }
            ExprKind::Step { target, .. } if target.as_symbol() == Some(self.variable) => self.counts_reads,
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, ..) => self.branch(expr, live, live, exits),
            ExprKind::Conditional(condition, then, otherwise) => {
                let (then, otherwise) = (self.optional(then.as_ref(), live, exits), self.expr(otherwise, live, exits));
                self.branch(condition, then, otherwise, exits)
            }
            ExprKind::Statements(block) => self.stmt(block, live, exits),
            ExprKind::Query(text) => live || effects::evaluated(text).any(|size| self.may_read(size.into())),
            ExprKind::Special(_) => live || self.may_read(expr.into()),
            ExprKind::Cast(name, operand) => {
                self.expr(operand, live, exits) || effects::evaluated(&name.text).any(|size| self.may_read(size.into()))
            }
            _ => {
                // Any order of the operands will do: an unsequenced read and write would be undefined.
                let mut operands = Vec::new();
                Node::Expr(expr).for_each_child(&mut |child| operands.push(child));
                operands.into_iter().rev().fold(live, |live, operand| match operand {
                    Node::Expr(operand) => self.expr(operand, live, exits),
                    Node::Stmt(inner) => self.stmt(inner, live, exits),
                })
            }
        }
    }
}
