//! The loop that a clause acts on, and what all the clauses do with it: its name, its pragmas and its copies.

use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::{Context, flow, foreign};
use crate::source::Span;
use crate::syntax::build as c;
use crate::syntax::copy::copy;
use crate::syntax::*;

pub const MOST_COPIES: usize = 4096;
pub const MOST_NODES: usize = 200_000;

#[derive(Clone)]
pub struct Subject<'a> {
    pub looped: Loop,
    pub span: Span,
    /// Other tools' loop directives, which stay with the main loop.
    pub directives: Vec<Pragma>,
    /// No clause has reshaped it yet.
    pub is_as_written: bool,
    pub cx: &'a Context<'a>,
}

/// Replaces a loop by what `clause` makes of it. Its pragmas that aren't loop directives cover all of the result.
pub fn reshape(stmt: &mut Stmt, cx: &Context, clause: impl FnOnce(&Subject) -> Result<Stmt, Skip>) -> Result<(), Skip> {
    let Some(looped) = stmt.as_loop() else {
        return Err(Diagnostic::new(Code::NothingToDo, "the statement is not a loop").label(stmt.span, ""));
    };
    if let Some(jump) = flow::jump_into(stmt, cx.function) {
        return Err(Diagnostic::new(Code::JumpIntoNest, "the loop can be entered in the middle of its body")
            .label(jump, "this leads into it")
            .help("move the label out of the loop"));
    }
    if let Some((span, what)) = looped.condition.iter().chain(&looped.step).find_map(tied_to_header) {
        return Err(Diagnostic::new(Code::TiedToHeader, format!("the loop's header holds {what}"))
            .label(span, "this would mean something else outside the header")
            .help("move it into the body"));
    }
    let (directives, others): (Vec<_>, Vec<_>) = stmt.pragmas.iter().cloned().partition(foreign::marks_loop);
    let naming = if looped.naming == Naming::Hidden { Naming::Hidden } else { Naming::Given(flow::loop_names(looped)) };
    let (span, is_as_written) = (stmt.span, looped.naming == Naming::Iterator);
    let result = clause(&Subject { looped: Loop { naming, ..looped.clone() }, span, directives, is_as_written, cx })?;
    let has_new_label = || !flow::labels_in(&result).is_empty() && !flow::has_labels(stmt);
    if flow::forbids_new_gotos(cx.function) && has_new_label() {
        let why =
            "a `break` or a `continue` would become a `goto`, which tcc miscompiles beside a variable-length array";
        return Err(Diagnostic::new(Code::NoValidSite, why)
            .label(span, "")
            .help("move the array into another function"));
    }
    *stmt = if others.is_empty() { result } else { Stmt { pragmas: others, ..c::block(vec![result]) } };
    Ok(())
}

fn tied_to_header(part: &Expr) -> Option<(Span, &'static str)> {
    let alone = c::stmt(part.clone());
    if flow::has_break(&alone) || flow::has_continue(&alone) {
        return Some((part.span, "a `break` or a `continue`"));
    }
    Node::Expr(part).find(|node| match node {
        Node::Expr(expr) if matches!(expr.kind, ExprKind::CompoundLiteral(..)) && expr.ty.is_array() => {
            Some((expr.span, "a compound literal"))
        }
        _ => None,
    })
}

/// Applies `clause` to each loop inside `body`, outermost first, except in the `skipped` outer levels.
pub fn reshape_inner(
    body: &mut Stmt,
    skipped: usize,
    cx: &Context,
    clause: &mut dyn FnMut(&Subject) -> Result<Stmt, Skip>,
) -> Vec<Result<(), Skip>> {
    match &mut body.kind {
        StmtKind::Kept(_) | StmtKind::Function(_) => Vec::new(),
        StmtKind::Loop(looped) if skipped > 0 => reshape_inner(&mut looped.body, skipped - 1, cx, clause),
        StmtKind::Loop(_) => vec![reshape(body, cx, clause)],
        _ => body.children_mut().into_iter().flat_map(|child| reshape_inner(child, skipped, cx, clause)).collect(),
    }
}

