//! `unswitch`: move invariant conditions out of a loop, with a version of the loop for each outcome.
//! ```c
//! #pragma hlo unswitch
//! for (int i = 0; i < n; i++) if (add) a[i] += x; else a[i] = x;
//! ```
//! becomes
//! ```c
//! if (add) for (int i = 0; i < n; i++) a[i] += x;
//! else for (int i = 0; i < n; i++) a[i] = x;
//! ```

use super::facts::Facts;
use super::header;
use super::hoist::Obstacle;
use super::invariance::Invariance;
use super::operands::Usage;
use super::simplify::{Simplifier, case_test, strip_cases};
use super::sites::{self, Site};
use super::subject::{MOST_NODES, Subject};
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::constant::is_constant;
use crate::syntax::build as c;
use crate::syntax::copy::{copy, copy_expr};
use crate::syntax::*;

const MOST_VERSIONS: usize = 32;

pub fn unswitch(subject: &Subject) -> Result<Stmt, Skip> {
    subject.require_single_entry()?;
    subject.require_room_for(2)?;
    if let Err(obstacle) = first_switch(subject, &Facts::default()) {
        let message = format!("no condition can leave {}", subject.description());
        return Err(Obstacle::explain(obstacle, Diagnostic::new(Code::NothingToDo, message), subject));
    }
    let room = (MOST_NODES / Node::Stmt(&subject.original()).size()).min(MOST_VERSIONS);
    Ok(versions(subject, &Facts::default(), room).0)
}

/// An invariant condition of the body.
struct Switch {
    condition: Expr,
    /// The same, in a form that can stand before the loop under `guard`.
    test: Expr,
    guard: Vec<Expr>,
}

/// The loop in at most `room` versions, and how many that is.
fn versions(subject: &Subject, facts: &Facts, room: usize) -> (Stmt, usize) {
    let Ok(Switch { condition, test, mut guard }) = first_switch(subject, facts) else {
        return (copy(&subject.original()), 1);
    };
    if room < 2 {
        let message = format!("`{condition}` stays in a version of {}, to limit code growth", subject.description());
        subject.cx.remark(Diagnostic::new(Code::Choice, message).label(condition.span, ""));
        return (copy(&subject.original()), 1);
    }
    guard.retain(|needed| facts.truth(needed) != Some(true));
    // If the loop doesn't run, either version will do. Any other guard that fails leaves the condition unknown.
    let entry = header::entry(&subject.looped, subject.cx).unwrap_or_default();
    let needs_general = guard.iter().any(|needed| !entry.contains(needed));
    let version = |holds: bool, room: usize| {
        let mut facts = facts.clone();
        guard.iter().filter(|needed| !entry.contains(needed)).for_each(|needed| facts.assume(needed, true, subject.cx));
        facts.assume(&condition, holds, subject.cx);
        let mut special = subject.clone();
        Simplifier { facts: &facts, cx: subject.cx }.stmt(&mut special.looped.body);
        versions(&special, &facts, room)
    };
    let (then, used) = version(true, room / 2);
    let (otherwise, more) = version(false, room - used);
    let guard = guard.iter().map(copy_expr);
    let chosen = match needs_general {
        true => c::if_else(c::all(guard), c::if_else(test, then, otherwise), c::kept(copy(&subject.original()))),
        false => c::if_else(c::all(guard.chain([test])), then, otherwise),
    };
    (chosen, used + more)
}

/// The first condition that `facts` leave open and that can be tested before the loop, or what stopped the first.
fn first_switch(subject: &Subject, facts: &Facts) -> Result<Switch, Option<Obstacle>> {
    let invariance = Invariance::of(subject);
    let (mut found, mut obstacle) = (None, None);
    sites::rewrite(&mut subject.looped.clone(), &invariance, &mut |expr, site| {
        let condition = open_condition(expr, site, facts).filter(|_| found.is_none() && !site.in_header)?;
        match site.before_loop(&condition, &invariance).filter(|_| invariance.holds(&condition)) {
            Some((test, guard)) => found = Some(Switch { test: copy_expr(&test), condition, guard }),
            None => obstacle = Obstacle::closer(obstacle.take(), Obstacle::of(expr, &invariance)),
        }
        None
    });
    found.ok_or(obstacle)
}

/// A switch is taken apart one `case` at a time.
fn open_condition(expr: &Expr, site: &Site, facts: &Facts) -> Option<Expr> {
    let is_open = |condition: &Expr| !is_constant(condition) && facts.truth(condition).is_none();
    match site.cases {
        Some(body) => body
            .items()
            .iter()
            .flat_map(|item| strip_cases(item).0)
            .filter_map(|case| case_test(expr, case))
            .find(is_open),
        None => Some(expr.clone()).filter(|condition| site.usage == Usage::Test && is_open(condition)),
    }
}
