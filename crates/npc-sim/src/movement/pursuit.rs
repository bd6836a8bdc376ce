//! Going after what may not stay where the path leads: another agent, or a site.

use throng::prelude::*;
use throng_nav::{Cell, Direction, Grid, Guidance, NavMap, STRAIGHT_COST};

use super::legs::{News, Ways};
use super::{FlowFields, Goal, Legs, LegsData, LongSearches, PathSource, Position, Pursuing};
use crate::agent::OnMap;
use crate::clock::{Clock, Stamp};
use crate::intents::{Body, Intent, Notice, Phase, Requester, Target};
use crate::sites::Sites;
use crate::terrain::Terrain;
use crate::{Failure, SiteKind};

/// A path is kept until its target has strayed from its end by this part of what is left.
const TOLERANCE: u64 = 4;

/// Whether two cells are one, or a legal step apart.
pub(crate) fn are_adjacent(grid: &Grid, from: Cell, to: Cell) -> bool {
    let (dx, dy) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    from == to || dx.abs().max(dy.abs()) == 1 && grid.can_step(from, Direction::towards(dx, dy))
}

pub(crate) fn pursue(
    mut pursuers: Query<(Entity, &Position, LegsData), With<Pursuing>>,
    others: Query<(&Position, &Body), With<OnMap>>,
    intents: Query<&Intent>,
    (terrain, sites, fields, clock): (Res<Terrain>, Res<Sites>, Res<FlowFields>, Res<Clock>),
    long_searches: Res<LongSearches>,
    mut notices: EventWriter<Notice>,
) {
    let ways = Ways { map: &terrain.0, fields: &fields, now: clock.stamp() };
    pursuers.par_for_each_with(&mut notices, |notices, (agent, &Position(here), legs)| {
        let mut legs = Legs::of(legs);
        let Some(intent) = legs.journey.intent.and_then(|it| intents.get(it).ok()) else { return };
        let can_stop = !legs.stride.is_moving() || legs.stride.has_barely_begun();
        let way_left = |legs: &Legs<'_>| match legs.journey.source {
            PathSource::Stored => {
                let beyond = long_searches.cost_beyond(agent, legs.path);
                legs.path.least_cost(here, legs.stride.leg(), beyond)
            }
            PathSource::Field => fields.distance(legs.field_key(), here).unwrap_or(0),
        };
        let news = 'news: {
            let there = if let Some(other) = intent.other_agent() {
                let Ok((&Position(there), body)) = others.get(other) else {
                    break 'news legs.fail(here, Failure::PartnerGone);
                };
                let has_caught_up = can_stop && are_adjacent(ways.map.grid(), here, there);
                if has_caught_up && matches!(intent.target, Target::Agent(_)) {
                    break 'news arrive(&mut legs, here, intent, ways.now);
                }
                let theirs = || intents.get(body.mover()?.intent).ok();
                if has_caught_up
                    || lets_partner_come(intent, other, body)
                    || theirs().is_some_and(|theirs| lets_pursuer_come(intent, theirs))
                {
                    return legs.halt(here);
                }
                there
            } else if let Some(goal @ Goal::Nearest(kind)) = legs.journey.goal {
                if can_stop && sites.is_any_near(kind, here, 0) {
                    break 'news arrive(&mut legs, here, intent, ways.now);
                }
                if needs_new_path_to_nearest(&legs, here, (kind, &sites), ways, way_left) {
                    legs.set_out(here, goal, here, &clock);
                }
                return;
            } else if let Some(spot) = intent.site_cell {
                if can_stop && here == spot.cell {
                    break 'news arrive(&mut legs, here, intent, ways.now);
                }
                spot.cell
            } else {
                return;
            };
            if needs_new_path(&legs, [here, there], ways.map, way_left) {
                legs.set_out(here, Goal::Moving, there, &clock);
            }
            None
        };
        if let Some((intent, notice)) = news {
            notices.send_to(intent, notice);
        }
    });
}

/// It comes a tick after the last step, so the agent is shown walking until then.
fn arrive(legs: &mut Legs<'_>, here: Cell, intent: &Intent, now: Stamp) -> News {
    let has_just_walked =
        legs.journey.ticks_stood(now) == Some(1) && now.ticks_since(intent.since) > 1;
    if legs.stride.is_moving() || has_just_walked {
        legs.journey.stopped_at = now;
    }
    legs.finish(here, Notice::Arrived(here))
}

/// Whether the path's site has gone, or a field, which is always up to date, has reached the agent.
fn needs_new_path_to_nearest(
    legs: &Legs<'_>,
    here: Cell,
    (kind, sites): (SiteKind, &Sites),
    ways: Ways<'_>,
    way_left: impl Fn(&Legs<'_>) -> u64,
) -> bool {
    if legs.needs_path.is_enabled() {
        return false;
    }
    let radius = way_left(legs) / TOLERANCE / u64::from(STRAIGHT_COST);
    !sites.is_any_near(kind, legs.path.goal(), radius.min(u16::MAX.into()) as u32)
        || matches!(ways.fields.guide(legs.field_key(), ways.map, here), Some(Guidance::Step(_)))
}

fn needs_new_path(
    legs: &Legs<'_>,
    [here, there]: [Cell; 2],
    map: &NavMap,
    way_left: impl Fn(&Legs<'_>) -> u64,
) -> bool {
    let goal = legs.path.goal();
    if legs.journey.goal.is_none() || goal != there && !map.are_connected(goal, there) {
        return true;
    }
    // Asking anew would throw away the work so far, and could do so for ever.
    if legs.needs_path.is_enabled() {
        return false;
    }
    // The straight line is quick to measure, but behind a wall the way is much longer.
    let limit = TOLERANCE * u64::from(goal.octile_cost(there));
    limit > here.octile_cost(there).into() && limit > way_left(legs)
}

/// Two who went after each other could pass on different sides of an obstacle, again and again. So
/// if both are free to walk, the one who asked does.
fn lets_partner_come(intent: &Intent, partner: Entity, partners_body: &Body) -> bool {
    let rank = |requester, agent| (requester == Requester::Partner, agent);
    matches!(intent.target, Target::Partner(_))
        && partners_body.mover().is_some_and(|theirs| {
            theirs.has_partner()
                && rank(theirs.requester, partner) < rank(intent.requester, intent.agent)
        })
}

/// The same for two who each asked to go to the other. `theirs` has the other agent's legs.
fn lets_pursuer_come(mine: &Intent, theirs: &Intent) -> bool {
    let goes_to =
        |intent: &Intent, agent| matches!(intent.target, Target::Agent(it) if it == agent);
    goes_to(mine, theirs.agent)
        && goes_to(theirs, mine.agent)
        && theirs.is_in(Phase::Approaching)
        && theirs.agent < mine.agent
}
