//! Looks for a small change that makes an illegal request legal. Only a pragma that has passed the check is suggested.

use super::request::Request;
use super::verdict::{Attempt, Verdict};
use crate::diagnostics::{Code, Skip};
use crate::isl::within_budget;
use crate::nest::{Nest, Root};
use crate::pragma::{Clause, ClauseKind, Edit, Named, Promise};
use crate::schedule::{Judge, Violation};
use crate::sema::{Context, Promises};
use crate::syntax::build as c;
use crate::syntax::{Expr, Symbol, SymbolKind, Type};
use itertools::Itertools;

/// Each try raises the nest again, so their number is limited.
const MAX_TRIES: usize = 24;

/// Clauses to put before the one that breaks the order, and what to replace that one by.
struct Repair {
    before: Vec<ClauseKind>,
    instead: Option<ClauseKind>,
}

pub fn with_way_on(skip: Skip, attempt: &Attempt, violation: &Violation, nest: &Nest, breaking: usize) -> Skip {
    let clause = &attempt.run[breaking].clause;
    if clause.span.is_none() || nest.statements.len() > 40 {
        return skip;
    }
    let is_definite = skip.code == Code::ReversedDependence;
    let repairs = promises(violation, is_definite)
        .into_iter()
        .chain(is_definite.then(|| reorderings(nest, &clause.kind)).into_iter().flatten());
    let Some(repair) =
        repairs.take(MAX_TRIES).find(|repair| within_budget(|| is_legal(attempt, repair, breaking)).unwrap_or(false))
    else {
        return skip;
    };
    let kinds = repair.before.iter().chain([repair.instead.as_ref().unwrap_or(&clause.kind)]);
    let replacement = kinds.map(|kind| Clause::generated(kind.clone())).join(" ");
    let source = attempt.cx.unit.source();
    let line = attempt.run.iter().filter(|other| {
        !other.clause.span.is_none()
            && source.locate(other.clause.span.start).line == source.locate(clause.span.start).line
    });
    let written = line
        .map(|other| other.clause.span)
        .unique()
        .map(|span| if span == clause.span { replacement.clone() } else { source.text(span).into_owned() })
        .join(" ");
    match repair.before.first() {
        // A promise is the user's to make, so it is never applied by a tool.
        Some(ClauseKind::Promise(_)) => {
            skip.help(format!("if you can promise it, `#pragma hlo {written}` is legal here"))
        }
        _ => skip.help(format!("`#pragma hlo {written}` is legal here")).fix(clause.span, replacement),
    }
}

fn promises(violation: &Violation, is_definite: bool) -> Vec<Repair> {
    let accesses = [Some(violation.source), violation.sink].into_iter().flatten().collect_vec();
    let named = |name: &str| vec![Named::generated(name)];
    let call = accesses
        .iter()
        .find(|access| access.place.root == Root::World && !access.names.is_empty())
        .map(|call| Promise::Pure(named(call.name())));
    let doubts = [call, Some(Promise::NoAlias(Vec::new())), Some(Promise::Independent(named(violation.source.name())))];
    let rounding = violation.source.reduction.map(|_| Promise::Reassociate);
    let candidates = rounding.into_iter().chain(doubts.into_iter().flatten().filter(|_| !is_definite));
    let is_honest = |promise: &Promise| {
        !matches!(promise, Promise::Independent(_))
            || !accesses
                .iter()
                .any(|access| matches!(access.place.root, Root::World | Root::Errno(_)) || access.is_named_scalar())
    };
    candidates
        .filter(is_honest)
        .map(|promise| Repair { before: vec![ClauseKind::Promise(promise)], instead: None })
        .collect()
}

