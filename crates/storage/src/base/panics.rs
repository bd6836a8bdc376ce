//! Finishing a job although the user's code panics in the middle of it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Holds back the first panic of several steps until all of them have run.
#[derive(Default)]
#[must_use = "a caught panic is lost unless it is resumed"]
pub struct DelayedPanic(Option<Box<dyn Any + Send>>);

impl DelayedPanic {
    /// Runs `step`; `None` means that it panicked.
    #[inline]
    pub fn catch<R>(&mut self, step: impl FnOnce() -> R) -> Option<R> {
        match catch_unwind(AssertUnwindSafe(step)) {
            Ok(result) => Some(result),
            Err(panic) => {
                match self.0 {
                    None => self.0 = Some(panic),
                    // Even a panic's payload can panic when it is dropped.
                    Some(_) => std::mem::forget(catch_unwind(AssertUnwindSafe(|| drop(panic)))),
                }
                None
            }
        }
    }

    pub(crate) fn has_caught(&self) -> bool {
        self.0.is_some()
    }

    /// Continues the first panic.
    #[inline]
    pub fn resume(self) {
        if let Some(panic) = self.0 {
            resume_unwind(panic);
        }
    }

    /// [`resume`](Self::resume) for a `Drop`. If that runs because of another panic, a second would
    /// abort the process, so only the other goes on; the panic hook has reported both.
    pub fn resume_from_drop(self) {
        if !std::thread::panicking() {
            self.resume();
        }
    }
}

/// Guards code that moves rows. It runs no user code, so it can only panic by running out of pages
/// or ids. Stopping halfway would leave uninitialized rows in view, so that ends the process instead.
pub(crate) struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        std::process::abort();
    }
}
