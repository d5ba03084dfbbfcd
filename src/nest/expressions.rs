//! Symbolic execution of expressions.

use super::linear::Linear;
use super::raiser::Raiser;
use super::value::{Closed, Meaning, Reference, Truth, Value};
use super::variables::is_followed;
use super::*;
use crate::sema::effects::{self, Effects};
use crate::sema::{constant, flow};
use crate::syntax::build as c;
use crate::syntax::*;

impl Raiser<'_> {
    pub(super) fn evaluate(&mut self, source: &Expr) -> Value {
        let is_leaf = matches!(source.kind, ExprKind::Literal(_) | ExprKind::Name(_));
        if let Some((ty, value)) =
            source.ty.as_int().filter(|_| is_leaf).and_then(|ty| Some((ty, constant::int_value(source)?)))
        {
            // An enumerator may be out of scope where the closed form is used.
            let closed = if source.as_symbol().is_none() { source.clone() } else { c::int_of(value, ty) };
            let meaning = Some(Linear::exact(value)).filter(Linear::is_tame).map_or(Meaning::None, Meaning::Int);
            return Value { expr: source.clone(), ..Value::of_closed(Closed::fixed(closed), meaning) };
        }
        match &source.kind {
            ExprKind::Literal(_) if source.ty.is_arithmetic() => {
                Value::of_closed(Closed::fixed(source.clone()), Meaning::None)
            }
            ExprKind::Name(variable) if variable.is_variable() => self.read_variable(source, variable),
            ExprKind::Name(symbol)
                if source.ty.is_arithmetic() && !self.written.contains(symbol) && self.here.call.is_none() =>
            {
                Value::of_closed(Closed::fixed(source.clone()), Meaning::None)
            }
            ExprKind::Literal(_) | ExprKind::Name(_) => Value::data(source.clone(), false),
            ExprKind::Unary(UnaryOp::AddressOf, operand) => self.address(operand, Some(source)),
            ExprKind::Index(..)
            | ExprKind::Member { .. }
            | ExprKind::Unary(UnaryOp::Deref | UnaryOp::Real | UnaryOp::Imag, _) => self.load(source),
            ExprKind::Unary(op, operand) => {
                let value = self.evaluate(operand);
                self.unary(source, *op, operand, value)
            }
            ExprKind::Binary(op @ (BinaryOp::And | BinaryOp::Or), left, right) => {
                self.logical(source, *op, left, right)
            }
            ExprKind::Binary(BinaryOp::Comma, left, right) => {
                let (first, second) = (self.discard(left), self.evaluate(right));
                match first {
                    Some(first) => {
                        Value { expr: c::comma(first, second.expr).at(source.span), effects: true, ..second }
                    }
                    None => second,
                }
            }
            ExprKind::Binary(op, left, right) => {
                let operands = [self.evaluate(left), self.evaluate(right)];
                self.binary(source, *op, operands, [left, right])
            }
            ExprKind::Conditional(condition, Some(then), otherwise) => {
                self.conditional(source, condition, then, otherwise)
            }
            ExprKind::Conditional(condition, None, otherwise) => {
                let test = self.evaluate(condition);
                let (_, second) = self.branch(&test, &Truth::UNKNOWN, |_| (), |raiser| raiser.evaluate(otherwise));
                Value::data(
                    source.with_kind(ExprKind::Conditional(test.expr, None, second.expr)),
                    test.effects || second.effects,
                )
            }
            ExprKind::Assign(op, target, value) => self.assignment(source, *op, target, value, false),
            ExprKind::Step { op, postfix, target } => self.assignment(source, Some(*op), target, &c::int(1), *postfix),
            ExprKind::Cast(name, operand) => {
                let (text, sized) = self.type_text(&name.text);
                let (value, name) = (self.evaluate(operand), TypeName { ty: name.ty.clone(), text });
                let is_portable = !sized && self.is_portable(&name.text);
                let converted = self.convert(value.clone(), operand, &name.ty, is_portable.then(|| name.clone()));
                Value {
                    expr: source.with_kind(ExprKind::Cast(name, value.expr)),
                    effects: value.effects || sized,
                    ..converted
                }
            }
            ExprKind::Call(callee, arguments) => self.call(source, callee, arguments),
            ExprKind::Statements(block) => self.statement_expression(source, block),
            ExprKind::Query(text) => {
                let (text, sized) = self.type_text(text);
                let is_fixed = !sized && self.is_portable(&text) && source.ty.is_arithmetic();
                let expr = source.with_kind(ExprKind::Query(text));
                Value { closed: is_fixed.then(|| Closed::fixed(expr.clone())), ..Value::data(expr, sized) }
            }
            ExprKind::CompoundLiteral(name, initializer) => {
                let (name, mut initializer) =
                    (TypeName { ty: name.ty.clone(), text: self.type_text(&name.text).0 }, initializer.clone());
                initializer.map_exprs(&mut |part| self.evaluate(part).expr);
                Value::data(source.with_kind(ExprKind::CompoundLiteral(name, initializer)), true)
            }
            ExprKind::Special(_) => {
                self.opaque(source.into(), source);
                Value::data(source.map_children(&mut |part| self.opaque_operand(part)), true)
            }
        }
    }

    /// The code that must run for an expression whose value isn't wanted, if any.
    pub(super) fn discard(&mut self, source: &Expr) -> Option<Expr> {
        let earlier = self.accesses.len();
        let value = self.evaluate(source);
        if !value.effects {
            self.accesses.truncate(earlier);
        }
        value.effects.then_some(value.expr)
    }

    /// Applies an operation to values, and to their closed forms if all have one.
    pub(super) fn operate(&self, operands: &[&Value], build: impl Fn(&[Expr]) -> Expr) -> Value {
        let expr = build(&operands.iter().map(|operand| operand.expr.clone()).collect::<Vec<_>>());
        let parts: Option<Vec<&Closed>> = operands.iter().map(|operand| operand.closed.as_ref()).collect();
        let parts = parts.filter(|_| expr.ty.is_arithmetic());
        let closed = parts.and_then(|parts| {
            Closed::over(build(&parts.iter().map(|part| part.expr.clone()).collect::<Vec<_>>()), parts)
        });
        Value { closed, ..Value::data(expr, operands.iter().any(|operand| operand.effects)) }
    }

    /// A declaration's initializer as an assignment, unless that vanishes.
    pub(super) fn initialize(&mut self, target: &Expr, value: &Expr) -> Option<Expr> {
        let source = c::assign(target.clone(), value.clone()).at(target.span.to(value.span));
        Some(self.assignment(&source, None, target, value, false)).filter(|value| value.effects).map(|value| value.expr)
    }

    fn assignment(
        &mut self,
        source: &Expr,
        op: Option<BinaryOp>,
        target: &Expr,
        operand: &Expr,
        postfix: bool,
    ) -> Value {
        let right = self.evaluate(operand);
        let store = |raiser: &mut Self| {
            let (place, _) = raiser.lvalue(target);
            let target = raiser.touch(target, place, op.is_some(), true);
            Value::data(
                source.with_kind(match &source.kind {
                    ExprKind::Step { op, postfix, .. } => ExprKind::Step { op: *op, postfix: *postfix, target },
                    _ => ExprKind::Assign(op, target, right.expr.clone()),
                }),
                true,
            )
        };
        let Some(variable) = target.as_symbol().filter(|variable| is_followed(variable)) else { return store(self) };
        let earlier = self.accesses.len();
        let old = op.map(|_| self.read_variable(target, variable));
        self.accesses.truncate(earlier);
        let (computed, origin) = match (op, &old) {
            (Some(op), Some(old)) => (self.binary(source, op, [old.clone(), right.clone()], [target, operand]), source),
            _ => (right.clone(), operand),
        };
        let new = self.convert(computed, origin, &variable.ty, TypeName::of(&variable.ty.unqualified()));
        let vanishes = self.bind(variable, &new, origin);
        let meaning = self.bindings[variable].meaning.clone();
        let new =
            Value { expr: new.closed.as_ref().map_or(new.expr.clone(), |closed| closed.expr.clone()), meaning, ..new };
        let result = old.filter(|_| postfix).unwrap_or(new);
        if vanishes { result } else { store(self).meaning(result.meaning) }
    }

    fn statement_expression(&mut self, source: &Expr, block: &Stmt) -> Value {
        let Some((at, result)) = value_of(block.items()) else {
            let mut items = self.verbatim(|raiser| raiser.rewrite_items(block.items()));
            // What is left mustn't end in an expression, which would become the value.
            items.extend(value_of(&items).is_some().then(|| c::stmt(c::discard(c::int(0)))));
            return Value::data(source.with_kind(ExprKind::Statements(Box::new(c::block(items)))), true);
        };
        let jumps = flow::has_labels(block) || flow::exit_of(block).is_some() || flow::has_continue(block);
        let run = |raiser: &mut Self| (raiser.rewrite_items(&block.items()[..at]), raiser.evaluate(result));
        let (mut items, value) = if jumps { self.verbatim(run) } else { run(self) };
        let pragmas = block.items()[at].pragmas.clone();
        let after = self.rewrite_items(&block.items()[at + 1..]);
        if items.is_empty() && pragmas.is_empty() && after.is_empty() {
            return value;
        }
        items.push(Stmt { pragmas, ..c::stmt(value.expr) });
        items.extend(after);
        Value::data(source.with_kind(ExprKind::Statements(Box::new(c::block(items)))), true).meaning(value.meaning)
    }

    /// Rewrites the expressions in a type or a query. Also says whether any of them runs, as a VLA's size does.
    pub(super) fn type_text(&mut self, text: &Verbatim) -> (Verbatim, bool) {
        let runs: Vec<&Expr> = effects::evaluated(text).filter(|size| !constant::is_constant(size)).collect();
        let piece = |piece: &Piece| match piece {
            Piece::Expr(size) if runs.contains(&size) => Piece::Expr(self.evaluate(size).expr),
            Piece::Expr(operand) => Piece::Expr(self.unevaluated(operand)),
            piece => piece.clone(),
        };
        (Verbatim(text.0.iter().map(piece).collect()), !runs.is_empty())
    }

    /// An operand of `sizeof` or `typeof`, with a stand-in of the same type for each variable that may vanish.
    fn unevaluated(&mut self, operand: &Expr) -> Expr {
        operand.replace(&mut |part| {
            let is_inner = |variable: &Symbol| {
                self.dissolved.contains(variable) || (self.locals.contains(variable) && self.is_tracked(variable))
            };
            let variable = part.as_symbol().filter(|variable| is_inner(variable))?;
            let name = TypeName::of(&variable.ty)
                .or_else(|| self.cell_of(variable).map(|cell| self.nest.cell(cell).ty.clone()));
            if name.is_none() {
                self.untrack(variable);
            }
            name.map(|name| c::deref(c::cast(name.pointer(), c::int(0))))
        })
    }

    /// Whether this text means the same outside the statement that it is in.
    pub(super) fn is_portable(&self, text: &Verbatim) -> bool {
        let is_inner = |symbol: &Symbol| self.locals.contains(symbol) || self.dissolved.contains(symbol);
        let has_tag = ["struct", "union", "enum"].iter().any(|keyword| text.has_token(keyword));
        let defines_tags = || copy::tags(self.whole).iter().any(|(_, defined)| *defined);
        let is_plain = text.0.iter().all(|piece| matches!(piece, Piece::Token(_))) && !has_tag;
        let uses_inner =
            text.names().any(is_inner) || text.exprs().any(|part| Node::from(part).symbols().iter().any(is_inner));
        is_plain || !(uses_inner || self.here.call.is_some() || (has_tag && defines_tags()))
    }

    /// Records that code which can't be followed may do all that its effects allow.
    pub(super) fn opaque(&mut self, node: Node, source: &Expr) {
        let effects = Effects::of(node, self.cx);
        effects.writes.iter().for_each(|variable| self.untrack(variable));
        self.forget(&effects.writes);
        if effects.observable.is_some()
            || effects.reads_memory
            || effects.writes_memory
            || effects.errno != Default::default()
        {
            self.record(
                source,
                &Reference { place: Place::whole(Root::World), names: Vec::new() },
                true,
                !effects.is_pure(),
            );
        }
    }

    /// An operand of such code, which may read or assign any variable in it.
    pub(super) fn opaque_operand(&mut self, operand: &Expr) -> Expr {
        self.verbatim(|raiser| {
            operand.replace(&mut |part| {
                let variable = part.as_symbol().filter(|variable| variable.is_variable())?;
                if raiser.is_tracked(variable) {
                    return Some(raiser.read_variable(part, variable).expr);
                }
                let (place, _) = raiser.lvalue(part);
                Some(raiser.touch(part, place, true, raiser.written.contains(variable)))
            })
        })
    }
}
