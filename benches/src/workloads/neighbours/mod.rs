//! Indexing points that all move, and then finding the neighbours of each.

#[cfg(feature = "peers")]
mod peers;

use throng_nav::{Cell, Direction, Quadtree};

use crate::random::scramble;
use crate::row::Contest;
use crate::side::Ways;
use crate::{Engine, Row, Scale, Side, checksum};

const FLAT_SPATIAL: Engine = Engine::Other("flat_spatial");
const RSTAR: Engine = Engine::Other("rstar");
const RADIUS: u16 = 5;
/// 100,000 points then fill a square of 1,000 cells, and each finds about nine, itself included.
const CELLS_PER_POINT: usize = 10;

/// The points, and what the latest step found around each.
struct Points {
    side: u16,
    steps: u64,
    cells: Vec<Cell>,
    found: Vec<u64>,
}

impl Points {
    fn scattered(count: usize) -> Self {
        let side = (count * CELLS_PER_POINT).isqrt() as u16;
        let draw = |key: usize| (scramble(key as u64 + 1) % u64::from(side)) as u16;
        let cells = (0..count).map(|point| Cell::new(draw(2 * point), draw(2 * point + 1)));
        Self { side, steps: 0, cells: cells.collect(), found: Vec::new() }
    }

    /// Each goes to a random cell next to it, unless that is outside the square.
    fn shift(&mut self) {
        self.steps += 1;
        for (cell, point) in self.cells.iter_mut().zip(0..) {
            let next = cell.step(Direction::ALL[scramble(self.steps << 32 | point) as usize % 8]);
            if next.x < self.side && next.y < self.side {
                *cell = next;
            }
        }
    }

    fn numbered(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.cells.iter().copied().zip(0..)
    }

    /// `around` adds up the [`weight`]s of the points within `RADIUS` of a cell.
    #[inline]
    fn survey(&mut self, around: impl Fn(Cell) -> u64) {
        self.found.clear();
        self.found.extend(self.cells.iter().copied().map(around));
    }
}

/// A sum of these holds both how many points there are and the sum of their numbers.
#[inline]
fn weight(point: u32) -> u64 {
    1 << 40 | u64::from(point)
}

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
