//! Needs. A level is computed from the time when it is read, so decay costs nothing per tick.

use std::num::NonZeroU64;

use crate::prelude::*;

/// How the needs of the rules fall, for one agent or for all that have no rates of their own.
#[derive(Resource, Clone, Copy, Debug, Default)]
#[resource(name = "npc.Decay", transient)]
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

    #[inline]
    pub(crate) fn has_needs(&self) -> bool {
        self.is_declared != [false; Need::COUNT]
    }

    pub(crate) fn check(&self, need: Need) -> Result<(), Error> {
        self.is_declared[need.index()].then_some(()).ok_or(Error::UnknownNeed(need))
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

    /// The spec must have been checked.
    pub(crate) fn of<F>(spec: &AgentSpec<F>) -> Self {
        Self { thousandths: spec.need_rates.map(|it| it.map_or(Self::USUAL, Self::in_thousandths)) }
    }

    pub(crate) fn check(rate: f32) -> Result<(), Error> {
        check_range("rate of a need", rate, 0, 60)
    }

    pub(crate) fn get(&self, need: Need) -> f32 {
        f32::from(self.thousandths[need.index()]) / f32::from(Self::USUAL)
    }

    /// The rate must have been checked.
    pub(crate) fn set(&mut self, need: Need, rate: f32) {
        self.thousandths[need.index()] = Self::in_thousandths(rate);
    }

    fn in_thousandths(rate: f32) -> u16 {
        (rate * f32::from(Self::USUAL)).round() as u16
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

    pub(crate) fn of<F>(spec: &AgentSpec<F>, now: u64) -> Self {
        Self { levels: spec.needs.map(|level| level.unwrap_or(Need::FULL)), as_of: now }
    }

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
        self.levels = Need::all().map(|need| self.level(need, decay, now));
        self.as_of = now;
    }

    /// Adds `amount`, as far as the level stays in range.
    pub(crate) fn change(&mut self, need: Need, amount: i32, decay: &Decay, now: u64) {
        self.update(decay, now);
        let level = &mut self.levels[need.index()];
        *level = i32::from(*level).saturating_add(amount).clamp(0, Need::FULL.into()) as u16;
    }
}

/// The needs of an agent that has any, to change.
pub(crate) type NeedsData = Option<(&'static mut Needs, Option<&'static NeedRates>)>;
