//! `hlo-pp` applies `#pragma hlo` requests to preprocessed C, or says why it can't.
//!
//! ```text
//! bytes -> source -> syntax -> sema -> nest -> schedule -> lower -> emit -> bytes
//!                                \---------> rewrite --------------/
//! ```

pub mod algebra;
pub mod auto;
pub mod cli;
pub mod diagnostics;
pub mod driver;
pub mod emit;
pub mod isl;
pub mod lower;
pub mod nest;
pub mod pragma;
pub mod process;
pub mod rewrite;
pub mod schedule;
pub mod sema;
pub mod shape;
pub mod show;
pub mod source;
pub mod syntax;
pub mod tune;
