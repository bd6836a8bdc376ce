//! Components and checks that several topics use.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use throng::prelude::*;

pub const CHUNK: u32 = 256;
pub const PAGE: u32 = 16_384;

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash)]
pub struct Number(pub u32);

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash)]
pub struct Other(pub u32);

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Tag;

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash)]
#[component(enableable)]
pub struct Switch(pub u32);

#[derive(SharedComponent, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Team(pub u32);

pub fn numbered(count: u32) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..count).map(Number));
    (world, entities)
}

pub fn on_threads<R: Send>(threads: usize, run: impl FnOnce() -> R + Send) -> R {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
}

#[track_caller]
pub fn assert_panics<R>(fragments: &[&str], run: impl FnOnce() -> R) {
    let Err(panic) = catch_unwind(AssertUnwindSafe(run)) else { panic!("it did not panic") };
    let message = panic
        .downcast_ref::<String>()
        .map(String::as_str)
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap();
    for fragment in fragments {
        assert!(message.contains(fragment), "{message:?} lacks {fragment:?}");
    }
}

/// Counts how often each value that it made has been dropped.
#[derive(Clone, Default)]
pub struct Ledger(Arc<Mutex<Vec<u32>>>);

#[derive(Component)]
pub struct Counted {
    ledger: Ledger,
    number: usize,
    fault: Fault,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    None,
    InDrop,
    /// When it would become the ledger's value of this number.
    InClone(usize),
}

impl Ledger {
    pub fn value(&self) -> Counted {
        self.faulty(Fault::None)
    }

    pub fn faulty(&self, fault: Fault) -> Counted {
        let mut drops = self.0.lock().unwrap();
        drops.push(0);
        Counted { ledger: self.clone(), number: drops.len() - 1, fault }
    }

    pub fn drops(&self) -> Vec<u32> {
        self.0.lock().unwrap().clone()
    }

    #[track_caller]
    pub fn assert_each_dropped_once(&self) {
        let drops = self.drops();
        assert!(!drops.is_empty() && drops.iter().all(|&count| count == 1), "{drops:?}");
    }
}

impl Clone for Counted {
    fn clone(&self) -> Self {
        assert!(self.fault != Fault::InClone(self.ledger.drops().len()), "faulty clone");
        self.ledger.faulty(self.fault)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.ledger.0.lock().unwrap()[self.number] += 1;
        assert!(self.fault != Fault::InDrop, "faulty drop");
    }
}
