//! The benchmark suite: each workload, done by Throng and by its peers.
//!
//! A [`Row`] of the table is a workload with a target. Each engine is a [`Side`] of it, and may do
//! it in several ways, all of which must get the result of a reference that uses no ECS.
//!
//! `workloads` defines the rows, with their data and their checks. `engines` holds only the code
//! that is particular to each engine. To add a row, build a `Row` in `workloads` from any sides.
#![forbid(unsafe_code)]

mod anatomy;
mod checksum;
mod components;
mod engines;
mod kernels;
mod random;
mod row;
mod score;
mod side;
mod turns;
mod workloads;

pub use crate::anatomy::{Times, anatomy};
pub use crate::engines::{Engine, THREADS, on_bench_threads};
pub use crate::row::{Baseline, Row, Scale, Target};
pub use crate::score::{Score, Spread, Timing};
pub use crate::side::Side;
pub use crate::turns::take_turns;
pub use crate::workloads::{Aim, Figure, crowd_figures, rows};

/// Whether this build is for the processor that it runs on.
pub fn is_native_build() -> bool {
    option_env!("RUSTFLAGS").is_some_and(|flags| flags.contains("target-cpu=native"))
}
