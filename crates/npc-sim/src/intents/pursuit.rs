//! Going after what may not stay where the path leads: another agent, or a site.

use throng_nav::{Guidance, STRAIGHT_COST};

use super::body::Body;
use super::intent::{Intent, Phase, Requester, Target};
use crate::agents::{OnMap, Position};
use crate::map::{Terrain, are_adjacent};
use crate::movement::{
    FlowFields, Goal, LongSearches, NavContext, PathSource, PendingNotice, Pursuing, Rides, Walker,
    WalkerData,
};
use crate::prelude::*;
use crate::sites::{SiteKind, Sites};

/// A path is kept until its target has strayed from its end by this part of what is left.
const TOLERANCE: u64 = 4;

pub(crate) fn pursue(
    mut pursuers: Query<(Entity, &Position, WalkerData), With<Pursuing>>,
    others: Query<(&Position, &Body), With<OnMap>>,
    intents: Query<&Intent>,
    (terrain, sites, fields, clock): (Res<Terrain>, Res<Sites>, Res<FlowFields>, Res<Clock>),
    (long_searches, rides): (Res<LongSearches>, Res<Rides>),
    mut notices: EventWriter<Notice>,
) {
    let nav = NavContext::new(&terrain.0, &fields, clock.stamp());
    pursuers.par_for_each_with(&mut notices, |notices, (agent, &Position(here), walker)| {
        let mut walker = Walker::of(walker);
        let nav = nav.of(walker.keys);
        let Some(intent) = walker.journey.intent.and_then(|it| intents.get(it).ok()) else {
            return;
        };
        let can_stop = !walker.stride.is_moving() || walker.stride.has_barely_begun();
        // A solid agent finishes its step, which takes it off a site but keeps it near another agent.
        let can_stay = can_stop && !(walker.stride.is_moving() && walker.stride.flags.is_solid());
        let way_left = |walker: &Walker<'_>| match walker.journey.source {
            PathSource::Stored | PathSource::Link => {
                let beyond = long_searches.cost_beyond(agent, walker.path);
                walker.path.least_cost(here, walker.stride.leg(), beyond)
            }
            PathSource::Field => nav.distance(walker.field_key(), here).unwrap_or(0),
        };
        let notice = 'notice: {
            let there = if let Some(other) = intent.other_agent() {
                let Ok((&Position(there), body)) = others.get(other) else {
                    break 'notice walker.fail(here, Failure::PartnerGone);
                };
                // One who is on a link can be met only where it gets off.
                let ride = rides.0.get(&other);
                let there = ride.map_or(there, |ride| ride.to);
                let has_caught_up =
                    can_stop && ride.is_none() && are_adjacent(nav.map.grid(), here, there);
                if has_caught_up && matches!(intent.target, Target::Agent(_)) {
                    break 'notice arrive(&mut walker, here, intent, nav.now);
                }
                let theirs = || intents.get(body.mover()?.intent).ok();
                if has_caught_up
                    || lets_partner_come(intent, other, body)
                    || theirs().is_some_and(|theirs| lets_pursuer_come(intent, theirs))
                {
                    return walker.halt(here);
                }
                there
            } else if let Some(goal @ Goal::Nearest(kind)) = walker.journey.goal {
                if can_stay && sites.is_any_near(kind, here, 0) {
                    break 'notice arrive(&mut walker, here, intent, nav.now);
                }
                if needs_new_path_to_nearest(&walker, here, (kind, &sites), nav, way_left) {
                    walker.set_goal(here, goal, here, &clock);
                }
                return;
            } else if let Some(site_cell) = intent.site_cell {
                if can_stay && here == site_cell.cell {
                    break 'notice arrive(&mut walker, here, intent, nav.now);
                }
                site_cell.cell
            } else {
                return;
            };
            if needs_new_path(&walker, [here, there], nav.map, way_left) {
                walker.set_goal(here, Goal::Moving, there, &clock);
            }
            None
        };
        if let Some((intent, notice)) = notice {
            notices.send_to(intent, notice);
        }
    });
}

/// It comes a tick after the last step, so the agent is shown walking until then.
fn arrive(walker: &mut Walker<'_>, here: Cell, intent: &Intent, now: Stamp) -> PendingNotice {
    let has_just_walked =
        walker.journey.ticks_stood(now) == Some(1) && now.ticks_since(intent.since) > 1;
    if walker.stride.is_moving() || has_just_walked {
        walker.journey.stopped_at = now;
    }
    walker.finish(here, Notice::Arrived(here))
}

/// Whether the path's site has gone, or a field, which is always up to date, has reached the agent.
fn needs_new_path_to_nearest(
    walker: &Walker<'_>,
    here: Cell,
    (kind, sites): (SiteKind, &Sites),
    nav: NavContext<'_>,
    way_left: impl Fn(&Walker<'_>) -> u64,
) -> bool {
    if walker.needs_path.is_enabled() {
        return false;
    }
    let radius = way_left(walker) / TOLERANCE / u64::from(STRAIGHT_COST);
    !sites.is_any_near(kind, walker.path.goal, radius.min(u16::MAX.into()) as u32)
        || matches!(nav.guide(walker.field_key(), here), Some(Guidance::Step(_)))
}

fn needs_new_path(
    walker: &Walker<'_>,
    [here, there]: [Cell; 2],
    map: &NavMap,
    way_left: impl Fn(&Walker<'_>) -> u64,
) -> bool {
    let goal = walker.path.goal;
    if walker.journey.goal.is_none() || goal != there && !map.are_connected(goal, there) {
        return true;
    }
    // Asking anew would throw away the work so far, and could do so for ever.
    if walker.needs_path.is_enabled() {
        return false;
    }
    // The straight line is quick to measure, but behind a wall the way is much longer.
    let limit = TOLERANCE * u64::from(goal.octile_cost(there));
    limit > here.octile_cost(there).into() && limit > way_left(walker)
}

/// Two who went after each other could pass on different sides of an obstacle, again and again. So
/// if both are free to walk, the one who asked does.
fn lets_partner_come(intent: &Intent, partner: Entity, partners_body: &Body) -> bool {
    let rank = |requester, agent| (requester == Requester::Partner, agent);
    intent.action == ActionKind::TALK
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
