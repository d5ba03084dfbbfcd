//! Cuts one loop's range into stretches: guarded ends, whole blocks, and narrower blocks for what those leave.

use super::frame::Frame;
use super::placed::{Placed, Site};
use super::range::{Range, bounds_of, tightest};
use crate::algebra::{Cond, Poly, Var};
use crate::isl::Set;
use crate::nest::Step;
use crate::schedule::{Block, Level};
use crate::source::Target;
use crate::syntax::build as c;
use crate::syntax::*;
use itertools::Itertools;

/// A stretch of a loop that is done by one C loop.
#[derive(Clone)]
pub struct Stretch {
    /// How many iterations it takes at a time.
    pub width: u32,
    /// Beyond the loop's own bounds.
    pub last: Poly,
    pub known: Cond,
    pub is_fringe: bool,
    /// It carries the loop's name, and its marks.
    pub is_main: bool,
    /// Its blocks never straddle a multiple of the loop's full width, counted from the first iteration.
    pub is_aligned: bool,
    /// Its vectors must leave room for lanes of this size.
    pub lane_bytes: u32,
}

/// The loop being generated.
pub struct Subject<'s, 'g> {
    pub leaves: &'s [Placed<'g>],
    pub var: &'s Var,
    pub level: &'s Level,
    pub range: &'s Range,
}

/// The widths that finish what whole blocks leave, so that few iterations run alone.
fn widths(block: Option<Block>, frame: &Frame) -> Vec<u32> {
    let Some(Block { width, is_vector }) = block else { return vec![1] };
    let half = 1 << (width / 2).max(1).ilog2();
    let narrower = match (frame.is_fringe, is_vector) {
        (true, _) => vec![],
        _ if frame.is_remainder => Vec::from_iter((width > 8).then_some(half.min(8))),
        (_, true) if half > 8 => vec![half, (half / 4).max(8), 4],
        (_, true) => vec![half, half / 2, if half == 8 { 2 } else { 0 }],
        (_, false) => vec![half],
    };
    [width].into_iter().chain(narrower.into_iter().filter(|narrow| *narrow > 1)).chain([1]).dedup().collect()
}

/// A long vector loop first takes single iterations until its first store is aligned, so that none straddles cache lines.
pub fn aligning_head(subject: &Subject, plan: &[Stretch], frame: &Frame) -> Option<(Stretch, Stmt)> {
    const LONG: i128 = 256;
    let Subject { leaves, var, level, range } = *subject;
    let is_innermost = leaves.iter().all(|leaf| leaf.loops.len() == frame.depth() + 1);
    let is_plain =
        plan[0].is_main && plan[0].known.is_true() && level.marks.parallel.is_none() && level.marks.unrolls.is_empty();
    (is_innermost && is_plain && range.step == 1 && level.marks.block?.is_vector && !frame.is_fringe).then_some(())?;
    // Blocks must stay where the panels of a packed buffer are.
    let sites = || leaves.iter().flat_map(|leaf| leaf.accesses.iter().map(move |site| (leaf, site)));
    sites().all(|(_, site)| site.original.is_some() || !site.access.place.mentions(var)).then_some(())?;
    let is_long = (&range.last - &range.first).ge(LONG - 1);
    let inside = frame.context.and(&(&range.inside & frame.lane_bounds()));
    let (_, store) = sites().find(|(leaf, Site { access, .. })| {
        let is_consecutive =
            matches!(access.place.path.last(), Some(Step::Index(index)) if index.slope(var) == Some(1));
        access.writes
            && access.certain
            && access.domain.is_true()
            && access.place.is_printable()
            && is_consecutive
            && inside.implies(&leaf.active)
    })?;
    let size = store.access.ty.size().filter(|size| *size >= 4 && frame.context.allows(&is_long))? as i64;
    let first = store
        .access
        .place
        .map(&|index| index.map_vars(&|other| frame.is_lane(other).then(Poly::zero)).substitute(var, &range.first));
    let bytes = c::bit_and(
        c::neg(c::cast(IntType::size(), first.address_to_c())),
        c::int(i64::from(Target::current().vector_bytes.unwrap_or(32)) - 1),
    );
    let count = Var::fixed(&format!("{}_unaligned", level.name()));
    let value =
        c::conditional((&plan[0].last - &range.first).ge(LONG - 1).to_c(), c::div(bytes, c::int(size)), c::int(0));
    let head = Stretch {
        width: 1,
        last: &range.first + &count - 1,
        known: Cond::TRUE,
        is_fringe: true,
        is_main: false,
        is_aligned: false,
        ..plan[0]
    };
    Some((head, c::declare(&IntType::wide().into(), count.symbol(), Some(value))))
}

