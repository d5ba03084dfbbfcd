//! The integration tests, in one binary so that they link once.

mod arithmetic;
mod auto;
mod builds;
mod commands;
mod docs;
mod filter;
mod formats;
mod front_end;
mod headers;
mod kernels;
mod launcher;
mod limits;
mod random_expressions;
mod rewritten_code;
mod show;
pub mod support;
mod tune;
mod vectors;
