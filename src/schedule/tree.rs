//! The schedule: for each statement, the loops around it and its number in each.
//!
//! It is a tree in flat form. Consecutive leaves that agree on the identities of their first levels share those loops,
//! so an edit that gives some leaves other levels distributes them from their neighbours with no further work.

use crate::algebra::{Cond, Poly, Var};
use crate::nest::{LoopId, Nest};
use crate::pragma::{Factor, Named};
use crate::source::Span;
use crate::syntax::Name;
use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone)]
pub struct Schedule {
    pub leaves: Vec<Leaf>,
    identities: usize,
}

/// A statement, or a part of its iterations.
#[derive(Clone)]
pub struct Leaf {
    pub statement: usize,
    /// What `split` and `peel` have confined it to.
    pub cut: Cond,
    pub levels: Vec<Level>,
}

#[derive(Clone)]
pub struct Level {
    pub identity: usize,
    /// In the statement's own dimensions.
    pub value: Poly,
    /// Its sign is the loop's direction.
    pub step: i128,
    /// The value at which the tile around it starts.
    pub tile_start: Option<Poly>,
    pub source: LoopId,
    pub names: Vec<Name>,
    pub span: Span,
    pub is_peeled: bool,
    /// `fuse` made it of several loops.
    pub is_fused: bool,
    pub marks: Marks,
}

/// The number of a clause among its nest's.
pub type ClauseId = usize;

/// What lowering is to do with a loop.
#[derive(Clone, Default)]
pub struct Marks {
    pub block: Option<Block>,
    pub unrolls: Vec<(ClauseId, Factor)>,
    pub coalesce: Option<usize>,
    pub parallel: Option<ClauseId>,
    pub idiom: Option<ClauseId>,
    /// This loop and the two inside it multiply matrices, which a library does in any order.
    pub multiply: Option<ClauseId>,
    /// The range to cover too, from the first to before the second.
    pub extend: Option<(Poly, Poly)>,
    pub packs: Vec<(ClauseId, Named)>,
    pub promotes: Vec<(ClauseId, Option<Named>)>,
    /// Those with no clause are hints of our own.
    pub prefetches: Vec<(Option<ClauseId>, Option<Named>, u32)>,
}

/// Runs up to `width` consecutive iterations together, each innermost statement for all of them before the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Block {
    pub width: u32,
    pub is_vector: bool,
}

/// One loop of the tree: the level at this depth of these leaves.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Band {
    pub leaves: Range<usize>,
    pub depth: usize,
}

/// What a loop's body is made of.
pub enum Child {
    Loop(Band),
    /// Consecutive statements.
    Run(Range<usize>),
}

impl Schedule {
    pub fn original(nest: &Nest, ids: &[(Span, Named)]) -> Schedule {
        let level = |&source: &LoopId| {
            let looped = nest.source_loop(source);
            let given = ids.iter().filter(|(span, _)| *span == looped.span).map(|(_, id)| id.name.clone());
            let names = looped.names.iter().cloned().chain(given).collect();
            let (value, step, span) = (looped.value.clone(), looped.step, looped.span);
            Level {
                identity: source.0,
                value,
                step,
                tile_start: None,
                source,
                names,
                span,
                is_peeled: looped.is_hidden,
                is_fused: false,
                marks: Marks::default(),
            }
        };
        let leaves = nest.statements.iter().enumerate().map(|(statement, raised)| Leaf {
            statement,
            cut: Cond::TRUE,
            levels: raised.at.loops.iter().map(level).collect(),
        });
        Schedule { leaves: leaves.collect(), identities: nest.loops.len() }
    }

    pub fn fresh_identity(&mut self) -> usize {
        self.identities += 1;
        self.identities
    }

    /// The children of the loop that these leaves share at `depth - 1`.
    pub fn children(&self, leaves: Range<usize>, depth: usize) -> Vec<Child> {
        let identity = |leaf: &Leaf| leaf.levels.get(depth).map(|level| level.identity);
        let mut start = leaves.start;
        let child = |group: &[Leaf]| {
            start += group.len();
            let leaves = start - group.len()..start;
            if identity(&group[0]).is_some() { Child::Loop(Band { leaves, depth }) } else { Child::Run(leaves) }
        };
        self.leaves[leaves].chunk_by(|a, b| identity(a) == identity(b)).map(child).collect()
    }

