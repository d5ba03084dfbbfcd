//! Places in memory: where an access starts, and the subscripts and members that lead on from there.

use super::CellId;
use crate::algebra::{Poly, Var};
use crate::sema::library::Errno;
use crate::syntax::build as c;
use crate::syntax::{Expr, IntType, Name, Rank, Symbol, TypeKind, TypeName};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub root: Root,
    pub path: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Object(Symbol),
    /// What a pointer that is fixed before the nest points into.
    Pointer(Expr),
    /// What the pointer that is stored at this place points into, as in `rows[i][j]`.
    Rows(Rc<Place>),
    Cell(CellId),
    /// What a pointer of unknown origin points into.
    Unknown,
    Errno(Errno),
    /// The order of volatile accesses.
    Volatile,
    /// All that an unknown function can reach.
    World,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Index(Poly),
    Field(Name),
    /// A member of a union, or a bit-field.
    Overlay(Name),
    /// So many bytes from the root, as an array of this type. Only ever the first step.
    Bytes(Poly, TypeName),
    Anywhere,
}

impl Place {
    pub fn whole(root: Root) -> Place {
        Place { root, path: Vec::new() }
    }

    /// The first element of what a pointer points into.
    pub fn first_of(root: Root) -> Place {
        Place::whole(root).then(Step::Index(Poly::zero()))
    }

    pub fn then(mut self, step: Step) -> Place {
        if self.path.last() != Some(&Step::Anywhere) {
            self.path.push(step);
        }
        self
    }

    pub fn anywhere(&self) -> Place {
        Place::whole(self.root.clone()).then(Step::Anywhere)
    }

    /// So many elements further on.
    pub fn advanced(&self, by: &Poly) -> Place {
        let mut place = self.clone();
        match place.path.last_mut() {
            Some(Step::Index(index)) => *index = &*index + by,
            _ if by.is_zero() => {}
            _ => return self.anywhere(),
        }
        place
    }

    /// How many elements this is past `origin`, if both are in one array.
    pub fn distance_from(&self, origin: &Place) -> Option<Poly> {
        match (self.path.split_last()?, origin.path.split_last()?) {
            ((Step::Index(to), array), (Step::Index(from), same)) if self.root == origin.root && array == same => {
                Some(to - from)
            }
            _ => None,
        }
    }

    /// Whether the two are other fields of elements of one array, whatever the subscripts are.
    pub fn is_beside(&self, other: &Place) -> bool {
        let parting = self.path.iter().zip(&other.path).find(|steps| match steps {
            (Step::Field(a), Step::Field(b)) => a != b,
            steps => !matches!(steps, (Step::Index(_), Step::Index(_))),
        });
        matches!(parting, Some((Step::Field(_), Step::Field(_))))
            && self.root == other.root
            && !matches!(self.root, Root::Rows(_))
    }

    /// How many tables of pointers lead to it.
    pub fn tables(&self) -> usize {
        if let Root::Rows(table) = &self.root { table.tables() + 1 } else { 0 }
    }

    pub fn for_each_poly(&self, visit: &mut dyn FnMut(&Poly)) {
        if let Root::Rows(table) = &self.root {
            table.for_each_poly(visit);
        }
        for step in &self.path {
            if let Step::Index(value) | Step::Bytes(value, _) = step {
                visit(value);
            }
        }
    }

    pub fn any_poly(&self, test: impl Fn(&Poly) -> bool) -> bool {
        let mut found = false;
        self.for_each_poly(&mut |value| found = found || test(value));
        found
    }

    pub fn mentions(&self, var: &Var) -> bool {
        self.any_poly(|value| value.mentions(var))
    }

    pub fn map(&self, map: &dyn Fn(&Poly) -> Poly) -> Place {
        let root = match &self.root {
            Root::Rows(table) => Root::Rows(Rc::new(table.map(map))),
            root => root.clone(),
        };
        let step = |step: &Step| match step {
            Step::Index(index) => Step::Index(map(index)),
            Step::Bytes(offset, ty) => Step::Bytes(map(offset), ty.clone()),
            step => step.clone(),
        };
        Place { root, path: self.path.iter().map(step).collect() }
    }

    /// The root with its subscripts left out, which is the same for all the rows of one table.
    pub fn family(&self) -> Root {
        Place::whole(self.root.clone()).map(&|_| Poly::zero()).root
    }

    /// Whether the iterators and parameters say exactly where it is.
    pub fn is_exact(&self) -> bool {
        matches!(self.root, Root::Object(_) | Root::Pointer(_) | Root::Rows(_) | Root::Cell(_))
            && !self.path.contains(&Step::Anywhere)
            && !self.any_poly(|value| value.any_var(Var::is_unknown))
    }

    /// Whether [`Place::to_c`] can name it.
    pub fn is_printable(&self) -> bool {
        self.is_exact() && !matches!(self.root, Root::Cell(_))
    }

    pub fn is_invariant(&self) -> bool {
        !self.any_poly(|value| !value.is_invariant())
    }

    /// The object or the pointer that the path starts from.
    pub fn root_to_c(&self) -> Expr {
        match &self.root {
            Root::Object(symbol) => c::name(symbol),
            Root::Pointer(pointer) => pointer.clone(),
            Root::Rows(table) => table.to_c(),
            Root::Errno(_) => c::errno(),
            root => unreachable!("{root:?} has no name in C"),
        }
    }

    pub fn to_c(&self) -> Expr {
        let (mut expr, mut steps) = (self.root_to_c(), &self.path[..]);
        loop {
            (expr, steps) = match steps {
                [] => return expr,
                [Step::Index(index), Step::Field(field) | Step::Overlay(field), rest @ ..] if index.is_zero() => {
                    (c::member(expr, field, true), rest)
                }
                [Step::Index(index), rest @ ..] => (c::index(expr, index.to_c()), rest),
                [Step::Field(field) | Step::Overlay(field), rest @ ..] => (c::member(expr, field, false), rest),
                [Step::Bytes(offset, ty), rest @ ..] => {
                    let bytes = c::convert(TypeName::from(IntType::unsigned(Rank::Char)).pointer(), expr);
                    (
                        c::convert(ty.pointer(), if offset.is_zero() { bytes } else { c::add(bytes, offset.to_c()) }),
                        rest,
                    )
                }
                [Step::Anywhere, ..] => unreachable!("only exact places are printed"),
            };
        }
    }

    pub fn address_to_c(&self) -> Expr {
        let Some((Step::Index(index), array)) = self.path.split_last() else { return c::address_of(self.to_c()) };
        let array = Place { root: self.root.clone(), path: array.to_vec() }.to_c();
        if array.ty.is_pointer() && index.is_zero() { array } else { c::add(array, index.to_c()) }
    }

    /// Its distance in bytes from the root, if it is reached through arrays of known sizes alone.
    pub fn byte_offset(&self) -> Option<Poly> {
        let mut array = matches!(self.root, Root::Object(_) | Root::Pointer(_) | Root::Rows(_))
            .then(|| self.root_to_c().ty.clone())?;
        let mut offset = Poly::zero();
        for step in &self.path {
            (offset, array) = match step {
                Step::Bytes(bytes, ty) => (offset + bytes, ty.ty.pointer_to()),
                Step::Index(index) => {
                    let element = array.element()?;
                    let size = if element.kind == TypeKind::Void { Some(1) } else { element.size() };
                    (if index.is_zero() { offset } else { offset + index * i128::from(size?) }, element.clone())
                }
                _ => return None,
            };
        }
        Some(offset)
    }
}

/// Only for a place that is printable.
impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        crate::algebra::show(&self.to_c(), f)
    }
}
