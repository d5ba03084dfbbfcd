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
    // The grammar's own error type is uninhabited, so the generated code that wraps one is unreachable.
    #[allow(clippy::all, unreachable_code)]
    grammar,
    "/pragma.rs"
);

pub use arguments::macro_help;
pub use clause::*;
pub use defines::{Define, Defines};
pub use parse::{parse, parse_option};
