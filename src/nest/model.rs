//! The model of a nest. Its statements are C, with a hole for each access whose address is known.

use super::{Place, Root};
use crate::algebra::{Cond, Poly, Var};
use crate::diagnostics::Skip;
use crate::source::Span;
use crate::syntax::{BinaryOp, Expr, Name, Node, Stmt, Symbol, Type, TypeName};
use indexmap::{IndexMap, IndexSet};

#[derive(Default)]
pub struct Nest {
    pub loops: Vec<SourceLoop>,
    /// In source order.
    pub statements: Vec<Statement>,
    /// Loops that are only part of a statement.
    pub uncounted: Vec<Uncounted>,
    pub cells: Vec<Cell>,
    /// Typedefs for the cells.
    pub declarations: Vec<Stmt>,
    /// How to compute the parameters that aren't plain variables, in order.
    pub evaluations: Vec<Evaluation>,
    /// What `assume` promises.
    pub promised: Vec<Cond>,
    /// The model is right only if these hold.
    pub requirements: Vec<Requirement>,
    pub finals: Vec<Final>,
    pub divisions: Vec<Division>,
    /// The clauses' arguments, with a variable for each loop that they name.
    pub arguments: IndexMap<Expr, Argument>,
    pub argument_loops: IndexMap<Name, Var>,
    /// Where each parameter that is a load was loaded from.
    pub slots: IndexMap<Symbol, Place>,
    /// Pairs of families that a promise would part, though the function makes them from one pointer.
    pub akin: IndexSet<[Root; 2]>,
    /// Restrict pointers of which the function makes no copy outside the nest.
    pub uncopied: IndexSet<Symbol>,
    /// Parameters of the function that it never assigns.
    pub unassigned: IndexSet<Symbol>,
    /// Objects that a callee touches, but that can't be named at the nest.
    pub hidden: IndexSet<Symbol>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LoopId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellId(pub usize);

pub struct SourceLoop {
    /// The iterator if it steps by one, or else a count from 0.
    pub dimension: Var,
    /// The number that clauses see for an iteration, which changes by `step`.
    pub value: Poly,
    pub step: i128,
    /// That of its body, before any `if`.
    pub domain: Cond,
    /// The part of `domain` that its own header adds.
    pub runs: Cond,
    pub names: Vec<Name>,
    pub span: Span,
    /// A remainder that an earlier clause made.
    pub is_hidden: bool,
}

pub struct Uncounted {
    pub names: Vec<Name>,
    pub span: Span,
    pub cause: Skip,
}

/// Where something happens in the original nest.
#[derive(Clone, Debug)]
pub struct Moment {
    pub loops: Vec<LoopId>,
    /// Rises through the source.
    pub clock: usize,
    pub domain: Cond,
}

pub struct Statement {
    pub body: Stmt,
    pub at: Moment,
    /// The outcomes of the data-dependent `if`s around its loops, outermost first. It runs only if all are true.
    pub predicates: Vec<Predicate>,
    pub accesses: Vec<Access>,
    /// What is run after it in some iterations, to leave a private variable's last value in the variable itself.
    pub copies_out: Vec<(Cond, Stmt)>,
    /// Its number in `S0`, `S1`...; none if the user didn't write it.
    pub number: Option<usize>,
    /// It may divide by zero, overflow or the like.
    pub may_trap: bool,
}

#[derive(Clone)]
pub struct Predicate {
    pub cell: CellId,
    /// The cell's hole, or its negation.
    pub test: Expr,
    pub negated: bool,
}

#[derive(Clone, Debug)]
pub struct Access {
    /// What stands for it in the statement, if `place` says exactly where it is.
    pub hole: Option<Symbol>,
    pub place: Place,
    pub ty: Type,
    pub reads: bool,
    pub writes: bool,
    /// A part of its statement's domain, with the bounds of any unknowns in `place`.
    pub domain: Cond,
    /// It happens at every point of `domain`.
    pub certain: bool,
    pub reduction: Option<Reduction>,
    /// The variables and members that lead to it, the array's own name first.
    pub names: Vec<Name>,
    pub source: Expr,
    /// Its place in the nest: that of the call, if a callee makes it.
    pub span: Span,
}

/// Updates that commute, so long as nothing else looks at the running value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// `Add` covers subtraction too.
    Operator(BinaryOp),
    Min,
    Max,
}

/// A variable of which each iteration of the loops around it has its own copy.
pub struct Cell {
    pub variable: Symbol,
    pub ty: TypeName,
    pub loops: Vec<LoopId>,
}

