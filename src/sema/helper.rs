//! A call of a small function as one expression, so that analyses see through it.
//! ```c
//! static int clamp(int x, int n) { if (x < 0) return 0; if (x >= n) x = n - 1; return x; }
//! ```
//! makes `clamp(i, w)` into `i < 0 ? 0 : i >= w ? w - 1 : i`.

use super::effects::Effects;
use super::library::{self, Callee, Errno};
use super::{Context, flow};
use crate::syntax::build as c;
use crate::syntax::*;
use indexmap::IndexMap;
use itertools::Itertools;
use std::cell::Cell;

const MOST_NODES: usize = 400;
const MOST_STEPS: usize = 2000;
const DEEPEST_CALL: usize = 8;

/// An expression with the value and the effect on `errno` of `call`, and no other effect. A pure `({ })` serves
/// as a call too.
pub fn as_expression(call: &Expr, cx: &Context) -> Option<Expr> {
    let evaluator = Evaluator { cx, steps: &Cell::new(0), depth: 0, site: call, result: &call.ty };
    let arguments = match &call.kind {
        ExprKind::Call(_, arguments) => arguments,
        ExprKind::Statements(block) if Effects::of(call, cx).is_pure() => {
            let own = flow::declared_in(call);
            let outer = Node::Expr(call).symbols().into_iter().filter(|name| !own.contains(name));
            return evaluator.statements(block, &outer.map(|name| (name.clone(), Some(c::name(&name)))).collect());
        }
        _ => return None,
    };
    if !arguments.iter().all(|argument| Effects::of(argument, cx).is_pure()) {
        return None;
    }
    let arguments = arguments.iter().map(|argument| evaluator.argument(argument)).collect::<Option<Vec<_>>>()?;
    let value = evaluator.call(call, &arguments)?;
    let effects = Effects::of(&value, cx);
    let keeps_errno = effects.errno == Errno::Untouched
        || !Node::Expr(&value).any_expr(library::is_errno)
            && (effects.errno != Errno::Either || evaluator.is_one_chain(&value));
    (keeps_errno && Effects { errno: Errno::Untouched, ..effects }.is_pure()).then(|| value.at(call.span))
}

/// Each local's value, once it has one.
type Values = IndexMap<Symbol, Option<Expr>>;

#[derive(Clone, Copy)]
struct Evaluator<'a> {
    cx: &'a Context<'a>,
    steps: &'a Cell<usize>,
    depth: usize,
    /// The outermost call, where the result will stand.
    site: &'a Expr,
    result: &'a Type,
}

