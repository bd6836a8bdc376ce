//! The first look at each agent that needs a path. A direct path or a field that is ready answers
//! at once; anything dearer is put to the stages that have a budget.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::{Cell, Guidance, NavMap, PathFinder};

use super::journey::Attempt;
use super::legs::Ways;
use super::{
    FieldKey, FieldRequest, FlowFields, Goal, Legs, LegsData, LongSearches, NeedsPath, PathSource,
    Position,
};
use crate::clock::Clock;
use crate::intents::Notice;
use crate::sites::Sites;
use crate::terrain::Terrain;
use crate::{Counters, Failure};

/// At most about this many of those who wait for fields say so in one tick, in turns. A field grows in
/// rings, so what reaches them reaches most others.
const FIELD_SAMPLE: usize = 1024;

/// A large crowd also looks at its fields in turns. A look costs about as much as a step, so it would
/// otherwise be dearer waiting than walking.
const MOST_LOOK_TURNS: u32 = 16;

/// After waiting this many ticks for a field to reach them, agents also search. A crowd that has to
/// take turns does not: the field will reach it sooner than searches could.
const FIELD_PATIENCE: u32 = 30;

/// Sent in each tick until it is served, so there is no queue to keep in step with the agents.
#[derive(
    Event, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[event(name = "npc.PathRequest")]
pub(crate) struct PathRequest {
    pub(crate) urgency: u32,
    pub(crate) agent: Entity,
    pub(crate) start: Cell,
    pub(crate) goal: FieldKey,
    pub(crate) attempt: Attempt,
    /// Whether the goal is a cell that stays where it is, and has no field yet.
    pub(crate) is_shareable: bool,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    paths: u64,
    longest_wait: u32,
}

pub(crate) fn find_paths(
    mut agents: Query<(Entity, &Position, LegsData), With<NeedsPath>>,
    (terrain, sites, clock): (Res<Terrain>, Res<Sites>, Res<Clock>),
    (fields, long_searches): (Res<FlowFields>, Res<LongSearches>),
    finders: &mut Scratch<PathFinder>,
    (mut searches, mut growth): (EventWriter<PathRequest>, EventWriter<FieldRequest>),
    mut notices: EventWriter<Notice>,
    mut counters: ResMut<Counters>,
) {
    let ways = Ways { map: &terrain.0, fields: &fields, now: clock.stamp() };
    // Powers of two, so that whoever's turn it is to tell also looks.
    let turns = (agents.count() / FIELD_SAMPLE + 1).next_power_of_two() as u32;
    let look_turns = (turns / 8).clamp(1, MOST_LOOK_TURNS);
    let turn = (clock.tick % u64::from(turns)) as u32;
    let mut tallies = Reduction::new(Tally::default());
    let finders = finders.or_else(|| PathFinder::new(ways.map));
    agents.par_for_each_with(
        (finders, &mut searches, &mut growth, &mut notices, &mut tallies),
        |(finder, searches, growth, notices, tally), (agent, &Position(here), legs)| {
            let mut legs = Legs::of(legs);
            let waited = ways.now.ticks_since(legs.journey.waiting_since);
            tally.longest_wait = tally.longest_wait.max(waited);
            tally.paths += u64::from(legs.journey.attempt == Attempt::New);
            let is_first_look = legs.journey.attempt <= Attempt::Direct;
            // The first two looks tell of a goal out of reach: a new field is there for the second.
            let awaits_field = legs.journey.source == PathSource::Field;
            let is_turn_to_look = agent.index() & (look_turns - 1) == turn & (look_turns - 1);
            if awaits_field && !is_first_look && waited > 1 && !is_turn_to_look {
                return;
            }
            legs.journey.attempt = legs.journey.attempt.max(Attempt::FirstSearch);
            let (start, key) = (legs.path.end(), legs.field_key());

            let news = 'answer: {
                if let (true, false, FieldKey::Cell(goal)) = (is_first_look, awaits_field, key) {
                    match finder.find_within(ways.map, start, goal, 0) {
                        Ok(Some(direct)) => {
                            let mut path = *legs.path;
                            path.refill(direct.legs());
                            break 'answer legs.follow(path, here, ways);
                        }
                        Ok(None) => {}
                        Err(cause) => break 'answer legs.fail(here, Failure::of_search(cause)),
                    }
                }
                let guidance = fields.guide(key, ways.map, start);
                let may_have_field = match guidance {
                    Some(Guidance::Step(_) | Guidance::Arrived) => {
                        break 'answer legs.follow_field(here, ways);
                    }
                    Some(Guidance::Unreachable) => {
                        break 'answer legs.fail(here, why_unreachable(key, ways.map, &sites));
                    }
                    Some(Guidance::Pending) => true,
                    None => matches!(key, FieldKey::Nearest(_)),
                };
                let urgency = legs.journey.urgency(ways.now);
                if may_have_field && agent.index() % turns == turn {
                    growth.send(FieldRequest { key, from: start, urgency });
                }
                let is_worth_waiting = match guidance {
                    Some(_) => waited < FIELD_PATIENCE || turns > 1,
                    None => may_have_field && waited < turns.min(FIELD_PATIENCE) + 1,
                };
                if is_worth_waiting && long_searches.cost_beyond(agent, legs.path).is_none() {
                    legs.journey.source = PathSource::Field;
                } else {
                    legs.journey.source = PathSource::Stored;
                    let is_shareable = legs.journey.goal == Some(Goal::Cell) && guidance.is_none();
                    let attempt = legs.journey.attempt;
                    searches.send(PathRequest {
                        urgency,
                        agent,
                        start,
                        goal: key,
                        attempt,
                        is_shareable,
                    });
                }
                None
            };
            if let Some((intent, notice)) = news {
                notices.send_to(intent, notice);
            }
        },
    );
    let total = tallies.finish(|left, right| Tally {
        paths: left.paths + right.paths,
        longest_wait: left.longest_wait.max(right.longest_wait),
    });
    counters.paths += total.paths;
    counters.longest_path_wait_ticks =
        counters.longest_path_wait_ticks.max(total.longest_wait.into());
}

#[cold]
pub(super) fn why_unreachable(key: FieldKey, map: &NavMap, sites: &Sites) -> Failure {
    match key {
        FieldKey::Cell(goal) if !map.grid().is_open(goal) => Failure::Blocked,
        FieldKey::Nearest(kind) if !sites.has_kind(kind) => Failure::NoSite,
        _ => Failure::Unreachable,
    }
}
