//! All that can be seen from a cell, by shadow casting.

use super::cone::Sight;
use crate::geometry::{Cell, Direction};

/// The cells within a circle of `range` to which there is a [line of sight](super::line_of_sight),
/// each once and in a fixed order. Its cost follows the area that is seen.
///
/// The walls that bound the view are among them, and so may be cells just off the map.
///
/// ```
/// use throng_nav::{Cell, field_of_view, parse_grid};
///
/// let grid = parse_grid(b"..#.", "corridor")?;
/// let mut seen = field_of_view(Cell::new(0, 0), 9, |cell| grid.is_open(cell));
/// seen.retain(|&cell| grid.contains(cell));
/// assert_eq!(seen, [0, 1, 2].map(|x| Cell::new(x, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn field_of_view(from: Cell, range: u32, is_clear: impl Fn(Cell) -> bool) -> Vec<Cell> {
    let mut scan = Scan { from, sight: Sight::new(range), is_clear, seen: vec![from] };
    for direction in Direction::ALL {
        scan.ray(direction);
        if !direction.is_diagonal() {
            scan.octant(direction, direction.turned(2));
            scan.octant(direction, direction.turned(-2));
        }
    }
    scan.seen
}

struct Scan<F> {
    from: Cell,
    sight: Sight,
    is_clear: F,
    seen: Vec<Cell>,
}

/// A distance to the side over a distance ahead, which is positive.
#[derive(Clone, Copy)]
struct Slope(i64, i64);

impl Slope {
    fn is_below(self, other: Self) -> bool {
        self.0 * other.1 < other.0 * self.1
    }
}

impl<F: Fn(Cell) -> bool> Scan<F> {
    /// The cells on the border between two octants.
    fn ray(&mut self, direction: Direction) {
        let (dx, dy) = direction.offset();
        let (mut last, mut touched) = (self.from, [false; 2]);
        while let Some(cell) = offset(last, dx.into(), dy.into()) {
            if direction.is_diagonal() {
                touched[0] |= !(self.is_clear)(Cell::new(cell.x, last.y));
                touched[1] |= !(self.is_clear)(Cell::new(last.x, cell.y));
            }
            if touched == [true; 2] || !self.sight.reaches(self.from, cell) {
                return;
            }
            self.seen.push(cell);
            if !(self.is_clear)(cell) {
                return;
            }
            last = cell;
        }
    }

    /// The cells strictly between the ray `ahead` and the diagonal towards `aside`.
    fn octant(&mut self, ahead: Direction, aside: Direction) {
        let (from, (ahead, aside)) = (self.from, (ahead.offset(), aside.offset()));
        let cell_at = |depth: i64, side: i64| {
            let along = |ahead, aside| depth * i64::from(ahead) + side * i64::from(aside);
            offset(from, along(ahead.0, aside.0), along(ahead.1, aside.1))
        };
        // Each is a depth, and the slopes between which no nearer wall casts a shadow.
        let mut beams = vec![(1, Slope(0, 1), Slope(1, 1))];
        while let Some((depth, first, last)) = beams.pop() {
            if depth > self.sight.range().into() {
                continue;
            }
            let mut pass_on = |low: Slope, high: Slope| {
                let high = if high.is_below(last) { high } else { last };
                beams.extend(low.is_below(high).then_some((depth + 1, low, high)));
            };
            let mut low = first;
            // A wall's corner can reach into the beam from a cell beyond those whose centre is in it.
            let sides = (depth * first.0 / first.1 - 1).max(0)..=depth * last.0 / last.1 + 1;
            for side in sides {
                let (cell, centre) = (cell_at(depth, side), Slope(side, depth));
                if (1..depth).contains(&side) && !centre.is_below(first) && !last.is_below(centre) {
                    self.seen.extend(cell.filter(|&cell| self.sight.reaches(from, cell)));
                }
                if !cell.is_some_and(&self.is_clear) {
                    pass_on(low, Slope(2 * side - 1, 2 * depth + 1));
                    let end_of_shadow = Slope(2 * side + 1, 2 * depth - 1);
                    low = if low.is_below(end_of_shadow) { end_of_shadow } else { low };
                }
            }
            pass_on(low, last);
        }
    }
}

fn offset(cell: Cell, dx: i64, dy: i64) -> Option<Cell> {
    let moved = |at: u16, by: i64| u16::try_from(i64::from(at) + by).ok();
    Some(Cell::new(moved(cell.x, dx)?, moved(cell.y, dy)?))
}
