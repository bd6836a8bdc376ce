//! Handles to entities that will be spawned at playback.

use std::cell::Cell;
use std::fmt;
use std::hash::{BuildHasher, RandomState};

use hashbrown::HashMap;
use throng_storage::Entity;

/// Stands for the entity that a recorded spawn will create.
///
/// Later commands of the same playback can target it or link to it, and the playback's report turns
/// it into an [`Entity`]. A command that uses it before its spawn, or in any other playback, is
/// skipped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pending {
    pub(crate) recording: Recording,
    /// Counts the spawns of the recording.
    pub(crate) number: u32,
}

/// Leaves the random part out, so that an event can carry a handle and still be hashed.
impl std::hash::Hash for Pending {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        self.number.hash(hasher);
    }
}

impl fmt::Debug for Pending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending").finish_non_exhaustive()
    }
}

/// Names one lane of one buffer between two playbacks. It is random, so that no global counter is
/// needed, and it is only ever compared, so it affects no result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Recording(u64);

impl Default for Recording {
    fn default() -> Self {
        Self(RandomState::new().hash_one(()))
    }
}

impl Recording {
    pub(crate) fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

/// What a command applies to. Pass an [`Entity`] or a [`Pending`], which both convert to it.
#[derive(Clone, Copy, Debug)]
pub struct Target(pub(crate) TargetKind);

#[derive(Clone, Copy, Debug)]
pub(crate) enum TargetKind {
    Entity(Entity),
    Pending(Pending),
}

impl From<Entity> for Target {
    #[inline]
    fn from(entity: Entity) -> Self {
        Self(TargetKind::Entity(entity))
    }
}

impl From<Pending> for Target {
    #[inline]
    fn from(pending: Pending) -> Self {
        Self(TargetKind::Pending(pending))
    }
}

/// The entities that one playback has spawned so far.
#[derive(Clone, Default)]
pub(crate) struct Spawns {
    /// In playback order; `None` for a spawn that was skipped.
    pub(crate) entities: Vec<Option<Entity>>,
    /// Where each recording's spawns begin.
    starts: HashMap<Recording, usize>,
}

impl Spawns {
    /// Call before a recording's first spawn.
    pub(crate) fn begin(&mut self, recording: Recording) {
        self.starts.insert(recording, self.entities.len());
    }

    #[inline]
    pub(crate) fn get(&self, pending: Pending) -> Option<Entity> {
        *self.entities.get(self.starts.get(&pending.recording)? + pending.number as usize)?
    }

    pub(crate) fn clear(&mut self) {
        self.entities.clear();
        self.starts.clear();
    }
}

/// What a builder sees at playback: the ids of the spawns before it, but not the world.
pub struct Ids<'a> {
    spawns: &'a Spawns,
    has_refused: Cell<bool>,
}

impl<'a> Ids<'a> {
    pub(crate) fn new(spawns: &'a Spawns) -> Self {
        Self { spawns, has_refused: Cell::new(false) }
    }

    /// The entity behind the handle. If its spawn has not been played, this returns
    /// [`Entity::DANGLING`], and the builder's command is skipped.
    #[inline]
    pub fn get(&self, pending: Pending) -> Entity {
        self.spawns.get(pending).unwrap_or_else(|| {
            self.has_refused.set(true);
            Entity::DANGLING
        })
    }

    pub(crate) fn has_refused(&self) -> bool {
        self.has_refused.get()
    }
}

throng_storage::debug_by_name!([] Ids<'_>;);
