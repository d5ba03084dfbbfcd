//! Finds the loops that a clause means in the C tree, as it stands after the stages so far.

use super::request::no_loop;
use crate::diagnostics::{Code, Diagnostic, Skip, closest};
use crate::pragma::{Named, On};
use crate::sema::{flow, foreign};
use crate::source::Span;
use crate::syntax::*;
use itertools::Itertools;

/// A loop's names, those from `id` included. A loop that no clause acts on has `None`.
pub fn names_of(stmt: &Stmt, ids: &[(Span, Named)]) -> Option<Vec<Name>> {
    let looped = stmt.as_loop().filter(|looped| looped.naming != Naming::Hidden)?;
    let given = ids.iter().filter(|(span, _)| *span == stmt.span).map(|(_, id)| id.name.clone());
    Some(flow::loop_names(looped).into_iter().chain(given).collect())
}

/// Visits statements outside fallbacks, and inside those for which `visit` says true.
pub fn visit_live(code: &mut Stmt, visit: &mut dyn FnMut(&mut Stmt) -> bool) {
    code.edit(&mut |stmt| !matches!(stmt.kind, StmtKind::Kept(_)) && visit(stmt));
}

/// Applies `apply` to each outermost loop in `scope` that has the name, if one is given. Gives at least one outcome.
pub fn for_each_target(
    code: &mut Stmt,
    scope: Span,
    on: &On,
    ids: &[(Span, Named)],
    apply: &mut dyn FnMut(&mut Stmt) -> Result<(), Skip>,
) -> Vec<Result<(), Skip>> {
    let (mut outcomes, mut known) = (Vec::new(), Vec::new());
    visit_live(code, &mut |stmt| {
        let is_hidden = stmt.as_loop().is_some_and(|looped| looped.naming == Naming::Hidden);
        let Some(names) = names_of(stmt, ids).filter(|_| scope.contains(stmt.span)) else {
            return !is_hidden || on.is_some() || !scope.contains(stmt.span);
        };
        let is_target = on.as_ref().is_none_or(|on| names.contains(&on.name));
        if is_target {
            outcomes.push(apply(stmt));
        }
        known.extend(names);
        !is_target
    });
    if outcomes.is_empty() {
        outcomes.push(Err(on.as_ref().map_or_else(|| no_loop(scope), |on| unknown_loop(on, &known))));
    }
    outcomes
}

pub fn unknown_loop(wanted: &Named, known: &[Name]) -> Skip {
    let list = known.iter().unique().map(|name| format!("`{name}`")).join(", ");
    let is_statement = wanted.name.strip_prefix('S').is_some_and(|number| number.parse::<u32>().is_ok());
    let kind = if is_statement { "statement" } else { "loop" };
    let error = Diagnostic::new(Code::UnknownLoop, format!("there is no {kind} named `{}` here", wanted.name))
        .label(wanted.span, format!("unknown {kind}"));
    let is_like_macro = !is_statement && !wanted.name.contains(char::is_lowercase);
    match closest(&wanted.name, known.iter().map(|name| &**name)) {
        Some(near) => error.help(format!("did you mean `{near}`?")).fix(wanted.span, near),
        None if is_like_macro && !known.is_empty() => {
            error.note(format!("the loops at this point are {list}")).help(crate::pragma::macro_help(&wanted.name))
        }
        None if known.is_empty() => error.help("the annotated code has no loops"),
        None => error.help(format!("the loops at this point are {list}")),
    }
}

/// A directive such as `omp for collapse(2)` marks loops that it doesn't stand on.
pub fn require_unmarked_from_above(looped: &Stmt, function: &Function) -> Result<(), Skip> {
    let mut above = Vec::new();
    Node::from(&function.body).walk(&mut |node| {
        let Node::Stmt(stmt) = node else { return true };
        let is_around = stmt.span.contains(looped.span) && stmt.span != looped.span;
        above.extend(Some(stmt).filter(|stmt| is_around && stmt.as_loop().is_some()));
        is_around
    });
    let marking = above
        .iter()
        .rev()
        .enumerate()
        .find_map(|(between, outer)| foreign::directive(outer).filter(|directive| directive.depth > between + 1));
    marking.map_or(Ok(()), |directive| Err(foreign::needs_loop(directive.pragma, "this loop")))
}
