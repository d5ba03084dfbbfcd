//! What symbolic execution knows of an expression.

use super::Place;
use super::linear::{Linear, Need};
use crate::algebra::{Cond, Var};
use crate::syntax::{Expr, Name};

#[derive(Clone)]
pub struct Value {
    /// The code to run: with holes for accesses, and with no tracked variable.
    pub expr: Expr,
    /// The same value from iterators and parameters alone, if it has such a form.
    pub closed: Option<Closed>,
    /// `expr` must run even if the value isn't wanted.
    pub effects: bool,
    pub meaning: Meaning,
}

#[derive(Clone, PartialEq)]
pub struct Closed {
    pub expr: Expr,
    /// It depends on an iterator.
    pub varies: bool,
    /// Its nodes, as it would be printed.
    pub size: u32,
}

#[derive(Clone, Default, PartialEq)]
pub enum Meaning {
    #[default]
    None,
    Int(Linear),
    Truth(Truth),
    Pointer(Reference),
}

/// What follows if a condition is true, and if it is false.
#[derive(Clone, PartialEq)]
pub struct Truth {
    pub when_true: Cond,
    pub when_false: Cond,
    /// Each is the negation of the other.
    pub exact: bool,
    pub needs: Vec<Need>,
}

/// A place, and the names by which the user reached it.
#[derive(Clone, PartialEq)]
pub struct Reference {
    pub place: Place,
    pub names: Vec<Name>,
}

impl Value {
    pub fn data(expr: Expr, effects: bool) -> Value {
        Value { expr, closed: None, effects, meaning: Meaning::None }
    }

    pub fn of_closed(closed: Closed, meaning: Meaning) -> Value {
        Value { expr: closed.expr.clone(), closed: Some(closed), effects: false, meaning }
    }

    pub fn meaning(self, meaning: Meaning) -> Value {
        Value { meaning, ..self }
    }

    /// Its closed form, if that is fixed before the nest starts.
    pub fn invariant(&self) -> Option<&Expr> {
        self.closed.as_ref().filter(|closed| !closed.varies).map(|closed| &closed.expr)
    }
}

impl Closed {
    /// Past this, a variable is worth more than its substitution.
    const MAX_SIZE: u32 = 80;

    pub fn fixed(expr: Expr) -> Closed {
        Closed { expr, varies: false, size: 1 }
    }

    pub fn varying(expr: Expr) -> Closed {
        Closed { expr, varies: true, size: 1 }
    }

    /// Made from these parts.
    pub fn over<'c>(expr: Expr, parts: impl IntoIterator<Item = &'c Closed>) -> Option<Closed> {
        let (varies, size) =
            parts.into_iter().fold((false, 1), |(varies, size), part| (varies || part.varies, size + part.size));
        (size <= Closed::MAX_SIZE).then_some(Closed { expr, varies, size })
    }
}

impl Truth {
    pub const UNKNOWN: Truth = Truth { when_true: Cond::TRUE, when_false: Cond::TRUE, exact: false, needs: Vec::new() };

    pub fn exactly(condition: Cond, needs: Vec<Need>) -> Truth {
        let tame = condition.is_affine() && !condition.any_poly(|value| !value.is_tame());
        if tame { Truth { when_false: !&condition, when_true: condition, exact: true, needs } } else { Truth::UNKNOWN }
    }

    pub fn negated(self) -> Truth {
        Truth { when_true: self.when_false, when_false: self.when_true, ..self }
    }

    /// Whether the iterators and parameters decide it.
    pub fn is_decided(&self) -> bool {
        self.exact && !self.when_true.any_poly(|value| value.any_var(Var::is_unknown))
    }
}

impl Reference {
    pub fn new(place: Place, name: &Name) -> Reference {
        Reference { place, names: vec![name.clone()] }
    }

    pub fn moved(&self, place: Place) -> Reference {
        Reference { place, names: self.names.clone() }
    }

    pub fn also_named(mut self, name: &Name) -> Reference {
        if !self.names.contains(name) {
            self.names.push(name.clone());
        }
        self
    }
}
