//! `auto`: applies the best plan for each nest just as if the user had written it there.

use super::loops::{names_of, visit_live};
use super::promises::Changes;
use super::request::{Request, no_loop};
use super::stages::Work;
use super::verdict::{Blame, Blamed};
use crate::auto::{self, Plan, Subject};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::isl::within_budget;
use crate::pragma::{Clause, ClauseKind, Edit, Shape};
use crate::sema::flow;
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;

/// How many plans are tried when lowering refuses the best.
const RESERVE_PLANS: usize = 4;
const MAX_FUSED: usize = 4;

/// A plan that has been carried out.
pub struct Applied {
    pub plan: Plan,
    pub code: Stmt,
    pub remarks: Vec<Skip>,
    changes: Changes,
}

impl Applied {
    pub fn clauses(&self) -> String {
        self.plan.clauses.iter().join(" ")
    }
}

impl Work<'_> {
    pub fn auto(&mut self, code: &mut Stmt, request: &Request) -> Result<(), Skip> {
        let (mut is_applied, mut reasons) = (false, Vec::new());
        let is_inner_pragma = |other: &&Request| other.acts_on_loops() && !other.scope.contains(request.scope);
        let taken = self.applied.iter().filter(is_inner_pragma).map(|other| other.scope).collect_vec();
        let mut fused = Vec::new();
        visit_live(code, &mut |stmt| {
            if fused.contains(&stmt.span) {
                return false;
            }
            if let StmtKind::Block(items) = &mut stmt.kind {
                let is_free = |span: Span| {
                    request.scope.contains(span) && !taken.iter().any(|own| own.contains(span) || span.contains(*own))
                };
                fused.extend(self.fuse_neighbours(items, &is_free));
            }
            if names_of(stmt, &[]).is_none() || !request.scope.contains(stmt.span) {
                return true;
            }
            if taken.iter().any(|scope| scope.contains(stmt.span) || stmt.span.contains(*scope)) {
                return !taken.iter().any(|scope| scope.contains(stmt.span));
            }
            match self.best_plan(stmt) {
                Ok(Some(done)) => {
                    (*stmt, is_applied) = (self.adopt(done, stmt), true);
                    false
                }
                Ok(None) => {
                    let why = "no legal change is expected to beat the compiler's own code";
                    reasons.push(Diagnostic::new(Code::NoGain, why).label(header(stmt), ""));
                    false
                }
                Err(cause) => {
                    reasons.push(cause);
                    true
                }
            }
        });
        is_applied |= !fused.is_empty();
        if !is_applied && reasons.is_empty() {
            return Err(no_loop(request.scope));
        }
        // Leaving a nest alone is a choice like any other, and no failure.
        let failure = reasons.iter().position(|reason| reason.code != Code::NoGain).filter(|_| !is_applied);
        if let Some(at) = failure.filter(|_| reasons.iter().all(|reason| reason.code != Code::NoGain)) {
            return Err(reasons.swap_remove(at));
        }
        self.remarks.extend(reasons.into_iter().map(|reason| {
            Box::new(Diagnostic {
                message: format!("`auto` left this loop alone: {}", reason.message),
                severity: Code::NoGain.severity(),
                ..*reason
            })
        }));
        request.outcome.is_settled.set(true);
        if is_applied {
            self.note_applied(request);
        }
        Ok(())
    }

    fn adopt(&mut self, done: Applied, first: &Stmt) -> Stmt {
        let choice = format!("`auto` chose `#pragma hlo {}`", done.clauses());
        self.remarks.push(Diagnostic::new(Code::Choice, choice).label(header(first), "for this loop"));
        self.remarks.extend(done.remarks);
        self.changes = done.changes;
        done.code
    }

    /// Replaces each run of nests that gains by being fused, and gives the spans of the new statements.
    fn fuse_neighbours(&mut self, items: &mut Vec<Stmt>, is_free: &dyn Fn(Span) -> bool) -> Vec<Span> {
        let (mut spans, mut at) = (Vec::new(), 0);
        while at < items.len() {
            let fusion = |count: usize| {
                let nests = &items[at..at + count];
                let span = Some(span_of(nests)).filter(|span| is_free(*span))?;
                Some((count, span, self.carry_out(nests, self.plans(nests, 1).ok()?.pop()?).ok()?))
            };
            if let Some((count, span, done)) = (2..=fusable(&items[at..])).rev().find_map(fusion) {
                let code = c::block(vec![self.adopt(done, &items[at])]).at(span);
                items.splice(at..at + count, [code]);
                spans.push(span);
            }
            at += 1;
        }
        spans
    }

    /// `None` if no gain is expected. The error is why the loop has no model; those inside it may still have one.
    pub fn best_plan(&self, stmt: &Stmt) -> Result<Option<Applied>, Skip> {
        let nest = std::slice::from_ref(stmt);
        let Some(best) = self.plans(nest, 1)?.pop() else { return Ok(None) };
        let reserves = || self.plans(nest, RESERVE_PLANS).unwrap_or_default().into_iter().skip(1);
        self.carry_out(nest, best)
            .or_else(|skip| reserves().find_map(|plan| self.carry_out(nest, plan).ok()).ok_or(skip))
            .map(Some)
    }

    pub fn plans(&self, nests: &[Stmt], wanted: usize) -> Result<Vec<Plan>, Skip> {
        nests.iter().try_for_each(|nest| super::stages::require_single_entry(nest, self.function))?;
        let cx = self.context_for(span_of(nests));
        let is_live = self.liveness_after(nests);
        let bare = nests.iter().map(|nest| Stmt { pragmas: Vec::new(), ..nest.clone() }).collect_vec();
        let subject = Subject { items: &bare, is_live: &is_live, cx: &cx, machine: &self.options.machine };
        within_budget(|| auto::plans(&subject, wanted)).unwrap_or_else(|_| {
            Err(Diagnostic::new(Code::LimitExceeded, "the nest's integer sets are too complex to work out")
                .label(header(&nests[0]), ""))
        })
    }

    /// A plan is still good without a `promote` or a `pack` that lowering refuses, or without its size test.
    pub fn carry_out(&self, nests: &[Stmt], mut plan: Plan) -> Result<Applied, Skip> {
        loop {
            let line = plan.clauses.iter().cloned().map(Clause::generated).collect();
            let run = super::plan::requests([line], nests, false).0.list;
            let mut trial =
                Work { applied: self.applied.clone(), remarks: Vec::new(), changes: self.changes.clone(), ..*self };
            let Blame { at, skip, .. } = match trial.apply_line(nests, &run) {
                Ok(code) => return Ok(Applied { plan, code, remarks: trial.remarks, changes: trial.changes }),
                Err(failure) => failure,
            };
            let (position, _) = plan
                .clauses
                .iter()
                .enumerate()
                .filter(|(_, kind)| !matches!(kind, ClauseKind::Only(_)))
                .nth(at)
                .ok_or(skip.clone())?;
            let is_optional =
                matches!(plan.clauses[position], ClauseKind::Schedule(Edit::Promote { .. } | Edit::Pack { .. }));
            let has_size_test = matches!(plan.clauses[0], ClauseKind::Shape(Shape::Specialize(..)));
            if !is_optional && !has_size_test {
                return Err(skip);
            }
            plan.clauses.remove(if is_optional { position } else { 0 });
        }
    }

    fn apply_line(&mut self, nests: &[Stmt], run: &[Request]) -> Blamed<Stmt> {
        let mut code = c::block(nests.to_vec());
        if nests.len() > 1 {
            self.modelled(&mut code, run).map_err(|skip| Blame::on(0, skip))?;
            return Ok(code);
        }
        let direct = usize::from(matches!(run[0].clause.kind, ClauseKind::Shape(Shape::Specialize(..))));
        run[..direct]
            .iter()
            .try_for_each(|request| self.direct(&mut code, request))
            .map_err(|skip| Blame::on(0, skip))?;
        let mut outcome = Ok(Vec::new());
        visit_live(&mut code, &mut |nest| {
            let is_nest = nest.as_loop().is_some();
            if is_nest {
                outcome = self.whole_nest(nest, &run[direct..]);
            }
            !is_nest
        });
        outcome.map_err(|blame| Blame { at: blame.at + direct, ..blame })?;
        Ok(code.items()[0].clone())
    }
}

/// How many of these statements are worth a try at fusing: nests that each use an array of the one before. A deep nest
/// has reuse of its own, and gains nothing.
pub fn fusable(items: &[Stmt]) -> usize {
    let is_shallow = |item: &&Stmt| item.as_loop().is_some() && item.pragmas.is_empty() && flow::loop_depth(item) <= 2;
    let arrays = |item: &Stmt| Node::from(item).symbols().into_iter().filter(|symbol| symbol.ty.element().is_some());
    let pairs = items.iter().take(MAX_FUSED).take_while(is_shallow).tuple_windows();
    1 + pairs.take_while(|(first, second)| arrays(first).any(|array| Node::from(*second).mentions(&array))).count()
}

/// A loop without its body.
pub fn header(stmt: &Stmt) -> Span {
    let parts = stmt.as_loop().filter(|looped| looped.form != LoopForm::DoWhile);
    let last = parts.and_then(|looped| looped.step.as_ref().or(looped.condition.as_ref()));
    let end = last.map(|last| last.span).filter(|last| stmt.span.contains(*last));
    end.map_or(stmt.span, |last| Span { start: stmt.span.start, end: last.end })
}
