//! The first look at each agent that needs a path. A direct route or a field that is ready answers
//! at once; anything dearer is put to the stages that have a budget.

use throng::prelude::*;
use throng_nav::{Guidance, NavMap, PathFinder};

use super::legs::Ways;
use super::{
    FieldKey, FieldWanted, Fields, Goal, Guide, Legs, LegsData, NeedsPath, Position, SearchWanted,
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

#[derive(Clone, Copy, Default)]
struct Tally {
    paths: u64,
    longest_wait: u32,
}

pub(crate) fn find_paths(
    mut agents: Query<(Entity, &Position, LegsData), With<NeedsPath>>,
    (terrain, sites, fields, clock): (Res<Terrain>, Res<Sites>, Res<Fields>, Res<Clock>),
    finders: &mut Scratch<PathFinder>,
    (mut searches, mut growth): (EventWriter<SearchWanted>, EventWriter<FieldWanted>),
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
            tally.paths += u64::from(!std::mem::replace(&mut legs.journey.is_counted, true));
            // The first two looks tell of a goal out of reach: a new field is there for the second.
            let awaits_field = waited > 1 && !matches!(legs.journey.guide, Guide::Route { .. });
            if awaits_field && agent.index() & (look_turns - 1) != turn & (look_turns - 1) {
                return;
            }
            let (start, goal, key) = (legs.route.end(), legs.route.goal(), legs.field_key());

            let news = 'answer: {
                if legs.journey.guide == (Guide::Route { tries: 0 }) {
                    match finder.find_within(ways.map, start, goal, 0) {
                        Ok(Some(path)) => {
                            let mut route = *legs.route;
                            route.refill(path.legs());
                            break 'answer legs.follow(route, here, ways);
                        }
                        Ok(None) => legs.journey.guide = Guide::Route { tries: 1 },
                        Err(cause) => break 'answer legs.fail(here, Failure::of_search(cause)),
                    }
                }
                let guidance = fields.guide(key, ways.map, start);
                legs.journey.guide = match (legs.journey.guide, guidance) {
                    (Guide::Route { .. }, Some(_)) => Guide::FieldIfAny,
                    (Guide::FieldIfAny, None) => Guide::Route { tries: 1 },
                    (guide, _) => guide,
                };
                let urgency = urgency(waited, legs.journey.priority);
                match (legs.journey.guide, guidance) {
                    (Guide::Route { tries }, _) => {
                        let is_shareable = legs.journey.goal == Some(Goal::Cell);
                        searches.send(SearchWanted {
                            urgency,
                            agent,
                            start,
                            goal,
                            tries,
                            is_shareable,
                        });
                    }
                    (_, Some(Guidance::Step(_) | Guidance::Arrived)) => {
                        break 'answer legs.resume(here, ways);
                    }
                    (_, Some(Guidance::Unreachable)) => {
                        break 'answer legs.fail(here, why_unreachable(key, ways.map, &sites));
                    }
                    _ if agent.index() % turns == turn => {
                        growth.send(FieldWanted { key, from: start, urgency });
                    }
                    _ => {}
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
fn why_unreachable(key: FieldKey, map: &NavMap, sites: &Sites) -> Failure {
    match key {
        FieldKey::Cell(goal) if !map.grid().is_open(goal) => Failure::Blocked,
        FieldKey::Nearest(kind) if sites.of_kind(kind).is_none() => Failure::NoSite,
        _ => Failure::Unreachable,
    }
}

/// A step of priority is worth four ticks of waiting, so an old request overtakes any new one in
/// the end.
fn urgency(waited: u32, priority: crate::Priority) -> u32 {
    waited.saturating_add(4 * u32::from(priority.0))
}
