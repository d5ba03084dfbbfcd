//! What `auto` would do, without doing it: the regions for `scan`, and the alternatives for `tune`.

use super::Options;
use super::auto::header;
use super::request::Requests;
use super::stages::Work;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::pragma::ClauseKind;
use crate::sema::flow::{loop_depth, repeats};
use crate::source::Span;
use crate::syntax::*;
use itertools::Itertools;
use std::rc::Rc;

/// A loop with more nodes than this is an interpreter or a parser, and would be slow to refuse.
const MAX_NODES: usize = 1500;
const MAX_HELPER_NODES: usize = 200;

/// A loop of unannotated code, with those inside it if it has a model.
pub struct Region {
    pub function: Name,
    pub span: Span,
    pub depth: usize,
    pub is_analysable: bool,
    /// Why it has no model, or else why the loop around it has none.
    pub obstacle: Option<Skip>,
    pub prospect: Option<Prospect>,
}

/// A pragma that has passed the legality check and lowering.
pub struct Prospect {
    pub clauses: String,
    pub gain: f64,
    /// The estimated cycles that it saves.
    pub saving: f64,
}

fn functions(unit: &Unit, is_wanted: impl Fn(&Item) -> bool) -> impl Iterator<Item = (Vec<Pragma>, Rc<Function>)> {
    let wanted = unit.items().iter().positions(move |item| item.is_function && is_wanted(item));
    wanted.filter_map(|index| match unit.parse(index).as_deref() {
        Ok(TopLevel::Function { pragmas, function }) => Some((pragmas.clone(), function.clone())),
        _ => None,
    })
}

fn outermost_loops(code: &Stmt) -> Vec<&Stmt> {
    match code.kind {
        _ if code.pragmas.iter().any(|pragma| pragma.ours) => Vec::new(),
        StmtKind::Loop(_) => vec![code],
        _ => loops_inside(code),
    }
}

/// The outermost that have no pragma of ours.
fn loops_inside(code: &Stmt) -> Vec<&Stmt> {
    code.children().into_iter().flat_map(outermost_loops).collect()
}

/// What rules a loop out at a glance. Most loops of a large program end here, and are never raised.
fn plain_obstacle(stmt: &Stmt, unit: &Unit) -> Option<Skip> {
    let definition = |node: Node| match node {
        Node::Expr(call) => match &call.kind {
            ExprKind::Call(callee, _) => unit.definition(callee.as_symbol()?),
            _ => None,
        },
        Node::Stmt(_) => None,
    };
    let obstacle = Node::from(stmt).find(|node| match node {
        Node::Stmt(exit) => matches!(exit.kind, StmtKind::Return(_))
            .then(|| Diagnostic::new(Code::NotCounted, "it can return early").label(exit.span, "")),
        Node::Expr(call) => {
            let callee = definition(node)?;
            let body = Node::from(&callee.body);
            (body.size() > MAX_HELPER_NODES || body.find(definition).is_some()).then(|| {
                let why = format!("it calls `{}`, which is more than a small helper", callee.symbol.name);
                Diagnostic::new(Code::LimitExceeded, why).label(call.span, "")
            })
        }
    });
    obstacle.or_else(|| {
        let too_large = Diagnostic::new(Code::LimitExceeded, format!("it has more than {MAX_NODES} operations"));
        (Node::from(stmt).size() > MAX_NODES).then(|| too_large.label(header(stmt), ""))
    })
}

/// The regions outside system headers, best prospects first.
pub fn regions(unit: &Unit, options: &Options) -> Vec<Region> {
    let (mut all, requests) = (Vec::new(), Requests::default());
    for (_, function) in functions(unit, |item| !item.is_system).filter(|(above, _)| !above.iter().any(|own| own.ours))
    {
        let work = Work::new(unit, options, &function, &requests);
        outermost_loops(&function.body).into_iter().for_each(|stmt| work.survey(stmt, None, &mut all));
    }
    let saving = |region: &Region| region.prospect.as_ref().map_or(0.0, |prospect| prospect.saving);
    all.sort_by(|a, b| {
        saving(b).total_cmp(&saving(a)).then_with(|| (b.is_analysable, b.depth).cmp(&(a.is_analysable, a.depth)))
    });
    all
}

impl Work<'_> {
    fn survey(&self, stmt: &Stmt, around: Option<&Skip>, all: &mut Vec<Region>) {
        let has_pragma = Node::from(stmt).any_stmt(|inner| inner.pragmas.iter().any(|pragma| pragma.ours));
        if !repeats(stmt) || has_pragma {
            return loops_inside(stmt).into_iter().for_each(|inner| self.survey(inner, around, all));
        }
        let outcome = plain_obstacle(stmt, self.unit).map_or_else(|| self.best_plan(stmt), Err);
        let (function, span, depth) = (self.function.symbol.name.clone(), stmt.span, loop_depth(stmt));
        let region = Region { function, span, depth, is_analysable: true, obstacle: around.cloned(), prospect: None };
        match outcome {
            Ok(done) => {
                let prospect = done.map(|done| Prospect {
                    clauses: done.clauses(),
                    gain: done.plan.gain,
                    saving: done.plan.cycles * (1.0 - 1.0 / done.plan.gain),
                });
                all.push(Region { prospect, ..region });
            }
            Err(cause) => {
                all.push(Region { is_analysable: false, obstacle: Some(cause.clone()), ..region });
                loops_inside(stmt).into_iter().for_each(|inner| self.survey(inner, Some(&cause), all));
            }
        }
    }
}

/// What `auto` could choose for the pragma at this place, best first. There are none unless it covers just one nest.
pub fn alternatives(unit: &Unit, options: &Options, auto: Span, wanted: usize) -> Vec<Vec<ClauseKind>> {
    let find = || {
        let (above, function) = functions(unit, |item| item.pragmas.iter().any(|line| line.contains(auto))).next()?;
        let has_it = |pragmas: &[Pragma]| pragmas.iter().any(|pragma| pragma.span.contains(auto));
        let inner = Node::from(&function.body).find(|node| match node {
            Node::Stmt(stmt) if has_it(&stmt.pragmas) => Some(stmt),
            _ => None,
        });
        let (annotated, pragmas) = inner.map_or((&function.body, &above), |stmt| (stmt, &stmt.pragmas));
        let lines = pragmas.iter().filter(|pragma| pragma.ours);
        let lines = lines.filter_map(|pragma| crate::pragma::parse(pragma, unit, &options.defines).ok());
        let (requests, _) = super::plan::requests(lines, std::slice::from_ref(annotated), false);
        let nest = match annotated.as_loop() {
            Some(_) => annotated,
            None => loops_inside(annotated).into_iter().exactly_one().ok()?,
        };
        let work = Work::new(unit, options, &function, &requests);
        let nest = std::slice::from_ref(nest);
        let plans = work.plans(nest, wanted).ok()?;
        let done = plans.into_iter().filter_map(|plan| work.carry_out(nest, plan).ok());
        Some(done.unique_by(|done| done.clauses()).map(|done| done.plan.clauses).collect())
    };
    find().unwrap_or_default()
}
