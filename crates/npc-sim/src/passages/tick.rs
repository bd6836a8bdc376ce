//! The one system of doors and links. A game that has neither pays only for its first lines.

use throng::ParamSet;

use super::doors::{DoorUsers, swing_doors};
use super::links::{Boarders, Links, Riders};
use crate::bodies::{OccupancyCache, Standing};
use crate::map::{OpenDoors, Terrain};
use crate::movement::Rides;
use crate::prelude::*;

pub(super) fn use_passages(
    mut agents: ParamSet<(DoorUsers, Boarders, Riders)>,
    (terrain, clock): (Res<Terrain>, Res<Clock>),
    (mut open_doors, mut rides): (ResMut<OpenDoors>, ResMut<Rides>),
    mut occupancy: ResMut<OccupancyCache>,
    mut notices: EventWriter<Notice>,
) {
    let (map, clock) = (&*terrain.0, &*clock);
    if map.building().is_empty() {
        return;
    }
    let standing = Standing::new(&mut occupancy, clock);
    if map.doors().len() > 0 {
        swing_doors(&mut agents.p0(), &mut open_doors, &standing, (map, clock));
    }
    // An agent may wait for a link that has just been removed, or be on one.
    let mut links = Links::new(map, clock, &mut rides, standing);
    links.gather(&mut agents.p1());
    links.run(&mut agents.p2(), &mut notices);
}
