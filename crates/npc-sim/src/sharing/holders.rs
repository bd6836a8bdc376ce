//! Counting each site's claims anew, to check the counts that are kept.

use hashbrown::HashMap;
use throng::prelude::*;

use crate::SiteId;
use crate::intents::Intent;
use crate::sites::{Queues, Reservations};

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
