//! Prints the tree as C.

use super::{Expr, Stmt};
use std::fmt;

pub fn expr(expr: &Expr) -> String {
    format!("{:?}", expr.kind)
}

pub fn stmt(stmt: &Stmt) -> String {
    format!("{:?}", stmt.kind)
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&expr(self))
    }
}
