//! What the guard must test for a schedule, and for what lowering does with it, to be right.

use crate::algebra::{Cond, Poly, Strided, Var};
use crate::isl::Set;
use crate::nest::*;
use crate::sema::Context;
use crate::syntax::Expr;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Check {
    Holds(Cond),
    /// With `true`, the same row of one table may be on both sides.
    Apart(Extent, Extent, bool),
    /// No two sums of these strides, each times a number from 0 to its span, are equal. The condition says when to ask.
    Nested(Vec<(Poly, Poly)>, Cond),
    /// The extent, as a range of numbers, lies between these.
    Within(Extent, i128, i128),
    SameAddress(Expr, Expr),
    All(Vec<Check>),
    Any(Vec<Check>),
}

impl Check {
    /// For each extent that it measures, the parameters for which that isn't empty.
    pub fn occasions(&self) -> Vec<&Cond> {
        match self {
            Check::Holds(_) | Check::SameAddress(..) => Vec::new(),
            Check::Apart(a, b, _) => vec![&a.when, &b.when],
            Check::Nested(_, when) | Check::Within(Extent { when, .. }, ..) => vec![when],
            Check::All(checks) | Check::Any(checks) => checks.iter().flat_map(Check::occasions).collect(),
        }
    }
}

pub struct Obligations<'n> {
    nest: &'n Nest,
    cx: &'n Context<'n>,
    excluded: IndexMap<&'static str, Set>,
    shapes: IndexSet<Check>,
    /// By the roots of a store and of another access, and by their windows if those are one.
    rivals: IndexMap<[(Root, Option<Poly>); 2], Rivalry<'n>>,
}

/// Accesses through two roots, which must not overlap.
struct Rivalry<'n> {
    sides: [Vec<&'n Access>; 2],
    /// What would make it right for the two roots to be one; `None` if nothing would.
    in_place: Option<IndexSet<Check>>,
}

/// For a row and a column, the pairs of instances in which a column's difference could make up for a row's.
pub(super) fn spills(parts: &[Strided]) -> Option<Cond> {
    let [column, row] = parts else { return None };
    let (step, stride) = (&column.subscript, &row.stride);
    Some(!row.subscript.equals(0) & ((step.ge(stride) & step.ge(-stride)) | (step.le(stride) & step.le(-stride))))
}

