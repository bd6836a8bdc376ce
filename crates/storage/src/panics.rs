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

    /// Continues the first panic, unless the thread is unwinding already and would abort.
    #[inline]
    pub fn resume(self) {
        if let Some(panic) = self.0
            && !std::thread::panicking()
        {
            resume_unwind(panic);
        }
    }
}
