//! The order in which a nest's statements run. Each clause edits it in a file of its own and judges nothing:
//! `legality` checks the final order once, and collects what the guard must test.

mod coalesce;
mod dependence;
mod distribute;
mod editor;
mod fuse;
mod interchange;
mod legality;
pub mod mapping;
mod marks;
mod nonsingular;
mod obligations;
mod renumber;
mod reverse;
mod rivals;
mod split;
mod tile;
mod tree;
mod witness;

pub use dependence::{Dependence, dependences};
pub use editor::{Ask, Failure, arguments_of};
pub use legality::{Cause, Judge, Violation};
pub use obligations::{Check, Obligations};
pub use tree::*;
pub use witness::explain;
