//! `interchange`, `interchange(k, i, j)`: put loops in another order.
//! ```c
//! for (i = 0; i < n; i++) for (j = 0; j <= i; j++) S;
//! ```
//! becomes
//! ```c
//! for (j = 0; j < n; j++) for (i = j; i < n; i++) S;
//! ```

use super::editor::{Edited, Editor};
use crate::pragma::Named;
use itertools::Itertools;

impl Editor<'_> {
    pub fn interchange(&mut self, order: &[Named]) -> Edited {
        for band in if order.is_empty() { self.nests_of_depth(&None, 2)? } else { self.nests_with(order)? } {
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
                let moved = depths.iter().map(|&depth| leaf.levels[depth].clone()).collect_vec();
                for (depth, level) in depths.into_iter().sorted().zip(moved) {
                    leaf.levels[depth] = level;
                }
            }
        }
        Ok(())
    }
}
