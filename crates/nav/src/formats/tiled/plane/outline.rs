//! From polygons and lines to cells.
//!
//! A shape takes the cells whose centres it covers, so that an edge drawn a few pixels too far
//! takes no further cell. A centre on its left or top edge is inside, and one on its right or
//! bottom edge is not. A shape that covers no centre takes the cells that it crosses.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::transform::{Point, Transform};
use crate::geometry::Cell;
use crate::grid::Grid;

#[derive(Clone)]
pub(crate) struct Outline {
    /// At least one.
    pub points: Vec<Point>,
    /// Whether it has an inside.
    pub is_closed: bool,
}

/// Some cells of a row.
#[derive(Clone)]
pub(crate) struct Span {
    pub y: i32,
    pub x: Range<i32>,
}

impl Span {
    /// Those of its cells that are on `grid`.
    pub fn cells_on(&self, grid: &Grid) -> impl Iterator<Item = Cell> + use<> {
        let y = self.y as u16;
        self.columns_on(grid).map(move |x| Cell::new(x as u16, y))
    }

    /// Sets the bits of those cells. `set` has one for each cell of `grid`, in reading order.
    pub fn insert_into(&self, set: &mut FixedBitSet, grid: &Grid) {
        let columns = self.columns_on(grid);
        if !columns.is_empty() {
            let first = grid.index(Cell::new(columns.start as u16, self.y as u16));
            set.insert_range(first..first + columns.len());
        }
    }

    fn columns_on(&self, grid: &Grid) -> Range<i32> {
        let width = if (0..grid.height().into()).contains(&self.y) { grid.width() } else { 0 };
        self.x.start.max(0)..self.x.end.min(width.into())
    }
}

/// The columns and the rows that are of interest. Spans may reach one cell beyond them.
pub(crate) type Window = [Range<i32>; 2];

impl Outline {
    pub fn rectangle([width, height]: Point) -> Self {
        let points = vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
        Self { points, is_closed: true }
    }

    pub fn transformed(mut self, transform: Transform) -> Self {
        self.points.iter_mut().for_each(|point| *point = transform.apply(*point));
        self
    }

    /// The least and the greatest coordinate along an axis.
    pub fn extent(&self, axis: usize) -> (f64, f64) {
        let values = self.points.iter().map(|point| snap(point[axis]));
        (values.clone().fold(f64::MAX, f64::min), values.fold(f64::MIN, f64::max))
    }

    /// Visits the cells that it takes, some perhaps twice. It must be measured in cells.
    pub fn for_each_span(&self, window: &Window, mut visit: impl FnMut(Span)) {
        if !(self.is_closed && self.for_each_covered(window, &mut visit)) {
            self.for_each_crossed(window, visit);
        }
    }

    /// Visits the cells whose centres it covers in reading order, and says whether there are any.
    pub fn for_each_covered(&self, window: &Window, mut visit: impl FnMut(Span)) -> bool {
        let [columns, rows] = widened(window);
        let first_from = |coordinate: f64| (coordinate - 0.5).ceil();
        let rows_of =
            |edge: &Edge| clip(first_from(edge.top[1]), first_from(edge.bottom[1]), &rows);
        let mut waiting: Vec<_> = self.edges(true).map(|edge| (rows_of(&edge), edge)).collect();
        waiting.retain(|(rows, _)| !rows.is_empty());
        waiting.sort_by_key(|(rows, _)| -rows.start);

        let (mut active, mut crossings) = (Vec::new(), Vec::new());
        let (mut y, mut is_any) = (waiting.last().map_or(0, |(rows, _)| rows.start), false);
        while !(waiting.is_empty() && active.is_empty()) {
            while let Some(edge) = waiting.pop_if(|(rows, _)| rows.start == y) {
                active.push(edge);
            }
            crossings.clear();
            crossings.extend(active.iter().map(|(_, edge)| edge.x_at(f64::from(y) + 0.5)));
            crossings.sort_by(f64::total_cmp);
            for &[left, right] in crossings.as_chunks().0 {
                let x = clip(first_from(left), first_from(right), &columns);
                if !x.is_empty() {
                    is_any = true;
                    visit(Span { y, x });
                }
            }
            y += 1;
            active.retain(|(rows, _)| rows.end > y);
        }
        is_any
    }

