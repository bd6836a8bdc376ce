//! The steps that read and write values.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::ecs::Ecs;
use crate::components::Position;
use crate::kernels::Kernel;
use crate::side::Ways;

/// An engine's ways of doing these steps.
pub(crate) trait Passes: Ecs {
    /// `Integrate` on one thread.
    fn iterate(&mut self) -> Ways<Self>;
    /// `steer!` on one thread, in a closure with no annotation.
    fn steer(&mut self) -> Ways<Self>;
    /// A kernel on all threads.
    fn parallel<K: Kernel>(&mut self) -> Ways<Self>;
    /// `Integrate`, `Spin` and `Shift` as three systems, which may overlap.
    fn three_systems(&mut self) -> Ways<Self>;
    /// A system for each count, which only raises it.
    fn empty_systems(&mut self, counts: &[RunCount]) -> Ways<Self, Vec<RunCount>>;
    /// Looks up the position of each entity, in a view that is made once for the step.
    fn random_get(&mut self, entities: &[Self::Entity]) -> Ways<Self, Lookups<Self>>;
}

/// How often a system has run: the least that it can do and still be checked.
#[derive(Clone, Default)]
pub(crate) struct RunCount(pub(crate) Arc<AtomicU64>);

impl RunCount {
    #[inline]
    pub(crate) fn raise(&self) {
        // There is one writer, so it needs no locked instruction.
        self.0.store(self.0.load(Relaxed) + 1, Relaxed);
    }
}

/// Entities in random order, and where to put what is read from them.
pub(crate) type Lookups<World> = (Vec<<World as Ecs>::Entity>, Total);

/// The positions that were looked up in all steps so far, added together.
pub(crate) struct Total(pub(crate) u64);

impl Total {
    #[inline]
    pub(crate) fn add(&mut self, positions: impl Iterator<Item = Position>) {
        let sum = positions.map(|position| u64::from(position.0.x.to_bits())).sum();
        self.0 = self.0.wrapping_add(sum);
    }
}
