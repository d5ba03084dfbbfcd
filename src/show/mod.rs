//! What `hlo-pp show` says of a nest: the model in words and numbers, and its three renderings.

pub mod dot;
mod space;
mod study;
pub mod svg;
pub mod text;

pub use study::{Studies, Study};
