//! Checks that the agents, intents and claims of a loaded world name each other. With a broken link a
//! request would never end, and would keep its body slots and its seat for good.

use hashbrown::{HashMap, HashSet};

use super::arbitration::NewIntent;
use super::body::Body;
use super::intent::{Awake, Intent, Phase, Requester};
use super::sequence::{AwaitsTurn, Sequence};
use crate::prelude::*;
use crate::sites::{Claims, Queues, Reservations, Sites};

pub(super) fn check_intents(world: &mut World) -> LoadResult {
    let mut removals = world.event_cursor::<Removed<AgentId>>();
    let removed: HashSet<_> = removals.reader(world).read().map(|it| it.entity).collect();
    // In an engine that skips the simulation in some ticks, older removals may be waiting too.
    let sees_all_removals = world.current_tick() == world.resource::<Clock>().tick;

    let intents = world.query::<(Entity, &Intent, AnyState<NewIntent>, AnyState<Awake>)>();
    require(intents.count() == world.query::<&Intent>().count(), "an intent lacks a component")?;
    for (entity, intent, (_, is_new), _) in intents.iter() {
        if let Some(body) = world.get::<Body>(intent.agent) {
            let entries = body.intents().filter(|&it| it == entity).count();
            let waits = world.get::<Sequence>(entity).is_some_and(|it| !it.is_current);
            require(entries == usize::from(!is_new && !waits), "an intent and its agent disagree")?;
        } else if sees_all_removals {
            require(removed.contains(&intent.agent), "an intent has no agent")?;
        }
    }
    check_sequences(world)?;
    check_claims(world)?;
    world.query::<(Entity, &AgentId, &Body)>().iter().try_for_each(|(agent, id, body)| {
        let is_own = |intent| world.get::<Intent>(intent).is_some_and(|it| it.agent == agent);
        require_of(id, body.intents().all(is_own), "lists an intent that is gone, or another's")
    })
}

fn check_sequences(world: &mut World) -> LoadResult {
    // An order that has left its sequence learns of its end in the next tick.
    let mut notices = world.event_cursor::<Notice>();
    let mut notices = notices.reader(world);
    let ends = notices.read().filter(|notice| matches!(***notice, Notice::Ended(_)));
    let ending: HashSet<_> = ends.filter_map(|it| it.recipients()).flatten().copied().collect();

    let orders = world.query::<(Entity, &Intent, &Sequence, AnyState<AwaitsTurn>)>();
    require(orders.count() == world.query::<&Sequence>().count(), "an intent lacks a component")?;
    let tagged = world.query::<AnyState<AwaitsTurn>>().count();
    require(orders.count() == tagged, "an intent lacks a component")?;
    let mut listed = HashMap::new();
    for (entity, intent, sequence, (_, awaits_turn)) in orders.iter() {
        let is_current = || Sequence::of(world, intent.agent).is_some_and(|it| it.0 == entity);
        let fits = if sequence.is_current {
            !awaits_turn && (is_current() || !world.contains(intent.agent))
        } else {
            sequence.later.is_empty()
        };
        let is_order =
            intent.requester == Requester::Game && !world.is_enabled::<NewIntent>(entity);
        require(fits && is_order, "an order does not fit its sequence")?;
        for &(_, later) in &sequence.later {
            require(listed.insert(later, intent.agent).is_none(), "an order has two turns")?;
        }
    }
    orders.iter().try_for_each(|(entity, intent, sequence, _)| {
        let fits = match listed.get(&entity) {
            Some(&agent) => agent == intent.agent && !sequence.is_current,
            None => sequence.is_current || ending.contains(&entity),
        };
        require(fits, "an order waits in no sequence, or in another agent's")
    })
}

fn check_claims(world: &World) -> LoadResult {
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

/// For each site, how many intents, reservations and offers hold it, among the agents that `count`.
pub(crate) fn count_holders(
    world: &World,
    counts: impl Fn(Entity) -> bool,
) -> HashMap<SiteId, u32> {
    let intents = world.query::<&Intent>();
    let claimed = intents.iter().filter_map(|intent| Some((intent.agent, intent.claim()?)));
    let reserved = world.resource::<Reservations>().iter().filter(|(_, it)| it.takes_room());
    let tickets = world.resource::<Queues>().tickets.iter();
    let offered = tickets.filter_map(|ticket| Some((ticket.holder.agent, ticket.offer()?)));

    let mut holders = HashMap::new();
    for (agent, site) in claimed.chain(reserved.map(|(agent, it)| (agent, it.site))).chain(offered)
    {
        *holders.entry(site).or_default() += u32::from(counts(agent));
    }
    holders
}
