//! Who an agent is, and the description from which it is created.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::{Cell, Keys};
use uuid::Uuid;

use super::kinds::{AgentKind, Need};

/// Everything about a new agent. `F` is the game's [`Game::Facts`](crate::Game::Facts).
#[derive(Clone, Copy, Debug)]
#[must_use = "an agent exists once `Simulation::create` is given this"]
pub struct AgentSpec<F> {
    pub(crate) id: Uuid,
    pub(crate) cell: Option<Cell>,
    pub(crate) profile: Profile,
    pub(crate) age_ticks: u64,
    pub(crate) speeds: (f32, f32),
    pub(crate) needs: [Option<u16>; Need::COUNT],
    pub(crate) need_rates: [Option<f32>; Need::COUNT],
    pub(crate) keys: Keys,
    pub(crate) facts: F,
}

impl<F: Default> AgentSpec<F> {
    /// An adult off the map, with default facts and all needs met.
    pub fn new(id: Uuid, kind: AgentKind) -> Self {
        let (gender, age_group) = Default::default();
        Self {
            id,
            cell: None,
            profile: Profile { born: 0, model: 0, kind, gender, age_group, social_radius: 4 },
            age_ticks: 0,
            speeds: (3.0, 6.0),
            needs: [None; Need::COUNT],
            need_rates: [None; Need::COUNT],
            keys: Keys::NONE,
            facts: F::default(),
        }
    }
}

impl<F> AgentSpec<F> {
    /// Puts it on the map. Agents may share a cell.
    pub fn at(self, cell: Cell) -> Self {
        Self { cell: Some(cell), ..self }
    }

    /// What it knows at first.
    pub fn facts(self, facts: F) -> Self {
        Self { facts, ..self }
    }

    /// The keys with which it opens doors and uses links. None by default.
    pub fn keys(self, keys: Keys) -> Self {
        Self { keys, ..self }
    }

    /// Its gender.
    pub fn gender(mut self, gender: Gender) -> Self {
        self.profile.gender = gender;
        self
    }

    /// Its age group, and its age in ticks, which counts on from there.
    pub fn age(mut self, group: AgeGroup, ticks: u64) -> Self {
        (self.profile.age_group, self.age_ticks) = (group, ticks);
        self
    }

    /// A number that the renderer gets back with each [`Instance`](crate::Instance).
    pub fn model(mut self, model: u32) -> Self {
        self.profile.model = model;
        self
    }

    /// Its speeds in cells a second, each from 0.01 to 1,000. By default 3 and 6.
    pub fn speeds(self, walk: f32, run: f32) -> Self {
        Self { speeds: (walk, run), ..self }
    }

    /// The level that a need starts at.
    pub fn need(mut self, need: Need, level: u16) -> Self {
        self.needs[need.index()] = Some(level);
        self
    }

    /// How many times as fast as the rules say a need falls for it: from 0 to 60, in thousandths.
    pub fn need_rate(mut self, need: Need, rate: f32) -> Self {
        self.need_rates[need.index()] = Some(rate);
        self
    }

    /// The radius in cells of its [social zone](crate::Situation::neighbours), 4 by default. A crowd
    /// in which all have 0 pays nothing for social zones.
    pub fn social_radius(mut self, cells: u8) -> Self {
        self.profile.social_radius = cells;
        self
    }
}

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
#[expect(missing_docs, reason = "the names say it")]
pub enum Gender {
    #[default]
    Unspecified,
    Female,
    Male,
    NonBinary,
}

/// An agent's stage of life. It means something only to the game, and does not follow the age.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it")]
pub enum AgeGroup {
    Child,
    Teen,
    #[default]
    Adult,
    Senior,
}
