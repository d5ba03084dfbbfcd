//! Leaves a study of each nest for `hlo-pp show`. It models the nest again, so that filtering pays nothing for it.

use super::stages::Work;
use super::verdict::{Attempt, Blame, Verdict};
use crate::diagnostics::Code;
use crate::isl::within_budget;
use crate::sema::Context;
use crate::show::{Studies, Study};
use crate::syntax::Stmt;
use itertools::Itertools;

impl Attempt<'_> {
    pub fn record(&self, outcome: Result<&Verdict, &Blame>, studies: &Studies) {
        let refusal = match outcome {
            Ok(verdict) => verdict.absent.first().filter(|_| verdict.code.is_none()).map(|(at, skip)| (at, skip)),
            Err(Blame { at, skip, .. }) => Some((at, skip)),
        };
        let cx = Context { promises: self.cx.promises.clone(), remarks: Default::default(), ..*self.cx };
        let remarks = self.cx.remarks.borrow();
        let guard = remarks.iter().filter(|remark| remark.code == Code::Applied).map(|remark| remark.message.clone());
        let study = Study {
            span: self.span(),
            guard: guard.collect(),
            refusal: refusal.map(|(at, skip)| format!("`{}`: {}", self.run[*at].clause, skip.message)),
            ..within_budget(|| self.study(&cx)).ok().flatten().unwrap_or_default()
        };
        // The driver tries the loops inside a nest that it can't take whole.
        let mut studies = studies.borrow_mut();
        let whole = studies.pop_if(|last| last.refusal.is_some() && last.span.contains(study.span));
        studies.push(whole.filter(|_| study.refusal.is_some()).unwrap_or(study));
    }

    fn study(&self, cx: &Context) -> Option<Study> {
        let asks = self.asks().ok()?;
        let nest = self.raise(&asks, cx).ok()?;
        let (schedules, verdict) = (0..=asks.len()).rev().find_map(|count| {
            let mut verdict = Verdict::default();
            Some((self.edit(&asks[..count], &nest, cx, &mut verdict).ok()?, verdict))
        })?;
        let clauses = verdict.applied.iter().map(|&at| self.run[at].clause.to_string()).collect_vec();
        Some(Study::of(&nest, &schedules, &clauses, cx))
    }
}

impl Work<'_> {
    /// For a loop whose clauses need no model.
    pub fn record_unmodelled(&self, looped: &Stmt) {
        let is_new = |studies: &&Studies| studies.borrow().last().is_none_or(|last| !last.span.contains(looped.span));
        let Some(studies) = self.options.studies.as_ref().filter(is_new) else { return };
        let cx = &self.context_for(looped.span);
        let items = std::slice::from_ref(looped);
        Attempt { items, run: &[], requests: self.requests, options: self.options, is_live: &|_| false, cx }
            .record(Ok(&Verdict::default()), studies);
    }
}
