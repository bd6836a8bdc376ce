//! Holding a system that is not `Send` in a schedule that is.

use std::ops::{Deref, DerefMut};

use send_wrapper::SendWrapper;

pub(crate) struct ThreadBound<F>(SendWrapper<F>);

impl<F> ThreadBound<F> {
    pub(crate) fn new(function: F) -> Self {
        Self(SendWrapper::new(function))
    }
}

impl<F> Deref for ThreadBound<F> {
    type Target = F;

    fn deref(&self) -> &F {
        &self.0
    }
}

impl<F> DerefMut for ThreadBound<F> {
    fn deref_mut(&mut self) -> &mut F {
        assert!(
            self.0.valid(),
            "system `{}` is not `Send`, and `tick` was called on a different thread from the one \
             that called `non_send`; build the schedule on the thread that ticks it",
            std::any::type_name::<F>()
        );
        &mut self.0
    }
}
