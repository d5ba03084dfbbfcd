//! `vectorize`: statements as operations on GNU vectors.
//!
//! A block's lanes are logical. They are done a *chunk* at a time, as many as fill the target's vectors, in a loop that
//! the C compiler unrolls; the compiler also works out the chunk's size, so the filter needs no target flag.
//! An operation or a statement with no safe vector form runs lane by lane.

mod expressions;
mod lanes;
mod statements;

pub use lanes::Lanes;
pub use statements::widen;
