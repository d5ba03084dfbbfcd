//! A block with more sums than the target has vector registers runs in passes: each takes a part of the block that
//! fits through the loop inside. So a pragma that was sized for AVX-512 doesn't spill on AVX2.
//!
//! This needs no check of its own, since a blocked loop is right for any grouping of its iterations.

use crate::algebra::Poly;
use crate::nest::{Access, Nest, Root};
use crate::pragma::Named;
use crate::schedule::{Band, Level, Schedule};
use itertools::{Itertools, iproduct};

/// What x86 has, short of AVX-512.
const REGISTERS: u32 = 16;

/// How many steps ahead a pass asks for its rows.
const PREFETCH_DISTANCE: u32 = 8;

/// One pass of the block around an innermost loop.
struct Pass {
    /// For the blocked loops, by their depth.
    widths: Vec<(usize, u32)>,
    /// The arrays of which each step reads a piece of another row. That is too short for the processor to foresee.
    strided: Vec<Named>,
}

/// The schedule with each such block narrowed to one pass; `None` if all fit.
pub fn in_passes(schedule: &Schedule, nest: &Nest, vector_bytes: u32) -> Option<Schedule> {
    let (bands, mut fitted) = (schedule.bands(), None);
    for inner in bands.iter().filter(|band| schedule.inside(band).is_empty()) {
        let Some(pass) = Pass::of(fitted.as_ref().unwrap_or(schedule), inner, nest, vector_bytes) else { continue };
        let fitted = fitted.get_or_insert_with(|| schedule.clone());
        for (depth, width) in pass.widths {
            let around = bands.iter().find(|band| band.depth == depth && band.leaves.contains(&inner.leaves.start));
            let levels = fitted.levels_mut(around.expect("the inner loop has that level"));
            levels.flat_map(|level| &mut level.marks.block).for_each(|block| block.width = width);
        }
        for level in fitted.levels_mut(inner).filter(|level| level.marks.prefetches.is_empty()) {
            level.marks.prefetches =
                pass.strided.iter().map(|array| (None, Some(array.clone()), PREFETCH_DISTANCE)).collect();
        }
    }
    fitted
}

impl Pass {
    /// `None` if the loop's sums fit as they are.
    fn of(schedule: &Schedule, inner: &Band, nest: &Nest, vector_bytes: u32) -> Option<Pass> {
        let leaves = &schedule.leaves[inner.leaves.clone()];
        let (summing, outer) = leaves[0].levels.split_last()?;
        let blocks = outer.iter().enumerate().filter_map(|(depth, level)| Some((depth, level, level.marks.block?)));
        let (vectors, jams): (Vec<_>, Vec<_>) = blocks.partition(|(_, _, block)| block.is_vector);
        let (&[(vector_depth, vector, lanes)], [] | [_]) = (&vectors[..], &jams[..]) else { return None };
        let is_promoted = leaves[0].levels[vector_depth..].iter().any(|level| !level.marks.promotes.is_empty());
        let is_sum = |access: &&Access| {
            access.writes
                && (is_promoted || matches!(access.place.root, Root::Cell(_)))
                && !moves(access, summing, nest)
                && moves(access, vector, nest)
                && jams.iter().all(|(_, jam, _)| moves(access, jam, nest))
        };
        let accesses = || leaves.iter().flat_map(|leaf| &nest.statements[leaf.statement].accesses);
        let sums = accesses().filter(is_sum).unique_by(|access| &access.place).collect_vec();
        let chunk = (vector_bytes / sums.iter().filter_map(|sum| sum.ty.size()).max()? as u32).max(1);
        let (rows, columns) = (jams.first().map_or(1, |(_, _, block)| block.width), lanes.width / chunk);
        let is_plain = summing.marks.block.is_none()
            && lanes.width.is_multiple_of(chunk)
            && vectors.iter().chain(&jams).all(|(_, level, _)| level.marks.unrolls.is_empty());
        let held = |rows: u32, columns: u32| rows * columns * sums.len() as u32;
        (is_plain && held(rows, columns) > REGISTERS).then_some(())?;

        // A step loads a value for each row and a vector for each column. It holds all of the fewer and one of the
        // others, and gcc reloads them for each use unless a register is left over.
        let (rows, columns) = iproduct!(1..=rows, (1..=columns).filter(|part| columns.is_multiple_of(*part)))
            .filter(|&(rows, columns)| held(rows, columns) + rows.min(columns) + 1 < REGISTERS)
            .max_by_key(|&(rows, columns)| (1024 * rows * columns / (rows + columns), rows))?;
        let is_strided = |access: &&Access| {
            let mut packs = leaves[0].levels.iter().flat_map(|level| &level.marks.packs);
            let slides = |index: &Poly| summing.value.vars().iter().any(|var| index.slope(var) == Some(1));
            moves(access, vector, nest)
                && moves(access, summing, nest)
                && !access.is_named_scalar()
                && !access
                    .place
                    .any_poly(|index| slides(index) && index.vars().iter().any(|var| vector.value.mentions(var)))
                && !packs.any(|(_, array)| access.is_named(&array.name))
        };
        Some(Pass {
            widths: jams.iter().map(|(depth, ..)| (*depth, rows)).chain([(vector_depth, columns * chunk)]).collect(),
            strided: accesses().filter(is_strided).map(Access::name).unique().map(Named::generated).collect(),
        })
    }
}

fn moves(access: &Access, level: &Level, nest: &Nest) -> bool {
    level.value.any_var(|var| {
        !var.is_param()
            && match access.place.root {
                Root::Cell(cell) => nest.dimensions(&nest.cell(cell).loops).contains(var),
                _ => access.place.mentions(var),
            }
    })
}
