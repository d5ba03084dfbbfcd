//! `specialize(inc == 1)`: a copy of the nest for when the condition holds, simplified by it.
//! ```c
//! #pragma hlo specialize(inc == 1)
//! for (int i = 0; i < n; i++) x[i * inc] *= 2;
//! ```
//! becomes
//! ```c
//! if (inc == 1) for (int i = 0; i < n; i++) x[i] *= 2;
//! else for (int i = 0; i < n; i++) x[i * inc] *= 2;
//! ```

use super::facts::Facts;
use super::header;
use super::invariance::Invariance;
use super::simplify::Simplifier;
use super::subject::Subject;
use crate::diagnostics::{Code, Diagnostic, Skip};
use crate::sema::effects::Effects;
use crate::sema::flow;
use crate::syntax::build as c;
use crate::syntax::copy::copy;
use crate::syntax::*;

pub fn specialize(subject: &Subject, condition: &Expr) -> Result<Stmt, Skip> {
    subject.require_single_entry()?;
    subject.require_room_for(2)?;
    let (cx, invariance) = (subject.cx, Invariance::of(subject));
    let condition = resolved(subject, condition)?;
    if !Effects::of(&condition, cx).is_pure() {
        return Err(Diagnostic::new(Code::UnusableCondition, format!("`{condition}` may have a side effect"))
            .label(condition.span, "")
            .help("work it out into a variable before the loop"));
    }
    let mut facts = Facts::default();
    let lasting = condition.chain(BinaryOp::And).into_iter().filter(|part| invariance.holds(part));
    lasting.for_each(|part| facts.assume(part, true, cx));
    let mut special = Stmt { pragmas: Vec::new(), ..subject.original() };
    Simplifier { facts: &facts, cx }.stmt(&mut special);
    let mut special = special.as_loop().expect("a loop is never folded away").clone();
    if !subject.directives.is_empty() && special.condition.as_ref().is_some_and(crate::sema::constant::is_constant) {
        special.condition = subject.looped.condition.clone();
    }
    // It still ends where the user's loop did, so what is dead after that is dead after this.
    let plain = Loop { naming: Naming::Iterator, ..special.clone() };
    if subject.is_as_written && flow::loop_names(&plain) == flow::loop_names(&special) {
        special = plain;
    }
    // What the condition loads may exist only if the loop runs.
    let test = invariance.speculated(&condition).unwrap_or_else(|| {
        c::all(header::entry(&subject.looped, cx).unwrap_or_default().into_iter().chain([condition]))
    });
    Ok(c::if_else(test, subject.main(special), c::kept(copy(&subject.original()))))
}

/// The condition with the names of enclosing loops, which the pragma's place doesn't declare, bound to their iterators.
fn resolved(subject: &Subject, condition: &Expr) -> Result<Expr, Skip> {
    let whole = subject.original();
    let (used, own) = (Node::Stmt(&whole).symbols(), flow::declared_in(&whole));
    let mut bound = condition.clone();
    for name in Node::Expr(condition).symbols() {
        if !own.contains(&name) && (name.kind != SymbolKind::Undeclared || name.name.starts_with("__builtin_")) {
            continue;
        }
        let outer = used.iter().find(|symbol| symbol.name == name.name && !own.contains(*symbol)).ok_or_else(|| {
            Diagnostic::new(
                Code::UnusableCondition,
                format!("`{}` has no value before {}", name.name, subject.description()),
            )
            .label(condition.span, "this is tested once, before the loop")
            .help(format!("to treat some iterations apart, use `split({condition})`"))
        })?;
        bound = bound.substitute(&name, &c::name(outer));
    }
    Ok(bound)
}
