//! Conversations. Both sides apply one rule to the same state, so they change stage together.

use super::assembly::Payload;
use super::effects::Effect;
use super::talk::{Link, Talk, TalkStage};
use crate::agents::{OnMap, Position};
use crate::intents::Intent;
use crate::map::{Terrain, are_adjacent, chebyshev_distance, direction_to, is_within_steps};
use crate::movement::Stride;
use crate::prelude::*;

/// In cells, in x or in y.
pub(super) const TALK_RANGE: u16 = 4;

/// The same on foot, which leaves room to go round a pillar or a table, but not round a wall.
const TALK_RANGE_STEPS: u32 = 8;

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
            let (TalkStage::Meeting(link) | TalkStage::Talking(link)) = talk.stage else { return };
            let own = agents.get(intent.agent).ok().filter(|_| intent.status == Status::Active);
            let Some((_, &Position(here), stride)) = own else { return };
            let Some((partner, &Position(there), _)) =
                intent.other_agent().and_then(|partner| agents.get(partner).ok())
            else {
                return talk.stage = TalkStage::Over(Err(Failure::PartnerGone));
            };
            let is_answered = intents.get(link.other).is_ok_and(|it| it.status == Status::Active);
            let is_talking = matches!(talk.stage, TalkStage::Talking(_));
            // Of two equal paths one may have more steps, so both sides ask for the host's.
            let [from, to] = if link.is_host { [here, there] } else { [there, here] };
            let can_hear = || {
                are_adjacent(terrain.0.grid(), from, to)
                    || chebyshev_distance(from, to) <= TALK_RANGE
                        && is_within_steps(&terrain.0, from, to, TALK_RANGE_STEPS)
            };
            if !is_answered || is_talking && !can_hear() {
                talk.stage = TalkStage::Over(Err(Failure::PartnerLeft));
            } else if now >= link.until {
                talk.stage =
                    TalkStage::Over(if is_talking { Ok(()) } else { Err(Failure::TimedOut) });
                *completed += u64::from(is_talking && link.is_host);
            } else if !is_talking && are_adjacent(terrain.0.grid(), here, there) {
                let length = talk.length.as_millis().try_into().unwrap_or(u64::MAX);
                talk.stage = TalkStage::Talking(Link { until: now.saturating_add(length), ..link });
                effects.send_to(intent.agent, Effect::Animate(entity, Animation::TALK));
                if link.is_host {
                    reports.send(Report((intent.agent, EventKind::Met { partner: partner.0 })));
                }
            }
            // Two on one cell face east and west.
            let faces_west = here == there && !link.is_host;
            let facing = if faces_west { Direction::West } else { direction_to(here, there) };
            if matches!(talk.stage, TalkStage::Talking(_))
                && !stride.is_moving()
                && stride.direction != facing
            {
                effects.send_to(intent.agent, Effect::Face(facing));
            }
        },
    );
    counters.conversations += sum(&mut completed);
}
