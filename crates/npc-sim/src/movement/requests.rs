//! The first look at each agent that needs a path. A direct path or a field that is ready answers
//! at once; anything dearer is put to the stages that have a budget.

use throng_nav::{Guidance, Keys, NoPath, PathFinder};

use super::fields::{FieldKey, FieldRequest, FlowFields};
use super::journey::{Attempt, Goal, PathSource};
use super::long_searches::LongSearches;
use super::walker::{NavContext, NeedsPath, Walker, WalkerData};
use crate::agents::Position;
use crate::map::Terrain;
use crate::prelude::*;
use crate::sites::Sites;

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
    /// Those of the agent's keys that fit anything.
    #[serde(default)]
    pub(crate) keys: Keys,
}

pub(crate) fn find_paths(
    mut agents: Query<(Entity, &Position, WalkerData), With<NeedsPath>>,
    (terrain, sites, clock): (Res<Terrain>, Res<Sites>, Res<Clock>),
    (fields, long_searches): (Res<FlowFields>, Res<LongSearches>),
    finders: &mut Scratch<PathFinder>,
    (mut searches, mut growth): (EventWriter<PathRequest>, EventWriter<FieldRequest>),
    mut notices: EventWriter<Notice>,
    mut counters: ResMut<Counters>,
) {
    let nav = NavContext::new(&terrain.0, &fields, clock.stamp());
    // Powers of two, so that whoever's turn it is to tell also looks.
    let turns = (agents.count() / FIELD_SAMPLE + 1).next_power_of_two() as u32;
    let look_turns = (turns / 8).clamp(1, MOST_LOOK_TURNS);
    let turn = (clock.tick % u64::from(turns)) as u32;
    let (mut paths, mut waits) = (Reduction::new(0), Reduction::new(0));
    let finders = finders.or_else(|| PathFinder::new(nav.map));
    agents.par_for_each_with(
        (finders, &mut searches, &mut growth, &mut notices, (&mut paths, &mut waits)),
        |(finder, searches, growth, notices, (paths, longest)),
         (agent, &Position(here), walker)| {
            let mut walker = Walker::of(walker);
            if walker.journey.source == PathSource::Link {
                return;
            }
            let waited = nav.now.ticks_since(walker.journey.waiting_since);
            *longest = waited.max(*longest);
            *paths += u64::from(walker.journey.attempt == Attempt::New);
            let is_first_look = walker.journey.attempt <= Attempt::Direct;
            // The first two looks tell of a goal out of reach: a new field is there for the second.
            let awaits_field = walker.journey.source == PathSource::Field;
            let is_turn_to_look = agent.index() & (look_turns - 1) == turn & (look_turns - 1);
            if awaits_field && !is_first_look && waited > 1 && !is_turn_to_look {
                return;
            }
            walker.journey.attempt = walker.journey.attempt.max(Attempt::FirstSearch);
            let nav @ NavContext { keys, .. } = nav.of(walker.keys);
            let (start, key) = (walker.path.end, walker.field_key());

            let notice = 'answer: {
                if let (true, false, FieldKey::Cell(goal)) = (is_first_look, awaits_field, key) {
                    match finder.find_within(nav.map, start, goal, 0) {
                        Ok(Some(direct)) => {
                            let mut path = *walker.path;
                            path.refill(direct.legs());
                            break 'answer walker.follow(path, here, nav);
                        }
                        Ok(None) => {}
                        Err(NoPath::Blocked) => break 'answer walker.fail(here, Failure::Blocked),
                        Err(_) => break 'answer walker.fail(here, Failure::Unreachable),
                    }
                }
                let guidance = nav.guide(key, start);
                let may_have_field = match guidance {
                    Some(Guidance::Step(_) | Guidance::Arrived) => {
                        break 'answer walker.resume(PathSource::Field, here, nav);
                    }
                    Some(Guidance::Unreachable) => {
                        break 'answer walker.fail(here, why_unreachable(key, nav.map, &sites));
                    }
                    Some(Guidance::Pending) => true,
                    None => matches!(key, FieldKey::Nearest(_)),
                };
                let urgency = walker.journey.urgency(nav.now);
                if may_have_field && agent.index() % turns == turn {
                    growth.send(FieldRequest { key, from: start, urgency, keys });
                }
                let is_worth_waiting = match guidance {
                    Some(_) => waited < FIELD_PATIENCE || turns > 1,
                    None => may_have_field && waited < turns.min(FIELD_PATIENCE) + 1,
                };
                if is_worth_waiting && long_searches.cost_beyond(agent, walker.path).is_none() {
                    walker.journey.source = PathSource::Field;
                } else {
                    walker.journey.source = PathSource::Stored;
                    let is_shareable =
                        walker.journey.goal == Some(Goal::Cell) && guidance.is_none();
                    let (goal, attempt) = (key, walker.journey.attempt);
                    let request =
                        PathRequest { urgency, agent, start, goal, attempt, is_shareable, keys };
                    searches.send(request);
                }
                None
            };
            if let Some((intent, notice)) = notice {
                notices.send_to(intent, notice);
            }
        },
    );
    counters.paths += sum(&mut paths);
    let longest = waits.finish(u32::max).into();
    counters.longest_path_wait_ticks = counters.longest_path_wait_ticks.max(longest);
}

#[cold]
pub(super) fn why_unreachable(key: FieldKey, map: &NavMap, sites: &Sites) -> Failure {
    match key {
        FieldKey::Cell(goal) if !map.grid().is_open(goal) => Failure::Blocked,
        FieldKey::Nearest(kind) if !sites.has_kind(kind) => Failure::NoSite,
        _ => Failure::Unreachable,
    }
}
