//! `interchange`, `interchange(k, i, j)`: put loops in another order.
//! ```c
//! for (i = 0; i < n; i++) for (j = 0; j <= i; j++) S;
//! ```
//! becomes
//! ```c
//! for (j = 0; j < n; j++) for (i = j; i < n; i++) S;
//! ```

use super::editor::{Edited, Editor};
use super::{Block, Marks};
use crate::pragma::{Factor, Named};
use itertools::Itertools;

/// A loop that is unrolled further moves with its copies.
const MAX_JAMMED_COPIES: u32 = 64;

impl Editor<'_> {
    pub fn interchange(&mut self, order: &[Named]) -> Edited {
        for band in if order.is_empty() { self.nests_of_depth(&None, 2)? } else { self.nests_with(order)? } {
            let leaves = &self.schedule.leaves[band.leaves.clone()];
            let is_perfect = leaves.iter().map(|leaf| leaf.levels.last().map(|level| level.identity)).all_equal();
            for at in self.chosen_in(&band) {
                let leaf = &mut self.schedule.leaves[at];
                let outer_two = (band.depth..leaf.levels.len())
                    .filter(|&depth| leaf.levels[depth].is_visible())
                    .next_tuple()
                    .map(|(outer, inner)| vec![inner, outer]);
                let named =
                    order.iter().map(|name| leaf.depth_of(&name.name).filter(|depth| *depth >= band.depth)).collect();
                // A statement outside one of the loops stays as it is, and so is distributed from those that move.
                let Some(depths): Option<Vec<usize>> = (if order.is_empty() { outer_two } else { named }) else {
                    continue;
                };
                let innermost = leaf.levels.len() - 1;
                if is_perfect && depths.contains(&innermost) && depths.last() != Some(&innermost) {
                    keep_copies_innermost(&mut leaf.levels[innermost].marks);
                }
                let moved = depths.iter().map(|&depth| leaf.levels[depth].clone()).collect_vec();
                for (depth, level) in depths.into_iter().sorted().zip(moved) {
                    leaf.levels[depth] = level;
                }
            }
        }
        Ok(())
    }
}

/// An unrolled loop's name stays with the loop over the groups, so only that moves out, and its copies end up jammed.
fn keep_copies_innermost(marks: &mut Marks) {
    if let ([(_, Factor::Times(width @ ..=MAX_JAMMED_COPIES))], None) = (&marks.unrolls[..], marks.block) {
        marks.block = Some(Block { width: *width, is_vector: false });
        marks.unrolls.clear();
    }
}
