//! The integration tests, in one binary so that they link once.

mod docs;
mod kernels;
pub mod support;
