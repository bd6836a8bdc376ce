//! The steps that use hooks, relations, change detection and queries built at run time.

use std::cell::Cell;

use super::changes::Marks;
use super::ecs::Ecs;
use crate::components::{A, Position};
use crate::random::scramble;
use crate::side::Ways;

/// An engine's ways of doing these steps.
pub(crate) trait Features: Ecs {
    /// `Changes::add_remove_deferred`, with hooks that give each value to the [`Tally`].
    fn hooks(&mut self) -> Ways<Self, Marks<Self>>;
    /// Visits the entities that have the component with the hooks.
    fn each_hooked(&mut self, mut visit: impl FnMut(Position, A)) {
        self.each(|_, position, mark| visit(position, mark));
    }
    /// Adds the pairs and walks from each target to its sources. Then it removes the pairs.
    fn relations(&mut self) -> Ways<Self, Groups<Self>>;
    /// Visits the source and the target of each pair, whichever way added it.
    fn each_pair(&mut self, visit: impl FnMut(Position, Position));
    /// Applies `nudge` to the next of the writes, by handle, and `Localize` to what has changed.
    fn change_filter(&mut self) -> Ways<Self, Writes<Self>>;
    /// `Integrate` on one thread, through a query that is built from the ids of its components.
    fn dynamic_query(&mut self) -> Ways<Self>;
}

/// The sums of the values that hooks have seen.
///
/// It lies outside the worlds, so that a hook's own work costs the same in every engine.
pub(crate) struct Tally;

thread_local! {
    static ADDED: Cell<u64> = const { Cell::new(0) };
    static REMOVED: Cell<u64> = const { Cell::new(0) };
}

impl Tally {
    #[inline]
    pub(crate) fn added(mark: A) {
        ADDED.set(ADDED.get() + u64::from(mark.0));
    }

    #[inline]
    pub(crate) fn removed(mark: A) {
        REMOVED.set(REMOVED.get() + u64::from(mark.0));
    }

    /// Both sums, which start again from zero.
    pub(crate) fn take() -> [u64; 2] {
        [ADDED.take(), REMOVED.take()]
    }
}

/// Each target with its sources, and where to put what a walk reads.
pub(crate) struct Groups<World: Ecs> {
    pub(crate) members: Vec<(World::Entity, Vec<World::Entity>)>,
    pub(crate) walked: Walked,
}

impl<World: Ecs> Groups<World> {
    /// Each source with its target.
    pub(crate) fn pairs(&self) -> impl DoubleEndedIterator<Item = (World::Entity, World::Entity)> {
        self.members.iter().flat_map(|(target, sources)| sources.iter().map(|&it| (it, *target)))
    }
}

/// A digest of all walks so far, in which the order of targets and of sources does not matter.
pub(crate) struct Walked(pub(crate) u64);

impl Walked {
    #[inline]
    pub(crate) fn add(&mut self, target: Position, sources: impl Iterator<Item = Position>) {
        self.add_sum(target, sources.map(Self::word).sum());
    }

    /// The same, given the sum of the sources' words.
    #[inline]
    pub(crate) fn add_sum(&mut self, target: Position, sources: u64) {
        self.0 = self.0.wrapping_add(scramble(Self::word(target) << 32 ^ sources));
    }

    #[inline]
    pub(crate) fn word(position: Position) -> u64 {
        position.0.x.to_bits().into()
    }
}

/// All entities in random order, of which each step writes the next hundredth.
pub(crate) struct Writes<World: Ecs> {
    entities: Vec<World::Entity>,
    step: usize,
}

impl<World: Ecs> Writes<World> {
    pub(crate) fn new(entities: Vec<World::Entity>) -> Self {
        Self { entities, step: 0 }
    }

    pub(crate) fn advance(&mut self) -> &[World::Entity] {
        let count = self.entities.len() / 100;
        self.step = (self.step + 1) % 100;
        &self.entities[self.step * count..][..count]
    }
}
