//! A clause together with the code that it is about.

use crate::diagnostics::{Code, Diagnostic, Severity, Skip};
use crate::pragma::{Clause, ClauseKind, Edit, Named, On, Promise, Shape};
use crate::source::Span;
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone)]
pub struct Request {
    pub clause: Clause,
    /// The annotated statement, and the loops that a `fuse` before this clause has absorbed.
    pub scope: Span,
    /// What `only` confines it to.
    pub only: Vec<Named>,
    /// A skip is only a remark, and other requests go on: it comes from `--apply` or is a step of `flow`.
    pub lenient: bool,
    /// It is on a block or a function, so it need not find something to act on in every nest.
    pub shared: bool,
    /// Shared by its copies for the nests of one block.
    pub outcome: Rc<Progress>,
}

#[derive(Default)]
pub struct Progress {
    /// It was applied, or its failure was reported.
    pub is_settled: Cell<bool>,
    /// Why it last found nothing to act on.
    pub absence: Cell<Option<Skip>>,
}

/// The clauses of one region, in the order in which they apply.
#[derive(Clone, Default)]
pub struct Requests {
    pub list: Vec<Request>,
    pub promises: Vec<(Span, Promise)>,
    pub ids: Vec<(Span, Named)>,
}

impl Request {
    pub fn new(clause: Clause, scope: Span) -> Request {
        Request { clause, scope, only: Vec::new(), lenient: false, shared: false, outcome: Rc::default() }
    }

    pub fn acts_on_loops(&self) -> bool {
        matches!(self.clause.kind, ClauseKind::Schedule(_) | ClauseKind::Shape(_))
    }

    /// Whether both are copies of one request.
    pub fn is(&self, other: &Request) -> bool {
        Rc::ptr_eq(&self.outcome, &other.outcome) && self.clause.kind.name() == other.clause.kind.name()
    }

    /// The loops that it acts on by name.
    pub fn loop_names(&self) -> Vec<Named> {
        use Edit::*;
        match &self.clause.kind {
            ClauseKind::Shape(shape) => shape_target(shape).iter().cloned().collect(),
            ClauseKind::Schedule(Tile(sizes)) => sizes.iter().filter_map(|(on, _)| on.clone()).collect(),
            ClauseKind::Schedule(Interchange(order)) => order.clone(),
            ClauseKind::Schedule(
                Coalesce(on, _)
                | Reverse(on)
                | Fuse(on, _)
                | Distribute(on)
                | UnrollAndJam(on, _)
                | Skew(on, _)
                | Shift(on, _)
                | ShiftTo(on, _)
                | Scale(on, _)
                | Normalize(on)
                | Nonsingular(on, _)
                | Split(on, _)
                | Extend(on, ..)
                | Narrow(on)
                | Vectorize(on, _)
                | Pack { on, .. }
                | Promote { on, .. }
                | Prefetch { on, .. }
                | Parallel(on)
                | Idiom(on),
            ) => on.iter().cloned().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether the other requests go on after this failure.
    pub fn tolerates(&self, skip: &Skip) -> bool {
        self.lenient || (self.shared && matches!(skip.code, Code::UnknownLoop | Code::NothingToDo))
    }

    /// Notes a failure that doesn't stop the other requests, or else gives the diagnostic for the whole region.
    pub fn excuse(&self, skip: Skip) -> Result<(), Skip> {
        let skip = self.blame(skip);
        if self.tolerates(&skip) {
            self.outcome.absence.set(Some(skip));
            Ok(())
        } else {
            Err(skip)
        }
    }

    /// Puts the clause's name and place on the cause of its failure.
    pub fn blame(&self, mut skip: Skip) -> Skip {
        let name = &self.clause.name;
        let is_error = skip.severity == Severity::Error;
        skip.message = if is_error {
            format!("`{name}`: {}", skip.message)
        } else {
            format!("`{name}` skipped: {}", skip.message)
        };
        let is_placed = skip.labels.first().is_some_and(|(span, _)| self.clause.span.contains(*span));
        if !is_placed && !self.clause.span.is_none() {
            skip.labels.insert(0, (self.clause.span, String::new()));
        }
        skip
    }
}

impl Requests {
    pub fn extend(&mut self, more: &Requests) {
        self.list.extend(more.list.iter().cloned());
        self.promises.extend(more.promises.iter().cloned());
        self.ids.extend(more.ids.iter().cloned());
    }
}

pub fn shape_target(shape: &Shape) -> &On {
    let (Shape::Unroll(on, _)
    | Shape::Peel(on, _)
    | Shape::Unswitch(on)
    | Shape::Specialize(on, _)
    | Shape::Hoist(on)
    | Shape::Ivopts(on)) = shape;
    on
}

pub fn no_loop(span: Span) -> Skip {
    Diagnostic::new(Code::NothingToDo, "there is no loop to act on").label(span, "no loop here")
}
