//! What an agent is made of.
//!
//! Invariant: an agent gets all its components when it is spawned, and only switches tags after
//! that. The exceptions are a patch that gives a game its first need, and the first rate of a need
//! that an agent is given.

mod directory;
mod id_list;
mod nearby;
mod needs;
mod profile;
mod social;
mod spec;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use uuid::Uuid;

pub(crate) use self::directory::{Directory, RemovedAgents, forget_removed_agents};
pub(crate) use self::nearby::{Nearby, forget_nearby};
pub use self::needs::Need;
pub(crate) use self::needs::{Decay, NeedRates, Needs};
pub(crate) use self::profile::Profile;
pub use self::profile::{AgeGroup, AgentKind, Gender};
pub(crate) use self::social::{SocialZones, update_social_zones};
pub use self::spec::AgentSpec;

/// The component that marks an agent, for an engine that [shares its world](crate::embed).
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[component(name = "npc.AgentId", track_removed)]
pub struct AgentId(#[serde(with = "uuid_bytes")] pub(crate) Uuid);

impl AgentId {
    /// The id that the agent was created with.
    pub fn uuid(self) -> Uuid {
        self.0
    }
}

/// The agent stands on a cell. One that does not senses nothing, plans nothing and does nothing.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.OnMap", enableable)]
pub(crate) struct OnMap;

/// A UUID's own serde form is a string, which is twice as long and slow to read.
mod uuid_bytes {
    use serde::{Deserializer, Serializer};
    use uuid::Uuid;

    pub(super) fn serialize<S: Serializer>(id: &Uuid, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(id.as_bytes())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Uuid, D::Error> {
        serde_bytes::deserialize(deserializer).map(Uuid::from_bytes)
    }
}
