//! Looks for a small change that makes an illegal request legal. Only a pragma that has passed the check is suggested.

use super::request::Request;
use super::verdict::{Attempt, Verdict};
use crate::diagnostics::{Code, Skip};
use crate::isl::within_budget;
use crate::nest::{Access, LoopId, Nest, Root, Statement};
use crate::pragma::{Clause, ClauseKind, Edit, Named, On, Promise};
use crate::schedule::{Judge, Violation};
use crate::sema::{Context, Promises};
use crate::syntax::build as c;
use crate::syntax::{Expr, Symbol, SymbolKind, Type};
use itertools::Itertools;

/// Each try raises the nest again, so their number is limited, and so is the nest's size.
const MAX_TRIES: usize = 40;
const MAX_STATEMENTS: usize = 40;

/// A larger skew or shift is no small change.
const MAX_LAG: i128 = 64;

/// The clauses that replace the one that breaks the order.
#[derive(Default)]
struct Repair {
    /// These come first and use `only`, which would confine the rest of their line too.
    confined: Vec<ClauseKind>,
    clauses: Vec<ClauseKind>,
}

pub fn with_way_on(skip: Skip, attempt: &Attempt, violation: &Violation, nest: &Nest, breaking: usize) -> Skip {
    let clause = &attempt.run[breaking].clause;
    if clause.span.is_none() || attempt.options.suggests_nothing || nest.statements.len() > MAX_STATEMENTS {
        return skip;
    }
    let is_definite = skip.code == Code::ReversedDependence;
    let search = || {
        let mut repairs = promises(violation, is_definite, &clause.kind);
        if is_definite {
            repairs.extend(Search::new(nest, violation, &clause.kind).reorderings());
        }
        repairs.into_iter().take(MAX_TRIES).find(|repair| is_legal(attempt, repair, breaking))
    };
    match within_budget(search) {
        Ok(Some(repair)) => suggest(skip, &repair, attempt, breaking),
        _ => skip,
    }
}

fn suggest(skip: Skip, repair: &Repair, attempt: &Attempt, breaking: usize) -> Skip {
    let (source, Request { clause, only, .. }) = (attempt.cx.unit.source(), &attempt.run[breaking]);
    let spell =
        |kinds: &[ClauseKind]| kinds.iter().map(|kind| Clause::generated(kind.clone()).to_string()).collect_vec();
    let is_beside = |other: &Clause| {
        !other.span.is_none() && source.locate(other.span.start).line == source.locate(clause.span.start).line
    };
    let line = attempt.run.iter().map(|other| &other.clause).filter(|other| is_beside(other)).map(|other| other.span);
    // Whatever stands between the clauses, such as an `only`, is kept.
    let (start, end) = line
        .fold((clause.span.start, clause.span.end), |(start, end), span| (start.min(span.start), end.max(span.end)));
    let written = |start, end| {
        let text = source.text(crate::source::Span { start, end });
        Vec::from_iter(Some(text.trim_matches([' ', '\t', ',']).to_owned()).filter(|text| !text.is_empty()))
    };
    let (earlier, later) = (written(start, clause.span.start), written(clause.span.end, end));
    let (confined, clauses) = (spell(&repair.confined), spell(&repair.clauses));
    let pragma = |parts: &[&[String]]| format!("`#pragma hlo {}`", parts.concat().join(" "));
    if !confined.is_empty() && clauses.len() + later.len() > 0 {
        let (below, above) = (pragma(&[&earlier, &confined]), pragma(&[&clauses, &later]));
        return skip.help(format!("{below}, with {above} on the line above it, is legal here"));
    }
    let leading =
        if earlier.is_empty() && !only.is_empty() { spell(&[ClauseKind::Only(only.clone())]) } else { earlier };
    let whole = pragma(&[&leading, &confined, &clauses, &later]);
    match repair.clauses.first() {
        // A promise is the user's to make, so it is never applied by a tool.
        Some(ClauseKind::Promise(_)) => skip.help(format!("if you can promise it, {whole} is legal here")),
        _ => skip.help(format!("{whole} is legal here")).fix(clause.span, [confined, clauses].concat().join(" ")),
    }
}

