//! Finding the agents whom a new wall, a lock or a change of keys concerns.
//!
//! Solid agents check their own paths between two steps, so they are sought only if the occupancy grid
//! shows one in the way. No grid has the ghosts, so their columns of cells and strides are scanned.

use throng::{ParamSet, QueryData};

use crate::agents::{OnMap, Position};
use crate::bodies::{OccupancyCache, Stacked};
use crate::intents::{Body, NeedsArbitration, concatenated};
use crate::map::{Keyring, Terrain};
use crate::movement::{
    Closures, Displacement, Disturbed, MapEdits, Solid, Stride, Upset, Walker, WalkerData, Walking,
};
use crate::prelude::*;

/// From so many on, a parallel pass over all is quicker than looking each up.
const MOST_SUSPECTS: usize = 8192;

type Ghosts<'a> =
    Query<'a, (Entity, &'static Position, &'static mut Stride), (With<Walking>, Without<Solid>)>;
type WholeWalker = (Entity, &'static Position, WalkerData);
type WholeWalkers<'a> = Query<'a, WholeWalker, With<Walking>>;
type Placed<'a, F> = Query<
    'a,
    (Entity, &'static Position, &'static Stride, Option<&'static Keyring>),
    (With<OnMap>, F),
>;
type Concerned<'a> = Query<
    'a,
    (&'static mut Position, WalkerData, &'static mut Body, Toggle<'static, NeedsArbitration>),
    With<OnMap>,
>;

pub(super) fn avoid_new_walls(
    mut agents: ParamSet<(
        Ghosts,
        Placed<Without<Solid>>,
        Placed<With<Solid>>,
        Concerned,
        WholeWalkers,
    )>,
    keyrings: Query<&Keyring>,
    (terrain, clock): (Res<Terrain>, Res<Clock>),
    (occupancy, stacked): (Res<OccupancyCache>, Res<Stacked>),
    (changes, mut edits, mut disturbed): (Res<Changes>, ResMut<MapEdits>, ResMut<Disturbed>),
) {
    let with_keys = |&agent: &Entity| (Keyring::keys_of(keyrings.get(agent).ok()), agent);
    let mut concerned = Vec::from_iter(edits.rekeyed.iter().map(with_keys));
    let (map, now) = (&*terrain.0, clock.stamp());
    edits.has_just_closed = changes.has_closed_cell();
    if let Some(closures) = Closures::new(map, &changes, &edits) {
        concerned.extend(match scan(&mut agents.p0(), &closures).filter(|_| !closures.has_split) {
            Some(suspects) => look_at_some(&mut agents.p4(), &suspects, &closures),
            None => look_at_all(&mut agents.p4(), &closures),
        });
        concerned.extend(in_the_way(&mut agents.p1(), map, &changes));
        // The grid lacks those who were put somewhere since the last tick, or are walking apart.
        let lacks_some = !disturbed.0.is_empty() || !stacked.is_empty();
        if lacks_some || edits.cells().any(|cell| occupancy.may_be_in_use(cell)) {
            concerned.extend(in_the_way(&mut agents.p2(), map, &changes));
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

/// Has each look ahead when its leg ends. Returns those who are near the closures, unless they are many.
fn scan(walkers: &mut Ghosts<'_>, closures: &Closures<'_>) -> Option<Vec<Entity>> {
    let mut found = Reduction::new(Vec::new());
    walkers.par_for_each_chunk_with(&mut found, |found, (entities, positions, strides)| {
        for (row, (position, stride)) in positions.iter().zip(strides).enumerate() {
            stride.flags.ask_for_check(true);
            if closures.is_near(position.0, stride) && found.len() < MOST_SUSPECTS {
                found.push(entities[row]);
            }
        }
    });
    Some(found.finish(concatenated)).filter(|suspects| suspects.len() < MOST_SUSPECTS)
}

fn look_at_some(
    walkers: &mut WholeWalkers<'_>,
    suspects: &[Entity],
    closures: &Closures<'_>,
) -> Vec<(Keys, Entity)> {
    suspects.iter().filter_map(|&agent| look_at(walkers.get_mut(agent).ok()?, closures)).collect()
}

fn look_at_all(walkers: &mut WholeWalkers<'_>, closures: &Closures<'_>) -> Vec<(Keys, Entity)> {
    let mut found = Reduction::new(Vec::new());
    walkers.par_for_each_with(&mut found, |found, walker| found.extend(look_at(walker, closures)));
    found.finish(concatenated)
}

#[inline]
fn look_at(
    (agent, position, walker): <WholeWalker as QueryData>::Item<'_>,
    closures: &Closures<'_>,
) -> Option<(Keys, Entity)> {
    let walker = Walker::of(walker);
    closures.concern(position.0, &walker).then_some((walker.keys, agent))
}

/// The agents whose cell or step is closed to them, with their keys.
fn in_the_way<F: throng::QueryFilter>(
    agents: &mut Placed<'_, F>,
    map: &NavMap,
    changes: &Changes,
) -> Vec<(Keys, Entity)> {
    let mut found = Reduction::new(Vec::new());
    agents.par_for_each_chunk_with(
        &mut found,
        |found, (entities, positions, strides, keyrings)| {
            let is_near = |position: &Position| changes.may_have_closed_near(position.0);
            if positions.iter().fold(false, |any, position| any | is_near(position)) {
                for (row, position) in positions.iter().enumerate().filter(|it| is_near(it.1)) {
                    let keys = Keyring::keys_of(keyrings.map(|keyrings| &keyrings[row]));
                    let (grid, here, stride) = (map.view(keys).grid(), position.0, &strides[row]);
                    let is_cut = stride.is_moving() && !grid.can_step(here, stride.direction);
                    found.extend((is_cut || !grid.is_open(here)).then_some((keys, entities[row])));
                }
            }
        },
    );
    found.finish(concatenated)
}
