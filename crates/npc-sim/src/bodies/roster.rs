//! Which agents are solid, and whether they fit on the map.

use super::footing::Footing;
use super::occupancy::OccupancyCache;
use super::spreading::Stacked;
use crate::agents::{Directory, OnMap, Position};
use crate::intents::Intent;
use crate::movement::{Disturbed, Journey, Manner, Solid, Stride, Walker, WalkerData};
use crate::prelude::*;
use crate::presentation::Bearing;

/// What a solid agent has and a ghost lacks.
pub(crate) fn solid_bundle() -> (Solid, Footing, Bearing) {
    (Solid, Footing::default(), Bearing::default())
}

/// Call it for new agents. It keeps the solid ones from setting off as ghosts.
pub(crate) fn note_created(world: &mut World, agents: &[Entity]) {
    let mut strides = world.query_filtered_mut::<&mut Stride, With<Solid>>();
    for &agent in agents {
        strides.get_mut(agent).into_iter().for_each(|it| it.flags.set_manner(Manner::Aside));
    }
    note_moved(world, agents);
}

/// Call it for agents that were put on a cell or taken off the map between two ticks.
pub(crate) fn note_moved(world: &mut World, agents: &[Entity]) {
    let mut disturbed = std::mem::take(&mut world.resource_mut::<Disturbed>().0);
    disturbed.extend(agents.iter().filter(|&&agent| world.has::<Solid>(agent)));
    world.resource_mut::<Disturbed>().0 = disturbed;
}

/// Refuses `more` solid agents than there are on the map now, if they would not all fit on `open_cells`.
pub(crate) fn check_room(world: &World, more: usize, open_cells: u32) -> Result<(), Error> {
    // Counting takes a while, and is seldom needed.
    if world.resource::<Directory>().entities.len() + more <= open_cells as usize {
        return Ok(());
    }
    fit(world.query_filtered::<&Footing, With<OnMap>>().count() + more, open_cells)
}

/// The same for a change of the kinds that are ghosts.
pub(crate) fn check_room_without(
    world: &World,
    ghosts: AgentKinds,
    open_cells: u32,
) -> Result<(), Error> {
    let agents = world.query_filtered::<(&Profile, Option<&Footing>), With<OnMap>>();
    let solids = || agents.iter().filter(|(profile, _)| !ghosts.contains(profile.kind));
    if solids().all(|(_, footing)| footing.is_some()) {
        Ok(())
    } else {
        fit(solids().count(), open_cells)
    }
}

fn fit(agents: usize, open_cells: u32) -> Result<(), Error> {
    let agents = agents as u64;
    (agents <= open_cells.into()).then_some(()).ok_or(Error::TooCrowded { agents, open_cells })
}

/// Gives a body to each agent whose kind is not among the settings' ghosts, and takes it from the others.
pub(crate) fn match_settings(world: &mut World) {
    let (ghosts, now) = (world.resource::<Settings>().ghosts, world.resource::<Clock>().stamp());
    let agents = world.query::<(Entity, &Profile, &Journey, Option<&Footing>)>();
    let changing = agents
        .iter()
        .filter(|(_, profile, _, footing)| footing.is_some() == ghosts.contains(profile.kind));
    // Of several on one cell, the first keeps it, which should be the one who sits there.
    let has_claim = |journey: &Journey| {
        journey.intent.and_then(|it| world.get(it)).and_then(Intent::claim).is_some()
    };
    let mut changing =
        Vec::from_iter(changing.map(|(agent, _, journey, _)| (agent, !has_claim(journey))));
    for &(agent, _) in &changing {
        if world.has::<Solid>(agent) {
            world.remove::<(Solid, Footing, Bearing)>(agent).expect("it has them all");
            let mut agents = world.query_mut::<(&Position, WalkerData)>();
            let (position, walker) = agents.get_mut(agent).expect("every agent has these");
            let mut walker = Walker::of(walker);
            if walker.stride.flags.manner() != Manner::Ghost {
                walker.change_manner(position.0, Manner::Ghost, now);
            }
        } else {
            let facing = world.get::<Stride>(agent).expect("every agent has one").direction;
            world
                .insert(agent, (Solid, Footing::default(), Bearing::facing(facing)))
                .expect("it was just found");
        }
    }
    changing.sort_by_key(|&(_, is_later)| is_later);
    note_moved(world, &Vec::from_iter(changing.into_iter().map(|(agent, _)| agent)));
    if world.query::<&Footing>().is_empty() {
        world.resource_mut::<Disturbed>().0 = Vec::new();
        world.insert_resource(Stacked::default());
        world.insert_resource(OccupancyCache::default());
    }
}
