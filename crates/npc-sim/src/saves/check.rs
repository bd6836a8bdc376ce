//! Checks that a loaded world keeps the invariants without which a stage could panic, or an agent
//! walk through a wall. The stages take any event, whatever it names.

use throng::prelude::*;

use super::patch::WithoutNeeds;
use super::{LoadError, SavedRules};
use crate::agent::{AgentId, Directory, Nearby, OnMap, Profile, RemovedAgents, SocialZones};
use crate::behaviour::{BrainData, CurrentPlan, Failures, PlanningBacklog, TaskState};
use crate::changes::Changes;
use crate::clock::Clock;
use crate::events::EventLog;
use crate::game::{Facts, Globals, Records};
use crate::intents::{Awake, Body, Intent, NewIntent};
use crate::movement::{
    FlowFields, Journey, LegsData, LongSearches, MapEdits, NeedsPath, Path, Position, Stride,
    Walking,
};
use crate::presentation::Drawn;
use crate::sites::{Claims, Queues, Reservations, Sites};
use crate::space::WorldSpace;
use crate::terrain::Terrain;
use crate::{Counters, Error, Game, Rules, Settings};

type Verdict = Result<(), &'static str>;

pub(super) fn require(condition: bool, fault: &'static str) -> Verdict {
    condition.then_some(()).ok_or(fault)
}

fn resource<R: Resource>(world: &World) -> Result<&R, LoadError> {
    world.get_resource().ok_or_else(|| LoadError::MissingResource((R::DESCRIPTOR.name)()))
}

pub(super) fn resources<G: Game>(world: &World) -> Result<(), LoadError> {
    macro_rules! present {
        ($($type:ty),*) => { $(resource::<$type>(world)?;)* };
    }
    present!(Globals<G>, Records<G>, EventLog<G>, SavedRules, WorldSpace, Changes, Claims);
    present!(RemovedAgents, Nearby, SocialZones, PlanningBacklog, LongSearches, MapEdits);
    present!(Failures, Queues, Reservations);
    let (settings, clock): (&Settings, &Clock) = (resource(world)?, resource(world)?);
    let (terrain, sites): (&Terrain, &Sites) = (resource(world)?, resource(world)?);
    let (fields, counters): (&FlowFields, &Counters) = (resource(world)?, resource(world)?);

    settings.check()?;
    if terrain.0.open_count() == 0 {
        return Err(Error::NoOpenCell.into());
    }
    sites.iter().try_for_each(|(_, site)| terrain.check_contains(site.cell))?;
    require(clock.is_sound(), "its clock shows a time that no run leads to")
        .and(require(clock.ticks_per_second == settings.ticks_per_second, "it has two tick rates"))
        .and(require(counters.have_room(), "a counter is higher than any run can count"))
        .and(require(sites.is_sound(), "its list of removed sites is wrong"))
        .and(require(
            fields.fit(&terrain.0, settings.budget.field_count),
            "a flow field does not fit",
        ))
        .map_err(LoadError::Inconsistent)
}

pub(super) fn population<G: Game>(world: &mut World, rules: &Rules<G>) -> Result<(), LoadError> {
    type Personal = (&'static AgentId, &'static Profile, AnyState<OnMap>);
    type Physical = (&'static Body, &'static Position, &'static Drawn, LegsData);
    type AnyPart<G> =
        Or<(With<AgentId>, With<Facts<G>>, With<TaskState>, With<Body>, With<Stride>)>;

    let whole = world.query_mut::<(Personal, Physical, BrainData<G>)>().count();
    let parts = world.query_filtered::<Entity, AnyPart<G>>().count();
    let intents = world.query::<(&Intent, AnyState<Awake>, AnyState<NewIntent>)>().count();
    let lacks_needs = !world.resource::<SavedRules>().needs.is_empty()
        && !world.query_filtered::<Entity, WithoutNeeds>().is_empty();
    require(whole == parts && !lacks_needs, "an agent lacks a component")
        .and(require(whole == world.resource::<Directory>().len(), "two agents have one id"))
        .and(require(intents == world.query::<&Intent>().count(), "an intent lacks a component"))
        .map_err(LoadError::Inconsistent)?;
    for (id, profile, task) in world.query::<(&AgentId, &Profile, &TaskState)>().iter() {
        rules.check_kind(profile.kind)?;
        require(task.kind == profile.kind, "is of two kinds").map_err(blame(id))?;
    }
    Ok(())
}

pub(super) fn agents<G: Game>(world: &World, rules: &Rules<G>) -> Result<(), LoadError> {
    let (grid, changes) = (world.resource::<Terrain>().0.grid(), world.resource::<Changes>());
    let agents = world.query::<(
        (&AgentId, &TaskState, &CurrentPlan<G>),
        (&Position, &Stride, &Path, &Journey),
        (Option<&OnMap>, Option<&Walking>, Option<&NeedsPath>),
    )>();
    for ((id, task, plan), (&Position(here), stride, path, journey), tags) in agents.iter() {
        let (on_map, is_walking, needs_path) =
            (tags.0.is_some(), tags.1.is_some(), tags.2.is_some());
        let check = || {
            require(plan.0.fits(rules.domain(task.kind)), "has a plan with an unknown step")?;
            require(stride.is_sound() && journey.speeds.are_sound(), "has an impossible speed")?;
            require(is_walking == stride.is_moving(), "both stands and walks")?;
            require(on_map || !is_walking && journey.goal.is_none(), "walks off the map")?;
            require(grid.contains(here), "is outside the map")?;
            let has_no_leg = { *path }.take_leg().is_none();
            require(path.is_well_formed() && (has_no_leg || !needs_path), "has a broken path")?;
            if on_map && !changes.may_have_closed_near(here) {
                require(grid.is_open(here), "is on a blocked cell")?;
                require(!is_walking || grid.can_step(here, stride.direction), "steps into a wall")?;
            }
            let is_checked_in_time = is_walking
                && (stride.flags.needs_check() || changes.has_closed_cell())
                && (!needs_path || path.end() == here.advance(stride.direction, stride.steps));
            require(
                is_checked_in_time || journey.is_way_clear(grid, here, (stride, path), needs_path),
                "is on a path that does not lead over open cells",
            )
        };
        check().map_err(blame(id))?;
    }
    Ok(())
}

pub(super) fn blame(id: &AgentId) -> impl Fn(&'static str) -> LoadError {
    |fault| LoadError::Agent { id: id.0, fault }
}
