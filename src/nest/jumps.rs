//! Puts `switch`, and a `break` that is really a loop's bound, as plain conditions, and unwraps `do { } while (0)`.

use crate::sema::effects::Effects;
use crate::sema::{Context, flow};
use crate::syntax::build as c;
use crate::syntax::*;

/// More arms than this are better left to a jump table.
const MAX_ARMS: usize = 8;

pub fn structure_jumps(stmt: &mut Stmt, cx: &Context) {
    stmt.children_mut().into_iter().for_each(|child| structure_jumps(child, cx));
    if super::statements::is_marked(stmt) {
        return;
    }
    match &mut stmt.kind {
        StmtKind::Switch(value, body) => {
            if let Some(chain) = as_chain(value, body, cx) {
                stmt.kind = StmtKind::Block(vec![chain.at(stmt.span)]);
            }
        }
        StmtKind::Loop(looped) if flow::is_wrapper(looped) => {
            if flow::has_break(&looped.body) || flow::has_continue(&looped.body) {
                looped.naming = Naming::Hidden;
            } else {
                stmt.kind = StmtKind::Block(looped.body.items().to_vec());
            }
        }
        StmtKind::Loop(looped) => while fold_exit(looped, cx).is_some() {},
        _ => {}
    }
}

/// `for (; a; step) { if (i >= n) break; rest }` as `for (; a && i < n; step) rest`, and
/// `while (1) { rest; if (i >= n) break; }` as `do rest while (i < n)`.
fn fold_exit(looped: &mut Loop, cx: &Context) -> Option<()> {
    let items = looped.body.items();
    let test = looped.condition.clone().filter(|test| crate::sema::constant::int_value(test).is_none_or(|k| k == 0));
    let is_first = looped.form != LoopForm::DoWhile && exit_test(items.first()?).is_some();
    let is_bare = test.is_none() && looped.step.is_none() && looped.init.is_none() && !flow::has_continue(&looped.body);
    let (exit, rest) = if is_first { items.split_first()? } else { items.split_last().filter(|_| is_bare)? };
    let exit = exit_test(exit).filter(|exit| is_about_counters(exit, looped, cx) && !flow::has_labels(&looped.body))?;
    let goes_on = match &exit.kind {
        ExprKind::Binary(BinaryOp::Eq, a, b) => c::ne(a.clone(), b.clone()),
        _ => c::not(exit.clone()),
    };
    let (goes_on, body) = (goes_on.at(exit.span), c::block(rest.to_vec()).at(looped.body.span));
    let names = flow::loop_names(looped);
    if looped.naming == Naming::Iterator && !names.is_empty() {
        looped.naming = Naming::Given(names);
    }
    looped.condition = Some(test.map_or(goes_on.clone(), |test| c::and(test, goes_on.clone()).at(goes_on.span)));
    looped.form = if is_first { looped.form } else { LoopForm::DoWhile };
    looped.body = body;
    Some(())
}

fn exit_test(stmt: &Stmt) -> Option<&Expr> {
    let StmtKind::If(test, then, None) = &stmt.kind else { return None };
    (matches!(then.items(), [Stmt { kind: StmtKind::Break, .. }]) && !super::statements::is_marked(stmt))
        .then_some(test)
}

/// Whether all that changes in the test are counters. If data decides, the `break` is the better thing to report.
fn is_about_counters(test: &Expr, looped: &Loop, cx: &Context) -> bool {
    let (effects, declared) = (Effects::of(test, cx), flow::declared_in(&looped.body));
    let changed = flow::assigned_in(&looped.body).into_iter().chain(flow::iterators(looped)).collect::<Vec<_>>();
    let is_changing = |part: &Expr| changed.iter().any(|variable| Node::from(part).mentions(variable));
    let is_data = |part: &Expr| match &part.kind {
        ExprKind::Index(..) | ExprKind::Member { .. } | ExprKind::Unary(UnaryOp::Deref, _) => is_changing(part),
        ExprKind::Name(symbol) => declared.contains(symbol) || (is_changing(part) && part.ty.as_float().is_some()),
        kind => matches!(kind, ExprKind::Call(..) | ExprKind::Statements(_) | ExprKind::Cast(..) | ExprKind::Query(_)),
    };
    let is_set_from_data = |part: &Expr| {
        matches!(&part.kind, ExprKind::Assign(_, target, value)
            if target.as_symbol().is_some_and(|variable| effects.reads.contains(variable))
                && (is_changing(value) || Effects::of(value, cx).reads_memory))
    };
    effects.is_pure() && !Node::from(test).any_expr(is_data) && !Node::from(&looped.body).any_expr(is_set_from_data)
}

/// A `switch` in which no arm runs on into the next, as `if`s.
fn as_chain(value: &Expr, body: &Stmt, cx: &Context) -> Option<Stmt> {
    let ty = value.ty.promoted().as_int();
    let is_repeatable = Effects::of(value, cx).is_pure() && !Node::from(value).any_stmt(|_| true);
    (is_repeatable && (ty.is_some() || value.ty.kind == TypeKind::Enum)).then_some(())?;
    let mut arms: Vec<(Vec<&Label>, Vec<Stmt>)> = Vec::new();
    for mut item in body.items() {
        let mut labels = Vec::new();
        while let StmtKind::Labelled(label, inner) = &item.kind {
            labels.push(item.pragmas.is_empty().then_some(label)?);
            item = inner;
        }
        arms.extend((!labels.is_empty()).then(|| (labels, Vec::new())));
        let is_movable = !flow::has_labels(item) && !matches!(item.kind, StmtKind::Declaration(_));
        arms.last_mut().filter(|_| is_movable)?.1.push(item.clone());
    }
    let (last, mut otherwise, mut cases) =
        (arms.len().checked_sub(1).filter(|last| *last < MAX_ARMS)?, None, Vec::new());
    for (at, (labels, mut code)) in arms.into_iter().enumerate() {
        let ends = drop_last_break(&mut code) || at == last;
        let span = span_of(&code);
        let code = Some(c::block(code).at(span)).filter(|code| ends && !flow::has_break(code))?;
        let test = |label: &&Label| match label {
            Label::Case(constant, None) => {
                let constant = match ty {
                    Some(ty) => c::convert(ty, constant.clone()),
                    None => Some(constant.clone()).filter(|constant| constant.as_symbol().is_some())?,
                };
                Some(c::eq(value.clone(), constant).at(value.span))
            }
            _ => None,
        };
        match labels.contains(&&Label::Default) && !labels.iter().any(|label| matches!(label, Label::Named(_))) {
            true => otherwise = Some(code),
            false => cases.push((c::any(labels.iter().map(test).collect::<Option<Vec<_>>>()?), code)),
        }
    }
    cases.first()?;
    cases.into_iter().rev().fold(otherwise, |otherwise, (test, code)| {
        Some(Stmt::from(StmtKind::If(test, Box::new(code), otherwise.map(Box::new))).at(body.span))
    })
}

/// Says whether the code ended in a `break` or a `continue`.
fn drop_last_break(code: &mut Vec<Stmt>) -> bool {
    match code.last_mut().map(|last| &mut last.kind) {
        Some(StmtKind::Break) => code.pop().is_some(),
        Some(StmtKind::Block(items)) => drop_last_break(items),
        last => matches!(last, Some(StmtKind::Continue)),
    }
}