fn promises(violation: &Violation, is_definite: bool, broken: &ClauseKind) -> Vec<Repair> {
    let accesses = [Some(violation.source), violation.sink].into_iter().flatten().collect_vec();
    let named = |access: &Access| vec![Named::generated(access.name())];
    let is_call = |access: &Access| matches!(access.place.root, Root::World | Root::Errno(_));
    let call = accesses.iter().find(|access| is_call(access) && !access.names.is_empty());
    let are_elements = accesses.iter().all(|access| !is_call(access) && !access.is_named_scalar());
    let store = accesses.iter().find(|access| access.writes && are_elements);
    let doubts = [
        call.map(|call| Promise::Pure(named(call))),
        Some(Promise::NoAlias(Vec::new())),
        store.map(|store| Promise::Independent(named(store))),
    ];
    let rounding = violation.source.reduction.map(|_| Promise::Reassociate);
    let candidates = rounding.into_iter().chain(doubts.into_iter().flatten().filter(|_| !is_definite));
    candidates
        .map(|promise| Repair { clauses: vec![ClauseKind::Promise(promise), broken.clone()], ..Repair::default() })
        .collect()
}

/// What the candidates for another order are made from.
struct Search<'s> {
    nest: &'s Nest,
    broken: &'s ClauseKind,
    /// Those of the deepest loops, outermost first.
    names: Vec<Named>,
    /// The skews and shifts to try: small ones, and the most by which the broken dependence points backwards.
    amounts: Vec<i64>,
}

