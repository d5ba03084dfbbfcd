//! Diagnostics as data, their codes, and the forms in which they are shown.

mod align;
mod code;
mod diagnostic;
mod files;
mod json;
mod origin;
mod reference;
mod report;
mod spelling;
mod text;

pub use code::Code;
pub use diagnostic::*;
pub use files::Place;
pub use origin::Origins;
pub use reference::reference;
pub use report::{Format, Report};
pub use spelling::closest;
