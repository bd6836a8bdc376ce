//! Needs. A level is computed from the time when it is read, so decay costs nothing per tick.

use std::num::NonZeroU64;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use crate::Error;
use crate::error::check_range;

/// A level from 0 to [`Need::FULL`] that falls with time until an action restores it.
///
/// ```
/// const FOOD: npc_sim::Need = npc_sim::Need::new(0);
/// assert_ne!(FOOD, npc_sim::Need::new(1));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Need(u8);

impl Need {
    /// The level of a need that is wholly met.
    pub const FULL: u16 = 10_000;

    /// How many needs a game can have.
    pub const COUNT: usize = 8;

    /// A game's need number `number`. Panics from [`Need::COUNT`] on.
    pub const fn new(number: u8) -> Self {
        assert!((number as usize) < Self::COUNT, "a game has at most 8 needs, numbered from 0");
        Self(number)
    }

    /// In range even if the need came from a faulty save.
    pub(crate) fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }
}

/// How the needs of the rules fall, for one agent or for all that have no rates of their own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Decay {
    /// The milliseconds from full to empty; `None` if the need does not decay.
    spans: [Option<NonZeroU64>; Need::COUNT],
    is_declared: [bool; Need::COUNT],
    rates: NeedRates,
}

impl Decay {
    pub(crate) fn declare(&mut self, need: Need, lasts: Duration) {
        let millis = lasts.as_millis().max(1).try_into().ok();
        self.spans[need.index()] = millis.and_then(NonZeroU64::new);
        self.is_declared[need.index()] = true;
    }

    /// What was declared, in whole milliseconds.
    pub(crate) fn lasts(&self, need: Need) -> Duration {
        self.spans[need.index()].map_or(Duration::MAX, |span| Duration::from_millis(span.get()))
    }

    /// For an agent with these rates.
    #[inline]
    pub(crate) fn at(&self, rates: Option<&NeedRates>) -> Self {
        Self { rates: rates.copied().unwrap_or_default(), ..*self }
    }

    /// For the game's behaviour, which has nobody to return an error to.
    #[inline]
    #[track_caller]
    pub(crate) fn require(&self, need: Need) {
        assert!(self.is_declared[need.index()], "{}", Error::UnknownNeed(need));
    }
}

/// How fast each of an agent's needs falls, compared with the rules. Only an agent that has been
/// given a rate has it, and those created together with one.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(name = "npc.NeedRates")]
pub(crate) struct NeedRates {
    pub(crate) thousandths: [u16; Need::COUNT],
}

impl NeedRates {
    pub(crate) const USUAL: u16 = 1000;

    pub(crate) fn check(rate: f32) -> Result<(), Error> {
        check_range("rate of a need", rate, 0, 60)
    }

    pub(crate) fn get(&self, need: Need) -> f32 {
        f32::from(self.thousandths[need.index()]) / f32::from(Self::USUAL)
    }

    /// The rate must have been checked.
    pub(crate) fn set(&mut self, need: Need, rate: f32) {
        self.thousandths[need.index()] = (rate * f32::from(Self::USUAL)).round() as u16;
    }
}

impl Default for NeedRates {
    fn default() -> Self {
        Self { thousandths: [Self::USUAL; Need::COUNT] }
    }
}

/// Agents have it if the rules have a need.
#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Needs")]
pub(crate) struct Needs {
    pub(crate) levels: [u16; Need::COUNT],
    /// The time in milliseconds at which the levels held.
    pub(crate) as_of: u64,
}

impl Needs {
    pub(crate) const MET: Self = Self { levels: [Need::FULL; Need::COUNT], as_of: 0 };

    pub(crate) fn level(&self, need: Need, decay: &Decay, now: u64) -> u16 {
        let level = self.levels[need.index()];
        let Some(span) = decay.spans[need.index()] else { return level };
        let in_a_span = u128::from(decay.rates.thousandths[need.index()])
            * u128::from(Need::FULL / NeedRates::USUAL);
        // Rounding both ends from time 0 loses nothing, however often the levels are updated.
        let lost_by = |time| u128::from(time) * in_a_span / u128::from(span.get());
        let lost = lost_by(now).saturating_sub(lost_by(self.as_of));
        level.saturating_sub(lost.try_into().unwrap_or(u16::MAX))
    }

    /// Takes off what has been lost so far, so that another rate acts only from `now` on.
    pub(crate) fn update(&mut self, decay: &Decay, now: u64) {
        self.levels = std::array::from_fn(|index| self.level(Need(index as u8), decay, now));
        self.as_of = now;
    }

    /// Adds `amount`, as far as the level stays in range.
    pub(crate) fn change(&mut self, need: Need, amount: i32, decay: &Decay, now: u64) {
        self.update(decay, now);
        let level = &mut self.levels[need.index()];
        *level = i32::from(*level).saturating_add(amount).clamp(0, Need::FULL.into()) as u16;
    }
}
