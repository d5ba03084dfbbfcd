//! What `to_for`, `to_while` and `to_do_while` share: finding the loops, and adding code to the end of a body.

use crate::rewrite::has_compound_literal;
use crate::rewrite::tally::Tally;
use crate::sema::{Context, flow, foreign};
use crate::syntax::build as c;
use crate::syntax::*;
use std::mem::take;

/// Gives a loop's replacement, unless it has that form already. It may absorb the statement before the loop.
pub type Conversion = dyn Fn(Loop, Option<&mut Stmt>, &Context) -> Option<Stmt>;

pub fn convert(stmt: &mut Stmt, conversion: &Conversion, cx: &Context) -> Tally {
    let mut converter = Converter { conversion, cx, tally: Tally::default() };
    converter.statement(stmt, None, None);
    converter.tally
}

struct Converter<'a> {
    conversion: &'a Conversion,
    cx: &'a Context<'a>,
    tally: Tally,
}

impl Converter<'_> {
    /// `marked` is an outer loop's directive, and how many more loops it marks.
    fn statement(&mut self, stmt: &mut Stmt, previous: Option<&mut Stmt>, marked: Option<(&Pragma, usize)>) {
        let own = foreign::directive(stmt).map(|directive| (directive.pragma.clone(), directive.depth));
        let marked =
            marked.into_iter().chain(own.as_ref().map(|(pragma, depth)| (pragma, *depth))).max_by_key(|mark| mark.1);
        match &mut stmt.kind {
            StmtKind::Kept(_) => {}
            StmtKind::Block(items) => {
                for index in 0..items.len() {
                    let (before, rest) = items.split_at_mut(index);
                    self.statement(&mut rest[0], before.last_mut(), marked);
                }
            }
            StmtKind::Loop(looped) => {
                let inside = marked.filter(|(_, depth)| *depth > 1).map(|(pragma, depth)| (pragma, depth - 1));
                self.statement(&mut looped.body, None, inside);
                self.replace(stmt, previous, marked.map(|(pragma, _)| pragma));
            }
            _ => stmt.children_mut().into_iter().for_each(|child| self.statement(child, None, None)),
        }
    }

    fn replace(&mut self, stmt: &mut Stmt, previous: Option<&mut Stmt>, directive: Option<&Pragma>) {
        let StmtKind::Loop(looped) = &stmt.kind else { return };
        if flow::is_wrapper(looped) {
            return;
        }
        let is_bound = |part: &Expr| Node::Expr(part).any_stmt(|_| true) || has_compound_literal(part);
        let obstacle = match (directive, looped.condition.iter().chain(&looped.step).find(|part| is_bound(part))) {
            (Some(pragma), _) => Some(format!("`{pragma}` needs this loop to keep its form")),
            (_, Some(part)) => {
                Some(format!("`{part}` holds statements or a compound literal, so it must stay in the header"))
            }
            _ => None,
        };
        let previous =
            previous.filter(|previous| obstacle.is_none() && previous.pragmas.is_empty() && stmt.pragmas.is_empty());
        let Some(converted) = (self.conversion)((**looped).clone(), previous, self.cx) else { return };
        let adds_goto = || flow::labels_in(&converted).len() > flow::labels_in(stmt).len();
        let obstacle = obstacle.or_else(|| {
            let reason =
                "its `continue` needs a `goto`, which tcc gets wrong in a function with a variable-length array";
            (adds_goto() && flow::forbids_new_gotos(self.cx.function)).then(|| reason.into())
        });
        if let Some(mut converted) = self.tally.record(stmt.span, obstacle.map_or(Ok(converted), Err)) {
            mark_loop(&mut converted, stmt);
            (stmt.kind, stmt.pragmas) = (converted.kind, [take(&mut stmt.pragmas), converted.pragmas].concat());
        }
    }
}

/// Gives the new loop, which ends its replacement, the span of the old one.
fn mark_loop(replacement: &mut Stmt, old: &Stmt) {
    replacement.span = old.span;
    if replacement.as_loop().is_none() {
        replacement.children_mut().pop().into_iter().for_each(|last| mark_loop(last, old));
    }
}

/// A body that runs `last` after `body`, even on `continue`, and outside the scope of what `body` declares.
pub fn followed_by(body: Stmt, last: impl IntoIterator<Item = Stmt>) -> Stmt {
    let mut last = last.into_iter().peekable();
    if last.peek().is_none() {
        return body;
    }
    let span = body.span;
    let body = flow::continues_to_gotos(body);
    let is_open = body.pragmas.is_empty() && !has_own_objects(&body);
    let items = if is_open { body.items().to_vec() } else { vec![c::sequence(vec![body])] };
    c::block(items.into_iter().chain(last).collect()).at(span)
}

/// Whether something that this body declares or makes ends with it.
pub fn has_own_objects(body: &Stmt) -> bool {
    let declares = |item: &Stmt| matches!(item.kind, StmtKind::Declaration(_) | StmtKind::Function(_));
    body.items().iter().any(declares) || has_compound_literal(body)
}

/// The body of an endless loop that does what this `do` loop does.
pub fn with_test_last(looped: Loop) -> Stmt {
    let test = looped.condition.map(|test| c::if_then(c::not(test.clone()), StmtKind::Break.into()).at(test.span));
    followed_by(looped.body, test)
}

pub fn step_statement(step: Expr) -> Stmt {
    c::stmt(step.clone()).at(step.span)
}

impl From<Loop> for Stmt {
    fn from(looped: Loop) -> Stmt {
        StmtKind::Loop(Box::new(looped)).into()
    }
}
