//! The keys of an agent, which decide its view of the map.

use crate::prelude::*;

/// Only an agent that has been given keys has one.
#[derive(Component, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
#[component(name = "npc.Keyring")]
pub(crate) struct Keyring {
    pub(crate) own: Keys,
    /// Those of an escort, for as long as it leads the agent.
    pub(crate) lent: Keys,
}

impl Keyring {
    #[inline]
    pub(crate) fn keys_of(keyring: Option<&Self>) -> Keys {
        keyring.map_or(Keys::NONE, |keyring| keyring.own | keyring.lent)
    }
}
