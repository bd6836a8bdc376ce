//! The built-in actions but for talking: going somewhere, reserving a site, and staying put.

use super::action::{Action, Progress};
use super::effects::Effects;
use super::request::{Destination, Request, RequestTarget};
use super::situation::Situation;
use crate::intents::Slots;
use crate::prelude::*;
use crate::sites::SiteChoice;

impl Request<GoTo> {
    /// Walks to a cell, a site or another agent, on a cheapest path.
    pub fn go_to(destination: impl Into<Destination>) -> Self {
        Self::new(GoTo).at(destination)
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

impl Request<Reserve> {
    /// Claims a site without going there, and keeps it until the plan ends. Any later request of the
    /// agent that can use the site gets it, and so does a second `reserve`.
    ///
    /// It fails as a claim does, and can have [patience](Self::patience). Only a task can send it, as
    /// an order has no plan.
    pub fn reserve(site: impl Into<SiteChoice>) -> Self {
        Self::new(Reserve).with_target(RequestTarget::Reservation(site.into()))
    }
}

/// Declares an action that has nothing left to do once its request has arrived or has its site.
macro_rules! instant_action {
    ($(#[$doc:meta])* $action:ident, $name:literal, $slots:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub struct $action;

        impl<G: Game> Action<G> for $action {
            const NAME: &'static str = $name;
            const SLOTS: Slots = $slots;

            fn start(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
                Progress::Succeeded
            }

            fn tick(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
                Progress::Succeeded
            }
        }
    };
}

instant_action! {
    /// The action of [`Request::go_to`]. It holds the legs, and succeeds on arrival.
    GoTo, "go to", Slots::LEGS
}

instant_action! {
    /// The action of [`Request::reserve`]. It needs no body slot.
    Reserve, "reserve a site", Slots::NONE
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
