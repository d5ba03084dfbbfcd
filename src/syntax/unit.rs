//! The translation unit, parsed only as far as it is asked about.

use super::{Function, Symbol};
use std::rc::Rc;

pub struct Unit {}

impl Unit {
    /// The body that a call of `function` is certain to run, if this file has it.
    pub fn definition(&self, _function: &Symbol) -> Option<Rc<Function>> {
        None
    }
}
