//! The clauses that only mark a loop. `legality` checks what each mark claims, and `lower` acts on it.

use super::editor::{Edited, Editor, Failure, nothing_to_do};
use super::{Band, Block, Marks};
use crate::diagnostics::{Code, Diagnostic, closest};
use crate::pragma::{Factor, Named, On};
use crate::source::Target;
use itertools::Itertools;

/// The most copies of a statement that jamming may make.
const MAX_JAMMED: u64 = 512;

impl Editor<'_> {
    pub fn unroll(&mut self, on: &On, factor: Factor) -> Edited {
        let id = self.id;
        self.mark(self.targets(on)?, |marks| marks.unrolls.push((id, factor)))
    }

    pub fn unroll_and_jam(&mut self, on: &On, width: u32) -> Edited {
        self.block(self.targets(on)?, Block { width, is_vector: false })
    }

    pub fn vectorize(&mut self, on: &On, lanes: Option<u32>) -> Edited {
        let bands = self.inner_targets(on)?;
        let sizes =
            self.accesses_in(&bands).filter(|access| !access.is_named_scalar()).filter_map(|access| access.ty.size());
        let filling = u64::from(Target::current().vector_bytes.unwrap_or(64)) / sizes.min().unwrap_or(4);
        self.block(bands, Block { width: lanes.unwrap_or(filling.max(2) as u32), is_vector: true })
    }

    fn block(&mut self, bands: Vec<Band>, block: Block) -> Edited {
        let widened = |old: Option<Block>| {
            old.map_or(block, |old| Block {
                width: old.width.saturating_mul(block.width),
                is_vector: old.is_vector || block.is_vector,
            })
        };
        self.mark(bands, |marks| marks.block = Some(widened(marks.block)))?;
        // Of two vector loops around a statement, the outer one's lanes are copies like a jammed loop's.
        let copies = |leaf: &super::Leaf| {
            let blocks = leaf.levels.iter().filter_map(|level| level.marks.block).collect_vec();
            let vector = blocks.iter().rposition(|block| block.is_vector);
            blocks
                .iter()
                .enumerate()
                .map(|(at, block)| if Some(at) == vector { block.width.div_ceil(64) } else { block.width })
                .map(u64::from)
                .fold(1, u64::saturating_mul)
        };
        match self.schedule.leaves.iter().map(copies).max() {
            Some(most) if most > MAX_JAMMED => Err(Diagnostic::new(
                Code::LimitExceeded,
                format!("a statement would be copied {most} times, and the limit is {MAX_JAMMED}"),
            )
            .into()),
            _ => Ok(()),
        }
    }

    pub fn pack(&mut self, array: &Named, on: &On) -> Edited {
        let (id, bands) = (self.id, self.targets(on)?);
        self.require_array(&bands, array)?;
        self.mark(bands, |marks| marks.packs.push((id, array.clone())))
    }

    pub fn promote(&mut self, array: &Option<Named>, on: &On) -> Edited {
        // `promote(k)` names a loop if there is one of that name.
        let is_loop = on.is_none() && array.is_some() && !matches!(self.targets(array), Err(Failure::UnknownLoop(..)));
        let (array, on) = if is_loop { (&None, array) } else { (array, on) };
        let (id, bands) = (self.id, self.inner_targets(on)?);
        array.iter().try_for_each(|array| self.require_array(&bands, array))?;
        self.mark(bands, |marks| marks.promotes.push((id, array.clone())))
    }

    pub fn prefetch(&mut self, on: &On, array: &Option<Named>, distance: u32) -> Edited {
        let (id, bands) = (self.id, self.inner_targets(on)?);
        array.iter().try_for_each(|array| self.require_array(&bands, array))?;
        self.mark(bands, |marks| marks.prefetches.push((Some(id), array.clone(), distance)))
    }

    pub fn parallel(&mut self, on: &On) -> Edited {
        let id = self.id;
        self.mark(self.targets(on)?, |marks| marks.parallel = Some(id))
    }

    /// Marks each innermost loop with one statement, whose iterations a library call then does in any order.
    pub fn idiom(&mut self, on: &On) -> Edited {
        let (id, nests) = (self.id, self.targets(on)?);
        let is_inside =
            |band: &Band| nests.iter().any(|nest| nest.leaves.contains(&band.leaves.start) && nest.depth <= band.depth);
        let (mut is_marked, mut needs_promise) = (false, false);
        for band in self.inner_targets(&None)?.into_iter().filter(is_inside) {
            for at in
                band.leaves.clone().filter(|&at| self.schedule.leaves[at].levels.len() == band.depth + 1).collect_vec()
            {
                if self.nest.statements[self.schedule.leaves[at].statement].as_transfer().is_some() {
                    self.schedule.separate(&Band { leaves: at..at + 1, depth: band.depth });
                    self.schedule.leaves[at].levels[band.depth].marks.idiom = Some(id);
                    is_marked = true;
                } else if let Some(outer) = self.multiplying_loops(at).filter(is_inside) {
                    if self.cx.promises.reassociate() {
                        self.schedule.separate(&outer);
                        self.schedule.leaves[at].levels[outer.depth].marks.multiply = Some(id);
                        is_marked = true;
                    }
                    needs_promise = true;
                }
            }
        }
        match (is_marked, needs_promise) {
            (true, _) => Ok(()),
            (_, true) => Err(Diagnostic::new(
                Code::NothingToDo,
                "BLAS would add the products up in another order, and round differently",
            )
            .help("if that is acceptable, write `reassociate idiom`, and link with a CBLAS library")
            .into()),
            _ => Err(nothing_to_do(
                "no statement only copies an element, stores a value whose bytes are all alike, or multiplies matrices",
            )),
        }
    }

    /// The outermost of a leaf's last three loops, if it accumulates a product and no other clause has a claim on them.
    fn multiplying_loops(&self, at: usize) -> Option<Band> {
        let leaf = &self.schedule.leaves[at];
        let depth = leaf.levels.len().checked_sub(3)?;
        let is_free = |marks: &Marks| marks.block.is_none() && marks.parallel.is_none() && marks.packs.is_empty();
        self.nest.statements[leaf.statement].as_product()?;
        leaf.levels[depth..].iter().all(|level| is_free(&level.marks)).then_some(Band { leaves: at..at + 1, depth })
    }

    fn accesses_in(&self, bands: &[Band]) -> impl Iterator<Item = &crate::nest::Access> {
        let leaves = bands.iter().flat_map(|band| self.chosen_in(band)).collect_vec();
        leaves.into_iter().flat_map(|leaf| &self.nest.statements[self.schedule.leaves[leaf].statement].accesses)
    }

    fn require_array(&self, bands: &[Band], array: &Named) -> Edited {
        if self.accesses_in(bands).any(|access| access.is_named(&array.name)) {
            return Ok(());
        }
        let known = self
            .accesses_in(bands)
            .filter(|access| !access.is_named_scalar())
            .flat_map(|access| &access.names)
            .map(|name| &**name)
            .unique()
            .collect_vec();
        let skip = Diagnostic::new(Code::NothingToDo, format!("the loop has no access of `{}`", array.name))
            .label(array.span, "");
        Err(match closest(&array.name, known.iter().copied()) {
            Some(near) => skip.help(format!("did you mean `{near}`?")),
            None => skip.help(format!("its arrays are: {}", known.join(", "))),
        }
        .into())
    }
}
