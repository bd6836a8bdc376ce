//! Creating, removing and changing agents.

use std::borrow::BorrowMut;

use super::facade::Simulation;
use crate::agents::{Directory, Nearby, NeedRates, Needs, OnMap, Position, SocialZones};
use crate::behaviour::{Brain, BrainData};
use crate::bodies;
use crate::intents::{Body, Interrupt, Sequence};
use crate::map::{Keyring, Terrain};
use crate::movement::{Solid, Speeds, Stride, Walker, WalkerData};
use crate::pipeline::plugins;
use crate::prelude::*;
use crate::presentation::{Bearing, Drawn};

impl<G: Game, H: BorrowMut<World>> Simulation<G, H> {
    /// Creates an agent. One on the map senses and plans in the next tick.
    ///
    /// # Errors
    /// Refuses an id in use, a kind or a need that the rules lack, a cell that is not open, a speed, a
    /// level or a rate out of range, and more solid agents on the map than it has open cells.
    pub fn create(&mut self, agent: AgentSpec<G::Facts>) -> Result<(), Error> {
        self.create_all([agent])
    }

    /// Creates all of the agents, or none. It goes through them more than once.
    ///
    /// # Errors
    /// Refuses what [`create`](Self::create) refuses, and two with one id.
    pub fn create_all(
        &mut self,
        agents: impl IntoIterator<Item = AgentSpec<G::Facts>, IntoIter: Clone>,
    ) -> Result<(), Error> {
        let agents = agents.into_iter();
        let (mut ids, mut off_map, mut has_social_zone) = (Vec::new(), Vec::new(), false);
        let (mut has_rates, ghosts) = (false, self.settings().ghosts);
        let (mut keyed, mut in_doors) = (Vec::new(), Vec::new());
        let (mut solid_count, mut solids_on_map) = (0, 0);
        for agent in agents.clone() {
            self.check_spec(&agent)?;
            if self.entity_of(agent.id).is_ok() {
                return Err(Error::DuplicateAgent(agent.id));
            }
            off_map.extend(agent.cell.is_none().then_some(ids.len()));
            keyed.extend((agent.keys != Keys::NONE).then_some((ids.len(), agent.keys)));
            in_doors.extend(agent.cell.filter(|&cell| self.map().door(cell).is_some()));
            ids.push(agent.id);
            let is_solid = !ghosts.contains(agent.profile.kind);
            solid_count += usize::from(is_solid);
            solids_on_map += usize::from(is_solid && agent.cell.is_some());
            has_rates |= NeedRates::of(&agent) != NeedRates::default();
            has_social_zone |= agent.profile.social_radius > 0;
        }
        if !ids.is_sorted_by(|earlier, later| earlier < later) {
            let mut sorted = ids.clone();
            sorted.sort_unstable();
            if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
                return Err(Error::DuplicateAgent(pair[0]));
            }
        }

        if solids_on_map > 0 {
            bodies::check_room(self.world(), solids_on_map, self.map().open_count())?;
        }

