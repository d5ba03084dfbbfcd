//! Diagnostics as data, their codes, and the forms in which they are shown.

mod code;
mod diagnostic;

pub use code::Code;
pub use diagnostic::*;
