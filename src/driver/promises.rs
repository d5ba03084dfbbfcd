//! Which promises still hold where a clause acts. An `assume` speaks of the entry to its statement as it was written.

use super::stages::Work;
use crate::pragma::Promise;
use crate::sema::effects::Effects;
use crate::sema::{Context, Promises, flow};
use crate::source::Span;
use crate::syntax::*;
use indexmap::IndexSet;
use std::cell::LazyCell;

/// What the clauses so far have done to a region.
#[derive(Clone, Default)]
pub struct Changes {
    /// The code that they acted on. Part of it may now run ahead of its loop, as a `for`'s first clause does.
    spans: IndexSet<Span>,
    /// What the nests assigned that have been generated anew. Inside those, each may now keep its first value.
    stale: IndexSet<Symbol>,
}

impl Changes {
    pub fn note(&mut self, code: Span) {
        self.spans.insert(code);
    }

    pub fn note_generated(&mut self, old_nest: &Stmt) {
        self.stale.extend(flow::modified_in(old_nest));
    }

    /// Whether nothing runs between the entry to `scope` and the entry to `code`.
    fn leads(&self, code: Span, scope: Span) -> bool {
        code.start == scope.start && !self.spans.iter().any(|span| (span.start..span.end).contains(&scope.start))
    }
}

impl<'w> Work<'w> {
    /// With the promises that cover all of `code`, and of an `assume` only the parts that hold on entry to it.
    pub fn context_for(&self, code: Span) -> Context<'w> {
        let covers = |(scope, promise): &&(Span, Promise)| scope.contains(code) || matches!(promise, Promise::Pure(_));
        let (mut assumed, mut others) = (Vec::new(), Vec::new());
        for (scope, promise) in self.requests.promises.iter().filter(covers) {
            match promise {
                Promise::Assume(holds) => assumed.push((*scope, holds)),
                _ => others.push(promise.clone()),
            }
        }
        let mut cx = self.options.context(self.unit, self.function, Promises(others));
        let holding: Vec<&Expr> =
            assumed.into_iter().flat_map(|(scope, holds)| self.parts_that_hold(holds, scope, code, &cx)).collect();
        cx.promises.0.extend(holding.into_iter().cloned().map(Promise::Assume));
        cx
    }

    fn parts_that_hold<'e>(&self, holds: &'e Expr, scope: Span, code: Span, cx: &Context) -> Vec<&'e Expr> {
        let in_scope = LazyCell::new(|| Effects::of_all(statements_in(scope, self.function), cx));
        let mut parts = holds.chain(BinaryOp::And);
        parts.retain(|part| !self.changes.stale.iter().any(|variable| Node::from(*part).mentions(variable)));
        parts.retain(|part| self.changes.leads(code, scope) || !in_scope.may_change(&Effects::of(*part, cx)));
        parts
    }
}

fn statements_in(scope: Span, function: &Function) -> Vec<&Stmt> {
    let mut found = Vec::new();
    Node::from(&function.body).walk(&mut |node| match node {
        Node::Stmt(stmt) if scope.contains(stmt.span) => {
            found.push(stmt);
            false
        }
        _ => true,
    });
    found
}
