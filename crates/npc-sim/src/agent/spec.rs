//! The description from which an agent is created.

use throng::Bundle;
use throng::prelude::*;
use throng_nav::Cell;
use uuid::Uuid;

use super::{AgeGroup, AgentId, AgentKind, Gender, Need, NeedRates, Needs, OnMap, Profile};
use crate::behaviour::{CurrentPlan, NeedsPlan, Resting, TaskIsDue, TaskState};
use crate::clock::Clock;
use crate::error::check_range;
use crate::game::Facts;
use crate::intents::{Body, NeedsArbitration};
use crate::movement::{Journey, NeedsPath, Path, Position, Pursuing, Speeds, Stride, Walking};
use crate::presentation::Drawn;
use crate::terrain::Terrain;
use crate::{Error, Game, Rules};

/// Everything about a new agent. `F` is the game's [`Game::Facts`].
#[derive(Clone, Copy, Debug)]
#[must_use = "an agent exists once `Simulation::create` is given this"]
pub struct AgentSpec<F> {
    pub(crate) id: Uuid,
    pub(crate) cell: Option<Cell>,
    pub(crate) profile: Profile,
    age_ticks: u64,
    speeds: (f32, f32),
    needs: [Option<u16>; Need::COUNT],
    need_rates: [Option<f32>; Need::COUNT],
    facts: F,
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

    /// Checks all but the id.
    pub(crate) fn check<G: Game>(&self, rules: &Rules<G>, terrain: &Terrain) -> Result<(), Error> {
        rules.check_kind(self.profile.kind)?;
        self.cell.map_or(Ok(()), |cell| terrain.check_open(cell))?;
        Speeds::new(self.speeds.0, self.speeds.1)?;
        (0..).zip(self.needs).zip(self.need_rates).try_for_each(|((number, level), rate)| {
            if level.is_some() || rate.is_some() {
                rules.check_need(Need::new(number))?;
            }
            rate.map_or(Ok(()), NeedRates::check)?;
            level.map_or(Ok(()), |level| check_range("level of a need", level, 0, Need::FULL))
        })
    }

    pub(crate) fn need_rates(&self) -> NeedRates {
        let mut rates = NeedRates::default();
        for (number, rate) in (0..).zip(self.need_rates) {
            if let Some(rate) = rate {
                rates.set(Need::new(number), rate);
            }
        }
        rates
    }

    pub(crate) fn needs(&self, clock: &Clock) -> Needs {
        Needs { levels: self.needs.map(|level| level.unwrap_or(Need::FULL)), as_of: clock.now() }
    }

    /// A checked agent but for its needs, with its tags as they are on the map.
    pub(crate) fn bundle<G: Game<Facts = F>>(self, clock: &Clock) -> impl Bundle + use<F, G>
    where
        F: crate::Data,
    {
        let cell = self.cell.unwrap_or_default();
        let profile = Profile { born: clock.tick.wrapping_sub(self.age_ticks), ..self.profile };
        let speeds = Speeds::new(self.speeds.0, self.speeds.1).expect("the speeds were checked");
        let stride = Stride::default();
        (
            (AgentId(self.id), profile, OnMap),
            (
                Facts::<G>(self.facts),
                CurrentPlan::<G>(Default::default()),
                TaskState::new(profile.kind),
            ),
            (NeedsPlan, Disabled(TaskIsDue), Disabled(Resting)),
            (Body::default(), Disabled(NeedsArbitration)),
            (Position(cell), stride, Path::between(cell, cell), Journey::new(speeds)),
            (Disabled(NeedsPath), Disabled(Walking), Disabled(Pursuing)),
            Drawn::at_rest(cell, &stride),
        )
    }
}
