//! The one legality check: no two instances whose order the schedule changes may touch the same place.
//!
//! A blocked loop must be right for any grouping of its iterations, groups of one included, so that lowering is free to
//! step down through narrower blocks at the edges.

use super::dependence::commuting;
use super::obligations::{Obligations, spills};
use super::rivals::{Rivalry, Rivals};
use super::{Leaf, Schedule};
use crate::algebra::{Cond, Poly};
use crate::isl::Set;
use crate::nest::*;
use crate::pragma::Promise;
use crate::sema::{Context, Promises};
use crate::source::Span;
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

/// A dependence that is broken whenever each loop has this many iterations is certain at ordinary sizes.
const ORDINARY_SIZE: i128 = 1 << 14;

pub struct Judge<'j> {
    pub nest: &'j Nest,
    pub cx: &'j Context<'j>,
    /// Promises on statements inside the nest, which hold within one run of their statement.
    pub inner_promises: &'j [(Span, Promise)],
}

pub struct Violation<'j> {
    pub leaves: [usize; 2],
    pub source: &'j Access,
    pub sink: Option<&'j Access>,
    /// The instances of `source`, and the later twin instances of `sink`, that the schedule reorders.
    pub pairs: Set,
    pub cause: Cause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// They touch the same place.
    Certain,
    /// Their subscripts can't be compared.
    Possible,
    /// They are in different arrays that may overlap, and one has no bounds to check.
    Unbounded,
    /// Something that may trap would pass a call that may not return.
    Trap,
    ThreadLocal,
}

/// Which statements of a block run for a later iteration before an earlier one is finished.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Lag {
    None,
    Vector,
    Jam,
}

/// How two accesses may be reordered without harm.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Leeway {
    /// In one statement, a vector instruction does the first for all lanes before the second.
    within_statement: bool,
    /// They commute, so only threads matter, and not those either if each has an accumulator of its own.
    commute: Option<bool>,
}

