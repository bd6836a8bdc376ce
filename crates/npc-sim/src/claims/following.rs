//! What the game's edits to sites and to the map mean for those who are at a site or go to one.

use super::lining_up::{Agents, Intents, line_up};
use crate::intents::{Interrupt, Phase, Target};
use crate::map::Terrain;
use crate::movement::Walker;
use crate::prelude::*;
use crate::sites::{Claims, Floor, Queues, SiteChoice, Sites, Spots};

/// How often in a second the queues move up.
const MOVES_PER_SECOND: u32 = 4;

/// It comes before any walk, so nobody is on the way to a spot or a line that a wall has covered.
pub(super) fn follow_moved_sites(
    (mut intents, mut agents): (Intents<'_>, Agents<'_>),
    (sites, terrain, changes): (Res<Sites>, Res<Terrain>, Res<Changes>),
    (clock, settings): (Res<Clock>, Res<Settings>),
    (mut queues, mut claims, mut spots): (ResMut<Queues>, ResMut<Claims>, ResMut<Spots>),
) {
    if changes.has_joined_regions && queues.tickets.iter().next().is_some() {
        queues.to_serve.extend(sites.iter().map(|(id, _)| id));
    }
    let (floor, ghosts) = (Floor { map: &terrain.0, sites: &sites }, settings.ghosts);
    let has_edit = changes.has_moved_or_removed_site
        || changes.has_added_site
        || changes.has_opened_cell
        || changes.has_closed_cell();
    let has_moved_spot = has_edit && spots.review(floor, &changes);
    let has_new_bodies = spots.ghosts.replace(ghosts) != Some(ghosts);
    if changes.has_moved_or_removed_site || has_moved_spot || has_new_bodies {
        follow(&mut intents, &mut agents, floor, (&claims, &mut spots), ghosts);
    }

    let is_time = |ticks: u32| clock.tick.is_multiple_of(ticks.max(1).into());
    if is_time(clock.ticks_per_second) {
        // A wall may have gone, or a neighbour's claims.
        let has_room = |&site: &SiteId| spots.has_room((site, claims.on(site)), floor);
        for site in claims.limited().filter(has_room).collect::<Vec<_>>() {
            claims.lift_limit(site, &sites);
            queues.to_serve.push(site);
        }
    }
    if (has_edit || is_time(clock.ticks_per_second / MOVES_PER_SECOND))
        && (ghosts != AgentKinds::ALL || spots.has_lines())
    {
        line_up((&mut intents, &mut agents), floor, (&queues, &mut spots), (ghosts, &clock));
    }
}

/// Fails the intents whose site is gone, and sends the agents of a moved site or spot after it.
fn follow(
    intents: &mut Intents<'_>,
    agents: &mut Agents<'_>,
    floor: Floor<'_>,
    (claims, spots): (&Claims, &mut Spots),
    ghosts: AgentKinds,
) {
    let sites = floor.sites;
    intents.for_each(|(entity, intent, mut awake)| {
        let agent = intent.agent;
        let mut spot_at = |site| {
            spots.of(site, agent).map(Some).or_else(|| {
                let (position, ..) =
                    agents.get_mut(agent).ok().filter(|it| !ghosts.contains(it.1.0.kind))?;
                Some(spots.take((site, claims.on(site)), (agent, position.0), floor))
            })
        };
        // The cell that it is to be on, or why there is none.
        let cell = intent.site().map(|id| match sites.get(id) {
            Ok(site) => intent
                .claim()
                .and_then(&mut spot_at)
                .unwrap_or(Some(site.cell))
                .ok_or(Failure::Full),
            Err(_) => Err(Failure::SiteGone),
        });
        let interrupt = match (cell, intent.target) {
            (Some(Ok(cell)), _) => match &mut intent.site_cell {
                Some(site_cell) if cell != site_cell.cell => {
                    site_cell.cell = cell;
                    Interrupt::Restart
                }
                _ => return,
            },
            // It chooses anew later in this tick, and walks on meanwhile.
            (Some(Err(failure)), Target::Claim(choice))
                if intent.is_in(Phase::Approaching)
                    && (failure == Failure::Full || !matches!(choice, SiteChoice::This(_))) =>
            {
                intent.phase = Phase::Claiming;
                if let (Failure::Full, Ok((position, _, _, walker, _))) =
                    (failure, agents.get_mut(agent))
                {
                    Walker::of(walker).halt(position.0);
                }
                return awake.set_enabled(true);
            }
            (Some(Err(failure)), _) => {
                intent.end(Outcome::Failed(failure));
                awake.set_enabled(true);
                Interrupt::Cancel
            }
            // Any site of the kind will do, so one that has lost its own goes to the next.
            (None, Target::Nearest(kind)) if intent.is_acting() => {
                let here = agents.get_mut(agent).map(|(position, ..)| position.0);
                if here.is_ok_and(|here| sites.is_any_near(kind, here, 0)) {
                    return;
                }
                Interrupt::Restart
            }
            (None, _) => return,
        };
        if let Ok((_, _, body, walker, mut needs_arbitration)) = agents.get_mut(agent) {
            let mut walker = Walker::of(walker);
            if intent.is_in(Phase::Approaching) && walker.journey.intent == Some(entity) {
                return walker.pursue_site();
            }
            body.interrupt(interrupt, |entry| entry.intent == entity);
            needs_arbitration.set_enabled(true);
        }
    });
}
