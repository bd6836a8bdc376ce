//! The command buffer.

use std::ops::{Deref, DerefMut};

use throng_storage::__private::{DelayedPanic, LaneList, Padded, Seal, WorldInternals};
use throng_storage::{Sink, World};

use crate::playback::{Author, play_lanes};
use crate::{CommandReport, Recorder};

/// Structural changes that are recorded now, from any number of parallel jobs, and applied later.
/// It dereferences to a [`Recorder`], and `&mut CommandBuffer` is a [`Sink`].
///
/// The outcome is that of applying the commands one by one in recording order, where a parallel
/// pass counts as if it had run on one thread. Only the order of rows may differ from that, as each
/// entity moves at most once between two barriers. The buffer keeps its memory for reuse.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Health(u32);
///
/// let mut world = World::new();
/// world.spawn_batch((0..1000).map(|number| Health(number % 2)));
///
/// let mut commands = CommandBuffer::new();
/// let mut living = world.query::<(Entity, &Health)>();
/// living.par_for_each_with(&mut commands, |commands, (entity, health)| {
///     if health.0 == 0 {
///         commands.despawn(entity);
///     }
/// });
/// assert_eq!(world.len(), 1000);
/// assert_eq!(commands.apply(&mut world).applied(), 500);
/// assert_eq!(world.len(), 500);
/// ```
#[derive(Default)]
pub struct CommandBuffer {
    recorders: LaneList<Recorder>,
    author: Author,
    report: CommandReport,
}

impl CommandBuffer {
    /// An empty buffer, for use with any world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Plays the commands and empties the buffer.
    ///
    /// If a closure, a builder or a `Drop` panics, the world stays consistent, the commands that had
    /// not been played are dropped, and the panic continues.
    pub fn apply(&mut self, world: &mut World) -> &CommandReport {
        let mut report = std::mem::take(&mut self.report);
        play(world, std::slice::from_mut(self), &mut report);
        self.report = report;
        &self.report
    }

    /// Drops the commands unplayed.
    pub fn clear(&mut self) {
        let mut panic = DelayedPanic::default();
        self.restart(&mut panic);
        panic.resume();
    }

    /// The number of recorded commands.
    pub fn len(&self) -> usize {
        self.recorders.iter().map(|recorder| recorder.list.len()).sum()
    }

    /// Whether no command is recorded.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn restart(&mut self, panic: &mut DelayedPanic) {
        self.recorders.iter_mut().for_each(|recorder| recorder.restart(panic));
        self.recorders.restart();
    }
}

impl Deref for CommandBuffer {
    type Target = Recorder;

    #[inline]
    fn deref(&self) -> &Recorder {
        self.recorders.last()
    }
}

impl DerefMut for CommandBuffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut Recorder {
        self.recorders.last_mut()
    }
}

impl<'a> Sink for &'a mut CommandBuffer {
    const SEAL: Seal = Seal;
    type Lanes = &'a mut [Padded<Recorder>];

    fn open(self, count: usize) -> Self::Lanes {
        self.recorders.open(count)
    }
}

impl std::fmt::Debug for CommandBuffer {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CommandBuffer").field("len", &self.len()).finish_non_exhaustive()
    }
}

/// Plays the buffers as one sync point. They are empty afterwards, even after a panic.
pub fn play(world: &mut World, buffers: &mut [CommandBuffer], report: &mut CommandReport) {
    WorldInternals(world).count_sync_point();
    let was_reported = std::mem::replace(&mut world.hook_recording().is_reported, true);
    let outer = HookCommands::take_outcome(world);
    let mut panic = DelayedPanic::default();
    play_batches(world, buffers, report, &mut panic);
    if let Some(outcome) = HookCommands::take_outcome(world) {
        report.add(&outcome);
        HookCommands::of(world).outcome = outer.unwrap_or_default();
    }
    world.hook_recording().is_reported = was_reported;
    panic.resume();
}

#[inline(always)]
fn play_batches(
    world: &mut World,
    buffers: &mut [CommandBuffer],
    report: &mut CommandReport,
    panic: &mut DelayedPanic,
) {
    let lanes = buffers.iter_mut().flat_map(|buffer| {
        let author = buffer.author;
        buffer.recorders.iter_mut().map(move |recorder| (author, recorder))
    });
    play_lanes(world, lanes, report, panic);
    buffers.iter_mut().for_each(|buffer| buffer.restart(panic));
}

/// The buffers of a world's hooks.
#[derive(Default)]
pub(crate) struct HookCommands {
    recording: CommandBuffer,
    /// One for each depth that has been reached.
    spare: Vec<CommandBuffer>,
    /// Of all that they have had played in the present playback.
    outcome: CommandReport,
}

impl HookCommands {
    /// The buffer to record into, which the world will then have played.
    #[inline]
    pub(crate) fn open(world: &mut World) -> &mut CommandBuffer {
        world.hook_recording().play = Some(Self::play);
        &mut Self::of(world).recording
    }

    #[inline]
    fn of(world: &mut World) -> &mut Self {
        let commands =
            world.hook_recording().commands.get_or_insert_with(|| Box::new(Self::default()));
        commands.downcast_mut().expect("nothing else is kept there")
    }

    #[inline]
    fn take_outcome(world: &mut World) -> Option<CommandReport> {
        world.hook_recording().commands.as_ref()?;
        Some(std::mem::take(&mut Self::of(world).outcome))
    }

    fn play(world: &mut World, is_wanted: bool) {
        let this = Self::of(world);
        if !is_wanted {
            return this.recording.clear();
        }
        let mut buffer =
            std::mem::replace(&mut this.recording, this.spare.pop().unwrap_or_default());
        let (mut report, mut panic) = (std::mem::take(&mut buffer.report), DelayedPanic::default());
        play_batches(world, std::slice::from_mut(&mut buffer), &mut report, &mut panic);
        if world.hook_recording().is_reported {
            Self::of(world).outcome.add(&report);
        }
        buffer.report = report;
        Self::of(world).spare.push(buffer);
        panic.resume();
    }
}

/// Names the system for reports, and gives `Changed` in its query-wide commands a meaning.
pub fn set_author(
    buffer: &mut CommandBuffer,
    system: &'static str,
    last_run: u64,
    shares_last_run: bool,
) {
    buffer.author = Author { system: Some(system), last_run, shares_last_run };
}
