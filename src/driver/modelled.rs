//! Applies the clauses that need a model: raise, edit, judge, lower.

use super::gather::{gather_loops, gathering, is_gathered};
use super::loops::{names_of, require_unmarked_from_above, visit_live};
use super::request::{Request, no_loop};
use super::stages::{Work, after_statics, covering, require_single_entry};
use super::verdict::{Attempt, Blame, Blamed, Verdict};
use crate::diagnostics::{Code, Skip};
use crate::pragma::{ClauseKind, Edit, Named};
use crate::sema::{flow, foreign, liveness};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;
use std::cell::LazyCell;

impl<'w> Work<'w> {
    pub fn modelled(&mut self, code: &mut Stmt, run: &[Request]) -> Result<(), Skip> {
        // Loops that are fused, or given one schedule, share one model.
        let joins = |request: &&Request| {
            matches!(request.clause.kind, ClauseKind::Schedule(Edit::Fuse(..) | Edit::Schedule(_)))
        };
        let cx = &self.options.context(self.unit, self.function, Default::default());
        for request in run.iter().filter(joins).unique_by(|request| request.scope) {
            let gathered = covering(code, request.scope).map_or(Ok(()), |block| gather_loops(block, cx));
            // Loops that it names may be neighbours further in.
            if let (Err(skip), true) = (gathered, request.loop_names().is_empty()) {
                request.excuse(skip)?;
            }
        }
        let mut seen = vec![false; run.len()];
        self.nests_in(code, run, true, &mut seen)?;
        for request in run.iter().zip(seen).filter(|(_, seen)| !seen).map(|(request, _)| request) {
            request.excuse(no_loop(request.scope))?;
        }
        Ok(())
    }

    /// Applies the requests to each outermost nest in `code` that some of them are about.
    fn nests_in(
        &mut self,
        code: &mut Stmt,
        run: &[Request],
        is_outermost: bool,
        seen: &mut [bool],
    ) -> Result<(), Skip> {
        let mut outcome = Ok(());
        visit_live(code, &mut |stmt| {
            let is_nest = real_loop_names(stmt, &[]).is_some() || is_gathered(stmt);
            let is_about = |request: &Request| request.scope.contains(stmt.span) || stmt.span.contains(request.scope);
            if is_nest && run.iter().any(is_about) && outcome.is_ok() {
                seen.iter_mut().zip(run).for_each(|(seen, request)| *seen |= is_about(request));
                outcome = self.nest(
                    stmt,
                    &run.iter().filter(|request| is_about(request)).cloned().collect_vec(),
                    is_outermost,
                );
            }
            !is_nest
        });
        outcome
    }

    /// With `prefer_whole`, the guard goes outside this loop even if the requests are only about loops inside it.
    fn nest(&mut self, stmt: &mut Stmt, run: &[Request], prefer_whole: bool) -> Result<(), Skip> {
        let inner_names = loop_names_inside(stmt, &self.requests.ids);
        let (inner, own): (Vec<_>, Vec<_>) = run
            .iter()
            .cloned()
            .partition(|request| is_about_inner_loops(request, stmt, &inner_names, &self.requests.ids));
        let can_descend = stmt.as_loop().is_some() && own.is_empty();
        if can_descend && (!prefer_whole || run.iter().all(|request| !request.scope.contains(stmt.span))) {
            return self.descend(stmt, run);
        }
        match self.whole_nest(stmt, run) {
            // The same model would put the same requests off again, so they go on to the nests inside.
            Ok(later) if later.len() == run.len() && stmt.as_loop().is_some() => self.descend(stmt, run),
            Ok(later) if later.len() == run.len() => {
                stmt.pragmas.retain(|pragma| *pragma != gathering());
                self.finish_later(stmt, run)
            }
            Ok(later) => self.finish_later(stmt, &later),
            // A dependence that is certain in the whole nest is no less so for a guard that tests the outer iterators.
            Err(Blame { at, skip, is_hopeless: true }) if !run[at].lenient => Err(run[at].blame(skip)),
            Err(Blame { at, skip: whole, .. }) if can_descend => self.descend(stmt, run).map_err(|inner| {
                // With all the loops in view, the same cause is better explained, and has more ways on.
                let whole = run[at].blame(whole);
                let is_judged = matches!(whole.code, Code::NothingToDo | Code::ReversedDependence | Code::MayOverlap);
                if whole.message == inner.message || (is_judged && inner.code == Code::NothingToDo) {
                    whole
                } else {
                    inner
                }
            }),
            // Unrolling and peeling need no model, so they can still follow the clauses for the loops inside.
            Err(_)
                if stmt.as_loop().is_some()
                    && !inner.is_empty()
                    && own.iter().all(|request| matches!(request.clause.kind, ClauseKind::Shape(_))) =>
            {
                self.descend(stmt, &inner)?;
                self.finish_later(stmt, &own)
            }
            Err(Blame { at, skip, .. }) if run[at].lenient => {
                run[at].excuse(skip)?;
                // The user's own pragmas don't fall with those of `--apply`.
                let written = run.iter().filter(|request| !request.lenient).cloned().collect_vec();
                if written.is_empty() { Ok(()) } else { self.nest(stmt, &written, prefer_whole) }
            }
            Err(Blame { at, skip, .. }) => Err(run[at].blame(skip)),
        }
    }

    fn descend(&mut self, stmt: &mut Stmt, run: &[Request]) -> Result<(), Skip> {
        let StmtKind::Loop(looped) = &mut stmt.kind else { unreachable!("only a loop is descended into") };
        self.in_some_nest(&mut looped.body, run)
    }

