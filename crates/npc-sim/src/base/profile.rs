//! Who an agent is.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::kinds::AgentKind;

#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Profile")]
pub(crate) struct Profile {
    /// The tick at which its age was 0, which wraps for one older than the simulation.
    pub(crate) born: u64,
    pub(crate) model: u32,
    pub(crate) kind: AgentKind,
    pub(crate) gender: Gender,
    pub(crate) age_group: AgeGroup,
    pub(crate) social_radius: u8,
}

/// An agent's gender. It means something only to the game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Gender {
    /// Not stated.
    #[default]
    Unspecified,
    /// Female.
    Female,
    /// Male.
    Male,
    /// Neither female nor male.
    NonBinary,
}

/// An agent's stage of life. It means something only to the game, and does not follow the age.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AgeGroup {
    /// A child.
    Child,
    /// A teenager.
    Teen,
    /// An adult.
    #[default]
    Adult,
    /// An old adult.
    Senior,
}
