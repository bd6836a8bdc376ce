//! Sending the solid agents who wait for a site to their places in its line.

use crate::agents::Position;
use crate::intents::{Awake, Body, Intent, NeedsArbitration, Phase};
use crate::map::Keyring;
use crate::movement::{Goal, Walker, WalkerData};
use crate::prelude::*;
use crate::sites::{Floor, Queues, Spots, TicketState, heading};

pub(super) type Intents<'w> = Query<'w, (Entity, &'static mut Intent, Toggle<'static, Awake>)>;
pub(super) type Agents<'w> = Query<
    'w,
    (
        &'static Position,
        (&'static Profile, Option<&'static Keyring>),
        &'static mut Body,
        WalkerData,
        Toggle<'static, NeedsArbitration>,
    ),
>;

/// They stand in the order in which they will be served. One for whom there is no room stays put.
pub(super) fn line_up(
    (intents, agents): (&mut Intents<'_>, &mut Agents<'_>),
    floor: Floor<'_>,
    (queues, spots): (&Queues, &mut Spots),
    (ghosts, clock): (AgentKinds, &Clock),
) {
    let in_line = queues.tickets.iter().filter(|ticket| ticket.state == TicketState::InLine);
    let standing = in_line.filter_map(|ticket| {
        let (entity, intent, _) = intents.get_mut(ticket.intent?.0).ok()?;
        let (_, (profile, _), _, walker, _) = agents.get_mut(intent.agent).ok()?;
        let has_legs = Walker::of(walker).journey.intent == Some(entity) && intent.needs_legs();
        let stands = has_legs && intent.is_in(Phase::Queueing) && !ghosts.contains(profile.kind);
        stands.then_some((ticket.head(), ticket.rank(), intent.agent))
    });
    let mut standing: Vec<_> = standing.collect();
    standing.sort_unstable();
    spots.retain_lines(|site| standing.binary_search_by_key(&site, |it| it.0).is_ok());

    for queue in standing.chunk_by(|one, other| one.0 == other.0) {
        let mut ahead = floor.sites.get(queue[0].0).ok().map(|site| site.cell);
        let mut cells = spots.line(queue[0].0, queue.len(), floor).iter().copied();
        for &(.., agent) in queue {
            let Ok((&Position(here), (_, keyring), _, walker, _)) = agents.get_mut(agent) else {
                continue;
            };
            let (mut walker, cell) = (Walker::of(walker), cells.next());
            let map = floor.map.view(Keyring::keys_of(keyring));
            let goal = walker.journey.goal.map(|_| walker.path.goal);
            match cell.filter(|&cell| map.are_connected(here, cell)) {
                None if goal.is_some() => walker.halt(here),
                Some(cell) if goal.is_none() && here == cell && !walker.stride.is_moving() => {
                    let forward = ahead.and_then(|ahead| heading(here, ahead));
                    walker.stride.direction = forward.unwrap_or(walker.stride.direction);
                }
                Some(cell) if goal != Some(cell) => walker.set_goal(here, Goal::Cell, cell, clock),
                _ => {}
            }
            ahead = cell;
        }
    }
}