impl Evaluator<'_> {
    /// An argument may be used twice, so it must declare nothing.
    fn argument(&self, argument: &Expr) -> Option<Expr> {
        (!Node::Expr(argument).any_stmt(|_| true))
            .then(|| as_expression(argument, self.cx).unwrap_or_else(|| argument.clone()))
    }

    fn call(&self, call: &Expr, arguments: &[Expr]) -> Option<Expr> {
        let function = self.cx.unit.definition(library::called_symbol(call)?)?;
        let fits = function.prototyped && function.parameters.len() == arguments.len();
        let is_plain = function.parameters.iter().all(is_plain_local) && !flow::has_labels(&function.body);
        if !fits || !is_plain || self.depth >= DEEPEST_CALL || !self.is_visible(&function) {
            return None;
        }
        let values = function.parameters.iter().zip(arguments);
        let values = values.map(|(name, value)| Some((name.clone(), Some(converted(value.clone(), &name.ty)?))));
        let inner = Evaluator { depth: self.depth + 1, result: &call.ty, ..*self };
        let value = inner.run(vec![&function.body], values.collect::<Option<_>>()?)?;
        arguments.iter().all(|argument| self.keeps_errno(&value, argument)).then_some(value)
    }

    /// Whether all that the body names can be named at the call too.
    fn is_visible(&self, function: &Function) -> bool {
        let caller = self.cx.function.span.start;
        function.span.start < caller
            || !Node::Stmt(&function.body).any_expr(|expr| match &expr.kind {
                ExprKind::Name(symbol) => {
                    !symbol.is_automatic() && symbol.kind != SymbolKind::Undeclared && symbol.span.start >= caller
                }
                ExprKind::Cast(name, _) => TypeName::of(&name.ty).as_ref() != Some(name),
                kind => matches!(kind, ExprKind::Member { .. } | ExprKind::Query(_)),
            })
    }

    /// The value returned by running the statements of `pending`, last first.
    fn run(&self, mut pending: Vec<&Stmt>, mut values: Values) -> Option<Expr> {
        let mut computed = Vec::new();
        let result = loop {
            let stmt = pending.pop()?;
            match &stmt.kind {
                StmtKind::Return(value) => break converted(self.value(value.as_ref()?, &values)?, self.result)?,
                StmtKind::Block(items) => pending.extend(items.iter().rev()),
                StmtKind::If(condition, then, otherwise) if self.needs_own_paths(stmt) => {
                    let path =
                        |arm: Option<&Stmt>| self.run(pending.iter().copied().chain(arm).collect(), values.clone());
                    let condition = self.value(condition, &values)?;
                    let chosen = c::conditional(condition, path(Some(then))?, path(otherwise.as_deref())?);
                    break converted(chosen, self.result)?;
                }
                _ => self.execute(stmt, &mut values, &mut computed)?,
            }
        };
        (is_small(&result) && computed.iter().all(|value| self.keeps_errno(&result, value))).then_some(result)
    }

    fn needs_own_paths(&self, branch: &Stmt) -> bool {
        Node::Stmt(branch).any_stmt(|stmt| matches!(stmt.kind, StmtKind::Return(_)))
            || Effects::of(branch, self.cx).errno != Errno::Untouched
    }

    /// Runs a statement that doesn't return, and notes in `computed` each value that it works out.
    fn execute(&self, stmt: &Stmt, values: &mut Values, computed: &mut Vec<Expr>) -> Option<()> {
        match &stmt.kind {
            _ if stmt.pragmas.iter().any(|pragma| !pragma.ours) => return None,
            StmtKind::Empty | StmtKind::Nothing => {}
            StmtKind::Block(items) => items.iter().try_for_each(|item| self.execute(item, values, computed))?,
            StmtKind::Expr(expr) => self.assign(expr, values, computed)?,
            StmtKind::Declaration(declaration) => {
                if declaration.specifiers.has_token("{") {
                    return None;
                }
                for Declarator { symbol, initializer, .. } in &declaration.declarators {
                    values.insert(Some(symbol).filter(|symbol| is_plain_local(symbol))?.clone(), None);
                    match initializer {
                        Some(Initializer::Expr(value)) => {
                            self.assign(&c::assign(c::name(symbol), value.clone()), values, computed)?;
                        }
                        Some(Initializer::List(_)) => return None,
                        None => {}
                    }
                }
            }
            StmtKind::If(condition, then, otherwise) => {
                let condition = self.value(condition, values)?;
                let mut if_true = values.clone();
                self.execute(then, &mut if_true, computed)?;
                otherwise.iter().try_for_each(|arm| self.execute(arm, values, computed))?;
                for (variable, value) in values {
                    *value = match (if_true.swap_remove(variable).flatten(), value.take()) {
                        (Some(a), Some(b)) if a != b => {
                            Some(converted(c::conditional(condition.clone(), a, b), &variable.ty).filter(is_small)?)
                        }
                        // Reading the value that one path leaves unset would be undefined.
                        (a, b) => a.or(b),
                    };
                }
                computed.push(condition);
            }
            _ => return None,
        }
        Some(())
    }

    fn assign(&self, expr: &Expr, values: &mut Values, computed: &mut Vec<Expr>) -> Option<()> {
        let (variable, value) = match &expr.kind {
            ExprKind::Binary(BinaryOp::Comma, first, second) => {
                return [first, second].into_iter().try_for_each(|part| self.assign(part, values, computed));
            }
            ExprKind::Cast(_, unused) if unused.as_symbol().is_some_and(is_plain_local) => return Some(()),
            ExprKind::Cast(_, unused) if matches!(unused.kind, ExprKind::Literal(_)) => return Some(()),
            _ => flow::as_update(expr)?,
        };
        let value = converted(self.value(&value, values)?, &variable.ty).filter(is_small)?;
        *values.get_mut(variable)? = Some(value.clone());
        computed.push(value);
        Some(())
    }

    /// An expression of the helper, in the caller's terms.
    fn value(&self, expr: &Expr, values: &Values) -> Option<Expr> {
        self.steps.set(self.steps.get() + 1);
        match &expr.kind {
            _ if self.steps.get() > MOST_STEPS || expr.ty.qualifiers.volatile => return None,
            ExprKind::Name(symbol) if symbol.is_automatic() => return values.get(symbol)?.clone(),
            ExprKind::Name(symbol) if symbol.kind == SymbolKind::Variable(Storage::StaticLocal) => return None,
            ExprKind::Name(symbol)
                if symbol.kind == SymbolKind::Undeclared && !symbol.name.starts_with("__builtin") =>
            {
                return None;
            }
            ExprKind::Query(text) if text.exprs().any(|operand| !operand.ty.is_arithmetic()) => return None,
            ExprKind::Statements(block) => return self.statements(block, values),
            ExprKind::Assign(..) | ExprKind::Step { .. } | ExprKind::Special(_) | ExprKind::CompoundLiteral(..) => {
                return None;
            }
            _ => {}
        }
        let mut complete = true;
        let mapped = expr.map_children(&mut |child| {
            self.value(child, values).unwrap_or_else(|| {
                complete = false;
                child.clone()
            })
        });
        let mapped = complete.then(|| mapped.at(self.site.span))?;
        let ExprKind::Call(_, arguments) = &mapped.kind else { return Some(mapped) };
        match library::callee(&mapped, self.cx) {
            Callee::Defined(_) => self.call(&mapped, arguments),
            Callee::Pure { .. } | Callee::Reads => Some(mapped),
            Callee::NoReturn | Callee::Unknown => None,
        }
    }

    /// A `({ })` that assigns only its own variables, as the safe forms of `MIN` do.
    fn statements(&self, block: &Stmt, values: &Values) -> Option<Expr> {
        let (Stmt { kind: StmtKind::Expr(last), .. }, before) = block.items().split_last()? else { return None };
        let (mut values, mut computed) = (values.clone(), Vec::new());
        before.iter().try_for_each(|stmt| self.execute(stmt, &mut values, &mut computed))?;
        let result = self.value(last, &values)?;
        let is_closed = flow::assigned_in(block).is_subset(&flow::declared_in(block));
        (is_closed && computed.iter().all(|value| self.keeps_errno(&result, value))).then_some(result)
    }

    /// Whether `result` still makes the calls in `value` that may set `errno`.
    fn keeps_errno(&self, result: &Expr, value: &Expr) -> bool {
        Effects::of(value, self.cx).errno == Errno::Untouched || always_evaluates(result, value)
    }

    /// Whether the calls that set `errno` are ordered by being each other's arguments, as in `log(1 + exp(x))`.
    fn is_one_chain(&self, expr: &Expr) -> bool {
        let mut outermost = Vec::new();
        Node::Expr(expr).walk(&mut |node| {
            let Node::Expr(call) = node else { return true };
            let sets = matches!(library::callee(call, self.cx), Callee::Pure { errno } if errno != Errno::Untouched);
            outermost.extend(sets.then_some(call));
            !sets
        });
        let Some(ExprKind::Call(_, arguments)) = outermost.first().map(|call| &call.kind) else { return true };
        outermost.iter().all_equal()
            && arguments.iter().cloned().reduce(c::comma).is_none_or(|all| self.is_one_chain(&all))
    }
}