        let entities = if solid_count == ids.len() {
            self.spawn(agents, has_rates, bodies::solid_bundle)
        } else {
            let entities = self.spawn(agents.clone(), has_rates, || ());
            let solids =
                entities.iter().zip(agents).filter(|it| !ghosts.contains(it.1.profile.kind));
            for (&agent, _) in solids.take(solid_count) {
                self.world_mut()
                    .insert(agent, bodies::solid_bundle())
                    .expect("it was just spawned");
            }
            entities
        };
        in_doors.into_iter().for_each(|cell| self.note_put_on(cell));
        let world = self.world_mut();
        for (index, own) in keyed {
            let keyring = Keyring { own, ..Keyring::default() };
            world.insert(entities[index], keyring).expect("it was just spawned");
        }
        for index in off_map {
            world.set_enabled::<OnMap>(entities[index], false).expect("it was just spawned");
        }
        Nearby::note_placed(world, &entities);
        if solid_count > 0 {
            bodies::note_created(world, &entities);
        }
        world.resource_mut::<Directory>().add(ids.into_iter().zip(entities));
        if has_social_zone {
            world.resource_mut::<SocialZones>().switch_on();
        }
        Ok(())
    }

    /// Removes an agent at once. In the next tick its requests fail and its claims end.
    pub fn remove(&mut self, id: Uuid) -> Result<(), Error> {
        self.remove_all([id])
    }

    /// Removes all of the agents, or none. An id may be repeated.
    pub fn remove_all(&mut self, ids: impl IntoIterator<Item = Uuid>) -> Result<(), Error> {
        let found = ids.into_iter().map(|id| Ok((id, self.entity_of(id)?)));
        for (id, entity) in found.collect::<Result<Vec<_>, Error>>()? {
            if self.world_mut().despawn(entity).is_ok() {
                self.resource_mut::<Directory>().remove(id, entity);
            }
        }
        Ok(())
    }

    /// Puts an agent that is off the map on `cell`.
    ///
    /// # Errors
    /// Refuses an unknown agent, one that is on the map, a cell that is not open, and a solid agent for
    /// which the map has no cell left.
    pub fn place(&mut self, id: Uuid, cell: Cell) -> Result<(), Error> {
        let agent = self.entity_of(id)?;
        if self.world().is_enabled::<OnMap>(agent) {
            return Err(Error::AlreadyOnMap(id));
        }
        self.resource::<Terrain>().check_open(cell)?;
        if self.world().has::<Solid>(agent) {
            bodies::check_room(self.world(), 1, self.map().open_count())?;
        }
        self.change::<(Toggle<OnMap>, BrainData<G>), _>(agent, |(mut on_map, brain)| {
            on_map.set_enabled(true);
            Brain::<G>::of(brain).wake();
        });
        self.teleport(id, cell)
    }

    /// Takes an agent off the map. It keeps its facts and needs, drops its plan, and its requests fail.
    ///
    /// # Errors
    /// Refuses an unknown agent, and one that is off the map.
    pub fn withdraw(&mut self, id: Uuid) -> Result<(), Error> {
        let agent = self.entity_on_map(id)?;
        Sequence::end_waiting(self.world_mut(), agent, Outcome::Failed(Failure::Withdrawn));
        self.change::<(Toggle<OnMap>, &Position, WalkerData, &mut Body, BrainData<G>), _>(
            agent,
            |(mut on_map, position, walker, body, brain)| {
                let (mut walker, mut brain) = (Walker::of(walker), Brain::<G>::of(brain));
                on_map.set_enabled(false);
                walker.stand();
                walker.release(position.0);
                body.interrupt(Interrupt::Withdraw, |_| true);
                brain.switch_off();
                brain.needs_arbitration.set_enabled(true);
            },
        );
        bodies::note_moved(self.world_mut(), &[agent]);
        Ok(())
    }

    /// Moves an agent to `cell` at once. If it was going somewhere or was seated, it goes there
    /// again, and keeps its claim.
    ///
    /// # Errors
    /// Refuses an unknown agent, one that is off the map, and a cell that is not open.
    pub fn teleport(&mut self, id: Uuid, cell: Cell) -> Result<(), Error> {
        let agent = self.entity_on_map(id)?;
        self.resource::<Terrain>().check_open(cell)?;
        type Parts = (&'static mut Position, &'static mut Body, &'static mut Drawn);
        self.change::<(Parts, WalkerData, BrainData<G>), _>(agent, |(parts, walker, brain)| {
            let (position, body, drawn) = parts;
            let (mut walker, mut brain) = (Walker::of(walker), Brain::<G>::of(brain));
            walker.relocate(position, cell);
            body.restart_walks();
            *drawn = Drawn::at_rest(cell, walker.stride);
            brain.needs_arbitration.set_enabled(true);
            brain.wake_if_resting();
        });
        if self.world().has::<Solid>(agent) {
            self.change::<(&mut Bearing, &Stride), _>(agent, |(bearing, stride)| {
                *bearing = Bearing::facing(stride.direction)
            });
        }
        self.note_put_on(cell);
        Nearby::note_placed(self.world_mut(), &[agent]);
        bodies::note_moved(self.world_mut(), &[agent]);
        Ok(())
    }

    /// Sets an agent's speeds in cells a second, with effect on a walk that is under way. A solid agent
    /// first finishes its step.
    ///
    /// # Errors
    /// Refuses an unknown agent, and a speed that is not from 0.01 to 1,000.
    pub fn set_speeds(&mut self, id: Uuid, walk: f32, run: f32) -> Result<(), Error> {
        let (agent, speeds, clock) = (self.entity_of(id)?, Speeds::new(walk, run)?, self.clock());
        self.change::<WalkerData, _>(agent, |walker| {
            let mut walker = Walker::of(walker);
            walker.journey.speeds = speeds;
            walker.update_pace(&clock);
        });
        Ok(())
    }

    /// Sets the level of one of an agent's needs.
    ///
    /// # Errors
    /// Refuses an unknown agent or need, and a level above [`Need::FULL`].
    pub fn set_need(&mut self, id: Uuid, need: Need, level: u16) -> Result<(), Error> {
        let (agent, now) = (self.entity_of(id)?, self.clock().now());
        let decay = self.rules().decay.at(self.world().get(agent));
        self.rules().decay.check(need)?;
        check_range("level of a need", level, 0, Need::FULL)?;
        self.change::<&mut Needs, _>(agent, |needs| {
            let amount = i32::from(level) - i32::from(needs.level(need, &decay, now));
            needs.change(need, amount, &decay, now);
        });
        Ok(())
    }

    /// From now on, makes one of an agent's needs fall `rate` times as fast as the rules say.
    ///
    /// # Errors
    /// Refuses an unknown agent or need, and a rate that is not from 0 to 60.
    pub fn set_need_rate(&mut self, id: Uuid, need: Need, rate: f32) -> Result<(), Error> {
        let (agent, now) = (self.entity_of(id)?, self.clock().now());
        self.rules().decay.check(need)?;
        NeedRates::check(rate)?;
        let mut rates: NeedRates = self.world().get(agent).copied().unwrap_or_default();
        let decay = self.rules().decay.at(Some(&rates));
        self.change::<&mut Needs, _>(agent, |needs| needs.update(&decay, now));
        rates.set(need, rate);
        self.world_mut().insert(agent, rates).expect("the agent was just found");
        Ok(())
    }

    /// Replaces an agent's facts. It reacts as if a sensor had changed them.
    pub fn set_facts(&mut self, id: Uuid, facts: G::Facts) -> Result<(), Error> {
        let (agent, rules) = (self.entity_of(id)?, self.rules().clone());
        let has_stopped = self.change::<BrainData<G>, _>(agent, |brain| {
            let mut brain = Brain::<G>::of(brain);
            let before = std::mem::replace(brain.facts, facts);
            brain.react_to_change(&rules, &before, &mut None)
        });
        self.resource_mut::<Counters>().replans += u64::from(has_stopped);
        Ok(())
    }

    fn spawn<B: Bundle>(
        &mut self,
        agents: impl Iterator<Item = AgentSpec<G::Facts>>,
        has_rates: bool,
        body: fn() -> B,
    ) -> Vec<Entity> {
        let (rules, clock, world) = (self.rules().clone(), self.clock(), self.world_mut());
        let (plugins, now) = (plugins(&rules), clock.now());
        let bundle = |agent| (plugins.agent_bundle::<G>(agent, clock), body());
        if has_rates {
            world
                .spawn_batch(agents.map(|it| (Needs::of(&it, now), NeedRates::of(&it), bundle(it))))
        } else if rules.decay.has_needs() {
            world.spawn_batch(agents.map(|it| (Needs::of(&it, now), bundle(it))))
        } else {
            world.spawn_batch(agents.map(bundle))
        }
    }

    /// Checks all but the id.
    fn check_spec(&self, spec: &AgentSpec<G::Facts>) -> Result<(), Error> {
        let rules = self.rules();
        rules.check_kind(spec.profile.kind)?;
        spec.cell.map_or(Ok(()), |cell| self.resource::<Terrain>().check_open(cell))?;
        Speeds::new(spec.speeds.0, spec.speeds.1)?;
        Need::all().into_iter().try_for_each(|need| {
            let (level, rate) = (spec.needs[need.index()], spec.need_rates[need.index()]);
            if level.is_some() || rate.is_some() {
                rules.decay.check(need)?;
            }
            rate.map_or(Ok(()), NeedRates::check)?;
            level.map_or(Ok(()), |level| check_range("level of a need", level, 0, Need::FULL))
        })
    }
}
