//! Going somewhere, and the actions that consist of staying there.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{
    Action, Animation, Destination, Effects, Game, Progress, Request, SiteChoice, Situation, Slots,
};

/// The action of [`Request::go_to`]. Any request can have a destination, so all that is left for it
/// is to succeed on arrival.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GoTo;

impl Request<GoTo> {
    /// Walks to a cell, a site or another agent, on a cheapest path.
    pub fn go_to(destination: impl Into<Destination>) -> Self {
        Self::new(GoTo).at(destination)
    }
}

impl<G: Game> Action<G> for GoTo {
    const NAME: &'static str = "go to";
    const SLOTS: Slots = Slots::LEGS;

    fn start(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        Progress::Succeeded
    }

    fn tick(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        Progress::Succeeded
    }
}

impl Request<Idle> {
    /// Stands still for `time`. `Duration::MAX` lasts until the request is cancelled.
    pub fn idle(time: Duration) -> Self {
        Self::new(Idle(time))
    }
}

impl Request<Sit> {
    /// Claims a seat, walks there and sits for `time`. `Duration::MAX` lasts until the request is
    /// cancelled.
    pub fn sit(seat: impl Into<SiteChoice>, time: Duration) -> Self {
        Self::new(Sit(time)).claiming(seat)
    }
}

impl Request<UseObject> {
    /// Claims an object, walks onto its cell and uses it for `time`. `Duration::MAX` lasts until the
    /// request is cancelled.
    pub fn use_object(object: impl Into<SiteChoice>, time: Duration) -> Self {
        Self::new(UseObject(time)).claiming(object)
    }
}

/// Declares an action that lasts for the time in its payload.
macro_rules! timed_action {
    ($(#[$doc:meta])* $action:ident, $name:literal, $slots:expr, $animation:expr) => {
        $(#[$doc])*
        ///
        /// Time during a suspension does not count.
        #[derive(Clone, Debug, Hash, Serialize, Deserialize)]
        pub struct $action(Duration);

        impl<G: Game> Action<G> for $action {
            const NAME: &'static str = $name;
            const SLOTS: Slots = $slots;

            fn start(&mut self, _: &Situation<'_, G>, _: &G::Facts, effects: &mut Effects<'_, G>) -> Progress {
                if let Some(animation) = $animation {
                    effects.animate(animation);
                }
                if self.0 == Duration::MAX { Progress::Holding } else { Progress::Running }
            }

            fn tick(&mut self, situation: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
                self.0 = self.0.saturating_sub(situation.elapsed());
                if self.0.is_zero() { Progress::Succeeded } else { Progress::Running }
            }
        }
    };
}

timed_action! {
    /// The action of [`Request::idle`]. It holds the legs.
    Idle, "idle", Slots::LEGS, None
}

timed_action! {
    /// The action of [`Request::sit`]. It holds the legs.
    Sit, "sit", Slots::LEGS, Some(Animation::SIT)
}

timed_action! {
    /// The action of [`Request::use_object`]. It holds the legs and the hands.
    UseObject, "use", Slots::LEGS.union(Slots::HANDS), Some(Animation::USE)
}
