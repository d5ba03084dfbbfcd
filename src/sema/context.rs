//! What a clause knows beyond the statement that it changes.

use crate::diagnostics::Skip;
use crate::pragma::{Named, Promise};
use crate::syntax::{Expr, Function, Unit};
use std::cell::RefCell;

pub struct Context<'a> {
    pub unit: &'a Unit,
    /// The enclosing function as the user wrote it.
    pub function: &'a Function,
    pub promises: Promises,
    /// `--report-fallback`
    pub report_fallback: bool,
    /// Shown under `--remarks` if the clauses are applied.
    pub remarks: RefCell<Vec<Skip>>,
}

/// The promises that cover a statement.
#[derive(Clone, Debug, Default)]
pub struct Promises(pub Vec<Promise>);

impl Context<'_> {
    pub fn remark(&self, remark: Skip) {
        self.remarks.borrow_mut().push(remark);
    }
}

fn covers(names: &[Named], name: &str) -> bool {
    names.is_empty() || names.iter().any(|named| *named.name == *name)
}

impl Promises {
    pub fn assumptions(&self) -> impl Iterator<Item = &Expr> {
        self.0.iter().filter_map(|promise| if let Promise::Assume(holds) = promise { Some(holds) } else { None })
    }

    pub fn reassociate(&self) -> bool {
        self.0.iter().any(|promise| matches!(promise, Promise::Reassociate))
    }

    pub fn is_pure(&self, function: &str) -> bool {
        self.0.iter().any(|promise| matches!(promise, Promise::Pure(names) if covers(names, function)))
    }

    /// Whether dependences through this array, pointer or function are to be ignored.
    pub fn is_independent(&self, name: &str) -> bool {
        self.0.iter().any(|promise| matches!(promise, Promise::Independent(names) if covers(names, name)))
    }

    /// Whether two distinct arrays, or two rows of one, don't overlap. One name alone is apart from all others.
    pub fn are_apart(&self, first: &str, second: &str) -> bool {
        self.0.iter().any(|promise| match promise {
            Promise::NoAlias(names) if names.len() == 1 => covers(names, first) || covers(names, second),
            Promise::NoAlias(names) => covers(names, first) && covers(names, second),
            _ => false,
        })
    }
}