impl Subject<'_> {
    /// This loop as the one that keeps the name, the span and the directives.
    pub fn main(&self, looped: Loop) -> Stmt {
        Stmt { kind: StmtKind::Loop(Box::new(looped)), span: self.span, pragmas: self.directives.clone() }
    }

    pub fn original(&self) -> Stmt {
        self.main(self.looped.clone())
    }

    /// The loop from wherever another left off, which no later clause acts on.
    pub fn remainder(&self) -> Stmt {
        hidden(copy(&StmtKind::Loop(Box::new(Loop { init: None, ..self.looped.clone() })).into()))
    }

    /// The body for one iteration outside the loop. Its `break`s jump to `done`.
    pub fn iteration(&self, done: Option<&Symbol>) -> Stmt {
        let mut body = copy(&self.looped.body);
        if let Some(done) = done {
            flow::redirect(&mut body, &StmtKind::Break, done);
        }
        flow::continues_to_gotos(body)
    }

    /// The label for the end of the result, if the body has a `break` to send there.
    pub fn break_label(&self) -> Option<Symbol> {
        flow::has_break(&self.looped.body).then(|| Symbol::label("done"))
    }

    /// "the `i` loop"
    pub fn description(&self) -> String {
        flow::loop_names(&self.looped).first().map_or("the loop".into(), |name| format!("the `{name}` loop"))
    }

    /// The OpenMP or OpenACC directive on the loop.
    pub fn parallel(&self) -> Option<&Pragma> {
        self.directives.iter().find(|pragma| foreign::is_parallel(pragma))
    }

    /// How many loops inside this one its directives mark too.
    pub fn marked_inside(&self) -> usize {
        self.directives.iter().filter_map(foreign::marked_depth).max().map_or(0, |depth| depth - 1)
    }

    /// For a clause that changes the header, which such a directive needs as it is.
    pub fn require_sequential(&self) -> Result<(), Skip> {
        self.parallel().map_or(Ok(()), |pragma| Err(self.marked_by(pragma)))
    }

    /// For a clause that puts code before the loop, which one thread must then run for all.
    pub fn require_single_entry(&self) -> Result<(), Skip> {
        self.parallel()
            .filter(|pragma| !foreign::is_entered_once(pragma))
            .map_or(Ok(()), |pragma| Err(self.marked_by(pragma)))
    }

    fn marked_by(&self, pragma: &Pragma) -> Skip {
        foreign::needs_loop(pragma, &self.description())
    }

    pub fn require_room_for(&self, copies: usize) -> Result<(), Skip> {
        let nodes = Node::Stmt(&self.original()).size().saturating_mul(copies);
        let excess = match () {
            _ if copies > MOST_COPIES => format!("more than {MOST_COPIES} copies of its body"),
            _ if nodes > MOST_NODES => format!("{nodes} operations, and the limit is {MOST_NODES}"),
            _ => return Ok(()),
        };
        Err(Diagnostic::new(Code::LimitExceeded, format!("{} would grow to {excess}", self.description()))
            .label(self.span, "")
            .help("ask for fewer copies, as in `unroll(8)`"))
    }
}

/// `items` as one statement, which ends at the label `done` if there is one.
pub fn ending_at(mut items: Vec<Stmt>, done: Option<&Symbol>) -> Stmt {
    items.extend(done.map(|done| c::labelled(done, StmtKind::Empty.into())));
    c::sequence(items)
}

/// This statement with no name on any of its loops.
pub fn hidden(mut stmt: Stmt) -> Stmt {
    stmt.edit(&mut |inner| {
        if let StmtKind::Loop(looped) = &mut inner.kind {
            looped.naming = Naming::Hidden;
        }
        true
    });
    stmt
}
