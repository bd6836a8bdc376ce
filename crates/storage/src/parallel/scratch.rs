//! Working memory for the jobs of a parallel pass.

use std::sync::{Mutex, MutexGuard};

use super::sink::Lanes;
use crate::Sink;
use crate::base::seal::Seal;

/// A pool of reusable working memory, such as a path finder, with one value for each thread.
/// A system can take it as `&mut Scratch<T>`. It is no part of the world's state.
///
/// Timing decides which job gets which value, so what a value holds must not affect any result.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Median([u8; 3], u8);
///
/// let mut world = World::new();
/// let entity = world.spawn(Median([9, 1, 4], 0));
/// let mut scratch = Scratch::default();
/// world.query_mut::<&mut Median>().par_for_each_with(scratch.or_else(Vec::new), |sorted, it| {
///     sorted.clear();
///     sorted.extend(it.0);
///     sorted.sort();
///     it.1 = sorted[1];
/// });
/// assert_eq!(world.get::<Median>(entity).unwrap().1, 4);
/// ```
pub struct Scratch<T>(Vec<Mutex<T>>);

impl<T> Default for Scratch<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Scratch<T> {
    /// A [`Sink`] that lends each job a value, and calls `make` when the pool is short of one.
    pub fn or_else<Make: Fn() -> T + Copy + Send>(
        &mut self,
        make: Make,
    ) -> ScratchLanes<'_, T, Make> {
        // A job that panicked may have left its value in any state.
        self.0.retain(|value| !value.is_poisoned());
        while self.0.len() < rayon::current_num_threads() {
            self.0.push(Mutex::new(make()));
        }
        ScratchLanes { pool: &self.0, make }
    }
}

/// The sink that [`Scratch::or_else`] returns.
pub struct ScratchLanes<'a, T, Make> {
    pool: &'a [Mutex<T>],
    make: Make,
}

pub enum Borrowed<'a, T> {
    Pooled(MutexGuard<'a, T>),
    /// A job that waits for nested parallel work runs other jobs meanwhile, so the pool can run out.
    Spare(Box<T>),
}

impl<T: Send + 'static, Make: Fn() -> T + Copy + Send> Sink for ScratchLanes<'_, T, Make> {
    const SEAL: Seal = Seal;
    type Lanes = Self;

    fn open(self, _count: usize) -> Self {
        self
    }
}

impl<'s, T: Send + 'static, Make: Fn() -> T + Copy + Send> Lanes for ScratchLanes<'s, T, Make> {
    type Held = Borrowed<'s, T>;
    type Lane<'a> = &'a mut T;

    fn split_at(self, _count: usize) -> (Self, Self) {
        (Self { ..self }, self)
    }

    fn into_first(self) -> Self::Held {
        // Starting at the thread's own value keeps that one warm in its cache.
        let (before, from) =
            self.pool.split_at(rayon::current_thread_index().unwrap_or(0) % self.pool.len());
        let free = from.iter().chain(before).find_map(|value| value.try_lock().ok());
        free.map_or_else(|| Borrowed::Spare(Box::new((self.make)())), Borrowed::Pooled)
    }

    #[inline(always)]
    fn lend(held: &mut Self::Held) -> Self::Lane<'_> {
        match held {
            Borrowed::Pooled(value) => value,
            Borrowed::Spare(value) => value,
        }
    }
}
