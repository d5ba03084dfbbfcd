//! Hands a clause to its file, and finds the loops, statements and values that it names.

use super::mapping::Mapping;
use super::*;
use crate::algebra::{Cond, Poly, Var};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::isl::Set;
use crate::nest::{Argument, Nest};
use crate::pragma::{ClauseKind, Edit, Named, On, Shape};
use crate::sema::Context;
use crate::source::Span;
use crate::syntax::{Expr, Name};
use itertools::Itertools;

/// More leaves than this make the legality check too slow.
const MAX_LEAVES: usize = 1024;

/// A clause, and what it may act on.
#[derive(Clone)]
pub struct Ask {
    pub kind: ClauseKind,
    pub scope: Span,
    pub only: Vec<Named>,
    /// The parsed text of a `schedule` clause.
    pub mappings: Vec<Mapping>,
}

pub enum Failure {
    /// The loop that it means is this one of `Nest::uncounted`.
    Uncounted(usize),
    /// With the names that there are.
    UnknownLoop(Named, Vec<Name>),
    Skip(Skip),
}

impl From<Skip> for Failure {
    fn from(skip: Skip) -> Failure {
        Failure::Skip(skip)
    }
}

pub(super) type Edited = Result<(), Failure>;

pub(super) struct Editor<'e> {
    pub schedule: &'e mut Schedule,
    pub nest: &'e Nest,
    pub cx: &'e Context<'e>,
    pub id: ClauseId,
    pub scope: Span,
    only: &'e [Named],
    /// For each statement, whether `only` names it.
    chosen: Vec<bool>,
}

/// The expressions that the raiser must evaluate for this clause.
pub fn arguments_of(ask: &Ask) -> Vec<Expr> {
    match &ask.kind {
        ClauseKind::Schedule(
            Edit::Skew(_, value) | Edit::Shift(_, value) | Edit::ShiftTo(_, value) | Edit::Split(_, value),
        ) => vec![value.clone()],
        ClauseKind::Schedule(Edit::Extend(_, low, high)) => vec![low.clone(), high.clone()],
        _ => ask.mappings.iter().flat_map(|mapping| mapping.outputs.clone()).collect(),
    }
}

pub(super) fn nothing_to_do(why: impl Into<String>) -> Failure {
    Diagnostic::new(Code::NothingToDo, why).into()
}

impl Schedule {
    /// Leaves the schedule as it was if it fails.
    pub fn apply(
        &mut self,
        id: ClauseId,
        ask: &Ask,
        ids: &[(Span, Named)],
        nest: &Nest,
        cx: &Context,
    ) -> Result<(), Failure> {
        require_few_leaves(self)?;
        let mut edited = self.clone();
        let chosen = chosen_statements(ask, ids, nest, self)?;
        Editor { schedule: &mut edited, nest, cx, id, scope: ask.scope, only: &ask.only, chosen }.dispatch(ask)?;
        let is_modest = |level: &Level| level.value.is_tame() && level.group_step().abs() < 1 << 40;
        require_few_leaves(&edited)?;
        if !edited.leaves.iter().flat_map(|leaf| &leaf.levels).all(is_modest) {
            let why = "the numbers of the new loops would be too large for 64 bits";
            return Err(Diagnostic::new(Code::LimitExceeded, why).help("use smaller sizes and factors").into());
        }
        *self = edited;
        Ok(())
    }
}

fn require_few_leaves(schedule: &Schedule) -> Edited {
    if schedule.leaves.len() > MAX_LEAVES {
        let why =
            format!("the nest has, or would have, {} statements, and the limit is {MAX_LEAVES}", schedule.leaves.len());
        return Err(Diagnostic::new(Code::LimitExceeded, why)
            .help("split the loop by hand, or annotate the loops inside it")
            .into());
    }
    Ok(())
}

