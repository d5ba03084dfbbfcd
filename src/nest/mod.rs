//! Raises C loops to a model: a domain per statement, what each statement touches, and what must hold at run time.
//!
//! The raiser executes the nest symbolically. An integer or pointer variable whose value is always a function of the
//! iterators is *tracked*: its assignments vanish and its uses become that function. A load from a fixed address
//! becomes a parameter. Both are tried first and given up on evidence, after which the nest is raised again.

mod aggregates;
mod arguments;
mod arithmetic;
mod calls;
mod conditions;
mod declarations;
mod expressions;
mod extent;
mod finals;
mod inductions;
mod jumps;
mod linear;
mod loops;
mod memory;
mod model;
mod needs;
mod overlap;
mod packed;
mod params;
mod place;
mod prepare;
mod product;
mod raiser;
mod reduction;
mod rows;
mod scratch;
mod statements;
mod structure;
mod transfer;
mod trips;
mod value;
mod variables;

pub use extent::{Base, Extent, Sweep, extents, terms_of};
pub use model::*;
pub use needs::is_certain;
pub use overlap::{Aliasing, Overlap, Sameness};
pub use place::{Place, Root, Step};
pub use raiser::raise;
pub use scratch::outlasts_statement;
pub use transfer::Transfer;
