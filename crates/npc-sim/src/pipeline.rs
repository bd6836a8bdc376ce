//! The systems of a tick, in order.
//!
//! An intent is an entity, so it exists only after the sync point. A tick therefore begins with the
//! intents of the tick before, and ends with new requests. All other links are events and enable
//! bits, which act within a tick. An agent that arrives in one tick thus walks again in the next.

use throng::SystemConfig;
use throng::prelude::*;

use crate::{Game, Rules, actions, agent, behaviour, changes, clock, events, intents, movement};
use crate::{presentation, sharing};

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
        sharing::follow_moved_sites,
        movement::avoid_new_walls,
        agent::update_social_zones,
        behaviour::wake_resting_agents::<G>,
        behaviour::sense::<G>,
        changes::forget_changes,
        intents::send_bids,
        intents::receive_bids,
        intents::arbitrate,
        movement::pursue,
        movement::find_paths,
        movement::run_searches,
        movement::grow_fields,
        movement::walk,
        intents::receive_notices::<G>,
        actions::run_conversations::<G>,
    ];
    let after_actions = stages![
        behaviour::sense_before_need_changes::<G>,
        actions::apply_effects::<G>,
        actions::answer_invitations::<G>,
        intents::review_intents,
        behaviour::conclude_requests::<G>,
        behaviour::sense_after_need_changes::<G>,
        sharing::settle_claims::<G>,
        behaviour::plan::<G>,
        behaviour::start_tasks::<G>,
        behaviour::record_failures::<G>,
        presentation::interpolate,
        events::log_events::<G>,
        agent::forget_nearby,
    ];
    // Systems that conflict run in the order of adding, and each reads what an earlier one writes.
    let stops = rules.actions.iter().map(|action| (action.stop_system)());
    let actions = stops.chain(rules.actions.iter().map(|action| (action.run_system)()));
    let all = before_actions.into_iter().chain(actions).chain(after_actions);
    all.fold(schedule, |schedule, system: SystemConfig| schedule.add(system.in_set(SET)))
}
