//! Chooses sizes and clauses by measurement.
//!
//! The user's build runs unchanged, on the user's unchanged files: the filter inside it learns of each trial's pragmas
//! through the environment.

mod bench;
mod search;
mod space;
mod trial;

pub use bench::{Bench, Commands, Failure};
pub use search::Search;
pub use space::{Point, Space};
pub use trial::Trial;
