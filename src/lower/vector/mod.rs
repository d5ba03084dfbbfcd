//! `vectorize`: statements as operations on GNU vectors.
//!
//! A block's lanes are logical. They are done a *chunk* at a time, as many as fill the target's vectors, in a loop that
//! the C compiler unrolls. Where the input doesn't show the target, the compiler also works out the chunk's size.
//! An operation or a statement with no safe vector form runs lane by lane.

mod calls;
mod expressions;
mod lanes;
mod loops;
mod masks;
mod memory;
mod narrow;
mod statements;
mod sums;
mod widener;
mod x86;

pub use lanes::{Lanes, by_registers, is_lane_type};
pub use widener::widen;
