//! Estimates the cycles that a schedule takes. Only the ratios between estimates mean anything.
//!
//! Statements that share an innermost loop are costed together: one block of iterations takes as long as its operations,
//! its loads, its stores or its longest chain, and to that is added the traffic from the caches that its data overflows.

use super::Machine;
use super::profile::{Profile, Reference, Stride};
use crate::algebra::{Atom, Var};
use crate::nest::Root;
use crate::schedule::{Dependence, Leaf, Level};
use indexmap::IndexMap;
use itertools::Itertools;

/// The C compiler unrolls a loop of up to this many iterations, and then vectorises the one around it.
pub const UNROLLED_TRIPS: f64 = 4.0;
/// For each cache: the bytes a cycle that refill it, and the bytes' worth of time that starting on a new row takes.
const REFILLS: [(f64, f64); 2] = [(32.0, 48.0), (10.0, 128.0)];
/// Short rows that are far apart crowd a cache's sets and the TLB as if they were this long.
const LEAST_ROW_BYTES: f64 = 256.0;
const PACK_CYCLES: f64 = 1.5;
const MINOR_SHARE: f64 = 0.02;
/// A statement that runs for only one lane of a block keeps the block's sums out of registers.
const MASKED_SLOWDOWN: f64 = 5.0;
/// A vector store that must leave some lanes alone. Jammed copies can't share one.
const MASKED_STORE_CYCLES: f64 = 6.0;
/// How often the code under an `if` is taken to run. Vectors run it always, and then select.
const TAKEN: f64 = 0.3;

type Extents = IndexMap<Var, f64>;

/// One loop around some statements.
struct Axis<'a> {
    dimension: Var,
    /// Counting single iterations, not blocks.
    count: f64,
    depth: usize,
    level: &'a Level,
}

/// Statements that share their innermost loop.
struct Kernel<'a> {
    profile: &'a Profile<'a>,
    machine: &'a Machine,
    leaves: Vec<&'a Leaf>,
    /// Outermost first.
    axes: Vec<Axis<'a>>,
    references: Vec<&'a Reference<'a>>,
    /// The statements before them, in the same part of the nest.
    earlier: &'a [Leaf],
}

pub fn cycles(leaves: &[Leaf], profile: &Profile, machine: &Machine) -> f64 {
    let identities = |leaf: &Leaf| leaf.levels.iter().map(|level| level.identity).collect_vec();
    let groups = leaves.iter().chunk_by(|leaf| (identities(leaf), profile.loops_of(leaf)));
    let costs = groups.into_iter().map(|((own, loops), group)| {
        let together = group.collect_vec();
        let leaf = together[0];
        // The last part of a split statement is taken to have most of its iterations.
        let parts = leaves.iter().filter(|other| other.statement == leaf.statement).collect_vec();
        let share = if std::ptr::eq(parts[parts.len() - 1], leaf) {
            1.0 - MINOR_SHARE * (parts.len() - 1) as f64
        } else {
            MINOR_SHARE
        };
        let references = together.iter().flat_map(|leaf| &profile.bodies[leaf.statement].references).collect();
        let earlier = &leaves[..leaves.iter().take_while(|other| !std::ptr::eq(*other, leaf)).count()];
        let kernel = Kernel { profile, machine, axes: axes(leaf, profile), leaves: together, references, earlier };
        let is_guest = |other: &Leaf| identities(other) == own && profile.loops_of(other).len() < loops.len();
        let has_masks = kernel.axes.iter().rev().skip(1).any(Axis::is_vector) && leaves.iter().any(is_guest);
        let computing = kernel.computing() * if has_masks { MASKED_SLOWDOWN } else { 1.0 };
        share * profile.weight(leaf) * (computing + kernel.traffic() + kernel.packing())
    });
    costs.sum()
}

fn axes<'a>(leaf: &'a Leaf, profile: &Profile) -> Vec<Axis<'a>> {
    let dimensions = profile.dimensions(leaf);
    let mut left: Extents = dimensions.iter().flatten().map(|own| (own.clone(), profile.trips(own).count)).collect();
    let axis = |(depth, level): (usize, &'a Level)| {
        if let Some(dimension) = dimensions[depth].clone() {
            return Some(Axis { count: left[&dimension], dimension, depth, level });
        }
        let size = level.value.terms().flat_map(|(monomial, _)| monomial).find_map(|atom| match atom {
            Atom::Floor(_, size) => Some(*size as f64),
            _ => None,
        })?;
        let dimension = dimensions[leaf.depth_of(level.name().strip_suffix("_tile")?)?].clone()?;
        let whole = left[&dimension];
        left[&dimension] = whole.min(size);
        Some(Axis { dimension, count: (whole / size).max(1.0), depth, level })
    };
    leaf.levels.iter().enumerate().filter_map(axis).collect()
}

