//! `tile(4, 8)`, `tile(i: 96, k: 256)`, `stripmine(4)`.
//! ```c
//! for (i = 0; i < n; i++) for (j = 0; j < m; j++) S;
//! ```
//! becomes
//! ```c
//! for (i_tile = 0; 4 * i_tile < n; i_tile++) for (j_tile = 0; 8 * j_tile < m; j_tile++)
//!     for (i = 4 * i_tile; i < min(n, 4 * i_tile + 4); i++) for (j = 8 * j_tile; j < min(m, 8 * j_tile + 8); j++) S;
//! ```

use super::editor::{Edited, Editor, Failure};
use super::{Band, Leaf, Level, Marks};
use crate::algebra::{Atom, Poly, Var};
use crate::isl::Set;
use crate::pragma::{Named, On};
use crate::syntax::Name;
use itertools::Itertools;

impl Editor<'_> {
    pub fn tile(&mut self, sizes: &[(On, u32)]) -> Edited {
        let names = sizes.iter().filter_map(|(on, _)| on.clone()).collect_vec();
        for band in if names.is_empty() { self.nests_of_depth(&None, sizes.len())? } else { self.nests_with(&names)? } {
            // The size for each loop of a leaf, by depth.
            let tiled = |leaf: &Leaf| -> Vec<(usize, u32)> {
                let visible = (band.depth..leaf.levels.len()).filter(|&depth| leaf.levels[depth].is_visible());
                let named = sizes.iter().filter_map(|(on, size)| {
                    Some((leaf.depth_of(&on.as_ref()?.name).filter(|depth| *depth >= band.depth)?, *size))
                });
                if names.is_empty() {
                    visible.zip(sizes.iter().map(|(_, size)| *size)).collect()
                } else {
                    named.sorted().collect()
                }
            };
            self.strip_mine(&band, &tiled);
        }
        Ok(())
    }

    /// Puts a loop over tiles outside `band` for each loop that `tiled` gives a size.
    pub fn strip_mine(&mut self, band: &Band, tiled: &dyn Fn(&Leaf) -> Vec<(usize, u32)>) {
        let mut tiles = vec![Vec::new(); self.schedule.leaves.len()];
        for inner in self
            .schedule
            .bands()
            .into_iter()
            .filter(|inner| inner.depth >= band.depth && band.leaves.contains(&inner.leaves.start))
        {
            let size_in = |leaf: usize| {
                Some((leaf, tiled(&self.schedule.leaves[leaf]).into_iter().find(|(depth, _)| *depth == inner.depth)?.1))
            };
            let members = self.chosen_in(&inner).into_iter().filter_map(size_in).collect_vec();
            if members.is_empty() {
                continue;
            }
            let (origin, identity) = (self.origin(&inner), self.schedule.fresh_identity());
            let starts = self.schedule.leaves[inner.leaves.clone()]
                .iter()
                .all(|leaf| leaf.levels[inner.depth].tile_start.is_some());
            for (at, size) in members {
                let leaf = &mut self.schedule.leaves[at];
                let names = leaf.levels[inner.depth].names.iter().map(|name| tile_name(name, leaf)).collect();
                let level = &mut leaf.levels[inner.depth];
                let (start, length) = (
                    level.tile_start.clone().filter(|_| starts).unwrap_or(origin.clone()),
                    level.group_step() * i128::from(size),
                );
                // { S[.., i, ..] -> floor((i - start) / length) }, counting up whichever way the loop runs.
                let value = ((&level.value - &start) * length.signum()).floor(length.abs());
                (level.tile_start, level.marks.extend) = (Some(start + &value * length), None);
                tiles[at].push(Level {
                    identity,
                    value,
                    step: 1,
                    tile_start: None,
                    names,
                    marks: Marks::default(),
                    ..level.clone()
                });
            }
        }
        for (leaf, tiles) in self.schedule.leaves.iter_mut().zip(tiles).filter(|(_, tiles)| !tiles.is_empty()) {
            leaf.levels.splice(band.depth..band.depth, tiles);
        }
    }

    /// The loop's first value over the whole nest, where that is a plain sum of parameters.
    fn origin(&self, band: &Band) -> Poly {
        let (sign, first) = (self.schedule.level(band).step.signum(), Var::iterator("first"));
        let values = self.schedule.leaves[band.leaves.clone()].iter().map(|leaf| {
            Set::of(&(self.range(leaf, band.depth) & (&leaf.levels[band.depth].value * sign).equals(&first)))
                .eliminate(|var| !var.is_param() && *var != first)
        });
        let least = Set::union_of(values).least(&(&first).into(), Var::is_param);
        least
            .filter(|least| !least.any_monomial(|monomial| monomial.iter().any(|atom| !matches!(atom, Atom::Var(_)))))
            .unwrap_or_default()
            * sign
    }

    /// The loops that have at least `depth` loops nested in them, themselves included.
    pub fn nests_of_depth(&self, on: &On, depth: usize) -> Result<Vec<Band>, Failure> {
        let targets = self.targets(on)?;
        let is_deep = |band: &&Band| {
            self.chosen_in(band).iter().any(|&leaf| {
                self.schedule.leaves[leaf].levels[band.depth..].iter().filter(|level| level.is_visible()).count()
                    >= depth
            })
        };
        let deep = targets.iter().filter(is_deep).cloned().collect_vec();
        if deep.is_empty() { Err(self.too_shallow(&targets[0], depth)) } else { Ok(deep) }
    }

    /// The outermost of the named loops, in each nest that has all of them.
    pub fn nests_with(&self, names: &[Named]) -> Result<Vec<Band>, Failure> {
        let mut bands = Vec::new();
        for name in names {
            bands.extend(self.targets(&Some(name.clone())).map_err(|failure| match failure {
                Failure::Uncounted(at)
                    if names.len() > 1 && names.iter().any(|other| self.targets(&Some(other.clone())).is_ok()) =>
                {
                    self.nest.uncounted[at].cause.clone().into()
                }
                failure => failure,
            })?);
        }
        let has_all = |band: &&Band| {
            self.chosen_in(band).iter().any(|&leaf| {
                names.iter().all(|name| {
                    self.schedule.leaves[leaf].depth_of(&name.name).is_some_and(|depth| depth >= band.depth)
                })
            })
        };
        let nests = bands.iter().filter(has_all).sorted_by_key(|band| band.leaves.start).dedup().cloned().collect_vec();
        let list = names.iter().map(|name| format!("`{}`", name.name)).join(", ");
        if nests.is_empty() {
            Err(super::editor::nothing_to_do(format!("no statement is inside all of {list}")))
        } else {
            Ok(nests)
        }
    }
}

fn tile_name(name: &Name, leaf: &Leaf) -> Name {
    let candidates = (1..).map(|count| if count == 1 { format!("{name}_tile") } else { format!("{name}_tile{count}") });
    candidates.into_iter().find(|candidate| leaf.depth_of(candidate).is_none()).expect("names never run out").into()
}
