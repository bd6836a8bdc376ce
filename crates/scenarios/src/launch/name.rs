//! The scenarios by name.

use std::str::FromStr;

use npc_sim::Game;

use crate::evacuate::Evacuate;
use crate::hospital::{self, Hospital};
use crate::school::{self, School};
use crate::wander::Wander;

/// One of the scenarios. It parses from its name, and prints as it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", self.as_str())]
#[non_exhaustive]
pub enum ScenarioName {
    /// [`School`].
    School,
    /// [`Wander`].
    Wander,
    /// [`Evacuate`].
    Evacuate,
    /// [`Hospital`].
    Hospital,
}

/// A word that is no [`ScenarioName`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no scenario `{0}`; choose one of {names}", names = all_names())]
pub struct UnknownScenario(String);

impl ScenarioName {
    /// Every scenario.
    pub const ALL: &[Self] = &[Self::School, Self::Wander, Self::Evacuate, Self::Hospital];

    /// The name on the command line and in saves.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::School => School::NAME,
            Self::Wander => Wander::NAME,
            Self::Evacuate => Evacuate::NAME,
            Self::Hospital => Hospital::NAME,
        }
    }

    /// What its crowd does, in one line.
    pub const fn description(self) -> &'static str {
        match self {
            Self::School => {
                "Students, teachers and janitors live through lessons, breaks, lunch and a fire drill"
            }
            Self::Wander => "Every agent walks to a random cell nearby, again and again",
            Self::Evacuate => {
                "Every agent heads for the nearest exit, while cells on the way close and open"
            }
            Self::Hospital => {
                "Patients queue, and doctors treat them upstairs with supplies that porters fetch"
            }
        }
    }

    /// The size of its crowd, unless one is asked for.
    pub const fn usual_agents(self) -> u32 {
        match self {
            Self::School => 1_000,
            Self::Hospital => 200,
            Self::Wander | Self::Evacuate => 10_000,
        }
    }

    /// How long it runs at most, unless a length is asked for.
    pub const fn usual_ticks(self) -> u64 {
        const AN_HOUR: u64 = 108_000;
        match self {
            Self::School => school::TICKS_PER_DAY,
            Self::Hospital => hospital::TICKS_PER_DAY,
            Self::Wander => 300,
            Self::Evacuate => AN_HOUR,
        }
    }

    /// The length of its day, if it has days.
    pub const fn ticks_per_day(self) -> Option<u64> {
        match self {
            Self::School => Some(school::TICKS_PER_DAY),
            Self::Hospital => Some(hospital::TICKS_PER_DAY),
            Self::Wander | Self::Evacuate => None,
        }
    }
}

impl FromStr for ScenarioName {
    type Err = UnknownScenario;

    fn from_str(word: &str) -> Result<Self, UnknownScenario> {
        let known = Self::ALL.iter().copied().find(|name| name.as_str() == word);
        known.ok_or_else(|| UnknownScenario(word.to_owned()))
    }
}

fn all_names() -> String {
    ScenarioName::ALL.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", ")
}
