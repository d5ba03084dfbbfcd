//! The integration tests, in one binary so that they link once.

mod docs;
mod front_end;
mod kernels;
pub mod support;
