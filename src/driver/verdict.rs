//! One nest through the model: the clauses' edits, the one legality check, and the new code or the reason for none.

use super::loops::unknown_loop;
use super::request::{Request, Requests};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::isl::within_budget;
use crate::lower::{Refusal, lower};
use crate::nest::{Nest, raise};
use crate::pragma::{ClauseKind, Edit, Promise};
use crate::schedule::{Ask, Cause, Failure, Judge, Schedule, arguments_of, explain, mapping};
use crate::sema::Context;
use crate::source::Span;
use crate::syntax::{Stmt, Symbol, span_of};
use itertools::Itertools;

pub struct Attempt<'a> {
    pub items: &'a [Stmt],
    pub run: &'a [Request],
    pub requests: &'a Requests,
    pub options: &'a super::Options,
    pub is_live: &'a dyn Fn(&Symbol) -> bool,
    pub cx: &'a Context<'a>,
}

/// Requests are given by their position in the run.
#[derive(Default)]
pub struct Verdict {
    /// `None` if no request acted on the model.
    pub code: Option<Stmt>,
    pub applied: Vec<usize>,
    /// About a loop inside a statement, which is a nest of its own.
    pub later: Vec<usize>,
    /// With nothing to act on here, which they may have elsewhere.
    pub absent: Vec<(usize, Skip)>,
}

/// Why a nest stays as it is, and the position of the request that is to blame.
pub struct Blame {
    pub at: usize,
    pub skip: Skip,
    /// A dependence through an array is certain. One through a variable may be gone in an inner loop, where that is an
    /// induction.
    pub is_hopeless: bool,
}

pub type Blamed<T> = Result<T, Blame>;

impl Blame {
    pub fn on(at: usize, skip: Skip) -> Blame {
        Blame { at, skip, is_hopeless: false }
    }
}

impl Attempt<'_> {
    pub fn verdict(&self) -> Blamed<Verdict> {
        let too_hard = || {
            Diagnostic::new(Code::LimitExceeded, "the nest is too complex to work out in the time allowed")
                .help("annotate a smaller part of it, or use fewer clauses at once")
        };
        within_budget(|| self.decide()).unwrap_or_else(|_| Err(Blame::on(self.run.len() - 1, too_hard())))
    }

    pub fn span(&self) -> Span {
        span_of(self.items)
    }

    pub fn asks(&self) -> Blamed<Vec<Ask>> {
        let ask = |(at, request): (usize, &Request)| {
            let mappings = match &request.clause.kind {
                ClauseKind::Schedule(Edit::Schedule(text)) => {
                    mapping::parse(text, self.items, self.cx, &self.options.defines)
                        .map_err(|skip| Blame::on(at, skip))?
                }
                _ => Vec::new(),
            };
            Ok(Ask { kind: request.clause.kind.clone(), scope: request.scope, only: request.only.clone(), mappings })
        };
        self.run.iter().enumerate().map(ask).collect()
    }

    /// The promises on statements inside the nest.
    pub fn inner_promises(&self) -> Vec<(Span, Promise)> {
        self.requests.promises.iter().filter(|(scope, _)| !scope.contains(self.span())).cloned().collect()
    }

    pub fn raise(&self, asks: &[Ask], cx: &Context) -> Result<Nest, Skip> {
        raise(self.items, &asks.iter().flat_map(arguments_of).collect_vec(), self.is_live, cx)
    }

    /// The schedule after each request that acts on it.
    pub fn edit(&self, asks: &[Ask], nest: &Nest, cx: &Context, verdict: &mut Verdict) -> Blamed<Vec<Schedule>> {
        let mut schedules = vec![Schedule::original(nest, &self.requests.ids)];
        for (at, ask) in asks.iter().enumerate() {
            let mut schedule = schedules[schedules.len() - 1].clone();
            let skip = match schedule.apply(at, ask, &self.requests.ids, nest, cx) {
                Ok(()) => {
                    schedules.push(schedule);
                    verdict.applied.push(at);
                    continue;
                }
                Err(Failure::Uncounted(inner))
                    if self.items.iter().any(|item| item.span == nest.uncounted[inner].span) =>
                {
                    nest.uncounted[inner].cause.clone()
                }
                Err(Failure::Uncounted(_)) => {
                    verdict.later.push(at);
                    continue;
                }
                // An earlier request that is left for later may make the loop.
                Err(Failure::UnknownLoop(..)) if !verdict.later.is_empty() => {
                    verdict.later.push(at);
                    continue;
                }
                Err(Failure::UnknownLoop(name, known)) => unknown_loop(&name, &known),
                Err(Failure::Skip(skip)) => skip,
            };
            match self.run.get(at).is_some_and(|request| request.tolerates(&skip)) {
                true => verdict.absent.push((at, skip)),
                false => return Err(Blame::on(at, skip)),
            }
        }
        Ok(schedules)
    }

    fn decide(&self) -> Blamed<Verdict> {
        let asks = self.asks()?;
        let nest = self.raise(&asks, self.cx).map_err(|skip| Blame::on(0, skip))?;
        let mut verdict = Verdict::default();
        let schedules = self.edit(&asks, &nest, self.cx, &mut verdict)?;
        let (Some(&last), Some(schedule)) = (verdict.applied.last(), schedules.last()) else { return Ok(verdict) };
        let inner_promises = self.inner_promises();
        let judge = Judge { nest: &nest, cx: self.cx, inner_promises: &inner_promises };
        if let Some(leaf) = judge.collapsed(schedule) {
            let skip =
                Diagnostic::new(Code::SingularMatrix, "two iterations of a statement would get the same position");
            return Err(Blame::on(last, skip.label(nest.statements[leaf.statement].body.span, "")));
        }
        let obligations = judge.judge(schedule).map_err(|violation| {
            // The clause to blame is the one after which the order stays broken.
            let breaking =
                (1..schedules.len() - 1).rev().find(|&after| judge.judge(&schedules[after]).is_ok()).unwrap_or(0);
            let skip = explain(&violation, schedule, &nest);
            let is_hopeless = violation.cause == Cause::Certain && !violation.source.is_named_scalar();
            let at = verdict.applied[breaking];
            Blame { at, skip: super::repair::with_way_on(skip, self, &violation, &nest, at), is_hopeless }
        })?;
        let reassociated = inner_promises
            .iter()
            .filter(|(_, promise)| matches!(promise, Promise::Reassociate))
            .map(|(scope, _)| *scope)
            .collect_vec();
        let code = lower(&nest, schedule, obligations, &reassociated, self.items, self.cx)
            .map_err(|Refusal(clause, skip)| Blame::on(clause.unwrap_or(last), skip))?;
        Ok(Verdict { code: Some(code), ..verdict })
    }
}
