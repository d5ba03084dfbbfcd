//! Pragma lines as typed values.

mod clause;

pub use clause::*;
