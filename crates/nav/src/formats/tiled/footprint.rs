//! The cells that an object covers: those whose centres it holds, so that an edge drawn a few
//! pixels too far claims no further cell.

use crate::{Cell, Grid};

/// x and y.
pub(super) type Point = [f64; 2];

pub(super) struct Footprint {
    polygon: Vec<Point>,
    centre: Point,
    /// The bounding box, cut to the grid.
    pub corners: (Cell, Cell),
}

impl Footprint {
    /// `polygon` is measured in cells, and may be a single point. `None` if it is off the grid.
    pub fn new(polygon: Vec<Point>, grid: &Grid) -> Option<Self> {
        let extent = |axis: usize| {
            let values = polygon.iter().map(|point| point[axis]);
            (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max))
        };
        let ((left, right), (top, bottom)) = (extent(0), extent(1));
        let (x, y) = (span(left, right, grid.width())?, span(top, bottom, grid.height())?);
        let corners = (Cell::new(x.0, y.0), Cell::new(x.1, y.1));
        Some(Self { polygon, centre: [left.midpoint(right), top.midpoint(bottom)], corners })
    }

    /// Of equally near cells, the first in reading order. A shape that is too thin to hold the
    /// centre of any cell covers its bounding box.
    pub fn central_open_cell(&self, grid: &Grid) -> Option<Cell> {
        let is_thin = !self.cells().any(|cell| self.holds(centre_of(cell)));
        let mut best = (f64::INFINITY, None);
        for cell in self.cells().filter(|&cell| grid.is_open(cell)) {
            let [x, y] = centre_of(cell);
            let (dx, dy) = (x - self.centre[0], y - self.centre[1]);
            let distance = dx * dx + dy * dy;
            if distance < best.0 && (is_thin || self.holds([x, y])) {
                best = (distance, Some(cell));
            }
        }
        best.1
    }

    fn cells(&self) -> impl Iterator<Item = Cell> {
        let (first, last) = self.corners;
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
    }

    /// Whether a ray from the point to the east crosses an odd number of edges.
    fn holds(&self, [x, y]: Point) -> bool {
        let edges = self.polygon.iter().zip(self.polygon.iter().cycle().skip(1));
        let crossed = edges.filter(|&(&[x0, y0], &[x1, y1])| {
            (y0 > y) != (y1 > y) && x < x0 + (x1 - x0) * (y - y0) / (y1 - y0)
        });
        crossed.count() % 2 == 1
    }
}

fn centre_of(cell: Cell) -> Point {
    [f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5]
}

/// The first and last of `count` cells with a centre from `low` up to `high`. If there is none,
/// the cell in the middle of the part that is on the grid, whose edges belong to it.
fn span(low: f64, high: f64, count: u16) -> Option<(u16, u16)> {
    let (start, end) = (low.max(0.0), high.min(count.into()));
    // An object with an extent must reach into the grid, and not merely touch it.
    if start > end || start == end && low < high {
        return None;
    }
    let (first, after) = ((start - 0.5).ceil() as u16, (end - 0.5).ceil() as u16);
    let middle = (start.midpoint(end) as u16).min(count - 1);
    Some(if first < after { (first, after - 1) } else { (middle, middle) })
}
