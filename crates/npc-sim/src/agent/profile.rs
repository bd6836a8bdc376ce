//! Who an agent is.

use std::fmt;

use serde::{Deserialize, Serialize};
use throng::prelude::*;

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

/// An agent's type, which decides its [domain](crate::Rules::kind). The library gives none of them
/// any behaviour.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentKind(u8);

impl AgentKind {
    /// A student.
    pub const STUDENT: Self = Self(0);
    /// A teacher.
    pub const TEACHER: Self = Self(1);
    /// A janitor.
    pub const JANITOR: Self = Self(2);

    /// A game's own kind number `number`. Panics from 240 on.
    pub const fn custom(number: u8) -> Self {
        Self(number.checked_add(16).expect("a game has at most 240 kinds of agent"))
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map(Self)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// As a game writes it, since errors quote this.
impl fmt::Debug for AgentKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::STUDENT => formatter.write_str("AgentKind::STUDENT"),
            Self::TEACHER => formatter.write_str("AgentKind::TEACHER"),
            Self::JANITOR => formatter.write_str("AgentKind::JANITOR"),
            Self(number) => write!(formatter, "AgentKind::custom({})", number.wrapping_sub(16)),
        }
    }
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
