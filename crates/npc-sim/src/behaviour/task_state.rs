//! How an agent's current task stands, and how its recent plans have fared.

use crate::intents::CurrentTask;
use crate::prelude::*;

/// The longest rest, in ticks.
const LONG_REST: u32 = 1024;

/// The same where the cause may pass with nothing to tell of it, or passes all the time.
pub(crate) const SHORT_REST: u32 = 32;

/// A failure that comes more ticks than this after the one before begins a new run of them.
pub(crate) const FAILURE_MEMORY: u32 = 4 * LONG_REST;

#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.TaskState")]
pub(crate) struct TaskState {
    /// The profile's, kept here to save a cache miss.
    pub(crate) kind: AgentKind,
    /// The request whose outcome ends the task. Any other of the agent's tasks is cancelled.
    pub(crate) awaited: Option<ShortRequestId>,
    /// Plans in a row that failed or had no step.
    pub(crate) setbacks: u8,
    /// Kept until a task succeeds, or through the plan that it falls back on.
    pub(crate) last_failure: Option<Failure>,
    pub(crate) last_setback_at: ShortStamp,
    /// What the task before showed as it ended.
    pub(crate) pose: Animation,
    flags: u8,
}

const _: () = assert!(size_of::<TaskState>() <= 12, "every agent pays for this");

/// Saves hold these numbers.
#[derive(Clone, Copy)]
pub(crate) enum Flag {
    HasStarted = 1,
    /// The budget put its planning off, so it goes before those who asked later.
    IsOverdue = 2,
    /// It rests, or its task is to wait.
    IsIdle = 4,
    /// The plan that made its reservations still runs.
    HoldsSites = 8,
    /// A task has failed, and no plan has been carried through since.
    IsFailing = 16,
    /// Only while it rests. While it has a plan, the bit is [`Flag::HAS_OWN_EFFECTS`].
    RestsBriefly = 32,
    /// A change in the world cut a rest short, to no avail so far.
    WokeEarly = 64,
    /// The plan is to be dropped, once its task's outcome in this tick has been taken.
    IsOutdated = 128,
}

impl Flag {
    /// The plan has changed the facts in a way that may favour another.
    pub(super) const HAS_OWN_EFFECTS: Self = Self::RestsBriefly;
}

impl TaskState {
    pub(crate) fn new(kind: AgentKind) -> Self {
        Self {
            kind,
            awaited: None,
            setbacks: 0,
            last_failure: None,
            last_setback_at: ShortStamp::default(),
            pose: Animation::IDLE,
            flags: Flag::IsIdle as u8,
        }
    }

    #[inline]
    pub(crate) fn is(&self, flag: Flag) -> bool {
        self.flags & flag as u8 != 0
    }

    #[inline]
    pub(crate) fn set(&mut self, flag: Flag, is_set: bool) {
        self.flags = self.flags & !(flag as u8) | (flag as u8 * u8::from(is_set));
    }

    #[inline]
    pub(crate) fn awaits(&self, request: RequestId) -> bool {
        self.awaited == Some(request.shortened())
    }

    pub(crate) fn is_between_tasks(&self) -> bool {
        !self.is(Flag::HasStarted) && !self.is(Flag::IsIdle)
    }

    /// The pose of the task before, for as long as the next has had no time to show its own. A request
    /// takes a tick to become an intent, and another for a claim. Nobody is shown talking to a partner
    /// who has left, so after a talk this is the gait of the next request.
    #[inline]
    pub(crate) fn shown_pose(&self, tick: u64) -> Option<Animation> {
        let is_shown = !matches!(self.pose, Animation::IDLE | Animation::TALK)
            && !self.is(Flag::IsIdle)
            && self.awaited.is_none_or(|request| request.age(tick) < 2);
        is_shown.then_some(self.pose)
    }

    /// The ticks that are left of a rest.
    pub(crate) fn rest_left(&self, now: Stamp) -> u32 {
        let most = if self.is(Flag::RestsBriefly) { SHORT_REST } else { LONG_REST };
        let length = 1u32 << u32::from(self.setbacks.saturating_sub(1)).min(most.ilog2());
        length.saturating_sub(self.last_setback_at.ticks_until(now))
    }

    /// Whether a run of failures is under way, and the latest was not long ago.
    #[inline]
    pub(super) fn has_failed_lately(&self, now: Stamp) -> bool {
        self.is(Flag::IsFailing) && self.last_setback_at.ticks_until(now) <= FAILURE_MEMORY
    }

    #[inline]
    pub(super) fn forget_setbacks(&mut self) {
        self.setbacks = 0;
        self.set(Flag::IsFailing, false);
        self.set(Flag::WokeEarly, false);
    }
}

impl CurrentTask for TaskState {
    #[inline]
    fn awaited(&self) -> Option<ShortRequestId> {
        self.awaited
    }

    #[inline]
    fn note_cancelled(&mut self, animation: Animation) {
        self.pose = animation;
    }
}
