//! What C code means: constants, effects, control flow and liveness.

pub mod alias;
pub mod constant;
mod context;
pub mod effects;
pub mod flow;
pub mod foreign;
pub mod helper;
pub mod library;
pub mod liveness;
pub mod range;

pub use context::{Context, Promises};
#[cfg(test)]
mod tests;
