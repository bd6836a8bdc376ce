//! The school's first state.

mod floor_plan;
mod furnishing;
mod people;
mod rooms;

use npc_sim::nav::MarkerClass;
use npc_sim::{Rules, Simulation};

use super::state::School;
use crate::common::{Setup, SetupError, check_room};

pub(super) fn set_up(rules: Rules<School>, setup: Setup) -> Result<Simulation<School>, SetupError> {
    let (mut settings, agents) = (setup.settings()?, setup.agents);
    settings.sensing_period = settings.ticks_per_second;
    // In one tick an agent can finish a deed and meet someone.
    settings.event_capacity = settings.event_capacity.max(2 * agents);
    // A bell moves everyone at once. Budgets grow with the crowd, so that one of any size is on its
    // way within seconds.
    settings.budget.plans = (agents / 2).max(1 << 14);
    settings.budget.searches = settings.budget.searches.max(8 * agents);
    settings.budget.fields = settings.budget.fields.max(agents / 2);

    let (is_solid, has_own_plan) = (!setup.has_ghosts(), setup.level.is_none());
    let level = setup.level.unwrap_or_else(|| floor_plan::campus_for(agents));
    let places = level.markers.iter().filter(|marker| marker.class == MarkerClass::Place);
    let places: Vec<_> = places.cloned().collect();

    let mut simulation = Simulation::new(rules, level, settings)?;
    let mut campus = rooms::find(&simulation, &places)?;
    if is_solid {
        check_room(simulation.map(), agents.into())?;
    }
    if is_solid && !has_own_plan {
        furnishing::make_room_for_bodies(&simulation, &mut campus);
    }
    furnishing::turn_diners_to_tables(&mut simulation, &campus)?;
    people::create(&mut simulation, &mut campus, agents)?;
    simulation.globals_mut().campus = campus.into();
    Ok(simulation)
}
