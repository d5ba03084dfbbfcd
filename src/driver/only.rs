//! Finds the statements that `only` names, for the clauses that act on the C tree.

use super::loops::{names_of, unknown_loop};
use super::request::Request;
use crate::diagnostics::Skip;
use crate::pragma::Named;
use crate::source::Span;
use crate::syntax::*;
use itertools::Itertools;

pub fn chosen(request: &Request, function: &Function, ids: &[(Span, Named)]) -> Result<Vec<Span>, Skip> {
    let (mut named, mut numbers) = (ids.iter().map(|(span, id)| (id.name.clone(), *span)).collect_vec(), 0..);
    let mut pending = vec![&function.body];
    while let Some(stmt) = pending.pop() {
        let is_inside = request.scope.contains(stmt.span);
        let does_something = match &stmt.kind {
            StmtKind::Declaration(declaration) => declaration.declarators.iter().any(|one| one.initializer.is_some()),
            StmtKind::Empty | StmtKind::Block(_) => false,
            _ => stmt.children().is_empty(),
        };
        if is_inside {
            named.extend(
                numbers.by_ref().take(does_something.into()).map(|number| (format!("S{number}").into(), stmt.span)),
            );
            named.extend(names_of(stmt, &[]).into_iter().flatten().map(|name| (name, stmt.span)));
        }
        match stmt.as_loop() {
            Some(looped) => pending.push(&looped.body),
            None => pending.extend(stmt.children().into_iter().rev()),
        }
    }
    let known = named.iter().map(|(name, _)| name.clone()).collect_vec();
    if let Some(unknown) = request.only.iter().find(|wanted| !known.contains(&wanted.name)) {
        return Err(unknown_loop(unknown, &known));
    }
    let is_wanted = |(name, _): &(Name, Span)| request.only.iter().any(|wanted| wanted.name == *name);
    Ok(named.into_iter().filter(is_wanted).map(|(_, span)| span).unique().collect())
}
