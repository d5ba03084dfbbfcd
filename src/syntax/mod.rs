//! GNU C as a typed tree: its nodes, and the code that reads, builds, walks and prints them.

pub mod build;
pub mod copy;
mod file_scope;
pub mod lexer;
mod parse;
pub mod print;
mod skim;
mod symbol;
#[cfg(test)]
pub(crate) mod tests;
mod tree;
mod types;
mod unit;
mod walk;

pub use parse::escape::mark_taken_addresses;
pub use parse::literal;
pub use symbol::*;
pub use tree::*;
pub use types::*;
pub use unit::{Item, TopLevel, Unit};
pub use walk::Node;
