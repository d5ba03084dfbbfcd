//! `fuse`, `fuse(3)`: merge neighbouring loops, aligned by their iterators' values.
//! ```c
//! for (i = 0; i < n; i++) A;
//! for (j = 1; j < m; j++) B;
//! ```
//! becomes
//! ```c
//! for (i = 0; i < max(n, m); i++) { if (i < n) A; if (1 <= i && i < m) B; }
//! ```

use super::dependence::depends;
use super::editor::{Edited, Editor, nothing_to_do};
use super::{Band, Level};
use crate::algebra::gcd;
use crate::pragma::On;
use itertools::Itertools;

impl Editor<'_> {
    pub fn fuse(&mut self, on: &On, count: Option<u32>) -> Edited {
        let (targets, candidates) = (self.targets(on)?, self.candidates());
        let are_siblings = |a: &Band, b: &Band| {
            a.depth == b.depth && self.schedule.shared_depth(a.leaves.start, b.leaves.start) >= a.depth
        };
        let group = |named: &[Band]| {
            let following = candidates
                .iter()
                .filter(|band| are_siblings(&named[0], band) && band.leaves.start >= named[0].leaves.start);
            let all = if named.len() > 1 {
                named.to_vec()
            } else {
                following.take(count.unwrap_or(2) as usize).cloned().collect()
            };
            all.into_iter().take(count.map_or(usize::MAX, |count| count as usize)).collect_vec()
        };
        let groups = targets
            .chunk_by(are_siblings)
            .map(group)
            .filter(|group| group.len() >= count.unwrap_or(2) as usize)
            .collect_vec();
        if groups.is_empty() {
            let uncounted = self.nest.uncounted.iter().find(|other| {
                self.scope.contains(other.span) && !self.schedule.level(&targets[0]).span.contains(other.span)
            });
            return Err(uncounted.map_or_else(
                || nothing_to_do("too few loops follow this one in its block"),
                |other| other.cause.clone().into(),
            ));
        }
        groups.iter().for_each(|group| self.merge(group));
        Ok(())
    }

    fn merge(&mut self, group: &[Band]) {
        let (first, depth) = (self.schedule.level(&group[0]).clone(), group[0].depth);
        let step = group.iter().map(|band| self.schedule.level(band).step).fold(0, gcd) * first.step.signum();
        let span = group.iter().fold(first.span, |span, band| span.to(self.schedule.level(band).span));
        // The marks of the absorbed loops carry over where the first has none.
        let marks =
            group.iter().map(|band| self.schedule.level(band).marks.clone()).reduce(|kept, other| super::Marks {
                block: kept.block.or(other.block),
                unrolls: if kept.unrolls.is_empty() { other.unrolls } else { kept.unrolls },
                coalesce: None,
                parallel: kept.parallel.or(other.parallel),
                idiom: None,
                multiply: None,
                extend: kept.extend.or(other.extend),
                packs: [kept.packs, other.packs].concat(),
                promotes: [kept.promotes, other.promotes].concat(),
                prefetches: [kept.prefetches, other.prefetches].concat(),
            });
        let fused = Level {
            step,
            span,
            marks: marks.expect("a group has loops"),
            is_fused: true,
            identity: self.schedule.fresh_identity(),
            ..first
        };
        let all = group[0].leaves.start..group[group.len() - 1].leaves.end;
        let (members, between): (Vec<usize>, Vec<usize>) =
            all.clone().partition(|leaf| group.iter().any(|band| band.leaves.contains(leaf)));
        // What stands between the loops goes before them, unless it needs what the earlier ones did.
        let stays = between.iter().position(|&other| {
            members.iter().any(|&member| {
                member < other && depends(self.schedule, self.nest, self.cx, [member, other], depth, true)
            })
        });
        let (before, after) = between.split_at(stays.unwrap_or(between.len()));
        for &member in &members {
            let level = &mut self.schedule.leaves[member].levels[depth];
            *level = Level { value: level.value.clone(), source: level.source, tile_start: None, ..fused.clone() };
        }
        let reordered =
            before.iter().chain(&members).chain(after).map(|&at| self.schedule.leaves[at].clone()).collect_vec();
        self.schedule.leaves.splice(all, reordered);
    }
}
