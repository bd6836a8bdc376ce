use std::panic::{AssertUnwindSafe, catch_unwind};

use throng::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Health(pub u32);

#[derive(Resource, Clone, Copy, Debug, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[resource(track_changes)]
pub struct Weather(pub u32);

#[derive(Resource, Clone, Debug, Default, PartialEq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Log(pub Vec<u64>);

#[derive(Event, Clone, Hash)]
pub struct Ping(pub u64);

pub fn logging_world() -> World {
    let mut world = World::new();
    world.insert_resource(Log::default());
    world
}

pub fn log(world: &World) -> &[u64] {
    &world.resource::<Log>().0
}

pub fn on_threads<T: Send>(threads: usize, run: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
}

/// Returns the message, which must have the phrases in this order.
#[track_caller]
pub fn assert_panics<T>(phrases: &[&str], run: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(run)).err().expect("it should panic");
    let text = payload.downcast_ref::<&str>().map(|it| it.to_string());
    let message = text.unwrap_or_else(|| *payload.downcast::<String>().unwrap());
    let mut rest = &*message;
    for phrase in phrases {
        rest = rest.split_once(phrase).unwrap_or_else(|| panic!("no `{phrase}` in: {message}")).1;
    }
    message
}
