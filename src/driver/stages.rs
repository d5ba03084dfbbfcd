//! Applies a region's stages in turn to a copy of its code.

use super::plan::{self, Stage};
use super::request::{Request, Requests, shape_target};
use super::{Options, loops, only};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::pragma::{ClauseKind, Promise};
use crate::sema::effects::Effects;
use crate::sema::{Context, flow};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;
use crate::{rewrite, shape};
use indexmap::IndexSet;
use itertools::Itertools;

pub struct Transformed {
    pub items: Vec<Stmt>,
    pub applied: Vec<Request>,
    pub remarks: Vec<Skip>,
}

/// A region on its way through its stages.
pub struct Work<'w> {
    pub unit: &'w Unit,
    pub options: &'w Options,
    pub function: &'w Function,
    pub requests: &'w Requests,
    /// An expression or restructuring clause has changed the code.
    pub is_rewritten: bool,
    /// What the nests assigned that have been generated anew. Inside those, each may now keep its first value.
    pub stale: IndexSet<Symbol>,
    pub applied: Vec<Request>,
    pub remarks: Vec<Skip>,
}

pub fn transform(
    unit: &Unit,
    options: &Options,
    function: &Function,
    items: &[Stmt],
    requests: &Requests,
) -> Result<Transformed, Skip> {
    let mut work = Work::new(unit, options, function, requests);
    let (mut declarations, items) = work.declarations_first(items);
    let mut code = c::block(items);
    let private = Node::from(&code).symbols().into_iter().filter(|symbol| !symbol.address_taken.get()).collect_vec();
    let outcome = plan::stages(&requests.list).into_iter().try_for_each(|stage| {
        mark_taken_addresses(&code);
        match stage {
            Stage::Direct(request) => work.direct(&mut code, &request),
            Stage::Modelled(run) => work.modelled(&mut code, &run),
        }
    });
    // No address that the new code takes outlives it.
    private.iter().for_each(|symbol| symbol.address_taken.set(false));
    outcome?;
    declarations.extend(if let StmtKind::Block(items) = code.kind { items } else { vec![code] });
    // In the output such a name would mean another variable, and might compile.
    let strayed = flow::used_out_of_scope(&declarations);
    assert!(strayed.is_none(), "{strayed:?} is used outside its scope");
    Ok(Transformed { items: declarations, applied: work.applied, remarks: work.remarks })
}

