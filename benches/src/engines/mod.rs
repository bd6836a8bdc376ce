//! What is particular to each engine.
//!
//! Each has a folder: `mod.rs` builds and reads worlds off the clock, and `passes.rs` and
//! `changes.rs` hold the code that is timed. `plain` is the reference.

#[cfg(feature = "peers")]
mod bevy;
#[cfg(feature = "peers")]
mod flecs;
#[cfg(feature = "peers")]
mod hecs;
#[cfg(feature = "peers")]
mod legion;
mod plain;
#[cfg(feature = "peers")]
mod shipyard;
mod throng;

use std::hint::black_box;

pub(crate) use self::plain::Plain;
pub(crate) use self::throng::{
    for_loop as throng_for_loop, serial_tick as throng_serial_tick,
    toggle_in_pass as throng_toggle_in_pass,
};
use crate::components::{Body, Boid, Data, Position, body};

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

/// A world, as workloads set it up and check it. None of this is timed.
pub(crate) trait Ecs: Sized + 'static {
    const ENGINE: Engine;
    type Entity: Copy + 'static;

    fn empty() -> Self;
    fn spawn_body(&mut self, body: Body) -> Self::Entity;
    fn spawn_boid(&mut self, boid: Boid);
    fn attach<T: Data>(&mut self, entity: Self::Entity, value: T);
    fn attach_tag(&mut self, entity: Self::Entity);
    fn destroy(&mut self, entity: Self::Entity);
    /// Visits the entities that have a `T`.
    fn each<T: Data>(&mut self, visit: impl FnMut(Self::Entity, Position, T));
    /// Visits the entities that have the tag.
    fn each_tagged(&mut self, visit: impl FnMut(Position));

    /// A world of bodies, and its entities in spawn order.
    fn of_bodies(rows: usize) -> (Self, Vec<Self::Entity>) {
        let mut world = Self::empty();
        let entities = (0..rows).map(|row| world.spawn_body(body(row))).collect();
        (world, entities)
    }
}

/// The contest of `$side`, in which `$World` stands for each engine's world in turn. Throng's side
/// can be given apart.
macro_rules! on_every_engine {
    ($World:ident => $side:expr) => {
        on_every_engine!(
            $World => $side,
            throng => on_every_engine!(@ $World, ::throng::World, $side)
        )
    };
    ($World:ident => $side:expr, throng => $ours:expr) => {
        $crate::row::Contest {
            reference: on_every_engine!(@ $World, $crate::engines::Plain, $side),
            sides: vec![
                $ours,
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::bevy_ecs::world::World, $side),
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::hecs::World, $side),
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::legion::World, $side),
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::flecs_ecs::core::World, $side),
                #[cfg(feature = "peers")]
                on_every_engine!(@ $World, ::shipyard::World, $side),
            ],
        }
    };
    (@ $World:ident, $type:ty, $side:expr) => {{
        type $World = $type;
        $side
    }};
}
pub(crate) use on_every_engine;
