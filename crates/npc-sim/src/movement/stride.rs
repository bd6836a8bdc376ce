//! The step that an agent is taking.
//!
//! Distance is path cost times a fixed scale, so costly ground takes longer to cross and all of it
//! is whole numbers.

use throng_nav::{Leg, STRAIGHT_COST};

use crate::prelude::*;

/// The usual tick rates divide it, so whole speeds lose nothing to rounding.
const SCALE: u32 = 240;

const SLOWEST: f32 = 0.01;
const FASTEST: f32 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Gait {
    Walk,
    Run,
}

impl From<Gait> for Animation {
    fn from(gait: Gait) -> Self {
        match gait {
            Gait::Walk => Self::WALK,
            Gait::Run => Self::RUN,
        }
    }
}

/// For each gait, thousandths of a cell a second.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Speeds([u32; 2]);

impl Speeds {
    pub(crate) fn new(walk: f32, run: f32) -> Result<Self, Error> {
        check_range("walking speed", walk, SLOWEST, FASTEST)?;
        check_range("running speed", run, SLOWEST, FASTEST)?;
        Ok(Self([walk, run].map(|speed| (f64::from(speed) * 1000.0).round() as u32)))
    }

    pub(crate) fn in_cells_per_second(self) -> [f32; 2] {
        self.0.map(|speed| speed as f32 / 1000.0)
    }

    pub(crate) fn are_valid(self) -> bool {
        let [walk, run] = self.in_cells_per_second();
        Self::new(walk, run).is_ok()
    }

    /// The distance covered in a tick.
    #[inline]
    pub(crate) fn pace(self, gait: Gait, ticks_per_second: u32) -> u32 {
        let per_second = u64::from(self.0[gait as usize]) * u64::from(STRAIGHT_COST * SCALE);
        per_second.div_ceil(1000 * u64::from(ticks_per_second)) as u32
    }
}

/// It is apart from the path so that most ticks touch nothing else.
#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Stride")]
pub(crate) struct Stride {
    /// The distance covered since the last cell. For a solid agent, this and `length` are times.
    pub(crate) progress: u32,
    /// The distance of the step under way; never 0.
    pub(crate) length: u32,
    pub(crate) pace: u32,
    /// The steps left in the leg, counting the one under way.
    pub(crate) steps: u16,
    /// Where it walks or, standing, faces.
    pub(crate) direction: Direction,
    pub(crate) flags: StrideFlags,
}

/// A few small things in one byte, which keeps a stride at a quarter of a cache line.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct StrideFlags(u8);

/// How an agent takes its step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    /// Through anybody. The others are a solid agent's.
    Ghost,
    /// Nearer to its goal.
    Onward,
    Aside,
    /// Past one who comes the other way.
    Squeeze,
}

impl StrideFlags {
    /// The bits below it are 0, or 1 plus the number of a direction.
    const NEEDS_CHECK: u8 = 16;
    const MANNER_SHIFT: u8 = 5;
    /// In place of a direction.
    const ON_LINK: u8 = 15;
    const NEW_JOURNEY: u8 = 128;

    #[inline(always)]
    pub(crate) fn manner(self) -> Manner {
        match self.0 >> Self::MANNER_SHIFT & 3 {
            0 => Manner::Ghost,
            1 => Manner::Onward,
            2 => Manner::Aside,
            _ => Manner::Squeeze,
        }
    }

    #[inline(always)]
    pub(crate) fn set_manner(&mut self, manner: Manner) {
        self.0 = self.0 & !(3 << Self::MANNER_SHIFT) | (manner as u8) << Self::MANNER_SHIFT;
    }

    #[inline(always)]
    pub(crate) fn is_solid(self) -> bool {
        self.manner() != Manner::Ghost
    }

    #[inline(always)]
    pub(super) fn note_new_journey(&mut self) {
        self.0 |= Self::NEW_JOURNEY;
    }

    /// Whether a solid agent has been given a goal, where it had none, since the last call.
    #[inline(always)]
    pub(crate) fn take_new_journey(&mut self) -> bool {
        let before = self.0;
        self.0 &= !Self::NEW_JOURNEY;
        self.0 != before
    }

    /// The step that took the agent onto its cell, unless it was put there.
    pub(crate) fn last_step(self) -> Option<Direction> {
        Direction::ALL.get(usize::from(self.0 % Self::NEEDS_CHECK).checked_sub(1)?).copied()
    }

