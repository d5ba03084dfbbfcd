//! `nonsingular([[0, 1], [1, 0]])`: number the iterations of nested loops by an invertible matrix.
//! ```c
//! for (i = 0; i < n; i++) for (j = 0; j < m; j++) S(i, j);
//! ```
//! becomes, under `nonsingular([[1, 1], [0, 1]])`,
//! ```c
//! for (i = 0; i < n + m - 1; i++) for (j = max(0, i - n + 1); j < min(m, i + 1); j++) S(i - j, j);
//! ```

use super::editor::{Edited, Editor};
use crate::algebra::Poly;
use crate::pragma::On;
use std::collections::HashMap;

impl Editor<'_> {
    pub fn nonsingular(&mut self, on: &On, matrix: &[Vec<i64>]) -> Edited {
        let size = matrix.len();
        let mut identities = HashMap::new();
        for band in self.nests_of_depth(on, size)? {
            for at in self.chosen_in(&band) {
                let Some(old) = self.schedule.leaves[at].levels.get(band.depth..band.depth + size).map(<[_]>::to_vec)
                else {
                    continue;
                };
                for (index, row) in matrix.iter().enumerate() {
                    let value: Poly = old
                        .iter()
                        .map(|level| level.value.clone())
                        .chain([1.into()])
                        .zip(row)
                        .map(|(value, &k)| value * i128::from(k))
                        .sum();
                    if value == old[index].value {
                        continue;
                    }
                    let used: Vec<_> = old.iter().zip(row).filter(|(_, k)| **k != 0).map(|(level, _)| level).collect();
                    let key = (index, used.iter().map(|level| level.identity).collect::<Vec<_>>());
                    let identity = *identities.entry(key).or_insert_with(|| self.schedule.fresh_identity());
                    let level = &mut self.schedule.leaves[at].levels[band.depth + index];
                    level.renumber(value);
                    (level.identity, level.step) = (identity, used[0].step.signum());
                }
            }
        }
        Ok(())
    }
}