pub fn plan(subject: &Subject, frame: &Frame) -> Vec<Stretch> {
    let Subject { var, level, range, .. } = *subject;
    let core = core_of(subject, frame).unwrap_or(Cond::TRUE);
    let (bounds, _) = bounds_of(&core, var);
    let (near, far) = (range.start_side(), 1 - range.start_side());
    let clipped =
        |ends: Vec<Poly>| tightest(ends.into_iter().chain([range.last.clone()]), far).expect("there is an end");
    let fringe = |last| Stretch {
        width: 1,
        last,
        known: Cond::TRUE,
        is_fringe: true,
        is_main: false,
        is_aligned: false,
        lane_bytes: 1,
    };
    let head = tightest(bounds[near].clone(), near).map(|start| fringe(clipped(vec![start - range.step.signum()])));
    let (last, is_aligned) = (clipped(bounds[far].clone()), head.is_none());
    let block = level.marks.block.filter(|block| block.width > 1);
    let divides = |width: u32| {
        let count = (&range.last - &range.first) * range.step.signum() + 1;
        core.is_true()
            && range.step.abs() == 1
            && count.is_affine()
            && frame.context.implies(&(count.le(0) | count.modulo(width.into()).equals(0)))
    };
    let mut widths = widths(block, frame);
    // A width leaves nothing over only if it also divides what the wider blocks have taken.
    let is_last =
        |at: &usize| widths[..*at].iter().all(|wider| wider.is_multiple_of(widths[*at])) && divides(widths[*at]);
    widths.truncate((0..widths.len() - 1).find(is_last).map_or(widths.len(), |at| at + 1));
    let blocks = widths.into_iter().enumerate().map(|(at, width)| Stretch {
        width,
        last: last.clone(),
        known: core.clone(),
        is_fringe: false,
        is_main: at == 0,
        is_aligned,
        lane_bytes: 1,
    });
    let tail = (!bounds[far].is_empty()).then(|| fringe(range.last.clone()));
    head.into_iter().chain(blocks).chain(tail).collect()
}

/// Bounds within which the leaves need no guards, if that leaves most of the loop and is worth copies of it.
fn core_of(subject: &Subject, frame: &Frame) -> Option<Cond> {
    let Subject { leaves, var, level, range } = *subject;
    let is_innermost = leaves.iter().all(|leaf| leaf.loops.len() == frame.depth() + 1);
    let is_plain = level.marks.extend.is_none() && level.marks.parallel.is_none() && !level.is_unrolled_fully();
    (!frame.is_fringe && is_plain && (!frame.lanes().is_empty() || (is_innermost && leaves.len() > 1))).then_some(())?;
    let inside = frame.context.and(&range.inside);
    let is_long = |set: &Set| {
        let known = set.to_cond();
        let outer = Cond::all(frame.loops.iter().map(|outer| Poly::from(outer).equals(&outer.twin())));
        Set::of(&(known.twin() & known & outer)).allows(&(Poly::from(&var.twin()) - var).ge(range.step.abs() * 3))
    };
    let mut core = Cond::TRUE;
    for active in
        leaves.iter().sorted_by_key(|leaf| std::cmp::Reverse(leaf.loops.len())).map(|leaf| &leaf.active).unique()
    {
        let runs = Set::of(active)
            .eliminate(|other| !frame.is_fixed(other) && !frame.is_lane(other) && other != var)
            .without_divisions();
        let misses = inside.and(&frame.lane_bounds()).subtract(&runs).eliminate(|other| frame.is_lane(other));
        if misses.is_empty() {
            continue;
        }
        let always = inside.subtract(&misses).given(&inside);
        let own = Cond::all(
            always
                .conjuncts()
                .iter()
                .filter(
                    |part| matches!(part, Cond::NonNegative(value) if value.slope(var).is_some_and(|slope| slope != 0)),
                )
                .cloned(),
        );
        if is_long(&inside.and(&own)) {
            core = core & own;
        }
    }
    (!core.is_true() && is_long(&inside.and(&core))).then(|| Set::of(&core).given(&inside))
}
