//! Picks the pairs of accesses that the legality check must compare, so that a long body doesn't cost every pair.
//!
//! Distinct variables never meet. And where neighbouring statements of one loop make the same access, the first and the
//! last stand for them all: whatever comes before or after one of the others does so for one of these two as well.

use super::{Leaf, Schedule};
use crate::algebra::Cond;
use crate::nest::{Access, Nest, Place, Root};
use crate::source::Span;
use itertools::Itertools;
use std::collections::HashMap;

/// A leaf, and the position of an access in its statement.
type Site = (usize, usize);

/// An access, and a later one that it may conflict with.
pub struct Rivalry<'n> {
    pub source: &'n Access,
    pub later_leaf: usize,
    pub sink: &'n Access,
}

pub struct Rivals<'s, 'n> {
    schedule: &'s Schedule,
    nest: &'n Nest,
    /// Those that stand for the rest, in order.
    sites: Vec<Site>,
    /// The same, by their own variable and by whether they write.
    groups: HashMap<(Option<&'n Root>, bool), Vec<Site>>,
}

/// All that the check asks of an access. Its place in the source matters only to promises on inner statements.
#[derive(PartialEq, Eq, Hash)]
struct Likeness<'n> {
    run: usize,
    place: &'n Place,
    domain: &'n Cond,
    names: &'n [crate::syntax::Name],
    flags: [bool; 4],
    promised: Vec<bool>,
}

impl<'s, 'n> Rivals<'s, 'n> {
    pub fn new(schedule: &'s Schedule, nest: &'n Nest, promised: &[Span]) -> Self {
        let mut rivals = Rivals { schedule, nest, sites: Vec::new(), groups: HashMap::new() };
        let (mut run, mut alike) = (0, HashMap::<Likeness, Vec<[Site; 2]>>::new());
        for (at, leaf) in schedule.leaves.iter().enumerate() {
            run += usize::from(at > 0 && !continues(&schedule.leaves[at - 1], leaf, nest));
            for site in rivals.sites_of(at) {
                let own = rivals.access(site);
                let likeness = Likeness {
                    run,
                    place: &own.place,
                    domain: &own.domain,
                    names: &own.names,
                    flags: [own.reads, own.writes, own.certain, own.hole.is_some()],
                    promised: promised.iter().map(|scope| scope.contains(own.span)).collect(),
                };
                let is_same = |other: &Access| other.reduction == own.reduction && other.ty.kind == own.ty.kind;
                let kinds = alike.entry(likeness).or_default();
                match kinds.iter_mut().find(|[first, _]| is_same(rivals.access(*first))) {
                    Some([_, last]) => *last = site,
                    None => kinds.push([site, site]),
                }
            }
        }
        rivals.sites = alike.into_values().flatten().flatten().sorted().dedup().collect();
        let group = |site: &Site| (own_variable(rivals.access(*site)), rivals.access(*site).writes);
        rivals.groups = rivals.sites.iter().copied().into_group_map_by(group);
        rivals
    }

    /// Those whose source is in this leaf, in source order.
    pub fn from(&self, leaf: usize) -> impl Iterator<Item = Rivalry<'n>> {
        let mut pairs = self.sites_of(leaf).into_iter().cartesian_product(self.sites_of(leaf)).collect_vec();
        for source in self.sites_of(leaf).into_iter().filter(|site| self.sites.binary_search(site).is_ok()) {
            let access = self.access(source);
            let may_conflict = |(variable, writes): &(Option<&Root>, bool)| {
                (*writes || access.writes) && variable.zip(own_variable(access)).is_none_or(|(a, b)| a == b)
            };
            let groups = match own_variable(access) {
                None => self.groups.keys().copied().collect_vec(),
                own => [own, None].into_iter().cartesian_product([false, true]).collect(),
            };
            let sinks = groups.into_iter().filter(may_conflict).filter_map(|key| self.groups.get(&key)).flatten();
            pairs.extend(sinks.filter(|sink| sink.0 != leaf).map(|sink| (source, *sink)));
        }
        pairs.sort_by_key(|(source, sink)| (sink.0, source.1, sink.1));
        let rivalry =
            |(source, sink)| Rivalry { source: self.access(source), sink: self.access(sink), later_leaf: sink.0 };
        pairs.into_iter().map(rivalry).filter(|Rivalry { source, sink, .. }| source.writes || sink.writes)
    }

    fn sites_of(&self, leaf: usize) -> Vec<Site> {
        let accesses = &self.nest.statements[self.schedule.leaves[leaf].statement].accesses;
        accesses.iter().positions(|access| access.reads || access.writes).map(|at| (leaf, at)).collect()
    }

    fn access(&self, (leaf, at): Site) -> &'n Access {
        &self.nest.statements[self.schedule.leaves[leaf].statement].accesses[at]
    }
}

/// Whether the second leaf follows the first in the same loops, both in the original and in the schedule.
fn continues(first: &Leaf, second: &Leaf, nest: &Nest) -> bool {
    let [before, after] = [first, second].map(|leaf| &nest.statements[leaf.statement].at);
    let [own, other] = [first, second].map(|leaf| leaf.levels.iter().map(|level| (level.identity, &level.value)));
    before.loops == after.loops && before.clock < after.clock && first.cut == second.cut && own.eq(other)
}

/// The access's variable, if no access of another one can meet it.
fn own_variable(access: &Access) -> Option<&Root> {
    match &access.place.root {
        Root::Object(variable) if variable.attributes.aliased => None,
        root @ (Root::Object(_) | Root::Cell(_)) => Some(root),
        _ => None,
    }
}