impl Axis<'_> {
    fn width(&self) -> f64 {
        self.level.marks.block.map_or(1.0, |block| f64::from(block.width).min(self.count))
    }

    fn is_vector(&self) -> bool {
        self.level.marks.block.is_some_and(|block| block.is_vector)
    }

    fn packs(&self, reference: &Reference) -> bool {
        self.level.marks.packs.iter().any(|(_, array)| reference.access.is_named(&array.name))
    }
}

impl Kernel<'_> {
    fn is_packed(&self, reference: &Reference) -> bool {
        self.axes.iter().any(|axis| axis.packs(reference))
    }

    fn sum(&self, part: impl Fn(&super::profile::Body) -> f64) -> f64 {
        self.leaves.iter().map(|leaf| part(&self.profile.bodies[leaf.statement])).sum()
    }

    /// The lanes that the C compiler will give the innermost loop by itself.
    fn compilers_lanes(&self, inner: &Axis, carried: &[&Dependence], lanes: f64) -> Option<f64> {
        let narrowest = self.references.iter().filter(|own| own.moves(&inner.dimension) && own.is_in_memory());
        let step = f64::from(self.machine.vector_bytes()) / narrowest.map(|own| own.bytes).fold(8.0, f64::min);
        let is_plain = self.axes.iter().all(|axis| axis.level.marks.block.is_none())
            && self.leaves.iter().all(|leaf| !self.profile.bodies[leaf.statement].has_call)
            && self.sum(|body| body.guarded) == 0.0
            && self.references.iter().all(|own| !own.is_far(&inner.dimension))
            && carried.iter().all(|dependence| dependence.commutes);
        let is_known = self.profile.trips(&inner.dimension).is_known;
        // It keeps narrow values narrow where it can.
        let width = if self.references.iter().any(|own| self.is_buffered(own) && own.moves(&inner.dimension)) {
            lanes
        } else {
            lanes.max(step)
        };
        (is_plain && (is_known || inner.count >= step)).then_some(width.min(inner.count))
    }

    /// The cycles that an iteration of the innermost loop waits for the one before it.
    fn chain(&self, inner: &Axis, carried: &[&Dependence]) -> f64 {
        let wait = |dependence: &&Dependence| match dependence.sink.reduction {
            Some(_) if dependence.sink.ty.as_float().is_some() => 4.5,
            Some(_) => 1.0,
            None if dependence.source.place == dependence.sink.place && self.leaves.len() == 1 => 4.0,
            // A predicted branch waits for nothing.
            None if self.sum(|body| body.guarded) > 0.0 && !self.axes.iter().any(Axis::is_vector) => TAKEN * 4.0,
            None => self.sum(|body| body.latency).min(40.0),
        };
        let flows = carried.iter().filter(|dependence| dependence.source.writes && dependence.sink.reads);
        let jams = self.axes.iter().filter(|axis| axis.width() > 1.0 && !axis.is_vector() && axis.depth != inner.depth);
        let serial = jams.filter(|axis| !self.profile.carried(&self.leaves, axis.depth).is_empty());
        let own = if inner.is_vector() { 1.0 } else { inner.width() };
        flows.map(wait).fold(0.0, f64::max) * own * serial.map(Axis::width).product::<f64>()
    }

    /// Cycles for each instance, with all the data in the nearest cache.
    fn computing(&self) -> f64 {
        let is_loop = |axis: &&Axis| axis.count > UNROLLED_TRIPS && !axis.level.value.has_division();
        let Some(inner) = self.axes.iter().rev().find(is_loop) else { return self.sum(|body| body.operations) / 2.0 };
        let carried = self.profile.carried(&self.leaves, inner.depth);
        let bytes = self.leaves.iter().map(|leaf| self.profile.bodies[leaf.statement].bytes).max().unwrap_or(8);
        let lanes = f64::from(self.machine.lanes(bytes));
        let (along, width, vectors) = match self.axes.iter().rfind(|axis| axis.is_vector()) {
            Some(axis) => (Some(&axis.dimension), axis.width(), (axis.width() / lanes).ceil()),
            None => match self.compilers_lanes(inner, &carried, lanes) {
                Some(width) => (Some(&inner.dimension), width, (width / lanes).sqrt().max(1.0)),
                None => (None, 1.0, 1.0),
            },
        };
        let jams = self.axes.iter().filter(|axis| !axis.is_vector()).collect_vec();
        let copies: f64 = jams.iter().map(|axis| axis.width()).product();
        let (mut loads, mut stores, mut shuffles, mut at_ends) = (0.0, 0.0, 0.0, 0.0);
        let (mut sums, mut constants, mut shared) = (0.0, 0.0, 0.0_f64);
        for own in self.references.iter().unique_by(|own| &own.access.place) {
            let same = || self.references.iter().filter(|other| other.access.place == own.access.place);
            let (reads, writes) = (same().any(|own| own.access.reads), same().any(|own| own.access.writes));
            let rows: f64 = jams.iter().filter(|axis| own.moves(&axis.dimension)).map(|axis| axis.width()).product();
            let along = along.filter(|along| own.moves(along));
            let registers = rows * if along.is_some() { vectors } else { 1.0 };
            let is_gathered = along.is_some_and(|along| own.is_far(along)) && !self.is_packed(own);
            let moves = if is_gathered { rows * width } else { registers };
            if !own.moves(&inner.dimension) {
                *(if writes { &mut sums } else { &mut constants }) += registers;
                at_ends += if own.is_in_memory() { moves * if writes { 2.0 } else { 0.5 } } else { 0.0 };
            } else if own.is_in_memory() || self.is_buffered(own) {
                loads += if reads { moves } else { 0.0 };
                let is_masked = along.is_some() && same().all(|own| !own.access.writes || !own.access.certain);
                let own_stores = if is_masked { copies * vectors * MASKED_STORE_CYCLES } else { moves };
                stores += if writes { own_stores } else { 0.0 };
                shuffles += if is_gathered { 2.0 * moves } else { 0.0 };
                shared += if rows < copies { registers } else { 0.0 };
            }
        }
        let room = f64::from(self.machine.registers()) - 2.0 - if sums > 0.0 { shared } else { 0.0 };
        let spilt_sums = (sums - room).max(0.0);
        loads += (sums + constants - room).max(0.0);
        stores += 2.0 * spilt_sums;
        // Each row that is walked needs an address register, and a stream of the prefetcher.
        let streams = self.streams(inner);
        loads += (streams - 10.0).max(0.0);
        let guarded = self.sum(|body| body.guarded) * if along.is_some() { 2.0 } else { TAKEN - 1.0 };
        let operations = copies
            * (vectors * (self.sum(|body| body.operations) + guarded)
                + width * self.sum(|body| body.scalar_operations))
            + shuffles;
        let issue = (operations + loads + stores + 2.0) / 5.0;
        let bound = [operations / 2.0, loads / 2.0, stores, self.chain(inner, &carried), issue];
        let steps = (inner.count / if along == Some(&inner.dimension) { width } else { inner.width() }).max(1.0);
        let block = bound.into_iter().fold(0.0, f64::max) + 0.15 * issue + (4.0 + at_ends) / steps;
        block / (copies * width) * self.edges()
    }

    fn streams(&self, inner: &Axis) -> f64 {
        let walked = self.arrays().filter(|own| own.moves(&inner.dimension) && !self.is_packed(own));
        let rows = |own: &Reference| -> f64 {
            self.axes.iter().filter(|axis| own.is_far(&axis.dimension)).map(Axis::width).product()
        };
        walked.map(rows).sum()
    }

    /// How much the narrower blocks at the ends of loops add.
    fn edges(&self) -> f64 {
        let waste = |axis: &Axis| {
            let trips = self.profile.trips(&axis.dimension);
            let left = if trips.is_known { trips.count % axis.width() } else { (axis.width() - 1.0) / 2.0 };
            1.0 + 2.0 * left / trips.count
        };
        self.axes.iter().map(waste).product()
    }

    /// Whether it is a temporary that other loops use too, so that it has to be an array.
    fn is_buffered(&self, reference: &Reference) -> bool {
        let Root::Cell(cell) = reference.access.place.root else { return false };
        self.profile.nest.cell(cell).loops.len() < self.profile.loops_of(self.leaves[0]).len()
    }

    /// One reference for each way in which an array is walked.
    fn arrays(&self) -> impl Iterator<Item = &Reference<'_>> {
        let in_memory = self.references.iter().copied().filter(|own| own.is_in_memory());
        in_memory
            .sorted_by_key(|own| !own.access.writes)
            .unique_by(|own| (own.access.place.family(), own.strides.iter().collect_vec()))
    }

    /// The extents that are covered by one block, then by the innermost loop, and so on outwards.
    fn sweeps(&self) -> Vec<Extents> {
        let mut extents = Extents::new();
        self.axes.iter().for_each(|axis| *extents.entry(axis.dimension.clone()).or_insert(1.0) *= axis.width());
        let mut sweeps = vec![extents.clone()];
        for axis in self.axes.iter().rev() {
            extents[&axis.dimension] *= axis.count / axis.width();
            sweeps.push(extents.clone());
        }
        sweeps
    }

    /// The number of separate rows that it touches, and the bytes in each.
    fn footprint(&self, reference: &Reference, extents: &Extents) -> (f64, f64) {
        let mut spans = IndexMap::<&Stride, f64>::new();
        for (dimension, stride) in &reference.strides {
            *spans.entry(stride).or_insert(1.0) += extents.get(dimension).map_or(0.0, |extent| extent - 1.0);
        }
        let row = spans.shift_remove(&Stride::Unit).unwrap_or(1.0) * reference.bytes;
        let rows = spans.values().product();
        let is_dense = self.is_packed(reference)
            || !matches!(reference.access.place.path.last(), Some(crate::nest::Step::Index(_)));
        if is_dense { (1.0, rows * row) } else { (rows, row) }
    }

    /// Whether a loop that was fused with this one has just passed over the same elements.
    fn is_warm(&self, reference: &Reference, axis: &Axis) -> bool {
        let is_fused = |leaf: &&Leaf| {
            let level = leaf.levels.get(axis.depth);
            level.is_some_and(|level| level.identity == axis.level.identity && level.source != axis.level.source)
        };
        let walks_alike = |leaf: &Leaf| {
            let Some(dimension) = &self.profile.dimensions(leaf)[axis.depth] else { return false };
            self.profile.bodies[leaf.statement].references.iter().any(|other| {
                other.access.place.family() == reference.access.place.family()
                    && other.strides.get(dimension) == reference.strides.get(&axis.dimension)
            })
        };
        axis.level.is_fused && reference.moves(&axis.dimension) && self.earlier.iter().filter(is_fused).any(walks_alike)
    }

    /// Cycles for each instance that are spent on refilling caches.
    fn traffic(&self) -> f64 {
        let sweeps = self.sweeps();
        let total = |extents: &Extents, bytes: &dyn Fn(&Reference, f64, f64) -> f64| -> f64 {
            let of = |own| {
                let (rows, row) = self.footprint(own, extents);
                bytes(own, rows, row)
            };
            self.arrays().map(of).sum()
        };
        let held =
            sweeps.iter().map(|extents| total(extents, &|_, rows, row| rows * row.max(LEAST_ROW_BYTES))).collect_vec();
        let refill = |(capacity, (rate, start)): (u32, (f64, f64))| {
            // A loop reuses what one of its iterations leaves in the cache, so the first that overflows it still counts.
            let Some(at) = held.iter().position(|bytes| *bytes > 0.95 * f64::from(capacity)) else { return 0.0 };
            let overflowing = &self.axes[self.axes.len().saturating_sub(at)..];
            let trips = |own: &Reference| match own.access.writes {
                _ if overflowing.iter().any(|axis| self.is_warm(own, axis)) => 0.0,
                true => 1.5,
                false => 1.0,
            };
            let moved = total(&sweeps[at], &|own, rows, row| rows * (row + start) * trips(own));
            moved / rate / sweeps[at].values().product::<f64>()
        };
        self.machine.caches().into_iter().zip(REFILLS).map(refill).sum()
    }

    /// Cycles for each instance that are spent on copying to buffers.
    fn packing(&self) -> f64 {
        let copying = |(axis, inside): (&Axis, Extents)| {
            let elements = self
                .arrays()
                .filter(|own| axis.packs(own))
                .map(|own| self.footprint(own, &inside).1 / own.bytes * if own.access.writes { 2.0 } else { 1.0 });
            PACK_CYCLES * elements.sum::<f64>() / inside.values().product::<f64>()
        };
        self.axes.iter().rev().zip(self.sweeps()).map(copying).sum()
    }
}
