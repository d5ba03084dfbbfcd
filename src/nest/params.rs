//! Parameters: values that are fixed before the nest starts, and when the guard may compute them.

use super::linear::Need;
use super::raiser::Raiser;
use super::*;
use crate::algebra::{Cond, Poly, Role, Var};
use crate::isl::Set;
use crate::pragma::Promise;
use crate::sema::effects::Effects;
use crate::sema::library::Errno;
use crate::sema::{alias, flow};
use crate::syntax::*;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Params {
    vars: HashMap<Symbol, Var>,
    defined: IndexMap<Definition, Symbol>,
    sightings: Vec<Sighting>,
    /// The first sighting of each in a trial run, whose counts and steps the model keeps.
    tried: IndexMap<Symbol, Sighting>,
    /// Loads of row pointers, which are taken to give the same pointer throughout.
    pub row_loads: Vec<Access>,
    /// Each `p` of a `p->member` that is certain to be read, and where.
    pub dereferenced: Vec<(Expr, Cond)>,
    /// What the assertions so far have established.
    pub asserted: Vec<Cond>,
    pub committed: HashSet<(Need, Cond)>,
}

/// One place where the original computes a parameter.
struct Sighting {
    symbol: Symbol,
    definition: Definition,
    domain: Cond,
    certain: bool,
    source: Option<Expr>,
    load: Option<Access>,
}

impl Sighting {
    fn needs(&self) -> IndexSet<Symbol> {
        let mut needed = IndexSet::new();
        let mut note = |value: &Poly| note_vars(value, &mut needed);
        self.domain.for_each_poly(&mut note);
        match &self.definition {
            Definition::Poly(value) => note(value),
            Definition::Quotient(dividend, divisor) => [dividend, divisor].into_iter().for_each(note),
            Definition::C(value) => note_symbols(value.into(), &mut needed),
        }
        needed
    }
}

