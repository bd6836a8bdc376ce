//! Going after another agent.

use throng::prelude::*;
use throng_nav::{Cell, Direction, Grid, NavMap};

use super::{Fields, Goal, Guide, Legs, LegsData, Position, Pursuing};
use crate::Failure;
use crate::agent::OnMap;
use crate::clock::Clock;
use crate::intents::{Body, Intent, Notice, Phase, Requester, Target};
use crate::terrain::Terrain;

/// A path is kept until the other agent has strayed from its end by this part of what is left.
const TOLERANCE: u64 = 4;

/// Whether two cells are one, or a legal step apart.
pub(crate) fn are_adjacent(grid: &Grid, from: Cell, to: Cell) -> bool {
    let (dx, dy) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    from == to || dx.abs().max(dy.abs()) == 1 && grid.can_step(from, Direction::towards(dx, dy))
}

pub(crate) fn pursue(
    mut pursuers: Query<(&Position, LegsData), With<Pursuing>>,
    others: Query<(&Position, &Body), With<OnMap>>,
    intents: Query<&Intent>,
    (terrain, fields, clock): (Res<Terrain>, Res<Fields>, Res<Clock>),
    mut notices: EventWriter<Notice>,
) {
    pursuers.par_for_each_with(&mut notices, |notices, (&Position(here), legs)| {
        let mut legs = Legs::of(legs);
        let Some(intent) = legs.journey.intent.and_then(|it| intents.get(it).ok()) else { return };
        let other = intent.other_agent().and_then(|it| Some((it, others.get(it).ok()?)));
        let news = match other {
            None => legs.fail(here, Failure::PartnerGone),
            Some((other, (&Position(there), body))) => {
                let has_caught_up = are_adjacent(terrain.0.grid(), here, there)
                    && (!legs.stride.is_moving() || legs.stride.has_barely_begun());
                if has_caught_up && matches!(intent.target, Target::Agent(_)) {
                    legs.finish(here, Notice::Arrived(here))
                } else {
                    let theirs = || intents.get(body.mover()?.intent).ok();
                    if has_caught_up
                        || lets_partner_come(intent, other, body)
                        || theirs().is_some_and(|theirs| lets_pursuer_come(intent, theirs))
                    {
                        legs.halt(here);
                    } else if needs_new_path(&legs, [here, there], &terrain.0, &fields) {
                        legs.set_out(here, Goal::Agent, there, &clock);
                    }
                    None
                }
            }
        };
        if let Some((intent, notice)) = news {
            notices.send_to(intent, notice);
        }
    });
}

fn needs_new_path(
    legs: &Legs<'_>,
    [here, there]: [Cell; 2],
    map: &NavMap,
    fields: &Fields,
) -> bool {
    let goal = legs.route.goal();
    if legs.journey.goal.is_none() || goal != there && !map.are_connected(goal, there) {
        return true;
    }
    // Asking anew would throw away the work so far, and could do so for ever.
    if legs.needs_path.is_enabled() {
        return false;
    }
    // The straight line is quick to measure, but behind a wall the way is much longer.
    let way_left = || match legs.journey.guide {
        Guide::Route { .. } => legs.route.least_cost(here, legs.stride.leg()),
        _ => fields.distance(legs.field_key(), here).unwrap_or(0),
    };
    let limit = TOLERANCE * u64::from(goal.octile_cost(there));
    limit > here.octile_cost(there).into() && limit > way_left()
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