    /// Applies the requests to the nests in `code`, each of which need act on only one of them.
    fn in_some_nest(&mut self, code: &mut Stmt, run: &[Request]) -> Result<(), Skip> {
        let shared = run.iter().map(|request| Request { shared: true, ..request.clone() }).collect_vec();
        let earlier = std::mem::take(&mut self.applied);
        let outcome = match shared.iter().any(|request| matches!(request.clause.kind, ClauseKind::Schedule(_))) {
            true => self.nests_in(code, &shared, false, &mut vec![false; run.len()]),
            false => shared.iter().try_for_each(|request| self.direct(code, request)),
        };
        let applied = std::mem::replace(&mut self.applied, earlier);
        applied.iter().for_each(|request| self.note_applied(request));
        outcome?;
        let is_idle =
            |request: &&Request| !request.shared && !request.lenient && !applied.iter().any(|done| done.is(request));
        run.iter()
            .find(is_idle)
            .map_or(Ok(()), |idle| Err(idle.outcome.absence.take().unwrap_or_else(|| idle.blame(no_loop(idle.scope)))))
    }

    /// The requests about loops that the model holds only as parts of statements.
    fn finish_later(&mut self, stmt: &mut Stmt, later: &[Request]) -> Result<(), Skip> {
        if later.is_empty() {
            return Ok(());
        }
        mark_taken_addresses(stmt);
        self.in_some_nest(stmt, later)
    }

    /// Gives the requests that are left for later.
    pub fn whole_nest(&mut self, stmt: &mut Stmt, run: &[Request]) -> Blamed<Vec<Request>> {
        let first_edit =
            run.iter().position(|request| matches!(request.clause.kind, ClauseKind::Schedule(_))).unwrap_or(0);
        require_single_entry(stmt, self.function)
            .and_then(|()| require_unmarked_from_above(stmt, self.function))
            .map_err(|skip| Blame::on(first_edit, skip))?;
        // A pragma that is about the statement, and not about its being a loop, goes on to cover the result.
        let (mut nest, span) = (stmt.clone(), stmt.span);
        let (directives, others): (Vec<_>, Vec<_>) =
            std::mem::take(&mut nest.pragmas).into_iter().filter(|pragma| !pragma.ours).partition(foreign::marks_loop);
        nest.pragmas = directives;

        let (requests, options) = (self.requests, self.options);
        let studies = self.options.studies.as_ref();
        let is_live = self.liveness_after(if is_gathered(stmt) { stmt.items() } else { std::slice::from_ref(stmt) });
        let statics = copy::share_statics(&mut nest).map_err(|skip| Blame::on(first_edit, skip))?;
        let items = if is_gathered(&nest) { nest.items() } else { std::slice::from_ref(&nest) };
        let Verdict { code, applied, later, absent } = self.in_context(span, |cx| {
            let attempt = Attempt { items, run, requests, options, is_live: &is_live, cx };
            let done = attempt.verdict();
            studies.inspect(|studies| attempt.record(done.as_ref(), studies));
            done
        })?;
        for (at, skip) in absent {
            run[at].excuse(skip).expect("only requests that may be absent are");
        }
        applied.into_iter().for_each(|at| self.note_applied(&run[at]));
        if let Some(code) = code {
            self.changes.note_generated(&nest);
            let nest = after_statics(statics, code, span);
            *stmt = if others.is_empty() { nest } else { Stmt { pragmas: others, ..c::block(vec![nest]).at(span) } };
        }
        Ok(later.into_iter().map(|at| run[at].clone()).collect())
    }

    /// Whether a variable may be read after these statements.
    /// The user's function can say no only of its own variables, and only if the nest still ends where its loop did.
    pub fn liveness_after(&self, items: &[Stmt]) -> impl Fn(&Symbol) -> bool + use<'w> {
        let (function, last) = (self.function, items[items.len() - 1].clone());
        let is_as_written =
            !self.is_rewritten && last.as_loop().is_some_and(|looped| looped.naming == Naming::Iterator);
        let own = LazyCell::new(move || flow::declared_in(&function.body));
        move |variable| {
            let is_own = || function.parameters.contains(variable) || own.contains(variable);
            !is_as_written || !is_own() || liveness::is_live_after(&last, variable, &function.body, false)
        }
    }
}

/// A macro's `do { } while (0)` is no loop to schedule.
fn real_loop_names(stmt: &Stmt, ids: &[(Span, Named)]) -> Option<Vec<Name>> {
    names_of(stmt, ids).filter(|_| flow::repeats(stmt))
}

/// A loop with no iterator counts, with an empty name.
fn loop_names_inside(stmt: &Stmt, ids: &[(Span, Named)]) -> Vec<Name> {
    let mut names = Vec::new();
    for child in stmt.children() {
        Node::from(child).any_stmt(|inner| {
            names.extend(
                real_loop_names(inner, ids).into_iter().flat_map(|own| own.into_iter().pad_using(1, |_| "".into())),
            );
            false
        });
    }
    names
}

/// Whether the request leaves this loop itself alone.
fn is_about_inner_loops(request: &Request, stmt: &Stmt, inner: &[Name], ids: &[(Span, Named)]) -> bool {
    let own = names_of(stmt, ids).unwrap_or_default();
    let is_inner = |name: &Named| {
        let stem = name.name.rfind("_tile").map_or(&*name.name, |at| &name.name[..at]);
        !own.iter().any(|own| **own == *stem) && inner.iter().any(|inner| **inner == *stem || *inner == name.name)
    };
    let names = request.loop_names();
    let prefers_innermost = matches!(
        request.clause.kind,
        ClauseKind::Schedule(Edit::Vectorize(..) | Edit::Promote { .. } | Edit::Prefetch { .. } | Edit::Idiom(_))
    );
    !request.scope.contains(stmt.span)
        || if names.is_empty() { prefers_innermost && !inner.is_empty() } else { names.iter().all(is_inner) }
}
