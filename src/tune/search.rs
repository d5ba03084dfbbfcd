//! Picks the next point to measure: a pattern search around the best so far, which in the end visits every point.

use super::space::{Point, Space};
use indexmap::IndexMap;
use itertools::{Itertools, iproduct};

/// A smaller gain may be noise, and isn't worth starting again from.
const WORTHWHILE: f64 = 0.98;

pub struct Search<'a> {
    space: &'a Space,
    /// Seconds; infinite for a rejected point.
    times: IndexMap<Point, f64>,
    centre: Point,
    /// The move that led to the centre, to be tried again.
    momentum: Vec<(usize, isize)>,
}

impl<'a> Search<'a> {
    pub fn new(space: &'a Space) -> Search<'a> {
        Search { space, times: IndexMap::new(), centre: space.start(), momentum: Vec::new() }
    }

    pub fn record(&mut self, point: Point, seconds: Option<f64>) {
        let seconds = seconds.unwrap_or(f64::INFINITY);
        if self.times.get(&self.centre).is_some_and(|centre| seconds < centre * WORTHWHILE) {
            let steps = point.iter().zip(&self.centre).map(|(&new, &old)| new as isize - old as isize);
            self.momentum = steps.enumerate().filter(|(_, step)| *step != 0).collect();
            self.centre = point.clone();
        }
        self.times.insert(point, seconds);
    }

    /// The points that passed, fastest first.
    pub fn ranking(&self) -> Vec<(&Point, f64)> {
        self.by_time().filter(|(_, seconds)| seconds.is_finite()).collect()
    }

    fn by_time(&self) -> impl Iterator<Item = (&Point, f64)> {
        self.times.iter().map(|(point, &seconds)| (point, seconds)).sorted_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// `None` once every point is measured.
    pub fn next_point(&self) -> Option<Point> {
        let centres = std::iter::once(&self.centre).chain(self.by_time().map(|(point, _)| point));
        let moves = self.moves();
        iproduct!(centres, &moves)
            .filter_map(|(centre, steps)| self.moved(centre, steps))
            .find(|point| !self.times.contains_key(point))
    }

    /// The most promising first.
    fn moves(&self) -> Vec<Vec<(usize, isize)>> {
        let knobs = &self.space.knobs;
        // The knobs take turns, so that the first doesn't use up the budget.
        let first = self.momentum.last().map_or(0, |(knob, _)| knob + 1);
        let turns = || (0..knobs.len()).map(|turn| (first + turn) % knobs.len());
        let sizes = || turns().filter(|&knob| knobs[knob].is_ordered);
        let anywhere = |knob: usize| {
            (1..knobs[knob].choices.len() as isize).flat_map(move |far| [vec![(knob, far)], vec![(knob, -far)]])
        };
        let by = |far: isize| iproduct!(sizes(), [far, -far]).map(|step| vec![step]);
        // The sides of a tile or of a register block trade off against each other.
        let pairs =
            iproduct!(sizes().collect_vec().into_iter().array_combinations(), [(1, -1), (-1, 1), (1, 1), (-1, -1)]);
        ([Vec::new(), self.momentum.clone()].into_iter())
            .chain(turns().filter(|&knob| !knobs[knob].is_ordered).flat_map(anywhere))
            .chain(by(2))
            .chain(by(1))
            .chain(by(4))
            .chain(pairs.map(|([a, b], (step_a, step_b))| vec![(a, step_a), (b, step_b)]))
            .chain(sizes().flat_map(anywhere))
            .collect()
    }

    fn moved(&self, from: &Point, steps: &[(usize, isize)]) -> Option<Point> {
        let mut point = from.clone();
        for &(knob, step) in steps {
            point[knob] =
                point[knob].checked_add_signed(step).filter(|&choice| choice < self.space.knobs[knob].choices.len())?;
        }
        Some(point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    /// The cost of the best point found within the budget, and the number of trials.
    fn search(clauses: &str, budget: usize, cost: impl Fn(&[f64]) -> Option<f64>) -> (f64, usize) {
        let space = Space::new(&Source::new(format!("#pragma hlo {clauses}\n").into()), &|_, _| Vec::new(), &[]);
        let mut search = Search::new(&space);
        while let Some(point) = search.next_point().filter(|_| search.times.len() < budget) {
            let sizes: Vec<f64> = space.edits(&point).map(|(_, size)| size.parse().unwrap()).collect();
            search.record(point, cost(&sizes));
        }
        (search.ranking()[0].1, search.times.len())
    }

    #[test]
    fn five_sizes_with_a_register_limit_are_found_in_sixty_trials() {
        let (best, _) = search("tile(i: ?, j: ?, k: ?) unroll_and_jam(i: ?) vectorize(j: ?)", 60, |sizes| {
            let off = |size: f64, ideal: f64| (size / ideal).ln().abs();
            let (rows, vectors) = (sizes[3], sizes[4] / 4.0);
            let spills = if rows * vectors > 12.0 { 2.0 } else { 1.0 };
            let tiles = 1.0 + 0.1 * (off(sizes[0], 256.0) + off(sizes[1], 24.0) + off(sizes[2], 256.0));
            Some(tiles * spills * (1.0 / rows + 1.0 / vectors) / (1.0 / 4.0 + 1.0 / 3.0))
        });
        assert!(best < 1.05, "{best}");
    }

    #[test]
    fn a_small_space_is_searched_in_full_even_if_most_points_are_rejected() {
        let only_one = |sizes: &[f64]| (sizes == [16.0, 5.0]).then_some(1.0);
        assert_eq!(search("unroll(i: ?, j: ?{2, 3, 5})", 100, only_one), (1.0, 24));
    }
}
