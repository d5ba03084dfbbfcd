//! `distribute`: a loop for each group of statements that depend on each other in a cycle.
//! ```c
//! for (i = 0; i < n; i++) { A; B; }
//! ```
//! becomes
//! ```c
//! for (i = 0; i < n; i++) A;
//! for (i = 0; i < n; i++) B;
//! ```

use super::Band;
use super::dependence::{depends, share_cell};
use super::editor::{Edited, Editor};
use crate::diagnostics::{Code, Diagnostic};
use crate::pragma::On;
use itertools::Itertools;
use petgraph::Incoming;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

impl Editor<'_> {
    pub fn distribute(&mut self, on: &On) -> Edited {
        let (bands, mut is_split) = (self.targets(on)?, false);
        for band in &bands {
            // The users of a temporary stay together, unless that leaves nothing to split: parting them takes a buffer.
            let groups = Some(self.groups(band, true))
                .filter(|groups| groups.len() > 1)
                .unwrap_or_else(|| self.groups(band, false));
            is_split |= groups.len() > 1;
            let reordered = groups.iter().flatten().map(|&at| self.schedule.leaves[at].clone()).collect_vec();
            self.schedule.leaves.splice(band.leaves.clone(), reordered);
            groups.iter().fold(band.leaves.start, |start, group| {
                self.schedule.separate(&Band { leaves: start..start + group.len(), depth: band.depth });
                start + group.len()
            });
        }
        let why = if bands.iter().all(|band| band.leaves.len() == 1) {
            "the loop has one statement"
        } else {
            "the loop's statements all depend on each other in a cycle"
        };
        if is_split {
            Ok(())
        } else {
            Err(Diagnostic::new(Code::NothingToDo, why).label(self.schedule.level(&bands[0]).span, "").into())
        }
    }

    /// The loop's leaves as strongly connected components, in source order as far as dependences allow.
    fn groups(&self, band: &Band, tie_cells: bool) -> Vec<Vec<usize>> {
        let mut graph = DiGraphMap::<usize, ()>::new();
        band.leaves.clone().for_each(|leaf| _ = graph.add_node(leaf));
        for (a, b) in band.leaves.clone().cartesian_product(band.leaves.clone()).filter(|(a, b)| a != b) {
            let [first, second] = [a, b].map(|at| &self.schedule.leaves[at]);
            let stay_together =
                self.has_only() && !self.is_chosen(first) && !self.is_chosen(second) && a.abs_diff(b) == 1;
            if stay_together
                || (tie_cells && share_cell(self.nest, first, second))
                || depends(self.schedule, self.nest, self.cx, [a, b], band.depth, false)
            {
                graph.add_edge(a, b, ());
            }
        }
        let mut pending = kosaraju_scc(&graph)
            .into_iter()
            .map(|group| group.into_iter().sorted().collect_vec())
            .sorted()
            .collect_vec();
        let (mut ordered, mut is_placed) = (Vec::<Vec<usize>>::new(), vec![false; band.leaves.end]);
        while !pending.is_empty() {
            ordered.last().into_iter().flatten().for_each(|&leaf| is_placed[leaf] = true);
            let waits = |group: &Vec<usize>| {
                let mut sources = group.iter().flat_map(|&leaf| graph.neighbors_directed(leaf, Incoming));
                sources.any(|source| !is_placed[source] && group.binary_search(&source).is_err())
            };
            let ready = pending.iter().position(|group| !waits(group)).expect("components form no cycle");
            ordered.push(pending.remove(ready));
        }
        ordered
    }
}
