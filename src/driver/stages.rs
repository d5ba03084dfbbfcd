//! Applies a region's stages in turn to a copy of its code.

use super::plan::{self, Stage};
use super::promises::Changes;
use super::request::{Request, Requests, shape_target};
use super::{Options, directives, gather, loops, only};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::pragma::{ClauseKind, Edit};
use crate::sema::{Context, flow};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;
use crate::{rewrite, shape};
use itertools::Itertools;
use std::ops::RangeInclusive;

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
    pub changes: Changes,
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
    let old = c::block(items.to_vec());
    let mut code = old.clone();
    work.declare_ahead_of_fused_loops(&mut code)?;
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
    if let (Some(last), Err(skip)) = (work.applied.last(), directives::require_same_meaning(&old, &code, function)) {
        let written = work.applied.iter().rfind(|request| !request.lenient);
        written.unwrap_or(last).excuse(skip)?;
        return Ok(Transformed { items: Vec::new(), applied: Vec::new(), remarks: Vec::new() });
    }
    let items = if let StmtKind::Block(items) = code.kind { items } else { vec![code] };
    // In the output such a name would mean another variable, and might compile.
    let strayed = flow::used_out_of_scope(&items, flow::declared_in(&old));
    assert!(strayed.is_none(), "{strayed:?} is used outside its scope");
    Ok(Transformed { items, applied: work.applied, remarks: work.remarks })
}

impl<'w> Work<'w> {
    pub fn new(unit: &'w Unit, options: &'w Options, function: &'w Function, requests: &'w Requests) -> Work<'w> {
        Work {
            unit,
            options,
            function,
            requests,
            is_rewritten: false,
            changes: Changes::default(),
            applied: Vec::new(),
            remarks: Vec::new(),
        }
    }

    fn declare_ahead_of_fused_loops(&self, code: &mut Stmt) -> Result<(), Skip> {
        let cx = &self.options.context(self.unit, self.function, Default::default());
        let fuses = |request: &&Request| matches!(request.clause.kind, ClauseKind::Schedule(Edit::Fuse(..)));
        let mut requests = self.requests.list.iter().rev().filter(fuses);
        requests
            .try_for_each(|request| gather::declare_first(code, request.scope, cx).map_err(|skip| request.blame(skip)))
    }

    /// Runs `apply` under the promises that hold for `code`, and keeps its remarks if it succeeds.
    pub fn in_context<T, E>(&mut self, code: Span, apply: impl FnOnce(&Context) -> Result<T, E>) -> Result<T, E> {
        let cx = self.context_for(code);
        let result = apply(&cx)?;
        self.changes.note(code);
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
        let declares = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Declaration(_) | StmtKind::Function(_));
        // An earlier clause may have made a declaration of an assignment. That too must stay in its block.
        let is_declaration = Node::from(&self.function.body).any_stmt(|stmt| stmt.span == scope && declares(stmt))
            || block_around(code, scope)
                .is_some_and(|block| block.items().iter().any(|item| scope.contains(item.span) && declares(item)));
        let gone = || Diagnostic::new(Code::NothingToDo, "an earlier clause has removed the annotated code");
        let target = if is_declaration { block_around(code, scope) } else { covering(code, scope) }.ok_or_else(gone)?;
        let (function, old) = (self.function, target.clone());
        self.in_context(scope, |cx| match kind {
            _ if is_declaration => rewrite::declaration(kind, target, scope, cx),
            ClauseKind::Expression(clause) => rewrite::expression(clause, target, cx),
            ClauseKind::Restructure(clause) => rewrite::restructure(clause, target, cx),
            _ => unreachable!("only rewriting clauses come here"),
        })?;
        if let Err(skip) = directives::require_same_headers(&old, target, function) {
            *target = old;
            return Err(skip);
        }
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
    if let StmtKind::Block(items) = &mut code.kind
        && let Some(run) = run_of(items, scope)
    {
        let (first, run) = (*run.start(), items.drain(run).collect());
        items.insert(first, c::block(run).at(scope));
    }
    let children = code.children_mut().into_iter().filter(|child| !matches!(child.kind, StmtKind::Kept(_)));
    children.into_iter().find_map(|child| covering(child, scope))
}

/// The items that stand for the code in `scope`, if they are several.
pub fn run_of(items: &[Stmt], scope: Span) -> Option<RangeInclusive<usize>> {
    let is_inside = |item: &Stmt| scope.contains(item.span);
    let (first, last) = items.iter().position(is_inside).zip(items.iter().rposition(is_inside))?;
    (first < last).then_some(first..=last)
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
