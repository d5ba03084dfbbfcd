//! Rewrites a nest into the forms that the raiser reads best: small helpers expanded, aggregates taken apart, and
//! jumps as conditions.

use super::{aggregates, jumps};
use crate::sema::{Context, flow, helper, library};
use crate::syntax::build as c;
use crate::syntax::*;

pub fn prepare(items: &[Stmt], is_live: &dyn Fn(&Symbol) -> bool, cx: &Context) -> Stmt {
    let mut whole = c::block(items.to_vec());
    whole.map_exprs(&mut |expr| expand_helpers(expr, cx));
    jumps::structure_jumps(&mut whole, cx);
    structure_continues(&mut whole);
    aggregates::spell_out_initializers(&mut whole);
    aggregates::scatter(&mut whole, is_live, cx);
    whole
}

fn expand_helpers(expr: &Expr, cx: &Context) -> Expr {
    let expr = expr.map_children(&mut |child| expand_helpers(child, cx));
    if matches!(expr.kind, ExprKind::Statements(_)) {
        let own = flow::declared_in(&expr);
        let is_free = |plain: &Expr| !own.iter().any(|inner| Node::from(plain).mentions(inner));
        return helper::as_expression(&expr, cx).filter(is_free).unwrap_or(expr);
    }
    let ExprKind::Call(_, arguments) = &expr.kind else { return expr };
    let library::Callee::Defined(function) = library::callee(&expr, cx) else { return expr };
    let is_later = function.span.start > cx.function.span.start;
    let is_foreign = |part: &Expr| {
        let mut names: Vec<&Symbol> = part.as_symbol().into_iter().collect();
        if let ExprKind::Cast(TypeName { text, .. }, _) | ExprKind::Query(text) = &part.kind {
            names.extend(text.names());
        }
        let is_callers = || arguments.iter().any(|argument| Node::from(argument).any_expr(|own| own == part));
        (names.iter().any(|symbol| !is_nameable(symbol, cx))
            || (is_later && matches!(part.kind, ExprKind::Member { .. })))
            && !is_callers()
    };
    match helper::as_expression(&expr, cx) {
        Some(expanded) if !Node::from(&expanded).any_expr(is_foreign) => expanded.at(expr.span),
        _ => expr,
    }
}

/// Whether a symbol that some callee uses means the same if it is written in the annotated function.
pub fn is_nameable(symbol: &Symbol, cx: &Context) -> bool {
    let function = cx.function;
    let is_hidden = || {
        let own = flow::declared_in(&function.body);
        function.parameters.iter().chain(&own).any(|local| local.name == symbol.name && local != symbol)
    };
    let is_earlier = symbol.span.start < function.span.start || symbol.kind == SymbolKind::Undeclared;
    symbol.kind != SymbolKind::Variable(Storage::StaticLocal) && is_earlier && !is_hidden()
}

fn structure_continues(stmt: &mut Stmt) {
    stmt.children_mut().into_iter().for_each(structure_continues);
    let StmtKind::Loop(looped) = &mut stmt.kind else { return };
    if !flow::has_continue(&looped.body) {
        return;
    }
    let skipped = Symbol::local("skipped", Type::int());
    let items =
        (!flow::has_labels(&looped.body)).then(|| without_continues(looped.body.items(), &skipped, true)).flatten();
    looped.body = match items {
        Some(mut items) => {
            if items.iter().any(|item| Node::from(item).mentions(&skipped)) {
                items.insert(0, c::declare(&IntType::INT.into(), &skipped, Some(c::int(0))));
            }
            c::block(items).at(looped.body.span)
        }
        None => flow::continues_to_gotos(looped.body.clone()),
    };
}

/// The same statements with what follows a `continue` put under an `else`, or failing that under `if (!skipped)`.
fn without_continues(items: &[Stmt], skipped: &Symbol, ends_body: bool) -> Option<Vec<Stmt>> {
    let Some(at) = items.iter().position(flow::has_continue) else { return Some(items.to_vec()) };
    let (before, item, after) = (&items[..at], &items[at], &items[at + 1..]);
    let is_last = ends_body && after.is_empty();
    let block = |items: &[Stmt], ends_body| without_continues(items, skipped, ends_body).map(c::block);
    let always_continues = |arm: &Stmt| arm.items().last().is_some_and(|last| last.kind == StmtKind::Continue);
    let skip = || c::set(c::name(skipped), c::int(1));
    let with = |kind: StmtKind| Stmt { kind, ..item.clone() };
    let rewritten = match &item.kind {
        StmtKind::Continue => return Some(before.iter().cloned().chain((!ends_body).then(skip)).collect()),
        StmtKind::If(condition, ..) if flow::has_continue(&c::stmt(condition.clone())) => return None,
        StmtKind::If(condition, then, otherwise) if always_continues(then) => {
            let rest: Vec<Stmt> = otherwise.iter().map(|arm| (**arm).clone()).chain(after.iter().cloned()).collect();
            let arms = c::if_else(condition.clone(), block(then.items(), ends_body)?, block(&rest, ends_body)?);
            return Some([before, &[with(arms.kind)]].concat());
        }
        StmtKind::If(condition, then, otherwise) => {
            let otherwise = otherwise.as_ref().map_or(Some(c::block(Vec::new())), |arm| block(arm.items(), is_last))?;
            with(c::if_else(condition.clone(), block(then.items(), is_last)?, otherwise).kind)
        }
        StmtKind::Block(inner) => with(block(inner, is_last)?.kind),
        StmtKind::Switch(value, body) => {
            let mut body = body.clone();
            continues_to_breaks(&mut body, &c::block(vec![skip(), StmtKind::Break.into()]));
            Some(with(StmtKind::Switch(value.clone(), body))).filter(|switch| !flow::has_continue(switch))?
        }
        _ => return None,
    };
    let rest =
        if after.is_empty() { None } else { Some(c::if_then(c::not(c::name(skipped)), block(after, ends_body)?)) };
    Some(before.iter().cloned().chain([rewritten]).chain(rest).collect())
}

fn continues_to_breaks(stmt: &mut Stmt, leave: &Stmt) {
    match stmt.kind {
        StmtKind::Continue => *stmt = leave.clone(),
        StmtKind::Loop(_) | StmtKind::Switch(..) => {}
        _ => stmt.children_mut().into_iter().for_each(|child| continues_to_breaks(child, leave)),
    }
}
