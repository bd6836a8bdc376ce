//! Conversations. Both sides apply one rule to the same state, so they change stage together.

use throng::prelude::*;
use throng_nav::{Cell, Direction};

use super::talk::{Link, Stage};
use super::{Effect, Payload, Talk};
use crate::agent::{AgentId, OnMap};
use crate::clock::Clock;
use crate::counters::{Counters, sum};
use crate::events::Report;
use crate::intents::Intent;
use crate::movement::{Position, Stride, are_adjacent};
use crate::on_foot::is_within_steps;
use crate::terrain::Terrain;
use crate::{Animation, EventKind, Failure, Game, Status};

/// In cells, in x or in y.
pub(super) const EARSHOT: u16 = 4;

/// The same on foot, which leaves room to go round a pillar or a table, but not round a wall.
const EARSHOT_STEPS: u32 = 8;

pub(crate) fn run_conversations<G: Game>(
    mut talks: Query<(Entity, &Intent, &mut Payload<G, Talk>)>,
    intents: Query<&Intent>,
    agents: Query<(&AgentId, &Position, &Stride), With<OnMap>>,
    (terrain, clock): (Res<Terrain>, Res<Clock>),
    (mut effects, mut reports): (EventWriter<Effect>, EventWriter<Report<G>>),
    mut counters: ResMut<Counters>,
) {
    let now = clock.now();
    let mut completed = Reduction::new(0);
    talks.par_for_each_with(
        (&mut effects, &mut reports, &mut completed),
        |(effects, reports, completed), (entity, intent, Payload(talk, _))| {
            let (Stage::Meeting(link) | Stage::Talking(link)) = talk.stage else { return };
            let own = agents.get(intent.agent).ok().filter(|_| intent.status == Status::Active);
            let Some((_, &Position(here), stride)) = own else { return };
            let Some((partner, &Position(there), _)) =
                intent.other_agent().and_then(|partner| agents.get(partner).ok())
            else {
                return talk.stage = Stage::Over(Err(Failure::PartnerGone));
            };
            let is_answered = intents.get(link.other).is_ok_and(|it| it.status == Status::Active);
            let is_talking = matches!(talk.stage, Stage::Talking(_));
            // Of two equal paths one may have more steps, so both sides ask for the host's.
            let [from, to] = if link.is_host { [here, there] } else { [there, here] };
            let can_hear = || {
                are_adjacent(terrain.0.grid(), from, to)
                    || distance(from, to) <= EARSHOT
                        && is_within_steps(&terrain.0, from, to, EARSHOT_STEPS)
            };
            if !is_answered || is_talking && !can_hear() {
                talk.stage = Stage::Over(Err(Failure::PartnerLeft));
            } else if now >= link.until {
                talk.stage = Stage::Over(if is_talking { Ok(()) } else { Err(Failure::TimedOut) });
                *completed += u64::from(is_talking && link.is_host);
            } else if !is_talking && are_adjacent(terrain.0.grid(), here, there) {
                let length = talk.length.as_millis().try_into().unwrap_or(u64::MAX);
                talk.stage = Stage::Talking(Link { until: now.saturating_add(length), ..link });
                effects.send_to(intent.agent, Effect::Animate(entity, Animation::TALK));
                if link.is_host {
                    reports.send(Report((intent.agent, EventKind::Met { partner: partner.0 })));
                }
            }
            let facing = facing_of(here, there, link.is_host);
            if matches!(talk.stage, Stage::Talking(_))
                && !stride.is_moving()
                && stride.direction != facing
            {
                effects.send_to(intent.agent, Effect::Face(facing));
            }
        },
    );
    counters.conversations += sum(&mut completed);
}

pub(super) fn distance(from: Cell, to: Cell) -> u16 {
    from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))
}

/// Two on one cell face east and west.
fn facing_of(here: Cell, there: Cell, is_host: bool) -> Direction {
    if here == there && !is_host {
        return Direction::West;
    }
    Direction::towards(
        i32::from(there.x) - i32::from(here.x),
        i32::from(there.y) - i32::from(here.y),
    )
}
