//! The octree's row.

#[cfg(feature = "nav-peers")]
mod peers;

use throng_nav::{Octree, Voxel};

use super::survey::{Points, RADIUS, weight};
use crate::row::Contest;
use crate::side::Ways;
use crate::{Engine, Row};

const KIDDO: Engine = Engine::Other("kiddo");
const RSTAR: Engine = Engine::Other("rstar");

/// 100,000 points then fill a cube of 185 voxels, and each finds about nine, itself included.
const VOXELS_PER_POINT: usize = 64;

pub(super) fn row(count: usize) -> Row {
    let side = (1..).take_while(|side: &usize| side.pow(3) <= count * VOXELS_PER_POINT).count();
    let size = (count, side as u16);
    let contest = move || {
        Ok(Contest {
            reference: Points::<3>::side(
                Engine::Other("the reference"),
                Points::place_by_place(),
                size,
            ),
            sides: vec![
                Points::side(Engine::Throng, octree(), size),
                #[cfg(feature = "nav-peers")]
                Points::side(KIDDO, peers::kd_trees(), size),
                #[cfg(feature = "nav-peers")]
                Points::side(RSTAR, peers::r_trees(), size),
            ],
        })
    };
    Row::new("Octree: 100,000 points", (count, "point"), contest).against(&[KIDDO, RSTAR])
}

fn octree() -> Ways<(), Points<3>> {
    let (mut tree, voxel) = (Octree::new(), |[x, y, z]: [u16; 3]| Voxel::new(x, y, z));
    Ways::new().way("rebuild, within_radius", move |(), points: &mut Points<3>| {
        tree.rebuild(points.numbered().map(|(place, point)| (voxel(place), point)));
        let near = |at| tree.within_radius(voxel(at), RADIUS.into());
        points.survey(|at| near(at).map(|it| weight(it.1)).sum());
    })
}
