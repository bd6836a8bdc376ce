//! Systems with what they hold from tick to tick outside the world.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError, Weak};
use std::time::Duration;

use throng_command_buffer::{CommandBuffer, CommandReport};
use throng_storage::__private::{SystemKey, WorldInternals};
use throng_storage::World;

use crate::state::owner::Registration;
use crate::system::fetch::ScheduleSetup;
use crate::system::function::System;

/// A system or a run condition in a schedule.
pub(crate) struct Node {
    pub(crate) system: System,
    pub(crate) commands: CommandBuffer,
    /// `None` unless it has state that is the world's.
    pub(crate) registration: Option<Registration>,
    /// The world's timeline when it was last prepared.
    timeline: Option<u64>,
    pub(crate) last_run: Arc<AtomicU64>,
    /// Of the last tick that was timed; `None` if it did not run.
    pub(crate) time: Option<Duration>,
    /// For a run condition: what it returned in this tick.
    pub(crate) verdict: bool,
}

impl Node {
    /// Takes up the state that the world has under `key`.
    pub(crate) fn prepare(
        &mut self,
        world: &mut World,
        key: Option<&SystemKey>,
        schedule: &mut ScheduleSetup,
    ) {
        let timeline = Some(WorldInternals(world).timeline());
        match key.filter(|_| self.system.access().needs_last_run()) {
            Some(key) => self.last_run = WorldInternals(world).last_run(key),
            // A read-only schedule starts from zero after a restore, and so sees all as changed.
            None if self.timeline != timeline => self.last_run.store(0, Relaxed),
            None => {}
        }
        self.system.prepare(world, key, schedule);
        WorldInternals(world).watch_changes(&self.system.access().queries, key.is_some());
        if let Some(cosmetic) = &self.system.access().cosmetic {
            WorldInternals(world.cosmetic()).watch_changes(&cosmetic.queries, false);
        }
        self.timeline = timeline;
    }
}

/// The lock lets stages borrow nodes out of order. It is only ever held briefly against another.
pub(crate) struct NodeCell(Mutex<Node>);

impl NodeCell {
    pub(crate) fn get_mut(&mut self) -> &mut Node {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Node> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A schedule's nodes, which its world can reach to shrink their buffers.
#[derive(Default)]
pub(crate) struct Nodes(Arc<SharedNodes>);

#[derive(Default)]
pub(crate) struct SharedNodes {
    contents: Mutex<Contents>,
    /// Whether the world was shrunk while the contents were in use.
    is_shrink_due: AtomicBool,
}

#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) cells: Vec<NodeCell>,
    /// Memory for the next report. The last one is lent to the caller, so it cannot be shrunk.
    pub(crate) spare_report: Option<Box<CommandReport>>,
}

impl Nodes {
    /// Returns the new node's index.
    pub(crate) fn add(&self, system: System) -> usize {
        let cells = &mut self.lock().cells;
        cells.push(NodeCell(Mutex::new(Node {
            system,
            commands: CommandBuffer::new(),
            registration: None,
            timeline: None,
            last_run: Arc::default(),
            time: None,
            verdict: false,
        })));
        cells.len() - 1
    }

    #[inline]
    pub(crate) fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn downgrade(&self) -> Weak<SharedNodes> {
        Arc::downgrade(&self.0)
    }

    /// Sees to a shrinking that was asked for during a tick.
    #[inline]
    pub(crate) fn shrink_if_due(&self) {
        if self.0.is_shrink_due.load(Relaxed) {
            self.0.shrink_to_fit();
        }
    }
}

impl Drop for Nodes {
    /// A world on another thread may hold the last reference, and systems can be bound to this one.
    fn drop(&mut self) {
        let contents = std::mem::take(&mut *self.lock());
        drop(contents);
    }
}

impl SharedNodes {
    pub(crate) fn shrink_to_fit(&self) {
        let mut contents = match self.contents.try_lock() {
            Ok(contents) => contents,
            Err(TryLockError::Poisoned(contents)) => contents.into_inner(),
            // A queued closure asks, in the middle of the schedule's own tick.
            Err(TryLockError::WouldBlock) => return self.is_shrink_due.store(true, Relaxed),
        };
        self.is_shrink_due.store(false, Relaxed);
        contents.spare_report = None;
        // Between ticks all buffers are empty.
        for node in contents.cells.iter_mut().map(NodeCell::get_mut) {
            node.commands = CommandBuffer::new();
            node.system.body.shrink_to_fit();
        }
    }
}
