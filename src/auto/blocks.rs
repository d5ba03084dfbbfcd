//! Proposes loop orders, cache tiles and register blocks for one loop and those in it.

use super::Machine;
use super::cost::UNROLLED_TRIPS;
use super::profile::{Profile, Reference};
use crate::algebra::Var;
use crate::pragma::{ClauseKind, Edit, Named};
use crate::schedule::{Band, Leaf, Schedule};
use itertools::Itertools;

pub type Clauses = Vec<ClauseKind>;

/// A loop around the busiest statement.
#[derive(Clone, PartialEq)]
struct Loop {
    name: String,
    dimension: Var,
    depth: usize,
}

/// The loops that a register block spans, and its size in each.
#[derive(Clone, Copy)]
struct Shape<'l> {
    jam: Option<(&'l Loop, u32)>,
    vector: Option<(&'l Loop, u32)>,
}

struct Proposer<'p> {
    profile: &'p Profile<'p>,
    machine: &'p Machine,
    /// The busiest statement, and those that share its loops.
    busiest: Vec<&'p Leaf>,
    loops: Vec<Loop>,
    references: Vec<&'p Reference<'p>>,
    bytes: u32,
    /// A statement from outside the innermost loop has been moved into it.
    has_guests: bool,
}

/// Each proposal changes the band's own loop, and applies to all the statements in it.
pub fn proposals(schedule: &Schedule, band: &Band, profile: &Profile, machine: &Machine) -> Vec<Clauses> {
    let leaves = &schedule.leaves[band.leaves.clone()];
    let most = leaves.iter().map(|leaf| profile.weight(leaf)).fold(0.0, f64::max);
    let busiest = leaves.iter().filter(|leaf| profile.weight(leaf) == most);
    let names = |leaf: &&Leaf| leaf.levels.iter().map(|level| level.name().to_owned()).collect_vec();
    let proposers = busiest.unique_by(names).filter_map(|leaf| Proposer::new(leaf, leaves, band, profile, machine));
    proposers.flat_map(|proposer| proposer.all()).collect()
}

/// Confines the rest of a line to these statements.
pub fn only<'l>(leaves: impl IntoIterator<Item = &'l Leaf>, profile: &Profile) -> Option<ClauseKind> {
    let first = profile.nest.statements.iter().find_map(|statement| statement.number)?;
    let name = |leaf: &Leaf| profile.nest.statements[leaf.statement].number?.checked_sub(first);
    let numbers: Vec<usize> = leaves.into_iter().map(name).collect::<Option<_>>()?;
    Some(ClauseKind::Only(
        numbers.iter().sorted().dedup().map(|number| Named::generated(&format!("S{number}"))).collect(),
    ))
}

/// Vectorises each innermost loop that is left and that carries no dependence. The C compiler gives up on a jammed one.
pub fn inner_vectors(schedule: &Schedule, band: &Band, profile: &Profile, machine: &Machine) -> Clauses {
    let is_innermost = |inner: &Band| band.leaves.contains(&inner.leaves.start) && schedule.inside(inner).is_empty();
    let vectorised = |inner: Band| {
        let leaves = schedule.leaves[inner.leaves.clone()].iter().collect_vec();
        let dimension = profile.dimensions(leaves[0]).pop()??;
        let bodies = || leaves.iter().map(|leaf| &profile.bodies[leaf.statement]);
        let is_open = leaves[0].levels.iter().all(|level| level.marks.block.is_none_or(|block| !block.is_vector))
            && schedule.level(&inner).marks.block.is_none()
            && bodies().flat_map(|body| &body.references).all(|own| !own.is_far(&dimension))
            && profile.carried(&leaves, inner.depth).iter().all(|dependence| dependence.commutes);
        let lanes = 2 * machine.lanes(bodies().map(|body| body.bytes).max()?);
        let name = Named::generated(schedule.level(&inner).name());
        is_open.then_some([only(leaves, profile)?, Edit::Vectorize(Some(name), Some(lanes)).into()])
    };
    schedule.bands().into_iter().filter(is_innermost).filter_map(vectorised).flatten().collect()
}

impl Loop {
    fn named(&self) -> Named {
        Named::generated(&self.name)
    }

    fn tiles(&self) -> Named {
        Named::generated(&format!("{}_tile", self.name))
    }
}

