//! The one system of solid agents. A game that has none pays only for its first line.

use throng::ParamSet;

use super::detours::{DetourBuffers, Detours};
use super::footing::Footing;
use super::mark::{Cause, Use};
use super::occupancy::{Occupancy, OccupancyCache};
use super::placing::Placing;
use super::shut_in::ShutIn;
use super::solid::{AllAgents, SolidAgent};
use super::spreading::Stacked;
use super::stepping::{Aftermath, AwakeAgents, StepContext, Stepping};
use super::traffic::Workspace;
use crate::intents::Intent;
use crate::map::{OpenDoors, Terrain};
use crate::movement::{Disturbed, FlowFields, MapEdits, NavContext};
use crate::prelude::*;

/// Detours have this part of the budget for searches, on top of it.
const DETOUR_SHARE: u32 = 16;

/// They are empty between ticks.
#[derive(Resource, Default)]
#[resource(transient)]
pub(crate) struct Buffers {
    stepping: Stepping,
    aftermath: Aftermath,
    searches: DetourBuffers,
    workspaces: Scratch<Workspace>,
}

pub(super) fn move_bodies(
    mut agents: ParamSet<(AwakeAgents, AllAgents)>,
    mut removed: EventReader<Removed<Footing>>,
    (intents, edits): (Query<&'static Intent>, Res<MapEdits>),
    (terrain, open_doors, settings, clock): (
        Res<Terrain>,
        Res<OpenDoors>,
        Res<Settings>,
        Res<Clock>,
    ),
    (mut cache, mut disturbed, mut buffers): (
        ResMut<OccupancyCache>,
        ResMut<Disturbed>,
        Local<Buffers>,
    ),
    (mut stacked, mut shut_in, mut fields): (ResMut<Stacked>, ResMut<ShutIn>, ResMut<FlowFields>),
    (mut notices, mut counters): (EventWriter<Notice>, ResMut<Counters>),
) {
    if removed.is_empty() && agents.p1().is_empty() {
        return;
    }
    let Buffers { stepping, aftermath, searches, workspaces } = &mut *buffers;
    let (occupancy, map, clock) = (&mut *cache.grid, &*terrain.0, &*clock);
    let nav = NavContext::new(map, &fields, clock.stamp());

    let removed = removed.read().map(|it| (it.entity, it.value));
    let mut placing =
        Placing { occupancy, stacked: &mut stacked, freed: &mut aftermath.freed, map, clock };
    placing.run(&mut agents.p1(), removed, &std::mem::take(&mut disturbed.0));

    let (open_doors, has_just_closed) = (&*open_doors, edits.has_just_closed);
    let context = StepContext { nav, open_doors, clock, intents: &intents, has_just_closed };
    stepping.run(
        &mut agents.p0(),
        (occupancy, workspaces),
        &context,
        (&mut notices, &mut counters),
        aftermath,
    );

    let mut agents = agents.p1();
    if std::mem::take(&mut aftermath.has_nudged) {
        wake_nudged(&mut agents, occupancy);
    }
    if !stacked.is_empty() {
        stacked.spread(&mut agents, occupancy, (map, clock));
    }
    shut_in.update(&aftermath.freed, clock);
    aftermath.freed.clear();
    let budget = settings.budget.searches / DETOUR_SHARE;
    let detours = Detours { nav, clock, occupancy, intents: &intents };
    let work = detours.serve(
        &mut aftermath.detours,
        &mut agents,
        (searches, budget),
        (&mut shut_in, &mut notices),
    );
    counters.detour_work += u64::from(work);
    fields.note_followed(std::mem::take(&mut aftermath.followed), clock.tick);
}

/// The grid names nobody, so the idle look for themselves.
fn wake_nudged(agents: &mut AllAgents<'_>, occupancy: &Occupancy) {
    agents.par_for_each(|(agent, _)| {
        if agent.2.mark.kind() == Use::Idle && occupancy.get(agent.2.cell).waits_for(Cause::Nudge) {
            let mut agent = SolidAgent::of(agent);
            agent.footing.mark = occupancy.get(agent.footing.cell);
            agent.walker.wake();
        }
    });
}
