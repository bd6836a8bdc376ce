//! The names of the engines, and the threads and the build that each gets.

use std::hint::black_box;

/// The threads that each engine gets.
pub const THREADS: usize = 2;

/// Whoever does a workload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are those of crates")]
pub enum Engine {
    Throng,
    Bevy,
    Hecs,
    Legion,
    Flecs,
    Shipyard,
    /// A baseline that is no ECS, or a second setup of one.
    Other(&'static str),
}

impl Engine {
    /// Those that have a column of their own in the table.
    pub const ECS: [Self; 6] =
        [Self::Throng, Self::Bevy, Self::Hecs, Self::Legion, Self::Flecs, Self::Shipyard];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Throng => "Throng",
            Self::Bevy => "bevy_ecs",
            Self::Hecs => "hecs",
            Self::Legion => "legion",
            Self::Flecs => "flecs_ecs",
            Self::Shipyard => "shipyard",
            Self::Other(name) => name,
        }
    }
}

/// Runs `suite` inside a rayon pool of [`THREADS`] threads, so that no engine pays to enter it.
pub fn on_bench_threads<R: Send>(suite: impl FnOnce() -> R + Send) -> R {
    // glibc returns freed memory to the system until it has seen a large block freed. Without this,
    // the page faults in a row would depend on which rows ran before it.
    drop(black_box(Vec::<u8>::with_capacity(30 << 20)));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(THREADS).stack_size(8 << 20).build();
    pool.expect("the system has threads to spare").install(suite)
}

/// Whether this build is for the processor that it runs on.
pub fn is_native_build() -> bool {
    option_env!("RUSTFLAGS").is_some_and(|flags| flags.contains("target-cpu=native"))
}
