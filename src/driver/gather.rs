//! Puts neighbouring loops in a block of their own, to share one model. No jump may leave that block, and the code after
//! it must keep what was declared between them.

use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::nest::outlasts_statement;
use crate::pragma::{ClauseKind, RestructureClause};
use crate::rewrite;
use crate::sema::effects::Effects;
use crate::sema::{Context, flow};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;

/// Marks a block whose loops share one model.
pub fn gathering() -> Pragma {
    Pragma { ours: true, ..Pragma::generated("gathered") }
}

pub fn is_gathered(stmt: &Stmt) -> bool {
    stmt.pragmas.contains(&gathering())
}

/// Puts a block's statements, from its first loop to its last, in a block that is taken as one nest.
pub fn gather_loops(block: &mut Stmt, cx: &Context) -> Result<(), Skip> {
    let StmtKind::Block(items) = &mut block.kind else { return Ok(()) };
    let has_loop = |item: &Stmt| Node::from(item).any_stmt(|inner| inner.as_loop().is_some());
    let Some((first, mut last)) = items.iter().position(has_loop).zip(items.iter().rposition(has_loop)) else {
        return Ok(());
    };
    if first == last {
        return gather_loops(&mut items[first], cx);
    }
    require_no_exit(&items[first..=last])?;
    let declares = items[first..=last].iter().any(|item| outlasts(item, cx));
    // With the rest of the block in the model too, what is declared between the loops can stay there.
    let takes_rest = declares && require_no_exit(&items[first..]).is_ok();
    if takes_rest {
        last = items.len() - 1;
    }
    let (mut run, span) = (items[first..=last].to_vec(), span_of(&items[first..=last]));
    let mut ahead = Vec::new();
    if declares && !takes_rest {
        (ahead, run) = take_declarations(&run, span, cx)?;
    }
    ahead.push(Stmt { pragmas: vec![gathering()], ..c::block(run).at(span) });
    items.splice(first..=last, ahead);
    Ok(())
}

/// The model orders statements by their accesses alone, so it could move a jump past the code that the jump skips.
fn require_no_exit(items: &[Stmt]) -> Result<(), Skip> {
    let all = c::block(items.to_vec());
    flow::exit_of(&all).or_else(|| flow::continue_in(&all)).map_or(Ok(()), |jump| {
        Err(Diagnostic::new(Code::NotCounted, "a jump may leave before all the loops have run")
            .label(jump.span, "this leaves")
            .help("test for it before the first loop, or after the last"))
    })
}

/// If `scope` is several statements of a block in `code`, moves their declarations ahead of them.
pub fn declare_first(code: &mut Stmt, scope: Span, cx: &Context) -> Result<(), Skip> {
    if scope.contains(code.span) {
        return Ok(());
    }
    if let StmtKind::Block(items) = &mut code.kind
        && let Some(run) = super::stages::run_of(items, scope)
    {
        let (declarations, rest) = take_declarations(&items[run.clone()], scope, cx)?;
        items.splice(run, [declarations, rest].concat());
        return Ok(());
    }
    code.children_mut().into_iter().try_for_each(|child| declare_first(child, scope, cx))
}

/// The declarations that go ahead of `run`, and what is left of it.
fn take_declarations(run: &[Stmt], scope: Span, cx: &Context) -> Result<(Vec<Stmt>, Vec<Stmt>), Skip> {
    let (mut moved, mut rest) = (Vec::new(), Vec::<Stmt>::new());
    for item in run {
        if can_lead(item, &rest, cx) {
            moved.push(item.clone());
            continue;
        }
        rest.push(item.clone());
        if is_needed_later(item, scope, cx) {
            let mut block = c::block(rest);
            let hoist = ClauseKind::Restructure(RestructureClause::HoistDecls);
            let is_hoisted = is_declaration(item) && rewrite::declaration(&hoist, &mut block, item.span, cx).is_ok();
            let (first, others) =
                block.items().split_at(block.items().iter().take_while(|own| is_declaration(own)).count());
            if !is_hoisted || others.iter().any(|other| item.span.contains(other.span) && is_declaration(other)) {
                let why = "the code after the loops may need what is made between them";
                return Err(Diagnostic::new(Code::NoValidSite, why)
                    .label(item.span, "this lasts to the end of its block")
                    .help("move it above the first loop"));
            }
            moved.extend_from_slice(first);
            rest = others.to_vec();
        }
    }
    // With no place, they are no part of the scope.
    Ok((moved.into_iter().map(|stmt| Stmt { span: Span::NONE, ..stmt }).collect(), rest))
}

fn is_declaration(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Declaration(_))
}

/// Whether it makes a name or an object that lasts to the end of its block.
fn outlasts(item: &Stmt, cx: &Context) -> bool {
    match &item.kind {
        StmtKind::Declaration(_) | StmtKind::Function(_) => true,
        StmtKind::Expr(_) => outlasts_statement(item, cx),
        StmtKind::Labelled(_, inner) => outlasts(inner, cx),
        _ => false,
    }
}

fn is_needed_later(item: &Stmt, scope: Span, cx: &Context) -> bool {
    let StmtKind::Declaration(declaration) = &item.kind else { return outlasts(item, cx) };
    let is_used = |symbol: &Symbol| {
        let names_it = |stmt: &Stmt| stmt.span.start >= scope.end && Node::from(stmt).mentioned().contains(symbol);
        symbol.escapes() || symbol.attributes.cleanup || Node::from(&cx.function.body).any_stmt(names_it)
    };
    declaration.declarators.is_empty()
        || declaration.specifiers.has_token("{")
        || outlasts_statement(item, cx)
        || declaration.declared().any(is_used)
}

/// Whether it is a declaration that can go ahead of `passed` with its initializers.
fn can_lead(item: &Stmt, passed: &[Stmt], cx: &Context) -> bool {
    let StmtKind::Declaration(declaration) = &item.kind else { return false };
    let own = Effects::of(item, cx);
    let used: Vec<Symbol> = passed.iter().flat_map(|stmt| Node::from(stmt).symbols()).collect();
    let is_plain = |symbol: &Symbol| {
        symbol.is_automatic() && !symbol.ty.is_variably_modified() && used.iter().all(|other| other.name != symbol.name)
    };
    let is_inert = !own.may_trap && !own.writes_memory && own.observable.is_none() && own.errno == Default::default();
    item.pragmas.is_empty()
        && !declaration.declarators.is_empty()
        && declaration.declarators.iter().all(|one| is_plain(&one.symbol))
        && own.writes.is_subset(&flow::declared_in(item))
        && is_inert
        && !Effects::of_all(passed, cx).may_change(&own)
        && passed.iter().all(|stmt| !flow::has_labels(stmt) && !is_declaration(stmt))
}
