//! The errors that systems return.

use std::error::Error;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use crate::node::NodeCell;
use crate::plan::stages::Plan;
use crate::system::output::BoxedError;

/// An error that a system returned; see [`Schedule::on_error`](crate::Schedule::on_error).
#[derive(Debug)]
#[non_exhaustive]
pub struct SystemError {
    /// The function's Rust name, unless it was given another.
    pub system: &'static str,
    /// The world's tick.
    pub tick: u64,
    /// What the system returned. `downcast_ref` gives its type back.
    pub error: BoxedError,
}

/// It shows the error with all its causes.
impl fmt::Display for SystemError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "system `{}` failed in tick {}", self.system, self.tick)?;
        std::iter::successors(Some(&*self.error as &dyn Error), |&it| it.source())
            .try_for_each(|cause| write!(f, ": {cause}"))
    }
}

impl Error for SystemError {}

type Handler = Box<dyn FnMut(SystemError) + Send>;

/// A schedule's errors, from the end of its systems to the end of its tick.
#[derive(Default)]
pub(crate) struct Errors {
    pending: Vec<SystemError>,
    /// The lock is never taken. It keeps the schedule `Sync`.
    handler: Option<Mutex<Handler>>,
}

impl Errors {
    pub(crate) fn set_handler(&mut self, handler: Handler) {
        self.handler = Some(Mutex::new(handler));
    }

    /// Takes them by position, so their order does not depend on which system finished first.
    pub(crate) fn collect(&mut self, plan: &Plan, nodes: &mut [NodeCell], tick: u64) {
        self.pending.clear();
        for step in &plan.steps {
            let system = &mut nodes[step.node].get_mut().system;
            let error = system.body.take_error();
            self.pending.extend(error.map(|error| SystemError {
                system: system.name,
                tick,
                error,
            }));
        }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn handle(&mut self) {
        if !self.pending.is_empty() {
            self.handle_pending();
        }
    }

    #[cold]
    #[track_caller]
    fn handle_pending(&mut self) {
        let errors = self.pending.drain(..);
        let Some(handler) = &mut self.handler else {
            let lines: String = errors.map(|error| format!("{error}\n")).collect();
            panic!(
                "{lines}deal with the error in the system, or give `Schedule::on_error` a handler"
            );
        };
        errors.for_each(handler.get_mut().unwrap_or_else(PoisonError::into_inner));
    }
}
