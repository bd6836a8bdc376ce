//! The systems of a tick, in order.
//!
//! An intent is an entity, so it exists only after the sync point. A tick therefore begins with the
//! intents of the tick before, and ends with new requests. All other links are events and enable
//! bits, which act within a tick. An agent that arrives in one tick thus walks again in the next.

use throng::SystemConfig;
use throng::prelude::*;

use crate::{Game, Rules, actions, agent, behaviour, changes, clock, events, intents, movement};
use crate::{presentation, sites};

/// The set that all of the simulation's systems are in, to order an engine's own against.
pub const SET: &str = "npc";

/// Lists systems under their function's name, without the game's type. Saves hold a system's state
/// under that name, so a new one needs a `rename` in the schema.
macro_rules! stages {
    ($($module:ident::$system:ident $(::<$game:ident>)?),* $(,)?) => {
        [$($module::$system$(::<$game>)?.named(concat!("npc.", stringify!($system)))),*]
    };
}

/// Adds the simulation's systems. The rules must be those that are installed in the world.
#[must_use]
pub fn add_systems<G: Game>(schedule: Schedule, rules: &Rules<G>) -> Schedule {
    let before_actions = stages![
        clock::advance_clock,
        agent::forget_removed_agents,
        sites::follow_moved_sites,
        movement::avoid_new_walls,
        agent::update_social_zones,
        behaviour::wake_resting_agents::<G>,
        behaviour::sense::<G>,
        changes::forget_changes,
        intents::announce,
        intents::take_bids,
        intents::arbitrate,
        movement::pursue,
        movement::find_paths,
        movement::run_searches,
        movement::grow_fields,
        movement::walk,
        intents::take_notices::<G>,
        actions::converse::<G>,
    ];
    let after_actions = stages![
        actions::apply_effects::<G>,
        actions::answer_invitations::<G>,
        intents::review_intents,
        sites::settle_claims,
        behaviour::conclude_requests::<G>,
        behaviour::plan::<G>,
        behaviour::start_tasks::<G>,
        presentation::interpolate,
        events::log_events::<G>,
        agent::forget_nearby,
    ];
    // Systems that conflict run in the order of adding, and each reads what an earlier one writes.
    let actions = rules.actions.iter().map(|action| (action.system)());
    let all = before_actions.into_iter().chain(actions).chain(after_actions);
    all.fold(schedule, |schedule, system: SystemConfig| schedule.add(system.in_set(SET)))
}
