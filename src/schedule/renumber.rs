//! `skew`, `shift`, `shift_to`, `scale` and `normalize`: other numbers for the same iterations.
//! ```c
//! for (i = 0; i < n; i++) for (j = 0; j < m; j++) S(i, j);
//! ```
//! becomes, under `skew(j: i)`,
//! ```c
//! for (i = 0; i < n; i++) for (j = i; j < i + m; j++) S(i, j - i);
//! ```

use super::editor::{Edited, Editor};
use super::{Band, Leaf};
use crate::algebra::Poly;
use crate::pragma::On;
use crate::syntax::Expr;

impl Editor<'_> {
    /// Gives the chosen leaves of a loop new numbers, which move by `step`.
    fn renumber(&mut self, band: &Band, step: i128, value: impl Fn(&Self, usize, &Leaf) -> Poly) {
        let chosen = self.chosen_in(band);
        let step = if chosen.len() == band.leaves.len() { step } else { self.schedule.level(band).step.signum() };
        for at in chosen {
            let value = value(self, at - band.leaves.start, &self.schedule.leaves[at]);
            self.schedule.leaves[at].levels[band.depth].renumber(value);
        }
        self.schedule.levels_mut(band).for_each(|level| level.step = step);
    }

    /// `shift` and `skew` differ only in that the second means an inner loop if it names none.
    pub fn shift(&mut self, on: &On, by: &Expr, is_skew: bool) -> Edited {
        let named = self.loops_named_in(by)?;
        let distance = self.argument(by).value.clone().ok_or_else(|| self.not_affine(by))?;
        let bands = match (on, named.last()) {
            (None, Some(outer)) if is_skew => self
                .nests_of_depth(&Some(outer.clone()), 2)?
                .iter()
                .flat_map(|band| self.schedule.inside(band))
                .collect(),
            _ => self.targets(on)?,
        };
        for band in bands {
            let leaf = &self.schedule.leaves[band.leaves.start];
            let is_outer = named.iter().all(|name| leaf.depth_of(&name.name).is_some_and(|depth| depth < band.depth));
            let step = if is_outer { leaf.levels[band.depth].step } else { leaf.levels[band.depth].step.signum() };
            self.renumber(&band, step, |editor, _, leaf| {
                &leaf.levels[band.depth].value + editor.in_leaf(&distance, leaf)
            });
        }
        Ok(())
    }

    pub fn shift_to(&mut self, on: &On, start: &Expr) -> Edited {
        self.loops_named_in(start)?;
        let start = self.argument(start).value.clone().ok_or_else(|| self.not_affine(start))?;
        for band in self.targets(on)? {
            let (firsts, step) = (self.end_values(&band, false), self.schedule.level(&band).step);
            self.renumber(&band, step, |editor, at, leaf| {
                &leaf.levels[band.depth].value - &firsts[at] + editor.in_leaf(&start, leaf)
            });
        }
        Ok(())
    }

    pub fn scale(&mut self, on: &On, factor: u32) -> Edited {
        for band in self.targets(on)? {
            let step = self.schedule.level(&band).step * i128::from(factor);
            self.renumber(&band, step, |_, _, leaf| &leaf.levels[band.depth].value * i128::from(factor));
        }
        Ok(())
    }

    pub fn normalize(&mut self, on: &On) -> Edited {
        for band in self.isolated(self.targets(on)?) {
            let (firsts, step) = (self.end_values(&band, false), self.schedule.level(&band).step);
            self.renumber(&band, 1, |_, at, leaf| {
                ((&leaf.levels[band.depth].value - &firsts[at]) * step.signum()).floor(step.abs())
            });
        }
        Ok(())
    }
}
