//! Finds the cheapest legal plan. Each loop either gets a proposal of its own, or leaves the choice to those inside it.

use super::blocks::{Clauses, inner_vectors, only, proposals};
use super::profile::Profile;
use super::reorder::{Opening, is_users, openings};
use super::{Machine, cost};
use crate::algebra::Cond;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::isl::within_budget;
use crate::nest::{Nest, Root, raise};
use crate::pragma::{ClauseKind, Defines, Edit, Named, Shape};
use crate::schedule::{Ask, Band, Judge, Schedule, arguments_of, mapping};
use crate::sema::Context;
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::{BinaryOp, Stmt, Symbol, span_of};
use itertools::Itertools;

/// The estimates are rough, so a loop is left alone for less than this.
const LEAST_GAIN: f64 = 1.25;
/// The same for the whole nest, of which the loops that change may be a small part.
const LEAST_NEST_GAIN: f64 = 1.1;
/// The most proposals for one loop and one opening that are put to the legality check.
const MAX_JUDGED: usize = 12;
/// The check takes time in the square of this.
const MAX_STATEMENTS: usize = 40;
/// A nest whose sizes are all below this runs as written.
const SMALL_SIZE: i64 = 12;

/// A nest to plan for, or neighbouring nests to fuse.
pub struct Subject<'s> {
    pub items: &'s [Stmt],
    pub is_live: &'s dyn Fn(&Symbol) -> bool,
    pub cx: &'s Context<'s>,
    pub machine: &'s Machine,
}

impl Subject<'_> {
    fn span(&self) -> Span {
        span_of(self.items)
    }
}

/// A pragma for the first outermost loop.
#[derive(Clone)]
pub struct Plan {
    pub clauses: Vec<ClauseKind>,
    /// The estimated speed-up.
    pub gain: f64,
    /// The estimated cycles of the nest as written.
    pub cycles: f64,
}

/// Clauses for some of the statements, and the cycles that those then take.
#[derive(Clone)]
struct Choice {
    clauses: Clauses,
    cycles: f64,
}

struct Candidate {
    choice: Choice,
    schedule: Schedule,
    /// Tells apart the openings that candidates start from.
    opening: usize,
}

struct Search<'s> {
    subject: &'s Subject<'s>,
    profile: Profile<'s>,
    original: Schedule,
    openings: Vec<(Opening, Vec<Ask>)>,
}

/// Up to `wanted` plans, best first, and none if no gain is expected. The error is why the nest has no whole model.
pub fn plans(subject: &Subject, wanted: usize) -> Result<Vec<Plan>, Skip> {
    let Subject { items, is_live, cx, machine } = *subject;
    let raised = |arguments: &[_]| raise(items, arguments, is_live, cx);
    let nest = raised(&[])?;
    if let Some(uncounted) = nest.uncounted.first() {
        return Err(uncounted.cause.clone());
    }
    if let Some(call) = nest.accesses().find(|access| matches!(access.place.root, Root::World | Root::Volatile)) {
        let skip =
            Diagnostic::new(Code::OrderedEffects, format!("`{}` may have effects whose order matters", call.source));
        return Err(skip.label(call.span, ""));
    }
    if nest.statements.len() > MAX_STATEMENTS {
        let skip = Diagnostic::new(Code::LimitExceeded, format!("the nest has more than {MAX_STATEMENTS} statements"));
        return Err(skip.label(subject.span(), ""));
    }
    let profile = Profile::of(&nest, cx);
    let with_asks = |opening: Opening| {
        let asks = asks(&opening.clauses, &[], subject)?;
        Some((opening, asks))
    };
    let openings = openings(&Schedule::original(&nest, &[]), &profile, machine);
    let openings = openings.into_iter().filter_map(with_asks).collect_vec();
    // Only the raiser can evaluate the arguments of a clause.
    let arguments = openings.iter().flat_map(|(_, asks)| asks).flat_map(arguments_of).collect_vec();
    let again = (!arguments.is_empty()).then(|| raised(&arguments)).transpose()?;
    let profile = again.as_ref().map_or(profile, |nest| Profile::of(nest, cx));
    let search = Search { subject, original: Schedule::original(profile.nest, &[]), profile, openings };
    Ok(search.plans(wanted))
}

/// The clauses of a line that is so far confined to `only`.
fn asks<'c>(clauses: &'c [ClauseKind], mut only: &'c [Named], subject: &Subject) -> Option<Vec<Ask>> {
    let mut asks = Vec::new();
    for kind in clauses {
        let mappings = match kind {
            ClauseKind::Only(names) => {
                only = names;
                continue;
            }
            ClauseKind::Schedule(Edit::Schedule(text)) => {
                mapping::parse(text, subject.items, subject.cx, &Defines::default()).ok()?
            }
            _ => Vec::new(),
        };
        asks.push(Ask { kind: kind.clone(), scope: subject.span(), only: only.to_vec(), mappings });
    }
    Some(asks)
}

