//! Ordered parallel reductions.

use arrayvec::ArrayVec;

use super::pace::MAX_LANES;
use super::sink::Padded;
use crate::Sink;
use crate::base::seal::Seal;

/// A [`Sink`] that folds a parallel pass into one value.
///
/// Each stretch of chunks has its own accumulator, and they are combined in query order. The
/// stretches do not depend on threads, so even a sum of floats has the same bits on any pool. Use
/// one reduction for each pass if the order matters. It allocates nothing.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Mass(f32);
///
/// let mut world = World::new();
/// world.spawn_batch((0..1000).map(|_| Mass(0.5)));
///
/// let mut total = Reduction::new(0.0);
/// world.query::<&Mass>().par_for_each_with(&mut total, |total, mass| *total += mass.0);
/// assert_eq!(total.finish(|a, b| a + b), 500.0);
/// ```
pub struct Reduction<T> {
    identity: T,
    /// Only as many as a pass has needed, so that a small one pays for no more.
    lanes: ArrayVec<Padded<T>, MAX_LANES>,
}

impl<T: Clone> Reduction<T> {
    /// Every accumulator starts as `identity`, which combining must leave without effect.
    #[inline]
    pub fn new(identity: T) -> Self {
        Self { identity, lanes: ArrayVec::new() }
    }

    /// Combines the accumulators from first to last, and starts afresh.
    #[inline]
    pub fn finish(&mut self, combine: impl FnMut(T, T) -> T) -> T {
        let combined = self.lanes.drain(..).map(|lane| lane.0).reduce(combine);
        combined.unwrap_or_else(|| self.identity.clone())
    }
}

impl<'a, T: Clone + Send + 'static> Sink for &'a mut Reduction<T> {
    const SEAL: Seal = Seal;
    type Lanes = &'a mut [Padded<T>];

    fn open(self, count: usize) -> Self::Lanes {
        let missing = self.lanes.len()..count;
        self.lanes.extend(missing.map(|_| Padded(self.identity.clone())));
        &mut self.lanes[..count]
    }
}