impl<'p> Proposer<'p> {
    fn new(leaf: &'p Leaf, all: &'p [Leaf], band: &Band, profile: &'p Profile, machine: &'p Machine) -> Option<Self> {
        let has_guests = all.iter().any(|other| {
            other.levels.len() == leaf.levels.len() && profile.loops_of(other).len() < profile.loops_of(leaf).len()
        });
        let is_beside = |other: &&Leaf| {
            other.levels.iter().map(|level| level.identity).eq(leaf.levels.iter().map(|level| level.identity))
                && profile.loops_of(other) == profile.loops_of(leaf)
        };
        let busiest = all.iter().filter(is_beside).collect_vec();
        let levels = leaf.levels.iter().zip(profile.dimensions(leaf)).enumerate().skip(band.depth);
        let loops = levels.filter_map(|(depth, (level, dimension))| {
            Some(Loop { name: level.names.first()?.to_string(), dimension: dimension?, depth })
        });
        let loops = loops.collect_vec();
        let bodies = || busiest.iter().map(|leaf| &profile.bodies[leaf.statement]);
        let (references, bytes) =
            (bodies().flat_map(|body| &body.references).collect(), bodies().map(|body| body.bytes).max()?);
        let is_usable = loops.first()?.depth == band.depth && loops.iter().map(|own| &own.name).all_unique();
        is_usable.then_some(Proposer { profile, machine, busiest, loops, references, bytes, has_guests })
    }

    fn trips(&self, looped: &Loop) -> f64 {
        self.profile.trips(&looped.dimension).count
    }

    fn all(&self) -> Vec<Clauses> {
        let (own, last) = (&self.loops[0], &self.loops[self.loops.len() - 1]);
        let mut all = Vec::new();
        for shape in self.shapes() {
            let spans_own = [shape.jam, shape.vector].iter().flatten().any(|(looped, _)| *looped == own);
            if spans_own && shape.jam.is_none_or(|(jam, _)| jam != last) {
                all.push(self.marks(shape, &self.loops.iter().collect_vec()));
            }
            let vector = shape.vector.map(|(looped, _)| looped);
            // The vector loop streams through memory if it goes innermost, and a sum stays in registers if its loop does.
            let is_worth_sinking = |looped: &&Loop| match vector {
                Some(vector) if vector == *looped => vector == own,
                Some(_) => (spans_own || *looped == own) && self.is_summing(looped) && !self.is_summing(last),
                None => shape.jam.is_none() && *looped == own,
            };
            for inner in self.loops.iter().filter(|looped| *looped != last).filter(is_worth_sinking) {
                let order = self.loops.iter().filter(|looped| *looped != inner).chain([inner]).collect_vec();
                let confined =
                    only(self.busiest.iter().copied(), self.profile).filter(|_| self.has_guests && vector.is_some());
                all.push([self.reordered(&order), confined.into_iter().collect(), self.marks(shape, &order)].concat());
            }
            all.extend(self.tiled(shape));
        }
        // A transposition walks some array across its rows in either order.
        let crosses = |looped: &Loop| self.references.iter().any(|own| own.is_far(&looped.dimension));
        if self.loops.len() == 2 && crosses(own) && crosses(last) {
            let tile = Edit::Tile(vec![(Some(own.named()), 32), (Some(last.named()), 32)]);
            all.push(vec![tile.into()]);
        }
        all.retain(|clauses| !clauses.is_empty());
        all
    }

    /// Of the names that lead to it, such as `layer` and `weights`, the one that the fewest other accesses have.
    fn array_name(&self, reference: &Reference<'p>) -> Option<&'p str> {
        let users = |name: &&str| self.profile.nest.accesses().filter(|other| other.is_named(name)).count();
        reference.access.names.iter().map(|name| &**name).min_by_key(users)
    }

    /// Whether some store stays on one element throughout the loop.
    fn is_summing(&self, looped: &Loop) -> bool {
        self.references.iter().any(|own| own.access.writes && !own.moves(&looped.dimension))
    }

    fn shapes(&self) -> Vec<Shape<'_>> {
        let (lanes, last) = (self.machine.lanes(self.bytes), &self.loops[self.loops.len() - 1]);
        let is_parallel = |looped: &&Loop| {
            let carried = self.profile.carried(&self.busiest, looped.depth);
            lanes > 1 && carried.iter().all(|dependence| dependence.commutes && *looped == last)
        };

        let mut shapes = vec![Shape { jam: None, vector: None }];
        for jam in self.loops.iter().filter(|looped| *looped != last) {
            shapes.extend([4, 8].map(|copies| Shape { jam: Some((jam, copies)), vector: None }));
        }
        for vector in self.loops.iter().filter(is_parallel) {
            shapes.extend([1, 2, 4, 8].map(|count| Shape { jam: None, vector: Some((vector, count * lanes)) }));
            for jam in self.loops.iter().filter(|looped| *looped != vector) {
                let block = |(copies, count)| Shape { jam: Some((jam, copies)), vector: Some((vector, count * lanes)) };
                shapes.extend(self.machine.blocks().map(block));
            }
        }
        let fits = |(looped, width): (&Loop, u32)| f64::from(width) <= self.trips(looped);
        shapes.retain(|shape| shape.jam.is_none_or(fits) && shape.vector.is_none_or(fits));
        shapes
    }

    fn reordered(&self, order: &[&Loop]) -> Clauses {
        let moved = order.iter().zip(&self.loops).skip_while(|(new, old)| **new == *old);
        let names = moved.map(|(new, _)| new.named()).collect_vec();
        if names.is_empty() { Vec::new() } else { vec![Edit::Interchange(names).into()] }
    }