impl<'s> Search<'s> {
    fn new(nest: &'s Nest, violation: &Violation, broken: &'s ClauseKind) -> Search<'s> {
        let deepest = nest.statements.iter().map(|statement| &statement.at.loops).max_by_key(|loops| loops.len());
        let names = deepest.into_iter().flatten().filter_map(|&id| nest.source_loop(id).names.first());
        let values = |access: Option<&Access>| {
            let holds = |own: &&Statement| {
                own.accesses.iter().any(|own| access.is_some_and(|access| std::ptr::eq(own, access)))
            };
            let loops = nest.statements.iter().find(holds).into_iter().flat_map(|own| &own.at.loops);
            loops.map(|&id| &nest.source_loop(id).value).collect_vec()
        };
        let pairs = values(Some(violation.source)).into_iter().zip(values(violation.sink));
        let lags = pairs.filter_map(|(source, sink)| violation.pairs.greatest_constant(&(source - sink.twin())));
        let lags = lags.filter(|lag| (1..=MAX_LAG).contains(lag)).flat_map(|lag| [lag as i64, lag as i64 + 1]);
        Search {
            nest,
            broken,
            names: names.map(|name| Named::generated(name)).collect(),
            amounts: (1..=3).chain(lags).sorted().dedup().collect(),
        }
    }

    fn reorderings(&self) -> Vec<Repair> {
        let plain = |clauses| Repair { clauses, ..Repair::default() };
        let instead = |edits: Vec<Edit>| plain(edits.into_iter().map(ClauseKind::Schedule).collect());
        let before = |edits: Vec<Edit>| plain(self.preceded_by(edits));
        let distributions = self.names.iter().filter(|_| self.nest.statements.len() > 1);
        (self.realigned().into_iter())
            .chain(self.variants().into_iter().map(instead))
            .chain(distributions.map(|name| before(vec![Edit::Distribute(Some(name.clone()))])))
            .chain(self.skews().into_iter().map(before))
            .chain(self.other_orders().into_iter().map(|order| instead(vec![order])))
            .collect()
    }

    fn preceded_by(&self, edits: Vec<Edit>) -> Vec<ClauseKind> {
        edits.into_iter().map(ClauseKind::Schedule).chain([self.broken.clone()]).collect()
    }

    /// The same clause, narrower or on another loop.
    fn variants(&self) -> Vec<Vec<Edit>> {
        let narrower = |most: u32| [8, 4, 2].into_iter().filter(move |fewer| *fewer < most);
        let loops = self.names.iter().cloned().map(Some);
        match self.broken {
            ClauseKind::Schedule(Edit::Vectorize(on, lanes)) => {
                let fewer = narrower(lanes.unwrap_or(u32::MAX)).map(|fewer| Edit::Vectorize(on.clone(), Some(fewer)));
                fewer.chain(loops.rev().map(|on| Edit::Vectorize(on, *lanes))).map(|edit| vec![edit]).collect()
            }
            ClauseKind::Schedule(Edit::UnrollAndJam(on, width)) => {
                narrower(*width).map(|fewer| vec![Edit::UnrollAndJam(on.clone(), fewer)]).collect()
            }
            ClauseKind::Schedule(Edit::Parallel(_)) => {
                let wavefronts =
                    self.names.iter().tuple_windows().cartesian_product(1..=2).map(|((outer, inner), by)| {
                        let swap = Edit::Interchange(vec![inner.clone(), outer.clone()]);
                        vec![skew(inner, times(by, outer)), swap, Edit::Parallel(Some(outer.clone()))]
                    });
                loops.map(|on| vec![Edit::Parallel(on)]).chain(wavefronts).collect()
            }
            _ => Vec::new(),
        }
    }

    fn skews(&self) -> Vec<Vec<Edit>> {
        let mut skews = Vec::new();
        for &factor in &self.amounts {
            skews.extend(
                self.names.iter().array_combinations().map(|[outer, inner]| vec![skew(inner, times(factor, outer))]),
            );
            // Each loop by all those around it, innermost first, as a stencil needs.
            if let [time, rows, columns] = &self.names[..] {
                let by = times(factor, time);
                skews.push(vec![skew(columns, by.clone()), skew(rows, by.clone())]);
                skews.push(vec![skew(columns, c::add(times(factor + 1, time), times(1, rows))), skew(rows, by)]);
            }
        }
        skews
    }

    fn other_orders(&self) -> Vec<Edit> {
        let ClauseKind::Schedule(Edit::Interchange(order)) = self.broken else { return Vec::new() };
        let place = |name: &Named| self.names.iter().position(|own| own.name == name.name);
        let others = order.iter().cloned().permutations(order.len()).skip(1).take(MAX_TRIES);
        others.filter(|other| !other.iter().map(place).is_sorted()).map(Edit::Interchange).collect()
    }

    /// The later of two neighbouring loops runs some iterations behind: for a `fuse`, or to tile a stencil in time.
    fn realigned(&self) -> Vec<Repair> {
        let Some((depth, later)) = self.last_sibling() else { return Vec::new() };
        let shifted = |fusions: Vec<ClauseKind>, loops: Vec<On>, by: i64| {
            let shifts = loops.into_iter().map(|on| ClauseKind::Schedule(Edit::Shift(on, c::int(by))));
            fusions.into_iter().chain([ClauseKind::Only(later.clone())]).chain(shifts).collect()
        };
        let repair = |&by: &i64| match (self.broken, &self.names[..]) {
            (ClauseKind::Schedule(Edit::Fuse(on, _)), _) => {
                Some(Repair { confined: shifted(vec![self.broken.clone()], vec![on.clone()], by), clauses: Vec::new() })
            }
            (ClauseKind::Schedule(Edit::Tile(_)), [time, space @ ..]) if depth == 1 => {
                let loops = space.iter().cloned().map(Some).collect_vec();
                let fusions = loops.iter().map(|on| ClauseKind::Schedule(Edit::Fuse(on.clone(), None))).collect();
                let skews = space.iter().map(|name| skew(name, times(2 * by, time))).collect();
                Some(Repair { confined: shifted(fusions, loops, by), clauses: self.preceded_by(skews) })
            }
            _ => None,
        };
        self.amounts.iter().filter_map(repair).collect()
    }

    /// The depth at which the first statement's loops part from the last one's, and the statements in the latter.
    fn last_sibling(&self) -> Option<(usize, Vec<Named>)> {
        let loops = |statement: &'s Statement| -> &'s [LoopId] { &statement.at.loops };
        let (first, last) = (loops(self.nest.statements.first()?), loops(self.nest.statements.last()?));
        let depth = first.iter().zip(last).position(|(a, b)| a != b)?;
        let later = self.nest.statements.iter().filter(|statement| loops(statement).get(depth) == last.get(depth));
        Some((depth, later.filter_map(|own| Some(Named::generated(&format!("S{}", own.number?)))).collect()))
    }
}

fn times(factor: i64, name: &Named) -> Expr {
    let iterator = c::name(&Symbol::fresh(&name.name, Type::int(), SymbolKind::Undeclared));
    if factor == 1 { iterator } else { c::mul(c::int(factor), iterator) }
}

fn skew(inner: &Named, by: Expr) -> Edit {
    Edit::Skew(Some(inner.clone()), by)
}

fn is_legal(attempt: &Attempt, repair: &Repair, breaking: usize) -> bool {
    let (broken, mut promises, mut added) = (&attempt.run[breaking], attempt.cx.promises.0.clone(), Vec::new());
    if !repair.confined.is_empty() && !broken.only.is_empty() {
        return false;
    }
    for line in [&repair.confined, &repair.clauses] {
        let mut only = broken.only.clone();
        for kind in line {
            match kind {
                ClauseKind::Promise(promise) => promises.push(promise.clone()),
                ClauseKind::Only(names) => only = names.clone(),
                _ => added.push(Request {
                    only: only.clone(),
                    ..Request::new(Clause::generated(kind.clone()), broken.scope)
                }),
            }
        }
    }
    let run = [&attempt.run[..breaking], &added, &attempt.run[breaking + 1..]].concat();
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