impl<'j> Judge<'j> {
    pub fn judge(&self, schedule: &Schedule) -> Result<Obligations<'j>, Box<Violation<'j>>> {
        let mut obligations = Obligations::new(self.nest, self.cx);
        let mut seen = HashSet::new();
        let rivals =
            Rivals::new(schedule, self.nest, &self.inner_promises.iter().map(|(scope, _)| *scope).collect_vec());
        for a in 0..schedule.leaves.len() {
            let (mut orders, mut unmoved) = (HashMap::new(), HashMap::new());
            for Rivalry { source, later_leaf: b, sink } in rivals.from(a) {
                let [first, second] = [a, b].map(|at| &self.nest.statements[schedule.leaves[at].statement]);
                if *unmoved.entry(b).or_insert_with(|| self.keeps_order(schedule, [a, b])) {
                    continue;
                }
                let Some((aliasing, unpromised)) = self.relation(source, sink, [first, second]) else { continue };
                let meeting = (aliasing == Aliasing::SameRoot).then(|| self.meeting(source, sink)).flatten();
                if meeting.as_ref().is_some_and(|meeting| Set::of(meeting).is_empty()) {
                    continue;
                }
                let position = |access| first.accesses.iter().position(|own| std::ptr::eq(own, access));
                let within_statement = if source.writes {
                    std::ptr::eq(source, sink)
                        && !source.reads
                        && !matches!(source.place.root, Root::World | Root::Errno(_))
                } else {
                    position(source) < position(sink)
                };
                let commute = self.commutes(source, sink, aliasing).then(|| {
                    source.is_named_scalar()
                        && source.place.is_exact()
                        && source.place.is_invariant()
                        && source.hole.is_some()
                });
                let leeway = Leeway { within_statement: within_statement && a == b, commute };
                let (in_order, cuts, broken) = &*orders.entry((b, leeway)).or_insert_with(|| {
                    let cuts = &schedule.leaves[a].cut & schedule.leaves[b].cut.twin();
                    (self.nest.precedes(&first.at, &second.at), cuts, self.broken(schedule, [a, b], leeway))
                });
                if broken.is_false() {
                    continue;
                }
                let both = &source.domain & sink.domain.twin() & cuts & unpromised & self.nest.known();
                if !seen.insert((
                    both.clone(),
                    in_order.clone(),
                    broken.clone(),
                    &source.place,
                    &sink.place,
                    source.writes,
                )) {
                    continue;
                }
                // Few of the instances meet, so these sets are far simpler than that of all that are reordered.
                let dependence = |meeting| Set::of(&(&source.domain & sink.domain.twin() & meeting)).and(in_order);
                let is_kept = |pairs: Set| pairs.is_empty() || !pairs.and(cuts).allows(broken);
                if meeting.map(dependence).is_some_and(is_kept) {
                    continue;
                }
                let violation =
                    |pairs, cause| Box::new(Violation { leaves: [a, b], source, sink: Some(sink), pairs, cause });
                let reordered = Set::of(&(both & in_order & broken));
                if reordered.is_empty() {
                    continue;
                }
                match aliasing {
                    Aliasing::Always | Aliasing::Never => return Err(violation(reordered, Cause::Possible)),
                    Aliasing::SameRoot => self
                        .same_root(&reordered, source, sink, &mut obligations)
                        .map_err(|(pairs, cause)| violation(pairs, cause))?,
                    Aliasing::Checkable if obligations.require_apart(source, sink, Some(&reordered)) => {}
                    Aliasing::Checkable => return Err(violation(reordered, Cause::Unbounded)),
                }
            }
            let accesses = &self.nest.statements[schedule.leaves[a].statement].accesses;
            if accesses.iter().any(|access| access.writes && access.place.root == Root::World) {
                (0..schedule.leaves.len()).try_for_each(|b| self.check_exits(schedule, [a, b]))?;
            }
        }
        self.check_threads(schedule)?;
        Ok(obligations)
    }

    /// Whether the schedule plainly reorders no instances of two leaves, as strip-mining doesn't. It is worth asking
    /// only of statements that have many accesses to compare.
    fn keeps_order(&self, schedule: &Schedule, leaves: [usize; 2]) -> bool {
        let [first, second] = leaves.map(|at| &self.nest.statements[schedule.leaves[at].statement]);
        let broken = || self.broken(schedule, leaves, Leeway { within_statement: false, commute: None });
        let is_threaded = schedule.leaves[leaves[0]].levels.iter().any(|level| level.marks.parallel.is_some());
        first.accesses.len() * second.accesses.len() > 100
            && !is_threaded
            && !Set::of(&self.nest.precedes(&first.at, &second.at)).allows(&broken())
    }

    /// How two accesses may alias, and for which pairs of instances no promise rules it out. `None` if for none.
    fn relation(&self, a: &Access, b: &Access, statements: [&Statement; 2]) -> Option<(Aliasing, Cond)> {
        let matters = |promises: &Promises| {
            let aliasing = self.nest.aliasing(a, b, promises);
            (aliasing != Aliasing::Never && !self.nest.is_promised_independent(a, b, promises)).then_some(aliasing)
        };
        let aliasing = matters(&self.cx.promises)?;
        let covering = self.inner_promises.iter().filter(|(scope, _)| scope.contains(a.span) && scope.contains(b.span));
        let excusing = covering.filter(|(_, promise)| {
            let promises = Promises(vec![promise.clone()]);
            matters(&promises).is_none()
                || (promises.reassociate() && aliasing == Aliasing::SameRoot && commuting(a, b).is_some())
        });
        let other_run = |(scope, _): &(Span, Promise)| {
            let outer = statements[0]
                .at
                .loops
                .iter()
                .copied()
                .take_while(|&id| !scope.contains(self.nest.source_loop(id).span));
            !self.nest.same_iteration(&outer.collect_vec())
        };
        Some((aliasing, Cond::all(excusing.map(other_run))))
    }