fn chosen_statements(ask: &Ask, ids: &[(Span, Named)], nest: &Nest, schedule: &Schedule) -> Result<Vec<bool>, Failure> {
    let first = nest
        .statements
        .iter()
        .filter(|statement| ask.scope.contains(statement.body.span))
        .find_map(|statement| statement.number)
        .unwrap_or(0);
    let names = |statement: &crate::nest::Statement| -> Vec<Name> {
        let given = ids
            .iter()
            .filter(|(span, _)| span.contains(statement.body.span) || statement.body.span.contains(*span))
            .map(|(_, id)| id.name.clone());
        let loops = statement.at.loops.iter().flat_map(|&id| nest.source_loop(id).names.clone());
        given
            .chain(loops)
            .chain(
                statement.number.and_then(|number| number.checked_sub(first)).map(|number| format!("S{number}").into()),
            )
            .collect()
    };
    let all = nest.statements.iter().map(names).collect_vec();
    let is_loop = |wanted: &Named| schedule.leaves.iter().any(|leaf| leaf.depth_of(&wanted.name).is_some());
    if let Some(unknown) =
        ask.only.iter().find(|wanted| !all.iter().flatten().contains(&wanted.name) && !is_loop(wanted))
    {
        return Err(Failure::UnknownLoop(unknown.clone(), all.concat()));
    }
    Ok(all
        .iter()
        .map(|names| ask.only.is_empty() || ask.only.iter().any(|wanted| names.contains(&wanted.name)))
        .collect())
}

