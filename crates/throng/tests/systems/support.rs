//! Types and checks that several topics share.

use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex};

use rayon::ThreadPoolBuilder;
use throng::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq, Hash)]
pub struct Number(pub u32);

#[derive(Component, Clone, Debug)]
pub struct Tag;

#[derive(Component, Clone, Debug)]
#[component(enableable)]
pub struct Awake;

#[derive(Resource, Default, Hash)]
pub struct Score(pub u32);

#[derive(Event, Hash)]
pub struct Ping(pub u32);

/// A list that systems append to behind the schedule's back, so that it causes no conflict.
pub struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T> Log<T> {
    pub fn new() -> Self {
        Self(Arc::default())
    }

    pub fn push(&self, entry: T) {
        self.0.lock().unwrap().push(entry);
    }

    /// The entries since the last call.
    pub fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

impl<T> Clone for Log<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

/// A payload that logs its number when it is dropped.
pub struct Token(pub u32, pub Log<u32>);

impl Drop for Token {
    fn drop(&mut self) {
        self.1.push(self.0);
    }
}

/// A system that logs every `Ping` that it can read.
pub fn listener(log: &Log<u32>) -> impl FnMut(EventReader<Ping>) + Send + 'static {
    let log = log.clone();
    move |mut pings| pings.read().for_each(|ping| log.push(ping.0))
}

pub fn run(schedule: &mut Schedule, world: &mut World, ticks: usize) {
    for _ in 0..ticks {
        schedule.tick(world);
    }
}

/// In query order.
pub fn numbers(world: &World) -> Vec<u32> {
    world.query::<&Number>().iter().map(|number| number.0).collect()
}

pub fn on_threads<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

/// Returns what `work` gives on one thread, after checking that it gives the same on others.
#[track_caller]
pub fn same_on_any_pool<R: Debug + PartialEq + Send>(work: impl Fn() -> R + Sync) -> R {
    let expected = on_threads(1, &work);
    for threads in [2, 3, 16] {
        assert_eq!(on_threads(threads, &work), expected, "{threads} threads diverged from 1");
    }
    expected
}

/// Checks that `work` panics with a message that holds all of `parts`.
#[track_caller]
pub fn check_panic<R>(parts: &[&str], work: impl FnOnce() -> R) {
    let Err(payload) = catch_unwind(AssertUnwindSafe(work)) else {
        panic!("expected a panic with {parts:?}");
    };
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or(payload.downcast_ref::<&str>().copied()).expect("it has a message");
    for part in parts {
        assert!(message.contains(part), "{part:?} is missing from {message:?}");
    }
}