    /// Visits the cells that its edges pass through. Touching a corner is not enough, as no step
    /// leads between two walls that meet there.
    pub fn for_each_crossed(&self, window: &Window, mut visit: impl FnMut(Span)) {
        let mut is_any = false;
        for edge in self.edges(self.is_closed) {
            edge.for_each_crossed(&widened(window), |span| {
                is_any = true;
                visit(span);
            });
        }
        // The sides of an area only border on the cells outside it.
        if self.is_closed && is_any {
            return;
        }
        let edges = || self.edges(self.is_closed).filter(|edge| edge.top != edge.bottom);
        edges().for_each(|edge| edge.for_each_beside(window, &mut visit));
        if edges().next().is_none() {
            let [x, y] = self.points[0].map(|coordinate| snap(coordinate).floor());
            let centre = [x + 0.5, y + 0.5];
            Edge { top: centre, bottom: centre }.for_each_crossed(window, visit);
        }
    }

    fn edges(&self, is_closed: bool) -> impl Iterator<Item = Edge> {
        let points = self.points.iter().map(|point| point.map(snap));
        let ends = points.clone().skip(1).chain(points.clone().take(is_closed.into()));
        points.zip(ends).map(|(a, b)| {
            if a[1] <= b[1] { Edge { top: a, bottom: b } } else { Edge { top: b, bottom: a } }
        })
    }
}

struct Edge {
    top: Point,
    bottom: Point,
}

impl Edge {
    /// It must not be level.
    fn x_at(&self, y: f64) -> f64 {
        let Self { top: [x0, y0], bottom: [x1, y1] } = *self;
        snap(x0 + (x1 - x0) * (y - y0) / (y1 - y0)).clamp(x0.min(x1), x0.max(x1))
    }

    fn for_each_crossed(&self, [columns, rows]: &Window, mut visit: impl FnMut(Span)) {
        let Self { top, bottom } = *self;
        for y in clip(top[1].floor(), bottom[1].ceil(), rows) {
            let [from, to] = if top[1] == bottom[1] {
                [top[0], bottom[0]]
            } else {
                [top[1].max(y.into()), bottom[1].min((y + 1).into())].map(|y| self.x_at(y))
            };
            let x = clip(from.min(to).floor(), from.max(to).ceil(), columns);
            if !x.is_empty() {
                visit(Span { y, x });
            }
        }
    }

    /// A fence on the line between two cells crosses neither, but must still part them. It takes
    /// the one below or to the right. On the border of the window it has nothing to part.
    fn for_each_beside(&self, window: &Window, visit: impl FnMut(Span)) {
        let is_on_line = |axis: usize| {
            let at = self.top[axis];
            at == self.bottom[axis] && at == at.floor() && at > window[axis].start.into()
        };
        if let Some(axis) = (0..2).find(|&axis| is_on_line(axis)) {
            let mut moved = Self { ..*self };
            moved.top[axis] += 0.5;
            moved.bottom[axis] += 0.5;
            moved.for_each_crossed(window, visit);
        }
    }
}

/// With a cell more on each side. A wall that is drawn around the map covers centres there, and so
/// does not count as thin.
fn widened(window: &Window) -> Window {
    window.clone().map(|range| range.start - 1..range.end + 1)
}

fn clip(start: f64, end: f64, within: &Range<i32>) -> Range<i32> {
    (start as i32).max(within.start)..(end as i32).min(within.end)
}

/// Rounds to a 65,536th, so that what is meant to lie on a centre or a border does so exactly.
pub(crate) fn snap(coordinate: f64) -> f64 {
    (coordinate * 65_536.0).round() / 65_536.0
}