impl Editor<'_> {
    fn dispatch(&mut self, ask: &Ask) -> Edited {
        let edit = match &ask.kind {
            ClauseKind::Schedule(edit) => edit,
            ClauseKind::Shape(Shape::Unroll(on, factor)) => return self.unroll(on, *factor),
            ClauseKind::Shape(Shape::Peel(on, count)) => return self.peel(on, *count),
            _ => unreachable!("only loop clauses reach the schedule"),
        };
        match edit {
            Edit::Tile(sizes) => self.tile(sizes),
            Edit::Coalesce(on, count) => self.coalesce(on, *count),
            Edit::Interchange(order) => self.interchange(order),
            Edit::Reverse(on) => self.reverse(on),
            Edit::Fuse(on, count) => self.fuse(on, *count),
            Edit::Distribute(on) => self.distribute(on),
            Edit::UnrollAndJam(on, width) => self.unroll_and_jam(on, *width),
            Edit::Skew(on, by) | Edit::Shift(on, by) => self.shift(on, by, matches!(edit, Edit::Skew(..))),
            Edit::ShiftTo(on, start) => self.shift_to(on, start),
            Edit::Scale(on, factor) => self.scale(on, *factor),
            Edit::Normalize(on) => self.normalize(on),
            Edit::Nonsingular(on, matrix) => self.nonsingular(on, matrix),
            Edit::Schedule(_) => self.map(&ask.mappings),
            Edit::Split(on, condition) => self.split(on, condition),
            Edit::Extend(on, low, high) => self.extend(on, low, high),
            Edit::Narrow(on) => self.narrow(on),
            Edit::Vectorize(on, lanes) => self.vectorize(on, *lanes),
            Edit::Pack { array, on } => self.pack(array, on),
            Edit::Promote { array, on } => self.promote(array, on),
            Edit::Prefetch { on, array, distance } => self.prefetch(on, array, *distance),
            Edit::Parallel(on) => self.parallel(on),
            Edit::Idiom(on) => self.idiom(on),
        }
    }

    pub fn is_chosen(&self, leaf: &Leaf) -> bool {
        self.chosen[leaf.statement] || self.only.iter().any(|wanted| leaf.depth_of(&wanted.name).is_some())
    }

    pub fn has_only(&self) -> bool {
        self.chosen.contains(&false)
    }

    /// The positions of a loop's leaves that `only` leaves in.
    pub fn chosen_in(&self, band: &Band) -> Vec<usize> {
        band.leaves.clone().filter(|&leaf| self.is_chosen(&self.schedule.leaves[leaf])).collect()
    }

    /// The loops that the clause may act on, each before those inside it.
    pub fn candidates(&self) -> Vec<Band> {
        let is_candidate = |band: &Band| {
            let level = self.schedule.level(band);
            level.is_visible() && self.scope.contains(level.span) && !self.chosen_in(band).is_empty()
        };
        self.schedule.bands().into_iter().filter(is_candidate).collect()
    }

    /// The loops of this name, or else the outermost ones.
    pub fn targets(&self, on: &On) -> Result<Vec<Band>, Failure> {
        let is_in_peeled = |band: &Band| {
            self.schedule.leaves[band.leaves.start].levels[..band.depth]
                .iter()
                .any(|level| level.is_peeled && self.scope.contains(level.span))
        };
        let is_wanted = |band: &Band| {
            on.as_ref().map_or_else(|| !is_in_peeled(band), |on| self.schedule.level(band).is_named(&on.name))
        };
        let wanted = self.candidates().into_iter().filter(is_wanted).collect_vec();
        let outermost =
            wanted.iter().filter(|band| !wanted.iter().any(|outer| encloses(outer, band))).cloned().collect_vec();
        if outermost.is_empty() { Err(self.missing(on)) } else { Ok(outermost) }
    }

    /// The loops of this name, or else the innermost ones.
    pub fn inner_targets(&self, on: &On) -> Result<Vec<Band>, Failure> {
        if on.is_some() {
            return self.targets(on);
        }
        let all = self.candidates();
        let hides_loop = |band: &Band| {
            let is_in = |span: Span| {
                self.schedule.leaves[band.leaves.clone()]
                    .iter()
                    .any(|leaf| self.nest.statements[leaf.statement].body.span.contains(span))
            };
            self.nest.uncounted.iter().any(|inner| is_in(inner.span))
        };
        let innermost = all
            .iter()
            .filter(|band| !all.iter().any(|inner| encloses(band, inner)) && !hides_loop(band))
            .cloned()
            .collect_vec();
        if innermost.is_empty() { Err(self.missing(on)) } else { Ok(innermost) }
    }

    pub fn missing(&self, on: &On) -> Failure {
        let is_meant = |inner: &crate::nest::Uncounted| {
            self.scope.contains(inner.span) && on.as_ref().is_none_or(|on| inner.names.contains(&on.name))
        };
        match (self.nest.uncounted.iter().position(is_meant), on) {
            (Some(at), _) => Failure::Uncounted(at),
            (None, Some(on)) => {
                let modelled = self.candidates().into_iter().flat_map(|band| self.schedule.level(&band).names.clone());
                Failure::UnknownLoop(
                    on.clone(),
                    modelled.chain(self.nest.uncounted.iter().flat_map(|inner| inner.names.clone())).collect(),
                )
            }
            (None, None) => nothing_to_do("there is no loop to act on"),
        }
    }

    /// Says why a clause that needs `wanted` nested loops doesn't find them.
    pub fn too_shallow(&self, band: &Band, wanted: usize) -> Failure {
        let level = self.schedule.level(band);
        match self.nest.uncounted.iter().find(|inner| level.span.contains(inner.span)) {
            Some(inner) => inner.cause.clone().into(),
            None => Diagnostic::new(
                Code::NothingToDo,
                format!("it needs {wanted} nested loops, and the `{}` loop has fewer", level.name()),
            )
            .label(level.span, "")
            .into(),
        }
    }

    /// The loops, with each run of chosen statements in a loop apart from the others.
    pub fn isolated(&mut self, bands: Vec<Band>) -> Vec<Band> {
        let mut parts = Vec::new();
        for band in bands {
            let runs = band.leaves.clone().collect_vec();
            let runs = runs
                .chunk_by(|&a, &b| self.is_chosen(&self.schedule.leaves[a]) == self.is_chosen(&self.schedule.leaves[b]))
                .map(|run| run[0]..run[0] + run.len())
                .collect_vec();
            for leaves in runs {
                let part = Band { leaves, depth: band.depth };
                self.schedule.separate(&part);
                parts.extend(self.is_chosen(&self.schedule.leaves[part.leaves.start]).then_some(part));
            }
        }
        parts
    }

    pub fn mark(&mut self, bands: Vec<Band>, mark: impl Fn(&mut Marks)) -> Edited {
        for band in self.isolated(bands) {
            self.schedule.levels_mut(&band).for_each(|level| mark(&mut level.marks));
        }
        Ok(())
    }

    pub fn argument(&self, expr: &Expr) -> &Argument {
        &self.nest.arguments[expr]
    }

    pub fn not_affine(&self, expr: &Expr) -> Failure {
        let skip = Diagnostic::new(
            Code::UnusableCondition,
            format!("`{expr}` is not affine in the iterators and in values that are fixed before the nest"),
        );
        skip.label(expr.span, "")
            .help("use sums of iterators times constants, and integer variables that the nest doesn't change")
            .into()
    }

    /// The loops that an argument names.
    pub fn loops_named_in(&self, expr: &Expr) -> Result<Vec<Named>, Failure> {
        let symbols = crate::syntax::Node::from(expr)
            .symbols()
            .into_iter()
            .filter(|symbol| self.nest.argument_loops.contains_key(&symbol.name));
        let named = symbols.map(|symbol| Named { name: symbol.name.clone(), span: expr.span }).collect_vec();
        match named.iter().find(|named| self.schedule.leaves.iter().all(|leaf| leaf.depth_of(&named.name).is_none())) {
            Some(unknown) => Err(self.missing(&Some(unknown.clone()))),
            None => Ok(named),
        }
    }

    /// An argument for one leaf. A loop that it isn't in counts as 0.
    pub fn in_leaf(&self, value: &Poly, leaf: &Leaf) -> Poly {
        value.map_vars(&|var| {
            let (name, _) = self.nest.argument_loops.iter().find(|(_, own)| *own == var)?;
            Some(leaf.depth_of(name).map_or_else(Poly::zero, |depth| leaf.levels[depth].value.clone()))
        })
    }

    /// The iterations of a leaf's loop at this depth, with those in which an `if` or an empty inner loop does nothing.
    pub fn range(&self, leaf: &Leaf, depth: usize) -> Cond {
        let own = &self.nest.source_loop(leaf.levels[depth].source).domain;
        let is_covered =
            leaf.levels[..=depth].iter().all(|level| !level.value.any_var(|var| !var.is_param() && !own.mentions(var)));
        let level = &leaf.levels[depth];
        match &level.marks.extend {
            _ if !is_covered => leaf.domain(self.nest),
            Some((low, high)) if level.step.abs() == 1 => (own & &leaf.cut) | level.value.within(low, high - 1),
            _ => own & &leaf.cut,
        }
    }

    /// For each leaf of the loop, the loop's first value, or its last, in the current iteration of those around it.
    pub fn end_values(&self, band: &Band, last: bool) -> Vec<Poly> {
        let vars = (0..=band.depth).map(|_| Var::iterator("level")).collect_vec();
        let leaves = &self.schedule.leaves[band.leaves.clone()];
        let image = |&leaf: &usize| {
            let leaf = &self.schedule.leaves[leaf];
            Set::of(&(self.range(leaf, band.depth) & leaf.numbered(&vars)))
                .eliminate(|var| !var.is_param() && !vars.contains(var))
        };
        let sign = self.schedule.level(band).step.signum() * if last { -1 } else { 1 };
        let values = Set::union_of(self.chosen_in(band).iter().map(image));
        let end = values
            .least(&(Poly::from(&vars[band.depth]) * sign), |var| *var != vars[band.depth])
            .expect("a counted loop is bounded")
            * sign;
        leaves
            .iter()
            .map(|leaf| end.map_vars(&|var| Some(leaf.levels[vars.iter().position(|own| own == var)?].value.clone())))
            .collect()
    }
}

pub(super) fn encloses(outer: &Band, inner: &Band) -> bool {
    outer.depth < inner.depth && outer.leaves.contains(&inner.leaves.start)
}
