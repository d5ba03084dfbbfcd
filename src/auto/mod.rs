//! Chooses ordinary clauses for a nest.
//!
//! `profile` sums up what the statements touch and compute. `reorder` and `blocks` propose clauses, `cost` estimates the
//! schedule that they give, and `search` takes the cheapest that passes the legality check. Nothing here writes code.

mod blocks;
mod cost;
mod machine;
mod profile;
mod reorder;
mod search;

pub use machine::Machine;
pub use search::{Plan, Subject, plans};
