//! Indexing points that all move, and then finding the neighbours of each.

#[cfg(feature = "peers")]
mod peers;
mod points;

use throng_nav::Quadtree;

use self::points::{Points, RADIUS, weight};
use crate::row::Contest;
use crate::side::Ways;
use crate::{Engine, Row, Scale, Side, checksum};

const FLAT_SPATIAL: Engine = Engine::Other("flat_spatial");
const RSTAR: Engine = Engine::Other("rstar");

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let count = scale.of(100_000);
    let contest = move || {
        Ok(Contest {
            reference: side(Engine::Other("the reference"), cell_by_cell(), count),
            sides: vec![
                side(Engine::Throng, quadtree(), count),
                #[cfg(feature = "peers")]
                side(FLAT_SPATIAL, peers::grids(), count),
                #[cfg(feature = "peers")]
                side(RSTAR, peers::trees(), count),
            ],
        })
    };
    let row = Row::new("Quadtree: 100,000 points", (count, "point"), contest);
    vec![row.against(&[FLAT_SPATIAL, RSTAR])]
}

/// Each way has an index of its own, so there is no world.
fn side(engine: Engine, ways: Ways<(), Points>, count: usize) -> Side {
    let checksum = |(): &mut (), points: &Points| checksum::sequence(points.found.iter().copied());
    Side::prepared(engine, ways, (), Points::scattered(count), |(), it| it.shift(), checksum)
}

fn quadtree() -> Ways<(), Points> {
    let mut tree = Quadtree::new();
    Ways::new().way("rebuild, within_radius", move |(), points: &mut Points| {
        tree.rebuild(points.numbered());
        points.survey(|cell| tree.within_radius(cell, RADIUS.into()).map(|it| weight(it.1)).sum());
    })
}

fn cell_by_cell() -> Ways<(), Points> {
    Ways::new().way("plain", |(), points: &mut Points| {
        let side = points.side;
        let mut weights = vec![vec![0; side.into()]; side.into()];
        for (cell, point) in points.numbered() {
            weights[usize::from(cell.y)][usize::from(cell.x)] += weight(point);
        }
        let near = |at: u16| at.saturating_sub(RADIUS)..side.min(at + RADIUS + 1);
        points.survey(|cell| {
            near(cell.y)
                .flat_map(|y| near(cell.x).map(move |x| (x, y)))
                .filter(|(x, y)| {
                    x.abs_diff(cell.x).pow(2) + y.abs_diff(cell.y).pow(2) <= RADIUS.pow(2)
                })
                .map(|(x, y)| weights[usize::from(y)][usize::from(x)])
                .sum()
        });
    })
}
