//! A relation for each set of rules that matters, and one whose values are counted.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};
use throng::Relation;
use throng::prelude::*;

macro_rules! relations {
    ($($name:ident($($option:ident),*);)*) => {$(
        #[derive(Relation, Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
        $(#[relation($option)])*
        pub struct $name(pub u32);
    )*};
}

relations! {
    Likes();
    Needs(acyclic);
    Follows(exclusive);
    Bound(despawn_sources);
    HeldBy(exclusive, acyclic, despawn_sources);
}

/// The values that are alive are those that hold the `Arc`, which counts their clones.
#[derive(Relation, Default)]
pub struct Counted(pub Arc<AtomicUsize>);

impl Clone for Counted {
    fn clone(&self) -> Self {
        self.0.fetch_add(1, Relaxed);
        Self(self.0.clone())
    }
}

pub fn world_of<const N: usize>() -> (World, [Entity; N]) {
    let mut world = World::new();
    let entities = [(); N].map(|()| world.spawn(()));
    (world, entities)
}

pub fn on_threads<T: Send>(threads: usize, run: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}
