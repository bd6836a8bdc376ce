//! Finding the agents whom a new wall, a lock or a change of keys concerns.
//!
//! Only those who walk are looked at, and of most of them only the stride. Those who stand are looked
//! for only if one may be on a cell that has closed.

use throng::ParamSet;

use crate::agents::{OnMap, Position};
use crate::bodies::OccupancyCache;
use crate::intents::{Body, NeedsArbitration, concatenated};
use crate::map::{Keyring, Terrain};
use crate::movement::{
    Closures, Displacement, Disturbed, MapEdits, Solid, Upset, Walker, WalkerData, Walking,
};
use crate::prelude::*;

type Walkers<'a> = Query<'a, (Entity, &'static Position, WalkerData), With<Walking>>;
type Standers<'a, F> =
    Query<'a, (Entity, &'static Position, Option<&'static Keyring>), (With<OnMap>, F)>;
type Concerned<'a> = Query<
    'a,
    (&'static mut Position, WalkerData, &'static mut Body, Toggle<'static, NeedsArbitration>),
    With<OnMap>,
>;

pub(super) fn avoid_new_walls(
    mut agents: ParamSet<(Walkers, Standers<Without<Solid>>, Standers<With<Solid>>, Concerned)>,
    keyrings: Query<&Keyring>,
    (terrain, clock, occupancy): (Res<Terrain>, Res<Clock>, Res<OccupancyCache>),
    (changes, mut edits, mut disturbed): (Res<Changes>, ResMut<MapEdits>, ResMut<Disturbed>),
) {
    let with_keys = |&agent: &Entity| (Keyring::keys_of(keyrings.get(agent).ok()), agent);
    let mut concerned = Vec::from_iter(edits.rekeyed.iter().map(with_keys));
    let (map, now) = (&*terrain.0, clock.stamp());
    if let Some(closures) = Closures::new(map, &changes, &edits) {
        let mut found = Reduction::new(Vec::new());
        agents.p0().par_for_each_with(&mut found, |found, (agent, &Position(here), walker)| {
            let mut walker = Walker::of(walker);
            if closures.concern(here, &mut walker) {
                found.push((walker.keys, agent));
            }
        });
        concerned.extend(found.finish(concatenated));
        concerned.extend(walled_in(&mut agents.p1(), map, &changes));
        // Those who were put somewhere since the last tick are not on the occupancy grid yet.
        if !disturbed.0.is_empty() || edits.cells().any(|cell| occupancy.may_be_in_use(cell)) {
            concerned.extend(walled_in(&mut agents.p2(), map, &changes));
        }
    }
    concerned.sort_unstable();
    concerned.dedup();
    let (mut agents, walls) = (agents.p3(), edits.new_walls(map.grid()));
    for group in concerned.chunk_by(|one, other| one.0 == other.0) {
        let displacement = Displacement::new(map.view(group[0].0), walls);
        for &(_, agent) in group {
            let Ok((position, walker, body, mut needs_arbitration)) = agents.get_mut(agent) else {
                continue;
            };
            let mut walker = Walker::of(walker);
            let Some(upset) = walker.avoid_walls(position, &displacement, now) else { continue };
            disturbed.0.extend(walker.stride.flags.is_solid().then_some(agent));
            if upset == Upset::Displaced {
                body.restart_walks();
                needs_arbitration.set_enabled(true);
            }
        }
    }
    edits.clear();
}

/// The agents on a cell that is closed to them, with their keys.
fn walled_in<F: throng::QueryFilter>(
    agents: &mut Standers<'_, F>,
    map: &NavMap,
    changes: &Changes,
) -> Vec<(Keys, Entity)> {
    let mut found = Reduction::new(Vec::new());
    agents.par_for_each_with(&mut found, |found, (agent, &Position(here), keyring)| {
        if changes.may_have_closed_within(here, 0) {
            let keys = Keyring::keys_of(keyring);
            found.extend((!map.view(keys).grid().is_open(here)).then_some((keys, agent)));
        }
    });
    found.finish(concatenated)
}
