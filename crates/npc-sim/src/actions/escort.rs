//! The built-in joint action: taking somebody to a place.

use super::action::{Action, Progress};
use super::effects::Effects;
use super::request::{Destination, Request};
use super::role::Role;
use super::situation::Situation;
use crate::intents::Slots;
use crate::prelude::*;

const ESCORTED: Role = Role::new("escorted", Slots::LEGS).leading();

/// The action of [`Request::escort`]. It holds the legs of both. A game that only orders it must add it
/// with [`Rules::action`](crate::Rules::action).
#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Escort;

impl Request<Escort> {
    /// Goes to `other`, who stands and waits, and then walks right behind it to `destination`.
    pub fn escort(other: Uuid, destination: impl Into<Destination>) -> Self {
        Self::new(Escort).at(other).with(ESCORTED, other).moving_to(destination)
    }
}

impl<G: Game> Action<G> for Escort {
    const NAME: &'static str = "escort somebody";
    const SLOTS: Slots = Slots::LEGS;
    const ROLES: &'static [Role] = &[ESCORTED];

    fn tick(&mut self, _: &Situation<'_, G>, _: &G::Facts, _: &mut Effects<'_, G>) -> Progress {
        Progress::Holding
    }
}
