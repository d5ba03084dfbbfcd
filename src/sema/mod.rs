//! What C code means: constants, effects, control flow and liveness.

mod context;

pub use context::{Context, Promises};