impl Search<'_> {
    fn plans(&self, wanted: usize) -> Vec<Plan> {
        let (whole, nests) = (Band { leaves: 0..self.original.leaves.len(), depth: 0 }, self.original.outermost());
        if nests.len() != self.subject.items.len() {
            return Vec::new();
        }
        let cycles = self.cycles(&self.original, &whole);
        let plan = |choice: Choice| Plan {
            // `specialize` would part the first nest from the others.
            clauses: size_test(self.profile.nest, &self.profile)
                .filter(|_| nests.len() == 1)
                .into_iter()
                .chain(self.tidied(choice.clauses))
                .collect(),
            gain: cycles / choice.cycles,
            cycles,
        };
        let choices = if nests.len() == 1 { self.choices(&whole, wanted) } else { self.fused(&whole, &nests) };
        choices.into_iter().map(plan).filter(|plan| plan.gain >= LEAST_NEST_GAIN).collect()
    }

    /// The best way to fuse the nests, if it clearly beats the best for each alone.
    fn fused(&self, whole: &Band, nests: &[Band]) -> Vec<Choice> {
        let mut fused = self.legal(whole, self.cycles(&self.original, whole) / LEAST_GAIN, 1);
        let apart = || nests.iter().map(|nest| self.choices(nest, 1)[0].cycles).sum::<f64>();
        fused.retain(|choice| choice.cycles * LEAST_NEST_GAIN < apart());
        fused
    }

    fn cycles(&self, schedule: &Schedule, band: &Band) -> f64 {
        let statements = band.leaves.clone();
        let leaves = schedule.leaves.iter().filter(|leaf| statements.contains(&leaf.statement)).cloned().collect_vec();
        cost::cycles(&leaves, &self.profile, self.subject.machine)
    }

    /// The best legal choices for a loop of the original. There is always one, which may be to do nothing.
    fn choices(&self, band: &Band, wanted: usize) -> Vec<Choice> {
        let as_written = self.cycles(&self.original, band);
        let mut inside = Choice { clauses: Vec::new(), cycles: as_written };
        for inner in self.original.inside(band) {
            let best = self.choices(&inner, 1).swap_remove(0);
            inside.cycles += best.cycles - self.cycles(&self.original, &inner);
            inside.clauses.extend(best.clauses);
        }
        let limit = (as_written / LEAST_GAIN).min(if wanted == 1 { inside.cycles * 0.97 } else { f64::INFINITY });
        let mut legal = self.legal(band, limit, wanted);
        let at = legal.partition_point(|choice| choice.cycles < inside.cycles * 0.97);
        legal.insert(at, inside);
        legal.truncate(wanted);
        legal
    }

    /// The cheapest proposals for the loop itself that take under `limit` cycles and pass the check.
    fn legal(&self, band: &Band, limit: f64, wanted: usize) -> Vec<Choice> {
        let promising = self.candidates(band).into_iter().filter(|own| own.choice.cycles < limit);
        let ranked = promising.sorted_by(|a, b| a.choice.cycles.total_cmp(&b.choice.cycles));
        let judge = Judge { nest: self.profile.nest, cx: self.subject.cx, inner_promises: &[] };
        let (mut legal, mut refused) = (Vec::new(), Vec::new());
        for Candidate { choice, schedule, opening } in ranked.unique_by(|own| own.choice.clauses.iter().join(" ")) {
            // Other sizes rarely make an order legal.
            let form = choice.clauses.iter().filter(|kind| kind.name() != "pack").map(without_sizes).join(" ");
            if legal.len() == wanted {
                break;
            }
            let tried = refused.iter().filter(|(other, _)| *other == opening).collect_vec();
            if tried.len() == MAX_JUDGED || tried.iter().any(|(_, other)| *other == form) {
                continue;
            }
            match within_budget(|| judge.judge(&schedule).is_ok()).unwrap_or(false) {
                true => legal.push(choice),
                false => refused.push((opening, form)),
            }
        }
        legal
    }

    fn candidates(&self, band: &Band) -> Vec<Candidate> {
        let (profile, machine) = (&self.profile, self.subject.machine);
        let Some(ClauseKind::Only(own)) = only(&self.original.leaves[band.leaves.clone()], profile)
            .filter(|_| band.leaves.len() < self.original.leaves.len())
            .or((band.leaves.len() == self.original.leaves.len()).then(|| ClauseKind::Only(Vec::new())))
        else {
            return Vec::new();
        };
        let confined = vec![ClauseKind::Only(own.clone())];
        let is_one_loop = self.original.loops_in(band.leaves.clone(), band.depth).len() == 1;
        let mut starts =
            Vec::from_iter(is_one_loop.then(|| (confined.clone(), self.original.clone(), Some(band.depth))));
        for (opening, asks) in self.openings.iter().filter(|(opening, _)| opening.band == *band) {
            let confine =
                |ask: &Ask| Ask { only: if ask.only.is_empty() { &own } else { &ask.only }.clone(), ..ask.clone() };
            let opened = self.edited(&self.original, asks.iter().map(confine));
            starts.extend(
                opened.map(|opened| ([confined.clone(), opening.clauses.clone()].concat(), opened, opening.depth)),
            );
        }
        let mut all = Vec::new();
        for (number, (opening, start, depth)) in starts.into_iter().enumerate() {
            let Some(depth) = depth else {
                all.push(((opening, start), number));
                continue;
            };
            let count = start.leaves.iter().filter(|leaf| band.leaves.contains(&leaf.statement)).count();
            let first = start.leaves.iter().position(|leaf| band.leaves.contains(&leaf.statement)).unwrap_or(0);
            let target = Band { leaves: first..first + count, depth };
            let is_fusion = matches!(opening.get(1), Some(ClauseKind::Schedule(Edit::Fuse(..))));
            for proposal in proposals(&start, &target, profile, machine).into_iter().chain(is_fusion.then(Vec::new)) {
                let Some(schedule) = self.continued(&start, &own, &proposal) else { continue };
                let clauses = [opening.clone(), proposal].concat();
                let vectors = inner_vectors(&schedule, &target, profile, machine);
                let finished = self.continued(&schedule, &own, &vectors).filter(|_| !vectors.is_empty());
                let finished = finished.map(|finished| ([clauses.clone(), vectors].concat(), finished));
                all.extend([(clauses, schedule)].into_iter().chain(finished).map(|own| (own, number)));
            }
        }
        let costed = |((clauses, schedule), opening): ((Clauses, Schedule), usize)| {
            // Of two plans that are as fast, the shorter is the better.
            let cycles = self.cycles(&schedule, band) * (1.0 + 0.002 * clauses.len() as f64);
            Candidate { choice: Choice { clauses, cycles }, schedule, opening }
        };
        all.into_iter().map(costed).collect()
    }

    /// The schedule after more clauses of a line that is so far confined to `only`.
    fn continued(&self, start: &Schedule, only: &[Named], clauses: &[ClauseKind]) -> Option<Schedule> {
        self.edited(start, asks(clauses, only, self.subject)?.into_iter())
    }

    fn edited(&self, start: &Schedule, asks: impl Iterator<Item = Ask>) -> Option<Schedule> {
        let mut schedule = start.clone();
        let apply = |(id, ask)| schedule.apply(id, &ask, &[], self.profile.nest, self.subject.cx).ok();
        within_budget(|| asks.enumerate().try_for_each(apply)).ok()??;
        Some(schedule)
    }

    /// Without each `only` that says nothing new.
    fn tidied(&self, clauses: Clauses) -> Clauses {
        let count = self.original.leaves.len();
        let mut current = Vec::new();
        let is_needed = |kind: &ClauseKind| {
            let ClauseKind::Only(names) = kind else { return true };
            let is_all = names.len() == count && current.is_empty();
            let names = names.iter().map(|named| named.name.clone()).filter(|_| !is_all).collect_vec();
            std::mem::replace(&mut current, names) != current
        };
        let is_only = |kind: &ClauseKind| matches!(kind, ClauseKind::Only(_));
        let overridden = |first, next| if is_only(&first) && is_only(&next) { Ok(next) } else { Err((first, next)) };
        let mut clauses = clauses.into_iter().coalesce(overridden).filter(is_needed).collect_vec();
        clauses.pop_if(|last| is_only(last));
        clauses
    }
}

