//! A job whose cost must grow no faster than its size.

use std::time::Instant;

pub struct Case {
    pub name: &'static str,
    /// Of the cost, such as `ms` or `MB`.
    pub unit: &'static str,
    pub sizes: [usize; 2],
    /// Sets the job up at a size, runs it, and returns its cost.
    pub measure: fn(usize) -> f64,
}

/// How long `job` takes.
pub fn milliseconds(job: impl FnOnce()) -> f64 {
    let started = Instant::now();
    job();
    started.elapsed().as_secs_f64() * 1e3
}