impl Raiser<'_> {
    /// An integer variable that holds the same value throughout.
    pub(super) fn param_var(&mut self, symbol: &Symbol) -> Poly {
        Poly::from(&*self.params.vars.entry(symbol.clone()).or_insert_with(|| Var::new(symbol.clone(), Role::Param)))
    }

    pub(super) fn is_unhoistable(&self, source: &Expr) -> bool {
        self.lessons.unhoistable.contains_key(&std::ptr::from_ref(&**source))
    }

    /// The variable for an invariant expression that is computed here; `None` if it proved unsafe to compute it early.
    pub(super) fn hoist(&mut self, value: &Expr, source: &Expr, load: Option<Access>) -> Option<Symbol> {
        if self.is_unhoistable(source) {
            return None;
        }
        let hint = load.as_ref().and_then(|load| load.names.last()).map_or("fixed", |name| name).to_owned();
        Some(self.sight(Definition::C(value.clone()), &hint, value.ty.decayed(), Some(source.clone()), load))
    }

    /// A parameter that is computed from others, which is always safe.
    pub(super) fn derive(&mut self, definition: Definition, hint: &str) -> Poly {
        let symbol = self.sight(definition, hint, IntType::wide().into(), None, None);
        self.param_var(&symbol)
    }

    fn sight(
        &mut self,
        definition: Definition,
        hint: &str,
        ty: Type,
        source: Option<Expr>,
        load: Option<Access>,
    ) -> Symbol {
        let symbol = self.params.defined.entry(definition.clone()).or_insert_with(|| Symbol::local(hint, ty)).clone();
        let (domain, certain) = match self.trial {
            true => (Cond::TRUE, false),
            false => (&self.here.domain & Cond::all(self.params.asserted.clone()), self.here.certain),
        };
        let sighting = Sighting { symbol: symbol.clone(), definition, domain, certain, source, load };
        if self.trial {
            self.params.tried.entry(symbol.clone()).or_insert(sighting);
        } else {
            self.params.sightings.push(sighting);
        }
        symbol
    }

    /// Each after those that it needs: a loop's step is sighted in the body, after the count that divides by it.
    fn sightings_in_order(&mut self) -> Vec<Sighting> {
        let sightings = std::mem::take(&mut self.params.sightings);
        let mut unseen: HashSet<Symbol> = sightings.iter().map(|sighting| sighting.symbol.clone()).collect();
        let (mut ordered, mut waiting) = (Vec::new(), Vec::new());
        for mut sighting in sightings {
            if !matches!(&sighting.definition, Definition::C(value) if Effects::of(value, self.cx).may_trap) {
                sighting.domain = Cond::TRUE;
            }
            waiting.push(sighting);
            while let Some(at) = waiting.iter().position(|next| next.needs().iter().all(|need| !unseen.contains(need)))
            {
                unseen.remove(&waiting[at].symbol);
                ordered.push(waiting.remove(at));
            }
        }
        // Whether these are computed at all depends on their own values.
        waiting.iter().for_each(|circular| self.give_up_hoisting(circular.source.as_ref(), None));
        ordered.extend(waiting);
        ordered
    }

    /// Keeps the parameters that the model uses, and gives up on those that can't be computed once and early.
    pub(super) fn settle_params(&mut self) {
        // The real run knows more, so it may have spelt a trial's parameter in another way.
        let seen: HashSet<Symbol> = self.params.sightings.iter().map(|sighting| sighting.symbol.clone()).collect();
        let unconfirmed =
            std::mem::take(&mut self.params.tried).into_values().filter(|own| !seen.contains(&own.symbol));
        let (derived, hoisted): (Vec<_>, Vec<_>) = unconfirmed.partition(|sighting| sighting.source.is_none());
        self.params.sightings.extend(derived);
        let mut sightings = self.sightings_in_order();
        let mut used = self.used_symbols();
        // A parameter's definition and its domain hold only those sighted before it.
        for sighting in sightings.iter().rev() {
            if used.contains(&sighting.symbol) {
                used.extend(sighting.needs());
            }
        }
        sightings.retain(|sighting| used.contains(&sighting.symbol));
        for sighting in hoisted.iter().filter(|sighting| used.contains(&sighting.symbol)) {
            self.give_up_hoisting(sighting.source.as_ref(), None);
        }
        let is_unknown_call = |access: &Access| {
            access.writes && access.place.root == Root::World && !self.cx.promises.is_independent(access.name())
        };
        let may_not_return = self.nest.accesses().any(is_unknown_call);
        let mut computed = HashMap::<Symbol, Set>::new();
        for sighting in &sightings {
            let done = computed.get(&sighting.symbol).cloned().unwrap_or_else(Set::empty);
            let wanted = Set::of(&sighting.domain).params();
            if computed.contains_key(&sighting.symbol) && wanted.is_subset(&done) {
                continue;
            }
            let effects = if let Definition::C(value) = &sighting.definition {
                Effects::of(value, self.cx)
            } else {
                Effects::default()
            };
            let may_set_errno = effects.errno != Errno::Untouched;
            let when = match &sighting.definition {
                Definition::C(value) if effects.may_trap || may_set_errno => {
                    if may_not_return || !(sighting.certain || self.is_known_safe(value, &wanted)) {
                        self.give_up_hoisting(sighting.source.as_ref(), None);
                    }
                    wanted.given(&Set::of(&Cond::TRUE))
                }
                _ => Cond::TRUE,
            };
            computed.insert(sighting.symbol.clone(), done.union(&Set::of(&when)).coalesced());
            self.nest.evaluations.push(Evaluation {
                symbol: sighting.symbol.clone(),
                definition: sighting.definition.clone(),
                when,
                may_set_errno,
            });
        }
        let slot = |sighting: &Sighting| Some((sighting.symbol.clone(), sighting.load.as_ref()?.place.clone()));
        self.nest.slots = sightings.iter().filter_map(slot).collect();
        self.note_kinship(&sightings);
        let loads = sightings.into_iter().filter_map(|sighting| sighting.load);
        for load in loads.chain(std::mem::take(&mut self.params.row_loads)) {
            self.require_unchanged(load);
        }
    }

    /// After `row = a + n`, `row` and `a` are not the distinct arrays that `assume_noalias` speaks of.
    fn note_kinship(&mut self, sightings: &[Sighting]) {
        if !self.cx.promises.0.iter().any(|promise| matches!(promise, Promise::NoAlias(_))) {
            return;
        }
        let as_written = |family: &Root| {
            let own = Place::whole(family.clone()).root_to_c();
            let source = |part: &Expr| {
                sightings.iter().find(|sighting| part.as_symbol() == Some(&sighting.symbol))?.source.clone()
            };
            own.replace(&mut |part| source(part))
        };
        let is_pointed_to = |root: &Root| matches!(root, Root::Pointer(_) | Root::Rows(_) | Root::Object(_));
        let is_variable = |pointer: &Expr| pointer.as_symbol().is_some() && pointer.ty.is_pointer();
        let families = self.nest.accesses().map(|access| access.place.family()).filter(is_pointed_to).unique();
        let (pointers, aliasing) =
            (families.map(|own| (as_written(&own), own)).collect_vec(), alias::Aliasing::new(self.cx));
        let pairs = pointers.iter().cartesian_product(&pointers);
        let akin = pairs.filter(|((a, _), (b, _))| (is_variable(a) || is_variable(b)) && aliasing.are_akin(a, b));
        self.nest.akin = akin.map(|((_, a), (_, b))| [a.clone(), b.clone()]).collect();
    }

    /// Whether this loads a member of a struct of which the nest is certain to read some member.
    fn is_known_safe(&self, value: &Expr, wanted: &Set) -> bool {
        let mut base = value;
        while let ExprKind::Member { base: outer, arrow: false, .. } = &base.kind {
            base = outer;
        }
        let ExprKind::Member { base: pointer, .. } = &base.kind else { return false };
        let reads = self.params.dereferenced.iter().filter(|(read, _)| read == pointer);
        wanted.is_subset(&Set::union_of(reads.map(|(_, domain)| Set::of(domain).params())))
    }

    fn give_up_hoisting(&mut self, source: Option<&Expr>, cause: Option<Access>) {
        self.lessons.unhoistable.extend(source.map(|source| (std::ptr::from_ref(&**source), (source.clone(), cause))));
    }

    fn require_unchanged(&mut self, load: Access) {
        let (nest, promises) = (&self.nest, &self.cx.promises);
        let may_hit = |store: &&Access| match nest.aliasing(&load, store, promises) {
            Aliasing::Never => false,
            Aliasing::Always => true,
            Aliasing::SameRoot => {
                let same = nest.same_location(&load, store, Sameness::OneRoot);
                !same.checks.is_empty() || Set::of(&(&load.domain & store.domain.twin())).allows(&same.condition)
            }
            Aliasing::Checkable => [&load, *store].into_iter().any(|access| extents(nest, &[access]).is_none()),
        };
        let is_store = |store: &&Access| store.writes && !nest.is_promised_independent(&load, store, promises);
        let culprit = nest.accesses().filter(is_store).find(may_hit).cloned();
        match culprit {
            Some(store) => self.give_up_hoisting(Some(&load.source), Some(store)),
            None => self.nest.requirements.push(Requirement::Unchanged(Box::new(load))),
        }
    }

    fn used_symbols(&self) -> IndexSet<Symbol> {
        let mut used = IndexSet::new();
        let mut note = |value: &Poly| note_vars(value, &mut used);
        self.nest.for_each_poly(&mut note);
        for load in &self.params.row_loads {
            load.place.for_each_poly(&mut note);
            load.domain.for_each_poly(&mut note);
        }
        for access in self.nest.accesses().chain(&self.params.row_loads) {
            if matches!(access.place.root, Root::Pointer(_) | Root::Rows(_)) {
                note_symbols((&access.place.root_to_c()).into(), &mut used);
            }
        }
        self.nest.statements.iter().for_each(|statement| note_symbols((&statement.body).into(), &mut used));
        self.nest.finals.iter().for_each(|last| note_symbols((&last.value).into(), &mut used));
        used
    }

    /// Finds out which pointers can't be based on a `restrict` one.
    pub(super) fn note_pointer_origins(&mut self) {
        let mut restricted = IndexSet::new();
        note_symbols(self.whole.into(), &mut restricted);
        restricted.retain(|symbol| symbol.ty.qualifiers.restrict && !symbol.escapes());
        if restricted.is_empty() {
            return;
        }
        let function = self.cx.function;
        let assigned = flow::assigned_in(&function.body);
        let unassigned =
            function.parameters.iter().filter(|parameter| !assigned.contains(*parameter) && !parameter.escapes());
        self.nest.unassigned = unassigned.cloned().collect();
        // The function as written doesn't show what an earlier clause has made a pointer from.
        let (own, inner) = (flow::declared_in(&function.body), flow::declared_in(self.whole));
        let is_known = |name: &Symbol| function.parameters.contains(name) || own.contains(name) || inner.contains(name);
        if Node::from(self.whole)
            .symbols()
            .iter()
            .any(|name| name.is_automatic() && name.ty.is_pointer() && !is_known(name))
        {
            return;
        }
        let nest = span_of(self.whole.items());
        let is_repeated = Node::from(&function.body)
            .any_stmt(|stmt| stmt.as_loop().is_some() && stmt.span != nest && stmt.span.contains(nest));
        Node::from(&function.body).walk(&mut |node| match node {
            Node::Stmt(stmt) => is_repeated || !nest.contains(stmt.span),
            // Reading an element makes no copy of the pointer; any other use may.
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Index(base, _) | ExprKind::Unary(UnaryOp::Deref, base)
                    if base.as_symbol().is_some() && !expr.ty.is_array() =>
                {
                    false
                }
                kind if expr.ty.is_array()
                    || matches!(kind, ExprKind::Name(_) | ExprKind::Unary(UnaryOp::AddressOf, _)) =>
                {
                    restricted.retain(|symbol| !node.mentions(symbol));
                    false
                }
                _ => true,
            },
        });
        self.nest.uncopied = restricted;
    }
}

fn note_vars(value: &Poly, used: &mut IndexSet<Symbol>) {
    used.extend(value.vars().iter().map(|var| var.symbol().clone()));
}

fn note_symbols(node: Node, used: &mut IndexSet<Symbol>) {
    used.extend(node.symbols());
}