    /// When two accesses of one root touch the same place, if that leaves nothing for the guard to test.
    fn meeting(&self, a: &Access, b: &Access) -> Option<Cond> {
        let overlap = self.nest.same_location(a, b, Sameness::OneRoot);
        (overlap.checks.is_empty() && !matches!(a.place.root, Root::Rows(_))).then_some(overlap.condition)
    }

    fn commutes(&self, a: &Access, b: &Access, aliasing: Aliasing) -> bool {
        let is_aligned =
            |access: &Access| !access.place.path.iter().any(|step| matches!(step, Step::Bytes(..) | Step::Overlay(_)));
        aliasing == Aliasing::SameRoot
            && is_aligned(a)
            && is_aligned(b)
            && commuting(a, b).is_some_and(|rounds| !rounds || self.cx.promises.reassociate())
    }

    /// The instances of two leaves for which the second may start before the first has finished.
    fn broken(&self, schedule: &Schedule, [a, b]: [usize; 2], leeway: Leeway) -> Cond {
        let (shared, leaves) = (schedule.shared_depth(a, b), &schedule.leaves);
        let is_one_run = leaves[a.min(b)..=a.max(b)].iter().all(|leaf| leaf.levels.len() == shared);
        let at_end = |lag| {
            leeway.commute.is_none()
                && match lag {
                    Lag::None => a > b,
                    Lag::Vector => a > b || (a == b && !leeway.within_statement),
                    Lag::Jam => a > b && !is_one_run,
                }
        };
        broken_from(&leaves[a], &leaves[b], 0..shared, Lag::None, leeway, &at_end)
    }

    fn same_root(
        &self,
        reordered: &Set,
        source: &'j Access,
        sink: &'j Access,
        obligations: &mut Obligations<'j>,
    ) -> Result<(), (Set, Cause)> {
        let overlap = self.nest.same_location(source, sink, Sameness::OneRoot);
        let is_certain =
            |bad: &Set| is_certain(bad, &[&source.domain, &sink.domain], &self.nest.known(), ORDINARY_SIZE);
        let pairs = reordered.and(&overlap.condition);
        let spilling =
            Set::union_of(overlap.checks.iter().filter_map(|parts| spills(parts)).map(|spill| reordered.and(&spill)));
        let (met, spilt) = (pairs.params().coalesced(), spilling.params().coalesced());
        if !pairs.is_empty() && (!overlap.exact || is_certain(&met)) {
            return Err((pairs, if overlap.exact { Cause::Certain } else { Cause::Possible }));
        }
        if !spilling.is_empty() && is_certain(&met.union(&spilt)) {
            return Err((spilling, Cause::Possible));
        }
        // Two windows of one array may start anywhere, so their rows needn't line up.
        let relies_on_rows = !spilt.is_empty() || overlap.checks.iter().any(|parts| parts.len() > 2);
        if relies_on_rows
            && source.window() != sink.window()
            && obligations.require_apart(source, sink, Some(reordered))
        {
            return Ok(());
        }
        obligations.exclude(&met, "no dependence is broken at these distances");
        obligations.exclude(&spilt, "rows are no longer than their stride");
        if obligations.require_shape(source, sink, &overlap) {
            Ok(())
        } else {
            Err((reordered.clone(), Cause::Unbounded))
        }
    }

