//! The preprocessed input: its bytes, where they came from, and the target that they were made for.

mod span;
mod target;

pub use span::Span;
pub use target::{Compiler, Target};
