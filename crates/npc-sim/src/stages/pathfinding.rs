//! Path finding: fills the route of an agent that sets out, or that is on its last stored leg.
//!
//! Invariant: the map never changes, and an order that cannot be carried out is refused, so only
//! the search of an agent that stands can fail.

use throng::prelude::*;
use throng_nav::PathFinder;

use super::outcome::{ActionEnded, Failure};
use super::slots::Body;
use super::walking::{Stride, Walking};
use crate::counters::{Counters, sum};
use crate::route::Route;
use crate::terrain::Terrain;

/// The agent's route has no leg left, and a goal to search for.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(enableable)]
pub(crate) struct NeedsPath;

pub(super) fn find_paths(
    mut agents: Query<
        (&mut Route, &mut Stride, &mut Body, Toggle<NeedsPath>, Toggle<Walking>),
        With<NeedsPath>,
    >,
    terrain: Res<Terrain>,
    finders: &mut Scratch<PathFinder>,
    mut ended: EventWriter<ActionEnded>,
    mut counters: ResMut<Counters>,
) {
    let map = &*terrain.0;
    let mut queries = Reduction::new(0);
    agents.par_for_each_with(
        (finders.or_else(|| PathFinder::new(map)), &mut ended, &mut queries),
        |(finder, ended, queries), (route, stride, body, mut needs_path, mut walking)| {
            needs_path.set_enabled(false);
            *queries += 1;
            let found = finder.find(map, route.end(), route.goal());
            let result = found.map(|path| route.refill(path.legs())).map_err(Failure::NoPath);
            if walking.is_enabled() {
                return;
            }
            if let Some(first) = route.take_leg() {
                *stride = Stride::along(first);
                walking.set_enabled(true);
            } else {
                // There is no path, or the agent stands on its goal already.
                ended.send_to(body.release_legs(), ActionEnded(result));
            }
        },
    );
    counters.paths += sum(queries);
}