    /// Nothing that may trap moves ahead of a call that may not return.
    fn check_exits(&self, schedule: &Schedule, [a, b]: [usize; 2]) -> Result<(), Box<Violation<'j>>> {
        let [first, second] = [a, b].map(|at| &self.nest.statements[schedule.leaves[at].statement]);
        let is_promised = |call: &Access| {
            let inner = self
                .inner_promises
                .iter()
                .filter(|(scope, _)| scope.contains(call.span))
                .map(|(_, promise)| promise.clone());
            self.nest.is_promised_independent(
                call,
                call,
                &Promises(self.cx.promises.0.iter().cloned().chain(inner).collect()),
            )
        };
        let Some(call) = first.accesses.iter().find(|access| {
            second.may_trap && access.writes && access.place.root == Root::World && !is_promised(access)
        }) else {
            return Ok(());
        };
        let broken = self.broken(schedule, [a, b], Leeway { within_statement: false, commute: None });
        let in_order =
            self.nest.precedes(&first.at, &second.at) & &schedule.leaves[a].cut & schedule.leaves[b].cut.twin();
        let pairs = Set::of(&(&call.domain & second.at.domain.twin() & in_order & broken));
        if pairs.is_empty() {
            Ok(())
        } else {
            Err(Box::new(Violation { leaves: [a, b], source: call, sink: None, pairs, cause: Cause::Trap }))
        }
    }

    /// Other threads have other copies of a thread-local variable.
    fn check_threads(&self, schedule: &Schedule) -> Result<(), Box<Violation<'j>>> {
        for (at, leaf) in schedule
            .leaves
            .iter()
            .enumerate()
            .filter(|(_, leaf)| leaf.levels.iter().any(|level| level.marks.parallel.is_some()))
        {
            let statement = &self.nest.statements[leaf.statement];
            if let Some(source) = statement.accesses.first().filter(|_| statement.thread_local().is_some()) {
                return Err(Box::new(Violation {
                    leaves: [at, at],
                    source,
                    sink: None,
                    pairs: Set::empty(),
                    cause: Cause::ThreadLocal,
                }));
            }
        }
        Ok(())
    }

    /// A leaf of which the schedule gives two instances the same position.
    pub fn collapsed<'s>(&self, schedule: &'s Schedule) -> Option<&'s Leaf> {
        schedule.leaves.iter().find(|leaf| {
            let (domain, moment) = (leaf.domain(self.nest), &self.nest.statements[leaf.statement].at);
            let is_plain = |dimension| leaf.levels.iter().any(|level| level.value == Poly::from(dimension));
            let together = || Cond::all(leaf.levels.iter().map(|level| level.value.equals(level.value.twin())));
            !self.nest.dimensions(&moment.loops).all(is_plain)
                && Set::of(&(domain.twin() & domain & together())).allows(&self.nest.precedes(moment, moment))
        })
    }
}

fn broken_from(
    a: &Leaf,
    b: &Leaf,
    mut depths: std::ops::Range<usize>,
    lag: Lag,
    leeway: Leeway,
    at_end: &dyn Fn(Lag) -> bool,
) -> Cond {
    let Some(depth) = depths.next() else { return Cond::constant(at_end(lag)) };
    let level = &a.levels[depth];
    if level.marks.multiply.is_some() {
        return Cond::constant(leeway.commute.is_none());
    }
    let ahead = (b.levels[depth].value.twin() - &level.value) * level.step.signum();
    let inside = |lag| broken_from(a, b, depths.clone(), lag, leeway, at_end);
    let is_threaded = level.marks.parallel.is_some() && leeway.commute != Some(true);
    let behind = if leeway.commute.is_none() || is_threaded { ahead.lt(0) } else { Cond::FALSE };
    let in_block = match level.marks.block {
        _ if is_threaded => ahead.gt(0),
        _ if level.marks.idiom.is_some() => ahead.gt(0) & inside(Lag::Vector),
        Some(block) => {
            let own = if block.is_vector { Lag::Vector } else { Lag::Jam };
            let window = i128::from(block.width) * level.step.abs();
            // Commuting updates in one block still meet in a parallel loop further in, whichever comes first.
            ahead.within(if leeway.commute.is_some() { 1 - window } else { 1 }, window - 1) & inside(lag.max(own))
        }
        None => Cond::FALSE,
    };
    behind | (ahead.equals(0) & inside(lag)) | in_block
}
