//! Diagnostics as data, their codes, and the forms in which they are shown.

mod code;
mod diagnostic;
mod spelling;

pub use code::Code;
pub use diagnostic::*;
pub use spelling::closest;