impl<'w> Work<'w> {
    pub fn new(unit: &'w Unit, options: &'w Options, function: &'w Function, requests: &'w Requests) -> Work<'w> {
        Work {
            unit,
            options,
            function,
            requests,
            is_rewritten: false,
            stale: IndexSet::new(),
            applied: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// Takes out the declarations between loops that are to be fused, where they can go ahead of all of them and so
    /// stay in scope for the code that follows.
    fn declarations_first(&self, items: &[Stmt]) -> (Vec<Stmt>, Vec<Stmt>) {
        let cx = &self.options.context(self.unit, self.function, Default::default());
        let (mut moved, mut rest) = (Vec::new(), Vec::<Stmt>::new());
        for item in items {
            let can_lead = |declaration: &Declaration| {
                let (own, passed) = (Effects::of(item, cx), Effects::of_all(&rest, cx));
                let used: Vec<Symbol> = rest.iter().flat_map(|stmt| Node::from(stmt).symbols()).collect();
                let is_plain = |symbol: &Symbol| {
                    symbol.is_automatic()
                        && !symbol.ty.is_variably_modified()
                        && used.iter().all(|other| other.name != symbol.name)
                };
                let is_inert =
                    !own.may_trap && !own.writes_memory && own.observable.is_none() && own.errno == Default::default();
                let is_straight =
                    |stmt: &Stmt| !flow::has_labels(stmt) && !matches!(stmt.kind, StmtKind::Declaration(_));
                !declaration.declarators.is_empty()
                    && declaration.declarators.iter().all(|one| is_plain(&one.symbol))
                    && own.writes.is_subset(&flow::declared_in(item))
                    && is_inert
                    && !passed.may_change(&own)
                    && rest.iter().all(is_straight)
            };
            match &item.kind {
                StmtKind::Declaration(own) if !rest.is_empty() && item.pragmas.is_empty() && can_lead(own) => {
                    moved.push(item.clone())
                }
                _ => rest.push(item.clone()),
            }
        }
        (moved, rest)
    }

    /// Runs `apply` under the promises that cover `code`, and keeps its remarks if it succeeds.
    pub fn in_context<T, E>(&mut self, code: Span, apply: impl FnOnce(&Context) -> Result<T, E>) -> Result<T, E> {
        let mut promises = self.requests.promises_over(code);
        let is_stale = |holds: &Expr| self.stale.iter().any(|variable| Node::from(holds).mentions(variable));
        promises.0.retain(|promise| !matches!(promise, Promise::Assume(holds) if is_stale(holds)));
        let cx = self.options.context(self.unit, self.function, promises);
        let result = apply(&cx)?;
        self.remarks.extend(cx.remarks.into_inner());
        Ok(result)
    }

    pub fn note_applied(&mut self, request: &Request) {
        if !self.applied.iter().any(|other| other.is(request)) {
            self.applied.push(request.clone());
        }
    }

    pub fn direct(&mut self, code: &mut Stmt, request: &Request) -> Result<(), Skip> {
        let outcomes = match &request.clause.kind {
            ClauseKind::Shape(clause) => {
                let (function, ids) = (self.function, &self.requests.ids);
                let mut reshape = |looped: &mut Stmt| {
                    self.record_unmodelled(looped);
                    loops::require_unmarked_from_above(looped, function)?;
                    let mut result = looped.clone();
                    let statics = copy::share_statics(&mut result)?;
                    self.in_context(looped.span, |cx| shape::apply(clause, &mut result, cx))?;
                    *looped = after_statics(statics, result, looped.span);
                    Ok(())
                };
                loops::for_each_target(code, request.scope, shape_target(clause), ids, &mut reshape)
            }
            ClauseKind::Auto => return self.auto(code, request).or_else(|skip| request.excuse(skip)),
            _ if request.only.is_empty() => vec![self.rewrite(code, request)],
            _ => {
                let chosen =
                    only::chosen(request, self.function, &self.requests.ids).map_err(|skip| request.blame(skip))?;
                chosen.into_iter().map(|scope| self.rewrite(code, &Request { scope, ..request.clone() })).collect()
            }
        };
        // Of several loops, it is enough that one has something to do.
        let is_applied = outcomes.iter().any(Result::is_ok);
        for skip in
            outcomes.into_iter().filter_map(Result::err).filter(|skip| !is_applied || skip.code != Code::NothingToDo)
        {
            request.excuse(skip)?;
        }
        if is_applied {
            self.note_applied(request);
        }
        Ok(())
    }

    fn rewrite(&mut self, code: &mut Stmt, request: &Request) -> Result<(), Skip> {
        let (scope, kind) = (request.scope, &request.clause.kind);
        let declares = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Declaration(_));
        // An earlier clause may have made a declaration of an assignment. That too must stay in its block.
        let is_declaration = Node::from(&self.function.body).any_stmt(|stmt| stmt.span == scope && declares(stmt))
            || (!request.only.is_empty()
                && block_around(code, scope)
                    .is_some_and(|block| block.items().iter().any(|item| scope.contains(item.span) && declares(item))));
        let gone = || Diagnostic::new(Code::NothingToDo, "an earlier clause has removed the annotated code");
        let target = if is_declaration { block_around(code, scope) } else { covering(code, scope) }.ok_or_else(gone)?;
        self.in_context(scope, |cx| match kind {
            _ if is_declaration => rewrite::declaration(kind, target, scope, cx),
            ClauseKind::Expression(clause) => rewrite::expression(clause, target, cx),
            ClauseKind::Restructure(clause) => rewrite::restructure(clause, target, cx),
            _ => unreachable!("only rewriting clauses come here"),
        })?;
        target.span = target.span.or(scope);
        self.is_rewritten = true;
        Ok(())
    }
}

/// The new code for the loop at `span`, after the `static` locals that were moved out so that it could be copied.
pub fn after_statics(mut statics: Vec<Stmt>, code: Stmt, span: Span) -> Stmt {
    statics.push(code);
    let all = c::sequence(statics);
    Stmt { span: all.span.or(span), ..all }
}

/// The outermost statement that stands for the code in `scope`, made into a block if that is several.
pub fn covering(code: &mut Stmt, scope: Span) -> Option<&mut Stmt> {
    if scope.contains(code.span) {
        return Some(code);
    }
    if let StmtKind::Block(items) = &mut code.kind {
        let is_inside = |item: &Stmt| scope.contains(item.span);
        if let Some((first, last)) =
            items.iter().position(is_inside).zip(items.iter().rposition(is_inside)).filter(|(first, last)| first < last)
        {
            let run: Vec<Stmt> = items.drain(first..=last).collect();
            items.insert(first, c::block(run).at(scope));
        }
    }
    let children = code.children_mut().into_iter().filter(|child| !matches!(child.kind, StmtKind::Kept(_)));
    children.into_iter().find_map(|child| covering(child, scope))
}

fn block_around(code: &mut Stmt, declaration: Span) -> Option<&mut Stmt> {
    if matches!(&code.kind, StmtKind::Block(items) if items.iter().any(|item| declaration.contains(item.span))) {
        return Some(code);
    }
    code.children_mut().into_iter().find_map(|child| block_around(child, declaration))
}

/// A jump into the middle of a loop leaves no one place for its guard.
pub fn require_single_entry(stmt: &Stmt, function: &Function) -> Result<(), Skip> {
    flow::jump_into(stmt, function).map_or(Ok(()), |jump| {
        Err(Diagnostic::new(Code::JumpIntoNest, "the nest can be entered in the middle")
            .label(jump, "this leads into it")
            .help("move the label out of the loop"))
    })
}
