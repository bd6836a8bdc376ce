//! The quadtree's row.

#[cfg(feature = "nav-peers")]
mod peers;

use throng_nav::{Cell, Quadtree};

use super::survey::{Points, RADIUS, weight};
use crate::row::Contest;
use crate::side::Ways;
use crate::{Engine, Row};

const FLAT_SPATIAL: Engine = Engine::Other("flat_spatial");
const RSTAR: Engine = Engine::Other("rstar");

/// 100,000 points then fill a square of 1,000 cells, and each finds about nine, itself included.
const CELLS_PER_POINT: usize = 10;

pub(super) fn row(count: usize) -> Row {
    let size = (count, (count * CELLS_PER_POINT).isqrt() as u16);
    let contest = move || {
        Ok(Contest {
            reference: Points::<2>::side(
                Engine::Other("the reference"),
                Points::place_by_place(),
                size,
            ),
            sides: vec![
                Points::side(Engine::Throng, quadtree(), size),
                #[cfg(feature = "nav-peers")]
                Points::side(FLAT_SPATIAL, peers::grids(), size),
                #[cfg(feature = "nav-peers")]
                Points::<2>::side(RSTAR, super::r_tree::ways(), size),
            ],
        })
    };
    Row::new("Quadtree: 100,000 points", (count, "point"), contest).against(&[FLAT_SPATIAL, RSTAR])
}

fn quadtree() -> Ways<(), Points<2>> {
    let (mut tree, cell) = (Quadtree::new(), |[x, y]: [u16; 2]| Cell::new(x, y));
    Ways::new().way("rebuild, within_radius", move |(), points: &mut Points<2>| {
        tree.rebuild(points.numbered().map(|(place, point)| (cell(place), point)));
        points
            .survey(|at| tree.within_radius(cell(at), RADIUS.into()).map(|it| weight(it.1)).sum());
    })
}