#[derive(Clone)]
pub struct Evaluation {
    pub symbol: Symbol,
    pub definition: Definition,
    /// The parameters for which the original computes it too. Otherwise it may not be safe to.
    pub when: Cond,
    /// The model is right only if it doesn't.
    pub may_set_errno: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Definition {
    C(Expr),
    Poly(Poly),
    /// `a / b`, or -1 unless `a >= 0` and `b > 0`.
    Quotient(Poly, Poly),
}

#[derive(Clone)]
pub enum Requirement {
    /// The parameters are not in this set, for this reason.
    Excluded(Cond, &'static str),
    /// A polynomial that isl can't take stays within bounds on its domain.
    InRange { value: Poly, domain: Cond, low: i128, high: i128 },
    /// No store hits what this load reads.
    Unchanged(Box<Access>),
}

/// The value that a tracked variable is left with.
pub struct Final {
    pub variable: Symbol,
    pub when: Cond,
    pub value: Expr,
}

/// An iterator decoded by a run-time divisor. Two instances with the same parts have the same dividend.
pub struct Division {
    pub dividend: Poly,
    pub divisor: Poly,
    pub domain: Cond,
    pub quotient: Var,
    pub remainder: Var,
}

#[derive(Clone, Default)]
pub struct Argument {
    pub value: Option<Poly>,
    pub condition: Option<Cond>,
}

impl Nest {
    pub fn source_loop(&self, id: LoopId) -> &SourceLoop {
        &self.loops[id.0]
    }

    pub fn cell(&self, id: CellId) -> &Cell {
        &self.cells[id.0]
    }

    pub fn dimensions<'n>(&'n self, loops: &'n [LoopId]) -> impl Iterator<Item = &'n Var> {
        loops.iter().map(|&id| &self.source_loop(id).dimension)
    }

    pub fn accesses(&self) -> impl Iterator<Item = &Access> {
        self.statements.iter().flat_map(|statement| &statement.accesses)
    }

    /// What `assume` promises, as one condition.
    pub fn known(&self) -> Cond {
        Cond::all(self.promised.clone())
    }

    /// An instance at `first` runs before the twin instance at `second` in the original.
    pub fn precedes(&self, first: &Moment, second: &Moment) -> Cond {
        let shared = first.loops.iter().zip(&second.loops).take_while(|(a, b)| a == b).count();
        first.loops[..shared].iter().rev().fold(Cond::constant(first.clock < second.clock), |inner, &id| {
            let looped = self.source_loop(id);
            let dimension = Poly::from(&looped.dimension);
            let ahead = (dimension.twin() - dimension) * if looped.step == -1 { -1 } else { 1 };
            ahead.gt(0) | (ahead.equals(0) & inner)
        })
    }

    /// An instance and its twin are in the same iteration of these loops.
    pub fn same_iteration(&self, loops: &[LoopId]) -> Cond {
        Cond::all(self.dimensions(loops).map(|dimension| Poly::from(dimension).equals(&dimension.twin())))
    }

    /// Visits each polynomial that the new code or its guard may compute.
    pub fn for_each_poly(&self, visit: &mut dyn FnMut(&Poly)) {
        let mut conditions: Vec<&Cond> = self.finals.iter().map(|last| &last.when).collect();
        let mut accesses: Vec<&Access> = self.accesses().collect();
        for requirement in &self.requirements {
            match requirement {
                Requirement::Excluded(set, _) => conditions.push(set),
                Requirement::InRange { value, domain, .. } => {
                    visit(value);
                    conditions.push(domain);
                }
                Requirement::Unchanged(access) => accesses.push(access),
            }
        }
        for statement in &self.statements {
            conditions.push(&statement.at.domain);
            conditions.extend(statement.copies_out.iter().map(|(when, _)| when));
        }
        for access in accesses {
            conditions.push(&access.domain);
            access.place.for_each_poly(visit);
        }
        for argument in self.arguments.values() {
            conditions.extend(&argument.condition);
            argument.value.iter().for_each(&mut *visit);
        }
        self.loops.iter().for_each(|looped| visit(&looped.value));
        conditions.into_iter().for_each(|condition| condition.for_each_poly(visit));
    }
}

impl Statement {
    /// The first variable that it uses, if only for its address, of which each thread has its own.
    pub fn thread_local(&self) -> Option<(Name, Span)> {
        let first_in = |node: Node| node.symbols().into_iter().find(|symbol| symbol.attributes.thread_local);
        let own = |access: &Access| match &access.place.root {
            Root::Errno(_) if access.reads => Some("errno".into()),
            Root::Object(_) | Root::Pointer(_) | Root::Rows(_) => {
                let root = Place::whole(access.place.family()).root_to_c();
                first_in((&root).into()).map(|variable| variable.name.clone())
            }
            _ => None,
        };
        let accessed = self.accesses.iter().find_map(|access| Some((own(access)?, access.span)));
        accessed.or_else(|| Some((first_in((&self.body).into())?.name.clone(), self.body.span)))
    }
}

impl Access {
    pub fn name(&self) -> &str {
        self.names.first().map_or("memory", |name| name)
    }

    pub fn is_named(&self, wanted: &str) -> bool {
        self.names.iter().any(|name| **name == *wanted)
    }
}