impl<'n> Obligations<'n> {
    pub fn new(nest: &'n Nest, cx: &'n Context<'n>) -> Obligations<'n> {
        let mut obligations =
            Obligations { nest, cx, excluded: IndexMap::new(), shapes: IndexSet::new(), rivals: IndexMap::new() };
        for requirement in &nest.requirements {
            match requirement {
                Requirement::Excluded(bad, reason) => obligations.exclude(&Set::of(bad), reason),
                Requirement::InRange { value, domain, low, high } => {
                    obligations.shapes.insert(
                        Extent::of_value(nest, value, domain)
                            .map_or(Check::Any(Vec::new()), |range| Check::Within(range, *low, *high)),
                    );
                }
                Requirement::Unchanged(load) => {
                    let is_rival = |store: &&Access| {
                        store.writes
                            && nest.aliasing(load, store, &cx.promises) == Aliasing::Checkable
                            && !nest.is_promised_independent(load, store, &cx.promises)
                    };
                    nest.accesses().filter(is_rival).for_each(|store| _ = obligations.require_apart(store, load, None));
                }
            }
        }
        obligations
    }

    pub fn exclude(&mut self, bad: &Set, reason: &'static str) {
        if !bad.is_empty() {
            let all = self.excluded.entry(reason).or_insert_with(Set::empty);
            *all = all.union(bad).coalesced();
        }
    }

    /// Has the guard test that two accesses through different roots don't meet. Says whether it can.
    /// Given the instances that are reordered, the two roots may also be one if that harms none of them.
    pub fn require_apart(&mut self, a: &'n Access, b: &'n Access, reordered: Option<&Set>) -> bool {
        let ordered = if a.writes { [a, b] } else { [b, a] };
        let key =
            ordered.map(|access| (access.place.family(), (a.place.root == b.place.root).then(|| access.window())));
        let is_known = |side: usize| {
            self.rivals
                .get(&key)
                .is_some_and(|rivalry| rivalry.sides[side].iter().any(|own| std::ptr::eq(*own, ordered[side])))
        };
        if !(0..2).all(|side| is_known(side) || extents(self.nest, &[ordered[side]]).is_some()) {
            return false;
        }
        let is_open = self.rivals.get(&key).is_none_or(|rivalry| rivalry.in_place.is_some());
        let in_place = reordered.filter(|_| is_open).and_then(|reordered| self.in_place(a, b, reordered));
        let rivalry = self
            .rivals
            .entry(key)
            .or_insert_with(|| Rivalry { sides: Default::default(), in_place: Some(IndexSet::new()) });
        for (side, access) in rivalry.sides.iter_mut().zip(ordered) {
            side.extend((!side.iter().any(|own| std::ptr::eq(*own, access))).then_some(access));
        }
        rivalry.in_place =
            rivalry.in_place.take().zip(in_place).map(|(known, more)| known.into_iter().chain(more).collect());
        true
    }

    fn in_place(&self, a: &Access, b: &Access, reordered: &Set) -> Option<Vec<Check>> {
        fn start(place: &Place) -> Option<Expr> {
            match &place.root {
                Root::Rows(table) => start(table).filter(|_| matches!(table.path[..], [Step::Index(_)])),
                _ => Some(place.root_to_c()).filter(|root| root.ty.element().is_some()),
            }
        }
        let (first, second, tables) = (start(&a.place)?, start(&b.place)?, a.place.tables());
        let (first_element, second_element) = (first.ty.element()?, second.ty.element()?);
        let is_alike = |a: &crate::syntax::Type, b: &crate::syntax::Type| {
            a.kind == b.kind || (a.size().is_some() && a.size() == b.size() && a.is_array() == b.is_array())
        };
        (tables == b.place.tables()
            && is_alike(first_element, second_element)
            && (tables == 0 || is_alike(&a.ty, &b.ty)))
        .then_some(())?;
        let overlap = self.nest.same_location(a, b, Sameness::InPlace);
        let broken = Cond::any(overlap.checks.iter().filter_map(|parts| spills(parts))) | &overlap.condition;
        let bad = reordered.and(&broken).params().coalesced();
        let is_hopeless =
            !bad.is_empty() && (!overlap.exact || is_certain(&bad, &[&a.domain, &b.domain], &self.nest.known(), 64));
        (!is_hopeless).then_some(())?;
        let strides = Cond::all(overlap.equal_strides.iter().map(|(a, b)| a.equals(b)));
        let mut checks = vec![
            if first == second { Check::Holds(Cond::TRUE) } else { Check::SameAddress(first.clone(), second.clone()) },
            Check::Holds(strides),
            Check::Holds(!self.simplified(&bad)),
        ];
        // Rows of a VLA are alike only if their sizes are.
        if first_element.is_array() && first_element.size().is_none() {
            let second_row = |root: &Expr| crate::syntax::build::add(root.clone(), crate::syntax::build::int(1));
            first_element.element().is_some_and(|element| !element.is_array()).then_some(())?;
            checks.push(Check::SameAddress(second_row(&first), second_row(&second)));
        }
        checks.extend(self.shape_checks(a, b, &overlap)?);
        Some(checks)
    }

    /// Has the guard test what comparing two subscripts of one root took for granted. Says whether it can.
    pub fn require_shape(&mut self, a: &Access, b: &Access, overlap: &Overlap) -> bool {
        self.shape_checks(a, b, overlap).map(|checks| self.shapes.extend(checks)).is_some()
    }

    /// As [`Obligations::require_shape`], for all pairs of instances and not only those that are reordered.
    pub fn require_whole_shape(&mut self, a: &Access, b: &Access) -> bool {
        let overlap = self.nest.same_location(a, b, Sameness::OneRoot);
        let spilling = Cond::any(overlap.checks.iter().filter_map(|parts| spills(parts)));
        let bad = Set::of(&(&a.domain & b.domain.twin() & spilling)).params().coalesced();
        let is_checkable = (bad.is_empty() || !is_certain(&bad, &[&a.domain, &b.domain], &self.nest.known(), 64))
            && self.require_shape(a, b, &overlap);
        if is_checkable {
            self.exclude(&bad, "rows are no longer than their stride");
        }
        is_checkable
    }

    fn shape_checks(&self, a: &Access, b: &Access, overlap: &Overlap) -> Option<Vec<Check>> {
        let pairs = Set::of(&(&a.domain & b.domain.twin()));
        let span = |part: &Strided| {
            let [ahead, behind] =
                [part.subscript.clone(), -&part.subscript].map(|difference| pairs.greatest(&difference, Var::is_param));
            Some((part.stride.clone(), ahead?.greater(&behind?)))
        };
        let nested = |parts: &Vec<Strided>| {
            Some(Check::Nested(
                parts.iter().map(span).collect::<Option<_>>()?,
                pairs.params().given(&Set::of(&Cond::TRUE)),
            ))
        };
        let mut checks: Vec<Check> =
            overlap.checks.iter().filter(|parts| parts.len() > 2).map(nested).collect::<Option<_>>()?;
        if matches!(a.place.root, Root::Rows(_)) && !self.nest.is_promised_apart(a, b, &self.cx.promises) {
            let (first, second) = (extents(self.nest, &[a])?, extents(self.nest, &[b])?);
            checks.extend(
                first.into_iter().cartesian_product(second).map(|(first, second)| Check::Apart(first, second, true)),
            );
        }
        Some(checks)
    }

    fn simplified(&self, bad: &Set) -> Cond {
        let plain = bad.to_cond();
        bad.given(&Set::of(&(plain.facts() & self.nest.known())))
    }

    /// Each test, with what it is for.
    pub fn checks(&self) -> Vec<(Check, String)> {
        let excluded =
            self.excluded.iter().map(|(reason, bad)| (Check::Holds(!self.simplified(bad)), (*reason).to_owned()));
        let shapes = self.shapes.iter().map(|check| {
            let reason = match check {
                Check::Apart(..) => "distinct rows don't overlap",
                Check::Nested(..) => "rows are no longer than their stride",
                _ => "integers stay within their types",
            };
            (check.clone(), reason.to_owned())
        });
        let rivals = self.rivals.values().map(|Rivalry { sides, in_place }| {
            let [first, second] = [0, 1].map(|side| extents(self.nest, &sides[side]));
            let pairs = first.zip(second).map(|(first, second)| first.into_iter().cartesian_product(second));
            let apart = pairs.map_or(Check::Any(Vec::new()), |pairs| {
                Check::All(pairs.map(|(a, b)| Check::Apart(a, b, false)).collect())
            });
            let same = in_place.iter().map(|checks| Check::All(checks.iter().cloned().collect()));
            let [a, b] = [sides[0][0], sides[1][0]];
            let [a, b] =
                [a, b].map(|own| if a.name() == b.name() { own.source.to_string() } else { own.name().into() });
            let reason =
                format!("`{a}` and `{b}` don't overlap{}", if in_place.is_some() { ", or are the same" } else { "" });
            (Check::Any([apart].into_iter().chain(same).collect()), reason)
        });
        excluded.chain(shapes).chain(rivals).filter(|(check, _)| *check != Check::Holds(Cond::TRUE)).collect()
    }
}
