//! `to_while`: `for` and `do` loops as `while` loops.
//! ```c
//! #pragma hlo to_while
//! for (int i = 0; i < n; i++) { if (a[i] < 0) continue; s += a[i]; }
//! ```
//! becomes
//! ```c
//! { int i = 0; while (i < n) { { if (a[i] < 0) goto next; s += a[i]; } next: ; i++; } }
//! ```

use super::loops::{followed_by, step_statement, with_test_last};
use crate::sema::Context;
use crate::syntax::build as c;
use crate::syntax::*;

pub fn to_while(looped: Loop, _previous: Option<&mut Stmt>, _cx: &Context) -> Option<Stmt> {
    let naming = looped.naming.clone();
    let (init, condition, body) = match looped.form {
        LoopForm::While => return None,
        LoopForm::For => (looped.init, looped.condition, followed_by(looped.body, looped.step.map(step_statement))),
        LoopForm::DoWhile => (None, None, with_test_last(looped)),
    };
    let condition = condition.or_else(|| Some(c::int(1)));
    let converted = Loop { form: LoopForm::While, init: None, condition, step: None, body, naming };
    Some(c::sequence(init.into_iter().chain([converted.into()]).collect()))
}
