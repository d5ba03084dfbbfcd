//! A safe wrapper of isl, and the only `unsafe` code.
//!
//! Every variable is a named isl parameter, so sets over different variables combine with no spaces to keep in step.
//! isl's `take`, `keep` and `give` are a move, a borrow and an owned result. A failed call unwinds to [`within_budget`].

mod convert;
mod ffi;
mod memo;
mod session;
mod set;
mod watchdog;

pub use session::{OutOfBudget, within_budget};
pub use set::Set;
