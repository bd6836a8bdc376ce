//! The names of agents, sites and requests.

use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use uuid::Uuid;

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

/// Names a [`Site`](crate::Site) of one simulation, its snapshots and its saves. There, the id of a
/// removed site never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SiteId {
    pub(crate) index: u32,
    pub(crate) generation: NonZeroU32,
}

impl SiteId {
    /// A small number that no other present site has. Sites count from 0 in the order of adding,
    /// until one is removed.
    pub fn index(self) -> u32 {
        self.index
    }
}

impl fmt::Display for SiteId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "site {}", self.index)
    }
}

/// Names a request. Orders are numbered as they are given, and come after all requests of tasks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RequestId(u64);

impl RequestId {
    const ORDER: u64 = 1 << 63;

    /// An agent starts one task a tick at most, so this needs no counter that jobs would share.
    pub(crate) fn of_task(agent: Entity, tick: u64) -> Self {
        Self((tick << 32 | u64::from(agent.index())) & !Self::ORDER)
    }

    pub(crate) fn of_order(serial: u64) -> Self {
        Self(Self::ORDER | serial)
    }

    pub(crate) fn is_order(self) -> bool {
        self.0 & Self::ORDER != 0
    }

    pub(crate) fn shortened(self) -> ShortRequestId {
        const MARK: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();
        ShortRequestId(MARK | (self.0 >> 32) as u32)
    }
}

/// What tells the requests of one agent's tasks apart, in half the room of an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ShortRequestId(NonZeroU32);

impl ShortRequestId {
    /// The ticks since the request was sent.
    #[inline]
    pub(crate) fn age(self, tick: u64) -> u32 {
        (tick as u32).wrapping_sub(self.0.get()) & u32::MAX >> 1
    }
}

impl fmt::Display for RequestId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 & Self::ORDER == 0 {
            write!(formatter, "request {}.{}", self.0 >> 32, self.0 as u32)
        } else {
            write!(formatter, "order {}", self.0 ^ Self::ORDER)
        }
    }
}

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
