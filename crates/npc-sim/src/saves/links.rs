//! Checks that the agents, intents and claims of a loaded world name each other. With a broken link a
//! request would never end, and would keep its slots and its seat for good.

use hashbrown::HashSet;
use throng::prelude::*;

use super::LoadError;
use super::check::{blame, require};
use crate::agent::AgentId;
use crate::behaviour::TaskState;
use crate::clock::Clock;
use crate::intents::{Body, Intent, NewIntent, Phase, Requester};
use crate::sharing::count_holders;
use crate::sites::{Claims, Queues, Sites};
use crate::{Game, Rules};

pub(super) fn check<G: Game>(world: &mut World, rules: &Rules<G>) -> Result<(), LoadError> {
    intents(world, rules).and_then(|()| claims(world)).map_err(LoadError::Inconsistent)?;
    agents(world)
}

fn intents<G: Game>(world: &mut World, rules: &Rules<G>) -> Result<(), &'static str> {
    let mut removals = world.event_cursor::<Removed<AgentId>>();
    let removed: HashSet<_> = removals.reader(world).read().map(|it| it.entity).collect();
    // In an engine that skips the simulation in some ticks, older removals may be waiting too.
    let sees_all_removals = world.current_tick() == world.resource::<Clock>().tick;

    let intents = world.query::<(Entity, &Intent, Option<&NewIntent>)>();
    for (entity, intent, new) in intents.iter() {
        let action = rules.actions.iter().find(|action| action.kind == intent.action);
        let has_payload = action.is_none_or(|action| (action.is_payload_of)(world, entity));
        require(has_payload, "an intent lacks its action")?;
        match world.get::<Body>(intent.agent) {
            Some(body) => {
                let entries = body.intents().filter(|&it| it == entity).count();
                let is_listed = entries == usize::from(new.is_none());
                require(is_listed, "an intent and its agent disagree")?;
            }
            None => require(
                removed.contains(&intent.agent) || !sees_all_removals,
                "an intent has no agent",
            )?,
        }
    }
    Ok(())
}

fn claims(world: &World) -> Result<(), &'static str> {
    let (sites, claims): (&Sites, &Claims) = (world.resource(), world.resource());
    let holders = count_holders(world, |_| true);
    let held = |id| holders.get(&id).copied().unwrap_or(0);
    let agree =
        sites.iter().all(|(id, site)| claims.on(id) == held(id) && claims.on(id) <= site.capacity);
    require(agree, "its claims are not those of its intents")?;

    let queues = world.resource::<Queues>();
    let tickets = queues.tickets.iter().filter_map(|ticket| Some(ticket.intent?.0));
    let ticketed: HashSet<_> = tickets.collect();
    let intents = world.query::<(Entity, &Intent)>();
    let is_lost =
        |(entity, it): (_, &Intent)| it.is_in(Phase::Queueing) && !ticketed.contains(&entity);
    require(!intents.iter().any(is_lost), "an intent waits in no queue")
}

fn agents(world: &World) -> Result<(), LoadError> {
    let requests: HashSet<_> = world
        .query::<&Intent>()
        .iter()
        .filter(|intent| intent.requester == Requester::Task)
        .map(|intent| (intent.agent, intent.request.shortened()))
        .collect();
    for (agent, id, body, task) in world.query::<(Entity, &AgentId, &Body, &TaskState)>().iter() {
        let is_own = |intent| world.get::<Intent>(intent).is_some_and(|it| it.agent == agent);
        let is_sent = |request| requests.contains(&(agent, request));
        require(body.intents().all(is_own), "lists an intent that is gone, or another's")
            .and(require(task.awaited.is_none_or(is_sent), "awaits a request that nobody has"))
            .map_err(blame(id))?;
    }
    Ok(())
}
