//! The integration tests, in one binary so that they link once.

mod arithmetic;
mod docs;
mod front_end;
mod headers;
mod kernels;
mod random_expressions;
pub mod support;
