//! Clauses as typed values. Sizes are evaluated and checked; loop names are resolved when the clause is applied.

use crate::source::Span;
use crate::syntax::{Expr, Name};

#[derive(Clone, Debug)]
pub struct Clause {
    /// As the user spelt it.
    pub name: Name,
    pub span: Span,
    pub kind: ClauseKind,
}

/// A loop, a statement, an array or a function, named in a clause.
#[derive(Clone, Debug)]
pub struct Named {
    pub name: Name,
    pub span: Span,
}

/// The loop that a clause names, if it names one.
pub type On = Option<Named>;

#[derive(Clone, Debug)]
pub enum ClauseKind {
    /// Edits or marks the nest's schedule, and so needs its model.
    Schedule(Edit),
    /// Reshapes a loop as it stands, counted or not.
    Shape(Shape),
    Expression(ExpressionClause),
    Restructure(RestructureClause),
    Promise(Promise),
    Id(Named),
    Only(Vec<Named>),
    Auto,
}

/// In an expression here, a loop's name is a symbol of that name, declared or not.
#[derive(Clone, Debug)]
pub enum Edit {
    /// All the sizes have a name, or none has.
    Tile(Vec<(On, u32)>),
    Coalesce(On, Option<u32>),
    /// Empty for the outer two.
    Interchange(Vec<Named>),
    Reverse(On),
    Fuse(On, Option<u32>),
    Distribute(On),
    UnrollAndJam(On, u32),
    Skew(On, Expr),
    Shift(On, Expr),
    ShiftTo(On, Expr),
    Scale(On, u32),
    Normalize(On),
    /// Invertible, with n rows of n or n + 1 entries.
    Nonsingular(On, Vec<Vec<i64>>),
    /// The text between the quotes.
    Schedule(String),
    Split(On, Expr),
    Extend(On, Expr, Expr),
    Narrow(On),
    /// With no count, the lanes fill the widest vectors.
    Vectorize(On, Option<u32>),
    Pack {
        array: Named,
        on: On,
    },
    Promote {
        array: Option<Named>,
        on: On,
    },
    Prefetch {
        on: On,
        array: Option<Named>,
        distance: u32,
    },
    Parallel(On),
    Idiom(On),
}

#[derive(Clone, Debug)]
pub enum Shape {
    Unroll(On, Factor),
    /// A negative count takes the last iterations.
    Peel(On, i32),
    Unswitch(On),
    Specialize(On, Expr),
    Hoist(On),
    Ivopts(On),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    Times(u32),
    Full,
}

#[derive(Clone, Debug)]
pub enum ExpressionClause {
    Kmul,
    Kdiv,
    Divmod,
    Branchless,
    /// With the polynomial's variable, if it is named.
    Horner(Option<Named>),
    Estrin(Option<Named>),
    Cse,
}

#[derive(Clone, Debug)]
pub enum RestructureClause {
    Canon,
    Flatten(Vec<Named>),
    ToFor,
    ToWhile,
    ToDoWhile,
    Combine,
    Decombine,
    Svect(u32),
    Sdevect,
    SplitDecls,
    HoistDecls,
    SinkDecls,
    RemoveUnused,
    Inline(Vec<Named>),
    ToNacTypes,
    FromNacTypes,
    Flow,
}

/// An empty list of names means all.
#[derive(Clone, Debug)]
pub enum Promise {
    Assume(Expr),
    NoAlias(Vec<Named>),
    Pure(Vec<Named>),
    Independent(Vec<Named>),
    Reassociate,
}
