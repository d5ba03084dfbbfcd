//! This thread's isl context, the names of its parameters, and the limit on its work.

use super::ffi::*;
use super::memo;
use super::watchdog::Watchdog;
use crate::algebra::Monomial;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// isl counts allocations and pivots; this many take several seconds, so the watchdog usually comes first.
const MAX_OPERATIONS: u32 = 12_000_000;

/// isl ran out of time or operations, or met a number too large for 64 bits.
#[derive(Debug)]
pub struct OutOfBudget;

thread_local! {
    static CONTEXT: Raw = unsafe {
        let context = isl_ctx_alloc();
        isl_options_set_on_error(context, ON_ERROR_CONTINUE);
        context
    };
    static WATCHDOG: Watchdog = Watchdog::new(context());
    /// What each isl parameter stands for: a variable or a product of parameters. Its id holds its index here.
    static DIMENSIONS: RefCell<IndexSet<Monomial, FxBuildHasher>> = RefCell::default();
}

pub(super) fn context() -> Raw {
    CONTEXT.with(|context| *context)
}

pub(super) fn give_up() -> ! {
    resume_unwind(Box::new(OutOfBudget))
}

/// Runs `work` with a full budget of time and isl operations. All use of [`Set`](super::Set) belongs inside such a call.
pub fn within_budget<T>(work: impl FnOnce() -> T) -> Result<T, OutOfBudget> {
    let refill = || unsafe {
        WATCHDOG.with(Watchdog::restart);
        isl_ctx_reset_error(context());
        isl_ctx_reset_operations(context());
        isl_ctx_set_max_operations(context(), MAX_OPERATIONS.into());
    };
    refill();
    let result = catch_unwind(AssertUnwindSafe(work));
    refill();
    if result.is_err() {
        memo::forget();
    }
    result.map_err(|cause| *cause.downcast::<OutOfBudget>().unwrap_or_else(|other| resume_unwind(other)))
}

pub(super) fn id_of(dimension: &Monomial) -> Id {
    let (index, _) = DIMENSIONS.with_borrow_mut(|dimensions| dimensions.insert_full(dimension.clone()));
    Id::own(unsafe { isl_id_alloc(context(), std::ptr::null(), std::ptr::without_provenance_mut(index + 1)) })
}

pub(super) fn dimension_of(id: &Id) -> Monomial {
    let index = unsafe { isl_id_get_user(id.0) }.addr() - 1;
    DIMENSIONS.with_borrow(|dimensions| dimensions[index].clone())
}