    pub fn loops_in(&self, leaves: Range<usize>, depth: usize) -> Vec<Band> {
        self.children(leaves, depth)
            .into_iter()
            .filter_map(|child| if let Child::Loop(band) = child { Some(band) } else { None })
            .collect()
    }

    pub fn outermost(&self) -> Vec<Band> {
        self.loops_in(0..self.leaves.len(), 0)
    }

    pub fn inside(&self, band: &Band) -> Vec<Band> {
        self.loops_in(band.leaves.clone(), band.depth + 1)
    }

    /// Every loop, each before those inside it.
    pub fn bands(&self) -> Vec<Band> {
        let (mut pending, mut all) = (self.outermost(), Vec::new());
        pending.reverse();
        while let Some(band) = pending.pop() {
            pending.extend(self.inside(&band).into_iter().rev());
            all.push(band);
        }
        all
    }

    pub fn level(&self, band: &Band) -> &Level {
        &self.leaves[band.leaves.start].levels[band.depth]
    }

    pub fn levels_mut(&mut self, band: &Band) -> impl Iterator<Item = &mut Level> {
        let depth = band.depth;
        self.leaves[band.leaves.clone()].iter_mut().map(move |leaf| &mut leaf.levels[depth])
    }

    /// Makes these leaves' loop at this depth a loop of its own, and those inside it too: a later clause may bring one
    /// of them beside its former other half.
    pub fn separate(&mut self, band: &Band) {
        let identity = self.fresh_identity();
        self.levels_mut(band).for_each(|level| level.identity = identity);
        let mut renamed = HashMap::new();
        let inner = self.leaves[band.leaves.clone()].iter_mut().flat_map(|leaf| &mut leaf.levels[band.depth + 1..]);
        for level in inner {
            let fresh = identity + 1 + renamed.len();
            level.identity = *renamed.entry(level.identity).or_insert(fresh);
        }
        self.identities += renamed.len();
    }

    /// How many loops two leaves share.
    pub fn shared_depth(&self, a: usize, b: usize) -> usize {
        let shared = |pair: &[Leaf]| {
            pair[0].levels.iter().zip(&pair[1].levels).take_while(|(a, b)| a.identity == b.identity).count()
        };
        self.leaves[a.min(b)..=a.max(b)].windows(2).map(shared).min().unwrap_or(self.leaves[a].levels.len())
    }
}

impl Leaf {
    pub fn domain(&self, nest: &Nest) -> Cond {
        &nest.statements[self.statement].at.domain & &self.cut
    }

    /// The depth of its innermost loop of this name.
    pub fn depth_of(&self, name: &str) -> Option<usize> {
        self.levels.iter().rposition(|level| level.is_named(name))
    }

    /// Each of `vars` equals the leaf's number in the loop at the same depth.
    pub fn numbered(&self, vars: &[Var]) -> Cond {
        Cond::all(self.levels.iter().zip(vars).map(|(level, var)| level.value.equals(var)))
    }
}

impl Level {
    pub fn name(&self) -> &str {
        self.names.first().map_or("k", |name| name)
    }

    pub fn is_unrolled_fully(&self) -> bool {
        self.marks.unrolls.iter().any(|(_, factor)| *factor == Factor::Full)
    }

    /// Whether clauses still see it as a loop.
    pub fn is_visible(&self) -> bool {
        !self.is_peeled && !self.is_unrolled_fully()
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.is_visible() && self.names.iter().any(|own| **own == *name)
    }

    /// How far its value moves in what clauses see as one iteration: a whole group, once it is blocked or unrolled.
    pub fn group_step(&self) -> i128 {
        let unrolled = self
            .marks
            .unrolls
            .iter()
            .map(|(_, factor)| if let Factor::Times(times) = factor { i128::from(*times) } else { 1 });
        unrolled.fold(self.step * self.marks.block.map_or(1, |block| i128::from(block.width)), i128::saturating_mul)
    }

    pub fn renumber(&mut self, value: Poly) {
        let shift = Some(&value - &self.value).filter(Poly::is_invariant);
        self.marks.extend = self.marks.extend.take().zip(shift).map(|((low, high), by)| (low + &by, high + &by));
        (self.value, self.tile_start) = (value, None);
    }
}
