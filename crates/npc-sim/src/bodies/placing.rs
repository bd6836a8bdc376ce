//! Keeping the grid true when agents are put on the map, moved or taken off it, and when walls cut
//! their steps.

use super::flood::Flood;
use super::footing::{Footing, State};
use super::mark::{Badge, Mark, Use};
use super::occupancy::Occupancy;
use super::solid::{AllAgents, SolidAgent};
use super::spreading::Stacked;
use crate::movement::{Manner, reverse};
use crate::prelude::*;

pub(super) struct Placing<'a> {
    pub(super) occupancy: &'a mut Occupancy,
    pub(super) stacked: &'a mut Stacked,
    /// The cells on which an agent is no longer busy.
    pub(super) freed: &'a mut Vec<Cell>,
    pub(super) map: &'a NavMap,
    pub(super) clock: &'a Clock,
}

impl Placing<'_> {
    /// Takes the removed and the disturbed off the grid, and puts the latter where they are now.
    pub(super) fn run(
        &mut self,
        agents: &mut AllAgents<'_>,
        removed: impl Iterator<Item = (Entity, Footing)>,
        disturbed: &[Entity],
    ) {
        removed.for_each(|(agent, footing)| self.lift(agent, &footing));
        let mut stayers = Vec::new();
        for &entity in disturbed {
            let Ok((agent, on_map)) = agents.get_mut(entity) else { continue };
            let mut agent = SolidAgent::of(agent);
            let (footing, here) = (*agent.footing, agent.position.0);
            self.lift(entity, &footing);
            let has_stayed = footing.origin().unwrap_or(footing.cell) == here;
            if on_map.is_some()
                && has_stayed
                && footing.mark != Mark::FREE
                && footing.state != State::Stacked
            {
                stayers.push(entity);
            }
            if footing.state == State::Stacked {
                // It is among others already, so it walks on and is not moved as from a wall.
                agent.walker.stride.flags.set_last_step(None);
            }
            *agent.footing = Footing::default();
            if agent.walker.stride.is_moving()
                || agent.walker.stride.flags.manner() == Manner::Ghost
            {
                agent.walker.change_manner(here, Manner::Aside, self.clock.stamp());
            }
            if on_map.is_none() {
                agent.walker.fall_asleep();
            }
        }
        if !self.occupancy.is_built() {
            *self.occupancy = Occupancy::build(
                self.map.grid(),
                agents.iter().map(|((_, _, footing, ..), _)| *footing),
            );
        }

        let mut recalled = Vec::new();
        for entity in stayers {
            let Ok((agent, _)) = agents.get_mut(entity) else { continue };
            let mut agent = SolidAgent::of(agent);
            self.recall_followers(agent.position.0, &mut recalled);
            self.put(&mut agent);
        }
        if !recalled.is_empty() {
            recalled.sort_unstable();
            agents.for_each(|(agent, _)| {
                self.undo_step_if_recalled(&mut SolidAgent::of(agent), &recalled)
            });
        }
        for &entity in disturbed {
            if let Ok((agent, Some(_))) = agents.get_mut(entity)
                && agent.2.state == State::Absent
            {
                self.put_newcomer(&mut SolidAgent::of(agent));
            }
        }
    }

    fn lift(&mut self, agent: Entity, footing: &Footing) {
        self.freed.extend((footing.mark.kind() == Use::Busy).then_some(footing.cell));
        if footing.state == State::Stacked {
            self.stacked.forget(agent);
        }
        if self.occupancy.is_built() {
            self.occupancy.lift(footing);
        }
    }

    /// An agent has gone back to `cell`. So does whoever was following it there, and so on. The grid
    /// names nobody, so this lists the cells that they were entering.
    fn recall_followers(&mut self, mut cell: Cell, recalled: &mut Vec<Cell>) {
        let mut mark = self.occupancy.get(cell);
        while mark.kind() == Use::Entering {
            recalled.push(cell);
            cell = cell.step(reverse(mark.direction()));
            mark = self.occupancy.get(cell);
            self.occupancy.set(cell, self.pausing());
        }
    }

    fn undo_step_if_recalled(&self, agent: &mut SolidAgent<'_>, recalled: &[Cell]) {
        if agent.footing.mark.kind() == Use::Entering
            && recalled.binary_search(&agent.footing.cell).is_ok()
        {
            (agent.footing.cell, agent.footing.mark) = (agent.position.0, self.pausing());
            agent.walker.stand();
            agent.walker.repath(agent.position.0, self.clock.stamp());
        }
    }

    fn put_newcomer(&mut self, agent: &mut SolidAgent<'_>) {
        let is_free = |cell| self.occupancy.get(cell) == Mark::FREE;
        // A wall has moved it here, and may as well move it to where nobody is.
        if !is_free(agent.position.0)
            && agent.walker.stride.flags.last_step().is_some()
            && let Some(&cell) =
                Flood::new(self.map.view(agent.walker.keys).grid(), agent.position.0, 1, is_free)
                    .found
                    .first()
        {
            agent.position.0 = cell;
            agent.walker.repath(cell, self.clock.stamp());
        }
        if is_free(agent.position.0) {
            self.put(agent);
        } else {
            agent.footing.state = State::Stacked;
            agent.walker.stand();
            self.stacked.add(agent.entity);
        }
    }

    fn put(&mut self, agent: &mut SolidAgent<'_>) {
        // A crowd that has nothing to do yet then takes no turns.
        let has_nothing_to_do =
            agent.walker.journey.intent.is_none() && agent.walker.journey.goal.is_none();
        let mark = if has_nothing_to_do {
            Mark::resting(Use::Idle, false, Badge::NONE)
        } else {
            self.pausing()
        };
        *agent.footing = Footing { cell: agent.position.0, mark, state: State::Resting };
        self.occupancy.set(agent.position.0, mark);
        if has_nothing_to_do { agent.walker.fall_asleep() } else { agent.walker.stand() }
    }

    fn pausing(&self) -> Mark {
        Mark::pausing(self.clock.tick, Badge::NONE)
    }
}
