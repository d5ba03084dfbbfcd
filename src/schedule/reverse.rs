//! `reverse`, `reverse(j)`: run a loop backwards.
//! ```c
//! for (i = 0; i < 8; i++) S;
//! ```
//! becomes
//! ```c
//! for (i = 7; i >= 0; i--) S;
//! ```

use super::editor::{Edited, Editor};
use crate::pragma::On;

impl Editor<'_> {
    pub fn reverse(&mut self, on: &On) -> Edited {
        for band in self.isolated(self.targets(on)?) {
            let level = self.schedule.level(&band);
            // The name belongs to the loop over the groups, and each group keeps its own order.
            if level.group_step() != level.step {
                self.strip_mine(&band, &|_| vec![(band.depth, 1)]);
                for leaf in &mut self.schedule.leaves[band.leaves.clone()] {
                    leaf.levels[band.depth].names = std::mem::take(&mut leaf.levels[band.depth + 1].names);
                }
            }
            for level in self.schedule.levels_mut(&band) {
                (level.step, level.tile_start) = (-level.step, None);
            }
        }
        Ok(())
    }
}
