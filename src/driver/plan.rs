//! Turns pragma lines into requests, and requests into stages.

use super::request::{Request, Requests};
use crate::pragma::{Clause, ClauseKind, Edit, RestructureClause, Shape};
use crate::sema::flow;
use crate::syntax::Stmt;

/// The requests of lines on the first of `items`, and how many of the items they cover.
pub fn requests(lines: impl IntoIterator<Item = Vec<Clause>>, items: &[Stmt], lenient: bool) -> (Requests, usize) {
    let (mut requests, mut promises, mut count) = (Requests::default(), Vec::new(), 1);
    let scope = |count: usize| items[0].span.to(items[count - 1].span);
    for line in lines {
        let mut only = Vec::new();
        for clause in line {
            if let ClauseKind::Schedule(Edit::Fuse(on, loops)) = &clause.kind {
                // After `distribute`, the next loop is one that it has made.
                let is_parted = requests.list.iter().any(|earlier| {
                    let ClauseKind::Schedule(Edit::Distribute(on)) = &earlier.clause.kind else { return false };
                    on.as_ref().is_none_or(|on| {
                        items[0].as_loop().is_some_and(|looped| flow::loop_names(looped).contains(&on.name))
                    })
                });
                let is_own = !is_parted
                    && items[0]
                        .as_loop()
                        .is_some_and(|looped| on.as_ref().is_none_or(|on| flow::loop_names(looped).contains(&on.name)));
                let following = items.iter().enumerate().skip(count).filter(|(_, item)| item.as_loop().is_some());
                count = following
                    .take(if is_own { loops.unwrap_or(2) as usize - 1 } else { 0 })
                    .last()
                    .map_or(count, |(at, _)| at + 1);
            }
            let request = Request { only: only.clone(), lenient, ..Request::new(clause.clone(), scope(count)) };
            match clause.kind {
                ClauseKind::Promise(promise) => promises.push(promise),
                ClauseKind::Id(name) => requests.ids.push((items[0].span, name)),
                ClauseKind::Only(names) => only = names,
                ClauseKind::Restructure(RestructureClause::Flow) => {
                    let step = |kind| Request {
                        clause: Clause { kind, ..request.clause.clone() },
                        lenient: true,
                        ..request.clone()
                    };
                    requests.list.extend(crate::rewrite::flow().into_iter().map(step));
                }
                _ => requests.list.push(request),
            }
        }
    }
    requests.promises.extend(promises.into_iter().map(|promise| (scope(count), promise)));
    (requests, count)
}

pub enum Stage {
    /// One clause on the C tree.
    Direct(Request),
    /// Clauses that share one model, one legality check and one guard.
    Modelled(Vec<Request>),
}

pub fn stages(requests: &[Request]) -> Vec<Stage> {
    let is_edit = |request: &Request| matches!(request.clause.kind, ClauseKind::Schedule(_));
    let may_join = |request: &Request| {
        is_edit(request) || matches!(request.clause.kind, ClauseKind::Shape(Shape::Unroll(..) | Shape::Peel(..)))
    };
    // These would hide bounds and subscripts from the model, so they wait until its loops are generated.
    let waits = |request: &Request| {
        matches!(request.clause.kind, ClauseKind::Expression(_) | ClauseKind::Shape(Shape::Hoist(_) | Shape::Ivopts(_)))
    };
    let end = requests
        .iter()
        .rposition(is_edit)
        .map_or(0, |last| last + requests[last..].iter().take_while(|request| may_join(request)).count());
    let (waiting, early): (Vec<_>, Vec<_>) = requests[..end].iter().cloned().partition(waits);
    let ordered = [early, waiting, requests[end..].to_vec()].concat();
    // A coalesced loop has no affine model, so what follows raises the result anew.
    let ends_model =
        |request: &Request| matches!(request.clause.kind, ClauseKind::Schedule(Edit::Coalesce(..) | Edit::Idiom(_)));
    let runs = ordered.chunk_by(|first, second| may_join(first) && may_join(second) && !ends_model(first));
    let stages = |run: &[Request]| match run
        .iter()
        .any(|request| is_edit(request) || (may_join(request) && !request.only.is_empty()))
    {
        true => vec![Stage::Modelled(run.to_vec())],
        false => run.iter().cloned().map(Stage::Direct).collect(),
    };
    runs.flat_map(stages).collect()
}