    #[inline(always)]
    pub(crate) fn set_last_step(&mut self, step: Option<Direction>) {
        self.0 = self.0 & !(Self::NEEDS_CHECK - 1) | step.map_or(0, |step| 1 + step as u8);
    }

    /// Until the next call of [`Self::set_last_step`].
    pub(super) fn set_on_link(&mut self) {
        self.0 |= Self::ON_LINK;
    }

    #[inline(always)]
    pub(crate) fn is_on_link(self) -> bool {
        self.0 & Self::ON_LINK == Self::ON_LINK
    }

    /// Whether a cell has closed since the rest of the path was last checked.
    #[inline(always)]
    pub(crate) fn needs_check(self) -> bool {
        self.0 & Self::NEEDS_CHECK != 0
    }

    #[inline(always)]
    pub(crate) fn ask_for_check(&mut self, has_closed: bool) {
        self.0 |= u8::from(has_closed) * Self::NEEDS_CHECK;
    }

    #[inline(always)]
    pub(super) fn clear_check(&mut self) {
        self.0 &= !Self::NEEDS_CHECK;
    }
}

impl Stride {
    /// A tick, in the units of a solid agent's `progress` and `length`.
    pub(crate) const TICK: u32 = 1024;

    /// No step of a solid agent lasts longer. At 30 ticks a second it is over four hours.
    pub(crate) const MOST_TICKS: u32 = 1 << 19;

    /// How long a solid agent takes for a step of this path cost.
    #[inline(always)]
    pub(crate) fn time_for(cost: u32, pace: u32) -> u32 {
        let time = u64::from(cost) * u64::from(SCALE * Self::TICK) / u64::from(pace.max(1));
        time.clamp(1, (Self::MOST_TICKS * Self::TICK).into()) as u32
    }

    /// The same in whole ticks, for any agent.
    pub(crate) fn ticks_for(cost: u32, pace: u32) -> u32 {
        Self::time_for(cost, pace).div_ceil(Self::TICK)
    }

    /// Whether the step under way has taken no more than one tick.
    #[inline]
    pub(crate) fn has_just_begun(&self) -> bool {
        self.is_moving() && self.progress <= self.per_tick()
    }

    /// Until the step under way ends.
    pub(crate) fn ticks_left(&self) -> u32 {
        self.length.saturating_sub(self.progress).div_ceil(self.per_tick().max(1))
    }

    #[inline]
    fn per_tick(&self) -> u32 {
        if self.flags.is_solid() { Self::TICK } else { self.pace }
    }

    /// The path cost that is walked in `ticks`.
    #[inline(always)]
    pub(crate) fn cost_covered(ticks: u32, pace: u32) -> u32 {
        ticks.saturating_mul(pace) / SCALE
    }

    #[inline]
    pub(crate) fn is_moving(&self) -> bool {
        self.steps > 0
    }

    /// Has a solid agent that stands take its next turn in so many ticks.
    #[inline(always)]
    pub(crate) fn wait(&mut self, ticks: u32) {
        (self.progress, self.length) = (0, ticks * Self::TICK);
    }

    /// What is left of the leg, counting the step under way.
    pub(crate) fn leg(&self) -> Leg {
        Leg { direction: self.direction, steps: self.steps }
    }

    /// Whether going back to the last cell would undo less than a tick.
    pub(crate) fn has_barely_begun(&self) -> bool {
        self.progress < self.per_tick() && !self.flags.is_on_link()
    }

    #[inline]
    pub(crate) fn share_of_step(&self) -> f32 {
        // Signed numbers convert in one vector instruction.
        self.progress.cast_signed() as f32 / self.length.cast_signed() as f32
    }

    /// Takes the agent to the cell that the step under way leads to.
    #[inline(always)]
    pub(crate) fn end_step(&mut self, here: &mut Cell) {
        *here = here.step(self.direction);
        self.progress -= self.length;
        self.steps -= 1;
        self.flags.set_last_step(Some(self.direction));
    }

    /// Begins the next step of the leg from `cell`.
    #[inline]
    pub(crate) fn measure_step(&mut self, grid: &Grid, cell: Cell) {
        self.length = grid.step_cost(cell, self.direction) * SCALE;
    }

    pub(crate) fn is_valid(&self) -> bool {
        let most = Speeds([FASTEST as u32 * 1000; 2]).pace(Gait::Run, 1);
        self.progress < self.length && self.length <= most && self.pace <= most
    }
}

impl Default for Stride {
    fn default() -> Self {
        let direction = Direction::East;
        Self { progress: 0, length: 1, pace: 0, steps: 0, direction, flags: StrideFlags::default() }
    }
}
