//! Whether two accesses can touch the same bytes, and for which pairs of instances.

use super::*;
use crate::algebra::{Atom, Cond, Poly, Strided, Var, split_by_strides};
use crate::isl::Set;
use crate::sema::Promises;
use crate::sema::effects::is_exposed;
use crate::syntax::{IntType, Node, Storage, SymbolKind};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aliasing {
    Never,
    /// In one array, or in rows of one table: the subscripts decide.
    SameRoot,
    /// From different pointers, whose ranges the guard can compare.
    Checkable,
    /// Nothing tells them apart.
    Always,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sameness {
    OneRoot,
    /// Two roots, on the assumption that they are equal, as in a call with `out == in`.
    InPlace,
}

/// When an access, and another in the twin instance, touch the same place.
pub struct Overlap {
    pub condition: Cond,
    /// Subscripts that were compared part by part, which is right only if the parts of one can't spill into the next.
    /// Each is a list of strides, from 1 up, and the difference of the two accesses' subscripts at that stride.
    pub checks: Vec<Vec<Strided>>,
    /// Strides of the two accesses that were taken to be equal.
    pub equal_strides: Vec<(Poly, Poly)>,
    /// The condition is no weaker than it need be.
    pub exact: bool,
}

impl Access {
    /// The part of a flat subscript that is a free offset: `start` in `a[start + i * n + j]`.
    pub fn window(&self) -> Poly {
        let (Root::Pointer(_) | Root::Object(_), Some(Step::Index(index))) =
            (&self.place.root, self.place.path.first())
        else {
            return Poly::zero();
        };
        let (fixed, varying) = index.partition(|factors, _| factors.iter().all(Atom::is_invariant));
        let is_free = |var: &Var| !varying.mentions(var) && !self.domain.mentions(var);
        fixed.partition(|factors, _| factors.iter().any(|factor| Poly::from(factor.clone()).any_var(is_free))).0
    }

    /// `errno` is a lone `int`, so only a `*p` can be it.
    fn may_be_errno(&self) -> bool {
        let is_restricted = matches!(&self.place.root, Root::Pointer(pointer) if pointer.ty.qualifiers.restrict);
        let is_lone = self.place.path.iter().all(|step| matches!(step, Step::Index(index) if index.is_zero()));
        is_lone && !is_restricted && self.ty.as_int() == Some(IntType::INT)
    }

    /// A variable that is accessed as a whole, by name.
    pub fn is_named_scalar(&self) -> bool {
        let is_member = |step: &Step| matches!(step, Step::Field(_) | Step::Overlay(_));
        matches!(self.place.root, Root::Cell(_))
            || (matches!(self.place.root, Root::Object(_)) && self.place.path.iter().all(is_member))
    }
}

impl Nest {
    pub fn is_promised_independent(&self, a: &Access, b: &Access, promises: &Promises) -> bool {
        let is_named = |access: &Access| {
            access.names.iter().any(|name| promises.is_independent(name)) || promises.is_independent("")
        };
        let is_covered = |access: &Access| is_named(access) && !access.is_named_scalar();
        a.place.root != Root::Volatile && b.place.root != Root::Volatile && (is_covered(a) || is_covered(b))
    }

    /// Whether a promise says that two distinct arrays, or two rows of one table, don't overlap.
    pub fn is_promised_apart(&self, a: &Access, b: &Access, promises: &Promises) -> bool {
        // A name that leads to both, such as `s` in `s->in` and `s->out`, covers all that is reached through it.
        promises.are_apart("", "")
            || a.names.iter().cartesian_product(&b.names).any(|(first, second)| promises.are_apart(first, second))
    }

    pub fn aliasing(&self, a: &Access, b: &Access, promises: &Promises) -> Aliasing {
        use Root::*;
        let is_reachable = |root: &Root| match root {
            Object(variable) => {
                is_exposed(variable)
                    && (variable.address_taken.get() || variable.kind != SymbolKind::Variable(Storage::StaticLocal))
            }
            Pointer(_) | Rows(_) | Unknown => true,
            _ => false,
        };
        let always_if = |test: bool| if test { Aliasing::Always } else { Aliasing::Never };
        match (&a.place.root, &b.place.root) {
            (Errno(first), Errno(second)) => always_if(a.reads || b.reads || !first.commutes_with(*second)),
            (Errno(_), Pointer(_) | Unknown) => self.aliasing(b, a, promises),
            (Pointer(_) | Unknown, Errno(_)) if !a.may_be_errno() || self.is_promised_apart(a, b, promises) => {
                Aliasing::Never
            }
            (Pointer(_), Errno(_)) => Aliasing::Checkable,
            (Unknown, Errno(_)) => Aliasing::Always,
            (World, Object(variable)) | (Object(variable), World) => {
                always_if(variable.escapes() && !variable.ty.innermost().qualifiers.constant)
            }
            (World, Cell(_)) | (Cell(_), World) => Aliasing::Never,
            (World, _) | (_, World) | (Volatile, Volatile) => Aliasing::Always,
            (first, Unknown) | (Unknown, first) if is_reachable(first) => {
                let may_be_one =
                    a.names.is_empty() || b.names.is_empty() || a.names.iter().any(|name| b.is_named(name));
                always_if(may_be_one || !self.is_promised_apart(a, b, promises))
            }
            _ if a.place.is_beside(&b.place) => Aliasing::Never,
            _ if a.place.family() == b.place.family() => Aliasing::SameRoot,
            (Object(first), Object(second)) if !first.attributes.aliased && !second.attributes.aliased => {
                Aliasing::Never
            }
            (first, second) if !is_reachable(first) || !is_reachable(second) => Aliasing::Never,
            // Two casts of one pointer aren't distinct arrays, whatever is promised of those.
            (Pointer(first), Pointer(second))
                if Node::from(first)
                    .symbols()
                    .iter()
                    .any(|symbol| symbol.is_variable() && Node::from(second).mentions(symbol)) =>
            {
                Aliasing::Checkable
            }
            (Pointer(pointer), Object(object)) | (Object(object), Pointer(pointer))
                if Node::from(pointer).mentions(object) =>
            {
                Aliasing::Checkable
            }
            (first, second) if self.is_promised_apart(a, b, promises) => {
                // With no bounds to test, the promise must be meant for these two as well.
                let is_akin = self.akin.contains(&[a.place.family(), b.place.family()])
                    && [a, b].iter().all(|access| extents(self, &[access]).is_some());
                match is_akin || self.may_share_slot([first, second], [&a.domain, &b.domain]) {
                    true => Aliasing::Checkable,
                    false => Aliasing::Never,
                }
            }
            (first, second) if self.is_restricted_from(first, second) || self.is_restricted_from(second, first) => {
                Aliasing::Never
            }
            _ => Aliasing::Checkable,
        }
    }

    /// Whether two pointers may be loaded from one place, as those of `c[1][j]` and `c[i][j]` are. They are then not
    /// distinct arrays.
    fn may_share_slot(&self, roots: [&Root; 2], domains: [&Cond; 2]) -> bool {
        let [Some(first), Some(second)] = roots.map(|root| match root {
            Root::Rows(slot) => Some(&**slot),
            Root::Pointer(pointer) => Node::from(pointer).symbols().iter().find_map(|symbol| self.slots.get(symbol)),
            _ => None,
        }) else {
            return false;
        };
        if first.family() != second.family() {
            return self.may_share_slot([&first.root, &second.root], domains);
        }
        let mut comparison = Comparison { domains, sameness: Sameness::OneRoot, overlap: Overlap::always() };
        comparison.places((first, None), (second, None));
        let Overlap { condition, checks, .. } = comparison.overlap;
        !checks.is_empty() || Set::of(&(domains[0] & domains[1].twin())).allows(&condition)
    }

    /// Whether `root` is a `restrict` pointer on which `other` is provably not based.
    fn is_restricted_from(&self, root: &Root, other: &Root) -> bool {
        let variable =
            |root: &Root| if let Root::Pointer(pointer) = root { pointer.as_symbol().cloned() } else { None };
        let Some(pointer) = variable(root).filter(|pointer| pointer.ty.qualifiers.restrict) else { return false };
        let is_older = variable(other).is_some_and(|other| self.unassigned.contains(&other));
        matches!(other, Root::Object(_)) || is_older || self.uncopied.contains(&pointer)
    }

    pub fn same_location(&self, a: &Access, b: &Access, sameness: Sameness) -> Overlap {
        let mut comparison = Comparison { domains: [&a.domain, &b.domain], sameness, overlap: Overlap::always() };
        comparison.places((&a.place, a.ty.size()), (&b.place, b.ty.size()));
        let mut overlap = comparison.overlap;
        if let Root::Cell(cell) = a.place.root {
            overlap.condition = overlap.condition & self.same_iteration(&self.cell(cell).loops);
        }
        for division in self.divisions.iter().rev() {
            if overlap.condition.mentions(&division.quotient) || overlap.condition.mentions(&division.remainder) {
                let differs = |value: Poly| !value.equals(value.twin());
                overlap.condition = overlap.condition
                    & (differs((&division.quotient).into())
                        | differs((&division.remainder).into())
                        | !differs(division.dividend.clone()));
            }
        }
        overlap
    }
}

impl Overlap {
    pub fn always() -> Overlap {
        Overlap { condition: Cond::TRUE, checks: Vec::new(), equal_strides: Vec::new(), exact: true }
    }
}

struct Comparison<'a> {
    domains: [&'a Cond; 2],
    sameness: Sameness,
    overlap: Overlap,
}

impl Comparison<'_> {
    fn require(&mut self, condition: Cond) {
        self.overlap.condition = &self.overlap.condition & condition;
    }

    fn places(&mut self, (a, a_size): (&Place, Option<u64>), (b, b_size): (&Place, Option<u64>)) {
        // Distinct rows are apart, which the guard checks.
        if let (Root::Rows(first), Root::Rows(second)) = (&a.root, &b.root) {
            self.places((first, None), (second, None));
        }
        let in_bytes = |place: &Place| matches!(place.path.first(), Some(Step::Bytes(..)));
        if in_bytes(a) || in_bytes(b) {
            return match (a.byte_offset().zip(a_size), b.byte_offset().zip(b_size)) {
                (Some((first, a_size)), Some((second, b_size))) => {
                    self.offsets(&first, &second, [a_size, b_size].map(|size| i128::from(size) - 1))
                }
                _ => self.overlap.exact = false,
            };
        }
        for steps in a.path.iter().zip(&b.path) {
            match steps {
                (Step::Index(first), Step::Index(second)) => self.offsets(first, second, [0, 0]),
                (Step::Field(first) | Step::Overlay(first), Step::Field(second) | Step::Overlay(second))
                    if first == second => {}
                (Step::Field(_), Step::Field(_) | Step::Overlay(_)) | (Step::Overlay(_), Step::Field(_)) => {
                    return self.require(Cond::FALSE);
                }
                _ => return self.overlap.exact = false,
            }
        }
    }

    /// Each access covers its offset and `extra` more units.
    fn offsets(&mut self, a: &Poly, b: &Poly, extra: [i128; 2]) {
        let Some([mut first, mut second]) = self.split(a, b) else {
            return match packed::same_element([a, b], self.domains).filter(|_| extra == [0, 0]) {
                Some(same) => self.require(same),
                None => self.overlap.exact = false,
            };
        };
        self.overlap.exact &= ![a, b].iter().any(|offset| offset.any_var(Var::is_unknown));
        if first.len() > 1 {
            for (parts, domain) in [&mut first, &mut second].into_iter().zip(self.domains) {
                borrow_if_negative(parts, domain);
            }
        }
        let differences = first
            .iter()
            .zip(&second)
            .map(|(a, b)| Strided { stride: a.stride.clone(), subscript: b.subscript.twin() - &a.subscript })
            .collect_vec();
        // A part with no bounds could spill into any other.
        let pairs = || Set::of(&(self.domains[0] & self.domains[1].twin()));
        let is_open = |part: &Strided| part.subscript.any_var(Var::is_unknown) && !pairs().bounds(&part.subscript);
        if differences[..if differences.len() == 2 { 1 } else { differences.len() }].iter().any(is_open) {
            return;
        }
        let inner = &differences[0].subscript;
        self.require(if extra == [0, 0] { inner.equals(0) } else { inner.within(-extra[1], extra[0]) });
        self.require(Cond::all(differences[1..].iter().map(|difference| difference.subscript.equals(0))));
        if differences.len() > 1 {
            for slack in [-extra[0], extra[1]].into_iter().dedup() {
                let mut check = differences.clone();
                check[0].subscript = &check[0].subscript + slack;
                self.overlap.checks.push(check);
            }
        }
    }

    /// Both offsets by one list of strides, if their shapes agree.
    fn split(&mut self, a: &Poly, b: &Poly) -> Option<[Vec<Strided>; 2]> {
        let alone = |offset| split_by_strides(&[offset]).and_then(|mut splits| splits.pop());
        let (first, second) = (alone(a)?, alone(b)?);
        let together: [Vec<Strided>; 2] = split_by_strides(&[a, b])?.try_into().ok()?;
        if together[0].len() <= first.len().max(second.len()) {
            return Some(together);
        }
        (self.sameness == Sameness::InPlace && first.len() == second.len()).then_some(())?;
        self.overlap.equal_strides.extend(first.iter().zip(&second).map(|(a, b)| (a.stride.clone(), b.stride.clone())));
        Some([first, second])
    }
}

/// `i * n + n - 1 - j` divides into row `i + 1` and column `-1 - j`; this moves it back to row `i`.
fn borrow_if_negative(parts: &mut [Strided], domain: &Cond) {
    for at in 0..parts.len() - 1 {
        let (per_row, rest) = parts[at + 1].stride.divide(&parts[at].stride);
        if rest.is_zero() && Set::of(domain).implies(&parts[at].subscript.lt(0)) {
            parts[at].subscript = &parts[at].subscript + per_row;
            parts[at + 1].subscript = &parts[at + 1].subscript - 1;
        }
    }
}
