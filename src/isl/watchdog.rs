//! Stops isl after so much processor time. Its own count of operations is no measure of that: they cost from a tenth
//! of a microsecond to many, as the numbers grow.

use super::ffi::{Raw, clock, isl_ctx_abort, isl_ctx_resume};
use std::ffi::c_long;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

/// In the microseconds of POSIX's `clock`. A debug build needs longer for the same nest.
const TIME_LIMIT: c_long = if cfg!(debug_assertions) { 6_000_000 } else { 2_000_000 };

const PATROL: Duration = Duration::from_millis(50);

struct Watch {
    context: Raw,
    started: c_long,
}

// The other thread only sets the context's abort flag, which is there to be set while isl runs. No context is freed.
unsafe impl Send for Watch {}

pub(super) struct Watchdog(Arc<Mutex<Watch>>);

impl Watchdog {
    /// Its thread ends when it is dropped. If none can be started, the count of operations is still a limit.
    pub fn new(context: Raw) -> Watchdog {
        let watch = Arc::new(Mutex::new(Watch { context, started: unsafe { clock() } }));
        let shared = Arc::downgrade(&watch);
        let _ = std::thread::Builder::new().spawn(move || {
            while let Some(watch) = shared.upgrade() {
                std::thread::sleep(PATROL);
                let watch = locked(&watch);
                if unsafe { clock() }.wrapping_sub(watch.started) > TIME_LIMIT {
                    unsafe { isl_ctx_abort(watch.context) }
                }
            }
        });
        Watchdog(watch)
    }

    pub fn restart(&self) {
        let mut watch = locked(&self.0);
        watch.started = unsafe { clock() };
        unsafe { isl_ctx_resume(watch.context) }
    }
}

fn locked(watch: &Mutex<Watch>) -> MutexGuard<'_, Watch> {
    watch.lock().expect("nothing panics while it holds the lock")
}