fn without_sizes(kind: &ClauseKind) -> String {
    match kind {
        ClauseKind::Schedule(Edit::Vectorize(on, _)) => format!("vectorize {}", on.iter().join("")),
        ClauseKind::Schedule(Edit::UnrollAndJam(on, _)) => format!("jam {}", on.iter().join("")),
        ClauseKind::Schedule(Edit::Tile(sizes)) => format!("tile {}", sizes.iter().flat_map(|(on, _)| on).join(" ")),
        _ => kind.to_string(),
    }
}

/// Sends a nest that is small in every direction to the original, since the guard alone would cost more than is gained.
fn size_test(nest: &Nest, profile: &Profile) -> Option<ClauseKind> {
    let (known, open): (Vec<_>, Vec<_>) = nest.loops.iter().partition(|own| profile.trips(&own.dimension).is_known);
    known.iter().all(|own| profile.trips(&own.dimension).count < SMALL_SIZE as f64).then_some(())?;
    let sizes = Cond::all(open.iter().map(|own| own.runs.clone())).vars().into_iter().filter(|var| var.is_param());
    let test = |var: crate::algebra::Var| {
        is_users(&var, nest).then(|| c::binary(BinaryOp::Ge, c::name(var.symbol()), c::int(SMALL_SIZE)))
    };
    let tests: Vec<_> = sizes.map(test).collect::<Option<_>>()?;
    Some(Shape::Specialize(None, tests.into_iter().reduce(c::or)?).into())
}
