//! Finds a function's regions: the least pieces of code that are each replaced whole or not at all.

use super::request::{Requests, no_loop};
use super::{Filter, keep_used, stages};
use crate::diagnostics::{Code, Diagnostic, Severity, Skip};
use crate::pragma::{Clause, ClauseKind, Edit};
use crate::sema::foreign;
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;
use std::panic::{AssertUnwindSafe, catch_unwind};

impl Filter<'_> {
    pub(super) fn function(&mut self, function: &Function, pragmas: &[Pragma], everywhere: &[Clause]) {
        let body = std::slice::from_ref(&function.body);
        let Some((mut own, _)) = self.read(pragmas, body) else { return };
        own.extend(&super::plan::requests(everywhere.iter().map(|clause| vec![clause.clone()]), body, true).0);
        self.defer_head(function, &mut own);
        self.annotated(function, body, own, &Requests::default());
    }

    /// Looks for annotated statements in consecutive ones. `inherited` is what the blocks around them ask for.
    fn search(&mut self, function: &Function, mut items: &[Stmt], inherited: &Requests) {
        while let Some(first) = items.first() {
            let Some((own, count)) = self.read(&first.pragmas, items) else {
                items = &items[1..];
                continue;
            };
            let is_auto = matches!(&inherited.list[..], [only] if matches!(only.clause.kind, ClauseKind::Auto));
            let count = if is_auto { count.max(super::auto::fusable(items)) } else { count };
            self.annotated(function, &items[..count], own, inherited);
            items = &items[count..];
        }
    }

    fn annotated(&mut self, function: &Function, items: &[Stmt], mut own: Requests, inherited: &Requests) {
        let first = &items[0];
        let is_loop = first.as_loop().is_some();
        let needs_whole = own.list.iter().any(|request| {
            !request.acts_on_loops()
                || matches!(request.clause.kind, ClauseKind::Schedule(Edit::Fuse(..) | Edit::Schedule(_)))
        });
        let declares = matches!(&first.kind, StmtKind::Block(items) if items.iter().any(|item| matches!(item.kind, StmtKind::Declaration(_)) && item.pragmas.iter().any(|pragma| pragma.ours)));
        own.list.iter_mut().for_each(|request| request.shared = !is_loop);
        let mut all = own.clone();
        all.extend(inherited);
        if needs_whole || declares || (is_loop && !all.list.is_empty()) {
            self.region(function, items, all);
        } else {
            match &first.kind {
                StmtKind::Block(inner) => self.search(function, inner, &all),
                _ => Node::from(first).for_each_child(&mut |child| {
                    child.walk(&mut |node| match node {
                        Node::Stmt(stmt) => {
                            self.search(function, std::slice::from_ref(stmt), &all);
                            false
                        }
                        Node::Expr(_) => true,
                    });
                }),
            }
        }
        self.report_unsettled(&own);
    }

    /// The requests of the pragmas on the first of `items`, and how many of the items they cover.
    pub(super) fn read(&mut self, pragmas: &[Pragma], items: &[Stmt]) -> Option<(Requests, usize)> {
        let lines = self.parse_lines(pragmas)?;
        let (mut requests, mut count) = super::plan::requests(lines, items, false);
        // An absorbed loop may absorb others in turn.
        let mut at = 1;
        while at < count {
            let lines = self.parse_lines(&items[at].pragmas)?;
            count = count.max(at + super::plan::requests(lines, &items[at..], false).1);
            at += 1;
        }
        let scopes = requests.list.iter_mut().map(|request| &mut request.scope);
        for scope in scopes.chain(requests.promises.iter_mut().map(|(scope, _)| scope)) {
            if scope.end > items[0].span.end {
                *scope = scope.to(items[count - 1].span);
            }
        }
        Some((requests, count))
    }

    /// Nearest the statement first.
    fn parse_lines(&mut self, pragmas: &[Pragma]) -> Option<Vec<Vec<Clause>>> {
        let ours = pragmas.iter().filter(|pragma| pragma.ours).rev();
        let (lines, errors): (Vec<_>, Vec<_>) =
            ours.map(|pragma| crate::pragma::parse(pragma, self.unit, &self.options.defines)).partition_result();
        let is_valid = errors.is_empty();
        errors.into_iter().rev().for_each(|error| self.report(error));
        is_valid.then_some(lines)
    }

    /// Adds the requests in `items`, inner and later ones first, but not those on the first item itself.
    fn gather(&mut self, items: &[Stmt], skip_first: bool, all: &mut Requests) -> Option<()> {
        for at in (0..items.len()).rev() {
            if let StmtKind::Block(inner) = &items[at].kind {
                self.gather(inner, false, all)?;
            } else {
                let mut inner = Vec::new();
                Node::from(&items[at]).for_each_child(&mut |child| {
                    child.walk(&mut |node| {
                        inner.extend(if let Node::Stmt(stmt) = node { Some(stmt) } else { None });
                        matches!(node, Node::Expr(_))
                    });
                });
                inner.into_iter().rev().try_for_each(|stmt| self.gather(std::slice::from_ref(stmt), false, all))?;
            }
            if at > 0 || !skip_first {
                let (mut own, _) = self.read(&items[at].pragmas, &items[at..])?;
                own.list.iter_mut().for_each(|request| request.shared = items[at].as_loop().is_none());
                all.extend(&own);
            }
        }
        Some(())
    }

    fn region(&mut self, function: &Function, items: &[Stmt], outer: Requests) {
        let mut requests = Requests::default();
        let is_read = self.gather(items, true, &mut requests).is_some();
        let inner = requests.clone();
        requests.extend(&outer);
        if requests.list.is_empty() {
            return;
        }
        let code = span_of(items);
        // These cover what follows in the text, and not just their statement, so they stay ahead of the new code.
        let mut bare = items.to_vec();
        let is_lasting = |pragma: &mut Pragma| foreign::starts_block(pragma) || foreign::sets_layout(pragma);
        let lasting = bare[0].pragmas.extract_if(.., is_lasting).collect_vec();
        let attempt = || stages::transform(self.unit, self.options, function, &bare, &requests);
        match is_read
            .then(|| catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|panic| Err(internal_error(code, panic))))
        {
            Some(Ok(done)) => {
                done.remarks.into_iter().for_each(|remark| self.report(remark));
                if let Some(first) = done.applied.first() {
                    done.applied.iter().for_each(|request| request.outcome.is_settled.set(true));
                    let clauses = done.applied.iter().map(|request| &request.clause).join(" ");
                    self.report(
                        Diagnostic::new(Code::Applied, format!("applied `{clauses}`"))
                            .label(first.clause.span.or(code), ""),
                    );
                    self.replace(function, items, lasting, done.items);
                }
                self.report_unsettled(&inner);
                self.report_passed_over(&outer);
            }
            failure => {
                requests.list.iter().for_each(|request| request.outcome.is_settled.set(true));
                failure.into_iter().filter_map(Result::err).for_each(|skip| self.report(skip));
            }
        }
    }

    fn replace(&mut self, function: &Function, items: &[Stmt], lasting: Vec<Pragma>, new: Vec<Stmt>) {
        let code = span_of(items);
        let span = items[0].pragmas.iter().fold(code, |span, pragma| span.to(pragma.span));
        let new = keep_used::keep_used(items, new, function);
        let new = if code == function.body.span && !matches!(&new[..], [Stmt { kind: StmtKind::Block(_), .. }]) {
            vec![c::block(new)]
        } else {
            new
        };
        let lead = (!lasting.is_empty()).then(|| Stmt { pragmas: lasting, ..StmtKind::Nothing.into() });
        let new = lead.into_iter().chain(new).collect_vec();
        self.regions.push((span, new.iter().map(print::stmt).join("\n")));
        let fitted = self.output.replace(span, &new);
        self.note_region(code, fitted);
    }

    /// Says why `--apply` left a nest alone, whatever it does to the others.
    fn report_passed_over(&mut self, requests: &Requests) {
        for request in requests.list.iter().filter(|request| request.clause.span.is_none()) {
            if let Some(mut skip) = request.outcome.absence.take() {
                request.outcome.is_settled.set(true);
                skip.severity = Severity::Remark;
                self.report(skip);
            }
        }
    }

    /// No request goes unanswered: one that found nothing to act on anywhere is a skip.
    pub(super) fn report_unsettled(&mut self, requests: &Requests) {
        for request in requests.list.iter().filter(|request| !request.outcome.is_settled.replace(true)) {
            let mut skip = request.outcome.absence.take().unwrap_or_else(|| request.blame(no_loop(request.scope)));
            if request.clause.span.is_none() {
                skip.severity = Severity::Remark;
            }
            self.report(skip);
        }
    }
}

fn internal_error(code: Span, panic: Box<dyn std::any::Any + Send>) -> Skip {
    let cause = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no cause given");
    let mut skip = Diagnostic::new(Code::InternalError, format!("left as written after an internal failure: {cause}"))
        .label(code, "");
    skip.severity = Severity::Warning;
    skip.help("this is a bug: please report it, with the input")
}
