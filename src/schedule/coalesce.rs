//! `coalesce`, `coalesce(2)`: marks perfectly nested loops to become one.
//! ```c
//! for (i = 0; i < n; i++) for (j = 0; j < m; j++) S(i, j);
//! ```
//! becomes
//! ```c
//! for (flat = 0; flat < n * m; flat++) S(flat / m, flat % m);
//! ```

use super::editor::{Edited, Editor};
use super::{Band, Child};
use crate::diagnostics::{Code, Diagnostic};
use crate::pragma::On;

impl Editor<'_> {
    pub fn coalesce(&mut self, on: &On, count: Option<u32>) -> Edited {
        let wanted = count.unwrap_or(2) as usize;
        let bands = self.nests_of_depth(on, wanted)?;
        let mut is_marked = false;
        for band in self.isolated(bands.clone()) {
            let depth = self.perfect_depth(&band);
            if depth >= wanted {
                self.schedule
                    .levels_mut(&band)
                    .for_each(|level| level.marks.coalesce = Some(count.map_or(depth, |_| wanted)));
                is_marked = true;
            }
        }
        if is_marked {
            return Ok(());
        }
        let leaves = &self.schedule.leaves[bands[0].leaves.clone()];
        let between = leaves
            .iter()
            .find(|leaf| leaf.levels.len() < bands[0].depth + wanted)
            .map(|leaf| self.nest.statements[leaf.statement].body.span);
        let skip = Diagnostic::new(
            Code::NothingToDo,
            "the loops aren't perfectly nested, or one of them is already unrolled or blocked",
        );
        Err(skip
            .label(between.unwrap_or_default(), "this stands between them")
            .help("`distribute` first, or move the statement into the inner loop")
            .into())
    }

    fn perfect_depth(&self, band: &Band) -> usize {
        let level = self.schedule.level(band);
        if level.group_step() != level.step || !level.is_visible() || level.marks.coalesce.is_some() {
            return 0;
        }
        match &self.schedule.children(band.leaves.clone(), band.depth + 1)[..] {
            [Child::Loop(inner)]
                if level.marks.packs.is_empty() && self.schedule.level(inner).marks.parallel.is_none() =>
            {
                1 + self.perfect_depth(inner)
            }
            _ => 1,
        }
    }
}
