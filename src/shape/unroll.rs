//! `unroll(4)`, `unroll(j: 4)`, `unroll(full)`: repeat a loop's body.
//! ```c
//! #pragma hlo unroll(2)
//! for (i = 0; i < n; i++) a[i] *= 2;
//! ```
//! becomes
//! ```c
//! for (i = 0; i < (long)n - 1; i += 2) { a[i] *= 2; a[i + 1] *= 2; }
//! for (; i < n; i++) a[i] *= 2;
//! ```
//! A loop that isn't counted keeps a test after each copy, and needs no remainder.

use super::counted::{Counted, Induction, Place};
use super::facts::Facts;
use super::header::{self, Start};
use super::subject::{MOST_COPIES, Subject, ending_at, reshape};
use super::trips::{enum_count, settled, trip_count};
use super::unwind::Unwinding;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::constant::int_value;
use crate::sema::range::Interval;
use crate::sema::{Context, flow, foreign};
use crate::syntax::build as c;
use crate::syntax::copy::{copy, copy_expr};
use crate::syntax::*;

pub(super) fn by(subject: &Subject, factor: usize) -> Result<Stmt, Skip> {
    if factor == 1 {
        return Ok(subject.original());
    }
    subject.require_sequential()?;
    subject.require_room_for(factor)?;
    let in_groups = Counted::of(subject).ok().and_then(|counted| in_groups(subject, &counted, factor));
    Ok(in_groups.unwrap_or_else(|| with_tests(subject, factor)))
}

fn with_tests(subject: &Subject, factor: usize) -> Stmt {
    let looped = &subject.looped;
    let mut copies = Vec::new();
    for _ in 1..factor {
        copies.push(subject.iteration(None));
        copies.extend(looped.step.iter().map(|step| c::stmt(copy_expr(step))));
        copies.extend(looped.condition.iter().map(|test| c::if_then(c::not(copy_expr(test)), StmtKind::Break.into())));
    }
    copies.push(copy(&looped.body));
    subject.main(Loop { body: c::block(copies), ..looped.clone() })
}

fn in_groups(subject: &Subject, counted: &Counted, factor: usize) -> Option<Stmt> {
    let (looped, induction) = (&subject.looped, &counted.induction);
    let (condition, done) = (counted.passes(factor)?, subject.break_label());
    let stride = group_stride(subject, induction, factor);
    let is_deferred = |step: &Expr| stride.is_some() && *step == induction.update;
    let mut copies = Vec::new();
    for index in 0..factor {
        let mut body = subject.iteration(done.as_ref());
        if let Some(step) = stride.filter(|_| index > 0) {
            let ahead = offset(&induction.variable, step / factor as i64 * index as i64);
            body.replace(&mut |expr| (expr.as_symbol() == Some(&induction.variable)).then(|| ahead.at(expr.span)));
        }
        copies.extend(with_condition_step(subject, induction, body));
        let between = header::steps(looped).into_iter().filter(|step| index + 1 < factor && !is_deferred(step));
        copies.extend(between.map(|step| c::stmt(copy_expr(step))));
    }
    let whole =
        |step: &Expr| stride.filter(|_| is_deferred(step)).map(|by| c::advance(c::name(&induction.variable), by));
    let step = looped.step.as_ref().map(|step| copy_expr(&step.replace(&mut |part| whole(part))));
    let (declaration, init) = header::detach_declaration(looped.init.clone());
    let body = c::block(copies);
    let main =
        subject.main(Loop { form: LoopForm::For, init, condition: Some(condition), step, body, ..looped.clone() });
    let remainder = (!divides_evenly(subject, counted, factor)).then(|| subject.remainder());
    Some(ending_at(declaration.into_iter().chain([main]).chain(remainder).collect(), done.as_ref()))
}

/// An iteration whose test is made elsewhere, with the step that the test held.
pub(super) fn with_condition_step(subject: &Subject, induction: &Induction, body: Stmt) -> Vec<Stmt> {
    let step = c::stmt(induction.update.clone());
    match (induction.place, subject.looped.form) {
        (Place::Condition, LoopForm::DoWhile) => vec![body, step],
        (Place::Condition, _) => vec![step, body],
        _ => vec![body],
    }
}

