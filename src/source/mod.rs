//! The preprocessed input: its bytes, where they came from, and the target that they were made for.

mod detect;
pub mod directive;
mod input;
mod span;
mod target;
#[cfg(test)]
mod tests;

pub use input::{Location, Source};
pub use span::Span;
pub use target::{Compiler, Target, X86};
