//! isl's answers so far. A loop's statements, copies and candidate schedules ask the same things again and again.
//!
//! A set is known by its address. Each entry keeps its sets alive, so no other set takes that address, and isl, which
//! copies a shared set before changing it, leaves their points alone.

use super::ffi::{Raw, RawSet};
use crate::algebra::Cond;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_uint;

/// Bounds the memory, at a few kilobytes an answer.
const MAX_ANSWERS: usize = 8192;

#[derive(PartialEq, Eq, Hash)]
pub enum Question {
    Of(Cond),
    Condition,
    Intersection,
    Union,
    Difference,
    Coalesced,
    Given,
    WithoutDivisions,
    IsSubset,
    Without(Vec<c_uint>),
    Image,
    Least,
    LeastConstant,
    IsBounded,
}

type Key = (Question, [Option<Raw>; 2]);

struct Entry {
    answer: Box<dyn Any>,
    _sets: [Option<RawSet>; 2],
}

thread_local! {
    static ANSWERS: RefCell<FxHashMap<Key, Entry>> = RefCell::default();
}

/// The answer to a question about at most two sets.
pub fn answer<T: Clone + 'static>(question: Question, sets: &[&RawSet], work_out: impl FnOnce() -> T) -> T {
    let sets = [sets.first().copied(), sets.get(1).copied()];
    let key = (question, sets.map(|set| set.map(|set| set.0)));
    ANSWERS.with_borrow(|answers| answers.get(&key)?.answer.downcast_ref().cloned()).unwrap_or_else(|| {
        let answer = work_out();
        if ANSWERS.with_borrow(FxHashMap::len) >= MAX_ANSWERS {
            forget();
        }
        let entry = Entry { answer: Box::new(answer.clone()), _sets: sets.map(Option::<&RawSet>::cloned) };
        ANSWERS.with_borrow_mut(|answers| answers.insert(key, entry));
        answer
    })
}

pub fn forget() {
    ANSWERS.take();
}