/// One step for the whole group, if nothing needs the iterator itself to move between the copies.
fn group_stride(subject: &Subject, induction: &Induction, factor: usize) -> Option<i64> {
    let (looped, variable) = (&subject.looped, &induction.variable);
    let stride = induction.constant_step()? * factor as i128;
    let in_pragma = |stmt: &Stmt| {
        stmt.pragmas.iter().any(|pragma| foreign::is_parallel(pragma) || pragma.symbols.contains(variable))
    };
    let in_other_step =
        header::steps(looped).into_iter().any(|step| *step != induction.update && Node::Expr(step).mentions(variable));
    // What later clauses know of the iterator in an inner loop is about its value as written.
    let in_loop = |stmt: &Stmt| flow::repeats(stmt) && Node::Stmt(stmt).mentions(variable);
    let is_seen = variable.escapes()
        || Node::Stmt(&looped.body).any_stmt(in_loop)
        || flow::exit_of(&looped.body).is_some()
        || Node::Stmt(&looped.body).any_stmt(in_pragma);
    let wraps_signed =
        induction.may_wrap && variable.ty.as_int().is_some_and(|ty| !ty.is_unsigned() && ty.rank >= Rank::Int);
    let is_free = induction.place == Place::Step && !is_seen && !in_other_step && !wraps_signed;
    (is_free && stride.abs() < 1 << (IntType::INT.bits() - 2)).then_some(stride as i64)
}

/// `variable + by`, of the variable's type.
fn offset(variable: &Symbol, by: i64) -> Expr {
    let sum = c::binary(if by < 0 { BinaryOp::Sub } else { BinaryOp::Add }, c::name(variable), c::int(by.abs()));
    variable.ty.as_int().map_or(sum.clone(), |ty| c::convert(ty, sum))
}

fn divides_evenly(subject: &Subject, counted: &Counted, factor: usize) -> bool {
    let facts = Facts::promised(subject.cx);
    let promised = || {
        let [bound] = &counted.bounds[..] else { return None };
        let start = Start::of(&subject.looped, subject.cx)?;
        let counts_up = counted.induction.constant_step() == Some(1) && bound.is_strict && counted.is_exact;
        let divides = |multiple| facts.truth(&c::rem(bound.limit.clone(), c::int(multiple as i64))) == Some(false);
        let from_zero = int_value(&start.at_entry(&bound.tested)?) == Some(0);
        Some(counts_up && from_zero && (1..=16).any(|times| divides(factor * times)))
    };
    let is_whole = |(least, most): Interval| least == most && most % factor as i128 == 0;
    let keeps_step = counted.induction.place != Place::Condition;
    keeps_step && (trip_count(subject, counted, &facts).is_some_and(is_whole) || promised() == Some(true))
}

pub(super) fn full(subject: &Subject) -> Result<Stmt, Skip> {
    subject.require_sequential()?;
    let facts = settled(subject);
    let count = Counted::of(subject)
        .ok()
        .and_then(|counted| trip_count(subject, &counted, &facts))
        .or_else(|| enum_count(subject));
    let may_end = subject.looped.init.is_none() || count.is_none_or(|(_, most)| most <= MOST_COPIES as i128);
    let mut unwinding = Unwinding::new(subject, facts);
    while may_end && unwinding.follows_any() && unwinding.rounds.len() <= MOST_COPIES {
        if !unwinding.extend() {
            subject.require_room_for(unwinding.rounds.len())?;
            return Ok(unwinding.write(false, |body| body));
        }
    }
    let is_decided =
        subject.looped.condition.is_some() && unwinding.rounds.last().is_some_and(|round| round.passes.is_some());
    match count {
        Some((least, most)) if most <= MOST_COPIES as i128 => up_to(subject, least as usize, most as usize),
        _ if is_decided || count.is_some_and(|(least, most)| least == most) => up_to(subject, 0, MOST_COPIES + 1),
        _ => {
            let condition = subject.looped.condition.as_ref();
            Err(Diagnostic::new(
                Code::NotCounted,
                format!("nothing bounds the count of {} by a constant", subject.description()),
            )
            .label(condition.map_or(subject.span, |test| test.span), "the count depends on this")
            .help("give a factor, as in `unroll(8)`, or promise a bound, as in `assume(n <= 8)`"))
        }
    }
}

/// Unrolls in full a loop that is known to run at most this many times.
pub fn fully(looped: &mut Stmt, most_iterations: u32, cx: &Context) -> Result<(), Skip> {
    reshape(looped, cx, |subject| {
        subject.require_sequential()?;
        full(subject).or_else(|_| up_to(subject, 0, most_iterations as usize))
    })
}

fn up_to(subject: &Subject, least: usize, most: usize) -> Result<Stmt, Skip> {
    subject.require_room_for(most)?;
    let mut unwinding = Unwinding::new(subject, Facts::default());
    while unwinding.rounds.len() < most && unwinding.extend() {}
    unwinding.rounds.iter_mut().take(least).for_each(|round| round.passes = Some(true));
    Ok(unwinding.write(false, |body| body))
}
