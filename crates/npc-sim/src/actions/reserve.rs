//! Reserving a site.

use serde::{Deserialize, Serialize};

use crate::{Action, Effects, Game, Progress, Request, SiteChoice, Situation, Slots};

/// The action of [`Request::reserve`]. It needs no slot.
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reserve;

impl Request<Reserve> {
    /// Claims a site without going there, and keeps it until the plan ends. Any later request of the
    /// agent that can use the site gets it, and so does a second `reserve`.
    ///
    /// It fails as a claim does, and can have [patience](Self::patience). Only a task can send it, as
    /// an order has no plan.
    pub fn reserve(site: impl Into<SiteChoice>) -> Self {
        Self::new(Reserve).reserving(site.into())
    }
}

impl<G: Game> Action<G> for Reserve {
    const NAME: &'static str = "reserve a site";
    const SLOTS: Slots = Slots::NONE;

    fn start(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        Progress::Succeeded
    }

    fn tick(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        Progress::Succeeded
    }
}
