//! Going after another agent.

use throng::prelude::*;
use throng_nav::{Cell, Direction, Grid};

use super::{Goal, Legs, LegsData, Position, Pursuing};
use crate::Failure;
use crate::agent::OnMap;
use crate::clock::Clock;
use crate::intents::{Body, Intent, Notice, Requester, Target};
use crate::terrain::Terrain;

/// A path is kept until the other agent has strayed from its end by this part of the distance.
const TOLERANCE: u32 = 4;

/// Whether two cells are one, or a legal step apart.
pub(crate) fn are_adjacent(grid: &Grid, from: Cell, to: Cell) -> bool {
    let (dx, dy) = (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y));
    from == to || dx.abs().max(dy.abs()) == 1 && grid.can_step(from, Direction::towards(dx, dy))
}

pub(crate) fn pursue(
    mut pursuers: Query<(&Position, LegsData), With<Pursuing>>,
    others: Query<(&Position, &Body), With<OnMap>>,
    intents: Query<&Intent>,
    (terrain, clock): (Res<Terrain>, Res<Clock>),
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
                    let strayed = legs.route.goal().octile_cost(there);
                    if has_caught_up || lets_partner_come(intent, other, body) {
                        legs.halt(here);
                    } else if legs.journey.goal.is_none()
                        || strayed > here.octile_cost(there) / TOLERANCE
                    {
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