fn reorderings(nest: &Nest, broken: &ClauseKind) -> Vec<Repair> {
    let deepest = nest
        .statements
        .iter()
        .map(|statement| &statement.at.loops)
        .max_by_key(|loops| loops.len())
        .cloned()
        .unwrap_or_default();
    let names = deepest
        .iter()
        .filter_map(|&id| nest.source_loop(id).names.first())
        .map(|name| Named::generated(name))
        .collect_vec();
    let iterator = |name: &Named| c::name(&Symbol::fresh(&name.name, Type::int(), SymbolKind::Undeclared));
    let times =
        |factor: i64, name: &Named| if factor == 1 { iterator(name) } else { c::mul(c::int(factor), iterator(name)) };
    let before =
        |edits: Vec<Edit>| Repair { before: edits.into_iter().map(ClauseKind::Schedule).collect(), instead: None };
    let instead = |edit: Edit| Repair { before: Vec::new(), instead: Some(ClauseKind::Schedule(edit)) };
    let skew = |inner: &Named, by: Expr| Edit::Skew(Some(inner.clone()), by);
    let mut repairs = Vec::new();
    match broken {
        ClauseKind::Schedule(Edit::Fuse(..)) => {
            // The shift must come after the `fuse`, which is what brings the later loop into the clause's reach.
            let last = nest.statements.iter().rev().take_while(|statement| {
                statement.at.loops.first() == nest.statements[nest.statements.len() - 1].at.loops.first()
            });
            let statements = last
                .filter_map(|statement| statement.number)
                .sorted()
                .map(|number| Named::generated(&format!("S{number}")))
                .collect_vec();
            repairs.extend((1..=4).map(|by| Repair {
                before: vec![broken.clone(), ClauseKind::Only(statements.clone())],
                instead: Some(ClauseKind::Schedule(Edit::Shift(None, c::int(by)))),
            }));
        }
        ClauseKind::Schedule(Edit::Vectorize(on, lanes)) => {
            repairs.extend(
                [8, 4, 2]
                    .into_iter()
                    .filter(|fewer| lanes.is_none_or(|lanes| lanes > *fewer))
                    .map(|fewer| instead(Edit::Vectorize(on.clone(), Some(fewer)))),
            );
            repairs.extend(names.iter().rev().map(|name| instead(Edit::Vectorize(Some(name.clone()), *lanes))));
        }
        ClauseKind::Schedule(Edit::Parallel(_)) => {
            repairs.extend(names.iter().map(|name| instead(Edit::Parallel(Some(name.clone())))))
        }
        _ => {}
    }
    repairs.extend(
        names
            .iter()
            .filter(|_| nest.statements.len() > 1)
            .map(|name| before(vec![Edit::Distribute(Some(name.clone()))])),
    );
    for factor in 1..=3 {
        repairs.extend(
            names.iter().array_combinations().map(|[outer, inner]| before(vec![skew(inner, times(factor, outer))])),
        );
        // Each loop by all those around it, innermost first, as a stencil needs.
        if let [time, rows, columns] = &names[..] {
            let both = [times(factor, time), c::add(times(factor, time), iterator(rows))];
            repairs.extend(both.map(|by| {
                before(vec![skew(columns, by), skew(rows, times(factor.min(2) - i64::from(factor == 2), time))])
            }));
        }
    }
    if let ClauseKind::Schedule(Edit::Interchange(order)) = broken {
        let others = order.iter().cloned().permutations(order.len()).filter(|other| {
            order.len() > 2
                && !other
                    .iter()
                    .map(|name| &name.name)
                    .eq(names.iter().map(|name| &name.name).filter(|name| order.iter().any(|own| own.name == **name)))
        });
        repairs.extend(others.map(|other| instead(Edit::Interchange(other))));
    }
    repairs
}

fn is_legal(attempt: &Attempt, repair: &Repair, breaking: usize) -> bool {
    let (mut run, mut promises) = (attempt.run.to_vec(), attempt.cx.promises.0.clone());
    let mut only = run[breaking].only.clone();
    let mut added = Vec::new();
    for kind in repair.before.iter().chain([repair.instead.as_ref().unwrap_or(&attempt.run[breaking].clause.kind)]) {
        match kind {
            ClauseKind::Promise(promise) => promises.push(promise.clone()),
            // It would confine the rest of the line too.
            ClauseKind::Only(_) if breaking + 1 < run.len() => return false,
            ClauseKind::Only(names) => only = names.clone(),
            _ => added.push(Request {
                clause: Clause::generated(kind.clone()),
                only: only.clone(),
                shared: false,
                lenient: false,
                ..run[breaking].clone()
            }),
        }
    }
    run.splice(breaking..=breaking, added);
    let cx = Context { promises: Promises(promises), remarks: Default::default(), ..*attempt.cx };
    let attempt = Attempt { run: &run, cx: &cx, ..*attempt };
    let check = || {
        let asks = attempt.asks().ok()?;
        let nest = attempt.raise(&asks, &cx).ok()?;
        let mut verdict = Verdict::default();
        let schedule = attempt.edit(&asks, &nest, &cx, &mut verdict).ok()?.pop()?;
        let judge = Judge { nest: &nest, cx: &cx, inner_promises: &attempt.inner_promises() };
        Some(verdict.later.is_empty() && judge.judge(&schedule).is_ok())
    };
    check().unwrap_or(false)
}
