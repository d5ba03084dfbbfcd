//! `to_do_while`: `for` and `while` loops as `do` loops under a first test.
//! ```c
//! #pragma hlo to_do_while
//! for (i = 0; i < n; i++) s += a[i];
//! ```
//! becomes
//! ```c
//! { i = 0; if (i < n) do { s += a[i]; i++; } while (i < n); }
//! ```

use super::loops::{followed_by, step_statement};
use crate::sema::constant::int_value;
use crate::sema::effects::Effects;
use crate::sema::{Context, flow};
use crate::syntax::build as c;
use crate::syntax::*;

pub fn to_do_while(looped: Loop, _previous: Option<&mut Stmt>, cx: &Context) -> Option<Stmt> {
    // Such a test now runs ahead of the loop, which no longer starts in the state that it was written for.
    let changes_state = looped.condition.as_ref().is_some_and(|test| !Effects::of(test, cx).is_pure());
    let naming = match &looped.naming {
        Naming::Iterator if changes_state => Naming::Given(flow::loop_names(&looped)),
        naming => naming.clone(),
    };
    let Loop { form, init, condition, step, body, .. } = looped;
    if form == LoopForm::DoWhile {
        return None;
    }
    let test = condition.unwrap_or_else(|| c::int(1));
    let (body, again) = match step {
        // `continue` goes to the test, so the step needs no label there.
        Some(step) if flow::has_continue(&body) => (body, c::comma(step, test.clone())),
        step => (followed_by(body, step.map(step_statement)), test.clone()),
    };
    let converted =
        Loop { form: LoopForm::DoWhile, init: None, condition: Some(again), step: None, body, naming }.into();
    let guarded =
        if int_value(&test).is_some_and(|value| value != 0) { converted } else { c::if_then(test, converted) };
    Some(c::sequence(init.into_iter().chain([guarded]).collect()))
}
