//! Symbolic integers and conditions, in which the model is written. They are plain data: isl answers questions about
//! the affine ones, and `print` turns any of them into C.

mod cond;
mod poly;
mod print;
mod strides;
mod var;

pub use cond::Cond;
pub use poly::{Atom, Monomial, Poly, gcd};
pub use print::show;
pub use strides::{Strided, split_by_strides};
pub use var::{Role, Var};
