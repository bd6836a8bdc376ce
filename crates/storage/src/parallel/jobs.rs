//! Parallel work over the user's own data.

use super::pace::{MAX_LANES, Pace};
use super::sink::Lanes;
use crate::base::seal::Seal;
use crate::{Lane, Sink};

/// Calls `run` on each of `jobs` on the current rayon pool. The [`Sink`] receives what they record
/// in the order of `jobs`, on any number of threads.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Tree(u32);
///
/// let mut plots: Vec<u32> = (0..1000).collect();
/// let mut commands = CommandBuffer::new();
/// throng::par_jobs(&mut plots, &mut commands, |commands, plot| {
///     commands.spawn(Tree(*plot));
/// });
///
/// let mut world = World::new();
/// commands.apply(&mut world);
/// assert!(world.query::<(Entity, &Tree)>().iter().all(|(id, tree)| id.index() == tree.0));
/// ```
pub fn par_jobs<T: Send, S: Sink>(
    jobs: &mut [T],
    sink: S,
    run: impl Fn(Lane<'_, S>, &mut T) + Sync,
) {
    let per_lane = jobs.len().div_ceil(MAX_LANES).max(1);
    let count = jobs.len().div_ceil(per_lane);
    Pace::default().run((Shares { jobs, per_lane }, sink), count, |_, (jobs, lane)| {
        jobs.iter_mut().for_each(|job| run(S::Lanes::lend(lane), job));
    });
}

/// The jobs, split in step with the sink's lanes.
struct Shares<'a, T> {
    jobs: &'a mut [T],
    per_lane: usize,
}

impl<T: Send> Sink for Shares<'_, T> {
    const SEAL: Seal = Seal;
    type Lanes = Self;

    fn open(self, _count: usize) -> Self {
        self
    }
}

impl<'s, T: Send> Lanes for Shares<'s, T> {
    type Held = &'s mut [T];
    type Lane<'a> = ();

    fn split_at(self, count: usize) -> (Self, Self) {
        let Self { jobs, per_lane } = self;
        let (left, right) = jobs.split_at_mut((count * per_lane).min(jobs.len()));
        (Self { jobs: left, per_lane }, Self { jobs: right, per_lane })
    }

    fn into_first(self) -> Self::Held {
        self.jobs
    }

    fn lend(_held: &mut Self::Held) -> Self::Lane<'_> {}
}