    /// The register block, for loops in this order.
    fn marks(&self, shape: Shape, order: &[&Loop]) -> Clauses {
        let jam = shape.jam.map(|(looped, copies)| Edit::UnrollAndJam(Some(looped.named()), copies));
        let vector = shape.vector.map(|(looped, lanes)| Edit::Vectorize(Some(looped.named()), Some(lanes)));
        let steady = |own: &&Reference| order.iter().rev().take_while(|looped| !own.moves(&looped.dimension)).count();
        let arrays = || self.references.iter().copied().filter(|own| own.is_in_memory() && own.access.place.is_exact());
        let sums = arrays().filter(|own| own.access.writes).map(|own| steady(&own)).max().unwrap_or(0);
        let is_blocked = jam.is_some() || vector.is_some();
        let promote = (is_blocked && arrays().any(|own| steady(&own) > 0))
            .then(|| Edit::Promote { array: (sums > 1).then(|| order[order.len() - sums].named()), on: None });
        let is_tiny = |looped: &&&Loop| {
            vector.is_some()
                && self.trips(looped) <= UNROLLED_TRIPS
                && [shape.jam, shape.vector].iter().flatten().all(|(blocked, _)| *blocked != **looped)
        };
        let unrolls = order
            .iter()
            .rev()
            .take_while(is_tiny)
            .map(|looped| crate::pragma::Shape::Unroll(Some(looped.named()), crate::pragma::Factor::Full).into());
        let unrolls: Clauses = unrolls.collect();
        let promote = promote.filter(|_| unrolls.is_empty());
        [jam, vector, promote].into_iter().flatten().map(ClauseKind::from).chain(unrolls).collect()
    }

    /// With three loops, a panel of what the vectors read can be kept in the cache while the third loop passes over it.
    fn tiled(&self, shape: Shape) -> Vec<Clauses> {
        let Some((columns, lanes)) = shape.vector.filter(|_| self.loops.len() == 3) else { return Vec::new() };
        let others = self.loops.iter().filter(|looped| *looped != columns).collect_vec();
        let (rows, depth) = match shape.jam {
            Some((jam, _)) if jam == others[1] => (others[1], others[0]),
            _ => (others[0], others[1]),
        };
        let is_panel = |own: &&&Reference| {
            own.is_in_memory()
                && own.moves(&columns.dimension)
                && own.moves(&depth.dimension)
                && !own.moves(&rows.dimension)
        };
        let panels =
            self.references.iter().filter(is_panel).filter_map(|own| self.array_name(own)).unique().collect_vec();
        if panels.is_empty() || !self.is_summing(depth) {
            return Vec::new();
        }
        let is_written = |name: &str| self.profile.nest.accesses().any(|own| own.writes && own.is_named(name));
        let packs = |on: Named, even_written: bool| -> Clauses {
            let chosen = panels.iter().filter(|name| even_written || !is_written(name));
            chosen.map(|name| Edit::Pack { array: Named::generated(name), on: Some(on.clone()) }.into()).collect()
        };
        let order = [rows, columns, depth];
        let with = |tiles: Vec<Edit>, confined: bool, packs: Clauses| {
            let only = confined.then(|| only(self.busiest.iter().copied(), self.profile)).flatten();
            let tiles = tiles.into_iter().map(ClauseKind::from).chain(only).collect();
            [self.reordered(&order), tiles, self.marks(shape, &order), packs].concat()
        };
        let tile =
            |sizes: &[(&Loop, u32)]| Edit::Tile(sizes.iter().map(|(own, size)| (Some(own.named()), *size)).collect());
        let mut all = vec![with(
            vec![tile(&[(columns, lanes)]), Edit::Interchange(vec![columns.tiles(), rows.named()])],
            false,
            packs(columns.tiles(), true),
        )];
        let Some((_, copies)) = shape.jam else { return all };
        // The panel fills half of the first cache, and the rows that pass over it half of the second.
        let [near, far] = self.machine.caches().map(|bytes| bytes / 2 / self.bytes / panels.len() as u32);
        let length = 1 << (near / lanes).max(128).ilog2();
        let height = (far / length / copies).clamp(2, 40) * copies;
        for on in [columns.tiles(), rows.tiles()] {
            all.push(with(vec![tile(&[(rows, height), (columns, lanes)])], false, packs(on, false)));
        }
        // A sum in a variable would need a buffer for all its values if its loop were cut.
        if self.references.iter().all(|own| own.is_in_memory() || !own.access.writes || own.moves(&depth.dimension)) {
            let tiles = vec![
                tile(&[(rows, height), (columns, lanes), (depth, length)]),
                Edit::Interchange(vec![depth.tiles(), rows.tiles(), columns.tiles()]),
            ];
            for (on, confined) in [columns.tiles(), depth.tiles()].into_iter().cartesian_product([false, true]) {
                all.push(with(tiles.clone(), confined, packs(on, false)));
            }
        }
        all
    }
}