fn always_evaluates(expr: &Expr, part: &Expr) -> bool {
    let within = |operand: &Expr| always_evaluates(operand, part);
    expr == part
        || match &expr.kind {
            ExprKind::Conditional(condition, then, otherwise) => {
                within(condition) || then.as_ref().is_some_and(within) && within(otherwise)
            }
            ExprKind::Binary(BinaryOp::And | BinaryOp::Or, first, _) | ExprKind::Cast(_, first) => within(first),
            ExprKind::Query(_) => false,
            _ => {
                let mut found = false;
                Node::Expr(expr)
                    .for_each_child(&mut |child| found |= matches!(child, Node::Expr(inner) if within(inner)));
                found
            }
        }
}

fn is_plain_local(symbol: &Symbol) -> bool {
    let ty = &symbol.ty;
    symbol.is_automatic()
        && !(symbol.escapes() || symbol.attributes.cleanup)
        && !(ty.is_array() || ty.is_variably_modified() || ty.qualifiers.volatile)
}

fn is_small(expr: &Expr) -> bool {
    let mut nodes = 0;
    !Node::Expr(expr).any_expr(|_| {
        nodes += 1;
        nodes > MOST_NODES
    })
}

/// `value` as assignment to `ty` would leave it, if that can be written.
pub fn converted(value: Expr, ty: &Type) -> Option<Expr> {
    let is_same = match (&value.ty.decayed().kind, &ty.kind) {
        (TypeKind::Pointer(from), TypeKind::Pointer(to)) => {
            from.kind == to.kind && from.qualifiers.volatile == to.qualifiers.volatile && to.kind != TypeKind::Other
        }
        (_, TypeKind::Other | TypeKind::Enum) => false,
        (from, to) => from == to,
    };
    if is_same { Some(value) } else { Some(c::cast(TypeName::of(&ty.unqualified())?, value)) }
}
