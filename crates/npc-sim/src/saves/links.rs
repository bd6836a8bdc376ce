//! Checks that the agents, intents and claims of a loaded world name each other. With a broken link a
//! request would never end, and would keep its slots and its seat for good.

use hashbrown::HashSet;
use throng::prelude::*;

use super::LoadError;
use super::check::{blame, require};
use crate::agent::AgentId;
use crate::behaviour::Task;
use crate::clock::Clock;
use crate::intents::{Body, Intent, Requester, Unannounced};
use crate::sites::{Claims, Sites};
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

    let intents = world.query::<(Entity, &Intent, Option<&Unannounced>)>();
    for (entity, intent, unannounced) in intents.iter() {
        let action = rules.actions.iter().find(|action| action.kind == intent.action);
        let has_payload = action.is_none_or(|action| (action.is_payload_of)(world, entity));
        require(has_payload, "an intent lacks its action")?;
        match world.get::<Body>(intent.agent) {
            Some(body) => {
                let entries = body.intents().filter(|&it| it == entity).count();
                let is_listed = entries == usize::from(unannounced.is_none());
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
    let mut holders = Claims::default();
    for intent in world.query::<&Intent>().iter() {
        if let Some(site) = intent.claim().filter(|&site| sites.get(site).is_ok()) {
            holders.set(site, holders.on(site) + 1);
        }
    }
    let agree = sites
        .iter()
        .all(|(id, site)| claims.on(id) == holders.on(id) && claims.on(id) <= site.capacity);
    require(agree, "its claims are not those of its intents")
}

fn agents(world: &World) -> Result<(), LoadError> {
    let requests: HashSet<_> = world
        .query::<&Intent>()
        .iter()
        .filter(|intent| intent.requester == Requester::Task)
        .map(|intent| (intent.agent, intent.request.turn()))
        .collect();
    for (agent, id, body, task) in world.query::<(Entity, &AgentId, &Body, &Task)>().iter() {
        let is_own = |intent| world.get::<Intent>(intent).is_some_and(|it| it.agent == agent);
        let is_sent = |request| requests.contains(&(agent, request));
        require(body.intents().all(is_own), "lists an intent that is gone, or another's")
            .and(require(task.awaited.is_none_or(is_sent), "awaits a request that nobody has"))
            .map_err(blame(id))?;
    }
    Ok(())
}
