//! `peel(2)`, `peel(-1)`: take the first iterations, or the last, out of a loop.
//! ```c
//! #pragma hlo peel(1)
//! for (int i = 0; i < n; i++) a[i] = i == 0 ? x : a[i - 1];
//! ```
//! becomes
//! ```c
//! if (0 < n) {
//!     a[0] = x;
//!     for (int i = 1; i < n; i++) a[i] = i == 0 ? x : a[i - 1];
//! }
//! ```

use super::counted::{Counted, Place};
use super::facts::Facts;
use super::header;
use super::subject::{Subject, ending_at, hidden};
use super::unroll::with_condition_step;
use super::unwind::Unwinding;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::flow;
use crate::syntax::build as c;
use crate::syntax::*;

pub fn peel(subject: &Subject, count: i32) -> Result<Stmt, Skip> {
    let iterations = count.unsigned_abs() as usize;
    subject.require_sequential()?;
    subject.require_room_for(iterations)?;
    if count < 0 { last(subject, iterations) } else { Ok(first(subject, iterations)) }
}

fn first(subject: &Subject, count: usize) -> Stmt {
    let mut unwinding = Unwinding::new(subject, Facts::default());
    while unwinding.rounds.len() < count && unwinding.extend() {}
    unwinding.write(true, hidden)
}

fn last(subject: &Subject, count: usize) -> Result<Stmt, Skip> {
    let looped = &subject.looped;
    let counted =
        Counted::of(subject).map_err(|skip| skip.note("the last iterations must be known before they come"))?;
    // A do-while has one iteration more than tests that pass.
    let condition = counted.passes(count + usize::from(looped.form != LoopForm::DoWhile)).ok_or_else(|| {
        Diagnostic::new(
            Code::LimitExceeded,
            format!("{count} steps of {} span more than an `int` holds", subject.description()),
        )
        .label(counted.induction.update.span, "")
        .help("peel fewer iterations")
    })?;
    let (mut body, done) = (looped.body.clone(), subject.break_label());
    done.iter().for_each(|done| flow::redirect(&mut body, &StmtKind::Break, done));
    if counted.induction.place == Place::Condition {
        body = c::block(with_condition_step(subject, &counted.induction, flow::continues_to_gotos(body)));
    }
    let (declaration, init) = header::detach_declaration(looped.init.clone());
    let main = subject.main(Loop { form: LoopForm::For, init, condition: Some(condition), body, ..looped.clone() });
    let rest = if counted.is_exact {
        let rest = Subject { looped: Loop { init: None, ..looped.clone() }, is_as_written: false, ..subject.clone() };
        let mut unwinding = Unwinding::new(&rest, Facts::default());
        while unwinding.rounds.len() < count && unwinding.extend() {}
        unwinding.write(false, hidden)
    } else {
        subject.remainder()
    };
    Ok(ending_at(declaration.into_iter().chain([main, rest]).collect(), done.as_ref()))
}
