//! Pragma lines as typed values.

mod arguments;
mod clause;
mod defines;
mod display;
mod lexer;
mod parse;
pub mod table;
#[cfg(test)]
mod tests;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all)]
    grammar,
    "/pragma.rs"
);

pub use arguments::macro_help;
pub use clause::*;
pub use defines::{Define, Defines};
pub use parse::{parse, parse_option};
